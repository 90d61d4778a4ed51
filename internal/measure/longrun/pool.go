package longrun

import (
	"context"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/sync/errgroup"
)

// A Pool is how items are worked through.
type Pool struct {
	// Jobs is how many run at once.
	Jobs int
	// Bar receives a progress bar; nil for none.
	Bar io.Writer
}

// Map returns each item's result, in the items' order. It stops at the first error, once the running items have ended.
func Map[Item, Result any](ctx context.Context, p Pool, items []Item, work func(context.Context, *Item) (Result, error)) ([]Result, error) {
	bar := progressbar.DefaultSilent(int64(len(items)))
	if p.Bar != nil {
		bar = progressbar.NewOptions(len(items), progressbar.OptionSetWriter(p.Bar), progressbar.OptionShowCount(),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	}
	defer bar.Exit() //nolint:errcheck // a bar that cannot be drawn is no reason to stop
	results := make([]Result, len(items))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(max(p.Jobs, 1))
	for i := range items {
		group.Go(func() (err error) {
			if err = groupCtx.Err(); err == nil {
				results[i], err = work(groupCtx, &items[i])
			}
			if err == nil {
				_ = bar.Add(1)
			}
			return err
		})
	}
	return results, group.Wait()
}
