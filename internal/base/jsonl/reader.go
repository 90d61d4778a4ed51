// Package jsonl reads JSON objects, one to a line, however the file was saved.
package jsonl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

// A Line is one that is not blank.
type Line struct {
	// Number counts from 1.
	Number int
	// Object holds the fields. For a broken line, they are those before the break.
	Object Object
	// Err is why the line is broken.
	Err error
}

// Lines yields each line as soon as it is read, and last the error that ends the input early, if there is one.
// A line of more than limit bytes is broken.
func Lines(in io.Reader, limit int) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		r := &reader{in: bufio.NewReaderSize(textfile.Decoded(in), 64<<10), limit: limit}
		for number := 1; ; number++ {
			text, whole, err := r.next()
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(Line{}, err)
				}
				return
			}
			// Files that were joined have a byte order mark each.
			text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF")))
			if len(text) == 0 && whole {
				continue
			}
			line := Line{Number: number}
			line.Object, line.Err = parse(text)
			if !whole {
				line.Err = fmt.Errorf("longer than %d MiB", limit>>20)
			}
			if !yield(line, nil) {
				return
			}
		}
	}
}

type reader struct {
	in    *bufio.Reader
	limit int
	line  bytes.Buffer
	// rest is what is left of lines that end in CR alone, which all come as one.
	rest []byte
}

// next returns a line, or the start of one that is past the limit.
func (r *reader) next() (line []byte, whole bool, err error) {
	if len(r.rest) == 0 {
		line, whole, err = r.untilNewline()
		if !whole || !bytes.Contains(line, []byte("\r{")) || json.Valid(line) {
			return line, whole, err
		}
		r.rest = line
	}
	line, r.rest, _ = bytes.Cut(r.rest, []byte("\r"))
	return line, true, nil
}

func (r *reader) untilNewline() (line []byte, whole bool, err error) {
	r.line.Reset()
	whole = true
	for {
		piece, err := r.in.ReadSlice('\n')
		whole = whole && r.line.Len()+len(piece) <= r.limit
		if whole {
			r.line.Write(piece)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err == nil, errors.Is(err, io.EOF) && r.line.Len() > 0:
			return r.line.Bytes(), whole, nil
		default:
			return nil, false, err
		}
	}
}
