package interp

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A loopItem is the value of one round, or of any number if it is open.
type loopItem struct {
	value value.Value
	open  bool
	// once is set for an open one that has one round or none.
	once bool
}

func (in *interp) loopItems(iter *syntax.WordIter) []loopItem {
	var items []loopItem
	if !iter.InPos.IsValid() {
		arguments := in.lookup(params)
		for _, elem := range arguments.elems {
			items = append(items, loopItem{value: elem.Map(func(word value.Word) value.Word {
				if word.Listing() == nil {
					return word
				}
				return word.WithListing(in.inTurn(*word.Sole(), in.span(iter)))
			})})
		}
		if arguments.rest != nil {
			items = append(items, loopItem{value: arguments.rest, open: true})
		}
	}
	for _, word := range iter.Items {
		for choices := range in.wordChoices(word) {
			items = append(items, in.itemsOf(choices)...)
		}
	}
	return condense(items, in.mostUnrolled())
}

// itemsOf returns the rounds for one word. Its alternatives mostly share their fields, as a list does that has grown
// under some tests. An approximate walk takes each such field once, and does not repeat its round.
func (in *interp) itemsOf(alternatives choices) []loopItem {
	var items []loopItem
	for _, fields := range alternatives {
		earlier := items
		for _, field := range fields {
			if matched, ok := in.matchedItems(field); ok && len(alternatives) == 1 {
				items = append(items, matched...)
				continue
			}
			several := isSeveral(field.Word) || hasSplittableHole(field.Word)
			item := loopItem{value: value.Value{in.loopValue(field)}, open: several || len(alternatives) > 1}
			item.once = in.config.Approximate && !several
			isRepeat := func(other loopItem) bool { return other.value.Equal(item.value) }
			if in.config.Approximate && len(earlier) <= maxCompared && slices.ContainsFunc(earlier, isRepeat) {
				in.assumed |= combinationsSampled.set()
			} else {
				items = append(items, item)
			}
		}
	}
	return items
}

// maxCompared keeps the search for a repeated field linear.
const maxCompared = 256

// matchedItems returns a round for each file that a glob matches, if the world can tell and they are few.
func (in *interp) matchedItems(pattern value.Field) ([]loopItem, bool) {
	texts, sure := in.globTexts(pattern)
	if !sure || len(texts) > in.mostUnrolled() || in.config.CwdIsGuessed {
		return nil, false
	}
	target := in.target(in.places(pattern, false)[0], access{Access: command.Access{Recursive: true}})
	if !target.Zone.Local() && in.lister == nil {
		return nil, false
	}
	var items []loopItem
	if target.Covers != effect.NoLandmark {
		// No single round wipes the workspace, so one more stands for them all. It names no file to the world.
		all := in.loopValue(pattern)
		items = append(items, loopItem{value: value.Value{all.WithListing(value.NoNames(value.InTurn))}, open: true})
	}
	for _, text := range texts {
		word := pattern.With(value.Text(text)).Word
		if target.Place().Base().IsAnyName() {
			word = word.Via(effect.Swept, pattern.String(), pattern.Span)
		}
		items = append(items, loopItem{value: value.Value{word}})
	}
	return items, true
}

func hasSplittableHole(word value.Word) bool {
	return slices.ContainsFunc(word.Parts, func(p value.Part) bool {
		return p.Kind == value.Hole && p.Flags&value.Splittable != 0
	})
}

// loopValue returns what the loop variable holds for a field.
func (in *interp) loopValue(field value.Field) value.Word {
	word := field.Word
	if word.HasGlob() {
		word = value.FileNames(word.Plain(), field.Span, 0)
		if matches := in.globListing(field); matches != nil && !in.config.CwdIsGuessed {
			word = word.WithListing(matches.Split(value.InTurn, "for", ""))
		}
	}
	sole := word.Sole()
	if sole == nil || (sole.Flags&value.Splittable == 0 && !sole.Unknown.Shape.Has(value.Several)) {
		return word
	}
	one := *sole.Unknown
	one.Empty, one.Depth = nil, in.unsure+2
	part := *sole
	part.Unknown, one.Listing = &one, in.inTurn(*sole, field.Span)
	if sole.Flags&value.Splittable != 0 {
		if one.Payload.Origin.Has(effect.FromFileName) && one.Splits != nil {
			part.Flags |= value.Fragment
		} else {
			one.Splits = nil // it is one word by now
		}
	}
	word.Parts = []value.Part{part}
	return word
}

// inTurn returns the listing of a loop's variable, given the unknown that it goes through.
func (in *interp) inTurn(list value.Part, at effect.Span) *value.Listing {
	listing, step := list.Unknown.Listing, "for"+strconv.Itoa(at.Start)
	switch {
	case listing == nil || listing.Form == value.Loose:
		return listing
	case list.Flags&value.Splittable != 0:
		return listing.Split(value.InTurn, step, in.separators()).Then(value.InTurn, "unglobbed", withoutPatterns)
	case listing.Form == value.Arguments:
		return listing.Split(value.InTurn, step, "")
	default:
		return listing
	}
}

// withoutPatterns gives up on names that the shell would take for globs.
func withoutPatterns(listed value.Listed) value.Listed {
	listed.Whole = !slices.ContainsFunc(listed.Names, func(name value.ListedName) bool { return glob.HasMeta(name.Text) })
	return listed
}

// condense merges the numbers of a long list, which all behave alike.
func condense(items []loopItem, most int) []loopItem {
	if len(items) <= most {
		return items
	}
	var plain value.Value
	kept := slices.DeleteFunc(items, func(item loopItem) bool {
		word := item.value[0]
		if len(item.value) > 1 || !word.IsNumeric() {
			return false
		}
		plain = append(plain, word)
		return true
	})
	if plain != nil {
		kept = append(kept, loopItem{value: plain.Widen(), open: true})
	}
	return kept
}
