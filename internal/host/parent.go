package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A Process is one that runs on this machine.
type Process struct {
	pid int
	// Arguments are nil where the system does not tell them.
	Arguments Arguments
}

// Caller returns the nearest process above this one that is some program, or else is no shell or launcher.
func Caller(program string) Process {
	const mostLaunchers = 4
	for pid, depth := os.Getppid(), 0; pid > 0 && depth <= mostLaunchers; pid, depth = parentOf(pid), depth+1 {
		if p := (Process{pid, argumentsOf(pid)}); len(p.Arguments) == 0 || p.Is(program) || !isLauncher(p.Arguments) {
			return p
		}
	}
	return Process{Arguments: Arguments{}}
}

// Ancestors returns the processes above this one, the nearest first.
func Ancestors() (above []Process) {
	const deepest = 64
	for pid := os.Getppid(); pid > 0 && len(above) < deepest; pid = parentOf(pid) {
		above = append(above, Process{pid, argumentsOf(pid)})
	}
	return above
}

// isLauncher is also true of the scripts that start bashrisk from an npm or Python package.
func isLauncher(argv []string) bool {
	return wordlist.Has("sh bash dash zsh fish", strings.TrimPrefix(filepath.Base(argv[0]), "-")) ||
		len(argv) > 1 && strings.HasPrefix(filepath.Base(argv[1]), "bashrisk")
}

// Is reports whether a process is a program, or an interpreter that runs it.
func (p Process) Is(program string) bool {
	if len(p.Arguments) == 0 {
		return false
	}
	names := []string{p.Arguments[0]}
	if at := slices.IndexFunc(p.Arguments[1:], func(word string) bool { return !strings.HasPrefix(word, "-") }); at >= 0 {
		if p.Arguments[at] != "-c" {
			names = append(names, p.Arguments[at+1])
		}
	}
	return slices.ContainsFunc(names, func(file string) bool {
		name, _, _ := strings.Cut(filepath.Base(file), ".")
		return name == program || strings.Contains(filepath.ToSlash(file), "/"+program+"-cli/")
	})
}

// HasTerminal reports whether a process reads from one and writes to one, as far as the system tells.
func (p Process) HasTerminal() bool { return hasTerminal(p.pid) }

// Folder returns a process's working directory; "" where the system does not tell.
func (p Process) Folder() string { return folderOf(p.pid) }
