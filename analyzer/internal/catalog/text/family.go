// Package text is the catalog's knowledge of the programs that filter, encode and edit text.
package text

import "github.com/bashrisk/bashrisk/analyzer/internal/command"

// Tables returns the family's entries.
func Tables() [][]command.Spec {
	return [][]spec{textTools, searchers, encoders, textEditors}
}

// Short names keep a table entry on one line.
type (
	spec    = command.Spec
	option  = command.Option
	act     = command.Act
	example = command.Example
	call    = command.Call
)
