package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// changesOwn reports whether a change at a place can reach one of the guard's own files, or opens another way to do so.
// starts has the fixedStart of each.
func (s Setting) changesOwn(e *effect.Effect, place effect.Place, starts []string) bool {
	if change, isChmod := modeChangeOf(e); isChmod {
		isShared := !e.Target.Zone.Local() && !effect.Within(place.Folder(), s.Layout.Home)
		if change.takes(readAndSearch, isShared) && slices.ContainsFunc(s.Own, func(own string) bool { return s.liesAbove(e, place, own) }) {
			return true
		}
		if !change.takes(readAndSearch|ownersWrite, isShared) && !e.Traits.Has(effect.WorldWritable|effect.Setuid) {
			return false
		}
	}
	linked := hardLinked(e)
	file, isOne := place.Literal()
	folder := place.Folder()
	for i, pattern := range s.Own {
		// Most disks of macOS and Windows take any letter case for the same name.
		if isOne && strings.EqualFold(file, pattern) || !areApart(folder, starts[i]) && s.reachesOwn(e, place, pattern) ||
			fillsFolderOf(e, place, pattern) ||
			slices.ContainsFunc(linked, func(file string) bool { return within(effect.Exactly(file), []string{pattern}) }) {
			return true
		}
	}
	return false
}

// reachesOwn leaves wipes and sweeps to their own rules. Most projects have none of the files, so there they count only if they are seen.
func (s Setting) reachesOwn(e *effect.Effect, place effect.Place, pattern string) bool {
	target := e.Target
	switch {
	case !reaches(e, place, pattern):
		return false
	case within(place, []string{pattern}):
		return true
	case target.Covers != effect.NoLandmark || place.Has(effect.Picked) || target.Partial:
		return false
	case strings.HasPrefix(pattern, "/**/") && place.Base().IsAnyName():
		return false // such a file can lie in any folder, and nothing says that it lies in this one
	default:
		// So it is with a plain folder of a home, such as Documents, where one agent keeps its hooks.
		isPlain := e.Kind == effect.Delete && target.Zone == effect.Home && !strings.Contains(sample(place), "/.")
		return !target.Zone.Local() && !isPlain || (s.Disk != nil && s.Disk.Holds(unquoted(pattern)))
	}
}

// liesAbove reports whether the way to an own file leads through a place. Where few have that file, it counts only if it is seen.
func (s Setting) liesAbove(e *effect.Effect, place effect.Place, pattern string) bool {
	names := strings.Split(strings.TrimPrefix(pattern, "/"), "/")
	if place.Has(effect.Picked) || names[0] == "**" || !overlap(place.Names(), names, true) {
		return false
	}
	isPlain := e.Target.Zone == effect.Home && !strings.Contains(sample(place), "/.")
	return !e.Target.Zone.Local() && !isPlain || s.Disk != nil && s.Disk.Holds(unquoted(pattern))
}

// fillsFolderOf reports whether files of any name are put into the very folder, such as .claude, in which an agent looks for its settings.
func fillsFolderOf(e *effect.Effect, place effect.Place, pattern string) bool {
	if e.Kind != effect.Write && e.Kind != effect.Discard || e.Traits.Has(effect.Edits) {
		return false
	}
	folder, isOne := place.Literal()
	if base := place.Base(); !isOne && base.Has(effect.Picked) && len(base.Parts()) == 1 {
		folder, isOne = place.Dir().Literal()
	}
	return isOne && strings.HasPrefix(path.Base(folder), ".") && folder == unquoted(path.Dir(pattern))
}

// hardLinked returns the files to which an effect may give a second name, under which a later change would go unseen.
func hardLinked(e *effect.Effect) (files []string) {
	for _, call := range e.Calls {
		if call.Traits.Has(effect.MakesLinks) && !call.Has("-s --symbolic") || call.Has("--link") {
			for _, operand := range call.Operands {
				if path.IsAbs(operand.Text) {
					files = append(files, path.Clean(operand.Text))
				} else {
					files = append(files, path.Join(call.Dir, operand.Text))
				}
			}
		}
	}
	return files
}
