// Bashrisk-lsp is the language server that bashrisk lsp hands over to.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/lint/lsp"
	"github.com/bashrisk/bashrisk/rules"
)

const usage = `Serve an editor on stdin and stdout, by the Language Server Protocol.

Usage:
  bashrisk lsp
`

func main() {
	// Some editors add --stdio, which is the only transport anyway.
	args := slices.DeleteFunc(os.Args[1:], func(arg string) bool { return arg == "lsp" || arg == "--stdio" })
	checker, err := analyzer.New(rules.All()...)
	switch {
	case slices.Contains(args, "--help") || slices.Contains(args, "-h"):
		fmt.Print(usage)
	case len(args) > 0:
		fail(fmt.Errorf("lsp takes no %q", args[0]))
	case err != nil:
		fail(err)
	default:
		lsp.Serve(context.Background(), checker, struct {
			io.ReadCloser
			io.Writer
		}{os.Stdin, os.Stdout})
	}
}

func fail(err error) {
	fmt.Fprintln(os.Stderr, "bashrisk:", err)
	os.Exit(2)
}
