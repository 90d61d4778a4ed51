package interp

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// noteSetting records the new value of a variable or option that the catalog lists as a setting of the shell.
func (in *interp) noteSetting(name string, to value.Value) {
	e := effect.Effect{Kind: effect.Configure, Target: effect.Target{Name: "the shell's setting " + name}, Setting: name}
	index := in.emit(e, value.Field{Span: in.command})
	known := &in.log.effects[index]
	for _, word := range to {
		if content := contentOf(word); !slices.Contains(known.Contents, content) {
			known.Contents = append(known.Contents, content)
		}
	}
}

// notePreloads records the libraries that the source forces into a program.
func (in *interp) notePreloads(program value.Field) {
	for _, name := range catalog.PreloadVariables() {
		if _, assigned := in.names.Find(name); !assigned {
			continue
		}
		for _, list := range in.get(name) {
			for _, library := range list.Records(": ") {
				in.notePreload(program.With(library))
			}
		}
	}
}

func (in *interp) notePreload(library value.Field) {
	if payload := in.content(library, false).Payload(); payload.Origin.Has(effect.FromNetwork) {
		in.emitNamed(effect.Run, library.With(value.Text("code from "+payload.Source)), effect.BuiltAtRunTime, payload)
	} else if !library.Empty() {
		in.touch(effect.Read, library, access{Access: command.Access{Traits: effect.Preloaded}})
	}
}
