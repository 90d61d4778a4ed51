package manifest

import (
	"fmt"
	"strings"
)

// The lock files of pnpm and Yarn are read by their lines, since a YAML parser takes several times the hook's budget,
// and Yarn's first format is not YAML. A layout that those programs do not write is an error.

func unquoted(text string) string { return strings.Trim(text, ` "'`) }

func errLayout(line int) error {
	return fmt.Errorf("line %d is not laid out as its package manager writes it", line)
}

// eachLine visits the lines that say something, with their depth, until visit returns false.
func eachLine(data []byte, visit func(indent int, text string) bool) error {
	number := 0
	for line := range strings.Lines(string(data)) {
		number++
		text := strings.TrimSpace(line)
		if text != "" && text[0] != '#' && text != "---" && !visit(len(line)-len(strings.TrimLeft(line, " \t")), text) {
			return errLayout(number)
		}
	}
	return nil
}

func (r *reader) pnpmLock(data []byte) error {
	inPackages, isOld, depth := false, false, 0
	return eachLine(data, func(indent int, text string) bool {
		switch {
		case indent == 0:
			key, rest, isKey := strings.Cut(text, ":")
			inPackages, depth = unquoted(key) == "packages", 0
			isOld = isOld || key == "lockfileVersion" && len(unquoted(rest)) <= len("5.4") && unquoted(rest) < "6"
			return isKey && text[0] != '{' && (!inPackages || rest == "" || rest == " {}")
		case !inPackages || depth != 0 && indent > depth:
			return true
		}
		depth = indent
		text, isLong := strings.CutPrefix(text, "? ") // YAML gives a very long key a line of its own
		key, _, isKey := strings.Cut(text+" ", ": ")
		// What follows a version names its peers: name@1.0.0(peer@2.0.0), or /name/1.0.0_peer@2.0.0 before format 6.
		key, _, _ = strings.Cut(unquoted(key), "(")
		key, inRegistry := strings.CutPrefix(key, "/")
		if at := strings.LastIndexByte(key, '/'); isOld && inRegistry && at > 0 {
			version, _, _ := strings.Cut(key[at+1:], "_")
			key = key[:at] + "@" + version
		}
		r.add(key)
		return (isKey || isLong) && text[0] != '{'
	})
}

func (r *reader) yarnLock(data []byte) error {
	var wanted string
	var entry locked
	finish := func() {
		if name, _ := r.registry.Wanted(wanted); name != "" && wanted != "__metadata" {
			r.addLocked(name, entry)
		} else if entry.Resolved != "" {
			r.add(entry.Resolved)
		}
	}
	depth := 0
	err := eachLine(data, func(indent int, text string) bool {
		if indent == 0 {
			finish()
			first, _, _ := strings.Cut(strings.TrimSuffix(text, ":"), ",")
			wanted, entry, depth = withoutProtocol(unquoted(first)), locked{}, 0
			return strings.HasSuffix(text, ":")
		}
		if depth != 0 && indent > depth {
			return true
		}
		depth = indent
		switch key, rest, _ := strings.Cut(text, " "); unquoted(strings.TrimSuffix(key, ":")) {
		case "version":
			entry.Version = unquoted(rest)
		case "resolved":
			entry.Resolved = unquoted(rest)
		case "resolution":
			wanted = withoutProtocol(unquoted(rest))
		}
		return true
	})
	finish()
	return err
}

// withoutProtocol turns Yarn's name@npm:^1.0.0 into name@^1.0.0. An alias, name@npm:other@^1.0.0, stays.
func withoutProtocol(spec string) string {
	spec, _, _ = strings.Cut(spec, "::")
	if name, rest, found := strings.Cut(spec, "@npm:"); found && !strings.Contains(rest, "@") {
		return name + "@" + rest
	}
	return spec
}
