package interp

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// streams are the open file descriptors.
type streams struct {
	// stdin is nil while it is the caller's.
	stdin value.Value
	// stdinSocket is the host that stdin is connected to, if any.
	stdinSocket    *value.Field
	stdout, stderr sink
	others         []descriptor
}

type descriptor struct {
	number string
	source value.Value
	sink   sink
}

// A sink is where output goes.
type sink struct {
	kind sinkKind
	// places are the files or the hosts that it may be.
	places []value.Field
}

type sinkKind uint8

const (
	terminal sinkKind = iota
	captured
	discarded
	toFile
	toSocket
)

// named returns the descriptor that a redirection's target refers to, as in >&2 or >/dev/stderr.
func (s *streams) named(target value.Field, duplicates bool) (descriptor, bool) {
	name, known := target.Known()
	if chosen, isChosen := chosenNumber(target.Word); isChosen {
		name, known, duplicates = chosen, false, true
		target.Parts = target.Parts[len(target.Parts)-1:]
	}
	switch {
	case strings.HasPrefix(name, "/proc/self/fd/"):
		name = name[len("/proc/self/fd/"):]
	case name == "/dev/stdin":
		name = "0"
	case name == "/dev/stdout":
		name = "1"
	case name == "/dev/stderr":
		name = "2"
	case name == "/dev/tty":
		return descriptor{}, true
	case strings.HasPrefix(name, "/dev/fd/") && !strings.HasPrefix(name, pipePrefix):
		name = name[len("/dev/fd/"):]
	case !duplicates, known && name != "-" && !target.TrimRight("-").IsNumeric(), !known && target.Sole() == nil:
		return descriptor{}, false
	}
	switch name {
	case "0":
		input := descriptor{source: s.stdin}
		if s.stdinSocket != nil {
			input.sink = sink{kind: toSocket, places: []value.Field{*s.stdinSocket}}
		}
		return input, true
	case "1":
		return descriptor{sink: s.stdout}, true
	case "2":
		return descriptor{sink: s.stderr}, true
	case "-":
		return descriptor{source: emptyValue, sink: sink{kind: discarded}}, true
	}
	if at := slices.IndexFunc(s.others, func(d descriptor) bool { return d.number == name }); at >= 0 {
		return s.others[at], true
	}
	return descriptor{}, true
}

func (s *streams) open(d descriptor) {
	d.source = d.source.Unguarded() // it may be read on any path, or on none
	switch d.number {
	case "0":
		s.stdin, s.stdinSocket = d.source, nil
		if d.sink.kind == toSocket {
			s.stdinSocket = &d.sink.places[0]
		}
	case "1":
		s.stdout = d.sink
	case "2":
		s.stderr = d.sink
	default:
		s.others = append([]descriptor{d}, s.others[:min(len(s.others), maxRemembered)]...)
	}
}

// print sends output to the current stdout.
func (in *interp) print(output value.Value) {
	if len(output) == 0 || (len(output) == 1 && output[0].Empty()) {
		return
	}
	switch stdout := in.streams.stdout; stdout.kind {
	case captured:
		st := in.edit()
		st.out = st.out.Append(output)
		in.spendOnStream(st.out)
	case toFile:
		for _, file := range stdout.places {
			in.store(file, output.Unguarded(), true)
		}
	case toSocket:
		if payload := output.Payload(); payload.Origin.Has(command.LocalData) {
			for _, host := range stdout.places {
				in.emitNetwork(effect.Upload, host, payload)
			}
		}
	case terminal:
		if payload := in.shownBy(output); payload.Origin.Has(effect.FromSecret) {
			in.expose(payload)
		}
	case discarded:
	}
}
