package world

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
)

// A Repository is git at work within an Edit. Its methods are git's commands,
// on three versions of each file: the commit's, the index's and the work tree's.
// Those that take pathspecs take them as git's arguments.
type Repository struct {
	edit *Edit
	*status
	books *books
	// dir is where git runs.
	dir string
	// onlySupposed is set when git fails for want of a commit or a setting. The step is still
	// taken, for what it would lose: that is what its author meant to do.
	onlySupposed bool
	// vacated are the folders from which a file has gone.
	vacated map[string]bool
}

var (
	errNoRepository error = untold("it is not known which repository is meant")
	errNotFollowed  error = untold("this use of git is not followed")
)

// Git runs a step of git in a folder. changesFiles is set when it can change the work tree.
// pathspecs are those that it is likely to keep to, so that git is first asked only about them.
func (e *Edit) Git(dir Operand, changesFiles bool, pathspecs []string, step func(*Repository)) {
	e.byGit = true
	root, known := "/", false
	if locate.IsLiteral(dir.Path) && path.IsAbs(dir.Path) {
		dir.Path = e.now.Actual(dir.Path, true)
		root, known = e.now.rootAbove(dir.Path)
	}
	switch {
	case e.now.skipsGit || e.now.base.Git == nil:
		skipped := *e.now
		skipped.skippedGit = true
		e.now = &skipped
		if e.Doubt(); changesFiles {
			e.LoseTrack()
			e.now = e.now.Disturb(root)
		}
	case e.now.Look(dir.Path, true).Is(Anything &^ Folder):
		e.refuse(match{maybe: dir.Maybe})
	case !known:
		e.giveUp(root, errNoRepository)
	default:
		e.follow(root, dir, changesFiles, pathspecs, step)
	}
}

func (e *Edit) follow(root string, dir Operand, changesFiles bool, pathspecs []string, step func(*Repository)) {
	before, unchanged := e.now, *e
	r := &Repository{edit: e, status: before.base.statusOf(root), dir: dir.Path}
	if spec, ok := r.pathspec(pathspecs); ok {
		r.viewOf(r.scopeOf(spec)...)
	} else {
		r.whole()
	}
	r.books = cmp.Or(before.repositories[root], newBooks(r.status)).clone()
	mainBooks := before.repositories[r.mainRoot]
	if r.mainRoot != root && mainBooks != nil {
		r.books.stashList = mainBooks.clone().stashList
	}
	if r.err == nil {
		step(r)
	}
	if r.err != nil { // the step has gone by what git could not tell
		*e = unchanged
		e.giveUp(root, r.err)
		return
	}
	if r.removeEmptyFolders(); r.recurses && changesFiles {
		r.giveUp(errNotFollowed)
	}
	changed := *e.now
	changed.repositories = maps.Collect(maps.All(changed.repositories))
	changed.repositories[root] = r.books
	if r.mainRoot != root && (mainBooks != nil || r.books.usesStashes()) {
		mainBooks = cmp.Or(mainBooks, newBooks(before.base.statusOf(r.mainRoot, r.mainRoot))).clone()
		mainBooks.stashList, r.books.stashList = r.books.stashList, stashList{}
		changed.repositories[r.mainRoot] = mainBooks
	}
	switch e.now = &changed; {
	case dir.Maybe:
		e.now, e.status = e.now.Join(before), Unsure
	case r.onlySupposed:
		e.supposed, e.now, e.status, e.footprint = e.now, before, Fails, Footprint{}
	}
}

// rootAbove returns the work tree that holds a folder, and whether that surely is a repository of the disk, in its old place.
func (w *World) rootAbove(dir string) (root string, known bool) {
	if w.kinds(w.at(dir).things) != Folder {
		return "/", false
	}
	for ; ; dir = path.Dir(dir) {
		if gitDir := w.at(below(dir, ".git")); w.kinds(gitDir.things) != Absent {
			return dir, gitDir.things.isUnchanged(gitDir.path) && w.base.isRepository(dir)
		}
		if dir == "/" {
			return dir, false
		}
	}
}

// Unknown stands for a step of which it cannot be told what it loses.
func (r *Repository) Unknown() { r.giveUp(errNotFollowed) }

func (r *Repository) giveUp(cause error) {
	r.edit.giveUp(r.root, cause)
	r.books.refsUnknown = true
}

// Integrate stands for a merge, a rebase or the like: it makes commits and changes files, but refuses to touch uncommitted work.
func (r *Repository) Integrate() {
	r.edit.Doubt()
	r.edit.LoseTrack()
	r.edit.now = r.edit.now.Disturb(r.root)
	r.books.refsUnknown = true
}

func (r *Repository) inIndex(file string) things { return r.books.index.at(file, r.status.inIndex) }

func (r *Repository) in(c *commit, file string) things { return c.files.at(file, r.inHead) }

// inTree returns a working file as git sees it: a folder, or what lies behind a link, is none.
func (r *Repository) inTree(file string) things {
	w := r.edit.now
	for dir := path.Dir(file); len(dir) > len(r.root); dir = path.Dir(dir) {
		if !w.kinds(w.at(dir).things).Has(Folder) {
			return nothing
		}
	}
	return w.only(w.at(file).things, File|Link).with(believed)
}

func isSomething(content things) bool { return !content.same(nothing) }

func (r *Repository) isTracked(file string) bool { return isSomething(r.inIndex(file)) }

func (r *Repository) setIndex(file string, content things) {
	if old := r.inIndex(file); !old.same(content) {
		r.edit.dropped = append(r.edit.dropped, old)
		r.books.index[file] = content
	}
}

// setFile writes or removes a working file. git clears away whatever is in its way, and folders that it has emptied.
func (r *Repository) setFile(file string, content things) {
	e := r.edit
	if r.inTree(file).same(content) {
		return
	}
	if isSomething(content) {
		r.makeFolders(path.Dir(file))
		e.replace(e.now.at(file), &node{things: content}, false)
		return
	}
	e.replace(e.now.at(file), gone(), false)
	for dir := path.Dir(file); len(dir) > len(r.root) && !within(r.dir, dir) && !r.vacated[dir]; dir = path.Dir(dir) {
		remember(&r.vacated, dir, true)
	}
}

// removeEmptyFolders takes away those that have lost their last file, the innermost first.
func (r *Repository) removeEmptyFolders() {
	e := r.edit
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(r.vacated))) {
		s := e.now.at(dir)
		kinds := e.now.kinds(s.things)
		if !kinds.Has(Folder) {
			continue
		}
		if may, sure := e.now.isEmptyFolder(s); may {
			e.put(s, gone(), !sure || kinds.Has(File|Link))
		}
	}
}

func (r *Repository) makeFolders(dir string) {
	if len(dir) > len(r.root) {
		r.makeFolders(path.Dir(dir))
		if s := r.edit.now.at(dir); r.edit.now.kinds(s.things) != Folder {
			r.edit.overwrite(s)
			r.edit.put(s, &node{things: things{{kind: Folder}}}, r.edit.now.kinds(s.things).Has(Folder))
		}
	}
}

// differing returns the files at which the work tree, the index and some
// commits may not all agree, apart from those in wholes: the folders that git
// takes as one, because they are repositories or ignored throughout.
func (r *Repository) differing(commits ...*commit) (paths, wholes []string) {
	return r.differingIn(scope{r.root}, commits...)
}

// differingIn returns those that a scope touches.
func (r *Repository) differingIn(part scope, commits ...*commit) (paths, wholes []string) {
	w, seen := r.edit.now, r.viewOf(part...)
	paths = slices.Concat(slices.Collect(maps.Keys(seen.changes)), slices.Collect(maps.Keys(r.books.index)))
	for _, c := range append(commits, r.books.head) {
		paths = slices.AppendSeq(paths, maps.Keys(c.files))
	}
	tops := slices.Collect(maps.Keys(seen.others))
	w.eachChange(r.root, func(s spot) {
		if part.touches(s.path) {
			tops = append(tops, r.outermostWhole(s.path))
			paths = append(paths, seen.trackedWithin(s.path)...)
		}
	})
	for _, top := range sortedSet(tops, part.touches) {
		err := w.walk(w.at(top), func(s spot, _ int) bool {
			switch kinds := w.kinds(s.things); {
			case !part.touches(s.path):
				return false
			case kinds.Has(Folder) && r.isWhole(s):
				wholes = append(wholes, s.path)
				return false
			case kinds.Has(File | Link):
				paths = append(paths, s.path)
			}
			return true
		})
		if err != nil {
			r.giveUp(err)
		}
	}
	gitDir := below(r.root, ".git")
	isOwn := func(file string) bool { return part.touches(file) && !within(file, gitDir) && !seen.submodules[file] }
	return sortedSet(paths, isOwn), sortedSet(wholes, isOwn)
}

func sortedSet(paths []string, keep func(string) bool) []string {
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(file string) bool { return !keep(file) })
}

// outermostWhole returns the nested repository or the .git that a path lies in, or else the path.
func (r *Repository) outermostWhole(file string) string {
	for dir := path.Dir(file); len(dir) > len(r.root); dir = path.Dir(dir) {
		if path.Base(dir) == ".git" || r.isNested(r.edit.now.at(dir)) {
			file = dir
		}
	}
	return file
}

func (r *Repository) isNested(dir spot) bool {
	w := r.edit.now
	return dir.path != r.root &&
		(!w.kinds(w.into(dir, ".git").things).Has(Absent) && !r.tracksWithin(dir.path) || r.isSubmodule(dir.path))
}

func (r *Repository) isWhole(dir spot) bool {
	if name := path.Base(dir.path); name == ".git" || r.isNested(dir) {
		return true
	} else if !r.isIgnored(dir.path) && !isToolFolder(name) {
		return false
	}
	changed := false
	r.edit.now.eachChange(dir.path, func(spot) { changed = true })
	return !changed && !r.tracksWithin(dir.path)
}

// filesIn returns the files in a folder that git takes as one.
func (r *Repository) filesIn(whole string) (paths []string) {
	w := r.edit.now
	err := w.walk(w.at(whole), func(s spot, _ int) bool {
		if w.kinds(s.things).Has(File | Link) {
			paths = append(paths, s.path)
		}
		return !r.isNested(s) && !isToolFolder(path.Base(s.path))
	})
	if err != nil {
		r.giveUp(err)
	}
	return paths
}

// A truth is an answer that may be open.
type truth uint8

const (
	no truth = iota
	maybe
	yes
)

// maxAsked bounds the paths in one question to git.
const maxAsked = 500

// ignoring returns whether git ignores each of some paths that it does not track.
func (r *Repository) ignoring(paths []string) map[string]truth {
	answers, asked, rulesChanged := map[string]truth{}, []string(nil), false
	w := r.edit.now
	w.eachChange(r.root, func(s spot) {
		// Rules are lost, added or moved with a folder.
		rules := below(s.path, ".gitignore")
		rulesChanged = rulesChanged || path.Base(s.path) == ".gitignore" || strings.HasSuffix(s.path, "/.git/info/exclude") ||
			w.kinds(s.things) == Folder && w.kinds(w.at(rules).things) == File && !w.at(rules).things.isUnchanged(rules)
	})
	for _, file := range paths {
		switch {
		case rulesChanged || !locate.IsLiteral(file):
			answers[file] = maybe
		case r.base.kind(file) == Absent || r.status.isTracked(file) || r.base.kind(file).Has(Folder) != w.kinds(w.at(file).things).Has(Folder):
			asked = append(asked, file)
		case r.isIgnored(file):
			answers[file] = yes
		}
	}
	if len(asked) == 0 {
		return answers
	}
	ignored, err := r.checkIgnore(asked)
	for _, file := range asked {
		if err != nil {
			answers[file] = maybe
		} else if slices.Contains(ignored, file) {
			answers[file] = yes
		}
	}
	return answers
}

func (r *Repository) checkIgnore(paths []string) (ignored []string, err error) {
	if len(paths) > maxAsked {
		return nil, errTooMany
	}
	args := []string{"check-ignore", "--no-index", "--"}
	for _, file := range paths {
		args = append(args, "."+glob.Unquote(strings.TrimPrefix(file, strings.TrimSuffix(r.root, "/"))))
	}
	output, err := r.ask(r.root, args...)
	if saidNo(err) {
		return nil, nil
	}
	for line := range strings.Lines(output) {
		ignored = append(ignored, r.pathOf(unquoted(line)))
	}
	return ignored, err
}

// unquoted returns the name on a line of git's, which puts an odd one in quotes as C does.
func unquoted(line string) string {
	line = strings.TrimSuffix(line, "\n")
	if name, err := strconv.Unquote(line); err == nil && line[0] == '"' {
		return name
	}
	return line
}

// refuse notes that git fails because of what is in some versions of a file.
// That is in doubt if the source wrote them, since it may have written the same text.
func (r *Repository) refuse(versions ...things) {
	for _, content := range versions {
		if len(content) > 1 || content[0].stamp != 0 {
			r.edit.Doubt()
			return
		}
	}
	r.edit.refuse(match{spot: r.edit.now.at(r.root)})
}
