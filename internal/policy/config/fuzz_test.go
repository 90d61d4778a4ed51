package config

import (
	"os"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/rules"
)

func FuzzPolicy(f *testing.F) {
	checker, checkerErr := analyzer.New(rules.All()...)
	manual, err := os.ReadFile("../../../docs/policy.md")
	if err != nil || checkerErr != nil {
		f.Fatal(err, checkerErr)
	}
	_, example, _ := strings.Cut(string(manual), "```toml\n")
	example, _, _ = strings.Cut(example, "```")
	for section := range strings.SplitSeq(example, "\n\n") {
		f.Add([]byte(section))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		file := source{name: "policy", data: text}
		_, err := file.parse(checker)
		for _, err := range append(file.unknown, err) {
			if err != nil && (!strings.HasPrefix(err.Error(), "policy") || strings.Contains(err.Error(), "%!w(")) {
				t.Fatalf("the error does not name the file and the cause: %v", err)
			}
		}
	})
}
