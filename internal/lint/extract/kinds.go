package extract

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A filePath is a path in lower case, with slashes and one at its start.
type filePath struct{ whole, name, extension string }

func baseName(path string) string { return strings.ToLower(filepath.Base(path)) }

// isUnder reports whether the file is in one of some folders, at any depth.
func (p filePath) isUnder(folders string) bool {
	for folder := range strings.FieldsSeq(folders) {
		if strings.Contains(p.whole, "/"+folder+"/") {
			return true
		}
	}
	return false
}

// is reports whether the path ends in one of some others.
func (p filePath) is(tails string) bool {
	for tail := range strings.FieldsSeq(tails) {
		if strings.HasSuffix(p.whole, "/"+tail) {
			return true
		}
	}
	return false
}

// ReaderFor returns the reader for a file by its path; nil if it holds no embedded shell.
// More kinds of file are read when they are named than when they are come upon in a folder.
// .pre-commit-hooks.yaml has a pattern for the latter.
func ReaderFor(path string, named bool) Reader {
	if absolute, err := filepath.Abs(path); err == nil && strings.Count(path, string(filepath.Separator)) < 2 {
		path = absolute
	}
	p := filePath{whole: "/" + strings.ToLower(filepath.ToSlash(path)), name: baseName(path)}
	switch p.extension = filepath.Ext(p.name); p.extension {
	case ".yml", ".yaml":
		return p.yamlReader(named)
	case ".md", ".markdown", ".mdc":
		return readerIf(named || p.isForAgents(), readMarkdown)
	case ".json":
		if p.name == "package.json" {
			return readPackageJSON
		}
		return readerIf(named || p.holdsHooks(), ifValid(readHookSettings, named))
	case ".toml":
		return readerIf(named || p.is(".codex/config.toml") || p.isUnder(".gemini/commands"), ifValid(readAgentTOML, named))
	default:
		return p.buildFileReader()
	}
}

func (p filePath) yamlReader(named bool) Reader {
	stem := strings.TrimSuffix(p.name, p.extension)
	var format yamlFormat
	switch {
	case p.isUnder(".github/workflows") || stem == "action":
		return yamlFormat((*document).actions).read
	case p.isUnder(".gitlab/ci") || strings.HasSuffix(stem, ".gitlab-ci"):
		return yamlFormat((*document).gitLab).read
	case stem == "taskfile" || strings.HasPrefix(stem, "taskfile.") || p.isUnder("taskfiles .taskfiles"):
		format = (*document).taskfile
	case p.isUnder(".circleci"):
		format = (*document).circleCI
	case hasAnyPrefix(stem, "azure-pipelines .azure-pipelines") || p.isUnder("azure-pipelines .azure-pipelines .azuredevops"):
		format = (*document).azure
	case stem == ".travis":
		format = (*document).travis
	case stem == "compose" || hasAnyPrefix(stem, "compose. docker-compose"):
		format = (*document).compose
	case named:
		format = (*document).anyYAML
	default:
		return nil
	}
	return ifValid(format.read, named)
}

func (p filePath) isForAgents() bool {
	const folders = ".claude/commands .claude/skills .claude/agents .claude/rules .agents/skills .codex/prompts .codex/skills " +
		".cursor/commands .cursor/rules .github/prompts .github/instructions .github/agents .github/skills " +
		".opencode/command .opencode/commands .windsurf/workflows"
	return p.is("agents.md claude.md claude.local.md skill.md gemini.md copilot-instructions.md") || p.isUnder(folders)
}

func (p filePath) holdsHooks() bool {
	const files = ".claude/settings.json .claude/settings.local.json .gemini/settings.json .qwen/settings.json .factory/settings.json " +
		".github/copilot/settings.json .github/copilot/settings.local.json " +
		".codex/hooks.json .cursor/hooks.json .factory/hooks.json .windsurf/hooks.json hooks/hooks.json"
	return p.is(files) || p.isUnder(".github/hooks")
}

func (p filePath) buildFileReader() Reader {
	// Dockerfile.dev is one, but these make a program, a template or a note of a file so named.
	const otherKinds = ".sh .bash .go .py .js .ts .rs .rb .pl .c .h .txt .html .vim .dockerignore .am .in .j2 .tmpl .template"
	isVariantOf := func(names string) bool {
		stem, _, _ := strings.Cut(p.name, ".")
		return wordlist.Has(names, stem) && !wordlist.Has(otherKinds, p.extension)
	}
	switch {
	case p.extension == ".mk" || p.extension == ".mak" || p.is("debian/rules"):
		return readMakefile
	case p.name == "justfile" || p.extension == ".justfile" || p.extension == ".just":
		return readJustfile
	case isVariantOf("makefile gnumakefile"):
		return readerIf(!wordlist.Has(".msc .msvc .vc .nmake .win", p.extension), readMakefile) // those are for nmake
	default:
		return readerIf(p.extension == ".dockerfile" || isVariantOf("dockerfile containerfile"), readDockerfile)
	}
}

func readerIf(condition bool, read Reader) Reader {
	if condition {
		return read
	}
	return nil
}

// ifValid passes over a file that is not valid, unless it is named. Templates for new projects have files of these names.
func ifValid(read Reader, named bool) Reader {
	return func(text string, found *collection) error {
		err := read(text, found)
		if _, isInvalid := errors.AsType[invalidError](err); isInvalid && !named {
			found.snippets = nil
			return nil
		}
		return err
	}
}
