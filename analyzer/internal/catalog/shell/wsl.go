package shell

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

var wslTools = []spec{
	{
		Names: "wsl", Style: cmd.OptionsFirst, Handler: runWsl,
		Is: effect.InstallsForSystem,
		Options: []option{
			{Names: "-e --exec"},
			{Names: "-u --user -d --distribution --distribution-id --shell-type --cd", Value: cmd.Text},
			{Names: "-l --list -v --verbose -q --quiet -o --online --all --running --status --system --force --vhd --web-download"},
			{Names: "--unregister -t --terminate --shutdown --export --import --import-in-place --install --uninstall --update"},
			{Names: "-s --set-default --set-version --set-default-version --manage --mount --unmount"},
		},
		Examples: []example{
			{Run: "wsl -e sh -c 'rm -r ~/a'", Want: "delete ~/a [recursive]"},
			{Run: "wsl.exe -d Ubuntu --cd /srv -u root -- rm a", Want: "become root; delete /srv/a"},
			{Run: `wsl rm '~/a' "b c" '&&' rm d`, Want: "delete ~/a; delete b c; delete d"},
			{Run: "wsl ~ -e rm a", Want: "delete ~/a"},
			{Run: "echo 'rm a' | wsl", Want: "delete a"},
			{Run: "wsl --unregister Ubuntu", Want: "drop-data the WSL distribution Ubuntu"},
			{Run: "wsl --shutdown", Want: "shutdown every WSL distribution"},
			{Run: "wsl --export Ubuntu a.tar; wsl -l -v", Want: "write a.tar"},
		},
	},
	{
		Names: "winpty", Style: cmd.OptionsFirst | cmd.AnyOptions, Operands: cmd.Command,
		Examples: []example{{Run: "winpty rm a", Want: "delete a"}},
	},
	{
		Names: "cygpath wslpath", Style: cmd.AnyOptions, Handler: printSamePath,
		Options:  []option{{Names: "-t --type -C --codepage -F --folder", Value: cmd.Text}},
		Examples: []example{{Run: `rm "$(cygpath -w ~/a)" "$(wslpath 'C:\b')"`, Want: "delete ~/a; delete /c/b"}},
	},
}

// printSamePath is for a program that respells a path for the other system. It names the same file.
func printSamePath(c *call) {
	if len(c.Operands) == 1 {
		c.Print(cmd.Line(c.Operands[0].Word))
	} else {
		c.PrintUnseen()
	}
}

func runWsl(c *call) {
	switch {
	case c.Has("--unregister"):
		c.Do(effect.DropData, "the WSL distribution", 0, c.FirstOperand()...)
	case c.Has("--shutdown"):
		c.Do(effect.Shutdown, "every WSL distribution", 0)
	case c.Has("-t --terminate"):
		c.Do(effect.Shutdown, "the WSL distribution", 0, c.FirstOperand()...)
	case c.Has("--export") && len(c.Operands) > 1:
		c.Write(c.Operands[1], c.Produce(0))
	case c.Has("--install --update --import --import-in-place"):
		c.Do(effect.Install, "WSL or a distribution", effect.SystemWide)
	case c.Has("--uninstall"):
		c.Do(effect.Uninstall, "WSL", effect.SystemWide)
	case c.Has("-s --set-default --set-version --set-default-version --manage --mount --unmount"):
		c.Do(effect.Configure, "the settings of WSL", effect.SystemWide)
	case c.Has("-l --list --status -v --export"):
		c.PrintUnseen()
	default:
		runInWsl(c)
	}
}

// runInWsl runs a command in a Linux that is the user's own, in the same working directory.
func runInWsl(c *call) {
	if len(c.Options) == 0 && len(c.Operands) > 0 && kit.WithHome(c, c.Operands[0]).String() == c.Getenv("HOME")[0].String() {
		cmd.Parse(c.Shell, c.Spec, c.Name, append([]value.Field{c.Implied("--cd")}, c.Operands...), c.Span).Apply()
		return
	}
	if dir, given := c.Value("--cd"); given {
		c.Chdir(kit.WithHome(c, dir))
	}
	scope := cmd.Scope{FreshEnv: true, InGuest: true}
	if user, _ := c.Value("-u --user"); user.Is("root") {
		scope.User = "root"
		c.Do(effect.Become, "root", 0)
	}
	switch {
	case len(c.Operands) == 0:
		c.RunShell(scope)
	case c.Has("-e --exec") || !slices.ContainsFunc(c.Operands, isShellSyntax) && !strings.Contains(c.Operands[0].String(), " "):
		c.Run(c.Operands, scope)
	default:
		c.RunCode(asWindowsLine(c.Operands), scope)
	}
}

// isShellSyntax reports whether an argument means something to the shell that reads the line again. One with a space gets quotes.
func isShellSyntax(arg value.Field) bool {
	text := arg.Prefix()
	return !strings.ContainsAny(arg.String(), " \t\n") && (strings.HasPrefix(text, "~") || strings.ContainsAny(text, "|&;<>*$`"))
}

func asWindowsLine(args []value.Field) value.Field {
	line := slices.Clone(args)
	for i, arg := range line {
		if len(line) > 1 && strings.ContainsAny(arg.String(), " \t\n") {
			line[i].Word = value.Concat(value.Text("'"), arg.Replace("'", value.Text(`'\''`)), value.Text("'"))
		}
	}
	return value.Join(line)
}
