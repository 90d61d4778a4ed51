package develop

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// findUpwards returns the nearest file of one of the names, from the working directory up.
func findUpwards(c *call, names string) (file, text string, ok bool) {
	const mostLevels = 16
	dir, known := c.WorkingDir()
	for level := 0; known && level < mostLevels; level++ {
		for name := range strings.FieldsSeq(names) {
			if file = path.Join(dir, name); c.Exists(c.Implied(file)) {
				text, ok = c.Text(c.Implied(file))
				return file, text, ok
			}
		}
		dir, known = path.Dir(dir), dir != "/"
	}
	return "", "", false
}

// A nodePackage is the scripts of one package.json.
type nodePackage struct {
	file    string
	scripts map[string]any
}

// readNodePackage returns the package's name too. The keys are matched by hand, since a struct would take "Scripts" as well.
func readNodePackage(file, text string) (nodePackage, string) {
	var manifest map[string]any
	if json.Unmarshal([]byte(strings.TrimPrefix(text, parse.ByteOrderMark)), &manifest) != nil {
		return nodePackage{}, ""
	}
	scripts, _ := manifest["scripts"].(map[string]any)
	name, _ := manifest["name"].(string)
	return nodePackage{file, scripts}, name
}

// nodePackageOf returns the package whose scripts a call runs. It has none if that cannot be told.
func nodePackageOf(c *call) nodePackage {
	if !wordlist.Has("npm pnpm yarn yarnpkg bun npm-run-all npm-run-all2 run-s run-p", managerOf(c)) ||
		c.Has("-r --recursive --workspaces -ws") {
		return nodePackage{}
	}
	file, text, ok := findUpwards(c, "package.json")
	if !ok {
		return nodePackage{}
	}
	picked, inWorkspace := c.Value("-w --workspace -F --filter")
	if !inWorkspace {
		found, _ := readNodePackage(file, text)
		return found
	}
	// A workspace is named by its folder, or by a name that mostly ends in its folder's.
	wanted := picked.String()
	for i, dir := range []string{wanted, "packages/" + path.Base(wanted), "apps/" + path.Base(wanted)} {
		member := path.Join(path.Dir(file), dir, "package.json")
		if text, ok := c.Text(c.Implied(member)); ok {
			if found, name := readNodePackage(member, text); i == 0 || path.Base(name) == path.Base(wanted) {
				return found
			}
		}
	}
	return nodePackage{}
}

// run follows one script, if there is one, and reports whether the next can follow it.
func (p nodePackage) run(c *call, name string, args []value.Field) bool {
	code, _ := p.scripts[name].(string)
	if code == "" {
		return true
	}
	if len(args) > 0 {
		code += ` "$@"`
	}
	succeeds := true
	c.Follow(p.file+" "+name, func() {
		succeeds = c.Step(code, path.Dir(p.file), cmd.Scope{Params: append([]value.Field{c.Implied("sh")}, args...)})
	})
	return succeeds
}

func (p nodePackage) runWithHooks(c *call, name string, args []value.Field) bool {
	if p.scripts[name] == nil {
		return false
	}
	hooked := !c.Has("--ignore-scripts")
	if (!hooked || p.run(c, "pre"+name, nil)) && p.run(c, name, args) && hooked {
		p.run(c, "post"+name, nil)
	}
	return true
}

// followNodeScript reports whether the project has such a script.
func followNodeScript(c *call, script value.Field, args []value.Field) bool {
	name, known := script.Known()
	if len(args) > 0 && args[0].Is("--") {
		args = args[1:]
	}
	if wordlist.Has("t tst", name) && c.Name == "pnpm" {
		name = "test"
	}
	return known && nodePackageOf(c).runWithHooks(c, name, args)
}

// runNpmShortcut covers the scripts that need no "run".
func runNpmShortcut(c *call) {
	name := strings.TrimPrefix(c.Name, "npm ")
	if wordlist.Has("t tst", name) {
		name = "test"
	}
	if !followNodeScript(c, c.Implied(name), c.Operands) && name == "restart" {
		followNodeScript(c, c.Implied("stop"), nil)
		followNodeScript(c, c.Implied("start"), nil)
	}
	c.Opaque(effect.ProjectCode)
	c.PrintUnseen()
}

func runNodeInstall(c *call) {
	runPackageChange(c)
	if _, verb, _ := strings.Cut(c.Name, " "); len(c.Operands) == 0 && wordlist.Has("install i ci clean-install", verb) {
		followInstallScripts(c)
	}
}

// followInstallScripts follows what the project itself runs when its dependencies are installed.
func followInstallScripts(c *call) {
	if c.Is(cmd.DryRun) || c.Has("--ignore-scripts -g --global") {
		return
	}
	found := nodePackageOf(c)
	for name := range strings.FieldsSeq("preinstall install postinstall preprepare prepare postprepare") {
		if !found.run(c, name, nil) {
			return
		}
	}
}

// runAllScripts takes patterns in which a colon parts names as a slash parts folders.
func runAllScripts(c *call) {
	const mostPatterns = 64
	found := nodePackageOf(c)
	names := slices.Sorted(maps.Keys(found.scripts))
	for _, operand := range c.Operands[:min(len(c.Operands), mostPatterns)] {
		pattern, _, _ := strings.Cut(strings.ReplaceAll(operand.String(), ":", "/"), " ")
		for _, name := range names {
			if matched, _ := path.Match(pattern, strings.ReplaceAll(name, ":", "/")); matched {
				found.runWithHooks(c, name, nil)
			}
		}
	}
	c.Opaque(effect.ProjectCode)
	c.PrintUnseen()
}
