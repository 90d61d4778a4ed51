package lint

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/internal/lint/extract"
	"github.com/bashrisk/bashrisk/internal/lint/scripts"
)

// HoldsNoShell reports whether a named file is of a kind that can hold shell code, and none is found in it.
// Such a file has no findings, which is not to say that it is clean.
func HoldsNoShell(path string) bool {
	if extract.ReaderFor(path, true) == nil {
		// For want of a reader it was taken for a script, and so no string in it was read as code.
		return strings.EqualFold(filepath.Ext(path), ".json")
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // a pipe cannot be read again
	}
	text, err := scripts.ReadFileWith(scripts.ReadHost, path)
	if err != nil {
		return false
	}
	snippets, err := Snippets(path, text, true)
	return err == nil && len(snippets) == 0
}
