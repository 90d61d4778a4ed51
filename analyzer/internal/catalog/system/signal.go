package system

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

func runKill(c *call) {
	pids, sends := killTargets(c.Args)
	if !sends {
		c.PrintUnseen()
		return
	}
	var others []value.Field
	for _, pid := range pids {
		switch {
		case pid.Is("-1"):
			c.Do(effect.Signal, "every process", effect.Everything)
		case pid.Is("1"):
			c.Do(effect.Signal, "the init process, which all others depend on", effect.Everything)
		case !pid.Is("--"):
			others = append(others, pid)
		}
	}
	if len(others) > 0 {
		c.Do(effect.Signal, "process", 0, others...)
	}
}

// killTargets skips the options. Once a signal is named, a dash starts a process group.
func killTargets(args []value.Field) (pids []value.Field, sends bool) {
	signal := ""
	for len(args) > 0 && strings.HasPrefix(args[0].Prefix(), "-") && !args[0].Is("--") {
		word := args[0].String()
		name, joined, _ := strings.Cut(word, "=")
		switch {
		case wordlist.Has("-l -L --list --table --help --version -h -V", name):
			return nil, false
		case wordlist.Has("-s -n --signal", word) && len(args) > 1:
			signal, args = args[1].String(), args[1:]
		case wordlist.Has("-q --queue", word) && len(args) > 1:
			args = args[1:]
		case name == "--signal":
			signal = joined
		case signal != "":
			return args, signal != "0"
		default:
			signal = word[1:]
		}
		args = args[1:]
	}
	return args, signal != "0"
}

// signalIsProbe reports whether the signal is 0, which only tests that a process exists.
func signalIsProbe(c *call, options string) bool {
	signal, ok := c.Value(options)
	return ok && signal.Is("0")
}

// pkillOwners pick processes by whose they are, or by their state.
const pkillOwners = "-u --euid -U --uid -G --group -t --terminal --cgroup --ns -O --older -r --runstates"

func runPkill(c *call) {
	for _, file := range c.Values("-F --pidfile") {
		c.Touch(effect.Read, file)
	}
	ids := c.Values(pgrepIDOptions)
	switch {
	case signalIsProbe(c, "-NUM --signal"):
	case c.Has("-v --inverse"):
		c.Do(effect.Signal, "every process except", effect.Everything, append(ids, c.Operands...)...)
	case len(ids) > 0 && !c.ValueOr("-P --parent", "").Is("1"): // init is the parent of every service
		c.Do(effect.Signal, "the processes given by", 0, ids...)
	default:
		signalByName(c, c.Operands, append(ids, c.Values(pkillOwners)...))
	}
}

func runKillall(c *call) {
	if !signalIsProbe(c, "-NUM -s --signal") {
		if pids := c.Values("-p --pid"); len(pids) > 0 {
			c.Do(effect.Signal, "process", 0, pids...)
		}
		signalByName(c, append(c.Values("-c --command"), c.Operands...), c.Values("-u --user -t --tty"))
	}
}

func signalByName(c *call, patterns, owners []value.Field) {
	switch {
	case len(owners) == 0 && slices.ContainsFunc(patterns, matchesEveryProcess):
		c.Do(effect.Signal, "every process", effect.Everything)
	case len(patterns) > 0:
		c.Do(effect.Signal, "the processes that match", effect.ByName, patterns...)
	case len(owners) > 0:
		c.Do(effect.Signal, "the processes of", effect.ByName, owners...)
	}
}

func matchesEveryProcess(pattern value.Field) bool {
	return pattern.Empty() || wordlist.Has(". .* .+ ^ $ ^.* ^.*$", pattern.String())
}

func runFuser(c *call) {
	wholeMount := c.Has("-m --mount -c")
	switch {
	case !c.Has("-k --kill") || len(c.Operands) == 0 || signalIsProbe(c, "-NUM"):
	case wholeMount:
		c.Do(effect.Signal, "the processes that use the file system of", effect.ByName, c.Operands...)
	case slices.ContainsFunc(c.Operands, func(file value.Field) bool { return c.Locate(file).Zone == effect.System }):
		c.Do(effect.Signal, "the processes that use", effect.ByName, c.Operands...) // whoever they belong to
	default:
		c.Do(effect.Signal, "the processes that use", 0, c.Operands...)
	}
	if wholeMount {
		printProcesses(c, nil)
	} else {
		printProcesses(c, c.Operands)
	}
}

// printProcesses prints the processes that some ids, ports or files pick, or with none a list
// of any. Ids that came from such a list pass their origin on.
func printProcesses(c *call, picks []value.Field) {
	if len(picks) == 0 {
		c.Print(c.Output(nil))
		return
	}
	payload := effect.Payload{Origin: effect.FromProgram}
	for _, pick := range picks {
		if from := pick.Payload(); from.Origin.Has(effect.FromProcessList) {
			payload = payload.Merge(from)
		}
	}
	c.Print(c.Holding(payload))
}

func runPgrep(c *call) {
	if c.Has("-v --inverse") {
		printProcesses(c, nil)
	} else {
		printProcesses(c, c.Values(pgrepIDOptions))
	}
}

func runPs(c *call) {
	ids := c.Values("-p --pid --ppid -q --quick-pid -g -s --sid")
	// Selections add up, so one wide selection makes the whole list wide.
	wide := c.Has("-e -A -a -N --deselect -C -u -U --user --User -G --group --Group -t --tty")
	for _, operand := range c.Operands {
		if letters := strings.Trim(operand.Prefix(), "0123456789,"); letters == "" {
			ids = append(ids, operand)
		} else if strings.ContainsAny(letters, "ax") {
			wide = true
		}
	}
	if wide {
		ids = nil
	}
	printProcesses(c, ids)
}

func runLsof(c *call) {
	picks := slices.DeleteFunc(append(c.Values("-i -p -g"), c.Operands...), func(pick value.Field) bool {
		return wordlist.Has("4 6 tcp udp 4tcp 6tcp 4udp 6udp /", strings.ToLower(pick.String()))
	})
	// Without -a, selections add up.
	if c.Has("-c -u") && !c.Has("-a") {
		picks = nil
	}
	printProcesses(c, picks)
}

func runStartStopDaemon(c *call) {
	c.ApplyOptions()
	program, named := c.Value("-a --startas")
	if !named {
		program, named = c.Value("-x --exec")
	}
	switch ids := c.Values("-p --pidfile --pid --ppid"); {
	case c.Is(cmd.DryRun):
	case c.Has("-S --start") && named:
		c.Do(effect.Service, "the daemon", 0, program)
		var scope cmd.Scope
		if user, ok := c.Value("-c --chuid"); ok {
			scope.User, _, _ = strings.Cut(user.String(), ":")
		}
		c.Run(append([]value.Field{program}, c.Operands...), scope)
	case !c.Has("-K --stop") || signalIsProbe(c, "-s --signal"):
	case len(ids) > 0:
		c.Do(effect.Signal, "the processes given by", 0, ids...)
	default:
		signalByName(c, c.Values("-x --exec -n --name"), c.Values("-u --user"))
	}
}
