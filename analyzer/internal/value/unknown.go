package value

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// An Unknown is text that only run time can tell.
//
// Its address is its identity, and it does not change once it is in a word. So what a check shows about it
// holds for every variable that it was copied to, and the check need not find them. Its fields say
// only what is true of every text that it may be, or what has to go wrong for it to be a harmful one.
type Unknown struct {
	// Name is how a message calls it, such as "$1" or "$(mktemp)".
	Name    string
	Span    effect.Span
	Payload effect.Payload
	Shape   Shape
	// Empty is the fault that leaves it without text; nil if there is none.
	Empty *Fault
	// Splits is the fault that puts a space or glob character in it; nil if there is none.
	Splits *Fault
	// Stands is the path or pattern that it is known to be, or be one of.
	Stands []Part
	// Form is a glob that its text matches; empty if there is none.
	Form string
	// ListedIn is the folder whose entries it names, if it is a listing of one.
	ListedIn string
	// Listing gives the very texts that it is one of, where the world can tell; else it is nil.
	Listing *Listing
	// Depth is set for a loop variable. Used under this many undecided branches
	// or more, it stands for only some of the paths.
	Depth int
	// fold holds the words that a Top has replaced, if they are remembered.
	fold *fold
	// holding is set where the disk or the environment tells which secrets it has.
	holding *holding
}

// Shape is what is known of an unknown text's form.
type Shape uint32

// The shapes.
const (
	Numeric    Shape = 1 << iota // digits
	BaseName                     // holds no slash
	Relative                     // a path that starts in the working directory
	Several                      // a list, or one of many in turn
	Some                         // only some of what it stands for
	Setup                        // shell code that only sets up an environment
	NonZero                      // a number other than 0
	Counted                      // the number of arguments
	Picked                       // the names of the files that a program picks by itself
	Top                          // stands in for words that were widened
	Lossy                        // a Top, or made from one
	BlankFirst                   // empty, or starts with a blank
	BlankLast                    // empty, or ends with a blank
	Below                        // a path that leads to something ordinary within the folder before it
	Unescaped                    // made from outside text by a filter that leaves its special characters as they are
	Reshaped                     // made by filters from a name that the script has, and from nothing else
	Status                       // the exit status of a command, or a number made from one
	Time                         // the date or time
)

// unnamed is how a message calls an unknown that has no spelling in the source.
const unnamed = "…"

// Has reports whether any of the given shapes is set.
func (s Shape) Has(shapes Shape) bool { return s&shapes != 0 }

// A Fault is something that can go wrong at run time.
//
// Its address is its identity. Every word that needs it points to it, so a check such as `|| exit`
// rules it out once, in the state, for all of them. A word needs at most one: the effects of two
// faults at once are rarely worth a warning, and their number would be quadratic.
type Fault struct {
	effect.Condition
	// Path is what a failed step was to copy, make or mount.
	Path string
	// Proof is a path whose check shows that the step worked. It is empty for a
	// copy to stdout, which a check of any path is taken to prove.
	Proof string
	// Inputs are the files that a failed write was to be made from.
	Inputs []string
	// IsOfDraft is set for a failed write to a temporary file.
	IsOfDraft bool
	// IsOfUnmount tells a failed unmount from a failed mount.
	IsOfUnmount bool
	// Provider is whose database a failed dump was to save.
	Provider string
	// Unmounts counts those that had been walked when a volume was mounted.
	Unmounts int
	// Parent is a wider fault; ruling it out rules this one out.
	Parent *Fault
	// Twin is another fault with the same result: cd stays where it is if it fails, and if its operand is empty.
	Twin *Fault
}

// NewFault returns a fault with an identity of its own.
func NewFault(kind effect.ConditionKind, subject string, span effect.Span) *Fault {
	return &Fault{Condition: effect.Condition{Kind: kind, Subject: subject, Span: span}}
}

// Same reports whether both faults come from one place in the source, as in
// two rounds of a loop.
func (f *Fault) Same(other *Fault) bool {
	return f == other || (f != nil && other != nil && f.Condition == other.Condition && f.Path == other.Path)
}

// Word returns the word that is just this unknown.
func (u *Unknown) Word() Word {
	return Word{Parts: []Part{{Kind: Hole, Text: u.Name, Unknown: u, Ref: u.Span}}}
}

// MayBeEmpty notes how the unknown can come to have no text.
func (u *Unknown) MayBeEmpty(kind effect.ConditionKind, subject string) *Unknown {
	u.Empty = NewFault(kind, subject, u.Span)
	return u
}

// MaySplit notes that the unknown can hold spaces or glob characters.
func (u *Unknown) MaySplit() *Unknown {
	u.Splits = NewFault(effect.Splits, u.Name, u.Span)
	return u
}

func (u *Unknown) same(other *Unknown) bool {
	return u == other || (u.fold == other.fold && u.Name == other.Name && u.Span == other.Span && u.Shape == other.Shape &&
		u.Listing.Same(other.Listing) && u.Payload.Origin == other.Payload.Origin && (u.Empty == nil) == (other.Empty == nil) &&
		Word{Parts: u.Stands}.sameText(Word{Parts: other.Stands}) && u.Held().Equal(other.Held()))
}

// EmptyIf returns the fault that would leave the part without text, or nil.
func (p *Part) EmptyIf() *Fault {
	if p.Kind != Hole || p.Flags&NonEmpty != 0 {
		return nil
	}
	return p.Unknown.Empty
}

// SplitsIf returns the fault that would split the part into several fields, or nil.
func (p *Part) SplitsIf() *Fault {
	if p.Kind != Hole || p.Flags&(Splittable|Fragment) == 0 || p.Flags&Vetted != 0 {
		return nil
	}
	return p.Unknown.Splits
}

// FileNames returns a word for one of the paths that match a pattern word.
func FileNames(pattern Word, span effect.Span, shape Shape) Word {
	names := &Unknown{
		Name: pattern.String(), Span: span, Shape: shape | Several, Stands: pattern.Parts,
		Payload: pattern.Payload().Merge(effect.Payload{Origin: effect.FromFileName}),
	}
	names.Splits = NewFault(effect.Splits, "a file name", span)
	if pattern.IsLossy() {
		names.Shape |= Lossy
	}
	word := names.Word()
	word.When, word.Trail = pattern.When, pattern.Trail
	return word
}

// AnyName returns a word for one file name of which nothing is known.
func AnyName(span effect.Span) Word {
	return (&Unknown{Name: unnamed, Span: span, Shape: BaseName | Several | Picked}).Word()
}

// maxStandIns bounds how deep stand-ins may nest in each other.
const maxStandIns = 8

// Spelled returns the word with each unknown replaced by the path that it
// stands for, where one is known.
func (w Word) Spelled() Word {
	for range maxStandIns {
		if !slices.ContainsFunc(w.Parts, standsIn) || len(w.Parts) > maxParts {
			break
		}
		if len(w.Parts) == 1 {
			w.Parts = slices.Clip(w.Parts[0].Unknown.Stands)
			continue
		}
		parts := make([]Part, 0, len(w.Parts)+1)
		for _, part := range w.Parts {
			if standsIn(part) {
				parts = append(parts, part.Unknown.Stands...)
			} else {
				parts = append(parts, part)
			}
		}
		w.Parts = parts
	}
	return w
}

func standsIn(p Part) bool { return p.Kind == Hole && p.Unknown.Stands != nil }
