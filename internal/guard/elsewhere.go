package guard

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"syscall"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host/disk"
	"github.com/bashrisk/bashrisk/internal/policy"
)

// An inspector answers what the policies, the memory and the words of a stop ask of a disk.
type inspector interface {
	policy.Disk
	Size(effect.Target) string
}

// UseOtherDisk has the Judge look at another machine's files and git.
func (j *Judge) UseOtherDisk(files fs.FS, git analyzer.Git) {
	j.Where.Disk, j.Where.Git, j.disk = files, git, otherDisk{files, git}
	for i := range j.settings {
		j.settings[i].Disk = j.disk
	}
}

// Remember has a Judge that lasts for a whole conversation learn of a call that passes, as the hook does through its store.
func (j *Judge) Remember(passed *Judgement) {
	if j.Where.Made == nil {
		j.Where.Made = map[string]bool{}
	}
	if j.disk != nil {
		for _, change := range j.madeBy(passed.Result, true) {
			if delete(j.Where.Made, change.Path); change.Made {
				j.Where.Made[change.Path] = true
			}
		}
	}
	j.Where.Tainted = passed.Tainted
}

// An otherDisk tells what is there. It vouches for nothing, so no call is approved on its word.
type otherDisk struct {
	files fs.FS
	git   analyzer.Git
}

func (d otherDisk) Holds(file string) bool {
	_, err := fs.Lstat(d.files, path.Clean(strings.TrimPrefix(file, "/")))
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

func (d otherDisk) FirstMoved(place effect.Place, isWanted func(file string) bool) (string, error) {
	return disk.FirstMoved(d.files, d.git, place, isWanted)
}

func (otherDisk) CanRestore(*effect.Effect) bool    { return false }
func (otherDisk) HoldsSecret(string) bool           { return true }
func (otherDisk) IsBashrisk(string) bool            { return false }
func (otherDisk) KubernetesContext([]string) string { return "" }
func (otherDisk) Size(effect.Target) string         { return "" }
