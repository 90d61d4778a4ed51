package permission

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/host"
)

type claudeSettings struct {
	Permissions struct{ Allow, Ask, Deny []string }
	OnlyManaged bool `json:"allowManagedPermissionRulesOnly"`
}

// Claude reads the rules of Claude Code in a permission mode. Once a prompt is due, an approval answers that of a rule too.
func Claude(p Place, mode string, isPromptDue bool) Set {
	s := Set{approval: yields, rewrites: !isPromptDue, prompts: mode != "bypassPermissions" && mode != "auto", hasOwnCheck: claudeExamines}
	if isPromptDue {
		s.approval = overrides
	}
	if mode == "auto" || mode == "dontAsk" { // an approval would go around its reviewer, or around the user's list
		s.approval = noApproval
	}
	system := systemFolder("claude-code", "ClaudeCode")
	managed := append(s.filesIn(filepath.Join(system, "managed-settings.d"), ".json"),
		filepath.Join(system, "managed-settings.json"), filepath.Join(p.Folder, "remote-settings.json"))
	takesUsers := !p.Arguments.Has("--setting-sources")
	for _, file := range managed {
		takesUsers = !s.addClaudeSettings(s.read(file), true).OnlyManaged && takesUsers
	}
	s.addClaudeSettings(s.read(filepath.Join(p.Folder, "settings.json")), takesUsers)
	for _, file := range append(p.upwards(".claude/settings.json"), p.upwards(".claude/settings.local.json")...) {
		content := s.read(file)
		s.addClaudeSettings(content, takesUsers && content != nil && filepath.Dir(filepath.Dir(file)) == p.Project && claudeTrusts(p))
	}
	for _, given := range p.Arguments.Values("--settings") {
		content := []byte(given)
		if !strings.HasPrefix(strings.TrimSpace(given), "{") {
			content = s.read(host.Absolute(p.Project, given))
		}
		s.addClaudeSettings(content, takesUsers)
	}
	s.addClaudeEntries(analyzer.Deny, p.Arguments.Lists("--disallowedTools --disallowed-tools"))
	if takesUsers {
		s.addClaudeEntries(analyzer.Allow, p.Arguments.Lists("--allowedTools --allowed-tools"))
	}
	s.isPartial = s.isPartial || p.Arguments == nil
	return s
}

func (s *Set) addClaudeSettings(content []byte, mayAllow bool) claudeSettings {
	settings := settingsOf[claudeSettings](s, content)
	s.addClaudeEntries(analyzer.Deny, settings.Permissions.Deny)
	s.addClaudeEntries(analyzer.Ask, settings.Permissions.Ask)
	if mayAllow {
		s.addClaudeEntries(analyzer.Allow, settings.Permissions.Allow)
	}
	return settings
}

// Its rules for reading and editing also hold for the files that a command names.
func (s *Set) addClaudeEntries(verdict analyzer.Verdict, lists []string) {
	for _, e := range entriesOf(lists...) {
		switch {
		case e.tool == "Bash":
			s.addCommands(verdict, starred(e.pattern))
		case e.pattern != "" && wordlist.Has("Read Edit Write", e.tool):
			s.addFiles(verdict, e.pattern, e.tool != "Read")
		}
	}
}

// starred spells a pattern that is empty, or ends in ":*", as the others.
func starred(pattern string) string {
	if prefix, found := strings.CutSuffix(pattern, ":*"); found {
		return prefix + " *"
	}
	return cmp.Or(pattern, "*")
}

// claudeTrusts reports whether it takes what the project's own settings allow.
func claudeTrusts(p Place) bool {
	type state struct {
		Projects map[string]struct{ HasTrustDialogAccepted bool }
	}
	var unread Set
	file := filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), host.Home()), ".claude.json")
	return settingsOf[state](&unread, unread.read(file)).Projects[filepath.ToSlash(p.Project)].HasTrustDialogAccepted
}
