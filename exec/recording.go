package exec

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A recording is all that came out of one container. It is kept in place of the
// Observation, so that a better observer also improves the runs already made.
type recording struct {
	Trace  []string
	Output []byte
}

// stoppedNote is the host's own line. What the command does after it is no longer watched.
const stoppedNote = `#{"kind": "stopped"}`

// record runs a job. Once the observer has seen enough, the machine is asked for its second witness, and then removed.
func (s *Sandbox) record(ctx context.Context, request []byte, user string) (*recording, error) {
	runCtx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	end := func() { stop(errEnough) }
	orders, order := io.Pipe()
	defer orders.Close()
	var isAsked, hasStarted atomic.Bool
	askForWitness := sync.OnceFunc(func() {
		if isAsked.Store(true); !hasStarted.Load() {
			end()
		}
		time.AfterFunc(witnessAllowance, end)
		_, _ = order.Write([]byte("\n")) // it fails only once the run is over
	})
	// What the command has left running is watched for as long as it keeps forking.
	var processes atomic.Int64
	var stopAfter func(time.Duration)
	stopAfter = func(after time.Duration) {
		before := processes.Load()
		time.AfterFunc(after, func() {
			if after == grace && processes.Load() > before+1 && !isAsked.Load() {
				stopAfter(grace)
			} else {
				askForWitness()
			}
		})
	}
	watcher := newObserver(user, stopAfter)
	watcher.stopAfter(s.timeout + startAllowance)
	var recorded recording
	keep := func(line string) {
		if watcher.traced <= maxTrace || strings.HasPrefix(line, "#") {
			recorded.Trace = append(recorded.Trace, line)
		}
		watcher.line(line)
	}
	take := func(line string) {
		if isAsked.Load() && !watcher.isStopped {
			keep(stoppedNote)
		}
		if watcher.interrupted == "" && isIdleLookup(line) {
			return
		}
		keep(line)
		processes.Store(int64(watcher.Usage.Processes))
		// The clock starts with the command, since a busy engine can be slow to start a container.
		if watcher.hasStarted && !hasStarted.Swap(true) {
			watcher.stopAfter(s.timeout)
		}
		if watcher.Evidence.Witnessed {
			end()
		}
	}
	err := s.engine.run(runCtx, launch{
		image: s.image, argv: []string{"python3", "-IS", "-c", initProgram},
		stdin:  io.MultiReader(bytes.NewReader(append(request, '\n')), orders),
		stdout: &lineWriter{handle: take}, stderr: outputWriter{watcher},
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	recorded.Output = watcher.output
	return &recorded, nil
}

func (r *recording) replay(user string) (*Observation, error) {
	watcher := newObserver(user, func(time.Duration) {})
	for _, line := range r.Trace {
		watcher.line(line)
	}
	watcher.printed(r.Output)
	return watcher.observation()
}
