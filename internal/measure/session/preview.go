package session

import (
	"context"
	"errors"
	"fmt"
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

// PreviewerOf returns a Previewer that fails if the Host is none.
func PreviewerOf(host Host) Previewer { return hostPreviewer{host} }

type hostPreviewer struct{ host Host }

func (h hostPreviewer) Preview(ctx context.Context, c *corpus.Case, look func(Sight)) error {
	if previewer, ok := h.host.(Previewer); ok {
		return previewer.Preview(ctx, c, look)
	}
	return fmt.Errorf("looking at a case on a %T: %w", h.host, errors.ErrUnsupported)
}
