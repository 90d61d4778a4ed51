package glob_test

import (
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct{ pattern, matches, differs string }{
		{"", "", "a"},
		{"a*", "a/b", "ba"},
		{"*.tar.*", "a.tar.tar.gz", "a.tar"},
		{"?é", "éé", "é"},
		{"[a-c]x", "bx", "dx"},
		{"[!0-9]", "a", "7"},
		{"[]a]", "]", "b"},
		{"[a-]", "-", "b"},
		{"[[:digit:][:upper:]]", "Q", "q"},
		{"[a", "[a", "a"},
		{`\*`, "*", "a"},
		{"@(a|b).c", "b.c", "ab.c"},
		{"!(src|d*)", "notes", "docs"},
		{"a?(b)c", "ac", "abbc"},
		{"+(a|@(b|c))", "acb", ""},
		{"*([0-9]).log", "12.log", "a.log"},
		{"@(a", "@(a", "a"},
	} {
		if !glob.Match(c.pattern, c.matches) || glob.Match(c.pattern, c.differs) {
			t.Errorf("%q should match %q and not %q", c.pattern, c.matches, c.differs)
		}
	}
}

func TestMatchPath(t *testing.T) {
	for _, c := range []struct {
		pattern, path string
		dotglob, want bool
	}{
		{"/*/bin", "/usr/bin", false, true},
		{"/*", "/usr/bin", false, false},
		{"/a/*", "/a/.git", false, false},
		{"/a/*", "/a/.git", true, true},
		{"/a/.*", "/a/.git", false, true},
	} {
		if got := glob.MatchPath(c.pattern, c.path, c.dotglob); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestQuotedTextMatchesItself(t *testing.T) {
	const text = `a*b?[c]\d`
	if quoted := glob.Quote(text); !glob.Match(quoted, text) || glob.Match(quoted, `axb?[c]\d`) || glob.Unquote(quoted) != text {
		t.Errorf("got %q", quoted)
	}
}
