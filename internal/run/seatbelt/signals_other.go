//go:build !unix

package seatbelt

import "syscall"

const harmlessSignal = syscall.Signal(0)
