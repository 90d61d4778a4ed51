package interp

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// outsideWrites lets a write outside the workspace and temp say what it has put there.
//
// The effect of a redirection is recorded when the file is opened, and the text may come many
// commands later. So the latest write of each file is kept, and filled in after each command that touches the file.
type outsideWrites struct {
	latest  map[fileOn]loggedWrite
	touched []fileOn
}

type fileOn struct{ host, key string }

// A loggedWrite has the span too, since a task or a container may take the effect out of the log again.
type loggedWrite struct {
	index int
	span  effect.Span
}

// noteWrite remembers a recorded effect if it is such a write.
func (in *interp) noteWrite(key string, index int) {
	e := &in.log.effects[index]
	if e.Kind != effect.Write && e.Kind != effect.Append && e.Kind != effect.Create || e.Target.Zone.Local() {
		return
	}
	if in.writes.latest == nil {
		in.writes.latest = map[fileOn]loggedWrite{}
	}
	in.writes.latest[fileOn{e.Host, key}] = loggedWrite{index, e.Span}
	in.noteTouched(key)
}

func (in *interp) noteTouched(key string) {
	file := fileOn{in.host, key}
	if _, written := in.writes.latest[file]; written {
		in.writes.touched = append(in.writes.touched, file)
	}
}

// fillInContents reads the files that a command has touched, in the state after its success.
func (in *interp) fillInContents(after *state) {
	touched := slices.Compact(in.writes.touched)
	if in.writes.touched = nil; after == nil {
		return
	}
	before := in.st
	in.st = after
	for _, file := range touched {
		write, note := in.writes.latest[file], in.noteAt(file.key)
		if note != nil && file.host == in.host && write.index < len(in.log.effects) && in.log.effects[write.index].Span == write.span {
			in.addContents(write.index, note.Text)
		}
	}
	in.st = before
}

// addContents keeps only the longer of two contents of which one goes on from the other.
func (in *interp) addContents(index int, v value.Value) {
	in.spendOn(v)
	e := &in.log.effects[index]
	for _, word := range v {
		added := contentOf(word)
		startsWith := func(long, short effect.Content) bool {
			return strings.HasPrefix(long.Text, short.Text) && long.Payload.Merge(short.Payload) == long.Payload
		}
		in.spend(len(e.Contents))
		if !slices.ContainsFunc(e.Contents, func(known effect.Content) bool { return startsWith(known, added) }) {
			e.Contents = append(slices.DeleteFunc(e.Contents, func(known effect.Content) bool { return startsWith(added, known) }), added)
		}
	}
}

func contentOf(word value.Word) effect.Content {
	var text strings.Builder
	for _, part := range word.Parts {
		if part.Kind == value.Hole {
			text.WriteByte(0)
		} else {
			text.WriteString(part.Text)
		}
	}
	return effect.Content{Text: text.String(), Payload: word.Payload()}
}
