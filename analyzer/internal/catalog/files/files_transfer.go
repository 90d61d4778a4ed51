package files

import (
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// transfers yields each source of a cp, mv, ln or install with the place where it lands.
func transfers(c *call, yield func(source, dest value.Field)) {
	sources := c.Operands
	dest, into := c.Value("-t --target-directory")
	if !into {
		if len(sources) == 1 && sources[0].HasGlob() {
			// With the destination forgotten, the last match takes its place.
			last := sources[0].With(value.FileNames(sources[0].Word, sources[0].Span, value.Some))
			yield(last, last)
		}
		if len(sources) < 2 {
			return
		}
		sources, dest = sources[:len(sources)-1], sources[len(sources)-1]
	}
	for _, source := range sources {
		if c.Has("-T --no-target-directory") {
			yield(source, dest)
		} else {
			yield(source, c.Placed(source, dest, into || len(sources) > 1))
		}
	}
}

func runCopy(c *call) { transfers(c, c.Copy) }

// RunMove records what mv does.
func RunMove(c *call) {
	transfers(c, func(source, dest value.Field) {
		if dest.Is("/dev/null") || strings.HasPrefix(dest.Prefix(), "/dev/null/") {
			c.Touch(effect.Delete, source)
			return
		}
		content := c.Content(source, true)
		c.Touch(effect.Move, source)
		c.Write(dest, content)
	})
}

func runLink(c *call) {
	if !c.Has("-f --force") {
		c.Flags |= cmd.KeepsExisting
	}
	if len(c.Operands) == 1 && !c.Has("-t --target-directory") {
		c.Operands = append(c.Operands, c.Implied("./"))
	}
	transfers(c, func(source, dest value.Field) {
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
	transfers(c, func(source, dest value.Field) {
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
	for _, file := range c.Operands[skipped:] {
		c.Touch(effect.Move, kit.SomeOfFiles(c, file))
	}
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
