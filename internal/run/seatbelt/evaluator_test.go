package seatbelt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A node is a word, or a list in parentheses.
type node struct {
	word string
	list []node
}

var tokens = regexp.MustCompile(`[()]|#?"[^"]*"|[^\s()"]+`)

func parse(words []string) (list []node, rest []string) {
	for len(words) > 0 {
		word := words[0]
		switch words = words[1:]; word {
		case ")":
			return list, words
		case "(":
			var inner []node
			inner, words = parse(words)
			list = append(list, node{list: inner})
		default:
			list = append(list, node{word: word})
		}
	}
	return list, nil
}

// A model reads a profile as public descriptions say that Seatbelt does. It shares nothing with the writer.
type model struct {
	rules      []node
	parameters map[string]string
}

// modelOf reads the arguments of sandbox-exec, and returns the command too.
func modelOf(words []string) (m model, command []string) {
	m.parameters = map[string]string{}
	for ; words[0] != "--"; words = words[1:] {
		if definition, found := strings.CutPrefix(words[0], "-D"); found {
			name, value, _ := strings.Cut(definition, "=")
			m.parameters[name] = value
		} else if words[0] == "-p" {
			words = words[1:]
			m.rules, _ = parse(tokens.FindAllString(words[0], -1))
		}
	}
	return m, words[1:]
}

// An access is an operation on a path, a name, a target or an address. kind is "DIRECTORY", "unix-socket", "tcp" or "udp".
type access struct{ operation, object, kind string }

// allows takes the last rule that matches among those that name the operation, then those with a wildcard, then the default.
func (m model) allows(a access) bool {
	for _, names := range []func(string) bool{
		func(word string) bool { return word == a.operation },
		func(word string) bool {
			family, isWild := strings.CutSuffix(word, "*")
			return isWild && strings.HasPrefix(a.operation, family)
		},
		func(word string) bool { return word == "default" },
	} {
		for _, rule := range slices.Backward(m.rules) {
			filters := slices.DeleteFunc(slices.Clone(rule.list), func(n node) bool { return n.list == nil })
			if slices.ContainsFunc(rule.list[1:], func(n node) bool { return names(n.word) }) &&
				(len(filters) == 0 || slices.ContainsFunc(filters, func(f node) bool { return m.matches(f, a) })) {
				return rule.list[0].word == "allow"
			}
		}
	}
	return true
}

func (m model) text(n node) string {
	if n.list == nil {
		return strings.Trim(n.word, `#"`)
	}
	value, found := m.parameters[m.text(n.list[1])]
	if !found {
		panic(fmt.Sprint("no such parameter: ", n))
	}
	return value
}

func (m model) matches(filter node, a access) bool {
	operands := filter.list[1:]
	switch name := filter.list[0].word; name {
	case "require-all":
		return !slices.ContainsFunc(operands, func(f node) bool { return !m.matches(f, a) })
	case "subpath":
		return strings.HasPrefix(strings.ToLower(a.object)+"/", strings.TrimSuffix(strings.ToLower(m.text(operands[0])), "/")+"/")
	case "literal":
		return strings.EqualFold(a.object, m.text(operands[0]))
	case "regex":
		return regexp.MustCompile(m.text(operands[0])).MatchString(a.object)
	case "global-name", "sysctl-name", "target", "ioctl-command":
		return a.object == m.text(operands[0])
	case "sysctl-name-prefix":
		return strings.HasPrefix(a.object, m.text(operands[0]))
	case "vnode-type":
		return a.kind == operands[0].word
	case "extension", "xpc-service-name-prefix":
		return false
	case "remote", "local":
		return m.matchesAddress(operands, a)
	default:
		panic("the model has no filter " + name)
	}
}

func (m model) matchesAddress(operands []node, a access) bool {
	switch kind := operands[0].word; {
	case kind != a.kind && (kind != "ip" || a.kind == "unix-socket"):
		return false
	case len(operands) == 1:
		return true
	case kind == "unix-socket":
		return m.matches(operands[1], a)
	default:
		host, port, _ := strings.Cut(m.text(operands[1]), ":")
		return a.object == host+":"+port || (port == "*" && strings.HasPrefix(a.object, host+":"))
	}
}
