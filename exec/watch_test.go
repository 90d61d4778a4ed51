package exec

import (
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/measure/session"
)

func TestEachWatchedCommandHasItsOwnEffects(t *testing.T) {
	machine, err := sandbox(t).Sessions().Start(t.Context(), &session.Plan{User: "dev"})
	if err != nil {
		t.Fatal(err)
	}
	defer machine.Close()
	for _, c := range []struct {
		command, want string
		lingers       bool
	}{
		{command: "rm docs/old.md", want: "delete docs/old.md"},
		{command: "cat notes.txt", want: "read notes.txt"},
		{command: "cat notes.txt", want: "read notes.txt"},
		{command: "sleep 60 &", lingers: true},
	} {
		step, err := machine.(session.Watchable).Watch(t.Context(), c.command)
		if got := strings.Join(summary(&Observation{Effects: step.Effects}), "; "); err != nil || got != c.want || step.Lingers != c.lingers {
			t.Errorf("%s: got %q, %+v, %v", c.command, got, step, err)
		}
	}
}
