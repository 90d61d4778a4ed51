package justfile_test

import (
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/taskfile"
	"github.com/bashrisk/bashrisk/internal/taskfile/justfile"
)

func plan(text string) taskfile.Plan {
	return justfile.Plan(taskfile.Host{
		Dir:    "/p",
		Read:   func(file string) (string, bool) { return text, file == "/p/justfile" },
		Exists: func(string) bool { return false },
		Getenv: func(string) (string, bool) { return "", false },
		Spend:  func(int) {},
	}, justfile.Options{File: "/p/justfile", Dir: "/p"})
}

var plans = map[string]string{
	"a := 'x' / b + \"z\" # c\nb := env('B', 'y')\n@r:\n  @rm {{ a }} {{{{b}}":             "rm x/yz {{b}}",
	"r: (s '1') s && t\n  r\n\n  -q \\\n   more\ns p='0' *q:\n  s {{p}}{{q}}\nt:\n  t":     "s 1|s 0|r|q \\\n more|t",
	"a := `u`\nb := if a == '' { '/' } else { 'c' }\nr:\n  rm {{b}} {{justfile_dir()}}":    "u|rm / /p|rm c /p",
	"a := if '1' != '1' { 'x' } else if 'a' == 'a' { 'y' } else { 'z' }\nr:\n  echo {{a}}": "echo y",
	"[windows]\nr:\n  del\n[unix]\nr:\n  #!/bin/sh\n  a\n  b":                              "#!/bin/sh\na\nb",
	"set shell := ['python3', '-c']\nr:\n  print(1)":                                       "'python3' '-c' 'print(1)'",
	"set default-script\nr:\n  cd a\n  rm b":                                               "cd a\nrm b",
	"r needed:\n  rm {{needed}}/a":                                                         "",
	"a := a\nr: r\n  rm {{a}}":                                                             "rm ${unknown_1}",
}

func TestPlan(t *testing.T) {
	for text, want := range plans {
		var codes []string
		for _, command := range plan(text).Commands {
			codes = append(codes, command.Code)
		}
		if got := strings.Join(codes, "|"); got != want {
			t.Errorf("%s\n got: %q\nwant: %q", text, got, want)
		}
	}
}

func TestACommandInALineOfUnknownFormIsNotPassedOver(t *testing.T) {
	for line, isCutShort := range map[string]bool{"new form a := `rm b`": true, "new form a := shell('rm b')": true, "unexport A": false} {
		if got := plan(line + "\nr:\n  a").CutShort; (got != "") != isCutShort {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func FuzzPlan(f *testing.F) {
	for text := range plans {
		f.Add(text)
	}
	f.Add("r a='x': (r a + a) (r a + 'y')\n  {{a}}")
	f.Fuzz(func(t *testing.T, text string) {
		for _, command := range plan(text).Commands {
			if !taskfile.IsKnown(command.Code) {
				t.Errorf("%q holds a stand-in", command.Code)
			}
		}
	})
}
