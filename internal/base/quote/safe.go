package quote

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsUnsafe reports whether a character could move the cursor, restyle or reorder what a terminal shows.
func IsUnsafe(char rune) bool {
	return unicode.IsControl(char) || unicode.Is(unicode.Bidi_Control, char) || char == '\u2028' || char == '\u2029' || char == '\uFEFF'
}

// Safe returns text with each control character and invalid byte spelled as an escape.
func Safe(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, IsUnsafe) {
		return text
	}
	var safe strings.Builder
	for len(text) > 0 {
		char, size := utf8.DecodeRuneInString(text)
		switch at := strings.IndexRune("\n\r\t", char); {
		case at >= 0:
			safe.WriteString(`\` + "nrt"[at:at+1])
		case size == 1 && (char == utf8.RuneError || IsUnsafe(char)):
			fmt.Fprintf(&safe, `\x%02x`, text[0])
		case IsUnsafe(char):
			fmt.Fprintf(&safe, `\u%04x`, char)
		default:
			safe.WriteRune(char)
		}
		text = text[size:]
	}
	return safe.String()
}
