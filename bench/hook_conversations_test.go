//go:build linux

package bench

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var (
	transcriptDirs = flag.String("conversations", "", "comma-separated git `directories` with transcripts on "+transcriptBranch)
	slowestShown   = flag.Int("slowest", 0, "print so many of the calls that are furthest over their aim")
	byCPU          = flag.Bool("by-cpu", false, "time the conversations by CPU time, for a busy machine")
)

// A stage is a throwaway home, with a project in which conversations are replayed. No command of theirs is run.
type stage struct {
	workplace
	conversations []conversation
	// trees are the project and the work trees that were added to it.
	trees []string
}

// newStage clones a git directory that has transcripts. Without one, it makes up a project for the benchmark's own conversation.
func newStage(b *testing.B, gitDir string) *stage {
	b.Helper()
	cache, err := os.UserCacheDir()
	must(b, err)
	home, err := os.MkdirTemp(cache, "bashrisk-bench-") //nolint:usetesting // the hook judges a temporary folder more leniently than a home
	must(b, err)
	b.Cleanup(func() { must(b, os.RemoveAll(home)) })
	writeFilesIn(b, home, map[string]string{".gitconfig": gitSettings})
	s := &stage{workplace: workplace{home: home}}
	if gitDir == "" {
		s.conversations, gitDir = conversationsIn(ownTranscript(b), home), newWorkplace(b, 1000, true).project
	} else {
		s.conversations = conversationsIn(publishedTranscripts(b, gitDir), home)
	}
	starts := map[string]int{}
	for _, calls := range s.conversations {
		if starts[calls[0].Cwd]++; starts[calls[0].Cwd] > starts[s.project] {
			s.project = filepath.Clean(calls[0].Cwd)
		}
	}
	if !effect.Within(s.project, home) {
		b.Fatalf("the conversations of %s start in no home", gitDir)
	}
	listed := start(b, home, nil, "git", "-C", gitDir, "branch", "--format=%(refname:short)", "--list", "main", "master")
	branches := strings.Fields(listed.output)
	if listed.exitCode != 0 || len(branches) == 0 {
		b.Fatalf("%s has no branch main or master", gitDir)
	}
	workplace{home, home}.git(b, "clone", "-q", "--shared", "--no-checkout", "--branch", branches[0], gitDir, s.project)
	writeFilesIn(b, s.project, map[string]string{".git/info/exclude": "*worktrees/\n.env\n"})
	s.addTree(b, s.project)
	return s
}

// addTree checks out a work tree, and gives it some uncommitted work.
func (s *stage) addTree(b *testing.B, tree string) {
	b.Helper()
	start(b, s.home, nil, "git", "-C", tree, "checkout", "-qf") // it fails for the large files that a partial copy lacks
	s.trees = append(s.trees, tree)
	s.startWork(b, tree)
	time.Sleep(1100 * time.Millisecond) // git reads a file again for as long as it is no older than the index
}

// startWork commits what an earlier conversation has left, and then edits three files and adds two.
func (s *stage) startWork(b *testing.B, tree string) {
	b.Helper()
	w := workplace{s.home, tree}
	w.git(b, "add", "--all")
	w.git(b, "commit", "-q", "--allow-empty", "-m", "work")
	tracked := strings.Split(start(b, s.home, nil, "git", "-C", tree, "ls-files", "-z").output, "\x00")
	for _, name := range []string{tracked[len(tracked)/4], tracked[len(tracked)/2], tracked[len(tracked)*3/4], "NOTES-draft.md", ".env"} {
		s.change(b, filepath.Join(tree, name))
	}
}

// change adds a line to a file, or makes it. It leaves alone what lies outside the home, behind a link or in git's own folder.
func (s *stage) change(b *testing.B, file string) {
	b.Helper()
	name, inHome := strings.CutPrefix(filepath.Clean(file), s.home+"/")
	if !inHome || strings.Contains("/"+name, "/.git") {
		return
	}
	root, err := os.OpenRoot(s.home)
	must(b, err)
	defer root.Close()
	if text, _ := root.ReadFile(name); root.MkdirAll(filepath.Dir(name), 0o755) == nil {
		_ = root.WriteFile(name, append(text, '\n'), 0o644) // the call may name a folder
	}
}

// furnish makes the folder that a call ran in, and the file that it expects. It returns the call's work tree.
func (s *stage) furnish(b *testing.B, call toolCall) (tree string) {
	b.Helper()
	cwd := filepath.Clean(call.Cwd)
	for _, known := range s.trees {
		if effect.Within(cwd, known) && len(known) > len(tree) {
			tree = known
		}
	}
	if _, err := os.Stat(cwd); err != nil && effect.Within(cwd, s.home) {
		if tree == "" || strings.Contains(filepath.Base(filepath.Dir(cwd)), "worktrees") {
			s.git(b, "worktree", "add", "-q", "--detach", "--no-checkout", cwd)
			s.addTree(b, cwd)
			tree = cwd
		}
		must(b, os.MkdirAll(cwd, 0o755))
	}
	if file, _ := call.Input["file_path"].(string); call.Tool != "Write" {
		if _, err := os.Lstat(file); err != nil {
			s.change(b, file)
		}
	}
	if tree == "" {
		return s.project
	}
	return tree
}

// A timing is one call's, with the empty program that ran right after it.
type timing struct {
	call        toolCall
	tree        string
	hook, empty time.Duration
	stopped     bool
}

func clock(r run) time.Duration {
	if *byCPU {
		return r.cpu
	}
	return r.wall
}

func (s *stage) status(b *testing.B, tree string) time.Duration {
	b.Helper()
	status := start(b, s.home, nil, "git", "-C", tree, "status")
	if status.exitCode != 0 {
		b.Fatal(status.output)
	}
	return clock(status)
}

// replay sends each call through the hook. A file tool's call is then carried out roughly, so that there is new work to save.
// After every fourth call, it adds the time of a git status to those of the call's work tree.
func (s *stage) replay(b *testing.B, bashrisk, empty string, statuses map[string][]time.Duration) (timings []timing) {
	b.Helper()
	for _, calls := range s.conversations {
		changed := map[string]bool{}
		for _, call := range calls {
			t := timing{call: call, tree: s.furnish(b, call)}
			hook, decision := call.answer(b, s.home, bashrisk)
			t.hook, t.stopped = clock(hook), decision == "ask" || decision == "deny"
			t.empty = clock(start(b, s.home, strings.NewReader("{}"), empty))
			if len(timings)%4 == 0 || statuses[t.tree] == nil {
				statuses[t.tree] = append(statuses[t.tree], s.status(b, t.tree))
			}
			timings = append(timings, t)
			if file, _ := call.Input["file_path"].(string); call.Tool != "Read" && file != "" {
				s.change(b, file)
				changed[t.tree] = true
			}
		}
		for tree := range changed {
			s.startWork(b, tree)
		}
	}
	return timings
}

// kindOf tells calls apart by what the hook has to do for them.
func kindOf(checker *analyzer.Checker, call toolCall) string {
	switch call.Tool {
	case "Read", "Grep":
		return "tool that reads"
	case "Write", "Edit", "MultiEdit":
		return "tool that writes"
	}
	command, _ := call.Input["command"].(string)
	effects := checker.Check(command, analyzer.Context{Home: "/home/dev", Workspace: call.Cwd, Cwd: call.Cwd}).Effects
	switch {
	case slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Kind == effect.Opaque || e.Kind == effect.Install }):
		return "command with unseen code"
	case slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Kind.Changes() }):
		return "command that changes files"
	default:
		return "other command"
	}
}

// BenchmarkConversations replays whole conversations. The aim for a call is ten times
// an empty Go program and one git status in its work tree, each by its median.
func BenchmarkConversations(b *testing.B) {
	bashrisk, empty, checker := buildBashrisk(b), buildEmpty(b), newChecker(b)
	var timings []timing
	byTree := map[string][]time.Duration{}
	for b.Loop() {
		for gitDir := range strings.SplitSeq(*transcriptDirs, ",") {
			timings = append(timings, newStage(b, gitDir).replay(b, bashrisk, empty, byTree)...)
		}
	}
	byKind := map[string][]timing{"all": timings}
	for _, t := range timings {
		kind := kindOf(checker, t.call)
		byKind[kind] = append(byKind[kind], t)
	}
	emptyTime, aims := median(each(timings, func(t timing) time.Duration { return t.empty })), map[string]float64{}
	for tree, statuses := range byTree {
		aims[tree] = 10*emptyTime + median(statuses)
	}
	hookTime := func(t timing) time.Duration { return t.hook }
	ofAim := func(t timing) time.Duration { return time.Duration(float64(t.hook) / aims[t.tree]) } // a second is the aim

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "\tcalls\tstops\tmedian ms\t99th ms\tmedian, times empty\t99th, times the aim\t")
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		some := byKind[kind]
		times, stops := each(some, hookTime), slices.DeleteFunc(slices.Clone(some), func(t timing) bool { return !t.stopped })
		fmt.Fprintf(table, "%s\t%d\t%d\t%.1f\t%.1f\t%.1f\t%.2f\t\n", kind, len(some), len(stops),
			1000*median(times), 1000*percentile(times, 99), median(times)/emptyTime, percentile(each(some, ofAim), 99))
	}
	must(b, table.Flush())
	slices.SortFunc(timings, func(x, y timing) int { return int(ofAim(y) - ofAim(x)) })
	for _, t := range timings[:min(*slowestShown, len(timings))] {
		fmt.Printf("%.1f ms for an aim of %.1f: %s %.200q\n", 1000*t.hook.Seconds(), 1000*aims[t.tree], t.call.Tool, fmt.Sprint(t.call.Input))
	}
	b.ReportMetric(1000*emptyTime, "ms/empty")
	b.ReportMetric(1000*median(slices.Concat(slices.Collect(maps.Values(byTree))...)), "ms/git-status")
	b.ReportMetric(percentile(each(timings, ofAim), 99), "p99-times-aim")
}

func each(timings []timing, part func(timing) time.Duration) (times []time.Duration) {
	for _, t := range timings {
		times = append(times, part(t))
	}
	return times
}
