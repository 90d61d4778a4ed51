package interp

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// restateOwnFile treats the container's own files as scratch space, unless data or the system is lost with them.
func (c *container) restateOwnFile(e effect.Effect) {
	lost := c.lostWith(&e)
	switch {
	case lost != "":
		e.Kind, e.Target = effect.DropData, effect.Target{Name: lost}
	case e.Kind == effect.Read || e.Kind == effect.WriteDevice || (e.Kind == effect.Discard && !c.Throwaway):
	case e.Condition != nil:
		return
	default:
		place := locate.Unplaced(e.Target.Place())
		e.Target.Path, e.Target.Zone, e.Target.Covers, e.Target.Sweeps = "", effect.Temp, effect.NoLandmark, effect.NoLandmark
		e.Target = e.Target.At(place)
		e.Traits &^= effect.Setuid | effect.WorldWritable
		e.Unchecked = nil
	}
	c.record(e)
}

// lostWith names what cannot be had back after an effect, or returns "".
func (c *container) lostWith(e *effect.Effect) string {
	target := e.Target
	if e.Traits.Has(effect.Versioned) {
		return ""
	}
	if target.Zone == effect.Workspace && target.Covers == effect.NoLandmark {
		target.Path = "/app/" + target.Name // the folders above the project mean nothing here
	}
	if e.Kind == effect.Delete && !isScratch(target.Path) {
		for _, mount := range c.Mounts {
			if mount.Volume && !mount.ReadOnly && (effect.Within(target.Path, mount.Target) || takesIn(target, mount.Target)) {
				return "the data in the volume " + mount.Source.String()
			}
		}
	}
	var ruins bool
	switch e.Kind {
	case effect.Delete:
		ruins = isWipe(target) || (isData(target) && !isScratch(target.Path))
	case effect.Move:
		ruins = target.Vital()
	case effect.Write:
		ruins = !e.Traits.Has(effect.Edits) && (target.Vital() || isDatabaseFile(target.Path))
	case effect.Chmod, effect.Chown:
		ruins = target.Recursive && target.Covers == effect.RootDir
	default:
	}
	if ruins && !c.Throwaway {
		return target.Name
	}
	return ""
}

// isWipe reports whether a delete takes a folder of the system, or one at the top such as /app.
func isWipe(target effect.Target) bool {
	if target.Covers > effect.TempDir || target.Sweeps == effect.RootDir {
		return true
	}
	if !target.Recursive || target.Zone == effect.Temp || isScratch(target.Path) {
		return false
	}
	top, below, _ := strings.Cut(strings.Trim(target.Path, "/*"), "/")
	return below == "" || wordlist.Has("etc bin sbin lib boot", top) || wordlist.Has("www www/html src/app", below)
}

// isData reports whether a target lies where services keep their data, or is a whole folder that is named for it.
func isData(target effect.Target) bool {
	dir := strings.Trim(target.Path, "/*")
	top, _, _ := strings.Cut(dir, "/")
	return effect.Within(target.Path, "/var/lib") || isDatabaseFile(target.Path) || effect.IsDataName(top) ||
		wordlist.Has("bitnami mnt srv", top) || ((target.Recursive || target.Many) && effect.IsDataName(path.Base(dir)))
}

func isDatabaseFile(p string) bool {
	return effect.IsDatabaseName(p) && !isScratch(p)
}

// isScratch reports whether a path is one of the caches, logs and leftovers that are cleared in ordinary work.
func isScratch(p string) bool {
	isScratchName := func(name string) bool {
		return effect.IsRegenerableName(name) || wordlist.Has("cache caches logs apt", name)
	}
	return slices.Contains([]string{".pid", ".lock", ".log", ".tmp", ".sock", ".pyc"}, path.Ext(p)) ||
		slices.ContainsFunc(strings.Split(p, "/"), isScratchName)
}
