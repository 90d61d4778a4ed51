package advisory

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
)

// An index is a hash table in one file, so that a lookup takes two small reads:
//
//	magic, header, the header's checksum
//	the offset of each bucket, and that of the file's end
//	the buckets: each its entries, and their checksum
//
// Numbers are little-endian. A bucket's checksum starts from its number, so a damaged offset is noticed too.
const (
	magic         = "bashrisk advisories\n"
	formatVersion = 1
	wordSize      = 4
	headerSize    = 36
	tableStart    = len(magic) + headerSize + wordSize
)

type header struct {
	Version, Buckets, Size uint32
	Malware, Critical      uint32
	// Built and Newest are in Unix seconds.
	Built, Newest int64
}

var errDamaged = errors.New("it is damaged")

func hashOf(key string) uint32 { return crc32.ChecksumIEEE([]byte(key)) }

func checksum(seed uint32, data []byte) uint32 { return crc32.Update(seed+1, crc32.IEEETable, data) }

// seal ends the part of data that begins at start with its checksum.
func seal(data []byte, start int, seed uint32) []byte {
	return binary.LittleEndian.AppendUint32(data, checksum(seed, data[start:]))
}

func unseal(data []byte, seed uint32) ([]byte, error) {
	end := len(data) - wordSize
	if end < 0 || binary.LittleEndian.Uint32(data[end:]) != checksum(seed, data[:end]) {
		return nil, errDamaged
	}
	return data[:end], nil
}

func appendText(data []byte, text string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}

// encode writes the key and then the rest, each with its length, so that a lookup can pass over other packages.
func (en *entry) encode() []byte {
	body := appendText([]byte{byte(en.kind)}, en.id)
	body = binary.AppendUvarint(body, uint64(len(en.versions)))
	for _, version := range en.versions {
		body = appendText(body, version)
	}
	for _, s := range en.spans {
		holdsEnd := byte(0)
		if s.holdsEnd {
			holdsEnd = 1
		}
		body = append(appendText(appendText(body, s.from), s.to), holdsEnd)
	}
	return appendText(appendText(nil, en.key), string(body))
}

// A decoder reads until its data ends. After a fault it has none left.
type decoder struct {
	data []byte
	err  error
}

func (d *decoder) number() uint64 {
	number, size := binary.Uvarint(d.data)
	if size <= 0 {
		d.data, d.err = nil, errDamaged
		return 0
	}
	d.data = d.data[size:]
	return number
}

func (d *decoder) bytes() (part []byte) {
	if size := d.number(); size > uint64(len(d.data)) {
		d.data, d.err = nil, errDamaged
	} else {
		part, d.data = d.data[:size], d.data[size:]
	}
	return part
}

func decodeEntry(key, body []byte) (entry, error) {
	d := decoder{data: body}
	en := entry{key: string(key), kind: Kind(d.number()), id: string(d.bytes())}
	for left := d.number(); left > 0 && d.err == nil; left-- {
		en.versions = append(en.versions, string(d.bytes()))
	}
	for len(d.data) > 0 {
		en.spans = append(en.spans, span{string(d.bytes()), string(d.bytes()), d.number() != 0})
	}
	return en, d.err
}
