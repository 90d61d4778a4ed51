package network

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A localSync tells which paths a copy between local folders touches, file by file.
type localSync struct {
	*call
	edit  *world.Edit
	rules []syncRule
	// deletes is set when a folder loses what its source lacks.
	deletes bool
	// takesFolders is set when one is copied also without its content.
	keepsPath, recursive, takesFolders bool
}

// A syncRule takes in or leaves out the names that match. The first that does counts.
type syncRule struct {
	pattern  string
	includes bool
	// isNegated is set when it is for the names that do not match.
	isNegated bool
}

// syncRules returns the filter, and whether it is one that can be followed.
func syncRules(c *call) (rules []syncRule, known bool) {
	if c.Has("-F -C --cvs-exclude --max-size --min-size --max-delete --compare-dest --backup-dir --only-write-batch") {
		return nil, false
	}
	for _, given := range c.Options {
		text, isKnown := given.Value.Known()
		if !isKnown {
			text, isKnown = given.Value.String(), given.Value.HasGlob() // --exclude=*.o matches no file, and is passed as it is
		}
		switch given.Name {
		case "--exclude-from", "--include-from":
			text, isKnown = c.Bytes(c.Content(given.Value, false))
		case "-f", "--filter":
			text = strings.NewReplacer("exclude ", "- ", "include ", "+ ", "-_", "- ", "+_", "+ ").Replace(text)
			isKnown = isKnown && syncRuleOf(text, false).pattern != text
		case "--exclude", "--include":
		default:
			continue
		}
		if !isKnown {
			return nil, false
		}
		for line := range strings.SplitSeq(strings.ReplaceAll(text, "\r", ""), "\n") {
			rules = append(rules, syncRuleOf(line, strings.HasPrefix(given.Name, "--include")))
		}
	}
	return rules, true
}

// syncRuleOf reads a pattern, whose sign overrules what its option says.
func syncRuleOf(line string, includes bool) syncRule {
	if sign, pattern, found := strings.Cut(line, " "); found && wordlist.Has("- + -! +!", sign) && sign != "" {
		return syncRule{pattern, sign[0] == '+', len(sign) > 1}
	}
	return syncRule{pattern: line, includes: includes}
}

// matches takes a name from the top of the transfer.
func (r syncRule) matches(name string, isFolder bool) bool {
	if above, takesAll := strings.CutSuffix(r.pattern, "/***"); takesAll {
		return syncRule{pattern: above + "/"}.matches(name, isFolder) || syncRule{pattern: above + "/**"}.matches(name, isFolder)
	}
	pattern, onlyFolders := strings.CutSuffix(r.pattern, "/")
	pattern, isAnchored := strings.CutPrefix(pattern, "/")
	for more := isFolder || !onlyFolders; more; _, name, more = strings.Cut(name, "/") {
		if glob.MatchPath(pattern, name, true) || strings.Contains(pattern, "**") && glob.Match(pattern, name) {
			return true
		}
		if isAnchored {
			break
		}
	}
	return false
}

func (s *localSync) excludes(name string, kinds world.Kind) bool {
	for _, rule := range s.rules {
		if name != "" && rule.matches(name, kinds.Has(world.Folder)) != rule.isNegated {
			return !rule.includes
		}
	}
	return false
}

// itemizeSync reports whether it has told the world of one source, and had the effects described.
func itemizeSync(c *call, source value.Field, mode syncMode, several bool, describe func()) bool {
	if !c.World().Lists() {
		return false
	}
	words, areKnown := c.Texts(source)
	keepsPath, recursive, takesFolders := c.Is(cmd.KeepsPath), c.Is(cmd.Recursive), c.Has("-d --dirs")
	if list, ok := c.Value("--files-from"); ok && areKnown && len(words) == 1 {
		words, areKnown = listedSources(c, list, words[0])
		keepsPath, recursive, takesFolders, several = !c.Has("--no-relative --no-R"), c.Has("-r --recursive"), true, true
	}
	dests, isKnown := c.Texts(c.Operands[len(c.Operands)-1])
	rules, isFiltered := syncRules(c)
	if !areKnown || !isKnown || !isFiltered || len(dests) != 1 {
		return false
	}
	c.Itemize(func(e *world.Edit) {
		s := localSync{call: c, edit: e, rules: rules, deletes: mode.deletes}
		s.keepsPath, s.recursive, s.takesFolders = keepsPath, recursive, takesFolders
		for _, word := range words {
			s.source(word, dests[0], several || source.HasGlob() && len(words) > 1)
		}
	}, func() {
		describe()
		if c.Has(rsyncRemoves) {
			syncRemoveSource(c, source)
		}
	})
	return true
}

// listedSources returns the names in a list, each as a source whose path counts from dir.
func listedSources(c *call, list value.Field, dir string) (sources []string, known bool) {
	content, separator := c.Input(), "\n"
	if !list.Is("-") {
		content = c.Content(list, false)
	}
	if c.Has("-0 --from0") {
		separator = "\x00"
	}
	listing := content.Listing(separator)
	if text, ok := c.Bytes(content); ok {
		listing = value.ListingOf(text, separator)
	}
	if listing == nil {
		return nil, false
	}
	for _, name := range listing.Get().Names {
		if name := path.Join("/", name.Text); name != "/" {
			sources = append(sources, strings.TrimSuffix(dir, "/")+"/."+name)
		}
	}
	return sources, listing.Get().Whole
}

func (s *localSync) source(word, dest string, several bool) {
	froms, tos := kit.Keys(s.call, word), kit.Keys(s.call, dest)
	if len(froms) != 1 || len(tos) != 1 || !path.IsAbs(froms[0]) || !path.IsAbs(tos[0]) {
		s.edit.LoseTrack()
		return
	}
	from, to, name := froms[0], tos[0], path.Base(word)
	if strings.HasSuffix(word, "/") || name == "." || name == ".." {
		from, name = s.edit.World().Actual(from, true), ""
	}
	kinds := s.kindsAt(from)
	if kinds == world.Absent || kinds == world.Folder && !s.recursive && !s.takesFolders {
		s.edit.Doubt()
		return
	}
	if s.keepsPath {
		_, rest, _ := strings.Cut(word, "/./")
		if name = path.Join("/", word)[1:]; rest != "" {
			name = path.Clean(rest)
		}
	}
	there := s.edit.World().Look(to, true).Kinds
	if several || strings.HasSuffix(dest, "/") || kinds.Has(world.Folder) || there.Has(world.Folder) || strings.Contains(name, "/") {
		if there != world.Folder {
			s.edit.MakeFolder(world.Operand{Path: to}, s.Has("--mkpath"))
		}
		to = s.edit.World().Actual(to, true)
		if !s.edit.World().Look(to, true).Kinds.Has(world.Folder) {
			return
		}
		to = path.Join(to, glob.Quote(name))
	} else if !s.edit.World().Look(path.Dir(to), true).Kinds.Has(world.Folder) && !s.Has("--mkpath") {
		return
	}
	// rsync lists all of the source before it copies, which matters when the destination lies within.
	for _, step := range s.plan(nil, name, from, to) {
		step()
	}
}

func (s *localSync) kindsAt(file string) world.Kind {
	w := s.edit.World()
	if behind := w.Look(file, true).Kinds; s.Has("-L --copy-links") || behind == world.Folder && s.Has("-k --copy-dirlinks") {
		return behind
	}
	return w.Look(file, false).Kinds
}

// plan adds the steps for one path of the source.
func (s *localSync) plan(steps []func(), name, from, to string) []func() {
	kinds, isThere := s.kindsAt(from), s.edit.World().Look(to, false).Kinds != world.Absent
	switch {
	case s.excludes(name, kinds) || !isThere && s.Has("--existing --ignore-non-existing"):
		return steps
	case kinds.Has(world.Folder):
		return s.planFolder(steps, name, from, to)
	case kinds == world.Absent || kinds == world.Link && !s.Has("-a --archive -l --links") || isThere && s.Is(cmd.KeepsExisting):
		return steps
	}
	if !s.isUpToDate(from, to) {
		steps = append(steps, func() {
			s.edit.Plant(path.Dir(to), world.Folder)
			t := world.Transfer{Verb: world.Copy, Sources: []world.Operand{{Path: from}}, Dests: []world.Operand{{Path: to}}}
			t.Onto, t.Replaces, t.Recursive, t.OnlyNewer = true, true, kinds.Has(world.Link), s.Has("-u --update")
			if s.Has("-b --backup") {
				t.Backup = glob.Quote(s.ValueOr("--suffix", "~").String())
			}
			s.edit.Transfer(t)
		})
	}
	if s.Has(rsyncRemoves) {
		steps = append(steps, func() { s.edit.Remove(world.Operand{Path: from}, world.Removal{Files: true}) })
	}
	return steps
}

func (s *localSync) planFolder(steps []func(), name, from, to string) []func() {
	if !s.Has("-m --prune-empty-dirs") {
		steps = append(steps, func() { s.edit.Plant(to, world.Folder) })
	}
	if !s.recursive && name != "" {
		return steps
	}
	known := len(steps)
	for _, inner := range s.edit.Names(to) {
		innerName := path.Join(name, glob.Unquote(inner))
		isExcluded := s.excludes(innerName, s.edit.World().Look(path.Join(to, inner), false).Kinds)
		if s.deletes && (isExcluded || s.kindsAt(path.Join(from, inner)) == world.Absent) {
			steps, _ = s.planRemoval(steps, innerName, path.Join(to, inner))
		}
	}
	for _, inner := range s.edit.Names(from) {
		steps = s.plan(steps, path.Join(name, glob.Unquote(inner)), path.Join(from, inner), path.Join(to, inner))
	}
	_, source, sourceErr := s.edit.World().Stat(from)
	_, dest, destErr := s.edit.World().Stat(to)
	isAlike := sourceErr == nil && destErr == nil && source.ModTime().Unix() == dest.ModTime().Unix() && len(steps) == known
	if destErr == nil && !isAlike && s.Has("-a --archive -t --times") && !s.Has("-O --omit-dir-times --no-times --no-t") {
		steps = append(steps, func() { s.edit.Write(world.Operand{Path: to}, world.Touching, false) })
	}
	return steps
}

// planRemoval also reports whether all of a tree goes. What is excluded stays, and so do the folders above it.
func (s *localSync) planRemoval(steps []func(), name, file string) (more []func(), goes bool) {
	kinds := s.edit.World().Look(file, false).Kinds
	if s.excludes(name, kinds) && !s.Has("--delete-excluded") {
		return steps, false
	}
	goes = true
	if kinds == world.Folder && len(s.rules) > 0 {
		for _, inner := range s.edit.Names(file) {
			var innerGoes bool
			steps, innerGoes = s.planRemoval(steps, path.Join(name, glob.Unquote(inner)), path.Join(file, inner))
			goes = goes && innerGoes
		}
	}
	if goes {
		steps = append(steps, func() { s.edit.Remove(world.Operand{Path: file}, world.Removal{Files: true, Trees: true, Quiet: true}) })
	}
	return steps, goes
}

// isUpToDate is rsync's quick check, by size and time.
func (s *localSync) isUpToDate(from, to string) bool {
	_, source, isKnown := s.edit.World().Intact(from)
	origin, dest, isKnownToo := s.edit.World().Intact(to)
	return isKnown && isKnownToo && origin == to && source.Size() == dest.Size() && !s.Has("-I --ignore-times -c --checksum") &&
		(s.Has("--size-only") || !source.ModTime().IsZero() && source.ModTime().Unix() == dest.ModTime().Unix())
}
