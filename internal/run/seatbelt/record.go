package seatbelt

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bashrisk/bashrisk/internal/base/inode"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// A record is the folder that says for which system the self-check has passed. It is "" if there can be none.
type record string

func recordIn(stateFolder string) record {
	dir := filepath.Join(stateFolder, "seatbelt")
	if os.MkdirAll(dir, 0o700) != nil {
		return ""
	}
	actual, _ := filepath.EvalSymlinks(dir)
	return record(actual)
}

func (r record) file() string { return path.Join(string(r), "checked") }

// closedIn returns a plan under which the record cannot be changed, whatever a flag or an approval has granted.
func (r record) closedIn(plan *confine.Plan) *confine.Plan {
	if r == "" {
		return plan
	}
	closed := *plan
	closed.Grants = slices.DeleteFunc(slices.Clone(plan.Grants), func(g confine.Grant) bool { return holds(string(r), g.Path) }).
		With(confine.Grant{Path: string(r), Access: confine.Hidden, Reason: confine.Settings})
	return &closed
}

// isExposed reports whether the record lies in a folder such as temp, where a run with another state folder could write it.
func (r record) isExposed(plan *confine.Plan) bool {
	return r == "" || slices.ContainsFunc(plan.Grants, func(g confine.Grant) bool {
		return g.Access == confine.Write && holds(g.Path, string(r))
	})
}

// fingerprint changes with the system's release, and with either program.
func (s system) fingerprint(release string) (string, error) {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q", release)
	for _, file := range []string{s.sandboxExec, s.self} {
		info, err := os.Stat(file)
		if err != nil {
			return "", err
		}
		node, _ := inode.Of(info)
		fmt.Fprintf(sum, "%q %d %d %d %d", file, info.Size(), info.ModTime().UnixNano(), node.Number, node.Changed.UnixNano())
	}
	return fmt.Sprintf("%x\n", sum.Sum(nil)), nil
}

// ensureChecked runs the self-check, unless the record shows that this very system has passed it. A failure takes the record back.
func (s system) ensureChecked(r record, release string, plan *confine.Plan, afresh bool) error {
	fingerprint, err := s.fingerprint(release)
	if err != nil {
		return err
	}
	if !afresh && !r.isExposed(plan) {
		if stored, err := textfile.ReadPlain(r.file(), len(fingerprint)); err == nil && string(stored) == fingerprint {
			return nil
		}
	}
	if err = s.check(); r == "" {
		return err
	}
	if err != nil {
		_ = os.Remove(r.file()) // there may be none
		return err
	}
	_ = textfile.Replace(r.file(), []byte(fingerprint), 0o600) // without it, the next run checks again
	return nil
}
