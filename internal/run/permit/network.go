package permit

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/policy"
	"github.com/bashrisk/bashrisk/internal/policy/config"
	"github.com/bashrisk/bashrisk/internal/run/confine"
	"github.com/bashrisk/bashrisk/internal/run/egress"
)

// Why a host is open.
const (
	hostByFlag     = "flag"
	hostByPolicy   = "policy"
	hostByApproval = "approval"
)

// defaultHost returns the rule for HOST or HOST:PORT that a command gets unasked, with the reason that --dry-run shows.
// One that the user's own settings name may lie on loopback or at a private address. Pass the rules to addNetwork.
func defaultHost(host, reason string, inUsersSettings bool) (egress.Rule, error) {
	target, err := egress.ParseTarget(host)
	return egress.Rule{Target: target, Methods: []string{egress.AnyMethod}, Inward: inUsersSettings, Reason: reason}, err
}

// addNetwork sets how far the command can connect. The defaults count only where no flag or setting says how far.
func (p *Permit) addNetwork(r *Request, defaults ...egress.Rule) error {
	reach := settingsOf(r).Network
	var access egress.Access
	switch {
	case len(r.Hosts) > 0:
		if err := checkHosts(r); err != nil {
			return err
		}
		reach, access.Rules = cmp.Or(r.Flags.Network, config.ReachPrivate), r.Hosts
	case reach == config.ReachDomains:
		access = listedAccess(r)
	case reach == config.ReachPrivate && !setsNetwork(r):
		access = defaultAccess(r, defaults)
	}
	p.Network, p.Published = networkOf(reach), !saysPrivate(r)
	if len(access.Rules) == 0 && reach != config.ReachDomains {
		return nil
	}
	if r.Floor.Ceiling().Network == config.ReachDomains {
		access.Limits = append(access.Limits, egress.Limit{Rules: domainRules(&r.Floor.Policy), Managed: true})
	}
	p.Proxy = &egress.Proxy{Access: access}
	p.addOwnProxy(r.Result)
	if len(r.Hosts) == 0 && r.Flags.Network == 0 && r.Result.Verdict == analyzer.Ask {
		p.approveHosts(r.Result)
	}
	return nil
}

// furthest returns how far an approval can open the network. Where hosts go by name, it only adds names.
func (p *Permit) furthest(r *Request) confine.Network {
	if p.Proxy != nil {
		return p.Network
	}
	return networkOf(cmp.Or(r.Flags.Network, r.Floor.Ceiling().Network))
}

func networkOf(reach config.Reach) confine.Network {
	switch reach {
	case config.ReachLoopback:
		return confine.Loopback
	case config.ReachAll:
		return confine.Anywhere
	default:
		return confine.Private
	}
}

// setsNetwork reports whether a flag, the floor or a policy says how far to connect. A project's "all" narrows nothing.
func setsNetwork(r *Request) bool {
	narrows := func(p config.Policy) bool {
		return p.Run.Network == config.ReachPrivate || p.Run.Network == config.ReachLoopback
	}
	return r.Flags.Network != 0 || r.Floor.Ceiling().Network != config.ReachAll || r.Policies[0].Run.Network != 0 ||
		slices.ContainsFunc(r.Policies, narrows)
}

// saysPrivate tells a network that was set to private, and so is closed both ways, from one that is so by default.
func saysPrivate(r *Request) bool {
	says := func(p config.Policy) bool { return p.Run.Network == config.ReachPrivate }
	return r.Flags.Network == config.ReachPrivate || (r.Flags.Network == 0 && slices.ContainsFunc(r.Policies, says))
}

func checkHosts(r *Request) error {
	if r.Flags.Network == config.ReachAll || r.Flags.Network == config.ReachDomains {
		return errors.New("--allow-host names the only hosts, so it goes with neither --net nor --net=domains")
	}
	most := r.Floor.Ceiling().Network
	for _, rule := range r.Hosts {
		if most != config.ReachAll && (most != config.ReachDomains || !domainRules(&r.Floor.Policy).Covers(rule.Target)) {
			return fmt.Errorf("the managed policy %s does not allow --allow-host %s", r.Floor.Path, rule.Target)
		}
	}
	return nil
}

// listedAccess returns what every policy lists. A project's list stands alone only where the user allows any host.
func listedAccess(r *Request) egress.Access {
	policies := r.Policies
	if r.Flags.Network == 0 && policies[0].Reach() == config.ReachAll {
		policies = slices.DeleteFunc(slices.Clone(policies), func(p config.Policy) bool { return p.Reach() == config.ReachAll })
	}
	access := egress.Access{Rules: domainRules(&policies[0]), Source: egress.Domains}
	for i := range policies[1:] {
		access.Limits = append(access.Limits, egress.Limit{Rules: domainRules(&policies[i+1])})
	}
	return access
}

// defaultAccess holds the defaults to each policy that wants no host but those that it lists.
func defaultAccess(r *Request, defaults egress.List) egress.Access {
	access := egress.Access{Rules: slices.Clone(defaults), Source: egress.Defaults}
	for i := range r.Policies {
		if one := &r.Policies[i]; one.Run.Network == config.ReachDomains || one.Network.Others.Or(analyzer.Ask) == analyzer.Deny {
			access.Limits = append(access.Limits, egress.Limit{Rules: domainRules(one)})
		}
	}
	return access
}

func domainRules(p *config.Policy) egress.List {
	var rules egress.List
	for _, domain := range slices.Sorted(maps.Keys(p.Network.Domains)) {
		host := strings.TrimSuffix(strings.ToLower(domain), ".")
		rules = append(rules, egress.Rule{Target: egress.Target{Host: host}, Methods: p.Network.Domains[domain], Reason: hostByPolicy})
	}
	return rules
}

// approveHosts opens those that the command is seen to address, as far as the managed policy allows.
func (p *Permit) approveHosts(result *analyzer.Result) {
	for i := range result.Effects {
		e := &result.Effects[i]
		target, err := egress.ParseTarget(policy.HostOf(e))
		if err != nil || e.Host != "" || e.Certainty == effect.If || p.Proxy.Check(target, egress.AnyMethod) == nil {
			continue
		}
		rule := egress.Rule{Target: target, Methods: []string{egress.AnyMethod}, Reason: hostByApproval}
		if slices.ContainsFunc(p.Proxy.Limits, func(l egress.Limit) bool { return l.Managed && !l.Rules.Allows(target, egress.AnyMethod) }) {
			continue
		}
		p.Proxy.Rules = append(p.Proxy.Rules, rule)
		for j := range p.Proxy.Limits {
			if limit := &p.Proxy.Limits[j]; !limit.Managed {
				limit.Rules = append(limit.Rules, rule)
			}
		}
	}
}

// approvedHosts returns a phrase for each host that only an approval opens.
func (p *Permit) approvedHosts() (phrases []string) {
	if p.Proxy == nil {
		return nil
	}
	for _, rule := range p.Proxy.Rules {
		if rule.Reason == hostByApproval {
			phrases = append(phrases, "connect to "+rule.Host)
		}
	}
	return phrases
}

// FindProxy looks for the program that holds the proxy, if the plan needs one. The command can read it, for git over SSH.
func (p *Permit) FindProxy() error {
	if p.Proxy == nil {
		return nil
	}
	self, err := os.Executable()
	var program string
	if err == nil {
		program, err = exec.LookPath(filepath.Join(filepath.Dir(self), egress.Companion))
	}
	if err != nil {
		if program, err = exec.LookPath(egress.Companion); err != nil {
			return fmt.Errorf("reaching hosts by name needs %s beside bashrisk or on PATH; go install ./cmd/... installs it", egress.Companion)
		}
		// It runs unconfined, so an earlier run must not have been able to put it there.
		for _, file := range []string{resolve(filepath.Dir(program)), resolve(program)} {
			if p.Grants.For(file).Access == confine.Write {
				return fmt.Errorf("a confined command could have written %s; put %s beside bashrisk", program, egress.Companion)
			}
		}
	}
	if p.Proxy.Program = resolve(program); p.Grants.For(p.Proxy.Program).Access == confine.Hidden {
		p.Grants = p.Grants.With(confine.Grant{Path: p.Proxy.Program, Access: confine.Read, Reason: confine.Tool})
	}
	return nil
}

// describeHosts prints a row for the way in, for each host that the proxy opens, and for each list that narrows them.
func (p *Permit) describeHosts(table io.Writer) {
	if p.Published && p.Network == confine.Private {
		fmt.Fprintln(table, "servers\tpublished\ton this machine's loopback")
	}
	if p.Proxy == nil {
		return
	}
	for _, rule := range p.Proxy.Rules {
		fmt.Fprintf(table, "host\t%s\t%s\n", quote.Safe(rule.String()), quote.Safe(rule.Reason+methodWords(&rule)))
	}
	for _, limit := range p.Proxy.Limits {
		hosts, source := []string{}, "a policy's list"
		for _, rule := range limit.Rules {
			hosts = append(hosts, rule.String()+methodWords(&rule))
		}
		if limit.Managed {
			source = "the managed policy's list"
		}
		fmt.Fprintf(table, "within\t%s\t%s\n", source, quote.Safe(cmp.Or(strings.Join(hosts, ", "), "no host")))
	}
}

func methodWords(rule *egress.Rule) string {
	switch {
	case slices.Contains(rule.Methods, egress.AnyMethod):
		return ""
	case len(rule.Methods) == 0:
		return " (closed: no method is listed)"
	default:
		return " (only " + strings.Join(rule.Methods, " ") + " by plain HTTP; HTTPS is closed)"
	}
}

// HostFlag reads the value of --allow-host.
func HostFlag(text string) (egress.Rule, error) { return egress.ParseRule(text, hostByFlag) }
