package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// argvOf returns the words of a hook's command if that is a plain call of bashrisk hook, and else nil.
func argvOf(e hook.Entry) []string {
	if len(e.Hooks) > 0 {
		return nil
	}
	var words config.Words
	command := strings.TrimPrefix(cmp.Or(e.Command, e.Bash), hook.IfInstalled)
	if words.UnmarshalText([]byte(strings.NewReplacer("$HOME/", "~/", "${HOME}/", "~/").Replace(command))) != nil {
		return nil
	}
	if rest, inHome := strings.CutPrefix(words.List[0], "~/"); inHome {
		words.List[0] = filepath.Join(host.Home(), rest)
	}
	words.List = append(words.List, e.Args...)
	if len(words.List) < 2 || words.List[1] != "hook" || !strings.Contains(filepath.Base(words.List[0]), "bashrisk") {
		return nil
	}
	return words.List
}

func firstArgvOf(e hook.Entry) []string {
	if len(e.Hooks) > 0 {
		return argvOf(e.Hooks[0])
	}
	return argvOf(e)
}

// installed returns our entries in one of the agent's files.
func (a *Agent) installed(content []byte) ([]hook.EventEntry, error) {
	if a.Entries != nil {
		parsed, err := parseSettings(content, a.Unwrapped)
		if err != nil {
			return nil, err
		}
		return parsed.takeOwn(), nil
	}
	if command := a.template().commandIn(content); argvOf(hook.Entry{Command: command}) != nil {
		return []hook.EventEntry{{Entry: hook.Entry{Command: command}}}, nil
	}
	if len(content) > 0 {
		return nil, errors.New("not the file that bashrisk writes")
	}
	return nil, nil
}

// IsPresent reports whether the agent seems to be used on this machine.
func (a *Agent) IsPresent() bool {
	_, folderErr := os.Stat(a.Folder())
	_, programErr := exec.LookPath(a.Program)
	return folderErr == nil || programErr == nil || slices.ContainsFunc(a.Signs, func(folder string) bool {
		_, err := os.Stat(filepath.Join(host.Home(), folder))
		return err == nil
	})
}

func (a *Agent) unchanged(project string) (Change, []hook.EventEntry, error) {
	change := Change{Path: a.File(project), mode: 0o644}
	if change.Path == "" {
		return change, nil, ErrNoFile
	}
	content, err := os.ReadFile(change.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return change, nil, err
	}
	change.Before, change.After = content, content
	own, err := a.installed(content)
	if err != nil {
		return change, nil, fmt.Errorf("%s is left as it is: %w", change.Path, err)
	}
	return change, own, nil
}

// Install plans putting the hook into the user's settings, or a project's. program is how bashrisk is called.
// Flags that the user has added to an earlier entry are kept.
func (a *Agent) Install(project, program string) (Change, error) {
	change, own, err := a.unchanged(project)
	if err != nil {
		return change, err
	}
	change.Beside = a.besides(change.Path, true)
	argv := []string{program, "hook", a.Name}
	if len(own) > 0 {
		earlier := firstArgvOf(own[0].Entry)
		if at := slices.IndexFunc(earlier, func(word string) bool { return strings.HasPrefix(word, "-") }); at >= 0 {
			argv = append(argv, slices.DeleteFunc(earlier[at:], func(word string) bool { return word == a.Name })...)
		}
	}
	if a.Entries == nil {
		change.After, change.mode = a.template().filled(argv, project == ""), a.template().mode()
		return change, nil
	}
	wanted := a.Entries(quote.Command(argv...), project == "")
	if reflect.DeepEqual(own, wanted) {
		return change, nil
	}
	parsed, err := parseSettings(change.Before, a.Unwrapped)
	if err != nil {
		return change, err
	}
	parsed.takeOwn()
	if a.Versioned {
		parsed.ensure(parsed.top, "version", hujson.Int(1), 1)
	}
	for _, next := range wanted {
		if err := parsed.add(next); err != nil {
			return change, fmt.Errorf("%s is left as it is: %w", change.Path, err)
		}
	}
	change.After = parsed.bytes(change.Before)
	return change, nil
}

// Uninstall plans taking the hook out. A file that held nothing else goes too.
func (a *Agent) Uninstall(project string) (Change, error) {
	change, own, err := a.unchanged(project)
	if errors.Is(err, ErrNoFile) {
		return change, nil
	}
	if err != nil || len(own) == 0 {
		return change, err
	}
	change.After, change.Beside = nil, a.besides(change.Path, false)
	if a.Entries == nil {
		return change, nil
	}
	parsed, err := parseSettings(change.Before, a.Unwrapped)
	if err != nil {
		return change, err
	}
	parsed.takeOwn()
	if _, notLink := os.Readlink(change.Path); !parsed.isBare() || notLink == nil {
		change.After = parsed.bytes(change.Before)
	}
	return change, nil
}

// ErrNoFile says that an agent reads hooks only from the user's settings, or only from a project's.
var ErrNoFile = errors.New("the agent reads no hook from there")

// besides plans the files that go with the hook's. One that the user has changed is theirs, and stays.
func (a *Agent) besides(file string, wanted bool) []Change {
	var changes []Change
	for _, fixed := range a.Beside {
		change := Change{Path: filepath.Join(filepath.Dir(file), fixed.Path), mode: 0o644}
		change.Before, _ = os.ReadFile(change.Path)
		if wanted {
			change.After = []byte(fixed.Content)
		}
		if change.Before == nil || string(change.Before) == fixed.Content {
			changes = append(changes, change)
		}
	}
	return changes
}
