package advisory

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
)

// ErrNoIndex says that no index has been made.
var ErrNoIndex = errors.New("there is no index of advisories")

// An index is an open file. It stays the same when another takes its place.
type index struct {
	header
	file *os.File
	// table holds the offsets, once reading them at once is cheaper. buffer holds what was read last.
	table, buffer []byte
	lookups       int
}

// A Summary describes an index.
type Summary struct {
	// Malware and Critical count records.
	Malware, Critical int
	// Built is when it was written, and Newest when the latest of its records was modified; zero if none says.
	Built, Newest time.Time
}

func (h header) summary() Summary {
	s := Summary{Malware: int(h.Malware), Critical: int(h.Critical), Built: time.Unix(h.Built, 0)}
	if h.Newest != 0 {
		s.Newest = time.Unix(h.Newest, 0)
	}
	return s
}

// Describe says what an index holds and how old it is.
func (s Summary) Describe(now time.Time) string {
	text := fmt.Sprintf("%d of malware and %d critical, indexed %s", s.Malware, s.Critical, ago(now.Sub(s.Built)))
	if !s.Newest.IsZero() {
		text += "; the newest record is of " + s.Newest.UTC().Format(time.DateOnly)
	}
	return text
}

func ago(age time.Duration) string {
	switch hours := int(age.Hours()); {
	case hours < 1:
		return "less than an hour ago"
	case hours < 2:
		return "1 hour ago"
	case hours < 48:
		return fmt.Sprintf("%d hours ago", hours)
	default:
		return fmt.Sprintf("%d days ago", hours/24)
	}
}

// Verify reads all of an index, and describes it.
func Verify(path string) (Summary, error) {
	x, err := open(path)
	if err != nil {
		return Summary{}, err
	}
	defer x.file.Close()
	return x.summary(), x.each(func(entry) {})
}

func unreadable(path string, cause error) error {
	if inner, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = inner.Err
	}
	return fmt.Errorf("the index of advisories, %s, cannot be read: %w", path, cause)
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func open(path string) (*index, error) {
	if _, err := os.Lstat(path); isAbsent(err) {
		return nil, ErrNoIndex
	}
	// Opening a named pipe would otherwise wait for ever.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, unreadable(path, err)
	}
	x := &index{file: file}
	if err := x.readHeader(); err != nil {
		return nil, errors.Join(unreadable(path, err), file.Close())
	}
	return x, nil
}

func (x *index) readHeader() error {
	data, err := x.read(0, tableStart)
	if err != nil {
		return err
	}
	if string(data[:len(magic)]) != magic {
		return errDamaged
	}
	if version := binary.LittleEndian.Uint32(data[len(magic):]); version != formatVersion {
		return fmt.Errorf("it has format %d, and this release reads format %d", version, formatVersion)
	}
	if data, err = unseal(data, 0); err != nil {
		return err
	}
	if _, err := binary.Decode(data[len(magic):], binary.LittleEndian, &x.header); err != nil {
		return err
	}
	info, err := x.file.Stat()
	if err == nil && (info.Size() != int64(x.Size) || x.Buckets == 0 || x.Buckets > x.Size/wordSize) {
		return errDamaged
	}
	return err
}

func (x *index) read(offset int64, size int) ([]byte, error) {
	x.buffer = slices.Grow(x.buffer[:0], size)
	data := x.buffer[:size]
	_, err := x.file.ReadAt(data, offset)
	if errors.Is(err, io.EOF) {
		err = errDamaged
	}
	return data, err
}

// offsets returns those of a bucket and of the next.
func (x *index) offsets(bucket uint32) ([]byte, error) {
	const fewLookups = 64
	if x.lookups++; x.lookups <= fewLookups {
		return x.read(int64(tableStart)+int64(bucket)*wordSize, 2*wordSize)
	}
	if x.table == nil {
		table, err := x.read(int64(tableStart), int(x.Buckets+1)*wordSize)
		if err != nil {
			return nil, err
		}
		x.table, x.buffer = table, nil
	}
	return x.table[bucket*wordSize:], nil
}

// scan visits the entries of a bucket whose keys are wanted.
func (x *index) scan(bucket uint32, wanted func(key []byte) bool, visit func(entry)) error {
	data, err := x.offsets(bucket)
	if err != nil {
		return err
	}
	start, end := binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[wordSize:])
	if start > end || end > x.Size {
		return errDamaged
	}
	if data, err = x.read(int64(start), int(end-start)); err != nil {
		return err
	}
	var d decoder
	for d.data, d.err = unseal(data, bucket); len(d.data) > 0; {
		if key, body := d.bytes(), d.bytes(); wanted(key) {
			en, err := decodeEntry(key, body)
			if err != nil {
				return err
			}
			visit(en)
		}
	}
	return d.err
}

func (x *index) lookup(key string) (entries []entry, err error) {
	isKey := func(other []byte) bool { return string(other) == key }
	if err := x.scan(hashOf(key)%x.Buckets, isKey, func(en entry) { entries = append(entries, en) }); err != nil {
		return nil, unreadable(x.file.Name(), err)
	}
	return entries, nil
}

func (x *index) each(visit func(entry)) error {
	for bucket := range x.Buckets {
		if err := x.scan(bucket, func([]byte) bool { return true }, visit); err != nil {
			return unreadable(x.file.Name(), err)
		}
	}
	return nil
}

// IsIn reports whether an index has a record of the ecosystem that can be read.
func (e *Ecosystem) IsIn(path string) (found bool) {
	x, err := open(path)
	if err != nil {
		return false
	}
	defer x.file.Close()
	_ = x.each(func(en entry) { found = found || strings.HasPrefix(en.key, e.key("")) }) // what is damaged is lost already
	return found
}
