package makefile

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile"
)

const mostArguments = 32

// function expands a call. One that is not known here yields unknown text.
func (m *run) function(name, operand string) string {
	switch name {
	case "shell":
		return m.shell(m.expand(operand))
	case "error":
		m.stopped = m.stopped || !m.unsure
		return ""
	case "info", "warning":
		m.expand(operand)
		return ""
	case "eval":
		text := m.expand(operand)
		m.incomplete = m.incomplete || !taskfile.IsKnown(text) && !strings.Contains(text, "=")
		file, offset := m.file, m.offset
		m.read(file, text)
		m.file, m.offset = file, offset
		return ""
	case "if":
		return m.choose(append(splitArguments(operand, 3), "", ""))
	case "or", "and":
		last := ""
		for _, arg := range splitArguments(operand, mostArguments) {
			if last = strings.TrimSpace(m.expand(arg)); !taskfile.IsKnown(last) || (last != "") == (name == "or") {
				break
			}
		}
		return last
	case "foreach":
		return m.forEach(append(splitArguments(operand, 3), "", ""))
	case "call":
		return m.call(m.expandAll(splitArguments(operand, mostArguments)))
	case "subst", "patsubst":
		return m.textFunction(name, m.expandAll(append(splitArguments(operand, 3), "", "")[:3]))
	case "addprefix", "addsuffix", "filter", "filter-out", "findstring", "word":
		return m.textFunction(name, m.expandAll(append(splitArguments(operand, 2), "")[:2]))
	default:
		return m.textFunction(name, []string{m.expand(operand)})
	}
}

func (m *run) expandAll(args []string) []string {
	for i := range args {
		args[i] = m.expand(args[i])
	}
	return args
}

func (m *run) choose(args []string) string {
	switch condition := strings.TrimSpace(m.expand(args[0])); {
	case !taskfile.IsKnown(condition):
		return taskfile.Unknown
	case condition != "":
		return m.expand(args[1])
	default:
		return m.expand(args[2])
	}
}

func (m *run) forEach(args []string) string {
	name := strings.TrimSpace(m.expand(args[0]))
	defer m.remember(name)()
	return m.eachWord(m.expand(args[1]), func(word string) string {
		m.set(name, word)
		return m.expand(args[2])
	})
}

func (m *run) call(args []string) string {
	const usualArguments = 9 // those that an outer call may have left set
	for i := range max(len(args), usualArguments) {
		text := ""
		if i < len(args) {
			text = args[i]
		}
		defer m.bind(strconv.Itoa(i), text)()
	}
	return m.lookup(strings.TrimSpace(args[0]))
}

func (m *run) eachWord(text string, rewrite func(word string) string) string {
	var out strings.Builder
	for word := range strings.FieldsSeq(text) {
		if word = rewrite(word); !m.Spend(len(word)) || out.Len() > taskfile.MaxText {
			return taskfile.Unknown
		}
		if word != "" && out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(word)
	}
	return out.String()
}

// stemOf returns what the % of a pattern stands for in a word.
func stemOf(pattern, word string) (string, bool) {
	before, after, isPattern := strings.Cut(pattern, "%")
	if !isPattern {
		return "", pattern == word
	}
	rest, starts := strings.CutPrefix(word, before)
	stem, ends := strings.CutSuffix(rest, after)
	return stem, starts && ends
}

// textFunction applies a function to expanded arguments, of which the last is the text.
func (m *run) textFunction(name string, args []string) string {
	first, text := args[0], args[len(args)-1]
	words := strings.Fields(text)
	switch name {
	case "strip":
		return strings.Join(words, " ")
	case "addprefix":
		return m.eachWord(text, func(word string) string { return strings.TrimSpace(first) + word })
	case "addsuffix":
		return m.eachWord(text, func(word string) string { return word + strings.TrimSpace(first) })
	}
	if !taskfile.IsKnown(strings.Join(args, "")) {
		return taskfile.Unknown
	}
	switch name {
	case "subst":
		if first == "" || strings.Count(text, first)*len(args[1]) > taskfile.MaxText {
			return taskfile.Unknown
		}
		return strings.ReplaceAll(text, first, args[1])
	case "patsubst":
		return m.eachWord(text, func(word string) string {
			if stem, ok := stemOf(strings.TrimSpace(first), word); ok {
				return strings.Replace(strings.TrimSpace(args[1]), "%", stem, 1)
			}
			return word
		})
	case "filter", "filter-out":
		return m.filter(strings.Fields(first), text, name == "filter")
	case "findstring":
		if strings.Contains(text, first) {
			return first
		}
		return ""
	case "sort":
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), " ")
	case "words":
		return strconv.Itoa(len(words))
	case "firstword":
		return wordAt(words, 1)
	case "lastword":
		return wordAt(words, len(words))
	case "word":
		place, _ := strconv.Atoi(strings.TrimSpace(first))
		return wordAt(words, place)
	default:
		return m.eachWord(text, func(word string) string { return m.fileFunction(name, word) })
	}
}

func (m *run) filter(patterns []string, text string, keep bool) string {
	return m.eachWord(text, func(word string) string {
		m.Spend(8 * len(patterns))
		if slices.ContainsFunc(patterns, func(pattern string) bool { _, ok := stemOf(pattern, word); return ok }) == keep {
			return word
		}
		return ""
	})
}

func wordAt(words []string, place int) string {
	if place < 1 || place > len(words) {
		return ""
	}
	return words[place-1]
}

func (m *run) fileFunction(name, file string) string {
	dir, base := path.Split(file)
	switch {
	case name == "dir" && dir == "":
		return "./"
	case name == "dir":
		return dir
	case name == "notdir":
		return base
	case name == "basename":
		return strings.TrimSuffix(file, path.Ext(file))
	case name == "suffix":
		return path.Ext(file)
	case (name == "abspath" || name == "realpath") && path.IsAbs(file):
		return path.Clean(file)
	case name == "abspath" || name == "realpath":
		return path.Join(m.Host.Dir, file)
	case name == "wildcard" && !strings.ContainsAny(file, "*?[~"):
		if m.Host.Exists(file) {
			return file
		}
		return ""
	default:
		return taskfile.Unknown
	}
}
