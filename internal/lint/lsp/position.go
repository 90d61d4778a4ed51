package lsp

import (
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// The protocol counts lines from 0, and columns in UTF-16 units.

func rangeOf(text string, span effect.Span) protocol.Range {
	return protocol.Range{Start: positionOf(text[:span.Start]), End: positionOf(text[:span.End])}
}

// A line ends in LF, CRLF or CR.
func positionOf(before string) protocol.Position {
	endings := strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	line := before[strings.LastIndexAny(before, "\r\n")+1:]
	return protocol.Position{Line: uint32(endings), Character: uint32(len(utf16.Encode([]rune(line))))}
}

func offsetOf(text string, position protocol.Position) int {
	var at protocol.Position
	for offset, char := range text {
		endsLine := char == '\n' || char == '\r'
		switch {
		case at.Line == position.Line && (at.Character >= position.Character || endsLine):
			return offset
		case !endsLine:
			at.Character += uint32(utf16.RuneLen(char))
		case !strings.HasPrefix(text[offset:], "\r\n"):
			at = protocol.Position{Line: at.Line + 1}
		}
	}
	return len(text)
}
