package git

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

var gitPushOptions = []option{
	{Names: "-f --force"}, {Names: "-d --delete"}, {Names: "--mirror"}, {Names: "--prune"}, {Names: "-n --dry-run", Sets: cmd.DryRun},
	{Names: "--receive-pack --exec", Value: cmd.Code}, {Names: "--repo --recurse-submodules", Value: cmd.Text},
	{Names: "-o --push-option", Value: cmd.Text},
	{Names: "--force-with-lease --no-force-with-lease --force-if-includes --no-force-if-includes"},
	{Names: "--all --branches --tags --no-tags --follow-tags --no-follow-tags -u --set-upstream --atomic --no-atomic"},
	{Names: "--verify --no-verify --signed --no-signed --thin --no-thin --no-recurse-submodules --porcelain"},
	{Names: "-q --quiet -v --verbose --progress --no-progress -4 --ipv4 -6 --ipv6"},
}

var gitPushExamples = []example{
	{Run: "git push", Want: "change-remote origin"},
	{Run: "git push --force-with-lease -u fork HEAD:topic", Want: "change-remote fork"},
	{Run: "git push -uf origin topic", Want: "destroy-remote the history of topic on origin"},
	{Run: "git push --force", Want: "destroy-remote the history of the current branch on origin"},
	{Run: "git push origin docs +HEAD:main", Want: "destroy-remote the history of main on origin [default-branch]; change-remote origin"},
	{Run: "git push origin :old", Want: "destroy-remote the branch or tag old on origin"},
	{Run: "git push origin --delete old", Want: "destroy-remote the branch or tag old on origin"},
	{
		Run:  "git push --mirror backup",
		Want: "destroy-remote the branches and tags that exist only on backup [default-branch]; change-remote backup",
	},
	{Run: "git send-pack --force box.test:a.git main", Want: "destroy-remote the history of main on box.test [default-branch]"},
	{Run: "git push --force-with-lease origin main", Want: "destroy-remote the history of main on origin [default-branch]"},
	{Run: "git push --force-with-lease origin HEAD:refs/heads/release/2", Want: "destroy-remote the history of release/2 on origin"},
	{Run: "git switch develop && git push --force-with-lease", Want: "destroy-remote the history of develop on origin"},
	{Run: "git switch develop && git switch -c a && git push --force-with-lease", Want: "change-remote origin"},
	{Run: "git push --force-with-lease --all", Want: "destroy-remote the history of every branch on origin [default-branch]"},
	{Run: "git push heroku topic:main", Want: "change-remote heroku [deploys default-branch]"},
	{
		Run:  "git push -o secret_push_protection.skip_all",
		Want: "change-remote origin; change-remote the checks of origin, by skipping them [untrusted]",
	},
	{Run: "git push -nf", Want: "connect origin"},
}

// A push is one call of git push.
type push struct {
	*call
	*checkout
	remote value.Field
}

// An update is what a push does to one ref of the remote, or to all that it has.
type update struct {
	// name is that of the branch or tag, its start and a star, or unknownBranch. spelled is how a message says it.
	name, spelled   string
	isTag, isAll    bool
	forces, deletes bool
}

func runGitPush(c *call) {
	own := c.Options
	gitBegin(c)
	own = own[:len(own)-len(c.Options)]
	kit.ApplyTransportOptions(c)
	p := push{call: c, checkout: checkoutOf(c, own), remote: gitRemote(c)}
	if len(c.Operands) == 0 && !c.Has("--repo") {
		section := "branch." + p.current[0]
		p.remote = c.Implied(cmp.Or(p.setting(section+".pushremote"), p.setting("remote.pushdefault"), p.setting(section+".remote"), "origin"))
	}
	if staged := c.Content(c.Implied(gitStaged), false); staged.Payload().Origin.Has(effect.FromSecret) {
		c.Contact(effect.Upload, p.remote, staged)
	}
	if c.Is(cmd.DryRun) {
		gitContact(c, effect.Connect, p.remote)
	} else {
		p.record(p.updates())
	}
	c.PrintUnseen()
}

func (p push) updates() (updates []update) {
	own := "remote." + p.remote.String()
	if p.Has("--mirror --prune") || p.setting(own+".mirror") == "true" {
		return []update{{spelled: "the branches and tags that exist only", isAll: true, deletes: true}}
	}
	refspecs := p.LaterOperands()
	switch mode := p.setting("push.default"); {
	case len(refspecs) > 0:
	case p.Has("--all --branches"):
		refspecs = []value.Field{p.Implied("*")}
	case p.Has("--tags"):
		return []update{{spelled: "every pushed tag", isTag: true}}
	case len(p.values(own+".push")) > 0:
		for _, refspec := range p.values(own + ".push") {
			refspecs = append(refspecs, p.Implied(refspec))
		}
	case mode == "matching":
		refspecs = []value.Field{p.Implied(":")}
	default:
		refspecs = []value.Field{p.Implied("HEAD")}
	}
	for i, refspec := range refspecs {
		if !refspec.Empty() && (!refspec.Is("tag") || i == len(refspecs)-1) {
			updates = append(updates, p.updatesOf(refspec.Word, i > 0 && refspecs[i-1].Is("tag"))...)
		}
	}
	return updates
}

// updatesOf reads [+]SOURCE[:TARGET].
func (p push) updatesOf(refspec value.Word, isTag bool) (updates []update) {
	u := update{forces: strings.HasPrefix(refspec.Prefix(), "+"), deletes: p.Has("-d --delete"), isTag: isTag}
	if u.forces {
		refspec = refspec.Drop(1)
	}
	source, target, hasTarget := refspec.CutLast(":")
	u.deletes = u.deletes || hasTarget && source.Empty() && !target.Empty()
	text, known := target.Known()
	switch u.spelled = value.Abbreviate(target.String()); {
	case (!known || strings.Contains(text, "*")) && patternOf(target) != unknownBranch:
		u.name = patternOf(target)
		u.isTag = u.isTag || strings.HasPrefix(u.name, "refs/tags/")
		return []update{u}
	case target.Empty() || strings.Contains(target.String(), "*"):
		u.spelled, u.isAll = "every branch", true
		return []update{u}
	case !known:
		return []update{u}
	}
	names := []string{strings.TrimPrefix(strings.TrimPrefix(text, "refs/heads/"), "heads/")}
	if tag, found := strings.CutPrefix(strings.TrimPrefix(text, "refs/"), "tags/"); found {
		names, u.isTag = []string{tag}, true
	} else if strings.EqualFold(text, "HEAD") || text == "@" {
		names = p.current
	}
	for _, name := range names {
		// This setting sends a branch to the one that it follows, whatever that is called.
		if followed := cmp.Or(p.setting(anyUpstream), p.setting("branch."+name+".merge")); !hasTarget && !u.deletes && followed != "" &&
			wordlist.Has("upstream tracking", p.setting("push.default")) {
			name = strings.TrimPrefix(followed, "refs/heads/")
		}
		u.name, u.spelled = name, cmp.Or(value.Abbreviate(name), "the current branch")
		updates = append(updates, u)
	}
	return updates
}

func (p push) record(updates []update) {
	place := cmd.HostOf(p.remote.Word)
	if strings.Trim(place, ".") == "" {
		place = p.remote.String()
	}
	var harmless []update
	for _, u := range updates {
		// A lease spares only what others have pushed since the last fetch, and not what they have built on.
		isShared := u.isAll || !u.isTag && p.isShared(p.remote.String(), u.name)
		u.forces = u.forces || p.Has("-f --force") || p.Has("--force-with-lease") && isShared
		p.noteMeaning(u)
		what := "the history of " + u.spelled
		switch {
		case u.deletes && u.isAll:
			what, harmless = u.spelled, append(harmless, update{}) // it also pushes what is here
		case u.deletes:
			what = "the branch or tag " + u.spelled
		case !u.forces:
			harmless = append(harmless, u)
			continue
		}
		p.on(u).Do(effect.DestroyRemote, what+" on "+place, p.traitsOf(u))
	}
	p.recordHarmless(harmless)
	if slices.ContainsFunc(p.Values("-o --push-option"), func(option value.Field) bool {
		return strings.HasPrefix(option.Prefix(), "secret_push_protection.skip") || option.Is("skip-validation")
	}) {
		p.Do(effect.ChangeRemote, "the checks of "+place+", by skipping them", effect.Untrusted)
	}
}

func (p push) recordHarmless(updates []update) {
	if len(updates) == 0 || !gitReaches(p.call, p.remote) {
		return
	}
	var deploys effect.Traits
	if host := cmd.HostOf(p.remote.Word); isPlatform(host) || strings.HasPrefix(p.remote.Prefix(), "dokku@") {
		deploys = effect.Deploys
	}
	for _, u := range updates {
		p.on(u).Marked(p.traitsOf(u) | deploys)
		kit.ContactService(p.call, effect.ChangeRemote, p.remote, nil)
	}
}

// isPlatform is true of a remote, by its name or host, that runs what is pushed to it.
func isPlatform(remote string) bool {
	return strings.Contains(remote, "heroku") || strings.HasSuffix(remote, ".scm.azurewebsites.net") || wordlist.Has("dokku scalingo", remote)
}

// on names the resource of an update. With a disk, all the branches are those that there are.
func (p push) on(u update) *call {
	var names []value.Field
	switch {
	case u.isAll && !u.deletes && p.isSeen && len(p.Local) > 0:
		names = []value.Field{p.Implied(strings.Join(p.Local, " "))}
	case u.name != unknownBranch:
		names = []value.Field{p.Implied(u.name)}
	}
	if u.isTag {
		return p.On("tag", names...)
	}
	return p.On("branch", names...)
}

func (p push) traitsOf(u update) effect.Traits {
	if u.isAll || !u.isTag && p.isDefault(p.remote.String(), u.name) {
		return effect.DefaultBranch
	}
	return 0
}

// noteMeaning spells an update as a person would who lists it in a policy.
func (p push) noteMeaning(u update) {
	record, names := p.Recorded(), []string{u.name}
	if u.isAll {
		names = p.Local
	}
	for _, name := range names {
		if record == nil || name == unknownBranch {
			return
		}
		meaning := []string{p.remote.String(), name}
		if u.deletes {
			meaning = append(meaning, "-d")
		} else if u.forces {
			meaning = append(meaning, "-f")
		}
		record.Meanings = append(record.Meanings, meaning)
	}
}
