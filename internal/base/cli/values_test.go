package cli_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/base/cli"
)

func runWithValues(line string) string {
	var out strings.Builder
	var from, names []string
	var flags *flag.FlagSet
	jobs := uint8(2)
	program := &cli.Program{
		Name: "tool", Out: &out, Flags: func(*flag.FlagSet) {},
		Commands: []cli.Command{{
			Name: "run", Letters: map[string]string{"j": "jobs"},
			Flags: func(set *flag.FlagSet) {
				flags = set
				set.Var(cli.Count(&jobs), "jobs", "`N` at once")
				set.Var(cli.Repeated(&from), "from", "")
				set.Var(cli.CommaList(&names), "names", "")
			},
			Run: func(args []string) error {
				fmt.Fprintln(&out, jobs, cli.Given(flags, "jobs"), from, names, args)
				return nil
			},
		}},
	}
	if err := program.Run(strings.Fields("run " + line)); err != nil {
		return err.Error()
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

func TestValuesAndLetters(t *testing.T) {
	for line, want := range map[string]string{
		"":                                   "2 false [] [] []",
		"-j 2":                               "2 true [] [] []",
		"a -j4":                              "4 true [] [] [a]",
		"-j=0x10 -- -j5":                     "16 true [] [] [-j5]",
		"--from -j5 --from=a,b":              "2 false [-j5 a,b] [] []",
		`--names a,"b,c" --names= --names d`: "2 false [] [a b,c d] []",
		"--help=false a":                     "2 false [] [] [a]",
		"--help=true":                        "-j, --jobs N N at once (default 2)",
		"-hj4":                               "Usage:",
		"-j":                                 "flag needs an argument: --jobs",
		"--j 4":                              "unknown flag: --j",
		"-j256":                              "use a number from 0 to 255",
		"-j -1":                              "use a number from 0 to 255",
		`--names a"`:                         "invalid argument",
	} {
		if got := runWithValues(line); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
