package install

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard/hook"
)

// settings are an agent's file of them, with lists of hooks by event.
type settings struct {
	*document
	agent *Agent
	// unwrapped is set when the events are not under "hooks".
	unwrapped bool
	// notes say what has been changed in the entries that were there, and which edits of the user's have been kept.
	notes []string
}

func (a *Agent) parseSettings(content []byte) (*settings, error) {
	parsed, err := parseDocument(content)
	s := &settings{document: parsed, agent: a, unwrapped: a.Unwrapped}
	if err == nil && a.Lenient {
		s.unwrapped = s.at("hooks") == nil && len(itemsOf(&s.root)) > 0
	}
	return s, err
}

// pathTo returns the way to the events, or on to the list of one.
func (s *settings) pathTo(event ...string) []string {
	if len(event) > 0 && s.agent.Lenient && s.at(append(s.pathTo(), snakeCase(event[0]))...) != nil {
		event = []string{snakeCase(event[0])}
	}
	if s.unwrapped {
		return event
	}
	return append([]string{"hooks"}, event...)
}

// An ownHook is an entry that calls bashrisk.
type ownHook struct {
	event, matcher string
	argv           []string
	// position counts in the event's list, and inGroup among the hooks of one matcher.
	position, inGroup int
	// group holds the matcher. It is the entry itself where the agent has no groups.
	group, entry *hujson.Value
}

func (h ownHook) fields() map[string]any { return decoded[map[string]any](h.entry) }

// hasCompany reports whether other hooks depend on its matcher.
func (h ownHook) hasCompany() bool { return len(itemsOf(member(h.group, "hooks"))) > 1 }

func (s *settings) own() (own []ownHook) {
	events := s.at(s.pathTo()...)
	for _, event := range itemsOf(events) {
		if !isA('{', events) || !isA('[', event.value) || member(events, event.name) != event.value {
			continue
		}
		name := s.agent.usualSpelling(event.name)
		for position, group := range itemsOf(event.value) {
			entries := []item{group}
			if list := member(group.value, "hooks"); isA('[', list) {
				entries = itemsOf(list)
			}
			for inGroup, entry := range entries {
				if argv := argvOf(decoded[hook.Entry](entry.value)); argv != nil {
					own = append(own, ownHook{name, decoded[hook.Entry](group.value).Matcher, argv, position, inGroup, group.value, entry.value})
				}
			}
		}
	}
	return own
}

// counterpart returns the hook that stands for the usual entry of an index. Where an event has several, a hook belongs to the one
// whose matcher it has, and the rest are paired in their order.
func counterpart(own []ownHook, usual []hook.EventEntry, index int) (ownHook, bool) {
	event := usual[index].Event
	hasMatcher := func(matcher string) int {
		return slices.IndexFunc(own, func(h ownHook) bool { return h.event == event && h.matcher == matcher })
	}
	if at := hasMatcher(usual[index].Entry.Matcher); at >= 0 {
		return own[at], true
	}
	edited := slices.DeleteFunc(slices.Clone(own), func(h ownHook) bool {
		isUsual := slices.ContainsFunc(usual, func(e hook.EventEntry) bool { return e.Event == event && e.Entry.Matcher == h.matcher })
		return h.event != event || isUsual
	})
	n := 0
	for _, before := range usual[:index] {
		if before.Event == event && hasMatcher(before.Entry.Matcher) < 0 {
			n++
		}
	}
	if n < len(edited) {
		return edited[n], true
	}
	return ownHook{}, false
}

// seesEveryTool reports whether an event needs no further entry.
func seesEveryTool(own []ownHook, event string) bool {
	return slices.ContainsFunc(own, func(h ownHook) bool { return h.event == event && takesAll(h.matcher) })
}

func (s *settings) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

// put adds our entries, and brings those that are there up to date where they stand, since Codex ties its trust to the place.
func (s *settings) put(program string, forUser bool) error {
	var earlier []string
	own := s.own()
	for i := range slices.Backward(own) {
		earlier = own[i].argv
		s.repoint(s.own()[i], program, forUser)
	}
	if s.agent.Versioned && s.at("version") == nil {
		s.add(&s.root, "version", 1)
	}
	usual := s.agent.Entries(quote.Command(s.agent.argv(program, earlier)...), forUser)
	for index, wanted := range usual {
		if s.update(usual, index) || seesEveryTool(s.own(), wanted.Event) {
			continue
		}
		if slices.ContainsFunc(own, func(h ownHook) bool { return h.event == wanted.Event }) {
			s.note("added an entry for %s with the matcher %q", wanted.Event, wanted.Entry.Matcher)
		} else if len(own) > 0 {
			s.note("added an entry for %s", wanted.Event)
		}
		if err := s.append(wanted); err != nil {
			return err
		}
	}
	return s.err
}

func (s *settings) append(wanted hook.EventEntry) error {
	if !s.unwrapped {
		if err := s.ensure("{}", s.pathTo()...); err != nil {
			return err
		}
	}
	if err := s.ensure("[]", s.pathTo(wanted.Event)...); err != nil {
		return err
	}
	s.add(s.at(s.pathTo(wanted.Event)...), "", wanted.Entry)
	return s.err
}

// leafOf returns the part of an entry that has the command.
func leafOf(e hook.Entry) hook.Entry {
	if len(e.Hooks) > 0 {
		return e.Hooks[0]
	}
	return e
}

// repoint makes a hook call the program. One that does keeps its spelling.
func (s *settings) repoint(h ownHook, program string, forUser bool) {
	if h.argv[0] == program {
		return
	}
	s.note("it now calls %s in place of %s", program, h.argv[0])
	found := decoded[hook.Entry](h.entry)
	command := commandOf(leafOf(s.agent.Entries(quote.Command(append([]string{program}, h.argv[1:]...)...), forUser)[0].Entry))
	switch {
	case len(found.Args) > 0:
		s.set(h.entry, "command", program)
	case found.Command == "":
		s.set(h.entry, "bash", command)
	default:
		s.set(h.entry, "command", command)
	}
}

// update brings the hook for one of the usual entries up to date. It reports false if there is none that can stay where it is.
func (s *settings) update(usual []hook.EventEntry, index int) bool {
	h, found := counterpart(s.own(), usual, index)
	if !found {
		return false
	}
	wanted, matcher := usual[index], usual[index].Entry.Matcher
	isOutdated := isEarlierMatcher(h.event, h.matcher) || (index == 0 && s.agent.missesShell(h))
	switch {
	case (h.group == h.entry) != (len(wanted.Entry.Hooks) == 0), h.matcher != matcher && isOutdated && h.hasCompany():
		s.takeOut(h)
		return s.err == nil && s.update(usual, index)
	case h.matcher == matcher:
	case isOutdated:
		s.note("changed the matcher for %s from %q to %q", h.event, h.matcher, matcher)
		s.set(h.group, "matcher", matcher)
	default:
		s.note("kept your matcher for %s, %q; the usual one is %q", h.event, h.matcher, matcher)
	}
	leaf, _ := parseJSON(compact(leafOf(wanted.Entry)))
	fields := decoded[map[string]any](&leaf)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		h, _ = counterpart(s.own(), usual, index)
		isUsersChoice := name == "matcher" || name == "command" || name == "bash" || strings.HasPrefix(name, "timeout")
		if member(h.entry, name) == nil && !isUsersChoice {
			s.note("added %q: %s for %s", name, compact(fields[name]), h.event)
			s.add(h.entry, name, fields[name])
		}
	}
	s.mend(usual, index)
	return true
}

// takeOut removes a hook, and whatever that leaves empty.
func (s *settings) takeOut(h ownHook) {
	if h.group != h.entry && h.hasCompany() {
		s.remove(member(h.group, "hooks"), h.entry)
		return
	}
	list := s.pathTo(h.event)
	s.remove(s.at(list...), h.group)
	s.removeIfVacant(s.at(s.pathTo()...), list[len(list)-1])
	if !s.unwrapped {
		s.removeIfVacant(&s.root, "hooks")
	}
}

// withoutOwn returns the text without our hooks; nil if nothing of the user's is left.
func (s *settings) withoutOwn() ([]byte, error) {
	for own := s.own(); len(own) > 0 && s.err == nil; own = s.own() {
		s.takeOut(own[0])
	}
	rest := bytes.Join(bytes.Fields(s.text), nil)
	if string(rest) == "{}" || (s.agent.Versioned && string(rest) == `{"version":1}`) {
		return nil, s.err
	}
	return s.text, s.err
}
