package confine

import (
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"syscall"
)

// A job is the first message to the keeper. Each later one is a signal to pass on.
type job struct {
	Plan Plan
	// Most are the means that may be used.
	Most Means
	// Trial sets everything up, and runs nothing.
	Trial bool
}

// An event is a message from the keeper. All but a suspension are its last.
type event struct {
	// Suspended says that the command has been stopped as by Ctrl-Z.
	Suspended bool
	// Unfit says that the namespaces cannot be used. Nothing has run.
	Unfit   bool
	Failure string
	// Errno is why the program would not start.
	Errno   syscall.Errno
	Means   Means
	Outcome Outcome
}

// A wire is one end of the socket between the program and its keeper.
type wire struct {
	*os.File
	decoder *json.Decoder
}

func newWire(fd int) *wire {
	file := os.NewFile(uintptr(fd), "keeper")
	return &wire{file, json.NewDecoder(file)}
}

func send[T job | event | syscall.Signal](w *wire, message T) error {
	return json.NewEncoder(w).Encode(message)
}

func receive[T job | event | syscall.Signal](w *wire) (message T, err error) {
	err = w.decoder.Decode(&message)
	return message, err
}

// Paths travel in quotes, since JSON would replace the bytes of a name that is not UTF-8.
func unquote(quoted string) string {
	text, _ := strconv.Unquote(quoted) // the other end has quoted it
	return text
}

func (p Plan) respelled(spell func(string) string) Plan {
	p.Program, p.Grants, p.Sockets = spell(p.Program), slices.Clone(p.Grants), slices.Clone(p.Sockets)
	for i := range p.Grants {
		p.Grants[i].Path = spell(p.Grants[i].Path)
	}
	p.Errands, p.Pinned = slices.Clone(p.Errands), slices.Clone(p.Pinned)
	for i, e := range p.Errands {
		p.Errands[i] = Errand{e.Kind, spell(e.Path), spell(e.To)}
	}
	for i := range p.Pinned {
		p.Pinned[i] = spell(p.Pinned[i])
	}
	for i := range p.Sockets {
		p.Sockets[i] = spell(p.Sockets[i])
	}
	return p
}

func (o *Outcome) respell(spell func(string) string) {
	for i := range o.Attempts {
		o.Attempts[i].Target = spell(o.Attempts[i].Target)
	}
}
