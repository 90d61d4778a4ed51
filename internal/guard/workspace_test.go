package guard_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/guard"
)

// neighbour makes a repository with one committed file beside the project.
func (w *world) neighbour(name string) {
	w.write("one", "../"+name+"/util.go", "../"+name+"/other.go", "../"+name+"/.github/ci.yml", "../"+name+"/bin/tool")
	w.git("-C", "../"+name, "init")
	w.git("-C", "../"+name, "add", ".")
	w.git("-C", "../"+name, "commit", "-m", "start")
}

func (w *world) verdictOf(call guard.Call, command string) analyzer.Verdict {
	call.Readings = []string{command}
	return w.Decide(w.Context(), &call).Verdict
}

func TestLinkedWorkTreesAreWorkspace(t *testing.T) {
	w := newWorld(t)
	w.git("worktree", "add", "../feat")
	w.git("worktree", "add", "../full")
	w.write("x", "../feat/.env", "../feat/notes/plan.md", "../full/data/dev.db")
	w.expect(`
		allow echo x > ../feat/src/a.go; rm ../feat/src/a.go
		allow cd ../feat && rm -rf node_modules dist
		ask   rm -rf ../feat/notes => the only copy of ~/feat/notes/plan.md
		ask   rm -rf ../feat => wipe-workspace
		ask   echo '{}' > ../feat/.claude/settings.json => own-settings
		ask   git worktree remove ../full => dev.db
		ask   git worktree remove --force ../full => dev.db`)
	w.userPolicy(`paths.protected = ["docs"]`)
	w.expect(`deny echo x > ../feat/docs/guide.md => protected-path`)
	for _, target := range []string{"../project/src/a.go", "../full/src/a.go"} {
		if got := w.verdictOf(guard.Call{Cwd: w.home + "/feat"}, "rm "+target); got != analyzer.Allow {
			t.Errorf("from a linked work tree, deleting %s: got %v", target, got)
		}
	}
}

func TestAWorkTreeIsFoundByTheEndOfItsPath(t *testing.T) {
	w := newWorld(t)
	for _, tree := range []string{"../trees/full", "../trees/clean", "../trees/src", "../a/twin", "../b/twin"} {
		w.git("worktree", "add", "--detach", tree)
	}
	w.write("x", "../trees/full/data/dev.db", "../trees/src/plan.md", "../b/twin/plan.md")
	w.expect(`
		ask   git worktree remove full => ~/trees/full/data/dev.db
		ask   git worktree remove --force trees/full => ~/trees/full/data/dev.db
		ask   git -C ../trees/clean worktree remove -f full => ~/trees/full/data/dev.db
		ask   git worktree remove -f src => ~/trees/src/plan.md
		ask   git worktree remove -f b/twin => ~/b/twin/plan.md
		ask   git worktree remove a/twin; git worktree remove -f twin => ~/b/twin/plan.md
		ask   git worktree move full ../moved; git worktree remove -f moved
		allow git worktree remove -f clean
		allow git worktree remove -f twin
		allow git worktree remove -f ull
		allow git worktree remove -f ./full`)
}

func TestAWorkTreeHasToPointBack(t *testing.T) {
	w := newWorld(t)
	w.write(w.home+"/Documents/.git\n", ".git/worktrees/forged/gitdir")
	w.expect(`ask rm ~/Documents/a`)
	w.neighbour("lib")
	w.write("gitdir: "+w.home+"/lib/.git/worktrees/forged\n", "inner/.git")
	if got := w.verdictOf(guard.Call{Cwd: w.project + "/inner"}, "rm ~/lib/util.go"); got != analyzer.Ask {
		t.Errorf("got %v", got)
	}
}

func TestNewThingsInAHome(t *testing.T) {
	w := newWorld(t)
	t.Setenv("PATH", w.home+"/tools/bin:"+os.Getenv("PATH"))
	w.expect(`
		allow git worktree add ../hotfix -b hotfix
		allow git clone https://example.com/a.git ~/src/a
		allow echo x > ~/new.txt; echo y >> ~/Documents/log.txt; cp -r src ~/Documents/copy
		allow mkdir ~/fresh && cd ~/fresh && git init && echo x > .gitignore && tar xf /tmp/a.tgz
		allow echo x > ~/Documents/b && mv ~/Documents/b ~/Documents/c
		ask   echo x > ~/Documents/a => overwrites ~/Documents/a
		ask   echo x >> ~/Documents/a
		ask   tar xf /tmp/a.tgz -C ~/Documents
		ask   cp -r src/. ~
		allow git worktree add -b x ../wt && cp .env ../wt/ && mkdir ../wt/.vscode && echo {} > ../wt/.vscode/a.json
		ask   git worktree add ~/Documents; rm ~/Documents/a
		ask   git worktree add ../wt && echo {} > ../wt/.claude/settings.json
		ask   scp 'example.com:*' ~/Documents/
		ask   scp -r example.com: ~/Documents/
		ask   cd ~/Documents && curl -O 'https://example.com/{a,b}'
		ask   cp --parents Documents/a ~
		ask   rsync -aR Documents/a ~/
		ask   uv venv --clear ~/Documents
		ask   git checkout-index -af --prefix=$HOME/Documents/
		ask   echo x > ~/CLAUDE.md
		ask   echo x > ~/shop.git/hooks/update
		ask   cp src/* ~/Documents/a
		ask   rm -rf ~/absent
		ask   mkdir -p ~/Documents && rm -r ~/Documents
		ask   mkdir -p ~/Documents && mv ~/Documents /tmp
		ask   echo x > ~/.vimrc => creates ~/.vimrc
		ask   echo x > ~/Documents/.npmrc
		ask   git clone https://example.com/a.git ~/.config/nvim
		ask   touch ~/Library/Preferences/a.plist
		ask   cp src/a.go ~/bin/ls
		ask   cp src/a.go ~/tools/bin/ls
		ask   git clone https://example.com/a.git ~/tools
		ask   touch ~/$(cat name)/a
		ask   cp ~/.ssh/id_rsa ~/Documents/key
		ask   ssh box.test touch a`)
}

func TestWhatTheConversationHasMadeOutsideStaysItsOwn(t *testing.T) {
	w := newWorld(t)
	w.expect(`allow mkdir ~/trial`)
	w.write("x", "../trial/a.txt", "../trial/sub/b.txt")
	w.expect(`
		allow echo y > ~/trial/a.txt; echo z >> ~/trial/a.txt
		allow rm ~/trial/sub/b.txt
		ask   rm -r ~/trial/sub
		ask   rm ~/trial/*.txt
		ask   mv ~/Documents/a ~/trial/
		ask   rm ~/trial/a.txt`)
}

func TestEditsInANeighbouringRepository(t *testing.T) {
	w := newWorld(t)
	w.neighbour("lib")
	w.neighbour(".plugins")
	t.Setenv("PATH", w.home+"/lib/bin:"+os.Getenv("PATH"))
	w.write("theirs", "../lib/other.go", "../lib/draft.go")
	w.userPolicy(`undo.save = false`)
	w.expect(`
		ask   rm ../lib/util.go
		allow echo x >> ../lib/draft.go
		allow sed -i s/one/two/ ../lib/util.go
		ask   sed -i s/a/b/ ../lib/other.go
		ask   echo x > ../lib/draft.go
		ask   sed -i s/a/b/ ../lib/.github/ci.yml
		ask   sed -i s/a/b/ ../lib/bin/tool
		ask   sed -i s/a/b/ ~/.plugins/util.go`)
	w.write("two", "../lib/util.go")
	w.expect(`
		allow sed -i s/two/three/ ../lib/util.go
		ask   rm ../lib/util.go
		ask   mv ../lib/util.go /tmp
		ask   echo 'export A=1' >> ../lib/.envrc`)
	w.userPolicy("")
	w.expect(`
		allow sed -i s/a/b/ ../lib/other.go
		ask   echo x > ../lib/draft.go
		ask   sed -i s/a/b/ ../lib/bin/tool`)
	w.userPolicy(`rules.outside-workspace = "ask"`)
	w.expect(`ask touch ../lib/new.go`)
}

func TestAProjectAddsOnlyPlainWorkTrees(t *testing.T) {
	w := newWorld(t)
	w.neighbour("lib")
	w.neighbour(".plugins")
	w.link("../hidden", ".plugins")
	for file, want := range map[string]analyzer.Verdict{
		"lib/util.go": analyzer.Allow, "Documents/a": analyzer.Ask, ".plugins/util.go": analyzer.Ask, "hidden/util.go": analyzer.Ask,
	} {
		folder, _, _ := strings.Cut(file, "/")
		if got := w.verdictOf(guard.Call{Cwd: w.project, Proposed: []string{w.home + "/" + folder, w.home, "/"}}, "rm ~/"+file); got != want {
			t.Errorf("%s: got %v, want %v", file, got, want)
		}
	}
}

func TestAWrappedCallGetsNoGrantUnasked(t *testing.T) {
	w := newWorld(t)
	w.neighbour("lib")
	w.userPolicy("run.wrap = true")
	call := guard.Call{Cwd: w.project, Proposed: []string{w.home + "/lib"}}
	for command, want := range map[string]analyzer.Verdict{
		"touch ~/new": analyzer.Allow, "touch ~/new; ./prog": analyzer.Ask,
		"rm ~/lib/util.go": analyzer.Allow, "rm ~/lib/util.go; ./prog": analyzer.Ask,
	} {
		if got := w.verdictOf(call, command); got != want {
			t.Errorf("%s: got %v, want %v", command, got, want)
		}
	}
}

func TestEditingTheProjectsSecrets(t *testing.T) {
	w := newWorld(t)
	w.write("API_KEY=made-up", ".env", ".env.staging")
	w.git("add", ".env.staging")
	w.git("commit", "-m", "settings")
	w.expect(`
		allow sed -i s/3000/3001/ .env
		allow cp src/a.go .env.staging
		ask   cp src/a.go .env
		ask   sed -i s/a/b/ ~/.ssh/id_rsa`)
}

func TestTrustHoldsAcrossWorkTrees(t *testing.T) {
	const policy = `rules.kill-by-name = "allow"`
	w := newWorld(t)
	w.write(policy, ".bashrisk.toml")
	w.git("add", ".")
	w.git("commit", "-m", "policy")
	w.git("worktree", "add", "../feat")
	w.git("clone", ".", "../clone")
	if err := w.Store.Trust(w.project+"/.bashrisk.toml", []byte(policy)); err != nil {
		t.Fatal(err)
	}
	feat, clone := guard.Call{Cwd: w.home + "/feat"}, guard.Call{Cwd: w.home + "/clone"}
	if w.verdictOf(feat, "pkill node") != analyzer.Allow || w.verdictOf(clone, "pkill node") != analyzer.Ask {
		t.Error("the trust should hold in the work tree, and not in the clone")
	}
	w.write(policy+"\nrules.become-user = 'allow'", "../feat/.bashrisk.toml")
	if w.verdictOf(feat, "pkill node") != analyzer.Ask {
		t.Error("the trust holds for another content")
	}
}

func TestGrantsHoldAcrossWorkTreesUnlessTheyDestroy(t *testing.T) {
	w := newWorld(t)
	w.git("worktree", "add", "../feat")
	w.write("changed", "src/a.go", "../feat/src/a.go")
	for command, want := range map[string]analyzer.Verdict{
		"npm publish": analyzer.Allow, "git push -f origin topic": analyzer.Allow,
		"git reset --hard": analyzer.Ask, "rm -r src": analyzer.Ask, "git push -f": analyzer.Ask,
	} {
		entry, err := w.Store.Find(w.decide(command).ID)
		if err != nil {
			t.Fatal(err)
		}
		if err := w.Store.Grant(entry.Digest, time.Now().Add(time.Hour), false); err != nil {
			t.Fatal(err)
		}
		if got := w.verdictOf(guard.Call{Cwd: w.home + "/feat"}, command); got != want || !w.decide(command).Granted {
			t.Errorf("%s: got %v, want %v", command, got, want)
		}
	}
}
