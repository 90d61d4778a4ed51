package lint

import (
	"errors"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/lint/scripts"
)

// Save puts new text in the place of the old in a file, in the file's encoding and with whatever follows the script.
func Save(path, old, text string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	whole := scripts.Decode(data)
	if strings.HasPrefix(whole, text) && !strings.HasPrefix(old, text) {
		return nil // it has been fixed under another of its names
	}
	rest, unchanged := strings.CutPrefix(whole, old)
	if !unchanged {
		return errors.New(path + ": changed while it was being fixed")
	}
	content := []byte(text + rest)
	if whole != string(data) {
		order := unicode.LittleEndian
		if data[0] == 0xFE {
			order = unicode.BigEndian
		}
		if content, err = unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().Bytes(content); err != nil {
			return err
		}
	}
	return textfile.Replace(path, content, 0o644)
}
