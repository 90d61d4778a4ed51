package undo

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/host/disk"
)

// A Planner works out what to save before a command, from its predicted effects.
type Planner struct {
	Plan
	// Gaps says of an effect why a save would not take all of it back.
	Gaps map[*effect.Effect]error
	// Erased are the files that the command overwrites so that they are gone for good.
	Erased []effect.Target
	// Missed is why no precaution can be taken, or not all of it.
	Missed error

	ctx    context.Context
	layout effect.Layout
	store  string
	// unseenIn are the folders of the workspace in which anything may happen.
	unseenIn []string
	// secrets are where those that the command changes really lie, and actual is where some paths lead.
	secrets []string
	actual  map[string]string
}

// NewPlanner returns one that gives up on git and on folders when ctx ends.
func (s Store) NewPlanner(ctx context.Context, layout effect.Layout) *Planner {
	return &Planner{
		Gaps: map[*effect.Effect]error{}, ctx: ctx, layout: layout, store: filepath.ToSlash(s.Dir), actual: map[string]string{},
	}
}

// Add takes in one reading of the command.
func (p *Planner) Add(result *analyzer.Result) {
	var staked []*effect.Effect
	for i := range result.Effects {
		e := &result.Effects[i]
		switch {
		case e.Host != "":
			continue
		case e.Stake != nil && e.Kind != effect.Read && has(e, effect.Erases):
			p.Erased, p.Gaps[e] = append(p.Erased, e.Target), errors.New("what is shredded is not saved")
		case e.Stake != nil && !p.formatsWorkTree(e):
			staked = append(staked, e)
		}
		p.noteUnseen(e)
		p.noteGit(e)
		p.noteSecret(e)
		p.noteMinor(e)
		p.noteRewound(e)
	}
	// What a command names is what it loses, unless it has moved other content there before.
	moves := slices.ContainsFunc(result.Effects, func(e effect.Effect) bool {
		return e.Kind == effect.Move && len(staked) > 1 || e.Kind.Changes() && e.Traits.Has(effect.Versioned)
	})
	named := map[string]*effect.Effect{}
	for _, e := range staked {
		file, isOne := e.Target.Place().Literal()
		if isOne && !moves && e.Kind != effect.Discard && p.layout.Zone(file) != effect.Temp && isSmall(file) {
			named[file] = e
		} else {
			p.addLosses(e)
		}
	}
	p.addNamed(named)
}

// Finish returns the plan, with the precautions.
func (p *Planner) Finish() *Plan {
	for _, folder := range p.unseenIn {
		files, err := p.uncommitted(folder)
		p.Precautions, p.Missed, p.CoversWorkspace = append(p.Precautions, files...), cmp.Or(p.Missed, err), true
	}
	isLeftOut := func(file string) bool { return p.refusal(file) != nil || isCompiled(file) }
	p.Precautions, p.Minor = slices.DeleteFunc(p.Precautions, isLeftOut), slices.DeleteFunc(p.Minor, isLeftOut)
	p.Files = slices.DeleteFunc(p.Files, func(file string) bool { return p.refusal(file) != nil })
	return &p.Plan
}

// formatsWorkTree is true where a formatter picks its own files from a work tree, or from a folder of it that git does not
// ignore. The precaution has all the uncommitted ones, and to list them as losses would take a look at every file.
func (p *Planner) formatsWorkTree(e *effect.Effect) bool {
	place := e.Target.Place()
	dir, isKnown := place.Dir().Literal()
	if e.Kind != effect.Write || !e.Traits.Has(effect.Edits) || !e.ProgramTraits.Has(effect.Builds) || !place.Has(effect.Picked) || !isKnown {
		return false
	}
	root, _ := host.RepositoryRoot(dir)
	if filepath.ToSlash(root) != p.layout.FolderOf(dir) || e.Target.Zone != effect.Workspace {
		return false
	}
	return dir == filepath.ToSlash(root) || disk.NewGit(p.ctx).IsNotIgnored(root, dir)
}

func has(e *effect.Effect, traits effect.ProgramTraits) bool {
	return slices.ContainsFunc(e.Calls, func(call *effect.Call) bool { return call.Traits.Has(traits) })
}

// isSmall is also true where there is nothing. A large file is left to git to judge, which may have it through a filter.
func isSmall(file string) bool {
	const largest = 8 << 20
	info, err := os.Lstat(file)
	return err != nil || !info.IsDir() && info.Size() <= largest
}

// noteUnseen finds code that cannot be seen into, and changes to files whose names are not known.
func (p *Planner) noteUnseen(e *effect.Effect) {
	place := e.Target.Place()
	isVague := (e.Kind == effect.Write || e.Kind == effect.Delete) && !e.Traits.Has(effect.Versioned) &&
		(place.Has(effect.UnknownValue) || place.Has(effect.Picked) || e.Kind == effect.Write && e.Target.Recursive)
	switch {
	case isVague && e.Target.Zone != effect.Temp && e.Target.Zone != effect.Regenerable:
		p.expectAnything(cmp.Or(p.layout.FolderOf(place.Folder()), p.layout.Workspace))
	case e.Kind == effect.Opaque && !e.Traits.Has(effect.UnknownOption), e.Kind == effect.Install && !e.Traits.Has(effect.SystemWide):
		p.expectAnything(p.layout.Workspace)
		for _, call := range e.Calls {
			p.expectAnything(p.layout.FolderOf(call.Dir))
		}
	}
}

func (p *Planner) expectAnything(folder string) {
	if folder != "" && !slices.Contains(p.unseenIn, folder) {
		p.unseenIn = append(p.unseenIn, folder)
	}
}

// noteGit finds the calls that drop some of git's own state, by the effect that stands for their work on it.
func (p *Planner) noteGit(e *effect.Effect) {
	place := e.Target.Place()
	if e.Kind != effect.Write || !e.Traits.Has(effect.Versioned) || place.Base() != effect.Exactly(".git") {
		return
	}
	dir, isKnown := place.Dir().Literal()
	for _, call := range e.Calls {
		if !isKnown || !call.Traits.Has(effect.Unstages|effect.DropsRefs|effect.DropsStashes) {
			continue
		}
		state := p.gitState(dir)
		state.Staged = state.Staged || call.Traits.Has(effect.Unstages)
		state.Stashes = state.Stashes || call.Traits.Has(effect.DropsStashes)
		for _, word := range call.Args[1:] {
			switch {
			case !call.Traits.Has(effect.DropsRefs) || word.Dashed:
			case word.Unknown:
				state.Refs = append(state.Refs, "*")
			default:
				state.Refs = append(state.Refs, word.Text)
			}
		}
	}
}

// gitState returns the plan's entry for the repository around a folder. One in temp, or that is not there yet, gets an entry of no plan.
func (p *Planner) gitState(dir string) *GitState {
	root, found := host.RepositoryRoot(dir)
	if _, err := os.Stat(dir); err != nil || !found || p.layout.Zone(root) == effect.Temp {
		return &GitState{}
	}
	at := slices.IndexFunc(p.Git, func(state GitState) bool { return state.Root == root })
	if at < 0 {
		at, p.Git = len(p.Git), append(p.Git, GitState{Root: root})
	}
	return &p.Git[at]
}

// addNamed takes single files, and asks git only about those.
func (p *Planner) addNamed(named map[string]*effect.Effect) {
	byRoot := map[string][]string{}
	for file := range named {
		if _, err := os.Lstat(file); err == nil {
			root, _ := host.RepositoryRoot(filepath.Dir(file))
			byRoot[root] = append(byRoot[root], file)
		}
	}
	for root, files := range byRoot {
		var standings map[string]disk.Standing
		if root != "" && slices.ContainsFunc(files, func(file string) bool { return p.isOutput(file) || !disk.IsNewerThanIndex(root, file) }) {
			standings = disk.NewGit(p.ctx).Standings(root, files)
		}
		for _, file := range files {
			if standing := standings[file]; standing == disk.Edited || standing == disk.NotInCommit && !p.isOutput(file) {
				p.addFile(named[file], file)
			} else if standing == disk.NotInCommit {
				p.addLosses(named[file]) // which looks further than at the name
			}
		}
	}
}

func (p *Planner) isOutput(file string) bool {
	zone := p.layout.Zone(file)
	return zone == effect.Regenerable && !effect.IsDatabaseName(file) || isCompiled(file) ||
		zone == effect.Git && strings.HasSuffix(file, ".lock")
}

func (p *Planner) addLosses(e *effect.Effect) {
	losses, err := e.Stake.Losses(nil)
	goesWhole := map[string]bool{}
	for _, loss := range losses {
		if path.Base(loss.Path) == ".git" && loss.WithFolder && (loss.Work == effect.History || loss.Work == 0) {
			goesWhole[path.Dir(loss.Path)] = true
		}
	}
	for _, loss := range losses {
		p.addLoss(e, loss, goesWhole)
	}
	links, linkErr := e.LostLinks()
	for _, link := range links {
		if p.layout.Zone(link) != effect.Temp && !e.Traits.Has(effect.Versioned) || e.Kind == effect.Discard {
			p.Precautions = append(p.Precautions, link) // git may have it, so it is not worth a question
		}
	}
	if err = cmp.Or(err, linkErr); err == nil || e.Target.Zone == effect.Temp {
		return
	}
	// More may be lost than is listed. All that the command names is saved instead, as far as that goes.
	p.Gaps[e] = err
	if named, isOne := e.Target.Place().Literal(); isOne && !e.Traits.Has(effect.Versioned) && e.Kind != effect.Discard {
		files, walkErr := p.walk(named, isOutputFolder)
		p.Precautions, p.Missed = append(p.Precautions, files...), cmp.Or(p.Missed, walkErr)
	} else if !e.Traits.Has(effect.Versioned) {
		p.expectAnything(p.layout.FolderOf(e.Target.Place().Folder()))
	}
}

// addLoss takes the work trees whose .git goes as a whole.
func (p *Planner) addLoss(e *effect.Effect, loss effect.Loss, goesWhole map[string]bool) {
	var root string
	if loss.Work >= effect.StagedContent || e.Kind == effect.Discard { // finding it takes a look at each folder above
		root, _ = host.RepositoryRoot(loss.Path)
	}
	switch {
	case (loss.Standing == effect.Rebuilt || isCompiled(loss.Path)) && p.isOutside(loss.Path) && path.Base(loss.Path) != ".DS_Store":
		p.Gaps[e] = failure(loss.Path, errors.New("it looks like build output, which is not saved"))
	case loss.Standing < effect.Made || isCompiled(loss.Path):
	case loss.Zone == effect.Temp:
		if loss.Standing > effect.Made && loss.Work < effect.StagedContent { // worth keeping, but not worth a question
			p.Precautions = append(p.Precautions, loss.Path)
		}
	case loss.Work >= effect.StagedContent && goesWhole[root]:
		p.addTree(e, path.Join(root, ".git"))
	case loss.Work == effect.History:
		p.addTree(e, loss.Path)
	case loss.Work == effect.Stash:
		p.gitState(root).Stashes = true
	case loss.Work == effect.StagedContent:
		p.gitState(root).Staged = true
	default:
		if p.addFile(e, loss.Path); e.Kind == effect.Discard && root != "" && loss.Work == effect.EditedFile {
			p.gitState(root).Staged = true
		}
	}
}

func (p *Planner) addFile(e *effect.Effect, file string) {
	switch err := p.refusal(file); {
	case err != nil:
		p.Gaps[e] = failure(file, err)
	case isLog(file) && !p.isOutside(file): // worth keeping, but not worth a question
		p.Precautions = append(p.Precautions, file)
	default:
		p.Files = append(p.Files, file)
	}
}

func (p *Planner) addTree(e *effect.Effect, dir string) {
	files, err := p.walk(dir, func(string) bool { return false })
	if p.Files = append(p.Files, files...); err != nil {
		p.Gaps[e] = err
	}
}

// isOutside is true beyond the workspace and temp, where a name says less about what a file is worth.
func (p *Planner) isOutside(file string) bool {
	return p.layout.FolderOf(file) == "" && p.layout.Zone(file) != effect.Temp
}

func isLog(file string) bool { return path.Ext(file) == ".log" || path.Ext(file) == ".tmp" }

func isCompiled(file string) bool {
	return path.Base(file) == ".DS_Store" || slices.Contains([]string{".pyc", ".o", ".class", ".swp", ".tsbuildinfo"}, path.Ext(file))
}

func isOutputFolder(dir string) bool {
	name := filepath.Base(dir)
	return name == ".git" || effect.IsRegenerableName(name)
}

// uncommitted returns a folder's edited and untracked files. Without git, that is all but build output.
func (p *Planner) uncommitted(folder string) (files []string, err error) {
	if _, err := os.Lstat(filepath.Join(folder, ".git")); err != nil {
		return p.walk(folder, isOutputFolder)
	}
	listed, err := disk.NewGit(p.ctx).Uncommitted(folder)
	for _, file := range listed {
		if !slices.ContainsFunc(strings.Split(file[len(folder):], "/"), isToolFolder) {
			files = append(files, file)
		}
	}
	return files, err
}

// isToolFolder is true of the names of build output that nobody gives a folder of their own.
func isToolFolder(name string) bool {
	return effect.IsRegenerableName(name) && (name == "node_modules" || name == "venv" || name[0] == '.' || name[0] == '_')
}

var errTooMany = errors.New("there are too many files to look at")

// walk lists the files at or below a path without following links, and leaves out the folders that are skipped.
func (p *Planner) walk(top string, skips func(dir string) bool) (files []string, err error) {
	seen := 0
	err = filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
		switch seen++; {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || p.ctx.Err() != nil:
			return failure(file, cmp.Or(err, p.ctx.Err()))
		case seen > MaxFiles:
			return failure(top, errTooMany)
		case !entry.IsDir():
			files = append(files, file)
		case file != top && skips(file):
			return fs.SkipDir
		}
		return nil
	})
	return files, err
}
