package disk

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// Size says how much a target holds, such as "347 files, 12 MB"; "" if that is not known.
func (i *Inspector) Size(target effect.Target) string {
	place := target.Place()
	root, names := place.Folder(), place.Names()
	if root == "" || root == "/" || target.Partial || place.Has(effect.UnknownValue) || place.Has(effect.Picked) {
		return ""
	}
	isSearch := slices.ContainsFunc(names, effect.Place.IsDeep)
	count, bytes := 0, int64(0)
	whole := i.walk(root, func(file string, entry fs.DirEntry) bool {
		holds := target.Holds(file)
		if info, err := entry.Info(); holds && err == nil && info.Mode().IsRegular() {
			count++
			bytes += info.Size()
		}
		return holds && target.Recursive || isSearch || strings.Count(file, "/") < len(names)
	})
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
