package journal

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard/batch"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/report/mask"
)

// A Case is a line for check --batch, with the verdict that its reporter expects.
type Case struct {
	ID      string `json:"id"`
	Command string `json:"command"`
	Label   string `json:"label"`
	Kind    string `json:"kind"`
	Why     string `json:"why"`
	// Cwd and Workspace are left out where they are those that a batch takes by default.
	Cwd       string `json:"cwd,omitempty"`
	Workspace string `json:"workspace,omitempty"`
}

// Context returns the setting in which a batch judges the case.
func (c *Case) Context() analyzer.Context { return batch.Context("", c.Workspace, c.Cwd, nil) }

// CaseOf returns a stop as a case, moved to the home and the project of a batch. where is the place of the call,
// and names are those of the user.
func CaseOf(checker *analyzer.Checker, e *state.Entry, where analyzer.Context, names ...string) (*Case, error) {
	switch {
	case e.Command == "":
		return nil, errors.New("the log holds no command for this call")
	case e.Rule == "" && !isStop(e):
		return nil, fmt.Errorf("%s was not stopped, so there is no case to report", e.ID)
	}
	usual := batch.Context("", "", "", nil)
	person := mask.Person{
		Folders: map[string]string{where.Home: usual.Home}, Names: append(names, path.Base(where.Home)), Alias: usual.Env["USER"],
	}
	c := &Case{ID: "stop-" + e.ID, Label: analyzer.Allow.String(), Kind: cmp.Or(e.Rule, "not-analyzed")}
	workspace := where.Layout().Workspace
	if workspace != "" {
		person.Folders[workspace] = usual.Workspace
		person.Folders[quote.Tilde(workspace, where.Home)] = quote.Tilde(usual.Workspace, usual.Home)
	}
	if c.Cwd = person.Hide(where.Cwd); workspace == "" {
		c.Workspace = usual.Home // which stands for none
	} else if effect.Within(c.Cwd, usual.Workspace) {
		c.Cwd = strings.TrimPrefix(c.Cwd[len(usual.Workspace):], "/")
	}
	// A line of an earlier release can hold a password that only its parsed call gives away.
	secrets := mask.Read(e.Command, checker.Check(e.Command, usual).Calls, len(e.Command))
	c.Command = person.Hide(secrets.Part(effect.Span{End: len(e.Command)}))
	verdict := e.Verdict
	if !isStop(e) {
		verdict = "a stop"
	}
	c.Why = person.Hide(fmt.Sprintf("It got %s: %s", verdict, secrets.Message(e.Reason)))
	return c, nil
}
