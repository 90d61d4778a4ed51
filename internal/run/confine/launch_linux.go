package confine

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// launch confines the command and starts it.
func (k *keeper) launch(trial bool) error {
	// The command is of the same user, and must not reach into the keeper's memory.
	if err := errors.Join(adoptOrphans(), unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)); err != nil {
		return err
	}
	// The supervisor has to answer the exec while the forking thread is blocked and cannot be
	// preempted. That takes a second thread that runs Go code, and no stop for a collection.
	runtime.GOMAXPROCS(max(2, runtime.GOMAXPROCS(0)))
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(math.MaxInt64))
	return onSpareThread(func() error {
		if err := k.confineThread(); err != nil || trial {
			return err
		}
		if err := k.awaitProxy(); err != nil {
			return err
		}
		if gaps := k.means.Gaps(&k.plan); gaps != "" {
			fmt.Fprintln(os.Stderr, "bashrisk:", gaps)
		}
		return k.fork()
	})
}

// onSpareThread does work on a thread that ends with it, and takes its restrictions along.
func onSpareThread(work func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		if unix.Gettid() != unix.Getpid() {
			done <- work()
			return
		}
		defer runtime.UnlockOSThread() // the first thread never ends, so it is held while another is found
		done <- onSpareThread(work)
	}()
	return <-done
}

// confineThread leaves the rest of the keeper free, so that it can act for the command and on it.
func (k *keeper) confineThread() (err error) {
	if len(k.plan.Errands) > 0 {
		if k.runner, err = startRunner(k.plan.Errands, k.means); err != nil {
			return err
		}
	}
	ownNetwork := k.means.Namespaces && k.plan.Network == Private
	if ownNetwork {
		if err := isolateNetwork(); err != nil {
			return fmt.Errorf("%w: %w", errUnfit, err)
		}
	}
	if err := k.listenForProxy(ownNetwork); err != nil {
		return err
	}
	k.openCopies()
	layers := divide(k.plan.Grants, k.means)
	if k.means.Namespaces {
		if err := mountAll(layers, &k.plan); err != nil {
			return err
		}
	} else if err := k.ownTemp(layers); err != nil {
		return err
	}
	if err := k.withholdSecrets(); err != nil {
		return err
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("cannot rule out new privileges: %w", err)
	}
	if k.means.Landlock > 0 {
		if err := enterLandlock(layers.landlock, k.means.Landlock); err != nil {
			return fmt.Errorf("Landlock %d does not work: %w", k.means.Landlock, err) //nolint:staticcheck // a name
		}
	}
	if err := dropCapabilities(); err != nil {
		return fmt.Errorf("cannot drop capabilities: %w", err)
	}
	if err := k.filterCalls(ownNetwork); err != nil {
		return fmt.Errorf("seccomp filters do not work: %w", err)
	}
	return k.means.check(&k.plan)
}

func (k *keeper) filterCalls(ownNetwork bool) error {
	if k.means.Supervision {
		listener, err := installFilter(rulesFor(&k.plan, k.means, ownNetwork), true)
		if err == nil {
			supervise(listener, &k.plan, k.means, newBroker(&k.plan, ownNetwork, &k.attempts, &k.publisher), &k.attempts, k.runner)
			return nil
		}
		k.means.Supervision = false // a process can have only one supervisor, and this one may have its own
	}
	_, err := installFilter(rulesFor(&k.plan, k.means, ownNetwork), false)
	return err
}

// isolateNetwork gives the thread a network that has nothing but a loopback.
func isolateNetwork() error {
	if err := unix.Unshare(unix.CLONE_NEWNET); err != nil {
		return err
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq(loopbackDevice)
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// ownTemp makes a folder for TMPDIR if the usual one holds something hidden. Landlock alone can open only its entries then.
// The copies of settings go there too.
func (k *keeper) ownTemp(l layers) (err error) {
	if !slices.ContainsFunc(l.landlock.Below(os.TempDir()), func(g Grant) bool { return g.Access == Hidden }) &&
		len(k.plan.Secrets.Copies) == 0 {
		return nil
	}
	if k.temp, err = os.MkdirTemp("", "bashrisk-run-"); err != nil {
		return err
	}
	return os.Setenv("TMPDIR", k.temp)
}

// dropCapabilities leaves root only its rights to the files of others, without which it
// could not work in their projects or unpack an archive. No new privileges means that no exec brings any back.
func dropCapabilities() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held [2]unix.CapUserData
	if err := unix.Capget(&header, &held[0]); err != nil {
		return err
	}
	var kept uint32
	if os.Geteuid() == 0 {
		kept = held[0].Permitted & (1<<unix.CAP_CHOWN | 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_FOWNER)
	}
	// The ambient set goes with the inheritable one.
	held = [2]unix.CapUserData{{Effective: kept, Permitted: kept}}
	return unix.Capset(&header, &held[0])
}

func (k *keeper) fork() (err error) {
	for len(k.caught) > 0 {
		<-k.caught // the command has not had these
	}
	attributes := &syscall.ProcAttr{Env: withGitInForeground(os.Environ()), Files: []uintptr{0, 1, 2}}
	k.tree.command, err = syscall.ForkExec(k.plan.Program, k.argv, attributes)
	if errors.Is(err, unix.ENOEXEC) { // a script without #!, which execvp also gives to the shell
		k.tree.command, err = syscall.ForkExec("/bin/sh", append([]string{"sh", k.plan.Program}, k.argv[1:]...), attributes)
	}
	if cause, ok := errors.AsType[syscall.Errno](err); ok {
		return &StartError{cause}
	}
	return err
}
