package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/internal/base/cli"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/guard/propose"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// It never asks at the terminal, since an agent can have one: whether it writes has to show in the command.
func (a *app) initCommand() cli.Command {
	var write bool
	return cli.Command{
		Name: "init", Short: "Propose a policy and a pre-commit entry for this project",
		Long: `It looks for shared branches, names of production, migrations, folders of data
and tasks that deploy. Without --write it only shows what it would write. It
never changes a policy that is there, and only adds to ` + propose.PreCommitFile + ".",
		Example: "  bashrisk init\n  bashrisk init --write",
		Flags:   func(set *flag.FlagSet) { set.BoolVar(&write, "write", false, "write the two files") },
		Run: func(args []string) error {
			if len(args) > 0 {
				return errors.New("init takes no arguments; run it in the project that you mean")
			}
			return a.initProject(write)
		},
	}
}

// A draft is a change to one file of the project.
type draft struct {
	path string
	// shown is what the file gains.
	shown string
	isNew bool
	write func() error
}

func (a *app) initProject(write bool) error {
	where, err := host.Context("", "")
	if err != nil {
		return err
	}
	root := filepath.FromSlash(where.Layout().Workspace)
	if root == "" {
		return fmt.Errorf("%s is no project; run bashrisk init in one", where.Cwd)
	}
	policy, policyErr := a.draftPolicy(root)
	entry, entryErr := a.draftPreCommit(root)
	problems, count := []error{policyErr, entryErr}, 0
	for _, d := range []*draft{policy, entry} {
		if d == nil {
			continue
		}
		if err := a.present(d, write); err != nil {
			problems = append(problems, err)
		} else {
			count++
		}
	}
	switch {
	case count > 0 && !write:
		fmt.Fprintln(a.stdout, "Nothing was written. bashrisk init --write writes this, and you can then edit it.")
	case count > 0:
		fmt.Fprintln(a.stdout, "Read it, and commit it. A policy holds at once; the entry needs pre-commit install, and bashrisk on PATH.")
	}
	return errors.Join(problems...)
}

func (a *app) present(d *draft, write bool) error {
	verb := "would add to"
	switch {
	case write:
		if err := d.write(); err != nil {
			return err
		}
		if verb = "added to"; d.isNew {
			verb = "created"
		}
	case d.isNew:
		verb = "would create"
	}
	fmt.Fprintf(a.stdout, "%s %s:\n\n", verb, quote.Safe(d.path))
	for line := range strings.SplitSeq(d.shown, "\n") {
		fmt.Fprintln(a.stdout, strings.TrimRight("    "+quote.Safe(line), " "))
	}
	return nil
}

// draftPolicy returns nil if the project has one.
func (a *app) draftPolicy(root string) (*draft, error) {
	const patience = 20 * time.Second
	path := filepath.Join(root, config.ProjectFile)
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		if err == nil {
			fmt.Fprintf(a.stdout, "%s is there already, and stays as it is.\n", quote.Safe(path))
		}
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	text := propose.Look(ctx, root).Policy()
	return &draft{path, text, true, func() error { return createFile(path, text) }}, nil
}

// createFile fails where something has the name, and leaves nothing behind if it cannot write.
func createFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// draftPreCommit returns nil if the project has an entry.
func (a *app) draftPreCommit(root string) (*draft, error) {
	path := filepath.Join(root, propose.PreCommitFile)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		content, err := propose.WithPreCommitEntry(nil)
		return &draft{path, string(content), true, func() error { return createFile(path, string(content)) }}, err
	}
	var content []byte
	_, err := textfile.ReadPlain(path, config.MaxFileSize) // which refuses a pipe, but changes the line endings
	if err == nil {
		content, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, err
	}
	switch content, err = propose.WithPreCommitEntry(content); {
	case errors.Is(err, propose.ErrHasEntry):
		fmt.Fprintf(a.stdout, "%s has a hook for bashrisk already.\n", quote.Safe(path))
		return nil, nil
	case err != nil:
		fmt.Fprintf(a.stdout, "Add this to the repos in %s yourself:\n\n%s\n", quote.Safe(path), propose.PreCommitEntry)
		return nil, fmt.Errorf("%s stays as it is: %w", path, err)
	}
	return &draft{path, propose.PreCommitEntry, false, func() error { return textfile.Replace(path, content, 0o644) }}, nil
}
