package confine

import (
	"fmt"
	"slices"
	"strings"
)

// The versions of Landlock that bring what is used here.
const (
	landlockRefer    = 2 // before it, no file can be moved to another folder, which breaks most builds
	landlockTruncate = 3
	landlockIoctl    = 5
	landlockScopes   = 6
)

// Means are what a system has to enforce a plan with.
type Means struct {
	// Landlock is the version of its interface; 0 if there is none that can be used.
	Landlock int
	// Namespaces are those for mounts, processes, network and IPC.
	Namespaces bool
	// Supervision is set if the keeper can answer system calls in the command's place.
	Supervision bool
	// Seatbelt is macOS's sandbox, which stands in for all the others.
	Seatbelt bool
}

func (m Means) String() string {
	if m.Seatbelt {
		return "Seatbelt"
	}
	var names []string
	if m.Landlock > 0 {
		names = append(names, fmt.Sprintf("Landlock %d", m.Landlock))
	}
	if m.Namespaces {
		names = append(names, "namespaces")
	}
	if m.Supervision {
		return strings.Join(append(names, "seccomp with supervision"), ", ")
	}
	return strings.Join(append(names, "seccomp"), ", ")
}

const noNamespaces = "unprivileged user namespaces are not available"

// check says what the means lack for a plan.
func (m Means) check(plan *Plan) error {
	if !m.Supervision && (plan.Network == Loopback || len(plan.Sockets) > 0) {
		return fmt.Errorf("only seccomp supervision can tell one connection from another, and it is %s", noSupervision)
	}
	if !m.Supervision && len(plan.Errands) > 0 {
		return fmt.Errorf("only seccomp supervision can %s %q and leave its folder closed, and it is %s; --write opens a whole folder",
			plan.Errands[0].Kind, plan.Errands[0].Path, noSupervision)
	}
	if m.Namespaces {
		return nil
	}
	if !m.Supervision && plan.Proxy != nil {
		return fmt.Errorf("%s, and seccomp supervision is %s; one of them has to keep the command to the proxy", noNamespaces, noSupervision)
	}
	if m.Landlock == 0 {
		return fmt.Errorf("%s, and neither is Landlock; one of them has to be turned on", noNamespaces)
	}
	if m.Landlock < landlockScopes {
		return fmt.Errorf("%s, and Landlock %d cannot hold signals in without them; that takes version %d (Linux 6.12)",
			noNamespaces, m.Landlock, landlockScopes)
	}
	for i, grant := range plan.Grants {
		if outer := plan.Grants[:i].For(grant.Path); grant.Reason == Protected && outer.Access == Write {
			return fmt.Errorf("%s, and without them %s cannot be protected inside the writable %s", noNamespaces, grant.Path, outer.Path)
		}
	}
	return nil
}

const noSupervision = "not available, as in a container, inside another run, or where ptrace is turned off"

// Gaps says what a plan would close and these means leave open; "" if nothing.
func (m Means) Gaps(plan *Plan) string {
	if m.Seatbelt {
		return strings.TrimSuffix(seatbeltAlways+"; "+SeatbeltGaps(plan), "; ")
	}
	if m.Namespaces {
		return ""
	}
	open := []string{"System V IPC"}
	for _, reason := range []Reason{Settings, Terminal} {
		if slices.ContainsFunc(plan.Grants, func(g Grant) bool { return g.Reason == reason }) {
			open = append(open, reason.String())
		}
	}
	if slices.ContainsFunc(plan.Pinned, func(file string) bool { return strings.HasSuffix(file, "/.git") }) {
		open = append(open, "the .git that bounds the workspace")
	}
	if !m.Supervision {
		open = append(open, "the modes and times of your files")
	}
	return fmt.Sprintf("%s, so the command can still reach %s", noNamespaces, strings.Join(open, ", "))
}
