package state

import (
	"errors"
	"io/fs"
	"os"
	"time"
)

// LongestPause bounds a pause, so that a guard cannot be left off by mistake.
const LongestPause = 2 * time.Hour

type pause struct {
	Version int       `json:"version"`
	Since   time.Time `json:"since"`
	Until   time.Time `json:"until"`
}

// PauseFile returns where a pause is kept.
func (s Store) PauseFile() string { return s.path("", "pause.json") }

// Pause starts one, in the place of any other.
func (s Store) Pause(now time.Time, lasts time.Duration) error {
	return save(s.PauseFile(), pause{formatVersion, now, now.Add(lasts)})
}

// Resume ends a pause, if there is one.
func (s Store) Resume() error {
	if err := os.Remove(s.PauseFile()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// PausedUntil returns when the pause ends, and whether there is one. A clock that is set back ends it.
func (s Store) PausedUntil(now time.Time) (time.Time, bool) {
	kept, found := load[pause](s.PauseFile())
	return kept.Until, found && !now.Before(kept.Since) && now.Before(kept.Until) && kept.Until.Sub(kept.Since) <= LongestPause
}
