package files

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// transfers makes a cp, mv or ln, and describes each source with the place where it lands.
// With exact false, the world is left to go by the effects.
func transfers(c *call, verb world.Verb, exact bool, describe func(source, dest value.Field)) {
	sources := c.Operands
	dest, into := c.Value("-t --target-directory")
	if !into {
		if len(sources) == 1 && sources[0].HasGlob() {
			// With the destination forgotten, the last match takes its place.
			last := sources[0].With(value.FileNames(sources[0].Word, sources[0].Span, value.Some))
			describe(last, last)
		}
		if len(sources) < 2 {
			return
		}
		sources, dest = sources[:len(sources)-1], sources[len(sources)-1]
	}
	several := !into && len(slices.DeleteFunc(slices.Clone(sources), cmd.MayBeOptions)) > 1
	for _, source := range sources {
		placed := dest
		if !c.Has("-T --no-target-directory") {
			placed = c.Placed(source, dest, into || len(sources) > 1)
		}
		if verb == world.Copy || verb == world.Move {
			c.Transfers(source, dest, placed.Size() != dest.Size(), several)
		}
		if !exact {
			describe(source, placed)
			continue
		}
		c.Change(func(e *world.Edit) {
			for _, pair := range c.Pairs(source, dest) {
				if t, ok := TransferOf(c, verb, pair[:1], pair[1]); ok {
					t.Into = into || len(sources) > 1
					e.Transfer(t)
				}
			}
		}, func() { describe(source, placed) })
	}
}

// TransferOf returns what the options of cp, mv or ln make of some operands, and whether those name anything.
func TransferOf(c *call, verb world.Verb, sources []value.Field, dest value.Field) (world.Transfer, bool) {
	t := world.Transfer{
		Verb: verb, Dests: c.Paths(dest), Recursive: c.Is(cmd.Recursive), KeepsExisting: c.Is(cmd.KeepsExisting),
		Onto: c.Has("-T --no-target-directory"), Replaces: c.Has("--remove-destination"),
		Partial: c.Has("-i --interactive -u --update --attributes-only") || !c.Is(cmd.Recursive) && c.Has("-P -d --no-dereference"),
	}
	for _, source := range sources {
		t.Sources = append(t.Sources, c.Paths(source)...)
	}
	switch text, _ := sources[0].Known(); {
	case verb == world.SymbolicLink:
		t.Target = glob.Quote(text)
		// With -n, a link to a folder is replaced and not entered.
		t.Onto = t.Onto || c.Has("-n -h --no-dereference") && len(t.Dests) == 1 && c.World().Look(t.Dests[0].Path, false).Kinds == world.Link
		if c.Has("-r --relative") && len(t.Sources) == 1 {
			t.Target = t.Sources[0].Path
		}
	case verb == world.Copy && path.Base(sources[0].Suffix()) == "." && sources[0].Suffix() != "":
		t.Contents = true
	}
	return t, len(t.Sources) > 0 && len(t.Dests) > 0
}

func runCopy(c *call) {
	transfers(c, world.Copy, !c.Has("-s --symbolic-link -l --link --parents"), c.Copy)
}

func runMove(c *call) {
	last := value.Join(c.Operands[max(0, len(c.Operands)-1):])
	transfers(c, world.Move, !isNullDevice(last), func(source, dest value.Field) { describeMove(c, source, dest) })
}

// DescribeMoves records the effects of a call whose operands are those of mv.
func DescribeMoves(c *call) {
	transfers(c, world.Move, false, func(source, dest value.Field) { describeMove(c, source, dest) })
}

func isNullDevice(file value.Field) bool {
	return file.Is("/dev/null") || strings.HasPrefix(file.Prefix(), "/dev/null/")
}

func describeMove(c *call, source, dest value.Field) {
	if isNullDevice(dest) {
		c.Touch(effect.Delete, source)
		return
	}
	content := c.Content(source, true)
	if !c.Is(cmd.DryRun) {
		c.File(effect.Move, source, cmd.Access{Recursive: true, To: &dest})
	}
	c.Write(dest, content)
}

func runLink(c *call) {
	if !c.Has("-f --force") {
		c.Flags |= cmd.KeepsExisting
	}
	if len(c.Operands) == 1 && !c.Has("-t --target-directory") {
		c.Operands = append(c.Operands, c.Implied("./"))
	}
	verb := world.HardLink
	if c.Has("-s --symbolic") {
		verb = world.SymbolicLink
	}
	transfers(c, verb, true, func(source, dest value.Field) {
		kind := effect.Write
		if c.Is(cmd.KeepsExisting) {
			kind = effect.Create
		}
		c.File(kind, dest, cmd.Access{Itself: true})
		if relative := !strings.HasPrefix(source.Prefix(), "/"); relative && source.Prefix() != "" && c.Has("-s --symbolic") {
			source = source.With(dest.Dir().Under(source.Word))
		}
		c.Link(dest, source)
	})
}

func runInstall(c *call) {
	if c.Has("-d --directory") {
		runMkdir(c)
		return
	}
	if c.Has("--strip-program") {
		c.Opaque(0)
	}
	mode, _ := c.Value("-m --mode")
	transfers(c, world.Copy, false, func(source, dest value.Field) {
		c.Copy(source, dest)
		if installSetsID(mode.String()) {
			chmodEach(c, []value.Field{dest}, effect.Setuid)
		}
		if c.Has("-o --owner -g --group") {
			c.Touch(effect.Chown, dest)
		}
	})
}

func installSetsID(mode string) bool {
	if bits, err := strconv.ParseUint(mode, 8, 16); err == nil {
		return bits&0o6000 != 0
	}
	for clause := range strings.SplitSeq(mode, ",") {
		if at := strings.IndexAny(clause, "+="); at >= 0 && strings.Contains(clause[at:], "s") {
			return true
		}
	}
	return false
}

// runRename serves Perl's rename, which takes one expression, and util-linux's, which takes two texts.
func runRename(c *call) {
	skipped := 0
	if len(c.Operands) > 0 && !c.Is(cmd.NoFirst) {
		skipped = 2
		if first := c.Operands[0].String(); len(c.Operands) < 3 || strings.ContainsAny(first, "/|$#{") {
			skipped = 1
		}
	}
	files := c.Operands[skipped:]
	describe := func() {
		for _, file := range files {
			c.Touch(effect.Move, kit.SomeOfFiles(c, file))
		}
	}
	if c.Is(cmd.DryRun) {
		describe()
		return
	}
	c.Change(func(e *world.Edit) {
		for _, file := range files {
			renameToUnknown(c, e, file)
		}
	}, describe)
}

// renameToUnknown may give a file any other name in its folder.
func renameToUnknown(c *call, e *world.Edit, file value.Field) {
	name := &value.Unknown{Name: "its new name", Span: file.Span, Shape: value.BaseName | value.Several}
	t := world.Transfer{Verb: world.Move, Sources: c.Paths(file), Dests: c.Paths(file.With(file.Dir().Under(name.Word()))), Onto: true}
	for i := range t.Sources {
		t.Sources[i].Maybe = true
	}
	e.Transfer(t)
}

func runDitto(c *call) {
	if len(c.Operands) < 2 {
		return
	}
	dest := c.Operands[len(c.Operands)-1]
	for _, source := range c.Operands[:len(c.Operands)-1] {
		if c.Has("-c") {
			c.Write(dest, c.Read(source))
			c.Prepares(effect.CopyFails, source, dest)
			continue
		}
		c.Touch(effect.Read, source)
		c.WriteInto(dest)
		c.Store(dest, c.Content(source, true), false)
		c.Prepares(effect.CopyFails, source, dest)
	}
}
