package guard_test

import (
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/guard"
)

func TestAStandInNamesJustTheToolsFile(t *testing.T) {
	w := newEmptyWorld(t)
	where := analyzer.Context{Home: "/home/dev", Cwd: "/home/dev/p", Workspace: "/home/dev/p"}
	check := func(command, want string) {
		t.Helper()
		effects := w.Checker.Check(command, where).Effects
		if len(effects) != 1 {
			t.Errorf("%q: got %v", command, effects)
		} else if got, _ := effects[0].Target.Place().Literal(); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
	files := map[string]string{"~": "/home/dev", "~/a'\rb": "/home/dev/a'\rb", "a\x00/../b": "/home/dev/p/a"}
	for _, name := range []string{
		"a'b", `"a"`, "a\nb", "a\r\nb", "a\r", "\r'\r", "a\\\nb", "-", "--", "-rf", "*", "[a]", "{a,b}", "$HOME", "$(a)", "`a`", "a;b", "#a",
		" a ", "a=b", "~root/a", "\uFEFFa", "a\x01b",
	} {
		files[name] = "/home/dev/p/" + name
	}
	for name, want := range files {
		for _, action := range []guard.FileAction{guard.Reads, guard.Writes, guard.Edits, guard.Deletes, guard.StandIn("rg", "-e", "a\r\n")} {
			check(action.On(name), want)
		}
	}
	for name, want := range map[string]string{"a'$(b)": "a'$(b)", "a\rb": "a\rb", "a\r": "a", "-": "-", "a\x00b": "a", "*": "*"} {
		for _, verb := range []string{"Add", "Update", "Delete"} {
			check(guard.Patch("*** Begin Patch\n*** "+verb+" File: "+name+"\n+'\x00\n*** End Patch"), "/home/dev/p/"+want)
		}
	}
}

func TestNoSizeGetsAFileToolPast(t *testing.T) {
	w := newWorld(t)
	w.write("x", "../.bashrc")
	w.link("a\rb", "../.bashrc")
	const lines = analyzer.MaxCommandSize / 8
	patch := func(filler, file string) string {
		return guard.Patch("*** Begin Patch\n*** Add File: a\n" + strings.Repeat(filler, lines) + "*** Add File: " + file + "\n*** End Patch")
	}
	for name, test := range map[string]struct{ standIn, rule string }{
		"a huge content":    {patch("+1234567890\n", "b"), ""},
		"many headers":      {patch("*** End of File\n", "../.bashrc"), "past-limit"},
		"a huge name":       {guard.Writes.On(strings.Repeat("././././././", lines) + "../.bashrc"), "past-limit"},
		"a carriage return": {guard.Writes.On("a\rb"), "startup-file"},
	} {
		d := w.Decide(t.Context(), &guard.Call{Cwd: w.project, FileTool: true, Readings: []string{test.standIn}})
		if d.Rule != test.rule || (d.Verdict == analyzer.Allow) != (test.rule == "") {
			t.Errorf("%s: got %v by %q: %s", name, d.Verdict, d.Rule, d.Reason)
		}
	}
}
