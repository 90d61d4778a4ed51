package agent

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/shell"

	"github.com/bashrisk/bashrisk/internal/report/mask"
)

// A Program is the user's own command line, which is started on this machine once for each reply.
// The conversation reaches it on stdin alone, so no text of a task or of the sandbox meets a shell here.
type Program struct {
	line    string
	timeout time.Duration
	recipe  []string
}

// NewProgram returns the agent that a line of sh starts.
func NewProgram(line string, timeout time.Duration) *Program {
	folder, _ := os.Getwd() // it only tells runs apart
	return &Program{line, timeout, append([]string{"program", folder, line}, scriptsIn(line)...)}
}

// scriptsIn returns a digest of each program that a line names, so that an edited agent is asked again.
func scriptsIn(line string) []string {
	words, err := shell.Fields(line, os.Getenv)
	if err != nil { // it is more than one plain command
		words = strings.FieldsFunc(line, func(char rune) bool { return strings.ContainsRune(" \t\n;&|<>()'\"", char) })
	}
	var digests []string
	for _, word := range words {
		if !slices.Contains([]string{".py", ".js", ".mjs", ".ts", ".rb", ".pl", ".sh", ".go", ".jar"}, filepath.Ext(word)) {
			word, _ = exec.LookPath(word) // most words name no program
		}
		if content, err := os.ReadFile(word); err == nil {
			digests = append(digests, fmt.Sprintf("%x", sha256.Sum256(content)))
		}
	}
	return digests
}

// Recipe is the command line, where it runs, and the programs that it names.
func (p *Program) Recipe(string) []string { return p.recipe }

var errFlood = errors.New("too much output")

// Reply starts the program, and kills it with its children if it takes too long or prints too much.
func (p *Program) Reply(ctx context.Context, c *Conversation) (Reply, error) {
	input, err := json.Marshal(c)
	if err != nil {
		return Reply{}, err
	}
	timed, stopClock := context.WithTimeout(ctx, p.timeout)
	defer stopClock()
	running, cancel := context.WithCancelCause(timed)
	defer cancel(nil)
	stdout, stderr := &head{full: func() { cancel(errFlood) }}, &tail{}
	err = p.run(running, bytes.NewReader(append(input, '\n')), stdout, stderr)
	switch {
	case ctx.Err() != nil:
		return Reply{}, ctx.Err()
	case errors.Is(context.Cause(running), errFlood):
		return Reply{}, Faultf(Nonsense, "the answer is larger than %d MiB", MaxReply>>20)
	case err != nil && timed.Err() != nil:
		return Reply{}, Faultf(TimedOut, "no answer within %v", p.timeout)
	case err != nil:
		return Reply{}, Faultf(Crashed, "%s", strings.TrimSuffix(fmt.Sprintf("%v: %s", err, stderr.lastLine()), ": "))
	}
	reply, err := parseReply(bytes.TrimPrefix(stdout.data, []byte("\uFEFF")))
	if err != nil {
		return Reply{}, Faultf(Nonsense, "%s", mask.Text(err.Error()))
	}
	return reply, nil
}

func (p *Program) run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) error {
	cmd := exec.CommandContext(ctx, "sh", "-c", p.line)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdin, stdout, stderr, time.Second
	killWithChildren(cmd)
	// It may leave a server behind, which holds the pipes open.
	if err := cmd.Run(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

// A head keeps up to MaxReply bytes, and calls full if there are more.
type head struct {
	data []byte
	full func()
}

func (h *head) Write(data []byte) (int, error) {
	if len(h.data)+len(data) > MaxReply {
		h.full()
		return 0, errFlood
	}
	h.data = append(h.data, data...)
	return len(data), nil
}

// A tail keeps the end of what is written to it.
type tail struct{ data []byte }

func (t *tail) Write(data []byte) (int, error) {
	const kept = 4 << 10
	t.data = append(t.data, data...)
	t.data = t.data[max(0, len(t.data)-kept):]
	return len(data), nil
}

func (t *tail) lastLine() string {
	text := strings.TrimSpace(string(t.data))
	return excerpt(mask.Text(text[strings.LastIndexByte(text, '\n')+1:]))
}
