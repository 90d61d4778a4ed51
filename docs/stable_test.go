package docs

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	shortID = regexp.MustCompile(`\b[0-9a-f]{8}\b`)
	moment  = regexp.MustCompile(`\b20\d\d-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?`)
	padding = regexp.MustCompile(`(?m) +$`)
)

// stableIDs lists the ids that bashrisk has printed. They differ from run to run, so a page shows a stand-in for each.
type stableIDs []string

func standIn(index int) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte{byte(index)}))[:8]
}

func (ids *stableIDs) hide(text string) string {
	return shortID.ReplaceAllStringFunc(text, func(id string) string {
		if !slices.Contains(*ids, id) {
			*ids = append(*ids, id)
		}
		return standIn(slices.Index(*ids, id))
	})
}

func (ids *stableIDs) reveal(text string) string {
	for i, id := range *ids {
		text = strings.ReplaceAll(text, standIn(i), id)
	}
	return text
}

// stable replaces what differs between runs: the home, ids and times.
func (r *reader) stable(screen string) string {
	screen = r.ids.hide(strings.ReplaceAll(screen, r.home, "/home/dev"))
	screen = moment.ReplaceAllStringFunc(screen, func(time string) string {
		return ("2026-12-30" + time[10:11] + "09:04:00")[:len(time)]
	})
	return padding.ReplaceAllString(screen, "")
}
