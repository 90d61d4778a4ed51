package catalog_test

import (
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/effecttest"
)

// FuzzOptions starts from every entry's examples, so that it reaches the option parser and each handler.
func FuzzOptions(f *testing.F) {
	for program := range catalog.All() {
		walk([]*command.Spec{program}, func(path []*command.Spec) {
			for _, example := range path[len(path)-1].Examples {
				f.Add(example.Run)
			}
		})
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, e := range effecttest.Run(line) {
			if e.Traits.Has(effect.Crashed) {
				t.Fatal(e.Target.Name)
			}
		}
	})
}
