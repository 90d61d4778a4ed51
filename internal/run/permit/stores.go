package permit

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// The keys by which a package manager is given a folder to fill, and certificates to trust.
const (
	cacheKeys       = "cache cachedir storedir cachefolder globalfolder install.cache.dir build.targetdir"
	certificateKeys = "cafile cert http.cainfo httpscafilepath install.cafile :sslcacert"
)

// addStores opens what the settings of a command's package managers name, and the places that its installs are for.
func (p *Permit) addStores(result *analyzer.Result) {
	for _, each := range ecosystems {
		if !slices.ContainsFunc(result.Calls, func(call effect.Call) bool { return call.Manager == each.manager }) {
			continue
		}
		for key, value := range p.usersSettings(&each) {
			file := strings.Trim(value, `"'`)
			if rest, inHome := strings.CutPrefix(file, "~/"); inHome {
				file = path.Join(p.layout.Home, rest)
			}
			switch {
			case isAmong(key, cacheKeys) && p.isOrdinary(file):
				p.addCache(file)
			case isAmong(key, certificateKeys) && isRegular(file):
				p.open(file, confine.Read, confine.Tool)
			}
		}
		if each.manager == "pnpm" {
			p.keepPnpmStore(&each)
		}
	}
	isPython := func(call *effect.Call) bool { return call.Manager != "" && wordlist.Has("pip uv poetry", call.Manager) }
	fillsPython := slices.ContainsFunc(installers(result), isPython)
	if dir := os.Getenv("VIRTUAL_ENV"); fillsPython && isRegular(dir+"/pyvenv.cfg") && p.isOrdinary(dir) {
		p.open(dir, confine.Write, confine.Tool) // it is to the project what node_modules is
	}
	if dir := p.goPrograms(); onlyCompiles(result) && p.isOrdinary(dir) {
		p.addCache(dir)
	}
}

// onlyCompiles reports whether go install is all that is unseen. It runs no package, so none can plant a program beside its own.
func onlyCompiles(result *analyzer.Result) bool {
	isOther := func(call *effect.Call) bool {
		return call.Manager != goModules.manager || call.Traits.Has(effect.LoadsCode)
	}
	found := false
	for i := range result.Effects {
		e := &result.Effects[i]
		if !e.IsUnseenCode() {
			continue
		}
		if found = true; e.Kind != effect.Install || len(e.Calls) == 0 || slices.ContainsFunc(e.Calls, isOther) {
			return false
		}
	}
	steers := func(name string) bool { return !wordlist.Has("CGO_ENABLED GOOS GOARCH PWD OLDPWD", name) }
	isIncomplete := func(a effect.Assumption) bool { return a.Incomplete }
	return found && !slices.ContainsFunc(result.Exported, steers) && !slices.ContainsFunc(result.Assumptions, isIncomplete)
}

func (p *Permit) goPrograms() string {
	bin, root := "", ""
	for key, value := range p.usersSettings(&goModules) {
		if isAmong(key, "gobin bin") {
			bin = cmp.Or(bin, value)
		} else if first, _, _ := strings.Cut(value, ":"); isAmong(key, "gopath path") {
			root = cmp.Or(root, first)
		}
	}
	return cmp.Or(bin, cmp.Or(root, p.layout.Home+"/go")+"/bin")
}

// keepPnpmStore names the usual store. No file can be linked from one grant to another, so pnpm would start a second store,
// and then refuse a node_modules that was filled from the other.
func (p *Permit) keepPnpmStore(of *ecosystem) {
	for key := range p.usersSettings(of) {
		if isAmong(key, "storedir") {
			return
		}
	}
	own := readSettings(p.layout.Workspace+"/.npmrc") + readSettings(p.layout.Workspace+"/pnpm-workspace.yaml")
	store := cmp.Or(os.Getenv("PNPM_HOME"), cmp.Or(os.Getenv("XDG_DATA_HOME"), p.layout.Home+"/.local/share")+"/pnpm") + "/store"
	// Where the project lies on another file system than the home, pnpm has another store without run too.
	if !wordlist.AnyIn("store-dir storeDir", own) && effect.Within(p.layout.Workspace, p.layout.Home) &&
		p.Grants.For(resolve(store)).Access == confine.Write {
		p.Secrets.Set = append(p.Secrets.Set, "pnpm_config_store_dir="+store, "npm_config_store_dir="+store)
	}
}
