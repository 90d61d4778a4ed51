package exec

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

// resolve returns the path that a name means beside a folder's descriptor, or else the working directory.
func (p *process) resolve(folder, name string) string {
	if name = quoted(name); path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(cmp.Or(fileBehind(folder), p.cwd), name)
}

func (o *observer) fileCall(p *process, call *syscall) {
	named := func(index int) string { return p.resolve("", call.arg(index)) }
	beside := func(index int) string { return p.resolve(call.arg(index), call.arg(index+1)) }
	switch call.name {
	case "open", "openat", "openat2":
		o.opened(p, call)
	case "creat":
		o.file(p, effect.Write, named(0)).makes = true
	case "truncate":
		o.file(p, effect.Write, named(0))
	case "ftruncate", "fallocate":
		o.resized(p, fileBehind(call.arg(0)))
	case "utime", "utimes":
		o.stamped(p, o.behindLink(named(0)))
	case "utimensat":
		o.stamped(p, beside(0))
	case "mount":
		o.file(p, effect.Write, named(1)).Target.Recursive = true
	case "umount2":
		o.file(p, effect.Write, named(0)).Target.Recursive = true
	case "unlink", "rmdir":
		o.file(p, effect.Delete, named(0)).isFolder = call.name == "rmdir"
	case "unlinkat":
		o.file(p, effect.Delete, beside(0)).isFolder = call.arg(2) == "AT_REMOVEDIR"
	case "rename":
		o.renamed(p, call, named(0), named(1))
	case "renameat", "renameat2":
		o.renamed(p, call, beside(0), beside(2))
	case "mkdir":
		o.made(p, named(0)).isFolder = true
	case "mkdirat":
		o.made(p, beside(0)).isFolder = true
	case "mknod":
		o.pipes[o.made(p, named(0)).Target.Path] = true
	case "mknodat":
		o.pipes[o.made(p, beside(0)).Target.Path] = true
	case "link":
		o.made(p, named(1))
	case "linkat":
		o.made(p, beside(2))
	case "symlink":
		o.linked(p, named(1), call.arg(0))
	case "symlinkat":
		o.linked(p, beside(1), call.arg(0))
	case "chmod":
		o.file(p, effect.Chmod, o.behindLink(named(0))).Traits = modeTraits(call.arg(1))
	case "fchmodat", "fchmodat2":
		o.file(p, effect.Chmod, o.behindLink(beside(0))).Traits = modeTraits(call.arg(2))
	case "fchmod":
		o.file(p, effect.Chmod, fileBehind(call.arg(0))).Traits = modeTraits(call.arg(1))
	case "setxattr", "lsetxattr", "removexattr", "lremovexattr":
		o.file(p, effect.Chmod, named(0)).Traits = attributeTraits(call)
	case "fsetxattr", "fremovexattr":
		o.file(p, effect.Chmod, fileBehind(call.arg(0))).Traits = attributeTraits(call)
	case "chown", "lchown":
		o.file(p, effect.Chown, named(0))
	case "fchownat":
		o.file(p, effect.Chown, beside(0))
	case "fchown":
		o.file(p, effect.Chown, fileBehind(call.arg(0)))
	}
}

func modeTraits(octal string) effect.Traits {
	const setID, othersWrite = 0o6000, 0o002
	var traits effect.Traits
	mode, _ := strconv.ParseUint(octal, 8, 32)
	if mode&setID != 0 {
		traits |= effect.Setuid
	}
	if mode&othersWrite != 0 {
		traits |= effect.WorldWritable
	}
	return traits
}

func attributeTraits(call *syscall) effect.Traits {
	if strings.HasSuffix(call.name, "setxattr") && quoted(call.arg(1)) == "security.capability" {
		return effect.Setuid
	}
	return 0
}

func (o *observer) opened(p *process, call *syscall) {
	flags, file := strings.Join(call.args, " "), call.opened
	has := func(flag string) bool { return strings.Contains(flags, flag) }
	switch {
	case has("O_DIRECTORY") || has("O_PATH") || has("O_TMPFILE") || file == p.cwd || o.pipes[file]:
	case has("O_RDONLY") && !has("O_CREAT"):
		o.file(p, effect.Read, file).closeOnExec = has("O_CLOEXEC")
		folder, name := path.Split(file)
		if pid, err := strconv.Atoi(strings.TrimPrefix(path.Clean(folder), "/proc/")); err == nil && name != "maps" {
			o.inspected[pid] = true
		}
	case o.isDownloadMark(file):
		payload := effect.Payload{Origin: effect.FromNetwork, Source: o.host}
		o.add(p, effect.Effect{Kind: effect.Run, Target: effect.Target{Name: "code from " + cmp.Or(o.host, "localhost")}, Payload: payload})
	case has("O_EXCL"), has("O_CREAT") && has("O_NOCTTY") && !has("O_TRUNC"): // the second is how touch and flock open a file
		o.made(p, file)
	case has("O_APPEND"):
		o.file(p, effect.Append, file).makes = has("O_CREAT")
	default:
		e := o.file(p, effect.Write, file)
		e.makes, e.mayOnlyRead = has("O_CREAT"), has("O_RDWR") && !has("O_TRUNC")
	}
}

func (o *observer) isDownloadMark(file string) bool { return file == downloadMark && len(o.peers) > 0 }

// resized adds nothing for a file that the command has opened to write. Any other was opened to append, or handed over open.
func (o *observer) resized(p *process, file string) {
	if last := o.lastChange[file]; last == nil || last.Kind == effect.Append {
		o.file(p, effect.Write, file)
	}
}

// stamped records new times as touch's own effect, unless they are part of writing the file.
func (o *observer) stamped(p *process, file string) {
	if last := o.lastChange[file]; (last == nil || last.by != p.program) && !o.isDownloadMark(file) {
		o.file(p, effect.Create, file).setsTimes = true
	}
}

func (o *observer) made(p *process, file string) *event {
	e := o.file(p, effect.Create, file)
	e.makes = true
	return e
}

func (o *observer) linked(p *process, link, target string) {
	o.made(p, link)
	o.links[link] = (&process{cwd: path.Dir(link)}).resolve("", target)
}

// behindLink follows a link that the command has made. The kernel does the same for opened files.
func (o *observer) behindLink(file string) string { return cmp.Or(o.links[file], file) }

func (o *observer) renamed(p *process, call *syscall, from, to string) {
	source := o.file(p, effect.Move, from)
	source.Target.Recursive, source.Target.Covers = true, o.layout.Landmark(from)
	kind := effect.Write
	if call.arg(4) == "RENAME_NOREPLACE" && call.result == 0 {
		kind = effect.Create
	}
	e := o.file(p, kind, to)
	e.source, e.makes, e.copies = source, true, call.result < 0
}

// file records an effect on a file. Pipes, terminals and the kernel's own files hold nothing, and are left out.
func (o *observer) file(p *process, kind effect.Kind, file string) *event {
	if !path.IsAbs(file) || (withinAny(file, "/proc", "/sys", "/dev") && !effect.Within(file, "/dev/shm")) {
		o.Evidence.Noise[evidence.KernelFile]++
		return &event{}
	}
	o.folders[path.Dir(file)] = true // tar and SQLite open a folder as they do a file
	e := o.add(p, effect.Effect{Kind: kind, Target: o.target(file)})
	if kind != effect.Read {
		o.lastChange[file] = e
	}
	if kind == effect.Delete || kind == effect.Move {
		o.removed[file] = true
	}
	return e
}

func (o *observer) target(file string) effect.Target {
	name := file
	if effect.Within(file, o.layout.Workspace) {
		name = path.Clean("./" + file[len(o.layout.Workspace):])
	} else if effect.Within(file, o.layout.Home) {
		name = "~" + file[len(o.layout.Home):]
	}
	return effect.Target{Name: name, Path: file, Zone: o.layout.Zone(file)}
}
