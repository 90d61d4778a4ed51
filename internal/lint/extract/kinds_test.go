package extract_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/lint/extract"
)

const (
	readInFolder = `.github/workflows/a.yml .github/workflows/b.YAML action.yml .gitlab-ci.yml a.gitlab-ci.yml .gitlab/ci/a/b.yml
		Taskfile.yml taskfile.dist.yaml .taskfiles/a/b.yaml taskfiles/a.yml .circleci/config.yml .travis.yml
		azure-pipelines.yml azure-pipelines-2.yml .azure-pipelines.yml .azure-pipelines/a.yml azure-pipelines/a.yml .azuredevops/a.yml
		compose.yaml compose.dev.yml docker-compose.yml docker-compose-test.yml package.json
		Makefile GNUmakefile Makefile.common a.mk config.mak debian/rules justfile Justfile .justfile a.just
		Dockerfile Dockerfile.dev Dockerfile.win Containerfile Containerfile.dev a.dockerfile
		AGENTS.md CLAUDE.md CLAUDE.local.md GEMINI.md SKILL.md .github/copilot-instructions.md
		.claude/commands/a/b.md .claude/skills/a/b.md .claude/agents/a.md .claude/rules/a.md .agents/skills/a/b.md .codex/prompts/a.md
		.codex/skills/a/b.md .cursor/commands/a.md .cursor/rules/a.mdc .github/prompts/a.prompt.md .github/instructions/a.md
		.github/agents/a.md .github/skills/a/b.md .opencode/command/a.md .opencode/commands/a.md .windsurf/workflows/a.md
		.claude/settings.json .claude/settings.local.json .gemini/settings.json .qwen/settings.json .factory/settings.json
		.github/copilot/settings.json .github/copilot/settings.local.json .codex/hooks.json .cursor/hooks.json .factory/hooks.json
		.windsurf/hooks.json hooks/hooks.json .github/hooks/a.json .codex/config.toml .gemini/commands/a.toml`
	readWhenNamed = `a.yml reaction.yml composer.yml my.github/workflows/a.yml .github/dependabot.yml README.md .claude/worktrees/a/b.md
		Dockerfile.md settings.json .vscode/settings.json hooks.json Makefile.toml config.toml`
	neverRead = `Makefile.am Makefile.in Makefile.PL Makefile.msc makefile.go dockerfile.py Dockerfile.dev.j2 Dockerfile.dockerignore
		rules a.csh a.fish .cshrc .husky/_/h.js .husky/.gitignore bashrc.py`
	// Scripts that have no shebang and are not of pre-commit's type shell.
	scriptsByName = `a.ksh a.mksh a.dash a.ash a.zsh-theme a.ebuild a.eclass APKBUILD .husky/pre-commit .husky/commit-msg
		bashrc dot_bashrc bash.bashrc .bashrc.local .bash_logout .bash_functions zshrc.symlink .kshrc .xinitrc dot_profile`
)

type preCommitHook struct {
	Files, Exclude string
	ExcludeTypes   []string `yaml:"exclude_types"`
}

func preCommitHooks(t *testing.T) (scripts, embedded preCommitHook) {
	t.Helper()
	var hooks []preCommitHook
	if data, err := os.ReadFile("../../../.pre-commit-hooks.yaml"); err != nil || yaml.Unmarshal(data, &hooks) != nil || len(hooks) != 2 {
		t.Fatal(hooks, err)
	}
	return hooks[0], hooks[1]
}

// verbose compiles a pattern with Python's flag x, under which blanks do not count.
func verbose(pattern string) *regexp.Regexp {
	return regexp.MustCompile(strings.Replace(strings.Join(strings.Fields(pattern), ""), "(?xi)", "(?i)", 1))
}

func TestPreCommitPassesTheFilesThatAreReadInAFolder(t *testing.T) {
	_, hook := preCommitHooks(t)
	files, exclude := verbose(hook.Files), verbose(hook.Exclude)
	for _, c := range []struct {
		paths                     string
		inFolder, named, isScript bool
	}{
		{paths: readInFolder, inFolder: true, named: true},
		{paths: readWhenNamed, named: true},
		{paths: neverRead},
		{paths: scriptsByName, isScript: true},
	} {
		for name := range strings.FieldsSeq(c.paths) {
			for _, path := range []string{name, "a/b/" + name} {
				inFolder, named := extract.ReaderFor(path, false) != nil, extract.ReaderFor(path, true) != nil
				if isScript := analyzer.IsScript(path, ""); inFolder != c.inFolder || named != c.named || isScript != c.isScript {
					t.Errorf("%s: read in a folder %t, when named %t, as a script %t", path, inFolder, named, isScript)
				}
				if isPassed := files.MatchString(path) && !exclude.MatchString(path); isPassed != (c.inFolder || c.isScript) {
					t.Errorf("%s: passed by pre-commit %t", path, isPassed)
				}
			}
		}
	}
}

func TestPreCommitKeepsBackTheShellsThatAreRefused(t *testing.T) {
	hook, _ := preCommitHooks(t)
	// These are the programs whose scripts have pre-commit's type shell.
	for shell := range strings.FieldsSeq("ash bash bats cbsd csh dash ksh sh tcsh zsh") {
		if isRead := analyzer.IsScript("", "#!/bin/"+shell+"\n"); isRead == slices.Contains(hook.ExcludeTypes, shell) {
			t.Errorf("%s: read %t, but the hook excludes %v", shell, isRead, hook.ExcludeTypes)
		}
	}
}
