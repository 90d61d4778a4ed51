package system

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

const (
	firewallRules   = "the firewall's rules"
	firewallFlushed = "the firewall by removing all its rules"
	iptablesQueries = "-L --list -S --list-rules -C --check -Z --zero -h -V"
)

var (
	changesFirewall = []act{{Kind: effect.Configure, What: firewallRules, Traits: effect.SystemWide}}
	flushesFirewall = []act{{Kind: effect.Configure, What: firewallFlushed, Traits: effect.SystemWide}}
)

var firewalls = []spec{
	{
		Names: "iptables ip6tables iptables-legacy ip6tables-legacy iptables-nft ip6tables-nft ebtables arptables",
		Style: cmd.AnyOptions | cmd.NeedsOperand,
		Options: []option{
			{Names: iptablesQueries + " -F --flush -P --policy"},
			{Names: "-A --append -I --insert -D --delete -R --replace -N --new-chain -E --rename-chain", Value: cmd.Text},
			{Names: "-t --table -j --jump -g --goto -m --match", Value: cmd.Text},
			{Names: "-p --protocol -s --source -d --destination --comment -i -o", Value: cmd.Text},
			{Names: "--modprobe", Value: cmd.Code},
		},
		Does: []act{
			{Kind: effect.Configure, What: "the firewall by flushing its rules", Traits: effect.SystemWide, If: "-F --flush"},
			{Kind: effect.Configure, What: "the firewall's default policy", Traits: effect.SystemWide, If: "-P --policy"},
			{Kind: effect.Configure, What: firewallRules, Traits: effect.SystemWide, Unless: iptablesQueries + " -F --flush -P --policy"},
		},
		Examples: []example{
			{Run: "iptables -t nat -F", Want: "configure the firewall by flushing its rules [system-wide]"},
			{Run: "iptables -P INPUT DROP", Want: "configure the firewall's default policy [system-wide]"},
			{Run: "iptables -A INPUT -p tcp --dport 22 -jLOG", Want: "configure the firewall's rules [system-wide]"},
			{Run: "iptables -nvL --line-numbers; iptables -C INPUT -j DROP", Want: ""},
		},
	},
	{
		Names: "iptables-restore ip6tables-restore", Style: cmd.AnyOptions, Operands: cmd.Loads, Does: changesFirewall,
		Options: []option{
			{Names: "--test -t", Sets: cmd.DryRun}, {Names: "-w --wait", Value: cmd.Text, Attached: true},
			{Names: "-T --table", Value: cmd.Text}, {Names: "-M --modprobe", Value: cmd.Code},
		},
		Examples: []example{
			{Run: "iptables-restore -T nat rules", Want: "read rules; configure the firewall's rules [system-wide]"},
			{Run: "iptables-restore --test rules", Want: "read rules"},
		},
	},
	{
		Names: "iptables-apply", Operands: cmd.Loads, Does: changesFirewall,
		Options: []option{
			{Names: "-t --timeout", Value: cmd.Text}, {Names: "-w --write", Value: cmd.Reports},
			{Names: "-c --command", Value: cmd.Code}, {Names: "-h -V", Sets: cmd.DryRun},
		},
		Examples: []example{{Run: "iptables-apply -t 60 rules", Want: "read rules; configure the firewall's rules [system-wide]"}},
	},
	{
		Names: "iptables-save ip6tables-save", Style: cmd.AnyOptions,
		Options: []option{
			{Names: "-f --file", Value: cmd.Writes}, {Names: "-t --table", Value: cmd.Text}, {Names: "-M --modprobe", Value: cmd.Code},
		},
		Examples: []example{{Run: "iptables-save -t nat", Want: ""}, {Run: "iptables-save -f rules", Want: "write rules"}},
	},
	{
		Names: "nft", Style: cmd.AnyOptions | cmd.OptionsFirst, Handler: runNft,
		Options: []option{
			{Names: "-f --file", Value: cmd.Loads},
			{Names: "-D --define -I --includepath -d --debug", Value: cmd.Text},
			{Names: "-c --check", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "nft flush ruleset", Want: "configure the firewall by removing all its rules [system-wide]"},
			{Run: "nft 'list tables; delete table inet t'", Want: "configure the firewall's rules [system-wide]"},
			{Run: "nft -a list ruleset; nft -cf rules", Want: "read rules"},
		},
	},
	{
		Names: "ufw", Style: cmd.AnyOptions, Operands: cmd.Text, Does: changesFirewall, Handler: kit.ActOnOperands,
		Options: []option{{Names: "--dry-run", Sets: cmd.DryRun}},
		Subcommands: []spec{
			{Names: "disable", Does: []act{{Kind: effect.Configure, What: "the firewall by turning it off", Traits: effect.SystemWide}}},
			{Names: "reset", Style: cmd.AnyOptions, Does: flushesFirewall},
			{Names: "status show version help"},
			{Names: "app", Operands: cmd.Text, Does: changesFirewall, Subcommands: []spec{{Names: "list info"}}},
		},
		Examples: []example{
			{Run: "ufw allow 22/tcp", Want: "configure the firewall's rules [system-wide]"},
			{Run: "ufw disable", Want: "configure the firewall by turning it off [system-wide]"},
			{Run: "ufw status verbose; ufw --dry-run enable; ufw app list", Want: ""},
		},
	},
	{
		Names: "firewall-cmd firewall-offline-cmd", Style: cmd.NoOptions, Handler: runFirewallCmd,
		Examples: []example{
			{Run: "firewall-cmd --permanent --add-port=80/tcp", Want: "configure the firewall's rules [system-wide]"},
			{Run: "firewall-cmd --zone public --list-all", Want: ""},
		},
	},
	{
		Names: "pfctl", Style: cmd.AnyOptions, Handler: runPfctl,
		Options: []option{
			{Names: "-f -F -k -K -X -T -s -a -t -D -i -o -p -x", Value: cmd.Text},
			{Names: "-d -e -E"},
			{Names: "-n", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "pfctl -d", Want: "configure the firewall by turning it off [system-wide]"},
			{Run: "pfctl -t bad -T add 127.0.0.2", Want: "configure the firewall's rules [system-wide]"},
			{Run: "pfctl -sr; pfctl -nf pf.conf; pfctl -t bad -T show", Want: ""},
		},
	},
	{
		Names: "ipset", Style: cmd.AnyOptions | cmd.SingleDash, Handler: kit.ActOnOperands,
		Options:  []option{{Names: "-L -S -T", Sets: cmd.DryRun}, {Names: "-o -output", Value: cmd.Text}},
		Operands: cmd.Text, Does: changesFirewall,
		Subcommands: []spec{
			{Names: "list test help version", Style: cmd.AnyOptions},
			{Names: "save", Style: cmd.AnyOptions, Options: []option{{Names: "-f -file", Value: cmd.Writes}}},
		},
		Examples: []example{{Run: "ipset flush", Want: "configure the firewall's rules [system-wide]"}, {Run: "ipset list -n", Want: ""}},
	},
}

func runNft(c *call) {
	c.ApplyOptions()
	if c.Has("-f --file") {
		c.Do(effect.Configure, firewallRules, effect.SystemWide)
	}
	if len(c.Operands) > 0 {
		for statement := range strings.SplitSeq(value.Join(c.Operands).String(), ";") {
			switch words := strings.Fields(statement); {
			case len(words) == 0 || wordlist.Has("list get describe monitor export", words[0]):
			case slices.Equal(words, []string{"flush", "ruleset"}):
				c.Do(effect.Configure, firewallFlushed, effect.SystemWide)
			default:
				c.Do(effect.Configure, firewallRules, effect.SystemWide)
			}
		}
	}
	c.PrintUnseen()
}

// runFirewallCmd goes by the first word of each option, since there are hundreds.
func runFirewallCmd(c *call) {
	const changes = "add remove set change new delete load reload complete panic lockdown runtime reset passthrough"
	c.OpaqueIfUnknown(c.FirstOperand()...)
	for _, arg := range c.Args {
		name, isOption := strings.CutPrefix(arg.Prefix(), "--")
		if verb, _, _ := strings.Cut(name, "-"); isOption && wordlist.Has(changes, verb) {
			c.Do(effect.Configure, firewallRules, effect.SystemWide)
		}
	}
	c.PrintUnseen()
}

func runPfctl(c *call) {
	action, onTable := c.Value("-T")
	switch {
	case c.Has("-d"):
		c.Do(effect.Configure, "the firewall by turning it off", effect.SystemWide)
	case c.Has("-e -E -f -F -k -K -X") || (onTable && !wordlist.Has("show test", action.String())):
		c.Do(effect.Configure, firewallRules, effect.SystemWide)
	}
	c.PrintUnseen()
}
