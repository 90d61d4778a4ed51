package guard_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/host/disk"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

func TestFlagsBeforeBashrisksSubcommand(t *testing.T) {
	newWorld(t).expect(`
		deny  bashrisk --for 1h allow 3fa9c01e => for a person
		deny  bashrisk --color never --for=1h allow 3fa9c01e => for a person
		ask   bashrisk --policy mine.toml run -- make => loosens the policy
		ask   bashrisk --conversation last undo --yes => replaces files
		ask   bashrisk --from https://example.com advisories update => known malware
		allow bashrisk --json log allow
		allow bashrisk --format gcc lint trust`)
}

func TestAMoveDoesNotClearADownload(t *testing.T) {
	newWorld(t).expect(`
		allow curl -o install https://example.com/i
		allow curl -o install https://example.com/i && mv seed.db old.db
		ask   sh install => runs code from`)
}

func TestAMemoryThatCannotBeRead(t *testing.T) {
	w := newWorld(t)
	w.expect(`allow curl -o i.sh https://example.com/i`)
	files, err := filepath.Glob(w.Store.Dir + "/conversations/*")
	if err != nil || len(files) != 1 {
		t.Fatal(files, err)
	}
	w.must(os.Remove(files[0]))
	w.must(os.Mkdir(files[0], 0o700)) // which root cannot read either
	w.expect(`ask sh i.sh => cannot be recalled`)
	w.write(`ask_becomes = "deny"`, config.ProjectFile)
	w.expect(`deny sh i.sh => cannot be recalled`)
}

func TestEveryReadingCounts(t *testing.T) {
	w := newWorld(t)
	decide := func(readings ...string) analyzer.Verdict {
		return w.Decide(t.Context(), &guard.Call{Session: "one", Cwd: w.project, Readings: readings}).Verdict
	}
	decide("rm -r build", "curl -o i.sh https://example.com/i")
	w.expect(`ask sh i.sh => runs code from`)

	w.userPolicy(`ask_becomes = "allow"`)
	const graver = "sudo rm -rf /opt/shop"
	if got := decide(graver); got != analyzer.Allow {
		t.Errorf("by itself: got %v", got)
	}
	if got := decide(graver, "rm "+config.ProjectFile); got != analyzer.Deny {
		t.Errorf("beside a change to the policy: got %v", got)
	}
}

func TestTypedLinesAfterOneThatDoesNotParse(t *testing.T) {
	w := newWorld(t)
	for text, want := range map[string]analyzer.Verdict{
		")\nout=build\nrm -r $out\n":        analyzer.Allow,
		")\nrm -rf ~\n":                     analyzer.Deny,
		"print(1)\ncd ~\nrm -r Documents\n": analyzer.Ask,
		"def f(x):\n    sudo = x\n    kill(x)\n    for i in range(3):\n        print(i > 2)\n    return x\n": analyzer.Allow,
		"select count(*)\nfrom users\nwhere id > 3;\n":                                                       analyzer.Allow,
	} {
		if got := w.Decide(t.Context(), &guard.Call{Cwd: w.project, Readings: []string{text}, MayNotBeShell: true}); got.Verdict != want {
			t.Errorf("%q: got %v, %s", text, got.Verdict, got.Reason)
		}
	}
}

func TestProtectedFilesThatOnlyTheDiskShows(t *testing.T) {
	w := newWorld(t)
	w.write("x", "app/deep/a.lock", "app/b.txt", "db/migrations/1.sql", "store/a", "build/c.lock")
	w.link("shelf", "store")
	w.git("add", ".")
	w.git("commit", "-m", "more")
	w.userPolicy(`paths.protected = ["**/*.lock", "{db/migrations,legal}", "shelf"]`)
	w.expect(`
		deny  rm -r app => app/deep/a.lock, which the policy protects
		deny  rm app/deep/a* => a.lock
		deny  sed -i s/x/y/ app/deep/a* => a.lock
		deny  rm -r db => db/migrations
		deny  rm store/a => protects
		allow rm -r src docs build
		allow rm app/b*`)
}

func TestMovesOfProtectedFilesThatOnlyTheDiskShows(t *testing.T) {
	w := newWorld(t)
	w.write("x", "app/deep/a.lock", "app/b.txt", "tools/out/b.lock", "build/c.lock", "web/node_modules/a/d.lock")
	w.link("shelf", "app")
	w.git("add", "app", "tools")
	w.git("commit", "-m", "more")
	w.userPolicy(`paths.protected = ["**/*.lock"]`)
	w.expect(`
		deny  mv app old => app/deep/a.lock, which the policy protects
		deny  mv app/ src => app/deep/a.lock
		deny  git mv app old => app/deep/a.lock
		deny  mv ap* src => app/deep/a.lock
		deny  mv app/d* src => app/deep/a.lock
		deny  mv app/deep/a* src => a.lock
		deny  mv shelf/deep src => deep/a.lock
		deny  mv tools old => tools/out/b.lock
		deny  python3 -c 'import shutil; shutil.move("app", "old")' => app/deep/a.lock
		allow mv src docs
		allow mv app/b* src
		allow mv shelf old
		allow mv build old
		allow mv web old
		allow mkdir new && mv new old`)
	w.write("#!/bin/sh\n: > "+w.home+"/ran\n", "../monitor")
	w.git("config", "core.fsmonitor", w.home+"/monitor")
	w.expect(`allow mv build old`)
	if _, err := os.Stat(w.home + "/ran"); err == nil {
		t.Error("the look has run a program that the repository names")
	}
}

func TestAnAllowedPackageIsNoLookAlike(t *testing.T) {
	w := newWorld(t)
	w.userPolicy(`packages = { allow = ["my-tool"], deny = ["bad-tool"] }`)
	w.expect(`
		allow npm install -g my-tool
		ask   npm install -g my_tool
		ask   npm install -g my.tool
		allow pip install --break-system-packages My.Tool
		ask   pip install --break-system-packages other
		deny  npm install bad_tool`)
}

func TestAnEntryAndAWordThatOnlyRunTimeTells(t *testing.T) {
	w := newWorld(t)
	w.userPolicy(`commands.deny = ["git push", "make deploy", "rm -rf /"]`)
	w.expect(`
		ask   git "$(cat verb)" => may run "git push"
		ask   for task in $(cat tasks); do make "$task"; done => may run "make deploy"
		ask   make de$(cat rest)
		allow git add $(cat list); git -C "$(cat dir)" status
		allow make -j $(nproc) test PACKAGE=$(cat name) build/$(cat name).o
		allow rm -rf "$(mktemp -d)"`)
}

func TestASlipInAPolicyLeavesItsDenials(t *testing.T) {
	w := newWorld(t)
	w.userPolicy("typo = 1\ncommands = { deny = ['git push'], allow = ['rm -rf /'] }")
	w.expect(`
		deny git push => lists under deny
		deny rm -rf /
		ask  ls => unknown key`)
}

func TestTheClusterOfAnyKubeconfig(t *testing.T) {
	w := newWorld(t)
	t.Setenv("KUBECONFIG", "")
	w.userPolicy(`production = ["eu-1"]`)
	w.write(`{"current-context": "eu-1"}`, "as.json")
	w.write("\uFEFFcurrent-context: 'eu-1' # ours\r\n", "commented")
	w.write(`current-context: ""`, "blank")
	w.write("current-context: kind-shop", "../.kube/config")
	w.expect(`
		deny kubectl --kubeconfig as.json delete pvc a => marks eu-1
		deny KUBECONFIG=absent:blank:commented kubectl delete pvc a => marks eu-1
		ask  kubectl delete pvc a`)
}

func TestNoApprovalOverADeepSecret(t *testing.T) {
	w := newWorld(t)
	w.userPolicy("auto_approve = true")
	w.write("x", "a/b/c/d/e/f/g/.env")
	w.expect(`
		allow   grep -r KEY a
		approve grep -r KEY src`)
}

func TestASecretAtTheEndOfALongReason(t *testing.T) {
	d := guard.Decision{Reason: strings.Repeat("a ", 285) + "https://dev:hunter2hunter2hunter2hunter2@example.com"}
	if words := d.Words(); strings.Contains(words, "hunter") {
		t.Errorf("got %s", words)
	}
}

func TestAnEditOfTheSameSizeAmongManyFilesOutOfTheIndex(t *testing.T) {
	w := newWorld(t)
	for i := range 300 {
		w.write("x", "many/"+strconv.Itoa(i))
	}
	w.git("add", ".")
	w.git("commit", "-m", "many")
	w.git("rm", "-r", "--cached", "many")
	w.write("y", "many/7")
	files, err := disk.NewGit(t.Context()).Uncommitted(w.project)
	if want := []string{w.project + "/many/7"}; err != nil || !slices.Equal(files, want) {
		t.Errorf("got %q, %v", files, err)
	}
}
