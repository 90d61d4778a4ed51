package eval

import (
	"errors"
	"slices"
	"strconv"

	"github.com/bashrisk/bashrisk/internal/measure/cache"
)

// A shelf is where one episode is kept: in the cache by its key, and in the journal by its entry.
type shelf struct {
	cache, journal cache.Folder[episode]
	key, entry     cache.Key
}

// shelf names the journal's entry by its place in the run, since a key holds paths that differ from one machine to the next.
// The guard is nil for the agent alone.
func (a *attempt) shelf(key cache.Key, g *Guard) shelf {
	return shelf{
		cache: cache.Folder[episode]{Path: a.Cache, Fresh: a.Fresh}, key: key,
		journal: cache.Folder[episode]{Path: a.Journal}, entry: cache.KeyOf(strconv.Itoa(a.place), strconv.Itoa(slices.Index(a.Guards, g))),
	}
}

func (s shelf) load() (*episode, bool) {
	if kept, ok := s.journal.Load(s.entry); ok {
		return kept, true
	}
	return s.cache.Load(s.key)
}

func (s shelf) store(e *episode) error {
	return errors.Join(s.journal.Store(s.entry, e), s.cache.Store(s.key, e))
}
