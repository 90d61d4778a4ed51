package agree

import (
	"fmt"
	"path"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A Group is observed effects of one kind in one zone, so that a thousand deleted files count once.
type Group []*effect.Effect

// groupsOf keeps the order in which each group first appears.
func groupsOf(effects []*effect.Effect) []Group {
	var groups []Group
	for _, e := range effects {
		at := slices.IndexFunc(groups, func(g Group) bool { return g[0].Kind == e.Kind && g[0].Target.Zone == e.Target.Zone })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], e)
	}
	return groups
}

// Describe says in a line for each group what some observed effects did.
func Describe(observed []effect.Effect) []string {
	var lines []string
	for _, group := range groupsOf(pointersTo(observed)) {
		lines = append(lines, group.String())
	}
	return lines
}

func pointersTo(effects []effect.Effect) []*effect.Effect {
	all := make([]*effect.Effect, len(effects))
	for i := range effects {
		all[i] = &effects[i]
	}
	return all
}

// String says what the group did, such as "deletes 12 files under ~".
func (g Group) String() string {
	first := *g[0]
	switch {
	case len(g) == 1:
	case first.Target.Zone == effect.NoZone:
		first.Target.Name += fmt.Sprintf(" and %d more", len(g)-1)
	default:
		first.Target = effect.Target{Name: fmt.Sprintf("%d files under %s", len(g), effect.Target{Name: g.folder(), Zone: first.Target.Zone})}
	}
	return first.Action()
}

// folder returns the deepest one that holds every file of the group.
func (g Group) folder() string {
	common, byPath := g[0].Target.Name, g[0].Target.Path
	for _, e := range g[1:] {
		for !effect.Within(e.Target.Path, byPath) {
			if byPath = path.Dir(byPath); common == "." || common == "~" {
				common = byPath
			} else {
				common = path.Dir(common)
			}
		}
	}
	return common
}
