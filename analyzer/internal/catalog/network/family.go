// Package network is the catalog's knowledge of the programs that talk to other hosts.
package network

import "github.com/bashrisk/bashrisk/analyzer/internal/command"

// Tables returns the family's entries.
func Tables() [][]command.Spec {
	return [][]spec{webClients, remoteTools, netTools}
}

// Short names keep a table entry on one line.
type (
	spec    = command.Spec
	option  = command.Option
	act     = command.Act
	example = command.Example
	call    = command.Call
)
