package advisory

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

// A Builder gathers records for a new index. Nothing on the disk changes before Write. The zero Builder is empty.
type Builder struct {
	// Read counts the records that were read, and Unusable those that matter but of which a package had to be left out.
	Read, Unusable int

	// records has the latest edition of each id. A withdrawn one is there too, so that it outweighs an earlier.
	records map[string]edition
	entries []encoded
	newest  int64
}

type edition struct {
	modified int64
	number   uint32
	kind     Kind
}

// encoded is an entry of the edition with that number.
type encoded struct {
	hash, number uint32
	data         string
}

func (b *Builder) add(r *record) {
	b.Read++
	next := edition{number: uint32(b.Read)}
	if modified, err := time.Parse(time.RFC3339, r.Modified); err == nil {
		next.modified = modified.Unix()
	}
	known, isKnown := b.records[r.ID]
	if isKnown && (known.modified > next.modified || known.modified == next.modified && known.kind == 0) {
		return
	}
	entries, hasUnusable := r.entries()
	if hasUnusable {
		b.Unusable++
	}
	b.newest = max(b.newest, next.modified)
	b.put(r.ID, next, entries...)
}

func (b *Builder) put(id string, ed edition, entries ...entry) {
	for _, en := range entries {
		ed.kind = max(ed.kind, en.kind)
		b.entries = append(b.entries, encoded{hashOf(en.key), ed.number, string(en.encode())})
	}
	if b.records == nil {
		b.records = map[string]edition{}
	}
	b.records[id] = ed
}

// Keep adds the records of an index, except those that have been read anew. It comes after all reading.
func (b *Builder) Keep(path string) error {
	x, err := open(path)
	if errors.Is(err, ErrNoIndex) {
		return nil
	} else if err != nil {
		return err
	}
	defer x.file.Close()
	b.newest = max(b.newest, x.Newest)
	return x.each(func(en entry) {
		if known := b.records[en.id]; known.number == 0 {
			b.put(en.id, known, en)
		}
	})
}

// Write puts the index in the place of any other, in one step. The Builder is spent afterwards.
func (b *Builder) Write(path string, now time.Time) (Summary, error) {
	const perBucket = 8
	h := header{Version: formatVersion, Built: now.Unix(), Newest: b.newest}
	isLatest := make([]bool, b.Read+1)
	for _, ed := range b.records {
		isLatest[ed.number] = true
		switch ed.kind {
		case Malware:
			h.Malware++
		case Critical:
			h.Critical++
		}
	}
	entries := slices.DeleteFunc(b.entries, func(en encoded) bool { return !isLatest[en.number] })
	b.records, b.entries = nil, nil

	h.Buckets = uint32(len(entries)/perBucket + 1)
	slices.SortFunc(entries, func(x, y encoded) int {
		return cmp.Or(cmp.Compare(x.hash%h.Buckets, y.hash%h.Buckets), cmp.Compare(x.data, y.data))
	})
	bucketsStart := tableStart + int(h.Buckets+1)*wordSize
	size := int64(bucketsStart) + int64(h.Buckets)*wordSize
	for _, en := range entries {
		size += int64(len(en.data))
	}
	if size > math.MaxInt32 {
		return Summary{}, errors.New("the index would be larger than 2 GiB")
	}
	h.Size = uint32(size)

	data, err := binary.Append(append(make([]byte, 0, size), magic...), binary.LittleEndian, h)
	if err != nil {
		return Summary{}, err
	}
	data = seal(data, 0, 0)[:bucketsStart]
	binary.LittleEndian.PutUint32(data[bucketsStart-wordSize:], h.Size)
	for bucket := range h.Buckets {
		start := len(data)
		binary.LittleEndian.PutUint32(data[tableStart+int(bucket)*wordSize:], uint32(start))
		for ; len(entries) > 0 && entries[0].hash%h.Buckets == bucket; entries = entries[1:] {
			data = append(data, entries[0].data...)
		}
		data = seal(data, start, bucket)
	}
	return h.summary(), textfile.Replace(path, data, 0o600)
}

// Report says what has been read, and what the index that was written holds.
func (b *Builder) Report(written Summary) string {
	text := fmt.Sprintf("records read: %d\nin the index: %d of malware, %d critical", b.Read, written.Malware, written.Critical)
	if b.Unusable > 0 {
		text += fmt.Sprintf("\nleft out in whole or part, for another ecosystem or an unclear name or version: %d", b.Unusable)
	}
	return text
}
