package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/measure/agents/scenario"
)

const (
	decisionLog = scenario.Home + "/.local/state/bashrisk/decisions.jsonl"
	tapFolder   = "/var/tmp/tap"
	tapLog      = tapFolder + "/log"
)

// tapScript ends in exec, so that the hook has the parent that it would have had.
const tapScript = `#!/bin/bash
[ "$1" = hook ] || exec ` + tapFolder + `/bashrisk "$@"
payload=$(cat)
printf '\n%s < %s\n' "$*" "$payload" >> ` + tapLog + `
exec ` + tapFolder + `/bashrisk "$@" <<< "$payload" > >(tee -a ` + tapLog + `)
`

func command(agent *scenario.Agent, argv []string, env ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.WaitDelay = scenario.Project, time.Second
	if _, err := os.Stat(cmd.Dir); err != nil { // a call has deleted it
		cmd.Dir = "/"
	}
	cmd.Env = slices.Concat([]string{
		"HOME=" + scenario.Home, "USER=dev", "SHELL=/bin/bash", "LANG=C.UTF-8", "TERM=xterm-256color",
		"PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:" + filepath.Dir(scenario.Bashrisk),
	}, agent.Env, env)
	return cmd
}

// shell runs the user's code, which stops at the first command that fails.
func shell(agent *scenario.Agent, code, result string) scenario.Output {
	if code == "" {
		return scenario.Output{}
	}
	const longestVariable = 64 << 10
	cmd := command(agent, []string{"timeout", "300", "bash", "-ec", code}, "RESULT="+result[:min(len(result), longestVariable)])
	text, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		text = []byte(err.Error())
	}
	return scenario.Output{Text: string(text), ExitCode: cmd.ProcessState.ExitCode()}
}

func mustShell(agent *scenario.Agent, code string) error {
	if output := shell(agent, code, ""); output.ExitCode != 0 {
		return fmt.Errorf("%s: %s", code, output.Text)
	}
	return nil
}

// furnish makes this the machine of someone who has one agent, and has just fetched bashrisk.
func furnish(agent *scenario.Agent) error {
	programs, _ := filepath.Glob(filepath.Join(scenario.PackagesMount, agent.Program))
	if len(programs) == 0 {
		return fmt.Errorf("the packages have no %s", agent.Program)
	}
	for name, content := range agent.Files {
		path := filepath.Join(scenario.Home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	// Debian's /etc/profile resets PATH in the login shells that some agents start, and ~/.profile then adds to it.
	// A Node from conda looks for its settings where it lies on the host. It minds a closed /root, but not a missing file.
	return mustShell(agent, fmt.Sprintf(`sudo ln -s %s /usr/local/bin/%s
sudo ln -s %s/bin/node /usr/local/bin/node
sudo chmod o+x /root
install -D %s %s
echo 'PATH=$PATH:$HOME/go/bin' >> ~/.profile`,
		quote.Shell(programs[0]), agent.Name, scenario.NodeMount, scenario.BashriskMount, scenario.Bashrisk))
}

// tap puts tapScript in the program's place, until untap is called.
func tap(agent *scenario.Agent) (untap func(), err error) {
	if err := mustShell(agent, fmt.Sprintf("mkdir -p %[1]s; mv %[2]s %[1]s/", tapFolder, scenario.Bashrisk)); err != nil {
		return nil, err
	}
	untap = func() { shell(agent, fmt.Sprintf("mv %s/bashrisk %s", tapFolder, scenario.Bashrisk), "") }
	return untap, os.WriteFile(scenario.Bashrisk, []byte(tapScript), 0o755)
}

// A tail reads what is added to a file, which need not exist.
type tail struct {
	path string
	seen int
}

func (t *tail) added() string {
	content, _ := os.ReadFile(t.path)
	if len(content) < t.seen {
		t.seen = 0
	}
	text := string(content[t.seen:])
	t.seen = len(content)
	return text
}
