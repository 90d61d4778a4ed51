package permit

import (
	"cmp"
	"fmt"
	"net/netip"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// A block is an access that was refused, and what would allow it.
type block struct {
	what, remedy string
	// need stands for the remedy until the blocks are merged; zero if no plain grant would do.
	need need
}

// Explain returns what there is to say of how a command has ended, a line each.
func (p *Permit) Explain(outcome *confine.Outcome) []string {
	blocks := p.blocks(outcome.Attempts)
	p.merge(blocks)
	lines := summarise(blocks)
	if flags := p.flagsFor(blocks); flags != nil {
		lines = append(lines, "to allow those files at once: "+strings.Join(flags, " "))
	}
	if len(blocks) > 0 && !outcome.Failed() {
		lines = append(lines, "the command may not have done all its work")
	}
	lines = append(lines, p.explainSecrets(outcome)...)
	if outcome.Exceeded != confine.NoLimit {
		setting, amount := p.limit(outcome.Exceeded)
		lines = append(lines,
			fmt.Sprintf("ended the command and all that it started, at its limit (%s %s); raise it with --%[1]s or run.%[1]s", setting, amount))
	}
	if names := slices.Compact(slices.Sorted(slices.Values(outcome.Leftovers))); len(names) > 0 {
		lines = append(lines, "ended what the command had left running: "+quote.Safe(strings.Join(names, ", ")))
	}
	return lines
}

func (p *Permit) blocks(attempts []confine.Attempt) []block {
	var blocks []block
	for _, attempt := range attempts {
		var b block
		switch attempt.Action {
		case confine.DialsIP:
			b = addressBlock(attempt.Target)
		case confine.DialsUnix:
			b = p.socketBlock(attempt.Target)
		case confine.OpensUDP:
			b = block{what: "UDP, which looking up a host name takes", remedy: allowNetwork}
		default:
			b = p.fileBlock(attempt)
		}
		if p.Proxy != nil && b.remedy == allowNetwork {
			b.remedy = bypassesProxy
		}
		if b.what != "" && !slices.Contains(blocks, b) {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// summarise gives each remedy one line, and keeps the latest.
func summarise(blocks []block) []string {
	const mostLines = 6
	var firsts []block
	counts := map[string]int{}
	for _, b := range blocks {
		if counts[b.remedy]++; counts[b.remedy] == 1 {
			firsts = append(firsts, b)
		}
	}
	var lines []string
	if earlier := len(firsts) - mostLines; earlier > 0 {
		lines, firsts = []string{fmt.Sprintf("blocked %d earlier accesses, and then these", earlier)}, firsts[earlier:]
	}
	for _, b := range firsts {
		if more := counts[b.remedy] - 1; more > 0 {
			b.what += fmt.Sprintf(" (and %d more)", more)
		}
		lines = append(lines, fmt.Sprintf("blocked %s; %s", b.what, b.remedy))
	}
	return lines
}

var verbs = [...]string{
	confine.Reads: "reading", confine.Writes: "writing", confine.Alters: "changing", confine.Creates: "creating",
	confine.Replaces: "replacing", confine.Removes: "removing",
}

// fileBlock returns none for an attempt that was allowed, or that would have failed without confinement too.
func (p *Permit) fileBlock(attempt confine.Attempt) block {
	file, needed := resolve(attempt.Target), attempt.Action.Needs()
	place := file
	if attempt.Action == confine.Creates || attempt.Action == confine.Replaces || attempt.Action == confine.Removes {
		file = path.Join(resolve(path.Dir(attempt.Target)), path.Base(attempt.Target))
		place = path.Dir(file)
	}
	info, err := os.Lstat(file)
	switch isThere := err == nil; {
	case attempt.Action == confine.Writes && !isThere:
		place = path.Dir(file)
	case attempt.Action == confine.Replaces:
	case isThere == (attempt.Action == confine.Creates), attempt.Action == confine.Reads && info.IsDir():
		return block{}
	}
	grant := p.Grants.For(file)
	if attempt.Action == confine.Removes && slices.Contains(p.Pinned, file) {
		return block{what: "removing " + p.short(file), remedy: "it holds a protected file or a secret, or bounds the workspace"}
	}
	if grant.Access >= needed || !mayAccess(place, needed) || isDispensable(file) {
		return block{}
	}
	b := block{what: verbs[attempt.Action] + " " + p.short(file)}
	b.remedy, b.need = p.remedy(file, grant, need{needed, place})
	return b
}

// remedy returns either words or a need. least is the grant that would let one access to a file through.
func (p *Permit) remedy(file string, grant confine.Grant, least need) (string, need) {
	switch isSecret := grant.Reason == confine.Secret || p.layout.Zone(file) == effect.Secret || p.isHiddenSecret(file); {
	case grant.Reason == confine.Protected:
		return "paths.protected in the policy keeps it as it is", need{}
	case grant.Reason == confine.Settings:
		return "no confined command can change bashrisk's own settings", need{}
	case least.place == "/":
		return "no confined command can change /", need{}
	case least.place != file && !p.mayAdvise(least.place):
		return p.withoutFolder(file), need{}
	case isDir(least.place) && !p.mayAdvise(least.place):
		return "only opening all of it would allow that, so do it outside run", need{}
	case isSecret && least.access == confine.Write:
		return "it is a secret; allow it with " + p.flag(least), need{}
	case isSecret:
		return fmt.Sprintf("it is a secret; allow it with %s, or %s in the policy", p.flag(least), keys[least.access]), need{}
	default:
		return "", need{least.access, cmp.Or(p.unitOf(file, least.access), least.place)}
	}
}

// isDispensable reports whether programs try a file as a matter of course, and do as well without it.
func isDispensable(file string) bool {
	return slices.ContainsFunc([]string{"/__pycache__", "/go/telemetry", "/.bash_history", "/.lesshst", "/.global-cache"},
		func(part string) bool { return strings.Contains(file, part) })
}

// operand spells a path so that it can be pasted into a command.
func (p *Permit) operand(file string) string {
	short := p.short(file)
	if rest, inHome := strings.CutPrefix(short, "~/"); inHome {
		return "~/" + quote.Command(rest)
	}
	if short == "~" {
		return short
	}
	return quote.Command(short)
}

func (p *Permit) socketBlock(name string) block {
	switch {
	case strings.Contains(name, "/nscd/"), strings.HasPrefix(name, "/run/systemd/userdb/"), strings.HasPrefix(name, "/run/systemd/journal/"):
		return block{} // the C library tries these first, and goes on
	case name == hostService:
		return lookup
	case strings.HasPrefix(name, "@"):
		return block{what: "connecting to the abstract socket " + quote.Safe(name), remedy: "no setting allows that"}
	default:
		remedy := "allow it with --socket " + p.operand(name) + ", or run.sockets in the policy"
		return block{what: "connecting to " + p.short(name), remedy: remedy}
	}
}

const allowNetwork = `allow it with --net, or run.network = "all" in the policy`

const bypassesProxy = "a program that does not use the proxy in HTTPS_PROXY reaches no host, unless it has --net"

var lookup = block{what: "looking up a host name", remedy: allowNetwork}

func addressBlock(address string) block {
	const dnsPort = 53
	switch peer, err := netip.ParseAddrPort(address); {
	case err != nil:
		return block{}
	case peer.Port() == dnsPort && slices.Contains(strings.Fields(readSettings("/etc/resolv.conf")), peer.Addr().String()):
		return lookup
	case !peer.Addr().IsLoopback():
		return block{what: "connecting to " + address, remedy: allowNetwork}
	case isListening(peer.Port()):
		return block{what: "connecting to " + address, remedy: `allow it with --net=loopback, or run.network = "loopback" in the policy`}
	default:
		return block{}
	}
}

// isListening reports whether this machine has a TCP listener on a port.
func isListening(port uint16) bool {
	return confine.ListsListener(readSettings("/proc/net/tcp")+readSettings("/proc/net/tcp6"), port)
}
