package report

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// A quotation is a source line made fit for a terminal, and the cells in it to underline.
type quotation struct {
	line          string
	indent, width int
}

// Bytes shown before, within and after a span on a long line, and of a message.
const (
	maxBefore  = 60
	maxMarked  = 100
	maxAfter   = 60
	maxMessage = 400
)

func quotationOf(source string, span effect.Span) quotation {
	before := source[max(0, span.Start-maxBefore-1):span.Start]
	if at := strings.LastIndexByte(before, '\n'); at >= 0 {
		before = before[at+1:]
	} else if len(before) > maxBefore {
		before = "…" + strings.TrimLeftFunc(before, func(char rune) bool { return char == utf8.RuneError })
	}
	rest, _, _ := strings.Cut(source[span.Start:min(len(source), span.Start+maxMarked+maxAfter+1)], "\n")
	rest = strings.TrimSuffix(rest, "\r")
	marked := head(rest, min(span.End-span.Start, maxMarked))
	after := rest[len(marked):]
	if len(after) > maxAfter {
		after = head(after, maxAfter) + "…"
	}
	before, marked = display(before), display(marked)
	return quotation{line: before + marked + display(after), indent: cells(before), width: max(1, cells(marked))}
}

// head returns at most size bytes of text, and cuts no character in two.
func head(text string, size int) string {
	if size >= len(text) {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

func shorten(message string) string {
	if len(message) <= maxMessage {
		return message
	}
	return head(message, maxMessage) + "…"
}

func display(text string) string {
	return quote.Safe(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\t", "    "))
}

// cells returns how wide a terminal draws text.
func cells(text string) int {
	width := 0
	for _, char := range text {
		switch {
		case char < utf8.RuneSelf:
			width++
		case unicode.Is(unicode.Mn, char):
		case unicode.In(char, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana), char >= 0x1F300 && char <= 0x1FAFF:
			width += 2
		default:
			width++
		}
	}
	return width
}
