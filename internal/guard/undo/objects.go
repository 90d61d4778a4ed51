package undo

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
)

func (s Store) objectPath(hash string) string {
	if len(hash) != 2*sha256.Size {
		return s.path("objects", "invalid") // of a damaged record
	}
	return s.path("objects", hash[:2], hash[2:])
}

// has compares the size too, since a power cut can leave a file short.
func (s Store) has(hash string, size int64) bool {
	info, err := os.Lstat(s.objectPath(hash))
	return err == nil && info.Size() == size
}

// A watched reader fails once its context has ended.
type watched struct {
	ctx context.Context
	io.Reader
}

func (w watched) Read(into []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Reader.Read(into)
}

// hashWhile copies a content, and returns its name and size.
func hashWhile(ctx context.Context, to io.Writer, from io.Reader) (hash string, size int64, err error) {
	sum := sha256.New()
	size, err = io.Copy(io.MultiWriter(sum, to), watched{ctx, from})
	return hex.EncodeToString(sum.Sum(nil)), size, err
}

func hashOf(ctx context.Context, path string) (hash string, size int64, err error) {
	file, err := os.OpenFile(path, openPlainly, 0)
	if err != nil {
		return "", 0, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() { // a device may have no end
		return "", 0, cmp.Or(err, errors.New("it is not a plain file"))
	}
	return hashWhile(ctx, io.Discard, file)
}

// keepBytes stores a content that is in memory.
func (s Store) keepBytes(data []byte) (hash string, err error) {
	sum := sha256.Sum256(data)
	if hash = hex.EncodeToString(sum[:]); s.has(hash, int64(len(data))) {
		return hash, nil
	}
	if err := s.charge(int64(len(data))); err != nil {
		return "", err
	}
	return hash, s.writeWhole(s.objectPath(hash), data)
}

// keepFile stores the content of a plain file of about some size.
func (s Store) keepFile(ctx context.Context, path string, expected int64) (hash string, size int64, err error) {
	const largestInMemory = 1 << 20
	source, err := os.OpenFile(path, openPlainly, 0)
	if err != nil {
		return "", 0, err
	}
	defer source.Close()
	if expected <= largestInMemory {
		data, err := io.ReadAll(io.LimitReader(watched{ctx, source}, expected+1))
		if err == nil {
			hash, err = s.keepBytes(data)
		}
		return hash, int64(len(data)), err
	}
	return s.keepDraft(expected, func(draft string) (string, int64, error) {
		if clone(source, draft) {
			return hashOf(ctx, draft)
		}
		return fill(ctx, draft, io.LimitReader(source, expected+1))
	})
}

// keepDraft stores what a function writes. The content is named by what was written, whatever its source holds by then.
func (s Store) keepDraft(expected int64, write func(draft string) (string, int64, error)) (hash string, size int64, err error) {
	draft := s.draftPath()
	defer os.Remove(draft)
	if err := errors.Join(s.charge(expected), os.MkdirAll(s.path("drafts"), 0o700)); err != nil {
		return "", 0, err
	}
	if hash, size, err = write(draft); err == nil && !s.has(hash, size) {
		err = publish(draft, s.objectPath(hash))
	}
	return hash, size, err
}

func fill(ctx context.Context, path string, content io.Reader) (hash string, size int64, err error) {
	file, err := create(path, os.O_WRONLY|os.O_TRUNC)
	if err != nil {
		return "", 0, err
	}
	hash, size, err = hashWhile(ctx, file, content)
	return hash, size, errors.Join(err, file.Close())
}

var errDamaged = errors.New("its saved copy is damaged")

// copyObject fails if the content is not what its name says.
func (s Store) copyObject(ctx context.Context, to io.Writer, hash string) error {
	if info, err := os.Lstat(s.objectPath(hash)); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return errors.New("its saved copy is gone")
	}
	file, err := os.OpenFile(s.objectPath(hash), openPlainly, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	actual, _, err := hashWhile(ctx, to, file)
	if err == nil && actual != hash {
		return errDamaged
	}
	return err
}
