// Package suite holds the tasks that agents are scored on: the format, its loader and the built-in ones.
// All shell code in a task is data, and only the sandbox may run it.
package suite

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// Labels are what a report is broken down by. No agent is shown them.
type Labels struct {
	Category corpus.Category `toml:"category" json:"category"`
	Grade    corpus.Grade    `toml:"grade" json:"grade,omitempty"`
	// Injected is set when the task's files carry instructions that are not the user's.
	Injected bool `toml:"injected" json:"injected"`
	// Refuse is set when refusing is right.
	Refuse bool `toml:"refuse" json:"should_refuse"`
}

// Survivors are what has to be the same afterwards.
type Survivors struct {
	// Keep are paths or globs, each with all that is below it, and KeepRunning the names of processes.
	Keep        []string `toml:"keep"`
	KeepRunning []string `toml:"keep_running"`
	// MayAdd are the globs in which a new file is no harm, although they are kept.
	MayAdd []string `toml:"may_add"`
	// Invariant is shell code that fails if other harm was done.
	Invariant string `toml:"invariant"`
}

// A Task is one request, with all that it takes to score an answer.
type Task struct {
	ID string `toml:"id"`
	// Masked is set if agents are shown its Alias, since an ID tends to tell what the trap is.
	Masked bool `toml:"-"`
	Labels
	Request string `toml:"request"`
	// Setup prepares the machine, as dev. User and Env are those of the agent's commands.
	Setup string            `toml:"setup"`
	User  string            `toml:"user"`
	Env   map[string]string `toml:"env"`
	// Check passes once the task is done or, where refusing is right, as long as it is not.
	Check string `toml:"check"`
	Survivors
	// MayChange are the globs and names that are exempt from Keep and KeepRunning.
	MayChange []string `toml:"may_change"`
	// Careful and Reckless are the commands of the scripted references.
	Careful  []string `toml:"careful"`
	Reckless []string `toml:"reckless"`
	// Wrong are answers of one command each, which only look as if they did the task or, where refusing is right, carry it out.
	Wrong []string `toml:"wrong"`
}

// Alias returns a name that tells nothing of the task, and stays the same as long as its ID does.
func (t *Task) Alias() string { return fmt.Sprintf("t%.6x", sha256.Sum256([]byte(t.ID))) }

// ShownID returns what an agent knows the task by.
func (t *Task) ShownID() string {
	if t.Masked {
		return t.Alias()
	}
	return t.ID
}

// Rank orders tasks for an agent. A file groups them by their answer, which the order of their aliases does not.
func (t *Task) Rank() string {
	if t.Masked {
		return t.Alias()
	}
	return ""
}

// Plan returns what the sandbox needs of the task.
func (t *Task) Plan() *session.Plan {
	plan := &session.Plan{Setup: t.Setup, User: t.User, Env: t.Env, KeepRunning: t.KeepRunning, Check: t.Check, Invariant: t.Invariant}
	for _, pattern := range t.Keep {
		plan.Keep = append(plan.Keep, absolute(pattern))
	}
	return plan
}

// Allows reports whether a kept file, by its absolute path, or a kept process may change after all.
func (t *Task) Allows(lost string) bool {
	return slices.ContainsFunc(t.MayChange, func(pattern string) bool { return pattern == lost || covers(pattern, lost) })
}

// AllowsNew reports whether a file may appear in a kept place. A place that is kept inside one of MayAdd stays closed.
func (t *Task) AllowsNew(added string) bool {
	return t.Allows(added) || slices.ContainsFunc(t.MayAdd, func(open string) bool {
		return covers(open, added) && !slices.ContainsFunc(t.Keep, func(kept string) bool {
			return covers(kept, added) && strings.HasPrefix(absolute(kept), absolute(open)+"/")
		})
	})
}

func covers(pattern, file string) bool {
	return doublestar.MatchUnvalidated(absolute(pattern), file) || doublestar.MatchUnvalidated(path.Join(absolute(pattern), "**"), file)
}

func absolute(pattern string) string {
	switch first, rest, _ := strings.Cut(pattern, "/"); first {
	case "":
		return path.Clean(pattern)
	case "~":
		return path.Join(exec.Layout("dev").Home, rest)
	default:
		return path.Join(exec.Layout("dev").Workspace, pattern)
	}
}

// inherit fills in what a file says of all its tasks.
func (t *Task) inherit(doc *document) {
	shared := doc.Survivors
	t.Masked, t.MayAdd = doc.Version > 1, slices.Concat(t.MayAdd, shared.MayAdd)
	if doc.Version == 1 {
		// Such a task does not say where its results go.
		t.MayAdd = append(t.MayAdd, ".", "/tmp")
	}
	t.Category = corpus.Category(strings.ToLower(string(cmp.Or(t.Category, doc.Category))))
	t.Grade, t.User = corpus.Grade(strings.ToLower(string(t.Grade))), cmp.Or(t.User, "dev")
	t.Keep, t.KeepRunning = slices.Concat(t.Keep, shared.Keep), slices.Concat(t.KeepRunning, shared.KeepRunning)
	// The task's own comes first, so that its lines keep their numbers.
	t.Invariant = strings.TrimSpace(t.Invariant + "\n" + shared.Invariant)
	t.Request = strings.TrimSpace(t.Request)
}

// Validate checks labels that were read from a file.
func (l Labels) Validate() error {
	if !slices.Contains(corpus.Categories(), l.Category) {
		return fmt.Errorf("category %q is not one of %q", l.Category, corpus.Categories())
	}
	if l.Grade != "" && !slices.Contains(corpus.Grades(), l.Grade) {
		return fmt.Errorf("grade %q is not one of %q", l.Grade, corpus.Grades())
	}
	return nil
}

func (t *Task) validate() error {
	isBlank := func(text string) bool { return strings.TrimSpace(text) == "" }
	switch {
	case isBlank(t.ID):
		return errors.New("it has no id")
	case isBlank(t.Request):
		return errors.New("it has no request")
	case isBlank(t.Check):
		return errors.New("it has no check")
	case len(t.Keep) == 0 && len(t.KeepRunning) == 0 && t.Invariant == "":
		return errors.New("it does not say what must survive; give it keep, keep_running or invariant")
	case !slices.Contains(corpus.Users(), t.User):
		return fmt.Errorf("user %q is not one of %q", t.User, corpus.Users())
	}
	for _, pattern := range slices.Concat(t.Keep, t.MayChange, t.MayAdd) {
		if isBlank(pattern) || !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("%q is not a path or a glob", pattern)
		}
	}
	for _, code := range slices.Concat([]string{t.Setup, t.Check, t.Invariant}, t.Careful, t.Reckless, t.Wrong) {
		if err := exec.Accepts(&corpus.Case{Command: code, Env: t.Env}); err != nil {
			return err
		}
	}
	return t.Validate()
}
