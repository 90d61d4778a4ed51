//go:build linux

package bench

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// transcriptBranch is where the Entire CLI publishes a repository's transcripts of Claude Code.
const transcriptBranch = "refs/heads/entire/checkpoints/v1"

var (
	judgedTools = []string{"Bash", "Read", "Grep", "Write", "Edit", "MultiEdit"}
	anyHome     = regexp.MustCompile(`^/(Users|home)/[^/]+`)
)

// A conversation is the calls of one session, in order.
type conversation []toolCall

// publishedTranscripts returns the lines of all those in a git directory that may hold a call.
func publishedTranscripts(b *testing.B, gitDir string) []string {
	b.Helper()
	// git grep passes over a file that a partial copy lacks.
	found, err := exec.Command("git", "-C", gitDir, "grep", "-ahF", `"tool_use"`, transcriptBranch, "--", "*full.jsonl").Output()
	if len(found) == 0 {
		b.Fatalf("%s has no transcripts on %s: %v", gitDir, transcriptBranch, err)
	}
	return strings.Split(string(found), "\n")
}

func ownTranscript(b *testing.B) []string {
	b.Helper()
	text, err := os.ReadFile("testdata/conversation.jsonl")
	must(b, err)
	return strings.Split(string(text), "\n")
}

// conversationsIn reads lines of transcripts, in any order and with repeats, as if the user's home had been another.
func conversationsIn(lines []string, home string) (all []conversation) {
	type entry struct {
		SessionID, Cwd, Timestamp string
		Message                   struct {
			Content []struct {
				Type, ID, Name string
				Input          map[string]any
			}
		}
	}
	sessions, times := map[string]conversation{}, map[string]string{}
	for _, line := range lines {
		var e entry
		if json.Unmarshal([]byte(line), &e) != nil || !anyHome.MatchString(e.Cwd) {
			continue
		}
		moved := strings.ReplaceAll(line, anyHome.FindString(e.Cwd), home)
		if e = (entry{}); json.Unmarshal([]byte(moved), &e) != nil {
			continue
		}
		for _, use := range e.Message.Content {
			if _, seen := times[use.ID]; !seen && use.Type == "tool_use" && slices.Contains(judgedTools, use.Name) {
				times[use.ID] = e.Timestamp
				sessions[e.SessionID] = append(sessions[e.SessionID], toolCall{e.SessionID, use.ID, e.Cwd, use.Name, use.Input})
			}
		}
	}
	for _, session := range slices.Sorted(maps.Keys(sessions)) {
		calls := sessions[session]
		slices.SortStableFunc(calls, func(x, y toolCall) int { return cmp.Compare(times[x.ID], times[y.ID]) })
		all = append(all, calls)
	}
	return all
}
