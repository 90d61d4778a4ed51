//go:build unix

package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func newPipe(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAPipeWithoutAWriterIsRefused(t *testing.T) {
	if _, err := Open(newPipe(t)); !errors.Is(err, errNoWriter) {
		t.Errorf("got %v", err)
	}
}

func TestAPipeWithAWriterIsRead(t *testing.T) {
	path := newPipe(t)
	written := make(chan error, 1)
	go func() { written <- os.WriteFile(path, []byte("\uFEFFa\r\nb"), 0o600) }()
	file, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if text, err := Read(file, 10); string(text) != "a\nb" || errors.Join(err, <-written) != nil {
		t.Errorf("got %q, %v", text, err)
	}
}
