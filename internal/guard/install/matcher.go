package install

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/guard/hook"
)

func takesAll(matcher string) bool { return matcher == "" || matcher == "*" || matcher == ".*" }

// accepts reports whether the agent calls a hook with this matcher for a tool.
func (a *Agent) accepts(matcher, tool string) bool {
	switch {
	case takesAll(matcher):
		return true
	case tool == "":
		return false // the matcher is held against the command
	case a.Name == "claude" && regexp.MustCompile(`^[\w|, -]+$`).MatchString(matcher):
		return slices.Contains(strings.FieldsFunc(matcher, func(r rune) bool { return strings.ContainsRune("|, ", r) }), tool)
	case a.Name == "copilot", a.Name == "codex" && regexp.MustCompile(`^[\w|]+$`).MatchString(matcher):
		matcher = "^(?:" + matcher + ")$"
	}
	matches, _ := regexp.MatchString(matcher, tool)
	// Codex also knows its patch tool by Claude Code's names.
	return matches || (a.Name == "codex" && tool == "apply_patch" && (a.accepts(matcher, "Edit") || a.accepts(matcher, "Write")))
}

func (a *Agent) usualEntries() []hook.EventEntry { return a.Entries("", true) }

func (a *Agent) missesShell(h ownHook) bool {
	return h.event == a.usualEntries()[0].Event && !a.accepts(h.matcher, a.ShellTool)
}

// comesFirst reports whether an event is one before a call, in which the hook can stop it.
func comesFirst(event string) bool {
	return strings.HasPrefix(strings.ToLower(event), "pre") || strings.HasPrefix(strings.ToLower(event), "before")
}

// checkEntries finds the tools that the hooks do not see, and the fields that keep them from stopping a call.
func (c *Checkup) checkEntries() {
	a := c.Agent
	shellEvent := a.usualEntries()[0].Event
	if !slices.ContainsFunc(c.hooks, func(h ownHook) bool { return h.event == shellEvent && !a.missesShell(h) }) {
		c.fail("no %s entry matches shell commands; run %s", shellEvent, c.installCommand())
		return
	}
	missed := slices.DeleteFunc(slices.Clone(a.FileTools), func(tool string) bool {
		return slices.ContainsFunc(c.hooks, func(h ownHook) bool { return comesFirst(h.event) && a.accepts(h.matcher, tool) })
	})
	if len(missed) > 0 {
		c.fail("its matcher misses %s; the usual one is %q", strings.Join(missed, ", "), a.usualEntries()[0].Entry.Matcher)
	}
	for index := range a.usualEntries() {
		c.checkEntry(a.usualEntries(), index)
	}
}

func (c *Checkup) checkEntry(usual []hook.EventEntry, index int) {
	event := usual[index].Event
	h, found := counterpart(c.hooks, usual, index)
	hasEvent := slices.ContainsFunc(c.hooks, func(h ownHook) bool { return h.event == event })
	switch {
	case !hasEvent && comesFirst(event) && !strings.Contains(strings.ToLower(event), "mcp"):
		c.fail("it has no entry for %s; run %s", event, c.installCommand())
	case !found && !seesEveryTool(c.hooks, event), h.matcher != usual[index].Entry.Matcher && isEarlierMatcher(event, h.matcher):
		c.noteOutdated()
	}
	if found {
		c.checkFields(h, leafOf(usual[index].Entry))
	}
}
