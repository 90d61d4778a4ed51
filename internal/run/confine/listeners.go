package confine

import (
	"fmt"
	"strings"
)

// ListsListener reports whether a table such as /proc/net/tcp has a socket that listens on a port.
func ListsListener(table string, port uint16) bool {
	const local, state, listening = 1, 3, "0A"
	suffix := fmt.Sprintf(":%04X", port)
	for line := range strings.Lines(table) {
		if fields := strings.Fields(line); len(fields) > state && fields[state] == listening && strings.HasSuffix(fields[local], suffix) {
			return true
		}
	}
	return false
}
