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

func (p *process) Pairs(first, second value.Field) [][2]value.Field {
	var pairs [][2]value.Field
	for _, fields := range p.in.instances(first, second) {
		pairs = append(pairs, [2]value.Field(fields))
	}
	return pairs
}

func (p *process) Texts(name value.Field) (texts []string, known bool) {
	for _, fields := range p.in.instances(name) {
		matched, _ := p.in.globTexts(fields[0])
		if text, ok := fields[0].Known(); ok {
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
	for _, fields := range in.instances(name) {
		if fields[0].Empty() {
			continue
		}
		anchored := slices.DeleteFunc(in.anchor(fields[0]), func(f value.Field) bool { return !in.occurs(f.When) })
		if len(anchored) > 1 && len(in.failedCds) > 0 {
			anchored = in.inFoldersThatExist(fields[0], anchored)
		}
		for _, f := range anchored {
			p := in.paths.Resolve(f.Word, in.unsure)
			// A listing that could not be told has left its pattern, and a program lists hidden names too.
			hidden := in.st.opts&dotglob != 0 || slices.ContainsFunc(f.Parts, isListed)
			operands = append(operands, world.Operand{
				Path: p.Key(), Slash: p.EndsInSlash(), DotGlob: hidden, Swept: f.Trail.Has(effect.Swept),
				Maybe: fields[0].Hedged || len(anchored) > 1 || p.IsPartial(), InTurn: !f.HasGlob(),
			})
		}
	}
	return operands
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

// instances returns some fields once for each real name of the listing that they
// hold, as `mv {} {}.old` is run once for each. Without one, it returns them as they are.
func (in *interp) instances(fields ...value.Field) [][]value.Field {
	var listed *value.Part
	for _, field := range fields {
		if at := slices.IndexFunc(field.Parts, isListed); at >= 0 {
			listed = &field.Parts[at]
		}
	}
	if listed == nil {
		return [][]value.Field{fields}
	}
	names, whole := listed.Unknown.Listing.Names()
	if !whole {
		return [][]value.Field{fields}
	}
	var all [][]value.Field
	for _, name := range names {
		pieces := []string{name.Text}
		if listed.Flags&(value.Splittable|value.Fragment) != 0 {
			pieces = strings.Fields(name.Text)
		}
		for _, piece := range pieces {
			in.spend(1)
			instance := slices.Clone(fields)
			for i := range instance {
				instance[i] = withListed(instance[i], listed.Unknown.Listing, piece, name.Maybe)
			}
			all = append(all, instance)
		}
	}
	return all
}

func isListed(part value.Part) bool { return part.Kind == value.Hole && part.Unknown.Listing != nil }

func withListed(field value.Field, listing *value.Listing, text string, maybe bool) value.Field {
	field.Parts = slices.Clone(field.Parts)
	for i, part := range field.Parts {
		if part.Kind == value.Hole && part.Unknown.Listing == listing {
			field.Parts[i] = value.Part{Text: text}
			field.Hedged = field.Hedged || maybe || part.Unknown.Shape.Has(value.Some)
		}
	}
	return field
}

// globTexts returns the words that the shell makes of a glob, or nil, and whether unseen code cannot have changed them.
func (in *interp) globTexts(pattern value.Field) (texts []string, sure bool) {
	if !in.hasDisk() || !pattern.HasGlob() || slices.ContainsFunc(pattern.Parts, func(p value.Part) bool { return p.Kind == value.Hole }) {
		return nil, false
	}
	start := folderBeforeGlob(pattern.Word)
	ops, dirs := in.operands(pattern), in.operands(pattern.With(value.Text(start+".")))
	if len(ops) != 1 || len(dirs) != 1 || locate.IsDeep(ops[0].Path) || !effect.Within(ops[0].Path, dirs[0].Path) {
		return nil, false
	}
	ops[0].Maybe = false
	keys, sure, err := in.st.world.Glob(ops[0])
	if err != nil || slices.ContainsFunc(keys, locate.HasUnknown) {
		return nil, false
	}
	texts = []string{}
	for _, key := range keys {
		text := start + glob.Unquote(strings.TrimPrefix(key[len(dirs[0].Path):], "/"))
		if ops[0].Slash {
			text += "/"
		}
		texts = append(texts, text)
	}
	if len(texts) == 0 && in.st.opts&nullglob == 0 {
		texts = append(texts, pattern.String())
	}
	return texts, sure
}

// folderBeforeGlob returns the start of a pattern that each match repeats as it is written, with its last slash.
func folderBeforeGlob(pattern value.Word) string {
	start := pattern.Prefix()
	first := pattern.Parts[slices.IndexFunc(pattern.Parts, func(p value.Part) bool { return p.Kind == value.Glob })].Text
	start += first[:max(0, strings.IndexAny(first, `*?[(\`))]
	return start[:strings.LastIndexByte(start, '/')+1]
}
