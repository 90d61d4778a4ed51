package install

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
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
	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

//go:embed opencode.js
var openCodePlugin string

const pluginCommand = "const command = "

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
		parsed, err := parseSettings(content)
		if err != nil {
			return nil, err
		}
		return parsed.takeOwn(), nil
	}
	_, rest, _ := bytes.Cut(content, []byte(pluginCommand))
	var argv []string
	if decodeErr := json.NewDecoder(bytes.NewReader(rest)).Decode(&argv); decodeErr == nil {
		return []hook.EventEntry{{Entry: hook.Entry{Command: quote.Command(argv...)}}}, nil
	}
	if len(content) > 0 {
		return nil, errors.New("not the plugin that bashrisk writes")
	}
	return nil, nil
}

// IsPresent reports whether the agent seems to be used on this machine.
func (a *Agent) IsPresent() bool {
	_, folderErr := os.Stat(a.Folder())
	_, programErr := exec.LookPath(a.Program)
	return folderErr == nil || programErr == nil
}

// A Change is what one file holds before and after. A nil content stands for no file.
type Change struct {
	Path          string
	Before, After []byte
}

// IsNeeded reports whether the file would be any different.
func (c Change) IsNeeded() bool { return !bytes.Equal(c.Before, c.After) }

// Apply makes the change in one step.
func (c Change) Apply() error {
	if c.After == nil {
		return os.Remove(c.Path)
	}
	return textfile.Replace(c.Path, c.After, 0o644)
}

func (a *Agent) unchanged(project string) (Change, []hook.EventEntry, error) {
	change := Change{Path: a.File(project)}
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
	argv := []string{program, "hook", a.Name}
	if len(own) > 0 {
		earlier := firstArgvOf(own[0].Entry)
		if at := slices.IndexFunc(earlier, func(word string) bool { return strings.HasPrefix(word, "-") }); at >= 0 {
			argv = append(argv, slices.DeleteFunc(earlier[at:], func(word string) bool { return word == a.Name })...)
		}
	}
	if a.Entries == nil {
		list, err := json.Marshal(argv)
		change.After = []byte(strings.Replace(openCodePlugin, pluginCommand+"[]", pluginCommand+string(list), 1))
		return change, err
	}
	wanted := a.Entries(quote.Command(argv...), project == "")
	if reflect.DeepEqual(own, wanted) {
		return change, nil
	}
	parsed, err := parseSettings(change.Before)
	if err != nil {
		return change, err
	}
	parsed.takeOwn()
	if a.Flat {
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
	if err != nil || len(own) == 0 {
		return change, err
	}
	change.After = nil
	if a.Entries == nil {
		return change, nil
	}
	parsed, err := parseSettings(change.Before)
	if err != nil {
		return change, err
	}
	parsed.takeOwn()
	if _, notLink := os.Readlink(change.Path); !parsed.isBare() || notLink == nil {
		change.After = parsed.bytes(change.Before)
	}
	return change, nil
}
