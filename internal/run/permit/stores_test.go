package permit_test

import (
	"errors"
	"os"
	"slices"
	"testing"
)

func TestAnInstallGetsItsStoreAndItsTarget(t *testing.T) {
	w := newWorld(t)
	w.write("", "certs/ca.pem", "envs/a/pyvenv.cfg")
	w.write("cache=~/npm-cache\ncafile=${HOME}/certs/ca.pem\nstore-dir=~/\n", ".npmrc")
	w.write("cache=~/Documents\n", "project/.npmrc")
	t.Setenv("VIRTUAL_ENV", w.home+"/envs/a")
	w.expect("npm ci", "write ~/npm-cache/a\nread ~/certs/ca.pem ~/envs/a/lib\nhide ~/Documents/a ~/a")
	w.expect("pip install a", "write ~/envs/a/lib\nhide ~/npm-cache/a")

	w.expect("CGO_ENABLED=0 go install example.com/a@v1", "write ~/go/bin/a")
	for _, command := range []string{"go get example.com/a", "go install . && ./a", "go install -toolexec=echo .", "CC=./a go install ."} {
		w.expect(command, "hide ~/go/bin/a")
	}

	w.write("", ".npmrc")
	if got := w.permit("pnpm i").Secrets.Set; !slices.Contains(got, "pnpm_config_store_dir="+w.home+"/.local/share/pnpm/store") {
		t.Errorf("pnpm would start another store with %q", got)
	}
}

func TestALinkOnThePathLeadsToItsTool(t *testing.T) {
	w := newWorld(t)
	w.write("", "node/bin/node", "node/lib/a", "links/a", "project/bin/a", "own/run")
	w.must(errors.Join(
		os.Chmod(w.home+"/node/bin/node", 0o755), os.Symlink("../node/bin/node", w.home+"/links/node"),
		os.Symlink("../Documents/a", w.home+"/links/text"),
		os.Chmod(w.home+"/own/run", 0o755), os.Symlink("../../own/run", w.home+"/project/bin/planted"),
	))
	t.Setenv("PATH", w.home+"/links:"+w.home+"/project/bin:"+os.Getenv("PATH"))
	w.expect("make", "read ~/node/lib/a\nhide ~/Documents/a ~/own/run")
}
