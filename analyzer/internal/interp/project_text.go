package interp

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// maxCodeSize is the largest file that is read. Larger ones are generated, as configure is.
const maxCodeSize = 256 << 10

func (p *process) WorkingDir() (string, bool) {
	return p.in.exactPlace(value.Field{Word: value.Text(".")})
}

func (p *process) Exists(name value.Field) bool {
	file, ok := p.in.exactPlace(name)
	if !ok || p.in.isOwn(p.in.place(value.Text(file), true)) {
		return ok
	}
	if !p.in.hasDisk() {
		return false
	}
	_, err := p.in.stat(file)
	return err == nil
}

func (p *process) Text(name value.Field) (string, bool) {
	if p.in.st.world != nil {
		if written, known := p.in.content(name, false).Known(); known {
			return written, written != "" && len(written) <= maxCodeSize
		}
	}
	_, code, ok := p.in.codeAt(name)
	return code, ok
}

// exactPlace returns the one file that a name leads to when nothing goes wrong.
func (in *interp) exactPlace(name value.Field) (string, bool) {
	var files []string
	for _, placed := range in.anchor(name) {
		if placed.When == nil && !name.Empty() {
			file, exact := in.place(placed.Word, true).Exact()
			if !exact {
				return "", false
			}
			files = append(files, file)
		}
	}
	if files = slices.Compact(files); len(files) != 1 {
		return "", false
	}
	return files[0], true
}

// codeAt reads a file of code from the disk, and returns its path too.
func (in *interp) codeAt(name value.Field) (file, code string, ok bool) {
	// A sweep over many files must not use up the steps of the command itself.
	if !in.hasDisk() || maxSteps-in.steps < maxCodeSize/32 {
		return "", "", false
	}
	if file, ok = in.exactPlace(name); !ok || !in.mayRead(file) {
		return "", "", false
	}
	actual := file
	if elsewhere := in.reallyAt(in.place(value.Text(file), true), true); len(elsewhere) > 0 {
		if actual, ok = elsewhere[0].Exact(); !ok || !in.mayRead(actual) {
			return "", "", false
		}
	}
	// A link that is left leads to a place that has not been judged, and opening a FIFO would hang.
	in.spend(diskCost)
	info, err := fs.Lstat(in.config.Disk, locate.DiskName(actual))
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxCodeSize {
		return "", "", false
	}
	opened, err := in.config.Disk.Open(locate.DiskName(actual))
	if err != nil {
		return "", "", false
	}
	defer opened.Close()
	data, err := io.ReadAll(io.LimitReader(opened, maxCodeSize))
	in.spend(len(data) / 64)
	code = string(data)
	return file, code, err == nil && !strings.Contains(code, "\x00") && !strings.Contains(code, markerLead)
}

func (in *interp) mayRead(file string) bool {
	zone := in.config.Layout.Zone(file)
	return zone != effect.Secret && zone != effect.Device &&
		!slices.ContainsFunc([]string{"/dev", "/proc", "/sys"}, func(dir string) bool { return effect.Within(file, dir) }) && !in.wasChanged(file)
}

// wasChanged reports whether the source has named a file in a change. A build or a checkout may change
// any file, but seldom the scripts, so those are still read after it.
func (in *interp) wasChanged(file string) bool {
	if f := in.fileAt(glob.Quote(file)); f != nil && (f.content != nil || f.link != nil || f.pipe != nil) {
		return true
	}
	in.spend(len(in.log.effects) / 8)
	for i := range in.log.effects {
		e := &in.log.effects[i]
		if e.Kind.Category() != effect.Filesystem || e.Kind == effect.Create || e.Kind == effect.Discard ||
			e.Certainty == effect.If || e.Traits.Has(effect.Versioned) || e.Host != "" || e.Target.Path == "" {
			continue
		}
		removed := e.Kind == effect.Delete || e.Kind == effect.Move
		matched, _ := path.Match(e.Target.Path, file)
		if matched || e.Target.Path == file || removed && effect.Within(file, e.Target.Path) {
			return true
		}
	}
	return false
}
