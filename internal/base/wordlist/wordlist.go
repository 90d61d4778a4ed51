// Package wordlist searches lists that are written as one string, so that tables
// of them are constants and cost nothing at start-up.
package wordlist

import "strings"

// Has reports whether word is one of the words of a list, which spaces separate.
func Has(list, word string) bool {
	for word != "" {
		start := strings.Index(list, word)
		if start < 0 {
			return false
		}
		end := start + len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ") // or else it is several of them
		}
		_, list, _ = strings.Cut(list[start:], " ")
	}
	return false
}

// AnyIn reports whether a word of a list is part of a text.
func AnyIn(list, text string) bool {
	for word := range strings.FieldsSeq(list) {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

// HasWordOf reports whether a list has one of the runs of letters in a name, whatever their case there.
func HasWordOf(list, name string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if Has(list, word) {
			return true
		}
	}
	return false
}
