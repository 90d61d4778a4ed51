package undo

import (
	"crypto/sha256"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// formatVersion is that of a record. One of a newer version is left as it is, with its objects.
const formatVersion = 1

// A Save is what was there before one call.
type Save struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Occasion
	// IsPrecaution is set when no loss was predicted.
	IsPrecaution bool `json:"precaution,omitempty"`
	// IsSettled is set once the call is known to be over.
	IsSettled bool   `json:"settled,omitempty"`
	Files     []File `json:"files,omitempty"`
	// Folders has the modes of those above the files that not everyone may read.
	Folders      []Folder     `json:"folders,omitempty"`
	Repositories []Repository `json:"repositories,omitempty"`
}

// An Occasion is the call that a save is made for.
type Occasion struct {
	Workspace Name   `json:"workspace"`
	Agent     string `json:"agent,omitempty"`
	// Conversation is the agent's id for it, and Call tells the call from its others.
	Conversation string `json:"conversation,omitempty"`
	Call         string `json:"call,omitempty"`
	// Command has its secrets masked.
	Command string `json:"command"`
	// Asked is set when a person may have declined it.
	Asked bool `json:"asked,omitempty"`
}

// A File is a plain file, a symbolic link, or a folder whose mode is about to change.
type File struct {
	// Path is as the call has it. Actual is where that led, if through a link.
	Path   Name        `json:"path"`
	Actual Name        `json:"actual,omitempty"`
	Mode   fs.FileMode `json:"mode"`
	Size   int64       `json:"size"`
	// Hash names the content of a plain file, and Link is the target of a link.
	Hash string `json:"hash,omitempty"`
	Link Name   `json:"link,omitempty"`
	// IsMinor is set when the call changes it and loses nothing.
	IsMinor bool `json:"minor,omitempty"`
	// Before is how the file looked; zero if it was too fresh for that to tell a later change.
	Before stamp `json:"before,omitzero"`
	// Changed is set when it differed as the save was settled, and After is how it looked then.
	Changed bool  `json:"changed,omitempty"`
	After   stamp `json:"after,omitzero"`

	// isGone is set by a listing if the store has lost the content. Restoring the file then fails, and says so.
	isGone bool
}

// A Folder is one whose mode is kept.
type Folder struct {
	Path Name        `json:"path"`
	Mode fs.FileMode `json:"mode"`
}

// A Repository is what was saved of git's own state.
type Repository struct {
	Root    Name     `json:"root"`
	Staged  []Staged `json:"staged,omitempty"`
	Refs    []Ref    `json:"refs,omitempty"`
	Stashes []Ref    `json:"stashes,omitempty"`
	// Pack names a pack of the objects that only these lead to.
	Pack     string `json:"pack"`
	PackSize int64  `json:"pack_size"`
	Changed  bool   `json:"changed,omitempty"`

	isGone bool
}

// Staged is an entry of the index that differs from the last commit. A staged deletion has the mode 000000.
type Staged struct {
	Path   Name   `json:"path"`
	Mode   string `json:"mode"`
	Object string `json:"object"`
}

// A Ref is a branch or a tag, or a stash under its message.
type Ref struct {
	Name   Name   `json:"name"`
	Object string `json:"object"`
}

// A Name is a path or another text of the system. It need not be UTF-8, which JSON has to be.
type Name string

// MarshalText quotes a name that JSON would change.
func (n Name) MarshalText() ([]byte, error) {
	if !utf8.ValidString(string(n)) || n != "" && n[0] == '"' {
		return []byte(strconv.Quote(string(n))), nil
	}
	return []byte(n), nil
}

// UnmarshalText undoes that.
func (n *Name) UnmarshalText(text []byte) (err error) {
	name := string(text)
	if name != "" && name[0] == '"' {
		name, err = strconv.Unquote(name)
	}
	*n = Name(name)
	return err
}

// place returns where a file really lay.
func (f *File) place() string {
	if f.Actual != "" {
		return string(f.Actual)
	}
	return string(f.Path)
}

func (f *File) hasContentOf(other *File) bool {
	return f.Mode == other.Mode && f.Hash == other.Hash && f.Link == other.Link
}

func (s *Save) isEmpty() bool { return len(s.Files) == 0 && len(s.Repositories) == 0 }

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }

// isSound reports whether all that becomes a path in the store, or an argument of git, has the form that it was written in.
func (s *Save) isSound() bool {
	isHash := func(hash string) bool { return len(hash) == 2*sha256.Size && isHex(hash) }
	isBadStash := func(ref Ref) bool { return !isHex(ref.Object) }
	isBadRef := func(ref Ref) bool { return isBadStash(ref) || !strings.HasPrefix(string(ref.Name), "refs/") }
	return s.Version > 0 && len(s.ID) == idLength && isHex(s.ID) &&
		!slices.ContainsFunc(s.Files, func(f File) bool { return f.Size < 0 || f.Hash != "" && !isHash(f.Hash) }) &&
		!slices.ContainsFunc(s.Repositories, func(r Repository) bool {
			return r.PackSize < 0 || !isHash(r.Pack) || slices.ContainsFunc(r.Refs, isBadRef) || slices.ContainsFunc(r.Stashes, isBadStash)
		})
}

// repeats reports whether two saves would restore the same.
func (s *Save) repeats(other *Save) bool {
	return slices.EqualFunc(s.Files, other.Files, func(a, b File) bool {
		return a.Path == b.Path && a.IsMinor == b.IsMinor && a.hasContentOf(&b)
	}) &&
		slices.EqualFunc(s.Repositories, other.Repositories, func(a, b Repository) bool {
			return a.Root == b.Root && slices.Equal(a.Staged, b.Staged) && slices.Equal(a.Refs, b.Refs) && slices.Equal(a.Stashes, b.Stashes)
		})
}

// objects returns the size of each object that a save needs.
func (s *Save) objects() map[string]int64 {
	sizes := map[string]int64{}
	for _, file := range s.Files {
		sizes[file.Hash] = file.Size
	}
	for _, repository := range s.Repositories {
		sizes[repository.Pack] = repository.PackSize
	}
	delete(sizes, "")
	return sizes
}

// Paths returns the files that a save can restore, in the work tree or in the index, apart from minor ones.
func (s *Save) Paths() []string {
	paths := map[string]bool{}
	for _, file := range s.Files {
		if !file.IsMinor && !file.isGone {
			paths[string(file.Path)] = true
		}
	}
	for _, repository := range s.Repositories {
		for _, staged := range repository.Staged {
			if !repository.isGone {
				paths[string(repository.Root+"/"+staged.Path)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(paths))
}
