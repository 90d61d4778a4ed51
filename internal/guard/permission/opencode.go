package permission

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/host"
)

// openCodeSettings are those of the whole, or of one of its agents. Version 1 has Permission, and version 2 Permissions.
type openCodeSettings struct {
	Permission          any
	Permissions         []struct{ Action, Resource, Effect string }
	Agent, Agents, Mode map[string]openCodeSettings
}

// OpenCode reads the rules of OpenCode, with those of all its agents, since the payload does not say which is at work.
func OpenCode(p Place, mayApprove bool) Set {
	s := Set{rewrites: true}
	if mayApprove {
		s.approval = overrides
	}
	own := slices.Concat(p.upwards(".opencode"), []string{p.Folder, filepath.Join(host.Home(), ".opencode")})
	if dir := os.Getenv("OPENCODE_CONFIG_DIR"); dir != "" {
		own = append(own, dir)
	}
	files := []string{filepath.Join(p.Folder, "config.json"), os.Getenv("OPENCODE_CONFIG")}
	for _, dir := range slices.Concat(own, p.upwards("."), []string{systemFolder("opencode", "opencode")}) {
		files = append(files, filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc"))
	}
	for _, file := range files {
		s.addOpenCode(settingsOf[openCodeSettings](&s, s.read(file)))
	}
	s.addOpenCode(settingsOf[openCodeSettings](&s, []byte(os.Getenv("OPENCODE_CONFIG_CONTENT"))))
	s.addOpenCode(openCodeSettings{Permission: settingsOf[any](&s, []byte(os.Getenv("OPENCODE_PERMISSION")))})
	for _, dir := range own {
		for _, name := range []string{"agent", "agents", "mode", "modes"} {
			for _, file := range s.filesIn(filepath.Join(dir, name), "") {
				s.addOpenCode(s.frontMatterOf(s.read(file)))
			}
		}
	}
	return s
}

func (s *Set) frontMatterOf(page []byte) (settings openCodeSettings) {
	if rest, found := bytes.CutPrefix(page, []byte("---")); found {
		matter, _, _ := bytes.Cut(rest, []byte("\n---"))
		s.isPartial = s.isPartial || bytes.Contains(matter, []byte("permission")) && yaml.Unmarshal(matter, &settings) != nil
	}
	return settings
}

func (s *Set) addOpenCode(settings openCodeSettings) {
	for tool, answers := range byPattern(settings.Permission) {
		for pattern, answer := range byPattern(answers) {
			word, _ := answer.(string)
			s.addOpenCodeRule(tool, pattern, word)
		}
	}
	for _, r := range settings.Permissions {
		s.addOpenCodeRule(r.Action, cmp.Or(r.Resource, "*"), r.Effect)
	}
	for _, agents := range []map[string]openCodeSettings{settings.Agent, settings.Agents, settings.Mode} {
		for _, agent := range agents {
			s.addOpenCode(agent)
		}
	}
}

// byPattern spells one answer for everything as a table.
func byPattern(value any) map[string]any {
	if table, isTable := value.(map[string]any); isTable || value == nil {
		return table
	}
	return map[string]any{"*": value}
}

func (s *Set) addOpenCodeRule(tool, pattern, answer string) {
	if verdict := verdictOf(answer); tool == "bash" || tool == "shell" || tool == "*" {
		s.addCommands(verdict, pattern)
	} else if tool == "external_directory" && verdict == analyzer.Deny && pattern != "*" {
		s.addFiles(verdict, pattern, false)
	}
}
