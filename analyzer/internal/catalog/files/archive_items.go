package files

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// This file tells which paths the archivers and compressors touch.

// wordsOf returns all that some operands stand for, and whether that can be told.
func wordsOf(c *call, operands []value.Field) (all []string, known bool) {
	for _, operand := range operands {
		words, known := c.Texts(operand)
		if !known {
			return nil, false
		}
		all = append(all, words...)
	}
	return all, true
}

// An extraction is how members get into a folder.
type extraction struct {
	dir value.Field
	// members returns them under the names that they get, and whether those can be told.
	members func() ([]world.Member, bool)
	// makesDir is set when the folder need not be there, and needsFolders when those in it have to.
	makesDir, needsFolders bool
}

func (x extraction) itemize(c *call, describe func()) {
	if !c.World().Lists() {
		describe()
		return
	}
	members, known := x.members()
	if !known {
		describe()
		return
	}
	c.Itemize(func(e *world.Edit) {
		e.Doubt()
		for _, dir := range c.Paths(x.dir) {
			if !path.IsAbs(dir.Path) {
				e.LoseTrack()
			} else if x.makesDir || e.World().Look(dir.Path, true).Kinds.Has(world.Folder) {
				x.plant(c, e, dir.Path, members)
			}
		}
	}, describe)
}

func (x extraction) plant(c *call, e *world.Edit, dir string, members []world.Member) {
	e.Plant(dir, world.Folder)
	for _, member := range members {
		file := path.Join(dir, glob.Quote(member.Name))
		isKept := c.Is(cmd.KeepsExisting) && !e.World().Look(file, false).Kinds.Has(world.Absent)
		if !isKept && (!x.needsFolders || e.World().Look(path.Dir(file), true).Kinds.Has(world.Folder)) {
			e.Plant(file, member.Kind)
		}
	}
}

// treeMembers returns what goes into an archive for some words, in a folder.
func treeMembers(c *call, dir value.Field, words []string, recursive bool, excludes func(name string) bool) ([]world.Member, bool) {
	var members []world.Member
	e := c.World().Edit(0, false)
	var add func(name, key string)
	add = func(name, key string) {
		kinds := e.World().Look(key, false).Kinds &^ world.Absent
		switch {
		case kinds == 0 || excludes(name):
		case len(members) > world.MaxFootprint || kinds.Has(world.Folder) && kinds != world.Folder:
			e.LoseTrack()
		default:
			if members = append(members, world.Member{Name: name, Kind: kinds}); recursive && kinds == world.Folder {
				for _, inner := range e.Names(key) {
					add(strings.TrimSuffix(name, "/")+"/"+glob.Unquote(inner), path.Join(key, inner))
				}
			}
		}
	}
	for _, word := range words {
		source := dir.With(dir.Under(value.Text(word)))
		if path.IsAbs(word) {
			source = c.Implied(word)
		}
		for _, op := range c.Paths(source) {
			add(word, op.Path)
		}
	}
	return members, !e.Footprint().Partial
}

// tarExcludes returns whether --exclude leaves out a name, and whether that can be told. A pattern matches from any slash on.
func tarExcludes(c *call) (excludes func(name string) bool, known bool) {
	patterns, known := wordsOf(c, c.Values("--exclude"))
	if c.Has("--exclude-vcs") {
		patterns = append(patterns, ".git", ".gitignore", ".gitmodules", ".gitattributes", ".svn", ".hg", "CVS")
	}
	return func(name string) bool {
		for more := true; more; _, name, more = strings.Cut(name, "/") {
			if slices.ContainsFunc(patterns, func(pattern string) bool { return namesMember(pattern, name, true) }) {
				return true
			}
		}
		return false
	}, known && !c.Has("-X --exclude-from --transform --xform --anchored --ignore-case -N --newer --after-date --newer-mtime -h --dereference")
}

// namesMember reports whether a word is a member's name, or that of a folder above it.
func namesMember(word, name string, isPattern bool) bool {
	if word = strings.TrimSuffix(word, "/"); !isPattern {
		word = glob.Quote(word)
	}
	return glob.Match(word, name) || glob.Match(word+"/*", name)
}

// tarPacks returns the members that tar makes of its operands.
func tarPacks(c *call) (members []world.Member, known bool) {
	excludes, known := tarExcludes(c)
	if !known || c.Is(cmd.Appending) || c.Has("-T --files-from --add-file") {
		return nil, false
	}
	for _, operand := range c.Operands {
		words, known := c.Texts(operand)
		dir, _ := tarFolder(c, operand.Span.End)
		more, whole := treeMembers(c, dir, words, !c.Has("--no-recursion"), excludes)
		if !known || !whole {
			return nil, false
		}
		members = append(members, more...)
	}
	for i, member := range members {
		if at := strings.LastIndex("/"+member.Name, "/../"); at >= 0 {
			members[i].Name = member.Name[at+len("../"):]
		}
	}
	return members, true
}

// tarUnpacks returns the members that tar takes out of an archive.
func tarUnpacks(c *call, archive value.Value) (taken []world.Member, known bool) {
	members, isRead := membersOf(c, archive)
	wanted, isChosen := wordsOf(c, c.Operands)
	excludes, isFiltered := tarExcludes(c)
	strips, err := strconv.Atoi(c.ValueOr("--strip-components", "0").String())
	for _, member := range members {
		isWanted := func(word string) bool { return namesMember(word, member.Name, c.Has("--wildcards")) }
		names := strings.FieldsFunc(member.Name, func(r rune) bool { return r == '/' })
		if len(names) > strips && strips >= 0 && !slices.Contains(names, "..") && !excludes(member.Name) &&
			(len(wanted) == 0 || slices.ContainsFunc(wanted, isWanted)) {
			taken = append(taken, world.Member{Name: strings.Join(names[strips:], "/"), Kind: member.Kind})
		}
	}
	return taken, isRead && isChosen && isFiltered && err == nil && !c.Has("-T --files-from --one-top-level --backup -K --starting-file")
}

// zipPacks returns the members of a new archive of zip's.
func zipPacks(c *call, archive value.Field, sources []value.Field) ([]world.Member, bool) {
	words, known := wordsOf(c, sources)
	isThere := func(op world.Operand) bool { return c.World().Look(op.Path, true).Kinds != world.Absent }
	isPlain := c.Name == "zip" && c.HasOnly("-r --recurse-paths -q --quiet -m --move -9 -y")
	if !known || !isPlain || slices.ContainsFunc(c.Paths(archive), isThere) {
		return nil, false
	}
	return treeMembers(c, c.Implied("."), words, c.Is(cmd.Recursive), func(string) bool { return false })
}

// unzipUnpacks returns the members that unzip takes out of an archive. The patterns after -x are left out.
func unzipUnpacks(c *call, archive value.Value) (taken []world.Member, known bool) {
	members, known := membersOf(c, archive)
	var given strings.Builder
	var wanted, excluded []string
	for _, arg := range c.Args {
		isPattern := slices.ContainsFunc(c.LaterOperands(), func(operand value.Field) bool { return operand.Span == arg.Span })
		words, isKnown := c.Texts(arg)
		switch {
		case !isPattern && strings.HasPrefix(arg.Prefix(), "-"):
			letters, _, _ := strings.Cut(arg.Prefix(), "d")
			given.WriteString(letters)
		case isPattern && strings.Contains(given.String(), "x"):
			excluded, known = append(excluded, words...), known && isKnown
		case isPattern:
			wanted, known = append(wanted, words...), known && isKnown
		}
	}
	letters := given.String()
	for _, member := range members {
		matches := func(pattern string) bool { return glob.Match(pattern, member.Name) }
		if len(wanted) > 0 && !slices.ContainsFunc(wanted, matches) || slices.ContainsFunc(excluded, matches) {
			continue
		}
		if member.Name = strings.ReplaceAll("/"+member.Name, "/../", "/"); !strings.Contains(letters, "j") {
			taken = append(taken, member)
		} else if member.Kind != world.Folder {
			taken = append(taken, world.Member{Name: path.Base(member.Name), Kind: member.Kind})
		}
	}
	return taken, known && !strings.ContainsAny(letters, "CLfB:")
}

// cpioPacks returns the members that cpio makes of the names in its input.
func cpioPacks(c *call, sources []value.Field) ([]world.Member, bool) {
	words, known := wordsOf(c, sources)
	if !known || len(sources) == 0 {
		return nil, false
	}
	return treeMembers(c, c.Implied("."), words, false, func(string) bool { return false })
}

// cpioExtraction is the copying of members into a folder, for which only -d makes the folders.
func cpioExtraction(c *call, dir value.Field, members func() ([]world.Member, bool)) extraction {
	makes := slices.ContainsFunc(c.Args, func(arg value.Field) bool {
		text := arg.Prefix()
		return text == "--make-directories" || strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "--") && strings.Contains(text, "d")
	})
	return extraction{dir: dir, members: members, makesDir: makes, needsFolders: !makes}
}

// compressTree does a compressor's work on one word, which with -r may be a folder.
func compressTree(c *call, e *world.Edit, word string, depth int) {
	e.Doubt()
	kinds := kit.KindsAt(c, e, word, c.Has("-f --force") || depth == 0 && c.Is(cmd.Recursive))
	if kinds.Has(world.Folder) && c.Is(cmd.Recursive) {
		for _, key := range kit.Keys(c, word) {
			for _, name := range e.Names(key) {
				compressTree(c, e, word+"/"+glob.Unquote(name), depth+1)
			}
		}
	}
	if kinds == world.Absent && decompresses(c) && depth == 0 && wordlist.Has("gzip gunzip pigz unpigz", c.Name) {
		compressTree(c, e, word+".gz", 1)
	}
	result, isTaken := compressorResult(c, word)
	if !kinds.Has(world.File) || !isTaken || c.Is(cmd.KeepsExisting) && !kit.KindsAt(c, e, result, false).Has(world.Absent) {
		return
	}
	for _, key := range kit.Keys(c, result) {
		e.Plant(key, world.File)
	}
	for _, key := range kit.Keys(c, word) {
		if c.Is(cmd.Consumes) {
			e.Remove(world.Operand{Path: key}, world.Removal{Files: true})
		}
	}
}

// compressorResult returns the name that a file gets, and whether the program takes it, going by its suffix.
func compressorResult(c *call, word string) (result string, isTaken bool) {
	suffix, kin := suffixesOf(c)
	isCompressed := strings.HasSuffix(word, suffix) || slices.Contains(kin, path.Ext(word))
	switch {
	case !decompresses(c):
		return word + suffix, !isCompressed || suffix == ".gz" && c.Has("-f --force") && !c.Is(cmd.Recursive)
	case strings.HasSuffix(word, suffix):
		return strings.TrimSuffix(word, suffix), true
	case isCompressed:
		return compressedName(c, c.Implied(word)).String(), true
	default:
		return word + ".out", suffix == ".bz2"
	}
}
