package session

import (
	"context"
	"io"
)

// A Program runs as dev in a container of its own, which has no network. It is not traced, and has no time limit.
type Program struct {
	Argv []string
	// Mounts maps paths in the container to files or folders of the host. They are all read-only.
	Mounts         map[string]string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// A Launcher runs programs that are too large for a Machine. The sandbox's Host is one.
type Launcher interface {
	// Launch returns once the program has ended or ctx is done.
	Launch(context.Context, Program) error
}
