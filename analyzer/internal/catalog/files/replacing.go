package files

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// This file has what rm, cp, mv and their kin do about a file that is already there.

// asksInVain reports whether the program asks before each loss, and its input holds no answer.
// One may still come from the terminal, as with xargs -o.
func asksInVain(c *call) bool {
	if input, known := c.Stdin().Known(); c.Stdin() == nil || !known || input != "" {
		return false
	}
	for _, given := range slices.Backward(c.Options) {
		switch {
		case given.Name == "-i", given.Name == "--interactive":
			return !given.HasValue || wordlist.Has("always yes", given.Value.String())
		case given.Name == "-I", wordlist.Has("-f --force", given.Name) && !wordlist.Has("cp gcp", c.Name):
			return false
		}
	}
	return false
}

// replacing wraps the description of one transfer in what the options say of an old destination.
func replacing(c *call, describe func(source, dest value.Field)) func(source, dest value.Field) {
	return func(source, dest value.Field) {
		if c.Has("-n --no-clobber") && !c.Has("-f --force -i --interactive") && !wordlist.Has("ln gln", c.Name) &&
			kit.SurelyIs(c, dest, world.File) {
			return
		}
		if asksInVain(c) && !kit.SurelyIs(c, dest, world.Absent) {
			source.Hedged, dest.Hedged = true, true
		}
		switch control := c.ValueOr("--backup", "").String(); {
		case !c.Has("-b --backup -S --suffix") || wordlist.Has("none off", control):
		case wordlist.Has("t numbered", control):
			setAside(c, dest, value.Concat(value.Text(".~"), value.AnyName(dest.Span), value.Text("~")), effect.Create)
		default:
			setAside(c, dest, c.ValueOr("-S --suffix", "~").Word, effect.Write)
		}
		describe(source, dest)
	}
}

// setAside records that a file, if there is one, is renamed to a backup.
func setAside(c *call, file value.Field, suffix value.Word, kind effect.Kind) {
	if c.Is(cmd.DryRun) || kit.SurelyIs(c, file, world.Absent) {
		return
	}
	file.Hedged = file.Hedged || !kit.SurelyIs(c, file, world.File)
	backup := file.With(value.Concat(file.Word, suffix))
	c.File(effect.Move, file, cmd.Access{To: &backup})
	c.File(kind, backup, cmd.Access{Itself: true})
}
