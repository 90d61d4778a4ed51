package undo

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// block is the unit of the file usage, and about the least room that a file takes.
	block = 4 << 10
	// mayStillRun is how long a call that has not been reported as over counts on its save.
	mayStillRun = time.Minute
	// trimEvery is how often old saves are looked for.
	trimEvery = time.Hour
	// maxRecords is the most that all records take together.
	maxRecords = 48 << 20
)

// costOfRecord returns what a record counts for in the store's size. A listing and a trim read every record, so they count
// so many times over that the store is full before that takes a second.
func (s Store) costOfRecord(size int64) int64 {
	return max(size, block) * max(1, s.maxSize()/maxRecords)
}

func blocks(size int64) int64 { return max((size+block-1)/block, 1) }

func (s Store) charge(size int64) error {
	return writeTo(s.path("usage"), os.O_APPEND, make([]byte, blocks(size)))
}

func (s Store) used() int64 {
	info, err := os.Stat(s.path("usage"))
	if err != nil {
		return 0
	}
	return info.Size() * block
}

var errFull = errors.New("the store of saves is full")

// makeRoom trims the store if that is due, or if some more bytes would not fit. A precaution displaces only precautions.
func (s Store) makeRoom(ctx context.Context, needed int64, forLoss bool) error {
	fits := func() bool { return needed == 0 || s.used() <= s.maxSize()-needed }
	isNeedless := func() bool {
		last, err := os.Stat(s.path("lock"))
		return fits() && (err != nil || time.Since(last.ModTime()) < trimEvery)
	}
	if isNeedless() {
		return nil
	}
	// Where only age calls for it, a later call can do it as well. And another may make the room while this one waits.
	hasFitted := false
	lock, err := s.lockUnless(ctx, true, func() bool {
		hasFitted = fits()
		return hasFitted
	})
	if err != nil {
		if hasFitted || fits() {
			return nil
		}
		return err
	}
	defer lock.Close()
	if isNeedless() {
		return nil
	}
	// A tenth to spare keeps the next save from trimming again.
	now := time.Now()
	err = errors.Join(os.Chtimes(s.path("lock"), now, now), s.trim(s.maxSize()-needed-s.maxSize()/10, forLoss))
	if !fits() {
		return cmp.Or(err, errFull)
	}
	return nil
}

// A stored save is one with its record's file.
type stored struct {
	*Save
	path string
	cost int64
}

// trim drops the saves that are too old, and then the least valuable until the rest take no more than some size.
func (s Store) trim(size int64, dropsLosses bool) error {
	saves, hasUnread := s.inventory()
	users, total, records := map[string]int{}, int64(0), int64(0)
	for _, save := range saves {
		total, records = total+blocks(save.cost), records+save.cost
		for hash, bytes := range save.objects() {
			if users[hash]++; users[hash] == 1 {
				total += blocks(bytes)
			}
		}
	}
	for _, save := range saves {
		isCountedOn := !save.IsSettled && time.Since(save.Time) < mayStillRun
		isSurplus := total > size/block && (dropsLosses && !isCountedOn || !save.holdsLoss())
		// Trimming is slowest when records fill the store, so then it makes room for many saves.
		isSurplus = isSurplus || records > s.maxSize()/2 && !save.holdsLoss() && !isCountedOn
		if !isSurplus && !s.isExpired(save.Save) || os.Remove(save.path) != nil {
			continue
		}
		total, records = total-blocks(save.cost), records-save.cost
		for hash, bytes := range save.objects() {
			if users[hash]--; users[hash] == 0 {
				total -= blocks(bytes)
			}
		}
	}
	err := os.RemoveAll(s.path("drafts"))
	objects, _ := fs.Glob(os.DirFS(s.Dir), "objects/*/*") // the pattern is valid
	for _, name := range objects {
		object := s.path(name)
		if users[filepath.Base(filepath.Dir(object))+filepath.Base(object)] > 0 {
			continue
		}
		if info, statErr := os.Lstat(object); statErr == nil && (hasUnread || os.Remove(object) != nil) {
			total += blocks(info.Size())
		}
	}
	if truncateErr := os.Truncate(s.path("usage"), total); !errors.Is(truncateErr, fs.ErrNotExist) {
		err = errors.Join(err, truncateErr)
	}
	return errors.Join(err, s.writeWhole(s.path("recent"), []byte("\n"+s.recentText())))
}

// inventory returns every save, the first to go first, and whether some record could not be read and may need any object.
// It removes damaged records.
func (s Store) inventory() (saves []stored, hasUnread bool) {
	entries, err := os.ReadDir(s.path("records"))
	hasUnread = err != nil && !errors.Is(err, fs.ErrNotExist)
	for _, entry := range entries {
		path := s.path("records", entry.Name())
		save, err := readRecord(path)
		info, statErr := entry.Info()
		if _, isUnread := errors.AsType[*fs.PathError](err); isUnread || errors.Is(err, errNewer) || statErr != nil {
			hasUnread = true
		} else if err != nil {
			_ = os.Remove(path) // it is tried again next time
		} else {
			saves = append(saves, stored{save, path, s.costOfRecord(info.Size())})
		}
	}
	rank := func(save stored) int {
		switch {
		case s.isExpired(save.Save):
			return 0
		case save.holdsLoss():
			return 2
		default:
			return 1
		}
	}
	slices.SortFunc(saves, func(a, b stored) int { return cmp.Or(rank(a)-rank(b), a.Time.Compare(b.Time)) })
	return saves, hasUnread
}

// holdsLoss is also true of a precaution that has turned out to be needed.
func (s *Save) holdsLoss() bool {
	return !s.IsPrecaution || s.hasChanged()
}
