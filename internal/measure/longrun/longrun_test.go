package longrun_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

func numbers(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}

func pick(s longrun.Selection) []int {
	return longrun.Select(s, numbers(500), func(n *int) string { return strconv.Itoa(*n) })
}

func TestShardsAddUpToTheSample(t *testing.T) {
	whole := longrun.Selection{Sample: 90, Seed: 7}
	var together []int
	for i := range 3 {
		part := whole
		if err := part.Shard.Set(fmt.Sprint(i+1, "/3")); err != nil {
			t.Fatal(err)
		}
		if len(pick(part)) < 15 {
			t.Errorf("shard %d is too small", i+1)
		}
		together = append(together, pick(part)...)
	}
	if slices.Sort(together); len(together) != 90 || !slices.Equal(together, pick(whole)) {
		t.Errorf("got %v", together)
	}
	if slices.Equal(together, pick(longrun.Selection{Sample: 90, Seed: 8})) {
		t.Error("the seed makes no difference")
	}
}

func TestACopyUnderTheRootDrawsAlike(t *testing.T) {
	draw := func(root, folder string) []int {
		return longrun.Select(longrun.Selection{Sample: 9, Root: root}, numbers(99), func(n *int) string { return fmt.Sprint(folder, "/a:", *n) })
	}
	if !slices.Equal(draw("/copy", "/copy"), draw("", "")) || slices.Equal(draw("", "/copy"), draw("", "")) {
		t.Errorf("got %v, want %v", draw("/copy", "/copy"), draw("", ""))
	}
}

func TestBadShards(t *testing.T) {
	for _, text := range []string{"", "2", "0/2", "3/2", "1/0", "a/b", "1/2/3"} {
		if new(longrun.Shard).Set(text) == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func TestMapKeepsOrderAndStopsAtAnError(t *testing.T) {
	var bar strings.Builder
	same := func(_ context.Context, n *int) (int, error) { return *n, nil }
	got, err := longrun.Map(t.Context(), longrun.Pool{Jobs: 4, Bar: &bar}, numbers(50), same)
	if err != nil || !slices.Equal(got, numbers(50)) || !strings.Contains(bar.String(), "/50") {
		t.Errorf("got %v, %v, %q", got, err, &bar)
	}
	calls := 0
	_, err = longrun.Map(t.Context(), longrun.Pool{Jobs: 1}, numbers(50), func(context.Context, *int) (int, error) {
		calls++
		return 0, os.ErrClosed
	})
	if !errors.Is(err, os.ErrClosed) || calls != 1 {
		t.Errorf("got %v after %d calls", err, calls)
	}
}

type result struct {
	ID    string
	Value int
}

func (r *result) Key() string { return r.ID }

func (r *result) Validate() error {
	if r.ID == "" {
		return errors.New("no id")
	}
	return nil
}

func TestConcatenatedResults(t *testing.T) {
	file := filepath.Join(t.TempDir(), "all.jsonl")
	text := "\uFEFF" + `{"id":"a","value":1}{"id":"b"}` + "\r\n\n\uFEFF" + `{"id":"a","value":2}` + "\n{}\n" + `{"id":"cut`
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	got, err := longrun.ReadResults[result](file)
	if !slices.Equal(got, []result{{"a", 2}, {"b", 0}}) || !strings.Contains(fmt.Sprint(err), "all.jsonl:4: no id") ||
		!strings.Contains(fmt.Sprint(err), "all.jsonl:5: not a result") {
		t.Errorf("got %v, %v", got, err)
	}
	if err := os.WriteFile(file, []byte(strings.Repeat("[\n", 500)), 0o644); err != nil {
		t.Fatal(err)
	}
	_, err = longrun.ReadResults[result](file)
	if said := fmt.Sprint(err); strings.Count(said, "\n") != 10 || !strings.Contains(said, "further broken lines: 490") {
		t.Errorf("got %s", said)
	}
}
