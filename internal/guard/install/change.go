package install

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

// A Change is what one file holds before and after. A nil content stands for no file.
type Change struct {
	Path          string
	Before, After []byte
	// Beside are the changes to the files that go with this one.
	Beside []Change
	// mode is that of a new file.
	mode fs.FileMode
}

// IsNeeded reports whether any file would be different.
func (c Change) IsNeeded() bool {
	return !bytes.Equal(c.Before, c.After) || slices.ContainsFunc(c.Beside, Change.IsNeeded)
}

// Apply changes each file in one step.
func (c Change) Apply() error {
	var err error
	for _, beside := range c.Beside {
		if beside.IsNeeded() {
			err = errors.Join(err, beside.Apply())
		}
	}
	switch {
	case err != nil:
		return err
	case c.After == nil:
		return os.Remove(c.Path)
	default:
		return textfile.Replace(c.Path, c.After, c.mode|0o644)
	}
}
