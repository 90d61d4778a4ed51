package develop

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/internal/base/registry"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// An install is taken to run the code of its packages. This file has the exceptions, and what runs such code without installing.

var (
	aboutPoetry          = cmd.About{Manager: "poetry", Needs: needPythonFiles}
	aboutPipUser         = cmd.About{Manager: "pip", Needs: needPythonFiles}
	aboutGems            = cmd.About{Manager: "gem", Needs: needGemLock}
	aboutNodeInstall     = cmd.About{Refine: noteNodeScripts}
	aboutComposerInstall = cmd.About{Refine: noteComposerScripts, Needs: needComposerLock}
	aboutCargoInstall    = cmd.About{Refine: noteUnlessBuilt}
	aboutGoInstall       = cmd.About{Refine: noteUnlessBuilt}
	aboutGoMod           = cmd.About{Marks: []cmd.Mark{{Words: "tidy", Is: effect.GetsPackages}}}

	// Only running a source package's build tells its name and what it needs.
	fetchesAndBuilds = []act{{Kind: effect.Connect, What: "the package registry"}, {Kind: effect.Opaque}}
)

func runPipInstall(c *call) {
	runPackageChange(c)
	if c.Is(cmd.DryRun) {
		c.Opaque(0) // it builds all the same
	}
}

// noteUnlessBuilt is for a manager that compiles only to install a program, and otherwise fetches source.
func noteUnlessBuilt(c *effect.Call) {
	if !strings.HasSuffix(c.Subcommand, "install") {
		c.Traits |= effect.OnlyUnpacks
	}
}

func noteComposerScripts(c *effect.Call) {
	if slices.Contains(c.Words, "--no-scripts") && slices.Contains(c.Words, "--no-plugins") {
		c.Traits |= effect.OnlyUnpacks
	}
}

// noteNodeScripts believes --ignore-scripts only where no word can take it back.
// A package from a repository is built before it is unpacked, and some subcommands go on to the tests.
func noteNodeScripts(c *effect.Call) {
	isSwitch := func(word effect.Word) bool { return wordlist.Has("--ignore-scripts --ignore-scripts=true", word.Text) }
	undoes := func(word effect.Word) bool {
		return !isSwitch(word) && (word.Unknown || wordlist.Has("-- false null", word.Text) || wordlist.AnyIn("-ign .ign", word.Text))
	}
	isAddress := func(word effect.Word) bool { return registry.NPM.Parse(word.Text).Address != "" }
	isGiven := slices.ContainsFunc(c.Options, func(option effect.Option) bool { return !option.Passed && isSwitch(c.Args[option.At]) })
	tests := strings.HasSuffix(c.Subcommand, "-test") || wordlist.Has("it cit sit", c.Subcommand)
	if isGiven && !tests && !slices.ContainsFunc(c.Args, undoes) && !slices.ContainsFunc(c.Operands, isAddress) {
		c.Traits |= effect.OnlyUnpacks
	}
}
