package confine

import "syscall"

// An Outcome is how a confined command has ended.
type Outcome struct {
	// Code is the exit status, unless a Signal has ended the command.
	Code   int
	Signal syscall.Signal
	// Exceeded is the limit that has ended the process tree, if any.
	Exceeded Limit
	// Leftovers are the names of the processes that outlived the command, and were ended.
	Leftovers []string
	// Attempts are oldest first. Of a command that has ended well, only those on protected files are kept.
	Attempts []Attempt
}

// Failed reports whether the command did not end well.
func (o *Outcome) Failed() bool { return o.Code != 0 || o.Signal != 0 || o.Exceeded != NoLimit }

// A Limit names one of the Limits.
type Limit uint8

// The limits.
const (
	NoLimit Limit = iota
	TimeLimit
	MemoryLimit
	ProcessLimit
)

// An Attempt is an access that may have been blocked. The kernel does not tell which were, so
// the reader has to follow the links in a path, and see whether there is anything to reach.
type Attempt struct {
	Action Action
	// Target is an absolute path, an abstract socket's name after an @, or an address with its port.
	Target string
}

// An Action is what an Attempt has tried.
type Action uint8

// The actions.
const (
	Reads     Action = iota // opens or runs a file
	Writes                  // opens a file for writing, which may make it
	Alters                  // changes the length, mode, owner, times or attributes of a file
	Creates                 // makes a name that must be new
	Replaces                // makes a name that may be there
	Removes                 // takes a name away
	DialsUnix               // connects to a Unix socket
	DialsIP                 // connects to an address
	OpensUDP                // makes an IP socket that is not for TCP; it has no target
)

// Needs returns the access that an action on a file takes.
func (a Action) Needs() Access {
	if a == Reads {
		return Read
	}
	return Write
}

// A StartError says why the kernel would not run the program.
type StartError struct{ Cause syscall.Errno }

func (e *StartError) Error() string { return e.Cause.Error() }
