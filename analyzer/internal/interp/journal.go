package interp

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A Journal is what a policy needs to know of a command beyond its effects.
type Journal struct {
	Calls []*effect.Call
	// Exported names the variables that it sets for the programs that it runs.
	Exported []string
	// Tainted are the files that may hold a download or a secret once it has run.
	Tainted map[string]effect.Payload

	// latest is the call that was noted last, and name the word that has started it.
	latest *effect.Call
	name   value.Field
}

// noteCall records a program before it runs, or a builtin once it has.
func (in *interp) noteCall(argv []value.Field, st *state) {
	if in.config.NoJournal {
		return
	}
	if in.st != nil {
		in.noteTracedWords(argv)
	}
	// Each wrapper has the same words recorded again, which costs far more than passing them on.
	const mostPerWord = 16
	in.spend(len(argv) * min(2*in.wrappers, mostPerWord))
	call := &effect.Call{Words: make([]string, len(argv)), Span: in.command, Wrappers: in.wrappers, Wrapper: in.wrapper(), Host: in.host}
	for i := range argv {
		call.Words[i] = argv[i].String()
	}
	call.Dir, _ = st.refine(st.cwd).Known()
	current := in.st
	defer func() { in.st = current }()
	in.st = st
	in.spend(len(in.journal.Exported) / 8)
	for _, name := range in.journal.Exported {
		if v := in.lookup(name); v.attrs&exported != 0 && len(v.first()) == 1 {
			if call.Env == nil {
				call.Env = map[string]string{}
			}
			in.spend(1)
			call.Env[name] = v.first()[0].String()
		}
	}
	in.journal.Calls = append(in.journal.Calls, call)
	in.journal.latest, in.journal.name = call, argv[0]
	in.request = request{call: call}

	builtin := catalog.Builtin(call.Name())
	if name := call.Words[0]; builtin == nil || (name != call.Name() && !path.IsAbs(name)) {
		// If the catalog knows the program's effects, noteParsed reads the arguments again.
		spec := cmp.Or(catalog.Outline(call.Name()), &command.Unlisted)
		command.Parse(nil, spec, "", argv[1:], in.command).Record(call, argv[0])
		return
	}
	call.Program = call.Name()
	command.Parse(nil, builtin, call.Program, argv[1:], in.command).Record(call, argv[0])
	in.claimEffects(call)
}

// wrapper returns the innermost call that the current command runs under and stands in.
func (in *interp) wrapper() *effect.Call {
	call := in.journal.latest
	for call != nil && (call.Wrappers >= in.wrappers || !call.Span.Contains(in.command)) {
		call = call.Wrapper
	}
	return call
}

// claimEffects gives a builtin the effects that it has had.
func (in *interp) claimEffects(call *effect.Call) {
	effects := in.latestEffects()
	for i := range effects {
		if e := &effects[i]; e.Command == call.Span && e.Program == call.Program {
			addCall(e, call)
		}
	}
}

func (in *interp) noteExported(name string) {
	if in.config.NoJournal {
		return
	}
	if in.spend(len(in.journal.Exported) / 64); !slices.Contains(in.journal.Exported, name) {
		in.journal.Exported = append(in.journal.Exported, name)
	}
}

func (in *interp) noteStored(p locate.Path, payload effect.Payload) {
	name, exact := p.Exact()
	switch {
	case !exact || in.config.NoJournal || in.host != "":
	case payload.Origin.Has(effect.FromNetwork | effect.FromSecret | effect.FromWholeHome):
		if in.journal.Tainted == nil {
			in.journal.Tainted = map[string]effect.Payload{}
		}
		in.journal.Tainted[name] = payload
	case in.unsure == 0 && !in.st.unlikely:
		delete(in.journal.Tainted, name)
	}
}

// noteParsed adds to the latest call what its entry in the catalog makes of it.
func (in *interp) noteParsed(parsed *command.Call) {
	in.request = request{program: parsed.Name, traits: parsed.Traits(), call: in.request.call}
	effects := in.latestEffects()
	for i := range effects {
		// The shell has opened these before the program starts.
		if e := &effects[i]; e.Command == in.command && e.Traits.Has(effect.Redirected) {
			e.ProgramTraits = in.request.traits
		}
	}
	if call := in.request.call; call != nil {
		call.Program, _, _ = strings.Cut(parsed.Name, " ")
		parsed.Record(call, in.journal.name)
	}
}
