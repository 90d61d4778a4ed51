package permit

import (
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// withheld are the secrets that a command could have used: the names of variables, and the files of its own package managers.
type withheld struct{ variables, files []string }

// withholdSecrets lets the package managers keep their settings without the secrets in them.
// An install also loses those in the environment, and in the files that put them there.
func (p *Permit) withholdSecrets(r *Request) {
	// Unseen code beside a fetch could send them to the forge that nobody was asked about.
	installs := len(installers(r.Result)) > 0 || !r.Result.Complete && p.hasOnlyDefaultHosts()
	if installs {
		p.withholdVariables(slices.Concat(r.granting().Run.Env, r.Flags.Env))
	}
	chosen := slices.Concat(r.Flags.Readable, r.Writable, expand(r.granting().Run.Readable))
	for i, file := range chosen {
		chosen[i], _ = existing(file)
	}
	connects := installs || p.Network != confine.Private || p.Proxy != nil
	show := func(file string, settings settingsFile) {
		reads := func(call effect.Call) bool {
			return call.Manager != "" && wordlist.Has(settings.managers, call.Manager)
		}
		if p.showSettings(file, settings, chosen) && connects && slices.ContainsFunc(r.Result.Calls, reads) {
			p.withheld.files = append(p.withheld.files, file)
		}
	}
	for _, settings := range settingsFiles {
		for _, file := range settings.paths(p.layout.Home) {
			show(file, settings)
		}
	}
	for _, file := range p.cargoAbove {
		show(file, cargoSettings)
	}
	if !installs {
		return
	}
	others := p.usersGitFiles()
	for name := range strings.FieldsSeq(startupFiles) {
		others = append(others, path.Join(p.layout.Home, name))
	}
	for _, file := range others {
		if isRegular(file) && p.Grants.For(resolve(file)).Access > confine.Hidden {
			p.showSettings(file, settingsFile{place: file}, chosen)
		}
	}
}

// showSettings opens a file, or a copy in its place, and reports whether the file itself holds secrets that are left out.
func (p *Permit) showSettings(file string, settings settingsFile, chosen []string) bool {
	actual, trusted := p.follow(path.Clean(file))
	grant := p.Grants.For(actual)
	isCopied := slices.ContainsFunc(p.Secrets.Copies, func(c confine.Copy) bool { return c.Path == actual })
	// A variable or a link could name a key, of which no part is a setting.
	isOtherSecret := p.layout.Zone(actual) == effect.Secret && path.Base(actual) != settings.format()
	isApproved := grant.Reason == confine.Approval && grant.Path == actual
	isGranted := isApproved || slices.Contains(chosen, actual) || grant.Reason == confine.Workspace
	if !trusted || isCopied || isOtherSecret || isGranted || !mayAccess(actual, confine.Read) {
		return false
	}
	text := readSettings(actual)
	if info, err := os.Stat(actual); err != nil || info.Size() != int64(len(text)) {
		p.set(actual, confine.Hidden, confine.Secret) // it has not been looked through
		return false
	}
	plain := analyzer.SettingsWithoutSecrets(settings.format(), text)
	rest := p.withoutObstacles(plain, settings)
	if rest == text {
		if grant.Access == confine.Hidden {
			p.set(actual, confine.Read, confine.Tool)
		}
		return false
	}
	p.set(actual, confine.Hidden, confine.Secret)
	p.Secrets.Copies = append(p.Secrets.Copies, confine.Copy{Path: actual, Text: rest, Variable: settings.spelledVariable()})
	return plain != text
}

// withoutObstacles drops the lines that would stop the tool here: a proxy that outranks the one way out,
// and the use of a withheld variable, for which some of Node's managers drop the whole file.
func (p *Permit) withoutObstacles(text string, settings settingsFile) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool {
		key := strings.TrimSpace(line)
		key = key[:max(0, strings.IndexAny(key, "=: \t"))]
		uses := func(name string) bool { return strings.Contains(line, "${"+name+"}") }
		return p.Proxy != nil && settings.managers != "" && isAmong(key, "proxy httpproxy httpsproxy") ||
			wordlist.AnyIn("npm yarn", settings.managers) && slices.ContainsFunc(p.Secrets.Unset, uses)
	}), "")
}

func (p *Permit) withholdVariables(granted []string) {
	for _, entry := range slices.Sorted(slices.Values(os.Environ())) {
		name, value, _ := strings.Cut(entry, "=")
		// git numbers the settings in its environment, and stops if one is missing.
		judgedAs, isNumbered := name, strings.HasPrefix(name, "GIT_CONFIG_KEY_") || strings.HasPrefix(name, "GIT_CONFIG_VALUE_")
		if isNumbered {
			judgedAs = "url"
		}
		rest, ok := analyzer.VariableWithoutSecrets(judgedAs, value)
		switch {
		case rest == value || slices.Contains(granted, name):
			continue
		case ok || isNumbered:
			p.Secrets.Set = append(p.Secrets.Set, name+"="+rest)
		default:
			p.Secrets.Unset = append(p.Secrets.Unset, name)
		}
		p.withheld.variables = append(p.withheld.variables, name)
	}
}

func (p *Permit) describeSecrets(table io.Writer) {
	for _, c := range p.Secrets.Copies {
		fmt.Fprintf(table, "copy\t%s\twithout its secrets\n", quote.Safe(c.Path))
	}
	for _, name := range p.withheld.variables {
		what := "the secret in its value"
		if slices.Contains(p.Secrets.Unset, name) {
			what = "a secret in the environment"
		}
		fmt.Fprintf(table, "withhold\t%s\t%s\n", quote.Safe(name), what)
	}
}

func (p *Permit) explainSecrets(outcome *confine.Outcome) []string {
	if !outcome.Failed() {
		return nil
	}
	var lines []string
	for _, file := range p.withheld.files {
		const advice = "left the secrets out of %s; if a registry wants them, allow it with --read %s, or run.readable in the policy"
		lines = append(lines, fmt.Sprintf(advice, p.short(file), p.operand(file)))
	}
	if names := p.withheld.variables; len(names) > 0 {
		example := "NAME"
		if len(names) == 1 {
			example = quote.Safe(quote.Command(names[0]))
		}
		lines = append(lines, fmt.Sprintf("withheld %s from the install; if it needs one, allow it with --env %s, or run.env in the policy",
			quote.Safe(strings.Join(names, ", ")), example))
	}
	return lines
}
