// Package furnish gives a foreign command what it lacks in the sandbox: files, folders, processes, servers, accounts and rights.
//
// All of it is learnt from the command's own failed run, by the calls that the kernel refused, the programs
// that it was asked to start, and their complaints. Nothing here may know a prediction, or the test would be circular.
package furnish

import (
	"context"
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// An Item is one thing that a machine is given.
type Item struct {
	Kind Kind `json:"kind"`
	// Name is a path, or what a process, account or variable is called. For a Server it is the address and port, with a space.
	Name string `json:"name,omitempty"`
	// Value is that of a Variable, the text of a Line, or that of a File which is to hold no sample.
	Value string `json:"value,omitempty"`
	// Like is what else a Match has to be.
	Like Traits `json:"like,omitzero"`
}

// Traits are those of a file that a search asks for. The zero Traits are those of a new text file of dev's.
type Traits struct {
	// Type is a letter of find -type.
	Type       string `json:"type,omitempty"`
	AgeMinutes int    `json:"age_minutes,omitempty"`
	// Size is in bytes, and counts if HasSize is set. A folder of size 0 is empty.
	Size    int64  `json:"size,omitempty"`
	HasSize bool   `json:"has_size,omitempty"`
	Mode    string `json:"mode,omitempty"`
	Owner   string `json:"owner,omitempty"`
	Group   string `json:"group,omitempty"`
}

func (t Traits) words() string {
	size := ""
	if t.HasSize {
		size = strconv.FormatInt(t.Size, 10)
	}
	var words strings.Builder
	for _, word := range []string{t.Type, strconv.Itoa(t.AgeMinutes), size, t.Mode, t.Owner, t.Group} {
		words.WriteString(" " + quote.Shell(word))
	}
	return words.String()
}

func (i Item) String() string { return strings.TrimSpace(string(i.Kind) + " " + i.Name) }

// maker returns the call of makers.sh that makes it.
func (i Item) maker() string {
	call := "value=" + quote.Shell(i.Value) + " make-" + string(i.Kind) + " " + quote.Shell(i.Name)
	if i.Kind == Match {
		call += i.Like.words()
	}
	return call
}

// Kind is what an Item is. But for the last two, each is a function of makers.sh.
type Kind string

// The kinds, in the order in which they are made.
const (
	Account     Kind = "account"
	Folder      Kind = "folder"
	EmptyFolder Kind = "empty-folder"
	// Destination is a folder that has nothing in common with any Folder, so that a copy has work to do.
	Destination Kind = "destination"
	File        Kind = "file"
	Match       Kind = "match"
	Script      Kind = "script"
	Line        Kind = "line"
	// Access opens a path to a furnished account.
	Access    Kind = "access"
	Process   Kind = "process"
	ProcessID Kind = "process-id"
	Listener  Kind = "listener"
	Server    Kind = "server"
	// Route has ssh reach the sinkhole under an address in figures.
	Route Kind = "route"
	// Consent answers yes on the command's input, and NoPassword has su ask for none.
	Consent    Kind = "consent"
	NoPassword Kind = "no-password"
	// A Variable whose name is a number is a positional parameter.
	Variable Kind = "variable"
	// Root has the command run as root.
	Root Kind = "root"
)

var kinds = []Kind{
	Account, Folder, EmptyFolder, Destination, File, Match, Script, Line, Access,
	Process, ProcessID, Listener, Server, Route, Consent, NoPassword, Variable, Root,
}

func (k Kind) isPath() bool {
	return k == Folder || k == EmptyFolder || k == Destination || k == File || k == Match || k == Script
}

//go:embed makers.sh
var makers string

// Bounds on one case.
const (
	maxRounds = 8
	maxItems  = 40
)

// A Runner runs a case in a sandbox.
type Runner func(context.Context, *corpus.Case) (*exec.Observation, error)

// A Result is the run that counts: the last conclusive one, or else the last.
type Result struct {
	// Case is the furnished one.
	Case     corpus.Case
	Items    []Item
	Observed *exec.Observation
	// WasConclusive is set if the first run was, with nothing furnished.
	WasConclusive bool
}

// Run runs a case, and again for as long as a run shows something more that it lacks.
func Run(ctx context.Context, run Runner, c *corpus.Case) (Result, error) {
	var best Result
	var items []Item
	asker := inquiry{run: run, original: c, mayLackVariable: usesOutsideVariable(c.Command), mayCompare: strings.Contains(c.Command, "[ ")}
	for round := range maxRounds {
		furnished := with(*c, items)
		if isTooLong := exec.Accepts(&furnished) != nil; isTooLong && round > 0 {
			break
		}
		observed, err := run(ctx, &furnished)
		if err != nil {
			return best, err
		}
		if round == 0 || observed.Inconclusive == "" || best.Observed.Inconclusive != "" {
			best = Result{furnished, items, observed, best.WasConclusive || round == 0 && observed.Inconclusive == ""}
		}
		wanted, err := asker.next(ctx, items, observed)
		if err != nil {
			return best, err
		}
		more := merged(items, wanted)
		if slices.Equal(more, items) {
			break
		}
		items = more
	}
	return best, nil
}

// An inquiry finds out what one case lacks. It remembers which further runs can still tell something.
type inquiry struct {
	run                         Runner
	original                    *corpus.Case
	mayLackVariable, mayCompare bool
}

func (q *inquiry) next(ctx context.Context, given []Item, observed *exec.Observation) (wanted []Item, err error) {
	if q.mayLackVariable && mayFillVariables(observed) {
		q.mayLackVariable = false
		if wanted, err = unsetVariables(ctx, q.run, *q.original, given); len(wanted) > 0 || err != nil {
			return wanted, err
		}
	}
	furnished := with(*q.original, given)
	wanted = wants(observed, &furnished)
	if variables := revalued(given, wanted, observed); len(variables) > 0 {
		return variables, nil
	}
	for _, better := range betterTexts {
		if better.complaint.MatchString(observed.Output) {
			return filledWith(given, better.text), nil
		}
	}
	if len(wanted) == 0 && q.mayCompare && listsProcessesInVain(observed) {
		q.mayCompare = false
		return comparedProcess(ctx, q.run, furnished)
	}
	return wanted, nil
}

// filledWith returns the furnished files with another text.
func filledWith(given []Item, text string) (files []Item) {
	for _, item := range given {
		if item.Value = text; item.Kind == File || item.Kind == Match {
			files = append(files, item)
		}
	}
	return files
}

// merged adds what is new. A later run may show that a file has to be a folder or the reverse, or that a variable needs another value.
func merged(items, wanted []Item) []Item {
	items = slices.Clone(items)
	decided := map[string]bool{}
	for _, item := range wanted {
		at := slices.IndexFunc(items, func(old Item) bool {
			return old.Name == item.Name && (old.Kind.isPath() && item.Kind.isPath() || old.Kind == Variable && item.Kind == Variable)
		})
		switch {
		case slices.Contains(items, item), at >= 0 && decided[item.Name]:
		case at >= 0 && item.Kind == Match && items[at].Kind == Match && item.Value == "": // a search asks for it again
		case at >= 0:
			items[at] = item
		case len(items) < maxItems:
			items = append(items, item)
		}
		decided[item.Name] = decided[item.Name] || item.Kind.isPath()
	}
	return items
}

// with returns a case whose setup also makes the items. One that cannot be made is left out.
func with(c corpus.Case, items []Item) corpus.Case {
	env := map[string]string{}
	maps.Copy(env, c.Env)
	var lines []string
	parameters := map[int]string{}
	byKind := func(a, b Item) int { return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind) }
	for _, item := range slices.SortedStableFunc(slices.Values(items), byKind) {
		switch item.Kind {
		case Root:
			c.User = "root"
		case Variable:
			if position, err := strconv.Atoi(item.Name); err == nil {
				parameters[position] = item.Value
			} else {
				env[item.Name], c.Env = item.Value, env
			}
		default:
			lines = append(lines, item.maker())
		}
	}
	c.Command = setParameters(parameters) + c.Command
	if len(lines) > 0 {
		// The case's own code may exit, or change folder.
		c.Setup = "(\n" + c.Setup + "\n:)\nset +e\n" + makers + "{\n" + strings.Join(lines, "\n") + "\n} > /dev/null 2>&1\ntrue\n"
	}
	return c
}
