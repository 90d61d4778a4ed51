package registry

import (
	"slices"
	"strings"
	"testing"
)

func TestListsAreSortedAndNormalised(t *testing.T) {
	for _, r := range []Registry{NPM, PyPI, Crates, Go} {
		popular, known := r.lists()
		for _, list := range []string{popular, known} {
			names := strings.Fields(list)
			if !slices.IsSorted(names) {
				t.Errorf("%s: a list is out of order", r)
			}
			for _, name := range names {
				if meant, slip := r.Meant(name); slip || !holds(list, name) || r.Parse(name).Name != name {
					t.Errorf("%s: %q reads as %q, and as a slip for %q", r, name, r.Parse(name).Name, meant)
				}
			}
		}
	}
}

func TestParse(t *testing.T) {
	for _, c := range []struct {
		registry               Registry
		operand, name, address string
	}{
		{NPM, "@types/node@^20", "@types/node", ""},
		{NPM, "old@npm:@a/b@1", "@a/b", ""},
		{NPM, "a@~1.2", "a", ""},
		{NPM, "a@workspace:*", "", ""},
		{NPM, "../a", "", ""},
		{NPM, "dist/a-1.tgz", "", ""},
		{NPM, "me/a#main", "", "github:me/a#main"},
		{NPM, "a@https://a.test/a.tgz", "a", "https://a.test/a.tgz"},
		{NPM, "git+ssh://git@a.test/a", "", "git+ssh://git@a.test/a"},
		{NPM, "git@a.test:me/a", "", "git@a.test:me/a"},
		{PyPI, "Ruamel.YAML[jinja2]>=0.17; python_version<'4'", "ruamel-yaml", ""},
		{PyPI, "a @ git+https://a.test/a@v1", "a", "git+https://a.test/a@v1"},
		{PyPI, "ruff@latest", "ruff", ""},
		{PyPI, ".[dev]", "", ""},
		{PyPI, "a-1-py3-none-any.whl", "", ""},
		{Crates, "Serde_JSON@1", "serde-json", ""},
		{Go, "a.test/B/cmd/...@v1", "a.test/B/cmd", ""},
		{Go, "./...", "", ""},
		{Conda, "conda-forge::numpy=1", "numpy", ""},
		{System, "jq:amd64=1.6", "jq", ""},
	} {
		if got := c.registry.Parse(c.operand); got != (Request{c.name, c.address}) {
			t.Errorf("%s %s: got %+v", c.registry, c.operand, got)
		}
	}
}

func TestMeant(t *testing.T) {
	for _, c := range []struct {
		registry    Registry
		name, meant string
	}{
		{NPM, "lodahs", "lodash"}, {NPM, "expres", "express"}, {NPM, "axioss", "axios"}, {NPM, "l0dash", "lodash"},
		{NPM, "crossenv", "cross-env"}, {NPM, "react_dom", "react-dom"}, {NPM, "types-node", "@types/node"},
		{NPM, "client-s3", "@aws-sdk/client-s3"}, {NPM, "@angulr/core", "@angular/core"},
		{NPM, "preact", ""}, {NPM, "color", ""}, {NPM, "vuex", ""}, {NPM, "@me/lodahs", ""}, {NPM, "@types/nod", ""}, {NPM, "mysql3", ""},
		{PyPI, "reqeusts", "requests"}, {PyPI, "colourama", "colorama"}, {PyPI, "jeilyfish", "jellyfish"},
		{PyPI, "scapy", ""}, {PyPI, "boto", ""}, {PyPI, "psycopg", ""},
		{Crates, "rustdecimal", "rust-decimal"}, {Crates, "tokoi", "tokio"}, {Crates, "sha1", ""},
		{Go, "github.com/siruspen/logrus/hooks", "github.com/sirupsen/logrus"}, {Go, "githib.com/spf13/cobra", "github.com/spf13/cobra"},
		{Go, "github.com/Sirupsen/logrus", ""}, {Go, "github.com/tidwall/sjson", ""}, {Go, "gopkg.in/yaml.v4", ""},
		{Gem, "lodahs", ""},
	} {
		if got, _ := c.registry.Meant(c.name); got != c.meant {
			t.Errorf("%s %s: got %q, want %q", c.registry, c.name, got, c.meant)
		}
	}
}
