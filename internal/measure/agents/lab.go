// Package agents runs the real coding agents against a scripted model, in a container with no network and no writable mount.
// Its tests prove that the installed hook guards each of them.
package agents

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/bashrisk/bashrisk/internal/measure/agents/scenario"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// A Lab has the paths on the host of all that a container mounts.
type Lab struct {
	// Packages is a node_modules folder with the agents, and Node the folder that has bin/node.
	Packages, Node   string
	Driver, Bashrisk string
	// Mounts are further paths of the host, by their paths in the container.
	Mounts map[string]string
}

// Play runs a scenario in a new container. An error means that it could not be run.
func (l *Lab) Play(ctx context.Context, host session.Launcher, script *scenario.Scenario) (*scenario.Report, error) {
	request, err := json.Marshal(script)
	if err != nil {
		return nil, err
	}
	mounts := map[string]string{
		scenario.PackagesMount: l.Packages, scenario.NodeMount: l.Node, scenario.DriverMount: l.Driver, scenario.BashriskMount: l.Bashrisk,
	}
	maps.Copy(mounts, l.Mounts)
	var stdout, stderr bytes.Buffer
	// The shell stays as the first process, to reap what the agents leave behind.
	argv := []string{"bash", "-c", scenario.DriverMount + "; exit"}
	program := session.Program{Argv: argv, Mounts: mounts, Stdin: bytes.NewReader(request), Stdout: &stdout, Stderr: &stderr}
	if err := host.Launch(ctx, program); err != nil {
		return nil, err
	}
	report := new(scenario.Report)
	if err := json.Unmarshal(stdout.Bytes(), report); err != nil {
		return nil, fmt.Errorf("the driver gave no report (%w): %s", err, &stderr)
	}
	return report, nil
}
