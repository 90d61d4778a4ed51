package policy

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

var protectedPath = NewRule(config.ProtectedPath, "leave it as it is")

// matches is for the globs of a policy, which have braces and ** as its manual says. A shell's glob is a Place.
func matches(pattern, text string) bool { return doublestar.MatchUnvalidated(pattern, text) }

func unquoted(pattern string) string { return strings.ReplaceAll(pattern, `\`, "") }

// sample returns one path that a place stands for, with a star for each part that can be any text.
// A policy's glob matches that only where it has a wildcard itself.
func sample(place effect.Place) string {
	if file, isOne := place.Literal(); isOne {
		return file
	}
	var text strings.Builder
	for _, part := range place.Parts() {
		text.WriteString(cmp.Or(part.Text, "*"))
	}
	return text.String()
}

// within reports whether the files of a place are among those that some globs name, or lie below them.
func within(place effect.Place, patterns []string) bool {
	if place.Folder() == "" {
		return false
	}
	file := sample(place)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return matches(pattern, file) || matches(path.Join(pattern, "**"), file)
	})
}

// changesFile leaves out version control's own work.
func changesFile(e *effect.Effect) bool {
	return e.Kind.Changes() && e.Host == "" && !e.Traits.Has(effect.Versioned) && e.Target.Place().Folder() != ""
}

// mayWrite reports whether a finding's only objection is a place that the policy has opened.
func (s Setting) mayWrite(f *analyzer.Finding) bool {
	e := f.Effect
	if f.Rule.Lift != analyzer.ByPath || e.Host != "" || e.Traits.Has(effect.Setuid|effect.WorldWritable) {
		return false
	}
	return within(e.Target.Place(), s.Paths.Writable) || within(e.Target.Place(), s.Scratch)
}

// reaches reports whether an effect can change a file that a glob names or holds. A program that picks
// its own files in a folder, as a formatter does, is taken to leave such a file alone unless it deletes.
func reaches(e *effect.Effect, place effect.Place, pattern string) bool {
	switch {
	case areApart(place.Folder(), fixedStart(pattern)) || !changesFile(e):
		return false
	case within(place, []string{pattern}):
		return true
	case e.Kind == effect.Discard || e.Kind == effect.Create || (place.Has(effect.Picked) && !e.Kind.Destroys()):
		return false
	}
	// Moving a folder takes all that is in it.
	deep := (e.Target.Recursive && !e.Traits.Has(effect.Edits)) || e.Kind == effect.Move
	return overlap(place.Names(), strings.Split(strings.TrimPrefix(pattern, "/"), "/"), deep)
}

// fixedStart returns a glob up to its first special character.
func fixedStart(pattern string) string {
	start := path.Clean(pattern)
	if at := strings.IndexAny(start, `*?[{\`); at >= 0 {
		return start[:at]
	}
	return start
}

// areApart is a quick test that a glob with some fixed start names nothing in a folder or above it.
func areApart(folder, start string) bool {
	return path.IsAbs(start) && !strings.HasPrefix(folder, start) && !strings.HasPrefix(start, folder)
}

// changedPlace returns the place of the last of some effects. Where many files are copied or moved
// into a folder, their new names are unknown one by one, but they match what the old ones do.
func changedPlace(effects []effect.Effect) effect.Place {
	e := &effects[len(effects)-1]
	place := e.Target.Place()
	if e.Kind != effect.Write || len(e.Calls) == 0 || !place.Base().Has(effect.UnknownValue) {
		return place
	}
	// Where the command itself leaves the destination open, the name is not that of a source.
	if slices.ContainsFunc(e.Calls[0].Args, func(word effect.Word) bool { return word.Span == e.Span && word.Unknown }) && !e.Target.Many {
		return place
	}
	const nearby = 8 // a source comes right before its copy
	for i := len(effects) - 2; i >= max(0, len(effects)-nearby); i-- {
		source := &effects[i]
		if (source.Kind == effect.Read || source.Kind == effect.Move) && source.Target.Many && slices.Contains(source.Calls, e.Calls[0]) {
			name := source.Target.Place().Base()
			if name.IsDeep() && name.IsAnyName() {
				name = effect.PlaceOf(effect.Part{Kind: effect.Glob, Text: "*"})
			}
			return effect.PlaceOf(slices.Concat(place.Dir().Parts(), []effect.Part{{Text: "/"}}, name.Parts())...)
		}
	}
	return place
}

// overlap compares a target and a glob name by name. An unknown value is not taken to be a protected name.
func overlap(target []effect.Place, pattern []string, deep bool) bool {
	switch {
	case len(pattern) == 0:
		return true
	case len(target) == 0:
		// With ** the glob could lie in any folder, which says nothing of this one.
		return deep && pattern[0] != "**"
	case pattern[0] == "**":
		return overlap(target, pattern[1:], false) || overlap(target[1:], pattern, false)
	case target[0].IsDeep() && target[0].IsAnyName():
		return overlap(target[1:], pattern, deep || len(target) == 1) || overlap(target, pattern[1:], deep) && len(pattern) > 1
	}
	same := matches(pattern[0], sample(target[0])) || (!target[0].IsDeep() && target[0].Holds(unquoted(pattern[0])))
	return same && overlap(target[1:], pattern[1:], deep)
}

func (s Setting) addProtected(findings []analyzer.Finding, e *effect.Effect, place effect.Place) []analyzer.Finding {
	if e.Certainty == effect.If || len(s.Paths.Protected) == 0 {
		return findings
	}
	if slices.ContainsFunc(s.Paths.Protected, func(pattern string) bool { return reaches(e, place, pattern) }) {
		return append(findings, NewFinding(protectedPath, e, analyzer.Deny, e.String()+", where the policy protects a path"))
	}
	switch file, err := s.protectedAmong(e); {
	case file != "":
		shown := quote.Tilde(strings.TrimPrefix(file, s.Layout.Workspace+"/"), s.Layout.Home)
		return append(findings, NewFinding(protectedPath, e, analyzer.Deny, e.String()+", and with that "+shown+", which the policy protects"))
	case err != nil:
		message := fmt.Sprintf("%s, which may hold a path that the policy protects (%v)", e, err)
		return append(findings, NewFinding(protectedPath, e, analyzer.Ask, message))
	default:
		return findings
	}
}

// protectedAmong returns a protected file that an effect takes along with a folder or a glob. Names alone cannot tell
// whether a folder holds a **/*.pem, but the disk can. The error says that not all could be seen.
func (s Setting) protectedAmong(e *effect.Effect) (file string, err error) {
	place := e.Target.Place()
	isSweep := e.Kind == effect.Delete || e.Kind == effect.Write && !place.Has(effect.Picked)
	isSweep = isSweep && e.Stake != nil && (e.Target.Recursive || e.Target.Many)
	isMove := e.Kind == effect.Move && !place.Has(effect.Picked) && !place.Has(effect.UnknownValue)
	if s.Disk == nil || !isSweep && !isMove || !changesFile(e) {
		return "", nil
	}
	open := slices.DeleteFunc(slices.Clone(s.Paths.Protected), func(pattern string) bool {
		top, rest := doublestar.SplitPattern(pattern)
		return !strings.ContainsAny(rest, "*?[{") || !effect.Within(place.Folder(), top) && !effect.Within(top, place.Folder())
	})
	if len(open) == 0 {
		return "", nil
	}
	isProtected := func(file string) bool { return within(effect.Exactly(file), open) }
	if isMove { // it loses nothing, so it has no stake to ask
		return s.Disk.FirstMoved(place, isProtected)
	}
	_, err = e.Stake.Losses(func(loss effect.Loss) bool {
		if file == "" && isProtected(loss.Path) {
			file = loss.Path
		}
		return file == ""
	})
	return file, err
}
