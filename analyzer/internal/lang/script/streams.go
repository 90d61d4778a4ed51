package script

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

func (m *machine) contentOf(file *object) *object {
	if file.isText("0") || file.isText("/dev/stdin") || file.isText("php://stdin") {
		return input(m, invocation{})
	}
	if isURL(file) {
		return webRequest(m, invocation{args: []*object{file}})
	}
	var content value.Value
	for _, path := range m.places(file) {
		m.read[path.String()] = true
		m.call.File(effect.Read, path, command.Access{})
		content = content.Union(m.call.Content(path, false))
	}
	if content == nil {
		return m.unknown(effect.Payload{Origin: effect.FromFile, Source: "a file"})
	}
	return m.valueOf(content)
}

func readFile(m *machine, in invocation) *object {
	content := m.contentOf(m.argument(in, 0, "file path"))
	m.callBack(in, content)
	return content
}

func readDotenv(m *machine, in invocation) *object {
	if len(in.all()) == 0 {
		return m.contentOf(textOf(".env"))
	}
	return m.contentOf(m.argument(in, 0, "dotenv_path"))
}

// openAs opens a file in a mode of C's fopen.
func (m *machine) openAs(path *object, mode string) *object {
	file := m.instance(fileClass, path)
	if !strings.ContainsAny(mode, "wax") {
		file.text = m.contentOf(path).text
	}
	if !strings.ContainsAny(mode, "wax+") {
		return file
	}
	for _, place := range m.changedPlaces(path) {
		var how command.Access
		if m.read[place.String()] {
			how.Traits = effect.Edits
		}
		switch {
		case strings.Contains(mode, "a"):
			m.call.File(effect.Append, place, command.Access{})
		case strings.Contains(mode, "x"):
			m.call.File(effect.Create, place, command.Access{})
		case strings.Contains(mode, "w"):
			m.call.File(effect.Write, place, how)
			m.call.Store(place, value.Of(""), false)
		default:
			m.call.File(effect.Write, place, how)
		}
	}
	return file
}

func openFile(m *machine, in invocation) *object {
	path := m.argument(in, 0, "file")
	if m.is(ruby) && strings.HasPrefix(path.text[0].Prefix(), "|") {
		return capture(m, invocation{args: []*object{wordOf(path.text[0].Drop(1))}})
	}
	var file *object
	for _, choice := range m.argument(in, 1, "flags mode").text {
		mode, known := choice.Known()
		mode, _, _ = strings.Cut(mode, ":")
		if flags, isNumber := wordOf(choice).bits(); isNumber {
			mode = modeOfFlags(flags)
		} else if !known && len(in.args) > 1 && in.args[1].kind == data {
			m.noteUnseen("the mode of a file")
		}
		file = m.openAs(path, mode)
	}
	return m.callBack(in, file)
}

// openWithFlags covers Perl's sysopen, which is given the handle to fill.
func openWithFlags(m *machine, in invocation) *object {
	*first(m, in) = *openFile(m, in.from(1))
	return m.nothing()
}

// openHandle covers Perl's open, whose mode may be joined to the name.
func openHandle(m *machine, in invocation) *object {
	spec := m.argument(in, 1, "").text[0].TrimRight(" ")
	mode := spec.Prefix()[:len(spec.Prefix())-len(strings.TrimLeft(spec.Prefix(), "+<>|-& "))]
	target := in.from(2)
	if len(target.args) == 0 {
		target.args = []*object{wordOf(spec.Drop(len(mode)).TrimRight("|"))}
	}
	opened := m.nothing()
	switch {
	case strings.Contains(mode, "&"):
	case strings.Contains(mode, "|") || strings.HasSuffix(spec.Suffix(), "|"):
		opened = capture(m, target)
	case strings.Contains(mode, ">>"):
		opened = m.openAs(target.args[0], "a")
	case strings.Contains(mode, ">"):
		opened = m.openAs(target.args[0], "w")
	default:
		opened = m.openAs(target.args[0], strings.TrimSpace(mode))
	}
	*first(m, in) = *opened
	return m.nothing()
}

func readHandle(m *machine, in invocation) *object {
	if len(in.args) > 0 {
		return unchanged(m, in)
	}
	if len(m.Args) == 0 {
		return input(m, in)
	}
	return m.contentOf(m.oneOf(programArguments(m, in).items))
}

// openOutput covers the functions that return a stream into a file.
func openOutput(m *machine, in invocation) *object {
	mode := "w"
	flag := in.option("flag flags mode")
	byOption := in.option("append").isTrue() || (flag != nil && strings.HasPrefix(flag.text[0].Prefix(), "a"))
	if byOption || strings.HasPrefix(in.name, "append") || m.argument(in, 2, "").name == "FILE_APPEND" {
		mode = "a"
	}
	return m.openAs(first(m, in), mode)
}

func writeFile(m *machine, in invocation) *object {
	return writeTo(m, invocation{args: []*object{openOutput(m, in), m.argument(in, 1, "data")}})
}

// writeTo sends data to a file, socket or request.
func writeTo(m *machine, in invocation) *object {
	sink, written := first(m, in), m.concat(flatten(in.from(1).args)...)
	switch {
	case sink.place == nil:
	case sink.name != fileClass:
		m.send(sink, written)
	default:
		if _, known := written.known(); !known {
			// The file counts as one whose text was never seen, and not as code built at run time.
			payload := payloadOf(written).Merge(effect.Payload{Origin: effect.FromFile, Source: sink.place.text[0].String()})
			payload.Origin &^= effect.FromProgram
			written = m.unknown(payload)
		}
		for _, place := range m.places(sink.place) {
			m.call.Store(place, written.text, true)
		}
	}
	return sink
}

// dumpInto covers the functions that take the data and then a file.
func dumpInto(m *machine, in invocation) *object {
	sink := m.argument(in, 1, "fp stream")
	if sink.name == "sys.stdout" || sink.name == "process.stdout" {
		return printText(m, invocation{args: in.args[:min(1, len(in.args))]})
	}
	writeTo(m, invocation{args: []*object{sink, m.derive(first(m, in))}})
	return m.derive(first(m, in))
}

func pipeInto(m *machine, in invocation) *object {
	dumpInto(m, in)
	return m.argument(in, 1, "")
}
