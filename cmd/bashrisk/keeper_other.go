//go:build !darwin

package main

import (
	"syscall"

	"github.com/bashrisk/bashrisk/internal/run/confine"
)

func keep() { confine.Keep() }

func startKeeper(argv []string) (commandKeeper, error) {
	if err := confine.Supported(); err != nil {
		return nil, err
	}
	return confine.Start(argv), nil
}

func dieBy(sig syscall.Signal) { confine.Die(sig) }
