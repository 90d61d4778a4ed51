package script

import (
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A Language is the syntax and the library of one programming language.
type Language struct {
	family family
	// comments are the marks that start a comment to the end of the line.
	comments string
	// interpolation opens an expression in a string that allows one.
	interpolation string
	// sigils is set where variables start with "$", "." joins text and "->" picks a member.
	sigils bool
	// bareCalls is set where a call needs no parentheses, and a condition may follow its statement.
	bareCalls bool
	regexes   bool
	// roots are the names of the global namespace itself.
	roots   string
	library []api
}

type family uint8

const (
	python family = iota
	javascript
	perl
	ruby
	php
)

// An api is a group of functions that the analysis treats alike.
type api struct {
	// in lists the modules or classes that have them. "_" is the global namespace.
	// A method gets its receiver as the first argument.
	in, names string
	does      func(*machine, invocation) *object
	// property is set for a value, which needs no call.
	property bool
}

// The classes of the objects that the library returns. The colon keeps a program from naming them.
const (
	anyClass         = ":any"
	pathClass        = ":path"
	fileClass        = ":file"
	socketClass      = ":socket"
	requestClass     = ":request"
	environmentClass = ":environment"
)

// find returns what is known of a qualified name such as "os.path.join", or nil.
func (m *machine) find(qualified string) *api {
	found, cached := m.apis[qualified]
	if cached {
		return found
	}
	owner, name := "_", qualified
	if dot := strings.LastIndexByte(qualified, '.'); dot >= 0 {
		owner, name = qualified[:dot], qualified[dot+1:]
	}
	if m.language.family == javascript {
		name = strings.TrimSuffix(name, "Sync")
	}
	m.steps += lookupCost
	for _, table := range [...][]api{m.language.library, m.methods} {
		for i := range table {
			if found == nil && wordlist.Has(table[i].in, owner) && wordlist.Has(table[i].names, name) {
				found = &table[i]
			}
		}
	}
	m.apis[qualified] = found
	return found
}

// commonMethods are those of text, lists, files and sockets, which the languages name much alike.
var commonMethods = []api{
	{in: fileClass, names: "write writelines print puts printf syswrite end writeFile", does: writeTo},
	{in: socketClass, names: "write send sendall sendmail send_message storbinary storlines print puts end", does: writeTo},
	{in: socketClass, names: "connect connect_ex", does: connectSocket},
	{in: socketClass, names: "sendto", does: sendDatagram},
	{in: socketClass, names: "bind listen", does: listenOn},
	{in: socketClass, names: "makefile fileno to_i", does: first},
	{in: socketClass, names: "accept", does: acceptPeer},
	{in: requestClass, names: "write end send", does: writeTo},
	{in: requestClass, names: "request", does: requestOnConnection},
	{in: environmentClass, names: "get fetch pop setdefault", does: indexed},
	{in: environmentClass, names: "copy to_h to_hash toObject", does: first},

	{in: anyClass, names: "read text decode encode to_s to_str toString as_posix buffer stdout valueOf freeze dup", does: unchanged},
	{in: anyClass, names: "strip rstrip trim trimEnd chomp", does: trimmed},
	{in: anyClass, names: "split partition splitlines readlines lines", does: splitText},
	{in: anyClass, names: "join", does: joinText},
	{in: anyClass, names: "format", does: formatText},
	{in: anyClass, names: "replace replaceAll gsub", does: replaceText},
	{in: anyClass, names: "reverse", does: reversed},
	{in: anyClass, names: "append push extend add update concat set", does: addItems},
	{in: anyClass, names: "get fetch dig", does: indexed},
	{in: anyClass, names: "items entries", does: pairs},
	{in: anyClass, names: "fdopen reopen", does: reopenInput},
	{in: anyClass, names: "pipe", does: pipeInto},
	{in: anyClass, names: "forEach each each_line map flatMap collect each_with_index", does: eachItem},
	{in: anyClass, names: "filter select reject find grep", does: someItems},
	{in: anyClass, names: "sort sorted uniq to_a", does: first},
	{in: anyClass, names: "keys sections length size count index indexOf startswith endswith startsWith endsWith includes", does: summary},
	{in: anyClass, names: "include? key? empty? nil? start_with? end_with? match? test has has_option has_section some every", does: summary},
	{in: anyClass, names: "exists is_file is_dir stat returncode status status_code statusCode ok hexdigest digest close", does: summary},
}
