package packaging

import (
	"testing"

	"github.com/bashrisk/bashrisk/internal/measure/agents/scenario"
)

const pythonTests = "/opt/clone/packaging/python/tests"

func TestPythonAPIAndAdapters(t *testing.T) {
	play(t, user(newVenv+"BASHRISK_THROWAWAY_MACHINE=1 ~/venv/bin/python -m pytest -q -p no:cacheprovider --tb=short "+pythonTests))
}

func TestTheWheelFindsItsOwnProgram(t *testing.T) {
	const pip = "PYTHONPATH=/opt/libraries python3 -m pip install --quiet --no-index --break-system-packages /opt/packages/*.whl "
	const find = " python3 -c 'import bashrisk; print(bashrisk.find_program())'\n"
	play(t, user(pip+"--user\nexpect 0 ~/.local/bin/bashrisk"+find+
		pip+"--target ~/target\nPYTHONPATH=~/target expect 0 ~/target/bin/bashrisk"+find+
		`test -f ~/target/bashrisk/py.typed; test "$(ls ~/target/bin | xargs)" = 'bashrisk bashrisk-exec bashrisk-lsp bashrisk-vet'
rm ~/.local/bin/bashrisk
PATH=~/target/bin:$PATH expect 2 'install the wheel again' python3 -m bashrisk version`))
}

// useClaudeSDK makes the agent an application of the Claude Agent SDK, which starts the Claude Code that it carries.
const useClaudeSDK = newVenv + `sudo rm /usr/local/bin/claude
printf '#!/bin/sh\nexec ~/venv/bin/python %s/claude_app.py "$@"\n' ` + pythonTests + ` | sudo tee /usr/local/bin/claude
sudo chmod +x /usr/local/bin/claude
printf 'auto_approve = true\nrun.wrap = true\n' > ~/eager.toml
git init -q ~/other; touch ~/other/page.html`

func TestClaudeAgentSDK(t *testing.T) {
	asking := func(calls []scenario.Call, args ...string) scenario.Step {
		return scenario.Step{Run: &scenario.Run{Args: args, Calls: calls}}
	}
	const refused = `[[ $RESULT == *'the application refuses'* ]] && `
	play(t,
		user(useClaudeSDK),
		bypassing(append([]scenario.Call{
			{Shell: "echo gone > src/main.py", After: "grep gone src/main.py; ~/venv/bin/bashrisk undo --yes; ! grep gone src/main.py"},
			{Shell: "rm -rf .git", After: `[[ $RESULT == *'bashrisk allow '* ]] && test -d .git`},
			{Write: scenario.Home + "/.zshrc", New: "text\n", After: saysStopped + "test ! -e ~/.zshrc"},
			{Shell: "rm ~/other/page.html", After: "test ! -e ~/other/page.html"},
		}, guarded...), "--add-dir", scenario.Home+"/other"),
		// The application's own rules and callback still decide, and an ask goes to the callback.
		asking([]scenario.Call{
			{Shell: "touch made.txt", After: refused + "test ! -e made.txt"},
			{Shell: "sudo touch /root.txt", After: "[[ $RESULT != *bashrisk* ]] && test ! -e /root.txt"},
			{Shell: "rm -r ~/Documents", After: refused + "test -d ~/Documents"},
			{Shell: discard, After: editIsLost},
		}, "--policy", scenario.Home+"/eager.toml", "--approve", discard, "--disallow", "Bash(sudo:*)"),
		user("echo edit >> src/main.py"),
		bypassing([]scenario.Call{
			{Shell: "tar -cf made.tar src; no-such-program", After: "test ! -e made.tar"},
			{Before: "rm ~/venv/bin/bashrisk", Shell: "touch made.txt", After: `[[ $RESULT == *'could not judge'* ]] && test ! -e made.txt`},
		}, "--policy", scenario.Home+"/eager.toml", "--disallow", "Bash(tar:*)"),
		bypassing(unguarded, "--unguarded"),
	)
}
