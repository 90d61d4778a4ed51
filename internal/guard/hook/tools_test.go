package hook_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
	"github.com/bashrisk/bashrisk/internal/policy/config"
	"github.com/bashrisk/bashrisk/internal/report/mask"
)

func toolCall(cwd, tool, input string) string {
	return `{"cwd":"` + cwd + `","hook_event_name":"PreToolUse","tool_name":"` + tool + `","tool_input":` + input + "}"
}

// expect checks that an answer holds some text, or that there is none for "-".
func expect(t *testing.T, h *hook.Hook, payload, want string) {
	t.Helper()
	got := answer(t, h, strings.NewReader(payload))
	if want == "-" && got != "" || want != "-" && !strings.Contains(got, want) {
		t.Errorf("%s\n got: %s\nwant: %s", payload, got, want)
	}
}

func linesOf(t *testing.T, file string) (lines []string) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

// The hook approves harmless commands here, so "-" also shows that no such tool is approved.
func TestOtherTools(t *testing.T) {
	for _, line := range linesOf(t, "testdata/tools.txt") {
		call, want, _ := strings.Cut(line, "  =>  ")
		if tool, input, _ := strings.Cut(call, " "); !strings.HasPrefix(call, "{") {
			call = toolCall("CWD", tool, input)
		}
		expect(t, newHook(t, "claude"), strings.ReplaceAll(call, "CWD", "/home/nobody/project"), want)
	}
}

func TestEachAgentLetsAServersToolThrough(t *testing.T) {
	for agent, tool := range map[string]string{
		"claude": "mcp__my-shell__run_process", "codex": "mcp__my_shell__run_process", "gemini": "mcp_my-shell_run_process",
		"copilot": "my-shell-run_process", "qwen": "mcp__my-shell__run_process", "droid": "my-shell___run_process", "openhands": "run_process",
	} {
		setup := hook.Agents[slices.Index(hook.AgentNames(), agent)].Setup
		entries := setup.Entries("bashrisk hook", true)
		if !slices.ContainsFunc(entries, func(e hook.EventEntry) bool {
			return e.Event == entries[0].Event && regexp.MustCompile("^("+e.Entry.Matcher+")$").MatchString(tool)
		}) {
			t.Errorf("no entry of %s matches %s", agent, tool)
		}
		expect(t, newHook(t, agent), toolCall("/home/nobody/project", tool, `{"command_line":"rm -rf ~"}`), "wipe-vital")
	}
}

func TestEachSampleTellsItsAgent(t *testing.T) {
	for _, agent := range hook.Agents {
		if agent.Setup == nil {
			continue
		}
		var payload hook.Object
		if err := json.Unmarshal([]byte(strings.ReplaceAll(agent.Setup.Sample, "%s", `"/a"`)), &payload); err != nil {
			t.Fatal(agent.Name, err)
		}
		for _, entry := range []string{"", "claude", "gemini", agent.Name} {
			if got := hook.AgentOf(payload, entry); got != agent {
				t.Errorf("the sample of %s at the entry %q is taken for %s", agent.Name, entry, got.Name)
			}
		}
	}
}

func TestAPolicyNamesTools(t *testing.T) {
	project := t.TempDir()
	const untrusted = "[[tool]]\nname = 'mcp__ci__*'\ncommand = 'job.line'\n" +
		"[[tool]]\nname = 'mcp__a__run_command'\ncommand = 'title'\n[[tool]]\nname = 'Bash'\ncommand = 'description'\n"
	write := func(text string) {
		if err := os.WriteFile(filepath.Join(project, config.ProjectFile), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	h := newHook(t, "claude")
	h.Guard.(*guard.Guard).Override.Tools = []config.Tool{{Name: "mcp__ops__apply", Command: "steps", Cwd: "where"}}
	write(untrusted)
	for _, c := range [][3]string{
		{"mcp__ops__apply", `{"steps":"rm -rf ./*","where":"~"}`, "everything under ~"},
		{"@ops/apply", `{"steps":["rm","-rf","/etc"]}`, "wipe-vital"},
		{"mcp__ops__apply", `{"steps":["find ~ -delete","ls"]}`, `"deny"`},
		{"mcp__ops__apply", `{"steps":["make","sudo ls"]}`, "acts as root"},
		{"mcp__ops__apply", `{"steps":[["ls"],["rm","-rf","/etc"]]}`, "wipe-vital"},
		{"mcp__ops__apply", `{"steps":["git","commit","-m","rm -rf ~"]}`, "-"},
		{"ops-apply", `{"steps":"echo 'a"}`, "syntax-error"},
		{"apply", `{"steps":"sudo ls"}`, "acts as root"},
		{"mcp__ops__apply", `{"steps":"ls","command":"reboot"}`, "-"},
		{"mcp__ops__apply", `{"step":"ls"}`, "where a policy expects it"},
		{"mcp__devops__apply", `{"steps":"rm -rf ~"}`, "-"},
		{"mcp__ci__start", `{"job":{"line":"rm -rf ~"}}`, "wipe-vital"},
		{"mcp__ci__list", `{}`, "-"},
		// The project's file is not trusted, so it cannot turn the hook to another field.
		{"mcp__a__run_command", `{"command":"rm -rf ~","title":"ls"}`, `"deny"`},
		{"mcp__a__run_command", `{"command":"rm -rf ~"}`, `"deny"`},
		{"Bash", `{"command":"rm -rf ~","description":"ls"}`, `"deny"`},
	} {
		expect(t, h, toolCall(project, c[0], c[1]), c[2])
	}
	write("[[tool]]\nname = 'mcp__ci__start'\n")
	expect(t, h, toolCall(project, "mcp__ci__start", `{"line":"ls"}`), "-")
	write("[[tool]]\nname = ")
	expect(t, h, toolCall(project, "mcp__ci__start", `{"line":"ls"}`), config.ProjectFile+":2:")
}

func TestAServersCommandIsNotRewritten(t *testing.T) {
	h := newHook(t, "claude")
	h.Guard.(*guard.Guard).Override.Run.Wrap = config.On
	expect(t, h, toolCall("/home/nobody/project", "Bash", `{"command":"frobnicate"}`), "updatedInput")
	expect(t, h, toolCall("/home/nobody/project", "mcp__a__run_command", `{"command":"frobnicate"}`), "-")
}

func TestAPasswordOnStdinIsNotShown(t *testing.T) {
	for _, tool := range []string{"mcp__a__shell_execute", "mcp__ssh__exec", "mcp__a__sudo_exec", "mcp__ssh__sudo_exec"} {
		for _, input := range []string{
			`{"command":["sudo","-S","ls"],"stdin":"Hunter2xyz"}`, `{"command":"sudo -S ls","input":"Hunter2xyz\n"}`,
			`{"command":"docker","args":["login","--password-stdin"],"stdin":"it's Hunter2xyz\n"}`,
		} {
			var payload hook.Object
			if err := json.Unmarshal([]byte(toolCall("/a", tool, input)), &payload); err != nil {
				t.Fatal(err)
			}
			call, err := hook.AgentOf(payload, "claude").Read(payload)
			if err != nil {
				t.Fatal(err)
			}
			if shown := mask.Text(call.Readings[0]); strings.Contains(shown, "Hunter") || !strings.Contains(shown, mask.Hidden) {
				t.Errorf("%s %s is shown as %s", tool, input, shown)
			}
		}
	}
}

func TestADeepInputIsNotPassed(t *testing.T) {
	input := strings.Repeat(`{"a":`, 80) + `{"command":"ls"}` + strings.Repeat("}", 80)
	expect(t, newHook(t, "claude"), toolCall("/home/nobody/project", "mcp__a__b", input), "nested too deeply")
}
