package policy

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/kubeconfig"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

var production = NewRule(config.Production, "leave changes to production to a person")

// usualSelector holds for any program.
var usualSelector = effect.Selector{Decisive: "--host", Options: "--env --environment", Variables: "DATABASE_URL RAILS_ENV"}

// hostIn returns the host of a URL, and any other text as it is.
func hostIn(text string) string {
	if _, rest, isURL := strings.Cut(text, "://"); isURL {
		rest = rest[:strings.IndexAny(rest+"/", "/?")]
		text, _, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], ":")
	}
	return text
}

// placesOf returns the names of all that a call is pointed at.
func (s Setting) placesOf(call *effect.Call, earlier []effect.Call) []string {
	places, _ := s.selected(call, usualSelector)
	if call.Selector == (effect.Selector{}) {
		return places
	}
	own, isDecided := s.selected(call, call.Selector)
	places = append(places, own...)
	for _, word := range call.Args[1:] {
		if strings.Contains(word.Text, "://") {
			places = append(places, hostIn(word.Text))
		}
	}
	if !isDecided {
		places = append(places, s.defaultOf(call, earlier))
	}
	return places
}

// selected returns what the options of a selector name, and its variables unless an option takes their place.
func (s Setting) selected(call *effect.Call, selector effect.Selector) (places []string, isDecided bool) {
	for _, value := range call.Values(selector.Decisive + " " + selector.Options) {
		places = append(places, hostIn(value.Text), path.Base(value.Text))
	}
	isDecided = slices.ContainsFunc(call.Options, func(option effect.Option) bool { return !option.Passed && option.Is(selector.Decisive) })
	if !isDecided {
		places = append(places, s.surroundings(call, selector.Variables)...)
	}
	return places, isDecided
}

func (s Setting) surroundings(call *effect.Call, variables string) []string {
	var places []string
	for name := range strings.FieldsSeq(variables) {
		places = append(places, path.Base(hostIn(s.variable(call, name))))
	}
	return places
}

func (s Setting) variable(call *effect.Call, name string) string {
	if value, isSet := call.Env[name]; isSet {
		return value
	}
	return s.Env[name]
}

// defaultOf returns what the command has last made the default for a call, or else what that is now, if the disk tells.
func (s Setting) defaultOf(call *effect.Call, earlier []effect.Call) string {
	for i := len(earlier) - 1; i >= 0; i-- {
		if other := &earlier[i]; other.Selector == call.Selector && other.Traits.Has(effect.SwitchesDefault) {
			return other.Words[len(other.Words)-1]
		}
	}
	if call.Selector.Provider == "kubernetes" && s.Disk != nil {
		return s.Disk.KubernetesContext(s.kubeconfigsOf(call))
	}
	return ""
}

// kubeconfigsOf returns the files from which a call takes its cluster.
func (s Setting) kubeconfigsOf(call *effect.Call) []string {
	var option string
	if named := call.Values(kubeconfig.Option); len(named) > 0 {
		option = named[len(named)-1].Text
	}
	files := kubeconfig.Files(option, s.variable(call, kubeconfig.Variable), s.Layout.Home)
	for i, file := range files {
		if !filepath.IsAbs(file) {
			files[i] = path.Join(call.Dir, file)
		}
	}
	return files
}

// inProduction asks about a change to what the policy marks as production, and denies a destruction there.
func (s Setting) inProduction(findings []analyzer.Finding, e *effect.Effect, calls []effect.Call) []analyzer.Finding {
	isRemote := e.Host != "" || e.Kind.Category() == effect.Network || e.Kind == effect.DropData
	if len(s.Production) == 0 || !isRemote || !e.Kind.Changes() || e.Target.Zone == effect.Temp || e.Certainty == effect.If {
		return findings
	}
	places := []string{e.Host}
	if !namesGitRemote(e) {
		places = append(places, e.Peer)
	}
	if e.Resource.Kind == "database" {
		places = append(places, e.Resource.Name)
	}
	// What a shell does by itself on a server has no call, so every call counts that the effect stands in.
	for i := range calls {
		if calls[i].Span.Contains(e.Command) {
			places = append(places, s.placesOf(&calls[i], calls[:i])...)
		}
	}
	at := slices.IndexFunc(places, func(place string) bool {
		return strings.Trim(place, ".") != "" &&
			slices.ContainsFunc(s.Production, func(pattern string) bool { return wordMatches(strings.ToLower(pattern), strings.ToLower(place)) })
	})
	if at < 0 {
		return findings
	}
	verdict := analyzer.Ask
	if e.Kind.Destroys() {
		verdict = analyzer.Deny
	}
	return append(findings, NewFinding(production, e, verdict, fmt.Sprintf("%s, and the policy marks %s as production", e, places[at])))
}
