package loss

import (
	"fmt"
	"io/fs"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// Size says how much a target holds, such as "347 files, 12 MB"; "" if that is not known.
func (i *Inspector) Size(target effect.Target) string {
	found, _ := matches(target)
	count, bytes, whole := 0, int64(0), true
	measure := func(file string, entry fs.DirEntry) bool {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			count++
			bytes += info.Size()
		}
		return target.Recursive && file != "/proc" && file != "/sys" && count < maxWalked
	}
	for _, root := range found {
		whole = whole && root != "/" && i.walk(root, measure) && count < maxWalked
	}
	text := fmt.Sprintf("%d files, %s", count, inUnits(bytes))
	switch {
	case count == 0:
		return ""
	case !whole:
		return "more than " + text
	case count == 1:
		return "1 file, " + inUnits(bytes)
	default:
		return text
	}
}

func inUnits(bytes int64) string {
	size, units := float64(bytes), []string{"B", "kB", "MB", "GB", "TB"}
	for size >= 999.5 && len(units) > 1 {
		size, units = size/1000, units[1:]
	}
	return fmt.Sprintf("%.0f %s", size, units[0])
}
