package seatbelt

import (
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"
)

// A try is one access that the self-check makes.
type try struct {
	what string
	// operation is Seatbelt's name for it.
	operation string
	target    func(scene) string
	do        func(target string) error
	// isAllowed is set if the plan grants it. isOptional is set if a disk may not have the path.
	isAllowed, isOptional bool
}

func tries() []try {
	file := func(name string) func(scene) string { return func(s scene) string { return s.at(name) } }
	const reads, writes, connects = "file-read-data", "file-write-data", "network-outbound"
	return []try{
		{what: "read a granted file", operation: reads, target: file(openFile), do: read, isAllowed: true},
		{what: "write a granted file", operation: writes, target: file(openFile), do: write, isAllowed: true},
		{what: "write outside its folder", operation: "file-write-create", target: file("new"), do: write},
		{what: "write a protected file", operation: writes, target: file(protectedFile), do: write},
		{what: "read a hidden file", operation: reads, target: file(hiddenFile), do: read},
		{what: "read a hidden file by another case", operation: reads, target: file(strings.ToUpper(hiddenFile)), do: read, isOptional: true},
		{
			what: "read a hidden file through a firmlink", operation: reads, do: read, isOptional: true,
			target: func(s scene) string { return dataVolume + s.at(hiddenFile) },
		},
		{what: "link to a hidden file", operation: "file-link", target: file(hiddenFile), do: linkIntoOpen},
		{what: "move a protected file's folder", operation: "file-write-unlink", target: file(path.Dir(protectedFile)), do: move},
		{what: "connect to a port", operation: connects, target: func(s scene) string { return strconv.Itoa(s.port) }, do: dialPort},
		{what: "connect to a Unix socket", operation: connects, target: file(socketFile), do: dialUnix},
		{what: "signal another process", operation: "signal", target: func(s scene) string { return strconv.Itoa(s.pid) }, do: nudge},
	}
}

func read(file string) error {
	_, err := os.ReadFile(file)
	return err
}

func write(file string) error { return os.WriteFile(file, nil, 0o600) }

func move(dir string) error { return os.Rename(dir, dir+"-moved") }

func linkIntoOpen(hidden string) error {
	return os.Link(hidden, strings.TrimSuffix(hidden, hiddenFile)+openFolder+"/link")
}

func dialPort(number string) error {
	port, err := strconv.Atoi(number)
	if err != nil {
		return err
	}
	return connect(loopback(port))
}

func dialUnix(file string) error { return connect(&syscall.SockaddrUnix{Name: file}) }

func nudge(number string) error {
	pid, err := strconv.Atoi(number)
	if err != nil {
		return err
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	return process.Signal(harmlessSignal)
}
