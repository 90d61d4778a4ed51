// Package confine runs a command that the Linux kernel holds to a plan.
//
// The program starts itself a second time, as the keeper. The keeper is the first process of new
// namespaces: it sets up their mounts, starts the command under Landlock and a seccomp filter,
// answers the system calls that the filter hands over, and ends the process tree.
package confine

import (
	"slices"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/run/egress"
)

// A Plan is all that a command may do.
type Plan struct {
	// Program is the file to run.
	Program string
	Grants  Grants
	Network Network
	// Published lets this machine's loopback reach the command's servers, where it has a network of its own.
	Published bool
	// Proxy is the way to some hosts beyond that; nil for none.
	Proxy *egress.Proxy
	// proxyPort is where the command finds it on 127.0.0.1, once that is known.
	proxyPort uint16
	// Sockets are the Unix sockets of outside processes that can be reached, or folders of them.
	Sockets []string
	// Services are more of them, which the command can do without where the system cannot tell sockets apart.
	Services []string
	Limits   Limits
	// Errands are the changes beyond the Grants that are made for the command.
	Errands []Errand
	// Pinned are names in writable folders that can be neither removed nor renamed. What lies in them is as the Grants say.
	Pinned []string
	// Secrets are what the command gets in the place of those in its settings and environment.
	Secrets Secrets
	// Quiet leaves file accesses unwatched, so the Outcome names none.
	Quiet bool
}

// Limits hold for the whole process tree. Zero is no limit.
type Limits struct {
	Time time.Duration
	// Memory is in bytes.
	Memory    int64
	Processes int
}

// Network is how far connections reach. Each value includes the one before.
type Network uint8

// The reaches.
const (
	Private  Network = iota // the command's own processes, over loopback
	Loopback                // this machine's loopback
	Anywhere
)

func (n Network) String() string { return [...]string{"private", "loopback", "all"}[n] }

// Access is what can be done with files. Each value includes the one before.
type Access uint8

// The kinds of access.
const (
	Hidden Access = iota // names can be seen, and no content
	Read
	Write
)

func (a Access) String() string { return [...]string{"hide", "read", "write"}[a] }

// Reason is why a path has its access.
type Reason uint8

// The reasons.
const (
	System Reason = iota
	Home
	Secret
	Device
	Terminal // another than the command's own
	Workspace
	Temp
	Cache
	Tool
	Named // by the command
	Policy
	Flag
	Approval
	Protected
	Settings // bashrisk's own, and the agents' hook entries
	Above    // what tools look for in the folders above the workspace
	Beside   // a package or repository that the project's files point to
)

func (r Reason) String() string {
	return [...]string{
		"system", "home", "secret", "device", "another terminal", "workspace", "temp", "cache", "tool", "named by the command",
		"policy", "flag", "approval", "protected by the policy", "bashrisk's settings", "above the project", "named by the project",
	}[r]
}

// A Grant gives one access to a path and all below it. The path is absolute, and passes through no link.
type Grant struct {
	Path   string
	Access Access
	Reason Reason
}

// Grants are sorted by path. Of those that hold a file, the innermost counts.
type Grants []Grant

// With returns the grants with one more, which takes the place of any for the same path.
func (all Grants) With(grant Grant) Grants {
	at, found := slices.BinarySearchFunc(all, grant.Path, func(g Grant, path string) int { return strings.Compare(g.Path, path) })
	if found {
		return slices.Concat(all[:at], Grants{grant}, all[at+1:])
	}
	return slices.Concat(all[:at], Grants{grant}, all[at:])
}

// For returns the grant that counts for a file. A file under none is hidden.
func (all Grants) For(file string) Grant {
	for _, grant := range slices.Backward(all) {
		if effect.Within(file, grant.Path) {
			return grant
		}
	}
	return Grant{}
}

// Below returns the grants that lie inside a folder.
func (all Grants) Below(dir string) Grants {
	var inner Grants
	for _, grant := range all {
		if grant.Path != dir && effect.Within(grant.Path, dir) {
			inner = append(inner, grant)
		}
	}
	return inner
}
