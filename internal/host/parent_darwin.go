package host

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// argumentsOf reads the count of arguments, the program's path, some padding, and then the arguments before the environment.
func argumentsOf(pid int) []string {
	const countSize = 4
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) <= countSize {
		return nil
	}
	words := strings.FieldsFunc(string(data[countSize:]), func(r rune) bool { return r == 0 })
	if count := int(binary.NativeEndian.Uint32(data)); count < len(words) {
		return words[1 : count+1]
	}
	return nil
}

func parentOf(pid int) int {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0
	}
	return int(info.Eproc.Ppid)
}

// hasTerminal can only tell whether it has a controlling one.
func hasTerminal(pid int) bool {
	const noDevice = -1
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && info.Eproc.Tdev != noDevice
}

func folderOf(int) string { return "" }
