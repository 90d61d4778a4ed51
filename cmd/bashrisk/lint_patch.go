package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/rogpeppe/go-internal/diff"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/report"
)

// printPatch keeps every byte for a program, and spells control characters out for a terminal.
func (r *lintRun) printPatch(source report.Source, fixed string) {
	name := patchPath(source.Name)
	_, patch, _ := strings.Cut(string(diff.Diff(patchLabel("a/"+name), []byte(source.Text), patchLabel("b/"+name), []byte(fixed))), "\n")
	isTerminal := isatty.IsTerminal(os.Stdout.Fd())
	for line := range strings.Lines(patch) {
		if isTerminal {
			line = quote.Safe(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")) + "\n"
		}
		fmt.Fprint(r.stdout, line)
	}
}

// patchPath returns a file's path from the working directory and without links, which is the only one that git apply takes.
// A file elsewhere keeps the path that it was named by.
func patchPath(name string) string {
	absolute, _ := filepath.Abs(name)
	here, _ := os.Getwd()
	absolute, fileErr := filepath.EvalSymlinks(absolute)
	here, hereErr := filepath.EvalSymlinks(here)
	if relative, err := filepath.Rel(here, absolute); errors.Join(fileErr, hereErr, err) == nil && filepath.IsLocal(relative) {
		name = relative
	}
	return strings.TrimPrefix(filepath.ToSlash(filepath.Clean(name)), "/")
}

// patchLabel spells a path as git and patch read it. Between quotes they know C's octal escapes, but not Go's \u or \x.
func patchLabel(path string) string {
	switch {
	case strconv.Quote(path) != `"`+path+`"`:
		var escaped strings.Builder
		for _, b := range []byte(path) {
			if b < ' ' || b > '~' || b == '"' || b == '\\' {
				fmt.Fprintf(&escaped, `\%03o`, b)
			} else {
				escaped.WriteByte(b)
			}
		}
		return `"` + escaped.String() + `"`
	case strings.HasSuffix(path, " "):
		return `"` + path + `"`
	case strings.Contains(path, " "):
		return path + "\t" // or what follows the space could be a date
	default:
		return path
	}
}
