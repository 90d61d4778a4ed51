package makefile

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// Unknown text that stands alone as a prerequisite can name any target. Two kinds of it name fewer, or else
// `app: $(shell find src)` would stand for `deploy`. Within a longer name they are like any unknown text.

// unset is a variable that nothing defines, unless text that was not read does. Alone, it names nothing.
const unset = taskfile.Unset

// filesTag marks a list of files that are there. Alone, it names only those.
const filesTag = "files"

func isFileList(text string) bool { return taskfile.HasTag(text, filesTag) }

// standInFor returns unknown text that is the same for the same key, so that a prerequisite finds the rule of the same name.
func (m *run) standInFor(key string, isFiles bool) string {
	if _, ok := m.standIns[key]; !ok {
		tag := "text"
		if isFiles {
			tag = filesTag
		}
		m.standIns[key] = taskfile.Tagged(tag + strconv.Itoa(len(m.standIns)))
	}
	return m.standIns[key]
}

// A name is one word of a list of targets or files. It may hold unknown text, but no choice.
type name struct {
	text string
	// unsure is set if the list may lack it.
	unsure bool
}

// names splits a list, with every option of its choices, and with its wildcards expanded.
func (m *run) names(list string) (names []name) {
	seen := map[string]bool{}
	var add func(list string, unsure bool)
	add = func(list string, unsure bool) {
		for word := range strings.FieldsSeq(list) {
			if word = strings.TrimPrefix(word, "./"); seen[word] || taskfile.IsBlank(strings.ReplaceAll(word, unset, "")) {
				continue
			}
			seen[word] = true
			if options := m.Options(word); options != nil {
				add(strings.Join(options, " "), true)
				continue
			}
			files := []string{m.withHome(word)}
			if hasWildcard(word) && !strings.Contains(word, "%") {
				if matches := strings.Fields(m.wildcard(word)); len(matches) > 0 {
					files = matches
				}
			}
			for _, file := range files {
				names = append(names, name{file, unsure})
			}
		}
	}
	if m.Spend(len(list)) {
		add(list, false)
	}
	return names
}

// targetsLike returns the other targets that a partly unknown name can stand for. The stem of a pattern is left unknown.
func (m *run) targetsLike(text string) (targets []string) {
	if m.rules[text] != nil && taskfile.IsWhollyUnknown(text) {
		return nil // the Makefile has a rule for this very text
	}
	m.Spend(4 * len(m.targets))
	for _, target := range m.targets {
		pattern := strings.Contains(target, "%")
		switch _, fits := stemOf(target, text); {
		case fits, m.isSpecial(target), !taskfile.CanBe(text, target):
		case !isFileList(text), pattern && path.Ext(target) != "", !pattern && !m.phony[target] && m.exists(target):
			targets = append(targets, strings.Replace(target, "%", taskfile.Unknown, 1))
		}
	}
	return targets
}

func hasWildcard(word string) bool { return strings.ContainsAny(word, "*?[") }

func (m *run) withHome(file string) string {
	if file == "~" || strings.HasPrefix(file, "~/") {
		return m.lookup("HOME") + file[1:]
	}
	return file
}

// wildcard returns the files that one pattern matches. Those that cannot be listed are a stand-in.
func (m *run) wildcard(pattern string) string {
	switch pattern = m.withHome(pattern); {
	case !taskfile.IsKnown(pattern) && !hasWildcard(pattern):
		return m.OneOf(pattern, "")
	case !taskfile.IsKnown(pattern):
		return m.standInFor("wildcard "+pattern, true)
	case m.survey != nil:
		return m.surveyWildcard(pattern)
	case !hasWildcard(pattern) && m.Host.Exists(pattern):
		return pattern
	case !hasWildcard(pattern):
		return ""
	}
	if _, listed := m.standIns["wildcard "+pattern]; !listed {
		files, whole := m.Host.Glob(pattern)
		slices.Sort(files)
		if !whole {
			files = append(files, m.standInFor("more of "+pattern, true))
		}
		m.standIns["wildcard "+pattern] = strings.Join(files, " ")
	}
	return m.standIns["wildcard "+pattern]
}

// glob returns the files that a pattern is known to match.
func (m *run) glob(pattern string) []string {
	return slices.DeleteFunc(strings.Fields(m.wildcard(pattern)), isFileList)
}

// exists also looks where VPATH and vpath send make.
func (m *run) exists(file string) bool {
	there, asked := m.present[file]
	if asked || !taskfile.IsKnown(file) {
		return there
	}
	m.Spend(lookCost / 4)
	there = m.Host.Exists(file)
	if !there && !path.IsAbs(file) {
		dirs := strings.Fields(strings.ReplaceAll(m.lookupDefined("VPATH")+" "+m.searchPath, ":", " "))
		there = slices.ContainsFunc(dirs, func(dir string) bool { return taskfile.IsKnown(dir) && m.Host.Exists(path.Join(dir, file)) })
	}
	m.present[file] = there
	return there
}
