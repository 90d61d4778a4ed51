package permit

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/policy/config"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// short spells a path for a person.
func (p *Permit) short(file string) string {
	if rest, found := strings.CutPrefix(file, p.layout.Home); found && p.layout.Home != "/" && (rest == "" || rest[0] == '/') {
		file = "~" + rest
	}
	return quote.Safe(file)
}

var networkWords = [...]string{
	confine.Private: "only between its own processes", confine.Loopback: "this machine's loopback", confine.Anywhere: "any host",
}

// Describe prints the verdict, the grants and what enforces them, a line each.
func (p *Permit) Describe(out io.Writer, verdict string, means confine.Means) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintf(table, "verdict\t%s\n", verdict)
	for _, access := range []confine.Access{confine.Write, confine.Read, confine.Hidden} {
		for _, grant := range p.Grants {
			if grant.Access == access {
				fmt.Fprintf(table, "%s\t%s\t%s\n", access, quote.Safe(grant.Path), grant.Reason)
			}
		}
	}
	p.describeSecrets(table)
	for _, e := range p.Errands {
		file := quote.Safe(e.Path)
		if e.Kind == confine.Move {
			file += " to " + quote.Safe(e.To)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", e.Kind, file, confine.Approval)
	}
	for _, file := range p.Pinned {
		fmt.Fprintf(table, "pin\t%s\tcannot be removed or renamed\n", quote.Safe(file))
	}
	for _, line := range p.warnings {
		fmt.Fprintf(table, "note\t%s\n", line)
	}
	fmt.Fprintf(table, "network\t%s\t%s\n", p.Network, networkWords[p.Network])
	p.describeHosts(table)
	for _, socket := range p.Sockets {
		fmt.Fprintf(table, "socket\t%s\n", quote.Safe(socket))
	}
	for _, limit := range []confine.Limit{confine.TimeLimit, confine.MemoryLimit, confine.ProcessLimit} {
		setting, amount := p.limit(limit)
		fmt.Fprintf(table, "%s\t%s\n", setting, amount)
	}
	fmt.Fprintf(table, "kernel\t%s\n", means)
	if gaps := means.Gaps(&p.Plan); gaps != "" {
		fmt.Fprintf(table, "open\t%s\n", gaps)
	}
}

// limit returns the name that a limit has as a flag and as a key, and how high it is.
func (p *Permit) limit(which confine.Limit) (setting, amount string) {
	var isSet bool
	switch limits := p.Limits; which {
	case confine.TimeLimit:
		setting, amount, isSet = "timeout", limits.Time.String(), limits.Time > 0
	case confine.MemoryLimit:
		setting, amount, isSet = "memory", config.Size(limits.Memory).String(), limits.Memory > 0
	default:
		setting, amount, isSet = "processes", fmt.Sprint(limits.Processes), limits.Processes > 0
	}
	if !isSet {
		amount = "none"
	}
	return setting, amount
}

// Approves returns what only a person's approval grants, a phrase each.
func (p *Permit) Approves() []string {
	var phrases []string
	for i, grant := range p.Grants {
		if outer := p.Grants[:i].For(grant.Path); grant.Reason != confine.Approval || outer.Reason == confine.Approval {
			continue
		}
		phrase := grant.Access.String() + " " + p.short(grant.Path)
		if isDir(grant.Path) {
			phrase += " and all in it"
		}
		phrases = append(phrases, phrase)
	}
	phrases = append(phrases, p.errandPhrases()...)
	if p.approvedNetwork {
		phrases = append(phrases, "connect to "+networkWords[p.Network])
	}
	return append(phrases, p.approvedHosts()...)
}

func (p *Permit) errandPhrases() []string {
	const mostPhrases = 10
	var phrases []string
	for _, e := range p.Errands {
		isEnd := func(move confine.Errand) bool {
			return move.Kind == confine.Move && (move.Path == e.Path || move.To == e.Path)
		}
		if e.Kind != confine.Move && slices.ContainsFunc(p.Errands, isEnd) {
			continue
		}
		switch file := p.short(e.Path); e.Kind {
		case confine.Remove:
			phrases = append(phrases, "delete "+file)
		case confine.RemoveTree:
			phrases = append(phrases, "delete "+file+" and all in it")
		case confine.Make, confine.MakeFolder:
			phrases = append(phrases, "create "+file)
		case confine.Move:
			phrases = append(phrases, "move "+file+" to "+p.short(e.To))
		case confine.Edit: // the file has its grant
		}
	}
	if more := len(phrases) - mostPhrases; more > 0 {
		return append(phrases[:mostPhrases], fmt.Sprintf("make %d more such changes, which --dry-run lists", more))
	}
	return phrases
}
