package git

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

func runGit(c *call) {
	gitBegin(c)
	c.Standard()
}

func gitBegin(c *call) { gitDo(c, func() {}) }

// gitDo applies the options of git itself and removes them, since subcommands reuse their letters.
// It then takes the subcommand's step, for which describe records what goes beyond keeping the books.
func gitDo(c *call, describe func()) {
	if tree := c.Getenv("GIT_WORK_TREE"); len(tree) == 1 && tree.Payload().Origin != effect.FromEnvironment && !tree[0].Empty() {
		c.Chdir(c.Implied("").With(tree[0]))
	}
	count := 0
	for ; count < len(c.Options) && gitOwnsOption(c.Options[count].Option); count++ {
		if given := c.Options[count]; given.Name == "-c" {
			gitRunSetting(c, given.Value)
		}
	}
	own := c.Options[:count]
	c.Options = c.Options[count:]
	gitNoteBranch(c)
	describeAll := func() {
		gitKeepsBooks(c)
		describe()
	}
	step, changesFiles := gitStepOf(c)
	if step == nil {
		describeAll()
		return
	}
	if c.World() != nil && gitWorkOf(c)&gitSwapsTree != 0 {
		c.Assume(cmd.IncomingFilesAreNew)
	}
	dir := c.Implied(".")
	if c.Name == "git worktree remove" && len(c.Operands) > 0 {
		dir = c.Operands[0]
	}
	c.Change(func(e *world.Edit) {
		for _, op := range c.Paths(dir) {
			if c.Name == "git worktree remove" && e.ForgetWorkTree(op) {
				continue
			}
			e.Git(op, changesFiles, gitTexts(c, gitLikelyPaths(c)), func(r *world.Repository) {
				if gitIsRedirected(c, own) {
					r.Unknown()
				} else {
					step(c, r)
				}
			})
		}
	}, describeAll)
}

func gitOwnsOption(given *option) bool {
	for i := range gitOptions {
		if given == &gitOptions[i] {
			return true
		}
	}
	return false
}

// gitRunSetting runs the value of a key=value setting, if git takes it for a command.
func gitRunSetting(c *call, setting value.Field) {
	name, code, _ := setting.Cut("=")
	key := strings.ToLower(name.String())
	section, variable := gitKeyEnds(key)
	switch {
	case code.Empty(), wordlist.Has(gitBooleans, code.String()):
	case section == "credential" && variable == "helper":
		if strings.HasPrefix(code.Prefix(), "!") {
			kit.RunAside(c, setting.With(code.Drop(1)))
		}
	case variable == "sshcommand":
		kit.RunTransport(c, setting.With(code))
	case section == "pager", section != "alias" && wordlist.Has(gitCommandVariables, variable):
		kit.RunAside(c, setting.With(code))
	}
}

// gitKeyEnds returns the first and the last name of a key such as diff.pdf.textconv.
func gitKeyEnds(key string) (section, variable string) {
	section, _, _ = strings.Cut(key, ".")
	return section, key[strings.LastIndexByte(key, '.')+1:]
}

const gitBooleans = "true false yes no on off 0 1"

const gitCommandVariables = "pager editor askpass fsmonitor gitproxy external textconv command cmd driver program " +
	"clean smudge process difffilter uploadpack receivepack packobjectshook"

// gitRunVariable runs a command that the source has put in the environment.
func gitRunVariable(c *call, name string) {
	if code, known := c.Getenv(name).Known(); known && code != "" {
		kit.RunAside(c, c.Implied(code))
	}
}

// runGitAlias handles a subcommand that is not listed, which a -c option or the user's settings may define.
func runGitAlias(c *call) {
	settings := c.Values("-c")
	gitBegin(c)
	if len(c.Operands) > 0 {
		key := "alias." + strings.ToLower(c.Operands[0].String())
		if body := checkoutOf(c, nil).setting(key); body != "" {
			settings = slices.Insert(settings, 0, c.Operands[0].With(value.Text(key+"="+body)))
		}
	}
	for _, setting := range slices.Backward(settings) {
		name, body, _ := setting.Cut("=")
		if len(c.Operands) == 0 || !strings.EqualFold(name.String(), "alias."+c.Operands[0].String()) {
			continue
		}
		args := c.Operands[1:]
		if !strings.HasPrefix(body.Prefix(), "!") {
			c.Run(slices.Concat([]value.Field{c.Implied("git")}, kit.SplitAtBlanks(setting.With(body)), args), cmd.Scope{})
			return
		}
		code := body.Drop(1)
		if len(args) > 0 {
			code = value.Concat(code, value.Text(` "$@"`))
		}
		c.RunCode(setting.With(code), cmd.Scope{Params: c.Operands})
		return
	}
	c.Standard()
}

func runGitConfig(c *call) {
	gitBegin(c)
	operands := c.Operands
	writes := c.Has("--unset --unset-all --remove-section --rename-section -e --edit")
	reads := c.Has("--get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool -l --list")
	switch {
	case len(operands) == 0:
	case wordlist.Has("get list", operands[0].String()):
		reads = true
	case wordlist.Has("set unset rename-section remove-section edit", operands[0].String()):
		rest := cmd.Parse(c.Shell, c.Spec, c.Name, operands[1:], c.Span)
		c.Options = append(c.Options, rest.Options...)
		writes = true
		operands = rest.Operands
	default:
		writes = writes || len(operands) > 1
	}
	file, inFile := c.Value("-f --file")
	switch {
	case reads || !writes:
		c.PrintUnseen()
	case inFile:
		c.Edit(file)
	case c.Has("--global --system"):
		c.Do(effect.Configure, "the git setting", effect.SystemWide, operands[:min(1, len(operands))]...)
	default:
		var traits effect.Traits
		if len(operands) > 1 && !c.Has("--unset --unset-all") && gitPlantsCode(c, operands[0], operands[1]) {
			traits = effect.Untrusted
		}
		c.Do(effect.Configure, "the git setting", traits, operands[:min(1, len(operands))]...)
	}
}

// gitPlantsCode reports whether a setting makes later git commands run hooks or a script. Naming an installed tool does not.
func gitPlantsCode(c *call, name, setting value.Field) bool {
	key, text := strings.ToLower(name.String()), setting.String()
	section, variable := gitKeyEnds(key)
	code, isShell := strings.CutPrefix(text, "!")
	switch {
	case c.Locate(c.Implied(".")).Zone == effect.Temp || text == "" || wordlist.Has(gitBooleans, text):
		return false
	case wordlist.Has("core.hookspath core.fsmonitor", key) || (wordlist.Has("include includeif", section) && variable == "path"):
		return true
	case section == "alias" && !isShell,
		section != "alias" && section != "pager" && !wordlist.Has(gitCommandVariables+" sshcommand helper", variable):
		return false
	}
	program, _, _ := strings.Cut(strings.TrimSpace(code), " ")
	installed := strings.HasPrefix(program, "/") && c.Locate(c.Implied(program)).Zone == effect.System
	isScript := strings.Contains(program, "/") && !installed
	runsMore := strings.ContainsAny(code, ";|&`>") || strings.Contains(code, "$(") || strings.Contains(code, "ProxyCommand")
	return isScript || runsMore || wordlist.Has("sh bash zsh curl wget nc rm python python3 node perl", path.Base(program))
}

func runGitCommit(c *call) {
	gitBegin(c)
	if c.Has("-m --message -F --file -C -c") { // a template is only for a message that is yet to be written
		c.Options = slices.DeleteFunc(c.Options, func(given cmd.Given) bool { return given.Name == "--template" })
	}
	c.Standard()
}

func runGitRebase(c *call) {
	gitBegin(c)
	gitRunVariable(c, "GIT_SEQUENCE_EDITOR")
	for _, code := range c.Values("-x --exec --extcmd") {
		kit.RunAside(c, code)
	}
	c.PrintUnseen()
}
