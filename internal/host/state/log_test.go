package state_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/internal/host/state"
)

func TestATornLineCostsNoOther(t *testing.T) {
	const torn = `{"version":1,"id":"a","comm`
	store := state.Store{Dir: t.TempDir()}
	joinedEarlier := torn + `{"version":1,"id":"b","verdict":"ask"}` + "\n"
	if err := os.WriteFile(store.LogFiles()[1], []byte(joinedEarlier+torn), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := store.Log(state.Entry{ID: "c", Verdict: "deny", Command: `echo '{"version":2}'`}, time.Now()); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(store.LogFiles()[1])
	if lines := strings.Split(string(data), "\n"); err != nil || len(lines) != 4 || !json.Valid([]byte(lines[2])) {
		t.Errorf("the new line does not stand alone: %s, %v", data, err)
	}
	ids := ""
	for entry, err := range store.Entries("") {
		if err != nil {
			t.Fatal(err)
		}
		ids += entry.ID
	}
	if ids != "cb" {
		t.Errorf("got the entries %q", ids)
	}
}
