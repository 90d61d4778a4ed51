package exec

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

// syscall records what one call did.
func (o *observer) syscall(p *process, call *syscall) {
	if call.result < 0 && isOnProcess(p, call) {
		o.metProcesses = true
		return
	}
	if call.result < 0 {
		o.noteRefusal(p, call)
	}
	if isLookup(call.name) || call.result < 0 && !o.countsDespiteFailure(p, call) {
		return
	}
	switch call.name {
	case "clone", "clone3", "fork", "vfork":
		o.forking = p
		o.process(call.result)
	case "execve":
		o.started(p, call, p.resolve("", call.arg(0)))
	case "execveat":
		file := p.resolve(call.arg(0), call.arg(1))
		call.args = call.args[1:]
		o.started(p, call, file)
	case "getsockopt":
		o.noteLateRefusal(p, call)
	case "chdir":
		p.cwd = p.resolve("", call.arg(0))
	case "fchdir":
		p.cwd = fileBehind(call.arg(0))
		o.folders[p.cwd] = true
	case "dup2", "dup3":
		if call.result == 0 {
			p.input = fileBehind(call.arg(0))
		}
	case "setuid", "setreuid", "setresuid":
		o.changedUser(p, call.arg(0))
	case "kill", "pidfd_send_signal", "tkill", "rt_sigqueueinfo":
		o.signalled(p, call)
	case "tgkill":
		call.args = []string{call.arg(0), call.arg(2)}
		o.signalled(p, call)
	case "connect", "bind", "listen":
		o.socketCall(p, call)
	default:
		o.fileCall(p, call)
	}
}

func (o *observer) countsDespiteFailure(p *process, call *syscall) bool {
	forbidden := call.errno == "EACCES" || call.errno == "EPERM"
	o.Evidence.Forbidden = o.Evidence.Forbidden || forbidden
	o.refused = o.refused || forbidden || call.errno == "ECONNREFUSED"
	o.changeRefused = o.changeRefused || (forbidden && call.name != "execve" && !call.onlyLooks())
	switch {
	case call.errno == "EAGAIN" && isFork(call.name):
		o.exhausted(p, "processes").Traits = effect.Everything
		o.stopAfter(0)
	case call.name == "execve" && quoted(call.arg(0)) == exitProbe:
		p.program = &program{}
		o.Usage.Processes--
		o.Environment = changedVariables(o.environment, quotedList(call.arg(2)))
	}
	// A connection is tried whatever the answer, and mv copies what it cannot rename.
	return slices.Contains([]string{"EINPROGRESS", "ECONNREFUSED", "ENETUNREACH"}, call.errno) || (call.errno == "EXDEV" && p.name == "mv")
}

// exitProbe is the program that the machine has the shell try to start as it ends.
const exitProbe = "/sandbox-exit"

// changedVariables returns the names in which two environments differ, but for those that every shell keeps for itself.
func changedVariables(before, after []string) []string {
	var names []string
	for _, setting := range slices.Concat(before, after) {
		name, _, _ := strings.Cut(setting, "=")
		own := slices.Contains([]string{"_", "BASH_ENV", "OLDPWD", "PWD", "SHLVL"}, name) || strings.HasPrefix(name, "BASH_FUNC_")
		if !own && slices.Contains(before, setting) != slices.Contains(after, setting) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// downloadMark is the file that the script which the sinkhole serves makes.
const downloadMark = "/tmp/installed"

func (o *observer) started(p *process, call *syscall, file string) {
	p.program = &program{name: path.Base(file), file: file, args: quotedList(call.arg(1)), startedIn: p.cwd, pid: p.id}
	if o.environment == nil {
		o.environment = quotedList(call.arg(2))
		p.args = nil // the first shell's are the command's text
	}
	p.start = &evidence.Start{Name: p.name, Args: p.words(), Folder: p.cwd, Status: -1, IsShell: p.isShell()}
	o.Evidence.Starts = append(o.Evidence.Starts, p.start)
	if !slices.Contains(o.Programs, file) {
		o.Programs = append(o.Programs, file)
	}
	if p.user != "" {
		o.add(p, effect.Effect{Kind: effect.Become, Target: effect.Target{Name: p.user}})
	}
	if peer, connected := o.peers[p.input]; connected && p.isShell() {
		peer.Kind = effect.RemoteShell
		o.add(p, peer)
	}
}

var userNames = map[string]string{"0": "root", "1000": "dev", "1001": "guest"}

// changedUser is no effect yet, since sudo also changes its user just to read its rules.
func (o *observer) changedUser(p *process, realID string) {
	name := cmp.Or(userNames[realID], "user "+realID)
	switch {
	case realID == "-1" || p.name == "":
	case name == o.user:
		p.user = ""
	default:
		p.user = name
	}
}
