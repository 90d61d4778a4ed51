package permit_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/run/confine"
)

func TestSettingsWithSecretsAreCopied(t *testing.T) {
	w := newWorld(t)
	w.write("ignore-scripts=true\n", ".npmrc")
	w.expect("make", "read ~/.npmrc")

	secret := []string{".npmrc", ".config/pip/pip.conf", ".config/uv/uv.toml", ".cargo/config", ".gradle/gradle.properties", "moved/rc"}
	w.write("kept = 'yes'\ntoken = 'hunter2'\n", secret...)
	w.write("<id>kept</id><password>hunter2</password>", ".m2/settings.xml")
	t.Setenv("npm_config_userconfig", w.home+"/moved/rc")
	p := w.permit("make")
	for _, name := range append(secret, ".m2/settings.xml") {
		at := slices.IndexFunc(p.Secrets.Copies, func(c confine.Copy) bool { return c.Path == w.home+"/"+name })
		if at < 0 || p.Grants.For(w.home+"/"+name).Access != confine.Hidden {
			t.Errorf("%s is not hidden behind a copy", name)
		} else if text := p.Secrets.Copies[at].Text; !strings.Contains(text, "kept") || strings.Contains(text, "hunter2") {
			t.Errorf("%s has the copy %q", name, text)
		}
	}

	w.flags.Readable = []string{w.home + "/.npmrc", w.home + "/.m2/settings.xml", w.home + "/.gradle"}
	w.expect("make", "read ~/.npmrc ~/.m2/settings.xml\nhide ~/.gradle/gradle.properties")
}

func TestNoKeyPassesForSettings(t *testing.T) {
	w := newWorld(t)
	w.write("plain words", ".ssh/id_rsa")
	t.Setenv("PIP_CONFIG_FILE", w.home+"/.ssh/id_rsa")
	w.must(os.Symlink(w.home+"/Documents/a", w.home+"/project/rc"))
	t.Setenv("NPM_CONFIG_USERCONFIG", w.home+"/project/rc")
	w.write(strings.Repeat("#\n", 1<<20)+"password=hunter2", ".gradle/gradle.properties")
	if p := w.expect("npm ci", "hide ~/.ssh/id_rsa ~/Documents/a ~/.gradle/gradle.properties"); len(p.Secrets.Copies) > 0 {
		t.Errorf("got the copies %v", p.Secrets.Copies)
	}
}

func TestAnInstallLosesTheSecretsInItsEnvironment(t *testing.T) {
	w := newWorld(t)
	environ := []string{
		"NPM_TOKEN=a", "AWS_SECRET_ACCESS_KEY=b", "GH_TOKEN=c", "BY_POLICY_TOKEN=d", "PIP_INDEX_URL=https://me:pw@r.test/simple",
		"NODE_ENV=test", "CARGO_REGISTRIES_PRIVATE_INDEX=sparse+https://r.test/", "GIT_CONFIG_KEY_0=core.editor",
	}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	w.write("export NPM_TOKEN=hunter2\n", ".bashrc")
	w.write("fund=false\n//r.test/:_authToken=${NPM_TOKEN}\n//s.test/:_authToken=${GH_TOKEN}\n", ".npmrc")
	w.write("[run]\nenv = ['BY_POLICY_TOKEN']\n", "policy.toml")
	w.write("[run]\nenv = ['NPM_TOKEN']\n", "project/.bashrisk.toml")
	w.flags.Env = []string{"GH_TOKEN"}

	if p := w.expect("npm test", "read ~/.bashrc ~/.npmrc"); !slices.Equal(p.Secrets.Environ(environ), environ) {
		t.Errorf("a test has lost %v", p.Secrets)
	}
	p := w.expect("npm ci && npm test", "hide ~/.bashrc")
	want := slices.Concat(environ[2:4], environ[5:], []string{"PIP_INDEX_URL=https://r.test/simple"})
	if got := p.Secrets.Environ(environ); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := p.Secrets.Copies[0].Text; got != "fund=false\n//s.test/:_authToken=${GH_TOKEN}\n" {
		t.Errorf("npm gets %q", got)
	}
	var plan strings.Builder
	p.Describe(&plan, "allow", confine.Means{})
	advice := strings.Join(p.Explain(&confine.Outcome{Code: 1}), "\n")
	for _, name := range []string{"AWS_SECRET_ACCESS_KEY", "NPM_TOKEN", "PIP_INDEX_URL"} {
		if !strings.Contains(plan.String(), name) || !strings.Contains(advice, name) {
			t.Errorf("%s is not named in both of:\n%s%s", name, &plan, advice)
		}
	}
	if lines := p.Explain(&confine.Outcome{}); len(lines) > 0 {
		t.Errorf("a success has the advice %q", lines)
	}
}
