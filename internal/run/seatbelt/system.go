package seatbelt

import "slices"

// services are all the Mach services of a confined command. They look up users and groups, and name the user's temp folder.
// Any other could act for it outside: start a program, open the keychain, write preferences or look up a host.
const services = "com.apple.bsd.dirhelper com.apple.system.opendirectoryd.libinfo com.apple.system.opendirectoryd.membership"

// The kernel's values that describe the machine. They are listed, since another gives the environment of any of the user's processes.
const (
	valueFamilies = "hw. kern.os kern.max kern.proc.pid. machdep.cpu. net.routetable. sysctl."
	values        = "kern.argmax kern.boottime kern.hostname kern.hv_vmm_present kern.ipc.somaxconn kern.ngroups " +
		"kern.secure_kernel kern.usrstack64 kern.version vm.loadavg"
)

// addGround closes everything, and opens what any program needs in order to start others and wait for them.
func (p *profile) addGround() {
	p.lines = append(p.lines, "(version 1)")
	p.deny("default")
	p.deny("process-info* nvram* iokit-get-properties " + reading + " " + writing) // the default leaves some of these open
	p.allow("process-fork")
	p.allow("signal", "(target self)", "(target same-sandbox)")
	p.allow("process-info*", "(target self)", "(target same-sandbox)")
	p.allow("sysctl-read", slices.Concat(each("sysctl-name-prefix", valueFamilies), each("sysctl-name", values))...)
	p.allow("mach-lookup", each("global-name", services)...)
	p.allow("ipc-posix-sem")
	p.allow("pseudo-tty")
	p.allow("file-ioctl") // on what it can open, or was given
}

// addEscapes closes the ways around the other rules.
func (p *profile) addEscapes() {
	p.deny("file-ioctl", "(ioctl-command TIOCSTI)") // types into the terminal, for the user's shell to run
	// F_MAKECOMPRESSED and F_TRANSFEREXTENTS change a file that is open only for reading.
	p.deny("system-fcntl", "(fcntl-command 80 110)")
	p.deny("file-clone", isFolder) // one check would pass all that is hidden in it
	p.deny("mach-lookup", `(xpc-service-name-prefix "")`)
}
