package state

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// A Receipt is what the hook entries that have seen a call so far leave for the next.
type Receipt struct {
	Version int       `json:"version"`
	Key     string    `json:"key"`
	Time    time.Time `json:"time"`
	// Call and Entries are the digests of the agent's id for it, and of the entries.
	Call    string   `json:"call,omitempty"`
	Entries []string `json:"entries"`
	Stamp   string   `json:"stamp,omitempty"`
	Answer  string   `json:"answer"`
	Granted bool     `json:"granted,omitempty"`
	// IsRewrite is set when an entry has written the command, in place of another.
	IsRewrite bool `json:"rewrite,omitempty"`
}

// A Turn keeps other processes from a call until it is closed. A nil one keeps none, and holds no receipt.
type Turn struct {
	file *os.File
	key  string
}

// TakeTurn waits a while for a call with some digest. The calls share 256 files, so that none is ever to be cleared away.
// Where two meet in one, a receipt is lost, and that call is judged afresh.
func (s Store) TakeTurn(ctx context.Context, key string) *Turn {
	const pause, mostPauses = 2 * time.Millisecond, 400
	path := s.path("turns", key[:2])
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	}
	if err != nil {
		return nil
	}
	for count := 0; !tryTurn(file) && count < mostPauses && ctx.Err() == nil; count++ {
		time.Sleep(pause)
	}
	return &Turn{file, key}
}

// Receipt returns the one that was left for the call; nil if there is none.
func (t *Turn) Receipt() *Receipt {
	const longest = 4096
	if t == nil {
		return nil
	}
	var receipt Receipt
	data, _ := io.ReadAll(io.NewSectionReader(t.file, 0, longest)) // what cannot be read is none
	line, _, _ := bytes.Cut(data, []byte("\n"))
	if !bytes.Contains(line, []byte(t.key)) || json.Unmarshal(line, &receipt) != nil {
		return nil
	}
	return &receipt
}

// Leave replaces the receipt. Whatever is left of a longer one lies past the line's end.
func (t *Turn) Leave(receipt Receipt) {
	if t == nil {
		return
	}
	receipt.Version, receipt.Key = formatVersion, t.key
	if line, err := json.Marshal(receipt); err == nil {
		_, _ = t.file.WriteAt(append(line, '\n'), 0) // without it, the next entry judges the call afresh
	}
}

// Close ends the turn. It can be called again.
func (t *Turn) Close() {
	if t != nil {
		_ = t.file.Close()
	}
}
