package effect_test

import (
	"slices"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

func literal(text string) effect.Part { return effect.Part{Kind: effect.Literal, Text: text} }
func glob(text string) effect.Part    { return effect.Part{Kind: effect.Glob, Text: text} }

var unknown, picked = effect.Part{Kind: effect.UnknownValue}, effect.Part{Kind: effect.Picked}

func TestPlaces(t *testing.T) {
	for _, c := range []struct {
		parts      []effect.Part
		folder     string
		holds, not []string
	}{
		{[]effect.Part{literal("/a/$id/[x]*…@(y)")}, "/a/$id/[x]*…@(y)", []string{"/a/$id/[x]*…@(y)"}, []string{"/a/$id/x…y", "/a"}},
		{[]effect.Part{literal("/a/[id]/"), glob("*")}, "/a/[id]", []string{"/a/[id]/b"}, []string{"/a/i/b", "/a/[id]/.b", "/a/[id]/b/c"}},
		{[]effect.Part{literal("/a/"), glob("!(keep|*.md)")}, "/a", []string{"/a/b", "/a/keeper"}, []string{"/a/keep", "/a/b.md"}},
		{
			[]effect.Part{literal("/a/"), glob("**"), literal("/"), glob("*.db")}, "/a",
			[]string{"/a/b.db", "/a/.c/d/.e.db"}, []string{"/b.db", "/a/b"},
		},
		{[]effect.Part{literal("/a/"), glob("**")}, "/a", []string{"/a/.b/c"}, []string{"/a", "/ab"}},
		{[]effect.Part{literal("/a/"), picked}, "/a", []string{"/a/b", "/a/.b/c"}, []string{"/a", "/b/c"}},
		{[]effect.Part{literal("/a/x"), unknown, literal(".log")}, "/a", []string{"/a/x.log", "/a/xy/z.log"}, []string{"/a/y.log", "/a/xy"}},
		{[]effect.Part{unknown, literal("/lib")}, "", []string{"/usr/lib"}, []string{"/usr"}},
		{[]effect.Part{literal("/")}, "/", []string{"/"}, []string{"/a"}},
		{nil, "", nil, []string{"", "/"}},
	} {
		place := effect.PlaceOf(c.parts...)
		if got := place.Parts(); !slices.Equal(got, c.parts) || place.Folder() != c.folder {
			t.Errorf("%v has the parts %v and the folder %q", c.parts, got, place.Folder())
		}
		for _, file := range slices.Concat(c.holds, c.not) {
			if got := place.Holds(file); got != slices.Contains(c.holds, file) {
				t.Errorf("%v holds %q: got %v", c.parts, file, got)
			}
		}
	}
}

// Callers of Judge, and the sandbox, build targets from a path alone.
func TestATargetWithOnlyAPathHasAPlace(t *testing.T) {
	one := effect.Target{Path: "/a/*", Recursive: true}
	if one.Holds("/a/b") || !one.Holds("/a/*/b") || one.At(effect.Exactly("/a/*")) != one {
		t.Errorf("%v is not taken literally", one.Place().Parts())
	}
	if many := (effect.Target{Path: "/a/*", Many: true}); !many.Holds("/a/b") || many.Holds("/a/b/c") {
		t.Errorf("%v is not taken for a glob", many.Place().Parts())
	}
}
