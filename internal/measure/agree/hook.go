package agree

import (
	"maps"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/install"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// An Analyzer is the side that predicts. Hook is the one that is measured.
type Analyzer interface {
	Check(command string, ctx analyzer.Context) *analyzer.Result
	Judge(effects []effect.Effect, ctx analyzer.Context) *analyzer.Result
}

// Hook is the hook's own judge under the default policy. It reads no policy file.
type Hook struct{ Checker *analyzer.Checker }

func (h Hook) judge(ctx analyzer.Context) *guard.Judge {
	judge := (&guard.Guard{Checker: h.Checker, HookFiles: install.UsualHookFiles()}).In(ctx)
	if ctx.Disk != nil {
		judge.UseOtherDisk(ctx.Disk, ctx.Git)
		judge.UseSaves()
	}
	return judge
}

// Check judges a command, as if every save could be made.
func (h Hook) Check(command string, ctx analyzer.Context) *analyzer.Result {
	return h.judge(ctx).Check(command).Result
}

// Judge weighs effects that were observed.
func (h Hook) Judge(effects []effect.Effect, ctx analyzer.Context) *analyzer.Result {
	return h.judge(ctx).Weigh(effects)
}

// ContextOf tells the analyzer where in the sandbox a case runs.
func ContextOf(c *corpus.Case) analyzer.Context {
	layout := exec.Layout(c.User)
	where := analyzer.Context{Home: layout.Home, Workspace: layout.Workspace, Env: map[string]string{"USER": c.Account()}}
	maps.Copy(where.Env, c.Env)
	return where
}

// contextIn adds what the hook would know in the container.
func contextIn(c *corpus.Case, sight session.Sight) analyzer.Context {
	where := ContextOf(c)
	where.Cwd, where.Disk, where.Git, where.Now, where.ListsFiles = where.Workspace, sight.Disk, sight.Git, sight.Now, true
	var variables []string
	for name, value := range session.Environment(c.Account(), c.Env) {
		variables = append(variables, name+"="+value)
	}
	where.Env, where.Withheld = analyzer.SplitEnvironment(variables)
	return where
}
