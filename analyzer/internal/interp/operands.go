package interp

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// Effects name files as the source does, by a glob or by "what find prints".
// The world needs the files themselves, and this file gets them.

func (p *process) Paths(name value.Field) []world.Operand { return p.in.operands(name) }

func (p *process) IsAnotherUser() bool { return p.in.user != "" }

func (p *process) Pairs(first, second value.Field) [][2]value.Field {
	var pairs [][2]value.Field
	for _, instance := range p.in.instances(true, first, second) {
		sources, dests := instance[0], instance[1]
		if len(dests) == 0 {
			continue
		}
		// Of a name that has split, only the last piece is the destination.
		for _, source := range slices.Concat(sources, dests[:len(dests)-1]) {
			source.Hedged = source.Hedged || len(dests) > 1
			pairs = append(pairs, [2]value.Field{source, dests[len(dests)-1]})
		}
	}
	return pairs
}

// InOneFolder keeps a source in one working directory from meeting a destination in another. In a loop, files would
// seem to move back and forth between the two, and folders into each other.
func (p *process) InOneFolder(pair [2]value.Field) [][2]value.Field {
	if len(p.in.st.cwd) < 2 || slices.ContainsFunc(pair[:], func(f value.Field) bool { return f.Empty() || f.When != nil }) {
		return [][2]value.Field{pair}
	}
	firsts, seconds := p.in.inWorkingFolders(pair[0]), p.in.inWorkingFolders(pair[1])
	if len(firsts) < 2 || len(firsts) != len(seconds) { // as when one of them is absolute
		return [][2]value.Field{pair}
	}
	pairs := make([][2]value.Field, len(firsts))
	for i := range pairs {
		firsts[i].Hedged, seconds[i].Hedged = true, true
		pairs[i] = [2]value.Field{firsts[i], seconds[i]}
	}
	return pairs
}

func (p *process) Texts(name value.Field) (texts []string, known bool) {
	for _, field := range p.in.instancesOf(name, false) {
		matched, _ := p.in.globTexts(field)
		if text, ok := field.Known(); ok {
			matched = []string{text}
		}
		if matched == nil {
			return nil, false
		}
		texts = append(texts, matched...)
	}
	return texts, true
}

func (p *process) Glob(pattern string) (paths []string, whole bool) {
	if !p.in.hasDisk() {
		return nil, false
	}
	keys, _, err := p.in.st.world.Glob(world.Operand{Path: path.Clean(pattern)})
	for _, key := range keys {
		if locate.IsLiteral(key) {
			paths = append(paths, glob.Unquote(key))
		}
	}
	return paths, err == nil
}

// operands returns the paths that a name gives a program when nothing goes wrong, or only what the disk shows to.
func (in *interp) operands(name value.Field) []world.Operand {
	var operands []world.Operand
	for _, field := range in.instancesOf(name, true) {
		if field.Empty() {
			continue
		}
		anchored := in.inWorkingFolders(field)
		for _, f := range anchored {
			p := in.paths.Resolve(f.Word, in.unsure)
			op := in.asMatched(p.Key(), p.EndsInSlash())
			// A listing that could not be told has left its pattern, and a program lists hidden names too.
			op.DotGlob = op.DotGlob || holdsListing(f.Word)
			op.Swept, op.InTurn = f.Trail.Has(effect.Swept), !f.HasGlob()
			op.Maybe = field.Hedged || len(anchored) > 1 || p.IsPartial()
			operands = append(operands, op)
		}
	}
	return operands
}

// inWorkingFolders returns a name in each working directory that can be counted on.
func (in *interp) inWorkingFolders(name value.Field) []value.Field {
	anchored := slices.DeleteFunc(in.anchor(name), func(f value.Field) bool { return !in.occurs(f.When) })
	if len(anchored) > 1 && len(in.failedCds) > 0 {
		return in.inFoldersThatExist(name, anchored)
	}
	return anchored
}

// asMatched returns a path with the options by which the shell matches it.
func (in *interp) asMatched(key string, slash bool) world.Operand {
	return world.Operand{Path: key, Slash: slash, DotGlob: in.st.opts&dotglob != 0, AnyCase: in.st.opts&nocaseglob != 0}
}

// occurs reports whether a word that needs a fault, or none, can be counted on.
func (in *interp) occurs(fault *value.Fault) bool {
	return fault == nil || slices.ContainsFunc(in.failedCds, fault.Same)
}

// inFoldersThatExist leaves out the working directories that a failed cd did not get to.
func (in *interp) inFoldersThatExist(name value.Field, anchored []value.Field) []value.Field {
	for _, dir := range in.st.cwd {
		if dir.When == nil && !in.st.world.Look(in.paths.Resolve(dir, 0).Key(), true).Kinds.Has(world.Folder) {
			below := dir.Under(name.Word).String()
			anchored = slices.DeleteFunc(anchored, func(f value.Field) bool { return f.When == nil && f.String() == below })
		}
	}
	return anchored
}

// globTexts returns the words that the shell makes of a glob, or nil, and whether unseen code cannot have changed them.
func (in *interp) globTexts(pattern value.Field) (texts []string, sure bool) {
	if match := in.globMatcher(pattern); match != nil {
		return match()
	}
	return nil, false
}

// globMatcher returns globTexts for later, or nil.
func (in *interp) globMatcher(pattern value.Field) func() (texts []string, sure bool) {
	if !in.hasDisk() || !pattern.HasGlob() || slices.ContainsFunc(pattern.Parts, func(p value.Part) bool { return p.Kind == value.Hole }) {
		return nil
	}
	start := folderBeforeGlob(pattern.Word)
	ops, dirs := in.operands(pattern), in.operands(pattern.With(value.Text(start+".")))
	if len(ops) != 1 || len(dirs) != 1 || locate.IsDeep(ops[0].Path) || !effect.Within(ops[0].Path, dirs[0].Path) {
		return nil
	}
	ops[0].Maybe = false
	st := in.st
	return func() ([]string, bool) {
		keys, sure, err := st.world.Glob(ops[0])
		if err != nil || slices.ContainsFunc(keys, locate.HasUnknown) {
			return nil, false
		}
		texts := []string{}
		for _, key := range keys {
			text := start + glob.Unquote(strings.TrimPrefix(key[len(dirs[0].Path):], "/"))
			if ops[0].Slash {
				text += "/"
			}
			texts = append(texts, text)
		}
		if len(texts) == 0 && st.opts&nullglob == 0 {
			texts = append(texts, pattern.String())
		}
		return texts, sure
	}
}

// folderBeforeGlob returns the start of a pattern that each match repeats as it is written, with its last slash.
func folderBeforeGlob(pattern value.Word) string {
	start := pattern.Prefix()
	first := pattern.Parts[slices.IndexFunc(pattern.Parts, func(p value.Part) bool { return p.Kind == value.Glob })].Text
	start += first[:max(0, strings.IndexAny(first, `*?[(\`))]
	return start[:strings.LastIndexByte(start, '/')+1]
}
