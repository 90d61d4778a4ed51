package disk_test

import (
	"context"
	"errors"
	"strconv"
	"testing"
	"testing/fstest"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/host/disk"
)

func TestAMoveThatIsNotSeenWholeIsAnError(t *testing.T) {
	none := func(string) bool { return false }
	files := fstest.MapFS{}
	for i := range 20_001 {
		files["many/"+strconv.Itoa(i)] = &fstest.MapFile{}
	}
	if _, err := disk.FirstMoved(files, nil, effect.Exactly("/many"), none); err == nil {
		t.Error("past the limit, got no error")
	}
	ended, end := context.WithCancel(t.Context())
	end()
	if _, err := disk.NewInspector(ended, effect.Layout{}).FirstMoved(effect.Exactly(t.TempDir()), none); !errors.Is(err, context.Canceled) {
		t.Errorf("out of time, got %v", err)
	}
}
