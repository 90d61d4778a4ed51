// Package cache keeps each finished piece of a long run in a file of its own, so that a run which was killed can go on.
package cache

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A Key stands for all that went into a piece.
type Key string

// KeyOf returns the key of a recipe.
func KeyOf(recipe ...string) Key {
	return Key(fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(recipe, "\x00")))))
}

// A Folder holds pieces of one type. The zero Folder keeps none.
type Folder[Piece any] struct {
	Path string
	// Fresh stores pieces, but loads none.
	Fresh bool
}

func (f Folder[Piece]) file(key Key) string { return filepath.Join(f.Path, string(key)+".gz") }

// Load takes a piece that cannot be read for one that is not there.
func (f Folder[Piece]) Load(key Key) (*Piece, bool) {
	if f.Path == "" || f.Fresh {
		return nil, false
	}
	file, err := os.Open(f.file(key))
	if err != nil {
		return nil, false
	}
	defer file.Close()
	var kept Piece
	unpacked, err := gzip.NewReader(file)
	return &kept, err == nil && gob.NewDecoder(unpacked).Decode(&kept) == nil
}

// Store leaves the whole piece or none, whenever the process is killed.
func (f Folder[Piece]) Store(key Key, piece *Piece) error {
	if f.Path == "" {
		return nil
	}
	if err := os.MkdirAll(f.Path, 0o700); err != nil {
		return fmt.Errorf("making the cache: %w", err)
	}
	file, err := os.CreateTemp(f.Path, "partial-")
	if err != nil {
		return fmt.Errorf("writing to the cache: %w", err)
	}
	defer os.Remove(file.Name())
	packed := gzip.NewWriter(file)
	if err := errors.Join(gob.NewEncoder(packed).Encode(piece), packed.Close(), file.Close()); err != nil {
		return fmt.Errorf("writing to the cache: %w", err)
	}
	return os.Rename(file.Name(), f.file(key))
}
