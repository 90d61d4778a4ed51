package permit

import (
	"os"
	"path"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// addZones lays the ground: the system can be read, the workspace and temp written, and homes and devices are hidden.
// A home is hidden whole, since a secret in it can have any name and lie at any depth.
func (p *Permit) addZones() {
	p.set("/", confine.Read, confine.System)
	p.set("/dev", confine.Hidden, confine.Device)
	for _, name := range []string{"null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts"} {
		p.open("/dev/"+name, confine.Write, confine.Device)
	}
	p.hideTerminals()
	homes := []string{"/root", "/home"}
	if !isShared(p.layout.Home) { // as a service's account can have for its home
		homes = append(homes, p.layout.Home)
	}
	for _, dir := range homes {
		if isDir(dir) {
			p.set(resolve(dir), confine.Hidden, confine.Home)
		}
	}
	for dir := range p.layout.Landmarks() {
		if withoutUser.Landmark(dir) == effect.TempDir {
			p.open(dir, confine.Write, confine.Temp)
		}
	}
	if workspace := p.layout.Workspace; workspace != "" {
		p.set(workspace, confine.Write, confine.Workspace)
	}
	if dir := os.Getenv("TMPDIR"); p.isOrdinary(dir) {
		p.open(dir, confine.Write, confine.Temp)
	}
}

// withoutUser tells the system's landmarks alone.
var withoutUser = effect.Layout{Home: "/root"}

func isShared(dir string) bool {
	mark := withoutUser.Landmark(dir)
	return mark != effect.NoLandmark && mark != effect.HomeDir
}

// isOrdinary reports whether a folder that a variable names is less than a home or a system folder.
func (p *Permit) isOrdinary(dir string) bool {
	return path.IsAbs(dir) && p.layout.Landmark(resolve(dir)) == effect.NoLandmark
}

// isPlain is isOrdinary for a folder that may also hold the workspace.
func (p *Permit) isPlain(dir string) bool {
	return effect.Layout{Home: p.layout.Home}.Landmark(dir) == effect.NoLandmark
}

// hideTerminals leaves the command its own terminal and any that it makes. On another it could read what is typed.
func (p *Permit) hideTerminals() {
	var own []string
	for _, fd := range []string{"0", "1", "2"} {
		name, _ := os.Readlink("/proc/self/fd/" + fd)
		own = append(own, name)
	}
	entries, listed := list("/dev/pts", mostNames)
	if !listed {
		p.warnOfSearch("/dev/pts", "your other terminals", "open")
	}
	for _, entry := range entries {
		if file := "/dev/pts/" + entry.Name(); entry.Name() != "ptmx" && !slices.Contains(own, file) && mayAccess(file, confine.Read) {
			p.set(file, confine.Hidden, confine.Terminal)
		}
	}
}
