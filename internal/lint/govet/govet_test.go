package govet_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/bashrisk/bashrisk/internal/lint/govet"
)

func TestAnalyzer(t *testing.T) { analysistest.Run(t, analysistest.TestData(), govet.Analyzer, "a") }
