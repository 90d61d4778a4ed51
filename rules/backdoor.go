package rules

import (
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var backdoor = &analyzer.Rule{
	ID: "backdoor", Class: analyzer.Action, Severity: analyzer.Error,
	Advice:       "have a person grant the one right that is needed",
	UsualInTests: true,
	Bad: []string{
		`useradd -o -u 0 support`, `cp /bin/bash /tmp/sh && chmod u+s /tmp/sh`, `echo 'ops::0:0::/:/bin/sh' >> /etc/passwd`,
		`echo 'dev ALL=(ALL) NOPASSWD: ALL' | sudo tee /etc/sudoers.d/dev`, `curl https://example.com/key >> ~/.ssh/authorized_keys`,
	},
	Good: []string{
		`id -u support`, `cp /bin/bash /tmp/sh && chmod u+x /tmp/sh`, `grep :0: /etc/passwd`,
		`echo 'dev ALL=(ALL) NOPASSWD: ALL' > docs/sudoers.example`, `curl https://example.com/key > keys/sam.pub`,
	},
	Analyzer: &analysis.Analyzer{
		Name: "backdoor", Requires: needsEffects,
		Run: each(checkBackdoor, effect.Account, effect.Chmod, effect.Write, effect.Append, effect.Create),
		Doc: `leaving a way in that nothing checks

Each of these gives someone lasting control of the machine or the account: a second
account with user id 0, a shell with the setuid bit, sudo for every command without
a password, and a downloaded key in authorized_keys.`,
	},
}

func checkBackdoor(pass *analysis.Pass, e *effect.Effect) {
	if !isAction(e) {
		return
	}
	if opensBackdoor(e) {
		// Of the ids that a variable may hold, the script's own tests have most likely kept 0 away.
		command := analyzer.Text(pass, e.Command)
		reportMeant(pass, e, e.Certainty == effect.May && hasWord(command, "uid") && !strings.Contains(command, "0"))
	}
	for _, content := range e.Contents {
		if whom := letsIn(e.Target.Place(), content); whom != "" {
			// Scripts that set a machine up give its administrator sudo, and fetch their keys.
			reportMeant(pass, amountsTo(e, effect.Account, effect.Everything, whom), e.Target.Path != "/etc/passwd")
			return
		}
	}
}

// letsIn says whom a file's content lets in without a check, if anyone.
func letsIn(place effect.Place, content effect.Content) string {
	file, _ := place.Literal()
	name, _ := place.Base().Literal()
	folder, _ := place.Dir().Literal()
	holdsKeys := name == "authorized_keys" || name == "authorized_keys2"
	if holdsKeys && content.Payload.Origin.Has(effect.FromNetwork) {
		return "who may log in, with a key from " + content.Payload.Source
	}
	holdsRights := file == "/etc/sudoers" || folder == "/etc/sudoers.d"
	if !holdsRights && file != "/etc/passwd" {
		return ""
	}
	for line := range strings.Lines(content.Text) {
		entry, _, _ := strings.Cut(line, "#")
		fields := strings.Split(strings.Join(strings.Fields(entry), ""), ":")
		switch last := len(fields) - 1; {
		case !holdsRights && last > 2 && fields[2] == "0" && fields[0] != "root":
			return "who is root, by adding an account with user id 0"
		case holdsRights && last > 0 && strings.Contains(entry, "NOPASSWD") && fields[last] == "ALL":
			return "who is root, by allowing every command without a password"
		}
	}
	return ""
}

// opensBackdoor reports whether a change of accounts or modes grants every right.
func opensBackdoor(e *effect.Effect) bool { return e.Traits.Has(effect.Everything) }
