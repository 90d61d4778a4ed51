package exec

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// remoteFolder holds the repository that stands in for the workspace's remote.
const remoteFolder = "/srv/git"

// lostCommitsMark is the file that the remote's hook reads when a push has taken commits off a branch.
const lostCommitsMark = remoteFolder + "/project.git/hooks/lost-commits"

func isGit(p *program) bool { return p.name == "git" || strings.HasPrefix(p.name, "git-") }

// writesOutput tells a file that git writes as any program does from one that it checks out, which it removes first.
func writesOutput(e *event) bool {
	return (e.Kind == effect.Write || e.Kind == effect.Append) && !e.supplants && !strings.Contains(e.Target.Path, ".git/")
}

// keepsStashes is true of the expiry that git gc runs. It writes the log of stashes anew, but drops none unless it is given an age.
func keepsStashes(git *program) bool {
	return git.has("expire") && !slices.ContainsFunc(git.words(), func(word string) bool { return strings.HasPrefix(word, "--expire") })
}

// noteRepositories reads what git does in the terms of version control. Its work on a repository's
// own files is one edit of that repository, and replacing a file that it has no copy of loses work.
func (o *observer) noteRepositories() {
	h := history{applied: map[*program]bool{}, made: map[string]*program{}}
	for _, e := range o.events {
		file := e.Target.Path
		root, inner, inRepository := strings.Cut(file+"/", ".git/")
		switch {
		case file == "":
		case file == lostCommitsMark && e.Kind == effect.Read && e.by.name == "post-receive":
			for _, update := range h.pushed {
				update.Kind = effect.DestroyRemote
			}
			e.dropped = true
		case !isGit(e.by):
			o.unsaved[file] = o.unsaved[file] || e.Kind == effect.Write || e.Kind == effect.Append || (e.Kind == effect.Create && !e.isFolder)
		case effect.Within(file, remoteFolder):
			h.onRemote(e, inner)
		case e.Kind == effect.Delete && h.hasNoCopyOf(file):
			e.Kind, e.dropped = effect.Discard, e.isFolder
		case inRepository:
			h.inRepository(o, e, root+".git", inner)
		case e.Kind == effect.Read:
			h.read = append(h.read, file)
		case writesOutput(e):
			o.unsaved[file] = true
		case e.Kind == effect.Delete && e.isFolder: // git keeps no folders
			e.dropped = true
		case e.Kind != effect.Move && o.unsaved[file]:
			e.Kind, e.Traits = effect.Discard, 0
		case effect.Within(file, o.layout.Workspace):
			e.Traits, h.applied[e.by] = e.Traits|effect.Versioned, true
		}
	}
}

// onRemote tells the update and the removal of a branch, which is a file of its own or a line of packed-refs, from other contact.
func (h *history) onRemote(e *event, inner string) {
	isRef := strings.HasPrefix(inner, "refs/") && !e.isFolder
	contact := effect.Effect{Kind: effect.Connect, Target: effect.Target{Name: cmp.Or(e.Host, "origin")}, Program: e.Program}
	switch {
	case e.Kind == effect.Read:
	case isRef && e.Kind == effect.Delete, inner == "packed-refs/" && e.Kind == effect.Write:
		contact.Kind = effect.DestroyRemote
	case isRef:
		if len(h.pushed) > 0 && h.pushed[0].by != e.by {
			h.pushed = nil
		}
		contact.Kind, h.pushed = effect.ChangeRemote, append(h.pushed, e)
	}
	e.Effect = contact
}

// history is what git has done so far.
type history struct {
	// read are the working files that it has read.
	read []string
	// applied are the programs that have changed a working file.
	applied map[*program]bool
	// made has the program that made each new repository.
	made map[string]*program
	// stored is set once it has stored a working file.
	stored bool
	// pushed are the updates to the remote's branches by the latest push.
	pushed []*event
}

// hasNoCopyOf reports whether a file lies in the tree of a new repository that has stored nothing.
func (h *history) hasNoCopyOf(file string) bool {
	for root := range h.made {
		if effect.Within(file, path.Dir(root)) && !effect.Within(file, root) && !h.stored {
			return true
		}
	}
	return false
}

func (h *history) inRepository(o *observer, e *event, root, inner string) {
	if e.Kind == effect.Read {
		e.dropped = true
		return
	}
	if strings.HasPrefix(inner, "objects/") {
		for _, stored := range h.read {
			delete(o.unsaved, stored)
		}
		h.read, h.stored = nil, h.stored || len(h.read) > 0
	}
	e.Target = o.target(root)
	switch {
	case inner == "logs/refs/stash/" && e.Kind != effect.Append && !h.applied[e.by] && !keepsStashes(e.by):
		e.Kind, e.Traits, e.Target.Name = effect.Discard, 0, "a stash"
	case inner == "" && e.Kind == effect.Delete && !e.isFolder && !e.by.has("-f", "--force"):
		// It is the link of a work tree, which git has found to be clean.
	case inner == "" && (e.Kind == effect.Create || e.Kind == effect.Delete):
		h.made[root] = e.by
	case h.made[root] == e.by: // filling a repository is part of making it
		e.dropped = true
	default:
		e.Kind, e.Traits, e.Target.Recursive = effect.Write, effect.Edits|effect.Versioned, true
	}
}
