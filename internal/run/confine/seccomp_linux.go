package confine

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// A rule gives a system call its fate if all of some tests hold. The first rule that applies counts.
type rule struct {
	call  uint32
	fate  fate
	tests []test
}

// A fate is what a seccomp filter returns.
type fate uint32

const (
	allowed    fate = unix.SECCOMP_RET_ALLOW
	supervised fate = unix.SECCOMP_RET_USER_NOTIF
	killed     fate = unix.SECCOMP_RET_KILL_PROCESS
)

func refused(errno unix.Errno) fate { return unix.SECCOMP_RET_ERRNO | fate(errno) }

// A test compares some bits of an argument. It sees only the lower 32, as the kernel does of an int.
type test struct {
	argument    arg
	mask, value uint32
	holds       bpf.JumpTest
}

// An arg is the place of an argument, from 1; 0 for none.
type arg uint8

func (a arg) is(value uint32) test       { return test{a, ^uint32(0), value, bpf.JumpEqual} }
func (a arg) isNot(value uint32) test    { return test{a, ^uint32(0), value, bpf.JumpNotEqual} }
func (a arg) hasAny(bits uint32) test    { return test{a, bits, 0, bpf.JumpNotEqual} }
func (a arg) hasNone(bits uint32) test   { return test{a, bits, 0, bpf.JumpEqual} }
func (a arg) has(mask, bits uint32) test { return test{a, mask, bits, bpf.JumpEqual} }

// A callData is the kernel's struct seccomp_data.
type callData struct {
	call, arch uint32
	_          uint64
	args       [6]uint64
}

// x32Calls is the first number of the x32 interface, which shares amd64's architecture code.
const x32Calls = 0x40000000

func compile(rules []rule) ([]bpf.RawInstruction, error) {
	var data callData
	load := func(offset uintptr) bpf.Instruction { return bpf.LoadAbsolute{Off: uint32(offset), Size: 4} }
	// Another architecture has other numbers, so its calls would slip past every rule.
	program := []bpf.Instruction{
		load(unsafe.Offsetof(data.arch)), bpf.JumpIf{Cond: bpf.JumpEqual, Val: auditArch, SkipTrue: 1}, bpf.RetConstant{Val: uint32(killed)},
		load(unsafe.Offsetof(data.call)), bpf.JumpIf{Cond: bpf.JumpLessThan, Val: x32Calls, SkipTrue: 1},
		bpf.RetConstant{Val: uint32(refused(unix.ENOSYS))},
	}
	const testLength = 3
	for _, r := range rules {
		var body []bpf.Instruction
		for i, t := range r.tests {
			body = append(body,
				load(unsafe.Offsetof(data.args)+unsafe.Sizeof(data.args[0])*uintptr(t.argument-1)), // both architectures are little-endian
				bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: t.mask},
				bpf.JumpIf{Cond: t.holds, Val: t.value, SkipFalse: uint8(testLength*(len(r.tests)-i-1) + 1)})
		}
		if body = append(body, bpf.RetConstant{Val: uint32(r.fate)}); len(r.tests) > 0 {
			body = append(body, load(unsafe.Offsetof(data.call)))
		}
		program = append(append(program, bpf.JumpIf{Cond: bpf.JumpEqual, Val: r.call, SkipFalse: uint8(len(body))}), body...)
	}
	return bpf.Assemble(append(program, bpf.RetConstant{Val: uint32(allowed)}))
}

// installFilter filters the calling thread, and whatever it starts. If asked, it returns where the supervised calls arrive.
func installFilter(rules []rule, listen bool) (listener int, err error) {
	code, err := compile(rules)
	if err != nil {
		return 0, err
	}
	program := unix.SockFprog{Len: uint16(len(code)), Filter: (*unix.SockFilter)(unsafe.Pointer(&code[0]))}
	install := func(flags uintptr) (int, error) {
		fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
		if errno != 0 {
			return 0, os.NewSyscallError("seccomp", errno)
		}
		return int(fd), nil
	}
	if !listen {
		return install(0)
	}
	// From Linux 5.19, a signal need not interrupt a call that the supervisor is already making.
	listener, err = install(unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	if errors.Is(err, unix.EINVAL) {
		return install(unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)
	}
	return listener, err
}
