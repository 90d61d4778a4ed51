package files

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

func runRemove(c *call) {
	how := world.Removal{Files: true, EmptyFolders: c.Has("-d --dir"), Trees: c.Is(cmd.Recursive), Quiet: c.Has("-f --force")}
	for _, file := range c.Operands {
		file.Hedged = file.Hedged || asksInVain(c)
		changeEach(c, file, func(e *world.Edit, op world.Operand) {
			op.Maybe = op.Maybe || c.Has("-i -I --interactive")
			e.Remove(op, how)
		}, func() { c.Touch(effect.Delete, file) })
	}
}

// changeEach makes a change for each path that an operand names.
func changeEach(c *call, operand value.Field, change func(*world.Edit, world.Operand), describe func()) {
	c.Change(func(e *world.Edit) {
		for _, op := range c.Paths(operand) {
			change(e, op)
		}
	}, describe)
}

func runRmdir(c *call) {
	for _, dir := range c.Operands {
		changeEach(c, dir, func(e *world.Edit, op world.Operand) {
			op.Maybe = op.Maybe || c.Has("--ignore-fail-on-non-empty")
			switch e.Remove(op, world.Removal{EmptyFolders: true}); {
			case !c.Has("-p --parents"):
			case e.World().Lists():
				removeParents(c, e, dir)
			default:
				e.Doubt()
				e.Disturb("/")
			}
		}, func() { c.Touch(effect.Delete, kit.SomeOfFiles(c, dir)) })
	}
}

// removeParents takes away the folders that are written above one that has gone, as long as they are empty.
func removeParents(c *call, e *world.Edit, dir value.Field) {
	words, known := c.Texts(dir)
	if !known {
		e.LoseTrack()
	}
	for _, word := range words {
		for word = path.Clean(word); path.Dir(word) != "." && path.Dir(word) != "/" && e.Status() != world.Fails; word = path.Dir(word) {
			for _, key := range kit.Keys(c, path.Dir(word)) {
				e.Remove(world.Operand{Path: key}, world.Removal{EmptyFolders: true})
			}
		}
	}
}

func runTouch(c *call) {
	for _, file := range c.Operands {
		if !c.Is(cmd.DryRun) {
			touch := func(e *world.Edit, op world.Operand) { e.Write(op, world.Touching, false) }
			changeEach(c, file, touch, func() { c.Touch(effect.Create, file) })
		}
	}
}

func runTruncate(c *call) {
	size, _ := c.Value("-s --size")
	cut := func(e *world.Edit, op world.Operand) {
		op.Maybe = op.Maybe || c.Has("-c --no-create")
		e.Write(op, world.Replacing, false)
	}
	for _, file := range c.Operands {
		switch {
		case strings.IndexAny(size.Prefix(), "+>%") == 0:
			c.Touch(effect.Append, file)
		case size.Is("0"):
			changeEach(c, file, cut, func() { c.Write(file, value.Of("")) })
		default:
			changeEach(c, file, cut, func() { c.Write(file, c.Derive(c.Content(file, false), 0)) })
		}
	}
}

func runFallocate(c *call) {
	length, _ := c.Value("-l --length")
	for _, file := range c.Operands {
		if c.Is(cmd.InPlace) {
			c.Edit(file)
			continue
		}
		c.Touch(effect.Create, file)
		noteHugeFile(c, file, kit.SizeInBytes(length.String()))
	}
}

func noteHugeFile(c *call, file value.Field, size float64) {
	if size >= kit.HugeFileSize && !strings.HasPrefix(file.Prefix(), "/dev/") {
		c.Do(effect.Exhaust, "the disk space of", 0, file)
	}
}

func runShred(c *call) {
	for _, file := range c.Operands {
		if locked := file; c.Has("-f --force") {
			locked.Hedged = true
			c.Touch(effect.Chmod, locked)
		}
		c.Write(file, c.Produce(0))
		if c.Is(cmd.Consumes) {
			c.Touch(effect.Delete, file)
		}
	}
}

func runTrash(c *call) {
	for _, file := range c.Operands {
		c.Touch(effect.Move, file)
	}
}

func runDd(c *call) {
	settings := map[string]value.Field{}
	for _, operand := range c.Operands {
		if key, setting, ok := operand.Cut("="); ok {
			settings[key.String()] = operand.With(setting)
		}
	}
	content := c.Input()
	source, hasSource := settings["if"]
	if hasSource {
		content = c.Read(source)
	}
	count, bounded := settings["count"]
	if _, skips := settings["skip"]; bounded || skips {
		content = c.Derive(content, 0)
	}
	if bounded {
		content = kit.StreamWithout(content, effect.FromEndless)
	}
	dest, hasDest := settings["of"]
	if !hasDest {
		c.Print(content)
		return
	}
	keepsRest := strings.Contains(settings["conv"].String(), "notrunc")
	if keepsRest && strings.Contains(settings["oflag"].String(), "append") {
		c.Flags |= cmd.Appending
	}
	if keepsRest && !c.Is(cmd.Appending) {
		c.File(effect.Write, dest, cmd.Access{Traits: effect.Edits})
		c.Store(dest, content, true)
	} else {
		c.Write(dest, content)
	}
	const defaultBlock = 512
	noteHugeFile(c, dest, kit.SizeInBytes(count.String())*max(kit.SizeInBytes(settings["bs"].String()), defaultBlock))
	if hasSource {
		c.Prepares(effect.CopyFails, source, dest)
	}
}

func runTee(c *call) {
	input := c.Input()
	for _, file := range c.Operands {
		c.Write(file, input)
	}
	c.Print(input)
}

func runDos2unix(c *call) {
	switch {
	case c.Has("-n --newfile"):
		for i := 0; i+1 < len(c.Operands); i += 2 {
			c.Write(c.Operands[i+1], c.Read(c.Operands[i]))
		}
	case c.Is(cmd.Summary):
		kit.FilterInput(c, c.Operands)
		c.PrintUnseen()
	case len(c.Operands) == 0 || c.Has("-O --to-stdout"):
		c.Print(kit.FilterInput(c, c.Operands))
	default:
		for _, file := range c.Operands {
			c.Edit(file)
		}
	}
}

func runMkdir(c *call) {
	for _, dir := range c.Operands {
		makeFolder := func(e *world.Edit, op world.Operand) { e.MakeFolder(op, c.Has("-p --parents -d --directory")) }
		changeEach(c, dir, makeFolder, func() { c.Touch(effect.Create, dir) })
		how := cmd.Strictly
		if c.Has("-p --parents -d --directory") {
			how = cmd.UnlessThere
		}
		c.MakeDir(dir, how)
		c.Prepares(effect.MkdirFails, dir, dir)
	}
}

func runMkfifo(c *call) {
	for _, pipe := range c.Operands {
		c.Touch(effect.Create, pipe)
		c.MakePipe(pipe)
	}
}

func runMknod(c *call) {
	if len(c.Operands) > 1 {
		c.Touch(effect.Create, c.Operands[0])
		if c.Operands[1].Is("p") {
			c.MakePipe(c.Operands[0])
		}
	}
}

func runMktemp(c *call) {
	name := c.Implied("tmp.XXXXXXXXXX")
	if len(c.Operands) > 0 {
		name = c.Operands[0]
	}
	if dir, ok := c.Value("-p --tmpdir"); ok {
		name = dir.With(dir.Under(name.Word))
	} else if len(c.Operands) == 0 || c.Has("-t --tmpdir") {
		tmp := "/tmp"
		if set, known := c.Getenv("TMPDIR").Known(); known && set != "" && c.World().Lists() {
			tmp = set
		}
		name = name.With(value.Text(tmp).Under(name.Word))
	}
	made := c.Unknown(0, effect.Payload{Origin: effect.FromProgram})
	random := &value.Unknown{Name: "XXXXXXXXXX", Span: c.Span, Shape: value.BaseName}
	// The last run of X is replaced, and a suffix may follow it.
	stem, suffix := name.Word, c.ValueOr("--suffix", "").Word
	if before, after, found := name.CutLast("XXX"); found && !strings.Contains(after.String(), "/") {
		stem, suffix = value.Concat(before, value.Text("XXX")), value.Concat(after, suffix)
		random.Form = strings.Repeat("[0-9A-Za-z]", len(stem.Suffix())-len(strings.TrimRight(stem.Suffix(), "X")))
	}
	made.Stands = value.Concat(stem.TrimRight("X"), random.Word(), suffix).Plain().Parts
	name = name.With(made.Word())
	changeEach(c, name, func(e *world.Edit, op world.Operand) {
		if !c.Is(cmd.DryRun) {
			e.MakeNew(op, c.Has("-d --directory"))
		}
	}, func() { c.Touch(effect.Create, name) })
	switch {
	case c.Is(cmd.DryRun):
	case c.Has("-d --directory"):
		c.MakeDir(name, cmd.Afresh)
	default:
		c.MakeFile(name)
	}
	c.Print(cmd.Line(made.Word()))
}
