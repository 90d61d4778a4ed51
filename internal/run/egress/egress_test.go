package egress_test

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/internal/run/egress"
)

func TestParseRule(t *testing.T) {
	for text, want := range map[string]string{
		"Example.COM.": "example.com", "a.test:8080": "a.test:8080", "*.a.test": "*.a.test", "::1": "::1", "[::1]": "::1",
		"[0::1]:80": "[::1]:80", "[::ffff:127.0.0.1]:80": "127.0.0.1:80",
		"": "neither", "a..test": "neither", "a b.test": "neither", "a.test,b.test": "neither", "127.1": "neither", "[a.test]": "neither",
		"a\x1b.test": "neither", ":80": "neither", "a.test:": "port", "a.test:0": "port", "a.test:65536": "port",
		"https://a.test": "scheme", "git@a.test": "user",
	} {
		rule, err := egress.ParseRule(text, "")
		if (err == nil && rule.String() != want) || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %v and %v, want %s", text, rule, err, want)
		}
	}
}

func TestAGlobOfAddressesOpensNoName(t *testing.T) {
	rule, err := egress.ParseRule("127.0.*", "")
	for host, want := range map[string]bool{"127.0.0.7": true, "127.1.0.7": false, "127.0.example.com": false} {
		if got := (egress.List{rule}).Covers(egress.Target{Host: host, Port: 80}); got != want || err != nil {
			t.Errorf("%s: got %v, %v", host, got, err)
		}
	}
}

// The addresses here are only compared. Nothing connects to them.
func TestOnlyAPublicAddressNeedsNoListing(t *testing.T) {
	named := egress.Rule{Target: egress.Target{Host: "a.test"}, Methods: []string{egress.AnyMethod}}
	target := egress.Target{Host: "a.test", Port: 443}
	for kind, addresses := range map[string]string{
		"public":     "192.0.2.1 172.32.0.1 2001:db8::1 64:ff9b::192.0.2.1",
		"loopback":   "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1",
		"private":    "10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 0.0.0.0 0.1.1.1 :: fd00::1 224.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::",
		"link-local": "169.254.1.1 fe80::1 fe80::1%lo ::ffff:169.254.1.1",
	} {
		for text := range strings.FieldsSeq(addresses) {
			address := netip.MustParseAddr(text)
			check := func(limits []egress.Limit, rules ...egress.Rule) error {
				return (&egress.Access{Rules: rules, Limits: limits}).CheckAddress(target, "GET", address)
			}
			if err := check(nil, named); (err == nil) != (kind == "public") || (err != nil && !strings.Contains(err.Error(), kind)) {
				t.Errorf("%s is %s: got %v", text, kind, err)
			}
			listed, inward := named, named
			listed.Host, inward.Inward = address.Unmap().WithZone("").String(), true
			if err := check(nil, named, listed); err != nil {
				t.Errorf("%s is listed: got %v", text, err)
			}
			if err := check(nil, inward); (err != nil) != (kind == "link-local") {
				t.Errorf("%s is a registry's: got %v", text, err)
			}
			if err := check([]egress.Limit{{Rules: egress.List{named}, Managed: true}}, named, listed); (err == nil) != (kind == "public") {
				t.Errorf("%s is not in the managed list: got %v", text, err)
			}
		}
	}
}

func TestTheAdviceKeepsWhatTheFlagWouldReplace(t *testing.T) {
	open := egress.List{{Target: egress.Target{Host: "a.test", Port: 443}, Methods: []string{egress.AnyMethod}}}
	for want, access := range map[string]egress.Access{
		"; allow it with --allow-host b.test:80":                                   {Rules: open},
		"; allow it with --allow-host b.test:80 --allow-host a.test:443":           {Rules: open, Source: egress.Defaults},
		"; allow it with --allow-host b.test:80, or network.domains in the policy": {Rules: open, Source: egress.Domains},
		"; the managed policy does not allow it":                                   {Limits: []egress.Limit{{Rules: open, Managed: true}}},
	} {
		if err := access.Check(egress.Target{Host: "b.test", Port: 80}, "GET"); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
