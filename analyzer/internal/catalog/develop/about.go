package develop

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

var (
	aboutTasks = cmd.About{Refine: noteTask}
	// aboutRunVerb is for a subcommand that a task follows, as in "npm run lint".
	aboutRunVerb  = cmd.About{Refine: noteNamedTask}
	aboutMake     = cmd.About{Refine: noteMakeTargets}
	aboutCompiler = cmd.About{Marks: []cmd.Mark{{Options: "-wrapper", Is: effect.LoadsCode}}}
	aboutGo       = cmd.About{
		Manager: "go", Needs: needGoFiles,
		Refine: noteTask, Marks: []cmd.Mark{{Options: "-exec -toolexec -vettool --vettool", Is: effect.LoadsCode}},
		Caches: []cmd.Cache{
			{Variable: "GOCACHE", Need: cmd.Always},
			{Variable: "GOTMPDIR", Need: cmd.Never},
			{Variable: "GOMODCACHE"},
			{Variable: "GOPATH", InHome: "go", Parts: "pkg"},
			{Variable: "XDG_CONFIG_HOME", InHome: ".config", Parts: "go/telemetry"},
		},
	}
	aboutCargo = cmd.About{Manager: "cargo", Needs: needCargoFiles, Refine: noteTask, Caches: []cmd.Cache{
		{Variable: "CARGO_HOME", InHome: ".cargo", Parts: "registry git"},
		{Variable: "CARGO_HOME", InHome: ".cargo", Parts: ".package-cache .package-cache-mutate .global-cache", Need: cmd.Never},
		{Variable: "CARGO_TARGET_DIR"},
	}}
	npmCaches = []cmd.Cache{{Variable: "npm_config_cache", InHome: ".npm"}}
	bunCaches = []cmd.Cache{{Variable: "BUN_INSTALL", InHome: ".bun", Parts: "install/cache"}}
	aboutPnpm = cmd.About{Manager: "pnpm", Needs: needNodeFiles, Refine: noteTask, Caches: []cmd.Cache{
		{Variable: "XDG_DATA_HOME", InHome: ".local/share", Parts: "pnpm/store"},
		{Variable: "PNPM_HOME", Parts: "store"},
	}}
	aboutYarn = cmd.About{Manager: "yarn", Needs: needNodeFiles, Refine: noteTask, Caches: []cmd.Cache{
		{Variable: "YARN_CACHE_FOLDER", InHome: ".yarn/berry"},
	}}
	aboutDotnet = cmd.About{
		Needs: needNuGetPackage, Refine: noteTask, Caches: []cmd.Cache{{Variable: "NUGET_PACKAGES", InHome: ".nuget/packages"}},
	}
	aboutUv     = cmd.About{Manager: "uv", Needs: needPythonFiles, Caches: []cmd.Cache{{Variable: "UV_CACHE_DIR"}}}
	aboutPip    = cmd.About{Manager: "pip", Needs: needPythonFiles, Caches: []cmd.Cache{{Variable: "PIP_CACHE_DIR"}}}
	aboutMaven  = cmd.About{Manager: "maven", Caches: []cmd.Cache{{InHome: ".m2", Parts: "repository wrapper"}}}
	aboutGradle = cmd.About{Manager: "gradle", Caches: []cmd.Cache{
		{Variable: "GRADLE_USER_HOME", InHome: ".gradle", Parts: "caches wrapper daemon native notifications workers jdks .tmp"},
	}}
)

// noteTask names what a runner is asked for: its subcommand, as in "go test", or else its first operand, as in "yarn lint".
func noteTask(c *effect.Call) {
	verb := c.Subcommand[strings.LastIndexByte(c.Subcommand, ' ')+1:]
	if at := slices.IndexFunc(c.Args, func(word effect.Word) bool { return word.Text == verb }); verb != "" && at >= 0 {
		c.Tasks = c.Args[at : at+1]
	} else {
		noteNamedTask(c)
	}
}

func noteNamedTask(c *effect.Call) { c.Tasks = c.Operands[:min(1, len(c.Operands))] }

// noteMakeTargets passes over the count after -j. Most options of make choose other code to run.
func noteMakeTargets(c *effect.Call) {
	for _, operand := range c.Operands {
		if strings.Trim(operand.Text, "0123456789") != "" {
			c.Tasks = append(c.Tasks, operand)
		}
	}
	if slices.ContainsFunc(c.Options, func(given effect.Option) bool { return !given.Is("-j -s --silent -k -B") }) {
		c.Traits |= effect.LoadsCode
	}
}

// aboutLookup is for a subcommand that only asks a package registry.
var aboutLookup = cmd.About{Refine: noteLookup}

// noteLookup leaves out a call that chooses its registry or its settings, or that names a package by its address.
func noteLookup(c *effect.Call) {
	choosesPlace := func(word effect.Word) bool {
		isSetting := func(hint string) bool { return word.Dashed && strings.Contains(word.Text, hint) }
		return strings.Contains(word.Text, ":") || slices.ContainsFunc([]string{"-reg", "index", "conf", "proxy", "source", "-fix"}, isSetting)
	}
	if !slices.ContainsFunc(c.Args[1:], choosesPlace) && !c.Has("-i") && !slices.Contains(c.Words, "fix") {
		c.Traits |= effect.Queries
	}
}
