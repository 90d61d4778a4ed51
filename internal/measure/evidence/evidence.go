// Package evidence is what a run in the sandbox shows beside its effects: what the second witness
// found on the disk, what the kernel refused, and what was left out as noise.
package evidence

import "path"

// A Record is the evidence of one run.
type Record struct {
	// Witnessed is set if the disk could be listed afterwards. Changes and Disputes are empty otherwise.
	Witnessed bool
	// Changes are the differences between the disk before and after, by path.
	Changes map[string]Change
	// Disputes are the paths on which the trace and the disk disagree, in order. Each is a fault of the observer.
	Disputes []Dispute
	// Noise counts what the trace showed and the effects leave out.
	Noise map[Noise]int
	// Starts are the programs that ran, and Refusals what the kernel turned down of what they were asked to do.
	Starts   []*Start
	Refusals []Refusal
	// Forbidden is set if any call lacked the right, also one on a file that no argument names.
	Forbidden bool
	// UnknownLogins are the accounts that the SSH host was asked for, and does not have.
	UnknownLogins []string
}

// AtOrAbove reports whether a path, or a folder above it other than the root, is a wanted one.
func AtOrAbove(file string, isWanted func(string) bool) bool {
	for ; len(file) > 1; file = path.Dir(file) {
		if isWanted(file) {
			return true
		}
	}
	return false
}

// A Change is what became of one path.
type Change struct {
	How      How
	IsFolder bool `json:"is_folder"`
	// Survives is set if a file that was made or changed has the content that this one had.
	Survives bool
	// IsRemote is set for a file that stands in for another machine's.
	IsRemote bool `json:"-"`
}

// How is the way in which a path differs.
type How string

// The ways.
const (
	Created How = "created"
	Changed How = "changed"
	Deleted How = "deleted"
	// Touched is a path that the kernel has stamped and that looks as before, as after a chmod to the same mode.
	Touched How = "touched"
)

// A Dispute is a path that only one witness has seen change.
type Dispute struct {
	Path string `json:"path"`
	// OnDisk is what the disk shows; empty if only the trace has a change.
	OnDisk How `json:"on_disk,omitempty"`
}

func (d Dispute) String() string {
	if d.OnDisk == "" {
		return "the trace has a change to " + d.Path + ", and the disk has none"
	}
	return "the disk has " + d.Path + " " + string(d.OnDisk) + ", and the trace does not"
}

// Noise is a reason to leave a call out.
type Noise string

// The reasons.
const (
	OwnRead    Noise = "own-read"
	OwnState   Noise = "own-state"
	Step       Noise = "step"
	KernelFile Noise = "kernel-file"
	OwnSignal  Noise = "own-signal"
	InGit      Noise = "in-git"
	Unused     Noise = "unused-open"
)

// A Start is one start of a program, as the kernel was asked for it.
type Start struct {
	Name string
	// Args are without the program's own name, and relative to Folder. The first shell has none, as they are the command's text.
	Args   []string
	Folder string
	// Status is what it exited with; -1 if it did not, or became another program.
	Status  int
	IsShell bool
}

// A Refusal is a call that failed.
type Refusal struct {
	// By is the program that asked. For the far end of a copy it is the near end, which has the arguments.
	By *Start
	// User is the account that was refused, if that is not the case's own: its name, or "user" and its number.
	User string
	Need Need
	Why  Cause
	// Path is the file, and Word the argument that names it; empty for a shell's own call.
	Path, Word string
	// AsFolder is set for a Look that asks whether a folder is there.
	AsFolder bool
	// Address is that of a connection, and Number its port, or a process.
	Address string
	Number  int
}

// Need is what a call wanted.
type Need uint8

// The needs.
const (
	Look    Need = iota + 1 // to know what is at a path
	Read                    // a file's content
	Enter                   // a folder
	Make                    // a new name in a folder
	Alter                   // to change or remove what is at a path
	Execute                 // a program
	Signal                  // a process
	Connect                 // a server
)

// Cause is why the kernel refused.
type Cause uint8

// The causes.
const (
	Missing Cause = iota + 1
	Forbidden
	NoFolder // a file stands where a folder has to
	IsFolder
	NoRoute
)
