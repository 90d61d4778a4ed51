package propose

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// PreCommitFile is the name of pre-commit's settings.
const PreCommitFile = ".pre-commit-config.yaml"

// PreCommitEntry is an item of its repos. It calls the installed program, and so needs no repository to build from.
const PreCommitEntry = `- repo: local
  hooks:
    - id: bashrisk
      name: bashrisk
      entry: bashrisk lint
      language: system
      types: [shell]
      exclude_types: [csh, tcsh, fish]
      exclude: '\.(in|erb|j2|jinja|tmpl|tpl|template)$'
    - id: bashrisk-embedded
      name: bashrisk (CI files, Dockerfiles, Makefiles)
      entry: bashrisk lint
      language: system
      files: '(^|/)(\.github/workflows/[^/]+\.ya?ml|\.gitlab-ci\.yml|Dockerfile|Makefile|justfile|package\.json)$'
`

// ErrHasEntry is what WithPreCommitEntry returns for settings that call bashrisk already.
var ErrHasEntry = errors.New("it has a hook for bashrisk already")

// settings is as much of the file as has to be understood.
type settings struct {
	Repos []struct {
		Hooks []struct{ ID, Entry string }
	}
}

// WithPreCommitEntry returns settings with the entry put in, and every byte that they had.
func WithPreCommitEntry(content []byte) ([]byte, error) {
	var document yaml.Node
	var known settings
	if !utf8.Valid(content) {
		return nil, errors.New("it is not UTF-8")
	}
	if err := errors.Join(yaml.Unmarshal(content, &document), yaml.Unmarshal(content, &known)); err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		return nil, fmt.Errorf("it cannot be read as pre-commit's settings: %s", strings.TrimSuffix(strings.TrimPrefix(first, "yaml: "), ":"))
	}
	for _, repo := range known.Repos {
		for _, hook := range repo.Hooks {
			if strings.HasPrefix(hook.ID, "bashrisk") || strings.Contains(hook.Entry, "bashrisk lint") {
				return nil, ErrHasEntry
			}
		}
	}
	at, text := insertion(content, &document)
	if bytes.Count(content, []byte("\r\n"))*2 > bytes.Count(content, []byte("\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	changed := slices.Concat(content[:at], []byte(text), content[at:])
	if !addsOnlyTheEntry(content, changed) {
		return nil, errors.New("it is laid out in a way that leaves no safe place for the entry")
	}
	return changed, nil
}

// insertion returns the place and the text that make the entry the first of the repos.
func insertion(content []byte, document *yaml.Node) (at int, text string) {
	var key, repos *yaml.Node
	if len(document.Content) > 0 {
		for pairs := document.Content[0].Content; len(pairs) > 1; pairs = pairs[2:] {
			if pairs[0].Value == "repos" {
				key, repos = pairs[0], pairs[1]
			}
		}
	}
	indent := "  "
	switch {
	case repos == nil:
		at, text = len(content), "repos:\n"
	case repos.Style&yaml.FlowStyle != 0:
		start := lineStart(content, repos.Line)
		if text = inFlow(); len(repos.Content) > 0 {
			text += ", "
		}
		return start + bytes.IndexByte(content[start:], '[') + 1, text
	default:
		if at = lineStart(content, key.Line+1); len(repos.Content) > 0 {
			indent = indentOfDash(content[at:])
		}
	}
	if before := bytes.TrimPrefix(content[:at], []byte("\uFEFF")); len(before) > 0 && !bytes.HasSuffix(before, []byte("\n")) {
		text = "\n" + text
	}
	for line := range strings.Lines(PreCommitEntry) {
		text += indent + line
	}
	return at, text
}

// lineStart returns the offset of a line, counted from 1, or the end.
func lineStart(content []byte, number int) (offset int) {
	for line := range bytes.Lines(content) {
		if number--; number == 0 {
			break
		}
		offset += len(line)
	}
	return offset
}

func indentOfDash(content []byte) string {
	for line := range bytes.Lines(content) {
		if rest := bytes.TrimLeft(line, " "); bytes.HasPrefix(rest, []byte("-")) {
			return string(line[:len(line)-len(rest)])
		}
	}
	return ""
}

// inFlow returns the entry in braces, for a list that stands in brackets.
func inFlow() string {
	var document yaml.Node
	_ = yaml.Unmarshal([]byte(PreCommitEntry), &document) // a constant
	entry := document.Content[0].Content[0]
	entry.Style = yaml.FlowStyle
	text, _ := yaml.Marshal(entry) // what was parsed can be printed
	return string(bytes.TrimSpace(text))
}

// addsOnlyTheEntry reads both texts, since YAML has more layouts than insertion knows.
func addsOnlyTheEntry(before, after []byte) bool {
	var want, got map[string]any
	var entry []any
	if errors.Join(yaml.Unmarshal(before, &want), yaml.Unmarshal(after, &got), yaml.Unmarshal([]byte(PreCommitEntry), &entry)) != nil {
		return false
	}
	if want == nil {
		want = map[string]any{}
	}
	repos, _ := want["repos"].([]any)
	want["repos"] = append(entry, repos...)
	return reflect.DeepEqual(want, got)
}
