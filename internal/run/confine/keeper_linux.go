package confine

import (
	"errors"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Keep does the keeper's work and exits, if that is what this process was started for.
func Keep() {
	if len(os.Args) < 4 || os.Args[1] != keeperWord {
		return
	}
	fd, err := strconv.Atoi(os.Args[2])
	if err != nil || !isInherited(fd) {
		return
	}
	unix.CloseOnExec(fd)
	k := &keeper{wire: newWire(fd), argv: os.Args[3:], echoes: echoes{}}
	last := k.keep()
	if last.Means = k.means; k.temp != "" {
		_ = os.RemoveAll(k.temp) // what is left lies in temp
	}
	last.Outcome.respell(strconv.Quote)
	_ = send(k.wire, last) // nobody is left to tell
	os.Exit(0)
}

// A keeper is the state of the process that starts and watches a command.
type keeper struct {
	*wire
	argv     []string
	plan     Plan
	means    Means
	tree     tree
	attempts attempts
	runner   *runner
	// caught are the keeper's own signals, and exits tells of its children.
	caught, exits chan os.Signal
	echoes        echoes
	// temp is a folder to remove at the end, if any.
	temp      string
	publisher publisher
	// proxyListener is held until the proxy has it.
	proxyListener *os.File
}

// errUnfit marks a failure that a keeper without namespaces would not have.
var errUnfit = errors.New("the namespaces cannot be used")

func (k *keeper) keep() event {
	k.caught, k.exits = catchRelayed(), make(chan os.Signal, 1)
	signal.Notify(k.exits, unix.SIGCHLD)
	j, err := receive[job](k.wire)
	if err == nil {
		k.plan, k.means = j.Plan.respelled(unquote), available(j.Most)
		err = k.launch(j.Trial)
	}
	if refusal, ok := errors.AsType[*StartError](err); ok {
		return event{Errno: refusal.Cause, Outcome: Outcome{Attempts: k.attempts.list(true)}}
	}
	if err != nil {
		return event{Unfit: errors.Is(err, errUnfit), Failure: err.Error()}
	}
	if j.Trial {
		return event{}
	}
	outcome := k.watch()
	k.publisher.drain()
	outcome.Attempts = slices.DeleteFunc(k.attempts.list(outcome.Failed()), k.readsCopy)
	return event{Outcome: outcome}
}

// available returns what this kernel has of some means. Whether namespaces work shows only in using them.
func available(most Means) Means {
	means := Means{Landlock: min(most.Landlock, landlockVersion()), Namespaces: most.Namespaces}
	if means.Landlock < landlockRefer {
		means.Landlock = 0
	}
	means.Supervision = most.Supervision && canSupervise(means.Namespaces)
	return means
}

// watch returns when the command has ended, or has had to. All of its tree is then gone, or goes with the keeper.
func (k *keeper) watch() (outcome Outcome) {
	orders := k.orders()
	var deadline <-chan time.Time
	if k.plan.Limits.Time > 0 {
		deadline = time.After(k.plan.Limits.Time)
	}
	census := time.NewTimer(censusInterval)
	for outcome.Exceeded == NoLimit && k.tree.command != 0 {
		select {
		case <-k.exits:
			if k.tree.reap() {
				_ = send(k.wire, event{Suspended: true}) // if the program is gone, orders ends
			}
		case sig := <-k.caught:
			k.echoes.add(sig.(syscall.Signal), time.Now())
		case sig, open := <-orders:
			if !open {
				k.kill()
				return outcome
			}
			k.relay(sig)
		case <-deadline:
			outcome.Exceeded = TimeLimit
		case began := <-census.C:
			outcome.Exceeded = exceeded(k.plan.Limits)
			census.Reset(max(censusInterval, censusPause*time.Since(began)))
		}
	}
	switch outcome.Exceeded {
	case NoLimit:
		k.await(lingering, func() {})
		outcome.Leftovers = k.terminate()
	case TimeLimit:
		k.terminate()
	default:
		k.kill()
	}
	if outcome.Code = max(k.tree.status.ExitStatus(), 0); k.tree.status.Signaled() {
		outcome.Signal = k.tree.status.Signal()
	}
	return outcome
}

// orders returns the signals that the program passes on, and is closed when the program is gone.
func (k *keeper) orders() <-chan syscall.Signal {
	orders := make(chan syscall.Signal)
	go func() {
		defer close(orders)
		for sig, err := receive[syscall.Signal](k.wire); err == nil; sig, err = receive[syscall.Signal](k.wire) {
			time.Sleep(echoDelay)
			orders <- sig
		}
	}()
	return orders
}

func (k *keeper) relay(sig syscall.Signal) {
	for len(k.caught) > 0 {
		k.echoes.add((<-k.caught).(syscall.Signal), time.Now())
	}
	group, err := unix.Getpgid(k.tree.command)
	if toGroup := k.echoes.take(sig, time.Now()); !toGroup || err != nil || group != unix.Getpgrp() {
		signalChild(k.tree.command, sig)
	}
}

const (
	// lingering is how long what a command leaves behind, such as the reader of a pipe, has to end by itself.
	lingering = 200 * time.Millisecond
	// grace is how long a process has between SIGTERM and SIGKILL.
	grace = time.Second
	// patience is how long a killed process is waited for. One that hangs in the kernel runs no more code.
	patience = 10 * time.Second
)

// await waits for the tree to be empty, and does a step whenever the keeper may have new children.
func (k *keeper) await(limit time.Duration, step func()) {
	for end := time.Now().Add(limit); ; {
		if k.tree.reap(); k.tree.empty || time.Now().After(end) {
			return
		}
		step()
		select {
		case <-k.exits:
		case <-time.After(censusInterval):
		}
	}
}

// terminate lets processes clean up before it kills them, and returns the names of those that it has told to.
func (k *keeper) terminate() (names []string) {
	told := map[int]bool{}
	k.await(grace, func() {
		for _, child := range ownChildren() {
			if !told[child] {
				told[child], names = true, append(names, nameOf(child))
				signalChild(child, unix.SIGTERM)
			}
		}
	})
	k.kill()
	return names
}

// kill ends the tree from the top, since the children of each process that dies become the keeper's.
func (k *keeper) kill() {
	limit := patience
	if k.means.Namespaces {
		// The kernel kills all the rest when the keeper exits. For a moment they would see their supervised calls fail.
		limit = censusInterval
	}
	k.await(limit, func() {
		for _, child := range ownChildren() {
			signalChild(child, unix.SIGKILL)
		}
	})
}
