package undo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// Forget removes the saved versions of files that are about to be shredded, and their content under any other name.
// Only a file that is there and is surely meant counts, so that no vague command can empty the store.
func (s Store) Forget(ctx context.Context, shredded []effect.Target) error {
	shredded = slices.DeleteFunc(slices.Clone(shredded), func(target effect.Target) bool {
		return target.Partial || target.Place().Has(effect.UnknownValue) || target.Place().Has(effect.Picked)
	})
	if _, err := os.Stat(s.Dir); errors.Is(err, fs.ErrNotExist) || len(shredded) == 0 {
		return nil
	}
	contents := map[string]bool{}
	for _, target := range shredded {
		if path, isOne := target.Place().Literal(); isOne && stampOf(path).Size <= MaxBytes {
			if hash, size, err := hashOf(ctx, path); err == nil && size > 0 {
				contents[hash] = true
			}
		}
	}
	isMeant := func(file File) bool {
		return contents[file.Hash] || slices.ContainsFunc(shredded, func(target effect.Target) bool {
			return (target.Holds(string(file.Path)) || target.Holds(file.place())) && stampOf(file.place()) != stamp{}
		})
	}
	lock, err := s.lock(ctx, true)
	if err != nil {
		return err
	}
	defer lock.Close()
	saves, hasUnread := s.inventory()
	if hasUnread {
		err = errors.New("earlier copies of what is shredded may be left, since a save's record cannot be read")
	}
	for _, save := range saves {
		count := len(save.Files)
		if save.Files = slices.DeleteFunc(save.Files, isMeant); save.isEmpty() {
			err = errors.Join(err, os.Remove(save.path))
		} else if len(save.Files) < count {
			err = errors.Join(err, s.write(save.Save, false))
		}
	}
	return errors.Join(err, s.trim(s.maxSize(), false))
}
