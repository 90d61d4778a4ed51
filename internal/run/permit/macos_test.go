//go:build unix

package permit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

func TestTheZonesOfMacOS(t *testing.T) {
	root := resolve(t.TempDir())
	home := root + "/Users/ann"
	t.Setenv("TMPDIR", "")
	for name := range strings.FieldsSeq(`Users/ann/project Users/ann/Library/Caches/go-build Users/ann/Library/Python Users/bob
		Volumes/backup Library/Keychains opt/homebrew/var/homebrew private/var/folders/ab/cd/T private/var/folders/ab/cd/C dev/fd`) {
		if err := os.MkdirAll(filepath.Join(root, name), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(home, home+"/Library/Caches/pip"); err != nil { // as an earlier command could have
		t.Fatal(err)
	}
	p := &Permit{layout: effect.Layout{Home: home, Workspace: home + "/project"}}
	for _, grant := range []confine.Grant{
		{Path: "/", Access: confine.Read}, {Path: root + "/dev"}, {Path: home + "/project", Access: confine.Write},
		{Path: root + "/private/var/folders", Access: confine.Write},
	} {
		p.Grants = p.Grants.With(grant)
	}
	p.addMacZones(root)
	for want, names := range map[confine.Access]string{
		confine.Write: `Users/ann/project Users/ann/Library/Caches/go-build Users/ann/Library/Caches/node-gyp dev/fd
			private/var/folders/ab/cd/T private/var/folders/ab/cd/C/clang`,
		confine.Read: "Users/ann/Library/Python opt/homebrew/bin opt/homebrew/var/homebrew Library/Developer",
		confine.Hidden: `Users/ann Users/bob Users/ann/Library/Caches/com.apple.Safari Users/ann/Library/Caches/pip Users/ann/Library/Keychains
			Volumes/backup Library/Keychains opt/homebrew/var/postgresql private/var/folders/ab/cd/C dev/disk0`,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := p.Grants.For(filepath.Join(root, name, "file")).Access; got != want {
				t.Errorf("%s has %s, want %s", name, got, want)
			}
		}
	}
}
