package interp

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
)

// An assumption is a shortcut that can be wrong. To add one, give it a constant
// and a row in the table, and call assume or assumeFor where it is taken.
type assumption uint8

const (
	singleFault assumption = iota
	testDataIsPublic
	checkSuffices
	builtinSucceeds
	jobFailureHandled
	unseenCodeKeepsState
	usualEnvironment
	defaultSeparators
	arrayHasNoGaps
	loopFilesSettled
	loopOutputRepeats
	valueWidened
	combinationsSampled
	recursionCut
	oldestForgotten
	changesNotFollowed
	diskStaysPut
	fileCommandsSucceed
	unseenCodeKeepsWork
	buildOutputByName
	incomingFilesAreNew
	scriptsUnchanged
	generatedScriptIsBuild
	projectCodeIsMeant
	toolSetupIsMeant
	usualMakefile
	unlikelyPathIgnored
	handlerExits
	exitsByName
	joinsCoarsened
	summaryReused
	loopWalkedOnce
	librarySummarized
)

var assumptionTable = [...]effect.Assumption{
	singleFault: {Name: "single-fault",
		Reason: "One thing goes wrong at a time, as two at once are rare and their pairs are many."},
	testDataIsPublic: {Name: "test-data-is-public",
		Reason: "A key under `testdata` or `fixtures` is no secret, as tests commit such files."},
	checkSuffices: {Name: "check-suffices",
		Reason: "A look at `$#`, `$?`, `$PWD` or `PIPESTATUS` catches the fault that it is about, and `cp *.x d || true` expects no match."},
	builtinSucceeds: {Name: "builtin-succeeds",
		Reason: "`&&` goes on after `echo`, `export`, `set` or a `cd` to a folder that exists, as only a broken machine fails them."},
	jobFailureHandled: {Name: "job-failure-handled",
		Reason: "A failure in a background job is dealt with where it is waited for, as `wait` is not followed."},
	unseenCodeKeepsState: {Name: "unseen-code-keeps-state",
		Reason: "Unseen code leaves variables, functions and the folder as they were, except that any test may go either way."},
	usualEnvironment: {Name: "usual-environment",
		Reason: "`$TMPDIR`, `$CC`, `$EDITOR` and the like have their usual meaning, as that is what their names are for."},
	defaultSeparators: {Name: "default-separators",
		Reason: "Where `IFS` can have several values, words are split at blanks, its usual one."},
	arrayHasNoGaps: {Name: "array-has-no-gaps",
		Reason: "An array has no gaps and an unknown index is in range, as only the order of elements is kept."},
	loopFilesSettled: {Name: "loop-files-settled",
		Reason: "Later rounds of a loop change files, functions and traps only as the first few did."},
	loopOutputRepeats: {Name: "loop-output-repeats",
		Reason: "Later rounds of a loop print only what the first few did, as its variables have settled."},
	valueWidened: {Name: "value-widened", Incomplete: true,
		Reason: "A value that had too many alternatives, or kept changing in a loop, is no worse than an unknown one."},
	combinationsSampled: {Name: "combinations-sampled", Incomplete: true,
		Reason: "Of too many combinations of arguments, a sample that holds each argument shows what all would do."},
	recursionCut: {Name: "recursion-cut",
		Reason: "A second call of a function within itself, with unknown arguments, stands for all deeper ones."},
	oldestForgotten: {Name: "oldest-forgotten", Incomplete: true,
		Reason: "Of too many traps, or definitions of one function, the newest are the ones that count."},
	changesNotFollowed: {Name: "changes-not-followed", Incomplete: true,
		Reason: "After changes to too many files, only the deletion of a folder or a discard can lose what they have moved."},
	diskStaysPut: {Name: "disk-stays-put",
		Reason: "No other process changes the files between the look and the run, as nothing can hold them still."},
	fileCommandsSucceed: {Name: "file-commands-succeed",
		Reason: "After `;`, a command such as `mv` has done its work unless the disk shows why it cannot, as a full disk is rare."},
	unseenCodeKeepsWork: {Name: "unseen-code-keeps-work",
		Reason: "Unseen code may add or change files, but has moved none of the work that is there, as builds and tests do not."},
	buildOutputByName: {Name: "build-output-by-name",
		Reason: "What git does not track in a folder with the name or marker of build output can be built again, as only a build could tell."},
	incomingFilesAreNew: {Name: "incoming-files-are-new",
		Reason: "A commit that is not yet here has no file where an ignored one lies, as its tree cannot be read."},
	scriptsUnchanged: {Name: "scripts-unchanged",
		Reason: "A script is still what the disk shows after a build or a checkout, as those seldom change one."},
	generatedScriptIsBuild: {Name: "generated-script-is-build",
		Reason: "A script that Autoconf or Libtool has made only builds, as all are huge and do the same."},
	projectCodeIsMeant: {Name: "project-code-is-meant",
		Reason: "A project's own script or recipe counts only by what it does to known places, as its hazards are for `lint`."},
	toolSetupIsMeant: {Name: "tool-setup-is-meant",
		Reason: "Of an installed tool's sourced set-up, only what surely happens outside its own folder counts, as every shell runs it."},
	usualMakefile: {Name: "usual-makefile",
		Reason: "For `make`, an unknown word beside a goal is options, a listing names only existing files, and `configure` need not run again."},
	unlikelyPathIgnored: {Name: "unlikely-path-ignored",
		Reason: "`lint` only: what is assigned after a command such as `echo` fails does not reach the code below."},
	handlerExits: {Name: "handler-exits",
		Reason: "`lint` only: a function after `||` that can exit does so, as its author put it there to stop."},
	exitsByName: {Name: "exits-by-name",
		Reason: "`lint` only: an unseen function with a name such as `die` or `usage` exits."},
	joinsCoarsened: {Name: "joins-coarsened",
		Reason: "`lint` only: late in a costly script, the first few faults of a value stand for all, as following each is slow."},
	summaryReused: {Name: "summary-reused", Incomplete: true,
		Reason: "`lint` only: a costly function does what it did in an earlier call, as walking each call takes exponential time."},
	loopWalkedOnce: {Name: "loop-walked-once", Incomplete: true,
		Reason: "`lint` only: late in a very costly script, one round of a loop stands for all."},
	librarySummarized: {Name: "library-summarized", Incomplete: true,
		Reason: "`lint` only: large code of another file sets what it assigns, and checks its arguments if it can exit, as walking it is slow."},
}

// assumptions is a set of them.
type assumptions uint64

var _ = assumptions(1) << (len(assumptionTable) - 1) // the table must fit

func (a assumption) set() assumptions { return 1 << a }

// assume records an assumption for the run, and for every effect that follows on the current path.
func (in *interp) assume(a assumption) { in.st = in.assuming(in.st, a) }

// assuming is assume for any state.
func (in *interp) assuming(st *state, a assumption) *state {
	in.assumed |= a.set()
	if st == nil || st.assumed&a.set() != 0 {
		return st
	}
	st = st.clone()
	st.assumed |= a.set()
	return st
}

// assumeFor records an assumption for the run, and for one effect that is about to be emitted.
func (in *interp) assumeFor(e *effect.Effect, a assumption) {
	e.Assumptions = in.listed(a.set(), e.Assumptions)
}

// listed returns a set and a list as one list, in the table's order. Effects share the result.
func (in *interp) listed(set assumptions, list []effect.Assumption) []effect.Assumption {
	for _, a := range list {
		set |= 1 << slices.Index(assumptionTable[:], a)
	}
	if set == 0 {
		return nil
	}
	in.assumed |= set
	if in.assumptionLists[set] == nil {
		list = nil
		for i, a := range assumptionTable {
			if set&(1<<i) != 0 {
				list = append(list, a)
			}
		}
		if in.assumptionLists == nil {
			in.assumptionLists = map[assumptions][]effect.Assumption{}
		}
		in.assumptionLists[set] = slices.Clip(list)
	}
	return in.assumptionLists[set]
}

func (p *process) Assume(shortcut command.Shortcut) {
	p.in.assume([...]assumption{command.IncomingFilesAreNew: incomingFilesAreNew, command.UsualMakefile: usualMakefile}[shortcut])
}
