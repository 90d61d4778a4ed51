package parse

import (
	"fmt"
	"io"
)

// MaxTokens bounds the size of the tree. A token is a word, an expansion or an operator.
const MaxTokens = 1_000_000

type limitError struct {
	message string
	offset  int
}

func (e *limitError) Error() string { return e.message }

// guardedReader stops the parser from within: the parser has no limit on
// size, but asks for its input a kilobyte at a time.
type guardedReader struct {
	text    string
	offset  int
	tokens  int
	inWord  bool
	stopped *limitError
}

func (r *guardedReader) Read(buffer []byte) (int, error) {
	if r.offset == len(r.text) {
		return 0, io.EOF
	}
	if r.stopped == nil && r.tokens > MaxTokens {
		r.stopped = &limitError{fmt.Sprintf("more than %d words and operators", MaxTokens), r.offset}
	}
	if r.stopped != nil {
		return 0, r.stopped
	}
	n := copy(buffer, r.text[r.offset:])
	r.offset += n
	if len(r.text) > MaxTokens {
		r.count(buffer[:n])
	}
	return n, nil
}

func (r *guardedReader) count(chunk []byte) {
	for _, char := range chunk {
		switch char {
		case ' ', '\t':
			r.inWord = false
		case '\n', ';', '&', '|', '<', '>', '(', '`', '$', '"', '\'', '+', '*', ',':
			r.tokens++
			r.inWord = false
		default:
			if !r.inWord {
				r.tokens++
			}
			r.inWord = true
		}
	}
}
