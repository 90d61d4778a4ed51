package state

import (
	"os"
	"time"
)

// OnceLasts is how long a grant for one run waits to be used.
const OnceLasts = 24 * time.Hour

type grant struct {
	Version int       `json:"version"`
	Until   time.Time `json:"until"`
	Once    bool      `json:"once"`
}

func (s Store) grantPath(digest string) string { return s.path("allowed", digest+".json") }

// Grant lets the call with a digest pass until some time, or only once by then.
func (s Store) Grant(digest string, until time.Time, once bool) error {
	return save(s.grantPath(digest), grant{formatVersion, until, once})
}

// Revoke ends a grant.
func (s Store) Revoke(digest string) error { return os.Remove(s.grantPath(digest)) }

// UseGrant reports whether a call may pass. Of several hooks that race for a single use, one gets it.
func (s Store) UseGrant(digest string, now time.Time) bool {
	kept, found := load[grant](s.grantPath(digest))
	if !found {
		return false
	}
	valid := now.Before(kept.Until)
	if kept.Once || !valid {
		return s.Revoke(digest) == nil && valid
	}
	return true
}
