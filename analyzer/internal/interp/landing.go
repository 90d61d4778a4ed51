package interp

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A transfer is one source of a cp or mv, as the program has been given it.
type transfer struct {
	source, dest value.Field
	// into is set when the file lands inside dest, and several when it is not the only source.
	into, several bool
	// moved is set once the source has been moved, and not just read.
	moved bool
}

func (p *process) Transfers(source, dest value.Field, into, several bool) {
	if p.in.keepsHistory() {
		p.transfer = &transfer{source: source, dest: dest, into: into, several: several}
	}
}

// accessFor adds what a transfer tells to one of its effects.
func (p *process) accessFor(kind effect.Kind, name value.Field, how access) access {
	t := p.transfer
	switch {
	case t == nil:
	case kind == effect.Read || kind == effect.Move:
		how.transfers, t.moved = true, kind == effect.Move
		p.hasMoved = p.hasMoved || t.moved
	case kind == effect.Write:
		folder, _ := p.in.soleKey(t.dest)
		if made := p.in.eventAt(folder); !t.varies() || (made != nil && made.IsLenient) {
			how.relied = nil
		}
		if name.Hedged {
			break
		}
		how.lands, how.needsFolder = !t.into, t.into && (t.several || (t.source.HasGlob() && strings.HasSuffix(t.dest.Suffix(), "/")))
		how.copyOf, _ = p.in.soleKey(t.source)
		how.movesFile = t.moved && !t.into && isNamedLikeFile(t.dest.Word)
		if fault := p.in.failedWriteOf(how.copyOf); fault != nil && !t.into {
			how.relied = p.in.ifReplaced(fault, name, t.moved)
		}
	}
	return how
}

// checkTransfer looks at where a file has landed, given the effect that writes it.
func (p *process) checkTransfer(index int) {
	in, t := p.in, p.transfer
	if t.into {
		isMany := t.several || (t.dest.HasGlob() && t.source.HasGlob())
		if isMany && isNamedLikeFile(t.dest.Word) && extensionOf(t.source.Word) == extensionOf(t.dest.Word) {
			in.markEffect(index, effect.NotAFolder, t.dest.Span)
		}
		in.landNamesake(t, index)
		return
	}
	key, isSole := in.soleKey(t.dest)
	// A summary or a join may have hidden the other rounds of a name that has the loop's variable in it, and a program may print another.
	isEachRounds := (t.dest.Trail.Has(effect.Looped) && in.frame.function() != nil) ||
		(t.dest.Trail.Has(effect.Yielded) && !hasTimeStamp(t.dest.Word))
	if !isSole || isEachRounds || !in.repeats || !locate.IsOneName(key) || in.log.effects[index].Unchecked != nil {
		return
	}
	varies := t.varies()
	// A name without an extension is mostly a folder that is there, unless it is one that this script should have made.
	name, isPlain := t.dest.Known()
	mayBeFile := isNamedLikeFile(t.dest.Word) || (isPlain && t.moved && !path.IsAbs(name) && !in.mayBeFolder(key, name))
	l := &landing{key: key, effect: index, span: t.dest.Span, loop: in.loop, rounds: 1}
	if source, known := in.soleKey(t.source); known && locate.IsOneName(source) && !hasTimeStamp(t.dest.Word) && !varies {
		l.source = source
	}
	switch {
	case in.loop == nil && varies && mayBeFile && t.moved:
		in.markEffect(index, effect.OverLast, t.source.Span) // under xargs or find
	case in.loop == nil:
	case varies && mayBeFile && in.unsure <= in.loop.depth+1 && (t.moved || isNamedLikeFile(t.dest.Word)),
		hasTimeStamp(t.dest.Word) && !t.moved:
		in.land(l)
	}
}

// landNamesake follows files of one name that a loop takes from different folders into the same one.
func (in *interp) landNamesake(t *transfer, index int) {
	_, base, _ := t.source.Spelled().CutLast("/")
	name, isKnown := base.Known()
	folder, isSole := in.soleKey(t.dest)
	if isKnown && isSole && in.loop != nil && in.unsure <= in.loop.depth+1 && t.source.Trail.Has(effect.Looped) && isNamedLikeFile(base) &&
		!t.dest.Trail.Has(effect.Looped) && !t.dest.Trail.Has(effect.Yielded) && !base.HasGlob() {
		in.land(&landing{key: folder + "/" + name, effect: index, span: t.dest.Span, loop: in.loop, rounds: 1})
	}
}

// varies reports whether the source is another file in each round.
func (t *transfer) varies() bool {
	_, name, _ := t.source.CutLast("/")
	return name.Payload().Origin.Has(effect.FromFileName|effect.FromInput|effect.FromFile) ||
		slices.ContainsFunc(name.Parts, isOneOfSeveral) || t.source.Trail.Has(effect.Looped)
}

func isOneOfSeveral(p value.Part) bool {
	return p.Kind == value.Hole && (p.Unknown.Shape.Has(value.Several) || p.Unknown.Depth > 0)
}

// mayBeFolder reports whether anything speaks for a relative name being a folder: the script's text, or its usual meaning.
func (in *interp) mayBeFolder(key, name string) bool {
	source, _ := in.sourceAt(in.command.Start)
	in.spend(len(source) / 4096)
	base := path.Base(name)
	return in.eventAt(key) != nil || base == "." || base == ".." || strings.Contains(source, base+"/") ||
		wordlist.Has("bin lib src doc docs include share etc usr dist build out tmp", base) || in.projectHasFolder(base)
}

func (in *interp) projectHasFolder(name string) bool {
	return in.config.Script != nil && in.config.Script.KnowsFolder(name)
}

// isNamedLikeFile reports whether a path ends in an extension that folders do not have.
func isNamedLikeFile(name value.Word) bool {
	extension := extensionOf(name)
	return wordlist.Has("txt log csv tsv json xml yml yaml html pdf png jpg jpeg gif svg mp3 mp4 mkv avi wav zip gz tgz tar bz2 xz sql dat "+
		"sh py c h cpp md conf cfg ini", extension)
}

func extensionOf(name value.Word) string {
	if len(name.Parts) == 0 || name.Parts[len(name.Parts)-1].Kind == value.Hole {
		return ""
	}
	return strings.ToLower(strings.TrimPrefix(path.Ext(name.Parts[len(name.Parts)-1].Text), "."))
}

// hasTimeStamp reports whether a file's own name holds the time, and so is meant to be a new one.
func hasTimeStamp(name value.Word) bool {
	_, base, _ := name.CutLast("/")
	isTime := func(p value.Part) bool { return p.Kind == value.Hole && p.Unknown.Shape.Has(value.Time) }
	return len(base.Parts) > 1 && slices.ContainsFunc(base.Parts, isTime)
}

// A landing is a command in a loop that puts a file at one name. If each round uses that name and nothing
// looks at the file in between, each replaces the last.
type landing struct {
	// source is empty if it is another file in each round.
	key, source string
	effect      int
	span        effect.Span
	loop        *loop
	// rounds counts those in which it has been seen, of which round is the latest.
	rounds, round int
	// isSound is set once the name has changed, or the file has been used.
	isSound bool
}

func (in *interp) land(l *landing) {
	at := slices.IndexFunc(in.landings, func(old *landing) bool { return old.span == l.span && old.loop == l.loop })
	if l.round = in.loop.rounds; at < 0 {
		in.landings = append(in.landings, l)
		return
	}
	old := in.landings[at]
	old.isSound = old.isSound || old.key != l.key || (l.source != "" && old.source == l.source)
	if old.round != l.round {
		old.rounds, old.round = old.rounds+1, l.round
	}
}

// dropLandings is told of a use of a path, or with "" of a program that may use any.
func (in *interp) dropLandings(key string) {
	for _, l := range in.landings {
		l.isSound = l.isSound || key == "" || effect.Within(l.key, key)
	}
}

// endLandings marks those of a loop that has been walked.
func (in *interp) endLandings(ended *loop) {
	in.landings = slices.DeleteFunc(in.landings, func(l *landing) bool {
		if l.loop == ended && !l.isSound && l.rounds > 1 && ended.breaks == nil {
			in.markEffect(l.effect, effect.OverLast, l.span)
		}
		return l.loop == ended
	})
}

// looped marks the value of a loop's variable.
func (in *interp) looped(v value.Value, span effect.Span) value.Value {
	if !in.keepsHistory() {
		return v
	}
	return v.Map(func(word value.Word) value.Word { return word.Via(effect.Looped, "", span) })
}
