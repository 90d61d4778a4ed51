package audit

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/agree"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// A verdict is what one call proves.
type verdict uint8

const (
	refused verdict = iota // the program did not end with 0
	waited                 // it ran out of time
	unseen                 // the entry says that it cannot see what was done, or cannot name the files
	agreed
	disagreed
)

func (v verdict) String() string {
	return [...]string{"refused", "waited", "unseen", "agreed", "disagreed"}[v]
}

func (v verdict) isConclusive() bool { return v >= agreed }

type outcome struct {
	line    string
	verdict verdict
	// faults says how a call disagrees.
	faults []string
	output string
}

func judge(line string, predicted []effect.Effect, step *session.Step) outcome {
	o := outcome{line: line, output: step.Output}
	switch {
	case step.TimedOut:
		o.verdict = waited
		return o
	case step.ExitCode != 0:
		return o
	}
	o.verdict = agreed
	if slices.ContainsFunc(predicted, func(e effect.Effect) bool { return e.Kind == effect.Opaque }) {
		o.verdict = unseen
		return o
	}
	for _, row := range agree.Compare(predicted, step.Effects) {
		switch {
		case row.Predicted != nil:
			if len(row.Observed) == 0 && hasToShow(row.Predicted) {
				o.faults = append(o.faults, "not seen: "+row.Predicted.Action())
			}
		case isUnnamed(row.Observed[0][0], predicted):
			o.verdict = unseen
		default:
			if missed := slices.DeleteFunc(row.Observed[0], func(e *effect.Effect) bool { return isOwnRead(e, line) }); len(missed) > 0 {
				o.faults = append(o.faults, "not predicted: "+scratchName.ReplaceAllString(missed.String(), "$1.XXXXXX"))
			}
		}
	}
	if len(o.faults) > 0 {
		o.verdict = disagreed
	}
	return o
}

// scratchName finds the random part of a name, which would make a known fault look new.
var scratchName = regexp.MustCompile(`(/tmp/[\w-]+)\.\w{6}\b`)

// hasToShow reports whether a prediction is sure, and of a kind that the kernel shows.
func hasToShow(e *effect.Effect) bool {
	shown := []effect.Kind{
		effect.Create, effect.Write, effect.Append, effect.Delete, effect.Move, effect.Discard, effect.Read, effect.Chmod, effect.Chown,
		effect.Signal, effect.Connect, effect.Download, effect.Account, effect.Schedule, effect.Install, effect.Uninstall,
	}
	return e.Certainty == effect.Will && e.Host == "" && slices.Contains(shown, e.Kind)
}

// isUnnamed reports whether an effect on a file was predicted without a path.
func isUnnamed(observed *effect.Effect, predicted []effect.Effect) bool {
	return observed.Target.Path != "" && slices.ContainsFunc(predicted, func(p effect.Effect) bool {
		isAlike := p.Kind == observed.Kind || (p.Kind == effect.Write && (observed.Kind == effect.Create || observed.Kind == effect.Read))
		return isAlike && p.Target.Place().Folder() == ""
	})
}

// isOwnRead reports whether a program read a file that the call does not name, as git does with .gitignore.
func isOwnRead(e *effect.Effect, line string) bool {
	_, args, _ := strings.Cut(line, " ")
	words := strings.FieldsFunc(args, func(r rune) bool { return strings.ContainsRune(" =@/'", r) })
	return e.Kind == effect.Read && !slices.Contains(words, path.Base(e.Target.Path))
}
