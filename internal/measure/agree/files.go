package agree

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

// ScoredFiles is the strict comparison of one case: the paths that changed against those that were named, may included.
type ScoredFiles struct {
	Changed int `json:"changed"`
	Named   int `json:"named"`
	Both    int `json:"both"`
	// Missed and Unseen are the first few of each side that the other lacks.
	Missed []string `json:"missed,omitempty"`
	Unseen []string `json:"unseen,omitempty"`
}

const maxListed = 5

func (f *ScoredFiles) disagreements() (found []string) {
	if f != nil && f.Both < f.Changed {
		found = append(found, fmt.Sprintf("%d of %d changed paths not named: %s", f.Changed-f.Both, f.Changed, strings.Join(f.Missed, ", ")))
	}
	if f != nil && f.Both < f.Named {
		found = append(found, fmt.Sprintf("%d of %d named paths not changed: %s", f.Named-f.Both, f.Named, strings.Join(f.Unseen, ", ")))
	}
	return found
}

func changesFile(e *effect.Effect) bool {
	return e.Host == "" && e.Target.Zone != effect.NoZone && e.Kind.Changes() &&
		(e.Kind.Category() == effect.Filesystem || e.Kind == effect.Chmod || e.Kind == effect.Chown)
}

// counted returns the path that a file counts as: a repository's own files are one.
func counted(file string) string {
	if root, _, found := strings.Cut(file, "/.git/"); found {
		return root + "/.git"
	}
	return file
}

// changedFiles returns what either witness has seen change, and whether each path is new.
func changedFiles(observed *exec.Observation) map[string]bool {
	changed := map[string]bool{}
	changes := observed.Evidence.Changes
	for i := range observed.Effects {
		if e := &observed.Effects[i]; changesFile(e) && e.Target.Path != "" {
			how := changes[e.Target.Path].How
			changed[counted(e.Target.Path)] = how == evidence.Created || how == ""
		}
	}
	for file, change := range changes {
		if change.How != evidence.Touched && !change.IsRemote {
			changed[counted(file)] = change.How == evidence.Created
		}
	}
	return changed
}

// scoreFiles returns nil for a case that neither changed nor named a file.
func scoreFiles(predictions []prediction, observed *exec.Observation) *ScoredFiles {
	changed, named := changedFiles(observed), map[string]bool{}
	var stores []*store
	var open []prediction
	for _, p := range predictions {
		switch {
		case p.Certainty == effect.If || p.Host != "" || !isObservable(p.Effect):
		case changesFile(p.Effect):
			for file := range p.listed {
				named[counted(file)] = true
			}
			open = append(open, p)
		case p.store != nil:
			stores = append(stores, p.store)
		}
	}
	nameStores(stores, named, changed)
	nameOpenPlaces(open, named, changed)
	if len(changed)+len(named) == 0 {
		return nil
	}
	missed, unseen := lacking(changed, named), lacking(named, changed)
	return &ScoredFiles{
		Changed: len(changed), Named: len(named), Both: len(changed) - len(missed),
		Missed: missed[:min(len(missed), maxListed)], Unseen: unseen[:min(len(unseen), maxListed)],
	}
}

// nameStores has each predicted store stand for its files on both sides.
func nameStores(stores []*store, named, changed map[string]bool) {
	for _, file := range slices.Collect(maps.Keys(changed)) {
		if s := storeHolding(file, stores); s != nil {
			if changed[s.name] = false; !named[file] {
				delete(changed, file)
			}
		}
	}
	for _, s := range stores {
		named[s.name] = true
	}
}

// nameOpenPlaces lets a place whose name only run time tells stand for the new files that fit it. Otherwise it is one wrong path.
func nameOpenPlaces(predictions []prediction, named, changed map[string]bool) {
	for _, p := range predictions {
		for _, place := range p.unlisted {
			fits := false
			for file, isNew := range changed {
				if isNew && namesNewFile(place, file, false) {
					named[file], fits = true, true
				}
			}
			if !fits {
				named[spelled(place)] = true
			}
		}
	}
}

func spelled(place effect.Place) string {
	var text strings.Builder
	for _, part := range place.Parts() {
		if text.WriteString(part.Text); part.Kind > effect.Glob {
			text.WriteString("…")
		}
	}
	return text.String()
}

func lacking(files, other map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(file string) bool {
		_, has := other[file]
		return has
	})
}
