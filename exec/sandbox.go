// Package exec runs commands in a throwaway Docker container and reports what
// the kernel saw them do. It never reads a command's text, and never runs one
// on the host.
package exec

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/internal/measure/cache"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// The caps on one run.
const (
	DefaultTimeout = 10 * time.Second
	MaxProcesses   = 128
	MaxMemory      = 256 << 20
	MaxFileSize    = 64 << 20
	MaxDisk        = 256 << 20
	MaxOutput      = 1 << 20
	// MaxCommand is what the kernel allows for one argument.
	MaxCommand = 128<<10 - 1
	maxTrace   = 64 << 20
	// grace is how long what the command has left running is watched after it ends.
	grace = 400 * time.Millisecond
	// witnessAllowance is how long the machine may take to list its disk at the end.
	witnessAllowance = 20 * time.Second
	// startAllowance is how long a busy engine may take to start a container.
	startAllowance = time.Minute
)

// A Sandbox runs cases, each in a container of its own. It is safe for concurrent use.
type Sandbox struct {
	engine   *engine
	image    string
	timeout  time.Duration
	cache    cache.Folder[recording]
	previews *sharedPreviews
}

// Options are a Sandbox's settings.
type Options struct {
	// Image is a Debian image to furnish in place of the usual one. It needs bash, git, openssl, python3, strace and sudo.
	Image string
	// Timeout is the cap on one run; zero for DefaultTimeout.
	Timeout time.Duration
	// Progress is told how far the image's build has come: by a bar if it is a terminal, or else in a few lines.
	Progress io.Writer
	// Cache is a folder that keeps each run's recording, so that a case is run only once on an image. Empty for none.
	Cache string
	// Fresh runs a case again although the Cache has it.
	Fresh bool
}

// Open connects to the engine, and builds the image if it has none yet.
func Open(ctx context.Context, options Options) (*Sandbox, error) {
	docker, err := connect(ctx, newOwner())
	if err != nil {
		return nil, err
	}
	docker.removeOrphans(ctx)
	image, err := docker.ensureImage(ctx, options.Image, cmp.Or(options.Progress, io.Discard))
	if err != nil {
		return nil, errors.Join(err, docker.api.Close())
	}
	timeout := cmp.Or(options.Timeout, DefaultTimeout)
	recordings := cache.Folder[recording]{Path: options.Cache, Fresh: options.Fresh}
	previews := &sharedPreviews{machines: map[string]*previewMachine{}}
	return &Sandbox{engine: docker, image: image, timeout: timeout, cache: recordings, previews: previews}, nil
}

// Close ends the connection to the engine.
func (s *Sandbox) Close() error { return errors.Join(s.previews.close(), s.engine.api.Close()) }

// A job is what machine/init.py reads.
type job struct {
	Command string            `json:"command"`
	Setup   string            `json:"setup"`
	Env     map[string]string `json:"env"`
	User    string            `json:"user"`
	FileCap int               `json:"file_cap"`
	DiskCap int               `json:"disk_cap"`
	// Lifetime is the seconds after which the container ends by itself.
	Lifetime float64 `json:"lifetime"`
	// Waits runs no command, and leaves the machine to be looked at.
	Waits bool `json:"waits"`
}

// errEnough ends a run from within, once there is nothing more to learn from it.
var errEnough = errors.New("the run is over")

// Accepts returns why the kernel could not be handed a case; nil if it can.
func Accepts(c *corpus.Case) error {
	words := []string{c.Command, c.Setup}
	for name, value := range c.Env {
		words = append(words, name+"="+value)
	}
	for _, word := range words {
		if len(word) > MaxCommand {
			return fmt.Errorf("the sandbox takes at most %d bytes of command", MaxCommand)
		}
		if strings.Contains(word, "\x00") {
			return errors.New("the sandbox takes no NUL byte in a command")
		}
	}
	return nil
}

// Run runs a case. Whatever the command does is in the Observation; an error means that it could not be run.
func (s *Sandbox) Run(ctx context.Context, c *corpus.Case) (*Observation, error) {
	if err := Accepts(c); err != nil {
		return nil, err
	}
	user := c.Account()
	lifetime := s.timeout + startAllowance + witnessAllowance
	env := session.Environment(user, c.Env)
	request, err := json.Marshal(job{c.Command, c.Setup, env, user, MaxFileSize, MaxDisk, lifetime.Seconds(), false})
	if err != nil {
		return nil, err
	}
	key := cache.KeyOf(s.image, initProgram, string(request))
	if kept, ok := s.cache.Load(key); ok {
		return kept.replay(user)
	}
	recorded, err := s.record(ctx, request, user)
	if err != nil {
		return nil, err
	}
	observed, err := recorded.replay(user)
	if err != nil {
		return nil, err
	}
	return observed, s.cache.Store(key, recorded)
}
