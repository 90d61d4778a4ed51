package disk

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// IsBashrisk reports whether a file is a build of this program, by the line that Go puts into it to name its main package.
func (i *Inspector) IsBashrisk(file string) bool {
	const mark, largest, chunk = "path\tgithub.com/bashrisk/bashrisk/cmd/bashrisk\n", 64 << 20, 1 << 20
	if info, err := os.Stat(filepath.FromSlash(file)); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return false
	}
	program, err := os.Open(filepath.FromSlash(file))
	if err != nil {
		return false
	}
	defer program.Close()
	buffer := make([]byte, chunk+len(mark))
	for offset := int64(0); i.ctx.Err() == nil; offset += chunk {
		count, err := program.ReadAt(buffer, offset)
		if found := bytes.Contains(buffer[:count], []byte(mark)); found || err != nil {
			return found || !errors.Is(err, io.EOF)
		}
	}
	return true // a look that was cut short is no all-clear
}
