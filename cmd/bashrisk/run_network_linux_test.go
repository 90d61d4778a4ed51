package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
)

// A site is a server on this machine's loopback that counts its connections.
type site struct {
	address     string
	connections atomic.Int32
}

func newSite(t *testing.T) *site {
	t.Helper()
	s := &site{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "served") }))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.connections.Add(1)
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	s.address = server.Listener.Addr().String()
	return s
}

func TestRunNetworkByName(t *testing.T) {
	bin := installWithProbe(t)
	alone := newAccount(t, bin, nil)
	if _, err := exec.LookPath("bashrisk-exec"); err != nil {
		alone.run(125, "needs bashrisk-exec", "--allow-host", "a.test", "--", "touch", "ran")
	}
	alone.must(os.WriteFile(bin+"/bashrisk-exec", []byte("#!/bin/sh\nexit 2\n"), 0o755))
	alone.run(125, "has not started the proxy", "--allow-host", "a.test", "--", "touch", "ran")
	alone.expectFile("ran", false)
	alone.run(2, "without a scheme", "--allow-host", "https://a.test", "--", "true")
	alone.must(os.Remove(bin + "/bashrisk-exec"))
	if output, err := exec.Command("go", "build", "-o", bin, "../bashrisk-exec").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	users := map[string]*syscall.Credential{"this user": nil}
	if os.Geteuid() == 0 {
		users["a plain user"] = &syscall.Credential{Uid: 4321, Gid: 4321}
	}
	for name, user := range users {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t, bin, user)
			a.reachesOnlyListedHosts()
			a.servesThisMachine()
			a.fetchesOverSSH()
		})
	}
}

func (a *account) reachesOnlyListedHosts() {
	listed, other := newSite(a.T), newSite(a.T)
	allowed := func(code int, text string, argv ...string) {
		a.Helper()
		a.run(code, text, append([]string{"--allow-host", listed.address, "--"}, argv...)...)
	}
	a.run(0, listed.address, "--dry-run", "--allow-host", listed.address, "--", "true")
	allowed(1, "", "probe", "dial", "tcp", listed.address)
	allowed(1, "", "probe", "dial", "tcp", other.address)
	if got := listed.connections.Load(); got != 0 {
		a.Errorf("a program that ignores the proxy has made %d connections", got)
	}
	if _, err := exec.LookPath("curl"); err != nil {
		a.Skip(err)
	}
	allowed(0, "served", "curl", "-sS", listed.address)
	allowed(0, "served", "curl", "-sS", "--proxytunnel", listed.address)
	allowed(22, "allow it with --allow-host "+other.address, "curl", "-fsS", other.address)
	if got := other.connections.Load(); got != 0 {
		a.Errorf("the other server has had %d connections", got)
	}
	a.policy("run.network = 'domains'\nnetwork.domains = { '127.0.0.1' = ['GET'] }")
	a.run(0, "served", "--", "curl", "-sS", other.address)
	a.run(22, "blocked a POST request", "--", "curl", "-fsS", "-d", "x", other.address)
	a.policy("")
}

func (a *account) servesThisMachine() {
	for flag, reached := range map[string]bool{"--explain": true, "--net=private": false} {
		taken, err := net.Listen("tcp", "127.0.0.1:0")
		a.must(err)
		address := taken.Addr().String()
		_, port, _ := strings.Cut(address, ":")
		taken.Close()
		server := a.start("bashrisk", "run", flag, "--", "probe", "greet", ":"+port)
		server.await("listening\n")
		if conn, err := net.Dial("tcp", "127.0.0.2:"+port); err == nil {
			conn.Close()
			a.Errorf("%s: the server is on every address", flag)
		}
		conn, err := net.Dial("tcp", address)
		if (err == nil) != reached {
			a.Fatalf("%s: got %v, want it reached: %t", flag, err, reached)
		}
		if reached {
			if text, err := io.ReadAll(conn); string(text) != "hello" {
				a.Errorf("got %q and %v", text, err)
			}
			conn.Close()
		} else {
			a.must(server.cmd.Process.Signal(syscall.SIGTERM))
		}
		server.wait()
	}
}

// fetchesOverSSH has the real git and ssh go as far as the server's first words.
func (a *account) fetchesOverSSH() {
	if _, err := exec.LookPath("ssh"); err != nil || a.user != nil { // ssh wants its user in /etc/passwd
		return
	}
	server, err := net.Listen("tcp", "127.0.0.1:0")
	a.must(err)
	defer server.Close()
	go func() {
		if conn, err := server.Accept(); err == nil {
			fmt.Fprint(conn, "SSH-2.0-mock\r\n")
			_, _ = io.ReadFull(conn, make([]byte, 256)) // up to its first packet, which shows that it has heard
			conn.Close()
		}
	}()
	remote := "ssh://git@" + server.Addr().String() + "/shop"
	a.expect(0, "", "git", "config", "core.sshCommand", "ssh -v -F /dev/null")
	a.run(128, "blocked connecting to "+server.Addr().String(), "--allow-host", "a.test", "--", "git", "ls-remote", remote)
	a.run(128, "remote software version mock", "--allow-host", server.Addr().String(), "--", "git", "ls-remote", remote)
}
