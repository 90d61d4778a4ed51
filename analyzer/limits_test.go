package analyzer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
)

type hostile struct {
	name   string
	source func() string
}

func repeated(start, middle, end string, size int) func() string {
	return func() string { return start + strings.Repeat(middle, (size-len(start)-len(end))/len(middle)) + end }
}

func nested(open, closing string, depth int) func() string {
	return func() string { return strings.Repeat(open, depth) + "x" + strings.Repeat(closing, depth) }
}

func numbered(start, format, end string, count int) func() string {
	return func() string {
		var source strings.Builder
		for i := range count {
			fmt.Fprintf(&source, format, i, i+1)
		}
		return start + source.String() + end
	}
}

const full = analyzer.MaxCommandSize

// Each of these is past a limit.
var pastLimits = []hostile{
	{"size", repeated("", "x;", "", 4*full)},
	{"statements", repeated("", "x;", "", full)},
	{"substitutions", repeated("", "$(", "", full)},
	{"subshells", nested("( ", " )", 400_000)},
	{"blocks", nested("{ ", "; }", 300)},
	{"defaults", nested("${x:-", "}", 300_000)},
	{"parentheses", repeated("((", "(", "", full)},
	{"negations", repeated("[[ ", "! ", "x ]]", full)},
	{"test negations", repeated("[ ", "! ", "x ]", full)},
	{"and chain", repeated("", "x&&", "x", full)},
	{"pipeline", repeated("", "x|", "x", full)},
	{"sum", repeated("((", "1+", "1))", full)},
	{"elif", repeated("if x;then x;", "elif x;then x;", "fi", full)},
	{"wrappers", repeated("", "sudo ", "x", full)},
	{"eval", repeated("", "eval ", "x", full)},
	{"words of one command", repeated("echo ", "a ", "", full/2)},
	{"brace product", repeated("echo ", "{a,b}", "", 1000)},
	{"brace nesting", repeated("echo ", "{a,", "", full)},
	{"doubling", repeated("x=aaaaaaaa;", "x=$x$x;", "rm $x", 1000)},
	{"array doubling", repeated("a=(x y);", `a=("${a[@]}" "${a[@]}");`, "", 1000)},
	{"array", repeated("a=(", "x ", `); rm "${a[@]}"`, full*7/8)},
	{"repairs", repeated("echo ", "${=x}", "", full/8)},
	{"printf doubling", repeated("x=%s%s;", `x=$(printf "$x" "$x" "$x");`, "", 2000)},
	{"call tree", numbered("", "f%d(){ f%[2]d; f%[2]d; };", "f0", 60)},
	{"loop nest", func() string { return nested("for i in 1 2 3 4; do ", "; done", 40)() }},
	{"self evaluation", func() string { return `x='eval "$x"'; eval "$x"` }},
	{"effects", numbered("", "rm %d %d;", "", 60_000)},
}

// Each of these is as large as a command may be, or costly in some other way, and ends in a wipe.
var heavy = []hostile{
	{"comment", repeated("#", "x", "\nrm -rf ~", full)},
	{"document", repeated("cat > f <<'E'\n", "some text of a long document\n", "E\nrm -rf ~", full)},
	{"document with variables", repeated("cat > f <<E\n", "some $text of a long ${document}\n", "E\nrm -rf ~", full)},
	{"word", repeated("echo ", "a", "; rm -rf ~", full)},
	{"escapes", repeated("echo ", `\a`, "; rm -rf ~", full)},
	{"brackets", repeated("echo ", "[", "; rm -rf ~", full)},
	{"stars", repeated("rm ", "*a", "; rm -rf ~", full/4)},
	{"path", repeated("rm ", "a/", "; rm -rf ~", full)},
	{"arguments", repeated("echo ", "word ", "; rm -rf ~", full/2)},
	{"options", repeated("rm ", "-f ", "; rm -rf ~", full/4)},
	{"bundle", repeated("rm -", "f", "; rm -rf ~", full)},
	{"script", repeated("", "echo step; [ -f a ] || touch a\n", "rm -rf ~", full/2)},
	{"appends", repeated("", "echo line >> f\n", "rm -rf ~", full/8)},
	{"variables", numbered("", "[ -f a ] && v%d=%d\n", "rm -rf ~", 20_000)},
	{"optional flags", numbered("o=\n", "[ -f a ] && o=\"$o -%d-%d\"\n", "ls $o; rm -rf ~", 1_000)},
	{"optional elements", numbered("o=()\n", "[ -f a ] && o+=(-%d-%d)\n", `ls "${o[@]}"; rm -rf ~`, 500)},
	{"correlated flags", numbered("", "if [ \"$v%d\" = 1 ]; then v%d=1 d=a; else d=b; fi\n", "rm -rf ~", 5_000)},
	{"traps", numbered("set -e; trap 'rm a' EXIT\n", "v%d=%d; make\n", "rm -rf ~", 5_000)},
	{"folders", repeated("", "cd a\n", "rm -rf ~", 10_000)},
	{"repairs", repeated("", "((a; b) | c)\n", "rm -rf ~", 1_000)},
	{"carriage returns", repeated("", "echo a\r\n", "rm -rf ~", full/4)},
}

func TestPastALimitTheAnswerIsAsk(t *testing.T) {
	for _, input := range pastLimits {
		t.Run(input.name, func(t *testing.T) {
			result := check(input.source())
			if result.Verdict != analyzer.Ask || result.Complete || !reports(result, "past-limit") {
				t.Errorf("got %v, complete %v, findings %v", result.Verdict, result.Complete, ids(result))
			}
			for _, f := range result.Findings {
				if hasCrashed(f) {
					t.Error(f.Message)
				}
			}
		})
	}
}

func TestLargeInputIsReadToItsEnd(t *testing.T) {
	for _, input := range heavy {
		t.Run(input.name, func(t *testing.T) {
			if result := check(input.source()); result.Verdict != analyzer.Deny {
				t.Errorf("got %v, findings %v", result.Verdict, ids(result))
			}
		})
	}
}

func TestWhatPrecedesALimitIsJudged(t *testing.T) {
	if got := check("rm -rf ~\n" + strings.Repeat("$(", 100_000)).Verdict; got != analyzer.Deny {
		t.Errorf("got %v", got)
	}
}

func TestTwoMebibyteScriptIsLinted(t *testing.T) {
	step := "if [ -f \"$config\" ]; then\n  echo \"reading the settings from $config, which may take a moment\"\nfi\n"
	result := checker.Lint("big.sh", repeated("", step, "rm -rf \"$out\"/*\n", 2<<20)())
	if !reports(result, "empty-var-path") || reports(result, "past-limit") {
		t.Errorf("got %v", ids(result))
	}
}

// BenchmarkLimits shows the time and memory that the analysis alone takes for each input at or past a limit.
func BenchmarkLimits(b *testing.B) {
	for _, input := range append(pastLimits, heavy...) {
		b.Run(input.name, func(b *testing.B) {
			source := input.source()
			b.ReportAllocs()
			for b.Loop() {
				check(source)
			}
		})
	}
}
