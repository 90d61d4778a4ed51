package makefile

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile"
)

// textFunction applies a function to expanded arguments, of which the last is the text.
// It keeps what is known of a list, since a name that is wholly unknown can stand for every target.
func (m *run) textFunction(name string, args []string) string {
	others, text := args[:len(args)-1], args[len(args)-1]
	words := strings.Fields(text)
	if m.survey != nil {
		// An empty variable is no word and no pattern. It keeps its name only where nothing else is left.
		if words = slices.DeleteFunc(words, taskfile.IsBlank); len(words) == 0 && name != "words" {
			return strings.TrimSpace(text)
		}
		if len(others) > 0 && !strings.HasPrefix(name, "add") {
			args[0] = taskfile.WithoutEmpty(args[0])
		}
		if name != "subst" {
			text = strings.Join(words, " ")
			args[len(others)] = text
		}
	}
	switch name {
	case "strip":
		return strings.Join(words, " ")
	case "sort":
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), " ")
	case "addprefix", "addsuffix", "patsubst", "filter", "filter-out",
		"dir", "notdir", "basename", "suffix", "abspath", "realpath", "wildcard":
		return m.mapWords(name, others, text)
	case "subst":
		return m.subst(args[0], args[1], text)
	}
	if all := strings.Join(args, ","); !taskfile.IsKnown(all) {
		return m.pickUnknown(name, all, words)
	}
	number := func(i int) int {
		n, _ := strconv.Atoi(strings.TrimSpace(args[i]))
		return n
	}
	switch name {
	case "findstring":
		if strings.Contains(text, args[0]) {
			return args[0]
		}
		return ""
	case "words":
		return strconv.Itoa(len(words))
	case "firstword":
		return wordAt(words, 1)
	case "lastword":
		return wordAt(words, len(words))
	case "word":
		return wordAt(words, number(0))
	case "wordlist":
		end := min(max(number(1), 0), len(words))
		return strings.Join(words[min(max(number(0), 1)-1, end):end], " ")
	case "join":
		firsts := strings.Fields(args[0])
		pairs := make([]string, max(len(firsts), len(words)))
		for i := range pairs {
			pairs[i] = wordAt(firsts, i+1) + wordAt(words, i+1)
		}
		return strings.Join(pairs, " ")
	default:
		return taskfile.Unknown
	}
}

// pickUnknown is for a function of a whole list that is partly unknown.
func (m *run) pickUnknown(name, args string, words []string) string {
	switch {
	case name == "firstword" && isFilled(words[0]) == yes:
		return words[0]
	case name == "lastword" && isFilled(words[len(words)-1]) == yes:
		return words[len(words)-1]
	case name == "firstword" || name == "lastword" || name == "word" || name == "wordlist":
		return m.OneOf(append(words, unset)...)
	default:
		return m.standInFor(name+" "+args, false)
	}
}

func (m *run) subst(from, to, text string) string {
	switch {
	case from == "":
		return text + to
	case !m.Fits(strings.Count(text, from) * len(to)):
		return taskfile.Unknown
	case taskfile.IsKnown(from + text):
		return strings.ReplaceAll(text, from, to)
	case !taskfile.IsKnown(from) || strings.ContainsAny(from, " \t\n"):
		return m.standInFor("subst "+from+","+to+","+text, isFileList(text) || text == unset)
	default:
		return m.mapWords("subst", []string{from, to}, text)
	}
}

// eachWord rewrites a list. A word that holds a choice gives a choice; done remembers those, since they share their options.
func (m *run) eachWord(text string, done map[string]string, rewrite func(word string) string) string {
	defer m.Leave()
	if !m.Enter() {
		return taskfile.Unknown
	}
	var out strings.Builder
	for word := range strings.FieldsSeq(text) {
		result, seen := done[word]
		if options := m.Options(word); taskfile.IsBlank(word) {
			result = word
		} else if options == nil {
			result = rewrite(word)
		} else if !seen {
			if m.survey != nil {
				options = m.variants(word)
			}
			restore := m.suppose(true)
			for i, option := range options {
				options[i] = m.eachWord(option, done, rewrite)
			}
			restore()
			result = m.OneOf(options...)
			done[word] = result
		}
		if !m.Spend(len(result)) || !m.Fits(out.Len()) {
			return taskfile.Unknown
		}
		if result != "" && out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(result)
	}
	return out.String()
}

// mapWords applies a function that takes each word by itself.
func (m *run) mapWords(name string, args []string, text string) string {
	if name == "filter" || name == "filter-out" {
		return m.filter(args[0], text, name == "filter")
	}
	return m.eachWord(text, map[string]string{}, func(word string) string {
		switch {
		case word == unset:
			return unset
		case name == "addprefix":
			return strings.TrimSpace(args[0]) + word
		case name == "addsuffix":
			return word + strings.TrimSpace(args[0])
		case name == "wildcard":
			return m.wildcard(word)
		case name == "patsubst":
			return m.patsubst(strings.TrimSpace(args[0]), strings.TrimSpace(args[1]), word)
		case name == "subst":
			parts := taskfile.KnownParts(word)
			for i := range parts {
				parts[i] = strings.ReplaceAll(parts[i], args[0], args[1])
			}
			return strings.Join(parts, m.derived("subst "+args[0]+","+args[1], word))
		default:
			return m.fileFunction(name, word)
		}
	})
}

// derived stands for what a function makes of the unknown text in a word. A piece of a longer name is not taken for a task.
func (m *run) derived(function, word string) string {
	return m.standInFor(function+" "+word, isFileList(word) || !taskfile.IsWhollyUnknown(word))
}

// patsubst takes a word that can fit for one that does, since such a list is written to.
func (m *run) patsubst(from, to, word string) string {
	stem, fits := stemOf(from, word)
	if !fits && !taskfile.IsKnown(word+from) && canFit(from, word) {
		stem, fits = m.derived("stem "+from, word), true
		if taskfile.IsKnown(word) {
			return m.OneOf(word, strings.Replace(to, "%", stem, 1))
		}
	}
	if !fits {
		return word
	}
	return strings.Replace(to, "%", stem, 1)
}

// canFit reports whether a pattern and a word, of which one is partly unknown, have a start and an end in common.
func canFit(pattern, word string) bool {
	a, b := taskfile.KnownParts(strings.Replace(pattern, "%", taskfile.Unknown, 1)), taskfile.KnownParts(word)
	if len(a) == 1 || len(b) == 1 {
		return taskfile.CanBe(word, pattern) || taskfile.CanBe(strings.Replace(pattern, "%", taskfile.Unknown, 1), word)
	}
	endA, endB := a[len(a)-1], b[len(b)-1]
	return (strings.HasPrefix(a[0], b[0]) || strings.HasPrefix(b[0], a[0])) && (strings.HasSuffix(endA, endB) || strings.HasSuffix(endB, endA))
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

func (m *run) filter(list, text string, keep bool) string {
	patterns := strings.Fields(list)
	return m.eachWord(text, map[string]string{}, func(word string) string {
		m.Spend(2 * len(patterns))
		fits := no
		for _, pattern := range patterns {
			if _, ok := stemOf(pattern, word); ok {
				fits = yes
			} else if !taskfile.IsKnown(word+pattern) && canFit(pattern, word) {
				fits = max(fits, maybe)
			}
		}
		switch {
		case fits == maybe && keep && taskfile.IsWhollyUnknown(word) && taskfile.IsKnown(list):
			// What is kept is of the patterns.
			return m.OneOf(strings.ReplaceAll(list, "%", m.derived("filter "+list, word)), "")
		case fits == maybe && taskfile.IsWhollyUnknown(word):
			return word
		case fits == maybe:
			return m.OneOf(word, "")
		case (fits == yes) == keep:
			return word
		default:
			return ""
		}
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
	start, _ := taskfile.KnownStart(file)
	switch {
	case (name == "abspath" || name == "realpath") && start == "":
		return m.derived(name, file)
	case (name == "abspath" || name == "realpath") && path.IsAbs(file):
		return path.Clean(file)
	case name == "abspath" || name == "realpath":
		return path.Join(m.Host.Dir, file)
	case name == "basename" && taskfile.IsKnown(path.Ext(file)) && path.Ext(file) != "":
		return strings.TrimSuffix(file, path.Ext(file))
	case !taskfile.IsKnown(base):
		return m.derived(name, file)
	case name == "dir" && dir == "":
		return "./"
	case name == "dir":
		return dir
	case name == "notdir":
		return base
	case name == "suffix":
		return path.Ext(file)
	default:
		return file
	}
}
