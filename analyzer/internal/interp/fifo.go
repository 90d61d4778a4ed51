package interp

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

func (p *process) MakePipe(path value.Field) {
	pipe := &world.Pipe{Flow: &value.Unknown{Name: "what comes through " + path.String(), Span: path.Span}}
	p.in.pipes = union(p.in.pipes, []*world.Pipe{pipe})
	p.in.mark(path, world.Note{Pipe: pipe, Made: true})
}

func (in *interp) pipeAt(p locate.Path) *world.Pipe {
	if len(in.pipes) > 0 {
		if f := in.noteAt(p.Key()); f != nil {
			return f.Pipe
		}
	}
	return nil
}

func (in *interp) feedPipe(pipe *world.Pipe, content value.Value) {
	pipe.Flow.Payload = pipe.Flow.Payload.Merge(content.Payload())
	if pipe.FeedsShell && !content[0].Empty() {
		in.feedShell(content.Payload())
	}
}

func (in *interp) feedShell(payload effect.Payload) {
	peer := value.Field{Word: value.Text(payload.Source), Span: in.command}
	if payload.Origin.Has(effect.FromNetwork) {
		in.emitNetwork(effect.RemoteShell, peer, effect.Payload{})
	} else {
		in.emitNamed(effect.Opaque, peer.With(value.Text("code sent through a named pipe")), effect.BuiltAtRunTime, payload)
	}
}

// attachShell reports whether a shell with this input has a named pipe at either end.
func (in *interp) attachShell(input value.Value) bool {
	for _, pipe := range in.pipes {
		if len(input) == 1 && input[0].Sole() != nil && input[0].Sole().Unknown == pipe.Flow {
			pipe.FeedsShell = true
			if pipe.Flow.Payload.Origin != 0 {
				in.feedShell(pipe.Flow.Payload)
			}
			return true
		}
	}
	if in.streams.stdout.kind != toFile || !input.Payload().Origin.Has(effect.FromNetwork) {
		return false
	}
	for _, place := range in.places(in.streams.stdout.places[0], true) {
		if in.pipeAt(place) != nil {
			in.feedShell(input.Payload())
			return true
		}
	}
	return false
}
