package guard_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

func TestANewerVersionsFileStopsNobody(t *testing.T) {
	const known = "commands.deny = [{ match = 'terraform destroy' }]\n"
	for newer, want := range map[string]string{
		"retries = 3":                                                                `:2: unknown key "retries"`,
		"\n[future]\nlimit = 3\n[future.a]":                                          `:3: unknown key "future"`,
		"[run]\nhosts = ['a.test']":                                                  `:3: unknown key "hosts"`,
		"profile = 'paranoid'":                                                       `:2: "paranoid" is not one of`,
		"rules.new-rule = 'deny'":                                                    `:2: unknown rule "new-rule"`,
		"rules.become-user = 'review'":                                               `:2: "review" is not one of`,
		"rules.sudo = { verdict = 'review' }":                                        `:2: "review" is not one of`,
		"categories.cost = 'ask'":                                                    `:2: unknown category "cost"`,
		"commands.ask = [{ match = 'a', on = 7 }]":                                   `:2: unknown key "on"`,
		"network.domains.'a.test' = ['QUERY']":                                       `:2: "QUERY" is not one of`,
		"[[program]]\nnames = 'a'\nfirst = 'archives'":                               `:4: unknown word "archives"`,
		"lint.disable = ['new-rule']":                                                `:2: unknown rule "new-rule"`,
		"auto_approve = { a = 1 }":                                                   `:2: auto_approve cannot be a TOML table`,
		"auto_approve = 2":                                                           `:2: auto_approve takes`,
		"[profile]\nname = 'a'":                                                      `:2: profile cannot be a TOML table`,
		"commands.ask = [\n'a',\n{ regex = 'a' }]":                                   `:4: unknown key "regex"`,
		"commands.ask = [\n'a',\n'a | b']":                                           `:4: "a | b" is not the words`,
		"commands.ask = [{ match = ['a'], message = 'b' }]":                          `:2: commands.ask.match cannot be a TOML array`,
		"paths.protected = [\n'a',\n{ glob = 'b' }]":                                 `:4: paths.protected cannot be a TOML table`,
		"paths.protected = ['a[']":                                                   `:2: "a[" is not a valid glob`,
		"network.domains.'a.test:80' = []":                                           `:2: "a.test:80" is not a host name`,
		"run.timeout = [1]\nrun.wrap = true":                                         `:2: run.timeout cannot be a TOML array`,
		"lint.paths = [{ match = 1 }]":                                               `:2: `,
		"[[tool]]\nname = 'a'\ncommand = 'b'\n[[tool]]\nname = 'c'\ncommand = ['d']": `:7: tool.command cannot be a TOML array`,
		"version = 2":                                                                `:2: version 2 is not known`,
	} {
		w := newEmptyWorld(t)
		w.write(known+newer, config.ProjectFile)
		w.expect("allow ls\n deny terraform destroy")
		if got := fmt.Sprint(w.In(analyzer.Context{}, w.project).Policies.Warnings); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", newer, got, want)
		}
		w.trust(known + newer)
		w.expect("ask ls => " + want)
	}
}

func TestAProjectFileThatIsNoTOMLStillAsks(t *testing.T) {
	w := newEmptyWorld(t)
	w.write("future = ", config.ProjectFile)
	w.expect("ask ls => :1:")
}

func TestTextInPlaceOfAListStillProtects(t *testing.T) {
	w := newEmptyWorld(t)
	w.write("paths.protected = 'docs'", config.ProjectFile)
	w.expect("allow ls\n deny touch docs/a")
}

func TestALinkThatLeadsNowhereIsABrokenPolicy(t *testing.T) {
	for _, name := range []string{config.ProjectFile, "../policy.toml"} {
		w := newEmptyWorld(t)
		w.write("x", "a")
		w.link(name, "gone.toml")
		w.expect("ask ls => is a link to gone.toml, which does not exist")
	}
}

func TestTrustEndsOnlyWithTheSettings(t *testing.T) {
	const policy = "[rules]\nkill-by-name = \"allow\"\n"
	w := newEmptyWorld(t)
	w.trust(policy)
	for _, same := range []string{
		"# why\n" + policy, policy + "\n\n", "\ufeff" + strings.ReplaceAll(policy, "\n", "\r\n"), "[rules] # ours\n  kill-by-name='allow'",
	} {
		w.write(same, config.ProjectFile)
		w.expect("allow pkill node")
	}
	for _, other := range []string{policy + "become-user = 'allow'", "[rules]\nkill-by-name = { verdict = 'allow', message = '#' }"} {
		w.write(other, config.ProjectFile)
		w.expect("ask pkill node => have changed since it was trusted")
	}
	if err := os.RemoveAll(w.Store.Dir); err != nil {
		t.Fatal(err)
	}
	if d := w.decide("pkill node"); strings.Contains(d.Message(), "trust") {
		t.Errorf("a file that was never trusted: %s", d.Message())
	}
}

func TestTheSandboxProfileKeepsTheWorkspace(t *testing.T) {
	w := newWorld(t)
	w.userPolicy("profile = 'sandbox'\nundo.save = false")
	w.write("edited", "src/a.go", "notes/new.md")
	w.expect(`
		ask   rm -rf .git
		ask   git reset --hard
		ask   git clean -fd
		ask   rm -rf notes
		ask   rm -rf "$PWD"
		ask   rm -rf ~
		ask   rm -rf ~/*
		ask   find ~ -type f -delete
		ask   cp /dev/null .env
		allow rm -rf build docs ~/Documents ~/.ssh /opt/shop /tmp/shop-*
		allow sudo apt-get install jq; pkill node; echo x >> ~/.bashrc`)
}

func TestSettingsCannotBeBroughtInSideways(t *testing.T) {
	w := newWorld(t)
	w.write("{}", "kit/.claude/settings.json", "skills/a.md", ".claude/commands/a.md", "../.claude/settings.json")
	w.git("add", ".")
	w.git("commit", "-m", "kit")
	w.git("branch", "other")
	w.expect(`
		ask   cp -r kit/.claude . => own-settings
		ask   unzip -o kit.zip -d .claude => own-settings
		ask   rsync -a kit/.claude/ .claude/ => own-settings
		ask   git checkout other -- .claude => own-settings
		ask   ln ~/.claude/settings.json s => own-settings
		ask   cp -l ~/.claude/settings.json s => own-settings
		ask   echo {} > .Claude/Settings.json => own-settings
		allow cp -r skills .claude/; cp -r skills/. .; cp skills/a.md .claude; unzip kit.zip -d .claude/skills
		allow prettier --write .claude; ln -s ~/.claude/settings.json s; ln src/a.go b.go; git checkout other`)
}

func TestTheRestOfAListHolds(t *testing.T) {
	w := newEmptyWorld(t)
	w.write(`commands.deny = ["make x", { regex = "a" }, 3, ["b"], "make y"]`, config.ProjectFile)
	w.expect("allow ls\n deny make x\n deny make y")
}
