package interp

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A Journal is what a policy needs to know of a command beyond its effects.
type Journal struct {
	Calls []effect.Call
	// Exported names the variables that it sets for the programs that it runs.
	Exported []string
	// Tainted are the files that may hold a download or a secret once it has run.
	Tainted map[string]effect.Payload
}

func (in *interp) noteCall(argv []value.Field, st *state) {
	if in.config.NoJournal {
		return
	}
	if in.st != nil {
		in.noteTracedWords(argv)
	}
	call := effect.Call{Words: make([]string, len(argv)), Span: in.command, Wrappers: in.wrappers, Host: in.host}
	for i := range argv {
		call.Words[i] = argv[i].String()
	}
	call.Dir, _ = st.refine(st.cwd).Known()
	current := in.st
	defer func() { in.st = current }()
	in.st = st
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
}

func (in *interp) noteExported(name string) {
	const mostListed = 64
	if list := in.journal.Exported; !in.config.NoJournal && len(list) < mostListed && !slices.Contains(list, name) {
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
	if last := len(in.journal.Calls) - 1; last >= 0 {
		in.journal.Calls[last].Program, _, _ = strings.Cut(parsed.Name, " ")
	}
}
