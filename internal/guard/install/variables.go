package install

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/host"
)

// readDotenv reads a .env file as Node's dotenv does, into the shape that variables have in settings.
// The libraries for Go refuse a whole file for a line that it passes over.
func readDotenv(path string) layer {
	const value = `'(?:\\'|[^'])*'|"(?:\\"|[^"])*"|` + "`[^`]*`" + `|[^#\n]*`
	assignment := regexp.MustCompile(`(?m)^[ \t]*(?:export\s+)?([\w.-]+)(?:[ \t]*=|:[ \t])[ \t]*(` + value + `)[ \t]*(?:#.*)?$`)
	content, err := readFile(path)
	variables := map[string]any{}
	for _, match := range assignment.FindAllStringSubmatch(strings.NewReplacer("\r", "\n", byteOrderMark, "").Replace(string(content)), -1) {
		text := strings.TrimSpace(match[2])
		if last := len(text) - 1; last > 0 && text[0] == text[last] && strings.ContainsAny(text[:1], "'\"`") {
			text = text[1:last]
		}
		variables[match[1]] = text
	}
	return layer{path, map[string]any{"env": variables}, err}
}

// dotenvFiles returns those that exist where the agent is started and above, the nearest first.
func (c *Checkup) dotenvFiles() (files []string) {
	for folder := c.folder(); ; folder = filepath.Dir(folder) {
		files = append(files, c.dotenvFilesIn(folder)...)
		if folder == filepath.Dir(folder) {
			return files
		}
	}
}

func (c *Checkup) dotenvFilesIn(folder string) []string {
	return slices.DeleteFunc([]string{filepath.Join(folder, c.Agent.InHome, ".env"), filepath.Join(folder, ".env")}, isMissing)
}

// geminiVariables are those of the one file that Gemini CLI loads.
func (c *Checkup) geminiVariables(settings layers) layers {
	home := filepath.Dir(c.Agent.Folder())
	ignoresLocal, _ := settings.get("advanced", "ignoreLocalEnv")
	for _, file := range append(c.dotenvFiles(), c.dotenvFilesIn(home)...) {
		if folder := filepath.Dir(file); ignoresLocal != true || folder == home || filepath.Base(folder) == c.Agent.InHome {
			return layers{readDotenv(file)}
		}
	}
	return nil
}

// qwenVariables are those of its settings, of the user's files, and of the nearest file of a trusted project.
func (c *Checkup) qwenVariables(settings layers, level trust) layers {
	files := append([]string{filepath.Join(c.Agent.Folder(), ".env")}, c.dotenvFilesIn(host.Home())...)
	if found := c.dotenvFiles(); level == trusted && len(found) > 0 && !slices.Contains(files, found[0]) {
		files = slices.Insert(files, 0, found[0])
	}
	all := slices.Clone(settings)
	for _, file := range slices.Backward(files) {
		all = append(all, readDotenv(file))
	}
	return all
}

// variable returns the value that the agent ends up with, and the file that gives it; no file if it is in the environment.
func (ls layers) variable(name string) (value, path string) {
	value = os.Getenv(name)
	for i := len(ls) - 1; i >= 0 && value == ""; i-- {
		value, _ = ls[i].get("env", name).(string)
		path = ls[i].path
	}
	return value, path
}

func (c *Checkup) failForVariable(name, path string) {
	if path == "" {
		c.fail("the variable %s switches it off", name)
	} else {
		c.fail("%s switches hooks off with the variable %s", path, name)
	}
}
