package undo

import (
	"cmp"
	"os"
	"slices"
	"strings"
)

// A mention is a line of the file recent. Losing one costs only time, or the knowledge of what a call has changed.
type mention struct {
	place, id, call string
	scope           scope
}

// A scope says what a save holds, so that the next of its kind can start from it.
type scope string

const (
	someFiles      scope = "some"
	wholeWorkspace scope = "all"
	minorFiles     scope = "minor"
)

// recentBytes is how much of the file's end is read, and kept by trimming.
const recentBytes = 16 << 10

func (s Store) mention(m mention) error {
	line := strings.Join([]string{m.place, m.id, cmp.Or(m.call, "-"), string(m.scope)}, " ")
	// The first line break ends a line that a full disk has torn.
	return writeTo(s.path("recent"), os.O_APPEND, []byte("\n"+line))
}

func (s Store) recentText() string {
	file, err := os.OpenFile(s.path("recent"), openPlainly, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return ""
	}
	data := make([]byte, min(info.Size(), recentBytes))
	count, _ := file.ReadAt(data, info.Size()-int64(len(data))) // a short read leaves fewer lines
	_, whole, _ := strings.Cut(string(data[:count]), "\n")
	return whole
}

// latest returns the newest recent save that is wanted; nil if there is none.
func (s Store) latest(wanted func(mention) bool) *Save {
	for _, line := range slices.Backward(strings.Split(s.recentText(), "\n")) {
		if f := strings.Fields(line); len(f) == 4 && isHex(f[0]+f[1]) && wanted(mention{f[0], f[1], f[2], scope(f[3])}) {
			save, _ := readRecord(s.recordPath(f[0], f[1])) // it may have been trimmed
			return save
		}
	}
	return nil
}
