package proxy

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/signal"
	"syscall"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/run/egress"
)

// Main does the work of the proxy or of its client for ssh and exits, if that is what this process was started for.
func Main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 1 && args[0] == egress.ServeWord:
		err = serve()
	case len(args) >= 3 && args[0] == egress.SSHWord:
		err = becomeSSH(args[1], args[2], args[3:])
	case len(args) == 4 && args[0] == egress.TunnelWord:
		err = pipe(args[1], net.JoinHostPort(args[2], args[3]), os.Stdin, os.Stdout)
	default:
		return
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "bashrisk: %s\n", quote.Safe(err.Error()))
		os.Exit(1)
	}
	os.Exit(0)
}

// serve reads what is allowed from its input, and returns when that is closed.
func serve() (err error) {
	signal.Ignore(syscall.SIGPIPE) // a reader of stderr that has had enough must not take the network away
	s := &Server{Notes: os.Stderr, Dial: new(net.Dialer).DialContext, Resolve: func(ctx context.Context, name string) ([]netip.Addr, error) {
		return net.DefaultResolver.LookupNetIP(ctx, "ip", name)
	}}
	var wanted egress.Proxy
	if err := json.NewDecoder(os.Stdin).Decode(&wanted); err != nil {
		return fmt.Errorf("the proxy cannot read its hosts: %w", err)
	}
	s.Access = wanted.Access
	if s.Upstream, err = UpstreamFrom(os.Getenv, wanted.Own); err != nil {
		return err
	}
	listener, err := net.FileListener(os.NewFile(egress.ListenerFile, "listener"))
	if err != nil {
		return err
	}
	go s.Serve(listener)
	if _, err = io.WriteString(os.Stdout, egress.Ready); err == nil {
		_, err = io.Copy(io.Discard, os.Stdin)
	}
	return err
}
