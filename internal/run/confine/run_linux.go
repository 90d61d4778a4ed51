package confine

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// Supported says why this system can confine nothing; nil if it may.
func Supported() error {
	if auditArch == 0 {
		return fmt.Errorf("the system call filter is for amd64 and arm64, and not for %s", runtime.GOARCH)
	}
	return nil
}

// A Keeper holds one command until it is given a plan.
type Keeper struct {
	argv []string
	most Means
	// starting guards the rest.
	starting sync.WaitGroup
	setup    setup
	process  *process
	err      error
}

// Start gets a command's keeper ready in the background, while the caller works out the plan.
// The program has to call Keep first thing in main.
func Start(argv []string) *Keeper {
	return startWith(Means{Landlock: math.MaxInt, Namespaces: true, Supervision: true}, argv)
}

func startWith(most Means, argv []string) *Keeper {
	k := &Keeper{argv: argv, most: most}
	first := inUserNamespace
	if !most.Namespaces {
		first = withoutNamespaces
	} else if os.Geteuid() == 0 {
		first = asRoot
	}
	k.starting.Go(func() { k.startFrom(first) })
	return k
}

func (k *Keeper) startFrom(first setup) {
	for k.setup = first; ; k.setup++ {
		if k.process, k.err = k.setup.start(k.argv); k.err == nil || k.setup == withoutNamespaces {
			return
		}
	}
}

// Run runs the command to its end, on this process's terminal and files, and passes signals on to it.
// After an error that is a *StartError or says what the system lacks, nothing has run.
func (k *Keeper) Run(plan *Plan) (Outcome, error) {
	signals := catchRelayed()
	defer signal.Stop(signals)
	defer keepForeground()()
	last, err := k.do(job{Plan: plan.respelled(strconv.Quote)}, signals)
	last.Outcome.respell(unquote)
	return last.Outcome, err
}

// Try sets a plan up without running the command, and returns what has enforced it.
func (k *Keeper) Try(plan *Plan) (Means, error) {
	last, err := k.do(job{Plan: plan.respelled(strconv.Quote), Trial: true}, nil)
	return last.Means, err
}

// Close ends a keeper that has not been used.
func (k *Keeper) Close() {
	if k.starting.Wait(); k.process != nil {
		k.process.end()
		k.process = nil
	}
}

func (k *Keeper) do(j job, signals <-chan os.Signal) (event, error) {
	defer k.Close()
	for k.starting.Wait(); k.err == nil; k.startFrom(k.setup + 1) {
		j.Most = k.most
		j.Most.Namespaces = k.setup != withoutNamespaces
		switch last, err := k.process.follow(j, signals); {
		case err != nil:
			return last, fmt.Errorf("the process that keeps the command has ended early: %w", err)
		case last.Unfit && j.Most.Namespaces:
			k.Close()
		case last.Failure != "":
			return last, errors.New(last.Failure)
		case last.Errno != 0:
			return last, &StartError{last.Errno}
		default:
			return last, nil
		}
	}
	return event{}, k.err
}

// follow hands a job over, and returns the keeper's last word on it.
func (p *process) follow(j job, signals <-chan os.Signal) (event, error) {
	if err := send(p.wire, j); err != nil {
		return event{}, err
	}
	if j.Plan.Proxy != nil && !j.Trial {
		if first, err := receive[event](p.wire); err != nil || !first.Listens {
			return first, err
		}
		if err := p.startProxy(j.Plan.respelled(unquote).Proxy); err != nil {
			return event{Failure: err.Error()}, nil // the keeper has not failed, and nothing has run
		}
	}
	done := make(chan struct{})
	defer close(done)
	go func() {
		for {
			select {
			case caught := <-signals:
				_ = send(p.wire, caught.(syscall.Signal)) // if the keeper is gone, the reader hears of it
			case <-done:
				return
			}
		}
	}()
	for {
		next, err := receive[event](p.wire)
		if err != nil || !next.Suspended {
			return next, err
		}
		raise(unix.SIGTSTP) // for the shell to see its job stop
	}
}
