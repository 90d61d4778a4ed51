package main

import (
	"syscall"

	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/run/seatbelt"
)

func keep() { seatbelt.Keep() }

func startKeeper(argv []string) (commandKeeper, error) {
	return seatbelt.New(argv, host.StateFolder()), nil
}

func dieBy(sig syscall.Signal) { seatbelt.Die(sig) }
