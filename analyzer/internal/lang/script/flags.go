package script

import (
	"slices"
	"strconv"
	"strings"
)

// The flags of open(2) that decide what happens to the file, with the values that they have on Linux.
const (
	writeOnly = 0o1
	readWrite = 0o2
	exclusive = 0o200
	truncates = 0o1000
	appends   = 0o2000
)

// flagNamed returns the value of a constant for open(2) or chmod(2), which the languages name as C does.
func flagNamed(qualified string) (bits uint64, isFlag bool) {
	name := qualified[strings.LastIndexByte(qualified, '.')+1:]
	if strings.HasPrefix(qualified, "File.") && name == strings.ToUpper(name) { // Ruby
		name = "O_" + name
	}
	if right, isMode := strings.CutPrefix(name, "S_I"); isMode {
		return modeNamed(right)
	}
	switch name {
	case "O_WRONLY":
		return writeOnly, true
	case "O_RDWR":
		return readWrite, true
	case "O_EXCL":
		return exclusive, true
	case "O_TRUNC":
		return truncates, true
	case "O_APPEND":
		return appends, true
	case "O_RDONLY", "O_CREAT", "O_NONBLOCK", "O_CLOEXEC", "O_NOFOLLOW", "O_NOCTTY", "O_SYNC", "O_DSYNC",
		"O_DIRECT", "O_DIRECTORY", "O_BINARY":
		return 0, true
	default:
		return 0, false
	}
}

// modeNamed takes what follows S_I.
func modeNamed(right string) (bits uint64, isMode bool) {
	// The lists of single bits start with the lowest.
	if at := slices.Index(strings.Fields("XOTH WOTH ROTH XGRP WGRP RGRP XUSR WUSR RUSR SVTX SGID SUID"), right); at >= 0 {
		return 1 << at, true
	}
	if at := slices.Index(strings.Fields("EXEC WRITE READ"), right); at >= 0 {
		return 0o100 << at, true
	}
	if at := slices.Index(strings.Fields("RWXO RWXG RWXU"), right); at >= 0 {
		return 0o7 << (3 * at), true
	}
	return 0, false
}

func numberOf(bits uint64) *object {
	return &object{kind: number, text: textOf(strconv.FormatUint(bits, 10)).text}
}

func (o *object) bits() (uint64, bool) {
	spelled, _ := o.known()
	bits, err := strconv.ParseUint(spelled, 0, 32)
	return bits, err == nil
}

func (m *machine) unionOfFlags(a, b *object) *object {
	left, knowsLeft := a.bits()
	right, knowsRight := b.bits()
	if !knowsLeft || !knowsRight {
		return m.nothing()
	}
	return numberOf(left | right)
}

// modeOfFlags returns the mode of fopen that comes nearest to the flags of open(2).
func modeOfFlags(flags uint64) string {
	switch {
	case flags&exclusive != 0:
		return "x"
	case flags&truncates != 0:
		return "w"
	case flags&appends != 0:
		return "a"
	case flags&(writeOnly|readWrite) != 0:
		return "r+"
	default:
		return "r"
	}
}
