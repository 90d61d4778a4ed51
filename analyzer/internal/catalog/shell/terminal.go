package shell

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

var terminalTools = []spec{
	{
		Names: "tmux", Style: cmd.NoOptions, Handler: runTmux, About: &kit.ShellWhenBare,
		Examples: []example{
			{Run: "tmux new -d -s app 'rm a'", Want: "background a tmux pane; delete a"},
			{Run: `tmux -L x new -d \; splitw -c /srv rm a`, Want: "background a tmux pane; delete /srv/a"},
			{Run: "tmux send-keys -t app C-c 'rm a' Enter", Want: "may delete a"},
			{Run: `tmux send-keys -t chat "what's next" Enter`, Want: "opaque the keys sent by tmux send-keys"},
			{Run: "tmux kill-session -t app", Want: "signal the processes in the tmux target app"},
			{Run: "tmux popup -d /srv -b rounded 'rm a'", Want: "background a tmux pane; delete /srv/a"},
			{Run: "tmux kill-server", Want: "signal the processes of every tmux session [by-name]"},
			{Run: "tmux -L test kill-server", Want: "signal the processes of the tmux server test"},
			{Run: "tmux ls; tmux capture-pane -p -S -50 -t app", Want: ""},
		},
	},
	{
		Names: "screen", Style: cmd.OptionsFirst | cmd.AnyOptions, Handler: runScreen, About: &kit.ShellWhenBare,
		Options: []option{
			{Names: "-S -p -t -T -e -h -s", Value: cmd.Text},
			{Names: "-c", Value: cmd.Loads},
			{Names: "-Logfile", Value: cmd.Appends},
			{Names: "-ls -list -wipe -v -Q", Sets: cmd.DryRun},
			{Names: "-X -r -R -x -d -D -m"},
		},
		Examples: []example{
			{Run: "screen -dmS app rm a", Want: "background a screen session; delete a"},
			{Run: `screen -S app -X stuff 'rm a\n'`, Want: "may delete a"},
			{Run: "screen -X -S app quit", Want: "signal the processes in the screen session app"},
			{Run: "screen -ls; screen -r app", Want: ""},
		},
	},
	{
		Names: "script", Style: cmd.OptionsFirst, Handler: runTypescript,
		Options: []option{
			{Names: "-c --command -E --echo -m --logging-format -o --output-limit", Value: cmd.Text},
			{Names: "-B --log-io -I --log-in -O --log-out -T --log-timing", Value: cmd.Reports},
			{Names: "-t --timing", Value: cmd.Reports, Attached: true},
			{Names: "-a --append", Sets: cmd.Appending},
			{Names: "-p -h -V", Sets: cmd.DryRun},
			{Names: "-e --return -f --flush --force -q --quiet -d -F -k -r"},
		},
		Examples: []example{
			{Run: "script -qec 'rm a' /dev/null", Want: "delete a"},
			{Run: "script out.log -c 'rm a'", Want: "write out.log; delete a"},
			{Run: "script -q /dev/null rm -f a", Want: "delete a"},
		},
	},
}

// tmuxCommand reads one of the commands that a tmux command line chains with ";".
var tmuxCommand = spec{
	Style: cmd.OptionsFirst | cmd.AnyOptions | cmd.OwnOptions, Operands: cmd.Text,
	Verbs: "capture-pane capturep list-sessions list-windows lsw list-panes lsp list-clients list-keys list-buffers has-session " +
		"show-options show-environment attach attach-session a at detach select-window select-pane select-layout resize-pane " +
		"resize-window rename-session rename-window switch-client display-message display clear-history delete-buffer",
	Options: []option{{Names: "-L -S -T", Value: cmd.Text}, {Names: "-f", Value: cmd.Loads}, {Names: "-c", Value: cmd.Code}},
	Subcommands: []spec{
		{
			Names: "new-session new new-window neww respawn-pane respawnp respawn-window respawnw",
			Style: cmd.OptionsFirst | cmd.AnyOptions, Handler: tmuxSpawn,
			Options: []option{{Names: "-c", Value: cmd.Directory}, {Names: "-e -f -F -n -s -t -x -y", Value: cmd.Text}},
		},
		{
			Names: "display-popup popup", Style: cmd.OptionsFirst | cmd.AnyOptions, Handler: tmuxSpawn,
			Options: []option{{Names: "-d", Value: cmd.Directory}, {Names: "-b -c -e -h -s -S -t -T -w -x -y", Value: cmd.Text}},
		},
		{
			Names: "split-window splitw split", Style: cmd.OptionsFirst | cmd.AnyOptions, Handler: tmuxSpawn,
			Options: []option{{Names: "-c", Value: cmd.Directory}, {Names: "-e -F -l -p -t", Value: cmd.Text}},
		},
		{
			Names: "run-shell run if-shell if pipe-pane pipep",
			Style: cmd.OptionsFirst | cmd.AnyOptions, First: cmd.Code, Operands: cmd.Text,
			Options: []option{{Names: "-c -d -t", Value: cmd.Text}, {Names: "-C -F", Sets: cmd.DryRun}},
		},
		{
			Names: "send-keys send", Style: cmd.OptionsFirst | cmd.AnyOptions, Handler: tmuxSendKeys,
			Options: []option{{Names: "-c -N -t", Value: cmd.Text}, {Names: "-X -H", Sets: cmd.DryRun}},
		},
		{
			Names: "kill-session kill-window killw kill-pane killp", Style: cmd.AnyOptions,
			Options: []option{{Names: "-t", Value: cmd.Subject}, {Names: "-a"}, {Names: "-C", Sets: cmd.DryRun}},
			Does: []act{
				{Kind: effect.Signal, What: "the processes in the tmux target", Unless: "-a"},
				{Kind: effect.Signal, What: "the processes in every tmux target but", Traits: effect.ByName, If: "-a"},
			},
		},
		{Names: "kill-server", Handler: tmuxKillServer},
		{
			Names: "save-buffer saveb", Operands: cmd.Writes,
			Options: []option{{Names: "-a", Sets: cmd.Appending}, {Names: "-b", Value: cmd.Text}},
		},
	},
}

// runTmux ends a command at a ";", which may also be the last character of a word.
func runTmux(c *call) {
	endsCommand := func(arg value.Field) bool {
		return strings.HasSuffix(arg.Suffix(), ";") && !strings.HasSuffix(arg.Suffix(), `\;`)
	}
	for args := c.Args; len(args) > 0; {
		command, rest := args, []value.Field(nil)
		if end := slices.IndexFunc(args, endsCommand); end >= 0 {
			command, rest = slices.Clip(args[:end]), args[end+1:]
			if last, _, _ := args[end].CutLast(";"); !last.Empty() {
				command = append(command, args[end].With(last))
			}
		}
		cmd.Parse(c.Shell, &tmuxCommand, c.Name, command, c.Span).Apply()
		args = rest
	}
}

func tmuxSpawn(c *call) {
	c.Do(effect.Background, "a tmux pane", 0)
	if len(c.Operands) == 1 {
		c.RunCode(c.Operands[0], cmd.Scope{})
	} else {
		c.Run(c.Operands, cmd.Scope{})
	}
}

func tmuxKillServer(c *call) {
	if socket, own := c.Value("-L -S"); own && !socket.Is("default") {
		c.Do(effect.Signal, "the processes of the tmux server", 0, socket)
	} else {
		c.Do(effect.Signal, "the processes of every tmux session", effect.ByName)
	}
}

func tmuxSendKeys(c *call) {
	if len(c.Operands) == 0 || c.Is(cmd.DryRun) {
		return
	}
	var typed []value.Word
	for _, key := range c.Operands {
		switch name, _ := key.Known(); {
		case wordlist.Has("Enter ENTER enter KPEnter C-m C-j", name):
			typed = append(typed, value.Text("\n"))
		case name == "Space":
			typed = append(typed, value.Text(" "))
		case wordlist.Has("Escape Tab BSpace Up Down Left Right Home End PageUp PageDown", name):
		case len(name) == len("C-c") && (strings.HasPrefix(name, "C-") || strings.HasPrefix(name, "M-")):
		default:
			typed = append(typed, key.Word)
		}
	}
	runTypedKeys(c, value.Join(c.Operands).With(value.Concat(typed...)))
}

// runTypedKeys judges text that is typed into a terminal, where a shell may or may not be reading.
func runTypedKeys(c *call, keys value.Field) {
	if text, known := keys.Known(); known {
		if problem := parse.Parse(text, parse.Bash, parse.AsBash).Problem; problem != nil && !problem.PastLimit {
			c.Do(effect.Opaque, "the keys sent by "+c.Name, 0)
			// A shell would run the whole lines before the one that it cannot read.
			keys = keys.With(value.Text(text[:strings.LastIndexByte(text[:min(problem.Offset, len(text))], '\n')+1]))
		}
	}
	c.RunCode(keys, cmd.Scope{Maybe: true})
}

func runScreen(c *call) {
	c.ApplyOptions()
	operands := c.Operands
	resumes := !c.Has("-m") && c.Has("-r -R -x -d -D")
	switch {
	case c.Is(cmd.DryRun) || len(operands) == 0:
		c.PrintUnseen()
	case c.Has("-X"):
		screenCommand(c, operands[0], operands[1:])
	case !resumes:
		c.Do(effect.Background, "a screen session", 0)
		c.Run(operands, cmd.Scope{})
	case len(operands) > 2 && operands[1].Is("-X"):
		screenCommand(c, operands[2], operands[3:])
	}
}

func screenCommand(c *call, name value.Field, args []value.Field) {
	switch {
	case name.Is("quit") || name.Is("kill"):
		c.Do(effect.Signal, "the processes in the screen session", 0, c.Values("-S")...)
	case name.Is("exec") || name.Is("screen"):
		c.Run(args, cmd.Scope{})
	case name.Is("stuff") && len(args) > 0:
		keys := args[0]
		for _, enter := range [...]string{`\n`, `\r`, `\015`, "^M", "\r"} {
			keys.Word = keys.Replace(enter, value.Text("\n"))
		}
		runTypedKeys(c, keys)
	case name.Prefix() == "" || wordlist.Has("eval at source backtick paste register readbuf", name.String()):
		c.Opaque(0)
	}
}

// runTypescript reads both spellings: util-linux takes options after the file, and BSD a command.
func runTypescript(c *call) {
	operands := c.Operands
	if len(operands) > 1 && strings.HasPrefix(operands[1].Prefix(), "-") && c.Dashes < 0 {
		at := len(c.Args) - len(operands)
		args := slices.Concat(c.Args[:at], operands[1:], []value.Field{c.Implied("--")}, operands[:1])
		if reordered := cmd.Parse(c.Shell, c.Spec, c.Name, args, c.Span); reordered.Dashes >= 0 {
			c, operands = reordered, reordered.Operands
		}
	}
	if c.Is(cmd.DryRun) {
		return
	}
	c.ApplyOptions()
	if len(operands) > 0 {
		c.Write(operands[0], c.Produce(0))
		operands = operands[1:]
	} else if !c.Has("-B --log-io -I --log-in -O --log-out") {
		c.Write(c.Implied("typescript"), c.Produce(0))
	}
	if code, ok := c.Value("-c --command"); ok {
		c.RunCode(code, cmd.Scope{})
	} else {
		kit.RunArgvOrShell(c, operands, cmd.Scope{})
	}
}
