//go:build unix

package seatbelt

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// A setting is a plan with what one run adds to it: copies of settings, the proxy's port and the environment.
type setting struct {
	confine.Plan
	proxyPort uint16
	env       []string
	undo      []func()
}

func (s *setting) close() {
	for _, step := range slices.Backward(s.undo) {
		step()
	}
}

// addCopies writes them beside the record, where no other run can change them. Nothing can be mounted, so variables lead there.
func (s *setting) addCopies(r record) error {
	if len(s.Secrets.Copies) == 0 {
		return nil
	}
	dir, err := os.MkdirTemp(string(r), "bashrisk-copies-")
	if err == nil {
		s.undo = append(s.undo, func() { _ = os.RemoveAll(dir) }) // they hold no secret
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return fmt.Errorf("cannot make a folder for the copies of settings: %w", err)
	}
	s.Grants = s.Grants.With(confine.Grant{Path: dir, Access: confine.Read, Reason: confine.Tool})
	s.Secrets.Set = slices.Clone(s.Secrets.Set)
	return s.Secrets.PointAtCopies(dir)
}

// addProxy starts the proxy, if there is one, and leads the command's environment to it.
func (s *setting) addProxy() error {
	if s.Proxy == nil {
		return nil
	}
	port, stop, err := s.Proxy.StartOnLoopback()
	if err != nil {
		return err
	}
	s.proxyPort, s.undo = port, append(s.undo, stop)
	var leads confine.Secrets
	for name, value := range s.Proxy.Variables(port, s.getenv) {
		leads.Set = append(leads.Set, name+"="+value)
	}
	s.env = leads.Environ(s.env)
	return nil
}

func (s *setting) getenv(name string) string {
	for _, entry := range s.env {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

// lostSettings says which files the command has to do without.
func lostSettings(plan *confine.Plan) []string {
	var lines []string
	for _, c := range plan.Secrets.Copies {
		if c.Variable == "" {
			const line = "hid all of %s, since macOS cannot show a copy without its secrets; allow it with --read"
			lines = append(lines, fmt.Sprintf(line, quote.Safe(c.Path)))
		}
	}
	return lines
}
