//go:build unix

package seatbelt

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// sandboxExec is never looked up, since a command could have put another on PATH.
const sandboxExec = "/usr/bin/sandbox-exec"

// Keep does the work of one of this package's roles and exits, if that is what this process was started for.
func Keep() {
	if len(os.Args) < 2 {
		return
	}
	var err error
	switch words := os.Args[2:]; os.Args[1] {
	case probeWord:
		err = report(tries(), words)
	case entryWord:
		err = enter(words)
	case watchdogWord:
		err = watchOver(words)
	default:
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bashrisk:", err)
		os.Exit(2)
	}
	os.Exit(0)
}

// A Keeper runs one command.
type Keeper struct {
	system
	argv        []string
	stateFolder string
	// notes takes what there is to say of the confinement.
	notes io.Writer
}

// New returns a command's keeper. The self-check's record goes into the state folder. The program has to call Keep first thing in main.
func New(argv []string, stateFolder string) *Keeper {
	return &Keeper{system: system{sandboxExec: sandboxExec}, argv: argv, stateFolder: stateFolder, notes: os.Stderr}
}

// Close does nothing, since nothing is started before a plan is given.
func (*Keeper) Close() {}

// Try runs the self-check afresh, and has sandbox-exec take up the plan's profile without running the command.
func (k *Keeper) Try(plan *confine.Plan) (confine.Means, error) {
	s := &setting{}
	defer s.close()
	p, err := k.prepare(s, plan, true)
	if err == nil {
		if _, err = outputOf(k.under(p, k.self, entryWord)); err != nil {
			err = fmt.Errorf("%w: %w", errNotEntered, err)
		}
	}
	return confine.Means{Seatbelt: true}, err
}

// Run runs the command to its end, on this process's terminal and files, and passes signals on to it.
// After an error that is a *confine.StartError or says what the system lacks, nothing has run.
func (k *Keeper) Run(plan *confine.Plan) (confine.Outcome, error) {
	s := &setting{}
	defer s.close()
	p, err := k.prepare(s, plan, false)
	if err != nil {
		return confine.Outcome{}, err
	}
	k.say(append(lostSettings(plan), confine.SeatbeltGaps(plan))...)
	j, err := k.start(p, s)
	if err != nil {
		return confine.Outcome{}, err
	}
	outcome := j.watch(plan.Limits)
	if outcome.Code != 0 && outcome.Exceeded == confine.NoLimit && !plan.Quiet {
		k.say(hint(plan))
	}
	return outcome, nil
}

func (k *Keeper) say(lines ...string) {
	for _, line := range lines {
		if line != "" {
			fmt.Fprintln(k.notes, "bashrisk:", line)
		}
	}
}

func hint(plan *confine.Plan) string {
	text := `macOS does not tell what it has blocked. If the cause is "Operation not permitted", --dry-run lists the grants`
	if plan.Network == confine.Private {
		text += "; even a server of the command's own takes --net=loopback"
	}
	return text
}

// prepare fills a setting in and returns its profile, once the system is known to hold one.
func (k *Keeper) prepare(s *setting, plan *confine.Plan, afresh bool) (p *profile, err error) {
	if k.self, err = os.Executable(); err == nil {
		k.self, err = filepath.EvalSymlinks(k.self)
	}
	var names unix.Utsname
	if err = errors.Join(err, unix.Uname(&names), checkHeld(plan)); err != nil {
		return nil, err
	}
	r := recordIn(k.stateFolder)
	if err := k.ensureChecked(r, unix.ByteSliceToString(names.Version[:]), plan, afresh); err != nil {
		return nil, err
	}
	s.Plan = *r.closedIn(plan)
	if s.Grants.For(k.self).Access == confine.Hidden { // the entry has to start
		s.Grants = s.Grants.With(confine.Grant{Path: k.self, Access: confine.Read, Reason: confine.Tool})
	}
	if err := s.addCopies(r); err != nil {
		return nil, err
	}
	s.env = s.Secrets.Environ(os.Environ())
	if err := s.addProxy(); err != nil {
		return nil, err
	}
	return profileFor(&s.Plan, s.proxyPort)
}
