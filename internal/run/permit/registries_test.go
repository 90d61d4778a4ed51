package permit_test

import (
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// expectHosts takes them in order. A + marks one that may lie at a private address.
func (w *world) expectHosts(command, want string) {
	w.Helper()
	var got []string
	if proxy := w.permit(command).Proxy; proxy != nil {
		for _, rule := range proxy.Rules {
			if rule.Reason == "approval" {
				continue
			}
			got = append(got, map[bool]string{true: "+"}[rule.Inward]+rule.String())
		}
	}
	if strings.Join(got, " ") != want {
		w.Errorf("%s: got %q, want %s", command, got, want)
	}
}

func TestAnInstallGetsThePublicRegistryAndNoHostThatAProjectNames(t *testing.T) {
	w := newWorld(t)
	w.write("registry=https://project.test\n", "project/.npmrc")
	t.Setenv("NPM_CONFIG_USERCONFIG", w.home+"/project/.npmrc")
	for command, want := range map[string]string{
		"npm ci": "registry.npmjs.org:443", "npm i --registry http://127.0.0.1:1 a": "registry.npmjs.org:443",
		"NPM_CONFIG_REGISTRY=http://localhost:1 pnpm i": "registry.npmjs.org:443",
		"python3 -m pip download a && uv sync":          "pypi.org:443 files.pythonhosted.org:443",
		"cargo fetch":                                   "index.crates.io:443 static.crates.io:443",
		"go mod tidy":                                   "proxy.golang.org:443 sum.golang.org:443",
		"npm test":                                      "", "go build": "", "pip uninstall -y a": "", "ssh a.test npm ci": "",
	} {
		w.expectHosts(command, want)
	}
	w.flags.Network = config.ReachPrivate
	w.expectHosts("npm ci", "")
}

func TestAnInstallGetsTheUsersRegistries(t *testing.T) {
	for _, each := range []struct{ command, file, text, want string }{
		{"npm ci", ".npmrc", "\ufeffregistry = https://a:b%@r.test/npm/\r\n\r\n;registry=https://old.test\r\n", "+r.test:443"},
		{"npm ci", ".npmrc", "@a:registry=http://r.test:81\ninit-author-url=https://me.test", "+r.test:81 registry.npmjs.org:443"},
		{"yarn", ".yarnrc", `registry "https://r.test"`, "+r.test:443"},
		{"yarn", ".yarnrc.yml", "npmRegistryServer: https://r.test", "+r.test:443"},
		{"yarn", ".yarnrc.yml", "npmScopes: {a: {npmRegistryServer: 'http://s.test'}}\nregistry: http://r.test", "+s.test:80 +r.test:80"},
		{"pip install a", ".pip/pip.conf", "[global]\nindex-url: http://r.test\nextra_index_url =\n http://s.test", "+r.test:80 +s.test:80"},
		{"pip install a", ".pip/pip.conf", "[global]\nindex-url = https://pypi.org/simple", "pypi.org:443 files.pythonhosted.org:443"},
		{"uv sync", ".pip/pip.conf", "[global]\nindex-url = https://r.test", "pypi.org:443 files.pythonhosted.org:443"},
		{"uv sync", ".config/uv/uv.toml", "[[index]]\nurl = 'https://r.test'\ndefault = true", "+r.test:443"},
		{"cargo fetch", ".cargo/config.toml", "source.crates-io.replace-with = 'm'\nsource.m.registry = 'sparse+https://r.test/'", "+r.test:443"},
		{"go get example.com/a", ".config/go/env", "GOPROXY=https://r.test|https://s.test,direct", "+r.test:443 +s.test:443 sum.golang.org:443"},
		{"go mod download", ".config/go/env", "GOPROXY=off\nGOSUMDB=off", ""},
		{"bundle", ".gemrc", ":sources:\n- https://r.test", "+r.test:443 rubygems.org:443 index.rubygems.org:443"},
	} {
		t.Run(each.file, func(t *testing.T) {
			w := newWorld(t)
			w.write(each.text, each.file)
			w.expectHosts(each.command, each.want)
		})
	}
	w := newWorld(t)
	t.Setenv("npm_config_registry", "http://[::1]:4873")
	w.expectHosts("npm ci", "+[::1]:4873")
	w.write("https-proxy=http://proxy.test\nfund=false\n", ".npmrc")
	if got := w.permit("npm ci").Secrets.Copies; len(got) != 1 || got[0].Text != "fund=false\n" {
		t.Errorf("npm would go around the proxy with %q", got)
	}
}

func TestARepositoryOnlyChoosesAmongKnownForges(t *testing.T) {
	w := newWorld(t)
	w.write("[url \"https://git.test:8443/\"]\n\tinsteadOf = work:\n[credential \"https://unused.test\"]\n\tusername = me\n", ".gitconfig")
	w.write(`[remote "origin"]
	url = git@github.com:a/b
[remote "work"]
	url = work:a/b
[remote "planted"]
	url = https://planted.test/a
[remote "port"]
	url = https://github.com:8443/a
[credential "https://planted.test"]
	username = me`, "project/.git/config")
	for command, want := range map[string]string{
		"git pull origin main": "github.com:22", "git fetch work": "+git.test:8443", "git fetch --all": "github.com:22 +git.test:8443",
		"git fetch planted": "", "git fetch port": "", "git clone https://git.test:8443/a": "", "git push": "", "git status": "",
	} {
		w.expectHosts(command, want)
	}
	t.Setenv("GH_TOKEN", "a")
	if alone, beside := w.permit("git fetch").Secrets.Unset, w.permit("git fetch; ./a").Secrets.Unset; len(alone) > 0 || len(beside) != 1 {
		t.Errorf("a fetch loses %q, and with unseen code %q", alone, beside)
	}
}
