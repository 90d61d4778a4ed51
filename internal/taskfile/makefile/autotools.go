package makefile

import (
	"path"
	"slices"
	"strings"
)

// isConfigured is true of the files that Autoconf's configure has left. They are taken to be up to date,
// since every call of make would otherwise be followed through all of configure.
func (m *run) isConfigured(target string) bool {
	const record = "config.status"
	follows := func(r *rule) bool { return strings.Contains(r.list, record) }
	return !m.options.Always && !m.phony[target] &&
		(path.Base(target) == record || slices.ContainsFunc(m.rules[target], follows)) && m.exists(target)
}

// withSubGoal fills in the goal that Automake hands to each subfolder. Left to sed, it is unknown, and `all` would stand for `install`.
func withSubGoal(line, target string) string {
	goal, recurses := strings.CutSuffix(target, "-recursive")
	if !recurses {
		return line
	}
	return strings.ReplaceAll(line, "`echo "+target+" | sed s/-recursive//`", goal)
}
