package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/bashrisk/bashrisk/internal/base/jsonl"
)

// MaxLogSize is the size in bytes at which the log takes the place of the one before.
const MaxLogSize = 4 << 20

// An Entry is one line of the decision log.
type Entry struct {
	Version int    `json:"version"`
	Time    string `json:"time"`
	// ID is the start of Digest, which stands for the call and its folder.
	ID     string `json:"id"`
	Digest string `json:"digest"`
	Agent  string `json:"agent"`
	// Session and Call are the agent's own ids.
	Session   string `json:"session,omitempty"`
	Call      string `json:"call,omitempty"`
	Tool      string `json:"tool"`
	Cwd       string `json:"cwd"`
	Workspace string `json:"workspace,omitempty"`
	// Command has its secrets masked. For a file tool it is a command that does the same.
	Command string `json:"command"`
	// Shown is a file tool's name and its files, for people.
	Shown     string `json:"shown,omitempty"`
	FileTool  bool   `json:"file_tool,omitempty"`
	Truncated bool   `json:"truncated,omitempty"`
	Verdict   string `json:"verdict"`
	Approved  bool   `json:"approved,omitempty"`
	// Unasked is set when an ask has stopped the call, since nobody could be asked.
	Unasked bool `json:"unasked,omitempty"`
	// Granted is set when it passed because a person had allowed it.
	Granted bool   `json:"granted,omitempty"`
	Rule    string `json:"rule,omitempty"`
	Reason  string `json:"reason,omitempty"`
	// Paused is set when it passed because of a pause. HeldBy is the policy that sets a stop which nothing passes.
	Paused bool   `json:"paused,omitempty"`
	HeldBy string `json:"held_by,omitempty"`
	// Saved is the id of the save that was made for it, and NotSaved why some of that failed.
	Saved    string `json:"saved,omitempty"`
	NotSaved string `json:"not_saved,omitempty"`
	// Prompt is set when it answers the agent's own prompt for a call, which then has an earlier line too.
	Prompt bool `json:"prompt,omitempty"`
	// Grounds is nil for a call that nothing objected to, and in the lines of the first release.
	Grounds *Grounds `json:"grounds,omitempty"`
}

// LogFiles returns the older and the current log.
func (s Store) LogFiles() [2]string {
	return [2]string{s.path("", "decisions.1.jsonl"), s.path("", "decisions.jsonl")}
}

// appendTo adds whole lines in one write, which the kernel keeps apart from those of other processes.
func appendTo(path string, lines []byte) (*os.File, error) {
	const flags = os.O_RDWR | os.O_APPEND | os.O_CREATE | syscall.O_NONBLOCK
	file, err := os.OpenFile(path, flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			file, err = os.OpenFile(path, flags, 0o600)
		}
	}
	if err != nil {
		return nil, err
	}
	if awaitLock(file) && len(lines) > 0 && endsTorn(file) {
		lines = append([]byte("\n"), lines...)
	}
	if _, err := file.Write(lines); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// awaitLock keeps a line that another process is still writing from looking torn. It gives up soon, since a hook must not hang.
func awaitLock(file *os.File) bool {
	const tries = 20
	for range tries {
		if tryTurn(file) {
			return true
		}
		time.Sleep(time.Millisecond)
	}
	return false
}

// endsTorn reports whether the last line has no end, as after a write to a full disk. The next line would be lost with it.
func endsTorn(file *os.File) bool {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	var last [1]byte
	_, err = file.ReadAt(last[:], info.Size()-1)
	return err == nil && last[0] != '\n'
}

// Log records a decision.
func (s Store) Log(entry Entry, now time.Time) error {
	entry.Version = formatVersion
	entry.Time = now.UTC().Format(time.RFC3339)
	var line bytes.Buffer
	if err := jsonl.Write(&line, entry); err != nil {
		return err
	}
	files := s.LogFiles()
	file, err := appendTo(files[1], line.Bytes())
	if err != nil {
		return err
	}
	defer file.Close()
	written, err := file.Stat()
	if err == nil && written.Mode().Perm()&0o077 != 0 && written.Mode().IsRegular() {
		err = file.Chmod(0o600)
	}
	if err != nil || written.Size() < MaxLogSize || !tryLock(file) {
		return err
	}
	// Another hook may have moved this file already, and the new one must stay.
	if current, err := os.Stat(files[1]); err == nil && os.SameFile(current, written) {
		return os.Rename(files[1], files[0])
	}
	return nil
}

// Entries yields the decisions whose lines hold some text, the latest first. A line that is torn is passed over.
func (s Store) Entries(text string) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		files := s.LogFiles()
		for _, path := range slices.Backward(files[:]) {
			data, err := os.ReadFile(path)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				yield(Entry{}, err)
				return
			}
			for _, line := range slices.Backward(bytes.Split(data, []byte("\n"))) {
				if !bytes.Contains(line, []byte(text)) {
					continue
				}
				if entry, ok := entryIn(line); ok && !yield(entry, nil) {
					return
				}
			}
		}
	}
}

// entryIn also finds the entry that an earlier release has joined to a torn line.
func entryIn(line []byte) (entry Entry, ok bool) {
	start := max(bytes.LastIndex(line, []byte(`{"version":`)), 0)
	err := json.Unmarshal(line[start:], &entry)
	if entry.FileTool && entry.Shown == "" {
		entry.Shown = earlierShown(&entry)
	}
	return entry, err == nil && entry.Verdict != ""
}

// earlierShown finds a file tool's files in the command that the first release has logged for it; "" if it names none.
func earlierShown(entry *Entry) string {
	words := []string{entry.Tool}
	for line := range strings.SplitSeq(entry.Command, "\n") {
		for _, start := range []string{
			"cat --", "truncate -s 0 --", "patch --", "rm -r --", "*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:",
		} {
			if files, found := strings.CutPrefix(strings.TrimPrefix(line, "apply_patch '"), start+" "); found {
				words = append(words, files)
			}
		}
	}
	if len(words) == 1 {
		return ""
	}
	return strings.Join(words, " ")
}

// Find returns the latest decision with an id.
func (s Store) Find(id string) (Entry, error) {
	for entry, err := range s.Entries(strings.ToLower(id)) {
		if err != nil || strings.EqualFold(entry.ID, id) {
			return entry, err
		}
	}
	return Entry{}, fmt.Errorf("%s holds no decision with the id %q", s.LogFiles()[1], id)
}
