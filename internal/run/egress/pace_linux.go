package egress

import "golang.org/x/sys/unix"

// unpace takes the plainest congestion control for a loopback socket. Where the default is BBR, its timers only cost time.
func unpace(fd int) { _ = unix.SetsockoptString(fd, unix.IPPROTO_TCP, unix.TCP_CONGESTION, "reno") }
