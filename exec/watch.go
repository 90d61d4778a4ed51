package exec

import (
	"context"
	"maps"
	"time"

	"github.com/bashrisk/bashrisk/internal/measure/session"
)

func (m *liveMachine) Watch(ctx context.Context, command string) (session.Step, error) {
	unsaved := m.log.forget()
	result, err := m.Run(ctx, command)
	if err != nil {
		return session.Step{}, err
	}
	// The tracer can report the end of a process a moment after its parent has.
	for end := time.Now().Add(grace); m.log.hasChildren() && time.Now().Before(end); {
		time.Sleep(time.Millisecond)
	}
	step := session.Step{Result: result, Lingers: m.log.hasChildren()}
	record := m.log.close()
	if step.Effects = record.effects; record.cutShort != "" {
		step.ExitCode, step.Wrecked = -1, true // the command's end can be reported before the machine has stopped
	}
	m.log.mutex.Lock()
	defer m.log.mutex.Unlock()
	m.log.observer.unsaved = unsaved
	return step, nil
}

// forget replaces the observer with one that knows only the machine and its processes, and returns a copy of what is unsaved.
func (l *sessionLog) forget() map[string]bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	old := l.observer
	fresh := newObserver(old.user, old.stopAfter)
	fresh.machine, fresh.processes, fresh.shell, fresh.interrupted = old.machine, old.processes, old.shell, old.interrupted
	fresh.ExitCode, fresh.host = old.ExitCode, ""
	l.observer = fresh
	return maps.Clone(fresh.unsaved)
}

func (l *sessionLog) hasChildren() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return len(l.observer.processes) > 1
}
