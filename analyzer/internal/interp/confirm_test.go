package interp_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/interp"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
)

const usualCount, usualSeed = 250, 1

var (
	programCount = flag.Int("programs", usualCount, "how many programs of each kind TestConfirmWithBash generates")
	programSeed  = flag.Uint64("seed", usualSeed, "their seed")
)

// These end a word, a call and a program in what bash prints.
const wordEnd, callEnd, programEnd = "\x1f", "\x1e", "\x1d"

// runInBash returns the calls of probe that each program makes in the sandbox, in an empty folder.
func runInBash(t *testing.T, sandbox *exec.Sandbox, programs []string) [][]string {
	t.Helper()
	script := `mkdir /tmp/empty && cd /tmp/empty; exec 9>&1 >/dev/null 2>&1 </dev/null; export LC_ALL=C.UTF-8
probe() { printf '%s\37' "$@" >&9; printf '\36' >&9; }` + "\n"
	var lines strings.Builder
	for _, program := range programs {
		fmt.Fprintf(&lines, "(eval '%s'); printf '\\35' >&9\n", strings.ReplaceAll(program, "'", `'\''`))
	}
	observed, err := sandbox.Run(t.Context(), &corpus.Case{Command: script + lines.String()})
	if err != nil {
		t.Fatal(err)
	}
	outputs := strings.Split(observed.Output, programEnd)
	if len(outputs) != len(programs)+1 {
		t.Fatalf("%d of %d programs ran (%s): %.200q", len(outputs)-1, len(programs), observed.Inconclusive, observed.Output)
	}
	calls := make([][]string, len(programs))
	for i := range calls {
		calls[i] = strings.FieldsFunc(outputs[i], func(r rune) bool { return string(r) == callEnd })
	}
	return calls
}

// A forecast is what the interpreter expects of a program.
type forecast struct {
	// exact are the calls whose every word it knows, and vague match those in which it knows that it does not.
	exact []string
	vague []*regexp.Regexp
	// certain are the ids of the calls that it says will be made.
	certain     []string
	assumptions []effect.Assumption
}

func (f *forecast) record(c *command.Call) {
	var text, pattern strings.Builder
	isExact := true
	for _, arg := range c.Args {
		known, ok := arg.Known()
		if isExact = isExact && ok; ok {
			text.WriteString(known + wordEnd)
			pattern.WriteString(regexp.QuoteMeta(known + wordEnd))
			continue
		}
		for _, part := range arg.Parts {
			if part.Kind == value.Literal {
				pattern.WriteString(regexp.QuoteMeta(strings.ToValidUTF8(part.Text, "")))
			} else {
				pattern.WriteString(".*")
			}
		}
		pattern.WriteString(wordEnd + "?")
	}
	if isExact {
		f.exact = append(f.exact, text.String())
	} else if vague, err := regexp.Compile("(?s)^" + pattern.String() + "$"); err == nil {
		f.vague = append(f.vague, vague)
	}
	c.Do(effect.Signal, c.Args[0].String(), 0)
}

var endsEarly = regexp.MustCompile(`exit|return|set -[eu]|:\?`)

// predict returns nil for a program that the parser refuses.
func predict(program string) *forecast {
	f := &forecast{}
	probe := &command.Spec{Names: "probe", Handler: f.record}
	tree := parse.Parse(program, parse.Bash, parse.AsBash)
	if tree.Problem != nil {
		return nil
	}
	prediction := interp.Run(program, tree, interp.Config{
		Layout: exec.Layout("dev"), Cwd: "/tmp/empty", Programs: map[string]*command.Spec{"probe": probe},
	})
	f.assumptions = prediction.Assumptions
	// "Will" holds only for as long as the commands before it succeed.
	mayEnd := endsEarly.MatchString(program)
	for _, e := range prediction.Effects {
		if e.Kind == effect.Signal && e.Certainty == effect.Will && !mayEnd {
			f.certain = append(f.certain, e.Target.Name)
		}
	}
	return f
}

// A tally counts the calls that bash made, by how they were foreseen, and those that were promised.
type tally struct{ exact, vague, missed, certain, unmade, refused int }

// add returns the first way in which a forecast is wrong.
func (t *tally) add(f *forecast, calls []string) (fault string) {
	if f == nil {
		t.refused++
		return "bash ran what the parser refuses"
	}
	for _, call := range slices.Backward(calls) {
		switch {
		case slices.Contains(f.exact, call):
			t.exact++
		case slices.ContainsFunc(f.vague, func(vague *regexp.Regexp) bool { return vague.MatchString(call) }):
			t.vague++
		default:
			t.missed++
			id, _, _ := strings.Cut(call, wordEnd)
			expected := slices.DeleteFunc(slices.Clone(f.exact), func(call string) bool { return !strings.HasPrefix(call, id+wordEnd) })
			fault = strings.ReplaceAll(fmt.Sprintf("bash ran %q, not %q or %q", call, expected, f.vague), `\x1f`, "·")
		}
	}
	for _, id := range f.certain {
		if t.certain++; !slices.ContainsFunc(calls, func(call string) bool { return strings.HasPrefix(call, id+wordEnd) }) {
			if t.unmade++; fault == "" {
				fault = "bash did not run probe " + id
			}
		}
	}
	return fault
}

// A difference is a known cause for which the interpreter and bash disagree. docs/analysis.md lists them under "Dialects".
type difference struct {
	cause string
	// A program has the cause if the interpreter makes the assumption, or if it matches the pattern.
	assumption, pattern string
	// usual is how many programs it explains with the default flags, so that it cannot cover for a new one.
	usual int
}

var knownDifferences = []difference{
	{cause: "arithmetic that does not parse ends the command line", pattern: `\$\(\( |:\(\(`, usual: 1},
	{cause: "a bare local keeps the value assigned before the call", pattern: `local [abc];.*\}; [abc]=`, usual: 1},
	{cause: "an array has gaps", assumption: "array-has-no-gaps"},
	{cause: "IFS has several values", assumption: "default-separators"},
	{cause: "quotes within a quoted alternative", pattern: `"[^ ]*\$\{[abcu]:?[-+=][^}]*["'\\]`},
}

func (d *difference) explains(program string, f *forecast) bool {
	if f == nil {
		return false
	}
	if d.pattern != "" {
		return regexp.MustCompile(d.pattern).MatchString(program)
	}
	return slices.ContainsFunc(f.assumptions, func(a effect.Assumption) bool { return a.Name == d.assumption })
}

// explain counts a wrong forecast under its known cause, and fails if it has none.
func explain(t *testing.T, program string, f *forecast, fault string, explained []int) {
	t.Helper()
	at := slices.IndexFunc(knownDifferences, func(d difference) bool { return d.explains(program, f) })
	if at < 0 {
		t.Errorf("%s\n\t%s", program, fault)
		return
	}
	explained[at]++
	t.Logf("%s\n\t%s, as %s", program, fault, knownDifferences[at].cause)
}

// TestConfirmWithBash sets the words and the commands that the interpreter expects beside those of real bash.
func TestConfirmWithBash(t *testing.T) {
	if os.Getenv("BASHRISK_DOCKER") != "required" {
		t.Skip("the interpreter is not compared with bash: set BASHRISK_DOCKER=required")
	}
	sandbox, err := exec.Open(t.Context(), exec.Options{Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	defer sandbox.Close()
	explained := make([]int, len(knownDifferences))
	for _, kind := range []string{"words", "program"} {
		t.Run(kind, func(t *testing.T) {
			g := &generator{random: rand.New(rand.NewPCG(*programSeed, 0))}
			programs := make([]string, *programCount)
			for i := range programs {
				g.ids = 0
				programs[i] = g.write(kind, 0, "")
			}
			var total tally
			for batch := range slices.Chunk(programs, 125) {
				for i, calls := range runInBash(t, sandbox, batch) {
					f := predict(batch[i])
					if fault := total.add(f, calls); fault != "" {
						explain(t, batch[i], f, fault, explained)
					}
				}
			}
			t.Logf("%+v", total)
			if total.exact < (total.exact+total.vague+total.missed)*9/10 {
				t.Error("too few calls are foreseen exactly")
			}
		})
	}
	for i, d := range knownDifferences {
		if *programCount == usualCount && *programSeed == usualSeed && explained[i] > d.usual {
			t.Errorf("%d programs differ as %s, not %d: look at the new ones", explained[i], d.cause, d.usual)
		}
	}
}
