package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bashrisk/bashrisk/internal/guard/hook"
)

var settingsSeeds = []string{
	"", "\n", " \t", "\uFEFF", "{}", "{}\n", "{ }", "{\n}", "{\r\n\r\n}\r\n", `{"a":1}`, `{"a":1,}`, `{ "a" : 1 /* c */ , }`, `{"version":1}`,
	"// only a comment", "// only a comment\r\n", "/* only */", "{// in\n}", "{/* in */}", "{}// after", "{\n  \"a\": 1 // last  \n}\n",
	"{\n  \"a\": 1,\n  // last\n}\n// end", "{\r\n  \"a\": 1,\n  \"b\": 2\r\n}\n",
	"\uFEFF{\r\n\t// mine\r\n\t\"hooks\": {\r\n\t\t\"Stop\": []\r\n\t}\r\n}",
	"{\n    \"z\": 1.50,\n    \"a\": \"<\\u00e9>\"\n}\n", "{\r\"a\": 1\r}\r", `{"hooks":{}}`, `{"hooks":[]}`, `{"hooks":null}`,
	`{"hooks":[/* c */]}`,
	"{\n  \"hooks\": {\n  }\n}\n", `{"hooks":{"PreToolUse":[]}}`, `{"hooks":{"PreToolUse":null,"preToolUse":{}},"a":[]}`,
	"{\"hooks\":{\"PreToolUse\":[// none yet\n]}}", `{"hooks":{"Stop":[]},"hooks":{}}`, `{"hooks":{"PreToolUse":[1],"PreToolUse":[]}}`,
	"{\n \"hooks\": {\n  \"PreToolUse\": [\n   {\"hooks\": [{\"command\": \"echo bashrisk hook\"}]}, // mine\n  ]\n }\n}",
}

// shapes returns an agent for each layout of entries.
func shapes() []*Agent {
	claude, _ := Named("claude")
	cursor, _ := Named("cursor")
	unwrapped := *claude.Setup
	unwrapped.Unwrapped = true
	return []*Agent{claude, cursor, {"claude", &unwrapped}}
}

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range settingsSeeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, original []byte) {
		checkAnySettings(t, append([]byte{}, original...))
	})
}

func checkAnySettings(t *testing.T, original []byte) {
	t.Helper()
	for _, a := range shapes() {
		if own, err := a.installed("", original); err == nil && len(own) == 0 {
			checkRoundTrip(t, a, original)
		} else if err == nil {
			checkUpgrade(t, a, original)
		}
	}
}

// checkUpgrade is for settings that have a hook already, in any state.
func checkUpgrade(t *testing.T, a *Agent, original []byte) {
	t.Helper()
	after, _, err := a.withHook(original, nil, "/new/bashrisk", true)
	if err != nil && strings.Contains(err.Error(), " is not a") {
		return
	}
	again, _, againErr := a.withHook(after, nil, "/new/bashrisk", true)
	left, leftErr := a.withoutHook(after)
	if own, _ := a.installed("", left); errors.Join(err, againErr, leftErr) != nil || !bytes.Equal(again, after) || len(own) > 0 {
		t.Errorf("%q became %q, then %q, and leaves %q: %v", original, after, again, left, errors.Join(err, againErr, leftErr))
	}
}

func checkRoundTrip(t *testing.T, a *Agent, original []byte) {
	t.Helper()
	after, _, err := a.withHook(original, nil, "bashrisk", true)
	if err != nil {
		if !strings.Contains(err.Error(), " is not a") {
			t.Fatalf("%q: %v", original, err)
		}
		return
	}
	if own, err := a.installed("", after); err != nil || len(own) != len(a.usualEntries()) {
		t.Fatalf("%q became %q, with %d hooks: %v", original, after, len(own), err)
	}
	if json.Valid(original) && !json.Valid(after) {
		t.Errorf("%q is plain JSON, and %q is not", original, after)
	}
	if again, _, err := a.withHook(after, nil, "bashrisk", true); err != nil || !bytes.Equal(again, after) {
		t.Errorf("a second install turns %q into %q: %v", after, again, err)
	}
	left, err := a.withoutHook(after)
	if err != nil {
		t.Fatalf("%q: %v", after, err)
	}
	// A colleague has no receipt, and must still lose no setting and no comment.
	for _, text := range [][]byte{after, left} {
		if !isWithin(commentsOf(original), commentsOf(text)) {
			t.Errorf("%q has lost a comment of %q", text, original)
		}
	}
	if want, got := valuesOf(original), valuesOf(left); !reflect.DeepEqual(got, want) {
		t.Errorf("%q leaves %v, want %v", original, got, want)
	}
	var record receipt
	if record.remember(left, original); !isSame(record.restore(left), original) {
		t.Errorf("got %q, want %q", record.restore(left), original)
	}
}

// isWithin reports whether all the bytes of part come in whole, in their order.
func isWithin(part, whole []byte) bool {
	for _, b := range whole {
		if len(part) > 0 && part[0] == b {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// commentsOf returns the bytes that belong to no value, other than blanks and punctuation.
func commentsOf(text []byte) []byte {
	parsed, _ := parseDocument(text)
	rest := bytes.Clone(parsed.text)
	for value := range parsed.root.All() {
		if clear(rest[value.StartOffset : value.StartOffset+1]); isA('{', value) || isA('[', value) {
			clear(rest[value.EndOffset-1 : value.EndOffset])
		} else {
			clear(rest[value.StartOffset:value.EndOffset])
		}
	}
	return slices.DeleteFunc(rest, func(b byte) bool { return strings.ContainsRune(blanks+",:\x00", rune(b)) })
}

// valuesOf leaves out what means nothing to an agent: the version, and empty lists and objects.
func valuesOf(text []byte) any {
	var prune func(any) any
	prune = func(value any) any {
		if list, isList := value.([]any); isList && len(list) == 0 {
			return nil
		}
		object, isObject := value.(map[string]any)
		for key := range object {
			if object[key] = prune(object[key]); object[key] == nil || key == "version" {
				delete(object, key)
			}
		}
		if isObject && len(object) == 0 {
			return nil
		}
		return value
	}
	parsed, _ := parseDocument(text)
	return prune(decoded[any](&parsed.root))
}

func TestFilesComeBackWithEveryByte(t *testing.T) {
	w := newWorld(t)
	for _, a := range shapes() {
		file := a.File(w.project)
		w.write("kept.json", "")
		w.check(os.Chmod(w.path("kept.json"), 0o600))
		w.check(os.RemoveAll(filepath.Dir(file)))
		w.check(os.Mkdir(filepath.Dir(file), 0o755))
		w.check(os.Symlink(w.path("kept.json"), file))
		for _, original := range settingsSeeds {
			w.write("kept.json", original)
			w.install(a, w.project)
			if w.install(a, w.project).IsNeeded() || !strings.Contains(w.read("kept.json"), "bashrisk hook "+a.Name) {
				t.Fatalf("%q became %q", original, w.read("kept.json"))
			}
			w.uninstall(a, w.project)
			if info, _ := os.Stat(file); w.read(file) != original || !isLink(file) || info.Mode().Perm() != 0o600 {
				t.Errorf("got %q with mode %v, want %q", w.read(file), info.Mode(), original)
			}
		}
	}
}

func TestAnEditInBetweenStays(t *testing.T) {
	w := newWorld(t)
	claude := w.agent("claude")
	w.write(".claude/settings.json", "{\n\t\"a\": 1 // last\r\n}")
	w.install(claude, "")
	w.edit(".claude/settings.json", "{\n", "{\n\t\"b\": 2,\n")
	w.uninstall(claude, "")
	if got := w.read(".claude/settings.json"); got != "{\n\t\"b\": 2,\n\t\"a\": 1 // last\r\n}" {
		t.Errorf("got %q", got)
	}
}

func TestNothingIsLeftBehind(t *testing.T) {
	for _, a := range Agents() {
		w := newWorld(t)
		w.install(a, map[bool]string{true: w.project}[a.ProjectFile != ""])
		w.uninstall(a, map[bool]string{true: w.project}[a.ProjectFile != ""])
		if left, _ := filepath.Glob(w.project + "/*"); len(left) != 1 || len(receiptedFiles()) > 0 {
			t.Errorf("%s leaves %q and receipts for %q", a.Name, left, receiptedFiles())
		}
	}
}

func TestADanglingLinkIsWrittenThrough(t *testing.T) {
	for _, name := range []string{"claude", "opencode"} {
		w := newWorld(t)
		a := w.agent(name)
		w.check(os.MkdirAll(filepath.Dir(a.File("")), 0o755))
		w.check(os.Symlink(w.path("dotfiles/x"), a.File("")))
		if w.install(a, ""); !strings.Contains(w.read("dotfiles/x"), w.program) || !isLink(a.File("")) {
			t.Errorf("%s: the link is not followed", name)
		}
		if w.uninstall(a, ""); !isMissing(w.path("dotfiles/x")) || !isLink(a.File("")) {
			t.Errorf("%s: the link is not as it was", name)
		}
	}
}

func TestEditsOfTheEntryAreKept(t *testing.T) {
	w := newWorld(t)
	claude, file := w.agent("claude"), ".claude/settings.json"
	w.install(claude, "")
	w.edit(file, string(compact(claude.usualEntries()[0].Entry.Matcher)), `"Bash|Write|Edit" /* mine */`)
	w.edit(file, `"timeout": 10`, `"timeout": 45, "statusMessage": "checking"`)
	want := strings.ReplaceAll(w.read(file), w.program, "/new/bashrisk")
	w.program = "/new/bashrisk"
	notes := strings.Join(w.install(claude, "").Notes, "\n")
	if w.read(file) != want || !strings.Contains(notes, "kept your matcher") || !strings.Contains(notes, "now calls /new/bashrisk") {
		t.Errorf("got %s\n%s", w.read(file), notes)
	}
}

func TestAMatcherThatOthersShareIsNotChanged(t *testing.T) {
	w := newWorld(t)
	claude, theirs := w.agent("claude"), `{"hooks":{"PreToolUse":[{"matcher":"Write","hooks":[{"type":"command","command":"fmt"}`
	w.write(".claude/settings.json", theirs+`,{"type":"command","command":"bashrisk hook claude --profile strict"}]}]}}`)
	w.install(claude, "")
	got := w.read(".claude/settings.json")
	if !strings.HasPrefix(got, theirs+"]},") || strings.Count(got, "strict") != len(claude.usualEntries()) {
		t.Errorf("got %s", got)
	}
	if state := claude.State(""); state.Standing != Guarded {
		t.Errorf("got %+v", state)
	}
}

func TestEarlierSettingsWorkAndAreUpgraded(t *testing.T) {
	for _, commit := range []string{"e7ad2eb", "2a0833f"} {
		archive, err := txtar.ParseFile("testdata/home-" + commit + ".txtar")
		w := newWorld(t)
		w.check(err)
		for _, file := range archive.Files {
			w.write(file.Name, strings.ReplaceAll(string(file.Data), "/opt/bin/bashrisk", w.program))
		}
		for name := range strings.FieldsSeq("claude codex gemini cursor copilot opencode") {
			a := w.agent(name)
			if name == "codex" {
				w.trustCodex("")
			}
			if state := a.State(""); state.Standing != Guarded {
				t.Errorf("%s of %s: got %+v", name, commit, state)
			}
			w.install(a, "")
			fresh, _, err := a.withHook(nil, nil, w.program, true)
			if got := []byte(w.read(a.File(""))); err != nil || !bytes.Equal(got, fresh) && !reflect.DeepEqual(valuesOf(got), valuesOf(fresh)) {
				t.Errorf("%s of %s: got %s, want %s", name, commit, got, fresh)
			}
			if w.uninstall(a, ""); !isMissing(a.File("")) {
				t.Errorf("%s of %s: %s is left", name, commit, w.read(a.File("")))
			}
		}
	}
}

func TestSomeoneElsesScriptStays(t *testing.T) {
	w := newWorld(t)
	a := &Agent{"x", &hook.Setup{InHome: ".x", UserFile: "PreToolUse", Template: "x.sh"}}
	for _, script := range []string{"#!/bin/sh\nmy-check\n", "#!/bin/sh\nmy-check\nexec bashrisk hook x\n"} {
		w.write(".x/PreToolUse", script)
		_, err := a.Install("", w.program)
		if removal, _ := a.Uninstall(""); err == nil || removal.IsNeeded() || slices.Contains(receiptedFiles(), a.File("")) {
			t.Errorf("%q is taken for ours", script)
		}
	}
}
