package install

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/host"
)

// A receipt holds what a file with the hook no longer shows: whether there was no file, an empty one, or an empty list of hooks.
// Without one, uninstall removes whatever it leaves empty, which means the same to the agent.
type receipt struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
	// Folder is the highest that was made for the file; empty if none was.
	Folder string `json:"folder,omitempty"`
	// WasDangling is set if the path was a link to no file.
	WasDangling bool `json:"was_dangling,omitempty"`

	// Left is the digest of what taking the hook out leaves; empty if that is the original.
	// The original has Middle between the first Start and the last End bytes of it.
	Left   string `json:"left,omitempty"`
	Start  int    `json:"start,omitempty"`
	End    int    `json:"end,omitempty"`
	Middle []byte `json:"middle,omitempty"`
}

const receiptVersion = 1

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func receiptsFolder() string { return filepath.Join(host.StateFolder(), "installed") }

func (r *receipt) file() string {
	return filepath.Join(receiptsFolder(), digest([]byte(r.Path))+".json")
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func newReceipt(path string) *receipt {
	r := &receipt{Version: receiptVersion, Path: path, WasDangling: isLink(path) && isMissing(path)}
	for dir := filepath.Dir(path); isMissing(dir) && !isLink(dir) && dir != r.Folder; dir = filepath.Dir(dir) {
		r.Folder = dir
	}
	return r
}

func receiptIn(file string) (r receipt, found bool) {
	content, err := readFile(file)
	return r, err == nil && json.Unmarshal(content, &r) == nil && r.Version == receiptVersion
}

// readReceipt returns a blank one if there is none.
func readReceipt(path string) *receipt {
	blank := &receipt{Version: receiptVersion, Path: path}
	if r, found := receiptIn(blank.file()); found && r.Path == path {
		return &r
	}
	return blank
}

// receiptedFiles returns those that have been given the hook, also in folders that a variable named only at the time.
func receiptedFiles() (paths []string) {
	entries, _ := os.ReadDir(receiptsFolder())
	for _, entry := range entries {
		if r, found := receiptIn(filepath.Join(receiptsFolder(), entry.Name())); found {
			paths = append(paths, r.Path)
		}
	}
	return paths
}

// remember keeps only the bytes that differ, since settings can hold secrets.
func (r *receipt) remember(left, original []byte) {
	r.Left, r.Start, r.End, r.Middle = "", 0, 0, nil
	if isSame(left, original) {
		return
	}
	common := min(len(left), len(original))
	for r.Start < common && left[r.Start] == original[r.Start] {
		r.Start++
	}
	for r.Start+r.End < common && left[len(left)-1-r.End] == original[len(original)-1-r.End] {
		r.End++
	}
	r.Left, r.Middle = digest(left), original[r.Start:len(original)-r.End]
}

// restore returns the original, unless the file has been edited since.
func (r *receipt) restore(left []byte) []byte {
	if r.Left != digest(left) || r.Start < 0 || r.End < 0 || r.Start > len(left)-r.End {
		return left
	}
	return append([]byte{}, slices.Concat(left[:r.Start], r.Middle, left[len(left)-r.End:])...)
}

// save may fail, as the hook works without a receipt, and doctor reports a state folder that cannot be written.
func (r *receipt) save() { _ = textfile.Replace(r.file(), compact(r), 0o600) }

// close removes the receipt, and the folders that were made for the file and are empty again.
func (r *receipt) close() {
	_ = os.Remove(r.file())
	dir := filepath.Dir(r.Path)
	for r.Folder != "" && effect.Within(filepath.ToSlash(dir), filepath.ToSlash(r.Folder)) && !isLink(dir) && os.Remove(dir) == nil {
		dir = filepath.Dir(dir)
	}
}
