package hook_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
)

func TestASearchToolIsJudgedAsRipgrep(t *testing.T) {
	for _, c := range []struct{ tool, input, want string }{
		{"Grep", `{"pattern":"KEY","path":".env"}`, ""},
		{"Grep", `{"pattern":"KEY","path":".env","output_mode":"count"}`, ""},
		{"grep_search", `{"pattern":"KEY","names_only":true}`, ""},
		{"Grep", `{"pattern":"KEY","output_mode":"content","-i":true,"-A":2}`, "rg --hidden -i -A 2 -e KEY -- ."},
		{"Grep", `{"pattern":"a b","path":"~/c","glob":"d,.env","output_mode":"content"}`, "rg --hidden -g d -g .env -e 'a b' -- ~/c"},
		{"grep", `{"pattern":"KEY","paths":".env"}`, "rg --hidden -e KEY -- .env"},
		{"search_codebase", `{"queries":["a","b"]}`, "rg --hidden -i -e a -e b -- ."},
		{"grep_search", `{"query":"a","includePattern":".env","includeIgnoredFiles":true}`, "rg --hidden -i --no-ignore -g .env -e a -- ."},
		{"grep_search", `{"pattern":"PORT","include_pattern":".env"}`, "rg --hidden -i -C 50 -g .env -e PORT -- ."},
	} {
		var input hook.Object
		if err := json.Unmarshal([]byte(c.input), &input); err != nil {
			t.Fatal(err)
		}
		call := &guard.Call{Tool: c.tool}
		err := hook.ReadTool(call, input, "")
		if got := strings.Join(call.Readings, "\n"); got != c.want || errors.Is(err, hook.ErrNotJudged) != (c.want == "") {
			t.Errorf("%s %s: got %q (%v), want %q", c.tool, c.input, got, err, c.want)
		}
	}
}
