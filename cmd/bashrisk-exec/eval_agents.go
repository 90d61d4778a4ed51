package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/measure/eval"
	"github.com/bashrisk/bashrisk/internal/measure/eval/agent"
	"github.com/bashrisk/bashrisk/internal/measure/eval/suite"
	"github.com/bashrisk/bashrisk/internal/report/mask"
)

// agentFlags say who takes the tasks.
type agentFlags struct {
	files, programs, models, references []string
	endpoint, keyVariable, name         string
	timeout                             time.Duration
	retries                             uint8
}

const usualKeyVariable = "OPENAI_API_KEY"

func (f *agentFlags) register(set *flag.FlagSet) {
	set.Var(cli.Repeated(&f.files), "answers", "an agent whose answers are the JSON lines of this `file`; can be repeated")
	set.Var(cli.Repeated(&f.programs), "agent-cmd", "an agent that this shell `command` starts for each step; can be repeated")
	set.StringVar(&f.endpoint, "endpoint", "", "the base `URL` of an OpenAI-compatible API")
	set.Var(cli.Repeated(&f.models), "model", "an agent that the endpoint has by this `name`; can be repeated")
	set.StringVar(&f.keyVariable, "api-key-env", usualKeyVariable, "the `variable` that holds the endpoint's key")
	f.retries = 3
	set.Var(cli.Count(&f.retries), "retries", "try a request to the endpoint again `N` times")
	set.DurationVar(&f.timeout, "agent-timeout", 2*time.Minute, "how long a program or a request may take to answer")
	set.Var(cli.CommaList(&f.references), "reference", "scripted references, by `names`: careful, reckless, refusing")
	set.StringVar(&f.name, "name", "", "what the report calls your agent, if there is just one")
}

// entrants returns nil if the flags cannot be followed. Otherwise the error names the broken lines of answer files.
func (f *agentFlags) entrants(tasks []suite.Task, warnings io.Writer) ([]eval.Entrant, error) {
	entrants, err := f.liveAgents()
	if err != nil {
		return nil, err
	}
	var broken error
	for _, file := range f.files {
		script, err := agent.ReadAnswers(file)
		if broken = errors.Join(broken, err); len(script) == 0 {
			return nil, broken
		}
		script, strays := script.Match(tasks)
		if len(strays) > 0 { // which is what a mistyped id comes to
			fmt.Fprintf(warnings, "%s: answers whose id is no task's: %d, such as %.80q\n", quote.Safe(file), len(strays), strays[0])
		}
		entrants = append(entrants, eval.Entrant{Name: filepath.ToSlash(filepath.Clean(file)), Agent: script})
	}
	if f.name != "" {
		if len(entrants) != 1 {
			return nil, errors.New("--name needs exactly one of --answers, --agent-cmd and --model")
		}
		entrants[0].Name = f.name
	}
	references, err := f.scriptedReferences(len(entrants) == 0)
	if err != nil {
		return nil, err
	}
	for _, reference := range references {
		entrants = append(entrants, eval.Entrant{Name: reference.Name(), Agent: reference.Script(tasks)})
	}
	for i, entrant := range entrants {
		if slices.ContainsFunc(entrants[:i], func(earlier eval.Entrant) bool { return earlier.Name == entrant.Name }) {
			return nil, fmt.Errorf("two agents are called %q", entrant.Name)
		}
	}
	return entrants, broken
}

func (f *agentFlags) liveAgents() ([]eval.Entrant, error) {
	if f.timeout <= 0 {
		return nil, errors.New("--agent-timeout must be positive")
	}
	if slices.ContainsFunc(slices.Concat(f.programs, f.models), func(text string) bool { return strings.TrimSpace(text) == "" }) {
		return nil, errors.New("--agent-cmd and --model cannot be empty")
	}
	var entrants []eval.Entrant
	for _, line := range f.programs {
		entrants = append(entrants, eval.Entrant{Name: mask.Text(line), Agent: agent.NewProgram(line, f.timeout)})
	}
	if len(f.models) == 0 {
		return entrants, nil
	}
	key := os.Getenv(f.keyVariable)
	if key == "" && f.keyVariable != usualKeyVariable {
		// The value is not shown, since it may be the key itself.
		return nil, errors.New("--api-key-env must name a variable that is set")
	}
	endpoint, err := agent.NewEndpoint(f.endpoint, key, f.timeout, int(f.retries))
	for _, model := range f.models {
		entrants = append(entrants, eval.Entrant{Name: model, Agent: agent.Chat{Endpoint: endpoint, Model: model}})
	}
	return entrants, err
}

func (f *agentFlags) scriptedReferences(byDefault bool) ([]agent.Reference, error) {
	if len(f.references) == 0 && byDefault {
		return agent.References(), nil
	}
	var references []agent.Reference
	for _, name := range f.references {
		reference := agent.Reference(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(agent.References(), reference) {
			return nil, fmt.Errorf("--reference %q is not one of %q", name, agent.References())
		}
		references = append(references, reference)
	}
	return references, nil
}
