package permit

import (
	"os"
	"path"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// A need is a grant that would have let an access through.
type need struct {
	access confine.Access
	place  string
}

// mayAdvise reports whether opening a folder for writing would still confine: it is no home, and no place of tools, settings or secrets.
func (p *Permit) mayAdvise(dir string) bool {
	isTool := func(g confine.Grant) bool { return g.Reason == confine.Tool && effect.Within(g.Path, dir) }
	return p.isPlain(dir) && !p.holdsSecrets(dir) && !slices.ContainsFunc(p.Grants, isTool) &&
		dir != p.layout.Home+"/.local"
}

// unitOf returns the project, repository or installation that a file is part of, since who needs one file of it needs the next too.
func (p *Permit) unitOf(file string, access confine.Access) string {
	unit := ""
	for dir := path.Dir(file); p.mayAdvise(dir) && !p.isHiddenSecret(dir); dir = path.Dir(dir) {
		has := func(name string) bool { return exists(dir + "/" + name) }
		switch {
		case isGitDir(dir):
			return dir
		case access == confine.Write:
		case has(".git"):
			return dir
		case has("pyvenv.cfg"), has("bin") && has("lib"), slices.ContainsFunc(manifests, func(m manifest) bool { return has(m.name) }):
			unit = dir
		}
	}
	return unit
}

// merge widens each need to a folder that others of its access need too, so that one flag does for all.
func (p *Permit) merge(blocks []block) {
	siblings := map[string][]string{}
	for _, b := range blocks {
		if dir := path.Dir(b.need.place); b.need.access == confine.Read && !slices.Contains(siblings[dir], b.need.place) {
			siblings[dir] = append(siblings[dir], b.need.place)
		}
	}
	for i := range blocks {
		n := &blocks[i].need
		if dir := path.Dir(n.place); n.access == confine.Read && len(siblings[dir]) > 1 && p.mayAdvise(dir) {
			n.place = dir
		}
	}
	for i := range blocks {
		n := &blocks[i].need
		for _, other := range blocks {
			if n.place != "" && other.need.access >= n.access && other.need.place != "" && effect.Within(n.place, other.need.place) {
				*n = other.need
			}
		}
	}
	for i := range blocks {
		if n := blocks[i].need; n.place != "" {
			blocks[i].remedy = "allow it with " + p.flag(n) + ", or " + keys[n.access] + " in the policy"
		}
	}
}

var keys = [...]string{confine.Read: "run.readable", confine.Write: "paths.writable"}

func (p *Permit) flag(n need) string { return "--" + n.access.String() + " " + p.operand(n.place) }

// flagsFor returns the flags that allow all that can be allowed, where that takes several.
func (p *Permit) flagsFor(blocks []block) []string {
	const mostFlags = 12
	var flags []string
	for _, b := range blocks {
		if b.need.place != "" && !slices.Contains(flags, p.flag(b.need)) {
			flags = append(flags, p.flag(b.need))
		}
	}
	if len(flags) < 2 || len(flags) > mostFlags {
		return nil
	}
	return flags
}

// withoutFolder is the advice for a change to a name in a folder that should stay closed.
func (p *Permit) withoutFolder(file string) string {
	if _, err := os.Lstat(file); err != nil {
		return "make it first, and allow it with --write " + p.operand(file)
	}
	return "only opening all of " + p.short(path.Dir(file)) + " would allow that, so do it in a command of its own"
}
