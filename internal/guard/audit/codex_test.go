package audit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/rules"
)

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func inCodex(format string, values ...any) string {
	return `{"type":"response_item","payload":{` + fmt.Sprintf(format, values...) + "}}\n"
}

func command(id, cmd string) string {
	return inCodex(`"type":"function_call","name":"exec_command","call_id":%q,"arguments":%s`, id, quoted(`{"cmd":`+quoted(cmd)+`}`))
}

func custom(id, name, input string) string {
	return inCodex(`"type":"custom_tool_call","name":%q,"call_id":%q,"input":%s`, name, id, quoted(input))
}

func executed(id, cmd string) string {
	return inCodex(`"type":"item_completed","item":{"type":"CommandExecution","id":%q,"command":["/bin/bash","-lc",%s]}`, id, quoted(cmd))
}

func changed(id, file, change string) string {
	return inCodex(`"type":"item_completed","item":{"type":"FileChange","id":%q,"changes":{%q:{%s}}}`, id, file, change)
}

func blocked(id, cmd string) string {
	text := "Script error:\nCommand blocked by PreToolUse hook: bashrisk: no. Command: " + cmd
	return inCodex(`"type":"custom_tool_call_output","call_id":%q,"output":[{"type":"input_text","text":%s}]`, id, quoted(text))
}

func logged(id, cmd, more string) string {
	return fmt.Sprintf(`{"digest":"0","session":"s","call":%q,"cwd":"/home/dev/project","command":%s%s}`+"\n", id, quoted(cmd), more)
}

// The lines have the shapes that Codex 0.169.0 writes.
func TestEachCallOfCodexCountsOnce(t *testing.T) {
	const start = `{"type":"session_meta","payload":{"id":"s","cwd":"/home/dev/project"}}` + "\n"
	const patch = "*** Begin Patch\n*** Add File: a\n+a\n*** End Patch"
	const hereDocument = "cd src && apply_patch <<'EOF'\n" + patch + "\nEOF"
	added := guard.Patch(patch)
	for name, test := range map[string]struct {
		rollout, log string
		want         []string
	}{
		"blocked":    {rollout: command("1", "ls") + executed("1", "ls") + command("2", "sudo id"), want: []string{"ls", "sudo id"}},
		"other ids":  {rollout: command("1", "ls") + executed("x", "ls") + command("2", "ls") + executed("y", "ls"), want: []string{"ls", "ls"}},
		"patch":      {rollout: custom("1", "apply_patch", patch) + changed("1", "/home/dev/project/a", `"type":"add"`), want: []string{added}},
		"in a shell": {rollout: command("1", hereDocument) + changed("x", "/src/a", `"type":"add"`), want: []string{hereDocument}},
		"only an item": {
			rollout: changed("x", "/a", `"type":"update","move_path":"/b"`),
			want:    []string{guard.Patch("*** Begin Patch\n*** Update File: /a\n*** Move to: /b\n*** End Patch")},
		},
		"script": {
			rollout: custom("1", "exec", "const p = "+quoted(patch)+"; await tools.apply_patch(p); tools.exec_command({cmd: 'sudo id'})") +
				changed("x", "/home/dev/project/a", `"type":"add"`) + blocked("1", "sudo id"),
			log:  logged("x", added, `,"file_tool":true`) + logged("y", "sudo id", ""),
			want: []string{added, "sudo id"},
		},
		"computed": {
			rollout: custom("1", "exec", `for (n of all) tools.exec_command({cmd: "rm " + n})`) + executed("x", "rm a") + blocked("1", "rm b"),
			log:     logged("x", "rm a", "") + logged("y", "rm b", ""),
			want:    []string{"rm a", "rm b"},
		},
		"approved prompt": {
			log: logged("1", "ls", "") + logged("", "ls", `,"approved":true`) +
				logged("", "id", "") + logged("", "id", `,"approved":true,"prompt":true`),
			want: []string{"ls", "id"},
		},
		"approved twice": {log: logged("", "ls", `,"approved":true`) + logged("", "ls", `,"approved":true`), want: []string{"ls", "ls"}},
	} {
		var history History
		for _, text := range []string{start + test.rollout, test.log} {
			if err := history.readTranscript(strings.NewReader(text)); err != nil || history.Broken > 0 {
				t.Fatalf("%s: %d broken lines, %v", name, history.Broken, err)
			}
		}
		var got []string
		for _, call := range history.Calls {
			got = append(got, call.Readings[0])
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestEntriesThatAreSuggested(t *testing.T) {
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		t.Fatal(err)
	}
	g := &guard.Guard{Checker: checker, HookFiles: []string{"~/.claude/settings.json", "~/.config/opencode/plugins/bashrisk.js"}}
	var history History
	for _, command := range []string{
		"echo > ~/notes/2026/a/x", "echo > ~/notes/2026/b/x", "rm ~/notes/2025/x", "rm ~/.cache/a/1/x", "rm ~/.cache/a/2/x", "rm ~/.cache/b/x",
		"sudo ls", "echo > ~/.claude/CLAUDE.md", "echo > ~/.claude/skills/a/SKILL.md", "echo > ~/.claude.json", "cp a ~/bin/a",
		"echo > ~/.config/opencode/AGENTS.md", "npm publish", "cargo publish", "git reset --hard", "dropdb shop", "echo >> ~/.bashrc",
	} {
		history.Calls = append(history.Calls, guard.Call{Agent: batchLine, Readings: []string{command}})
	}
	report, err := Run(g, &history)
	want := []Entry{
		{`paths.writable = ["~/notes"]`, 3}, {`paths.writable = ["~/.cache/a"]`, 2},
		{`commands.allow = ["sudo ls"]`, 1}, {`paths.writable = ["~/.cache/b"]`, 1},
	}
	if err != nil || report.Ask != len(history.Calls) || !slices.Equal(report.Entries, want) {
		t.Errorf("%d of %d ask, and got %+v, %v", report.Ask, len(history.Calls), report.Entries, err)
	}
}
