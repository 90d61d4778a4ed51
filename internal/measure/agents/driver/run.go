package main

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/bashrisk/bashrisk/internal/measure/agents/scenario"
)

const pollInterval = 100 * time.Millisecond

func runAgent(talk *conversation, tapped bool) (scenario.StepReport, error) {
	if tapped {
		untap, err := tap(talk.agent)
		if err != nil {
			return scenario.StepReport{}, err
		}
		defer untap()
	}
	talk.bystanders = processes()
	cmd := command(talk.agent, talk.agent.Argv(talk.run), talk.run.Env...)
	if talk.run.Terminal {
		return runOnTerminal(talk, cmd)
	}
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &output, &output, &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return scenario.StepReport{}, err
	}
	hung := supervise(talk, cmd, func() bool { return false })
	return talk.report(scenario.Output{Text: output.String(), ExitCode: cmd.ProcessState.ExitCode()}, hung), nil
}

// supervise calls attend until that says that the run is over, or the agent exits or hangs.
// It then ends all that the agent has started, since Codex leaves a daemon that would go on talking to the model.
func supervise(talk *conversation, cmd *exec.Cmd, attend func() (over bool)) (hung bool) {
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the report has the exit code
		close(exited)
	}()
	defer func() {
		for _, pid := range processes() {
			if !slices.Contains(talk.bystanders, pid) {
				_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended
			}
		}
		<-exited
	}()
	for {
		select {
		case <-exited:
			return false
		case <-time.After(pollInterval):
		}
		if _, hung := talk.state(); hung || attend() {
			return hung
		}
	}
}

// processes returns the ids of those in the container.
func processes() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}
