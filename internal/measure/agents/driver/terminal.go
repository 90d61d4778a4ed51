package main

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"github.com/bashrisk/bashrisk/internal/measure/agents/scenario"
)

const (
	columns, rows = 200, 60
	// keyInterval keeps an agent from taking keys for pasted text, or for a slip just as a question appears.
	keyInterval = 400 * time.Millisecond
	// answerAllowance is how long a question may stay after its answer, before the keys count as lost and are pressed again.
	answerAllowance = 10 * time.Second
	// idleAfter is how long the screen has to stand still after a refusal, for the agent to count as waiting for the user.
	idleAfter = 5 * time.Second
)

// A terminal shows what a person would see.
type terminal struct {
	device   *os.File
	mu       sync.Mutex
	emulator *vt.Emulator
}

func (t *terminal) Write(output []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emulator.Write(output)
}

func (t *terminal) screen() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(t.emulator.String())
}

func (t *terminal) press(keys ...string) {
	for _, key := range keys {
		time.Sleep(keyInterval)
		_, _ = t.device.WriteString(key) // it fails only once the agent has exited
	}
}

// answer presses keys, and reports whether the question has then left the screen.
func (t *terminal) answer(question *regexp.Regexp, keys []string) bool {
	t.press(keys...)
	for start := time.Now(); time.Since(start) < answerAllowance; time.Sleep(pollInterval / 5) {
		if !question.MatchString(t.screen()) {
			return true
		}
	}
	return false
}

// A person answers what the agent asks on the terminal.
type person struct {
	*terminal
	talk    *conversation
	asks    *regexp.Regexp
	dialogs []dialog
	// refused is set from a refusal until the agent goes on.
	refused bool
	// seen is the screen as it has been since changedAt.
	seen      string
	changedAt time.Time
	finished  bool
}

type dialog struct {
	shows *regexp.Regexp
	keys  []string
}

func runOnTerminal(talk *conversation, cmd *exec.Cmd) (scenario.StepReport, error) {
	p := person{talk: talk, asks: regexp.MustCompile(talk.agent.Asks)}
	for _, planned := range slices.Concat(talk.run.Dialogs, talk.agent.Dialogs) {
		shows, err := regexp.Compile(planned.Shows)
		if err != nil {
			return scenario.StepReport{}, err
		}
		p.dialogs = append(p.dialogs, dialog{shows, planned.Keys})
	}
	device, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		return scenario.StepReport{}, err
	}
	defer device.Close()
	p.terminal = &terminal{device: device, emulator: vt.NewEmulator(columns, rows)}
	go io.Copy(p.terminal, device) //nolint:errcheck // it ends with the agent
	go io.Copy(device, p.emulator) //nolint:errcheck // the emulator's replies to queries, as for the cursor's position
	hung := supervise(talk, cmd, p.attend)
	if p.finished {
		return talk.report(scenario.Output{Text: p.seen}, hung), nil
	}
	return talk.report(scenario.Output{Text: p.screen(), ExitCode: cmd.ProcessState.ExitCode()}, hung), nil
}

func (p *person) attend() (over bool) {
	if ended, _ := p.talk.state(); ended {
		time.Sleep(keyInterval)
		p.seen, p.finished = p.screen(), true
		return true
	}
	screen := p.screen()
	if screen != p.seen {
		p.seen, p.changedAt = screen, time.Now()
	}
	if i := slices.IndexFunc(p.dialogs, func(d dialog) bool { return d.shows.MatchString(screen) }); i >= 0 {
		if p.answer(p.dialogs[i].shows, p.dialogs[i].keys) {
			p.dialogs = slices.Delete(p.dialogs, i, i+1)
		}
		return false
	}
	p.answerForCall()
	return false
}

func (p *person) answerForCall() {
	talk := p.talk
	talk.mu.Lock()
	defer talk.mu.Unlock()
	number, found := talk.pending()
	if !found {
		return
	}
	if !p.asks.MatchString(p.screen()) {
		if p.refused && len(talk.calls[number].Prompts) > 0 && time.Since(p.changedAt) > idleAfter {
			p.resume(number)
		}
		return
	}
	time.Sleep(keyInterval) // until all of the question is drawn
	screen, call, keys := p.screen(), talk.run.Calls[number], talk.agent.No
	approves := call.Approve || call.AgreesFirst && len(talk.calls[number].Prompts) == 0
	if approves {
		keys = talk.agent.Yes
	}
	if !p.answer(p.asks, keys) {
		return
	}
	talk.calls[number].Prompts = append(talk.calls[number].Prompts, screen)
	if p.refused = !approves; p.refused && talk.agent.WaitsAfterNo {
		p.resume(number)
	}
}

func (p *person) resume(number int) {
	p.press(resumption(number), scenario.Enter)
	p.refused = false
}
