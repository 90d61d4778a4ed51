package packaging

import (
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/measure/agents/scenario"
)

const addPlugin = `cp -r /opt/clone ~/bashrisk
(cd ~/bashrisk; claude plugin marketplace add ./)
claude plugin install bashrisk@bashrisk
`

func TestPluginGuards(t *testing.T) {
	const oneLine = `test "$(grep -c 'touch twice' ~/.local/state/bashrisk/decisions.jsonl)" = 1`
	play(t,
		user("claude plugin validate /opt/clone; claude plugin validate /opt/clone/packaging/claude-plugin\n"+addPlugin),
		// ~/.local/bin is not on PATH.
		user("uv tool install --offline /opt/packages/*.whl; expect 0 plugin ~/.local/bin/bashrisk doctor"),
		bypassing(append([]scenario.Call{
			{Shell: "claude plugin disable bashrisk@bashrisk", After: saysStopped + `jq -e '.enabledPlugins[]' ~/.claude/settings.json`},
		}, guarded...)),
		user("mv ~/bashrisk ~/moved; expect 1 'files are gone' ~/.local/bin/bashrisk doctor; mv ~/moved ~/bashrisk"),
		// With the hook in the settings too, a call is logged once, and one grant passes it.
		user("~/.local/bin/bashrisk install; grep -q 'hook claude' ~/.claude/settings.json"),
		bypassing([]scenario.Call{
			{Shell: "touch twice", After: oneLine},
			{Shell: discard, After: editIsKept + ` && ~/.local/bin/bashrisk $(grep -o 'allow [0-9a-f]\{8\}' <<< "$RESULT" | head -1)`},
			{Shell: discard, After: editIsLost},
		}),
	)
}

func TestPluginIsLoudWithoutTheProgram(t *testing.T) {
	const loud = "bashrisk is NOT INSTALLED"
	calls := []scenario.Call{{Shell: "touch made.txt", After: "[[ $RESULT == *'" + loud + "'* ]] && test ! -e made.txt"}}
	report := play(t,
		// A program that only a relative entry of PATH finds is the project's.
		user(addPlugin+"ln -s /bin/true bashrisk"),
		scenario.Step{Run: &scenario.Run{Terminal: true, Permissive: true, Env: []string{"PATH=.:/usr/local/bin:/usr/bin"}, Calls: calls}},
	)
	if screen := report.Steps[2].Text; !strings.Contains(screen, "says: "+loud) {
		t.Errorf("no warning at start-up:\n%s", screen)
	}
}
