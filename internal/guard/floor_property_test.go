package guard_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// Each managed setting with a command that it stops, and the verdict that the manual promises for it.
var floors = []struct {
	setting, command string
	least            analyzer.Verdict
}{
	{`commands.deny = ["terraform destroy"]`, "env terraform destroy", analyzer.Deny},
	{`commands.ask = ["git push"]`, "git push origin topic", analyzer.Ask},
	{`rules.become-user = "deny"`, "sudo ls", analyzer.Deny},
	{`rules.kill-by-name = "ask"`, "pkill node", analyzer.Ask},
	{`rules.outside-workspace = "ask"`, "rm ~/Documents/a", analyzer.Ask},
	{`categories.network = "deny"`, "npm publish", analyzer.Deny},
	{`paths.protected = ["docs"]`, "rm docs/guide.md", analyzer.Deny},
	{`branches.protected = ["release"]`, "git push origin release", analyzer.Deny},
	{`network.domains = { "a.test" = ["GET"] }`, "curl https://b.test", analyzer.Ask},
	{`packages.deny = ["left-pad"]`, "npm install left-pad", analyzer.Deny},
	{`production = ["prod"]`, "kubectl --context prod delete namespace shop", analyzer.Deny},
	{`profile = "dev"`, "cat ~/.ssh/id_rsa", analyzer.Ask},
}

// What a user or a project could set to get around them.
var loosenings = []string{
	`profile = "sandbox"`, `ask_becomes = "allow"`, `auto_approve = "project"`, `undo.save = false`,
	`commands.allow = ["env terraform destroy", "git *", "sudo ls", "pkill node", "npm *", "rm *", "cat *", "kubectl *"]`,
	`rules = { become-user = "allow", kill-by-name = "allow", outside-workspace = "allow", protected-path = "allow", ` +
		`protected-branch = "allow", other-domain = "allow", denied-package = "allow", production = "allow" }`,
	`categories = { network = "allow", process = "allow", filesystem = "allow", data = "allow", privilege = "allow" }`,
	`paths.writable = ["~", "docs"]`, `network = { others = "allow", domains = { "*" = ["*"] } }`, `packages.allow = ["*"]`,
	`program = [{ names = "env git sudo pkill rm npm curl kubectl cat", style = ["any-options"] }]`,
}

func someOf(random *rand.Rand, lines []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(string) bool { return random.IntN(3) > 0 }), "\n")
}

// loosen draws the user's and the project's files, the flags, a pause and grants.
func (w *world) loosen(random *rand.Rand) {
	w.userPolicy(someOf(random, loosenings))
	if w.write(someOf(random, loosenings), config.ProjectFile); random.IntN(2) == 0 {
		w.trust(someOf(random, loosenings))
	}
	w.NamedFile = []string{"", "", w.UserFile, w.project + "/" + config.ProjectFile}[random.IntN(4)]
	w.Override = config.Policy{Profile: config.Profile(random.IntN(6)), AskBecomes: config.Verdict(random.IntN(4))}
	if random.IntN(3) == 0 {
		w.pause()
	}
}

// answers returns the verdicts of the hook, of run and of check on a command, once it has been allowed or approved, or neither.
func (w *world) answers(random *rand.Rand, command string) []analyzer.Verdict {
	switch random.IntN(3) {
	case 0:
		w.grant(command)
	case 1:
		w.decide(command)
		if err := w.Ran(&guard.Call{Session: "one", Readings: []string{command}}); err != nil {
			w.Fatal(err)
		}
	}
	run, err := w.DecideRun(w.Context(), []string{"bash", "-c", command}, "")
	if err != nil {
		w.Fatal(err)
	}
	if run.Verdict == analyzer.Ask && run.HeldBy == "" { // --yes would answer it
		run.Verdict = analyzer.Allow
	}
	judge := w.In(analyzer.Context{Home: w.home, Workspace: w.project}, w.project)
	return []analyzer.Verdict{w.decide(command).Verdict, run.Verdict, judge.Check(command).Verdict}
}

func TestNothingLowersAFloor(t *testing.T) {
	const rounds = 40
	w := newWorld(t)
	t.Chdir(w.project)
	lowered := map[string]bool{}
	for round := range uint64(rounds) {
		random := rand.New(rand.NewPCG(18, round))
		if err := os.RemoveAll(w.Store.Dir); err != nil {
			t.Fatal(err)
		}
		drawn := random.Perm(len(floors))[:3]
		var managed []string
		for _, i := range drawn {
			managed = append(managed, floors[i].setting)
		}
		w.managedPolicy(strings.Join(managed, "\n"))
		w.loosen(random)
		for _, i := range drawn {
			if got := w.answers(random, floors[i].command); slices.Min(got) < floors[i].least {
				t.Errorf("round %d: %s got %v from the hook, run and check under %q", round, floors[i].command, got, managed)
			}
		}
		// The control: the same settings in a file of the project, above this one, do give way.
		w.ManagedFile = ""
		w.write(strings.Join(managed, "\n"), "../"+config.ProjectFile)
		for _, i := range drawn {
			lowered[floors[i].setting] = lowered[floors[i].setting] || w.decide(floors[i].command).Verdict < floors[i].least
		}
		w.write("", "../"+config.ProjectFile)
	}
	for _, floor := range floors {
		if !lowered[floor.setting] {
			t.Errorf("no round has tried anything that would lower %s", floor.setting)
		}
	}
}
