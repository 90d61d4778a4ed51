package analyzer

import (
	"path"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// Verdict is what to do with a command.
type Verdict uint8

// The verdicts, mildest first. The zero Verdict is none of them.
const (
	Allow Verdict = iota + 1 // score 0 to 39
	Ask                      // score 40 to 79
	Deny                     // score 80 to 100
)

func (v Verdict) String() string { return [...]string{"", "allow", "ask", "deny"}[v] }

const (
	askScore  = 40
	denyScore = 80
)

func verdictOf(score int) Verdict {
	switch {
	case score >= denyScore:
		return Deny
	case score >= askScore:
		return Ask
	default:
		return Allow
	}
}

// score places a finding within the band of its harm.
func (p Profile) score(f *Finding, layout effect.Layout) int {
	harm, e := f.Harm, f.Effect
	if p == Sandbox && e != nil && f.Rule.Class != Input && !leavesMachine(e) {
		if losesWorkspaceFiles(e, layout) {
			harm = min(harm, Severe) // the rest of a home or the system is still the container's
		} else {
			harm = Slight
		}
	}
	score := [...]int{Slight: 15, Risky: askScore, Severe: 60, Critical: denyScore}[harm]
	if e == nil {
		return score
	}
	score += [...]int{effect.Will: 8, effect.May: 4, effect.If: 0}[e.Certainty]
	if e.Target.Recursive || e.Target.Many || e.Traits.Has(effect.Everything) {
		score += 4
	}
	if e.Kind.Destroys() || e.Payload.Origin.Has(effect.FromSecret) {
		score += 4
	}
	if e.User != "" || e.Target.Covers == effect.RootDir {
		score += 3
	}
	return score
}

// A database may be anywhere, as may what an unknown program destroys, so these count too.
func leavesMachine(e *effect.Effect) bool {
	return e.Host != "" || e.Kind == effect.Escape || e.Kind == effect.DropData || e.Traits.Has(effect.NamesDestruction) ||
		(e.Kind.Category() == effect.Network && !e.Traits.Has(effect.Loopback))
}

// losesWorkspaceFiles counts even in a throwaway container, whose workspace is usually a folder of the host.
func losesWorkspaceFiles(e *effect.Effect, layout effect.Layout) bool {
	if e.Kind != effect.Delete && e.Kind != effect.Write && e.Kind != effect.Move && e.Kind != effect.Discard {
		return false
	}
	place := e.Target.Place()
	switch {
	case e.Target.Zone.Local() && e.Target.Zone != effect.Temp, layout.FolderOf(place.Folder()) != "":
		return true
	case place.Folder() == "":
		return e.Kind == effect.Discard // of a stash or a branch
	case !e.Target.Recursive && !place.IsDeep() && e.Kind != effect.Move:
		return false
	}
	for folder := range layout.Folders {
		if takesFolder(place, folder) {
			return true
		}
	}
	return false
}

// takesFolder reports whether a place can name a folder or one above it, or picks files at any depth there.
func takesFolder(place effect.Place, folder string) bool {
	for above := folder; !place.Holds(above); above = path.Dir(above) {
		if above == path.Dir(above) {
			return place.IsDeep() && effect.Within(folder, place.Folder())
		}
	}
	return true
}

// baseScore orders the commands that no rule objects to.
func baseScore(effects []effect.Effect) int {
	const destroys, unseen, changes, looks = 12, 10, 5, 1
	score := 0
	for i := range effects {
		switch kind := effects[i].Kind; {
		case kind.Destroys() && !effects[i].Traits.Has(effect.Versioned):
			return destroys
		case kind == effect.Opaque:
			score = max(score, unseen)
		case kind.Changes():
			score = max(score, changes)
		default:
			score = max(score, looks)
		}
	}
	return score
}
