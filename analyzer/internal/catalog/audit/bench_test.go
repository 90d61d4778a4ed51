package audit

import (
	"context"
	_ "embed"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/cache"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

//go:embed testdata/setup.sh
var setup string

// restored are the folders that can be put back. A change anywhere else takes a new container.
var restored = []string{"/home", "/tmp", "/srv/git", "/etc", "/root", "/var/log", "/var/spool"}

// callsPerMachine is bounded, since a container keeps measuring its data once others have used up some of the disk.
const callsPerMachine = 150

// A bench runs one call after another on the same files, in as few containers as it can.
type bench struct {
	t       *testing.T
	host    session.Host
	checker *analyzer.Checker
	keep    string

	user    string
	machine session.Machine
	view    session.View
	// served counts the calls of this machine, and started the machines.
	served, started int
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// ready leaves a machine in its first state, on which the user runs the commands.
func (b *bench) ready(user string) {
	if b.machine != nil && b.user == user && b.served < callsPerMachine {
		return
	}
	b.discard()
	plan := &session.Plan{User: user, Setup: strings.ReplaceAll(setup, "$RESTORED", strings.Join(restored, " "))}
	machine, err := b.host.Start(context.WithoutCancel(b.t.Context()), plan) // the test's cleanup closes it
	b.must(err)
	b.machine, b.user, b.view, b.served = machine, user, nil, 0
	b.started++
	b.view, err = session.Look(b.t.Context(), machine)
	b.must(err)
}

func (b *bench) discard() {
	if b.machine == nil {
		return
	}
	if b.view != nil {
		b.view.Close()
	}
	machine := b.machine
	b.machine = nil
	b.must(machine.Close())
}

// restore puts back what was at some paths, or gives the machine up.
func (b *bench) restore(paths []string) {
	slices.Sort(paths)
	var tops []string
	for _, file := range paths {
		if !slices.ContainsFunc(tops, func(top string) bool { return effect.Within(file, top) }) {
			tops = append(tops, file)
		}
	}
	code := "echo " + strings.Join(tops, " ") + ` > /run/audit/ask; read -r status < /run/audit/answer; exit "$status"`
	if !plainPaths.MatchString(strings.Join(tops, "")) || session.Prepare(b.t.Context(), b.machine, code) != nil {
		b.discard()
	}
}

var plainPaths = regexp.MustCompile(`^[\w./~+-]*$`)

func isRestored(file string) bool {
	return slices.ContainsFunc(restored, func(folder string) bool { return effect.Within(file, folder) })
}

// try predicts a call on the machine's disk, runs it, and compares.
func (b *bench) try(user, line string) outcome { return b.compare(user, line, line) }

func (b *bench) compare(user, analyzed, line string) outcome {
	b.ready(user)
	layout := exec.Layout(user)
	predicted := b.checker.Check(analyzed, analyzer.Context{
		Home: layout.Home, Workspace: layout.Workspace, Cwd: layout.Workspace, Disk: b.view.Disk(), Git: b.view.Git(),
		Now: time.Now(), ListsFiles: true,
	}).Effects
	return judge(line, predicted, kept(b, cache.KeyOf(user, line), func() session.Step { return b.watch(line) }))
}

func (b *bench) watch(line string) session.Step {
	b.served++
	step, err := b.machine.(session.Watchable).Watch(b.t.Context(), "exec < /run/audit/yes; "+line) // for a program that asks
	b.must(err)
	b.tellNewFiles(step.Effects)
	b.tidy(&step)
	return step
}

// kept returns what an earlier run has left in the folder of -keep, or else works it out.
func kept[T any](b *bench, key cache.Key, work func() T) *T {
	folder := cache.Folder[T]{Path: b.keep}
	piece, ok := folder.Load(key)
	if !ok {
		piece = new(work())
		b.must(folder.Store(key, piece))
	}
	return piece
}

// tellNewFiles mends what the trace cannot show: that a file which was opened for writing was not there before.
func (b *bench) tellNewFiles(effects []effect.Effect) {
	for i := range effects {
		e := &effects[i]
		if e.Kind != effect.Write || !isRestored(e.Target.Path) {
			continue
		}
		if _, err := b.view.Disk().Lstat("run/audit" + e.Target.Path); errors.Is(err, fs.ErrNotExist) {
			e.Kind = effect.Create
		}
	}
}

func (b *bench) tidy(step *session.Step) {
	var paths []string
	isSpoilt := step.Wrecked || step.Lingers
	for i := range step.Effects {
		switch e := &step.Effects[i]; {
		case e.Kind == effect.Read:
		case strings.HasPrefix(e.Program, "git"): // the observer sums up what git does
			paths = append(paths, "/home", "/srv/git", "/tmp")
		case isRestored(e.Target.Path):
			paths = append(paths, e.Target.Path)
		case e.Kind.Changes() && e.Kind.Category() != effect.Network:
			isSpoilt = true
		}
	}
	if isSpoilt {
		b.discard()
	} else if len(paths) > 0 {
		b.restore(paths)
	}
}

// survey runs shell code that is not observed, and returns what it prints.
func (b *bench) survey(code string) string {
	return *kept(b, cache.KeyOf(code), func() string { return b.runBeside(code) })
}

func (b *bench) runBeside(code string) string {
	if b.machine == nil {
		b.ready("dev")
	}
	env := map[string]string{"HOME": "/tmp/survey", "PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"}
	// It works on a copy, since a program may act on the words that it is given.
	const enter = `git clone --quiet --shared . ~; cd || exit; `
	errand := session.Errand{User: "dev", Env: env, Argv: []string{"bash", "-c", enter + `eval "$(cat)"; rm -rf ~`}, Input: []byte(code)}
	report, err := b.machine.(session.Serviceable).RunErrand(b.t.Context(), errand)
	b.must(err)
	if report.Stderr != "" && report.Stdout == "" {
		b.t.Fatalf("a survey failed: %s", report.Stderr)
	}
	return report.Stdout
}
