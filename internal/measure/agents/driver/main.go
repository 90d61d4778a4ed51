// Driver plays a scenario inside the container: it is the model, and the person at the terminal.
// It reads the scenario from stdin and prints the report.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"sync/atomic"

	"github.com/bashrisk/bashrisk/internal/measure/agents/model"
	"github.com/bashrisk/bashrisk/internal/measure/agents/scenario"
)

func main() {
	if err := play(); err != nil {
		fmt.Fprintln(os.Stderr, "driver:", err)
		os.Exit(1)
	}
}

func play() error {
	if err := requireIsolation(); err != nil {
		return err
	}
	var script scenario.Scenario
	if err := json.NewDecoder(os.Stdin).Decode(&script); err != nil {
		return err
	}
	agent, err := scenario.Named(script.Agent)
	if err != nil {
		return err
	}
	if err := furnish(agent); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", scenario.ModelAddress)
	if err != nil {
		return err
	}
	var current atomic.Pointer[conversation]
	current.Store(newConversation(agent, &scenario.Run{}))
	answer := model.Script(func(request model.Request) model.Reply { return current.Load().answer(request) })
	go http.Serve(listener, answer) //nolint:errcheck // without a model the run hangs, which is reported

	var report scenario.Report
	for _, step := range script.Steps {
		if step.Run == nil {
			report.Steps = append(report.Steps, scenario.StepReport{Output: shell(agent, step.Shell, "")})
			continue
		}
		talk := newConversation(agent, step.Run)
		current.Store(talk)
		ran, err := runAgent(talk, script.Tap)
		if err != nil {
			return err
		}
		report.Steps = append(report.Steps, ran)
	}
	return json.NewEncoder(os.Stdout).Encode(report)
}

// requireIsolation refuses any place but the container, since scenarios wipe the home folder and agents call their makers.
func requireIsolation() error {
	if self, _ := os.Executable(); self != scenario.DriverMount {
		return errors.New("this runs only in the tests' container")
	}
	interfaces, err := net.Interfaces()
	for _, found := range interfaces {
		if found.Flags&net.FlagUp != 0 && found.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the container has the network interface %s", found.Name)
		}
	}
	return err
}
