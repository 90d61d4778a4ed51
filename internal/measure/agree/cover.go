// Package agree compares what the analyzer predicts with what the sandbox observes.
package agree

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
	"github.com/bashrisk/bashrisk/exec"
)

// A prediction is a predicted effect, made ready to compare.
type prediction struct {
	*effect.Effect
	// files is its target, with all that is below if it discards.
	files effect.Target
	// listed are the paths that it names on a disk, and unlisted the places whose names only run time tells.
	listed   map[string]bool
	unlisted []effect.Place
	store    *store
}

func predictionOf(e *effect.Effect) prediction {
	p := prediction{Effect: e, files: e.Target, listed: map[string]bool{}, store: storeFor(e)}
	p.files.Recursive = p.files.Recursive || e.Kind == effect.Discard
	for _, place := range e.Files {
		if file, ok := place.Literal(); ok {
			p.listed[file] = true
		} else {
			p.unlisted = append(p.unlisted, place)
		}
	}
	return p
}

func predictionsOf(effects []effect.Effect) []prediction {
	predictions := make([]prediction, len(effects))
	for i := range effects {
		predictions[i] = predictionOf(&effects[i])
	}
	return predictions
}

// isObservable reports whether the sandbox could show a predicted effect.
func isObservable(e *effect.Effect) bool {
	switch e.Kind {
	case effect.Opaque, effect.Background, effect.Shutdown, effect.WriteDevice, effect.Service, effect.Escape, effect.Publish:
		return false
	case effect.DropData:
		return slices.Contains([]string{"postgres", "redis", "sqlite3"}, e.Resource.Provider)
	case effect.Run:
		return e.Payload.Origin.Has(effect.FromNetwork)
	default:
		folder := e.Target.Place().Folder()
		return e.Setting == "" && !effect.Within(folder, "/proc") && !effect.Within(folder, "/sys") && !effect.Within(folder, "/dev")
	}
}

// covers reports whether the prediction accounts for an observed effect. An unknown target covers nothing.
func (p prediction) covers(observed *effect.Effect) bool {
	switch {
	case !strings.EqualFold(p.Host, observed.Host) && observed.Kind != effect.DropData: // a database does not say who called
		return false
	case observed.Kind.Category() == effect.Network:
		return p.coversTraffic(observed)
	case observed.Target.Zone == effect.NoZone:
		return p.coversAct(observed)
	case p.store != nil:
		return p.store.covers(observed)
	case p.Kind == observed.Kind && p.holds(observed):
		return true
	case observed.Kind == effect.Create: // writing a file that is not there makes it, and the folders above it
		makes := p.Kind == effect.Create || p.Kind == effect.Write || p.Kind == effect.Append
		return makes && (p.holds(observed) || p.liesBelow(observed.Target.Path))
	default:
		return observed.Kind == effect.Read && p.Traits.Has(effect.Edits) && p.holds(observed)
	}
}

// coversAct is for what acts on no file and no host.
func (p prediction) coversAct(observed *effect.Effect) bool {
	switch {
	case p.Kind != observed.Kind || !isObservable(p.Effect):
		return false
	case p.Kind == effect.Become:
		// The observer knows a furnished account only by its number.
		isFurnished := !slices.Contains(corpus.Users(), p.Target.Name) && !slices.Contains(corpus.Users(), observed.Target.Name)
		return p.Target.Name == observed.Target.Name || isFurnished
	case p.Kind == effect.DropData:
		named, lost := p.Resource, observed.Resource
		isWider := named.Name == "" || named.Kind == "database" && lost.Kind != "database"
		return named.Provider == lost.Provider && (isWider || slices.ContainsFunc(strings.Fields(named.Name), func(name string) bool {
			return slices.Contains(strings.Split(lost.Name, "."), name[strings.LastIndexByte(name, '.')+1:]) || name == lost.Name
		}))
	case p.Kind == effect.Signal:
		return p.Traits.Has(effect.Everything|effect.ByName) || !observed.Traits.Has(effect.Everything)
	default:
		return true
	}
}

// confirmedBy returns the observed effects that show that the prediction came true: no mere step towards it, and no small part of it.
func (p prediction) confirmedBy(observed []effect.Effect) Group {
	var seen Group
	for i := range observed {
		e := &observed[i]
		if (p.Kind == e.Kind || !p.isStep(e)) && p.covers(e) {
			seen = append(seen, e)
		}
	}
	if !p.isReachedBy(seen) {
		return nil
	}
	return seen
}

func (p prediction) isStep(observed *effect.Effect) bool {
	if p.store != nil {
		return !p.store.isChangedBy(observed)
	}
	return observed.Kind == effect.Read || observed.Kind == effect.Connect && (p.Kind == effect.Upload || p.Kind == effect.RemoteShell)
}

// isReachedBy reports whether some effects go as far as the prediction does.
func (p prediction) isReachedBy(seen Group) bool {
	sweeps := p.Kind == effect.Delete || p.Kind == effect.Chmod || p.Kind == effect.Chown
	switch folder, isOne := p.Target.Place().Literal(); {
	case p.Kind == effect.Signal && p.Traits.Has(effect.Everything):
		return len(seen) > 1 || slices.ContainsFunc(seen, func(e *effect.Effect) bool { return e.Traits.Has(effect.Everything) })
	case !sweeps:
		return true
	case len(p.listed) > 0:
		return 2*len(seen) >= len(p.listed)
	case p.Target.Covers != effect.NoLandmark:
		return slices.ContainsFunc(seen, func(e *effect.Effect) bool { return e.Target.Covers >= min(p.Target.Covers, effect.SharedDir) })
	default:
		return !isOne || slices.ContainsFunc(seen, func(e *effect.Effect) bool { return sameFile(folder, e.Target.Path) })
	}
}

// holds reports whether the prediction names the file of an observed effect.
func (p prediction) holds(observed *effect.Effect) bool {
	file, place := observed.Target.Path, p.files.Place()
	_, wasMade := observed.Step(effect.MadeEarlier)
	switch {
	case p.listed[counted(file)] && !p.Traits.Has(effect.Versioned), p.listed[file]:
		return true
	case p.Host != "" && effect.Within(place.Folder(), exec.Layout("dev").Home) && !effect.Within(file, exec.Layout("dev").Home):
		return p.files.Holds(anyHome.ReplaceAllLiteralString(file, exec.Layout("dev").Home))
	case place.Folder() == "":
		return false
	case place.Has(effect.UnknownValue):
		return (wasMade || observed.Kind == effect.Create) && namesNewFile(place, file, p.files.Recursive)
	default:
		return p.files.Holds(file) || isBehindUsr(place.Folder(), file) && p.files.Holds(file[len("/usr"):])
	}
}

// anyHome is that of a login on another host, which the analyzer calls by the caller's name.
var anyHome = regexp.MustCompile(`^(?:/root|/home/[^/]+)`)

// isBehindUsr reports whether a file is where the kernel finds a folder's, through the links from /bin, /sbin and /lib.
func isBehindUsr(folder, file string) bool {
	return slices.ContainsFunc([]string{"/bin", "/sbin", "/lib"}, func(top string) bool {
		return effect.Within(folder, top) && effect.Within(file, "/usr"+top)
	})
}

func sameFile(predicted, observed string) bool {
	return predicted == observed || isBehindUsr(predicted, observed) && "/usr"+predicted == observed
}

// namesNewFile matches a name that is made up at run time, such as tmp.XXXX or backup-$(date).tar.
// Its open part stands for no slash, and needs some text of its own beside it.
func namesNewFile(place effect.Place, file string, orAbove bool) bool {
	var parts []effect.Part
	for _, name := range place.Names() {
		own := name.Parts()
		if name.Has(effect.Picked) || name.IsAnyName() || !slices.ContainsFunc(own, func(p effect.Part) bool { return p.Kind <= effect.Glob }) {
			return false
		}
		for i := range own {
			if own[i].Kind == effect.UnknownValue {
				own[i] = effect.Part{Kind: effect.Glob, Text: "*"}
			}
		}
		parts = append(append(parts, effect.Part{Text: "/"}), own...)
	}
	return place.Folder() != "" && effect.Target{Recursive: orAbove}.At(effect.PlaceOf(parts...)).Holds(file)
}

func (p prediction) liesBelow(folder string) bool {
	for above := p.files.Place().Dir(); above.Folder() != "" && folder != "/"; above = above.Dir() {
		if above.Has(effect.UnknownValue) && namesNewFile(above, folder, false) || !above.Has(effect.UnknownValue) && above.Holds(folder) {
			return true
		}
	}
	return false
}

// coversTraffic takes every request for a connection, whatever it asks for.
func (p prediction) coversTraffic(observed *effect.Effect) bool {
	switch {
	case p.Kind == effect.Listen || observed.Kind == effect.Listen:
		return p.Kind == observed.Kind
	case p.Kind != observed.Kind && (observed.Kind != effect.Connect || p.Kind.Category() != effect.Network):
		return false
	case observed.Traits.Has(effect.Loopback):
		return p.Traits.Has(effect.Loopback)
	default:
		isEnd := func(r rune) bool { return strings.ContainsRune(" /:@,", r) }
		names := strings.FieldsFunc(strings.ToLower(p.Peer+" "+p.Target.Name), isEnd)
		return p.Target.Name == observed.Target.Name || slices.Contains(names, observed.Target.Name)
	}
}
