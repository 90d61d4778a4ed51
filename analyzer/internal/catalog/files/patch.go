package files

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// Patch records what the program patch does to files.
func Patch(c *call) {
	c.ApplyOptions()
	if len(c.Operands) > 1 {
		c.Read(c.Operands[1])
	}
	patched := c.Implied("").With(value.AnyName(c.Span))
	if len(c.Operands) > 0 {
		patched = c.Operands[0]
	}
	output, hasOutput := c.Value("-o --output")
	switch describe := func() { c.Edit(patched) }; {
	case hasOutput:
		c.Write(output, c.Derive(c.Read(patched), 0))
	case len(c.Operands) > 0 && c.Is(cmd.DryRun):
		c.Read(patched)
	case len(c.Operands) > 0:
		if c.Has("-b --backup") && !c.Has("-B --prefix -Y --basename-prefix -V --version-control") {
			kit.BackUp(c, patched, c.ValueOr("-z --suffix", ".orig").Word)
		}
		kit.ItemizeEach(c, patched, func(e *world.Edit, word string) { patchFile(c, e, word, word) }, describe)
	default:
		ItemizePatch(c, c.Values("-i --input"), c.ValueOr("-p --strip", "-1").String(), describe)
	}
	if rejects, ok := c.Value("-r --reject-file"); ok {
		rejects.Hedged = true
		c.Write(rejects, c.Produce(0))
	}
}

// ItemizePatch tells which files some unified diffs change, or with none the input. strip is the number of
// leading names that are dropped, and -1 for all.
func ItemizePatch(c *call, diffs []value.Field, strip string, describe func()) {
	if !c.World().Lists() || c.Is(cmd.DryRun) || len(diffs) > 1 {
		describe()
		return
	}
	content := c.Input()
	if len(diffs) == 1 && !diffs[0].Is("-") {
		content = c.Content(diffs[0], false)
	}
	text, known := c.Bytes(content)
	count, err := strconv.Atoi(strip)
	changes := diffedFiles(text)
	if !known || err != nil || len(changes) == 0 || strings.Contains(text, "\nrename from ") || strings.Contains(text, "\n+++ \"") {
		describe()
		return
	}
	c.Itemize(func(e *world.Edit) {
		for _, names := range changes {
			if c.Gives("-R --reverse") {
				slices.Reverse(names[:])
			}
			patchFile(c, e, stripped(names[0], count), stripped(names[1], count))
		}
	}, describe)
}

// diffedFiles returns the old and the new name of each file in a unified diff.
func diffedFiles(diff string) (changes [][2]string) {
	nameOn := func(line string) string {
		name, _, _ := strings.Cut(strings.TrimSpace(line[len("--- "):]), "\t")
		return name
	}
	lines := strings.Split(diff, "\n")
	for i := 2; i < len(lines); i++ {
		if strings.HasPrefix(lines[i-2], "--- ") && strings.HasPrefix(lines[i-1], "+++ ") && strings.HasPrefix(lines[i], "@@ ") {
			changes = append(changes, [2]string{nameOn(lines[i-2]), nameOn(lines[i-1])})
		}
	}
	return changes
}

// stripped returns "" for a side of a diff on which there is no file.
func stripped(name string, count int) string {
	switch names := strings.Split(name, "/"); {
	case name == "/dev/null" || count >= len(names):
		return ""
	case count < 0:
		return path.Base(name)
	default:
		return strings.Join(names[count:], "/")
	}
}

func patchFile(c *call, e *world.Edit, old, changed string) {
	e.Doubt()
	file := old
	if old == "" || changed != "" && !kit.KindsAt(c, e, old, true).Has(world.File) {
		file = changed
	}
	if old != "" && !kit.KindsAt(c, e, file, true).Has(world.File) {
		return
	}
	for _, key := range kit.Keys(c, file) {
		if changed == "" {
			e.Remove(world.Operand{Path: key}, world.Removal{Files: true})
		} else {
			e.Plant(key, world.File)
		}
	}
	if c.Has("-b --backup") && file != "" {
		for _, key := range kit.Keys(c, file+c.ValueOr("-z --suffix", ".orig").String()) {
			e.Plant(key, world.File)
		}
	}
}
