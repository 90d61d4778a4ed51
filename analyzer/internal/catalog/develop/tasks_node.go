package develop

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// A nodePackage is one package.json.
type nodePackage struct {
	file, name string
	scripts    map[string]any
	workspaces any
	// maybe is set if its scripts might not run.
	maybe bool
}

func (p nodePackage) dir() string { return path.Dir(p.file) }

// readNodePackage matches the keys by hand, since a struct would take "Scripts" as well.
func readNodePackage(c *call, file string) nodePackage {
	text, _ := c.Text(c.Implied(file))
	var manifest map[string]any
	if json.Unmarshal([]byte(taskfile.Clean(text)), &manifest) != nil {
		return nodePackage{file: file}
	}
	scripts, _ := manifest["scripts"].(map[string]any)
	name, _ := manifest["name"].(string)
	return nodePackage{file: file, name: name, scripts: scripts, workspaces: manifest["workspaces"]}
}

// nodePackagesOf returns the packages whose scripts a call runs. everywhere asks for all workspaces, whatever the options say.
func nodePackagesOf(c *call, everywhere bool) (packages []nodePackage) {
	dir, known := c.WorkingDir()
	if !known || !wordlist.Has("npm pnpm yarn yarnpkg bun npm-run-all npm-run-all2 run-s run-p", managerOf(c)) {
		return nil
	}
	file, found := findUpwards(c, dir, "package.json pnpm-workspace.yaml")
	if !found {
		return nil
	}
	nearest := readNodePackage(c, path.Join(path.Dir(file), "package.json"))
	selectors := c.Values("-w --workspace -F --filter --filter-prod")
	if len(selectors) == 0 && !everywhere && !c.Has("-r --recursive --workspaces -ws") {
		return []nodePackage{nearest}
	}
	root, patterns := nearest.workspaceRoot(c)
	for _, member := range root.members(c, patterns) {
		can, surely := len(selectors) == 0, len(selectors) == 0
		for _, selector := range selectors {
			byThis, surelyByThis := member.pickedBy(selector, dir)
			can, surely = can || byThis, surely || surelyByThis
		}
		if member.maybe = !surely; can {
			packages = append(packages, member)
		}
	}
	if slices.ContainsFunc(c.Args, func(arg value.Field) bool { return arg.Is("--include-workspace-root") }) {
		packages = append(packages, root)
	}
	return packages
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
	followWhole(c, "the script "+name, p.file+" "+name, func() {
		succeeds = c.Step(code, p.dir(), cmd.Scope{Maybe: p.maybe, Params: append([]value.Field{c.Implied("sh")}, args...)})
	})
	return succeeds
}

// runMatching runs the scripts whose names fit, with their hooks, and reports whether there are any.
func (p nodePackage) runMatching(c *call, fits func(name string) bool, args []value.Field) (found bool) {
	hooked := !c.Has("--ignore-scripts")
	for _, name := range slices.Sorted(maps.Keys(p.scripts)) {
		if !fits(name) {
			continue
		}
		found = true
		if (!hooked || p.run(c, "pre"+name, nil)) && p.run(c, name, args) && hooked {
			p.run(c, "post"+name, nil)
		}
	}
	return found
}

// followNodeScript reports whether the project has such a script. A name that is partly unknown stands for each that it can be.
func followNodeScript(c *call, script value.Field, args []value.Field) (found bool) {
	// yarn workspaces run NAME, and yarn workspaces foreach [OPTIONS] [run] NAME
	everywhere := script.Is("workspaces") && c.Name == "yarn" && len(args) > 1
	if everywhere {
		at := slices.IndexFunc(args, func(arg value.Field) bool { return arg.Is("run") }) + 1
		if at == 0 {
			at = 1 + slices.IndexFunc(args[1:], func(arg value.Field) bool { return !strings.HasPrefix(arg.Prefix(), "-") })
		}
		at = min(at, len(args)-1)
		script, args = args[at], args[at+1:]
	}
	if len(args) > 0 && args[0].Is("--") {
		args = args[1:]
	}
	wanted := recipeText(script.Word)
	if wordlist.Has("t tst", wanted) && c.Name == "pnpm" {
		wanted = "test"
	}
	fits := func(name string) bool { return taskfile.CanBe(wanted, name) }
	if len(wanted) > 2 && wanted[0] == '/' && strings.HasSuffix(wanted, "/") && managerOf(c) == "pnpm" {
		// What only JavaScript can match may match any name.
		pattern, err := regexp.Compile(wanted[1 : len(wanted)-1])
		fits = func(name string) bool { return err != nil || pattern.MatchString(name) }
	}
	for _, p := range nodePackagesOf(c, everywhere) {
		p.maybe = p.maybe || !taskfile.IsKnown(wanted)
		found = p.runMatching(c, fits, args) || found
	}
	return found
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
	const installs = "install i in ins inst insta instal isnt isnta isntal isntall ci ic clean-install install-clean isntall-clean"
	const alsoTests = "install-test it install-ci-test clean-install-test cit sit"
	_, verb, _ := strings.Cut(c.Name, " ")
	if len(c.Operands) == 0 && wordlist.Has(installs+" "+alsoTests, verb) {
		followInstallScripts(c)
	}
	if wordlist.Has(alsoTests, verb) {
		followNodeScript(c, c.Implied("test"), nil)
	}
}

// followInstallScripts follows what the project itself runs when its dependencies are installed.
func followInstallScripts(c *call) {
	if c.Is(cmd.DryRun) || c.Has("--ignore-scripts -g --global") {
		return
	}
	packages := nodePackagesOf(c, false)
	if len(packages) == 1 {
		packages = append(packages, packages[0].members(c, packages[0].workspacePatterns(c))...)
	}
	for _, p := range packages {
		for name := range strings.FieldsSeq("preinstall install postinstall prepublish preprepare prepare postprepare") {
			if !p.run(c, name, nil) {
				break
			}
		}
	}
}

// runAllScripts takes patterns in which a colon parts names as a slash parts folders. Words after a pattern are its arguments.
func runAllScripts(c *call) {
	for _, p := range nodePackagesOf(c, false) {
		for _, operand := range c.Operands {
			pattern, rest, _ := strings.Cut(recipeText(operand.Word), " ")
			var args []value.Field
			for arg := range strings.FieldsSeq(strings.TrimPrefix(rest, "-- ")) {
				args = append(args, recipeField(c, arg))
			}
			p.maybe = !taskfile.IsKnown(pattern)
			c.Spend(len(p.scripts))
			p.runMatching(c, func(name string) bool {
				matched, _ := path.Match(strings.ReplaceAll(pattern, ":", "/"), strings.ReplaceAll(name, ":", "/"))
				return matched || taskfile.CanBe(strings.ReplaceAll(pattern, "**", taskfile.Unknown), name)
			}, args)
		}
	}
	c.Opaque(effect.ProjectCode)
	c.PrintUnseen()
}
