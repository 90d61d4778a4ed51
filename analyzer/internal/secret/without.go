package secret

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// Without returns a tool's settings with the secrets left out, in a form that the tool still reads.
// The file's name tells the format. A text without secrets comes back as it is.
func Without(file, text string) string {
	body := strings.TrimPrefix(text, "\ufeff")
	var rest string
	switch path.Ext(file) {
	case ".xml":
		rest = xmlWithout(body)
	case ".toml":
		rest = tomlWithout(body)
	default:
		rest = linesWithout(file, body)
	}
	return text[:len(text)-len(body)] + rest
}

// ValueWithout returns the value of a variable or setting without the logins in its addresses. It is not ok if a secret remains.
func ValueWithout(name, value string) (rest string, ok bool) {
	if strings.HasSuffix(strings.ToLower(name), "index") {
		name = "url" // whatever the index is called, such as "private"
	}
	rest = withoutLogins(value)
	if InVariable(name, rest) || isBundlersLogin(name, value) {
		return "", false
	}
	return rest, true
}

// isBundlersLogin reports whether a variable is named after a host, as BUNDLE_GEMS__EXAMPLE__COM is, and so holds the login for it.
func isBundlersLogin(name, value string) bool {
	key, isBundlers := strings.CutPrefix(name, "BUNDLE_")
	first, _, hasDot := strings.Cut(key, "__")
	return isBundlers && hasDot && !wordlist.Has("BUILD GEM LOCAL MIRROR PATH", first) && value != "true" && value != "false"
}

// withoutLogins takes any user for a secret, since a token can stand there. A reference to a variable is none, nor is SSH's user.
func withoutLogins(text string) string {
	parts := strings.Split(text, "://")
	for i := 1; i < len(parts); i++ {
		end := strings.IndexAny(parts[i]+"/", "/ \t\r\n\"<")
		at := strings.LastIndexByte(parts[i][:end], '@')
		if at < 0 {
			continue
		}
		user, password, hasBoth := strings.Cut(parts[i][:at], ":")
		if !hasBoth {
			password = user
		}
		if !strings.HasPrefix(password, "${") && (hasBoth || !strings.HasSuffix(parts[i-1], "ssh")) {
			parts[i] = parts[i][at+1:]
		}
	}
	return strings.Join(parts, "://")
}

func linesWithout(file, text string) string {
	text = withoutLogins(text)
	name := path.Base(file)
	lines := slices.Collect(strings.Lines(text))
	marked := Read(name, text, Doubtful).Lines
	var rest strings.Builder
	for end := 0; end < len(lines); {
		start := end
		for end++; end < len(lines) && strings.HasSuffix(strings.TrimRight(lines[end-1], "\r\n"), `\`); {
			end++
		}
		statement := strings.Join(lines[start:end], "")
		switch key, value := splitSetting(statement); {
		case !slices.ContainsFunc(marked[start:end], Line.IsSecret) && !InVariable(key, value):
			rest.WriteString(statement)
		case wordlist.AnyIn("bash zsh profile", name):
			rest.WriteString(":\n") // a block cannot be empty
		}
	}
	return rest.String()
}

// splitSetting reads KEY=VALUE, KEY: VALUE and KEY VALUE. Of a key such as //host/:token it returns the last part.
func splitSetting(statement string) (key, value string) {
	statement = strings.TrimPrefix(strings.TrimSpace(statement), "export ")
	at := strings.IndexAny(statement, "= \t")
	if at < 0 {
		at = strings.IndexByte(statement, ':')
	}
	if at < 0 || strings.ContainsAny(statement[:1], "#;[") {
		return "", ""
	}
	key = strings.TrimRight(statement[:at], `:"`)
	if before, after, found := strings.Cut(key, ":"); found && namingOf(before) == namesSecret && !strings.ContainsAny(before, "@/") {
		return before, after // KEY:VALUE, with "=" in the value
	}
	return key[strings.LastIndexByte(key, ':')+1:], strings.Trim(statement[at:], "=: \t\"'")
}

// tomlWithout goes by the values, since one can take several lines or share a line with settings. Comments are judged as lines.
func tomlWithout(text string) string {
	var table map[string]any
	if toml.Unmarshal([]byte(text), &table) != nil {
		return linesWithout("", text)
	}
	if _, changed := treeWithout("", table); !changed && linesWithout("", text) == text {
		return text
	}
	rest, _ := toml.Marshal(table) // what was read can be written
	return string(rest)
}

// treeWithout returns nil for a value that is a secret.
func treeWithout(name string, node any) (rest any, changed bool) {
	switch node := node.(type) {
	case string:
		if left, ok := ValueWithout(name, node); ok || strings.HasSuffix(name, "credential-providers") {
			return withoutLogins(node), ok && left != node
		}
		return nil, true
	case []any:
		for i := range node {
			left, differs := treeWithout(name, node[i])
			node[i], changed = left, changed || differs
		}
		return slices.DeleteFunc(node, func(item any) bool { return item == nil }), changed
	case map[string]any:
		for key := range node {
			left, differs := treeWithout(key, node[key])
			node[key], changed = left, changed || differs
		}
		maps.DeleteFunc(node, func(_ string, value any) bool { return value == nil })
	}
	return node, changed
}

// xmlWithout empties the elements that hold a secret, also in comments. A value is named by the element before it, as in a header.
func xmlWithout(text string) string {
	var rest strings.Builder
	name, label := "", ""
	for text = withoutLogins(text); text != ""; {
		end := contentEnd(text)
		content := text[:end]
		value := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(content), "<![CDATA["), "]]>")
		if name == "name" {
			label = value
		}
		if name == "value" {
			name = label
		}
		if !InVariable(name, value) {
			rest.WriteString(content)
		} else if _, _, closes := strings.Cut(content, "-->"); closes {
			rest.WriteString(" -->")
		}
		length := strings.IndexByte(text[end:], '>') + 1
		if length == 0 || strings.HasPrefix(text[end:], "<!--") {
			length = min(len("<!--"), len(text)-end)
		}
		tag := text[end : end+length]
		rest.WriteString(tag)
		if name, _, _ = strings.Cut(strings.Trim(tag, "<>"), " "); strings.Contains(tag, "</") || strings.HasSuffix(tag, "/>") {
			name = ""
		}
		text = text[end+length:]
	}
	return rest.String()
}

// contentEnd returns where the next tag starts.
func contentEnd(text string) int {
	for at := 0; ; {
		next := strings.IndexByte(text[at:], '<')
		if next < 0 {
			return len(text)
		}
		if at += next; !strings.HasPrefix(text[at:], "<![CDATA[") {
			return at
		}
		length := strings.Index(text[at:], "]]>")
		if length < 0 {
			return len(text)
		}
		at += length
	}
}
