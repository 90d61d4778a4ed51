package confine

import (
	"os"
	"slices"
	"strconv"
	"strings"
)

// nameOf returns a process's program, which leaves out the secrets that its arguments may hold.
func nameOf(pid int) string {
	name, _ := os.ReadFile(procOf(pid) + "/comm")
	return strings.TrimSuffix(string(name), "\n")
}

// withGitInForeground has git finish its automatic upkeep before it exits. Detached, that would be ended half done, every time.
func withGitInForeground(environment []string) []string {
	const counter = "GIT_CONFIG_COUNT="
	count, environment := 0, slices.Clone(environment)
	if at := slices.IndexFunc(environment, func(entry string) bool { return strings.HasPrefix(entry, counter) }); at >= 0 {
		count, _ = strconv.Atoi(environment[at][len(counter):]) // git takes an empty one for 0
		environment = slices.Delete(environment, at, at+1)
	}
	for _, key := range []string{"gc.autoDetach", "maintenance.autoDetach"} {
		index := strconv.Itoa(count)
		environment = append(environment, "GIT_CONFIG_KEY_"+index+"="+key, "GIT_CONFIG_VALUE_"+index+"=false")
		count++
	}
	return append(environment, counter+strconv.Itoa(count))
}
