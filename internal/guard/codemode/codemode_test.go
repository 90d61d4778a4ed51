package codemode

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestCallsInJavaScript(t *testing.T) {
	for code, want := range map[string]string{
		`tools.exec_command({ yield_time_ms: f(1, {a: 2}), "cmd": 'a\'\u00e9\n' + "b", })`:                        "a'é\nb",
		"const dir = `src`, x = 1; const cmd = `ls ${dir}`\ntools.exec_command({cmd})":                            "ls src",
		"tools.apply_patch(['a', 'b',].join('\\n')); tools.apply_patch(String.raw`\\n`)":                          "a\nb\\n",
		"// tools.apply_patch('a')\ntext(\"tools.apply_patch('b')\") /* tools.apply_patch('c') */":                "",
		"let p = 'a'; p += b; tools.apply_patch(p); tools.apply_patch(`a${b}`); tools.apply_patch('a'.repeat(2))": "",
	} {
		got := ""
		calls, _ := Calls(code)
		for _, call := range calls {
			var cmd string
			_ = json.Unmarshal(call.Input["cmd"], &cmd) // it may have none
			got += call.Bare + cmd
		}
		if got != want {
			t.Errorf("%s: got %q", code, got)
		}
	}
}

func FuzzJavaScript(f *testing.F) {
	f.Add("const a = ['b'].join(`${c}`) + String.raw`\\n`; tools.exec_command({cmd: a, b: [{}], ...c}) /* d */")
	f.Fuzz(func(t *testing.T, code string) {
		if calls, _ := Calls(code); len(calls) > strings.Count(code, "tools") {
			t.Errorf("got %d calls", len(calls))
		}
	})
}
