package interp

import (
	"cmp"
	"path"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// The paths that effects touch come from a run of their own, which follows git, and in which the catalog may make
// more changes exactly. Nothing but those lists is taken from it, so that asking for them changes no verdict.

// A fileLister is the state of that run.
type fileLister struct {
	// recent are the indexes of the effects on local files since the latest touch, or the latest change, began.
	recent []int
	// seen holds what each effect lists.
	seen map[listedFile]bool
	// archives are the members of those that the source has made.
	archives  map[*value.Unknown][]world.Member
	bytesRead int64
}

type listedFile struct {
	index int
	place effect.Place
}

func isOnLocalFiles(e *effect.Effect) bool {
	switch e.Kind {
	case effect.Read, effect.Create, effect.Write, effect.Append, effect.Delete, effect.Move, effect.Discard, effect.Chmod, effect.Chown:
		return e.Host == "" && e.Target.Zone != effect.NoZone
	default:
		return false
	}
}

// listFiles gives the effects of a run their Files.
func listFiles(effects []effect.Effect, source string, tree *parse.Tree, config Config) {
	if !slices.ContainsFunc(effects, func(e effect.Effect) bool { return isOnLocalFiles(&e) }) {
		return
	}
	config.isListing = true
	listing := Run(source, tree, config)
	isCutShort := slices.Contains(listing.Assumptions, assumptionTable[changesNotFollowed]) ||
		slices.ContainsFunc(listing.Effects, func(e effect.Effect) bool { return e.Traits.Has(effect.PastLimit) })
	byCommand := map[effect.Span][]int{}
	for i := range effects {
		if e := &effects[i]; isOnLocalFiles(e) {
			byCommand[e.Command] = append(byCommand[e.Command], i)
			e.Files = []effect.Place{}
		}
	}
	lister := fileLister{seen: map[listedFile]bool{}}
	for _, listed := range listing.Effects {
		if !isOnLocalFiles(&listed) {
			continue
		}
		if listed.Files == nil && listed.Certainty != effect.If {
			listed.Files = []effect.Place{listed.Target.Place()}
		}
		if likes := effectsAround(byCommand, listed.Command); len(likes) > 0 {
			index := slices.MaxFunc(likes, func(a, b int) int { return likeness(&effects[a], &listed) - likeness(&effects[b], &listed) })
			if (effects[index].Kind == effect.Read) == (listed.Kind == effect.Read) {
				lister.add(effects, index, listed.Files...)
			}
		}
	}
	for i := range effects {
		if e := &effects[i]; isCutShort && e.Files != nil && e.Certainty != effect.If {
			lister.add(effects, i, e.Target.Place())
		}
	}
}

// effectsAround returns those of a command, or else of the shortest that holds it: code from a file lies at the file's name in one run,
// and at the command that runs it in the other.
func effectsAround(byCommand map[effect.Span][]int, command effect.Span) []int {
	if likes := byCommand[command]; likes != nil {
		return likes
	}
	var nearest effect.Span
	for span := range byCommand {
		if span.Contains(command) && (nearest == effect.Span{} || nearest.Contains(span)) {
			nearest = span
		}
	}
	return byCommand[nearest]
}

// likeness scores how well an effect stands for one of the same command in the other run, which knows more of the files.
func likeness(e, listed *effect.Effect) (score int) {
	for _, agrees := range [...]bool{
		(e.Kind == effect.Read) == (listed.Kind == effect.Read),
		e.Kind == listed.Kind || fills(e.Kind) && fills(listed.Kind),
		(e.Certainty == effect.If) == (listed.Certainty == effect.If),
		e.Span == listed.Span, e.Target.Place() == listed.Target.Place(), e.Kind == listed.Kind,
		e.Traits == listed.Traits, e.Target == listed.Target, e.User == listed.User,
	} {
		score = score<<1 | bit(agrees)
	}
	return score
}

func fills(kind effect.Kind) bool {
	return kind == effect.Create || kind == effect.Write || kind == effect.Append
}

func (l *fileLister) add(effects []effect.Effect, index int, places ...effect.Place) {
	e := &effects[index]
	for _, place := range places {
		if len(e.Files) >= world.MaxFootprint-1 {
			place = e.Target.Place()
		}
		if key := (listedFile{index, place}); !l.seen[key] {
			l.seen[key], e.Files = true, append(e.Files, place)
		}
	}
}

// mostUnrolled is how many rounds or numbers are taken one by one. Each may name another file.
func (in *interp) mostUnrolled() int {
	const whenListing = 2_000
	if in.lister != nil {
		return whenListing
	}
	return maxUnrolled
}

// noteListed notes an effect whose files are about to be listed. On a way that the disk speaks against, it has none.
func (in *interp) noteListed(index int) {
	if e := &in.log.effects[index]; isOnLocalFiles(e) {
		if in.st.world.IsExpected() {
			in.lister.recent = append(in.lister.recent, index)
		}
		if e.Files == nil {
			e.Files = []effect.Place{}
		}
	}
}

// touchAndList is touch in the run that lists.
func (in *interp) touchAndList(kind effect.Kind, name value.Field, how access) {
	earlier, before := len(in.lister.recent), in.st.world
	edit := in.touchFiles(kind, name, how)
	indexes := slices.Clone(in.lister.recent[earlier:])
	isBooks := how.Traits.Has(effect.Versioned) && name.Is(".git")
	if in.described != nil && kind != effect.Read && kind != effect.Chmod && kind != effect.Chown && !isBooks {
		return // the change has the files
	}
	in.lister.recent = in.lister.recent[:earlier]
	operands := slices.DeleteFunc(in.operands(name), func(op world.Operand) bool { return isStream(op.Path) })
	survey := func(w *world.World, kinds world.Kind, through bool) {
		in.share(indexes, w.Survey(operands, world.Survey{Kinds: kinds, Through: through, Recursive: how.Recursive}))
	}
	switch {
	case isBooks:
		for _, op := range operands {
			in.share(indexes, before.GitDirAbove(path.Dir(op.Path)))
		}
	case kind == effect.Read:
		survey(before, world.File, true)
	case kind == effect.Chmod || kind == effect.Chown:
		in.afterChange(func() { survey(in.st.world, world.Present, !how.Itself) })
	case kind == effect.Discard && !how.Traits.Has(effect.Uncommitted|effect.Untracked|effect.Ignored):
		for _, op := range operands {
			in.share(indexes, before.GitDirAbove(op.Path))
		}
	case how.Traits.Has(effect.Versioned) && kind != effect.Delete || kind == effect.Discard:
		in.share(indexes, world.Footprint{Partial: true})
	case kind == effect.Move || how.Traits.Has(effect.Versioned):
		survey(before, world.Present, false)
	default:
		in.share(indexes, edit.Footprint())
	}
	in.allowForUnseen(indexes, before)
}

// listChange gives the effects that describe a change its files.
func (in *interp) listChange(edit *world.Edit, before *world.World) {
	if in.lister != nil {
		in.share(in.lister.recent, edit.Footprint())
		in.allowForUnseen(in.lister.recent, before)
		in.lister.recent = nil
	}
}

// allowForUnseen adds their own places to the effects that have found nothing after unseen code, which may have put something there.
func (in *interp) allowForUnseen(indexes []int, before *world.World) {
	isEmpty := func(index int) bool { return len(in.log.effects[index].Files) == 0 }
	for _, index := range indexes {
		e := &in.log.effects[index]
		if in.disturbed && isEmpty(index) && !e.Traits.Has(effect.Versioned) && e.Kind != effect.Discard &&
			before.Look(locate.FixedPart(locate.KeyOf(e.Target.Place())), false).Stale {
			in.lister.add(in.log.effects, index, e.Target.Place())
		}
	}
}

// share hands each path of a footprint to those of some effects that stand best for it.
func (in *interp) share(indexes []int, footprint world.Footprint) {
	if len(indexes) == 0 {
		return
	}
	for i, files := range [...][]string{footprint.Gone, footprint.Touched} {
		for _, file := range files {
			place := in.paths.ListedPlace(file)
			index := slices.MaxFunc(indexes, func(a, b int) int {
				return cmp.Compare(fitness(&in.log.effects[a], place, i == 0), fitness(&in.log.effects[b], place, i == 0))
			})
			in.lister.add(in.log.effects, index, place)
		}
	}
	for _, index := range indexes {
		if footprint.Partial {
			in.lister.add(in.log.effects, index, in.log.effects[index].Target.Place())
		}
	}
}

// fitness scores how well an effect stands for a path that goes, or else is made or changed.
func fitness(e *effect.Effect, file effect.Place, goes bool) (score int) {
	target := e.Target.Place()
	text, _ := file.Literal()
	isAbove := false
	for dir := text; path.IsAbs(dir) && dir != "/" && !isAbove; dir = path.Dir(dir) {
		isAbove = target.Holds(dir)
	}
	for _, fits := range [...]bool{
		e.Kind == effect.Discard || goes != fills(e.Kind), target == file || isAbove, e.Kind == effect.Discard, target.Holds(text),
	} {
		score = score<<1 | bit(fits)
	}
	return score
}
