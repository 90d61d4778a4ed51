package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

const webMethods = "GET HEAD OPTIONS POST PUT PATCH DELETE"

func isURL(o *object) bool {
	start := o.text[0].Prefix()
	return strings.HasPrefix(start, "http://") || strings.HasPrefix(start, "https://")
}

// webClient returns a session, which has the same functions as its module.
func webClient(m *machine, _ invocation) *object { return m.refer(webModule) }

const webModule = ":web"

// webRequest covers the web clients, which take a URL and then a body or options.
func webRequest(m *machine, in invocation) *object {
	method := strings.ToUpper(strings.TrimSuffix(in.name, "_form"))
	if given, _ := first(m, in).known(); wordlist.Has(webMethods, strings.ToUpper(given)) {
		method, in = strings.ToUpper(given), in.from(1)
	}
	if given := in.option("method"); given != nil {
		method = strings.ToUpper(given.text[0].String())
	}
	url := m.argument(in, 0, "url hostname host")
	if url.name == requestClass {
		writeTo(m, invocation{args: []*object{url, m.argument(in, 1, "data")}})
		return url
	}
	request := Request{Headers: m.headers(in)}
	if wordlist.Has(webMethods, method) && method != "GET" {
		request.Method = method
	}
	body := in.option("data json files body content Content form")
	sends := request.Method != "" && in.option("method") == nil || m.is(python) && method != "GET"
	if body == nil && len(in.args) > 1 && sends && in.args[1].field("headers") == nil {
		body = in.args[1]
	}
	if body.isTrue() {
		request.Body, request.Fields = body.text, m.spelledFields(cmp.Or(body.madeOf, body))
		if request.Method == "" {
			request.Method = "POST"
		}
	}
	var received value.Value
	for _, request.URL = range m.fields(url) {
		received = received.Union(m.Send(request))
	}
	answer := m.valueOf(received)
	answer.name, answer.place = requestClass, url
	m.callBack(in, answer)
	return answer
}

func (m *machine) spelledFields(body *object) value.Value {
	var fields value.Value
	for i, key := range body.keys {
		fields = append(fields, m.concat(textOf(key+"="), body.items[i]).text...)
	}
	return fields
}

// headers returns what a request carries beside its body, each value on its own.
func (m *machine) headers(in invocation) []value.Field {
	var fields []value.Field
	for name := range strings.FieldsSeq("headers auth params cookies path") {
		switch given := in.option(name); {
		case given == nil:
		case given.kind == record:
			for i, item := range given.items {
				fields = append(fields, m.field(m.concat(textOf(given.keys[i]+": "), item)))
			}
		default:
			fields = append(fields, m.field(given))
		}
	}
	return fields
}

func download(m *machine, in invocation) *object {
	answer := webRequest(m, invocation{args: []*object{m.argument(in, 0, "url")}})
	return writeFile(m, invocation{args: []*object{m.argument(in, 1, "filename"), answer}})
}

func webConnection(m *machine, in invocation) *object {
	connection := m.instance(requestClass, m.argument(in, 0, "host"))
	connection.text = m.call.Fetched(m.field(connection.place))
	return connection
}

func requestOnConnection(m *machine, in invocation) *object {
	if len(in.args) < 3 {
		return transform(m, in)
	}
	in.args = slices.Concat([]*object{in.args[1], m.concat(in.args[0].place, in.args[2])}, in.args[3:])
	return webRequest(m, in)
}

func (m *machine) send(sink, sent *object) {
	payload := payloadOf(sent)
	if payload.Origin.Has(command.LocalData) {
		m.call.Contact(effect.Upload, m.field(sink.place), sent.text)
	}
}

func newSocket(m *machine, in invocation) *object {
	socket := m.instance(socketClass, m.nothing())
	if m.is(perl) && len(in.args) > 0 {
		*in.args[0] = *socket
	}
	return socket
}

// hostIn finds the host among a port, a host, a pair of both and options.
func (m *machine) hostIn(in invocation) *object {
	if named := in.option("host PeerAddr PeerHost hostname"); named != nil {
		return named
	}
	for _, arg := range flatten(in.args) {
		if !arg.text[0].IsNumeric() && arg.kind != reference {
			return arg
		}
	}
	return textOf("localhost")
}

func socketAddress(m *machine, in invocation) *object { return m.hostIn(in) }

func connectSocket(m *machine, in invocation) *object {
	socket := first(m, in)
	socket.name, socket.place = socketClass, m.hostIn(in.from(1))
	if strings.HasPrefix(socket.place.text[0].Prefix(), "/") {
		socket.place = textOf("localhost")
	}
	peer := m.field(socket.place)
	m.call.Contact(effect.Connect, peer, nil)
	m.peer, socket.text = &peer, m.call.Fetched(peer)
	m.callBack(in, socket)
	return socket
}

func dial(m *machine, in invocation) *object {
	in.args = slices.Concat([]*object{m.nothing()}, in.args)
	return connectSocket(m, in)
}

func sendDatagram(m *machine, in invocation) *object {
	m.send(m.instance(socketClass, m.hostIn(in.from(2))), m.argument(in, 1, ""))
	return m.nothing()
}

func listenOn(m *machine, in invocation) *object {
	if in.name == "bind" || m.is(javascript) { // Node binds as it listens
		m.call.Emit(effect.Listen, m.field(textOf("a port")), 0, effect.Payload{})
	}
	return first(m, in)
}

func acceptPeer(m *machine, in invocation) *object {
	socket := m.instance(socketClass, textOf("whoever connects"))
	peer := m.field(socket.place)
	m.peer, socket.text = &peer, m.call.Fetched(peer)
	m.callBack(in, socket)
	if m.is(python) {
		return m.listOf(socket, m.nothing())
	}
	return socket
}

func (m *machine) isFromPeer(payload effect.Payload) bool {
	return m.peer != nil && payload.Origin.Has(effect.FromNetwork) && payload.Source == value.Abbreviate(m.peer.String())
}

// lookUp covers name queries, whose names can carry data out.
func lookUp(m *machine, in invocation) *object {
	m.call.Contact(effect.Connect, m.field(first(m, in)), nil)
	return m.nothing()
}

// reopenInput notes a socket that takes the place of a standard stream.
func reopenInput(m *machine, in invocation) *object {
	for _, arg := range in.args {
		if arg.name == socketClass {
			m.Stdin = arg.text
		}
	}
	return m.nothing()
}
