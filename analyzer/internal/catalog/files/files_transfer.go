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
// change is Change or Itemize; with nil, the world is left to go by the effects.
func transfers(c *call, verb world.Verb, change func(func(*world.Edit), func()), describe func(source, dest value.Field)) {
	sources, describe := c.Operands, replacing(c, describe)
	dest, into := c.Value("-t --target-directory")
	if !into && c.World().Lists() {
		sources = withLastSpelled(c, sources)
	}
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
		place := func(file value.Field) value.Field {
			if c.Has("-T --no-target-directory") {
				return dest
			}
			return c.Placed(file, dest, into || len(sources) > 1)
		}
		if verb == world.Copy || verb == world.Move {
			c.Transfers(source, dest, place(source).Size() != dest.Size(), several)
		}
		describeAll := func() {
			for _, file := range c.Incoming(source, dest) {
				describe(file, place(file))
			}
		}
		if change == nil {
			describeAll()
			continue
		}
		change(func(e *world.Edit) {
			for _, pair := range c.Pairs(source, dest) {
				transferOne(c, e, verb, pair, into || len(sources) > 1)
			}
		}, describeAll)
		if (verb == world.Copy || verb == world.Move) && c.World() != nil && !c.Is(cmd.KeepsExisting) && place(source).Size() == dest.Size() {
			overwriteInTurn(c, source, dest)
		}
	}
}

// overwriteInTurn records that the files of a listing replace each other, if they all go to one name that is no folder.
func overwriteInTurn(c *call, source, dest value.Field) {
	listing := source.Listing()
	if _, isOne := dest.Known(); !isOne || listing == nil || listing.Form != value.InTurn || len(listing.Get().Names) < 2 {
		return
	}
	isFolder := func(op world.Operand) bool { return c.World().Look(op.Path, true).Kinds.Has(world.Folder) }
	if !slices.ContainsFunc(c.Paths(dest), isFolder) {
		c.Touch(effect.Write, dest)
	}
}

// transferOne takes a source and its destination. into is set when that has to be a folder.
func transferOne(c *call, e *world.Edit, verb world.Verb, pair [2]value.Field, into bool) {
	if verb == world.Copy && c.Has("--parents -D") {
		copyWithFolders(c, e, pair[0], pair[1], into)
		return
	}
	placed := [][2]value.Field{pair}
	if verb != world.SymbolicLink { // whose source is only text
		placed = c.InOneFolder(pair)
	}
	for _, pair := range placed {
		if t, ok := TransferOf(c, verb, pair[:1], pair[1]); ok {
			t.Into = into
			e.Transfer(t)
		}
	}
}

// withLastSpelled puts the matches of a glob in its place, if it is the last operand, since the last of them is the destination.
func withLastSpelled(c *call, operands []value.Field) []value.Field {
	last := len(operands) - 1
	if last < 0 || !operands[last].HasGlob() {
		return operands
	}
	words, known := c.Texts(operands[last])
	if !known {
		return operands
	}
	spelled := slices.Clone(operands[:last])
	for _, word := range words {
		spelled = append(spelled, operands[last].With(value.Text(word)))
	}
	return spelled
}

// copyWithFolders is cp --parents, which makes those of the source in the destination, or install -D, which makes the destination's own.
func copyWithFolders(c *call, e *world.Edit, source, dest value.Field, into bool) {
	words, known := c.Texts(source)
	if !known {
		e.LoseTrack()
	}
	for _, word := range words {
		dir, to := dest.With(dest.Dir()), dest
		if c.Has("--parents") {
			dir = dest.With(dest.Under(value.Text(path.Dir(word))))
			to = dir
		} else if into {
			dir = dest
		}
		for _, op := range c.Paths(dir) {
			if kit.KindsAt(c, e, word, true) != world.Absent {
				e.Plant(op.Path, world.Folder)
			}
		}
		if t, ok := TransferOf(c, world.Copy, []value.Field{source.With(value.Text(word))}, to); ok {
			e.Transfer(t)
		}
	}
}

// TransferOf returns what the options of cp, mv or ln make of some operands, and whether those name anything.
func TransferOf(c *call, verb world.Verb, sources []value.Field, dest value.Field) (world.Transfer, bool) {
	t := world.Transfer{
		Verb: verb, Dests: c.Paths(dest), Recursive: c.Is(cmd.Recursive), KeepsExisting: c.Is(cmd.KeepsExisting),
		Onto: c.Has("-T --no-target-directory"), Replaces: c.Has("--remove-destination"),
		Partial: c.Has("-i --interactive -u --update --attributes-only") || !c.Is(cmd.Recursive) && c.Has("-P -d --no-dereference"),
	}
	if c.World().Lists() {
		itemizeOptions(c, &t)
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

// itemizeOptions adds those that only matter for which paths are touched.
func itemizeOptions(c *call, t *world.Transfer) {
	t.OnlyNewer, t.Preserves = c.Has("-u --update"), c.Has("-a --archive -p --preserve")
	t.Replaces = t.Replaces || strings.HasSuffix(c.Name, "install")
	t.Recursive = t.Recursive || t.Verb == world.Copy && c.Has("-P --no-dereference")
	if control := c.ValueOr("--backup", "").String(); c.Has("-b --backup -S --suffix") && control != "none" && control != "off" {
		t.Backup, t.NumbersBackups = glob.Quote(c.ValueOr("-S --suffix", "~").String()), control == "t" || control == "numbered"
		t.KeepsExisting = c.Has("-n --no-clobber") && t.Verb <= world.Copy
	}
}

func runCopy(c *call) {
	change := c.Change
	if c.Has("-s --symbolic-link -l --link --parents") {
		change = c.Itemize
	}
	transfers(c, world.Copy, change, func(source, dest value.Field) { describeCopy(c, source, dest) })
}

func describeCopy(c *call, source, dest value.Field) {
	if c.Has("-T --no-target-directory") && c.Is(cmd.Recursive) && kit.SurelyIs(c, dest, world.Folder) {
		dest = cmd.AnyFileIn(dest)
	}
	takesMode := c.Has("-a --archive -p --preserve") && kit.SurelyIs(c, dest, world.File)
	if c.Has("-s --symbolic-link -l --link") {
		c.Write(dest, c.Content(source, c.Is(cmd.Recursive)))
		c.FillsIfFolder(dest)
		c.Prepares(effect.CopyFails, source, dest)
		return
	}
	if c.Copy(source, dest); takesMode {
		dest.Hedged = true // the two may have the same
		c.File(effect.Chmod, dest, cmd.Access{})
	}
}

func runMove(c *call) {
	if isNullDevice(value.Join(c.Operands[max(0, len(c.Operands)-1):])) {
		DescribeMoves(c)
	} else {
		transfers(c, world.Move, c.Change, func(source, dest value.Field) { describeMove(c, source, dest) })
	}
}

// DescribeMoves records the effects of a call whose operands are those of mv.
func DescribeMoves(c *call) {
	transfers(c, world.Move, nil, func(source, dest value.Field) { describeMove(c, source, dest) })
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
	transfers(c, verb, c.Change, func(source, dest value.Field) {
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
	transfers(c, world.Copy, c.Itemize, func(source, dest value.Field) {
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
