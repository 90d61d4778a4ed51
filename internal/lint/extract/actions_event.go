package extract

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A payloadPart is a key of github.event.
type payloadPart struct {
	name string
	// events are those that carry it.
	events string
	// fields are those whose text someone without write access can choose, by a fork, a post or a merged
	// commit. Names of accounts and repositories, addresses and hashes are left out: they hold no shell syntax.
	fields string
}

const (
	pullRequestEvents = "pull_request pull_request_target pull_request_review pull_request_review_comment"
	commentEvents     = "issue_comment pull_request_review_comment discussion_comment commit_comment"
	commitFields      = "message author.name author.email committer.name committer.email"
	headCommitFields  = "head_commit.message head_commit.author.name head_commit.author.email head_commit.committer.name " +
		"head_commit.committer.email"
	multilineFields = "body message from diff_hunk summary text commit_message *"
)

var payloadParts = [...]payloadPart{
	{"issue", "issues issue_comment", "title body"},
	{"pull_request", pullRequestEvents, "title body head.ref head.label head.repo.default_branch head.repo.description " +
		"head.repo.homepage auto_merge.commit_title auto_merge.commit_message"},
	{"comment", commentEvents, "body path diff_hunk"},
	{"review", "pull_request_review", "body"},
	{"discussion", "discussion discussion_comment", "title body"},
	{"answer", "discussion", "body"},
	{"changes", "issues discussion " + pullRequestEvents + " " + commentEvents, "title.from body.from"},
	{"head_commit", "push", commitFields + " added.* modified.* removed.*"},
	{"commits", "push", "*.message *.author.name *.author.email *.committer.name *.committer.email *.added.* *.modified.* *.removed.*"},
	{"commit", "status", "commit.message commit.author.name commit.author.email commit.committer.name commit.committer.email"},
	{"merge_group", "merge_group", headCommitFields},
	{"workflow_run", "workflow_run", "display_title head_branch head_repository.description pull_requests.*.head.ref " + headCommitFields},
	{"check_suite", "check_suite", "head_branch pull_requests.*.head.ref " + headCommitFields},
	{"check_run", "check_run", "check_suite.head_branch check_suite.pull_requests.*.head.ref pull_requests.*.head.ref " +
		"output.title output.summary output.text"},
	{"pages", "gollum", "*.page_name *.title *.summary"},
	{"forkee", "fork", "description homepage default_branch"},
	// Another system sends it, and often passes on what it was sent.
	{"client_payload", "repository_dispatch", "*"},
	{"number", "pull_request pull_request_target", ""},
	{"release", "release", ""},
	{"inputs", "workflow_dispatch", ""},
}

func payloadPartNamed(name string) (payloadPart, bool) {
	for _, part := range &payloadParts {
		if part.name == name {
			return part, true
		}
	}
	return payloadPart{}, false
}

func (d *document) triggers(on *yaml.Node) []string {
	var events []string
	for event := range d.entries(on) {
		events = append(events, event)
	}
	for _, item := range d.items(on) {
		if isText(item) {
			events = append(events, item.Value)
		}
	}
	if slices.Contains(events, "workflow_call") {
		return nil
	}
	return events
}

// github returns the value of a path in that context, which is in lower case.
func (c *contexts) github(path []string, whole bool) value {
	name, events := dotted(path), ""
	if name == "github.head_ref" {
		path, events = []string{"github", "event", "pull_request", "head", "ref"}, "pull_request pull_request_target"
	}
	for _, part := range &payloadParts {
		if events != "" {
			part.events = events
		}
		if kind, ok := c.outsideField(part, path, whole); ok && c.isOpenToOutsiders(part) {
			return valueOf(kind, name)
		}
	}
	if len(path) > 2 && path[1] == "event" && !c.isAlwaysIn(path[2]) {
		return valueOf(optional, name)
	}
	return valueOf(given, name)
}

// outsideField reports whether a path is one of a part's fields, or with whole, whether it holds one.
func (c *contexts) outsideField(part payloadPart, path []string, whole bool) (pieceKind, bool) {
	if len(path) > 2 && path[2] != part.name && path[2] != "*" {
		return 0, false
	}
	for field := range strings.FieldsSeq(part.fields) {
		pattern := strings.Split("github.event."+part.name+"."+field, ".")
		common := min(len(path), len(pattern))
		switch {
		case !slices.EqualFunc(path[:common], pattern[:common], func(a, b string) bool { return a == b || a == "*" || b == "*" }):
		case len(path) < len(pattern) && !whole, len(path) > len(pattern) && field != "*":
		case isPlainField(path[len(path)-1]), part.name == "workflow_run" && field == "head_branch" && c.listsBranches():
		case wordlist.Has(multilineFields, pattern[len(pattern)-1]):
			return outsideText, true
		default:
			return outsideLine, true
		}
	}
	return 0, false
}

// isPlainField reports whether a key, in an object of unknown shape, is one under which programs pass no free text.
func isPlainField(key string) bool {
	key = strings.ToLower(key)
	return key == "full_name" || wordlist.Has("number id sha login actor repository repo version", key[strings.LastIndexAny(key, "_-")+1:])
}

// listsBranches reports whether the workflow follows only the runs on branches that it spells out.
func (c *contexts) listsBranches() bool {
	branches := c.allText(c.at(c.root, "on", "workflow_run", "branches"))
	return branches != "" && !strings.Contains(branches, "*")
}

// during returns what conditions can know of an event.
func during(event string, path []string) fact {
	name := dotted(path)
	key, inPayload := strings.CutPrefix(name, "github.event.")
	key, _, _ = strings.Cut(key, ".")
	if name == "github.head_ref" {
		key, inPayload = "number", true
	}
	switch part, isKnown := payloadPartNamed(key); {
	case name == "github.event_name":
		return exactly(event)
	case inPayload && isKnown && !wordlist.Has(part.events, event):
		return exactly("")
	default:
		return fact{}
	}
}

// isAlwaysIn reports whether every event for which the step may run carries a part of the payload, as far as is known.
func (c *contexts) isAlwaysIn(key string) bool {
	part, isKnown := payloadPartNamed(key)
	return !isKnown || !slices.ContainsFunc(c.events, func(event string) bool {
		return !wordlist.Has(part.events, event) && c.mayRun(func(path []string) fact { return during(event, path) })
	})
}

// isOpenToOutsiders reports whether the step may run for an event in which an outsider is the author of a part.
func (c *contexts) isOpenToOutsiders(part payloadPart) bool {
	for event := range strings.FieldsSeq(part.events) {
		if c.events != nil && !slices.Contains(c.events, event) {
			continue
		}
		for association := range strings.FieldsSeq("NONE CONTRIBUTOR FIRST_TIME_CONTRIBUTOR") {
			if c.mayRun(byOutsider(event, part, association)) {
				return true
			}
		}
	}
	return false
}

func byOutsider(event string, part payloadPart, association string) func(path []string) fact {
	return func(path []string) fact {
		field, isOfPart := strings.CutPrefix(dotted(path), "github.event."+part.name+".")
		switch {
		case isOfPart && field == "author_association":
			return exactly(association)
		case isOfPart && field == "head.repo.fork":
			return fact{holds: yes}
		case isOfPart && wordlist.Has("user.login head.repo.full_name head.repo.owner.login head_repository.full_name", field):
			return fact{holds: yes, isStranger: true}
		default:
			return during(event, path)
		}
	}
}
