package main

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

func (a *app) trustCommand() cli.Command {
	var revoke bool
	return cli.Command{
		Name: "trust", Operands: "[FOLDER]", Short: "Let a project's " + config.ProjectFile + " loosen your policy too",
		Long:  "Read the file first. The trust ends when its settings change. The default is the nearest file at or above this folder.",
		Flags: func(set *flag.FlagSet) { set.BoolVar(&revoke, "revoke", false, "take the trust back") },
		Run: func(args []string) error {
			if len(args) > 1 {
				return errors.New("give at most one folder")
			}
			return a.trust(strings.TrimSuffix(strings.Join(args, ""), config.ProjectFile), revoke)
		},
	}
}

func (a *app) trust(folder string, revoke bool) error {
	where, err := host.Context(folder, "")
	if err != nil {
		return err
	}
	g := a.guard()
	name := config.NearestProjectFile(filepath.FromSlash(where.Cwd))
	if name == "" {
		return fmt.Errorf("there is no %s in %s or above it", config.ProjectFile, where.Cwd)
	}
	outcome := "trusted as it is now"
	if revoke {
		outcome, err = "no longer trusted", g.Store.Distrust(name)
		for _, other := range host.InOtherWorkTrees(name) {
			err = errors.Join(err, g.Store.Distrust(other))
		}
	} else {
		// It is read as the trusted file that it is about to be, in which an unknown key is an error.
		var set config.Set
		if set, err = (config.Loader{Checker: a.checker, Named: name}).Load(where.Layout()); err == nil {
			err = g.Store.Trust(name, set.Files[0].Content)
		}
	}
	if err == nil {
		fmt.Fprintf(a.stdout, "%s is %s\n", quote.Safe(name), outcome)
	}
	return err
}
