package seatbelt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// Every grant spells its operations in the same way, since a rule for file-read-data outranks even a later one for file-read*.
const (
	reading = "file-read-data file-read-xattr file-map-executable file-clone process-exec"
	writing = "file-write* file-link"
)

const isFolder = "(vnode-type DIRECTORY)"

// dataVolume has a second path to /Users, /private and more. Firmlinks join the two, and resolving links does not.
const dataVolume = "/System/Volumes/Data"

func (p *profile) addFiles(grants confine.Grants, pinned []string) {
	grants = grants.With(confine.Grant{Path: dataVolume, Access: confine.Hidden, Reason: confine.System})
	for _, grant := range outermostFirst(grants) {
		place := p.within(grant.Path)
		p.add(grant.Access >= confine.Read, reading, place)
		p.add(grant.Access >= confine.Write, writing, place)
		// Tools list the folders above a project, and /dev to name their terminal.
		if grant.Access == confine.Hidden && (grant.Reason == confine.Home || grant.Reason == confine.Device) {
			p.allow("file-read-data", form("require-all", place, isFolder))
		}
	}
	p.allow("file-read-metadata file-test-existence")
	// The kernel marks the terminals that the command has made.
	p.allow("file-read-data file-write*", form("require-all", `(regex #"^/dev/ttys[0-9]+$")`, `(extension "com.apple.sandbox.pty")`))
	for _, file := range fixedPlaces(grants, pinned) {
		p.deny("file-write-unlink", p.exactly(file))
	}
}

// outermostFirst orders grants as Seatbelt matches them, without regard to case. Of two spellings of a path, the lesser access counts.
func outermostFirst(grants confine.Grants) []confine.Grant {
	return slices.SortedStableFunc(slices.Values(grants), func(a, b confine.Grant) int {
		return cmp.Or(strings.Compare(strings.ToLower(a.Path), strings.ToLower(b.Path)), cmp.Compare(b.Access, a.Access))
	})
}

// fixedPlaces returns what must keep its name. A rule holds for a path, so moving a folder would carry what is closed in it
// out from under the rule. And a link in the place of a writable folder would lead the next run elsewhere.
func fixedPlaces(grants confine.Grants, pinned []string) []string {
	places := slices.Clone(pinned)
	for _, grant := range grants {
		if grant.Access == confine.Write {
			if grant.Reason != confine.Device && !isWritable(grants, path.Dir(grant.Path)) {
				places = append(places, grant.Path)
			}
			continue
		}
		for dir := path.Dir(grant.Path); dir != "/"; dir = path.Dir(dir) {
			if isWritable(grants, dir) {
				places = append(places, dir)
			}
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}

// isWritable answers as the profile would.
func isWritable(grants confine.Grants, file string) bool {
	innermost := confine.Grant{}
	for _, grant := range grants {
		isInner := len(grant.Path) > len(innermost.Path) || (len(grant.Path) == len(innermost.Path) && grant.Access < innermost.Access)
		if isInner && holds(grant.Path, file) {
			innermost = grant
		}
	}
	return innermost.Access == confine.Write
}

func holds(dir, file string) bool { return effect.Within(strings.ToLower(file), strings.ToLower(dir)) }
