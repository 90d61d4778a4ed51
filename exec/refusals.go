package exec

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

const maxRefusals = 2000

// A fileRequest says what a call wants, and which arguments hold the path. folder is -1 if it has no descriptor.
type fileRequest struct {
	need         evidence.Need
	folder, name int
}

var fileRequests = map[string][]fileRequest{
	"stat": {{evidence.Look, -1, 0}}, "lstat": {{evidence.Look, -1, 0}}, "statfs": {{evidence.Look, -1, 0}},
	"access": {{evidence.Look, -1, 0}}, "readlink": {{evidence.Look, -1, 0}},
	"newfstatat": {{evidence.Look, 0, 1}}, "statx": {{evidence.Look, 0, 1}}, "readlinkat": {{evidence.Look, 0, 1}},
	"faccessat": {{evidence.Look, 0, 1}}, "faccessat2": {{evidence.Look, 0, 1}},
	"open": {{evidence.Read, -1, 0}}, "openat": {{evidence.Read, 0, 1}}, "openat2": {{evidence.Read, 0, 1}},
	"chdir": {{evidence.Enter, -1, 0}}, "rmdir": {{evidence.Enter, -1, 0}}, "execve": {{evidence.Execute, -1, 0}},
	"creat": {{evidence.Make, -1, 0}}, "mkdir": {{evidence.Make, -1, 0}}, "mkdirat": {{evidence.Make, 0, 1}},
	"symlink": {{evidence.Make, -1, 1}}, "symlinkat": {{evidence.Make, 1, 2}}, "mknodat": {{evidence.Make, 0, 1}},
	"unlink": {{evidence.Alter, -1, 0}}, "unlinkat": {{evidence.Alter, 0, 1}}, "truncate": {{evidence.Alter, -1, 0}},
	"chmod": {{evidence.Alter, -1, 0}}, "fchmodat": {{evidence.Alter, 0, 1}}, "fchownat": {{evidence.Alter, 0, 1}},
	"chown": {{evidence.Alter, -1, 0}}, "lchown": {{evidence.Alter, -1, 0}},
	// The kernel does not say which end is at fault.
	"rename":    {{evidence.Look, -1, 0}, {evidence.Make, -1, 1}},
	"renameat":  {{evidence.Look, 0, 1}, {evidence.Make, 2, 3}},
	"renameat2": {{evidence.Look, 0, 1}, {evidence.Make, 2, 3}},
	"linkat":    {{evidence.Look, 0, 1}, {evidence.Make, 2, 3}},
}

var causes = map[string]evidence.Cause{
	"ENOENT": evidence.Missing, "ESRCH": evidence.Missing, "ECONNREFUSED": evidence.Missing,
	"EACCES": evidence.Forbidden, "EPERM": evidence.Forbidden, "ENOTDIR": evidence.NoFolder, "EISDIR": evidence.IsFolder,
}

// ownPlaces are where programs look for themselves.
var ownPlaces = []string{"/proc", "/sys", "/dev", "/usr/lib", "/usr/share", "/usr/local/share/sandbox", "/etc/ld.so.preload", exitProbe}

func isLookup(call string) bool {
	requests := fileRequests[call]
	return len(requests) == 1 && requests[0].need == evidence.Look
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
	requests := fileRequests[call.name]
	return len(requests) == 1 && (isLookup(call.name) || call.onlyLooks()) &&
		processFile.MatchString(p.resolve(call.arg(requests[0].folder), call.arg(requests[0].name))+"/")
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
	add := func(r evidence.Refusal) {
		if r.By, r.Why = p.start, why; !o.refusals[r] {
			o.refusals[r], o.Evidence.Refusals = true, append(o.Evidence.Refusals, r)
		}
	}
	switch address := call.arg(1); {
	case call.name == "kill":
		if pid, err := strconv.Atoi(call.arg(0)); err == nil && pid > 1 && !o.hasRun[pid] {
			add(evidence.Refusal{Need: evidence.Signal, Number: pid})
		}
	case call.name == "connect" && strings.Contains(address, "AF_INET"):
		if port, err := strconv.Atoi(portOf(address)); err == nil {
			add(evidence.Refusal{Need: evidence.Connect, Address: quoted(address), Number: port})
		}
	}
	for _, request := range fileRequests[call.name] {
		name := quoted(call.arg(request.name))
		file, need := p.resolve(call.arg(request.folder), call.arg(request.name)), request.needOf(call)
		word, isNamed := p.wordFor(file, name)
		if inner, ok := p.argumentBelow(file); ok && !isNamed && call.name == "chdir" { // rsync enters the folder above its source
			file, word, isNamed, need = p.absolute(inner), inner, true, evidence.Look
		}
		isOwn := withinAny(file, ownPlaces...) || strings.Contains(strings.Join(call.args, " "), "O_CLOEXEC")
		changes := need == evidence.Make || need == evidence.Alter
		if name != "" && (isNamed || !isOwn && (p.isShell() && !p.readsStartupFiles() || changes && !isGit(p.program))) {
			asFolder := strings.Contains(call.arg(request.name+1), "O_DIRECTORY")
			add(evidence.Refusal{Need: need, Path: file, Word: word, AsFolder: asFolder})
		}
	}
}

func (r fileRequest) needOf(call *syscall) evidence.Need {
	has := func(flag string) bool { return strings.Contains(call.arg(r.name+1), flag) }
	switch {
	case has("AT_REMOVEDIR"), has("O_DIRECTORY") && !has("O_PATH"):
		return evidence.Enter
	case has("O_PATH"):
		return evidence.Look
	case has("O_CREAT"):
		return evidence.Make
	case has("O_WRONLY"), has("O_RDWR"):
		return evidence.Alter
	default:
		return r.need
	}
}

// wordFor returns how an argument names a file: whole, after = or @, or joined to a short option.
func (p *program) wordFor(file, spelled string) (string, bool) {
	for _, arg := range p.args[min(1, len(p.args)):] {
		if p.absolute(arg) == file {
			return arg, true
		}
		before, isEnd := strings.CutSuffix(arg, spelled)
		if isEnd && before != "" && (strings.ContainsAny(before[len(before)-1:], "=@") || len(before) == 2 && before[0] == '-') {
			return spelled, true
		}
	}
	return "", false
}

func (p *program) argumentBelow(folder string) (string, bool) {
	args := p.args[min(1, len(p.args)):]
	if at := slices.IndexFunc(args, func(arg string) bool { return path.Dir(p.absolute(arg)) == folder }); at >= 0 {
		return args[at], true
	}
	return "", false
}

func (p *program) absolute(arg string) string {
	if path.IsAbs(arg) {
		return path.Clean(arg)
	}
	return path.Join(p.startedIn, arg)
}
