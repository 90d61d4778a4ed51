package files

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// suffixesOf returns the suffix that a compressor gives, and the others that it also unpacks.
func suffixesOf(c *call) (own string, kin []string) {
	family := strings.NewReplacer("gunzip", "gzip", "bunzip2", "bzip2", "un", "").Replace(c.Name)
	own = c.ValueOr("-S --suffix", compressorSuffix(family)).String()
	return own, strings.Fields(map[string]string{
		".gz": ".tgz .taz .z .Z", ".Z": ".gz .tgz", ".bz2": ".bz .tbz .tbz2", ".xz": ".txz .lzma .tlz", ".lzma": ".tlz", ".zst": ".tzst",
	}[own])
}

// unpackedOperands narrows an operand of a decompressor to the names that it takes.
func unpackedOperands(c *call, file value.Field) []value.Field {
	own, kin := suffixesOf(c)
	name, isKnown := file.Known()
	switch {
	case len(kin) == 0 || c.Has("-r --recursive -S --suffix"):
	case file.HasGlob() && leavesSuffixOpen(file):
		return narrowedGlobs(c, file, append([]string{own}, kin...))
	case isKnown && own == ".gz" && !strings.HasSuffix(strings.ToLower(name), "z") && !strings.HasSuffix(name, ".zip"):
		// gzip leaves such a file alone, and if there is none, tries the name with its suffix.
		if kit.SurelyIs(c, file, world.File) {
			return nil
		}
		return []value.Field{file.With(value.Text(name + own))}
	}
	return []value.Field{file}
}

// leavesSuffixOpen reports whether a glob ends in a star, and nothing before that can match a part of the suffix, as in *.g*.
func leavesSuffixOpen(file value.Field) bool {
	start, endsInStar := strings.CutSuffix(path.Base(file.String()), "*")
	return endsInStar && !strings.ContainsAny(start, ".*?[($")
}

// narrowedGlobs returns a glob with each suffix. Where the disk cannot tell, only the first suffix counts as sure.
func narrowedGlobs(c *call, file value.Field, suffixes []string) (narrowed []value.Field) {
	matches, areKnown := c.Texts(file)
	for i, suffix := range suffixes {
		if areKnown && !slices.ContainsFunc(matches, func(name string) bool { return strings.HasSuffix(name, suffix) }) {
			continue
		}
		one := file.With(value.Concat(file.Word, value.Text(suffix)))
		one.Hedged = one.Hedged || i > 0 && !areKnown
		narrowed = append(narrowed, one)
	}
	return narrowed
}
