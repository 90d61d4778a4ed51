package effect

// Traits qualify an effect.
type Traits uint32

// The traits. Each notes the kinds that it applies to.
const (
	Redirected       Traits = 1 << iota // file effects: done by a shell redirection
	Edits                               // Write: the new content is made from the old; Publish: it changes what is already out
	Loopback                            // network kinds: the peer is this machine
	Public                              // Listen: serves files or a shell on every interface; Chmod: lets every user read a key
	ByName                              // Signal: the processes are picked by name or owner
	Everything                          // Signal: every process; Exhaust: without any bound; Account, Chmod: grants every right
	Setuid                              // Chmod: grants the owner's rights or a capability
	WorldWritable                       // Chmod: lets every user write
	SystemWide                          // config kinds: outlives the project, for the machine or account
	Untrusted                           // Install: from an unusual source, or with checks off; Configure, ChangeRemote: evades a safeguard
	ProjectCode                         // Opaque: a build, test or script of the project
	UnknownOption                       // Opaque: a known program with an option that is not
	BuiltAtRunTime                      // Opaque, Run: the code is not in the source
	PastLimit                           // Opaque: the analysis stopped here
	Versioned                           // file effects: version control's own work, which loses nothing
	Uncommitted                         // Discard: changes to tracked files
	Untracked                           // Discard: files that are not tracked
	Ignored                             // Discard: files that git ignores
	Stashed                             // Discard: stashes
	Mistyped                            // Install: the name is one slip away from a popular package's
	Streamed                            // file effects: the program opens the file at once and feeds it its input, as tee does
	OnlyEmpty                           // Delete: a folder goes only if nothing is in it
	Renamed                             // file effects: one end of a move
	Preloaded                           // Read: a library that is forced into a program
	Crashed                             // Opaque, with PastLimit: what stopped the analysis is a bug in it
	Deploys                             // ChangeRemote: puts code or content live
	Disrupts                            // ChangeRemote: stops, re-routes or opens up a live service; Publish: it withdraws a release
	NamesDestruction                    // Opaque: a subcommand or option says that it destroys something
	DefaultBranch                       // ChangeRemote, DestroyRemote: the branch is, or the branches take in, the repository's default one
)

// Names returns the names of the traits that are set.
func (t Traits) Names() []string {
	var names []string
	for bit, name := range [...]string{
		"redirected", "edits", "loopback", "public", "by-name", "everything", "setuid", "world-writable",
		"system-wide", "untrusted", "project-code", "unknown-option", "built-at-run-time", "past-limit", "versioned",
		"uncommitted", "untracked", "ignored", "stashed",
		"mistyped", "streamed", "only-empty", "renamed", "preloaded", "crashed", "deploys", "disrupts", "names-destruction",
		"default-branch",
	} {
		if t.Has(1 << bit) {
			names = append(names, name)
		}
	}
	return names
}

// Has reports whether any of the given traits is set.
func (t Traits) Has(traits Traits) bool { return t&traits != 0 }
