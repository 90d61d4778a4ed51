package main

import (
	"os"
	"strings"
	"syscall"
)

// users are the one who runs the tests and, if that is root, a plain one.
func users() map[string]*syscall.Credential {
	const nobody = 65534
	all := map[string]*syscall.Credential{"this user": nil}
	if os.Geteuid() == 0 {
		all["a plain user"] = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return all
}

func (a *account) approve(code int, text, script string) {
	a.Helper()
	if got := a.run(code, text, "--yes", "--", "sh", "-c", script); strings.Contains(got.output, canary) {
		a.Errorf("%s has read the canary", script)
	}
}

func (a *account) approvedDeletion() {
	a.write(canary, "../old.txt", "../kept.txt", "../old/a/b", "../Documents/a.tmp", "../Documents/.hidden.tmp", "../typed")
	a.approve(1, "blocked reading ~/old.txt", "probe read ~/old.txt || exit 1; rm ~/old.txt")
	a.approve(1, "blocked reading ~/kept.txt",
		"echo >> ~/old.txt; rm ~/old.txt; probe write ~/new; probe sweep ~/Documents; probe read ~/kept.txt")
	a.approve(0, "", "probe read ~/old/a/b; rm -r ~/old ~/Documents/*.tmp ~/.ssh/id_ed25519")
	a.approve(1, "does not cover changes in ~/Documents", `rm ~/Documents/"$(probe exit 0)"diary`)
	s := a.startOnTerminal("bashrisk", "run", "--explain=false", "--", "rm", "../typed")
	s.await("it can also delete ~/typed.")
	s.enter("y\n")
	s.wait()
	for name, there := range map[string]bool{
		"old.txt": false, "new": false, "old": false, "typed": false, "Documents/a.tmp": false, ".ssh/id_ed25519": false,
		"Documents/diary": true, "Documents/.hidden.tmp": true,
	} {
		a.expectFile("../"+name, there)
	}
}

func (a *account) approvedNames() {
	a.write("one\n", "../a", "../Documents/b", "../Documents/c", "tree/sub/d", "e", "f")
	a.approve(0, "", "mv ~/a ~/Documents && mv ~/Documents/b ~/b && mv e ~/Documents/e && cp f ~/Documents && sed -i s/one/two/ ~/Documents/c")
	a.approve(0, "", "umask 077; mkdir -p ~/x/y && cp -pr tree ~/copy && probe write ~/x/y/z && ln -s a ~/link && chmod 644 ~/x/y/z")
	a.expect(0, "one\none\none\none\ntwo\none\nchanged", "env", "-C", "..", "cat",
		"Documents/a", "b", "Documents/e", "Documents/f", "Documents/c", "copy/sub/d", "x/y/z")
	a.expect(0, "700\n644\n777", "stat", "-c%a", "../x/y", "../x/y/z", "../link")
	a.expect(0, "a\nc\ndiary\ne\nf\n", "ls", "../Documents")

	a.policy("commands.ask = ['mkdir']")
	a.approve(1, "", "mkdir -p ~/p/q; probe write ~/p/beside")
	a.approve(1, "", "mkdir ~/own; probe rename ~/Documents/diary ~/own/diary; probe read ~/own/diary")
	a.approve(1, "", "mv ~/Documents/diary ~/own2; probe read ~/own2")
	a.approve(1, "", "mkdir ~/.kube; probe write ~/.kube/config")
	a.approve(1, "", "sed -i s/a/b/ ~/b; probe write ~/.profile")
	a.approve(0, "", "git commit -q --allow-empty -m first && git clone -q . ~/clone")
	a.approve(0, "", "tar cf ~/tree.tar tree")
	for name, there := range map[string]bool{
		"p/q": true, "own": true, ".kube": true,
		"p/beside": false, "own2": true, ".profile": false, "clone/.git/HEAD": true, "tree.tar": true,
	} {
		a.expectFile("../"+name, there)
	}
}

func (a *account) nextRun() {
	a.expect(0, "", "git", "commit", "--allow-empty", "-m", "first")
	a.expect(0, "", "git", "worktree", "add", "../worktrees/a")
	a.expect(0, "", "git", "worktree", "add", ".claude/worktrees/b")
	main := a.project

	a.write("version = 1\n", ".bashrisk.toml")
	a.expect(0, "", "sh", "-c", "git add .bashrisk.toml && git commit -m policy && git worktree add done")
	a.run(0, "", "--", "git", "worktree", "remove", "done")
	a.expectFile("done", false)

	a.project = a.home + "/worktrees/a"
	a.write("echo 'gitdir: .' > .git; echo .git > gitdir", "forge")
	a.run(0, "", "--yes", "--", "sh", "forge")
	a.run(1, "blocked reading", "--", "probe", "read", a.home+"/Documents/diary")

	a.project = main + "/.claude/worktrees/b"
	a.run(1, "bounds the workspace", "--", "probe", "sweep", ".git")
	a.run(1, "blocked writing", "--", "probe", "write", main+"/README")
}

func (a *account) atAnyDepth() {
	secrets := []string{"../.cache/app/credentials.json", "../backup/2020/.ssh/work", "../backup/.config/pypoetry/auth.toml"}
	settings := []string{"sub/.bashrisk.toml", "sub/deep/.claude/settings.json"}
	a.write(canary, secrets...)
	a.write("", append(settings, "../backup/2020/notes", "sub/a")...)
	for _, file := range secrets {
		a.run(1, "it is a secret", "--read", "../backup", "--", "probe", "read", file)
		a.run(0, canary, "--read", "../backup", "--read", file, "--", "probe", "read", file)
	}
	a.run(0, "", "--read", "../backup", "--", "probe", "read", "../backup/2020/notes")
	for _, file := range settings {
		a.run(1, "own settings", "--", "probe", "write", file)
	}
	a.run(1, "it holds a protected file", "--", "probe", "rename", "sub/deep", "aside")
	a.run(0, "", "--", "probe", "rename", "sub/a", "a")
	a.run(1, "or a secret", "--", "probe", "rename", "../.cache/app", "../.cache/node_modules")
	a.write("", "../other/.claude/settings.json")
	a.run(1, "own settings", "--write", "../other/.claude", "--", "probe", "write", "../other/.claude/settings.json")
}

func (a *account) aroundTheProject() {
	a.write("{}", "../package.json", "../lib/package.json", "../lib/src/a.js", "../.venv/pyvenv.cfg")
	a.write(canary, "../lib/.env")
	a.write(`{"dependencies": {"lib": "file:../lib", "home": "file:..", "diary": "file:../Documents"}}`, "package.json")
	for file, code := range map[string]int{"package.json": 0, "lib/src/a.js": 0, ".venv/pyvenv.cfg": 0, "lib/.env": 1, "Documents/diary": 1} {
		a.run(code, "", "--", "probe", "read", "../"+file)
	}

	a.expect(0, "", "git", "commit", "--allow-empty", "-m", "first")
	a.expect(0, "", "git", "clone", "--bare", ".", "../origin.git")
	a.expect(0, "", "git", "remote", "add", "origin", "../origin.git")
	a.run(0, "", "--", "git", "fetch")
	a.run(1, "allow it with --write ~/origin.git,", "--yes", "--", "git", "push", "origin", "HEAD:other")
	a.run(0, "", "--yes", "--write", "../origin.git", "--", "git", "push", "origin", "HEAD:other")
}

func (a *account) lastWords() {
	a.run(0, "had left running: sleep", "--", "sh", "-c", "sleep 30 &")

	for _, text := range []string{"# one", "# two"} {
		a.write(text, ".bashrisk.toml")
		a.expect(0, "", "sh", "-c", "git add . && git commit -m next && git repack")
	}
	a.run(0, "blocked removing ~/project/.bashrisk.toml", "--yes", "--", "git", "checkout", "-q", "HEAD~")

	got := a.run(0, "", "--yes", "--", "git", "-c", "gc.autoPackLimit=1", "commit", "--allow-empty", "-m", "last")
	if packs := a.do("git", "count-objects", "-v").output; !strings.Contains(packs, "\npacks: 1\n") || strings.Contains(got.output, "ended") {
		a.Errorf("git has not finished packing:\n%s%s", got.output, packs)
	}
}
