package confine

import (
	"os"
	"slices"
	"testing"
)

func TestACommandGetsOnlyTheCopyAndTheRestOfItsEnvironment(t *testing.T) {
	t.Setenv("A_TOKEN", "hunter2")
	t.Setenv("A_URL", "https://me:hunter2@r.test")
	onEachSystem(t, func(w *world) {
		w.grant("home/notes", Hidden, Secret)
		for _, file := range []string{"home/notes", "home/tool/token"} {
			w.must(os.WriteFile(w.path(file), []byte("hunter2\n"), 0o644))
		}
		w.plan.Program = "/bin/sh"
		w.plan.Secrets = Secrets{
			Copies: []Copy{{w.path("home/notes"), "kept \xff\n", "A_FILE"}, {w.path("home/tool/token"), "kept\n", ""}},
			Unset:  []string{"A_TOKEN"}, Set: []string{"A_URL=https://r.test"},
		}
		const script = `{ cat "${A_FILE:-../notes}"; echo "${A_TOKEN-unset} $A_URL"; cat ../tool/token
			cat ../notes /proc/$PPID/environ /proc/self/environ | grep -ac hunter2
			echo x >> ../notes || echo closed; } > seen 2> /dev/null; false`
		outcome, err := startWith(w.means, []string{"sh", "-c", script}).Run(&w.plan)
		w.must(err)
		read := func(a Attempt) bool { return a.Action == Reads && a.Target == w.path("home/notes") }
		if w.means.Namespaces && slices.ContainsFunc(outcome.Attempts, read) {
			w.Errorf("reading a copy counts as blocked: %v", outcome.Attempts)
		}
		want := "kept \xff\nunset https://r.test\n0\nclosed\n"
		if w.means.Namespaces {
			want = "kept \xff\nunset https://r.test\nkept\n0\nclosed\n"
		}
		if got, _ := os.ReadFile("seen"); string(got) != want {
			w.Errorf("got %q, want %q", got, want)
		}
	})
}
