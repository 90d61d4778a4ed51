// Package world answers what is at a path, given the machine before the source
// runs and all that the source has done since.
//
// # Base and changes
//
// A [Base] is the machine's disk and git. It is optional, only read, and looked
// at only when a question needs it. A [World] is an immutable tree of what the
// source has changed, laid over the base. It is part of the interpreter's
// state, so each branch has its own, and where branches meet they are joined.
//
// A node of that tree does not copy files. It says which things may lie at its
// path, and a thing is mostly a reference into the base. After
//
//	mv notes old
//
// the node notes holds "absent" and the node old holds "what the base has at
// notes". Nothing was read to get there, yet old/plan.md is known to be the
// file that git lists as untracked under notes/plan.md. That reference, the
// thing's origin, is how a file's standing follows it through moves and copies.
//
// A node also has a [Note] of the text that the source has written there. Notes
// need no base; without one, they are all that is known.
//
// # Changing it
//
// An [Edit] takes one world to the next for one program. It fails as the program
// would, and remembers which paths it has emptied. [Edit.Losses] lists the content
// that lay there and that the new world has nowhere: in no other file, and not
// in git. Git's index, commits and stashes are changed in the same way, by a
// [Repository].
//
// # What is not known
//
// Doubt only ever adds possibilities. A path that differs between two branches
// has the things of both. Code that cannot be seen makes things stale: they may
// still be there, but no longer answer a test. A look that fails or is cut short
// yields any kind of file and an error beside the losses, never "nothing there".
//
// # Paths
//
// Paths are the keys of package locate: clean, with glob characters in real
// names quoted. A name that holds a glob or an unknown value is a name of its
// own in the tree, so that "$dir/x" finds what was written to "$dir/x".
package world
