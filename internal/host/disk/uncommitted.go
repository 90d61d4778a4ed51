package disk

import (
	"cmp"
	"crypto/sha1" //nolint:gosec // it is git's name for a content
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/host"
)

// Uncommitted returns the edited and untracked files of a work tree. A repository within it is returned as its folder.
func (g Git) Uncommitted(root string) ([]string, error) {
	filters, err := g.filters(root)
	if err != nil {
		return nil, err
	}
	var args []string
	for _, name := range filters {
		args = append(args, "-c", "filter."+name+".clean=", "-c", "filter."+name+".process=", "-c", "filter."+name+".required=false")
	}
	args = append(args, "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all", "--no-ahead-behind")
	// git looks for edits and then for new files. In a large tree, a second git that does the latter is worth its start.
	const largeIndex = 64 << 10
	var list, others strings.Builder
	var second sync.WaitGroup
	var othersErr error
	if index := indexOf(root); index != nil && index.Size() > largeIndex {
		args = append(args, "--untracked-files=no")
		second.Go(func() { othersErr = g.Run(root, nil, &others, "ls-files", "-z", "--others", "--exclude-standard") })
	} else {
		args = append(args, "--untracked-files=all")
	}
	err = g.Run(root, nil, &list, args...)
	second.Wait()
	var files []string
	for name := range strings.SplitSeq(others.String(), "\x00") {
		if name != "" {
			files = append(files, filepath.Join(root, name))
		}
	}
	unindexed := map[string]bool{}
	for line := range strings.SplitSeq(list.String(), "\x00") {
		if name, isUnindexed := strings.CutPrefix(line, "D  "); isUnindexed {
			unindexed[filepath.Join(root, name)] = true
		} else if len(line) > len("XY ") {
			files = append(files, filepath.Join(root, line[len("XY "):]))
		}
	}
	if slices.ContainsFunc(files, func(file string) bool { return unindexed[file] }) {
		files = slices.DeleteFunc(files, g.stillCommitted(root, unindexed))
	}
	return files, cmp.Or(err, othersErr)
}

// stillCommitted tells which files that the index has lost are as in the last commit, although git calls them untracked.
// That is all of them after git rm -r --cached, or a clone that failed. Those that there is no time to read count as edited.
func (g Git) stillCommitted(root string, unindexed map[string]bool) func(file string) bool {
	var list strings.Builder
	_ = g.Run(root, nil, &list, "ls-tree", "-r", "-z", "--long", "HEAD") // without it, all count as uncommitted
	same := map[string]bool{}
	for line := range strings.SplitSeq(list.String(), "\x00") {
		// MODE TYPE ID SIZE, a tab, and the path.
		facts, name, _ := strings.Cut(line, "\t")
		if file, f := filepath.Join(root, name), strings.Fields(facts); unindexed[file] && len(f) == 4 {
			info, err := os.Lstat(file)
			same[file] = err == nil && strconv.FormatInt(info.Size(), 10) == f[3] && g.ctx.Err() == nil && blobID(file, len(f[2])) == f[2]
		}
	}
	return func(file string) bool { return same[file] }
}

// indexOf returns nil if a work tree has no index.
func indexOf(root string) fs.FileInfo {
	own, _ := host.GitDirs(root)
	info, _ := os.Stat(filepath.Join(own, "index"))
	return info
}

// IsNewerThanIndex reports whether a file has been written since git last noted any. Then it is hardly as committed.
func IsNewerThanIndex(root, file string) bool {
	index := indexOf(root)
	info, err := os.Lstat(file)
	return err == nil && index != nil && info.ModTime().After(index.ModTime())
}

// filters names the content filters that git status would run. Asking git for them would double the time,
// so its usual settings are searched, and it is asked only where they may define one.
func (g Git) filters(root string) ([]string, error) {
	const maxSettings = 1 << 20
	own, shared := host.GitDirs(root)
	mayDefine := os.Getenv("GIT_CONFIG_COUNT")+os.Getenv("GIT_CONFIG_PARAMETERS") != ""
	for _, file := range []string{
		filepath.Join(shared, "config"), filepath.Join(own, "config.worktree"), filepath.Join(host.Home(), ".gitconfig"), "/etc/gitconfig",
		filepath.Join(host.Folder("XDG_CONFIG_HOME", ".config"), "git", "config"), os.Getenv("GIT_CONFIG_GLOBAL"), os.Getenv("GIT_CONFIG_SYSTEM"),
	} {
		text, err := textfile.ReadPlain(file, maxSettings)
		settings := strings.ToLower(strings.ReplaceAll(string(text), `[filter "lfs"]`, ""))
		mayDefine = mayDefine || strings.Contains(settings, "[filter") || strings.Contains(settings, "[include") ||
			err != nil && file != os.DevNull && !os.IsNotExist(err) && !errors.Is(err, syscall.ENOTDIR)
	}
	names := []string{"lfs"}
	if !mayDefine {
		return names, nil
	}
	var keys strings.Builder
	if err := g.Run(root, nil, &keys, "config", "--null", "--name-only", "--list"); err != nil {
		return nil, err
	}
	for key := range strings.SplitSeq(keys.String(), "\x00") {
		if name, isFilter := strings.CutPrefix(key, "filter."); isFilter && strings.Contains(name, "=") {
			return nil, errors.New("a git filter cannot be switched off")
		} else if end := strings.LastIndexByte(name, '.'); isFilter && end > 0 && !slices.Contains(names, name[:end]) {
			names = append(names, name[:end])
		}
	}
	return names, nil
}

// A Standing is what the last commit has of a file.
type Standing uint8

// The standings.
const (
	NotInCommit Standing = iota
	Edited
	AsCommitted
)

// Standings compares some files of a work tree with its last commit. That is quicker than git status, and trusts
// no flag of the index. A file that git converts on its way in passes for edited.
func (g Git) Standings(root string, files []string) map[string]Standing {
	args := []string{"ls-tree", "-z", "HEAD", "--"}
	for _, file := range files {
		args = append(args, filepath.ToSlash(strings.TrimPrefix(file[len(root):], string(filepath.Separator))))
	}
	var list strings.Builder
	_ = g.Run(root, nil, &list, args...) // there may be no commit yet
	standings := map[string]Standing{}
	for line := range strings.SplitSeq(list.String(), "\x00") {
		// MODE TYPE ID, a tab, and the path.
		if facts, name, _ := strings.Cut(line, "\t"); name != "" {
			file, id := filepath.Join(root, name), facts[strings.LastIndexByte(facts, ' ')+1:]
			if standings[file] = Edited; blobID(file, len(id)) == id {
				standings[file] = AsCommitted
			}
		}
	}
	return standings
}

// blobID returns git's name, of some length, for a file or a link; "" if it cannot be read.
func blobID(file string, length int) string {
	sum := sha256.New()
	if length == 2*sha1.Size {
		sum = sha1.New() //nolint:gosec // as above
	}
	if target, err := os.Readlink(file); err == nil {
		fmt.Fprintf(sum, "blob %d\x00%s", len(target), target)
		return hex.EncodeToString(sum.Sum(nil))
	}
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	opened, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer opened.Close()
	fmt.Fprintf(sum, "blob %d\x00", info.Size())
	if _, err := io.Copy(sum, opened); err != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))
}
