package interp

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// The laws of states are checked against a tiny language that is both printed as
// shell and run here, on every path. A store is the real variables on one path.
type store struct {
	// m is inherited, so the interpreter does not know it.
	a, b, c, m string
	// list has each element followed by a comma.
	list string
}

type stores map[store]bool

func (s *store) variable(name byte) *string {
	return map[byte]*string{'a': &s.a, 'b': &s.b, 'c': &s.c, 'm': &s.m}[name]
}

// A fragment is shell text, and what it makes of a set of stores.
type fragment struct {
	text string
	run  func(stores) stores
}

// A predicate is a test, and whether it can give an answer in a store.
type predicate struct {
	text    string
	answers func(s store, answer bool) bool
}

func (p predicate) filter(all stores, answer bool) stores {
	kept := maps.Clone(all)
	maps.DeleteFunc(kept, func(s store, _ bool) bool { return !p.answers(s, answer) })
	return kept
}

type programs struct {
	*rand.Rand
	loops bool
}

func (g programs) pick(from string) byte { return from[g.IntN(len(from))] }

func (g programs) predicate() predicate {
	name, text := g.pick("abcm"), string(g.pick("012"))
	exactly := func(format string, holds func(string) bool) predicate {
		shell := strings.NewReplacer("NAME", string(name), "TEXT", text).Replace(format)
		return predicate{shell, func(s store, answer bool) bool { return holds(*s.variable(name)) == answer }}
	}
	switch g.IntN(7) {
	case 0:
		return exactly(`[ "$NAME" = TEXT ]`, func(v string) bool { return v == text })
	case 1:
		return exactly(`[[ $NAME != TEXT ]]`, func(v string) bool { return v != text })
	case 2:
		return exactly(`[ -n "$NAME" ]`, func(v string) bool { return v != "" })
	case 3:
		return exactly(`[[ $NAME == TEXT* ]]`, func(v string) bool { return strings.HasPrefix(v, text) })
	default:
		return predicate{"[ -t 0 ]", func(store, bool) bool { return true }}
	}
}

func (g programs) assignment() fragment {
	name, other, text := g.pick("abc"), g.pick("abc"), strings.TrimSpace(string(g.pick("012 ")))
	each := func(shell string, change func(*store)) fragment {
		return fragment{shell, func(all stores) stores {
			after := stores{}
			for s := range all {
				change(&s)
				after[s] = true
			}
			return after
		}}
	}
	switch g.IntN(9) {
	case 0:
		return each(fmt.Sprintf("%c=$%c", name, other), func(s *store) { *s.variable(name) = *s.variable(other) })
	case 1:
		return each(fmt.Sprintf("%c=${%c}%s", name, other, text), func(s *store) { *s.variable(name) = *s.variable(other) + text })
	case 2:
		return each(fmt.Sprintf("%c=${%c:-2}", name, other), func(s *store) {
			if *s.variable(name) = *s.variable(other); *s.variable(name) == "" {
				*s.variable(name) = "2"
			}
		})
	case 3:
		return each(fmt.Sprintf(`%c=$(echo "$%c")`, name, other), func(s *store) { *s.variable(name) = *s.variable(other) })
	case 4:
		if !g.loops {
			return each(fmt.Sprintf(`l+=("x$%c")`, other), func(s *store) { s.list += "x" + *s.variable(other) + "," })
		}
	}
	return each(fmt.Sprintf("%c=%s", name, text), func(s *store) { *s.variable(name) = text })
}

func (g programs) list(depth int) fragment {
	first, second := g.statement(depth), g.statement(depth)
	return fragment{first.text + "; " + second.text, func(all stores) stores { return second.run(first.run(all)) }}
}

func (g programs) statement(depth int) fragment {
	if depth == 0 || g.IntN(3) == 0 {
		return g.assignment()
	}
	test, body := g.predicate(), g.list(depth-1)
	if g.loops && g.IntN(3) == 0 {
		return loopOf(test, body)
	}
	other := g.statement(depth - 1)
	return fragment{"if " + test.text + "; then " + body.text + "; else " + other.text + "; fi", func(all stores) stores {
		after := body.run(test.filter(all, true))
		maps.Copy(after, other.run(test.filter(all, false)))
		return after
	}}
}

func loopOf(test predicate, body fragment) fragment {
	return fragment{"while " + test.text + "; do " + body.text + "; done", func(all stores) stores {
		after := stores{}
		for rounds := 0; rounds < 7 && len(all) < 100; rounds++ {
			maps.Copy(after, test.filter(all, false))
			all = body.run(test.filter(all, true))
		}
		return after
	}}
}

const prelude = "a=0 b=1 c= l=(); "

func initialStores() stores {
	all := stores{}
	for _, m := range []string{"", "0", "1", "2", "10"} {
		all[store{a: "0", b: "1", m: m}] = true
	}
	return all
}

func patternOf(words ...value.Word) string {
	var pattern strings.Builder
	for _, word := range words {
		for _, part := range word.Parts {
			if part.Kind == value.Hole {
				pattern.WriteString(".*")
			} else {
				pattern.WriteString(part.Text)
			}
		}
		pattern.WriteString(",")
	}
	return pattern.String()
}

// probed returns a pattern for each list of arguments that probe is expected to get, and whether those are a sample.
func probed(source string) (patterns []string, sampled bool) {
	probe := &command.Spec{Names: "probe", Handler: func(c *command.Call) {
		var words []value.Word
		for _, arg := range c.Args {
			words = append(words, arg.Word)
		}
		patterns = append(patterns, patternOf(words...))
	}}
	config := Config{Cwd: "/work", Programs: map[string]*command.Spec{"probe": probe}}
	prediction := Run(source, parse.Parse(source, parse.Bash, parse.AsBash), config)
	return patterns, slices.Contains(prediction.Assumptions, assumptionTable[combinationsSampled])
}

func TestAStateCoversEveryPathToIt(t *testing.T) {
	const seeds = 600
	checked, predicted, possible := 0, 0, 0
	for seed := range uint64(seeds) {
		g := programs{rand.New(rand.NewPCG(seed, 0)), seed%2 == 1}
		first, second := g.list(2), g.list(2)
		source := prelude + first.text + "; " + second.text + `; probe "v$a" "v$b" "v$c" "${l[@]}"`
		patterns, sampled := probed(source)
		if sampled {
			continue
		}
		checked++
		foreseen := regexp.MustCompile("^(" + strings.Join(patterns, "|") + ")$")
		calls := map[string]bool{}
		for s := range second.run(first.run(initialStores())) {
			call := "v" + s.a + ",v" + s.b + ",v" + s.c + "," + s.list
			if calls[call] = true; !foreseen.MatchString(call) {
				t.Fatalf("%s\ncan pass %s with m=%s, but the interpreter expects only %v", source, call, s.m, patterns)
			}
		}
		if !g.loops {
			predicted, possible = predicted+len(slices.Compact(slices.Sorted(slices.Values(patterns)))), possible+len(calls)
		}
	}
	t.Logf("%d programs checked; without loops, %d calls are predicted and %d are possible", checked, predicted, possible)
	if checked < seeds*9/10 || predicted > possible*11/10 {
		t.Error("too many programs are only sampled, or too many impossible calls are predicted")
	}
}

// textsOf returns a pattern for each word of a variable.
func (in *interp) textsOf(st *state, name string) []string {
	var patterns []string
	for _, word := range st.refine(in.lookupIn(st, name).first()) {
		patterns = append(patterns, patternOf(word))
	}
	return patterns
}

func TestOneMoreRoundAddsNothingToALoop(t *testing.T) {
	for seed := range uint64(300) {
		source := prelude + "{ " + programs{rand.New(rand.NewPCG(seed, 1)), true}.list(2).text + "; }"
		tree := parse.Parse(source, parse.Bash, parse.AsBash)
		in := newInterp(source, tree, Config{Cwd: "/work"})
		in.startWorld()
		start := in.merge(in.stmt(tree.File.Stmts[0]))
		in.inLoop(func() *state {
			step := func(head *state) *state { return in.round(head, true, []*syntax.Stmt{tree.File.Stmts[1]}) }
			head := in.settle(start, step(start), step)
			after := step(head)
			for _, name := range []string{"a", "b", "c"} {
				if after == nil {
					break
				}
				// A hole is spelled ".*", which only another hole matches.
				covered := regexp.MustCompile("^(" + strings.Join(in.textsOf(head, name), "|") + ")$")
				for _, text := range in.textsOf(after, name) {
					if !covered.MatchString(text) {
						t.Fatalf("%s\none more round gives %s the text %s, beyond %v", source, name, text, covered)
					}
				}
			}
			return head
		})
	}
}
