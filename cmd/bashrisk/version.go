package main

import (
	"flag"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/cli"
)

// release is set by the linker in a release build.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}

func (a *app) versionCommand() cli.Command {
	return cli.Command{
		Name: "version", Short: "Print the version", Flags: func(*flag.FlagSet) {},
		Run: func([]string) error {
			fmt.Fprintln(a.stdout, "bashrisk", version())
			return nil
		},
	}
}

func (a *app) completionCommand() cli.Command {
	return cli.Command{
		Name: "completion", Operands: "bash|zsh|fish", Short: "Print the completions for a shell", Flags: func(*flag.FlagSet) {},
		Example: "  source <(bashrisk completion bash)\n  bashrisk completion fish | source",
		Run: func(args []string) error {
			return a.program().WriteCompletions(strings.ToLower(strings.Join(args, " ")))
		},
	}
}
