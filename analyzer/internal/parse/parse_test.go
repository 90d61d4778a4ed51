package parse_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/internal/effecttest"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
)

// validBash passes `bash -n`. The interpreter has to see each `rm x` in it.
var validBash = []string{
	// Expansions that fail only when bash gets to them.
	`echo ${=a} ${~b} ${(k)c} ${+d} ${} ${a b} ${%} ${1a} ${a[1][2]} ${#a:-0} ${a@z} ${a~~} ${"a"}`,
	`echo "${${a%%.*}:-$(rm x)}"`,
	`echo ${(j:,:)$(rm x)} "${=a:-"b $(rm x)"}" ${a b '}'}`,
	"echo ${a b `rm x`}",
	`echo ${@:1:((n))} ${a:$b $c:$(rm x)} ${a:1:} ${a:} ${a:h:t} ${a: -1 ? 2 : 3 4}`,
	`echo ${ a } ${a[]} ${a[@]:1 2} ${@[1]}`,
	// Arithmetic.
	`echo $(( $a $op $(rm x) )) $(( )) $[ a b ] $(( 1.5 )) $(( 10#$a )) $(( "a" b 'c' )) $(( a[ ))`,
	`(( a b $(rm x) )); (( )); (( $a++ )); (( a${i} = 1 )); (( # ))`,
	`for (( i = 0 1; $a $op $(rm x); )); do rm x; done`,
	`echo $(( ${a} ${op} 1 )) $(( $(( a b )) + ${=c} ))`,
	// Subshells that look like arithmetic.
	`((rm x; rm x) | cat)`,
	`a=$((rm x) 2>&1) b=$((rm x) && (rm x))`,
	`((${a} b; rm x) )`,
	`a=(b $((c ./...); rm x))`,
	// Subscripts.
	`echo "${a[${b[0]}:${b[1]}]}" ${a[b c]} ${a[/b/$(rm x)]} ${a["b":'c']} ${a[b@c]:-$(rm x)}`,
	`a[b c]=1 a[--d]+=2 a[$(rm x):e]=3`,
	`a=([b c]=1 [d]+=2 [e]== [a-z]* [$(rm x) f])`,
	`a[b c] $(rm x)`,
	`a[1]=b rm x; a=(b c) rm x; a=(1)/2; a[1]=(b)`,
	`declare a[b:c]=1 d.e=2 f-g=$(rm x); export $a+=1 1=2 a[b`,
	`eval a=(b $(rm x)); alias a=(b)`,
	`a=$(rm x) export b=$(rm x)`,
	// let.
	"let a=1 # c\nrm x",
	"let 'a = 1' # c\nrm x",
	`let a=$b$op$(rm x) c=1.5 @; let; let a=1 2>/dev/null; let a=(1+2)*3`,
	// Backquotes.
	"a=`echo ${=b}; rm x`",
	"echo ${a//\"`rm x \\\\`\"/}",
	// Here-documents.
	"cat <<E\n${a b} $(rm x) $(( 1 2 ))\nE\nrm x",
	"cat <<$E\n$(rm x)\n$E\nrm x",
	"cat <<\"$E\" <<F\n'\n$E\n$(rm x)\nF\nrm x",
	"a=$(cat <<E\nb\nE); rm x",
	"a=$(cat <<E\nb\nE ); rm x",
	"sh <<E\nrm x",
	// Names that bash checks late.
	`$a() { :; }; "b"() { :; }; rm x`,
	"function a$b\n{ :; }; rm x",
	`a+() { rm x; }; a+`,
	`for "a" in b; do rm x; done`,
	// Others.
	`! ! rm x; time ! rm x`,
	"!\nrm x",
	`[[ $a =~ (b c)|')'d ]] || rm x`,
	`[[ $a =~ (^${b} ) ]] || [[ $a =~ (^"b" ) ]] || rm x`,
	`echo @(a|")") +()b; rm x`,
	"true # a \\\n# b \\\n# c \\\n# d \\\n# e \\\nrm x",
}

// lateErrors pass `bash -n` too, but hold code that does not parse when bash gets to it.
var lateErrors = []string{
	"a=`if`; rm x",
	"a=`rm x\n)`",
	"cat <<E\n$(rm x) ${a\nE\nrm x; echo }",
	"cat <<E\nit`s\nE\nrm x",
	"cat <<-E\n\t$(a\n\tE\nrm x",
	"cat <<E\n$(if) $(rm x)\nE\nrm x",
}

// places are where a statement can stand, each with the text after it.
var places = [][2]string{
	{"", ""},
	{"true\n\nif a; then\n", "\nfi"},
	{"f() {\n", "\n}; f"},
	{"case $a in\n(b|c) :;;\ndone)\n", "\n;; esac"},
	{"a=\"$(\n", "\n)\""},
	{"cat <<'D'; while\n(\nD\n[[ a &&\nb ]]; do\n", "\ndone"},
}

// inEveryPlace leaves out a document that only the end of the text closes.
func inEveryPlace(code string) []string {
	if strings.HasPrefix(code, "sh <<") {
		return []string{code}
	}
	var sources []string
	for _, place := range places {
		sources = append(sources, place[0]+code+place[1])
	}
	return sources
}

func TestValidBashParses(t *testing.T) {
	for _, code := range validBash {
		for _, source := range inEveryPlace(code) {
			if problems := parse.Recover(source, parse.Bash).Problems(); problems != nil {
				t.Errorf("%s\nas a script: %v", source, problems)
			}
			if problem := parse.Parse(source, parse.Bash, parse.AsBash).Problem; problem != nil {
				t.Errorf("%s\nas a command: %v", source, problem)
			}
		}
	}
}

func TestALateErrorRefusesACommandButNoScript(t *testing.T) {
	for _, code := range lateErrors {
		for _, source := range inEveryPlace(code) {
			if tree := parse.Recover(source, parse.Bash); tree.Problems() != nil || len(calls(tree, source, "rm")) != strings.Count(code, "rm x") {
				t.Errorf("%s\nas a script: %v", source, tree.Problems())
			}
			if parse.Parse(source, parse.Bash, parse.AsBash).Problem == nil {
				t.Errorf("%s\nas a command: no problem", source)
			}
		}
	}
}

func TestRepairsLoseNoCommand(t *testing.T) {
	for _, code := range validBash {
		source, want := code, []string(nil)
		for strings.Contains(source, "rm x") {
			name := "f" + strings.Repeat("i", len(want))
			source, want = strings.Replace(source, "rm x", "rm "+name, 1), append(want, "delete "+name)
		}
		got := strings.Split(strings.ReplaceAll(effecttest.Summary(effecttest.Run(source)), "may ", ""), "; ")
		for _, effect := range want {
			if !slices.Contains(got, effect) {
				t.Errorf("%s\ngot %q, without %q", source, got, effect)
			}
		}
	}
}

// bashAccepts only parses the source. Bash exits with 0 after some errors, so its messages count too.
func bashAccepts(t *testing.T, source string) bool {
	t.Helper()
	if exec.Command("bash", "-c", "((BASH_VERSINFO[0] * 10 + BASH_VERSINFO[1] >= 52))").Run() != nil {
		t.Skip("needs bash 5.2, the first to parse substitutions at once")
	}
	return slices.ContainsFunc([]string{"-O", "+O"}, func(sign string) bool {
		bash := exec.Command("bash", sign, "extglob", "-n")
		bash.Stdin, bash.Env = strings.NewReader(source), []string{}
		output, err := bash.CombinedOutput()
		return err == nil && !strings.Contains(string(output), "error") && !strings.Contains(string(output), "expected")
	})
}

func TestTablesConfirm(t *testing.T) {
	for _, code := range slices.Concat(validBash, lateErrors) {
		if !bashAccepts(t, code) {
			t.Errorf("bash refuses %s", code)
		}
	}
	for _, code := range brokenStatements {
		if bashAccepts(t, code) {
			t.Errorf("bash accepts %s", code)
		}
	}
}

func TestRepairsKeepValues(t *testing.T) {
	for source, want := range map[string]string{
		`declare -A a; k=b; a[$k:c d]=e; rm "${a["b":'c d']}"`: "delete e",
		`a=bcd; rm "e${a:1:}$(( ))"`:                           "delete e0",
		"let a=1+1 # two\nrm $a":                               "delete 2",
		`a=b; rm "${a c}"`:                                     "delete ${a c}",
		`a=(b c) sh -c 'rm "$a"'`:                              "delete (b c)",
	} {
		if got := effecttest.Summary(effecttest.Run(source)); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestCodeThatOnlyAnotherShellWouldRunIsNotHidden(t *testing.T) {
	for _, code := range []string{`sh -c '((rm x y))'`, `sh -c 'echo $[ a; rm x; ]'`, `eval 'a[; rm x; ]=1'`, `eval 'a[; rm x; ]'`} {
		got := effecttest.Summary(effecttest.Run(code))
		if !strings.Contains(got, "delete x") && !strings.Contains(got, "does not parse") {
			t.Errorf("%s: got %q", code, got)
		}
	}
}

func TestZshConstructsKeepTheirCommands(t *testing.T) {
	for _, code := range []string{
		`{ a } always { rm x }`, `repeat 2 rm x`, `repeat $(rm x) a`, `for a (x) rm $a`, `for a b in y x; do rm $b; done`,
		`foreach a (x); rm $a; end`, `() { rm $1 } x`, `echo ${a[1][$(rm x)]}`, `echo $a[(r)$(rm x)]`, `echo $(( 1 + abs($(rm x)) ))`,
		`for a in x; do; rm $a; done`, `a &|; rm x`, `if (( a )) { b } elif [[ $c ]] { d } else { rm x }`,
	} {
		got := effecttest.Summary(effecttest.Run("zsh -c '" + code + "'"))
		if !strings.Contains(got, "delete x") || strings.Contains(got, "does not parse") {
			t.Errorf("%s: got %q", code, got)
		}
	}
}

// calls returns the source of each call of a program, by way of its span.
func calls(tree *parse.Tree, source, program string) []string {
	var found []string
	syntax.Walk(tree.File, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == program {
			span := tree.Span(call.Pos(), call.End())
			found = append(found, source[span.Start:span.End])
		}
		return true
	})
	return found
}

func TestSpansAreInTheSource(t *testing.T) {
	want := []string{`keep ${=a} $(( b c ))`, `keep ${a[b c]}`, "keep"}
	clean := "((a) | b); " + strings.Join(want, "\n") + "\n"
	for _, source := range []string{clean, parse.ByteOrderMark + strings.ReplaceAll(clean, "\n", "\r\n")} {
		if got := calls(parse.Recover(source, parse.Bash), source, "keep"); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", source, got)
		}
	}
}
