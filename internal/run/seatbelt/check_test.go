//go:build unix

package seatbelt

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/run/confine"
)

func TestOnlyASandboxThatHoldsPassesTheCheck(t *testing.T) {
	if err := standInSystem(t, "").check(); err != nil {
		t.Errorf("one that holds the profile is refused: %v", err)
	}
	faults := map[string]string{
		"confines nothing": "could write outside its folder, write a protected file, read a hidden file,",
		"denies all":       "it cannot read a granted file",
		"breaks":           "was not denied, but failed",
		"refuses":          "sandbox_apply: Operation not permitted",
		"runs nothing":     "has not reported",
	}
	for _, one := range tries() {
		if !one.isAllowed && !one.isOptional {
			faults["lets it "+one.what] = "the self-check could " + one.what
		}
	}
	for fault, want := range faults {
		if err := standInSystem(t, fault).check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with one that %s: got %v, want %q", fault, err, want)
		}
	}
}

func TestEachTryNeedsItsControl(t *testing.T) {
	all := tries()
	held := make([]result, len(all))
	for i, one := range all {
		if !one.isAllowed {
			held[i] = result{"denied", true}
		}
	}
	for i, one := range all {
		control := make([]result, len(all))
		control[i] = result{Failure: "no such file"}
		if err := judge(control, held); (err == nil) != one.isOptional {
			t.Errorf("where the control cannot %s: %v", one.what, err)
		}
		leaky := slices.Clone(held)
		leaky[i] = result{}
		if err := judge(make([]result, len(all)), leaky); (err == nil) != one.isAllowed {
			t.Errorf("where it can %s: %v", one.what, err)
		}
	}
}

func TestTheRecordStandsForOneSystem(t *testing.T) {
	s, dir := standInSystem(t, ""), t.TempDir()
	count, r := filepath.Join(dir, "count"), recordIn(dir)
	t.Setenv(countVariable, count)
	plan := &confine.Plan{}
	step := func(name, release string, afresh, wantsCheck bool) {
		t.Helper()
		if err := os.WriteFile(count, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		err := s.ensureChecked(r, release, plan, afresh)
		if marks, _ := os.ReadFile(count); err != nil || (len(marks) > 0) != wantsCheck {
			t.Errorf("%s: %d checks, %v", name, len(marks), err)
		}
	}
	step("first use", "1", false, true)
	step("second use", "1", false, false)
	step("a dry run", "1", true, true)
	step("a new system", "2", false, true)
	for _, program := range []*string{&s.self, &s.sandboxExec} {
		content, err := os.ReadFile(*program)
		*program = filepath.Join(dir, "program")
		for _, name := range []string{"another program", "one that is written anew"} {
			if err != nil || os.WriteFile(*program, content, 0o700) != nil {
				t.Fatal("cannot copy the program", err)
			}
			step(name, "2", false, true)
		}
	}
	plan.Grants = grantsOf(confine.Grant{Path: filepath.Dir(string(r)), Access: confine.Write})
	step("a record in a writable folder", "2", false, true)

	plan.Grants = nil
	t.Setenv(faultVariable, "confines nothing")
	for _, afresh := range []bool{true, false} {
		if s.ensureChecked(r, "2", plan, afresh) == nil {
			t.Errorf("a sandbox that has failed is used (afresh: %v)", afresh)
		}
	}
}

func TestNoGrantOpensTheRecord(t *testing.T) {
	const r = record("/Users/ann/state/seatbelt")
	for _, granted := range []string{"/Users/ann", string(r), r.file(), strings.ToUpper(r.file())} {
		m := modelFor(t, r.closedIn(&confine.Plan{Grants: grantsOf(confine.Grant{Path: granted, Access: confine.Write, Reason: confine.Flag})}))
		for _, a := range []access{
			{"file-write-data", r.file(), ""}, {"file-write-create", r.file(), ""}, {"file-link", r.file(), ""},
			{"file-write-unlink", string(r), "DIRECTORY"}, {"file-write-unlink", "/Users/ann/state", "DIRECTORY"},
		} {
			if m.allows(a) {
				t.Errorf("--write %s allows %v", granted, a)
			}
		}
	}
}
