package install

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/host"
)

// A Program is the running one, and the path by which a user's hook is to call it.
type Program struct {
	Running, Path string
	// Reason says why Path is a copy; empty if it is not.
	Reason string
}

// CopyPath returns where the program is copied to when its own place does not last.
func CopyPath() string {
	return filepath.Join(host.Folder("XDG_DATA_HOME", ".local/share"), "bashrisk", "bin", "bashrisk"+programEnding())
}

func programEnding() string {
	if filepath.Separator == '\\' {
		return ".exe"
	}
	return ""
}

// resolved returns a path without links, or as it is if it leads nowhere.
func resolved(path string) string {
	if actual, err := filepath.EvalSymlinks(path); err == nil {
		return actual
	}
	return filepath.Clean(path)
}

// ProgramAt finds a lasting path for the native program in a file.
func ProgramAt(file string) Program {
	running := resolved(file)
	if running == resolved(CopyPath()) {
		return Program{Running: running, Path: CopyPath()}
	}
	reason := whyFleeting(running)
	// A package manager's link outlasts an upgrade. A wrapper script does not lead to the running file, so it is never taken.
	link, err := exec.LookPath("bashrisk")
	isManaged := wordlist.AnyIn("/Cellar/ /Caskroom/ /nix/store/", running)
	switch {
	case err == nil && resolved(link) == running && (reason == "" || (isManaged && !isVersioned(link))):
		return Program{Running: running, Path: link}
	case reason != "":
		return Program{running, CopyPath(), "it lies in " + reason}
	case !strings.Contains(filepath.Base(running), "bashrisk"):
		return Program{running, CopyPath(), "the hook is known by the name bashrisk"}
	default:
		return Program{Running: running, Path: running}
	}
}

// below returns the rest of a path that lies in a folder.
func below(path, folder string) (string, bool) {
	rest, err := filepath.Rel(resolved(folder), path)
	return rest, filepath.IsAbs(folder) && err == nil && filepath.IsLocal(rest)
}

func isVersioned(path string) bool {
	if rest, inHome := below(path, host.Home()); inHome {
		path = rest
	}
	return regexp.MustCompile(`\d\.\d|/nix/store/`).MatchString(filepath.ToSlash(path))
}

// whyFleeting names the kind of place that a file lies in, if that is cleared or replaced in ordinary use.
func whyFleeting(file string) string {
	if reason := whyPackaged(file); reason != "" {
		return reason
	}
	// Whatever holds the home folder lasts as long as the settings do.
	rest, inHome := below(file, host.Home())
	isTemporary := slices.ContainsFunc([]string{os.TempDir(), "/tmp", "/var/tmp", "/var/folders", "/dev/shm"}, func(folder string) bool {
		_, holdsFile := below(file, folder)
		_, holdsHome := below(resolved(host.Home()), folder)
		return holdsFile && (!inHome || !holdsHome)
	})
	switch {
	case isTemporary, inHome && strings.HasPrefix(filepath.ToSlash(rest), "Downloads/"):
		return "a temporary folder"
	case isVersioned(file):
		return "a folder or file of one version"
	case hasAbove(file, ".git"):
		return "a project"
	default:
		return ""
	}
}

// whyPackaged is whyFleeting for the places where a package manager keeps a program for one run or one project.
func whyPackaged(file string) string {
	path := file
	if rest, inHome := below(file, host.Home()); inHome {
		path = "/" + rest
	}
	path = filepath.ToSlash(path)
	_, inCache := below(file, os.Getenv("XDG_CACHE_HOME"))
	hasEnvironment, isTool := hasAbove(file, "pyvenv.cfg"), wordlist.AnyIn("/pipx/venvs/ /uv/tools/", path)
	switch {
	case inCache || wordlist.AnyIn("/_npx/ /.cache/ /Caches/ /go-build", path) || (!hasEnvironment && hasAbove(file, "CACHEDIR.TAG")):
		return "a cache"
	case hasEnvironment && !isTool:
		return "a virtual environment"
	case strings.Contains(path, "/node_modules/") && !strings.Contains(path, "/lib/node_modules/"):
		return "a node_modules folder"
	default:
		return ""
	}
}

// hasAbove looks for a name in the folders around a file, short of the home folder and the root.
func hasAbove(file, name string) bool {
	home := resolved(host.Home())
	for dir := filepath.Dir(file); dir != home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return true
		}
	}
	return false
}

// CopyDiffers reports whether the copy is missing, or is not the running program.
func (p Program) CopyDiffers() bool {
	running, err := os.ReadFile(p.Running)
	copied, copyErr := os.ReadFile(CopyPath())
	return err != nil || copyErr != nil || !bytes.Equal(running, copied) || !isExecutable(CopyPath())
}

// Copy puts the running program at CopyPath in one step, so that an agent at work always finds a whole one.
func (p Program) Copy() error {
	content, err := os.ReadFile(p.Running)
	if err != nil {
		return err
	}
	// A link there would be written through.
	if isLink(CopyPath()) {
		if err := os.Remove(CopyPath()); err != nil {
			return err
		}
	}
	if err := textfile.Replace(CopyPath(), content, 0o755); err != nil {
		return err
	}
	return os.Chmod(CopyPath(), 0o755) //nolint:gosec // it is a program
}

// IsCopyInUse reports whether the copy is there, and a hook of this user's may call it.
func IsCopyInUse() bool {
	if isMissing(CopyPath()) {
		return false
	}
	files := receiptedFiles()
	for _, a := range Agents() {
		if _, hasPlugin := a.claudePlugin(""); hasPlugin {
			return true
		}
		for _, place := range a.places("") {
			files = append(files, place.Path)
		}
	}
	return slices.ContainsFunc(files, func(file string) bool {
		content, err := readFile(file)
		text := strings.ReplaceAll(string(content), `\\`, "/")
		return err != nil || strings.Contains(strings.ReplaceAll(text, `\/`, "/"), "/bashrisk/bin/bashrisk")
	})
}

// RemoveUnusedCopy reports whether there was one.
func RemoveUnusedCopy() (bool, error) {
	if isMissing(CopyPath()) || isLink(CopyPath()) || IsCopyInUse() {
		return false, nil
	}
	if err := os.Remove(CopyPath()); err != nil {
		return false, err
	}
	bin := filepath.Dir(CopyPath())
	_, _ = os.Remove(bin), os.Remove(filepath.Dir(bin)) // they stay if they hold more
	return true, nil
}
