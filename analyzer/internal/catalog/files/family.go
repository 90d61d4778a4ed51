// Package files is the catalog's knowledge of the programs that find, copy, pack and delete files.
package files

import "github.com/bashrisk/bashrisk/analyzer/internal/command"

// Tables returns the family's entries.
func Tables() [][]command.Spec {
	return [][]spec{finders, fileTools, archivers, permissionTools}
}

// Short names keep a table entry on one line.
type (
	spec    = command.Spec
	option  = command.Option
	act     = command.Act
	example = command.Example
	call    = command.Call
)
