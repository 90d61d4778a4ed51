package develop

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
)

// followWhole follows a task of a file, and says so if the task's share of the steps ends it early.
func followWhole(c *call, file, task string, run func()) {
	running := false
	c.Follow(task, func() {
		running = true
		run()
		running = false
	})
	if running {
		cutShort(c, file, "it is too much work")
	}
}

func cutShort(c *call, file, why string) { c.CutShort("the rest of " + file + ": " + why) }

func absolute(dir, file string) string {
	if path.IsAbs(file) {
		return path.Clean(file)
	}
	return path.Join(dir, file)
}

// findUpwards returns the nearest file of one of the names, from a folder up.
func findUpwards(c *call, dir, names string) (file string, found bool) {
	for ; ; dir = path.Dir(dir) {
		for name := range strings.FieldsSeq(names) {
			if file = path.Join(dir, name); c.Exists(c.Implied(file)) {
				return file, true
			}
		}
		if dir == path.Dir(dir) {
			return "", false
		}
	}
}

// globFrom returns what a pattern matches, spelled as the pattern is: from dir, and with a last slash for folders only.
func globFrom(c *call, dir, pattern string) (files []string, whole bool) {
	start, _ := path.Split(pattern[:max(0, strings.IndexAny(pattern, "*?["))])
	base := absolute(dir, start)
	matches, whole := c.Glob(path.Join(glob.Quote(base), strings.ReplaceAll(pattern[len(start):], "**", "*")))
	for _, match := range matches {
		file := start + strings.TrimPrefix(match[min(len(base), len(match)):], "/")
		if ending := pattern[len(strings.TrimRight(pattern, "/.")):]; strings.HasPrefix(ending, "/") {
			if within, _ := c.Glob(glob.Quote(match) + "/*"); len(within) == 0 {
				continue
			}
			file += ending
		}
		files = append(files, file)
	}
	return files, whole
}
