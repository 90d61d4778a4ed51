package command

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A Shell is the interpreter, as one running program sees it.
type Shell interface {
	// File records an effect on the files that a field names.
	File(kind effect.Kind, path value.Field, how Access)
	// Emit records an effect on something else. The name's span, fault and trail go with it.
	Emit(kind effect.Kind, name value.Field, traits effect.Traits, payload effect.Payload)

	// Content returns what a file holds. It records no effect.
	Content(path value.Field, recursive bool) value.Value
	// Store remembers what a file holds from here on. It records no effect.
	Store(path value.Field, content value.Value, appending bool)
	// Remember keeps a fact about something that is not a file, such as a container, for later commands on this machine.
	Remember(subject string, fact value.Word)
	// Recall returns such a fact, and whether every way here has set it.
	Recall(subject string) (fact value.Value, sure bool)
	// Link remembers that path leads to target.
	Link(path, target value.Field)
	// MakeDir remembers that a folder exists if the program succeeds.
	MakeDir(path value.Field, how Making)
	// MakeFile remembers that the program makes an empty file under a new name.
	MakeFile(path value.Field)
	// MakePipe remembers that a path is a named pipe.
	MakePipe(path value.Field)
	// IsDir reports whether a path is known to be a folder.
	IsDir(path value.Field) bool
	// Locate describes the files that a field names, and records no effect.
	Locate(path value.Field) effect.Target
	// Chdir moves the program, and not the shell, to a folder, or to any one of several.
	Chdir(dirs ...value.Field)

	// Stdin returns the program's input; nil if nothing is piped or redirected to it.
	Stdin() value.Value
	Print(output value.Value)
	// Entry returns what is known of the program of a name; nil if nothing is.
	Entry(name string) *Spec
	// ProgramPath returns where a search along PATH finds a name.
	ProgramPath(name value.Field) value.Word
	// Getenv returns a variable as the program sees it.
	Getenv(name string) value.Value

	// Run runs a program with arguments.
	Run(argv []value.Field, scope Scope)
	// RunCode runs text as shell code in a new shell.
	RunCode(code value.Field, scope Scope)
	// Child runs commands that the program outlives. If captures is set, it returns what they print.
	Child(start func(), captures bool) value.Value
	// RunShell runs a shell that takes its code from stdin.
	RunShell(scope Scope)

	// Prepares notes that later steps may count on this program having copied,
	// made or mounted path. A check of proof shows that it did.
	Prepares(failure effect.ConditionKind, path, proof value.Field)
	// Dumps notes that later steps may count on this program having saved a database of some provider.
	DumpsFrom(provider string)
	// Verifies notes that the program succeeds only if a path is as prepared.
	Verifies(path value.Field)
	// Transfers notes that the next effects on files copy or move a source to dest, or into it. several is set if it has other sources.
	Transfers(source, dest value.Field, into, several bool)
	// Interprets notes that a field is code in another language.
	Interprets(text value.Field, language Language)
	// Prose notes that a field is text for people, in which nothing was meant to run.
	Prose(text value.Field)
	// Assume records a shortcut that the entry takes.
	Assume(Shortcut)
	Files
	Network
	Project
	Steering
	Searches
}

// Making is how a program takes a folder that is already there.
type Making uint8

// The ways to make a folder.
const (
	UnlessThere Making = iota // it accepts it
	Strictly                  // it fails
	IfEmpty                   // it fails if that holds anything
	Afresh                    // it picks a new name
)

// Language is one that scripts paste text into.
type Language uint8

// The languages.
const (
	Awk Language = iota
	SQL
)

// A Shortcut is an assumption that the catalog makes. The interpreter's table has its name and reason.
type Shortcut uint8

// The shortcuts.
const (
	IncomingFilesAreNew Shortcut = iota
	UsualMakefile
)

// Access qualifies a file effect.
type Access struct {
	// Picked is set when the program has listed the files itself, and does nothing if there are none.
	Picked    bool
	Recursive bool
	Traits    effect.Traits
	// OneVolume is set when recursion stops at mount points.
	OneVolume bool
	// Itself is set when a link at the path is replaced, not followed.
	Itself bool
	// To is where a Move puts the files; nil if that is not known.
	To *value.Field
	// What names the part of the files that is meant, such as "uncommitted changes in".
	What string
}

// A Scope is how an inner command's surroundings differ from its wrapper's.
type Scope struct {
	User string
	// Host is another machine, on which the command starts afresh in a home folder.
	Host string
	// Container is set when the Host is one.
	Container *Container
	// Env holds NAME=value fields.
	Env []value.Field
	// FreshEnv is set when the command inherits no variable, and Unset names single ones that it does not.
	FreshEnv bool
	Unset    []value.Field
	// Params are $0, $1 and so on for shell code.
	Params  []value.Field
	Dialect parse.Dialect
	// ShellOptions are letters for `set`, such as "eu".
	ShellOptions string
	// Stdin replaces the wrapper's input when it is not nil.
	Stdin value.Value
	// InGuest is set on a system that shares the workspace with this one, and has a home and other files of its own.
	InGuest bool
	// OfPackage is set when the program is one that a package of npm or PyPI brings.
	OfPackage bool
	// Maybe is set when the command might not run at all.
	Maybe bool
	// Repeats is set when it runs once for each of several inputs.
	Repeats bool
	// For lists those inputs, if it does nothing without one.
	For *value.Listing
}

// A Container is a Host whose files are its own, apart from its mounts.
type Container struct {
	// Throwaway is set when it is made for this command, and so holds nothing that its image does not.
	Throwaway bool
	// Nearby is set when it runs on the machine that starts it.
	Nearby bool
	// Dir is the working directory; empty if the image decides.
	Dir    value.Field
	Mounts []Mount
}

// A Mount shows a container files that outlive it.
type Mount struct {
	// Source is a path on the machine that starts the container, or the name of a volume.
	Source value.Field
	// Target is the absolute path within the container.
	Target           string
	Volume, ReadOnly bool
}
