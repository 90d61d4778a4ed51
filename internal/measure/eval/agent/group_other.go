//go:build !unix

package agent

import "os/exec"

// killWithChildren leaves the default, which kills the command alone, since there are no process groups.
func killWithChildren(*exec.Cmd) {}
