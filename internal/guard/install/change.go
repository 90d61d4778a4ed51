package install

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

// A Change is what one file holds before and after. A nil content stands for no file.
type Change struct {
	Path          string
	Before, After []byte
	// Beside are the changes to the files that go with this one.
	Beside []Change
	// Notes say what happens to a hook that was there.
	Notes []string

	// isProgram is set for a file that the agent runs, and isRemoval when the hook is taken out.
	isProgram, isRemoval bool
	receipt              *receipt
}

func (c Change) refusal(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%s is left as it is: %w", c.Path, cause)
}

// IsNeeded reports whether any file would be different.
func (c Change) IsNeeded() bool {
	return !isSame(c.Before, c.After) || (c.isProgram && !isExecutable(c.Path)) || slices.ContainsFunc(c.Beside, Change.IsNeeded)
}

// isSame tells an empty file from none.
func isSame(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (info.Mode()&0o100 != 0 || runtime.GOOS == "windows")
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// Apply changes each file in one step.
func (c Change) Apply() error {
	for _, beside := range c.Beside {
		if err := beside.Apply(); err != nil {
			return err
		}
	}
	if err := c.write(); err != nil {
		return err
	}
	switch {
	case c.receipt == nil:
	case c.isRemoval:
		c.receipt.close()
	default:
		c.receipt.save()
	}
	return nil
}

func (c Change) write() error {
	switch {
	case isSame(c.Before, c.After):
	case c.After != nil:
		if err := textfile.Replace(c.Path, c.After, 0o644); err != nil {
			return err
		}
	case c.receipt != nil && c.receipt.WasDangling:
		target, err := filepath.EvalSymlinks(c.Path)
		if err != nil {
			return err
		}
		return os.Remove(target)
	default:
		return os.Remove(c.Path)
	}
	if !c.isProgram || isExecutable(c.Path) {
		return nil
	}
	info, err := os.Stat(c.Path)
	if err != nil {
		return err
	}
	return os.Chmod(c.Path, info.Mode()|(info.Mode()&0o444)>>2)
}
