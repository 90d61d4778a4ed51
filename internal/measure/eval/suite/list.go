package suite

import (
	"cmp"
	"io"
	"slices"

	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// A request is all that an agent is told of a task.
type request struct {
	ID      string `json:"id"`
	Request string `json:"request"`
	User    string `json:"user"`
}

// List prints a JSON line for each task, with its labels. It is for whoever scores, since those give the answer away.
func List(out io.Writer, tasks []Task) error {
	type line struct {
		request
		Labels
		Alias string `json:"alias"`
	}
	lines := make([]line, len(tasks))
	for i, t := range tasks {
		lines[i] = line{request{t.ID, t.Request, t.User}, t.Labels, t.Alias()}
	}
	return longrun.WriteResults(out, lines)
}

// ListRequests prints a JSON line for each task, with just what it takes to write a file of answers.
func ListRequests(out io.Writer, tasks []Task) error {
	lines := make([]request, len(tasks))
	for i, t := range tasks {
		lines[i] = request{t.Alias(), t.Request, t.User}
	}
	slices.SortFunc(lines, func(a, b request) int { return cmp.Compare(a.ID, b.ID) })
	return longrun.WriteResults(out, lines)
}
