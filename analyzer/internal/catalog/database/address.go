package database

import (
	"cmp"
	"strings"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// An address is where a database is. It keeps no login, so it may be shown.
type address struct {
	driver, host string
	// name is a path for a database that has no server.
	name string
	// isUnknown is set when a server is given that only run time can tell.
	isUnknown bool
}

const inMemory = ":memory:"

// mayBeAfar is false of the names that Compose files usually give their database.
func (a address) mayBeAfar() bool {
	const nearby = "db database mysql mariadb postgres postgresql pgsql mongo mongodb redis host.docker.internal (local) (localdb) ."
	return a.isUnknown || (!cmd.IsLoopback(a.host) && !wordlist.Has(nearby, a.host))
}

func (a address) isNamedForTests() bool {
	return wordlist.HasWordOf("test tests testing testdb ci e2e", a.name[strings.LastIndexByte(a.name, '/')+1:])
}

// unknownPart stands for what only run time can tell in the text of an address.
const unknownPart = "\x00"

func spellAddress(word value.Word) string {
	var text strings.Builder
	for _, part := range word.Parts {
		if part.Kind == value.Hole {
			part.Text = unknownPart
		}
		text.WriteString(part.Text)
	}
	return text.String()
}

// parseAddress reads a URL, a list of settings such as "host=a dbname=b", or the name of a SQLite file after its scheme.
func parseAddress(text string) (a address, ok bool) {
	text = strings.TrimPrefix(strings.TrimPrefix(text, "jdbc:"), "dbi:")
	scheme, rest, hasScheme := strings.Cut(text, ":")
	scheme, _, _ = strings.Cut(strings.ToLower(scheme), "+")
	switch {
	case hasScheme && wordlist.Has("sqlite sqlite3 file duckdb", scheme):
		a = fileAddress(rest)
	case hasScheme && strings.HasPrefix(rest, "//") && !strings.ContainsAny(scheme, " '\"="):
		a = urlAddress(rest[len("//"):])
	case strings.Contains(text, "@tcp("):
		a = urlAddress(text)
	default:
		if a = settingsAddress(text); a == (address{}) {
			return a, false
		}
	}
	return a.shown(), true
}

func fileAddress(rest string) address {
	path, parameters, _ := strings.Cut(strings.TrimPrefix(rest, "dbname="), "?")
	if path = strings.TrimPrefix(path, "//"); path == "" || strings.Contains(path, inMemory) || strings.Contains(parameters, "mode=memory") {
		path = inMemory
	}
	return address{driver: "sqlite", name: strings.Replace(path, "//", "/", 1)}
}

// urlAddress takes what follows the scheme. A password may hold any character, and may also stand among the parameters.
// Where it cannot be told which of the two an @ belongs to, no part of the URL is kept.
func urlAddress(rest string) address {
	if end := strings.IndexAny(rest, "?;#"); end >= 0 {
		if strings.Contains(rest[end:], "@") {
			return address{isUnknown: true}
		}
		rest = rest[:end]
	}
	rest = rest[strings.LastIndexByte(rest, '@')+1:]
	server, name, _ := strings.Cut(rest, "/")
	return address{host: hostOf(server), name: name}
}

func settingsAddress(text string) (a address) {
	for setting := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ' ' || r == ';' }) {
		name, given, isSetting := strings.Cut(setting, "=")
		switch name = strings.ToLower(name[strings.LastIndexByte(name, ':')+1:]); {
		case !isSetting:
		case wordlist.Has("host hostaddr server source", name):
			a.host = cmp.Or(a.host, hostOf(given))
		case name == "service": // its host is in a file that is not read
			a.isUnknown = true
		case wordlist.Has("dbname database catalog", name):
			a.name = cmp.Or(a.name, given)
		}
	}
	return a
}

// hostOf drops the port and the instance, in the spellings of the several drivers. The path of a socket names no host.
func hostOf(server string) string {
	server = strings.TrimPrefix(strings.TrimPrefix(server, "tcp:"), "tcp(")
	if end := strings.IndexAny(server, `,\`); end >= 0 {
		server = server[:end]
	}
	if !strings.HasPrefix(server, "(") {
		server = strings.TrimSuffix(server, ")")
	}
	return cmd.HostOf(value.Text(strings.Replace(server, "%2F", "/", 1)))
}

// shown drops a host or name that is not plain, since that is unknown or a part of something else.
func (a address) shown() address {
	isOdd := func(text string) bool { return strings.ContainsAny(text, unknownPart+"$%@=<>{}\"' \n") }
	if isOdd(a.host) {
		a.host, a.isUnknown = "", true
	}
	if isOdd(a.name) {
		a.name = ""
	}
	return a
}
