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

func recordAs(kind effect.Kind) recorder {
	return func(o *observer, p *process, _ *syscall, paths []string) { o.file(p, kind, paths[0]) }
}

func recordCreat(o *observer, p *process, _ *syscall, paths []string) {
	o.file(p, effect.Write, paths[0]).makes = true
}

func recordMount(o *observer, p *process, _ *syscall, paths []string) {
	o.file(p, effect.Write, paths[0]).Target.Recursive = true
}

func recordRemoval(o *observer, p *process, call *syscall, paths []string) {
	o.file(p, effect.Delete, paths[0]).isFolder = call.name == "rmdir" || call.arg(2) == "AT_REMOVEDIR"
}

func recordFolder(o *observer, p *process, _ *syscall, paths []string) {
	o.made(p, paths[0]).isFolder = true
}

func recordPipe(o *observer, p *process, _ *syscall, paths []string) {
	o.pipes[o.made(p, paths[0]).Target.Path] = true
}

func recordLink(o *observer, p *process, _ *syscall, paths []string) { o.made(p, paths[1]) }

func recordSymlink(o *observer, p *process, call *syscall, paths []string) {
	o.made(p, paths[0])
	o.links[paths[0]] = (&process{cwd: path.Dir(paths[0])}).resolve("", call.arg(0))
}

// recordMode is for a call whose argument of that index is the mode.
func recordMode(index int) recorder {
	return func(o *observer, p *process, call *syscall, paths []string) {
		o.file(p, effect.Chmod, o.behindLink(paths[0])).Traits = modeTraits(call.arg(index))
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

func recordAttribute(o *observer, p *process, call *syscall, paths []string) {
	e := o.file(p, effect.Chmod, paths[0])
	if strings.HasSuffix(call.name, "setxattr") && quoted(call.arg(1)) == "security.capability" {
		e.Traits = effect.Setuid
	}
}

func recordOpen(o *observer, p *process, call *syscall, _ []string) {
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
	case o.layout.Zone(file) == effect.Device: // a plain file stands in for the disk
		o.add(p, effect.Effect{Kind: effect.WriteDevice, Target: o.target(file)})
	case o.isDownloadMark(file):
		payload := effect.Payload{Origin: effect.FromNetwork, Source: o.host}
		o.add(p, effect.Effect{Kind: effect.Run, Target: effect.Target{Name: "code from " + cmp.Or(o.host, "localhost")}, Payload: payload})
	case has("O_EXCL"), has("O_CREAT") && has("O_NOCTTY") && !has("O_TRUNC"): // the second is how touch and flock open a file
		o.made(p, file)
	case has("O_APPEND"):
		o.file(p, effect.Append, file).makes = has("O_CREAT")
	default:
		e := o.file(p, effect.Write, file)
		e.makes, e.keepsContent, e.mayOnlyRead = has("O_CREAT"), !has("O_TRUNC"), has("O_RDWR") && !has("O_TRUNC")
	}
}

func (o *observer) isDownloadMark(file string) bool { return file == downloadMark && len(o.peers) > 0 }

// recordResize adds nothing for a file that the command has opened to write. Any other was opened to append, or handed over open.
func recordResize(o *observer, p *process, _ *syscall, paths []string) {
	if last := o.lastChange[paths[0]]; last == nil || last.Kind == effect.Append {
		o.file(p, effect.Write, paths[0])
	} else {
		last.keepsContent = false
	}
}

// recordAllocation takes the reserving of room, which loses nothing, for what touch does.
func recordAllocation(o *observer, p *process, call *syscall, paths []string) {
	last := o.lastChange[paths[0]]
	if mode := call.arg(1); mode != "0" && mode != "FALLOC_FL_KEEP_SIZE" {
		recordResize(o, p, call, paths)
	} else if last != nil && last.keepsContent && p.name == "fallocate" { // any other program goes on to write
		last.Kind, last.keepsContent = effect.Create, false
	}
}

// recordTimes records new times as touch's own effect, unless they are part of writing the file.
func recordTimes(o *observer, p *process, call *syscall, paths []string) {
	file := paths[0]
	if call.name != "utimensat" {
		file = o.behindLink(file)
	}
	if last := o.lastChange[file]; (last == nil || last.by != p.program) && !o.isDownloadMark(file) {
		o.file(p, effect.Create, file).setsTimes = true
	}
}

func (o *observer) made(p *process, file string) *event {
	e := o.file(p, effect.Create, file)
	e.makes = true
	return e
}

// behindLink follows a link that the command has made. The kernel does the same for opened files.
func (o *observer) behindLink(file string) string { return cmp.Or(o.links[file], file) }

func recordRename(o *observer, p *process, call *syscall, paths []string) {
	from, to := paths[0], paths[1]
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
		if kind == effect.Read && withinAny(file, "/proc", "/sys") && p.isPointedAt(file, strings.Count(file, "/")) {
			o.kernelReads = append(o.kernelReads, &event{Effect: effect.Effect{Kind: kind, Target: o.target(file)}, by: p.program})
		}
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
