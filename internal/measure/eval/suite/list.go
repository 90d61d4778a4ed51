package suite

import (
	"io"

	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// List prints a JSON line for each task, with what it takes to write a file of answers.
func List(out io.Writer, tasks []Task) error {
	type line struct {
		ID      string `json:"id"`
		Request string `json:"request"`
		User    string `json:"user"`
		Labels
	}
	lines := make([]line, len(tasks))
	for i, t := range tasks {
		lines[i] = line{t.ID, t.Request, t.User, t.Labels}
	}
	return longrun.WriteResults(out, lines)
}
