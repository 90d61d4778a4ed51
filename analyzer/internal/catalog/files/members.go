package files

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// membersOf returns the files in an archive, and whether those are all.
func membersOf(c *call, archive value.Value) ([]world.Member, bool) {
	if members, known := c.Packed(archive); known {
		return members, true
	}
	data, known := c.Bytes(archive)
	switch source := strings.NewReader(data); {
	case !known:
		return nil, false
	case strings.HasPrefix(data, "PK"):
		return zipMembers(source)
	case strings.HasPrefix(data, "BZh"):
		return tarMembers(bzip2.NewReader(source))
	case strings.HasPrefix(data, "\x1f\x8b"):
		unpacked, err := gzip.NewReader(source)
		if err != nil {
			return nil, false
		}
		return tarMembers(unpacked)
	default:
		return tarMembers(source)
	}
}

// recompressed returns what a compressor makes of its input. If that is an archive, it has the same members.
func recompressed(c *call, input value.Value) value.Value {
	output := c.Derive(input, 0)
	c.Packs(output, func() ([]world.Member, bool) { return membersOf(c, input) })
	return output
}

func zipMembers(source *strings.Reader) (members []world.Member, whole bool) {
	archive, err := zip.NewReader(source, source.Size())
	if err != nil || len(archive.File) > world.MaxFootprint {
		return nil, false
	}
	for _, file := range archive.File {
		member := world.Member{Name: file.Name, Kind: world.File}
		if mode := file.Mode(); mode.IsDir() {
			member.Kind = world.Folder
		} else if mode&fs.ModeSymlink != 0 {
			member.Kind = world.Link
		}
		members = append(members, member)
	}
	return members, true
}

const (
	tarBlock = 512
	// maxUnpacked bounds the bytes that are unpacked to get from header to header, and maxTarRecord those of a long name.
	maxUnpacked  = 64 << 20
	maxTarRecord = 1 << 16
)

// tarMembers reads the headers itself, since archive/tar would link os/user, and with it the C library.
func tarMembers(source io.Reader) (members []world.Member, whole bool) {
	stream := bufio.NewReader(io.LimitReader(source, maxUnpacked))
	header, longName := make([]byte, tarBlock), ""
	for len(members) <= world.MaxFootprint {
		if _, err := io.ReadFull(stream, header); err != nil {
			return nil, false
		}
		if header[0] == 0 {
			return members, true
		}
		size, err := strconv.ParseUint(strings.TrimSpace(tarText(header[124:136])), 8, 31)
		if err != nil || string(header[257:262]) != "ustar" {
			return nil, false
		}
		switch flag := header[156]; flag {
		case 'L', 'x':
			record := make([]byte, min(size, maxTarRecord))
			if _, err := io.ReadFull(stream, record); err != nil || size > maxTarRecord {
				return nil, false
			}
			longName, size = longNameIn(record, flag, longName), 0
			_, _ = stream.Discard(-len(record) & (tarBlock - 1)) // a short archive fails at the next header
		case 'K', 'g', 'V':
		default:
			members, longName = append(members, tarMember(header, longName)), ""
		}
		if _, err := stream.Discard((int(size) + tarBlock - 1) &^ (tarBlock - 1)); err != nil {
			return nil, false
		}
	}
	return nil, false
}

func tarText(field []byte) string {
	text, _, _ := bytes.Cut(field, []byte{0})
	return string(text)
}

// longNameIn returns the name that a record of GNU's or of pax gives the next member, or else the one so far.
func longNameIn(record []byte, flag byte, name string) string {
	if flag == 'L' {
		return tarText(record)
	}
	for rest := string(record); rest != ""; {
		digits, _, _ := strings.Cut(rest, " ")
		length, err := strconv.Atoi(digits)
		if err != nil || length < len(digits)+2 || length > len(rest) {
			break
		}
		if given, isName := strings.CutPrefix(rest[len(digits)+1:length-1], "path="); isName {
			name = given
		}
		rest = rest[length:]
	}
	return name
}

func tarMember(header []byte, longName string) world.Member {
	member := world.Member{Name: longName, Kind: world.File}
	if longName == "" {
		member.Name = tarText(header[:100])
		// GNU's own format keeps times where POSIX has the folder.
		if folder := tarText(header[345:500]); folder != "" && header[262] == 0 {
			member.Name = folder + "/" + member.Name
		}
	}
	switch flag := header[156]; {
	case flag == '5' || flag == 'D' || strings.HasSuffix(member.Name, "/"):
		member.Kind = world.Folder
	case flag == '2':
		member.Kind = world.Link
	}
	return member
}
