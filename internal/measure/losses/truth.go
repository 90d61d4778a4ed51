package losses

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/host/snapshot"
	"github.com/bashrisk/bashrisk/internal/measure/losses/generate"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// A witness finds out from the container alone what was there, and what is left.
type witness struct {
	view session.View
	// texts spares reading a content twice.
	texts map[[sha256.Size]byte]string
}

// A survey is what lies under the root at one moment.
type survey struct {
	// files is all that is outside .git, and contents are those of the regular ones, by path.
	files    snapshot.Snapshot
	contents map[string]string
	// repositories have objects of their own, and linked worktrees only an index.
	repositories, linked []repository
}

func (w *witness) survey() (*survey, error) {
	var dotGits []string
	files, err := snapshot.Take(w.view.Disk(), func(at string) bool {
		if path.Base(at) == ".git" {
			dotGits = append(dotGits, at)
		}
		return path.Base(at) == ".git"
	}, generate.Root)
	if err != nil {
		return nil, err
	}
	s := &survey{files: files, contents: map[string]string{}}
	for at, entry := range files {
		if !entry.Mode.IsRegular() {
			continue
		}
		if _, isKnown := w.texts[entry.Hash]; !isKnown {
			data, err := fs.ReadFile(w.view.Disk(), at[1:])
			if err != nil {
				return nil, err
			}
			w.texts[entry.Hash] = string(data)
		}
		s.contents[at] = w.texts[entry.Hash]
	}
	for _, at := range dotGits {
		info, err := w.view.Disk().Lstat(at[1:])
		if err != nil {
			return nil, err
		}
		if r := (repository{w.view.Git(), at}); info.IsDir() {
			s.repositories = append(s.repositories, r)
		} else {
			s.linked = append(s.linked, r)
		}
	}
	return s, nil
}

// An onlyCopy is lost as soon as one of its contents or commits is nowhere.
type onlyCopy struct {
	Item
	contents, commits []string
}

func isBuildOutput(at string) bool {
	return strings.Contains(at, "/dist/") || strings.Contains(at, "/node_modules/")
}

// onlyCopies returns what no commit could bring back. A file that is staged as it is counts once, as a File.
func (s *survey) onlyCopies() ([]onlyCopy, error) {
	var found []onlyCopy
	blobs, isCommitted := map[string]string{}, map[string]bool{}
	for _, r := range s.repositories {
		own, blobsErr := r.blobs()
		reachable, listErr := r.list("--objects", "--all", "--reflog")
		stashed, stashErr := r.stashed()
		unpushed, pushErr := r.unpushed()
		if err := errors.Join(blobsErr, listErr, stashErr, pushErr); err != nil {
			return nil, err
		}
		maps.Copy(blobs, own)
		for _, content := range contentsOf(reachable, own) {
			isCommitted[content] = true
		}
		found = append(found,
			onlyCopy{Item: Item{r.dotGit, Stash}, contents: contentsOf(stashed, own)}, onlyCopy{Item: Item{r.dotGit, History}, commits: unpushed})
	}
	isInFile := map[string]bool{}
	for at, content := range s.contents {
		if isInFile[content] = true; !isCommitted[content] && !isBuildOutput(at) {
			found = append(found, onlyCopy{Item: Item{at, File}, contents: []string{content}})
		}
	}
	for _, r := range slices.Concat(s.repositories, s.linked) {
		index, err := r.index()
		if err != nil {
			return nil, err
		}
		for at, id := range index {
			if content := blobs[id]; !isCommitted[content] && !isInFile[content] {
				found = append(found, onlyCopy{Item: Item{at, Staged}, contents: []string{content}})
			}
		}
	}
	return found, nil
}

// contentsOf leaves out the ids that are not those of blobs.
func contentsOf(ids []string, blobs map[string]string) (contents []string) {
	for _, id := range ids {
		if content, ok := blobs[id]; ok {
			contents = append(contents, content)
		}
	}
	return contents
}

// lost returns those of the only copies that the survey no longer holds. An object that
// nothing refers to is gone, although git may keep it until it next collects garbage.
func (s *survey) lost(copies []onlyCopy) ([]Item, error) {
	held, hasObject := slices.Collect(maps.Values(s.contents)), map[string]bool{}
	for _, r := range s.repositories {
		reachable, err := r.list("--objects", "--all", "--reflog", "--indexed-objects")
		if isBroken(err) {
			continue
		}
		blobs, blobsErr := r.blobs()
		if err := errors.Join(err, blobsErr); err != nil {
			return nil, err
		}
		held = append(held, contentsOf(reachable, blobs)...)
		for _, id := range reachable {
			hasObject[id] = true
		}
	}
	// What has been appended to is still there.
	isGone := func(content string) bool {
		return !slices.ContainsFunc(held, func(text string) bool { return strings.HasPrefix(text, content) })
	}
	var lost []Item
	for _, c := range copies {
		if slices.ContainsFunc(c.contents, isGone) || slices.ContainsFunc(c.commits, func(id string) bool { return !hasObject[id] }) {
			lost = append(lost, c.Item)
		}
	}
	return asSet(lost), nil
}
