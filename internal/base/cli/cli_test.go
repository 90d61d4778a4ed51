package cli_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/base/cli"
)

// run returns what a small program prints, and its error.
func run(line string) string {
	var out strings.Builder
	var colour, format string
	var all bool
	program := &cli.Program{
		Name: "tool", Short: "A tool", Out: &out,
		Flags: func(set *flag.FlagSet) { set.StringVar(&colour, "color", "auto", "") },
		Commands: []cli.Command{{
			Name: "lint", Short: "Lint files",
			Flags: func(set *flag.FlagSet) {
				set.StringVar(&format, "format", "text", "")
				set.BoolVar(&all, "all", false, "")
			},
			Run: func(args []string) error {
				fmt.Fprintln(&out, colour, format, all, args)
				return nil
			},
		}},
	}
	if err := program.Run(strings.Fields(line)); err != nil {
		return "error: " + err.Error()
	}
	return out.String()
}

func TestRun(t *testing.T) {
	for line, want := range map[string]string{
		"lint a --all b --format json":      "auto json true [a b]",
		"--color never lint --format=gcc -": "never gcc false [-]",
		"--all lint -- --format":            "auto text true [--format]",
		"lint --format":                     "error: flag needs an argument: --format",
		"lint --all=maybe":                  `error: invalid argument "maybe" for --all`,
		"lint -all":                         "error: unknown flag: -all",
		"lnit":                              `error: unknown command "lnit"; the nearest is "lint"`,
		"":                                  "A tool",
		"--color never":                     "A tool",
		"--color lint lint":                 "lint text false []",
		"--help":                            "A tool",
		"help help":                         "A tool",
		"-h -h":                             "A tool",
		"help lint":                         "Lint files.",
		"lint a -h":                         "Lint files.",
	} {
		if got := run(line); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
