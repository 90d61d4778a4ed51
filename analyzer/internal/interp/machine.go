package interp

import (
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// A Machine is what is known of the files before the source runs.
type Machine struct {
	// Disk is the machine's files, from /; nil if they are not to be looked at.
	Disk fs.FS
	// Now is the time on the Disk's machine; zero if it is not known.
	Now time.Time
	// Git answers for the repositories on the Disk; nil if effects are to have no stake.
	Git world.Git
	// Saves is set when what the source would lose is saved before it runs.
	Saves bool
	// ListsFiles is set when effects are to have their Files.
	ListsFiles bool
	// Made are the paths that earlier commands have made.
	Made map[string]bool
	// Tainted are the files in which earlier commands left a download or a secret.
	Tainted map[string]effect.Payload
	// Withheld are the variables that are set and not in Env, and whether each is a secret; nil if that is not known.
	Withheld map[string]bool
	// CwdIsGuessed is set when the source may start in another folder than Cwd.
	CwdIsGuessed bool

	// first is set in the second run, which follows git; see [stakes].
	first *stakeKeeper
	// isListing is set in the run that lists files; see [fileLister].
	isListing bool
}

// worldRun is what one run knows of files apart from its states.
type worldRun struct {
	hasLinks bool
	keeper   *stakeKeeper
	// lister is nil except in the run that lists files.
	lister *fileLister
	// described is the change that the running program is recording the effects of, or nil.
	described *description
	// opening is what the disk says of the files that a statement's redirections open.
	opening world.Status
	// wholeFiles are the unknowns that stand for all the content of a file, with the world and the path that it was read at.
	wholeFiles map[*value.Unknown]wholeFile
	// changesMade counts the exact changes, and disturbed is set once something unseen may have made others.
	changesMade int
	disturbed   bool
	// changeSteps are what the exact changes have taken, and lostTrack is set once that was too much.
	changeSteps int
	lostTrack   bool
	// failedCds are the changes of folder that the disk shows to fail.
	failedCds []*value.Fault
}

func (in *interp) hasDisk() bool { return in.config.Disk != nil && in.host == "" }

// startWorld starts a run as if the source had itself written the files that earlier commands left.
func (in *interp) startWorld() {
	var base *world.Base
	switch config := in.config; {
	case config.first != nil:
		base, in.keeper = config.first.base, config.first
	case config.Disk != nil:
		base = &world.Base{Disk: config.Disk, Git: config.Git, Layout: config.Layout, Made: config.Made, Now: config.Now}
		in.keeper = newStakeKeeper(base, in.source, in.text.tree, config)
	}
	in.edit().world = world.New(base, in.config.first == nil, in.spend)
	if in.config.isListing {
		in.lister = &fileLister{seen: map[listedFile]bool{}, archives: map[*value.Unknown][]world.Member{}}
		in.edit().world = world.NewListing(base, in.spend)
	}
	in.journal.Tainted = maps.Clone(in.config.Tainted)
	for _, name := range slices.Sorted(maps.Keys(in.config.Tainted)) {
		content := &value.Unknown{Name: "$(cat " + value.Abbreviate(name) + ")", Payload: in.config.Tainted[name]}
		in.setNote(glob.Quote(name), &world.Note{Text: value.Value{content.MaySplit().Word().Via(effect.Saved, name, effect.Span{})}})
	}
}

func (in *interp) setWorld(w *world.World) { in.st = in.st.inWorld(w) }

func (s *state) inWorld(w *world.World) *state {
	if s == nil || s.world == w {
		return s
	}
	s = s.clone()
	s.world = w
	return s
}

// overlap allows for changes since an earlier world that may not have been made, or not yet.
func (in *interp) overlap(before *world.World) {
	if in.hasDisk() {
		in.setWorld(in.st.world.Join(before))
	}
}

// disturbWorld allows for an effect that may change files without naming them.
func (in *interp) disturbWorld(e *effect.Effect) {
	if !in.hasDisk() || e.Target.Zone != effect.NoZone {
		return
	}
	switch e.Kind {
	case effect.Read, effect.Expose, effect.Connect, effect.Download, effect.Upload, effect.Become:
	default:
		in.setWorld(in.st.world.Disturb("/"))
		in.disturbed = true
	}
}
