package makefile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile"
)

type rule struct {
	// list is its prerequisites, expanded once.
	list  string
	lines []recipeLine
	// static is the target pattern of a static pattern rule.
	static string
	// undecided is set for a rule in a branch that could not be decided.
	double, undecided bool
}

func (r *rule) hasLines() bool { return len(r.lines) > 0 }

type recipeLine struct {
	text string
	// prefix starts it, and may start each line that continues it.
	prefix string
	unsure bool
	// origin is nil in a plan.
	origin *origin
}

// A use is a rule as it applies to one target.
type use struct {
	*rule
	stem          string
	prerequisites []name
	// implicit is set for a pattern rule, and unsure for any that may not apply.
	implicit, unsure bool
}

// A specific is an assignment that holds for one target and its prerequisites.
type specific struct {
	assignment
	how    modifiers
	unsure bool
}

// A rulebook is the rules that have been read.
type rulebook struct {
	rules    map[string][]*rule
	specific map[string][]specific
	phony    map[string]bool
	// targets are the keys of rules, in order. Of those, patterns have a %, and unknowns a stand-in.
	targets, patterns, unknowns []string
	// suffixRules are the targets such as .c.o.
	suffixRules []string
	// specificPatterns are the keys of specific that have a %.
	specificPatterns []string
	// firstGoals are the targets that may be the first. Only the last can be sure.
	firstGoals []name
	// searchPath is the folders of the vpath directives.
	searchPath string
	// inChain holds the pattern rules whose prerequisites are being made. Make uses none twice in a chain.
	inChain map[*rule]bool
}

func (m *run) addRule(n name, r *rule) {
	target, isPattern := n.text, strings.Contains(n.text, "%")
	switch last := len(m.firstGoals) - 1; {
	case target == ".PHONY":
		for _, prerequisite := range m.names(r.list) {
			m.phony[prerequisite.text] = true
		}
	case target == ".EXPORT_ALL_VARIABLES":
		m.exportsAll = true
	case isPattern, last >= 0 && !m.firstGoals[last].unsure:
	case !strings.HasPrefix(strings.ReplaceAll(target, unset, ""), ".") || strings.Contains(target, "/"):
		m.firstGoals = append(m.firstGoals, name{target, n.unsure || r.undecided})
	}
	if m.rules[target] == nil {
		m.targets = append(m.targets, target)
		if isPattern {
			m.patterns = append(m.patterns, target)
		} else if !taskfile.IsKnown(target) {
			m.unknowns = append(m.unknowns, target)
		}
	}
	m.rules[target] = append(m.rules[target], r)
}

func (m *run) addSpecific(target string, s specific) {
	if m.specific[target] == nil && strings.Contains(target, "%") {
		m.specificPatterns = append(m.specificPatterns, target)
	}
	m.specific[target] = append(m.specific[target], s)
}

func (m *run) specificsFor(target string) (found []specific) {
	m.Spend(len(m.specificPatterns))
	for _, pattern := range m.specificPatterns {
		if _, fits := stemOf(pattern, target); fits {
			found = append(found, m.specific[pattern]...)
		}
	}
	return append(found, m.specific[target]...)
}

const defaultSuffixes = ".out .a .ln .o .c .cc .C .cpp .p .f .F .m .r .y .l .ym .yl .s .S .mod .sym .def .h .info .dvi .tex " +
	".texinfo .texi .txinfo .w .ch .web .sh .elc .el"

// addSuffixRules turns `.c.o:` into `%.o: %.c`, and `.sh:` into `%: %.sh`.
func (m *run) addSuffixRules() {
	suffixes := strings.Fields(defaultSuffixes)
	for _, r := range m.rules[".SUFFIXES"] {
		suffixes = append(suffixes, strings.Fields(r.list)...)
	}
	for _, target := range m.targets {
		if !strings.HasPrefix(target, ".") || !m.Spend(len(suffixes)) {
			continue
		}
		for i, from := range suffixes {
			to, found := strings.CutPrefix(target, from)
			if !found || !m.Spend(len(suffixes)) || slices.Index(suffixes, from) < i || to != "" && !slices.Contains(suffixes, to) {
				continue
			}
			m.suffixRules = append(m.suffixRules, target)
			for _, r := range m.rules[target] {
				m.addRule(name{text: "%" + to}, &rule{list: "%" + from, lines: r.lines, undecided: r.undecided})
			}
		}
	}
}

// isSpecial is true of .PHONY and its like, and of suffix rules.
func (m *run) isSpecial(target string) bool {
	return strings.HasPrefix(target, ".") && target == strings.ToUpper(target) || slices.Contains(m.suffixRules, target)
}

// rulesFor returns a target's own rules, and if none has a recipe, those that make falls back on.
func (m *run) rulesFor(target string, isGoal bool) (uses []use) {
	for _, r := range m.rules[target] {
		uses = append(uses, m.explicitUse(r, target, false))
	}
	hasRecipe := slices.ContainsFunc(uses, func(u use) bool { return u.hasLines() && !u.unsure })
	if !hasRecipe && !m.phony[target] {
		uses = append(m.implicitUses(target, isGoal), uses...)
	}
	known := taskfile.IsKnown(target)
	missing := len(uses) == 0 && known && (m.phony[target] || !m.exists(target))
	m.Spend(8 * len(m.unknowns))
	for _, other := range m.unknowns {
		// A target of which nothing is known is not taken for a second rule of one that has its own.
		if other != target && taskfile.CanBe(other, target) && !taskfile.IsWhollyUnknown(other) || missing && taskfile.IsWhollyUnknown(other) {
			for _, r := range m.rules[other] {
				uses = append(uses, m.explicitUse(r, target, true))
			}
		}
	}
	if missing && !m.included[target] && (isGoal || len(uses) == 0 && path.Ext(target) == "") {
		m.missRule(target)
	}
	if missing && !m.phony[target] {
		for _, r := range m.rules[".DEFAULT"] {
			uses = append(uses, use{rule: r, unsure: r.undecided || len(uses) > 0})
		}
	}
	return uses
}

func (m *run) explicitUse(r *rule, target string, unsure bool) use {
	u := use{rule: r, stem: strings.TrimSuffix(target, path.Ext(target)), unsure: unsure || r.undecided}
	list := r.list
	if stem, fits := stemOf(r.static, target); fits {
		u.stem, list = stem, strings.ReplaceAll(list, "%", stem)
	} else if r.static != "" && !taskfile.IsKnown(target) {
		u.stem = m.standInFor("stem of "+target, true)
		list = strings.ReplaceAll(list, "%", u.stem)
	}
	u.prerequisites = m.names(m.expandAgain(list, target, u.stem))
	return u
}

func (m *run) expandAgain(list, target, stem string) string {
	if m.rules[".SECONDEXPANSION"] == nil || !strings.Contains(list, "$") {
		return list
	}
	defer m.bind("@", target)()
	defer m.bind("*", stem)()
	return m.expand(list)
}

// fittingUses returns the pattern rules with a recipe whose target fits, the shortest stem first.
func (m *run) fittingUses(target string, anyName bool) (uses []use) {
	m.Spend(4 * len(m.patterns))
	for _, pattern := range m.patterns {
		dir, file := "", target
		if !strings.Contains(pattern, "/") {
			dir, file = path.Split(target)
		}
		stem, fits := stemOf(pattern, file)
		if !fits || stem == "" || pattern == "%" && !anyName {
			continue
		}
		for i, r := range m.rules[pattern] {
			if !m.Spend(len(m.rules[pattern]) - i) {
				break
			}
			replaced := slices.ContainsFunc(m.rules[pattern][i+1:], func(later *rule) bool { return later.list == r.list && !later.undecided })
			if !r.hasLines() || replaced || m.inChain[r] {
				continue
			}
			words := strings.Fields(m.expandAgain(r.list, target, dir+stem))
			for j, word := range words {
				if strings.Contains(word, "%") {
					words[j] = dir + strings.Replace(word, "%", stem, 1)
				}
			}
			uses = append(uses, use{r, dir + stem, m.names(strings.Join(words, " ")), true, r.undecided})
		}
	}
	slices.SortStableFunc(uses, func(a, b use) int { return cmp.Compare(len(a.stem), len(b.stem)) })
	return uses
}

// implicitUses returns the pattern rule that make picks, after those before it that may or may not apply.
func (m *run) implicitUses(target string, isGoal bool) (uses []use) {
	// A rule for any name is not meant for the sources that are there.
	anyName := m.rules["%"] != nil && !isFileList(target) && (isGoal || !m.exists(target))
	fitting := m.fittingUses(target, anyName)
	// Make tries a chain of rules only if no rule applies as it is.
	for _, available := range []func(string) bool{m.isAtHand, m.canMake} {
		for _, u := range fitting {
			if !m.applies(u, available) {
				continue
			}
			u.unsure = u.unsure || len(uses) > 0 || slices.ContainsFunc(u.prerequisites, func(n name) bool { return !taskfile.IsKnown(n.text) })
			if uses = append(uses, u); !u.unsure {
				return uses
			}
		}
		if len(uses) > 0 {
			return uses
		}
	}
	if uses = m.builtInUses(target); uses != nil {
		return uses
	}
	// An earlier recipe may write a source that is not there yet.
	for _, u := range fitting {
		if u.unsure = true; u.stem != target && !m.exists(target) {
			uses = append(uses, u)
		}
	}
	return uses
}

// builtInUses are make's own rules for compiling and linking, where they lead to a source that has a rule.
func (m *run) builtInUses(target string) (uses []use) {
	for suffix := range strings.FieldsSeq(".o .c .cc .cpp .s .S") {
		if source := strings.TrimSuffix(target, ".o") + suffix; source != target && m.rules[source] != nil {
			uses = append(uses, use{rule: &rule{}, prerequisites: []name{{text: source}}})
		}
	}
	return uses
}

func (m *run) applies(u use, available func(file string) bool) bool {
	m.inChain[u.rule] = true
	defer delete(m.inChain, u.rule)
	return !slices.ContainsFunc(u.prerequisites, func(n name) bool { return !n.unsure && !available(n.text) })
}

func (m *run) isAtHand(file string) bool {
	return m.rules[file] != nil || m.phony[file] || !taskfile.IsKnown(file) || m.exists(file)
}

func (m *run) canMake(file string) bool {
	chains := func(u use) bool { return m.applies(u, m.canMake) }
	return m.isAtHand(file) || m.Spend(0) && slices.ContainsFunc(m.fittingUses(file, false), chains)
}
