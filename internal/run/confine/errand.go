package confine

// An Errand is one change to a name that the keeper makes in the command's place.
// The kernel could allow it only by opening the whole folder.
type Errand struct {
	Kind ErrandKind
	// Path is absolute, and only its last name can be a link. To is the other end of a move, or the file that an edit reaches.
	Path, To string
}

// An ErrandKind is what an Errand does.
type ErrandKind uint8

// The kinds of errand.
const (
	Remove     ErrandKind = iota // a file or an empty folder
	RemoveTree                   // a folder, with all that is in it
	Make                         // a new file, link or folder, which is then the command's own
	MakeFolder                   // a new folder, which stays closed
	Move
	Edit // replaces a file by a draft that is written beside it, as sed -i does
)

func (k ErrandKind) String() string {
	return [...]string{"remove", "remove-all", "create", "mkdir", "move", "edit"}[k]
}
