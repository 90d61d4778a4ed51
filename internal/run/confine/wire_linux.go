package confine

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// A job is the first message to the keeper. Each later one is a signal to pass on.
type job struct {
	Plan Plan
	// Most are the means that may be used.
	Most Means
	// Trial sets everything up, and runs nothing.
	Trial bool
}

// An event is a message from the keeper. All but the first two kinds are its last.
type event struct {
	// Suspended says that the command has been stopped as by Ctrl-Z.
	Suspended bool
	// Listens comes with the socket for the proxy, and the keeper waits for the word to go ahead.
	Listens bool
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
	// received is the file that has come with a message, if any.
	received *os.File
}

func newWire(fd int) *wire {
	w := &wire{File: os.NewFile(uintptr(fd), "keeper")}
	w.decoder = json.NewDecoder(w)
	return w
}

// Read keeps a file that comes with the bytes, which a plain read would drop.
func (w *wire) Read(buffer []byte) (int, error) {
	const oneDescriptor = 4
	control := make([]byte, unix.CmsgSpace(oneDescriptor))
	size, controlSize, _, _, err := unix.Recvmsg(int(w.Fd()), buffer, control, unix.MSG_CMSG_CLOEXEC)
	switch {
	case errors.Is(err, unix.EINTR):
		return w.Read(buffer)
	case err != nil:
		return 0, err
	case size == 0:
		return 0, io.EOF
	}
	if messages, _ := unix.ParseSocketControlMessage(control[:controlSize]); len(messages) > 0 {
		if files, _ := unix.ParseUnixRights(&messages[0]); len(files) > 0 {
			w.received = os.NewFile(uintptr(files[0]), "received")
		}
	}
	return size, nil
}

func (w *wire) sendFile(message event, file *os.File) error {
	text, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return unix.Sendmsg(int(w.Fd()), text, unix.UnixRights(int(file.Fd())), nil, 0)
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
	if p.Proxy != nil {
		proxy := *p.Proxy
		proxy.Program, p.Proxy = spell(proxy.Program), &proxy
	}
	p.Secrets = p.Secrets.respelled(spell)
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
