package advisory

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/decode"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

const (
	maxRecordSize = 32 << 20
	longestID     = 256
	// maxExpansion is how many times its size an archive may unpack to, beyond one record. Each is packed alone, which gains far less.
	maxExpansion = 100
)

// SpareMemory has the program collect garbage early: the listing of a large archive stays in memory while it is read.
func SpareMemory() {
	const gcPercent = 20
	debug.SetGCPercent(gcPercent)
}

// AddPath reads the records in a zip archive, a JSON file, or a folder of either. It fails if it finds none, or one that is broken.
func (b *Builder) AddPath(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	before := b.Read
	if info.IsDir() {
		err = b.addFolder(ctx, path)
	} else {
		err = b.addFile(ctx, path)
	}
	if err == nil && b.Read == before {
		return fmt.Errorf("%s holds no OSV record", path)
	}
	return err
}

func hasEnding(name, ending string) bool { return strings.EqualFold(filepath.Ext(name), ending) }

// isHidden is true of .git, and of what macOS adds to an archive.
func isHidden(name string) bool { return strings.HasPrefix(name, ".") && name != "." && name != ".." }

func (b *Builder) addFolder(ctx context.Context, folder string) error {
	root := folder + string(filepath.Separator) // so that a link to a folder is followed
	return filepath.WalkDir(root, func(path string, found fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
			return err
		case isHidden(found.Name()) && found.IsDir():
			return fs.SkipDir
		case isHidden(found.Name()) || found.IsDir() || !hasEnding(path, ".json") && !hasEnding(path, ".zip"):
			return nil
		default:
			return b.addFile(ctx, path)
		}
	})
}

func (b *Builder) addFile(ctx context.Context, path string) error {
	file, err := textfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if hasEnding(path, ".json") {
		err = b.addRecord(ctx, file)
	} else {
		err = b.AddArchive(ctx, file)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// AddArchive reads the records in a zip archive.
func (b *Builder) AddArchive(ctx context.Context, file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(file, info.Size())
	if err != nil {
		return fmt.Errorf("is not a whole zip archive: %w", err)
	}
	members := slices.DeleteFunc(archive.File, func(member *zip.File) bool {
		return !hasEnding(member.Name, ".json") || slices.ContainsFunc(strings.Split(member.Name, "/"), isHidden)
	})
	// The reader holds each member to the size that the listing gives.
	left := uint64(maxRecordSize + maxExpansion*info.Size())
	for _, member := range members {
		if member.UncompressedSize64 > left {
			return fmt.Errorf("unpacks to more than %d times its size", maxExpansion)
		}
		left -= member.UncompressedSize64
	}
	for i, member := range members {
		members[i] = nil // the listing shrinks as the entries grow
		in, err := member.Open()
		if err == nil {
			err = errors.Join(b.addRecord(ctx, in), in.Close())
		}
		if err != nil {
			return fmt.Errorf("%s: %w", member.Name, err)
		}
	}
	return nil
}

func (b *Builder) addRecord(ctx context.Context, in io.Reader) error {
	data, err := textfile.Read(in, maxRecordSize)
	if err := errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	var r record
	if err := decode.JSON(data, &r); err != nil {
		return fmt.Errorf("is not an OSV record: %w", err)
	}
	if r.ID == "" || len(r.ID) > longestID {
		return fmt.Errorf("is not an OSV record: it has no id of 1 to %d bytes", longestID)
	}
	b.add(&r)
	return nil
}
