// Package scripts finds shell scripts on disk and reads them.
package scripts

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

// The reasons for which a file is not a script.
var (
	ErrBinary   = errors.New("is a binary file, not a shell script")
	ErrNotShell = errors.New("is not a shell script: its shebang names another program")
)

// headSize is how much of a file tells what it is.
const headSize = 1024

// Read returns a script's text. Past the analyzer's limit it stops reading,
// and returns enough for the analyzer to refuse.
func Read(r io.Reader) (string, error) { return read(r) }

// ReadHost is Read for a file that holds scripts, whose shebang may name the program that runs them, as in debian/rules.
func ReadHost(r io.Reader) (string, error) {
	return read(r, "make", "gmake", "just", "ansible-playbook")
}

func read(r io.Reader, otherPrograms ...string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, analyzer.MaxScriptSize+1))
	if err != nil {
		return "", err
	}
	text := Decode(data)
	hasShebang := strings.HasPrefix(strings.TrimPrefix(text, "\uFEFF"), "#!")
	if hasShebang && !analyzer.IsScript("", text) && !shebangNames(text, otherPrograms) {
		return "", ErrNotShell
	}
	nul := strings.IndexByte(text, 0)
	switch {
	case nul < 0:
		return text, nil
	case !hasShebang:
		return "", ErrBinary
	case strings.Count(text, "\x00") > maxStrayNuls:
		// An installer carries its archive after its last command.
		return text[:strings.LastIndexByte(text[:nul], '\n')+1], nil
	default:
		return text, nil
	}
}

// shebangNames looks at every word of the first line, since env and its options may come first.
func shebangNames(text string, programs []string) bool {
	_, line, _ := strings.Cut(text[:strings.IndexAny(text+"\n", "\r\n")], "#!")
	return slices.ContainsFunc(strings.Fields(line), func(word string) bool { return slices.Contains(programs, filepath.Base(word)) })
}

// maxStrayNuls is how many NUL bytes are taken as slips, which bash ignores.
const maxStrayNuls = 8

// ReadFile is Read for a path. Its error leaves the path for the caller to name.
func ReadFile(path string) (string, error) { return ReadFileWith(Read, path) }

// ReadFileWith is ReadFile by Read or ReadHost.
func ReadFileWith(read func(io.Reader) (string, error), path string) (text string, err error) {
	file, err := textfile.Open(path)
	if err == nil {
		defer file.Close()
		text, err = read(file)
	}
	return text, withoutPath(err)
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// IsScript reports whether the file at path is a shell script, by its shebang or extension.
func IsScript(path string) (bool, error) {
	file, err := textfile.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	var head [headSize]byte
	n, err := io.ReadFull(file, head[:])
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return false, err
	}
	return analyzer.IsScript(path, Decode(head[:n])), nil
}

// IsTemplate reports whether a file's name says that another program has to fill it in before it is a script.
func IsTemplate(path string) bool {
	return slices.Contains([]string{".in", ".erb", ".j2", ".jinja", ".tmpl", ".tpl", ".template"}, strings.ToLower(filepath.Ext(path)))
}

// Decode returns data as UTF-8. UTF-16, as Windows tools save it, is known by its byte order mark.
func Decode(data []byte) string {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		order = binary.BigEndian
	}
	if order == nil || len(data) > analyzer.MaxScriptSize {
		return string(data)
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

// NamesFile reports whether an argument is a file and not a command. It
// takes a lone word like deploy.sh for a file, so that a typo is an error.
func NamesFile(arg string) bool {
	if info, err := os.Stat(arg); err == nil {
		return info.Mode().IsRegular()
	}
	return analyzer.IsScript(arg, "") && !strings.ContainsAny(arg, " \t\n;&|<>$")
}
