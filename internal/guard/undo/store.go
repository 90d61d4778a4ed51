package undo

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// The bounds of a store that a policy says nothing of.
const (
	DefaultSize = config.DefaultUndoSize
	DefaultAge  = time.Duration(config.DefaultUndoAge)
)

// A Store holds the saves of one user.
type Store struct {
	Dir string
	// MaxSize, in bytes, and MaxAge are its bounds; zero for the defaults.
	MaxSize int64
	MaxAge  time.Duration
}

// StoreIn returns the one in the folder of bashrisk's state.
func StoreIn(stateDir string) Store { return Store{Dir: filepath.Join(stateDir, "saves")} }

func (s Store) path(names ...string) string { return filepath.Join(s.Dir, filepath.Join(names...)) }
func (s Store) maxSize() int64              { return cmp.Or(s.MaxSize, DefaultSize) }

func (s Store) isExpired(save *Save) bool {
	return time.Since(save.Time) > cmp.Or(s.MaxAge, DefaultAge)
}

const idLength = 8

func placeOf(workspace Name) string { return state.Digest(string(workspace))[:2*idLength] }

func (s Store) recordPath(place, id string) string { return s.path("records", place+"-"+id+".json") }

func (s Store) draftPath() string { return s.path("drafts", rand.Text()) }

// lock waits for the store until ctx ends, and makes it if it is not there. Closing the file frees it.
func (s Store) lock(ctx context.Context, alone bool) (*os.File, error) {
	return s.lockUnless(ctx, alone, func() bool { return false })
}

func (s Store) lockUnless(ctx context.Context, alone bool, givesUp func() bool) (*os.File, error) {
	file, err := create(s.path("lock"), os.O_RDWR)
	if err != nil {
		return nil, err
	}
	for !tryLock(file, alone) {
		if ctx.Err() != nil || givesUp() {
			return nil, errors.Join(errors.New("the store of saves is busy"), file.Close())
		}
		time.Sleep(2 * time.Millisecond)
	}
	return file, nil
}

// create opens a file of the store, and makes its folders if they are missing.
func create(path string, flags int) (*os.File, error) {
	file, err := os.OpenFile(path, flags|os.O_CREATE, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			file, err = os.OpenFile(path, flags|os.O_CREATE, 0o600)
		}
	}
	return file, err
}

func writeTo(path string, flags int, data []byte) error {
	file, err := create(path, os.O_WRONLY|flags)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// publish renames a draft into its place.
func publish(draft, path string) error {
	err := os.Rename(draft, path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			err = os.Rename(draft, path)
		}
	}
	return err
}

func (s Store) writeWhole(path string, data []byte) error {
	draft := s.draftPath()
	err := writeTo(draft, os.O_EXCL, data)
	if err == nil {
		err = publish(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // trimming gets what is left
	}
	return err
}

// write stores a record. isNew is unset when it takes the place of one of about the same size.
func (s Store) write(save *Save, isNew bool) error {
	data, err := json.Marshal(save)
	switch {
	case len(data) > maxRecords:
		err = errLargeRecord
	case err == nil && isNew:
		err = s.charge(s.costOfRecord(int64(len(data))))
	}
	if err != nil {
		return err
	}
	return s.writeWhole(s.recordPath(placeOf(save.Workspace), save.ID), data)
}

var (
	errNewer       = errors.New("was written by a newer bashrisk")
	errLargeRecord = fmt.Errorf("a save's record has to be a plain file of at most %d MiB", maxRecords>>20)
)

func readRecord(path string) (*Save, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxRecords) {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errLargeRecord}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var save Save
	switch err = json.Unmarshal(data, &save); {
	case save.Version > formatVersion:
		return nil, fmt.Errorf("%s %w", path, errNewer)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	case !save.isSound():
		return nil, fmt.Errorf("%s is damaged: it has an id, a hash or a size that cannot be", path)
	default:
		return &save, nil
	}
}

// List returns the saves of some workspaces, newest first.
// An error tells of the records that could not be read, and the rest are still returned.
func (s Store) List(workspaces ...string) ([]*Save, error) {
	var places []string
	for _, workspace := range workspaces {
		places = append(places, placeOf(Name(workspace)))
	}
	return s.list(func(place, _ string) bool { return slices.Contains(places, place) })
}

// ListConversation is List for the saves of one conversation, wherever it has worked. Calls that have none count only in some workspaces.
func (s Store) ListConversation(conversation string, workspaces ...string) ([]*Save, error) {
	saves, err := s.list(func(string, string) bool { return true })
	return slices.DeleteFunc(saves, func(save *Save) bool {
		return save.Conversation != conversation || conversation == "" && !slices.Contains(workspaces, string(save.Workspace))
	}), err
}

// ListGone is List for the workspaces below a folder that are no longer there.
func (s Store) ListGone(folder string) ([]*Save, error) {
	saves, err := s.list(func(string, string) bool { return true })
	return slices.DeleteFunc(saves, func(save *Save) bool {
		return !effect.Within(string(save.Workspace), folder) || stampOf(string(save.Workspace)) != stamp{}
	}), err
}

// Find returns the save with an id, in whichever workspace; nil if there is none.
func (s Store) Find(id string) (*Save, error) {
	saves, err := s.list(func(_, other string) bool { return strings.EqualFold(id, other) })
	if len(saves) == 0 {
		return nil, err
	}
	return saves[0], nil
}

func (s Store) list(wanted func(place, id string) bool) (saves []*Save, err error) {
	entries, err := os.ReadDir(s.path("records"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	held := map[string]bool{"": true}
	isGone := func(hash string, size int64) bool {
		if _, seen := held[hash]; !seen {
			held[hash] = s.has(hash, size)
		}
		return !held[hash]
	}
	for _, entry := range entries {
		if place, id, _ := strings.Cut(strings.TrimSuffix(entry.Name(), ".json"), "-"); !wanted(place, id) {
			continue
		}
		save, readErr := readRecord(s.path("records", entry.Name()))
		if readErr != nil {
			if !errors.Is(readErr, fs.ErrNotExist) { // it has just been trimmed
				err = errors.Join(err, readErr)
			}
			continue
		}
		if !save.isEmpty() && !s.isExpired(save) {
			save.noteGone(isGone)
			saves = append(saves, save)
		}
	}
	slices.SortFunc(saves, func(a, b *Save) int { return b.Time.Compare(a.Time) })
	return saves, err
}

func (s *Save) noteGone(isGone func(hash string, size int64) bool) {
	for i, file := range s.Files {
		s.Files[i].isGone = isGone(file.Hash, file.Size)
	}
	for i, repository := range s.Repositories {
		s.Repositories[i].isGone = isGone(repository.Pack, repository.PackSize)
	}
}

// Empty removes every save.
func (s Store) Empty(ctx context.Context) error {
	lock, err := s.lock(ctx, true)
	if err != nil {
		return err
	}
	defer lock.Close()
	// The records go first, so that none outlives its objects.
	for _, name := range []string{"records", "recent", "objects", "drafts", "usage"} {
		err = errors.Join(err, os.RemoveAll(s.path(name)))
	}
	return err
}
