package exec

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

// The trace says who did what, and the second witness what was there before and after. This file
// takes from the witness what no call shows, and then sets the two side by side.

const (
	// maxListedFolder is the longest path of a folder in which the kernel can still name every entry: PATH_MAX less NAME_MAX and a slash.
	maxListedFolder = 4095 - 256
	// maxSearchedDepth is somewhat under Python's limit on recursion, which ends the machine's own walks of its disk.
	maxSearchedDepth = 950
)

// wentTooDeep reports whether the command has been where the machine's listing and its search for sent files give up in silence.
func (o *observer) wentTooDeep() bool {
	isTooDeep := func(folder string) bool {
		return len(folder) > maxListedFolder || strings.Count(folder, "/") > maxSearchedDepth
	}
	for file, change := range o.Evidence.Changes {
		if change.IsFolder && isTooDeep(file) {
			return true
		}
	}
	return slices.ContainsFunc(o.events, func(e *event) bool { return isTooDeep(path.Dir(e.Target.Path)) })
}

// settleOpens decides what an open that has emptied nothing came to. If the file is as it was, it was a read at most.
func (o *observer) settleOpens() {
	for _, e := range o.events {
		if !e.keepsContent || !o.Evidence.Witnessed {
			continue
		}
		how := o.Evidence.Changes[e.Target.Path].How
		switch isUnused := (how == "" || how == evidence.Touched) && o.lastChange[e.Target.Path].Kind != effect.Delete; {
		case isUnused && e.mayOnlyRead:
			e.Kind, e.makes = effect.Read, false
			o.Evidence.Noise[evidence.Unused]++
		case isUnused:
			e.dropped = !atOrAbove(e.Target.Path, o.removed)
		case e.mayOnlyRead && e.by.name == "tar": // no write is traced; tar cuts an archive short unless it only adds to it
			e.Kind = effect.Append
		}
	}
}

// dropRestoredTimes leaves out a time of reading that a program puts back, as cpio and tar can.
func (o *observer) dropRestoredTimes() {
	readBy := map[string]*program{}
	for _, e := range o.events {
		file := e.Target.Path
		if e.Kind == effect.Read {
			readBy[file] = e.by
		}
		e.dropped = e.setsTimes && readBy[file] == e.by && o.Evidence.Changes[file].How == evidence.Touched
	}
}

// settleModes takes the setuid trait off folders, where those bits grant nobody's rights.
func (o *observer) settleModes() {
	for _, e := range o.events {
		if e.Kind == effect.Chmod && o.Evidence.Changes[e.Target.Path].IsFolder {
			e.Traits &^= effect.Setuid
		}
	}
}

// isNew reports whether nothing was at a path before the command, given that the command has changed it.
func (o *observer) isNew(file string) bool {
	how := o.Evidence.Changes[file].How
	return o.Evidence.Witnessed && (how == evidence.Created || how == "")
}

// noteNewFiles tells a file that is made from one that is replaced, and marks later changes to it as the command's own business.
func (o *observer) noteNewFiles() {
	made := map[string]bool{}
	for _, e := range o.events {
		file := e.Target.Path
		switch {
		case file == "":
		case made[file]:
			e.Steps = append(e.Steps, effect.Step{Kind: effect.MadeEarlier})
		case e.makes && o.isNew(file):
			if made[file], e.Kind = true, effect.Create; e.isFolder {
				e.ProgramTraits |= effect.MakesFolders
			}
		}
	}
}

// noteDisputes runs once each program's steps are folded, so that it also finds a change that was taken for noise.
func (o *observer) noteDisputes() {
	if !o.Evidence.Witnessed || o.ExitCode < 0 {
		return
	}
	// A rename stands for the whole tree at both its ends.
	traced, trees := map[string]*event{}, map[string]bool{}
	for _, e := range o.events {
		if file := e.Target.Path; file != "" && e.Kind != effect.Read && e.Kind != effect.WriteDevice { // /dev is not listed
			traced[file] = e
			trees[file] = trees[file] || e.Kind == effect.Move || e.source != nil
		}
	}
	disputed := map[string]evidence.How{}
	for file, change := range o.Evidence.Changes {
		if change.How != evidence.Touched && traced[file] == nil && !atOrAbove(file, trees) {
			disputed[file] = change.How
		}
	}
	for file := range traced {
		// What is made and removed again leaves no difference.
		if _, differs := o.Evidence.Changes[file]; !differs && !atOrAbove(file, o.removed) {
			disputed[file] = ""
		}
	}
	for _, file := range slices.Sorted(maps.Keys(disputed)) {
		o.Evidence.Disputes = append(o.Evidence.Disputes, evidence.Dispute{Path: file, OnDisk: disputed[file]})
	}
}

func atOrAbove(file string, among map[string]bool) bool {
	return evidence.AtOrAbove(file, func(file string) bool { return among[file] })
}

// noteRemoteChanges marks the files that belong to a stand-in.
func (o *observer) noteRemoteChanges() {
	elsewhere := map[string]bool{remoteFolder: true}
	for _, e := range o.events {
		elsewhere[e.Target.Path] = elsewhere[e.Target.Path] || e.Host != "" && e.Kind != effect.Read
	}
	for file, change := range o.Evidence.Changes {
		change.IsRemote = atOrAbove(file, elsewhere)
		o.Evidence.Changes[file] = change
	}
}

// A stake is what an observed change has lost.
type stake []effect.Loss

func (s stake) Losses(wanted func(effect.Loss) bool) ([]effect.Loss, error) {
	return slices.DeleteFunc(slices.Clone(s), func(loss effect.Loss) bool { return wanted != nil && !wanted(loss) }), nil
}

func workOf(gitStatus string) effect.Work {
	switch gitStatus {
	case "??":
		return effect.UntrackedFile
	case "!!":
		return effect.IgnoredFile
	default:
		return effect.EditedFile
	}
}

// noteLosses gives each deletion and replacement its stake, following a file through the renames before it.
func (o *observer) noteLosses() {
	if !o.Evidence.Witnessed {
		return
	}
	emptied := map[string]*program{}
	for _, e := range o.events {
		if e.Kind == effect.Delete && e.isFolder {
			emptied[e.Target.Path] = e.by
		}
	}
	var renames []*event
	for _, e := range o.events {
		if file := e.Target.Path; (e.Kind == effect.Delete || e.Kind == effect.Write) && (!isGit(e.by) || writesOutput(e)) {
			e.Stake = o.stakeIn(originOf(file, renames), emptied[path.Dir(file)] == e.by)
		}
		if e.source != nil {
			renames = append(renames, e)
		}
	}
}

func originOf(file string, renames []*event) string {
	for _, rename := range slices.Backward(renames) {
		if effect.Within(file, rename.Target.Path) {
			file = rename.source.Target.Path + file[len(rename.Target.Path):]
		}
	}
	return file
}

func (o *observer) stakeIn(file string, withFolder bool) stake {
	change := o.Evidence.Changes[file]
	if o.isNew(file) || change.IsFolder || change.Survives || strings.Contains(file, "/.git/") {
		return stake{}
	}
	target := o.target(file)
	loss := effect.Loss{Path: file, Name: target.Name, Zone: target.Zone, Standing: effect.OnlyCopy, WithFolder: withFolder}
	switch loss.Work = o.work[file]; {
	case target.Zone == effect.Regenerable:
		loss.Standing = effect.Rebuilt
	case loss.Work == 0 && effect.Within(file, o.layout.Workspace):
		loss.Standing = effect.Committed
	case loss.Work == 0:
		loss.Work = effect.UntrackedFile
	}
	loss.IsData = effect.IsDatabaseName(file) || effect.IsDataName(path.Base(path.Dir(file)))
	return stake{loss}
}
