package value

import (
	"slices"
	"strings"
	"sync"
)

// A Listing is the real answer of a program that lists files. Most are only
// printed, so it is worked out when something is done to the files.
type Listing struct {
	Form Form
	// Get returns the names, which the caller must not change.
	Get func() Listed
	// step says how it is made from another, or from nothing, so that each round of a loop makes the same.
	step string
	from *Listing
	// root is the listing whose names this one's stand for, place by place; nil if it is its own.
	root *Listing
	// defers reports whether it leaves names to the listing of another unknown; nil if it never does.
	defers func() bool
}

// TellsAll reports whether the unknown, if the listing is whole, stands for nothing but its names.
func (l *Listing) TellsAll() bool { return l.Form != Loose && !l.isDeferring() }

func (l *Listing) isDeferring() bool { return l.defers != nil && l.defers() }

// A Form is how an unknown holds the names of its listing.
type Form uint8

// The forms.
const (
	Loose     Form = iota // some of them, in any order, and perhaps among other text
	Records               // all of them, as a program has printed them
	Arguments             // all of them, each as an argument
	InTurn                // one at a time
)

// Listed is what a listing comes to.
type Listed struct {
	Names []ListedName
	// Whole is unset if the names could not be told. Then only the unknown's pattern counts.
	Whole bool
	// Open is set when there may be further names, of files that hold nothing to lose.
	Open bool
	// Rewritten is set when a name may have been given quotes for a later reader.
	Rewritten bool
}

// A ListedName is a name as it is printed.
type ListedName struct {
	Text string
	// Maybe is set when it might not be printed.
	Maybe bool
	// Rank never falls from one name to the next. The order of those with the same rank is not known.
	Rank int
}

// NewListing returns a listing that is worked out once, on first use.
func NewListing(form Form, get func() Listed) *Listing {
	return &Listing{Form: form, Get: sync.OnceValue(get)}
}

// ListingOf returns the listing of a text's records.
func ListingOf(text, separator string) *Listing {
	l := NewListing(Records, func() Listed {
		listed := Listed{Whole: true}
		for record := range strings.SplitAfterSeq(text, separator) {
			if record != "" {
				listed.Names = append(listed.Names, ListedName{Text: strings.TrimSuffix(record, separator), Rank: len(listed.Names)})
			}
		}
		return listed
	})
	l.step = separator + text
	return l
}

// Same reports whether two listings, which may be nil, are made in the same way.
func (l *Listing) Same(other *Listing) bool {
	return l == other || l != nil && other != nil && l.step != "" && l.step == other.step && l.Form == other.Form && l.from.Same(other.from)
}

// Root returns the listing that this one renames, or itself. Those with the same root have a name for each of its names.
func (l *Listing) Root() *Listing {
	if l.root != nil {
		return l.root
	}
	return l
}

// Then returns a listing that is made from this one, if that is whole. step has to differ
// where change does, or else be empty. change may alter the names in place.
func (l *Listing) Then(form Form, step string, change func(Listed) Listed) *Listing {
	next := NewListing(form, func() Listed {
		listed := l.Get()
		if !listed.Whole {
			return listed
		}
		listed.Names = slices.Clone(listed.Names)
		return change(listed)
	})
	next.step, next.from, next.defers = step, l, l.defers
	return next
}

// Renamed returns a listing with another text for each name. It is not whole if rename fails for one.
func (l *Listing) Renamed(step string, rename func(string) (string, bool)) *Listing {
	next := l.Then(l.Form, step, func(listed Listed) Listed {
		for i, name := range listed.Names {
			text, ok := rename(name.Text)
			if !ok {
				return Listed{}
			}
			listed.Names[i].Text, listed.Rewritten = text, listed.Rewritten || countQuotes(text) > countQuotes(name.Text)
		}
		return listed
	})
	next.root = l.Root()
	return next
}

func countQuotes(text string) int {
	return strings.Count(text, `"`) + strings.Count(text, `'`) + strings.Count(text, `\`)
}

// Split returns a listing of the pieces that lie between any of the separators.
func (l *Listing) Split(form Form, step, separators string) *Listing {
	return l.Then(form, step+separators, func(listed Listed) Listed {
		return listed.Each(func(text string) []string {
			return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
		})
	})
}

// IsAtMost reports whether the names are all that there are, and no more than some number.
func (l Listed) IsAtMost(most int) bool { return l.Whole && !l.Open && len(l.Names) <= most }

// Text returns the records as a program prints them, if just that is known.
func (l Listed) Text(separator string) (string, bool) {
	var text strings.Builder
	for i, name := range l.Names {
		if name.Maybe || i > 0 && name.Rank == l.Names[i-1].Rank {
			return "", false
		}
		text.WriteString(name.Text + separator)
	}
	return text.String(), l.Whole && !l.Open
}

// Each returns the list with each name replaced by any number of others.
func (l Listed) Each(replace func(string) []string) Listed {
	names := make([]ListedName, 0, len(l.Names))
	for _, name := range l.Names {
		for _, text := range replace(name.Text) {
			names = append(names, ListedName{text, name.Maybe, name.Rank})
		}
	}
	l.Names = names
	return l
}

// Listing returns the listing of the unknown that makes up the whole word, or nil.
func (w Word) Listing() *Listing {
	if sole := w.Sole(); sole != nil {
		return sole.Unknown.Listing
	}
	return nil
}

// IsListed reports whether the part is an unknown with a listing.
func (p Part) IsListed() bool { return p.Kind == Hole && p.Unknown.Listing != nil }

// WithListing returns a word that says the same, as one unknown that is known to be one of a listing.
// A word that is known already stays as it is.
func (w Word) WithListing(l *Listing) Word {
	if _, known := w.Known(); known || l == nil {
		return w
	}
	sole := w.Sole()
	if sole == nil {
		var shape Shape
		for _, part := range w.Parts {
			if part.Kind == Hole {
				shape |= part.Unknown.Shape & Some
			}
		}
		whole := w.Derive(shape | w.shape()&BaseName)
		sole = &whole.Parts[0]
		sole.Unknown.Stands = w.Plain().Parts
	}
	w.Parts = []Part{sole.withListing(l)}
	return w
}

func (p Part) withListing(l *Listing) Part {
	listed := *p.Unknown
	listed.Listing = l
	p.Unknown = &listed
	return p
}

// Loosened returns a stream after a filter that is not understood, and that keeps the names of the lines that it lets through.
func (w Word) Loosened() Word {
	return w.withListings("loose", func(listed Listed) Listed { return listed })
}

// Unlisted returns the word with nothing known of its real names.
func (w Word) Unlisted() Word {
	return w.withListings("unlisted", func(Listed) Listed { return Listed{} })
}

func (w Word) withListings(step string, change func(Listed) Listed) Word {
	if !slices.ContainsFunc(w.Parts, Part.IsListed) {
		return w
	}
	w.Parts = slices.Clone(w.Parts)
	for i, part := range w.Parts {
		if part.IsListed() {
			w.Parts[i] = part.withListing(part.Unknown.Listing.Then(Loose, step, change))
		}
	}
	return w
}

// Texts returns the listing of the word's own text, if it is made of literals and of names that come in turn; else nil.
func (w Word) Texts() *Listing {
	var first *Listing
	var step strings.Builder
	for _, part := range w.Parts {
		switch {
		case part.Kind == Literal:
			step.WriteString(part.Text)
			continue
		case !part.IsListed() || part.Unknown.Listing.Form != InTurn:
			return nil
		case first == nil:
			first = part.Unknown.Listing
		case !first.Root().Same(part.Unknown.Listing.Root()):
			return nil
		}
		step.WriteString("\x00")
		for l := part.Unknown.Listing; l.root != nil; l = l.from {
			step.WriteString(l.step + "\x01")
		}
	}
	if first == nil || w.Sole() != nil {
		return first
	}
	texts := first.Then(InTurn, step.String(), func(listed Listed) Listed {
		for i := range listed.Names {
			var text strings.Builder
			for _, part := range w.Parts {
				if part.Kind == Hole {
					inner := part.Unknown.Listing.Get()
					if !inner.Whole {
						return inner
					}
					part.Text, listed.Rewritten = inner.Names[i].Text, listed.Rewritten || inner.Rewritten
				}
				text.WriteString(part.Text)
			}
			listed.Names[i].Text = text.String()
		}
		return listed
	})
	texts.root = first.Root()
	return texts
}

// maxRenamed bounds the names that an expansion is worked out for. To move each of more to its own place takes too long.
const maxRenamed = 2_000

// RenamedFrom returns the word, which is what an operation has made of another, with the real results where that one has a listing.
func (w Word) RenamedFrom(source Word, step string, rename func(string) (string, bool)) Word {
	texts := source.Texts()
	if texts == nil {
		return w
	}
	return w.WithListing(texts.Renamed(step, func(text string) (string, bool) {
		if len(texts.Get().Names) > maxRenamed {
			return "", false
		}
		return rename(text)
	}))
}
