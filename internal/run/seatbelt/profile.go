// Package seatbelt runs a command that macOS holds to a plan, through sandbox-exec.
//
// The program starts itself in three roles. The probe makes the tries of the self-check. The entry is what
// sandbox-exec starts: it reports that the profile is in force, and becomes the command. The watchdog stays
// outside, and ends the command's processes if the program is killed.
//
// All but the list of processes also builds on Linux, where it is tested against a stand-in for sandbox-exec.
package seatbelt

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// A profile is a text in Seatbelt's language. Paths are its parameters, which are never parsed, so any path stays text.
type profile struct {
	lines []string
	paths []string
}

// profileFor turns a plan into a profile, or says what of it cannot be held. proxyPort is 0 without a proxy.
func profileFor(plan *confine.Plan, proxyPort uint16) (*profile, error) {
	if err := checkHeld(plan); err != nil {
		return nil, err
	}
	p := &profile{}
	p.addGround()
	p.addFiles(plan.Grants, plan.Pinned)
	p.addSockets(plan)
	p.addNetwork(plan, proxyPort)
	p.addEscapes()
	return p, nil
}

func (p *profile) text() string { return strings.Join(p.lines, "\n") + "\n" }

// arguments are those of sandbox-exec, up to the command. The text is one of them, since a file could be swapped.
func (p *profile) arguments() []string {
	words := []string{"-p", p.text()}
	for i, file := range p.paths {
		words = append(words, fmt.Sprintf("-DP%d=%s", i, file))
	}
	return append(words, "--")
}

func (p *profile) allow(operations string, filters ...string) { p.add(true, operations, filters...) }
func (p *profile) deny(operations string, filters ...string)  { p.add(false, operations, filters...) }

// add appends a rule, which holds where any of its filters matches. Of the rules that name an operation, the last one counts.
func (p *profile) add(allows bool, operations string, filters ...string) {
	verb := "deny"
	if allows {
		verb = "allow"
	}
	p.lines = append(p.lines, form(verb+" "+operations, filters...))
}

func form(head string, parts ...string) string {
	return "(" + strings.Join(append([]string{head}, parts...), " ") + ")"
}

// each makes a filter of each of some constant words.
func each(filter, words string) []string {
	var filters []string
	for word := range strings.FieldsSeq(words) {
		filters = append(filters, form(filter, strconv.Quote(word)))
	}
	return filters
}

func (p *profile) parameter(file string) string {
	at := slices.Index(p.paths, file)
	if at < 0 {
		at, p.paths = len(p.paths), append(p.paths, file)
	}
	return fmt.Sprintf(`(param "P%d")`, at)
}

// within matches a path and all below it, and exactly the path alone.
func (p *profile) within(file string) string  { return form("subpath", p.parameter(file)) }
func (p *profile) exactly(file string) string { return form("literal", p.parameter(file)) }

func checkPath(file string) error {
	if !path.IsAbs(file) || path.Clean(file) != file || strings.ContainsRune(file, 0) {
		return fmt.Errorf("%q is not a clean absolute path, so no rule would match it", file)
	}
	return nil
}
