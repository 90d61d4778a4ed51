package files

import (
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
			if e.Remove(op, world.Removal{EmptyFolders: true}); c.Has("-p --parents") {
				e.Doubt()
				e.Disturb("/")
			}
		}, func() { c.Touch(effect.Delete, kit.SomeOfFiles(c, dir)) })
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

func runSplit(c *call) {
	input, prefix := c.Input(), c.Implied("x")
	if len(c.Operands) > 0 {
		input = c.Read(c.Operands[0])
	}
	if len(c.Operands) > 1 {
		prefix = c.Operands[1]
	}
	if filter, ok := c.Value("--filter"); ok {
		piece := filter.With(value.Concat(value.Text("FILE="), prefix.Word, value.AnyName(c.Span)))
		c.RunCode(filter, cmd.Scope{Stdin: c.Derive(input, 0), Env: []value.Field{piece}, Repeats: true})
		return
	}
	splitInto(c, prefix, input)
}

func runCsplit(c *call) {
	prefix := c.ValueOr("-f --prefix", "xx")
	if len(c.Operands) > 0 {
		splitInto(c, prefix, c.Read(c.Operands[0]))
	}
}

func splitInto(c *call, prefix value.Field, input value.Value) {
	c.Write(prefix.With(value.Concat(prefix.Word, value.AnyName(prefix.Span))), c.Derive(input, 0))
}

func runPatch(c *call) {
	c.ApplyOptions()
	if len(c.Operands) > 1 {
		c.Read(c.Operands[1])
	}
	patched := c.Implied("").With(value.AnyName(c.Span))
	if len(c.Operands) > 0 {
		patched = c.Operands[0]
	}
	if output, ok := c.Value("-o --output"); ok {
		c.Write(output, c.Derive(c.Read(patched), 0))
	} else {
		c.Edit(patched)
	}
	if rejects, ok := c.Value("-r --reject-file"); ok {
		c.Write(rejects, c.Produce(0))
	}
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
	path := c.Implied("tmp.XXXXXXXXXX")
	if len(c.Operands) > 0 {
		path = c.Operands[0]
	}
	if dir, ok := c.Value("-p --tmpdir"); ok {
		path = dir.With(dir.Under(path.Word))
	} else if len(c.Operands) == 0 || c.Has("-t --tmpdir") {
		path = path.With(value.Text("/tmp").Under(path.Word))
	}
	made := c.Unknown(0, effect.Payload{Origin: effect.FromProgram})
	random := &value.Unknown{Name: "XXXXXXXXXX", Span: c.Span, Shape: value.BaseName}
	made.Stands = value.Concat(path.TrimRight("X"), random.Word()).Plain().Parts
	path = path.With(made.Word())
	changeEach(c, path, func(e *world.Edit, op world.Operand) {
		if !c.Is(cmd.DryRun) {
			e.MakeNew(op, c.Has("-d --directory"))
		}
	}, func() { c.Touch(effect.Create, path) })
	switch {
	case c.Is(cmd.DryRun):
	case c.Has("-d --directory"):
		c.MakeDir(path, cmd.Afresh)
	default:
		c.MakeFile(path)
	}
	c.Print(cmd.Line(made.Word()))
}
