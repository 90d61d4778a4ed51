package guard_test

import (
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

func TestOnlyWhatNobodySeesIsWrapped(t *testing.T) {
	w := newWorld(t)
	if d := w.decide("frobnicate"); d.Confined != "" {
		t.Errorf("without the setting, got %s", d.Confined)
	}
	w.userPolicy("run.wrap = true")
	for command, wrapped := range map[string]bool{
		"frobnicate":                                      true,
		"cd src && go test ./... | tail":                  true,
		"npm ci":                                          true,
		"pip install .":                                   true,
		"npm ci --ignore-scripts":                         false,
		"bashrisk run -- npm ci":                          false,
		"bashrisk run -- make; npm ci":                    true,
		"ls src":                                          false,
		"sudo frobnicate":                                 false,
		"frobnicate; rm -rf ~":                            false,
		"bashrisk run -- frobnicate":                      false,
		"cd src && bashrisk run -- make | wc":             false,
		"bashrisk run -- true; frobnicate":                true,
		"find -exec bashrisk run -- a ';' -exec frob ';'": true,
		"./bashrisk run -- frobnicate":                    true,
		"PATH=. bashrisk run -- frobnicate":               true,
		"bashrisk run -- echo $(frobnicate)":              true,
		"bashrisk() { frob; }; bashrisk run x":            true,
	} {
		if d := w.decide(command); (d.Confined != "") != wrapped {
			t.Errorf("%s: got %s as %q", command, d.Verdict, d.Confined)
		}
	}
}

func TestAnAllowedSystemPackageIsNotWrapped(t *testing.T) {
	w := newWorld(t)
	w.userPolicy("run.wrap = true\n[rules]\nsystem-package = 'allow'")
	for command, wrapped := range map[string]bool{
		"apt-get install jq": false, "brew install jq": false, "dnf upgrade": false, "apt-get install jq; frob": true,
		"npm i -g tsx": true, "composer global require acme/tool": true, "dotnet tool install -g tool": true,
	} {
		if d := w.decide(command); d.Verdict != analyzer.Allow || (d.Confined != "") != wrapped {
			t.Errorf("%s: got %s as %q", command, d.Verdict, d.Confined)
		}
	}
}

func TestTheWrappedCommandKeepsItsTextAndItsPolicy(t *testing.T) {
	w := newWorld(t)
	w.userPolicy("run.wrap = true\nask_becomes = 'allow'")
	w.NamedFile = w.UserFile
	if err := w.Override.Profile.UnmarshalText([]byte("strict")); err != nil {
		t.Fatal(err)
	}
	want := quote.Command("run", "--yes", "--policy", w.UserFile, "--profile", "strict", "--workspace", w.project) +
		` -- bash -c 'frobnicate '\''a b'\'' "$c"'`
	if got := w.decide(`frobnicate 'a b' "$c"`).Confined; !strings.HasSuffix(got, want) {
		t.Errorf(" got: %s\nwant: %s", got, want)
	}
}

func TestAGrantedCallRunsAsItIs(t *testing.T) {
	w := newWorld(t)
	w.userPolicy("run.wrap = true")
	entry, err := w.Store.Find(w.decide("sudo frobnicate").ID)
	if err != nil || w.Store.Grant(entry.Digest, time.Now().Add(time.Hour), true) != nil {
		t.Fatal(err)
	}
	if d := w.decide("sudo frobnicate"); !d.Granted || d.Confined != "" {
		t.Errorf("got %+v", d)
	}
}

func TestAnUntrustedProjectCannotTurnWrappingOff(t *testing.T) {
	for _, settings := range [][2]string{{"true", "false"}, {"false", "true"}} {
		w := newWorld(t)
		w.userPolicy("run.wrap = " + settings[0])
		w.write("run.wrap = "+settings[1], config.ProjectFile)
		if w.decide("frobnicate").Confined == "" {
			t.Errorf("%v: not wrapped", settings)
		}
	}
}

func TestAnAgentCannotLoosenARun(t *testing.T) {
	w := newWorld(t)
	w.expect(`
		ask   bashrisk run --yes -- frobnicate => loosens the policy with bashrisk run --yes
		ask   bashrisk run --policy=/dev/null -- frobnicate => --policy
		ask   bashrisk run --profile sandbox -- frobnicate => --profile
		allow bashrisk run --net -- frobnicate
		deny  bashrisk run --allow-host a.test -- rm -rf ~
		allow bashrisk run -- frobnicate --yes`)
	w.userPolicy("run.wrap = true")
	w.expect(`
		ask   bashrisk run --net -- frobnicate => --net
		ask   bashrisk run --allow-host a.test -- frobnicate => --allow-host
		ask   bashrisk run --write ~ -- frobnicate => --write
		ask   bashrisk run --env NPM_TOKEN -- npm ci => --env
		ask   bashrisk run $flags -- frobnicate => own-settings
		allow bashrisk run -- frobnicate --net`)
}

func TestARunTakesEachWordAsItIs(t *testing.T) {
	w := newWorld(t)
	t.Chdir(w.project)
	for want, argv := range map[analyzer.Verdict][]string{
		analyzer.Allow: {"echo", "a; rm -rf ~", "$(rm -rf ~)"},
		analyzer.Ask:   {"rm", "-r", "data"},
		analyzer.Deny:  {"sh", "-c", "rm -rf ~"},
	} {
		if h, err := w.DecideRun(t.Context(), argv, ""); err != nil || h.Verdict != want || h.Layout.Workspace != w.project {
			t.Errorf("%q: got %+v, %v", argv, h, err)
		}
	}
	w.userPolicy("profile = 'lax'")
	if _, err := w.DecideRun(t.Context(), []string{"true"}, ""); err == nil {
		t.Error("a broken policy has passed")
	}
}
