package makefile_test

import (
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/taskfile"
	"github.com/bashrisk/bashrisk/internal/taskfile/makefile"
)

func plan(text string) []taskfile.Command {
	return makefile.Plan(taskfile.Host{
		Dir:    "/p",
		Read:   func(file string) (string, bool) { return text, file == "Makefile" },
		Exists: func(file string) bool { return file == "there" },
		Glob:   func(string) ([]string, bool) { return nil, true },
		Getenv: func(string) (string, bool) { return "", false },
		Spend:  func(int) {},
	}, makefile.Options{Files: []string{"Makefile"}}).Commands
}

var plans = map[string]string{
	"A = $(B)\nC := $(B)\nx:\nifdef A\n\ta\nendif\nifdef C\n\tc\nendif":                   "a",
	"x:\n\trm $(call notdir,a/b) $(call subst,c,d,c)$(call shell,u)":                      "u|rm b d${unknown_1}",
	"x:\n\t$(file >a/$(shell u),b)":                                                       "u|echo \"${unknown_1}\" >a/${unknown_2}",
	"A = $(B)\nC := $(B)\nB = 1\nB += 2\nB ?= 3\nx:\n\techo $(A)-${C} $$y":                "echo 1 2- $y",
	"x: b a.o | c\n\techo $@ $< $^\n%.o: %.c\n\tcc $< $*\nb: ; echo b # c":                "echo b # c|cc a.c a|echo x b b a.o c",
	"a:\n\ta\n.DEFAULT_GOAL := b\nb: there\n\tb\nthere:\n\tc":                             "b",
	"x:\nifdef A\n\ta\nelse ifneq '$(B)' ''\n\tb\nelse\n\tc\nendif":                       "c",
	"ifeq ($(shell u),1)\nA = 1\nendif\nx:\n\trm $(A)/b":                                  "u|rm ${unknown_1}/b|rm 1/b",
	"-include .env\nx:\n\trm $(A)/b":                                                      "rm ${unknown_1}/b",
	"define f\n@a $(1)\n\t-b $2\nendef\nx:\n\t$(call f,1,2)":                              "a 1|b 2",
	"define r\n$1:\n\trm $$@\nendef\nx: a b\n$(foreach n,a b,$(eval $(call r,$n)))":       "rm a|rm b",
	"S = a.c \\\n  b.c\nx:\n\trm $(S:.c=.o) $(addprefix d/,$(basename $(S))) \\\n\t  end": "rm a.o b.o d/a d/b \\\n  end",
	"x: A = 1\nx: y\n\ta $(A)\ny:\n\tb $(A)":                                              "b 1|a 1",
	"ifndef A\n$(error no A)\nendif\nx:\n\trm $(A)/b":                                     "",
	".RECIPEPREFIX = >\nx: ; a\n>b \\\n>c":                                                "a|b \\\nc",
	".ONESHELL:\nx:\n\tcd a\n\trm b":                                                      "cd a\nrm b",
	"A = $(A)\nx: x\n\ta $(A) $(dir $(abspath $(lastword $(MAKEFILE_LIST))))":             "a ${unknown_1} /p/",
}

func TestPlan(t *testing.T) {
	for text, want := range plans {
		var codes []string
		for _, command := range plan(text) {
			codes = append(codes, command.Code)
		}
		if got := strings.Join(codes, "|"); got != want {
			t.Errorf("%s\n got: %q\nwant: %q", text, got, want)
		}
	}
}

func FuzzPlan(f *testing.F) {
	for text := range plans {
		f.Add(text)
	}
	f.Add("include Makefile Makefile\n")
	f.Add("A := a\n" + strings.Repeat("A := $(A) $(A)\n", 64) + "x:\n\t$(foreach a,$(A),$(foreach b,$(A),$(A)))")
	f.Fuzz(func(t *testing.T, text string) {
		for _, command := range plan(text) {
			if !taskfile.IsKnown(command.Code) {
				t.Errorf("%q holds a stand-in", command.Code)
			}
		}
	})
}
