package confine

import (
	"slices"

	"golang.org/x/sys/unix"
)

// rulesFor returns the system call filter for a plan. ownNetwork is set in a network namespace.
func rulesFor(plan *Plan, means Means, ownNetwork bool) []rule {
	rules := slices.Concat(escapeRules(), socketRules(plan.Network == Anywhere || ownNetwork, means.Supervision))
	if means.Landlock < landlockScopes {
		// The command shares its process group with outsiders, whom no namespace hides from this.
		const toProcessGroup = 1 << 2 // PIDFD_SIGNAL_PROCESS_GROUP
		rules = append(rules,
			rule{unix.SYS_KILL, refused(unix.EPERM), []test{arg(1).is(0)}},
			rule{unix.SYS_PIDFD_SEND_SIGNAL, refused(unix.EPERM), []test{arg(4).hasAny(toProcessGroup)}})
	}
	if !means.Namespaces {
		// A low limit ends a process as surely as a signal.
		rules = append(rules, rule{unix.SYS_PRLIMIT64, refused(unix.EPERM), []test{arg(1).isNot(0)}})
	}
	if means.Supervision {
		return append(rules, fileRules(plan, means)...)
	}
	return rules
}

// fileRules show the supervisor which files are tried. Even a quiet run needs it where only it guards their modes, or has errands.
func fileRules(plan *Plan, means Means) []rule {
	var rules []rule
	calls, quiet := fileCalls(), plan.Quiet
	if len(plan.Errands) > 0 {
		calls, quiet = append(calls, accessCalls...), false
	}
	for _, c := range calls {
		if quiet && (means.Namespaces || c.action != Alters) {
			continue
		}
		r := rule{call: c.number, fate: supervised}
		if c.openFlags != 0 {
			r.tests = []test{c.openFlags.hasNone(unix.O_DIRECTORY | unix.O_PATH)}
		}
		if !slices.ContainsFunc(rules, func(other rule) bool { return other.call == r.call }) {
			rules = append(rules, r)
		}
	}
	return rules
}

// escapeRules close the ways around the other rules, and to privileges and secrets that are not files.
func escapeRules() []rule {
	// A program that is told that a call does not exist falls back on an older one.
	absent, denied := refused(unix.ENOSYS), refused(unix.EPERM)
	rules := []rule{
		// These would type into the terminal, for the user's shell to run.
		{unix.SYS_IOCTL, denied, []test{arg(2).is(unix.TIOCSTI)}},
		{unix.SYS_IOCTL, denied, []test{arg(2).is(unix.TIOCLINUX)}},
		// A user namespace comes with every capability. clone3 has its flags in memory, where a filter cannot look.
		{unix.SYS_UNSHARE, denied, []test{arg(1).hasAny(unix.CLONE_NEWUSER)}},
		{unix.SYS_CLONE, denied, []test{arg(1).hasAny(unix.CLONE_NEWUSER)}},
		{unix.SYS_CLONE3, absent, nil},
		{unix.SYS_SETNS, denied, nil},
	}
	for _, call := range []uint32{
		unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER, // its requests pass no filter
		unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, // the user's keyrings
		unix.SYS_BPF, unix.SYS_SYSLOG,
	} {
		rules = append(rules, rule{call, absent, nil})
	}
	return rules
}

// socketRules leave connections to the supervisor. Without one, a kind of socket is all allowed or all refused.
// anyIP is set if no packet can go further than the plan allows.
func socketRules(anyIP, supervision bool) []rule {
	const domain, kind, protocol, kindMask = arg(1), arg(2), arg(3), 0xf
	socket := func(f fate, tests ...test) rule { return rule{unix.SYS_SOCKET, f, tests} }
	rules := []rule{socket(allowed, domain.is(unix.AF_NETLINK))}
	if supervision {
		rules = append(rules,
			socket(allowed, domain.is(unix.AF_UNIX)), rule{unix.SYS_CONNECT, supervised, nil}, rule{unix.SYS_LISTEN, supervised, nil})
	}
	for _, ip := range []test{domain.is(unix.AF_INET), domain.is(unix.AF_INET6)} {
		if stream := kind.has(kindMask, unix.SOCK_STREAM); anyIP {
			rules = append(rules, socket(allowed, ip))
		} else if supervision { // only TCP has to connect before it sends
			rules = append(rules,
				socket(allowed, ip, stream, protocol.is(0)), socket(allowed, ip, stream, protocol.is(unix.IPPROTO_TCP)), socket(supervised, ip))
		}
	}
	if !anyIP { // TCP Fast Open connects by sending
		rules = append(rules,
			rule{unix.SYS_SENDTO, refused(unix.EOPNOTSUPP), []test{arg(4).hasAny(unix.MSG_FASTOPEN)}},
			rule{unix.SYS_SENDMSG, refused(unix.EOPNOTSUPP), []test{arg(3).hasAny(unix.MSG_FASTOPEN)}},
			rule{unix.SYS_SENDMMSG, refused(unix.EOPNOTSUPP), []test{arg(4).hasAny(unix.MSG_FASTOPEN)}})
	}
	// Other families, such as vsock, lead out of any network namespace.
	return append(rules, socket(refused(unix.EACCES)))
}
