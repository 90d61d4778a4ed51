package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/policy"
	"github.com/bashrisk/bashrisk/internal/policy/config"
	"github.com/bashrisk/bashrisk/internal/report/mask"
)

// A Remedy is an entry of the user's policy that may end a prompt: a writable folder, methods for a host, or one command.
type Remedy struct {
	Folder  string
	Host    string
	Methods []string
	Command []string
}

// Remedy returns the narrowest one for a call that asks; nil if there is none. Whether it is enough, Passes tells.
func (j *Judge) Remedy(call *Call, judgement *Judgement) *Remedy {
	if judgement.Verdict != analyzer.Ask {
		return nil
	}
	f := judgement.Worst()
	switch e := f.Effect; {
	case e == nil || e.Host != "" || f.Rule.Class != analyzer.Action || f.Rule.Lift == analyzer.ByNothing:
		return nil
	case f.Rule.Lift == analyzer.ByPath && e.Kind.Category() == effect.Filesystem:
		return j.folderFor(e.Target)
	case f.Rule.ID == config.OtherDomain:
		// A host's methods do not add up, so the entry has to repeat those that it has.
		host := policy.HostOf(e)
		return &Remedy{Host: host, Methods: append(slices.Clone(judgement.setting.Network.Domains[host]), policy.MethodOf(e))}
	case len(e.Calls) == 0 || call.FileTool:
		return nil
	}
	const longest = 100
	typed := policy.Outermost(f.Effect.Calls[0])
	// In an entry, a star would stand for any text.
	if text := quote.Command(typed.Words...); len(text) > longest || strings.Contains(text, "*") ||
		slices.ContainsFunc(typed.Args, func(word effect.Word) bool { return word.Unknown }) {
		return nil
	}
	return &Remedy{Command: typed.Words}
}

// folderFor returns the folder that holds a target, or the target itself if that folder must stay closed.
func (j *Judge) folderFor(target effect.Target) *Remedy {
	for _, place := range []effect.Place{target.Place().Dir(), target.Place()} {
		if folder, isKnown := place.Literal(); isKnown && j.MayOpen(folder) {
			return &Remedy{Folder: folder}
		}
	}
	return nil
}

// MayOpen reports whether it is sound advice to make a folder writable. It is not for one that many programs share, nor where
// a file acts later and unwatched: on PATH, among settings and start-up files, and in the folders of bashrisk and the agents.
func (j *Judge) MayOpen(folder string) bool {
	layout := j.Where.Layout()
	if !path.IsAbs(folder) || layout.Landmark(folder) != effect.NoLandmark || layout.Zone(folder) == effect.Secret ||
		holdsSettings(folder, layout.Home) ||
		wordlist.Has("bin sbin", path.Base(folder)) || wordlist.Has("bin sbin", path.Base(path.Dir(folder))) {
		return false
	}
	overlaps := func(other string) bool { return effect.Within(folder, other) || effect.Within(other, folder) }
	for _, entry := range filepath.SplitList(j.Where.Env["PATH"]) {
		if path.IsAbs(entry) && overlaps(path.Clean(entry)) {
			return false
		}
	}
	return !slices.ContainsFunc(j.settings[0].Own, func(glob string) bool {
		own := strings.ReplaceAll(glob, `\`, "")
		if top := j.TopFolder(own); strings.HasPrefix(top, layout.Home+"/.") {
			return overlaps(top) || strings.HasPrefix(folder, top+".") // such as ~/.claude.json
		}
		hasOwnFolder := path.Base(own) != config.ProjectFile && layout.Landmark(path.Dir(own)) == effect.NoLandmark
		return overlaps(own) || hasOwnFolder && overlaps(path.Dir(own))
	})
}

// holdsSettings reports whether a path is one that programs take their settings or start-up code from.
// In a home that is all that is hidden, except a program's own folder of caches or data.
func holdsSettings(file, home string) bool {
	const anywhere = "etc .git systemd cron autostart LaunchAgents LaunchDaemons"
	if slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool { return wordlist.Has(anywhere, name) }) {
		return true
	}
	for top := file; top != path.Dir(top); top = path.Dir(top) {
		around, name := path.Dir(top), path.Base(top)
		isHome := around == home || around == "/root" || wordlist.Has("/home /Users", path.Dir(around))
		if isHome && (strings.HasPrefix(name, ".") || name == "Library") {
			data := []string{".cache", ".local/share", ".local/state", "Library/Caches", "Library/Logs"}
			return !slices.ContainsFunc(data, func(folder string) bool { return effect.Within(path.Dir(file), path.Join(around, folder)) })
		}
	}
	return false
}

// TopFolder returns the outermost folder around a path that serves one purpose, such as ~/notes, ~/.cache/shop or /srv/shop.
func (j *Judge) TopFolder(file string) string {
	layout, top := j.Where.Layout(), "/"
	for name := range strings.SplitSeq(strings.TrimPrefix(file, "/"), "/") {
		top = path.Join(top, name)
		inHome, _ := strings.CutPrefix(top, layout.Home+"/")
		isShared := wordlist.Has(".cache .config .local .local/share .local/state Library Library/Caches /var/www /var/log /var/lib", inHome) ||
			inHome == "Library/Application Support"
		if layout.Landmark(top) == effect.NoLandmark && !isShared {
			break
		}
	}
	return top
}

func (r *Remedy) policy() *config.Policy {
	switch {
	case r.Folder != "":
		return &config.Policy{Paths: config.Paths{Writable: []string{config.QuoteGlob(r.Folder)}}}
	case r.Host != "":
		return &config.Policy{Network: config.Network{Domains: map[string][]string{r.Host: r.Methods}}}
	default:
		entry := config.Entry{Match: config.Words{Text: quote.Command(r.Command...), List: r.Command}}
		return &config.Policy{Commands: config.Commands{Allow: []config.Entry{entry}}}
	}
}

func (r *Remedy) spelled(home string) *state.Addition {
	switch {
	case r.Folder != "":
		return &state.Addition{Table: "paths", Key: "writable", Values: []string{config.QuoteGlob(quote.Tilde(r.Folder, home))}}
	case r.Host != "":
		return &state.Addition{Table: "network.domains", Key: r.Host, Values: r.Methods}
	default:
		return &state.Addition{Table: "commands", Key: "allow", Values: []string{quote.Command(r.Command...)}}
	}
}

// Passes returns a remedy as a policy file spells it, if it passes a call and shows none of its secrets; else nil.
func (j *Judge) Passes(remedy *Remedy, call *Call) *state.Addition {
	if remedy == nil || len(call.Readings) != 1 {
		return nil
	}
	judgement := j.With(remedy.policy()).CheckCall(call)
	if judgement.addUnseenShells(call); judgement.Verdict != analyzer.Allow {
		return nil
	}
	addition, secrets := remedy.spelled(j.Where.Home), mask.Read(judgement.Source, judgement.Calls, maxLogged)
	isUnfit := func(text string) bool {
		return secrets.Message(text) != text || strings.Contains(text, mask.Hidden) ||
			strings.ContainsFunc(text, func(char rune) bool { return !strconv.IsPrint(char) })
	}
	if isUnfit(addition.Key) || slices.ContainsFunc(addition.Values, isUnfit) {
		return nil
	}
	return addition
}
