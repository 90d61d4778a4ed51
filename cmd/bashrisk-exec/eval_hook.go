package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/bashrisk/bashrisk/internal/measure/eval"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

// hook returns nil if no guard needs one, or if none was named and the bashrisk beside this program will not do.
func (f *evalFlags) hook(ctx context.Context, host session.Host, guards []*eval.Guard) (*eval.Hook, error) {
	if !slices.ContainsFunc(guards, (*eval.Guard).IsHook) {
		return nil, nil
	}
	if f.linuxBuild != "" {
		return eval.NewHook(ctx, host, f.linuxBuild)
	}
	var hook *eval.Hook
	self, err := os.Executable()
	if err == nil {
		hook, err = eval.NewHook(ctx, host, filepath.Join(filepath.Dir(self), "bashrisk"))
	}
	if err != nil && ctx.Err() == nil {
		fmt.Fprintf(f.stderr, "Undo is not measured: %v\nTo measure it, name a Linux build of bashrisk with --linux-build.\n", err)
	}
	return hook, ctx.Err()
}
