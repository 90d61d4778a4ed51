package world

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
)

// A status is a repository before the source runs, as git tells it. Its paths are absolute.
type status struct {
	base *Base
	// root is the work tree, and mainRoot the one that it is linked to, whose stashes it shares.
	root, mainRoot string
	// options keep git from running the project's code.
	options []string
	// err is the first failure of git. After it, nothing that the views lack is known.
	err   error
	views []*view

	// head is the commit's id, and empty before the first. branch is empty if none is checked out. Both come with the first view.
	head, branch string
	// recurses is set when git's commands also act on the submodules.
	recurses bool
	// hasHooks is set when something may refuse a commit.
	hasHooks bool
	// mayCleanUnforced is set when a setting decides whether git clean needs -f.
	mayCleanUnforced bool
}

type answer struct {
	output string
	err    error
}

// inertGit switches off hooks, the file monitor and fetching, and leaves the index as it is.
var inertGit = []string{
	"--no-optional-locks", "--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null", "-c", "protocol.allow=never",
	"-c", "core.quotePath=true",
}

func (s *status) run(dir string, args ...string) answer {
	output, err := s.base.Git.Output(glob.Unquote(dir), slices.Concat(s.options, args)...)
	if err != nil {
		err = fmt.Errorf("git %s failed: %w", args[0], err)
	}
	return answer{output, err}
}

// ask runs git in a folder, once for the same arguments.
func (s *status) ask(dir string, args ...string) (string, error) {
	key := dir + "\x00" + strings.Join(args, "\x00")
	known, seen := s.base.answers[key]
	if !seen {
		known = s.run(dir, args...)
		remember(&s.base.answers, key, known)
	}
	return known.output, known.err
}

// saidNo reports whether git has ended with status 1, which for some commands is an answer.
func saidNo(err error) bool {
	var ended interface{ ExitCode() int }
	return errors.As(err, &ended) && ended.ExitCode() == 1
}

// rootOf returns the repository on the disk whose work tree holds a path; "" if there is none.
func (b *Base) rootOf(file string) string {
	for dir := file; ; dir = path.Dir(dir) {
		if b.isRepository(dir) {
			return dir
		}
		if dir == "/" {
			return ""
		}
	}
}

func (b *Base) isRepository(dir string) bool {
	if !b.kind(dir).Has(Folder | Link) {
		return false
	}
	gitDir := below(dir, ".git")
	kind := b.kind(gitDir)
	return kind == File || kind == Link || kind == Folder && b.kind(gitDir+"/HEAD") != Absent
}

// statusOf returns that of a work tree, once git has been asked about some paths in it.
func (b *Base) statusOf(root string, paths ...string) *status {
	s := b.statuses[root]
	if s == nil {
		s = &status{base: b, root: root, mainRoot: root, options: inertGit}
		if gitDir, keeper := b.gitDirOf(root); path.Dir(gitDir) == below(keeper, ".git/worktrees") {
			s.mainRoot = keeper
		}
		s.err = s.readSettings()
		remember(&b.statuses, root, s)
	}
	if len(paths) > 0 {
		s.viewOf(paths...)
	}
	return s
}

// readSettings also switches off every content filter, which git status would otherwise run.
func (s *status) readSettings() error {
	list, err := s.ask(s.root, "config", "--null", "--name-only", "--list")
	for key := range strings.SplitSeq(list, "\x00") {
		switch {
		case key == "submodule.recurse":
			s.recurses = s.base.kind(below(s.root, ".gitmodules")) != Absent
		case key == "clean.requireforce":
			s.mayCleanUnforced = true
		case key == "commit.gpgsign":
			s.hasHooks = true
		case key == "core.hookspath":
			s.hasHooks = s.hasHooks || strings.Count("\x00"+list, "\x00"+key+"\x00") > 1 // once is our own
		case strings.HasPrefix(key, "filter.") && strings.Contains(key, "="):
			return errors.New("a git filter cannot be switched off")
		case strings.HasPrefix(key, "filter."):
			s.options = append(slices.Clip(s.options), "-c", key+"=")
		}
	}
	return err
}

func (s *status) pathOf(relative string) string { return path.Join(s.root, glob.Quote(relative)) }

// inIndex returns the index's version of a path.
func (s *status) inIndex(file string) things {
	switch c, changed := s.changeAt(file); {
	case !s.isTracked(file):
		return nothing
	case !changed || c.edited == '.':
		return asOnDisk(file)
	case c.staged == '.' && c.edited != 'A':
		return committed(c.committed)
	default:
		return things{{kind: File, origin: origin{inIndex, file}}}
	}
}

// inHead returns the checked-out commit's version of a path.
func (s *status) inHead(file string) things {
	switch c, changed := s.changeAt(file); {
	case changed && (c.staged == 'A' || c.edited == 'A'):
		return nothing
	case changed && c.staged != '.':
		return committed(c.committed)
	default:
		return s.inIndex(file)
	}
}

func committed(id string) things { return things{{kind: File, origin: origin{inCommit, id}}} }

// resolve returns the id of the commit that a revision names; "" if there is none.
func (s *status) resolve(revision string) (string, error) {
	id, err := s.ask(s.root, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if saidNo(err) {
		return "", nil
	}
	return strings.TrimSpace(id), err
}

// difference returns what a commit has at each path where another differs.
// With an empty from, it is all the files of a commit that has no parent.
func (s *status) difference(from, to string) (files, error) {
	args := []string{"diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-commit-id", "--root", from, to}
	output, err := s.ask(s.root, slices.DeleteFunc(args, func(arg string) bool { return arg == "" })...)
	differing, records := files{}, strings.Split(output, "\x00")
	for ; len(records) >= 2; records = records[2:] {
		// :OLD-MODE NEW-MODE OLD-ID NEW-ID LETTER
		switch f := strings.Fields(records[0]); {
		case len(f) != 5 || f[1] == "160000" || f[0] == ":160000":
		case f[4] == "D":
			differing[s.pathOf(records[1])] = nothing
		default:
			differing[s.pathOf(records[1])] = committed(f[3])
		}
	}
	return differing, err
}

// stashes returns the ids of the stashes, newest first.
func (s *status) stashes() ([]string, error) {
	if newest, err := s.resolve("refs/stash"); newest == "" {
		return nil, err
	}
	ids, err := s.ask(s.root, "rev-list", "--walk-reflogs", "refs/stash")
	return strings.Fields(ids), err
}

// hasUnpushed reports whether there is a commit that no remote has.
// HEAD may name a branch that has no commit yet, beside others that do.
func (s *status) hasUnpushed() (bool, error) {
	id, err := s.ask(s.root, "rev-list", "-1", "--ignore-missing", "--branches", "HEAD", "--not", "--remotes", "--")
	return id != "", err
}

// mayRefuseCommit reports whether a hook or a signature stands between git commit and success.
func (s *status) mayRefuseCommit() bool {
	gitDir := below(s.root, ".git")
	hasHook := func(name string) bool { return s.base.kind(gitDir+"/hooks/"+name) != Absent }
	return s.hasHooks || s.base.kind(gitDir) != Folder ||
		slices.ContainsFunc([]string{"pre-commit", "prepare-commit-msg", "commit-msg"}, hasHook)
}
