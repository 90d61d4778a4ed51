package exec

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"
	sys "syscall"
	"time"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/pkg/stdcopy"

	"github.com/bashrisk/bashrisk/internal/measure/session"
)

//go:embed machine/look.py
var lookProgram string

const (
	// readChunk is how much of a file one answer carries.
	readChunk    = 256 << 10
	maxGitOutput = 16 << 20
)

// A lookJob is what machine/look.py reads first.
type lookJob struct {
	Timeout   float64 `json:"timeout"`
	OutputCap int     `json:"output_cap"`
	Chunk     int     `json:"chunk"`
}

// A question is a line to machine/look.py, and an answer is the line that comes back.
type question struct {
	Verb   string   `json:"verb"`
	Path   []byte   `json:"path"`
	Offset int64    `json:"offset"`
	Args   [][]byte `json:"args"`
}

type answer struct {
	Error   string
	Facts   fileFacts
	Entries []listedFile
	Data    []byte
	// Status and Complaint are git's.
	Status    int
	Complaint string
}

// errnos go by name, since the host may number them differently.
var errnos = map[string]sys.Errno{
	"ENOENT": sys.ENOENT, "ENOTDIR": sys.ENOTDIR, "EACCES": sys.EACCES, "EPERM": sys.EPERM,
	"EISDIR": sys.EISDIR, "EINVAL": sys.EINVAL, "ELOOP": sys.ELOOP, "ENAMETOOLONG": sys.ENAMETOOLONG,
}

// A view talks to machine/look.py in a running container, one question at a time.
type view struct {
	// relay, if set, answers in the container's place.
	relay    func(question) (answer, error)
	patience time.Duration
	// hangUp ends the streams, and with them a question that is waiting.
	hangUp context.CancelFunc

	mutex   sync.Mutex
	streams types.HijackedResponse
	answers *json.Decoder
	// broken is set for good once a question and its answer may be out of step.
	broken error
}

func (m *liveMachine) Look(ctx context.Context) (session.View, error) {
	v, err := m.look(ctx)
	if err != nil {
		return nil, err
	}
	return v, nil
}

func (m *liveMachine) look(ctx context.Context) (*view, error) {
	l, err := pythonLaunch(m.image, lookProgram, lookJob{m.timeout.Seconds(), maxGitOutput, readChunk})
	if err != nil {
		return nil, err
	}
	streams, err := m.engine.join(ctx, m.container, cmp.Or(m.plan.Viewer, m.plan.User), l.argv)
	if err != nil {
		return nil, err
	}
	answers, printed := io.Pipe()
	go func() {
		var complaints bytes.Buffer
		_, err := stdcopy.StdCopy(printed, &complaints, streams.Reader)
		printed.CloseWithError(fmt.Errorf("%w: %v %s", session.ErrBlind, err, lastLine(complaints.String()))) //nolint:errorlint // see ErrBlind
	}()
	ctx, hangUp := context.WithCancel(ctx)
	v := &view{patience: m.timeout + stepAllowance, hangUp: hangUp, streams: streams, answers: json.NewDecoder(answers)}
	context.AfterFunc(ctx, func() {
		streams.Close()
		answers.Close()
	})
	if _, err = io.Copy(streams.Conn, l.stdin); err == nil {
		_, err = v.ask(question{Verb: "stat", Path: []byte("/")})
	}
	if err != nil {
		v.Close()
		return nil, err
	}
	return v, nil
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

func (v *view) exchange(q question) (answer, error) {
	if v.relay != nil {
		return v.relay(q)
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	var a answer
	if v.broken != nil {
		return a, v.broken
	}
	defer time.AfterFunc(v.patience, v.hangUp).Stop()
	err := json.NewEncoder(v.streams.Conn).Encode(q)
	if err == nil {
		err = v.answers.Decode(&a)
	}
	if err != nil {
		if v.broken = err; !errors.Is(err, session.ErrBlind) {
			v.broken = fmt.Errorf("%w: %v", session.ErrBlind, err) //nolint:errorlint // see ErrBlind
		}
	}
	return a, v.broken
}

func (v *view) ask(q question) (answer, error) {
	a, err := v.exchange(q)
	if err != nil {
		return a, err
	}
	if errno, ok := errnos[a.Error]; ok {
		return a, errno
	}
	if a.Error != "" {
		return a, errors.New(a.Error)
	}
	return a, nil
}

// Close waits for the program to end, so that the next command does not find it among the processes.
func (v *view) Close() {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	defer v.hangUp()
	defer time.AfterFunc(drainTimeout, v.hangUp).Stop()
	if v.broken == nil && v.streams.CloseWrite() == nil {
		_ = v.answers.Decode(new(answer)) // only the end of the stream is left
	}
	v.broken = fmt.Errorf("%w: %w", session.ErrBlind, fs.ErrClosed)
}

func (v *view) Disk() session.Disk { return containerDisk{v} }

func (v *view) Git() session.Git { return containerGit{v} }

type containerGit struct{ view *view }

func (g containerGit) Output(dir string, args ...string) (string, error) {
	q := question{Verb: "git", Path: []byte(dir), Args: make([][]byte, len(args))}
	for i, arg := range args {
		q.Args[i] = []byte(arg)
	}
	a, err := g.view.ask(q)
	if err != nil {
		return "", fmt.Errorf("running git in %s: %w", dir, err)
	}
	if a.Status != 0 {
		return string(a.Data), &session.GitError{Status: a.Status, Complaint: strings.TrimSpace(a.Complaint)}
	}
	return string(a.Data), nil
}
