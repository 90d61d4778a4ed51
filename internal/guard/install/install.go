package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bashrisk/bashrisk/internal/guard/hook"
	"github.com/bashrisk/bashrisk/internal/host"
)

// ErrNoFile says that an agent reads hooks only from the user's settings, or only from a project's.
var ErrNoFile = errors.New("the agent reads no hook from there")

// IsPresent reports whether the agent seems to be used on this machine.
func (a *Agent) IsPresent() bool {
	_, folderErr := os.Stat(a.Folder())
	_, programErr := exec.LookPath(a.Program)
	return folderErr == nil || programErr == nil || slices.ContainsFunc(a.Signs, func(folder string) bool {
		_, err := os.Stat(filepath.Join(host.Home(), folder))
		return err == nil
	})
}

// readFile returns nil for a file that is not there. It opens only a plain one, since a named pipe would wait for ever.
func readFile(path string) ([]byte, error) {
	const maxSize = 16 << 20
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a plain file")
	case info.Size() > maxSize:
		return nil, fmt.Errorf("it is larger than %d MiB", maxSize>>20)
	}
	return os.ReadFile(path)
}

// installed returns our hooks in one of the agent's files.
func (a *Agent) installed(path string, content []byte) ([]ownHook, error) {
	if a.Entries != nil {
		parsed, err := a.parseSettings(content)
		if err != nil {
			return nil, err
		}
		return parsed.own(), nil
	}
	// A script whose name the agent dictates may be the user's own, also if it ends by calling us.
	isOurs := strings.Contains(filepath.Base(path), "bashrisk") || filepath.Ext(path) == ".json" ||
		bytes.Contains(content, []byte("bashrisk install"))
	if argv := argvOf(hook.Entry{Command: a.template().commandIn(content)}); argv != nil && isOurs {
		return []ownHook{{argv: argv}}, nil
	}
	if len(bytes.TrimSpace(content)) > 0 {
		return nil, errors.New("not the file that bashrisk writes")
	}
	return nil, nil
}

// HasHook reports whether the user's settings, or a project's, call the hook.
func (a *Agent) HasHook(project string) bool {
	content, _ := readFile(a.File(project))
	if !bytes.Contains(content, []byte("bashrisk")) {
		return false
	}
	own, _ := a.installed(a.File(project), content)
	return len(own) > 0
}

func (a *Agent) unchanged(project string) (Change, []ownHook, error) {
	change := Change{Path: a.File(project)}
	if change.Path == "" {
		return change, nil, ErrNoFile
	}
	content, err := readFile(change.Path)
	if err != nil {
		return change, nil, change.refusal(err)
	}
	change.Before, change.After = content, content
	own, err := a.installed(change.Path, content)
	return change, own, change.refusal(err)
}

// Install plans putting the hook into the user's settings, or a project's. program is how bashrisk is called.
// What the user has edited in an earlier entry is kept.
func (a *Agent) Install(project, program string) (Change, error) {
	change, own, err := a.unchanged(project)
	if err != nil {
		return change, err
	}
	if hidden := a.wouldHide(change); hidden != "" {
		return change, fmt.Errorf("%s is not made, as %s would then skip your hooks in %s; move them there first", change.Path, a.Name, hidden)
	}
	after, notes, err := a.withHook(change.Before, own, program, project == "")
	if err != nil {
		return change, change.refusal(err)
	}
	record := readReceipt(change.Path)
	original := change.Before
	if len(own) == 0 {
		record = newReceipt(change.Path)
	} else if original, err = a.withoutHook(change.Before); err == nil {
		original = record.restore(original)
	}
	left, leftErr := a.withoutHook(after)
	if err := errors.Join(err, leftErr); err != nil {
		return change, change.refusal(err)
	}
	record.remember(left, original)
	change.After, change.Notes, change.receipt, change.Beside = after, notes, record, a.besides(change.Path, true)
	change.isProgram = a.template().isScript()
	return change, nil
}

// wouldHide returns a file whose hooks Droid runs only as long as there is no hooks.json.
func (a *Agent) wouldHide(change Change) string {
	if a.Name != "droid" || change.Before != nil {
		return ""
	}
	settings, older := readLayer(filepath.Join(filepath.Dir(change.Path), "settings.json")), filepath.Dir(change.Path)+"/hooks/hooks.json"
	events, _ := settings.get("hooks").(map[string]any)
	for _, groups := range events {
		if list, _ := groups.([]any); len(list) > 0 {
			return settings.path
		}
	}
	if !isMissing(older) {
		return older
	}
	return ""
}

func (a *Agent) withHook(content []byte, own []ownHook, program string, forUser bool) (after []byte, notes []string, err error) {
	if a.Entries != nil {
		parsed, err := a.parseSettings(content)
		if err != nil {
			return nil, nil, err
		}
		err = parsed.put(program, forUser)
		return parsed.text, parsed.notes, err
	}
	if len(own) == 0 {
		return a.template().filled(a.argv(program, nil), forUser), nil, nil
	}
	if own[0].argv[0] != program {
		notes = append(notes, fmt.Sprintf("it now calls %s in place of %s", program, own[0].argv[0]))
	}
	if !a.template().hasMade(content, own[0].argv) {
		notes = append(notes, "replaced the whole file, which was edited or from another version")
	} else if notes == nil {
		return content, nil, nil
	}
	return a.template().filled(a.argv(program, own[0].argv), forUser), notes, nil
}

// withoutHook returns nil if nothing else is in the file.
func (a *Agent) withoutHook(content []byte) ([]byte, error) {
	if a.Entries == nil {
		return nil, nil
	}
	parsed, err := a.parseSettings(content)
	if err != nil {
		return nil, err
	}
	return parsed.withoutOwn()
}

// Uninstall plans taking the hook out. A file that held nothing else goes too.
func (a *Agent) Uninstall(project string) (Change, error) {
	change, own, err := a.unchanged(project)
	isSomeoneElses := change.Before != nil && !bytes.Contains(change.Before, []byte("bashrisk"))
	switch {
	case errors.Is(err, ErrNoFile), isSomeoneElses:
		return change, nil
	case err != nil || len(own) == 0:
		return change, err
	}
	left, err := a.withoutHook(change.Before)
	if err != nil {
		return change, change.refusal(err)
	}
	if a.Name == "codex" && a.movesOtherHooks(change.Before) {
		change.Notes = []string{"your hooks that came after it move up, so Codex skips them until you trust them again in /hooks"}
	}
	if a.Name == "claude" {
		change.Notes = []string{"a Claude Code that is running keeps the hook until you start it again"}
	}
	change.receipt, change.isRemoval = readReceipt(change.Path), true
	change.After, change.Beside = change.receipt.restore(left), a.besides(change.Path, false)
	if change.After == nil && a.Entries != nil && isLink(change.Path) && !change.receipt.WasDangling {
		change.After = []byte("{}\n") // the link and its target are the user's
	}
	return change, nil
}

// besides plans the files that go with the hook's. One that the user has changed is theirs, and stays.
func (a *Agent) besides(file string, wanted bool) []Change {
	var changes []Change
	for _, fixed := range a.Beside {
		change := Change{Path: filepath.Join(filepath.Dir(file), fixed.Path)}
		change.Before, _ = readFile(change.Path)
		if wanted {
			change.After = []byte(fixed.Content)
		}
		if change.Before == nil || string(change.Before) == fixed.Content {
			changes = append(changes, change)
		}
	}
	return changes
}
