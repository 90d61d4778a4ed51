package audit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
	"github.com/bashrisk/bashrisk/internal/report/mask"
)

// maxLine is the longest line that is read, in bytes. A longer one counts as broken.
const maxLine = 64 << 20

// A History is the calls of some logs and transcripts, each once.
type History struct {
	Calls []guard.Call
	Files int
	// Broken counts the lines that could not be read.
	Broken int
	unread []callID
	// seen has every record of a call with an id, also where the call had been counted already.
	seen map[sighting]bool
	// twins counts the calls of Codex that have no id, and those of the log, which may be the same calls.
	twins map[twin]int
}

// Read adds a file, or all those in a folder.
func (h *History) Read(root string) error {
	var problems []error
	if actual, err := filepath.EvalSymlinks(root); err == nil {
		root = actual
	}
	walkErr := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		plain := strings.TrimSuffix(path, ".zst")
		_, plainErr := os.Stat(plain)
		isHistory := strings.EqualFold(filepath.Ext(plain), ".jsonl") && (plain == path || plainErr != nil)
		if err == nil && !entry.IsDir() && (path == root || (isHistory && entry.Type().IsRegular())) {
			err = h.readFile(path)
		}
		problems = append(problems, err)
		return nil
	})
	return errors.Join(append(problems, walkErr)...)
}

func (h *History) readFile(path string) error {
	file, err := textfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var in io.Reader = file
	if strings.HasSuffix(path, ".zst") {
		unpacked, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		defer unpacked.Close()
		in = unpacked
	}
	h.Files++
	if err := h.readTranscript(in); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// readTranscript keeps the calls that come before an error.
func (h *History) readTranscript(in io.Reader) error {
	var t transcript
	defer func() {
		h.add(t.calls)
		h.unread = append(h.unread, t.unread...)
	}()
	for line, err := range jsonl.Lines(in, maxLine) {
		switch {
		case err != nil:
			return err
		case line.Err != nil:
			h.Broken++
		default:
			t.read(hook.Object(line.Object))
		}
	}
	return nil
}

// A twin is what a call of Codex's JavaScript that never ran has in common with its line in the log.
type twin struct {
	session, command string
	isLogged         bool
}

// A callID names a call. Some models number their calls, so an id alone can stand for one in each conversation.
type callID struct{ session, id string }

// A sighting is some of what is known of a call, as far as another record of the same call would share it.
type sighting struct {
	callID
	command, cwd, message string
	source                source
}

// A source is a kind of file.
type source uint8

const (
	anySource source = iota
	inTranscript
	inLog
)

func (h *History) add(calls []request) {
	if h.seen == nil {
		h.seen, h.twins = map[sighting]bool{}, map[twin]int{}
	}
	for _, call := range calls {
		if (call.ID == "" || !h.seeAgain(&call)) && !h.hasTwin(&call) {
			h.Calls = append(h.Calls, call.Call)
		}
	}
}

// seeAgain notes a call, and reports whether it was known. The log may spell a command otherwise than the transcript, since
// it masks secrets. A conversation that is forked or resumed starts with copies of earlier calls, under a new session.
func (h *History) seeAgain(call *request) bool {
	own, other := inTranscript, inLog
	if call.isLogged {
		own, other = other, own
	}
	id, command := callID{call.Session, call.ID}, call.Readings[0]
	repeated := sighting{callID: id, command: command}
	copied := sighting{callID: callID{id: call.ID}, command: command, cwd: call.Cwd}
	from := func(s sighting, kind source, message string) sighting {
		s.source, s.message = kind, message
		return s
	}
	isKnown := h.seen[repeated] || h.seen[sighting{callID: id, source: other}] || h.seen[from(copied, other, "")] ||
		!call.isLogged && h.seen[from(copied, own, call.message)]
	for _, s := range [...]sighting{repeated, {callID: id, source: own}, from(copied, own, ""), from(copied, own, call.message)} {
		h.seen[s] = true
	}
	return isKnown
}

func (h *History) hasTwin(call *request) bool {
	if call.Session == "" || !call.isLogged && call.ID != "" {
		return false
	}
	own := twin{call.Session, mask.Text(call.Readings[0]), call.isLogged}
	other := twin{own.session, own.command, !own.isLogged}
	if h.twins[other] > 0 {
		h.twins[other]--
		return true
	}
	h.twins[own]++
	return false
}

// Unread counts the calls that no file has in a form that can be judged.
func (h *History) Unread() (count int) {
	counted := map[callID]bool{}
	for _, id := range h.unread {
		isJudged := h.seen[sighting{callID: id, source: inTranscript}] || h.seen[sighting{callID: id, source: inLog}]
		if id.id == "" || !isJudged && !counted[id] {
			counted[id] = true
			count++
		}
	}
	return count
}
