package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A Memory is what the earlier calls of one conversation have done to files.
type Memory struct {
	// Tainted are the files that hold a download or a secret.
	Tainted map[string]effect.Payload
	// Made are the paths that were not there before.
	Made map[string]bool
	// Asked are the calls that would leave consents if they ran, and Consents those of the calls that have.
	Asked    map[string]bool
	Consents []Consent
}

// A Consent is something that a person has approved.
type Consent struct {
	Act Act `json:"act"`
	// Path is a file or a glob. Deep is set when all that lies below it is meant too.
	Path string `json:"path"`
	Deep bool   `json:"deep,omitempty"`
	// Host and User are where and as whom, if not here and as the caller.
	Host string `json:"host,omitempty"`
	User string `json:"user,omitempty"`
}

// An Act is what is done to a file.
type Act string

// The acts.
const (
	Show    Act = "show"
	Edit    Act = "edit"
	Replace Act = "replace"
	Delete  Act = "delete"
)

// A Change is one thing to remember. Changes are only appended, so that calls in parallel lose none.
type Change struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
	Made    bool   `json:"made,omitempty"`
	// Unmade is set when older files may have been moved there. That says nothing of what the file holds.
	Unmade bool `json:"unmade,omitempty"`
	// Download and Secret say what the file now holds. With none of the four, it holds nothing of note.
	Download bool   `json:"download,omitempty"`
	Secret   bool   `json:"secret,omitempty"`
	Source   string `json:"source,omitempty"`
	Program  string `json:"program,omitempty"`
	// Asked and Ran name a call, in place of a Path. The Consents of one that was asked about hold once it has run.
	Asked    string    `json:"asked,omitempty"`
	Ran      string    `json:"ran,omitempty"`
	Consents []Consent `json:"consents,omitempty"`
}

// IsVital reports whether forgetting a change could let a later call pass. To forget any other only costs a prompt.
func (c Change) IsVital() bool { return c.Download || c.Secret || c.Unmade }

const (
	memoryLasts   = 30 * 24 * time.Hour
	maxMemorySize = 1 << 20
)

func (s Store) memoryPath(conversation string) string {
	return s.path("conversations", Digest(conversation)+".jsonl")
}

// Recall returns a conversation's memory. It is an error if that is there and cannot be read.
func (s Store) Recall(conversation string) (Memory, error) {
	memory := Memory{Tainted: map[string]effect.Payload{}, Made: map[string]bool{}, Asked: map[string]bool{}}
	pending := map[string][]Consent{}
	// In a store that cannot be entered, nothing vital has been remembered either: such calls are stopped.
	path := s.memoryPath(conversation)
	data, err := os.ReadFile(path)
	if err != nil && isThere(path) {
		return memory, err
	}
	for line := range bytes.Lines(data) {
		var change Change
		if json.Unmarshal(line, &change) != nil {
			continue
		}
		payload := effect.Payload{Source: change.Source, Program: change.Program}
		if change.Download {
			payload.Origin |= effect.FromNetwork
		}
		if change.Secret {
			payload.Origin |= effect.FromFile | effect.FromSecret
		}
		switch {
		case change.Asked != "":
			memory.Asked[change.Asked], pending[change.Asked] = true, change.Consents
		case change.Ran != "":
			memory.Consents = append(memory.Consents, pending[change.Ran]...)
			delete(memory.Asked, change.Ran)
		case change.Made:
			memory.Made[change.Path] = true
		case change.Unmade:
			delete(memory.Made, change.Path)
		case payload.Origin == 0:
			delete(memory.Tainted, change.Path)
			delete(memory.Made, change.Path)
		default:
			memory.Tainted[change.Path] = payload
		}
	}
	return memory, nil
}

func isThere(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Remember adds to a conversation's memory, unless that is full. Starting one clears out the old ones.
func (s Store) Remember(conversation string, changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	path := s.memoryPath(conversation)
	if info, err := os.Stat(path); err != nil {
		forgetOld(filepath.Dir(path))
	} else if size := info.Size(); size > maxMemorySize {
		if changes = slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !c.IsVital() }); len(changes) == 0 {
			return nil
		} else if size > 8*maxMemorySize {
			return errors.New("the memory of this conversation is full")
		}
	}
	var lines bytes.Buffer
	for _, change := range changes {
		change.Version = formatVersion
		if err := json.NewEncoder(&lines).Encode(change); err != nil {
			return err
		}
	}
	file, err := appendTo(path, lines.Bytes())
	if err != nil {
		return err
	}
	return file.Close()
}

func forgetOld(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > memoryLasts {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // it is tried again next time
		}
	}
}
