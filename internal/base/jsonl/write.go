package jsonl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/bashrisk/bashrisk/internal/base/quote"
)

// Write writes a document as one line, in one Write, with nothing in it that a terminal would act on.
func Write[Document any](w io.Writer, document Document) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		return err
	}
	line := make([]byte, 0, encoded.Len())
	for _, char := range encoded.String() {
		if char >= '\x7f' && quote.IsUnsafe(char) {
			line = fmt.Appendf(line, `\u%04x`, char)
		} else {
			line = utf8.AppendRune(line, char)
		}
	}
	_, err := w.Write(line)
	return err
}
