// Package textfile reads text however it was saved.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decoded returns a reader of UTF-8 without a byte order mark. It also reads UTF-16, which is what PowerShell redirects to.
func Decoded(in io.Reader) io.Reader {
	return transform.NewReader(in, unicode.BOMOverride(encoding.Nop.NewDecoder()))
}

// Read returns all of a text as UTF-8 with LF line endings, or an error if it has more than limit bytes.
func Read(in io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(in, int64(limit)+1))
	// The decoder's buffers are dear for the hook, and few texts start with a byte order mark.
	if err == nil && len(data) > 0 && data[0] >= utf8.RuneSelf {
		data, err = io.ReadAll(io.LimitReader(Decoded(io.MultiReader(bytes.NewReader(data), in)), int64(limit)+1))
	}
	switch {
	case err != nil:
		return nil, err
	case len(data) > limit:
		return nil, fmt.Errorf("larger than %d MiB", limit>>20)
	case !bytes.Contains(data, []byte("\n")):
		return bytes.ReplaceAll(data, []byte("\r"), []byte("\n")), nil
	default:
		return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), nil
	}
}
