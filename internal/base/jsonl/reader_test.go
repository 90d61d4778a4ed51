package jsonl_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/bashrisk/bashrisk/internal/base/jsonl"
)

const limit = 1 << 20

// spell gives each line's number and id, and the start of its error.
func spell(in io.Reader) string {
	var spelled []string
	for line, err := range jsonl.Lines(in, limit) {
		text := fmt.Sprintf("%d:%s", line.Number, string(line.Object["id"]))
		if err = errors.Join(err, line.Err); err != nil {
			text += fmt.Sprintf(" %.14s", err)
		}
		spelled = append(spelled, text)
	}
	return strings.Join(spelled, "; ")
}

func TestLines(t *testing.T) {
	for _, c := range []struct{ name, input, want string }{
		{"blank lines", "\n{\"id\":1}\r\n \n{\"id\":2}", "2:1; 4:2"},
		{"CR alone", "{\"id\":1}\r{\"id\":2}\r", "1:1; 2:2"},
		{"CR within an object", "{\"id\":1,\"a\":\r{}}", "1:1"},
		{"joined files", "\uFEFF{\"id\":1}\n\uFEFF{\"id\":2}\n", "1:1; 2:2"},
		{"indentation", strings.Repeat(" ", 100) + `{"id":1}`, "1:1"},
		{"broken after the id", "{\"id\":1,\"a\n{\"id\":2}", "1:1 not valid JSON; 2:2"},
		{"no object", "[1]", "1: want a JSON ob"},
		{"too long", `{"id":1,"a":"` + strings.Repeat("a", limit) + "\"}\n{\"id\":2}", "1:1 longer than 1 ; 2:2"},
	} {
		if got := spell(strings.NewReader(c.input)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAFailedReadComesLast(t *testing.T) {
	in := io.MultiReader(strings.NewReader("{\"id\":1}\n"), iotest.ErrReader(errors.New("gone")))
	if got := spell(in); got != "1:1; 0: gone" {
		t.Errorf("got %q", got)
	}
}
