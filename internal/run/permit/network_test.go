//go:build unix

package permit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/run/egress"
	"github.com/bashrisk/bashrisk/internal/run/permit"
	"github.com/bashrisk/bashrisk/rules"
)

// reach returns the network of a command, and which of three hosts it can open a tunnel to; or else the error.
func (w *world) reach(command, hosts string) string {
	w.Helper()
	checker, err := analyzer.New(rules.All()...)
	w.must(err)
	g := &guard.Guard{
		Checker: checker, Store: state.Store{Dir: w.home + "/state"}, UserFile: w.home + "/policy.toml", ManagedFile: w.home + "/managed.toml",
	}
	argv := []string{"sh", "-c", command}
	h, err := g.DecideRun(w.Context(), argv, "")
	w.must(err)
	r := &permit.Request{
		Argv: argv, Program: "/bin/sh", Layout: h.Layout, Policies: h.Policies, Result: h.Result, Flags: w.flags, Floor: h.Floor,
	}
	for host := range strings.FieldsSeq(hosts) {
		rule, err := permit.HostFlag(host)
		w.must(err)
		r.Hosts = append(r.Hosts, rule)
	}
	p, err := permit.New(r)
	if err != nil {
		return "error: " + strings.ReplaceAll(err.Error(), w.home, "~")
	}
	got := p.Network.String()
	for _, name := range []string{"a", "b", "c"} {
		if p.Proxy != nil && p.Proxy.Check(egress.Target{Host: name + ".test", Port: 443}, egress.AnyMethod) == nil {
			got += " " + name
		}
	}
	return got
}

func TestWhoCanOpenAHost(t *testing.T) {
	lists := func(network string, names ...string) string {
		text := fmt.Sprintf("run.network = %q\n[network.domains]\n", network)
		for _, name := range names {
			text += fmt.Sprintf("'%s.test' = ['*']\n", name)
		}
		return text
	}
	const upload, refused = "curl -T db/a.sql https://c.test", "error: the managed policy ~/managed.toml does not allow "
	for name, c := range map[string]struct{ managed, user, project, net, hosts, command, want string }{
		"the flag":                    {hosts: "a.test b.test:443 c.test:80", want: "private a b"},
		"the flag, not the list":      {user: lists("domains", "a"), hosts: "b.test", want: "private b"},
		"the flag under all":          {user: lists("all"), hosts: "b.test", want: "private b"},
		"the flag with loopback":      {net: "loopback", hosts: "b.test", want: "loopback b"},
		"the flag with all":           {net: "all", hosts: "b.test", want: "error: --allow-host names the only hosts"},
		"the flag and an approval":    {hosts: "a.test", command: upload, want: "private a"},
		"the list":                    {user: lists("domains", "a", "b"), want: "private a b"},
		"the list by flag":            {user: lists("private", "a"), project: lists("domains", "b"), net: "domains", want: "private a"},
		"the list and an approval":    {user: lists("domains", "a"), project: lists("domains"), command: upload, want: "private a c"},
		"a list alone":                {user: "network.domains = { 'a.test' = ['*'] }", want: "private"},
		"a list with methods":         {user: lists("domains", "a") + "'b.test' = ['GET']", want: "private a"},
		"a project alone":             {project: lists("domains", "a"), want: "private"},
		"a project adds nothing":      {user: lists("domains", "a"), project: lists("all", "b"), want: "private a"},
		"a project takes away":        {user: lists("domains", "a", "b"), project: "network.domains = { 'b.test' = [] }", want: "private a"},
		"a project narrows all":       {user: lists("all"), project: lists("domains", "b"), want: "private b"},
		"a project says loopback":     {user: lists("domains", "a"), project: lists("loopback"), want: "private"},
		"the floor's list":            {managed: lists("domains", "a"), user: lists("all", "b"), command: upload, want: "private a"},
		"the floor is private":        {managed: lists("private"), user: lists("domains", "a"), want: "private"},
		"the floor is loopback":       {managed: lists("loopback"), user: lists("domains", "a"), want: "private"},
		"the floor allows the flag":   {managed: lists("domains", "a", "b"), hosts: "a.test", want: "private a"},
		"the floor refuses the flag":  {managed: lists("domains", "a"), hosts: "*.test", want: refused + "--allow-host *.test"},
		"the floor wraps":             {managed: "run.wrap = true", hosts: "a.test", want: refused + "--allow-host a.test"},
		"the floor refuses loopback":  {managed: lists("domains", "a"), net: "loopback", want: refused + "--net"},
		"the floor refuses the list":  {managed: lists("loopback"), net: "domains", want: refused + "--net"},
		"the floor allows everything": {managed: lists("all"), user: lists("domains", "b"), want: "private b"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			for file, text := range map[string]string{"managed.toml": c.managed, "policy.toml": c.user, "project/.bashrisk.toml": c.project} {
				if text != "" {
					w.write(text, file)
				}
			}
			if c.net != "" {
				w.must(w.flags.Network.UnmarshalText([]byte(c.net)))
			}
			got := w.reach("frobnicate; "+c.command, c.hosts)
			if got != c.want && (!strings.HasPrefix(c.want, "error") || !strings.HasPrefix(got, c.want)) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestOnlyTheUsersOwnFilesNameTheirProxy(t *testing.T) {
	w := newWorld(t)
	w.write("run.network = 'domains'", "policy.toml")
	w.write("https-proxy=http://dev:secret@npm.test:3128\nnoproxy=a.test\n", ".npmrc")
	w.write("proxy=http://project.test\n", "project/.npmrc")
	w.write("[http]\nproxy = git.test\n", ".gitconfig")
	const ofNpm = "http://dev:secret@npm.test:3128"
	for command, want := range map[string]egress.Upstream{
		"npm install": {HTTP: ofNpm, HTTPS: ofNpm, Except: "a.test"}, "git fetch": {HTTP: "git.test", HTTPS: "git.test"}, "frobnicate": {},
	} {
		proxy := w.permit(command).Proxy
		if proxy.Own != want {
			t.Errorf("%s: got %+v, want %+v", command, proxy.Own, want)
		}
		set := proxy.Variables(8, func(name string) string { return map[string]string{"GIT_CONFIG_COUNT": "1"}[name] })
		if set["GIT_CONFIG_COUNT"] != "2" || set["GIT_CONFIG_KEY_1"] != "http.proxy" || set["GIT_CONFIG_VALUE_1"] != "http://127.0.0.1:8" {
			t.Errorf("%s: got %v", command, set)
		}
	}
}

func TestOnlyGoGetsItsLoopbackRegistryWithoutTheProxy(t *testing.T) {
	w := newWorld(t)
	t.Setenv("GOPROXY", "http://localhost:3000")
	t.Setenv("npm_config_registry", "http://127.0.0.1:4873")
	if got := fmt.Sprint(w.permit("npm install && go mod download").Proxy.Relayed()); got != "[127.0.0.1:3000]" {
		t.Errorf("got %s", got)
	}
}
