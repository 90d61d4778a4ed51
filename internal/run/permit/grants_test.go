//go:build unix

package permit_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/run/confine"
)

func (w *world) gitDir(name string) { w.write("", name+"/HEAD", name+"/objects/a", name+"/refs/a") }

func TestWhatCannotBeGrantedNarrowlyIsWithheld(t *testing.T) {
	w := newWorld(t)
	w.write("", ".config/bashrisk/config.toml", "other/a")
	for command, want := range map[string]string{
		`tar xf db/a.sql -C ~/other`:       "allow it with --write ~/other",
		`find ~/other -mtime -3 -delete`:   "allow it with --write ~/other",
		`tar xf db/a.sql -C ~`:             "outside run",
		`sudo chmod 700 ~`:                 "outside run",
		`rm -r ~/.config`:                  "would reach a protected file",
		`mv db/a.sql ~/.config/bashrisk/b`: "would reach a protected file",
	} {
		p := w.expect(command, "hide ~/a ~/other/a ~/Documents/a")
		if got := strings.Join(p.Warnings(), "\n"); !strings.Contains(got, want) || len(p.Errands) > 0 {
			t.Errorf("%s: got %q and %v, want %q", command, got, p.Errands, want)
		}
	}
}

func TestAForgedPointerGrantsNothing(t *testing.T) {
	w := newWorld(t)
	w.write("gitdir: ../b\n", "worktrees/a/.git")
	w.write("../a/.git\n", "worktrees/b/gitdir")
	w.write("[core]\nworktree = ../a\n", "worktrees/b/config")
	w.gitDir("worktrees/b")
	t.Chdir("../worktrees/a")
	w.expect("frobnicate", "hide ~/Documents/a ~/worktrees/b/HEAD")
}

func TestSettingsThatACommandCanWriteGrantNothing(t *testing.T) {
	w := newWorld(t)
	w.write("[include]\npath = ~/Documents\n", "project/gitconfig")
	w.write("GOMODCACHE="+w.home+"/other\n", "project/goenv")
	w.must(os.Symlink("project/gitconfig", "../.gitconfig"))
	t.Setenv("GOENV", w.home+"/project/goenv")
	w.expect("go test", "hide ~/Documents/a ~/other/a")
}

func TestWhatLiesAroundTheProject(t *testing.T) {
	w := newWorld(t)
	w.write("", "src/app/.git/HEAD", "src/rust-toolchain.toml", "src/.npmrc", "src/notes", "src/go/go.mod", "src/py/setup.py",
		"src/crates/deep/Cargo.toml", "src/crates/deep/.git/config", "src/crates/deep/.env", "src/other/Cargo.toml",
		"Cargo.toml", ".private/Cargo.toml", "src/member/go.mod")
	w.write("[dependencies]\r\na = { path = '../crates/a' }\r\nb = { path = '../..' }\n"+
		"c.path = \"../../.private\"\nd.path = '../../Documents'",
		"src/app/Cargo.toml")
	w.write(`deep = { path = "../deep" }`, "src/crates/a/Cargo.toml")
	w.write("replace example.com/a => ../go\n", "src/app/go.mod")
	w.write("-e ../py\n", "src/app/requirements.txt")
	w.write("use (\n\t./app\n\t./member\n)\n", "src/go.work")
	w.write("[remote \"a\"]\nurl = ../../other\n[remote \"b\"]\nurl = ../../.password-store\n[remote \"c\"]\nurl = ../..",
		"src/app/.git/config")
	w.gitDir("other/.git")
	w.gitDir(".password-store/.git")
	w.gitDir(".git")
	w.must(os.Symlink("../Documents/a", w.home+"/src/package.json"))
	t.Chdir("../src/app")
	w.expect("frobnicate", `
		read ~/src/rust-toolchain.toml ~/src/go.work ~/src/crates/a/lib.rs ~/src/crates/deep/lib.rs ~/src/go/a.go ~/src/py/a.py ~/src/member/a.go
		hide ~/src/.npmrc ~/src/notes ~/src/other/lib.rs ~/src/crates/deep/.git/config ~/src/crates/deep/.env
		hide ~/Documents/a ~/.private/a ~/other/.git/HEAD`)
	w.expect("git fetch a", "read ~/other/.git/HEAD\nhide ~/other/a ~/.password-store/.git/HEAD ~/.git/HEAD")
	w.flags.Readable = []string{w.home + "/src/crates/deep"}
	w.expect("frobnicate", "read ~/src/crates/deep/.git/config")
}

func TestSecretsInFoldersThatVariablesMove(t *testing.T) {
	w := newWorld(t)
	w.write("", "settings/pypoetry/auth.toml", "settings/pypoetry/config.toml", "rust/credentials.toml")
	t.Setenv("XDG_CONFIG_HOME", w.home+"/settings")
	t.Setenv("CARGO_HOME", w.home+"/rust")
	w.expect("frobnicate", "read ~/settings/pypoetry/config.toml\nhide ~/settings/pypoetry/auth.toml ~/rust/credentials.toml")
}

func TestASearchThatIsCutShortSaysSo(t *testing.T) {
	w := newWorld(t)
	w.flags.Readable = []string{w.home + "/Documents"}
	if got := w.permit("frobnicate").Warnings(); len(got) > 0 {
		t.Errorf("got %q", got)
	}
	for i := range 510 {
		w.write("", fmt.Sprintf("Documents/%d.key", i))
	}
	if got := strings.Join(w.permit("frobnicate").Warnings(), ""); !strings.Contains(got, "could not search all of ~/Documents for secrets") {
		t.Errorf("got %q", got)
	}
}

func TestOnePieceOfAdviceIsEnough(t *testing.T) {
	w := newWorld(t)
	w.write("", "lib/Cargo.toml", "lib/src/lib.rs", "Documents/b", ".cargo/bin/cargo", "old", "older")
	p := w.permit("frobnicate")
	for _, c := range []struct {
		action      confine.Action
		files, want string
	}{
		{confine.Reads, "lib/src/lib.rs", "--read ~/lib,"},
		{confine.Reads, "Documents/a Documents/b", "--read ~/Documents,"},
		{confine.Reads, "old older lib/Cargo.toml", "at once: --read ~/old --read ~/older --read ~/lib"},
		{confine.Writes, "new", "make it first, and allow it with --write ~/new"},
		{confine.Creates, ".cargo/new", "make it first, and allow it with --write ~/.cargo/new"},
		{confine.Removes, "old", "in a command of its own"},
		{confine.Alters, ".cargo", "outside run"},
	} {
		outcome := confine.Outcome{Code: 1}
		for file := range strings.FieldsSeq(c.files) {
			outcome.Attempts = append(outcome.Attempts, confine.Attempt{Action: c.action, Target: w.home + "/" + file})
		}
		if got := strings.Join(p.Explain(&outcome), "\n"); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.files, got, c.want)
		}
	}
}

func TestALinkThatLeadsToOneOfACommandsGrantsNothing(t *testing.T) {
	w := newWorld(t)
	w.write("", "dotfiles/vimrc")
	w.must(os.Symlink("dotfiles/vimrc", "../.vimrc"))
	w.must(os.Symlink("project/vim", "../.vim"))
	w.must(os.Symlink("../Documents", "vim"))
	w.must(os.Symlink(w.home+"/project/up/other", "../.npm"))
	w.must(os.Symlink("..", "up"))
	w.expect("npm test", "read ~/dotfiles/vimrc\nhide ~/Documents/a ~/other/a")
}

func TestSettingsByARelativePathGrantNothing(t *testing.T) {
	w := newWorld(t)
	w.write("GOMODCACHE="+w.home+"/other\n", "project/goenv")
	t.Setenv("GOENV", "goenv")
	w.expect("go test", "hide ~/other/a")
}

func TestCargosSettingsAboveTheProjectLoseTheirSecrets(t *testing.T) {
	w := newWorld(t)
	w.write("", "src/app/.git/HEAD")
	w.write("[alias]\ntokens = 'run'\n", "src/.cargo/config.toml")
	t.Chdir("../src/app")
	w.expect("cargo build", "read ~/src/.cargo/config.toml")
	w.write("[build]\njobs = 2\n[http]\nproxy = 'http://me:hunter2@proxy.test'\n", "src/.cargo/config.toml")
	p := w.expect("frobnicate", "hide ~/src/.cargo/config.toml")
	if c := p.Secrets.Copies; len(c) != 1 || !strings.Contains(c[0].Text, "jobs") || strings.Contains(c[0].Text, "hunter2") {
		t.Errorf("got the copies %q", c)
	}
}

func TestAProjectThatIsDeletedTakesItsPolicyAlong(t *testing.T) {
	w := newWorld(t)
	w.write("", "project/.bashrisk.toml", "project/trees/a/.bashrisk.toml", "project/trees/b/.bashrisk.toml")
	w.gitDir("project/.git") // git has to tell which work tree is meant
	w.write("ref: refs/heads/main\n", "project/.git/HEAD")
	for _, command := range []string{"git worktree remove trees/a", "rm -rf trees/a"} {
		p := w.expect(command, "write ~/project/trees/a/.bashrisk.toml\nread ~/project/trees/b/.bashrisk.toml ~/project/.bashrisk.toml")
		if slices.Contains(p.Pinned, w.home+"/project/trees/a") {
			t.Errorf("%s: the folder is pinned", command)
		}
	}
	for _, command := range []string{"rm trees/a/.bashrisk.toml", "rmdir trees/a", "rm -rf .", "find trees/a -name '*.o' -delete"} {
		w.expect(command, "read ~/project/trees/a/.bashrisk.toml")
	}
}
