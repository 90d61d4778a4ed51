package permit

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// mostMatches is how many files an approved glob can stand for.
const mostMatches = 1000

// approveChanges grants the least that an approved effect takes. What would take more is withheld.
func (p *Permit) approveChanges(e *effect.Effect, all []effect.Effect) {
	place := e.Target.Place()
	dir, trusted := p.follow(place.Folder())
	isOpen := p.Grants.For(dir).Access == confine.Write && e.Target.Zone != effect.Secret
	file, isOne := place.Literal()
	switch {
	case isOne && isDir(file) && e.Kind == effect.Write && !e.Traits.Has(effect.Renamed):
		p.approveCopies(e, file, all)
	case isOne:
		p.approveChange(e, file)
	case !trusted, isOpen && (e.Kind != effect.Move || p.isWritable(e.Destination.Place().Folder())):
	case !exists(dir):
		if e.Kind != effect.Delete && e.Kind != effect.Move {
			p.approveNew(dir)
		}
	case e.Traits.Has(effect.Renamed) && e.Kind != effect.Move: // the move has both ends
	default:
		files, known := matches(e.Target)
		if !known {
			p.withhold("changes in "+p.short(dir)+", since it cannot tell to which files", dir)
		}
		for _, file := range files {
			p.approveChange(e, file)
		}
	}
}

func (p *Permit) isWritable(file string) bool {
	return file != "" && p.Grants.For(resolve(file)).Access == confine.Write
}

// matches returns the files that a glob names now, if they can be told.
func matches(target effect.Target) (files []string, known bool) {
	place := target.Place()
	if place.Has(effect.UnknownValue) || place.Has(effect.Picked) || (target.Partial && place.Base().IsAnyName()) {
		return nil, false
	}
	depth := len(place.Names())
	known = walk(place.Folder(), func(file string, _ fs.DirEntry) bool {
		if place.Holds(file) {
			files = append(files, file)
		}
		return place.IsDeep() || strings.Count(file, "/") < depth
	})
	if !known || len(files) > mostMatches {
		return nil, false
	}
	return files, true
}

// approveCopies is for a write to a folder, which is one to the names there of what the same command reads.
func (p *Permit) approveCopies(e *effect.Effect, dir string, all []effect.Effect) {
	if p.isWritable(dir) {
		return
	}
	known := false
	for i := range all {
		if source, isOne := all[i].Target.Place().Literal(); isOne && all[i].Kind == effect.Read && all[i].Command == e.Command {
			known = true
			p.approveChange(e, path.Join(dir, path.Base(source)))
		}
	}
	if !known {
		p.withhold("changes in "+p.short(resolve(dir))+", since it cannot tell to which files", resolve(dir))
	}
}

// name returns a path without the links that lead to its folder; "" if an earlier command could have made one.
func (p *Permit) name(file string) string {
	if dir, trusted := p.follow(path.Dir(file)); trusted {
		return path.Join(dir, path.Base(file))
	}
	return ""
}

func (p *Permit) isOpen(file string) bool {
	return p.Grants.For(file).Access == confine.Write && !p.isHiddenSecret(file)
}

// isLoose reports whether the command can make and remove a name by itself, which takes the folder too.
func (p *Permit) isLoose(name string) bool { return p.isOpen(name) && p.isOpen(path.Dir(name)) }

func (p *Permit) approveChange(e *effect.Effect, file string) {
	name := p.name(file)
	actual, trusted := p.follow(file)
	switch opensFile := e.Traits.Has(effect.Redirected|effect.Streamed) || e.ProgramTraits.Has(effect.MakesFiles); {
	case name == "":
	case e.Kind == effect.Move:
		p.approveMove(e, name)
	case e.Kind == effect.Delete:
		if !p.isLoose(name) {
			p.approveRemoval(e, name)
		}
	case !trusted || p.isOpen(actual) || (exists(actual) && e.Traits.Has(effect.Renamed)):
	case isDir(actual):
		p.approveFolder(e, actual)
	case exists(actual):
		p.raise(actual, confine.Write, confine.Approval)
		if e.Traits.Has(effect.Edits) {
			p.addErrand(confine.Errand{Kind: confine.Edit, Path: name, To: actual})
		}
	case opensFile && isDir(path.Dir(actual)):
		p.missingFiles = append(p.missingFiles, actual)
		p.raise(actual, confine.Write, confine.Approval)
	default:
		p.approveNew(actual)
	}
}

// approveFolder opens a folder only for a change to all that is in it.
func (p *Permit) approveFolder(e *effect.Effect, dir string) {
	switch {
	case e.Kind == effect.Create: // it is there
	case e.Target.Recursive && !e.Target.Partial && p.isOrdinary(dir):
		p.raise(dir, confine.Write, confine.Approval)
	default:
		p.withhold("the change to "+p.short(dir)+", which would open all that is in it", dir)
	}
}

func (p *Permit) approveRemoval(e *effect.Effect, name string) {
	info, err := os.Lstat(name)
	switch isTree := e.Target.Recursive && !e.Traits.Has(effect.OnlyEmpty) && (err != nil || info.IsDir()); {
	case isTree && (e.Target.Partial || !p.isOrdinary(name)):
		p.withhold("deleting in "+p.short(name)+", since it cannot tell which files", name)
	case isTree:
		p.addErrand(confine.Errand{Kind: confine.RemoveTree, Path: name})
	default:
		p.addErrand(confine.Errand{Kind: confine.Remove, Path: name})
	}
}

// approveNew takes in the missing folders above a path. Those stay closed, as does a new folder for secrets.
func (p *Permit) approveNew(file string) {
	for dir := path.Dir(file); !exists(dir); dir = path.Dir(dir) {
		p.addErrand(confine.Errand{Kind: confine.MakeFolder, Path: dir})
	}
	p.addErrand(confine.Errand{Kind: confine.Make, Path: file})
}

func (p *Permit) approveMove(e *effect.Effect, from string) {
	place := e.Destination.Place()
	to, isOne := place.Literal()
	if !isOne && place.Base() == e.Target.Place().Base() { // the files of a glob keep their names
		to, isOne = place.Dir().Literal()
		to = path.Join(to, path.Base(from))
	}
	if !isOne {
		if !p.isLoose(from) {
			p.withhold("moving "+p.short(from)+", since it cannot tell where to", path.Dir(from))
		}
		return
	}
	if isDir(to) || slices.Contains(p.Errands, confine.Errand{Kind: confine.Make, Path: resolve(to)}) {
		p.approveRename(from, p.name(path.Join(to, path.Base(from))))
	}
	if !isDir(to) {
		p.approveRename(from, p.name(to))
	}
}

func (p *Permit) approveRename(from, to string) {
	switch {
	case to == "" || (p.isLoose(from) && p.isLoose(to)):
	case !p.isOrdinary(from):
		p.withhold("moving "+p.short(from), path.Dir(from))
	default:
		p.addErrand(confine.Errand{Kind: confine.Move, Path: from, To: to})
		if p.isLoose(to) && !p.isLoose(from) && !p.isHiddenSecret(from) && isRegular(from) && resolve(from) == from {
			// Between file systems a move is a copy and a deletion. The file is about to be the command's anyway.
			p.raise(from, confine.Read, confine.Approval)
			p.addErrand(confine.Errand{Kind: confine.Remove, Path: from})
		}
	}
}

func (p *Permit) addErrand(errand confine.Errand) {
	if !slices.Contains(p.Errands, errand) {
		p.Errands = append(p.Errands, errand)
	}
}

// withhold notes an approved change that only opening a folder could allow.
func (p *Permit) withhold(what, dir string) {
	remedy := "that would leave too little confined, so do it outside run"
	if p.mayAdvise(dir) {
		remedy = "allow it with --write " + p.operand(dir)
	}
	p.warn("the approval does not cover " + what + "; " + remedy)
}

func (p *Permit) warn(line string) {
	if !slices.Contains(p.warnings, line) {
		p.warnings = append(p.warnings, line)
	}
}

// boundErrands takes back those that would reach what no grant opens, since no mount holds an errand back.
func (p *Permit) boundErrands(kept []string) {
	for _, grant := range p.Grants {
		if grant.Reason == confine.Protected || grant.Reason == confine.Settings {
			kept = append(kept, grant.Path)
		}
	}
	var errands []confine.Errand
	for _, e := range p.Errands {
		isInside := func(file string) bool {
			return effect.Within(e.Path, file) || (e.To != "" && effect.Within(e.To, file))
		}
		isAround := func(file string) bool {
			return effect.Within(file, e.Path) || (e.To != "" && effect.Within(file, e.To))
		}
		holds := slices.ContainsFunc(kept, isAround) || slices.ContainsFunc(p.Pinned, isAround)
		switch isNew := e.Kind == confine.Make || e.Kind == confine.MakeFolder; {
		case slices.ContainsFunc(kept, isInside), holds && !isNew:
			p.warn("the approval does not cover the change to " + p.short(e.Path) + ", which would reach a protected file; do it outside run")
		case isNew && (holds || p.holdsSecrets(e.Path)):
			errands = append(errands, confine.Errand{Kind: confine.MakeFolder, Path: e.Path})
		default:
			errands = append(errands, e)
		}
	}
	p.Errands = errands
}
