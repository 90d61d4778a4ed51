package parse_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/internal/effecttest"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
)

// brokenStatements fail `bash -n`, each with one error.
var brokenStatements = []string{
	"echo a(b)", "echo (a; b", "echo >", "a | | b", "; a", "a &; b", "a=(b; c)", "f(a) b",
	"[[ a b c ]]", "[[ -f a ]",
	"if a; b; fi", "if a; then fi", "while a; do done", "g() { }", "( )",
	"for a b in c; do d; done", "for a in b; c; done", "case a in b c) d;; esac",
	"echo a(b) <<E\n(\nE", "a=$(b(c))", `echo "${a:-$(b(c))}"`,
}

// unclosedStatements take in the text after them, or end what is around them.
var unclosedStatements = []string{
	`echo "a`, `echo 'a`, "echo `a", "a=$(b", `echo "${a"`, "a=(b", `[[ $a == "b ]]`, `a=$(echo "b)`,
	"if a; then b", "while a; do b", "{ a", "( a", "case a in b) c", "a &&", "[[ a == ]]", "[[ -n ]]",
	"fi", "done", "}", "esac", "a )", "then a",
}

var blocks = [][2]string{
	{"f() {", "}"}, {"function f\n{", "}"}, {"if a; then", "fi"}, {"if a; then :; else", "fi"}, {"for a in b; do", "done"},
	{"while a; do", "done < b"}, {"(", ")"}, {"a | {", "}"}, {"case a in b)", ";; esac"},
}

// A script is made of calls of keep, with other statements among them.
type script struct {
	text   strings.Builder
	kept   []string
	others [][2]int
}

func (s *script) keep(indent string) {
	s.kept = append(s.kept, fmt.Sprintf(`keep "a %d" 'b' $c`, len(s.kept)))
	s.text.WriteString(indent + s.kept[len(s.kept)-1] + "\n")
}

func (s *script) add(indent, code string) {
	start := s.text.Len()
	s.text.WriteString(indent + code + "\n")
	s.others = append(s.others, [2]int{start, s.text.Len()})
	s.keep(indent)
}

func (s *script) grow(random *rand.Rand, indent string) {
	s.keep(indent)
	for range 1 + random.IntN(3) {
		switch choice := random.IntN(3); {
		case choice == 0:
			s.add(indent, brokenStatements[random.IntN(len(brokenStatements))])
		case choice == 1 && len(indent) < 3:
			block := blocks[random.IntN(len(blocks))]
			s.text.WriteString(indent + block[0] + "\n")
			s.grow(random, indent+"\t")
			s.text.WriteString(indent + block[1] + "\n")
		default:
			if code := validBash[random.IntN(len(validBash))]; !strings.HasPrefix(code, "sh <<") {
				s.text.WriteString(indent + code + "\n")
			}
		}
	}
}

func TestAnErrorCostsOnlyItsStatement(t *testing.T) {
	for seed := range uint64(500) {
		var s script
		s.grow(rand.New(rand.NewPCG(seed, 1)), "")
		source := s.text.String()
		tree := parse.Recover(source, parse.Bash)
		if got := calls(tree, source, "keep"); !slices.Equal(got, s.kept) || tree.Problem != nil || len(tree.Skipped) != len(s.others) {
			t.Fatalf("seed %d:\n%s\nkept %q\nproblems %v", seed, source, got, tree.Problems())
		}
		for i, problem := range tree.Skipped {
			if problem.Offset < s.others[i][0] || problem.Offset >= s.others[i][1] {
				t.Fatalf("seed %d:\n%s\n%v is outside %v", seed, source, problem, s.others[i])
			}
		}
	}
}

func TestWhatIsNotClosedCostsOnlyItself(t *testing.T) {
	for _, code := range unclosedStatements {
		for _, dialect := range []parse.Dialect{parse.Bash, parse.Zsh, parse.Bats} {
			var s script
			s.keep("")
			s.text.WriteString(map[parse.Dialect]string{parse.Bash: "f() {\n", parse.Zsh: "() {\n", parse.Bats: "@test 'f' {\n"}[dialect])
			s.keep("  ")
			if code == "a &&" {
				s.text.WriteString("  " + code + "\n")
			} else if code != "}" {
				s.add("  ", code)
			}
			s.text.WriteString("}\n")
			if code == "}" {
				s.add("", code)
			}
			s.keep("")
			source := s.text.String()
			tree := parse.Recover(source, dialect)
			if got := calls(tree, source, "keep"); !slices.Equal(got, s.kept) || tree.Problem != nil || len(tree.Skipped) != 1 {
				t.Errorf("dialect %d:\n%s\nkept %q\nproblems %v", dialect, source, got, tree.Problems())
			}
		}
	}
}

func TestTheBodyOutlivesItsHead(t *testing.T) {
	for _, source := range []string{
		"for a b in c; do keep; done", "if [[ a b c ]]; then keep; fi", "case a in b c) keep;; esac", "function a b { keep; }",
		"if [ \"$a = \"b\" ]; then\nkeep \"c\"\nfi",
	} {
		if tree := parse.Recover(source, parse.Bash); len(calls(tree, source, "keep")) != 1 || len(tree.Skipped) != 1 {
			t.Errorf("%s: %v", source, tree.Problems())
		}
	}
}

func TestACommandStopsAtItsError(t *testing.T) {
	for _, code := range brokenStatements {
		source := "keep\n" + code + "\nkeep"
		if tree := parse.Parse(source, parse.POSIX, parse.AsBash); tree.Problem == nil && tree.Dialect != parse.Zsh {
			t.Errorf("%s: no problem", code)
		} else if tree.Problem != nil && len(calls(tree, source, "keep")) != 1 {
			t.Errorf("%s: went on", code)
		}
	}
}

func TestBatsTests(t *testing.T) {
	const source = "@test it's one {\n keep\n}\n@test \"empty\" {\n}\n\t@test\t'{ b'\t{keep;}\n"
	if tree := parse.Recover(source, parse.Bash); tree.Problems() != nil || len(calls(tree, source, "keep")) != 2 {
		t.Errorf("got %v", tree.Problems())
	}
}

func repeated(start, middle, end string) string {
	return start + strings.Repeat(middle, (1<<18)/len(middle)) + end
}

// hostile returns scripts that would take quadratic time or worse without the bounds.
func hostile() map[string]string {
	return map[string]string{
		"errors":                   repeated("", "a(b)\n", ""),
		"errors after a long head": repeated("f() {\n", "a b\n", strings.Repeat("a(b)\n", 1000)+"}"),
		"repairs":                  repeated("", "echo ${=a}\n", ""),
		"repairs in one word":      repeated("echo ", "${=a}", ""),
		"quotes in one repair":     repeated("echo $((", `a "b" `, "))"),
		"unclosed expansions":      repeated("", "echo ${a\n", ""),
		"unclosed parentheses":     strings.Repeat("echo $((a\n", 100),
		"unclosed blocks":          strings.Repeat("if a; then\n", 400),
		"stray closers":            repeated("{ { a; ", "fi; ", ""),
		"documents":                repeated("a(b) ", "<<E ", "\n"),
		"blank lines":              repeated("[[ a(", "\n", "b"),
	}
}

func TestHostileInputEndsInAProblemOrATree(t *testing.T) {
	for name, source := range hostile() {
		tree := parse.Recover("keep\n"+source, parse.Bash)
		if len(tree.File.Stmts) == 0 || (len(tree.File.Stmts) == 1 && tree.Problem == nil) {
			t.Errorf("%s: %d statements, and %v", name, len(tree.File.Stmts), tree.Problem)
		}
	}
}

func BenchmarkHostile(b *testing.B) {
	for name, source := range hostile() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				parse.Recover(source, parse.Bash)
			}
		})
	}
}

func FuzzRecover(f *testing.F) {
	for i, code := range slices.Concat(validBash, lateErrors, brokenStatements, unclosedStatements) {
		f.Add(code, uint8(i))
	}
	f.Fuzz(func(t *testing.T, code string, choice uint8) {
		source := "keep\n" + code
		tree := parse.Recover(source, parse.Dialect(choice)%(parse.Bats+1))
		if got := calls(tree, source, "keep"); len(got) == 0 || got[0] != "keep" {
			t.Errorf("lost the statement before the code: %q", got)
		}
		stmts, comments, _ := tree.Outline()
		for _, span := range slices.Concat(stmts, comments) {
			if span.Start < 0 || span.Start > span.End || span.End > len(source) {
				t.Errorf("%v is outside the source", span)
			}
		}
		for _, problem := range tree.Problems() {
			if problem.Offset < 0 || problem.Offset > len(source) {
				t.Errorf("%v is outside the source", problem)
			}
		}
		if summary := effecttest.Summary(effecttest.Run(code)); strings.Contains(summary, "internal error") {
			t.Error(summary)
		}
	})
}
