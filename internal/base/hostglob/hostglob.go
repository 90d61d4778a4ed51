// Package hostglob matches hosts against the globs of a policy or a flag, so that the verdict and the proxy agree.
package hostglob

import (
	"net/netip"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// Matches takes both in lower case. Anyone can have a name such as 10.0.example.com, so a glob of addresses fits no name.
func Matches(glob, host string) bool {
	if _, err := netip.ParseAddr(host); err != nil && IsOfAddresses(glob) && glob != host {
		return false
	}
	return doublestar.MatchUnvalidated(glob, host)
}

// IsOfAddresses is true of 10.0.*, and not of a glob that fits names, such as *.
func IsOfAddresses(glob string) bool {
	return strings.IndexFunc(glob, unicode.IsDigit) == 0 && !strings.ContainsFunc(glob, unicode.IsLetter)
}
