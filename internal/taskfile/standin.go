package taskfile

import (
	"strconv"
	"strings"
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
