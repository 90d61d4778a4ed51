package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/guard/install"
)

// standIn answers with the command as its decision, and notes each report of a call that is over.
const standIn = `#!/bin/sh
read -r call
command=${call#*'"command":"'} && command=${command%%'"'*}
case $call in
*.after*'"error"'*) echo "$command failed" >>"$0.over" ;;
*.after*) echo "$command" >>"$0.over" ;;
*confine*) echo '{"decision":"none","command":"confined"}' ;;
*) echo "{\"decision\":\"$command\",\"reason\":\"why\"}" ;;
esac
`

// drive calls an agent's plugin as that agent would.
func drive(t *testing.T, agent, program string) string {
	t.Helper()
	node, err := exec.LookPath("node")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("the plugin is not tested: node is missing")
	}
	project := t.TempDir()
	plugin := filepath.Join(project, "plugin.mjs")
	apply(t, install.Change{Path: plugin, After: must(must(install.Named(agent)).Install(project, program)).After})
	run := exec.Command(node, "testdata/"+agent+".mjs", plugin)
	run.Env = []string{"PATH=" + project}
	output, err := run.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return string(output)
}

func TestPlugins(t *testing.T) {
	for agent, want := range map[string]struct{ calls, over string }{
		"opencode": {
			"none: ran, ran as before\nask: ran, ran as ask\nallow: ran, ran as allow\ndeny: why, why\n?: stopped, ran as ask\n" +
				"confine: ran, ran as before\nrewritten: confined, confined\n",
			"none\nnone failed\nask\nask failed\nallow\nallow failed\n? failed\nconfine\nconfine failed\n",
		},
		"pi": {"none: ran, ran, ran\nask: ran, why, why\ndeny: why, why, why\n?: ran, stopped, stopped\n", "none\nnone\nnone\nask\n?\n"},
	} {
		program := filepath.Join(t.TempDir(), "bashrisk")
		if err := os.WriteFile(program, []byte(standIn), 0o755); err != nil {
			t.Fatal(err)
		}
		if got := drive(t, agent, program); got != want.calls {
			t.Errorf("%s: got\n%s", agent, got)
		}
		if got := string(must(os.ReadFile(program + ".over"))); got != want.over {
			t.Errorf("%s: reported\n%s", agent, got)
		}
	}
}

func TestAPluginWithoutItsProgram(t *testing.T) {
	for program, want := range map[string]string{"bashrisk": "deny: ran, ran, ran\n", "/gone/bashrisk": "none: ran, stopped, stopped\n"} {
		if got := drive(t, "pi", program); !strings.Contains(got, want) {
			t.Errorf("%s: got\n%s", program, got)
		}
	}
}
