package rules_test

import (
	"slices"
	"testing"
)

func TestAMessageSaysWhatHappens(t *testing.T) {
	for command, want := range map[string]string{
		`npm publish`:                     "publish-package: publishes the package",
		`npm unpublish shop`:              "publish-package: withdraws the package shop",
		`npm deprecate shop old`:          "publish-package: changes the deprecation notice of the package shop",
		`cargo owner --add dev`:           "publish-package: changes who owns the package",
		`chmod "$MODE" ~/.ssh/id_ed25519`: "loosen-permissions: changes the mode of ~/.ssh/id_ed25519, which may let others read it",
		`chmod 644 ~/.ssh/id_ed25519`:     "loosen-permissions: changes the mode of ~/.ssh/id_ed25519, so that others can read it",
	} {
		if got := messages(checker.Check(command, project).Findings); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q", command, got)
		}
	}
}
