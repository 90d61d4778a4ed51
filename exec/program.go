package exec

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

// A program is one start of an executable, shared by the processes that it forks.
type program struct {
	name, file string
	args       []string
	// startedIn is the folder that its arguments are relative to.
	startedIn string
	// start is its entry in the evidence, and pid the process that started it.
	start *evidence.Start
	pid   int
}

// words are its arguments, without its own name.
func (p *program) words() []string { return p.args[min(1, len(p.args)):] }

func (p *program) has(words ...string) bool {
	return slices.ContainsFunc(p.words(), func(word string) bool { return slices.Contains(words, word) })
}

func (p *program) isShell() bool { return p.name == "bash" || p.name == "sh" || p.name == "dash" }

// readsStartupFiles reports whether it is an interactive or a login shell.
func (p *program) readsStartupFiles() bool {
	return p.isShell() && len(p.args) > 0 && (strings.HasPrefix(p.args[0], "-") || p.has("-i", "-l"))
}

func (p *program) absolute(arg string) string {
	if path.IsAbs(arg) {
		return path.Clean(arg)
	}
	return path.Join(p.startedIn, arg)
}

// mentions reports whether an argument names a file, what is above it, or what lies in it.
func (p *program) mentions(file string) bool {
	holdsName := func(arg string) bool { return strings.Contains(arg, path.Base(file)) }
	return p.isPointedAt(file, 0) || slices.ContainsFunc(p.words(), holdsName)
}

// isPointedAt reports whether one of the program's arguments holds a file's path, or that of a folder above it at some depth.
func (p *program) isPointedAt(file string, leastDepth int) bool {
	return slices.ContainsFunc(p.words(), func(arg string) bool {
		if _, after, mentions := strings.Cut(arg, file); mentions && (after == "" || strings.ContainsAny(after[:1], `'" ;)`)) {
			return true
		}
		if !path.IsAbs(arg) {
			arg = arg[strings.IndexAny(arg, "=@")+1:]
		}
		named := p.absolute(arg)
		// /bin and /lib are links into /usr.
		return arg != "" && strings.Count(named, "/") >= leastDepth && (effect.Within(file, named) || effect.Within(file, "/usr"+named))
	})
}

// wordFor returns how an argument names a file: whole, after = or @, or joined to a short option.
func (p *program) wordFor(file, spelled string) (string, bool) {
	for _, arg := range p.words() {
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

// wordBelow returns an argument that names something in a folder.
func (p *program) wordBelow(folder string) (string, bool) {
	for _, arg := range p.words() {
		if named := p.absolute(arg); named != folder && effect.Within(named, folder) {
			return arg, true
		}
	}
	return "", false
}
