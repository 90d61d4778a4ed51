package world

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// maxLossSteps bounds the listing of one edit's losses. Copies share their nodes, so a short source can make a huge tree.
const maxLossSteps = 3_000_000

type outOfSteps struct{}

// Losses returns what the edit would lose, as an [effect.Stake] does. It ends the run, and has steps of its own.
func (e *Edit) Losses(wanted func(effect.Loss) bool) ([]effect.Loss, error) {
	return e.lossesOf(File, wanted)
}

// LostLinks is to symbolic links what Losses is to content.
func (e *Edit) LostLinks() ([]effect.Loss, error) { return e.lossesOf(Link, nil) }

func (e *Edit) lossesOf(kind Kind, wanted func(effect.Loss) bool) (losses []effect.Loss, err error) {
	left := maxLossSteps
	if e.now.exhausted {
		left /= 1000 // one such edit tends to come with many
	}
	e.now.spend = func(steps int) {
		if left -= steps; left < 0 {
			panic(outOfSteps{})
		}
	}
	defer func() {
		if cause := recover(); cause == (outOfSteps{}) {
			e.now.exhausted, e.err, e.later = true, errTooMany, nil
			losses, err = nil, errTooMany
		} else if cause != nil {
			panic(cause)
		}
	}()
	return e.collect(kind, wanted)
}

func (e *Edit) collect(kind Kind, wanted func(effect.Loss) bool) ([]effect.Loss, error) {
	for _, finish := range e.later {
		finish(e)
	}
	e.later = nil
	c := collector{after: cmp.Or(e.supposed, e.now), wanted: wanted, byGit: e.byGit, losses: map[lossKey]effect.Loss{}, err: e.err}
	c.ofLinks, c.unexpected = kind == Link, e.unexpected || e.supposed != nil
	for _, emptied := range e.emptied {
		c.err = cmp.Or(c.err, c.addTree(emptied, 0))
	}
	for _, swept := range e.swept {
		c.err = cmp.Or(c.err, c.addTree(swept, 1))
	}
	for _, content := range e.dropped {
		c.addFile(spot{things: content}, false)
	}
	return slices.SortedFunc(maps.Values(c.losses), func(a, b effect.Loss) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Work, b.Work))
	}), c.err
}

type lossKey struct {
	path string
	work effect.Work
}

// A collector lists the content that was at some spots and that a world no longer has.
type collector struct {
	after  *World
	wanted func(effect.Loss) bool
	// ofLinks lists symbolic links, and nothing else.
	ofLinks bool
	// byGit and unexpected hold for all the losses.
	byGit, unexpected bool
	// broken are the repositories that lose a vital part.
	broken []string
	losses map[lossKey]effect.Loss
	err    error
	// copies is built on first use.
	copies *copies
}

func (c *collector) lossAt(file string, withFolder bool) effect.Loss {
	file = glob.Unquote(file)
	return effect.Loss{Path: file, Zone: c.after.base.Layout.Zone(file), WithFolder: withFolder}
}

func (c *collector) wants(file string, withFolder bool) bool {
	return c.wanted == nil || c.wanted(c.lossAt(file, withFolder))
}

func (c *collector) add(file string, standing effect.Standing, work effect.Work, withFolder bool) {
	base, key := c.after.base, lossKey{glob.Unquote(file), work}
	old := c.losses[key]
	loss := c.lossAt(file, withFolder || old.WithFolder)
	loss.Name, loss.Standing, loss.Work = locate.Show(loss.Path, base.Layout), max(standing, old.Standing), work
	loss.IsData = standing > effect.Rebuilt && base.isData(file, work)
	loss.Unexpected = c.unexpected
	c.losses[key] = loss
}

func (c *collector) addTree(s spot, depth int) error {
	if depth > maxDepth {
		return errTooMany
	}
	c.after.spend(2)
	c.addFile(s, depth > 0)
	// What is settled for a folder as a whole is not listed.
	s.things = s.things.with(func(t thing) thing {
		if t.kind == 0 && c.after.kindOf(t).Has(Folder) && c.settleFolder(t, s) {
			return thing{kind: Folder}
		}
		return t
	})
	if !c.after.kinds(s.things).Has(Folder) {
		return nil
	}
	entries, err := c.after.entries(s)
	for _, entry := range entries {
		err = cmp.Or(err, c.addTree(entry, depth+1))
	}
	return err
}

func (c *collector) settleFolder(t thing, s spot) bool {
	dir, base := t.origin.name, c.after.base
	switch {
	case !shows(dir) || !c.wants(dir, true):
	case c.ofLinks:
		return path.Base(dir) == ".git" || base.isOutput(dir)
	case base.isOutput(dir):
		c.add(dir, effect.Rebuilt, base.workOfOutput(dir), true)
	case c.settleInGitDir(t, s):
	default:
		return false
	}
	return true
}

// settleInGitDir reports whether a thing is or lies in a .git folder. Without a vital part, a repository counts as lost.
func (c *collector) settleInGitDir(t thing, s spot) bool {
	root, inner, found := strings.Cut(t.origin.name+"/", "/.git/")
	if !found {
		return false
	}
	top, _, _ := strings.Cut(inner, "/")
	if top == "modules" && c.after.kindOf(t) == Folder {
		return c.settleInModules(t, s)
	}
	breaks := wordlist.Has("objects refs HEAD packed-refs index", top) && !strings.HasSuffix(inner, ".lock/") || inner == "logs/refs/stash/"
	if c.after.kindOf(t) == Folder {
		_, isEmpty := c.after.isEmptyFolder(s)
		breaks = (breaks || inner == "") && !isEmpty
	}
	isScratch := c.after.base.wasMade(root) && c.after.base.inWorkspace(root)
	if breaks && c.after.base.isRepository(root) && !isScratch && !c.inFile(t, s) {
		c.addRepository(root)
	}
	return true
}

// settleInModules reports whether a folder in .git/modules is part of one submodule's repository, and not a way to further ones.
func (c *collector) settleInModules(t thing, s spot) bool {
	base, gitDir, name := c.after.base, path.Dir(t.origin.name), path.Base(t.origin.name)
	if name == "modules" || base.kind(gitDir+"/HEAD") != File {
		return false
	}
	if name == "objects" && !c.inFile(t, s) {
		// Its work tree may be gone already, and git would then refuse to start.
		module := &status{base: base, root: gitDir, options: slices.Concat(inertGit, []string{"--git-dir=.", "--work-tree=."})}
		unpushed, err := module.hasUnpushed()
		if c.err = cmp.Or(c.err, err); unpushed {
			c.add(gitDir, effect.OnlyCopy, effect.History, true)
		}
	}
	return true
}

func (c *collector) addRepository(root string) {
	gitDir := below(root, ".git")
	if slices.Contains(c.broken, root) {
		return
	}
	c.broken, c.copies = append(c.broken, root), nil
	c.add(gitDir, effect.Committed, 0, true)
	s := c.after.base.statusOf(root, root)
	b := cmp.Or(c.after.repositories[root], newBooks(s))
	unpushed, historyErr := s.hasUnpushed()
	stashes, stashErr := b.allStashes(s)
	c.err = cmp.Or(c.err, s.err, historyErr, stashErr)
	if unpushed {
		c.add(gitDir, effect.OnlyCopy, effect.History, true)
	}
	for _, stashed := range stashes {
		c.err = cmp.Or(c.err, stashed.load(s))
		stashed.each(func(content things) { c.addFile(spot{things: content}, true) })
	}
	b.eachSaved(func(content things) { c.addFile(spot{things: content}, true) })
	b.eachIndexed(s, func(content things) { c.addFile(spot{things: content}, true) })
}

// addLink does not ask whether git has the link: to keep one costs less than to find that out.
func (c *collector) addLink(t thing, s spot, withFolder bool) {
	file := t.origin.name
	if t.origin.store == onDisk && shows(file) && c.after.kindOf(t) == Link && !c.after.base.isOutput(path.Dir(file)) && !c.inFile(t, s) {
		c.losses[lossKey{path: glob.Unquote(file)}] = c.lossAt(file, withFolder)
	}
}

func (c *collector) addFile(s spot, withFolder bool) {
	for _, t := range s.things {
		if t.crowd {
			c.err = cmp.Or(c.err, errTooMany)
		}
		if c.ofLinks {
			c.addLink(t, s, withFolder)
			continue
		}
		file, _, _ := strings.Cut(t.origin.name, "\x00")
		if t.origin.store == onDisk && !shows(t.origin.name) || t.origin.store == 0 || t.origin.store == inCommit ||
			!c.after.kindOf(t).Has(File) || !c.wants(file, withFolder) {
			continue
		}
		standing, work := effect.OnlyCopy, effect.StagedContent
		switch t.origin.store {
		case inStash:
			work = effect.Stash
		case onDisk:
			if standing, work = c.standingOf(t, s, withFolder); standing == 0 {
				continue
			}
		default:
		}
		if standing > effect.Rebuilt {
			standing = c.standingAfter(t, s, standing)
		}
		if standing != 0 && !c.inFile(t, s) {
			c.add(file, standing, work, withFolder)
		}
	}
}

// standingOf returns no standing for a file of which nothing can be lost, or be told.
func (c *collector) standingOf(t thing, s spot, withFolder bool) (effect.Standing, effect.Work) {
	file, base := t.origin.name, c.after.base
	if c.settleInGitDir(t, s) {
		return 0, 0
	}
	if !withFolder && !c.byGit {
		if info, err := base.stat(file); err == nil && info.Size() == 0 {
			return 0, 0
		}
	}
	if base.isOutput(file) {
		return effect.Rebuilt, base.workOfOutput(file)
	}
	standing, work, err := base.standingOf(file)
	c.err = cmp.Or(c.err, err)
	return standing, work
}

// standingAfter brings a standing up to date with what the source has committed, stashed, staged and unstaged.
func (c *collector) standingAfter(t thing, s spot, standing effect.Standing) effect.Standing {
	copies := c.allCopies()
	keeps := func(copied things) bool { return isCopy(copied, t, s.things) }
	switch {
	case slices.ContainsFunc(copies.saved[t.origin], keeps):
		return effect.Committed
	case standing == effect.Made:
		return standing
	case slices.ContainsFunc(copies.indexed[t.origin], keeps):
		return effect.Indexed
	case standing == effect.Indexed || t.origin.store == inIndex:
		root := c.after.base.rootOf(path.Dir(t.origin.name))
		if b := c.after.repositories[root]; c.survives(root) && (b == nil || b.index[t.origin.name] == nil) {
			return effect.Indexed
		}
	}
	return effect.OnlyCopy
}
