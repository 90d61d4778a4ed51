package script_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/effecttest"
)

var update = flag.Bool("update", false, "rewrite the expected effects in testdata")

// A case in testdata is "$ " and a command, and then "=>" and its effects.
func casesIn(tb testing.TB, file string) (commands, wants []string) {
	tb.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		tb.Fatal(err)
	}
	for _, entry := range strings.Split("\n"+string(text), "\n$ ")[1:] {
		command, want, _ := strings.Cut(entry, "\n=>")
		commands, wants = append(commands, strings.TrimSpace(command)), append(wants, strings.TrimSpace(want))
	}
	return commands, wants
}

// seen leaves out the opaque effect that every program has.
func seen(command string) string {
	return effecttest.Summary(slices.DeleteFunc(effecttest.Run(command), func(e effect.Effect) bool {
		return e.Kind == effect.Opaque && e.Traits == 0 && strings.HasPrefix(e.Target.Name, "the code given to")
	}))
}

func TestPrograms(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		var updated strings.Builder
		commands, wants := casesIn(t, file)
		for i, command := range commands {
			got := seen(command)
			if got != wants[i] && !*update {
				t.Errorf("%s\n got: %s\nwant: %s", command, got, wants[i])
			}
			updated.WriteString("$ " + command + "\n" + strings.TrimSpace("=> "+got) + "\n")
		}
		if *update {
			if err := os.WriteFile(file, []byte(updated.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

var interpreters = []string{"python3", "node", "perl", "ruby", "php"}

func given(interpreter, code string) string {
	return interpreter + " <<'END_OF_CODE'\n" + code + "\nEND_OF_CODE"
}

func TestHostileProgramsEnd(t *testing.T) {
	pieces := []string{
		"(", "[{", "a.", "a=", "-", "a ", "x=x+x;", "if a:", "a if ", "f\"{", "`${", "\"#{", "<<A ", "/[", "s{", "lambda:", "a=>", "a=>a,",
		"for a in b ", "do ", "def f():f();f()\n", "x=[x,x];", "eval(x);", "a?", "sub ", "1,", "a.push(a);", "x=x+[1];", "<", "a[b]=",
	}
	for _, interpreter := range interpreters {
		for _, piece := range pieces {
			if got := seen(given(interpreter, `x="eval(x);eval(x)";`+strings.Repeat(piece, 3000))); strings.Contains(got, "internal") {
				t.Errorf("%s, %q: %s", interpreter, piece, got)
			}
		}
	}
}

func TestLimitsAreReported(t *testing.T) {
	if got := seen(given("python3", strings.Repeat("(", 1000))); !strings.Contains(got, "past-limit") {
		t.Errorf("got %s", got)
	}
}

func FuzzRun(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		commands, _ := casesIn(f, file)
		for _, command := range commands {
			_, code, _ := strings.Cut(command, "'")
			f.Add(strings.TrimSuffix(code, "'"))
		}
	}
	f.Fuzz(func(t *testing.T, code string) {
		for _, interpreter := range interpreters {
			if got := seen(given(interpreter, code)); strings.Contains(got, "internal") {
				t.Errorf("%s: %s", interpreter, got)
			}
		}
	})
}
