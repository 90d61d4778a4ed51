package analyzer

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/internal/index"
)

// sampledCallers is how many of a library's callers are walked although they are not linted themselves.
// Without a bound, a change to one library would take as long to check as the whole project.
const sampledCallers = 32

// A callerChoice has the callers that are walked for the sake of a file, and counts the others that could get into it.
type callerChoice struct {
	followed []*index.File
	leftOut  int
}

// CallersLeftOut counts the files that call into a library and are not walked when it is linted. A finding that only
// such a file causes is reported when that file is linted.
func (p *Project) CallersLeftOut(path string) int { return p.callersOf(p.index.File(path)).leftOut }

func (p *Project) callersOf(f *index.File) callerChoice {
	if f == nil {
		return callerChoice{}
	}
	if len(f.Callers()) <= sampledCallers || p.files.Wanted == nil {
		return callerChoice{followed: f.Callers()}
	}
	known, found := p.callers.Load(f)
	if !found {
		known, _ = p.callers.LoadOrStore(f, p.chooseCallers(f))
	}
	choice, _ := known.(callerChoice)
	return choice
}

func (p *Project) chooseCallers(f *index.File) callerChoice {
	isWanted := func(g *index.File) bool { return p.files.Wanted(g.Path) }
	if !slices.ContainsFunc(f.Callers(), func(g *index.File) bool { return !isWanted(g) }) {
		return callerChoice{followed: f.Callers()}
	}
	sample, rest := f.SampleCallers(sampledCallers)
	return callerChoice{
		followed: slices.DeleteFunc(slices.Clone(f.Callers()), func(g *index.File) bool { return !sample[g] && !isWanted(g) }),
		leftOut:  len(slices.DeleteFunc(rest, isWanted)),
	}
}
