package confine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Secrets say how a command keeps its settings and loses the secrets among them.
type Secrets struct {
	Copies []Copy
	// Unset are the names of variables, and Set are entries NAME=VALUE that take the place of others.
	Unset, Set []string
}

// A Copy is shown in the place of a file that the Grants hide.
type Copy struct {
	Path, Text string
	// Variable leads the tool to the copy on a system that cannot mount it; empty if the tool has none.
	Variable string
}

// Environ returns an environment without the secrets.
func (s *Secrets) Environ(environ []string) []string {
	return append(slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(s.Unset, name) || slices.ContainsFunc(s.Set, func(set string) bool { return strings.HasPrefix(set, name+"=") })
	}), s.Set...)
}

// PointAtCopies writes the copies that have a variable into a folder, and sets the variables. It is for where nothing can be mounted.
func (s *Secrets) PointAtCopies(dir string) error {
	for _, c := range s.Copies {
		if c.Variable == "" {
			continue
		}
		file := filepath.Join(dir, c.Variable, filepath.Base(c.Path))
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(c.Text), 0o600)); err != nil {
			return fmt.Errorf("cannot copy %s: %w", c.Path, err)
		}
		if !slices.ContainsFunc(s.Set, func(set string) bool { return strings.HasPrefix(set, c.Variable+"=") }) {
			s.Set = append(s.Set, c.Variable+"="+file)
		}
	}
	return nil
}
