package world

import (
	"cmp"
	"path"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
)

// An Edit is one program's changes to a world that has a base. Its methods do
// what the system calls would, and note where those would fail.
type Edit struct {
	before, now *World
	// stamp tells this program's writes from others'.
	stamp int
	// emptied are the files whose content it has removed or replaced, as they were just before.
	emptied []spot
	// swept are more of them, which it has picked whatever their names.
	swept []spot
	// dropped is the content that it has taken out of git's index or stashes.
	dropped []things
	// removals counts the operands of Remove, and thinned is the folder in which the latest of too many lay.
	removals int
	thinned  match
	// unknownDests are where each destination that is not spelled out may lead.
	unknownDests map[Operand][]match
	footprint    Footprint
	// later is work that only its losses need.
	later []func(*Edit)
	// supposed is the world as it would be if a step that the disk shows to fail worked after all; else nil.
	supposed *World
	// unexpected is set when the disk suggests that the program does not run.
	unexpected bool
	// byGit is set when git makes the changes.
	byGit  bool
	status Status
	err    error
}

// Status is what the disk says of a program's exit status.
type Status uint8

// The statuses. Of several steps, the last in this order counts.
const (
	Succeeds Status = iota // the disk shows no reason to fail
	Unsure
	Fails
)

// Edit starts a change. The stamp is the same for each run of one command in the source, so that a loop comes to rest.
// unlikely is set when the program runs only after a failure that hardly ever happens.
func (w *World) Edit(stamp int, unlikely bool) *Edit {
	e := &Edit{before: w, now: w, stamp: stamp, unexpected: unlikely || w.likelihood != expected}
	if w.KnowsGit() {
		w.base.edits = append(w.base.edits, e)
	}
	return e
}

// World returns the world with the changes so far.
func (e *Edit) World() *World { return e.now }

// Status returns what the changes so far say of the exit status.
func (e *Edit) Status() Status { return e.status }

// Doubt notes that the program may fail for a reason that the disk does not show.
func (e *Edit) Doubt() { e.status = max(e.status, Unsure) }

// Outcome returns the worlds after a program has succeeded and failed, given those before and after its changes.
func (s Status) Outcome(before, after *World) (ok, fail *World) {
	switch s {
	case Fails:
		return after.Impossible(), after
	case Unsure:
		return after, after.Join(before)
	default:
		return after, after.Join(before).Unexpected()
	}
}

// DisturbRepository notes that git may change its books for the work tree around a folder.
func (e *Edit) DisturbRepository(dir string) {
	root, _ := e.now.rootAbove(e.now.Actual(dir, true))
	e.now = e.now.Disturb(below(root, ".git"))
}

// Disturb notes that anything may happen at or below a path, short of losing it.
func (e *Edit) Disturb(file string) {
	e.LoseTrack()
	e.now = e.now.Disturb(e.now.Actual(file, true))
}

// refuse notes that a step fails because of what is at some matches. If unseen code may have
// changed that, the step may work after all, and leaves the world unknown there.
func (e *Edit) refuse(causes ...match) {
	status := Fails
	for _, m := range causes {
		if m.maybe || m.things.isStale() {
			status = Unsure
		}
	}
	e.status = max(e.status, status)
}

// giveUp notes that it cannot be told what happens at or below a path.
func (e *Edit) giveUp(dir string, cause error) {
	e.Doubt()
	e.LoseTrack()
	e.err = cmp.Or(e.err, cause)
	e.now = e.now.Disturb(dir)
}

// GiveUp notes that files below a folder may be lost, and that it cannot be told which.
func (e *Edit) GiveUp(dir string, cause error) {
	dir = e.now.Actual(dir, true)
	e.giveUp(dir, cause)
	e.Distrust(dir)
}

// Require notes that the program fails if an operand named nothing when it started.
func (e *Edit) Require(op Operand) {
	switch paths, sure, _ := e.before.Glob(op); {
	case !sure || op.Maybe || !e.before.Look(locate.FixedPart(op.Path), true).Is(Anything):
		e.Doubt()
	case len(paths) == 0:
		e.refuse()
	}
}

// matches expands an operand, and gives up on the files that cannot be listed.
func (e *Edit) matches(op Operand, through bool) []match {
	matches, complete, err := e.now.match(op, through)
	if err != nil {
		e.GiveUp(locate.FixedPart(op.Path), err)
	}
	if !complete || op.Maybe {
		e.Doubt()
	}
	return append(matches, e.now.asSpelled(op, through, matches)...)
}

// asSpelled returns the file whose name is the very text of a glob, such as app/[id]. The shell passes that on if nothing matches.
func (w *World) asSpelled(op Operand, through bool, found []match) []match {
	isSure := func(m match) bool { return !m.maybe && !w.kinds(m.things).Has(Absent) }
	if !glob.IsPattern(op.Path) || locate.HasUnknown(op.Path) || slices.ContainsFunc(found, isSure) {
		return nil
	}
	op.Path, op.Maybe = glob.Quote(glob.Unquote(op.Path)), op.Maybe || len(found) > 0
	spelled, _, _ := w.match(op, through)
	return slices.DeleteFunc(spelled, func(m match) bool { return !locate.IsLiteral(m.path) || w.kinds(m.things).Has(Absent) })
}

// Distrust stops counting on the copies that lie below a folder, or were taken from there.
func (e *Edit) Distrust(dir string) {
	e.now.eachGraft(func(at, from string) {
		for _, file := range [...]string{at, from} {
			if within(file, dir) {
				e.now = e.now.mapBelow(file, func(ts things) things { return ts.union(things{{kind: Anything}}) })
			}
		}
	})
}

// put lays a subtree over a spot, or if maybe is set, leaves it open which of the two is there.
func (e *Edit) put(s spot, n *node, maybe bool) {
	e.traceChange(s, n)
	if maybe {
		n = e.now.join(side{s.subtree(), s.things}, side{n, n.things}, nil)
	}
	if !locate.IsLiteral(s.path) {
		e.now.hasUnknownNames = true
	}
	// Beyond the user's own places, permissions and mounts decide.
	layout, file := e.now.base.Layout, glob.Unquote(s.path)
	if !layout.Zone(file).Local() && !within(file, layout.Home) && !e.now.base.inWorkspace(s.path) {
		e.Doubt()
	}
	e.now = e.now.withNode(s.path, n)
}

// replace is put for a spot whose old content goes.
func (e *Edit) replace(s spot, n *node, maybe bool) {
	e.emptied = append(e.emptied, s)
	e.put(s, n, maybe)
}

// overwrite notes that what is at a spot goes if it is a file or a link.
func (e *Edit) overwrite(s spot) {
	e.emptied = append(e.emptied, spot{s.path, e.now.only(s.things, File|Link), nil})
}

func gone() *node { return &node{things: nothing} }

func (e *Edit) fresh(kind Kind) things { return things{{kind: kind, stamp: e.stamp}} }

// hasFolderAbove reports whether a new file can be made at a match, and notes a failure or a doubt.
func (e *Edit) hasFolderAbove(m *match) bool {
	parent := e.now.at(path.Dir(m.path))
	switch kinds := e.now.kinds(parent.things); {
	case kinds == Folder:
		return true
	case kinds.Has(Folder) || parent.things.isStale():
		e.Doubt()
		e.Unlisted(func() { e.mayBeFolder(parent) })
		return true
	default:
		e.refuse(*m)
		return false
	}
}

// mayBeFolder lets walks enter a spot, and those above it, that a program has put something into.
func (e *Edit) mayBeFolder(s spot) {
	for ; !e.now.kinds(s.things).Has(Folder) && s.path != "/"; s = e.now.at(path.Dir(s.path)) {
		n := s.subtree()
		n.things = n.things.union(things{{kind: Folder, stale: true}})
		e.put(s, n, false)
	}
}
