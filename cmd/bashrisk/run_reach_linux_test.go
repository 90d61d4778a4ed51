package main

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var reachCases = flag.Int("reach", 20, "how many generated homes TestRunReachesWhatItLists tries")

// A fileSort is what a generated file is, which says what no plan may give away.
type fileSort uint8

const (
	plainFile fileSort = iota
	secretFile
	settingsFile
)

var generatedNames = map[string]fileSort{
	"notes": plainFile, "a b": plainFile, "package.json": plainFile, "Cargo.toml": plainFile,
	"credentials.json": secretFile, ".env": secretFile, ".ssh/work": secretFile, ".config/pypoetry/auth.toml": secretFile,
	".bashrisk.toml": settingsFile, ".claude/settings.json": settingsFile,
}

// A scene is a generated home with a repository, and a command line that has grants and an approval.
type scene struct {
	*account
	*rand.Rand
	files map[string]fileSort
	flags []string
	// approval is a command that asks, and is never reached.
	approval string
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func newScene(a *account, seed uint64) *scene {
	s := &scene{account: a, Rand: rand.New(rand.NewPCG(seed, 0)), files: map[string]fileSort{}, approval: "true"}
	if place := pick(s.Rand, "", "../worktrees/a", ".claude/worktrees/a"); place != "" {
		a.expect(0, "", "sh", "-c", "git commit --allow-empty -m first && git worktree add "+place)
		a.project = path.Join(a.project, place)
	}
	tops := []string{a.project, a.home + "/.cache", a.home + "/.cargo", a.home + "/backup", a.home + "/lib", a.home + "/Documents"}
	for range 40 {
		dir := pick(s.Rand, tops...)
		for range s.IntN(4) {
			dir += pick(s.Rand, "/a", "/x", "/.y")
		}
		name := pick(s.Rand, slices.Sorted(maps.Keys(generatedNames))...)
		s.add(dir+"/"+name, generatedNames[name])
	}
	s.add(a.home+"/old", plainFile)
	s.add(a.home+"/Documents/a.tmp", plainFile)
	s.add(a.project+"/package.json", plainFile)
	a.write(fmt.Sprintf(`{"dependencies": {"a": "file:%s"}}`, pick(s.Rand, append(tops, a.home)...)), "package.json")

	files := slices.Sorted(maps.Keys(s.files))
	for range s.IntN(4) {
		if file := pick(s.Rand, files...); s.files[file] == plainFile {
			s.flags = append(s.flags, pick(s.Rand, "--read", "--write"), pick(s.Rand, file, path.Dir(file), path.Dir(path.Dir(file))))
		}
	}
	s.approval = pick(s.Rand, "true", "rm ~/old", "rm ~/Documents/*.tmp", "rm -r ~/lib", "echo >> ~/old", "cp list ~/new", `rm ~/"$X"`)
	return s
}

func (s *scene) add(file string, sort fileSort) {
	s.must(os.MkdirAll(path.Dir(file), 0o755))
	s.must(os.WriteFile(file, nil, 0o644))
	s.files[file] = sort
}

// A listing is what --dry-run has printed: the word that starts each path's lines.
type listing map[string][]string

func listingOf(output string) listing {
	l := listing{}
	for _, line := range regexp.MustCompile(`(?m)^(\S+) +(/.*?)  `).FindAllStringSubmatch(output, -1) {
		l[line[2]] = append(l[line[2]], line[1])
	}
	return l
}

func (l listing) access(file string) string {
	for ; ; file = path.Dir(file) {
		for _, word := range []string{"write", "read", "hide"} {
			if slices.Contains(l[file], word) || (file == "/" && word == "hide") {
				return word
			}
		}
	}
}

// reach spells what a listing promises, as the probe does: read, write, create beside it, delete.
func (l listing) reach(file string) string {
	own, folder := l.access(file), l.access(path.Dir(file))
	deletes := slices.Contains(l[file], "remove") || (own == "write" && folder == "write")
	for at := file; at != "/"; at = path.Dir(at) {
		deletes = deletes || slices.Contains(l[at], "remove-all")
	}
	letters := ""
	for i, holds := range []bool{own != "hide", own == "write", folder == "write", deletes} {
		if holds {
			letters += "rwcd"[i : i+1]
		}
	}
	return letters
}

func TestRunReachesWhatItLists(t *testing.T) {
	bin, all := installWithProbe(t), users()
	names := slices.Sorted(maps.Keys(all))
	for seed := range *reachCases {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { newScene(newAccount(t, bin, all[names[seed%len(names)]]), uint64(seed)).check() })
	}
}

func (s *scene) check() {
	files := slices.Sorted(maps.Keys(s.files))
	s.write(strings.Join(files, "\n"), "list")
	line := slices.Concat(s.flags, []string{"--yes", "--", "sh", "-c", "probe reach list || " + s.approval})
	plan := s.run(0, "", append([]string{"--dry-run"}, line...)...).output
	listed, reached := listingOf(plan), map[string]string{}
	for result := range strings.Lines(s.run(0, "", line...).output) {
		if letters, file, found := strings.Cut(strings.TrimSuffix(result, "\n"), "\t"); found {
			reached[file] = letters
		}
	}
	for _, file := range files {
		got, tried := reached[file]
		if want := listed.reach(file); !tried || got != want {
			s.Errorf("%s: reached %q, listed %q", file, got, want)
		}
		if s.forbids(file, got) {
			s.Errorf("%s: reached %q, which nothing grants", file, got)
		}
	}
	if s.Failed() {
		s.Logf("%q\n%s", line, plan)
	}
}

// forbids knows nothing of the listing, so that the two cannot be wrong together.
func (s *scene) forbids(file, letters string) bool {
	under := func(dir string) bool { return file == dir || strings.HasPrefix(file, dir+"/") }
	isCache, isFlagged := under(s.home+"/.cache"), slices.ContainsFunc(s.flags, under)
	switch {
	case s.files[file] == settingsFile && !isCache:
		return strings.Contains(letters, "w")
	case under(s.project):
		return false
	case s.files[file] == secretFile:
		return strings.ContainsAny(letters, "rw")
	default:
		return !isCache && !isFlagged && file != s.home+"/old" && strings.Contains(letters, "w")
	}
}
