package install

import (
	"bytes"
	"embed"
	"encoding/json"
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
)

//go:embed templates
var templates embed.FS

//go:embed templates/shared.js
var sharedCode string

// A template is the name of a whole file that is ours. Each is valid as it stands, and its extension says where the command goes:
//
//	.json      in place of each string "bashrisk hook"
//	.sh        in place of the line exec bashrisk hook; the file is made executable
//	.js, .ts   as a list of words, into const command = [] of shared.js, which they import
type template string

const (
	inJSON   = `"bashrisk hook"`
	inScript = "exec bashrisk hook"
	inPlugin = "const command = "
)

func (a *Agent) template() template { return template(a.Template) }

func (t template) isScript() bool { return path.Ext(string(t)) == ".sh" }

// hasMade reports whether a file is what this version writes. Git may have changed its line endings, which only a script minds.
func (t template) hasMade(content []byte, argv []string) bool {
	if !t.isScript() {
		content = bytes.ReplaceAll(bytes.TrimPrefix(content, []byte(byteOrderMark)), []byte("\r\n"), []byte("\n"))
	}
	return bytes.Equal(content, t.filled(argv, true)) || bytes.Equal(content, t.filled(argv, false))
}

func (t template) filled(argv []string, forUser bool) []byte {
	content, err := templates.ReadFile("templates/" + string(t))
	if err != nil {
		panic(err) // a test installs every agent
	}
	ifInstalled := hook.IfInstalled
	if forUser {
		ifInstalled = ""
	}
	switch path.Ext(string(t)) {
	case ".json":
		return bytes.ReplaceAll(content, []byte(inJSON), compact(ifInstalled+quote.Command(argv...)))
	case ".sh":
		return bytes.Replace(content, []byte(inScript), []byte(ifInstalled+"exec "+quote.Command(argv...)), 1)
	default:
		content = withSharedCode(content)
		return bytes.Replace(content, []byte(inPlugin+"[]"), append([]byte(inPlugin), compact(argv)...), 1)
	}
}

// withSharedCode makes a plugin one file, since an agent takes every file in the folder for a plugin.
func withSharedCode(plugin []byte) []byte {
	const sharedImport = `import { judge, report } from "./shared.js";` + "\n"
	return bytes.Replace(plugin, []byte(sharedImport), []byte(strings.ReplaceAll(sharedCode, "\nexport ", "\n")), 1)
}

// commandIn returns the command of a file that this or an earlier version of the template has made; "" if it has none.
func (t template) commandIn(content []byte) string {
	switch path.Ext(string(t)) {
	case ".json":
		decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(content, []byte(byteOrderMark))))
		for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
			if text, isText := token.(string); isText && argvOf(hook.Entry{Command: text}) != nil {
				return text
			}
		}
	case ".sh":
		for line := range strings.Lines(string(content)) {
			if command, found := strings.CutPrefix(strings.TrimPrefix(line, hook.IfInstalled), "exec "); found {
				return strings.TrimSpace(command)
			}
		}
	default:
		_, rest, _ := bytes.Cut(content, []byte(inPlugin))
		var argv []string
		if json.NewDecoder(bytes.NewReader(rest)).Decode(&argv) == nil {
			return quote.Command(argv...)
		}
	}
	return ""
}
