package develop

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/registry"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

func addNeed(c *call, need effect.Need) {
	if record := c.Recorded(); record != nil && !c.Is(cmd.DryRun) {
		record.Needs = append(record.Needs, need)
	}
}

// asTyped also takes a word such as a[extra] or a@*, which is a glob to the shell and is passed on as it is for want of a match.
func asTyped(operand value.Field) (string, bool) {
	return operand.String(), !slices.ContainsFunc(operand.Parts, func(p value.Part) bool { return p.Kind == value.Hole })
}

// needPackage notes the package that an operand takes from a registry.
func needPackage(c *call, from registry.Registry, operand value.Field) {
	name, version := requestOf(from, operand).Name, ""
	if text, known := asTyped(operand); known {
		name, version = from.Wanted(text)
	}
	if option, given := c.Value("-v --version --vers --precise"); given && version == "" && from != registry.NPM && from != registry.PyPI {
		version, _ = option.Known()
	}
	if name != "" && !c.Has("--git") && (from != registry.Crates || !c.Has("--path")) {
		addNeed(c, effect.Need{Registry: string(from), Name: name, Version: version})
	}
}

// needProgram notes the package that npx fetches unless the project has its program.
func needProgram(c *call, wanted value.Field) {
	if !c.Has("--no --no-install") && !c.Exists(c.Implied("node_modules/.bin/"+wanted.Prefix())) {
		needPackage(c, registry.NPM, wanted)
	}
}

// needInitializer notes the package of `npm create`: create-a for a, @s/create for @s, and @s/create-a for @s/a.
func needInitializer(c *call, operand value.Field) {
	text, known := asTyped(operand)
	if !known || text == "" || strings.ContainsAny(text[:1], "./") || strings.Contains(text, ":") {
		return
	}
	switch scope, name, hasName := strings.Cut(text, "/"); {
	case text[0] != '@':
		text = "create-" + text
	case hasName:
		text = scope + "/create-" + name
	default:
		scope, version, _ := strings.Cut(text[1:], "@")
		text = "@" + scope + "/create@" + version
	}
	needPackage(c, registry.NPM, c.Implied(text))
}

// needFile notes a file that lists packages, with what the source has written to it.
func needFile(c *call, from registry.Registry, name value.Field, orAbove bool) {
	if c.Recorded() == nil {
		return
	}
	need := effect.Need{Registry: string(from), OrAbove: orAbove}
	file, isKnown := name.Known()
	if dir, hasDir := c.WorkingDir(); !path.IsAbs(file) {
		file, isKnown = path.Join(dir, file), isKnown && hasDir
	}
	need.File = path.Clean(file)
	onDisk := false
	for _, content := range c.Content(name, false) {
		text, isWhole := content.Known()
		onDisk = onDisk || !isWhole
		if !isWhole && !orAbove {
			text = knownLines(content)
		}
		if written := need; strings.TrimSpace(text) != "" && (isWhole || !orAbove) {
			written.Text = text
			addNeed(c, written)
		}
	}
	if onDisk && isKnown {
		addNeed(c, need)
	}
}

// knownLines returns what is known of a list to which the source has added.
func knownLines(content value.Word) string {
	var text strings.Builder
	for _, part := range content.Parts {
		if part.Kind == value.Hole {
			text.WriteByte('\n')
		} else {
			text.WriteString(part.Text)
		}
	}
	return text.String()
}

// needProject notes the files, separated by spaces, of the project in a folder.
func needProject(c *call, from registry.Registry, folder, files string) {
	for file := range strings.FieldsSeq(files) {
		needFile(c, from, c.Implied(path.Join(folder, file)), true)
	}
}

// lockUnless returns a manager's lock files, unless the subcommand is among those that choose every version again.
func lockUnless(c *call, updates, locks string) string {
	if wordlist.Has(updates, verbOf(c)) && len(c.Operands) == 0 {
		return ""
	}
	return " " + locks
}

func verbOf(c *call) string {
	_, verb, _ := strings.Cut(c.Name, " ")
	return verb
}

func optionText(c *call, names string) string {
	given, _ := c.Value(names)
	return given.String()
}

func needNodeFiles(c *call) {
	locks := "npm-shrinkwrap.json package-lock.json"
	switch managerOf(c) {
	case "pnpm":
		locks = "pnpm-lock.yaml"
	case "yarn", "yarnpkg":
		locks = "yarn.lock"
	case "bun":
		locks = "bun.lock"
	}
	verb := verbOf(c)
	isBareYarn := locks == "yarn.lock" && verb == "" && len(c.Operands) == 0 && !c.Has("-v -h")
	installs := len(c.Spec.Does) > 0 && c.Spec.Does[0].Kind == effect.Install && !wordlist.Has("exec x dlx", verb)
	switch {
	case wordlist.Has("create init innit c", verb) && len(c.Operands) > 0 && c.Name != "bun init" && c.Name != "npm c":
		needInitializer(c, c.Operands[0])
	case (installs || isBareYarn) && !packageTraits(c, effect.Uninstall).Has(effect.SystemWide):
		needProject(c, registry.NPM, "", "package.json"+lockUnless(c, "update up upgrade udpate", locks))
	}
}

func needPythonFiles(c *call) {
	manager, verb := managerOf(c), verbOf(c)
	lists := c.Values("--with-requirements")
	pipVerb, isPip := strings.CutPrefix(verb, "pip ")
	switch isPip = isPip || strings.TrimRight(manager, "0123456789.") == "pip"; {
	case isPip && pipVerb == "sync":
		lists = c.Operands
	case isPip && wordlist.Has("install download wheel", pipVerb):
		lists = c.Values("-r --requirement --requirements")
		needPipOperands(c, pipVerb)
		if c.Has("--group") {
			needFile(c, registry.PyPI, c.Implied("pyproject.toml"), false)
		}
	case manager == "uv" && wordlist.Has("add sync run lock", verb):
		lists = append(lists, c.Values("-r --requirements")...)
		needProject(c, registry.PyPI, optionText(c, "--project"), "pyproject.toml"+lockUnless(c, "lock", "uv.lock"))
	case wordlist.Has("poetry pdm", manager) && wordlist.Has("install add update sync lock", verb):
		needProject(c, registry.PyPI, optionText(c, "-P --project"), "pyproject.toml"+lockUnless(c, "update lock", manager+".lock"))
	case manager == "pipenv" && wordlist.Has("install sync", verb):
		lists = c.Values("-r --requirements")
		needProject(c, registry.PyPI, "", "Pipfile Pipfile.lock")
	}
	for _, list := range lists {
		needFile(c, registry.PyPI, list, false)
	}
	if wordlist.Has("uv uvx pipx", manager) && !strings.HasPrefix(verb, "pip ") {
		for _, names := range c.Values("-w --with --preinstall") {
			needEach(c, names)
		}
	}
}

// needEach reads a list such as a,b[c,d]>=1,<2, in which a comma before a name and outside brackets parts packages.
func needEach(c *call, list value.Field) {
	text, known := asTyped(list)
	if !known {
		return
	}
	var specs []string
	for part := range strings.SplitSeq(text, ",") {
		last := len(specs) - 1
		if last >= 0 && (strings.IndexAny(part, "<>=!~") == 0 || strings.Count(specs[last], "[") > strings.Count(specs[last], "]")) {
			specs[last] += "," + part
		} else {
			specs = append(specs, part)
		}
	}
	for _, spec := range specs {
		needPackage(c, registry.PyPI, c.Implied(spec))
	}
}

// needNuGetPackage reads `dotnet add [PROJECT] package NAME` and `dotnet package add NAME`.
func needNuGetPackage(c *call) {
	other := map[string]string{"add": "package", "package": "add"}[verbOf(c)]
	for i := 1; other != "" && i < len(c.Operands); i++ {
		if c.Operands[i-1].Is(other) {
			needPackage(c, registry.NuGet, c.Operands[i])
		}
	}
}

// needPipOperands notes the folders that are installed, and the packages that are only downloaded: to build one runs its code.
func needPipOperands(c *call, verb string) {
	for _, operand := range c.Operands {
		if text, known := asTyped(operand); known {
			operand = operand.With(value.Text(text))
		}
		folder, _, _ := strings.Cut(operand.Prefix(), "[")
		if request := requestOf(registry.PyPI, operand); request == (registry.Request{}) && folder != "" {
			needFile(c, registry.PyPI, c.Implied(path.Join(folder, "pyproject.toml")), false)
		} else if verb != "install" {
			needPackage(c, registry.PyPI, operand)
		}
	}
}

// needCargoFiles counts a build, which fetches what is missing and runs its build scripts.
func needCargoFiles(c *call) {
	const fetches = "build b check c test t bench doc d clippy fix rustc nextest package run r add update fetch vendor"
	folder := cmp.Or(optionText(c, "--path"), path.Dir(optionText(c, "--manifest-path")))
	if verb := verbOf(c); wordlist.Has(fetches, verb) || verb == "install" && c.Has("--path") {
		needProject(c, registry.Crates, folder, "Cargo.toml"+lockUnless(c, "update", "Cargo.lock"))
	}
}

func needGoFiles(c *call) {
	verb := verbOf(c)
	isApart := wordlist.Has("install run", verb) && len(c.Operands) > 0 && strings.Contains(c.Operands[0].Prefix(), "@")
	if !isApart && (wordlist.Has("build run test generate install get", verb) || verb == "mod download" || verb == "mod vendor") {
		needProject(c, registry.Go, "", "go.mod")
	}
}

// needGemLock counts a bare `bundle`, which installs. A Gemfile is code, and is not read.
func needGemLock(c *call) {
	verb := verbOf(c)
	if managerOf(c) != "gem" && !c.Has("--gemfile") && (wordlist.Has("install update add", verb) || verb == "" && len(c.Operands) == 0) {
		needProject(c, registry.Gem, "", lockUnless(c, "update", "Gemfile.lock"))
	}
}

func needComposerLock(c *call) {
	needProject(c, registry.Composer, "", lockUnless(c, "update u upgrade", "composer.lock"))
}
