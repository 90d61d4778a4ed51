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

// The list names each option by one long spelling, since the letters differ between managers.
const packageSystemOptions = "--global --system --break-system-packages --sudo"

var (
	installsDependencies   = []act{{Kind: effect.Install, What: "the project's dependencies"}}
	publishesPackage       = []act{{Kind: effect.Publish, What: "the package"}}
	withdrawsPackage       = []act{{Kind: effect.Publish, What: "the package", Traits: effect.Disrupts}}
	deprecatesPackage      = []act{{Kind: effect.Publish, What: "the deprecation notice of the package", Traits: effect.Edits}}
	changesPackageSettings = []act{{Kind: effect.Publish, What: "the tags, owners or access of the package", Traits: effect.Edits}}
	asksRegistry           = []act{{Kind: effect.Connect, What: "the package registry"}}
	installsVersion        = []act{{Kind: effect.Install, What: "the tool version"}}
	packageSettings        = []spec{{Names: "set unset delete rm", Style: cmd.AnyOptions, Handler: runPackageSetting}}
	packageDryRun          = []option{{Names: "--dry-run", Sets: cmd.DryRun}}
)

// runPackageChange records the Spec's one act for each package that is named,
// or else for the project's dependencies.
func runPackageChange(c *call) {
	c.ApplyOptions()
	change := c.Spec.Does[0]
	if len(c.Operands) == 0 {
		c.Do(change.Kind, "the project's dependencies", change.Traits|packageTraits(c, change.Kind))
	}
	for _, name := range c.Operands {
		notePackage(c, change, name)
	}
	c.PrintUnseen()
}

// notePackage records one effect for one package, so that a policy can waive it alone.
func notePackage(c *call, change act, operand value.Field) {
	if c.Is(cmd.DryRun) {
		return
	}
	traits := change.Traits | packageTraits(c, change.Kind)
	what := change.What + " " + value.Abbreviate(operand.String())
	if change.Kind != effect.Install {
		c.Emit(change.Kind, operand.With(value.Text(what)), traits, operand.Payload())
		return
	}
	from := cmp.Or(change.From, registry.Tool)
	needPackage(c, from, operand)
	request := requestOf(from, operand)
	if isForeignAddress(request.Address) {
		traits |= effect.Untrusted
	}
	if meant, mistyped := from.Meant(request.Name); mistyped && request.Address == "" && !c.Has("--path --git") {
		what += " (did you mean " + meant + "?)"
		traits |= effect.Mistyped
	}
	c.Installs(operand.With(value.Text(what)), traits, operand.Payload(), appendPackage(nil, from, request))
}

func packageTraits(c *call, kind effect.Kind) effect.Traits {
	var traits effect.Traits
	for _, given := range c.Options {
		if packageOptionAmong(given, packageSystemOptions) && !given.Value.Is("false") || given.Name == "--location" && given.Value.Is("global") {
			traits |= effect.SystemWide
		}
	}
	if strings.HasPrefix(c.Name, "yarn global") || strings.HasPrefix(c.Name, "yarnpkg global") {
		traits |= effect.SystemWide
	}
	if kind != effect.Install {
		return traits
	}
	if breaks, _ := c.Getenv("PIP_BREAK_SYSTEM_PACKAGES").Known(); isSwitchedOn(breaks) {
		traits |= effect.SystemWide
	}
	if slices.ContainsFunc(c.Options, isUntrustedOption) || hasUntrustedEnvironment(c) {
		traits |= effect.Untrusted
	}
	return traits
}

func packageOptionAmong(given cmd.Given, names string) bool {
	for name := range strings.FieldsSeq(given.Option.Names) {
		if wordlist.Has(names, name) {
			return true
		}
	}
	return false
}

// runPackageProgram runs a package's program, as npx and uvx do. Since the
// project mostly has the package already, only signs of a fetch count as an install.
func runPackageProgram(c *call) { runPackageProgramFrom(c, "-p --package --spec") }

// runPackageProgramFrom is given the options that name the package apart from its program.
func runPackageProgramFrom(c *call, packageOptions string) {
	c.ApplyOptions()
	if len(c.Operands) == 0 {
		return
	}
	wanted := c.Operands[0]
	program := packageProgramName(wanted)
	packages := c.Values(packageOptions)
	if len(packages) == 0 {
		usesProject := wordlist.Has("npx bunx", c.Name) || strings.HasSuffix(c.Name, " exec") || strings.HasSuffix(c.Name, " x")
		pinned := strings.LastIndexByte(wanted.Prefix(), '@') > 0
		if !usesProject || pinned || c.Has("-y --yes") || isDoubtfulProgram(c, wanted) || packageTraits(c, effect.Install) != 0 {
			packages = c.Operands[:1]
		} else {
			needProgram(c, wanted)
		}
	}
	for _, name := range packages {
		notePackage(c, c.Spec.Does[0], name)
	}
	argv := append([]value.Field{program}, c.Operands[1:]...)
	noteScaffolding(c, argv)
	runPackageCommand(c, argv, cmd.Scope{OfPackage: bringsProgram(c.Values(packageOptions), program)})
}

// isDoubtfulProgram reports whether npx would fetch a program from an address, or under a mistyped name.
func isDoubtfulProgram(c *call, wanted value.Field) bool {
	request := requestOf(registry.NPM, wanted)
	if request.Address != "" {
		return !c.Exists(wanted)
	}
	_, mistyped := registry.NPM.Meant(request.Name)
	return mistyped && !c.Has("--no --no-install --offline") && !c.Exists(c.Implied("node_modules/.bin/"+request.Name))
}

// packageProgramName drops the version from "name@1" or "name==1".
func packageProgramName(wanted value.Field) value.Field {
	name := wanted.Prefix()
	if name == "" || isPackageURL(wanted) {
		return wanted
	}
	program := wanted.Word
	if end := strings.IndexAny(name[1:], "@=<>["); end >= 0 {
		program = value.Text(name[:end+1])
	}
	if wordlist.Has("@biomejs/biome @anthropic-ai/claude-code @openai/codex @google/gemini-cli @github/copilot", program.String()) {
		program = program.Base()
	}
	return wanted.With(program)
}

// runPackageExec runs the operands as a command in the project's environment.
func runPackageExec(c *call) {
	c.ApplyOptions()
	// It finds any program on PATH, so only a name that a well-known package has is taken for that.
	isOfPackage := managerOf(c) == "pnpm" && len(c.Operands) > 0 && wordlist.Has(packageBinaries, c.Operands[0].String())
	runPackageCommand(c, c.Operands, cmd.Scope{OfPackage: isOfPackage})
}

func runPackageCommand(c *call, argv []value.Field, scope cmd.Scope) {
	switch {
	case len(argv) == 0:
	case c.Has("-c --shell-mode") && strings.HasPrefix(c.Name, "pnpm"):
		c.RunCode(value.Join(argv), cmd.Scope{})
	case len(argv) > 1 && argv[1].Is("--") && strings.HasPrefix(c.Name, "npm"):
		c.Run(append([]value.Field{argv[0]}, argv[2:]...), scope)
	default:
		c.Run(argv, scope)
	}
}

// packageBinaries are the programs that pnpm, yarn and bun find in node_modules
// by a bare name. Any other name is taken for a script of the project.
const packageBinaries = "rimraf del-cli shx cross-env dotenv concurrently eslint prettier biome tsc tsx ts-node node http-server " +
	"prisma drizzle-kit supabase knex sequelize sequelize-cli typeorm mikro-orm dbmate sv bashrisk " +
	"firebase wrangler vercel netlify sst serverless sls cdk gh-pages lerna changeset semantic-release release-it"

func runPackageScript(c *call) {
	switch {
	case len(c.Operands) == 0:
		if c.Name == "yarn" && !c.Has("-v -h") {
			c.Do(effect.Install, "the project's dependencies", packageTraits(c, effect.Install))
			followInstallScripts(c)
		}
	case followNodeScript(c, c.Operands[0], c.Operands[1:]):
		c.Do(effect.Opaque, c.Name, effect.ProjectCode, c.Operands[0])
	case len(c.Operands) > 1 && wordlist.Has(packageBinaries, c.Operands[0].String()) && managerOf(c) != "npm":
		c.Run(c.Operands, cmd.Scope{OfPackage: true})
		return
	case mayDestroyByName(c) && c.DestroysByVerb(effect.ProjectCode):
	default:
		c.Do(effect.Opaque, c.Name, effect.ProjectCode, c.Operands[0])
		onlyCopies := wordlist.Has("pnpm dotnet", c.Name) && wordlist.Has("deploy publish", c.Operands[0].String())
		at := slices.IndexFunc(c.Args, func(arg value.Field) bool { return arg.Span == c.Operands[0].Span })
		if at >= 0 && !onlyCopies && !c.Is(cmd.DryRun) {
			cmd.ReleaseByWords(c, c.Name, c.Args[at:])
		}
	}
	c.PrintUnseen()
}

// mayDestroyByName is set for a plugin's subcommand. A script that cannot be read has to name what it destroys, as db:drop does.
func mayDestroyByName(c *call) bool {
	return wordlist.Has("cargo dotnet", c.Name) || cmd.NamesItsObject(c.Operands[0].String())
}

// reparseAfterOperand reads the line again without its first operand, which only picks a workspace or toolchain.
func reparseAfterOperand(c *call, program string) {
	c.Run(append([]value.Field{c.Implied(program)}, c.Operands[1:]...), cmd.Scope{})
}

func runYarnWorkspace(c *call) {
	if len(c.Operands) > 1 {
		// Yarn has no such option; it tells the script's lookup which package is meant.
		c.Run(append([]value.Field{c.Implied("yarn"), c.Implied("--workspace")}, c.Operands...), cmd.Scope{})
	}
}

func runCargo(c *call) {
	if len(c.Operands) > 0 && strings.HasPrefix(c.Operands[0].Prefix(), "+") {
		reparseAfterOperand(c, "cargo")
		return
	}
	runPackageScript(c)
}

func runBun(c *call) {
	inline := c.Values("-e --eval -p --print")
	switch {
	case len(inline) > 0:
		interpretPlainly(c, inline, nil)
	case len(c.Operands) > 0 && isBunFile(c, c.Operands[0]):
		interpretPlainly(c, nil, c.Operands)
	default:
		runPackageScript(c)
	}
}

func isBunFile(c *call, operand value.Field) bool {
	return operand.Is("-") || wordlist.Has(".js .mjs .cjs .jsx .ts .mts .cts .tsx", path.Ext(operand.Suffix())) ||
		c.Content(operand, false).Payload().Origin.Has(effect.FromNetwork)
}

func runUv(c *call) {
	c.ApplyOptions()
	for _, name := range c.Values("-w --with") {
		notePackage(c, act{Kind: effect.Install, What: "the Python package", From: registry.PyPI}, name)
	}
	switch {
	case len(c.Operands) == 0:
	case c.Has("-m --module"):
		c.Run(append([]value.Field{c.Implied("python"), c.Implied("-m")}, c.Operands...), cmd.Scope{})
	case c.Has("-s --script") || c.Operands[0].Is("-") || isPackageURL(c.Operands[0]) || strings.HasSuffix(c.Operands[0].Suffix(), ".py"):
		interpretOrFetch(c, c.Operands)
	default:
		c.Run(c.Operands, cmd.Scope{})
	}
}

// runPackageSetting covers a config subcommand, which writes to the account's settings unless told otherwise.
func runPackageSetting(c *call) {
	traits := effect.SystemWide
	if location, _ := c.Value("-L --location"); location.Is("project") || c.Has("--local --site") {
		traits = 0
	}
	if setsUntrustedSource(c.Operands) {
		traits |= effect.Untrusted
	}
	c.Do(effect.Configure, "the "+managerOf(c)+" setting", traits, packageSettingName(c)...)
}

// packageSettingName leaves out the value, which may be a token.
func packageSettingName(c *call) []value.Field {
	if len(c.Operands) == 0 {
		return nil
	}
	name, _, _ := c.Operands[0].Cut("=")
	return []value.Field{c.Operands[0].With(name)}
}

// runPackageSettingIfValue covers "config NAME [VALUE]", which only prints without a value.
func runPackageSettingIfValue(c *call) {
	if len(c.Operands) > 1 || c.Has("--unset") {
		runPackageSetting(c)
		return
	}
	c.PrintUnseen()
}

// runDefaultVersion covers "global [VERSION]", which only prints without a version.
func runDefaultVersion(c *call) {
	if len(c.Operands) > 0 {
		c.Do(effect.Configure, "the account's default version to", effect.SystemWide, c.Operands...)
	}
	c.PrintUnseen()
}

// runMiseExec skips the tools that stand before the command.
func runMiseExec(c *call) {
	if c.Dashes >= 0 {
		c.Run(c.Operands[c.Dashes:], cmd.Scope{})
		return
	}
	// Without "--", the options after the command's name are its own.
	for _, operand := range c.Operands {
		if !strings.Contains(operand.Prefix(), "@") && !c.Has("-c --command") {
			at := slices.IndexFunc(c.Args, func(arg value.Field) bool { return arg.Span == operand.Span })
			c.Run(c.Args[at:], cmd.Scope{})
			return
		}
	}
	c.ApplyOptions()
}

// runNvmExec skips the version, which may be left out.
func runNvmExec(c *call) {
	argv := c.Operands
	if len(argv) > 1 {
		version := strings.TrimPrefix(argv[0].Prefix(), "v")
		if strings.Trim(version, "0123456789.") == "" || strings.HasPrefix(version, "lts/") || wordlist.Has("default stable system", version) {
			argv = argv[1:]
		}
	}
	c.Run(argv, cmd.Scope{})
}
