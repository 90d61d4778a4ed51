// Package state keeps what bashrisk remembers between runs: its decisions,
// what a person has allowed or trusted, and what each conversation has done.
package state

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

// formatVersion is that of every file in a Store.
const formatVersion = 1

// A Store is a folder that only its user can read.
type Store struct{ Dir string }

// Digest names some texts, so that no others can be found with the same name.
func Digest(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

func (s Store) path(folder, name string) string { return filepath.Join(s.Dir, folder, name) }

func load[T any](path string) (value T, found bool) {
	data, err := os.ReadFile(path)
	return value, err == nil && json.Unmarshal(data, &value) == nil
}

func save[T any](path string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return textfile.Replace(path, append(data, '\n'), 0o600)
}
