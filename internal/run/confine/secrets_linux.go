package confine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// openCopies lets the command read the places where copies will be mounted.
func (k *keeper) openCopies() {
	if !k.means.Namespaces {
		return
	}
	for _, c := range k.plan.Secrets.Copies {
		k.plan.Grants = k.plan.Grants.With(Grant{Path: c.Path, Access: Read, Reason: Tool})
	}
}

// readsCopy reports whether an attempt has succeeded by a copy, although the grants hide its file.
func (k *keeper) readsCopy(attempt Attempt) bool {
	if !k.means.Namespaces || attempt.Action != Reads || len(k.plan.Secrets.Copies) == 0 {
		return false
	}
	actual, _ := filepath.EvalSymlinks(attempt.Target)
	return slices.ContainsFunc(k.plan.Secrets.Copies, func(c Copy) bool { return c.Path == actual })
}

// withholdSecrets puts the copies in place, and takes the secrets out of the environment that the command inherits.
func (k *keeper) withholdSecrets() error {
	secrets := &k.plan.Secrets
	if !k.means.Namespaces {
		if err := secrets.PointAtCopies(k.temp); err != nil {
			return err
		}
	} else if err := mountCopies(secrets.Copies); err != nil {
		return err
	}
	if len(secrets.Unset)+len(secrets.Set) == 0 {
		return nil
	}
	environ := secrets.Environ(os.Environ())
	os.Clearenv()
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		_ = os.Setenv(name, value) // an entry without a name is of no use
	}
	return nil
}

// mountCopies keeps the copies in memory, where no other run can change them. Any folder can hold them for that moment.
func mountCopies(copies []Copy) error {
	if len(copies) == 0 {
		return nil
	}
	const scratch = "/dev"
	if err := unix.Mount("bashrisk", scratch, "tmpfs", 0, ""); err != nil {
		return os.NewSyscallError("mount", err)
	}
	for i, c := range copies {
		file := scratch + "/" + strconv.Itoa(i)
		err := os.WriteFile(file, []byte(c.Text), 0o600)
		if err == nil {
			err = bind(file, c.Path, unix.MOUNT_ATTR_RDONLY)
		}
		if err != nil {
			return fmt.Errorf("cannot mount a copy of %s: %w", c.Path, err)
		}
	}
	return os.NewSyscallError("umount", unix.Unmount(scratch, unix.MNT_DETACH))
}

func (s Secrets) respelled(spell func(string) string) Secrets {
	s = Secrets{slices.Clone(s.Copies), slices.Clone(s.Unset), slices.Clone(s.Set)}
	for i, c := range s.Copies {
		s.Copies[i].Path, s.Copies[i].Text = spell(c.Path), spell(c.Text)
	}
	for _, list := range [][]string{s.Unset, s.Set} {
		for i := range list {
			list[i] = spell(list[i])
		}
	}
	return s
}
