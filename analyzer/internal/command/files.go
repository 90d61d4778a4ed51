package command

import (
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// Files is the part of a Shell for programs whose work on files is known exactly.
type Files interface {
	// World returns the files as they are now; nil if no disk is looked at.
	World() *world.World
	// Change makes a change to the World, if there is one. describe records the effects that
	// stand for it, as they would be without a disk, and starts no other command.
	Change(change func(*world.Edit), describe func())
	// Itemize is Change for one that only tells which paths the effects touch. Unless that is asked, it just describes.
	Itemize(change func(*world.Edit), describe func())
	// Bytes returns some content, if the source shows it or, where paths are itemized, the disk does.
	Bytes(content value.Value) (string, bool)
	// AsNames returns all of a small file on the disk with its lines as its listing. Any other content stays as it is.
	AsNames(content value.Word) value.Word
	// Packs notes the members of an archive that is made, where paths are itemized, and Packed returns them.
	Packs(content value.Value, members func() (list []world.Member, known bool))
	Packed(content value.Value) (members []world.Member, known bool)
	// IsAnotherUser reports whether the program runs under one, as through sudo.
	IsAnotherUser() bool
	// Paths returns what a field names, for a Change.
	Paths(name value.Field) []world.Operand
	// Incoming returns the real files of a glob or a listing that go to a folder outside the workspace, where it matters whether
	// each replaces another. It returns the source itself for any other folder, and if the files are many or cannot be told.
	Incoming(source, dest value.Field) []value.Field
	// Pairs returns two fields once for each real name of a listing that they hold, such as that of find.
	Pairs(first, second value.Field) [][2]value.Field
	// InOneFolder places two names in the same working directory, once for each that the program may run in.
	InOneFolder(pair [2]value.Field) [][2]value.Field
	// Given returns the words that the program is given for some fields, as a listing; nil if they cannot be told.
	Given(names ...value.Field) *value.Listing
	// Texts returns the words that the program is really given for a field, and whether that can be told.
	Texts(name value.Field) ([]string, bool)
}
