// Package batch answers JSON lines of commands, each in a context of its own.
package batch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/report"
)

// MaxLine leaves room for the longest command with every byte escaped.
const MaxLine = 8 * analyzer.MaxCommandSize

const (
	defaultHome      = "/home/dev"
	defaultWorkspace = "/home/dev/project"
	defaultUser      = "dev"
)

type request struct {
	command              *string
	cwd, workspace, home string
	env                  map[string]string
}

type answer struct {
	ID json.RawMessage `json:"id"`
	report.Judgement
}

type refusal struct {
	ID      json.RawMessage `json:"id"`
	Verdict string          `json:"verdict"`
	Error   string          `json:"error"`
}

// Run answers each line of in as soon as it is read, and returns how many were bad.
func Run(check func(string, analyzer.Context) *analyzer.Result, in io.Reader, out io.Writer) (bad int, err error) {
	for line, err := range jsonl.Lines(in, MaxLine) {
		if err != nil {
			return bad, err
		}
		id := line.Object["id"]
		if req, problem := requestOf(line); problem != nil {
			bad++
			err = jsonl.Write(out, refusal{id, analyzer.Ask.String(), fmt.Sprintf("line %d: %v", line.Number, problem)})
		} else {
			result := check(*req.command, Context(req.home, req.workspace, req.cwd, req.env))
			err = jsonl.Write(out, answer{id, report.Judge(report.Source{Name: report.CommandName, Result: result})})
		}
		if err != nil {
			return bad, err
		}
	}
	return bad, nil
}

func requestOf(line jsonl.Line) (request, error) {
	var req request
	err := cmp.Or(
		line.Err,
		jsonl.Decode(line.Object, "command", &req.command),
		jsonl.Decode(line.Object, "cwd", &req.cwd),
		jsonl.Decode(line.Object, "workspace", &req.workspace),
		jsonl.Decode(line.Object, "home", &req.home),
		jsonl.Decode(line.Object, "env", &req.env),
	)
	switch {
	case err != nil:
		return req, err
	case req.command == nil:
		return req, errors.New(`"command" is missing`)
	case req.home != "" && !path.IsAbs(req.home):
		return req, errors.New(`"home" must be an absolute path`)
	case req.workspace != "" && !path.IsAbs(req.workspace):
		return req, errors.New(`"workspace" must be an absolute path`)
	}
	return req, nil
}

// Context returns the setting of a line from its fields, each of which may be empty.
func Context(home, workspace, cwd string, env map[string]string) analyzer.Context {
	ctx := analyzer.Context{
		Home: cmp.Or(home, env["HOME"], defaultHome), Workspace: cmp.Or(workspace, defaultWorkspace),
		Cwd: cwd, Env: map[string]string{"USER": defaultUser},
	}
	if !path.IsAbs(ctx.Cwd) {
		ctx.Cwd = path.Join(ctx.Workspace, ctx.Cwd)
	}
	maps.Copy(ctx.Env, env)
	return ctx
}
