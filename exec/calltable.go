package exec

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

// A fileCall is what is known of a system call that takes files.
type fileCall struct {
	operands []operand
	// record notes what it did if it succeeded, given the path of each operand. It is nil for one that changes nothing.
	record recorder
}

type recorder func(o *observer, p *process, call *syscall, paths []string)

// An operand says which arguments hold a path, and what the call wants there. A refusal of one without a need tells nothing.
type operand struct {
	need evidence.Need
	// folder is the index of a descriptor and name that of a string, or -1.
	folder, name int
}

func named(need evidence.Need, index int) operand  { return operand{need, -1, index} }
func beside(need evidence.Need, index int) operand { return operand{need, index, index + 1} }

var descriptor = operand{folder: 0, name: -1}

func (a operand) pathIn(p *process, call *syscall) string {
	if a.name < 0 {
		return fileBehind(call.arg(a.folder))
	}
	return p.resolve(call.arg(a.folder), call.arg(a.name))
}

func (a operand) needOf(call *syscall) evidence.Need {
	has := func(flag string) bool { return strings.Contains(call.arg(a.name+1), flag) }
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
		return a.need
	}
}

var fileCalls = tableOfFileCalls()

func tableOfFileCalls() map[string]fileCall {
	const look, read, enter, create, alter = evidence.Look, evidence.Read, evidence.Enter, evidence.Make, evidence.Alter
	table := map[string]fileCall{}
	add := func(names string, record recorder, operands ...operand) {
		for name := range strings.FieldsSeq(names) {
			table[name] = fileCall{operands, record}
		}
	}
	add("stat lstat statfs access readlink", nil, named(look, 0))
	add("newfstatat statx readlinkat faccessat faccessat2", nil, beside(look, 0))
	add("chdir", nil, named(enter, 0))
	add("execve", nil, named(evidence.Execute, 0))
	add("open", recordOpen, named(read, 0))
	add("openat openat2", recordOpen, beside(read, 0))
	add("creat", recordCreat, named(create, 0))
	add("truncate", recordAs(effect.Write), named(alter, 0))
	add("ftruncate", recordResize, descriptor)
	add("fallocate", recordAllocation, descriptor)
	add("utime utimes", recordTimes, named(0, 0))
	add("utimensat", recordTimes, beside(0, 0))
	add("mount", recordMount, named(0, 1))
	add("umount2", recordMount, named(0, 0))
	add("rmdir", recordRemoval, named(enter, 0))
	add("unlink", recordRemoval, named(alter, 0))
	add("unlinkat", recordRemoval, beside(alter, 0))
	// The kernel does not say which end is at fault.
	add("rename", recordRename, named(look, 0), named(create, 1))
	add("renameat renameat2", recordRename, beside(look, 0), beside(create, 2))
	add("link", recordLink, named(look, 0), named(create, 1))
	add("linkat", recordLink, beside(look, 0), beside(create, 2))
	add("symlink", recordSymlink, named(create, 1))
	add("symlinkat", recordSymlink, beside(create, 1))
	add("mkdir", recordFolder, named(create, 0))
	add("mkdirat", recordFolder, beside(create, 0))
	add("mknod", recordPipe, named(create, 0))
	add("mknodat", recordPipe, beside(create, 0))
	add("chmod", recordMode(1), named(alter, 0))
	add("fchmodat fchmodat2", recordMode(2), beside(alter, 0))
	add("fchmod", recordMode(1), descriptor)
	add("setxattr lsetxattr removexattr lremovexattr", recordAttribute, named(0, 0))
	add("fsetxattr fremovexattr", recordAttribute, descriptor)
	add("chown lchown", recordAs(effect.Chown), named(alter, 0))
	add("fchownat", recordAs(effect.Chown), beside(alter, 0))
	add("fchown", recordAs(effect.Chown), descriptor)
	return table
}

func (o *observer) fileCall(p *process, call *syscall) {
	if known := fileCalls[call.name]; known.record != nil {
		var paths []string
		for _, operand := range known.operands {
			paths = append(paths, operand.pathIn(p, call))
		}
		known.record(o, p, call, paths)
	}
}
