package permission

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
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
	settings := decode[claudeSettings](s, content)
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
	return decode[state](&unread, unread.read(file)).Projects[filepath.ToSlash(p.Project)].HasTrustDialogAccepted
}

// claudeExamines reports whether a call may set off one of Claude Code's safety checks. When one fires, it forgets the hook's ask and
// goes by its mode, which in bypassPermissions is to run the call. The checks are about hidden files and other settings, about odd
// names and about syntax, and each release has more. So this tells the calls that are plainly none of these, and doubts all others.
func claudeExamines(c Command) bool {
	onlyReads := !slices.ContainsFunc(c.Effects, func(e effect.Effect) bool { return e.Kind != effect.Read && e.Kind != effect.Expose })
	source := strings.NewReplacer("&&", "", ">&", "", "&>", "").Replace(c.Source)
	if !c.Complete && strings.ContainsAny(source, "$`<>") || strings.ContainsAny(source, `&\`) {
		return true
	}
	for i := range c.Calls {
		call := &c.Calls[i]
		isOdd := func(word effect.Word) bool {
			return word.Unknown || hasOddName(word.Text) || !onlyReads && isSetting(word.Text)
		}
		if slices.ContainsFunc(call.Args, isOdd) || call.Has("-b --backup") && slices.ContainsFunc(c.Effects, changesFile) {
			return true
		}
	}
	isDoubtful := func(f analyzer.Finding) bool { return f.Rule.Class != analyzer.Action || f.Rule.Lift == analyzer.ByNothing }
	return slices.ContainsFunc(c.Findings, isDoubtful) ||
		slices.ContainsFunc(c.Effects, func(e effect.Effect) bool {
			if !changesFile(e) || e.Kind == effect.Discard || e.Traits.Has(effect.Versioned) {
				return false
			}
			file, isOne := e.Target.Place().Literal()
			actual, _ := filepath.EvalSymlinks(file)
			return !isOne || e.Target.Covers != effect.NoLandmark || e.Target.Zone == effect.System ||
				hasOddName(file) || isSetting(file) || isSetting(filepath.ToSlash(actual))
		}) || !onlyReads && slices.ContainsFunc(strings.FieldsFunc(c.Source, isShellMark), isSetting)
}

func changesFile(e effect.Effect) bool {
	return e.Kind.Changes() && e.Target.Zone != effect.NoZone && e.Target.Path != os.DevNull
}

func isShellMark(r rune) bool { return strings.ContainsRune(" \t\n;|&<>()='\"", r) }

// isSetting reports whether a path is hidden, lies in a hidden folder, or is named as a tool's settings are.
func isSetting(file string) bool {
	isHidden := func(name string) bool { return strings.HasPrefix(name, ".") && name != "." && name != ".." }
	folder := os.Getenv("CLAUDE_CONFIG_DIR")
	// Its own work trees lie in a hidden folder, and are as any other project.
	if before, inner, found := strings.Cut(file, "/.claude/worktrees/"); found {
		file = before + "/" + inner
	}
	return slices.ContainsFunc(strings.Split(file, "/"), isHidden) || folder != "" && effect.Within(file, filepath.ToSlash(folder)) ||
		wordlist.Has(".json .jsonc .toml .yml .yaml .properties", strings.ToLower(path.Ext(file)))
}

// hasOddName reports whether a path could mean another on Windows, which it checks on any system.
func hasOddName(file string) bool {
	return strings.HasPrefix(file, "//") || slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool {
		_, afterTilde, _ := strings.Cut(name, "~")
		device := strings.TrimRight(strings.ToLower(name[strings.LastIndexByte(name, '.')+1:]), "123456789")
		return name != "." && name != ".." && name != strings.TrimRight(name, ". \t") ||
			afterTilde != strings.TrimLeft(afterTilde, "0123456789") || wordlist.Has("con prn aux nul com lpt", device) && !isHostName(name)
	})
}

func isHostName(name string) bool { return strings.HasSuffix(name, ".com") }
