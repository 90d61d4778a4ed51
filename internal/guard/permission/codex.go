package permission

import (
	"bytes"
	"path/filepath"
	"regexp"

	"github.com/bashrisk/bashrisk/analyzer"
)

// Codex reads the rules of Codex, which asks the hook only when a prompt is due. In its sandbox that may be a prompt to leave it,
// which the payload does not tell, and a command that was approved is tried again outside if it fails. So nothing is approved there.
func Codex(p Place, isSandboxed bool) Set {
	if isSandboxed {
		return Set{}
	}
	s := Set{approval: overrides}
	var files []string
	for _, dir := range append(p.upwards(".codex/rules"), filepath.Join(p.Folder, "rules"), "/etc/codex/rules") {
		files = append(files, s.filesIn(dir, ".rules")...)
	}
	// The rules are programs in Starlark. Any word that one spells out is taken for a command, unless it is in a plain rule that allows.
	allowing := regexp.MustCompile(`(?m)^prefix_rule\(pattern=\[.*\], decision="allow"\)$`)
	word := regexp.MustCompile(`["']([^"'\s]+)["']`)
	for _, file := range append(files, "/etc/codex/requirements.toml") {
		text := allowing.ReplaceAll(s.read(file), nil)
		if !bytes.Contains(text, []byte("prompt")) && !bytes.Contains(text, []byte("forbidden")) {
			continue
		}
		for _, found := range word.FindAllSubmatch(text, -1) {
			s.addCommands(analyzer.Ask, string(found[1])+" *")
		}
	}
	return s
}
