package config

import (
	"cmp"
	"time"
)

// The bounds of the store of saves where no policy gives any.
const (
	DefaultUndoSize = 1 << 30
	DefaultUndoAge  = Duration(14 * 24 * time.Hour)
)

// Undo says whether the hook saves what a call would lose, and how much of that is kept.
type Undo struct {
	Save Switch   `toml:"save"`
	Size Size     `toml:"size"`
	Age  Duration `toml:"age"`
}

// With returns the settings as later ones change them.
func (u Undo) With(later *Undo) Undo {
	return Undo{Save: cmp.Or(later.Save, u.Save), Size: cmp.Or(later.Size, u.Size), Age: cmp.Or(later.Age, u.Age)}
}
