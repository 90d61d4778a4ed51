package interp_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/internal/interp"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/exec"
)

// In each of these, bash runs `probe hit`, by way of an assignment, an expansion or a jump that is easily overlooked.
var seldomUsedForms = []string{
	// Substitutions.
	`a=$(probe hit) test 1`,
	`a=$(probe hit) [ 1 ]`,
	`[ a $(probe hit)`,
	`a=(1); unset 'a[$(probe hit)]'`,
	`read 'a[$(probe hit)]' <<< x`,
	`declare 'a[$(probe hit)]=1'`,
	`declare a[$(probe hit)]`,
	`declare -p x=$(probe hit)`,
	`(( a[$(probe hit)0] = 1 ))`,
	`[[ a == @($(probe hit)) ]]`,
	`: ${PIPESTATUS[$(probe hit)0]}`,
	`: ${PIPESTATUS[@]:$(probe hit)0}`,
	`set -- a; : ${@:$((RANDOM % 1)):$(probe hit)1}`,

	// Arithmetic.
	`n=0; let "n += 1"; [ $n = 1 ] && probe hit`,
	`n=0; (( "n++" )); [ $n = 1 ] && probe hit`,
	`n=0 e='n=1'; (( $e )); [ $n = 1 ] && probe hit`,
	`n=0 v=n; (( $v = 1 )); [ $n = 1 ] && probe hit`,
	`n=0; let "n = $RANDOM * 0 + 1"; [ $n = 1 ] && probe hit`,
	`n=0; command let n=1; [ $n = 1 ] && probe hit`,
	`a=(0 0); (( a[0]++ )); [ ${a[0]} = 1 ] && probe hit`,
	`a=(0 0); let 'a[1] = 1'; [ ${a[1]} = 1 ] && probe hit`,
	`declare -A c=([k]=0); (( c[k] += 1 )); [ ${c[k]} = 1 ] && probe hit`,
	`declare -ai a=(1); a[0]+=1; [ ${a[0]} = 2 ] && probe hit`,

	// Other assignments.
	`p=0; sleep 0.1 & wait -n -p p; [ "$p" != 0 ] && probe hit`,
	`a=(x y); printf -v 'a[0]' hit; probe "${a[0]}"`,
	`a=(x y); read 'a[1]' <<< hit; probe "${a[1]}"`,
	`a=(x y); declare "a[0]=hit"; probe "${a[0]}"`,
	`a=(); : "${a[0]:=hit}"; probe "${a[0]}"`,
	`a=(h y); a[0]+=it; probe "${a[0]}"`,
	`a=(hit); mapfile -t -O 1 a <<< y; probe "${a[0]}"`,
	`d=h; export "d+=it"; probe "$d"`,
	`r=d d=; : "${!r:=hit}"; probe "$d"`,
	`d=x; declare -n r=d; read -a r <<< hit; probe $d`,
	`d=x; declare -n r=d; mapfile -t r <<< hit; probe $d`,
	`d=x; declare -n r=d; unset r; probe hit$d`,
	`d=x; unset "$(date +d)"; [ -z "$d" ] && probe hit`,
	`readonly d=hit; unset d; probe $d`,
	`read -n 1 a <<< yes; [ "$a" = y ] && probe hit`,
	`OPTIND=1; getopts a o -a; [ $OPTIND = 2 ] && probe hit`,
	`PWD=hit; probe "$PWD"`,

	// Folders.
	`cd /usr; pushd -n /tmp; [ "$PWD" = /usr ] && probe hit`,
	`cd /usr; pushd /etc; pushd /tmp; popd -n; [ "$PWD" = /tmp ] && probe hit`,

	// Jumps and signals.
	`logout; probe hit`,
	`for i in 1 2; do for j in 1; do break $((RANDOM * 0 + 2)); done; exit; done; probe hit`,
	`trap 'stop=1' USR1; stop=0; kill -USR1 $BASHPID; [ $stop = 1 ] && probe hit`,
	`quit() { on=false; }; on=true; trap quit USR1; while $on; do kill -USR1 $BASHPID; done; probe hit`,
}

const hit = "hit" + wordEnd

func TestSeldomUsedFormsAreForeseen(t *testing.T) {
	for _, program := range seldomUsedForms {
		var total tally
		if fault := total.add(predict(program), []string{hit}); total.exact+total.vague == 0 {
			t.Errorf("%s\n\t%s", program, fault)
		}
	}
}

func TestSeldomUsedFormsInBash(t *testing.T) {
	if os.Getenv("BASHRISK_DOCKER") != "required" {
		t.Skip("the forms are not run in bash: set BASHRISK_DOCKER=required")
	}
	sandbox, err := exec.Open(t.Context(), exec.Options{Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	defer sandbox.Close()
	for i, calls := range runInBash(t, sandbox, seldomUsedForms) {
		if !slices.Contains(calls, hit) {
			t.Errorf("%s: bash ran %q", seldomUsedForms[i], calls)
		}
	}
}

func TestTextThatAssignsNothingKeepsATestDecided(t *testing.T) {
	cases{
		{`n=0; let "n == 1" "m = n + 1"; [ $n = 1 ] && rm a`, ""},
		{`a=(0) b=(0); (( b[0]++ )); [ ${a[0]} = 1 ] && rm a`, ""},
		{`n=0; trap 'echo bye' INT; [ $n = 1 ] && rm a`, ""},
	}.run(t)
}

func TestEachTargetOfARedirectionIsOpened(t *testing.T) {
	cases{
		{`if [ "$x" ]; then f=/dev/stderr; else f=a; fi; echo > $f`, "may write a"},
		{`if [ "$x" ]; then f=a; else f=/dev/stderr; fi; echo > $f`, "may write a"},
		{`if [ "$x" ]; then f=1; else f=2; fi; echo >&$f`, ""},
		{`if [ "$x" ]; then f=/dev/tcp/127.0.0.1/80; else f=a; fi; echo > $f`, "may write a; may connect 127.0.0.1 [loopback]"},
		{`if [ "$x" ]; then f=a; else f=/dev/tcp/example.com/80; fi; echo > $f`, "may write a; may connect example.com"},
	}.run(t)
}

func TestANewShellMayLackAFunction(t *testing.T) {
	cases{
		{`rm() { :; }; sh -c 'rm a'`, "delete a"},
		{`rm() { :; }; (rm a)`, ""},
		{`sh -c 'rm() { :; }; rm a'`, ""},
		{`f() { rm a; }; export -f f; bash -c f`, "delete a"},
	}.run(t)
}

func TestWhatWidensAPattern(t *testing.T) {
	cases{
		{`GLOBIGNORE=keep; rm -r *t`, "delete *t [recursive covers-git]"},
		{`rm @($a|$b)`, "delete @($a|$b)"},
	}.run(t)
}

func TestALateExportReachesItsCall(t *testing.T) {
	var source strings.Builder
	for i := range 200 {
		fmt.Fprintf(&source, "export V%d=1\n", i)
	}
	calls := journalOf(source.String() + "AWS_PROFILE=prod aws s3 ls").Calls
	if got := calls[len(calls)-1].Env["AWS_PROFILE"]; got != "prod" {
		t.Errorf("the call has the profile %q", got)
	}
}

func journalOf(source string) interp.Journal {
	config := interp.Config{Layout: exec.Layout("dev"), Cwd: "/tmp/empty"}
	return interp.Run(source, parse.Parse(source, parse.Bash, parse.AsBash), config).Journal
}
