package extract

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// readInProject writes files, given as a name and a text in turn, into a repository, and returns the snippets of the first.
func readInProject(t *testing.T, read Reader, files ...string) []Snippet {
	t.Helper()
	root := filepath.Join(t.TempDir(), "repo")
	files = append(files, ".git/HEAD", "")
	for i := 0; i < len(files); i += 2 {
		file := filepath.Join(root, files[i])
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	snippets, err := read.Snippets(filepath.Join(root, files[0]), files[1])
	if err != nil {
		t.Fatalf("%q: %v", files[1], err)
	}
	return snippets
}

// codeOf joins snippets with " ¦ ", each without the start that is usual for its kind of file.
// It leaves out the lines that let a variable be empty.
func codeOf(snippets []Snippet, usualStart string) string {
	var codes []string
	for _, s := range snippets {
		code := mayBeEmptyLine.ReplaceAllString(strings.TrimPrefix(s.Text, usualStart), "")
		codes = append(codes, strings.TrimSuffix(code, "\n"))
	}
	return strings.Join(codes, " ¦ ")
}

var mayBeEmptyLine = regexp.MustCompile(`(?m)^\[ -n "\$\{\w+-\}" \] \|\| export \w+=\n`)

// checkPlace demands that the last snippet with some code has it from a text of the file, however that is saved.
func checkPlace(t *testing.T, read Reader, name, text, code, want string) {
	t.Helper()
	for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
		got := "nowhere"
		for _, s := range readInProject(t, read, name, saved) {
			if at := strings.LastIndex(s.Text, code); at >= 0 {
				if start, end, ok := s.Locate(at, at+len(code)); ok && start == strings.LastIndex(saved, want) {
					got = saved[start:end]
				}
			}
		}
		if got != want {
			t.Errorf("%q: %q is at %q, want %q", saved, code, got, want)
		}
	}
}

var justfiles = map[string]string{
	"out := 'a' / 'b'\nr:\n  @rm {{out}} {{{{c}}\n  -b \\\n    c":   "rm a/b {{c}} ¦ b c",
	"r needed a='a' b='' *c:\n  d {{needed}} {{a}} {{b}} {{c}}":     "d needed a ${b} ${c}",
	"out := env('OUT', '')\nr:\n  rm '{{out}}'/a":                   "rm ''\"${OUT}\"''/a",
	"out := env('OUT')\nr:\n  rm {{out}}/a {{uuid()}}":              "rm value1/a value2",
	"r d='':\n  rm {{d}}/a\n  test -n '{{d}}'\n  rm {{d}}/b":        "rm ${d}/a ¦ test -n ''\"${d}\"'' ¦ rm d/b",
	"r d='': (s d)\n  rm {{d}}/a\ns e:\n  test -n \"{{e}}\"":        "rm d/a ¦ test -n \"e\"",
	"r d='':\n  rm {{ if d == '' { 'a' } else { d } }}/b":           "rm a/b",
	"r:\n  rm {{ if os() == 'linux' { 'a' } else { 'b' } }}":        "rm a ¦ rm b",
	"export A := 'a b'\nB := 'b'\nr $c='c':\n  rm $A $B $c":         "export A='a b'\nexport c='c'\nrm $A $B $c",
	"set positional-arguments\nr a b='c':\n  rm $1 $2":              "set -- 'a' 'c'\nrm $1 $2",
	"set dotenv-load\nr:\n  rm $A $HOME":                            ": \"${A:?}\"\nrm $A $HOME",
	"r:\n  rm {{justfile_directory()}}/a":                           "export CURDIR=\"${PWD}\"\nrm ${CURDIR+\"$CURDIR\"}/a",
	"a := `b c` # `d`\n":                                            "b c",
	"r:\n  #!/usr/bin/env -S bash -e\n  a\n\n    b":                 "#!/bin/bash\nset -e\n#!/usr/bin/env -S bash -e\na\n  b",
	"[script]\nr:\n  a\n  b":                                        "#!/bin/sh\nset -e\nset -u\na\nb",
	"set shell := ['bash', '-c']\nr:\n  a":                          "#!/bin/bash\na",
	"set shell := ['nu', '-c']\nr:\n  a\ns:\n  #!/bin/python3\n  b": "",
	"[windows]\nr:\n  a":                                            "",
	"import 'more.just'\nr:\n  rm {{imported}}":                     "rm there",
}

func TestJustfile(t *testing.T) {
	for text, want := range justfiles {
		snippets := readInProject(t, readJustfile, "justfile", text, "more.just", "imported := 'there'\nother:\n  b\n")
		if got := codeOf(snippets, "#!/bin/sh\nset -u\n"); got != want {
			t.Errorf("%s\n got: %q\nwant: %q", text, got, want)
		}
	}
}

func TestJustfileCodeHasItsPlace(t *testing.T) {
	const text = "v := `first`\nout := 'built'\n\nr:\n  @a \\\n    second {{ out }}\n\ns:\n  #!/bin/sh\n\n  third\n"
	for code, want := range map[string]string{"first": "first", "second": "second", "built": "{{ out }}", "third": "third"} {
		checkPlace(t, readJustfile, "justfile", text, code, want)
	}
}

func FuzzJustfile(f *testing.F) {
	for text := range justfiles {
		f.Add(text)
	}
	fuzzPlaces(f, readJustfile)
}

// fuzzPlaces demands that each byte of code is made up, or has a place in the file.
func fuzzPlaces(f *testing.F, read Reader) {
	f.Helper()
	file := filepath.Join(f.TempDir(), "Makefile")
	f.Fuzz(func(t *testing.T, text string) {
		snippets, _ := read.Snippets(file, text)
		for _, s := range snippets {
			if len(s.places) != len(s.Text) {
				t.Fatalf("%q has %d places", s.Text, len(s.places))
			}
			for _, at := range s.places {
				if at != nowhere && (at.start < 0 || at.start > at.end || int(at.end) > len(text)) {
					t.Fatalf("%q has a byte at %v", s.Text, at)
				}
			}
		}
	})
}
