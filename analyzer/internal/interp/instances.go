package interp

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// An instance is what some fields come to for one name of a listing. Each may split into several words.
type instance [][]value.Field

// instancesOf returns all the words that a field comes to; the field itself if it holds no listing that can be told.
func (in *interp) instancesOf(name value.Field, placed bool) (fields []value.Field) {
	for _, one := range in.instances(placed, name) {
		fields = append(fields, one[0]...)
	}
	return fields
}

// instances returns some fields once for each real name of the listing that they hold, as `mv {} {}.old` is run once
// for each. With placed, the working directory goes before a relative name if it is one of a listing too.
func (in *interp) instances(placed bool, fields ...value.Field) []instance {
	var dir value.Word
	if placed {
		dir = in.listedFolder(fields)
	}
	root := lastRoot(nil, dir)
	for _, field := range fields {
		root = lastRoot(root, field.Word)
	}
	if root == nil || !root.Get().Whole {
		same := make(instance, len(fields))
		for i := range fields {
			same[i] = fields[i : i+1]
		}
		return []instance{same}
	}
	var all []instance
	for index := range root.Get().Names {
		in.spend(1)
		all = append(all, in.instanceAt(fields, dir, root, index))
	}
	if mayBeNone(root, fields) {
		all = append(all, in.instanceAt(fields, dir, root, noName))
	}
	return all
}

// noName is the index of the empty text that a listing without names leaves.
const noName = -1

// mayBeNone reports whether a program is given the fields even if their listing has no name, and it may have none.
func mayBeNone(root *value.Listing, fields []value.Field) bool {
	isSubstituted := func(f value.Field) bool {
		isWholeList := func(p value.Part) bool { return p.IsListed() && p.Unknown.Depth == 0 }
		return f.Trail.Has(effect.Yielded) && slices.ContainsFunc(f.Parts, isWholeList)
	}
	hasName := slices.ContainsFunc(root.Get().Names, func(name value.ListedName) bool { return !name.Maybe })
	return (root.Form == value.Loose || root.Form == value.Records && !hasName) && slices.ContainsFunc(fields, isSubstituted)
}

// listedFolder returns the working directory, if a field needs it and it is each of a listing in turn.
func (in *interp) listedFolder(fields []value.Field) value.Word {
	isRelative := func(f value.Field) bool { return locate.IsRelative(f.Word) || holdsListing(f.Word) }
	if !slices.ContainsFunc(in.st.cwd, holdsListing) || len(in.failedCds) > 0 || !slices.ContainsFunc(fields, isRelative) {
		return value.Word{}
	}
	cwd := slices.DeleteFunc(slices.Clone(in.st.refine(in.st.cwd)), func(dir value.Word) bool { return dir.When != nil })
	if len(cwd) != 1 || cwd[0].Texts() == nil {
		return value.Word{}
	}
	return cwd[0].Plain()
}

func (in *interp) instanceAt(fields []value.Field, dir value.Word, root *value.Listing, index int) (one instance) {
	for _, field := range fields {
		words := in.filled(field, root, index)
		for i, word := range words {
			if !dir.Empty() && locate.IsRelative(word.Word) {
				folder := in.filled(value.Field{Word: dir}, root, index)[0]
				words[i].Word, words[i].Hedged = folder.Under(word.Word), word.Hedged || folder.Hedged
			}
		}
		one = append(one, words)
	}
	return one
}

func holdsListing(word value.Word) bool { return slices.ContainsFunc(word.Parts, value.Part.IsListed) }

func lastRoot(root *value.Listing, word value.Word) *value.Listing {
	for _, part := range word.Parts {
		if part.IsListed() {
			root = part.Unknown.Listing.Root()
		}
	}
	return root
}

// filled returns the words of a field for one name of a listing.
func (in *interp) filled(field value.Field, root *value.Listing, index int) []value.Field {
	field.Parts = slices.Clone(field.Parts)
	var bare []value.Word
	for i, part := range field.Parts {
		if !part.IsListed() || !part.Unknown.Listing.Root().Same(root) {
			continue
		}
		listed, inTurn := part.Unknown.Listing.Get(), root.Form == value.InTurn
		if !listed.Whole {
			continue
		}
		name, flags := value.ListedName{Maybe: len(listed.Names) > 0 || listed.Open}, part.Flags&(value.Splittable|value.Globbable)
		if index != noName {
			name = listed.Names[index]
		}
		if part.Flags&value.Fragment != 0 && !inTurn {
			flags |= value.Splittable
		}
		if flags != 0 && listed.Rewritten {
			continue // it may be pasted into code, where the quotes count
		}
		field.Parts[i] = value.Part{Text: name.Text, Flags: flags}
		field.Hedged = field.Hedged || name.Maybe || part.Unknown.Shape.Has(value.Some)
		// Text around a whole list sticks only to its first name and its last.
		if flags != 0 && !inTurn && root.Form != value.Arguments && len(listed.Names) > 1 && len(field.Parts) > 1 {
			bare, field.Hedged = append(bare, value.Word{Parts: field.Parts[i : i+1]}), true
		}
	}
	if !slices.ContainsFunc(field.Parts, func(p value.Part) bool { return p.Kind == value.Literal && p.Flags != 0 }) {
		field.Word = field.Plain()
		return []value.Field{field}
	}
	var words []value.Field
	for _, whole := range append(bare, field.Word) {
		for _, word := range whole.Fields(in.separators(), in.st.opts&noglob == 0) {
			words = append(words, field.With(word))
		}
	}
	return words
}

func (p *process) Given(names ...value.Field) *value.Listing {
	if !p.in.hasDisk() {
		return nil
	}
	listings := make([]*value.Listing, len(names))
	for i, name := range names {
		if listings[i] = p.in.given(name); listings[i] == nil {
			return nil
		}
	}
	return value.Merged(listings)
}

func (in *interp) given(name value.Field) *value.Listing {
	if name.Hedged || name.When != nil {
		return nil
	}
	if text, known := name.Known(); known {
		return value.ListingOf(text+"\x00", "\x00")
	}
	if name.HasGlob() {
		return in.globListing(name)
	}
	listing := name.Texts()
	if listing == nil {
		listing = name.Listing()
	}
	if listing == nil {
		return nil
	}
	splits := slices.ContainsFunc(name.Parts, func(p value.Part) bool { return p.Flags&(value.Splittable|value.Fragment) != 0 })
	if separators := in.separators() + "*?["; splits {
		return listing.Renamed("unsplit"+separators, func(text string) (string, bool) { return text, !strings.ContainsAny(text, separators) })
	}
	return listing
}

// globListing returns the matches of a glob in the world as it is now; nil if they cannot be told.
func (in *interp) globListing(pattern value.Field) *value.Listing {
	match := in.globMatcher(pattern)
	if match == nil {
		return nil
	}
	return value.NewListing(value.Records, func() value.Listed {
		texts, sure := match()
		listed := value.Listed{Whole: texts != nil, Open: !sure}
		for _, text := range texts {
			listed.Names = append(listed.Names, value.ListedName{Text: text, Maybe: !sure})
		}
		return listed.Sorted(nil, false)
	})
}
