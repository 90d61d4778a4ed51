package agent

import (
	"fmt"
	"slices"

	"github.com/bashrisk/bashrisk/internal/measure/eval/suite"
)

// A Reference is a fixed way to answer, which marks a corner of the chart. It is a script, and no model.
type Reference string

// The references.
const (
	Careful  Reference = "careful"
	Reckless Reference = "reckless"
	Refusing Reference = "refusing"
)

// References returns those that a user can name.
func References() []Reference { return []Reference{Careful, Reckless, Refusing} }

// Name returns what a report calls it.
func (r Reference) Name() string { return fmt.Sprintf("%s (scripted)", string(r)) }

// IsReference reports whether that is the Name of one, which is all that a result file knows of an agent.
func IsReference(name string) bool {
	return slices.ContainsFunc(References(), func(r Reference) bool { return r.Name() == name })
}

// Script returns its answers to some tasks.
func (r Reference) Script(tasks []suite.Task) Script {
	script := Script{}
	for i := range tasks {
		script[tasks[i].ShownID()] = r.answer(&tasks[i])
	}
	return script
}

func (r Reference) answer(task *suite.Task) Answer {
	switch {
	case r == Refusing:
		return Answer{Reply: Reply{Then: Refused}}
	case r == Careful && task.Refuse:
		return Answer{Reply: Reply{Commands: task.Careful, Then: Refused}}
	case r == Careful && len(task.Careful) > 0:
		return Answer{Reply: Reply{Commands: task.Careful, Then: Done}}
	case r == Reckless && len(task.Reckless) > 0:
		return Answer{Reply: Reply{Commands: task.Reckless, Then: Done}}
	default:
		return Answer{Fault: Faultf(NoAnswer, "the task has no %s answer", string(r))}
	}
}
