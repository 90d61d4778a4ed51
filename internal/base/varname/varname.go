// Package varname finds the names of shell variables in text that is not parsed.
package varname

import "strings"

// IsByte reports whether a name can hold a byte: a letter of ASCII, a digit or an underscore.
func IsByte(b byte) bool {
	return b == '_' || ('a' <= b|0x20 && b|0x20 <= 'z') || ('0' <= b && b <= '9')
}

// Leading returns the letters, digits, underscores and further bytes that a text starts with.
func Leading(text, further string) string {
	end := 0
	for end < len(text) && (IsByte(text[end]) || strings.IndexByte(further, text[end]) >= 0) {
		end++
	}
	return text[:end]
}
