package state

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

// OnceLasts is how long a grant for one run waits to be used.
const OnceLasts = 24 * time.Hour

// IDLength is how much of a digest a person has to type.
const IDLength = 8

// A Grant lets one call pass.
type Grant struct {
	Version int       `json:"version"`
	Until   time.Time `json:"until"`
	Once    bool      `json:"once"`
	// Command and Folder are as in the log, which may not keep them for as long. The first release did not store them.
	Command string `json:"command,omitempty"`
	Folder  string `json:"folder,omitempty"`
	// Digest is the name of its file.
	Digest string `json:"-"`
}

// ID returns what bashrisk allow takes.
func (g *Grant) ID() string { return g.Digest[:min(len(g.Digest), IDLength)] }

func (s Store) grantPath(digest string) string { return s.path("allowed", digest+".json") }

// Grant lets the call with a digest pass until some time, or only once by then.
func (s Store) Grant(digest string, until time.Time, once bool) error {
	grant, _ := load[Grant](s.grantPath(digest)) // an earlier one may know more than the log does by now
	grant.Version, grant.Until, grant.Once, grant.Digest = formatVersion, until, once, digest
	s.describe(&grant)
	return save(s.grantPath(digest), grant)
}

// describe adds what the log knows of a grant's call. The grant holds without that.
func (s Store) describe(grant *Grant) {
	if grant.Command != "" {
		return
	}
	if entry, err := s.Find(grant.ID()); err == nil && entry.Digest == grant.Digest {
		grant.Command, grant.Folder = cmp.Or(entry.Shown, entry.Command), entry.Cwd
	}
}

// Grants returns those that still hold, the first to end first.
func (s Store) Grants(now time.Time) ([]Grant, error) {
	files, err := os.ReadDir(s.path("allowed", ""))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var grants []Grant
	for _, file := range files {
		digest, isGrant := strings.CutSuffix(file.Name(), ".json")
		if grant, found := load[Grant](s.grantPath(digest)); isGrant && found && now.Before(grant.Until) {
			grant.Digest = digest
			s.describe(&grant)
			grants = append(grants, grant)
		}
	}
	slices.SortStableFunc(grants, func(a, b Grant) int { return a.Until.Compare(b.Until) })
	return grants, nil
}

// Revoke ends a grant.
func (s Store) Revoke(digest string) error { return os.Remove(s.grantPath(digest)) }

// UseGrant reports whether a call may pass. Of several hooks that race for a single use, one gets it.
func (s Store) UseGrant(digest string, now time.Time) bool {
	kept, found := load[Grant](s.grantPath(digest))
	if !found {
		return false
	}
	valid := now.Before(kept.Until)
	if kept.Once || !valid {
		return s.Revoke(digest) == nil && valid
	}
	return true
}
