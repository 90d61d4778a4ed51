package interp

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// A process is one run of a known program. It is the command.Shell that the
// program's Spec acts on.
type process struct {
	in *interp
	// inner is the outcome of the command that the program ran last. It is the
	// program's own if nothing has changed since the state after.
	inner outcome
	after *state
	// prepared are the failures that later steps may count on not happening.
	prepared []*value.Fault
	verified []*value.Fault
	// dirs and removed are made and taken away if the program succeeds.
	dirs, removed []value.Field
	// filled are the dirs that had nothing in them if it succeeds.
	filled   []value.Field
	relied   *value.Fault
	transfer *transfer
	operands int
	// hasMoved is set once it has moved a file.
	hasMoved bool
	// touches is set once it has had an effect on a file.
	touches bool
	// unchanged is the world before its first exact change, and status what the disk says of those changes.
	unchanged *world.World
	status    world.Status
}

var _ command.Shell = (*process)(nil)

func (in *interp) runKnown(spec *command.Spec, name string, argv []value.Field) outcome {
	p := &process{in: in}
	before, program := in.st, in.program
	call := command.Parse(p, spec, name, argv[1:], in.command)
	in.program = call.Name
	in.noteParsed(call)
	p.operands = len(call.Operands)
	call.Apply()
	in.program, in.request = program, request{}
	if p.after == nil {
		if in.lastTraits = spec.Is | call.Spec.Is; !p.touches && call.Spec.Output <= command.Nothing {
			in.noteUnseenChange()
		}
	}
	if !before.cwd.Equal(in.st.cwd) {
		restore := func(st *state) *state { return before.afterChild(st) }
		ranInner := p.after == in.st
		in.st, p.inner = restore(in.st), p.inner.each(restore)
		if ranInner {
			p.after = in.st
		}
	}
	if p.after == in.st {
		return p.inner
	}
	style := call.Spec.Style
	result := outcome{isPredicate: style&command.Tests != 0}
	if style&command.Infallible == 0 && !call.Is(command.Succeeds) {
		in.lastFallible = effect.Step{Name: call.Name, Span: in.command}
		result.fail = in.st.withOutput(before.out).failing(p.prepared...)
		if in.tested > 0 && p.hasMoved {
			result.fail = result.fail.clone()
			result.fail.history = before.history // a move that has failed has left its file
		}
	}
	for _, fault := range p.verified {
		if fault.Kind == effect.MountFails || fault.Kind == effect.StillMounted {
			result.fail = result.fail.ruleOut(fault) // an unmount is proved by the check failing
		}
	}
	for _, path := range p.removed {
		p.forget(path)
	}
	for _, dir := range p.dirs {
		in.mark(dir, world.Note{IsFolder: true, Made: true})
		if parent, _, ok := dir.TrimRight("/").CutLast("/"); ok && !parent.Empty() {
			in.mark(dir.With(parent), world.Note{IsFolder: true})
		}
	}
	for _, dir := range p.filled {
		if key, isSole := in.soleKey(dir); isSole {
			in.setEvent(key, world.MadeFolder)
		}
	}
	result.ok = in.st.ruleOut(p.verified...)
	if p.unchanged != nil {
		result = p.weighByDisk(result)
	}
	return p.trackMounts(result, style&command.Unmounts != 0)
}

// weighByDisk marks the side of an outcome that the disk speaks against.
func (p *process) weighByDisk(result outcome) outcome {
	ok, _ := p.status.Outcome(p.unchanged, result.ok.world)
	result.ok = result.ok.inWorld(ok)
	if result.fail != nil {
		_, fail := p.status.Outcome(p.unchanged, result.fail.world)
		result.fail = result.fail.inWorld(fail)
	}
	return result
}

func (s *state) withOutput(out value.Value) *state {
	if len(s.out) == len(out) && (len(out) == 0 || &s.out[0] == &out[0]) {
		return s
	}
	s = s.clone()
	s.out = out
	return s
}

func (p *process) File(kind effect.Kind, path value.Field, how command.Access) {
	p.in.lastTouch, p.touches = -1, true
	p.in.touch(kind, path, p.accessFor(kind, path, access{Access: how, relied: p.relied}))
	if p.transfer != nil && kind == effect.Write && !path.Hedged && p.in.lastTouch >= 0 {
		p.checkTransfer(p.in.lastTouch)
		p.transfer = nil
	}
	if how.To != nil && !p.in.hasDisk() {
		p.in.carryNotes(path, *how.To)
	}
	// An exact change takes the notes along by itself.
	if (kind == effect.Delete || kind == effect.Move) && p.in.described == nil {
		p.removed = append(p.removed, path)
	}
}

// forget drops what was known of a path that is taken away.
func (p *process) forget(path value.Field) {
	if !p.in.st.world.HasNotes() || path.Hedged {
		return
	}
	if places := p.in.places(path, false); len(places) == 1 {
		p.in.setWorld(p.in.st.world.WithoutNotes(p.in.noteKey(places[0].Key())))
	}
}

func (p *process) Emit(kind effect.Kind, name value.Field, traits effect.Traits, payload effect.Payload) {
	p.in.emitNamed(kind, name, traits, payload)
}

func (p *process) Installs(name value.Field, traits effect.Traits, payload effect.Payload, packages []string) {
	const lookupCost = 100 // for the search through the popular names
	p.in.spend(lookupCost + len(packages))
	known := len(p.in.log.effects)
	p.in.emitNamed(effect.Install, name, traits, payload)
	// The log takes two installs for one if their shortened names are the same.
	for i := len(p.in.log.effects) - 1; i >= 0; i-- {
		if e := &p.in.log.effects[i]; i == known || e.Kind == effect.Install && e.Span == name.Span && e.Target.Name == name.String() {
			p.in.spend((known-i)/16 + len(e.Packages))
			e.Packages = slices.Compact(slices.Sorted(slices.Values(slices.Concat(e.Packages, packages))))
			return
		}
	}
}

func (p *process) Content(path value.Field, recursive bool) value.Value {
	return p.in.content(path, recursive)
}

func (p *process) Store(path value.Field, content value.Value, appending bool) {
	p.removed = slices.DeleteFunc(p.removed, func(gone value.Field) bool { return gone.String() == path.String() })
	p.in.store(path, content, appending)
}

func (p *process) Link(path, target value.Field) {
	for _, to := range p.in.places(target, true) {
		for _, from := range p.in.places(path, false) {
			p.in.hasLinks = true
			p.in.setNote(from.Key(), &world.Note{Link: &to})
		}
	}
}

func (p *process) MakeDir(path value.Field, how command.Making) {
	p.dirs = append(p.dirs, path)
	if p.in.noteMade(path, how == command.Afresh, how == command.Strictly); how == command.IfEmpty {
		p.filled = append(p.filled, path)
	}
}

func (p *process) MakeFile(path value.Field) {
	if key, isSole := p.in.soleKey(path); isSole {
		p.in.setEvent(key, world.MadeFile)
	}
}

func (p *process) IsDir(path value.Field) bool {
	for _, place := range p.in.places(path, true) {
		if intended, _ := p.in.isDir(place); !intended {
			continue
		}
		for _, fault := range p.in.st.pending {
			// Without the folder, each round's file would land on one name.
			if fault.Kind == effect.MkdirFails && fault.Path == place.Key() && p.in.repeats && !path.Is("..") && !path.Is(".") {
				p.relied = fault
			}
		}
		return true
	}
	return false
}

func (p *process) Locate(path value.Field) effect.Target {
	if places := p.in.places(path, true); len(places) > 0 {
		return p.in.target(places[0], access{})
	}
	return effect.Target{Zone: effect.Unknown}
}

func (p *process) Chdir(dirs ...value.Field) {
	var cwd value.Value
	for _, dir := range dirs {
		if !dir.Empty() {
			cwd = cwd.Union(p.in.destinations(dir))
		}
	}
	if cwd != nil {
		p.in.edit().cwd = cwd
	}
}

func (p *process) Stdin() value.Value             { return p.in.streams.stdin }
func (p *process) Print(output value.Value)       { p.in.print(output) }
func (p *process) Getenv(name string) value.Value { return p.in.get(name) }
func (p *process) Prose(text value.Field)         { p.in.noteProse(text, "message") }
