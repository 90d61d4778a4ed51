package shell

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

var shells = []spec{
	{
		Names: "sh bash rbash dash ash posh yash ksh mksh zsh",
		Style: cmd.OptionsFirst,
		Options: []option{
			{Names: "-c -s -i -e -u -f -x -a"},
			{Names: "-n -D --dump-strings --dump-po-strings", Sets: cmd.DryRun},
			{Names: "-o -O", Value: cmd.Text},
			{Names: "--rcfile --init-file", Value: cmd.Loads},
			{Names: "--login --noprofile --norc --posix -b -h -k -l -m -p -r -t -v -B -C -E -H -P -T"},
			{Names: "--noediting --restricted --verbose --debugger --no-rcs"},
		},
		Handler: runShell,
		Examples: []example{
			{Run: "bash -c 'rm a'", Want: "delete a"},
			{Run: `sh -ec 'rm "$1"' sh a`, Want: "delete a"},
			{Run: "bash +e -o pipefail -c 'rm a'", Want: "delete a"},
			{Run: "echo 'rm $1' | sh -s -- a", Want: "delete a"},
			{Run: "echo 'rm a' | bash -", Want: "delete a"},
			{Run: "bash -n deploy.sh", Want: "read deploy.sh"},
			{Run: "bash deploy.sh", Want: "read deploy.sh; opaque deploy.sh [project-code]"},
		},
	},
}

func runShell(c *call) {
	if len(c.Operands) > 0 && strings.HasPrefix(c.Operands[0].Prefix(), "+") {
		reparseWithoutPlusOptions(c)
		return
	}
	dialect, _ := parse.DialectOf(path.Base(c.Name))
	scope := cmd.Scope{Dialect: dialect}
	for _, given := range c.Options {
		if wordlist.Has("-e -u -f -x -a", given.Name) {
			scope.ShellOptions += given.Name[1:]
		} else if given.Name == "-o" && given.Value.Is("xtrace") {
			scope.ShellOptions += "x"
		}
	}
	operands := c.Operands
	if len(operands) > 0 && operands[0].Is("-") {
		operands = operands[1:]
	}
	if isInteractive := c.Has("-i") || len(operands) == 0 && c.Stdin() == nil; isInteractive && !c.Is(cmd.DryRun) {
		for _, file := range c.Values("--rcfile --init-file") {
			c.Touch(effect.Read, file)
			kit.RunScript(c, file, scope)
		}
	}
	switch {
	case c.Has("-c"):
		if len(operands) > 0 && !c.Is(cmd.DryRun) {
			scope.Params = operands[1:]
			c.RunCode(operands[0], scope)
		}
	case len(operands) > 0 && !c.Has("-s"):
		c.Touch(effect.Read, operands[0])
		if !c.Is(cmd.DryRun) {
			scope.Params = operands
			kit.RunScript(c, operands[0], scope)
		}
	case !c.Is(cmd.DryRun):
		scope.Params = append([]value.Field{c.Implied(c.Name)}, operands...)
		c.RunShell(scope)
	}
}

// reparseWithoutPlusOptions drops a "+e" or "+o name", which only switches an option off.
func reparseWithoutPlusOptions(c *call) {
	var kept []value.Field
	at := len(c.Args) - len(c.Operands)
	kept = append(kept, c.Args[:at]...)
	for at < len(c.Args) && strings.HasPrefix(c.Args[at].Prefix(), "+") {
		if c.Args[at].Is("+o") || c.Args[at].Is("+O") {
			at++
		}
		at++
	}
	kept = append(kept, c.Args[min(at, len(c.Args)):]...)
	cmd.Parse(c.Shell, c.Spec, c.Name, kept, c.Span).Apply()
}
