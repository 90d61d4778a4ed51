package batch_test

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/guard/batch"
	"github.com/bashrisk/bashrisk/rules"
)

func newChecker(tb testing.TB) *analyzer.Checker {
	tb.Helper()
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		tb.Fatal(err)
	}
	return checker
}

func TestEachLineIsAnsweredBeforeTheNextIsSent(t *testing.T) {
	checker := newChecker(t)
	requests, send := io.Pipe()
	receive, answers := io.Pipe()
	go func() {
		_, err := batch.Run(checker.Check, requests, answers)
		answers.CloseWithError(err)
	}()
	defer send.Close()
	lines := bufio.NewReader(receive)
	for _, exchange := range [][2]string{
		{`{"id":1,"command":"ls"}`, `{"id":1,"verdict":"allow"`},
		{`{"id":"long","command":"` + strings.Repeat("x", batch.MaxLine) + `"}`, `{"id":"long","verdict":"ask","error":"line 2: longer than`},
		{`{"id":[3],"command":"rm -rf /"}`, `{"id":[3],"verdict":"deny"`},
	} {
		if _, err := io.WriteString(send, exchange[0]+"\n"); err != nil {
			t.Fatal(err)
		}
		if got, err := lines.ReadString('\n'); err != nil || !strings.HasPrefix(got, exchange[1]) {
			t.Errorf("got %.200q, %v; want %s", got, err, exchange[1])
		}
	}
}

func TestLineEndingsAndEncodings(t *testing.T) {
	const first, second = `{"id":1,"command":"ls"}`, `{"id":2,"command":"rm a"}`
	answers := func(input string) string {
		var out strings.Builder
		if bad, err := batch.Run(newChecker(t).Check, strings.NewReader(input), &out); bad > 0 || err != nil {
			t.Errorf("%q: %d bad lines, %v", input, bad, err)
		}
		return out.String()
	}
	want := answers(first + "\n" + second + "\n")
	for name, input := range map[string]string{
		"no final newline": first + "\n" + second,
		"CRLF and blanks":  "\r\n" + first + "\r\n \r\n" + second + "\r\n",
		"CR":               first + "\r" + second + "\r",
		"UTF-16":           "\xff\xfe" + strings.Join(strings.Split(first+"\n"+second, ""), "\x00") + "\x00",
	} {
		if got := answers(input); got != want || strings.Count(got, "\n") != 2 {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func FuzzRun(f *testing.F) {
	checker := newChecker(f)
	f.Add(`{"id":"a","command":"rm $x","cwd":"b","env":{"x":"\u001b"}}` + "\r\n\n[1]\n{")
	f.Fuzz(func(t *testing.T, input string) {
		var out strings.Builder
		if _, err := batch.Run(checker.Check, strings.NewReader(input), &out); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(out.String()) {
			var answer struct{ Verdict, Error string }
			if err := json.Unmarshal([]byte(line), &answer); err != nil || answer.Verdict == "" || (answer.Error != "" && answer.Verdict != "ask") {
				t.Fatalf("got %q, %v", line, err)
			}
		}
	})
}
