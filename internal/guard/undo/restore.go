package undo

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Report says what came of restoring.
type Report struct {
	// Replaced is the id of the save that has what was in the way; empty if nothing was.
	Replaced string
	// MovedAside are the new names of a folder that stood in a file's place, or a file that stood in a folder's.
	MovedAside []string
	// Failures are about what was not restored.
	Failures []error
}

// Restore puts files and git's state back, and deletes nothing. It replaces nothing that it could not save first.
func (s Store) Restore(ctx context.Context, r *Restoration, occasion Occasion) (Report, error) {
	var report Report
	lock, err := s.lock(ctx, false)
	if err != nil {
		return report, err
	}
	defer lock.Close()
	r.openFolders()
	stale := r.staleJournals()
	replaced := &Save{Occasion: occasion}
	if report.Replaced, err = s.saveReplaced(ctx, replaced, r, stale); err != nil {
		return report, fmt.Errorf("nothing was restored, as what is there now could not be saved: %w", err)
	}
	note := func(path string, err error) {
		if err != nil {
			report.Failures = append(report.Failures, failure(path, err))
		}
	}
	r.removeDrafts()
	modes, restored := r.folderModes(), map[string]bool{}
	for i := range r.Files {
		err := s.restoreFile(ctx, &r.Files[i].File, modes, &report)
		restored[r.Files[i].place()] = err == nil
		note(string(r.Files[i].Path), err)
	}
	for _, journal := range stale {
		if restored[databaseOf(journal)] { // the database that stays needs its journal
			note(journal, os.Truncate(journal, 0))
		}
	}
	for i := range r.Repositories {
		note(string(r.Repositories[i].Root), s.restoreGit(ctx, &r.Repositories[i]))
	}
	if report.Replaced != "" {
		replaced.settle(ctx)
		_ = s.write(replaced, false) // without that, it is found out by comparing
		if !replaced.hasChanged() {
			report.Replaced = ""
		}
	}
	return report, nil
}

// openFolders lets the owner into those whose modes are to be restored, since nothing in them can be saved until then.
func (r *Restoration) openFolders() {
	for _, file := range r.Files {
		if info, err := os.Lstat(file.place()); err == nil && info.IsDir() && file.Mode.IsDir() && isDirect(file.place()) {
			_ = os.Chmod(file.place(), info.Mode()|0o700) // restoring it reports the failure
		}
	}
}

// draftPrefix starts the name of a file that is being restored beside its place.
const draftPrefix = ".bashrisk-draft-"

// removeDrafts clears away what an undo that was killed has left.
func (r *Restoration) removeDrafts() {
	seen := map[string]bool{}
	for _, file := range r.Files {
		if dir := filepath.Dir(file.place()); !seen[dir] && isDirect(dir) {
			seen[dir] = true
			drafts, _ := fs.Glob(os.DirFS(dir), draftPrefix+strings.Repeat("?", idLength)) // the pattern is valid
			for _, draft := range drafts {
				_ = os.Remove(filepath.Join(dir, draft)) // it is in nobody's way
			}
		}
	}
}

// staleJournals returns those that a restored database did not have. Their changes would be applied to it, and ruin it.
func (r *Restoration) staleJournals() (stale []string) {
	for _, file := range r.Files {
		for _, journal := range journalsOf(file.place()) {
			wasSaved := func(save *Save) bool {
				has := func(path string) bool {
					return slices.ContainsFunc(save.Files, func(f File) bool { return f.place() == path })
				}
				return has(journal) && has(file.place())
			}
			if info, err := os.Lstat(journal); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !slices.ContainsFunc(r.Saves, wasSaved) {
				stale = append(stale, journal)
			}
		}
	}
	return stale
}

// saveReplaced goes past the store's bounds if it must, since making room could drop the very save that is being restored.
func (s Store) saveReplaced(ctx context.Context, save *Save, r *Restoration, stale []string) (id string, err error) {
	paths, plan := slices.Clone(stale), &Plan{}
	for _, file := range r.Files {
		if isDirect(filepath.Dir(file.place())) {
			paths = append(paths, file.place())
		}
	}
	for _, repository := range r.Repositories {
		state := GitState{Root: string(repository.Root), replaced: repository.Staged}
		for _, ref := range repository.Refs {
			state.Refs = append(state.Refs, string(ref.Name))
		}
		if stampOf(filepath.Join(state.Root, ".git")) != (stamp{}) && !slices.ContainsFunc(r.Files, isOfGitDir(state.Root)) {
			plan.Git = append(plan.Git, state)
		}
	}
	files, err := choose(withJournals(paths), true, math.MaxInt, math.MaxInt64)
	if err != nil {
		return "", err
	}
	var outcome Outcome
	s.take(ctx, save, files, plan, nil, &outcome)
	return outcome.ID, outcome.Lost
}

// isOfGitDir finds the files of a repository that is itself being restored, and of which git can tell nothing until then.
func isOfGitDir(root string) func(Difference) bool {
	return func(file Difference) bool {
		return strings.HasPrefix(string(file.Path), filepath.Join(root, ".git")+"/")
	}
}

// isDirect reports whether no link leads to as much of a folder as is there.
func isDirect(dir string) bool {
	for stampOf(dir) == (stamp{}) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	actual, err := filepath.EvalSymlinks(dir)
	return err == nil && actual == dir
}

func (s Store) restoreFile(ctx context.Context, file *File, modes folderModes, report *Report) error {
	path := file.place()
	dir := filepath.Dir(path)
	if !isDirect(dir) {
		return errors.New("a link now stands where its folder was")
	}
	if err := modes.makeFolder(dir, report); err != nil {
		return err
	}
	if file.Mode.IsDir() {
		if err := modes.makeFolder(path, report); err != nil {
			return err
		}
		return os.Chmod(path, file.Mode)
	}
	draft := filepath.Join(dir, draftPrefix+rand.Text()[:idLength])
	defer os.Remove(draft)
	if err := s.writeDraft(ctx, draft, file); err != nil {
		return err
	}
	switch info, err := os.Lstat(path); {
	case err != nil:
	case info.Mode()&^keptModes != 0:
		if err := moveAside(path, report); err != nil {
			return err
		}
	case info.Mode().IsRegular() && file.Link == "" && stampOf(path).Inode == file.Before.Inode && isShared(info):
		_ = os.Remove(draft) // it has shown that the copy is sound and that there is room, which is now needed
		return s.refill(ctx, file, info)
	}
	return os.Rename(draft, path)
}

// refill writes into the very file that was saved, since a new one would not have its owner or its other names.
func (s Store) refill(ctx context.Context, file *File, now fs.FileInfo) error {
	if now.Mode() != file.Mode {
		if err := os.Chmod(file.place(), file.Mode); err != nil || !file.differs(ctx) {
			return err
		}
	}
	opened, err := os.OpenFile(file.place(), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(s.copyObject(ctx, opened, file.Hash), opened.Truncate(file.Size), opened.Sync(), opened.Close())
}

func (s Store) writeDraft(ctx context.Context, draft string, file *File) error {
	owner, err := os.Lstat(file.place())
	replaces := err == nil
	if !replaces {
		if owner, err = os.Lstat(filepath.Dir(draft)); err != nil {
			return err
		}
	}
	if file.Link != "" {
		defer giveTo(draft, owner)
		return os.Symlink(string(file.Link), draft)
	}
	opened, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	err = s.copyObject(ctx, opened, file.Hash)
	giveTo(draft, owner)
	// The mode comes last, since a write and a change of owner clear setuid and setgid.
	err = cmp.Or(err, opened.Chmod(file.Mode))
	if replaces { // where nothing is in the way, a power cut loses nothing that another undo would not bring back
		err = cmp.Or(err, opened.Sync())
	}
	return cmp.Or(err, opened.Close())
}

// folderModes has the saved mode of each private folder.
type folderModes map[Name]fs.FileMode

func (r *Restoration) folderModes() folderModes {
	modes := folderModes{}
	for _, save := range r.Saves {
		for _, folder := range save.Folders {
			modes[folder.Path] = folder.Mode | 0o700
		}
	}
	return modes
}

func (m folderModes) makeFolder(dir string, report *Report) error {
	info, err := os.Lstat(dir)
	switch {
	case err == nil && info.IsDir():
		return nil
	case err == nil:
		err = moveAside(dir, report)
	default:
		err = m.makeFolder(filepath.Dir(dir), report)
	}
	if err != nil {
		return err
	}
	if err := os.Mkdir(dir, cmp.Or(m[Name(dir)], fs.ModePerm)); err != nil {
		return err
	}
	if above, err := os.Lstat(filepath.Dir(dir)); err == nil {
		giveTo(dir, above)
	}
	return nil
}

func moveAside(path string, report *Report) error {
	aside := path + ".before-undo"
	for count := 2; stampOf(aside) != (stamp{}); count++ {
		aside = fmt.Sprintf("%s.before-undo-%d", path, count)
	}
	if err := os.Rename(path, aside); err != nil {
		return err
	}
	report.MovedAside = append(report.MovedAside, aside)
	return nil
}

// content returns a saved file's bytes, if it has no more than some.
func (s Store) content(ctx context.Context, file *File, most int64) ([]byte, error) {
	content := &bounded{left: most}
	err := s.copyObject(ctx, content, file.Hash)
	return content.data.Bytes(), err
}
