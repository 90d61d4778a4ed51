package world

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
)

type realGit struct{}

func (realGit) Output(dir string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	output, err := cmd.Output()
	return string(output), err
}

// mixedRepository has a file in each state, at names that git could take for patterns. It returns every path in it.
func mixedRepository(t *testing.T) (root string, paths []string) {
	t.Helper()
	root = t.TempDir()
	write := func(content, names string) {
		for name := range strings.FieldsSeq(names) {
			file := filepath.Join(root, name)
			if os.MkdirAll(filepath.Dir(file), 0o755) != nil || os.WriteFile(file, []byte(content), 0o644) != nil {
				t.Fatal("cannot write", file)
			}
		}
	}
	git := func(commands ...string) {
		for _, command := range commands {
			if _, err := (realGit{}).Output(root, strings.Fields(command)...); err != nil {
				t.Fatal(command, err)
			}
		}
	}
	write("old", "a/same a/edited a/staged a/hidden a/dropped a.b/same [id]/edited i/same :x/edited *a/same out/kept sub/inner")
	git("init", "-C sub init", "-C sub add .", "-C sub commit -m start", "add .", "commit -m start")
	write("out/\nskip/\n*.log\n!keep.log\n", ".gitignore")
	write("newer", "a/edited a/staged a/hidden a/added [id]/edited :x/edited sub/inner")
	write("new", "a/new a/x.log a/keep.log out/made out/deep/made skip/deep/made new/deep/file new/skip/made new/x.log logs/x.log nested/file")
	git("add a/staged a/added", "update-index --assume-unchanged a/hidden", "rm --cached a/dropped", "-C nested init")
	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if paths = append(paths, glob.Quote(file)); err == nil && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return root, paths[1:]
}

func TestAPartialViewAnswersAsTheWholeOne(t *testing.T) {
	root, paths := mixedRepository(t)
	newStatus := func() *status { return (&Base{Disk: os.DirFS("/"), Git: realGit{}}).statusOf(root) }
	answers := func(s *status, file string) []any {
		c, _ := s.changeAt(file)
		return []any{c, strings.Join(s.trackedWithin(file), " "), s.isIgnored(file), s.isSubmodule(file), s.head, s.err}
	}
	whole, random := newStatus(), rand.New(rand.NewPCG(1, 0))
	whole.whole()
	for i, first := range paths {
		part := newStatus()
		seen := part.viewOf(slices.Concat([]string{first}, []string{paths[random.IntN(len(paths))]}[:i%2])...)
		for _, file := range paths {
			if seen.scope.holds(file) && !reflect.DeepEqual(answers(part, file), answers(whole, file)) {
				t.Errorf("%s in %q: got %v, want %v", file, seen.scope, answers(part, file), answers(whole, file))
			}
		}
		if len(part.views) != 1 || seen.scope.holds(root) || part.err != nil {
			t.Errorf("%s took %d views, the first of %q: %v", first, len(part.views), seen.scope, part.err)
		}
	}
}

func TestManyPathsMakeAShortScope(t *testing.T) {
	var paths []string
	for i := range 10 * maxScope {
		paths = append(paths, "/w/src/"+strconv.Itoa(i)+"/file")
	}
	got := (&status{root: "/w"}).scopeAround(append(paths, "/w/app/build/a/b", "/elsewhere"))
	if want := (scope{"/w/src", "/w/app/build"}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
