package exec

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// StandInFailed is the reason if a server of the machine did not start, or its data or trace could not be read.
const StandInFailed Reason = "a stand-in failed"

// lostParts has the words for each kind of loss in machine/lib/tables.py, and the kind of resource that it is a loss of.
var lostParts = map[string]struct{ words, resource string }{
	"database": {"the database ", "database"},
	"table":    {"the table ", "table"},
	"column":   {"the column ", "column"},
	"content":  {"every row of ", "table"},
	"rows":     {"some rows of ", "rows"},
	"key":      {"the key ", "key"},
}

// lostData records a difference between a database's content before the command and after.
func (o *observer) lostData(n *note) {
	part := lostParts[n.What]
	name := part.words + n.Name
	if n.Within != "" {
		name += " in " + n.Within
	}
	resource := effect.Resource{Provider: n.Provider, Kind: part.resource, Name: n.Name}
	o.add(nil, effect.Effect{Kind: effect.DropData, Target: effect.Target{Name: name}, Resource: resource})
}

// changedData records that a server which was reached by a host's name holds other data than before, and has lost none.
func (o *observer) changedData(n *note) {
	e := o.contact(effect.ChangeRemote, true)
	e.Resource = effect.Resource{Provider: n.Provider, Kind: "database"}
	o.add(nil, e)
}
