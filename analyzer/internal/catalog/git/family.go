// Package git is the catalog's knowledge of git.
package git

import "github.com/bashrisk/bashrisk/analyzer/internal/command"

// Tables returns the family's entries.
func Tables() [][]command.Spec {
	return [][]spec{gitTools, otherVersionControl, patchers}
}

// Short names keep a table entry on one line.
type (
	spec    = command.Spec
	option  = command.Option
	act     = command.Act
	example = command.Example
	call    = command.Call
)
