package permit

import (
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
type block struct{ what, remedy string }

// Explain returns what there is to say of how a command has ended, a line each.
func (p *Permit) Explain(outcome *confine.Outcome) []string {
	lines := summarise(p.blocks(outcome.Attempts))
	if outcome.Exceeded != confine.NoLimit {
		setting, amount := p.limit(outcome.Exceeded)
		lines = append(lines,
			fmt.Sprintf("ended the command and all that it started, at its limit (%s %s); raise it with --%[1]s or run.%[1]s", setting, amount))
	}
	if outcome.Leftovers > 0 {
		lines = append(lines, "ended what the command had left running")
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
			b = block{"UDP, which looking up a host name takes", allowNetwork}
		default:
			b = p.fileBlock(attempt)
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
	if grant.Access >= needed || !mayAccess(place, needed) || isDispensable(file) {
		return block{}
	}
	b := block{what: verbs[attempt.Action] + " " + p.short(file)}
	key := map[confine.Access]string{confine.Read: "run.readable", confine.Write: "paths.writable"}[needed]
	switch isSecret := grant.Reason == confine.Secret || p.layout.Zone(file) == effect.Secret; {
	case grant.Reason == confine.Protected:
		b.remedy = "paths.protected in the policy keeps it as it is"
	case grant.Reason == confine.Settings:
		b.remedy = "no confined command can change bashrisk's own settings"
	case place == "/":
		b.remedy = "no confined command can change /"
	case isSecret && needed == confine.Write:
		b.remedy = "it is a secret; allow it with --write " + p.operand(place)
	case isSecret:
		b.remedy = fmt.Sprintf("it is a secret; allow it with --read %s, or %s in the policy", p.operand(place), key)
	default:
		b.remedy = fmt.Sprintf("allow it with --%s %s, or %s in the policy", needed, p.operand(place), key)
	}
	return b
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
		return block{"connecting to the abstract socket " + quote.Safe(name), "no setting allows that"}
	default:
		return block{"connecting to " + p.short(name), fmt.Sprintf("allow it with --socket %s, or run.sockets in the policy", p.operand(name))}
	}
}

const allowNetwork = `allow it with --net, or run.network = "all" in the policy`

var lookup = block{"looking up a host name", allowNetwork}

func addressBlock(address string) block {
	const dnsPort = 53
	switch peer, err := netip.ParseAddrPort(address); {
	case err != nil:
		return block{}
	case peer.Port() == dnsPort && slices.Contains(strings.Fields(readSettings("/etc/resolv.conf")), peer.Addr().String()):
		return lookup
	case !peer.Addr().IsLoopback():
		return block{"connecting to " + address, allowNetwork}
	case isListening(peer.Port()):
		return block{"connecting to " + address, `allow it with --net=loopback, or run.network = "loopback" in the policy`}
	default:
		return block{}
	}
}

// isListening reports whether this machine has a TCP listener on a port.
func isListening(port uint16) bool {
	const local, state, listening = 1, 3, "0A"
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		for line := range strings.Lines(readSettings(table)) {
			if fields := strings.Fields(line); len(fields) > state && fields[state] == listening &&
				strings.HasSuffix(fields[local], fmt.Sprintf(":%04X", port)) {
				return true
			}
		}
	}
	return false
}
