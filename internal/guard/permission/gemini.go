package permission

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/host"
)

const geminiShell = "run_shell_command"

type geminiSettings struct {
	Tools                         struct{ Core, Allowed, Exclude, ConfirmationRequired []string }
	PolicyPaths, AdminPolicyPaths []string
}

// Gemini reads the rules of Gemini CLI for one of its tools.
func Gemini(p Place, tool string) Set {
	mode := strings.Join(p.Arguments.Values("--approval-mode"), "")
	s := Set{rewrites: true, askOverrides: true, prompts: !p.Arguments.Has("-y --yolo") && mode != "yolo", isPartial: p.Arguments == nil}
	if mode == "plan" {
		s.addCommands(analyzer.Deny, "*")
	}
	system := systemFolder("gemini-cli", "GeminiCli")
	folders := []string{p.Folder, filepath.Join(p.Project, ".gemini"), system}
	policies := p.Arguments.Lists("--policy --admin-policy")
	files := []string{cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), filepath.Join(system, "system-defaults.json"))}
	for _, folder := range folders {
		files, policies = append(files, filepath.Join(folder, "settings.json")), append(policies, filepath.Join(folder, "policies"))
	}
	for _, extension := range s.filesIn(filepath.Join(p.Folder, "extensions"), "") {
		policies = append(policies, filepath.Join(extension, "policies"))
	}
	for _, file := range files {
		settings := settingsOf[geminiSettings](&s, s.read(file))
		s.addGeminiEntries(analyzer.Deny, tool, settings.Tools.Exclude)
		s.addGeminiEntries(analyzer.Ask, tool, settings.Tools.ConfirmationRequired)
		s.addGeminiEntries(analyzer.Allow, tool, settings.Tools.Allowed)
		// A list of the only commands that may run denies all others.
		if slices.ContainsFunc(entriesOf(settings.Tools.Core...), func(e entry) bool { return isGeminiTool(e.tool, tool) && e.pattern != "" }) {
			s.isPartial = true
		}
		policies = slices.Concat(policies, settings.PolicyPaths, settings.AdminPolicyPaths)
	}
	s.addGeminiEntries(analyzer.Allow, tool, p.Arguments.Lists("--allowed-tools"))
	for place := range strings.SplitSeq(strings.Join(policies, ","), ",") {
		files := []string{host.Absolute(p.Project, place)}
		if filepath.Ext(place) != ".toml" {
			files = s.filesIn(files[0], ".toml")
		}
		for _, file := range files {
			s.addGeminiPolicy(s.read(file), tool)
		}
	}
	return s
}

func isGeminiTool(name, tool string) bool {
	return name == tool || name == "*" || name == "ShellTool" && tool == geminiShell
}

func (s *Set) addGeminiEntries(verdict analyzer.Verdict, tool string, lists []string) {
	for _, e := range entriesOf(lists...) {
		if isGeminiTool(e.tool, tool) {
			s.addCommands(verdict, cmp.Or(e.pattern, "*")+" *")
		}
	}
}

// addGeminiPolicy takes no heed of priorities and modes, so a rule counts although another may outrank it.
func (s *Set) addGeminiPolicy(content []byte, tool string) {
	var policy struct {
		Rule []struct {
			ToolName, CommandPrefix                      any
			CommandRegex, ArgsPattern, McpName, Decision string
		}
	}
	s.isPartial = s.isPartial || toml.Unmarshal(content, &policy) != nil
	for _, r := range policy.Rule {
		verdict, tools := verdictOf(r.Decision), textsOf(r.ToolName)
		if r.McpName != "" || len(tools) > 0 && !slices.ContainsFunc(tools, func(name string) bool { return isGeminiTool(name, tool) }) {
			continue
		}
		switch prefixes := textsOf(r.CommandPrefix); {
		case len(prefixes) > 0:
			for _, prefix := range prefixes {
				s.addCommands(verdict, prefix+" *")
			}
		case r.CommandRegex != "":
			s.addExpression(verdict, "^(?:"+r.CommandRegex+")")
		case r.ArgsPattern != "": // it is matched against the JSON of the call
			s.isPartial = s.isPartial || verdict != analyzer.Allow
		default:
			s.addCommands(verdict, "*")
		}
	}
}

// verdictOf takes a word that it does not know for a deny.
func verdictOf(word string) analyzer.Verdict {
	switch word {
	case "allow":
		return analyzer.Allow
	case "ask", "ask_user":
		return analyzer.Ask
	default:
		return analyzer.Deny
	}
}

// textsOf reads a text or a list of them.
func textsOf(value any) (texts []string) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, item := range list {
		if text, isText := item.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}
