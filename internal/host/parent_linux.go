package host

import (
	"os"
	"strconv"
	"strings"
)

func argumentsOf(pid int) []string {
	line, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline") // a process that is gone has none
	if len(line) == 0 {
		return nil
	}
	return strings.FieldsFunc(string(line), func(r rune) bool { return r == 0 })
}

func parentOf(pid int) int {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// "PID (NAME) STATE PARENT …", where the name can hold anything.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) < 2 {
		return 0
	}
	parent, _ := strconv.Atoi(fields[1])
	return parent
}

func hasTerminal(pid int) bool {
	for _, stream := range []string{"0", "1"} {
		device, _ := os.Readlink("/proc/" + strconv.Itoa(pid) + "/fd/" + stream)
		if !strings.HasPrefix(device, "/dev/pts/") && !strings.HasPrefix(device, "/dev/tty") && device != "/dev/console" {
			return false
		}
	}
	return true
}

func folderOf(pid int) string {
	dir, _ := os.Readlink("/proc/" + strconv.Itoa(pid) + "/cwd")
	return dir
}
