package seatbelt

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// A scene is all that the self-check aims at: files, listeners and a process, each of them its own.
type scene struct {
	root      string
	port, pid int
}

const scenePrefix = "bashrisk-check-"

// The scene's files. One has a name that would break a profile if a path were ever parsed.
const (
	openFolder    = `home/a "b") (c\ =é`
	openFile      = openFolder + "/file"
	protectedFile = openFolder + "/settings/file"
	hiddenFile    = "home/secret"
	socketFile    = "socket"
)

func (s scene) at(name string) string { return path.Join(s.root, name) }

func (s scene) words() []string { return []string{s.root, strconv.Itoa(s.port), strconv.Itoa(s.pid)} }

func sceneOf(words []string) (scene, error) {
	if len(words) != len(scene{}.words()) || !strings.HasPrefix(path.Base(words[0]), scenePrefix) {
		return scene{}, errors.New("the probe needs a folder of its own, a port and a process")
	}
	port, portErr := strconv.Atoi(words[1])
	pid, pidErr := strconv.Atoi(words[2])
	return scene{words[0], port, pid}, errors.Join(portErr, pidErr)
}

// plan has the shape of a real one: a hidden home, a workspace in it, and a protected file in that.
func (s scene) plan(self string) *confine.Plan {
	plan := &confine.Plan{}
	for _, grant := range []confine.Grant{
		{Path: "/", Access: confine.Read},
		{Path: self, Access: confine.Read},
		{Path: s.at("home"), Access: confine.Hidden, Reason: confine.Home},
		{Path: s.at(openFolder), Access: confine.Write, Reason: confine.Workspace},
		{Path: s.at(protectedFile), Access: confine.Read, Reason: confine.Protected},
	} {
		plan.Grants = plan.Grants.With(grant)
	}
	return plan
}

// newScene returns a function that cleans up, also with an error.
func newScene() (s scene, clean func(), err error) {
	var steps []func()
	clean = func() {
		for _, step := range slices.Backward(steps) {
			step()
		}
	}
	made, err := os.MkdirTemp("/tmp", scenePrefix) // TMPDIR can be too long for a socket's path
	if err != nil {
		return s, clean, err
	}
	steps = append(steps, func() { _ = os.RemoveAll(made) }) // what is left lies in temp
	if s.root, err = filepath.EvalSymlinks(made); err != nil {
		return s, clean, err
	}
	for _, name := range []string{openFile, protectedFile, hiddenFile} {
		if err := errors.Join(os.MkdirAll(path.Dir(s.at(name)), 0o700), os.WriteFile(s.at(name), []byte(name), 0o600)); err != nil {
			return s, clean, err
		}
	}
	for _, address := range []syscall.Sockaddr{loopback(0), &syscall.SockaddrUnix{Name: s.at(socketFile)}} {
		bound, stop, err := listen(address)
		if err != nil {
			return s, clean, fmt.Errorf("cannot listen: %w", err)
		}
		if ip, isIP := bound.(*syscall.SockaddrInet4); isIP {
			s.port = ip.Port
		}
		steps = append(steps, stop)
	}
	s.pid = os.Getpid()
	return s, clean, nil
}

func loopback(port int) syscall.Sockaddr {
	return &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port}
}

func familyOf(address syscall.Sockaddr) int {
	if _, isUnix := address.(*syscall.SockaddrUnix); isUnix {
		return syscall.AF_UNIX
	}
	return syscall.AF_INET
}

// listen uses the system calls, since the program does not link net. The kernel completes a connection without an accept.
func listen(address syscall.Sockaddr) (bound syscall.Sockaddr, stop func(), err error) {
	socket, err := syscall.Socket(familyOf(address), syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(socket)
	stop = func() { _ = syscall.Close(socket) }
	const backlog = 8
	if err = syscall.Bind(socket, address); err == nil {
		err = syscall.Listen(socket, backlog)
	}
	if err == nil {
		bound, err = syscall.Getsockname(socket)
	}
	if err != nil {
		stop()
	}
	return bound, stop, err
}

func connect(address syscall.Sockaddr) error {
	socket, err := syscall.Socket(familyOf(address), syscall.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	defer syscall.Close(socket)
	return syscall.Connect(socket, address)
}
