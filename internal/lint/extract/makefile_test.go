package extract

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tasks "github.com/bashrisk/bashrisk/internal/taskfile"
)

var makefiles = map[string]string{
	"A = a\nx: y z\n\t@-b $(A) $(B) $$c $@ $< $^":               "b a ${B} $c x y y z",
	"o/%.b: %.a\n\tc $< $@ $*":                                  "c stem.a o/stem.b stem",
	"a.o b.o: %.o: %.c\n\tc $< $@":                              "c a.c a.o",
	"x:\n\ta $(shell b) $(shell c) $(shell b)":                  "a value1 value2 value1",
	"x:\n\t$(foreach n,a b,\\\n\t  rm $n;)":                     "rm a;  rm b;",
	"ifeq ($(shell u),a)\nA = a\nelse\nA = b\nendif\nx: ; c $A": "c a ¦ c b",
	"A = /usr\nifneq ($A,/usr)\nx:\n\trm $A\nendif":             "rm A",
	"x:\nifdef A\n\ta $A\nelse\n\tb $A\nendif":                  "a A ¦ b ${A}",
	"ifdef A\nx: a\nelse\nx: b\nendif\n\tc $<":                  "c b",
	"x:\n\ta $(DESTDIR)/b $(DESTDIR)$(C)\n\tb $(DESTDIR)/*":     "a /b ${C} ¦ b ${DESTDIR}/*",
	"export A = a b\nB = b\nx:\n\tc $$A $$B":                    "export A='a b'\nc $A $B",
	"SHELL := env PATH=a bash\n.SHELLFLAGS = -ec\nx: ; a":       "#!/bin/bash\nset -e\na",
	"SHELL := $(shell which bash)\nx: ; a":                      "#!/bin/bash\na",
	".POSIX:\nx: ; a":                                           "set -e\na",
	"SHELL = python3\nx: ; a":                                   "",
	".include <bsd.prog.mk>\nx: ; rm ${A} ${.CURDIR}":           "rm A _CURDIR",
	"$(shell mkdir a)\nx: ; rm $(A)":                            "rm ${A}",
	"$(eval $(shell cat .env))\nx: ; rm $(A)":                   "rm A",
	"-include .env\nx: ; rm $(A)":                               "rm A",
	"$(shell n)_DIR = a\nx: ; rm $(A_DIR) $(B)":                 "rm A_DIR ${B}",
	"include Makefile\nx: ; a":                                  "a",
	".ONESHELL:\nx:\n\t@a\nifdef B\n\tb\nendif\n\t-c":           "a\nc ¦ a\nb\nc",
	"A := $(words $(B) a) $(firstword $(B) b)\nx: ; c $A":       "c 1 b",
	"none :=\nS := $(none) $(none)\nx: ; a $(subst $S,:,b c)":   "a b:c",
	"A := $(if $(B),b)\nx:\n\tc $A\n\ttest -n '$B'\n\tc $A":     "c ${A} ¦ test -n ''\"${B}\"'' ¦ c A",
}

func TestMakefile(t *testing.T) {
	for text, want := range makefiles {
		snippets := readInProject(t, readMakefile, "Makefile", text, ".env", "A=secret\n")
		if got := codeOf(snippets, "#!/bin/sh\n"); got != want {
			t.Errorf("%s\n got: %q\nwant: %q", text, got, want)
		}
	}
}

func TestMakefileCodeHasItsPlace(t *testing.T) {
	const text = "A = built\ndefine R\nr: ; made\nendef\n\nx: \\\n y ; first \\\n\tsecond\n\t@third $(A) $$b\n" +
		"$(eval $R)\n.RECIPEPREFIX = >\nz:\n>fourth \\\n>fifth\n"
	for code, want := range map[string]string{
		"first": "first", "second": "second", "third": "third", "fourth": "fourth", "fifth": "fifth",
		"built": "$(A)", "$b": "$$b", "made": "$(eval $R)",
	} {
		checkPlace(t, readMakefile, "Makefile", text, code, want)
	}
}

func TestAFixIsNotOfferedInsideAnExpansion(t *testing.T) {
	const macros = "DIR = a\nWIPE = cd a; rm -rf *\nx:\n\t"
	for line, want := range map[string]bool{"cd $(DIR); rm $$a": true, "$(WIPE)": false, "rm $(NONE)/*": false} {
		if got := readInProject(t, readMakefile, "Makefile", macros+line)[0].Escape != nil; got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestAnIncludeDoesNotLeadOutOfTheProject(t *testing.T) {
	outside := t.TempDir()
	root := filepath.Join(outside, "repo")
	file := filepath.Join(outside, "outside.mk")
	if err := errors.Join(
		os.MkdirAll(filepath.Join(root, ".git"), 0o700), os.WriteFile(file, []byte("A = private\n"), 0o600),
		os.Symlink(file, filepath.Join(root, "link.mk")),
	); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"../outside.mk", file, "link.mk"} {
		snippets, err := Reader(readMakefile).Snippets(filepath.Join(root, "Makefile"), "-include "+name+"\nx: ; rm $(A)\n")
		if got := codeOf(snippets, "#!/bin/sh\n"); err != nil || got != "rm A" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestAMakefileThatIsTooMuchWork(t *testing.T) {
	const text = "L := a b c d e f g h\nL := $L $L $L $L $L $L $L $L\n" +
		"B := $(foreach a,$L,$(foreach b,$L,$(foreach c,$L,$(foreach d,$L,))))\n"
	_, err := Reader(readMakefile).Snippets(filepath.Join(t.TempDir(), "Makefile"), text+"x: ; a\n")
	if !errors.Is(err, tasks.ErrTooMuchWork) {
		t.Errorf("got %v", err)
	}
	// As an include it is one that cannot be read.
	snippets := readInProject(t, readMakefile, "Makefile", "include a.mk\nx: ; rm $(A)\n", "a.mk", text)
	if got := codeOf(snippets, "#!/bin/sh\n"); got != "rm A" {
		t.Errorf("got %q", got)
	}
}

func TestWhatCountsAsAGuard(t *testing.T) {
	for guard, want := range map[string]bool{
		`test "$A"`: true, `[ -d "$A" ]`: true, `[ "x$A" != x ]`: true, `! test -z "$A"`: true, `[[ -n "$A" && -n "$B" ]]`: true,
		`test -n "$A" || (echo no; exit 1)`: true, `if [ -z "$B" -o -z "$A" ]; then exit 2; fi; echo`: true,
		`case "$A" in "") exit 1;; esac`: true, `set -e; test -n "$A"; b`: true, `if test -n "$A"; then b; else false; fi`: true,
		`test -n $A`: false, `test -z "$A"`: false, `test -n "$A/b"`: false, `test -n "$A"; b`: false, `test -n "$B" || echo "$A"`: false,
		`test -n "$A" || exit 0`: false, `test -n "$A" || test -n "$B"`: false, `if [ -n "$A" ]; then b; fi`: false,
	} {
		snippets := readInProject(t, readMakefile, "Makefile", "x:\n\t"+guard+"\n\trm $A")
		if got := codeOf(snippets[1:], "#!/bin/sh\n"); (got == "rm A") != want {
			t.Errorf("after %s: got %q", guard, got)
		}
	}
}

func FuzzMakefile(f *testing.F) {
	for text := range makefiles {
		f.Add(text)
	}
	fuzzPlaces(f, readMakefile)
}

func BenchmarkMakefile(b *testing.B) {
	var text strings.Builder
	for i := range 500 {
		fmt.Fprintf(&text, "ifdef V%d\nFLAGS += -v%[1]d\nendif\nt%[1]d: t%d\n\t$(CC) $(FLAGS) -o $@ $^\n\trm -f $(OUT)/$@.o\n", i, i+1)
	}
	file := filepath.Join(b.TempDir(), "Makefile")
	for b.Loop() {
		if snippets, err := Reader(readMakefile).Snippets(file, text.String()); err != nil || len(snippets) != 1000 {
			b.Fatal(len(snippets), err)
		}
	}
}
