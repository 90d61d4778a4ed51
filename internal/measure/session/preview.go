package session

import (
	"context"
	"time"

	"github.com/bashrisk/bashrisk/corpus"
)

// A Sight is a case's machine as the command would find it.
type Sight struct {
	Disk Disk
	Git  Git
	// Now is the machine's time, by which its files have their ages.
	Now time.Time
}

// A Previewer shows the machine of a case that is set up and not run. The sandbox's Host is one.
type Previewer interface {
	// Preview may call look twice, and then only the second call counts. The Sight ends with the call.
	Preview(ctx context.Context, c *corpus.Case, look func(Sight)) error
}

// PreviewerOf returns nil for a Host that is none.
func PreviewerOf(host Host) Previewer {
	previewer, _ := host.(Previewer)
	return previewer
}
