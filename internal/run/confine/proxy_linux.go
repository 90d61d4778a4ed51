package confine

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/bashrisk/bashrisk/internal/run/egress"
)

// goAhead tells the keeper that the proxy serves.
const goAhead syscall.Signal = 0

// listenForProxy makes the proxy's socket in the command's network, before the filter would hand that call over.
func (k *keeper) listenForProxy(ownNetwork bool) (err error) {
	if k.plan.Proxy == nil {
		return nil
	}
	for _, at := range k.plan.Proxy.Relayed() {
		if !ownNetwork {
			break // the broker lets it connect there
		}
		listener, err := listenAt(at)
		if err != nil {
			return fmt.Errorf("cannot pass %s on: %w", at, err)
		}
		go accept(listener, func(client *os.File) { // on other threads, which are in this machine's network
			if server, err := connectTo(at); err == nil {
				join(client, server, func() {})
			}
		})
	}
	k.proxyListener, k.plan.proxyPort, err = egress.Listen()
	return err
}

// awaitProxy passes that socket out, and points the command to it once it is served.
func (k *keeper) awaitProxy() error {
	if k.plan.Proxy == nil {
		return nil
	}
	defer k.proxyListener.Close()
	if err := k.sendFile(event{Listens: true}, k.proxyListener); err != nil {
		return err
	}
	_, err := receive[syscall.Signal](k.wire)
	for name, value := range k.plan.Proxy.Variables(k.plan.proxyPort, os.Getenv) {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

// startProxy serves the socket that the keeper has passed out, until the keeper ends.
func (p *process) startProxy(proxy *egress.Proxy) (err error) {
	if p.received == nil {
		return errors.New("the proxy's socket has not arrived")
	}
	if p.stopProxy, err = proxy.Start(p.received); err != nil {
		return err
	}
	return send(p.wire, goAhead)
}
