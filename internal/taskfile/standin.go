package taskfile

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bashrisk/bashrisk/internal/base/varname"
)

// Text that is not known is written as a stand-in: a mark, which no file of code holds, and a shell variable.
// A stand-in has no blank, so it passes through a task runner's functions as a word or a part of one.
const (
	mark         = "\x00"
	unknownStart = mark + "${unknown"
)

// Unknown stands for text that only run time can tell.
const Unknown = unknownStart + "}"

// Unset is unknown text that is most likely empty.
const Unset = unknownStart + "_unset}"

// Tagged is like Unknown, and can be told from other unknown text. The tag is letters and digits.
func Tagged(tag string) string { return unknownStart + "_" + tag + "}" }

// HasTag reports whether text is just one stand-in, whose tag starts so.
func HasTag(text, start string) bool {
	return strings.HasPrefix(text, unknownStart+"_"+start) && strings.IndexByte(text, '}') == len(text)-1
}

// Variable stands for the value of a variable that the shell will have too.
func Variable(name string) string { return mark + "${" + name + "}" }

// The stand-ins of a survey, which keep the name of their variable for messages.
const (
	emptyStart = unknownStart + "_empty_"
	wordStart  = unknownStart + "_word_"
)

// Empty stands for a variable that is empty unless the caller sets it.
func Empty(name string) string { return emptyStart + ShellName(name) + "}" }

// Word stands for a value that is not known, and is taken to be set.
func Word(name string) string { return wordStart + ShellName(name) + "}" }

// ShellName returns a variable's name with an underscore for each character that the shell does not allow.
func ShellName(name string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && varname.IsByte(byte(r)) {
			return r
		}
		return '_'
	}, name)
}

// ReplaceEmpty returns text with a replacement for each Empty.
func ReplaceEmpty(text string, replacement func(name string) string) string {
	if !strings.Contains(text, emptyStart) {
		return text
	}
	pieces := strings.Split(text, emptyStart)
	for i := 1; i < len(pieces); i++ {
		name, rest, _ := strings.Cut(pieces[i], "}")
		pieces[i] = replacement(name) + rest
	}
	return strings.Join(pieces, "")
}

// WithoutEmpty returns text as it is when the caller sets nothing.
func WithoutEmpty(text string) string { return ReplaceEmpty(text, func(string) string { return "" }) }

// IsBlank reports whether text has only blanks when the caller sets nothing.
func IsBlank(text string) bool {
	text = strings.TrimSpace(text)
	return text == "" || strings.HasPrefix(text, emptyStart) && strings.TrimSpace(WithoutEmpty(text)) == ""
}

// CutEmpty returns text without the Empty that it starts with, and whether there is one.
func CutEmpty(text string) (rest string, found bool) {
	if !strings.HasPrefix(text, emptyStart) {
		return text, false
	}
	return text[len(standInAt(text)):], true
}

// EmptyNames returns the variable of each Empty in text.
func EmptyNames(text string) (names []string) {
	ReplaceEmpty(text, func(name string) string {
		names = append(names, name)
		return ""
	})
	return names
}

// IsKnown reports whether text is free of stand-ins.
func IsKnown(text string) bool { return !strings.Contains(text, mark) }

// KnownStart returns the text before the first stand-in, and whether that is all of it.
func KnownStart(text string) (string, bool) {
	start, _, cut := strings.Cut(text, mark)
	return start, !cut
}

// KnownParts returns the texts around the stand-ins, which are one more than those.
func KnownParts(text string) []string {
	parts := strings.Split(text, mark)
	for i := 1; i < len(parts); i++ {
		_, parts[i], _ = strings.Cut(parts[i], "}")
	}
	return parts
}

// IsWhollyUnknown reports whether text is nothing but stand-ins.
func IsWhollyUnknown(text string) bool {
	return strings.HasPrefix(text, mark) && strings.Join(KnownParts(text), "") == ""
}

// CanBe reports whether the stand-ins of text can be filled in so that it is name.
func CanBe(text, name string) bool {
	parts := KnownParts(text)
	last := len(parts) - 1
	if last == 0 {
		return text == name
	}
	name, fits := strings.CutPrefix(name, parts[0])
	for i := 1; fits && i < last; i++ {
		_, name, fits = strings.Cut(name, parts[i])
	}
	return fits && strings.HasSuffix(name, parts[last])
}

// Code returns text as shell code, in which each unknown text is a variable of its own.
func Code(text string) string {
	var code strings.Builder
	for i, piece := range strings.Split(text, unknownStart) {
		if i > 0 {
			code.WriteString("${unknown_" + strconv.Itoa(i) + "}")
			_, piece, _ = strings.Cut(piece, "}")
		}
		code.WriteString(strings.ReplaceAll(piece, mark, ""))
	}
	return code.String()
}

// Shown returns text for a message, with … for what is not known.
func Shown(text string) string { return strings.Join(KnownParts(text), "…") }
