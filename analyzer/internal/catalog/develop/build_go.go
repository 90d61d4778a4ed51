package develop

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/registry"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// goOptions are the build flags, which most subcommands share.
var goOptions = []option{
	{Names: "-C", Value: cmd.Directory},
	{Names: "-n", Sets: cmd.DryRun},
	{Names: "-o -exec -toolexec", Value: cmd.Text},
	{Names: "-p -asmflags -buildmode -compiler -gccgoflags -gcflags -installsuffix -ldflags -mod -modfile -overlay", Value: cmd.Text},
	{Names: "-pgo -pkgdir -tags -covermode -coverpkg", Value: cmd.Text},
	{Names: "-a -race -msan -asan -cover -v -work -x -buildvcs -json -linkshared -modcacherw -trimpath -h -help"},
}

var installsGoModule = []act{{Kind: effect.Install, What: "the Go module", From: registry.Go}}

var goSubcommands = []spec{
	{Names: "build", Handler: runGoBuild},
	{Names: "run", Style: cmd.OptionsFirst, Handler: runGoRun},
	{
		// A test binary takes flags of its own.
		Names: "test", Style: cmd.AnyOptions, Handler: runGoBuild,
		Options: []option{
			{Names: "-coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace", Value: cmd.Reports},
			{Names: "-run -skip -bench -benchtime -count -cpu -fuzz -fuzztime -fuzzminimizetime -list -parallel", Value: cmd.Text},
			{Names: "-shuffle -timeout -vet -outputdir -blockprofilerate -memprofilerate -mutexprofilefraction", Value: cmd.Text},
		},
	},
	{Names: "vet generate fix", Style: cmd.AnyOptions, Handler: runGoBuild},
	{
		Names: "install get", Options: []option{{Names: "-u -t -d -tool"}, {Names: "-insecure"}},
		About: &aboutGoInstall, Does: installsGoModule, Handler: runPackageChange,
	},
	{Names: "fmt", Is: effect.Builds, Sets: cmd.InPlace, Handler: runGoFmt},
	{
		Names: "mod", Is: effect.OnlyUnpacks, About: &aboutGoMod,
		Subcommands: []spec{
			{
				Names: "tidy edit init", Style: cmd.AnyOptions, Handler: runGoModEdit,
				Options: []option{{Names: "-diff -print -json", Sets: cmd.DryRun}},
			},
			{Names: "download", Style: cmd.AnyOptions, Does: installsGoModule, Handler: runPackageChange},
			{Names: "vendor", Style: cmd.AnyOptions, Options: []option{{Names: "-o", Value: cmd.WritesInto}}, Does: installsDependencies},
			{Names: "graph verify why", Style: cmd.AnyOptions},
		},
	},
	{Names: "work", Style: cmd.AnyOptions, Does: []act{{Kind: effect.Configure, What: "the Go workspace"}}},
	{
		Names: "tool", Style: lenientFirst, Handler: runGoTool,
		Subcommands: []spec{{
			Names: "cover", Style: cmd.AnyOptions,
			Options: []option{{Names: "-html -func", Value: cmd.Loads}, {Names: "-o", Value: cmd.Reports}},
		}},
	},
	{Names: "env", Options: []option{{Names: "-w -u -changed"}}, Handler: runGoEnv},
	// What clean removes is the toolchain's own output and caches.
	{Names: "clean", Options: []option{{Names: "-i -r -cache -testcache -modcache -fuzzcache"}}, Output: cmd.Nothing},
	{Names: "list", Style: cmd.AnyOptions, Options: []option{{Names: "-f -reuse", Value: cmd.Text}}},
	{Names: "doc version help bug telemetry", Style: cmd.AnyOptions},
}

func runGoBuild(c *call) {
	c.PrintUnseen()
	if c.Is(cmd.DryRun) {
		return
	}
	if output, ok := c.Value("-o"); ok && isNamedFolder(c, output) {
		c.WriteInto(output)
	} else if ok {
		c.Write(output, c.Produce(0))
	}
	c.ApplyOptions()
	c.Opaque(effect.ProjectCode)
	for _, runner := range c.Values("-exec -toolexec") {
		c.RunCode(runner, cmd.Scope{})
	}
}

func runGoRun(c *call) {
	if len(c.Operands) > 0 {
		program := c.Operands[0]
		if strings.Contains(program.Prefix(), "@") {
			notePackage(c, installsGoModule[0], program)
		} else if text := c.Content(program, false); text.Payload().Origin.Has(effect.FromNetwork) {
			interpretText(c, program, text, true)
		}
	}
	runGoBuild(c)
}

// runGoFmt takes packages, which by default are the one in the working directory.
func runGoFmt(c *call) {
	if len(c.Operands) == 0 {
		c.Operands = []value.Field{c.Implied(".")}
	}
	for _, operand := range c.Operands {
		if dir, _, _ := operand.Cut("..."); strings.HasSuffix(dir.Suffix(), ".go") {
			c.Edit(operand)
		} else {
			c.Edit(operand.With(dir.Under(value.AnyName(operand.Span))))
		}
	}
	c.PrintUnseen()
}

func runGoModEdit(c *call) {
	c.Edit(c.Implied("go.mod"))
	c.PrintUnseen()
}

func runGoTool(c *call) {
	if len(c.Operands) > 0 && wordlist.Has("golangci-lint staticcheck goimports gofumpt", c.Operands[0].String()) {
		c.Run(c.Operands, cmd.Scope{})
		return
	}
	runTaskRunner(c)
}

func runGoEnv(c *call) {
	switch {
	case c.Has("-w -u"):
		runPackageSetting(c)
	case len(c.Operands) == 0:
		c.Print(c.Produce(value.Setup))
	default:
		c.PrintUnseen()
	}
}
