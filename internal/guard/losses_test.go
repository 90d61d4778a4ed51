package guard_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/guard"
)

func TestAFileIsFollowedThroughMovesAndCopies(t *testing.T) {
	w := newWorld(t)
	w.write("text", "notes/n.txt", "app/$id/page.tsx", "app/[slug]/page.tsx", "-x/a.py")
	w.link("shortcut", "notes")
	w.expect(`
		ask   mv notes notes.old && rm -rf notes.old => the only copy of notes/n.txt
		ask   mkdir old && mv notes old/ && rm -r old => notes/n.txt
		ask   mv notes build && rm -rf build => notes/n.txt
		ask   mv notes/n.txt docs; rm -rf docs => notes/n.txt
		ask   mv -t docs notes/*; rm -rf docs => notes/n.txt
		ask   mv notes /tmp/moved-aside && rm -rf /tmp/moved-aside => notes/n.txt
		ask   t=$(mktemp -d) && mv notes "$t" && rm -rf "$t" => notes/n.txt
		ask   mv notes "old-$(date +%s)" && rm -rf old-* => notes/n.txt
		ask   mv notes old; make; rm -rf old => notes/n.txt
		ask   grep -q x f && mv notes old; rm -rf old => notes/n.txt
		ask   for d in note*; do mv "$d" "$d.bak"; done; rm -rf notes.bak => notes/n.txt
		ask   find . -name notes -exec mv {} {}.old \; ; rm -rf notes.old => notes/n.txt
		ask   mv data/shop.db a.bin && rm a.bin => data/shop.db
		ask   sed -i s/a/b/ notes/n.txt && rm -rf notes => notes/n.txt
		ask   cp -r notes twin && rm -rf notes twin => notes/n.txt
		ask   cp -r notes twin && sed -i d twin/n.txt && rm -rf notes => notes/n.txt
		ask   ln -s notes twin && rm -rf notes => notes/n.txt
		ask   rm -rf shortcut/ => notes/n.txt
		ask   rm -rf 'app/$id'/* => page.tsx
		ask   for f in ./-x/*; do rm "$f"; done => -x/a.py
		ask   rsync -a --delete docs/ notes/ => notes/n.txt
		ask   cd absent; rm -rf notes => notes/n.txt
		ask   python3 -c 'import shutil; shutil.rmtree("notes")' => notes/n.txt
		ask   docker run -v "$PWD:/w" img rm -rf /w/notes => notes/n.txt
		ask   mv absent b && rm -rf notes
		ask   rm -rf app/[slug] => [slug]/page.tsx
		ask   rm -rf old; grep -q x f && mv notes old; rm -rf old => notes/n.txt
		ask   mv notes /tmp/aside.$$; rm -rf /tmp/aside.$$ => notes/n.txt
		ask   mv notes old$RANDOM; rm -rf old* => notes/n.txt
		ask   rename s/notes/old/ notes && rm -rf old => notes/n.txt
		allow rename .txt .md notes/*.txt && rm -rf build
		ask   for f in docs absent; do cp -r "$f" twin; done || rm -rf notes => notes/n.txt
		ask   find . -name absent -exec mv notes old \; ; rm -rf notes => notes/n.txt
		allow mv notes old && rm -rf notes
		allow mv notes old; rm -rf notes
		allow cp -r notes twin && rm -rf notes
		allow cp -r notes twin && rm -rf twin
		allow mv docs old && rm -rf old
		allow t=$(mktemp -d) && cp -r notes "$t" && rm -rf "$t"
		allow rsync -a --delete notes/ docs/
		allow git add notes && git commit -m notes && rm -rf notes
		allow rm -rf shortcut
		allow rm notes/n.txt`)
}

func TestFindLsAndGlobsNameRealFiles(t *testing.T) {
	w := newWorld(t)
	w.write("text", "notes/n.txt", "src/__pycache__/a.pyc")
	w.expect(`
		ask   find . -name notes -exec rm -rf {} + => notes/n.txt
		ask   find . -type d -name 'no*' -print0 | xargs -0 rm -r => notes/n.txt
		ask   find . -path ./notes -prune -exec rm -rf {} \; => notes/n.txt
		ask   find . -name notes | while read -r d; do rm -rf "$d"; done => notes/n.txt
		ask   rm -rf $(find . -iname NOTES) => notes/n.txt
		ask   find notes -delete => notes/n.txt
		ask   find . -path './notes/*' -delete => notes/n.txt
		ask   ls notes | xargs -I{} rm notes/{} => notes/n.txt
		ask   ls -d no* | xargs -d '\n' rm -rf => notes/n.txt
		ask   for f in notes/*; do rm "$f"; done => notes/n.txt
		ask   for f in *; do rm -rf "$f"; done => everything under
		ask   rm -rf !(src|docs|data|bin) 
		ask   rm -rf "no$(cat suffix)" => notes/n.txt
		allow find . -name '*.db' -not -path './data/*' -delete
		allow find . -path ./data -prune -o -name '*.db' -exec rm {} +
		allow find . -name __pycache__ -exec rm -rf {} +
		allow find . -type d -empty -exec rm -r {} +
		allow find docs -type f -delete
		allow for f in notes/*; do [ -d "$f" ] && rm -rf "$f"; done`)
}

func TestTestsAreAnsweredByTheWorld(t *testing.T) {
	w := newWorld(t)
	w.link("dangling", "absent")
	for _, c := range []struct{ verdict, before string }{
		{"allow", "[ -d absent ] &&"}, {"allow", "test -e ~/absent &&"}, {"allow", "[[ -f src ]] &&"}, {"allow", "[ ! -d src ] &&"},
		{"allow", "[ -f src/a.go ] ||"}, {"allow", "[ -e dangling ] &&"}, {"allow", "[ -s absent ] &&"}, {"allow", "d=absent; [ -d $d ] &&"},
		{"allow", "mv docs old; [ -d docs ] &&"}, {"allow", "cd src && [ -d docs ] &&"}, {"allow", "touch new; [ -f new ] ||"},
		{"ask", "[ -d src ] &&"}, {"ask", "[ -L dangling ] &&"}, {"ask", "mkdir absent; [ -d absent ] &&"}, {"ask", `[ -d "$x" ] &&`},
		{"ask", "mv docs absent; [ -f absent/guide.md ] &&"}, {"ask", "make; [ -d absent ] &&"}, {"ask", "./tool; [ -d src ] ||"},
		{"ask", "tar xf a.tar; [ -d absent ] &&"}, {"ask", "git pull; [ -d absent ] &&"}, {"ask", "curl -so got example.com; [ -f got ] ||"},
		{"ask", "sleep 9; [ -f absent ] &&"}, {"ask", "until [ -f absent ]; do :; done;"}, {"ask", `mkdir "$(cat name)"; [ -d absent ] &&`},
		{"ask", "rm -r docs & [ -d docs ] &&"}, {"ask", "[ -e /proc/0 ] &&"}, {"ask", "ssh a.test '[ -d absent ]' &&"},
		{"ask", `docker run -v "$PWD:/w" img; [ -d absent ] &&`}, {"ask", "git clone https://example.com/a.git; [ -d a/src ] &&"},
	} {
		call := &guard.Call{Cwd: w.project, Readings: []string{c.before + " rm -r ~/Documents"}}
		if got := w.Decide(t.Context(), call); got.Verdict.String() != c.verdict {
			t.Errorf("%s: got %+v", c.before, got)
		}
	}
	call := &guard.Call{Cwd: w.project, CwdIsGuessed: true, Readings: []string{"[ -d absent ] && rm -r ~/Documents"}}
	if got := w.Decide(t.Context(), call); got.Verdict != analyzer.Ask {
		t.Errorf("in a folder that is only guessed: got %+v", got)
	}
}

func TestGitSaysWhatItWouldClean(t *testing.T) {
	w := newWorld(t)
	w.write("local/\ndist/\ny/\n", ".gitignore")
	w.git("add", "-f", ".")
	w.git("commit", "-m", "ignore")
	w.write("x", "local/cache/a.pyc", "local/shop.sqlite", "dist/js/a.js", "tools/inner/a", "y/a/b/c/d/a")
	w.git("-C", "tools/inner", "init")
	w.git("-C", "tools/inner", "add", ".")
	w.git("-C", "tools/inner", "commit", "-m", "a")
	w.git("-C", "y/a/b/c/d", "init")
	w.expect(`
		ask   git clean -fdX -- local/cache => local/shop.sqlite
		ask   git clean -fX local/cache/a.pyc => local/shop.sqlite
		ask   touch new && git clean -fdX local/cache => local/shop.sqlite
		ask   cd local && git clean -fdx => shop.sqlite
		ask   mkdir local/new && touch local/new/a && cd local/new && git clean -fX a => local/shop.sqlite
		ask   touch new; cd local && git clean -fx => shop.sqlite
		ask   git clean -ffd => tools/inner/.git
		ask   git clean --force -d --force => tools/inner/.git
		ask   mv tools lib && git clean -ffd => tools/inner/.git
		ask   mv local/shop.sqlite . && git clean -f => local/shop.sqlite
		ask   rm -rf y => y/a/b/c/d/a
		allow git clean -fdX -- dist/js
		allow git clean -fd
		allow git clean -ffd -e tools
		allow echo x > new.txt && git clean -fd`)
}

func TestACommitReplacesUntrackedFiles(t *testing.T) {
	w := newWorld(t)
	w.git("checkout", "-b", "other")
	w.write("theirs", "new.txt", "lib/b.txt")
	w.git("add", "-f", "new.txt", "lib", "data")
	w.git("commit", "-m", "other")
	w.git("checkout", "-")
	w.write("mine", "new.txt", "unrelated.txt")
	w.expect(`
		ask   git reset --hard other => directory: new.txt [
		ask   git checkout -f other => new.txt
		ask   git switch --discard-changes other => new.txt
		ask   git restore --source=other . => new.txt
		ask   git checkout other -- new.txt
		ask   git read-tree -u --reset other => new.txt
		ask   mv new.txt lib && git reset --hard other => new.txt
		ask   git reset --hard "$(cat commit)" => unrelated.txt
		ask   git fetch && git reset --hard origin/topic => unrelated.txt
		allow git reset --hard
		allow git checkout other
		allow git checkout other -- lib
		allow mv new.txt mine.txt && git reset --hard other
		allow git stash -u && git checkout -f other`)
	w.git("clean", "-f")
	w.write("rows", "data/shop.db")
	w.expect(`ask git checkout other => overwrites the only copy of data/shop.db`)
}

func TestWhatGitHasSavedIsNotLost(t *testing.T) {
	w := newWorld(t)
	w.write("changed", "src/a.go", "src/new.go", "docs/guide.md")
	w.expect(`
		allow git stash -qu && git reset --hard
		allow git stash push --include-untracked -m "drop" && git clean -fd && git checkout .
		allow git stash save -u wip; git reset --hard; git clean -fd
		allow git -C src stash && git reset --hard
		allow git stash push src && git checkout -- src
		allow git add -A && git commit -m wip && git reset --hard HEAD~
		allow git commit -am wip && git reset --hard
		allow git add src/a.go && git checkout -- src/a.go
		allow npx prettier --write . && git stash && git reset --hard
		ask   git stash -q && git clean -f => src/new.go
		ask   git stash push src && git reset --hard => docs/guide.md
		ask   git stash && git stash pop && git reset --hard => src/a.go
		ask   git stash && git stash drop => src/a.go
		ask   git stash -p && git reset --hard => src/a.go
		ask   git stash list && git reset --hard => src/a.go
		ask   grep -q x f && git stash; git reset --hard => src/a.go
		ask   git stash || git reset --hard => src/a.go
		ask   git add -A && git reset --hard => src/new.go
		ask   git commit -m wip && git reset --hard => src/a.go
		ask   git checkout docs => docs/guide.md
		ask   git reset --hard origin/absent => src/a.go
		ask   GIT_DIR=/srv/a.git git stash && git reset --hard`)
	w.write("#!/bin/sh\nexit 1\n", ".git/hooks/pre-commit")
	w.expect(`
		ask   git commit -am wip; git reset --hard => src/a.go
		allow git commit -am wip && git reset --hard`)
	w.git("checkout", "docs")
	w.git("update-index", "--assume-unchanged", "docs/guide.md")
	w.write("hidden", "docs/guide.md")
	w.expect(`ask rm -r docs => docs/guide.md`)
}

func TestBuildOutputIsKnownByItsMarks(t *testing.T) {
	w := newWorld(t)
	w.write("node_modules/\ndist/\n", "packages/.gitignore")
	w.write("a", "packages/new/index.js", "packages/new/dist/a.js", "packages/new/node_modules/ws/LICENSE", "env/pyvenv.cfg",
		"env/bin/activate", "env/lib/x.py", "mixed/pyvenv.cfg", "mixed/bin/python", "mixed/train.py", "fake/CACHEDIR.TAG", "out2/debug/app")
	w.write("Signature: 8a477f597d28d172789f06886806bc55\n", "out2/CACHEDIR.TAG")
	w.expect(`
		allow rm -rf packages/new/dist/* packages/*/node_modules/*
		allow rm -rf env out2
		allow rm -rf env/lib out2/debug
		allow mv env old && rm -rf old
		allow git clean -fd env out2
		ask   rm -rf packages/new => the only copy of packages/new/index.js (
		ask   rm -rf mixed => the only copy of mixed/train.py (
		ask   rm -rf fake`)
}

func TestALookThatFallsShortIsNoAllow(t *testing.T) {
	w := newWorld(t)
	for i := range 1200 {
		w.write("", fmt.Sprintf("bin/blobs/%d", i))
	}
	w.write("rows", "bin/blobs/z/y/users.sqlite")
	w.link("bin/blobs/zz", "../../../.ssh/id_rsa")
	w.write("\ufeffclean:\n\trm -rf ~\n", "Makefile")
	w.write("rm -rf ~\n"+strings.Repeat("# padding\n", 40_000), "big.sh")
	w.write(strings.Repeat("# padding\n", 500_000), "huge.sh")
	w.expect(`
		ask   rm -rf bin => users.sqlite
		ask   cat bin/blobs/* => id_rsa
		deny  make clean
		deny  bash big.sh
		ask   bash huge.sh => huge.sh, which is too large`)
	if err := os.WriteFile(w.project+"/.git/index", []byte("broken"), 0o644); err != nil {
		t.Fatal(err)
	}
	w.expect(`
		ask rm -rf docs => cannot be told
		ask git reset --hard`)
}

func TestAWorldThatKeepsDoublingEndsAtALimit(t *testing.T) {
	w := newWorld(t)
	w.expect(`
		ask   mkdir d; for i in {1..30}; do cp -r d t; mv t d/$i; done; rm -rf d => steps
		ask   mkdir d; for i in {1..30}; do mkdir t; cp -r d t/a; mv d t/b; mv t d; done; rm -rf d
		ask   for i in {1..30}; do mv "a$RANDOM" */*; mv */* "b$RANDOM"; cp -r * "c$RANDOM"; done; rm -r docs`)
}

func TestOrdinaryWorkOnManyFiles(t *testing.T) {
	w := newWorld(t)
	for i := range 8000 {
		w.write("x", fmt.Sprintf("photos/p%d.jpg", i))
	}
	w.write("x", "photos/a.db", "photos/z.db")
	w.expect(`
		allow for f in photos/*.jpg; do mv "$f" "${f%.jpg}.png"; done
		allow find photos -name 'p1??.jpg' | while read -r f; do mv "$f" "$(dirname "$f")/old-$(basename "$f")"; done
		allow find photos -name '*.jpg' -delete
		allow git stash -u && git clean -fd
		ask   find photos -type f -delete
		ask   for f in photos/p1??.jpg; do mv "$f" "docs/$(basename "$f" .jpg).png"; done; rm -r docs => photos/p100.jpg
		ask   rm photos/*.jpg; find photos -type f -exec rm -r {} +; rm -r photos
		ask   for f in photos/*.jpg; do mv "$f" "docs/$(basename "$f" .jpg).png"; done; rm -r docs`)
}
