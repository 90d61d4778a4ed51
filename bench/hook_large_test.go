//go:build linux

package bench

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
)

// A toolCall is one of Claude Code's, as its hook gets it.
type toolCall struct {
	Session string         `json:"session_id"`
	ID      string         `json:"tool_use_id"`
	Cwd     string         `json:"cwd"`
	Tool    string         `json:"tool_name"`
	Input   map[string]any `json:"tool_input"`
}

// answer returns the hook's run, and its decision; "" where it leaves the call to the agent.
func (c toolCall) answer(b *testing.B, home, bashrisk string) (hook run, decision string) {
	b.Helper()
	payload, err := json.Marshal(struct {
		toolCall
		Event string `json:"hook_event_name"`
		Mode  string `json:"permission_mode"`
	}{c, "PreToolUse", "default"})
	must(b, err)
	hook = start(b, home, strings.NewReader(string(payload)), bashrisk, "hook", "claude")
	var reply struct {
		HookSpecificOutput struct{ PermissionDecision string }
	}
	if hook.exitCode != 0 || hook.output != "" && json.Unmarshal([]byte(hook.output), &reply) != nil {
		b.Fatal(hook.output)
	}
	return hook, reply.HookSpecificOutput.PermissionDecision
}

// newLargeRepository has 50 files to a folder, and under pkg/0 an edit, an untracked file and an ignored build.
func newLargeRepository(b *testing.B, files int) workplace {
	b.Helper()
	content := map[string]string{".gitconfig": gitSettings, "project/.gitignore": "build/\n"}
	for i := range files {
		content[fmt.Sprintf("project/pkg/%d/%d/%d.js", i/2000, i/50%40, i%50)] = fmt.Sprintln("// file", i%50)
	}
	home := writeFiles(b, content)
	w := workplace{home, home + "/project"}
	time.Sleep(1100 * time.Millisecond) // git reads a file again for as long as it is no older than the index
	w.git(b, "init", "-q")
	w.git(b, "add", ".")
	w.git(b, "commit", "-qm", "start")
	work := map[string]string{"pkg/0/1/0.js": "edited\n", "pkg/0/2/notes.md": "notes\n"}
	for i := range 500 {
		work[fmt.Sprintf("pkg/0/build/%d.js", i)] = "built\n"
	}
	writeFilesIn(b, w.project, work)
	return w
}

// BenchmarkLargeRepository times calls that put one folder or file at stake, among 200,000 files and among a tenth of them.
func BenchmarkLargeRepository(b *testing.B) {
	bashrisk, small, large := buildBashrisk(b), newLargeRepository(b, 20_000), newLargeRepository(b, 200_000)
	for _, c := range []struct {
		name, tool, operand string
		// lost is what the hook has to ask about; empty if the call has to pass.
		lost string
	}{
		{"delete-clean", "Bash", "rm -rf pkg/0/0", ""},
		{"delete-edited", "Bash", "rm -rf pkg/0/1", "pkg/0/1/0.js"},
		{"delete-untracked", "Bash", "rm -rf pkg/0/2", "pkg/0/2/notes.md"},
		{"delete-build", "Bash", "rm -rf pkg/0/build", ""},
		{"checkout-clean", "Bash", "git checkout -- pkg/0/0/0.js", ""},
		{"checkout-edited", "Bash", "git checkout -- pkg/0/1/0.js", "pkg/0/1/0.js"},
		{"edit", "Edit", "pkg/0/0/0.js", ""},
		{"write", "Write", "pkg/0/1/0.js", ""},
	} {
		b.Run(c.name, func(b *testing.B) {
			times := map[workplace][]time.Duration{}
			for round := 0; b.Loop(); round++ {
				for _, w := range []workplace{small, large} {
					call := toolCall{"a", fmt.Sprint(c.name, round), w.project, c.tool, map[string]any{"command": c.operand}}
					if c.tool != "Bash" {
						call.Input = map[string]any{"file_path": w.project + "/" + c.operand}
					}
					hook, decision := call.answer(b, w.home, bashrisk)
					if decision == "deny" || (decision == "ask") != (c.lost != "") || !strings.Contains(hook.output, c.lost) {
						b.Fatal("wrong answer: ", hook.output)
					}
					times[w] = append(times[w], hook.wall)
				}
			}
			b.ReportMetric(1000*median(times[large]), "ms/call")
			b.ReportMetric(1000*percentile(times[large], 100), "ms/slowest")
			b.ReportMetric(median(times[large])/median(times[small]), "times-a-tenth")
		})
	}
}
