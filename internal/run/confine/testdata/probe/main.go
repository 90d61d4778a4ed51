//go:build linux

// Probe tries one thing, on files, listeners and processes that a test has made. It exits 0 if that worked, and 1 if not.
package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// lifetime bounds every process that the probe leaves behind.
const lifetime = 30 * time.Second

func main() {
	if err := try(os.Args[1], append(os.Args[2:], "", "")); err != nil {
		fmt.Fprintln(os.Stderr, "probe:", err)
		os.Exit(1)
	}
}

func try(what string, args []string) error {
	number, _ := strconv.Atoi(args[0])
	switch what {
	case "read":
		text, err := os.ReadFile(args[0])
		os.Stdout.Write(text)
		return err
	case "write":
		return os.WriteFile(args[0], []byte("changed"), 0o644)
	case "sweep":
		return os.RemoveAll(args[0])
	case "truncate":
		return os.Truncate(args[0], 0)
	case "chmod":
		return os.Chmod(args[0], 0o600)
	case "rename":
		return os.Rename(args[0], args[1])
	case "link":
		return os.Link(args[0], args[1])
	case "reach":
		return reach(args[0])
	case "climb":
		return climb(args[0], args[1])
	case "temp":
		_, err := os.MkdirTemp("", "")
		return err
	case "dial":
		return dial(args[0], args[1])
	case "serve":
		listener, err := net.Listen(args[0], args[1])
		if err != nil {
			return err
		}
		defer listener.Close()
		return dial(args[0], listener.Addr().String())
	case "greet":
		if err := greet(args[0]); err != nil || args[1] == "" {
			return err
		}
		return try(args[1], args[2:])
	case "tunnel":
		return tunnel(args[0])
	case "pose": // listens under a name, and then has that name lead to another's socket
		_, err := net.Listen("unix", args[0])
		return errors.Join(err, os.Remove(args[0]), os.Symlink(args[1], args[0]), dial("unix", args[0]))
	case "fastopen":
		socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
		return errors.Join(err, unix.Sendto(socket, []byte("x"), unix.MSG_FASTOPEN, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: number}))
	case "signal":
		if number <= 1 {
			return errors.New("that is not one process")
		}
		return unix.Kill(number, unix.SIGCONT)
	case "privileges":
		status, err := os.ReadFile("/proc/self/status")
		if err != nil || strings.Contains(string(status), "NoNewPrivs:\t1") {
			return errors.Join(err, errors.New("there are no new privileges"))
		}
		return nil
	case "userns":
		return start(&syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER}, "exit", "0")
	case "type":
		return pushInput()
	case "exit":
		os.Exit(number)
	case "count": // prints how many interrupts have come by the time of a SIGUSR1
		return countInterrupts()
	case "hog":
		ballast := make([]byte, number<<20)
		for i := 0; i < len(ballast); i += os.Getpagesize() {
			ballast[i] = 1
		}
		time.Sleep(lifetime)
		return fmt.Errorf("nothing has ended it, at %d bytes", len(ballast))
	case "detach": // leaves some processes in sessions of their own, which share a lock on a file
		return detach(number, args[1], args[2:])
	case "linger":
		signal.Ignore(unix.SIGTERM)
		time.Sleep(lifetime)
	default:
		return fmt.Errorf("cannot %q", what)
	}
	return nil
}

// reach prints which files of a list it can read, write, make a neighbour for and delete.
func reach(list string) error {
	text, err := os.ReadFile(list)
	for file := range strings.SplitSeq(string(text), "\n") {
		opens := func(name string, flags int) error {
			fd, err := unix.Open(name, flags, 0o644)
			if err == nil {
				unix.Close(fd)
			}
			return err
		}
		letters := ""
		for i, err := range []error{opens(file, unix.O_RDONLY), opens(file, unix.O_WRONLY), opens(file+"~", unix.O_CREAT), unix.Unlink(file)} {
			if err == nil {
				letters += "rwcd"[i : i+1]
			}
		}
		fmt.Printf("%s\t%s\n", letters, file)
	}
	return err
}

// climb makes a folder, and writes a file by a path that starts there.
func climb(dir, file string) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	fd, err := unix.Open(dir, unix.O_RDONLY, 0)
	if err == nil {
		_, err = unix.Openat(fd, file, unix.O_WRONLY, 0)
	}
	return err
}

func dial(network, address string) error {
	connection, err := net.DialTimeout(network, address, lifetime)
	if err != nil {
		return err
	}
	defer connection.Close()
	if network != "udp" {
		return nil
	}
	// Only an answer shows that a datagram has arrived.
	_, err = connection.Write([]byte("x"))
	if err = errors.Join(err, connection.SetDeadline(time.Now().Add(lifetime))); err == nil {
		_, err = connection.Read(make([]byte, 1))
	}
	return err
}

// greet answers one client.
func greet(address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	defer listener.Close()
	fmt.Println("listening")
	time.AfterFunc(lifetime, func() { listener.Close() })
	client, err := listener.Accept()
	if err == nil {
		_, err = client.Write([]byte("hello"))
	}
	return err
}

func tunnel(target string) error {
	connection, err := net.Dial("tcp", strings.TrimPrefix(os.Getenv("HTTPS_PROXY"), "http://"))
	if err != nil {
		return err
	}
	fmt.Fprintf(connection, "CONNECT %s HTTP/1.1\r\n\r\n", target)
	var status int
	if _, err = fmt.Fscanf(connection, "HTTP/1.1 %d", &status); err == nil && status != 200 {
		err = fmt.Errorf("the proxy answers %d", status)
	}
	return err
}

func start(attributes *syscall.SysProcAttr, args ...string) error {
	child := exec.Command(os.Args[0], args...)
	child.SysProcAttr = attributes
	return child.Start()
}

func detach(count int, lock string, then []string) error {
	fd, err := unix.Open(lock, unix.O_CREAT|unix.O_RDWR, 0o644)
	if err = errors.Join(err, unix.Flock(fd, unix.LOCK_EX)); err != nil {
		return err
	}
	for range min(count, 16) {
		if err := start(&syscall.SysProcAttr{Setsid: true}, "linger"); err != nil {
			return err
		}
	}
	fmt.Println("detached")
	return try(then[0], then[1:])
}

// pushInput fails only if the call is refused before the kernel sees that its file is no terminal.
func pushInput() error {
	pipe, _, err := os.Pipe()
	if err != nil {
		return err
	}
	if err := unix.IoctlSetPointerInt(int(pipe.Fd()), unix.TIOCSTI, 'x'); !errors.Is(err, unix.ENOTTY) {
		return err
	}
	return nil
}

func countInterrupts() error {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, unix.SIGINT, unix.SIGUSR1)
	fmt.Println("ready")
	for count, end := 0, time.After(lifetime); ; {
		select {
		case <-end:
			return errors.New("no SIGUSR1 has come")
		case caught := <-signals:
			if caught == unix.SIGUSR1 {
				fmt.Println("interrupts:", count)
				return nil
			}
			count++
			fmt.Println("interrupted")
		}
	}
}
