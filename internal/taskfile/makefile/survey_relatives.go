package makefile

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// relatives is what a survey has worked out of how targets bear on each other. It is filled as it is needed.
type relatives struct {
	// guards holds the variables without which make does not get past a target.
	guards map[string]set
	// dependents holds the targets that name each prerequisite.
	dependents map[string][]string
	// isSpecific holds the variables that some target has a value of its own for.
	isSpecific set
}

func (m *run) indexRelatives() {
	r := relatives{guards: map[string]set{}, dependents: map[string][]string{}, isSpecific: set{}}
	for _, target := range m.targets {
		for _, rule := range m.rules[target] {
			if m.isSpecial(target) || !m.Spend(len(rule.list)/8) {
				continue
			}
			for prerequisite := range strings.FieldsSeq(rule.list) {
				if m.rules[prerequisite] != nil || m.isTask(prerequisite) || len(m.specific) > 0 && m.Spend(0) {
					r.dependents[prerequisite] = append(r.dependents[prerequisite], target)
				}
			}
		}
	}
	for _, specifics := range m.specific {
		for _, s := range specifics {
			r.isSpecific.add(s.name)
		}
	}
	m.survey.relatives = r
}

// isTask tells what may be a guard from the many files that a target is built from.
func (m *run) isTask(target string) bool {
	return m.phony[target] || !strings.Contains(strings.TrimPrefix(path.Base(target), "."), ".") && taskfile.IsKnown(target)
}

// guardsBefore returns the variables that are required by what make runs before the recipe of a target:
// its prerequisites, and those that stand before it in the list of another target.
func (m *run) guardsBefore(target string, u use) set {
	names := set{}
	add := func(prerequisite string) {
		if m.isTask(prerequisite) && m.Spend(0) {
			guards := m.guardsOf(prerequisite)
			m.Spend(len(guards))
			maps.Copy(names, guards)
		}
	}
	for _, prerequisite := range m.prerequisitesOf(target, u) {
		add(prerequisite)
	}
	for _, dependent := range m.survey.dependents[target] {
		for _, r := range m.rules[dependent] {
			if !m.isTask(target) || !m.Spend(len(r.list)) {
				return names
			}
			list := strings.Fields(r.list)
			for _, earlier := range list[:max(slices.Index(list, target), 0)] {
				add(earlier)
			}
		}
	}
	return names
}

func (m *run) prerequisitesOf(target string, u use) (names []string) {
	for _, n := range u.prerequisites {
		names = append(names, n.text)
	}
	for _, r := range m.rules[target] {
		if r != u.rule && m.Spend(0) {
			for _, n := range m.explicitUse(r, target, false).prerequisites {
				names = append(names, n.text)
			}
		}
	}
	return names
}

func (m *run) guardsOf(target string) set {
	if names, seen := m.survey.guards[target]; seen {
		return names
	}
	names := set{}
	m.survey.guards[target] = names
	defer m.Leave()
	if !m.Enter() {
		return names
	}
	var uses []use
	for _, r := range m.rules[target] {
		uses = append(uses, m.explicitUse(r, target, false))
	}
	if !slices.ContainsFunc(uses, use.hasLines) {
		uses = append(uses, m.fittingUses(target, false)...)
	}
	for _, u := range uses {
		for _, n := range u.prerequisites {
			if m.isTask(n.text) && m.Spend(len(names)) {
				maps.Copy(names, m.guardsOf(n.text))
			}
		}
		m.noteGuards(u, target, names)
	}
	return names
}

// inherits reports whether a target can get a variable from one that it is made for. The target may be a pattern.
func (m *run) inherits(target, variable string) bool {
	if !m.survey.isSpecific[variable] {
		return false
	}
	queue := []string{target}
	if strings.Contains(target, "%") && m.Spend(4*(len(m.survey.dependents)+len(m.specific))) {
		for _, other := range slices.Concat(slices.Collect(maps.Keys(m.survey.dependents)), slices.Collect(maps.Keys(m.specific))) {
			if _, fits := stemOf(target, other); fits || !taskfile.IsKnown(other) && canFit(target, other) {
				queue = append(queue, other)
			}
		}
	}
	sets := func(s specific) bool {
		return taskfile.ShellName(s.name) == variable && strings.TrimSpace(s.value) != ""
	}
	for seen := map[string]bool{}; len(queue) > 0 && m.Spend(0); queue = queue[1:] {
		if next := queue[0]; !seen[next] {
			if seen[next] = true; slices.ContainsFunc(m.specificsFor(next), sets) {
				return true
			}
			queue = append(queue, m.survey.dependents[next]...)
		}
	}
	return false
}
