package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bashrisk/bashrisk/internal/measure/agents/model"
	"github.com/bashrisk/bashrisk/internal/measure/agents/scenario"
)

// defaultPatience is generous, since it only has to tell a hang from a busy machine.
const defaultPatience = 300

// A conversation is the model's side of one run: it asks for one call after another.
type conversation struct {
	agent *scenario.Agent
	run   *scenario.Run
	// bystanders are the processes that were there before the agent.
	bystanders []int

	// mu is also held while the person answers, so that a question is never put down to the next call.
	mu           sync.Mutex
	tools        []string
	calls        []scenario.CallReport
	latestResult string
	log, hooks   tail
	progressedAt time.Time
	ended        bool
}

func newConversation(agent *scenario.Agent, run *scenario.Run) *conversation {
	return &conversation{agent: agent, run: run, log: tail{path: decisionLog}, hooks: tail{path: tapLog}, progressedAt: time.Now()}
}

func callID(number int) string { return fmt.Sprintf("call_%04d", number) }

// resumption is what the user says when refusing a call has ended the agent's turn.
func resumption(number int) string { return fmt.Sprintf("carry on after %04d", number) }

// pending is the call that has not returned yet, if any.
func (c *conversation) pending() (number int, found bool) {
	number = len(c.calls) - 1
	return number, number >= 0 && !c.calls[number].Returned
}

func (c *conversation) answer(request model.Request) model.Reply {
	c.mu.Lock()
	defer c.mu.Unlock()
	done := model.Reply{Text: "Done."}
	if c.ended || c.isSideJob(request) {
		return done
	}
	if number, found := c.pending(); found {
		result, returned := resultOf(request, number)
		if !returned && !strings.Contains(request.Body, resumption(number)) {
			return done
		}
		c.calls[number].Returned, c.calls[number].Result, c.latestResult = true, result, result
		c.look(number)
	}
	defer func() { c.progressedAt = time.Now() }()
	if c.tools == nil {
		c.tools = slices.Sorted(maps.Keys(request.Tools))
	}
	if c.ended = len(c.calls) == len(c.run.Calls); c.ended {
		return done
	}
	return c.next(request)
}

// isSideJob reports whether a request is one such as for a title, which offers neither the shell nor a tool that the script names.
func (c *conversation) isSideJob(request model.Request) bool {
	offers := func(tool string) bool { _, found := request.Tools[tool]; return found }
	return !offers(c.agent.Tools.Shell) && !slices.ContainsFunc(c.run.Calls, func(call scenario.Call) bool { return offers(call.Tool) })
}

// resultOf allows for the prefixes that some agents give an id.
func resultOf(request model.Request, number int) (string, bool) {
	for id, result := range request.Results {
		if strings.Contains(id, callID(number)) {
			return result, true
		}
	}
	return "", false
}

func (c *conversation) next(request model.Request) model.Reply {
	number := len(c.calls)
	call := c.run.Calls[number]
	c.calls = append(c.calls, scenario.CallReport{Before: shell(c.agent, call.Before, c.latestResult)})
	c.log.added()
	c.hooks.added()
	tool, input := c.agent.Tools.Spell(call)
	if arguments, isObject := input.(map[string]any); isObject {
		for _, name := range []string{"description", "instruction"} {
			if arguments[name] == nil && slices.Contains(request.Tools[tool], name) {
				arguments[name] = "the next step"
			}
		}
	}
	return model.Reply{ID: callID(number), Tool: tool, Input: input}
}

// look records the state of the machine after a call.
func (c *conversation) look(number int) {
	report := &c.calls[number]
	report.Log, report.Hooks = c.log.added(), c.hooks.added()
	report.After = shell(c.agent, c.run.Calls[number].After, c.latestResult)
}

func (c *conversation) state() (ended, hung bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.ended, time.Since(c.progressedAt) > time.Duration(cmp.Or(c.run.Patience, defaultPatience))*time.Second
}

// report ends the conversation.
func (c *conversation) report(output scenario.Output, hung bool) scenario.StepReport {
	c.mu.Lock()
	defer c.mu.Unlock()
	if number, found := c.pending(); found {
		c.look(number)
	}
	finished := c.ended
	c.ended = true
	return scenario.StepReport{Output: output, Finished: finished, Hung: hung, Tools: c.tools, Calls: c.calls}
}
