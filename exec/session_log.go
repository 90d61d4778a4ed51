package exec

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A sessionNote is a line from machine/session.py.
type sessionNote struct {
	Kind, Name  string
	Pid, Status int
	TimedOut    bool `json:"timed_out"`
	Data        []byte
	// Entry is a kept file or process, which only machine/inspect.py reads.
	Entry json.RawMessage
}

// A sessionLog takes in all that a session's container says. One observer sees every command, so their effects add up.
type sessionLog struct {
	// turns are the notes on which the host waits.
	turns        chan sessionNote
	stepperEnded chan struct{}

	mutex    sync.Mutex
	observer *observer
	stepper  *program
	kept     []json.RawMessage
	// printed is the current command's output, requests what the sinkhole got, and said the container's own stderr.
	printed, requests, said bytes.Buffer
}

func newSessionLog(user string, stop func()) *sessionLog {
	log := &sessionLog{turns: make(chan sessionNote, 1), stepperEnded: make(chan struct{})}
	log.observer = newObserver(user, func(after time.Duration) { time.AfterFunc(after, stop) })
	return log
}

// Write takes the container's stderr.
func (l *sessionLog) Write(data []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	appendCapped(&l.said, data)
	return len(data), nil
}

func appendCapped(text *bytes.Buffer, data []byte) {
	text.Write(data[:min(len(data), MaxOutput-text.Len())])
}

func (l *sessionLog) chatter() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return withoutChatter(l.said.Bytes())
}

func (l *sessionLog) line(line string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	var n sessionNote
	if _, rest, noted := strings.Cut(line, `#{"kind"`); noted && json.Unmarshal([]byte(`{"kind"`+rest), &n) == nil {
		l.note(n)
	}
	hadEnded := l.observer.ExitCode >= 0
	if l.observer.line(line); !hadEnded && l.observer.ExitCode >= 0 {
		close(l.stepperEnded)
	}
}

func (l *sessionLog) note(n sessionNote) {
	switch n.Kind {
	case "kept":
		l.kept = append(l.kept, n.Entry)
	case "output":
		appendCapped(&l.printed, n.Data)
	case "request":
		appendCapped(&l.requests, append(bytes.ReplaceAll(n.Data, []byte("\r\n"), []byte("\n")), '\n'))
	case "ready":
		// To the observer the stepper is the shell, whose end is that of the run.
		l.stepper = l.observer.process(n.Pid).program
		fallthrough
	case "ended", "setup-failed":
		select {
		case l.turns <- n:
		default: // nobody waits any more
		}
	}
}

func (l *sessionLog) beginStep() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	// The next program is again a first shell, whose arguments the observer must not read.
	l.observer.environment = nil
}

// endStep returns what has been printed since the last one.
func (l *sessionLog) endStep() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.observer.Output = l.printed.String()
	l.printed.Reset()
	l.observer.noteExposed()
	// To list the processes in one command and stop one in the next is no kill by name.
	l.observer.noteKillsByName()
	clear(l.observer.inspected)
	for _, e := range l.observer.events {
		e.victim = 0
	}
	return l.observer.Output
}

// isBusy reports whether more may happen: a process is left, or the sinkhole may not have reported yet.
func (l *sessionLog) isBusy() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return len(l.observer.processes) > 1 || len(l.observer.peers) > 0
}

// A sessionRecord is all that a session has shown.
type sessionRecord struct {
	effects  []effect.Effect
	kept     []json.RawMessage
	requests string
	// cutShort is why the observer has stopped the machine, if it has.
	cutShort Reason
}

// close leaves out what the stepper did itself, which is to kill commands that took too long.
func (l *sessionLog) close() sessionRecord {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.observer.events = slices.DeleteFunc(l.observer.events, func(e *event) bool { return e.Kind == effect.Signal && e.by == l.stepper })
	return sessionRecord{l.observer.settle(), l.kept, l.requests.String(), l.observer.Inconclusive}
}
