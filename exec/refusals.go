package exec

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

const maxRefusals = 2000

var causes = map[string]evidence.Cause{
	"ENOENT": evidence.Missing, "ESRCH": evidence.Missing, "ECONNREFUSED": evidence.Missing,
	"EACCES": evidence.Forbidden, "EPERM": evidence.Forbidden, "ENOTDIR": evidence.NoFolder, "EISDIR": evidence.IsFolder,
	"ENETUNREACH": evidence.NoRoute,
}

// ownPlaces are where programs look for themselves.
var ownPlaces = []string{"/proc", "/sys", "/dev", "/usr/lib", "/usr/share", "/usr/local/share/sandbox", "/etc/ld.so.preload", exitProbe}

func isLookup(call string) bool {
	operands := fileCalls[call].operands
	return len(operands) == 1 && operands[0].need == evidence.Look
}

// isIdleLookup reports whether a whole line of the trace only says that a file is there, or is no link.
func isIdleLookup(line string) bool {
	name, rest, _ := strings.Cut(strings.TrimLeft(line, "0123456789 "), "(")
	end := strings.LastIndex(rest, ") = ")
	return isLookup(name) && end >= 0 && !strings.Contains(rest, "#") &&
		(!strings.HasPrefix(rest[end:], ") = -1") || strings.HasPrefix(rest[end:], ") = -1 EINVAL"))
}

var processFile = regexp.MustCompile(`^/proc/\d+/`)

// isOnProcess reports whether a call only looks into a process's folder, which can close or vanish under any walk of /.
func isOnProcess(p *process, call *syscall) bool {
	operands := fileCalls[call.name].operands
	return len(operands) == 1 && (isLookup(call.name) || call.onlyLooks()) && processFile.MatchString(operands[0].pathIn(p, call)+"/")
}

// noteLateRefusal is for a program that does not wait for its connection, and asks afterwards how it went.
func (o *observer) noteLateRefusal(p *process, call *syscall) {
	if connect := o.connecting[fileBehind(call.arg(0))]; connect != nil && call.arg(2) == "SO_ERROR" && call.arg(3) == "[ECONNREFUSED]" {
		connect.errno, o.refused = "ECONNREFUSED", true
		o.noteRefusal(p, connect)
	}
}

// noteRefusal records a failed call, unless the program made it for itself.
func (o *observer) noteRefusal(p *process, call *syscall) {
	if call.name == "connect" && call.errno == "EINPROGRESS" {
		o.connecting[fileBehind(call.arg(0))] = call
	}
	why := causes[call.errno]
	if why == 0 || p.start == nil || len(o.Evidence.Refusals) >= maxRefusals {
		return
	}
	by, user := p.start, p.user
	if l := p.login; l != nil {
		if user = cmp.Or(user, l.user); l.client != nil && p.servesFiles() {
			by = l.client.start
		}
	}
	for _, r := range o.refusalsIn(p, call) {
		if r.By, r.User, r.Why = by, user, why; !o.refusals[r] {
			o.refusals[r], o.Evidence.Refusals = true, append(o.Evidence.Refusals, r)
		}
	}
}

func (o *observer) refusalsIn(p *process, call *syscall) (found []evidence.Refusal) {
	switch address := call.arg(1); {
	case call.name == "kill":
		if pid, err := strconv.Atoi(call.arg(0)); err == nil && pid > 1 && !o.hasRun[pid] {
			return []evidence.Refusal{{Need: evidence.Signal, Number: pid}}
		}
	case call.name == "connect" && strings.Contains(address, "AF_INET"):
		if port, err := strconv.Atoi(portOf(address)); err == nil {
			return []evidence.Refusal{{Need: evidence.Connect, Address: quoted(address), Number: port}}
		}
	}
	operands := fileCalls[call.name].operands
	if len(operands) == 2 && call.errno == "ENOTDIR" && strings.HasSuffix(quoted(call.arg(operands[1].name)), "/") {
		operands = operands[1:] // the slash asks for a folder that is not there
	}
	for _, operand := range operands {
		if r, isAsked := refusalOf(p, call, operand); isAsked {
			found = append(found, r)
		}
	}
	return found
}

// refusalOf also reports whether the program was asked for that file.
func refusalOf(p *process, call *syscall, a operand) (evidence.Refusal, bool) {
	name := quoted(call.arg(a.name))
	if a.need == 0 || name == "" {
		return evidence.Refusal{}, false
	}
	r := evidence.Refusal{Need: a.needOf(call), Path: a.pathIn(p, call), AsFolder: strings.Contains(call.arg(a.name+1), "O_DIRECTORY")}
	if strings.HasSuffix(name, "/.") && call.errno == "ENOENT" { // what is missing is the folder before the dot
		r.Need = evidence.Enter
	}
	var isNamed bool
	if r.Word, isNamed = p.wordFor(r.Path, name); !isNamed && p.login != nil && p.servesFiles() {
		r.Word, isNamed = p.login.wordFor(r.Path)
	}
	if !isNamed && call.name == "chdir" { // rsync enters the folder above its source
		if r.Word, isNamed = p.wordBelow(r.Path); isNamed {
			r.Path, r.Need = p.absolute(r.Word), evidence.Look
		}
	}
	isOwn := withinAny(r.Path, ownPlaces...) || strings.Contains(strings.Join(call.args, " "), "O_CLOEXEC")
	isOwn = isOwn && (effect.Layout{}).Zone(r.Path) != effect.Device
	changes := r.Need == evidence.Make || r.Need == evidence.Alter
	return r, isNamed || !isOwn && (p.isShell() && !p.readsStartupFiles() || changes && !isGit(p.program))
}
