package install

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/guard/hook"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

func commandOf(e hook.Entry) string { return cmp.Or(e.Command, e.Bash) }

// argvOf returns the words of a hook's command if that is a plain call of bashrisk hook, and else nil.
func argvOf(e hook.Entry) []string {
	if len(e.Hooks) > 0 || !strings.Contains(commandOf(e), "bashrisk") {
		return nil
	}
	words := config.Words{List: []string{commandOf(e)}}
	command := strings.NewReplacer("$HOME/", "~/", "${HOME}/", "~/").Replace(strings.TrimPrefix(commandOf(e), hook.IfInstalled))
	// With a list of arguments there is no shell, and the command is one word.
	if len(e.Args) == 0 && words.UnmarshalText([]byte(command)) != nil {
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

// argv returns the hook's command, with the flags that the user has added to an earlier one.
func (a *Agent) argv(program string, earlier []string) []string {
	argv := []string{program, "hook", a.Name}
	if at := slices.IndexFunc(earlier, func(word string) bool { return strings.HasPrefix(word, "-") }); at >= 0 {
		argv = append(argv, slices.DeleteFunc(slices.Clone(earlier[at:]), func(word string) bool { return word == a.Name })...)
	}
	return argv
}
