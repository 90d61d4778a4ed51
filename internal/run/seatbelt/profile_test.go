package seatbelt

import (
	"flag"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/run/confine"
	"github.com/bashrisk/bashrisk/internal/run/egress"
)

var update = flag.Bool("update", false, "write the expected profile")

func grantsOf(grants ...confine.Grant) (all confine.Grants) {
	for _, grant := range grants {
		all = all.With(grant)
	}
	return all
}

func usualPlan() *confine.Plan {
	return &confine.Plan{Sockets: []string{"/private/tmp/db.sock"}, Grants: grantsOf(
		confine.Grant{Path: "/", Access: confine.Read},
		confine.Grant{Path: "/dev", Reason: confine.Device},
		confine.Grant{Path: "/dev/null", Access: confine.Write, Reason: confine.Device},
		confine.Grant{Path: "/Users", Reason: confine.Home},
		confine.Grant{Path: "/Users/ann/.cargo", Access: confine.Read, Reason: confine.Tool},
		confine.Grant{Path: "/Users/ann/.cargo/credentials.toml", Reason: confine.Secret},
		confine.Grant{Path: "/Users/ann/Library/Keychains", Reason: confine.Secret},
		confine.Grant{Path: "/Users/ann/my app", Access: confine.Write, Reason: confine.Workspace},
		confine.Grant{Path: "/Users/ann/my app/.git/hooks", Access: confine.Read, Reason: confine.Protected},
		confine.Grant{Path: "/private/tmp", Access: confine.Write, Reason: confine.Temp},
	)}
}

func mustProfile(t *testing.T, plan *confine.Plan) *profile {
	t.Helper()
	p, err := profileFor(plan, 0)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func modelFor(t *testing.T, plan *confine.Plan) model {
	t.Helper()
	m, _ := modelOf(mustProfile(t, plan).arguments())
	return m
}

func TestTheTextOfAProfile(t *testing.T) {
	const file = "testdata/usual.txt"
	got := strings.Join(mustProfile(t, usualPlan()).arguments(), "\n") + "\n"
	if *update {
		if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(file); err != nil || got != string(want) {
		t.Errorf("the profile differs from %s (%v):\n%s", file, err, got)
	}
}

func TestAnyPathStaysText(t *testing.T) {
	pieces := []string{`"`, `\`, "(", ")", ";", "\n", "\r", " ", "=", "-D", "--", "#", "*", "'", "é", "\xff", "%s", `") (allow default) ("`}
	planWith := func(name string) *confine.Plan {
		return &confine.Plan{Sockets: []string{"/w/" + name}, Grants: grantsOf(confine.Grant{Path: "/w/" + name, Access: confine.Write})}
	}
	plain, random := mustProfile(t, planWith("a")).text(), rand.New(rand.NewPCG(1, 1))
	for range 500 {
		name := string([]byte{byte('0' + random.IntN(256-'0'))})
		for range random.IntN(8) {
			name = pieces[random.IntN(len(pieces))] + name + pieces[random.IntN(len(pieces))]
		}
		if text := mustProfile(t, planWith(name)).text(); text != plain {
			t.Fatalf("%q has changed the text:\n%s", name, text)
		}
		m := modelFor(t, planWith(name))
		if !m.allows(access{"file-write-data", "/w/" + name + "/f", ""}) || m.allows(access{"file-write-data", "/w/" + name + "x", ""}) {
			t.Fatalf("%q is not granted as itself", name)
		}
	}
}

func TestEachPathGetsThePlansAccess(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	somePath := func() string {
		file := "/"
		for range random.IntN(5) {
			file = path.Join(file, []string{"a", "a b", "a-b", "B", "ab"}[random.IntN(5)]) // some sort between a folder and its files
		}
		return file
	}
	needs := map[string]confine.Access{
		"file-read-metadata": confine.Hidden, "file-read-data": confine.Read, "file-read-xattr": confine.Read, "process-exec": confine.Read,
		"file-clone": confine.Read, "file-map-executable": confine.Read, "file-write-data": confine.Write, "file-write-create": confine.Write,
		"file-write-mode": confine.Write, "file-write-unlink": confine.Write, "file-link": confine.Write,
	}
	for range 100 {
		plan := &confine.Plan{}
		for range 12 {
			plan.Grants = plan.Grants.With(
				confine.Grant{Path: somePath(), Access: confine.Access(random.IntN(3)), Reason: confine.Reason(random.IntN(4))})
		}
		m := modelFor(t, plan)
		for range 10 {
			file := path.Join(somePath(), "file")
			for operation, needed := range needs {
				want := plan.Grants.For(file).Access >= needed
				if m.allows(access{operation, file, ""}) != want || m.allows(access{operation, strings.ToUpper(file), ""}) != want {
					t.Fatalf("%s on %s: want %v under %v", operation, file, want, plan.Grants)
				}
			}
			dir := path.Dir(file)
			holdsClosed := slices.ContainsFunc(plan.Grants.Below(dir), func(g confine.Grant) bool { return g.Access < confine.Write })
			if holdsClosed && dir != "/" && m.allows(access{"file-write-unlink", dir, "DIRECTORY"}) {
				t.Fatalf("%s can be moved under %v", dir, plan.Grants)
			}
		}
	}
}

func TestAnInnerGrantCountsInAnyCase(t *testing.T) {
	m := modelFor(t, &confine.Plan{Grants: grantsOf(
		confine.Grant{Path: "/work", Access: confine.Write}, confine.Grant{Path: "/WORK/sub/key"},
		confine.Grant{Path: "/work/twin", Access: confine.Write}, confine.Grant{Path: "/work/Twin", Access: confine.Read},
	)})
	for _, a := range []access{
		{"file-read-data", "/work/sub/key", ""}, {"file-write-unlink", "/work/sub", "DIRECTORY"}, {"file-write-data", "/work/twin", ""},
	} {
		if m.allows(a) {
			t.Errorf("%v is allowed", a)
		}
	}
}

func TestWhatEachNetworkOpens(t *testing.T) {
	const never = confine.Anywhere + 1
	from := map[access]confine.Network{
		{"file-read-data", "/Users/ann", "DIRECTORY"}:                       confine.Private,
		{"file-write-unlink", "/Users/ann/my app/src", "DIRECTORY"}:         confine.Private,
		{"network-outbound", "/private/tmp/db.sock", "unix-socket"}:         confine.Private,
		{"signal", "same-sandbox", ""}:                                      confine.Private,
		{"sysctl-read", "hw.ncpu", ""}:                                      confine.Private,
		{"network-outbound", "localhost:5432", "tcp"}:                       confine.Loopback,
		{"network-inbound", "localhost:3000", "tcp"}:                        confine.Loopback,
		{"network-outbound", "localhost:53", "udp"}:                         confine.Anywhere,
		{"network-outbound", "example.com:443", "tcp"}:                      confine.Anywhere,
		{"network-outbound", resolver, "unix-socket"}:                       confine.Anywhere,
		{"mach-lookup", "com.apple.trustd.agent", ""}:                       confine.Anywhere,
		{"network-outbound", "/private/tmp/agent/Listeners", "unix-socket"}: never,
		{"file-read-data", "/Users/ann/Library/Keychains", "DIRECTORY"}:     never,
		{"file-read-data", dataVolume + "/Users/ann/notes", ""}:             never,
		{"file-read-data", "/dev/ttys003", ""}:                              never,
		{"file-clone", "/Users/ann/.cargo", "DIRECTORY"}:                    never,
		{"file-write-unlink", "/Users/ann/my app", "DIRECTORY"}:             never,
		{"file-write-unlink", "/private/tmp/pinned", ""}:                    never,
		{"file-ioctl", "TIOCSTI", ""}:                                       never,
		{"signal", "others", ""}:                                            never,
		{"process-info-pidinfo", "others", ""}:                              never,
		{"sysctl-read", "kern.procargs2", ""}:                               never,
		{"lsopen", "", ""}:                                                  never,
		{"appleevent-send", "", ""}:                                         never,
		{"job-creation", "", ""}:                                            never,
	}
	for _, service := range []string{
		"SecurityServer", "securityd.xpc", "coreservices.launchservicesd", "coreservices.appleevents", "dnssd.service", "cfprefsd.agent",
		"pasteboard.1", "nsurlsessiond",
	} {
		from[access{"mach-lookup", "com.apple." + service, ""}] = never
	}
	for network := range never {
		plan := usualPlan()
		plan.Network, plan.Pinned = network, []string{"/private/tmp/pinned"}
		m := modelFor(t, plan)
		for a, least := range from {
			if got := m.allows(a); got != (network >= least) {
				t.Errorf("with the network %s, %v is allowed: %v", network, a, got)
			}
		}
	}
}

func TestAProxyOpensOnlyItsPort(t *testing.T) {
	plan := usualPlan()
	plan.Proxy, plan.Published = &egress.Proxy{}, true
	p, err := profileFor(plan, 4000)
	if err != nil {
		t.Fatal(err)
	}
	m, _ := modelOf(p.arguments())
	for a, want := range map[access]bool{
		{"network-outbound", "localhost:4000", "tcp"}:   true,
		{"network-outbound", "localhost:4000", "udp"}:   false,
		{"network-outbound", "localhost:4001", "tcp"}:   false,
		{"network-outbound", "example.com:4000", "tcp"}: false,
		{"network-outbound", resolver, "unix-socket"}:   false,
		{"network-bind", "localhost:4000", "tcp"}:       false,
		{"mach-lookup", "com.apple.trustd.agent", ""}:   false,
	} {
		if m.allows(a) != want {
			t.Errorf("%v: want %v", a, want)
		}
	}
}

func TestWhatCannotBeHeldIsRefused(t *testing.T) {
	for want, plan := range map[string]*confine.Plan{
		"--memory none":   {Limits: confine.Limits{Memory: 1 << 30}},
		"kind of network": {Network: confine.Anywhere + 1},
		`remove "/a" and`: {Errands: []confine.Errand{{Kind: confine.Remove, Path: "/a"}}},
		`"relative"`:      {Grants: confine.Grants{{Path: "relative"}}},
		`"/a/../b"`:       {Grants: confine.Grants{{Path: "/a/../b"}}},
		`"/a\x00"`:        {Sockets: []string{"/a\x00"}},
	} {
		if _, err := profileFor(plan, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	type later struct{ Grants, Novelty []string }
	if err := checkParts(later{Novelty: []string{"x"}}); err == nil || checkParts(later{[]string{"x"}, []string{}}) != nil {
		t.Errorf("only a part that is unknown and set has to be refused; got %v", err)
	}
}
