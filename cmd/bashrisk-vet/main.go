// Bashrisk-vet judges the shell code that Go code runs. Use it as: go vet -vettool=$(command -v bashrisk-vet) ./...
package main

import (
	"golang.org/x/tools/go/analysis/singlechecker"

	"github.com/bashrisk/bashrisk/internal/lint/govet"
)

func main() { singlechecker.Main(govet.Analyzer) }
