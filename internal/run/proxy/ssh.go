package proxy

import (
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/run/egress"
)

// becomeSSH runs the ssh that git would have, with the proxy as its way out. own is the user's GIT_SSH_COMMAND.
func becomeSSH(proxy, own string, args []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if own == "" {
		setting, _ := exec.Command("git", "config", "core.sshCommand").Output() // it fails if there is none
		own = strings.TrimSpace(string(setting))
	}
	if program := os.Getenv("GIT_SSH"); own == "" && program != "" {
		own = quote.Command(program)
	} else if own == "" {
		own = "ssh"
	}
	option := "ProxyCommand=" + strings.ReplaceAll(quote.Command(self, egress.TunnelWord, proxy), "%", "%%") + " '%h' %p"
	return syscall.Exec("/bin/sh", append([]string{"sh", "-c", own + ` "$@"`, "ssh", "-o", option}, args...), os.Environ())
}

// pipe joins an input and an output to a target, through the proxy.
func pipe(proxy, target string, input io.Reader, output io.Writer) error {
	conn, err := net.Dial("tcp", proxy)
	if err != nil {
		return err
	}
	defer conn.Close()
	server := newStream(conn)
	if err := connect(server, target, http.Header{}); err != nil {
		return fmt.Errorf("the proxy gives no way to %s: %w", target, err)
	}
	go func() {
		_, _ = io.Copy(conn, input) // the other direction tells how it has ended
		server.closeWrite()
	}()
	// A splice into a pipe would hold that locked while it waits for the socket.
	return server.passTo(struct{ io.Writer }{output}, math.MaxInt64)
}
