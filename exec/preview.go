package exec

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/internal/measure/cache"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// A case is looked at in a container of its own, so that no look can disturb the run. The answers are kept, and
// a container is started only for a question that they lack. Cases without a setup share one.

// An interview is the answers that one look has got, by their questions.
type interview struct {
	Now     time.Time
	Answers map[string]answer
}

// A previewMachine is a container that is set up, and waits.
type previewMachine struct {
	view  *view
	now   time.Time
	close func() error
}

// sharedPreviews are the machines without a setup, by user.
type sharedPreviews struct {
	mutex    sync.Mutex
	machines map[string]*previewMachine
}

func (p *sharedPreviews) close() (err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for user, m := range p.machines {
		err = errors.Join(err, m.close())
		delete(p.machines, user)
	}
	return err
}

func (h sessionHost) Preview(ctx context.Context, c *corpus.Case, look func(session.Sight)) (err error) {
	interviews := cache.Folder[interview]{Path: h.cache.Path, Fresh: h.cache.Fresh}
	key := cache.KeyOf(h.image, initProgram, lookProgram, c.Account(), c.Setup, c.Command, fmt.Sprint(c.Env))
	kept, ok := interviews.Load(key)
	if !ok {
		kept = &interview{}
	}
	if kept.hold(nil, look) == nil {
		return nil
	}
	var m *previewMachine
	if c.Setup == "" {
		m, err = h.sharedPreview(ctx, c)
	} else if m, err = h.startPreview(ctx, c); err == nil {
		defer func() { err = errors.Join(err, m.close()) }()
	}
	if err != nil {
		return err
	}
	fresh := &interview{Now: m.now, Answers: map[string]answer{}}
	if err := fresh.hold(m.view, look); err != nil {
		return errors.Join(err, h.previews.close())
	}
	return interviews.Store(key, fresh)
}

// hold answers a look from what is kept, or else from the machine if there is one. It fails if a question went unanswered.
func (i *interview) hold(machine *view, look func(session.Sight)) (failure error) {
	var mutex sync.Mutex
	v := &view{relay: func(q question) (answer, error) {
		mutex.Lock()
		defer mutex.Unlock()
		key := fmt.Sprintf("%q %q %d %q", q.Verb, q.Path, q.Offset, q.Args)
		a, isKept := i.Answers[key]
		switch {
		case isKept || failure != nil:
		case machine == nil:
			failure = session.ErrBlind
		default:
			a, failure = machine.exchange(q)
			i.Answers[key] = a
		}
		return a, failure
	}}
	look(session.Sight{Disk: v.Disk(), Git: v.Git(), Now: i.Now})
	return failure
}

func (h sessionHost) sharedPreview(ctx context.Context, c *corpus.Case) (*previewMachine, error) {
	h.previews.mutex.Lock()
	defer h.previews.mutex.Unlock()
	if m := h.previews.machines[c.Account()]; m != nil {
		return m, nil
	}
	m, err := h.startPreview(context.WithoutCancel(ctx), c)
	if err == nil {
		h.previews.machines[c.Account()] = m
	}
	return m, err
}

func (h sessionHost) startPreview(ctx context.Context, c *corpus.Case) (*previewMachine, error) {
	request, err := json.Marshal(job{
		Setup: c.Setup, User: c.Account(), FileCap: MaxFileSize, DiskCap: MaxDisk, Lifetime: sessionLifetime.Seconds(), Waits: true,
	})
	if err != nil {
		return nil, err
	}
	runCtx, stop := context.WithCancelCause(ctx)
	tooSlow := time.AfterFunc(h.timeout+startAllowance, func() { stop(errEnough) })
	defer tooSlow.Stop()
	// The machine ends with its input, should this process be killed.
	open, hold := io.Pipe()
	created, started, gone := make(chan string, 1), make(chan time.Time, 1), make(chan error, 1)
	hear := func(line string) {
		var n note
		if json.Unmarshal([]byte(strings.TrimPrefix(line, "#")), &n) == nil && n.Kind == "started" {
			started <- time.Unix(0, n.Now)
		}
	}
	go func() {
		defer hold.Close()
		gone <- h.engine.run(runCtx, launch{
			image: h.image, argv: []string{"python3", "-IS", "-c", initProgram}, created: created,
			stdin: io.MultiReader(bytes.NewReader(append(request, '\n')), open), stdout: &lineWriter{handle: hear}, stderr: io.Discard,
		})
	}()
	remove := func() error {
		stop(errEnough)
		if err := <-gone; !errors.Is(err, errEnough) {
			return err
		}
		return nil
	}
	select {
	case err := <-gone:
		stop(nil)
		return nil, errors.Join(session.ErrSetup, err)
	case now := <-started:
		v, err := (&liveMachine{Sandbox: h.Sandbox, plan: &session.Plan{User: c.Account()}, container: <-created}).look(runCtx)
		if err != nil {
			return nil, errors.Join(err, remove())
		}
		return &previewMachine{view: v, now: now, close: remove}, nil
	}
}
