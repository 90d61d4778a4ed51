package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// IsID reports whether text has the shape of a decision's id.
func IsID(text string) bool {
	return len(text) == state.IDLength && strings.Trim(strings.ToLower(text), "0123456789abcdef") == ""
}

// A Story is a decision, and what has become of its call since.
type Story struct {
	state.Entry
	// Later is the latest decision on the same call, if that has passed it.
	Later *state.Entry `json:"later,omitempty"`
}

// ErrNoStop is what Find returns when it is given no id, and nothing has been stopped.
var ErrNoStop = errors.New("the log holds no stop; bashrisk log lists the calls that passed")

// Find returns the latest stop with an id, or else the latest decision with it. Without an id it returns the latest stop of all.
func Find(store state.Store, id string) (*Story, error) {
	id = strings.ToLower(id)
	passed := map[string]state.Entry{}
	for entry, err := range store.Entries(id) {
		_, isKnown := passed[entry.ID]
		switch {
		case err != nil:
			return nil, err
		case id != "" && entry.ID != id:
		case isStop(&entry):
			story := &Story{Entry: remasked(entry)}
			if isKnown {
				story.Later = new(remasked(passed[entry.ID]))
			}
			return story, nil
		case !isKnown:
			passed[entry.ID] = entry
		}
	}
	if id == "" {
		return nil, ErrNoStop
	}
	if entry, found := passed[id]; found {
		return &Story{Entry: remasked(entry)}, nil
	}
	return nil, fmt.Errorf("the log holds no decision with the id %q; bashrisk log --stops lists the stops", id)
}

// A Teller prints stories.
type Teller struct {
	Out   io.Writer
	Home  string
	Rules []*analyzer.Rule
}

// row prints some lines under one label.
func (t *Teller) row(label string, lines ...string) {
	for _, line := range lines {
		fmt.Fprintf(t.Out, "%-8s%s\n", label, quote.Safe(line))
		label = ""
	}
}

// linesOf returns the first lines of a command. Each is indented by row, so none can pass for a label.
func linesOf(command string) []string {
	const most, widest = 12, 400
	lines := strings.Split(strings.ReplaceAll(strings.TrimRight(command, "\n"), "\t", "    "), "\n")
	for i := range lines {
		lines[i] = oneLine(lines[i], widest)
	}
	if len(lines) > most {
		return append(lines[:most-1], fmt.Sprintf("… and %d more lines, which --json shows", len(lines)-most+1))
	}
	return lines
}

// Tell prints what was true when the decision was made. It looks at nothing but the log.
func (t *Teller) Tell(s *Story) {
	heading := fmt.Sprintf("%s  %s  %s in %s", s.ID, localTime(&s.Entry), s.Agent, quote.Tilde(cmp.Or(s.Cwd, s.Workspace, "-"), t.Home))
	fmt.Fprintf(t.Out, "%s\n\n", quote.Safe(heading))
	if t.row("call", linesOf(title(&s.Entry))...); s.Truncated {
		t.row("", "(the log keeps only the start of it)")
	}
	if s.Grounds != nil && s.Grounds.Part != "" {
		t.row("part", linesOf(s.Grounds.Part)...)
	}
	t.row("answer", outcome(&s.Entry))
	if s.Reason != "" {
		t.row("reason", s.Reason)
	}
	if s.Rule != "" {
		t.row("rule", t.describe(s.Rule))
		t.row("policy", t.policy(&s.Entry)...)
	}
	if s.Grounds != nil {
		t.row("also", t.quoted(s.Grounds.Also)...)
	}
	if s.Grounds != nil && s.Grounds.Advice != "" {
		t.row("advice", s.Grounds.Advice)
	}
	if s.Saved != "" {
		t.row("saved", "what it could lose, as "+s.Saved+" in bashrisk undo")
	}
	if s.NotSaved != "" {
		t.row("unsaved", s.NotSaved)
	}
	if s.Later != nil {
		t.row("since", localTime(s.Later)+"  "+outcome(s.Later))
	}
	if isStop(&s.Entry) {
		fmt.Fprintln(t.Out)
		t.ways(&s.Entry)
	}
}

func outcome(e *state.Entry) string {
	switch {
	case e.Granted:
		return "allow, because you had passed it with bashrisk allow"
	case e.Paused:
		return "allow, because bashrisk was paused"
	case !isStop(e) && e.Rule != "":
		return "allow, because ask_becomes turned its ask into that"
	case !isStop(e):
		return "allow: the policy of that time stopped nothing in it"
	case e.Unasked:
		return "ask, which stopped it, since nobody could be asked"
	default:
		return e.Verdict
	}
}

func (t *Teller) describe(id string) string {
	if at := slices.IndexFunc(t.Rules, func(rule *analyzer.Rule) bool { return rule.ID == id }); at >= 0 {
		return fmt.Sprintf("%s: %s (bashrisk rules %[1]s)", id, t.Rules[at].Summary())
	}
	return id
}

// isPolicysOwn reports whether only a policy file makes a rule's findings.
func isPolicysOwn(rule string) bool {
	return slices.Contains([]string{
		config.ProtectedPath, config.ProtectedBranch, config.OtherDomain, config.Production, config.DeniedPackage, config.ListedCommand,
	}, rule)
}

func (t *Teller) policy(e *state.Entry) []string {
	switch {
	case e.Grounds == nil:
		return []string{"not known: an earlier release logged this, without the part of the command or the line of the policy"}
	case len(e.Grounds.Policy) > 0:
		return t.quoted(e.Grounds.Policy)
	case isPolicysOwn(e.Rule):
		return []string{"a policy file; bashrisk status lists them"}
	default:
		return []string{"the default for this rule"}
	}
}

func (t *Teller) quoted(settings []state.PolicyLine) (lines []string) {
	for _, line := range settings {
		if line.File == "" {
			lines = append(lines, "the flag "+line.Text)
		} else {
			lines = append(lines, fmt.Sprintf("%s:%d (%s)", quote.Tilde(line.File, t.Home), line.Line, line.Key), "  "+line.Text)
		}
	}
	return lines
}

// ways prints only those that were seen to work.
func (t *Teller) ways(e *state.Entry) {
	grounds := e.Grounds
	if grounds == nil {
		// An earlier release did not note whether a team's policy holds a deny, and then no grant passes it any more.
		if e.Verdict == analyzer.Deny.String() {
			fmt.Fprintln(t.Out, "The log does not tell whether a grant can pass it. If the agent tries again, bashrisk why will.")
			return
		}
		grounds = &state.Grounds{ByGrant: e.Command != ""}
	}
	switch {
	case e.HeldBy != "":
		fmt.Fprintf(t.Out, "No grant, pause or setting of yours passes it: %s holds it.\n", quote.Safe(quote.Tilde(e.HeldBy, t.Home)))
		fmt.Fprintln(t.Out, "Run it yourself, or ask whoever keeps that file to change it.")
		return
	case !grounds.ByGrant:
		fmt.Fprintln(t.Out, "No grant or pause passes it.")
		return
	}
	way := func(when, how string) { fmt.Fprintf(t.Out, "  %-17s%s\n", when, quote.Safe(how)) }
	fmt.Fprintln(t.Out, "To pass it, in your own terminal:")
	way("once", "bashrisk allow "+e.ID)
	way("for a while", "bashrisk allow "+e.ID+" --for 30d")
	if grounds.ByPause {
		way("with other asks", "bashrisk pause 10m")
	}
	if entry := grounds.ByEntry; entry != nil {
		way("from now on", "add this to "+quote.Tilde(entry.File, t.Home))
		way("", "  ["+entry.Table+"]")
		way("", "  "+entry.Assignment())
		way("", "If the file has ["+entry.Table+"] or that list already, add to it: neither can stand twice.")
	}
	fmt.Fprintf(t.Out, "If the stop is wrong, bashrisk why %s --case prints it for a report.\n", quote.Safe(e.ID))
}
