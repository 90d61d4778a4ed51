package kit

import (
	"strings"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// Keys returns the paths that a word of a program names.
func Keys(c *cmd.Call, word string) (keys []string) {
	for _, op := range c.Paths(c.Implied(word)) {
		keys = append(keys, op.Path)
	}
	return keys
}

// KindsAt returns what may be at such a word. through is set when a link there is followed.
func KindsAt(c *cmd.Call, e *world.Edit, word string, through bool) (kinds world.Kind) {
	for _, key := range Keys(c, word) {
		kinds |= e.World().Look(key, through || strings.HasSuffix(word, "/")).Kinds
	}
	return kinds
}

// ItemizeEach makes a change for each word that an operand stands for, if those can be told; see [cmd.Files.Itemize].
func ItemizeEach(c *cmd.Call, operand value.Field, change func(e *world.Edit, word string), describe func()) {
	if c.World().Lists() && !c.Is(cmd.DryRun) {
		if words, known := c.Texts(operand); known {
			c.Itemize(func(e *world.Edit) {
				for _, word := range words {
					change(e, word)
				}
			}, describe)
			return
		}
	}
	describe()
}

// BackUp records the copy that an editor keeps of a file. A star in the suffix stands for the file's name.
func BackUp(c *cmd.Call, file value.Field, suffix value.Word) {
	if suffix.Empty() || c.Is(cmd.DryRun) {
		return
	}
	backupOf := func(file value.Field) value.Field {
		if _, _, isTemplate := suffix.Cut("*"); isTemplate {
			return file.With(file.Dir().Under(suffix.Replace("*", file.Base())))
		}
		return file.With(value.Concat(file.Word, suffix))
	}
	c.Change(func(e *world.Edit) {
		names, known := c.Texts(file)
		if _, ok := suffix.Known(); !ok || !known {
			e.Disturb("/")
			return
		}
		for _, name := range names {
			source := file.With(value.Text(name))
			e.Transfer(world.Transfer{Verb: world.Copy, Sources: c.Paths(source), Dests: c.Paths(backupOf(source)), Onto: true, Replaces: true})
		}
	}, func() { c.Write(backupOf(file), c.Content(file, false)) })
}

// SurelyIs reports whether the disk shows that a name leads to one path, and that this is of a kind.
func SurelyIs(c *cmd.Call, name value.Field, kind world.Kind) bool {
	if _, known := name.Known(); !known || c.World() == nil {
		return false
	}
	name.Hedged = false
	paths := c.Paths(name)
	return len(paths) == 1 && !paths[0].Maybe && c.World().Look(paths[0].Path, false).Is(kind)
}
