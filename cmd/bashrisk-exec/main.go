// Bashrisk-exec holds the subcommands of bashrisk that need Docker or the network. bashrisk hands over to it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/run/proxy"
)

const (
	exitBelowThreshold = 1
	exitMisuse         = 2
	exitInterrupted    = 130
)

func main() {
	proxy.Main()
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	followStarter(cancel)
	err := program(ctx, streams{os.Stdout, os.Stderr}).Run(os.Args[1:])
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case err == nil:
		return 0
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		fmt.Fprintf(os.Stderr, "bashrisk: %s\n", quote.Safe(line))
	}
	if _, ok := errors.AsType[belowThreshold](err); ok {
		return exitBelowThreshold
	}
	if nodeMayTryAgain(err) {
		return exitTryAgain
	}
	return exitMisuse
}

// streams are where a subcommand prints.
type streams struct{ stdout, stderr io.Writer }

func program(ctx context.Context, out streams) *cli.Program {
	return &cli.Program{
		Name: "bashrisk", Short: "The subcommands of bashrisk that need Docker or the network", Out: out.stdout,
		Flags: func(set *flag.FlagSet) {
			set.Func("color", "`when` to use colour: auto, always or never; these reports have none", checkColour)
		},
		Commands: []cli.Command{execCommand(ctx, out), agreeCommand(ctx, out), evalCommand(ctx, out), advisoriesCommand(ctx, out)},
	}
}

func checkColour(when string) error {
	if !slices.Contains([]string{"auto", "always", "never"}, strings.ToLower(when)) {
		return errors.New("use one of auto, always, never")
	}
	return nil
}

// belowThreshold says which figures fell short.
type belowThreshold []string

func failIf(shortfalls []string) error {
	if len(shortfalls) == 0 {
		return nil
	}
	return belowThreshold(shortfalls)
}

func (b belowThreshold) Error() string { return strings.Join(b, "\n") }
