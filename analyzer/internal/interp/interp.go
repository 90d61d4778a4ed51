package interp

import (
	"fmt"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/index"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/trie"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// Config is the setting that source is run in.
type Config struct {
	Layout effect.Layout
	Cwd    string
	// Env holds the variables whose values are known.
	Env     map[string]string
	Dialect parse.Dialect
	// AnyCaller is set for a file that anyone may run or source, from any folder and with any
	// arguments. Its functions are then analyzed even if it never calls them.
	AnyCaller bool
	// Approximate lets costly functions and loops be walked less exactly, in place of running into the step limit.
	Approximate bool
	// TrustAuthor settles doubts in the author's favour, and leaves what the source does with its own tokens to them.
	TrustAuthor bool
	// NoJournal saves the work of keeping a Journal.
	NoJournal bool
	Machine
	// Include returns the text of a file that the command at some offset sources; nil if none can be had.
	Include func(name string, offset int) (string, bool)
	// Script is the source as its project's index has it; nil for a command.
	Script *index.File
	Given  Given
	// Programs come before the catalog's.
	Programs map[string]*command.Spec
}

// The limits on one run. They are counts, so that a verdict is repeatable.
const (
	maxDepth   = 200       // nested statements, expansions and calls
	maxSteps   = 3_000_000 // units of work; a simple command takes about ten
	maxFields  = 100_000   // words that one brace expansion yields
	maxText    = 8 << 20   // bytes in one value
	maxEffects = 50_000
)

// An interp is one run. Its state field is the path being followed now; the
// embedded scope is what holds for the construct being walked, on every path.
type interp struct {
	config Config
	source string
	st     *state
	scope

	paths     locate.Resolver
	names     trie.Names
	inherited map[string]*variable
	// consulted are the variables that the source has expanded before it has assigned them.
	consulted map[string]bool
	reshaped  map[reshaping]value.Value
	elements  map[elementKey]value.Value
	// holes are the unknown parts of code built at run time, by marker.
	holes       []value.Part
	functions   []*function
	definitions map[*syntax.FuncDecl]*function
	// argumentsMissing is the parent of every fault that leaves an argument unset.
	argumentsMissing *value.Fault
	// statusFaults are the faults that would have made the last command fail.
	statusFaults []*value.Fault
	// lastFallible is the latest command that could fail.
	lastFallible effect.Step
	// lastCd is the latest change of folder.
	lastCd effect.Span
	// substituted is the latest substitution, whose status an assignment takes.
	substituted *substitution
	// lastArgument is $_.
	lastArgument value.Value
	readers      []pipeReader
	pipes        []*world.Pipe
	accesses     fileAccesses
	writes       outsideWrites
	// exitsWritten counts the exit commands that have been walked.
	exitsWritten int
	loaded       loadedSecrets
	generations  int
	// choices and versions count those that have been given out.
	choices   value.Choice
	versions  version
	questions map[questioned][]askedQuestion
	// questionedVersions are those among the questions.
	questionedVersions map[version]bool
	// parsingReads are the commands that read arguments in a loop that consumes them.
	parsingReads map[effect.Span]bool

	worldRun

	libraryRun
	historyRun
	// lastTouch is the index of the latest effect on a file, and lastTraits are those of the latest program.
	lastTouch  int
	lastTraits effect.ProgramTraits
	// endedPipe is set by the statement that is being walked, and statusPipe is that of the one before.
	endedPipe, statusPipe *hiddenStatus
	// lacksLibrary is set once a sourced file was not found, on any path, and excused has the faults that missing code may catch.
	lacksLibrary bool
	excused      map[*value.Fault]*missingCode
	// lastTested is the value that the latest test has looked at, and unsureAtTest the undecided branches that were open then.
	lastTested   value.Value
	unsureAtTest int
	// entries counts the functions that have been walked without a caller.
	entries int
	// hasCallers is set while that is one which the project calls elsewhere.
	hasCallers bool
	// walksUncalled is set once the top of the source is done.
	walksUncalled bool
	// includes are the commands that have sourced a library.
	includes []effect.Span

	// assumed are the shortcuts taken on any path.
	assumed         assumptions
	assumptionLists map[assumptions][]effect.Assumption

	journal Journal
	log     effectLog
	steps   int
	depth   int
}

// A scope is the dynamic context of the construct being walked.
type scope struct {
	text    *text
	dialect parse.Dialect
	streams streams
	shell   *shell
	frame   *frame
	loop    *loop
	context *value.Trail
	// command is the simple command being run.
	command effect.Span
	// commandOffset is where it starts in the parsed text.
	commandOffset int
	program       string
	request       request
	user, host    string
	// afar is set when the host is not this machine or a container on it.
	afar bool
	// generation tells shells apart, since a new one sees only exported variables.
	generation int
	// unsure counts the undecided branches that are open.
	unsure int
	// tested counts the enclosing conditions, inside which set -e does not act.
	tested int
	// forks counts the enclosing pipelines and background jobs.
	forks int
	// wrappers counts the enclosing programs such as sudo.
	wrappers int
	repeats  bool
	// runsFor lists the names that the code at hand runs for, so that it does not run if there are none; nil if that is not known.
	runsFor *value.Listing
	// inGuest is set where the disk tells nothing of the files beyond the workspace.
	inGuest bool
	// trap is the one that is running, and trapDepth and trapChanges the counts of open branches and of changes at its start.
	trap                   *trap
	trapDepth, trapChanges int
	// masking names the builtin that hides the status of substitutions.
	masking string
}

// A text is parsed code and where it lies in the source.
type text struct {
	tree *parse.Tree
	base int
	// file is nil for code that is built at run time.
	file *index.File
	// place stands for every position when the code is not in the source as it is.
	place *effect.Span
	// compared are the variables that its tests compare; nil until that is asked.
	compared map[string]bool
}

type limitReached struct {
	limit string
	at    effect.Span
}

// stop ends the run at a limit.
func (in *interp) stop(limit string) { panic(limitReached{limit, in.command}) }

// A Prediction is what running a tree would do.
type Prediction struct {
	Effects []effect.Effect
	Journal
	// Assumptions are the shortcuts that were taken, also those that touch no effect.
	Assumptions []effect.Assumption
	// AlwaysExits is set when the shell never reads past the tree's last statement.
	AlwaysExits bool
	// Libraries are the other files that spans can lie in, and Walked the bodies of theirs that were entered.
	Libraries []Library
	Walked    map[*index.Body]int
}

// Run interprets a tree that was parsed from source.
func Run(source string, tree *parse.Tree, config Config) (prediction Prediction) {
	in := newInterp(source, tree, config)
	defer func() {
		if stop := recover(); stop != nil {
			in.giveUp(stop)
		}
		in.confirmParsing()
		prediction.Effects = in.blameCallers(in.log.effects)
		prediction.Journal, prediction.Libraries, prediction.Walked = in.journal, in.libraries, in.walked
		prediction.Assumptions = in.listed(in.assumed, nil)
		if config.ListsFiles && config.Disk != nil && !config.isListing && config.first == nil {
			listFiles(prediction.Effects, source, tree, config)
		}
	}()
	in.startWorld()
	return Prediction{AlwaysExits: in.runScript(tree.File.Stmts)}
}

func newInterp(source string, tree *parse.Tree, config Config) *interp {
	in := &interp{config: config, source: source, paths: locate.Resolver{Layout: config.Layout}}
	in.text = &text{tree: tree, file: config.Script}
	in.dialect = config.Dialect
	in.shell = &shell{}
	in.argumentsMissing = value.NewFault(effect.Unset, "an argument", effect.Span{})
	in.st = in.initialState()
	return in
}

// giveUp records why the analysis ended early, so that the answer is never allow.
func (in *interp) giveUp(cause any) {
	reached, ok := cause.(limitReached)
	traits := effect.PastLimit
	if !ok {
		traits |= effect.Crashed
		reached = limitReached{fmt.Sprintf("internal error: %v", cause), in.command}
	}
	in.log.effects = append(in.log.effects, effect.Effect{
		Kind: effect.Opaque, Traits: traits, Target: effect.Target{Name: "the rest: " + reached.limit},
		Span: reached.at, Command: reached.at,
	})
}

func (in *interp) runScript(stmts []*syntax.Stmt) (alwaysExits bool) {
	if program, args := parse.Shebang(in.source); program != "" {
		for _, arg := range args {
			if len(arg) > 1 && arg[0] == '-' && arg[1] != '-' {
				in.setLetters(arg[1:], true)
			}
		}
	}
	if script := in.config.Script; script != nil {
		in.switchOption(optionsOf(script.InheritedOptions()), true)
	}
	for _, name := range in.config.Given.Options {
		in.switchOption(optionNamed(name), true)
	}
	last := in.st
	for _, stmt := range stmts {
		if in.st = in.merge(in.stmt(stmt)); in.st == nil {
			break
		}
		last = in.st
	}
	alwaysExits = in.st == nil
	in.endShell(outcome{ok: in.st})
	if in.config.AnyCaller {
		in.runUncalled(last)
	}
	return alwaysExits
}

func (in *interp) spend(steps int) {
	in.steps += steps
	if in.steps > maxSteps {
		in.stop(fmt.Sprintf("it takes more than %d steps to follow", maxSteps))
	}
}

// spendOn charges for building a value and reading its text.
func (in *interp) spendOn(v value.Value) { in.spendPerByte(v, 64) }

// spendOnStream charges for appending to a value, which seldom copies its text.
func (in *interp) spendOnStream(v value.Value) { in.spendPerByte(v, 8192) }

func (in *interp) spendPerByte(v value.Value, bytesPerStep int) {
	for _, word := range v {
		size := word.Size()
		if size > maxText {
			in.stop(fmt.Sprintf("a value grows past %d MiB", maxText>>20))
		}
		in.spend(1 + len(word.Parts)/2 + size/bytesPerStep)
	}
}

func (in *interp) enter() {
	in.spend(1)
	in.depth++
	if in.depth > maxDepth {
		in.stop(fmt.Sprintf("it nests more than %d levels deep", maxDepth))
	}
}

func (in *interp) leave() { in.depth-- }

func (in *interp) span(node syntax.Node) effect.Span { return in.between(node.Pos(), node.End()) }

func (in *interp) between(start, end syntax.Pos) effect.Span {
	if in.text.place != nil {
		return *in.text.place
	}
	span := in.text.tree.Span(start, end)
	source, base := in.sourceAt(in.text.base)
	size := base + len(source)
	return effect.Span{Start: min(span.Start+in.text.base, size), End: min(span.End+in.text.base, size)}
}

// spelling returns a node's text, shortened for a message.
func (in *interp) spelling(node syntax.Node) string {
	return in.decode(value.Abbreviate(in.text.tree.Source(node)), 0).String()
}

func (in *interp) within(kind effect.StepKind, name string, span effect.Span) {
	in.context = in.context.Add(effect.Step{Kind: kind, Name: name, Span: span})
}
