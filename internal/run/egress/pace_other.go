//go:build unix && !linux

package egress

func unpace(int) {}
