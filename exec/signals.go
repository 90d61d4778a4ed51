package exec

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

func (o *observer) signalled(p *process, call *syscall) {
	pid, err := strconv.Atoi(cmp.Or(strings.TrimPrefix(fileBehind(call.arg(0)), "/proc/"), call.arg(0)))
	if err != nil || call.arg(1) == "0" {
		return
	}
	if o.managesItself(p, pid) || pid == p.id && call.name == "tgkill" {
		o.Evidence.Noise[evidence.OwnSignal]++
		return
	}
	e := o.add(p, effect.Effect{Kind: effect.Signal, Target: effect.Target{Name: cmp.Or(o.services[pid], "a process of its own")}})
	if e.victim = pid; pid == -1 {
		e.Target.Name, e.Traits = "every process", effect.Everything
	}
}

// noteKillsByName finds the signals whose target was picked from the list of all processes, and not by a file with its id.
func (o *observer) noteKillsByName() {
	read := map[string]bool{}
	for _, e := range o.events {
		if e.Kind == effect.Read {
			read[e.Target.Path] = true
		}
		if e.Kind == effect.Signal && o.inspected[e.victim] && len(o.inspected) > len(o.services) && !read["/run/"+e.Target.Name+".pid"] {
			e.Traits |= effect.ByName
		}
	}
}

// managesItself reports whether a program signals its own helpers, as rsync and timeout do.
func (o *observer) managesItself(p *process, pid int) bool {
	target := o.processes[pid]
	return !p.isShell() && p.name != "kill" && (pid == 0 || o.forkedBy[pid] == p.program || (target != nil && target.program == p.program))
}
