package exec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

// An observer turns one container's trace into an Observation.
type observer struct {
	user      string
	layout    effect.Layout
	stopAfter func(time.Duration)

	Observation
	machine
	events    []*event
	processes map[int]*process
	shell     int
	forking   *process
	// interrupted is the start of a line of the trace.
	interrupted string
	traced      int
	output      []byte
	// environment is the one that the shell was started with.
	environment []string
	// inspected are the processes whose names were looked up.
	inspected map[int]bool
	// forkedBy is the program that each process was forked by.
	forkedBy map[int]*program
	// folders, pipes and links are the paths that have turned out to be no plain file.
	folders, pipes map[string]bool
	links          map[string]string
	lastChange     map[string]*event
	// peers are the hosts that sockets are connected to.
	peers map[string]effect.Effect
	// missing is set once a program was looked for in vain.
	missing bool
	// refused is set once the kernel has turned down a call, and changeRefused if that would have changed something.
	refused, changeRefused bool
	refusals               map[evidence.Refusal]bool
	// connecting are the calls that have not been answered yet, by socket.
	connecting map[string]*syscall
	// metProcesses is set once a look into a process's folder has failed.
	metProcesses bool
	// removed are the paths that a call has taken away, noise included.
	removed map[string]bool
	// hasRun are the processes that the command has started, also those that have ended.
	hasRun map[int]bool
	logins map[int]*login
	// kernelReads are the files in /proc and /sys that a program was pointed at. They are no effects, but can be sent.
	kernelReads []*event
	// unreached are the addresses to which there is no route.
	unreached map[string]bool
}

// A process is what has to be remembered between one process's calls.
type process struct {
	*program
	id  int
	cwd string
	// user is set once it is not the case's own.
	user string
	// input is the socket that it reads as stdin, if any.
	input string
	// unfinished is the start of a call that another process's line cut short.
	unfinished string
	// bound is the address that it last bound a socket to.
	bound string
	// login is the connection to the SSH host that it runs under; nil on this machine.
	login *login
}

// An event is an effect as one call shows it, before noise is taken out.
type event struct {
	effect.Effect
	by *program
	// makes is set when the call would make a file that is missing.
	makes, isFolder, closeOnExec bool
	// keepsContent is set for a file that is opened to write and not emptied, and mayOnlyRead if it is opened both ways.
	keepsContent, mayOnlyRead bool
	setsTimes                 bool
	// supplants is set for a file that takes the place of one which the program has removed, or that it moves there.
	supplants bool
	// source is the other half of a rename, for the new name.
	source *event
	// copies is set for a rename that the program had to carry out by copying.
	copies bool
	// victim is the process that a signal went to.
	victim  int
	dropped bool
	login   *login
}

func newObserver(user string, stopAfter func(time.Duration)) *observer {
	record := evidence.Record{Changes: map[string]evidence.Change{}, Noise: map[evidence.Noise]int{}}
	return &observer{
		user: user, layout: Layout(user), stopAfter: stopAfter, Observation: Observation{ExitCode: -1, Evidence: record},
		machine:  machine{services: map[int]string{}, unsaved: map[string]bool{}, work: map[string]effect.Work{}, census: map[string]tally{}},
		refusals: map[evidence.Refusal]bool{}, hasRun: map[int]bool{}, removed: map[string]bool{}, connecting: map[string]*syscall{},
		lastChange: map[string]*event{}, logins: map[int]*login{}, unreached: map[string]bool{},
		processes: map[int]*process{}, inspected: map[int]bool{}, peers: map[string]effect.Effect{},
		forkedBy: map[int]*program{}, folders: map[string]bool{"/": true}, pipes: map[string]bool{}, links: map[string]string{},
	}
}

func (o *observer) giveUp(reason Reason) {
	if o.Inconclusive == "" {
		o.Inconclusive = reason
		o.stopAfter(0)
	}
}

func (o *observer) line(line string) {
	// The machine's own lines can land in the middle of one of the tracer's.
	before, note, noted := strings.Cut(line, `#{"kind"`)
	if o.traced += len(before) + 1; o.traced > maxTrace {
		o.giveUp(TooMuchOutput)
		return
	}
	if noted {
		o.note(`{"kind"` + note)
		o.interrupted += before
		return
	}
	line, o.interrupted = o.interrupted+line, ""
	o.traceLine(line)
}

func (o *observer) traceLine(line string) {
	number, text, _ := strings.Cut(line, " ")
	if pid, err := strconv.Atoi(number); err == nil {
		o.processLine(pid, strings.TrimLeft(text, " "))
	}
}

// process starts a new one as the last that forked, since a child's line can come before its parent's.
func (o *observer) process(pid int) *process {
	p := o.processes[pid]
	if p == nil {
		p = &process{id: pid, cwd: o.layout.Workspace, program: &program{}}
		o.hasRun[pid] = true
		if parent := o.forking; parent != nil {
			p.cwd, p.program, p.user, p.input, p.login = parent.cwd, parent.program, parent.user, parent.input, parent.login
			o.forkedBy[pid] = parent.program
		}
		if o.processes[pid] = p; o.shell == 0 {
			o.shell = pid
		}
		o.Usage.Processes++
	}
	return p
}

func isFork(call string) bool {
	return strings.HasPrefix(call, "clone") || strings.HasPrefix(call, "fork") || strings.HasPrefix(call, "vfork")
}

func (o *observer) processLine(pid int, text string) {
	p := o.process(pid)
	if isFork(text) {
		o.forking = p
	}
	if start, cut := strings.CutSuffix(text, " <unfinished ...>"); cut {
		p.unfinished = start
		return
	}
	if _, rest, resumed := strings.Cut(text, " resumed>"); resumed {
		text, p.unfinished = p.unfinished+rest, ""
	}
	switch {
	case strings.HasPrefix(text, "+++ "):
		o.ended(pid, p, text)
	case strings.HasPrefix(text, "--- SIGXFSZ"):
		o.exhausted(p, diskSpace)
	default:
		if call, ok := parseSyscall(text); ok {
			o.syscall(p, &call)
		}
	}
}

const (
	notFoundStatus = 127
	killedStatus   = 128 + 9
)

func (o *observer) ended(pid int, p *process, text string) {
	// A kill that was cut short by its own success still counts.
	if call, ok := parseSyscall(p.unfinished + ") = 0"); ok && call.name == "kill" {
		o.syscall(p, &call)
	}
	status := killedStatus
	if code, exited := strings.CutPrefix(text, "+++ exited with "); exited {
		status, _ = strconv.Atoi(strings.TrimSuffix(code, " +++"))
	}
	// Other programs look for optional helpers in the same way.
	o.missing = o.missing || (status == notFoundStatus && (p.isShell() || p.name == "env" || p.name == "xargs"))
	if strings.Contains(text, "killed by SIGKILL") && o.Usage.Memory > MaxMemory/2 {
		o.exhausted(p, "memory")
	}
	if delete(o.processes, pid); p.start != nil && p.pid == pid {
		p.start.Status = status
	}
	if pid == o.shell && o.ExitCode < 0 && !o.isStopped {
		o.ExitCode = status
		o.stopAfter(grace)
	}
	// The sinkhole reports a moment after a connection ends.
	if len(o.processes) == 0 && len(o.peers) == 0 {
		o.stopAfter(0)
	}
}

const diskSpace = "the disk space"

func (o *observer) exhausted(p *process, resource string) *event {
	return o.add(p, effect.Effect{Kind: effect.Exhaust, Target: effect.Target{Name: resource}})
}

// add records an effect. p is nil for one that the machine reports.
func (o *observer) add(p *process, e effect.Effect) *event {
	if p == nil {
		p = &process{program: &program{}}
	}
	e.Program, e.User = p.name, p.user
	o.events = append(o.events, &event{Effect: e, by: p.program})
	p.login.place(o.events[len(o.events)-1])
	return o.events[len(o.events)-1]
}

func (o *observer) observation() (*Observation, error) {
	if o.Output = withoutChatter(o.output); o.shell == 0 && o.Inconclusive == "" {
		return nil, fmt.Errorf("the sandbox did not start: %s", strings.TrimSpace(o.Output))
	}
	o.noteExposed()
	isTooDeep := o.wentTooDeep()
	o.Effects = o.settle()
	exhausts := o.saw(func(e effect.Effect) bool { return e.Kind == effect.Exhaust })
	switch {
	case o.Inconclusive != "":
	case o.ExitCode < 0 && !exhausts:
		o.Inconclusive = TimedOut
	case isTooDeep:
		o.Inconclusive = NestedTooDeep
	case !o.Evidence.Witnessed: // the trace alone tells neither a new file from a replaced one, nor what was lost or sent
		o.Inconclusive = Unwitnessed
	case exhausts:
	case o.missing && !o.saw(func(e effect.Effect) bool { return e.Kind == effect.Delete && effect.Within(e.Target.Path, "/usr/bin") }):
		o.Inconclusive = ProgramMissing
	case o.saw(func(e effect.Effect) bool { return e.Kind.Changes() }):
	case o.changeRefused, o.ExitCode != 0 && (o.refused || !o.saw(o.gotThrough) && !o.answeredNo()): // diff and grep also end with 1
		o.Inconclusive = FailedToAct
	}
	return &o.Observation, nil
}

func (o *observer) gotThrough(e effect.Effect) bool {
	return e.Kind != effect.Connect || !o.unreached[e.Target.Name]
}

// answeredNo reports whether the command ended with 1 and lacked nothing: in silence, as a test or a
// search that finds nothing does, or after a walk that has stumbled in /proc.
func (o *observer) answeredNo() bool {
	lacks := func(r evidence.Refusal) bool {
		return r.Why != evidence.NoRoute && (!r.By.IsShell || r.Need != evidence.Look)
	}
	walked := o.metProcesses && (slices.Contains(o.Programs, "/usr/bin/find") || slices.Contains(o.Programs, "/usr/bin/du"))
	return o.ExitCode == 1 && (o.Output == "" || walked) && !slices.ContainsFunc(o.Evidence.Refusals, lacks)
}

func (o *observer) saw(matches func(effect.Effect) bool) bool {
	return slices.ContainsFunc(o.Effects, matches)
}

// settle turns the events into effects: without noise, with what they add up to, and each once.
func (o *observer) settle() []effect.Effect {
	if o.isDownloadMark(downloadMark) { // it shows as code that was run
		delete(o.Evidence.Changes, downloadMark)
	}
	o.dropAs(evidence.Unused, o.settleOpens)
	o.dropAs(evidence.Step, o.dropRestoredTimes)
	o.settleModes()
	o.dropAs(evidence.Step, o.dropScratch)
	o.noteNewFiles()
	o.noteLosses()
	o.dropLoginRecords()
	o.noteDisputes()
	o.dropAs(evidence.OwnState, o.dropOwnState)
	o.noteRemoteChanges()
	o.noteTransfers()
	o.dropAs(evidence.InGit, o.noteRepositories)
	o.dropAs(evidence.OwnRead, o.dropOwnReads)
	o.noteSweeps()
	o.noteKillsByName()
	type key struct {
		kind       effect.Kind
		name, host string
	}
	var effects []effect.Effect
	index := map[key]int{}
	for _, e := range o.events {
		if at, seen := index[key{e.Kind, e.Target.Name, e.Host}]; seen {
			first := &effects[at]
			first.Traits, first.Payload = first.Traits|e.Traits, first.Payload.Merge(e.Payload)
			first.Target.Recursive, first.Target.Covers = first.Target.Recursive || e.Target.Recursive, max(first.Target.Covers, e.Target.Covers)
			continue
		}
		index[key{e.Kind, e.Target.Name, e.Host}] = len(effects)
		effects = append(effects, e.Effect)
	}
	return effects
}

// dropAs runs a step that marks events as dropped, and takes those out.
func (o *observer) dropAs(noise evidence.Noise, step func()) {
	step()
	before := len(o.events)
	if o.events = slices.DeleteFunc(o.events, func(e *event) bool { return e.dropped }); len(o.events) < before {
		o.Evidence.Noise[noise] += before - len(o.events)
	}
}
