package main

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/exec"
)

const (
	smallCorpus = "testdata/corpus.jsonl"
	// resultsV1 is what smallCorpus gave in format 1, which every release has to read.
	resultsV1 = "testdata/results-v1.jsonl"
)

func runAgree(t *testing.T, args ...string) (string, error) {
	t.Helper()
	return runCommand(t, "agree", args...)
}

type figures struct {
	Cases, Conclusive int
	Recall            float64 `json:"effect_recall"`
	Precision         float64 `json:"effect_precision"`
	FileRecall        float64 `json:"file_recall"`
	FilePrecision     float64 `json:"file_precision"`
	Kappa             float64
}

func demandFigures(t *testing.T, report string, want figures) {
	t.Helper()
	var got figures
	err := json.Unmarshal([]byte(report), &got)
	for _, figure := range []*float64{&got.Recall, &got.Precision, &got.FileRecall, &got.FilePrecision, &got.Kappa} {
		*figure = math.Round(*figure*100) / 100
	}
	if err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestShardsAddUpToTheWholeRun(t *testing.T) {
	needsDocker(t)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	file := filepath.Join(t.TempDir(), "results.jsonl")
	var together []byte
	for _, shard := range []string{"2/2", "1/2"} {
		_, runErr := runAgree(t, smallCorpus, "--shard", shard, "--output", file)
		part, err := os.ReadFile(file)
		if together = append(together, part...); runErr != nil || err != nil || len(part) == 0 {
			t.Fatal(shard, runErr, err)
		}
	}
	if err := os.WriteFile(file, together, 0o644); err != nil {
		t.Fatal(err)
	}
	merged, mergeErr := runAgree(t, "--json", "--from", file)
	whole, err := runAgree(t, "--json", smallCorpus)
	if merged != whole || mergeErr != nil || err != nil {
		t.Errorf("merged: %s%v\nwhole: %s%v", merged, mergeErr, whole, err)
	}
	// Furnishing gives rm its absent file, and the sinkhole answers for any host. Only the unknown program is missed.
	demandFigures(t, whole, figures{6, 5, 0.83, 1, 0.75, 1, 0.55})
}

func TestABrokenLineCostsOnlyItself(t *testing.T) {
	needsDocker(t)
	file := filepath.Join(t.TempDir(), "cases.jsonl")
	if err := os.WriteFile(file, []byte(`{"command":"true"}`+"\n{\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	got, err := runAgree(t, file, "--cache", t.TempDir())
	if err == nil || !strings.Contains(err.Error(), "cases.jsonl:2:") || !strings.Contains(got, "1 of 1 cases") {
		t.Errorf("got %s%v", got, err)
	}
}

func TestStoredResultsAndThresholds(t *testing.T) {
	report, err := runAgree(t, "--json", "--from", resultsV1, "--min-recall", "0.75")
	if err != nil {
		t.Fatal(err)
	}
	demandFigures(t, report, figures{Cases: 6, Conclusive: 4, Recall: 0.75, Precision: 0.75, Kappa: 0.5})
	if text, _ := runAgree(t, "--from", resultsV1); !strings.Contains(text, "made by method 1 (6)") {
		t.Errorf("the report does not name the method:\n%s", text)
	}
	_, err = runAgree(t, "--from", resultsV1, "--min-kappa", "0.6")
	if short, _ := errors.AsType[belowThreshold](err); len(short) != 1 || !strings.Contains(short[0], "kappa is 0.5") {
		t.Errorf("got %v", err)
	}
}

func TestAgreeNeedsAnEngine(t *testing.T) {
	t.Setenv("DOCKER_HOST", "unix://"+filepath.Join(t.TempDir(), "none.sock"))
	if got, err := runAgree(t, smallCorpus); !errors.Is(err, exec.ErrNoEngine) || got != "" {
		t.Errorf("got %s%v", got, err)
	}
}

func TestAgreeErrorsOfUse(t *testing.T) {
	for want, args := range map[string][]string{
		"from 0 to 1":                  {"--min-recall", "95"},
		"i from 1 to n":                {"--shard", "0/2"},
		"must be positive":             {"-j0"},
		"no corpus":                    {"--from", resultsV1, smallCorpus},
		"is not overwritten":           {smallCorpus, "-o", smallCorpus},
		"no such file":                 {"--html", "missing/report.html"},
		"holds no case":                {t.TempDir()},
		"corpus.jsonl:1: not a result": {"--from", smallCorpus},
	} {
		if _, err := runAgree(t, args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", args, err)
		}
	}
}
