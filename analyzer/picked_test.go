package analyzer_test

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/inode"
)

var listingTime = time.Date(2030, 6, 15, 12, 0, 0, 0, time.UTC)

func agedFiles(isLinux bool) analyzer.Context {
	const day = 24 * time.Hour
	disk := fstest.MapFS{"etc/passwd": {Data: []byte("root:x:0:0::/root:/bin/sh\ndev:x:1000:1000::/home/dev:/bin/sh\n")}}
	if isLinux {
		disk["usr/lib/os-release"] = &fstest.MapFile{}
	}
	for i, file := range []struct {
		name, text string
		age        time.Duration
		mode       fs.FileMode
		user       uint32
	}{
		{"logs/a.log", "error\n", 40 * day, 0o644, 1000},
		{"logs/b.log", strings.Repeat("fine\n", 500), 10*day + time.Hour, 0o600, 1000},
		{"logs/c.log", "", 8*day - time.Minute, 0o644, 0},
		{"logs/d.log", "an Error\n", time.Hour, 0o755, 77},
		{"docs/my plan.txt", "plan", day / 2, 0o644, 1000},
		{"docs/Read.txt", "read", day / 4, 0o644, 1000},
		{"docs/old/x.txt", "x", 3 * day / 2, 0o644, 1000},
		{"list", "logs/b.log\nlogs/gone\n", day, 0o644, 1000},
		{"links/docs", "../docs/old", day, fs.ModeSymlink | 0o777, 1000},
		{"links/broken", "nowhere", day, fs.ModeSymlink | 0o777, 1000},
		{"node_modules/p/notes.md", "p", day, 0o644, 1000},
	} {
		at := listingTime.Add(-file.age)
		disk[path.Join("home/dev/project", file.name)] = &fstest.MapFile{
			Data: []byte(file.text), Mode: file.mode, ModTime: at,
			Sys: inode.Inode{Number: uint64(100 + i), Links: 1, User: file.user, Accessed: at, Changed: at},
		}
	}
	context := project
	context.Disk, context.Now, context.ListsFiles = disk, listingTime, true
	return context
}

// changedFiles returns the paths in the project that a command may change, without "logs/" and ".log".
func changedFiles(command string, context analyzer.Context) string {
	var names []string
	for _, e := range checker.Check(command, context).Effects {
		for _, file := range e.Files {
			if name, isLiteral := file.Literal(); e.Kind != effect.Read && isLiteral {
				names = append(names, strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(name, "/home/dev/project/"), "logs/"), ".log"))
			} else if e.Kind != effect.Read {
				names = append(names, "?")
			}
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ",")
}

func expectFiles(t *testing.T, context analyzer.Context, cases map[string]string) {
	t.Helper()
	for command, want := range cases {
		if got := changedFiles(command, context); got != want {
			t.Errorf("%s\n got %s\nwant %s", command, got, want)
		}
	}
}

func TestFindDecidesItsTestsFromTheDisk(t *testing.T) {
	cases := map[string]string{
		"find docs/old | xargs rm -f":                                    "docs/old/x.txt",
		"find links -xtype l -delete":                                    "links/broken",
		"find links -lname '*old' -delete":                               "links/docs",
		"find -L links -name '*.txt' -delete":                            "docs/old/x.txt",
		"find links -follow -type l -delete":                             "links/broken",
		"find links -name '*.txt' -delete":                               "",
		"find . -name '*.md' -delete":                                    "node_modules/p/notes.md",
		"find docs -name x.txt -execdir mv {} y \\;":                     "docs/old/x.txt,docs/old/y",
		"find docs -name x.txt -execdir mv {} {}.1 \\;":                  "docs/old/x.txt,docs/old/x.txt.1",
		"find logs -name 'a*' -ok rm {} \\;":                             "a",
		"find logs -name 'a*' -ok rm {} \\; </dev/null":                  "",
		"find docs -name 'x*' -printf '%h/z\\n' | xargs mkdir":           "docs/old/z",
		"cd docs; find ../docs -name 'x*' -printf '%P\\0' | xargs -0 rm": "docs/old/x.txt",
		"find logs -name 'a*' -printf '%f\\n' | xargs touch":             "a",
		"cd logs; find . -name a*.log -delete":                           "a",
	}
	for tests, want := range map[string]string{
		"-mtime +30": "a", "-mtime 10": "b", "-mtime -2": "d", "! -mtime +9": "c,d", "-mmin -120": "d", "-mmin +120": "a,b,c", "-ctime +30": "a",
		"-daystart -mtime 0": "d", "-atime +9": "a,b", "-newer logs/b.log": "c,d", "! -newermt 2030-06-01": "a", "-newermt '2 days ago'": "d",
		"-size +2k": "b", "-size -1k": "c", "-size 1": "a,d", "-size 6c": "a", "-empty": "c",
		"-perm 600": "b", "-perm -044": "a,c,d", "-perm /111": "d", "-perm -u+x,g+r": "d", "-perm u=rw": "b", "-executable": "d",
		"-user root": "c", "! -user dev": "c,d", "-uid +100": "a,b", "-nouser": "d",
		"-inum 101": "b", "-links +1": "", "-samefile logs/c.log": "c",
		`-regex '.*/\(a\|b\)\.log'`: "a,b", `-iregex '.*/A+.LOG'`: "a",
		"-regex a.log": "", "-regextype posix-extended -regex '.*/(c|d){1}.log'": "c,d",
	} {
		cases["find logs -type f "+tests+" -delete"] = want
	}
	expectFiles(t, agedFiles(true), cases)
}

func TestFindKeepsWhatItCannotRuleOut(t *testing.T) {
	const all = "a,b,c,d"
	expectFiles(t, agedFiles(true), map[string]string{
		"find logs -type f -mtime +7 -delete":                          "a,b,c", // c is a minute short
		"find logs -type f -mtime -8 -delete":                          "c,d",
		"find logs -type f -atime -2 -delete":                          all,
		"find logs -type f -user ann -delete":                          all,
		"find logs -type f -mtime +1w -delete":                         all,
		`find logs -type f -regex '.*\(g\)\1' -delete`:                 all,
		"TZ=Asia/Tokyo find logs -type f -daystart -mtime 0 -delete":   all,
		"frobnicate; find logs -type f -size +1M -delete":              all,
		"touch logs/a.log; find logs -type f -mmin -5 -delete":         all,
		"echo more >> logs/c.log; find logs -type f -size +1M -delete": "c",
		"find logs -type f -exec true {} \\; -size +1M -delete":        all,
		"find logs -type f -name '*.log' -print -quit | xargs rm":      all,
		"find logs -type f $tests -mtime +30 -print0 | xargs -0 rm -f": "a,b,c,d",
		"find logs -type f -xattrname x -delete":                       all,
	})
	expectFiles(t, agedFiles(false), map[string]string{
		"find logs -type f -mtime +10 -delete":       "a,b",
		"find logs -type f -size -1k -delete":        "a,c,d",
		`find logs -regex '.*/\(a\|b\).log' -delete`: "a,b,c,d,logs",
	})
	timeless := agedFiles(true)
	timeless.Now = time.Time{}
	expectFiles(t, timeless, map[string]string{
		"find logs -type f -mtime +30 -delete": all, "find logs -type f -newer logs/c.log -delete": "d",
	})
}

func TestFindRefusesAWrongExpression(t *testing.T) {
	expectFiles(t, agedFiles(true), map[string]string{
		"find logs -type f -exec rm {}":           "",
		"find logs -tpye f -delete":               "",
		"find logs -type file -delete":            "",
		`find logs \( -type f -delete`:            "",
		"find logs -type f -o -o -delete":         "",
		"cd logs; find . -name *.log -delete":     "",
		"find logs -name 'a*' -exec rm {} \\; x":  "",
		`find logs -name 'a*' -exec rm {} "$end"`: "?,a",
	})
}

func TestListingsPassThroughFilters(t *testing.T) {
	cases := map[string]string{}
	for names, want := range map[string]string{
		"ls -t | tail -n +3": "a,b", "ls -tr | head -n -3": "a", "ls -1r | head -1": "d", "ls -S | head -n 1": "b", "ls | tac | tail -1": "a",
		"ls -t *.log | awk 'NR>3'": "a", "ls -t | sed 1,2d": "a,b", "ls -t | sed -n 2p": "c", "ls a* c* | tail -1": "c",
		"ls | grep -v '^[ab]'": "c,d", "ls | grep -iE 'A|B'": "a,b", "ls | grep -F .l | egrep -x 'c.log'": "c",
		"ls | sort -r | uniq | head -2":          "c,d",
		"find . -type f | xargs ls -t | head -1": "d", "find . -type f | sort | head -1": "a", "find . -type f | head -1": "a,b,c,d",
		"find . -type f -printf '%T@ %p\\n' | sort -n | head -2 | cut -d' ' -f2-": "a,b",
		"ls | grep a | sed s/a/b/": "b", "ls | grep a | tr a c": "c", "find . -name 'b*' | awk -F/ '{print $NF}'": "b",
		"find . -name 'b*' | xargs -n1 basename": "b", `ls | sed 's/.*/"&"/' | grep d`: "d",
		"grep -l error *": "a", "grep -rli error .": "a,d", "grep -L fine *.log": "a,c,d", "find . -type f | xargs grep -l fine": "b",
		"grep -rl r --include='d*' .": "d",
		// What is not followed leaves every name.
		"ls | shuf | head -1": "a,b,c,d", "ls -X | head -1": "a,b,c,d", `ls | grep '\(a\)\1'`: "a,b,c,d", "ls | grep -A1 a": "a,b,c,d",
		"sleep 9; ls | tail -n +9": "a,b,c,d", `ls | while read -r f; do echo "$f" | head -1; done`: "a,b,c,d",
		`all=$(ls); echo $all | grep a`: "a,b,c,d", "ls | xargs echo | grep a": "a,b,c,d",
	} {
		cases["cd logs; "+names+" | xargs rm"] = want
	}
	cases["find docs -type f -print0 | grep -z ' ' | xargs -0 rm"] = "docs/my plan.txt"
	cases[`find docs -type f | grep plan | tr '\n' '\0' | xargs -0 rm`] = "docs/my plan.txt"
	cases["mkdir out; ls logs | grep b | sed 's,^,logs/,' | cpio -pd out"] = "out,out/logs,out/logs/b"
	cases["ls logs | grep b | sed 's,^,logs/,' | tar -cf t --remove-files -T -"] = "b,t"
	cases["cat list | xargs rm; rm $(cat list); while read f; do rm $f; done < list; grep b list | xargs rm"] = "b"
	cases["find docs -name '*.txt' | xargs zip -9 all.zip"] = "all.zip"
	cases["cd docs; ls -p | grep -v / | xargs -d '\\n' rm"] = "docs/Read.txt,docs/my plan.txt"
	cases["cd docs; ls | head -1 | xargs -I% rm -r %"] = "docs/Read.txt,docs/my plan.txt,docs/old,docs/old/x.txt"
	cases["cd docs; LC_ALL=C ls | head -1 | xargs rm -r"] = "docs/Read.txt"
	expectFiles(t, agedFiles(true), cases)
}

func TestRenamesNameTheirDestinations(t *testing.T) {
	const moved = "docs/old/x.md,docs/old/x.txt"
	expectFiles(t, agedFiles(true), map[string]string{
		`find docs -name 'x*' | while read f; do mv "$f" "${f%.txt}.md"; done`:                        moved,
		`find docs -name 'x*' -print0 | while IFS= read -r -d '' f; do mv "$f" "${f/txt/md}"; done`:   moved,
		`for f in $(find docs -name 'x*'); do mv $f "$(dirname "$f")/$(basename "$f" .txt).md"; done`: moved,
		`for f in $(find docs -name 'x*'); do d=${f%/*} n=${f##*/}; mv "$f" "$d/${n%.*}.md"; done`:    moved,
		`find docs -name 'x*' -exec sh -c 'mv "$1" "${1%.txt}.md"' _ {} \;`:                           moved,
		`find docs -name 'x*' -exec sh -c 'for f; do mv "$f" "${f%.txt}.md"; done' _ {} +`:            moved,
		`find docs -name 'x*' | xargs -I{} sh -c 'mv {} "$(echo {} | sed "s/txt$/md/")"'`:             moved,
		`find docs -name 'x*' | xargs -n1 sh -c 'mv "$0" "${0%txt}md"'`:                               moved,
		`find docs -name 'x*' | parallel mv {} {.}.md`:                                                moved,
		`for f in docs/old/*; do mv "$f" "$(echo "$f" | sed 's/\.txt/.md/')"; done`:                   moved,
		`find docs -name 'x*' | while read f; do (cd "$(dirname "$f")" && mv x.txt x.md); done`:       moved,
		`ls logs | while read f; do mv "logs/$f" "logs/${f^}"; done`:                                  "A,B,C,D,a,b,c,d",
		"IFS=$'\\n'; for f in $(find docs -name 'my*'); do mv \"$f\" \"${f// /_}\"; done":             "docs/my plan.txt,docs/my_plan.txt",
		`for f in $(find docs -name 'my*'); do rm "$f"; done`:                                         "",
		`cd logs; rm $(ls | grep a | sed 's/a/[bc]/')`:                                                "b,c",
	})
}

func TestAListingWithoutNamesLeavesTheTextAroundIt(t *testing.T) {
	const folder = "docs/old,docs/old/x.txt"
	expectFiles(t, agedFiles(true), map[string]string{
		`rm -r docs/old/$(ls logs | grep z)`:                              folder,
		`name=$(find logs -name z); rm -r "docs/old/$name"`:               folder,
		`rm -r "docs/old/$(ls logs | grep a | shuf -n1)"`:                 folder,
		`rm -r "docs/old/$(echo a | sed s/a//)"`:                          folder,
		`ls logs | grep z | { read name; rm -r "docs/old/$name"; }`:       "docs/old/x.txt",
		`ls logs | grep z | while read name; do rm -r "docs/$name"; done`: "",
		`ls logs | grep z | xargs -I% rm -r docs/%`:                       "",
		`for name in $(ls logs | grep z); do rm -r "docs/$name"; done`:    "",
		`cd "$(ls | grep z)"; rm -r /home/dev/project/docs/old`:           folder,
		`rm -r "docs/$(ls docs | grep old)"`:                              folder,
	})
}

func TestAListingPlacesWhatAFilterHasMade(t *testing.T) {
	context := agedFiles(true)
	context.ListsFiles = false
	for command, want := range map[string]string{
		"find logs -name 'a*' -printf '%h/b.log\\0' | xargs -0 rm":       "logs/b.log",
		"ls logs | grep a | sed 's,.*,/etc/passwd,' | xargs -d '\\n' rm": "/etc/passwd",
		"ls logs | grep a | sed 's,^,logs/,' | xargs -d '\\n' rm -r":     "$(sed)",
		"sleep 9; find logs -printf '%h\\0' | xargs -0 rm":               "$(find)",
	} {
		var targets []string
		for _, e := range checker.Check(command, context).Effects {
			if e.Kind == effect.Delete {
				targets = append(targets, e.Target.String())
			}
		}
		if got := strings.Join(targets, ","); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func TestAVerdictGoesByWhatAListingFinds(t *testing.T) {
	context := agedFiles(true)
	disk := context.Disk.(fstest.MapFS)
	for _, file := range []string{
		"project/.git/HEAD", "project/.git/objects/pack/p.idx", "project/.git/refs/.DS_Store", "project/.git/index.lock", "project/.env.bak",
		"notes/a.txt", "notes/sub/b.txt", "shelf/a.log",
	} {
		disk[path.Join("home/dev", file)] = &fstest.MapFile{Data: []byte("KEY=value\n"), Mode: 0o644, ModTime: listingTime}
	}
	disk["home/dev/project/notes"] = &fstest.MapFile{Data: []byte("list\n../notes/a.txt\n")}
	context.ListsFiles = false
	for command, want := range map[string]string{
		"find ~/notes -name '*.txt' -delete":                                         "outside-workspace",
		"find ~/notes -name '*.tmp' -delete":                                         "",
		"find ~/notes -name '*.tmp' | xargs rm -rf":                                  "",
		"grep -rl absent ~/notes | xargs sed -i s/a/b/":                              "",
		"find docs ~/notes -name b.txt -delete":                                      "outside-workspace",
		"find docs ~/notes -name b.txt | sort | xargs rm":                            "outside-workspace",
		"cp logs/[bc].log ~/shelf":                                                   "",
		"cp logs/*.log ~/shelf":                                                      "outside-workspace",
		"find ~/notes | xargs rm -f":                                                 "outside-workspace",
		"find . -type d -delete":                                                     "",
		"find . ! -type d -delete":                                                   "wipe-workspace",
		`find "" -delete`:                                                            "",
		"find ~/notes -name '*.tmp' -exec bzip2 {} +":                                "",
		"find logs -type f | sed 's/.*/mv & &.old/' | sh":                            "",
		"find logs -name 'a*' | sed 's,.*,mv & /srv,' | sh":                          "outside-workspace",
		"./build; find logs -type f | sed 's/.*/mv & &.old/' | sh":                   "dynamic-code",
		"find ~/notes -type x -delete":                                               "outside-workspace",
		"xargs rm < list":                                                            "",
		"cat list | xargs mv -t docs":                                                "",
		"xargs rm < notes":                                                           "outside-workspace",
		"./build; xargs rm < list":                                                   "unknown-target",
		"xargs rm < .env.bak":                                                        "unknown-target",
		"find . -type f | grep -v '^./.e' | xargs bzip2":                             "wipe-workspace",
		"find . -maxdepth 1 -name '.*' -type f -exec gzip {} +":                      "overwrite-secret",
		"find . -type f -exec rename s/zz/y/ {} +":                                   "",
		"gzip -d /etc":                                                               "",
		"mkdir -p /etc":                                                              "",
		"mkdir -p /etc/new":                                                          "outside-workspace",
		"find ~/notes -name '*.tmp' | while read -r f; do rm -- \"$f\"; done":        "",
		"find ~/notes -name '*.txt' | while read -r f; do rm -- \"$f\"; done":        "outside-workspace",
		"find logs -type f -printf 'mv %p %p.1\\n' | while read l; do eval $l; done": "",
		"find ~/notes -type d -exec chmod 700 {} +":                                  "loosen-permissions",
		"find ~/notes -mtime -0 -name '*.txt' -delete":                               "outside-workspace",
		"find ~/gone -name '*.tmp' -delete":                                          "outside-workspace",
		"touch ~/notes/x.tmp; find ~/notes -name '*.tmp' -delete":                    "outside-workspace",
		"./build; find ~/notes -name '*.tmp' -delete":                                "outside-workspace",
		"sleep 60; find ~/notes -name '*.tmp' -delete":                               "outside-workspace",
		"watch find ~/notes -name x.tmp -delete":                                     "outside-workspace",
		"while :; do find ~/notes -name '*.tmp' -delete; done":                       "outside-workspace",
		"ssh host.test find /home/dev/notes -name x.tmp -delete":                     "outside-workspace",
		"find ~/notes -name '*.tmp' -exec rm -r ~/shelf \\;":                         "outside-workspace",
		`rm -r ~/shelf/"$(find ~/notes -name '*.tmp')"`:                              "outside-workspace",
		"find logs -name 'b*' -exec cp {} ~/shelf \\;":                               "",
		"find logs -name 'a*' -exec cp {} ~/shelf \\;":                               "outside-workspace",
		"find ~/notes -type f -exec chmod 600 {} +":                                  "",
		"find ~/notes -type f -exec chmod 666 {} +":                                  "loosen-permissions",
		"find . -type f ! -name '.e*' -exec sed -i s/a/b/ {} +":                      "wipe-workspace",
		"find . -type f ! -name '.e*' ! -path './.git/*' -exec sed -i s/a/b/ {} +":   "",
		"find . -name '*.idx' -delete":                                               "wipe-workspace",
		"find . -name .DS_Store -delete":                                             "",
		"find . -name '*.lock' -delete":                                              "",
		"find . -name '*.bak' -delete":                                               "overwrite-secret",
	} {
		var stops []string
		for _, f := range checker.Check(command, context).Findings {
			if f.Verdict() != analyzer.Allow && f.Rule.Class == analyzer.Action {
				stops = append(stops, f.Rule.ID)
			}
		}
		if got := strings.Join(slices.Compact(stops), ","); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestAFileThatIsNotThereIsNotRead(t *testing.T) {
	for command, want := range map[string]bool{
		"cat list": true, "cat gone": false, "cp list gone; cat gone": true, "./build; cat gone": true, "cat ~/.ssh/id_rsa": true,
		"until cat gone; do :; done": true,
	} {
		isRead := func(e effect.Effect) bool { return e.Kind == effect.Read && e.Program == "cat" }
		if got := slices.ContainsFunc(checker.Check(command, agedFiles(true)).Effects, isRead); got != want {
			t.Errorf("%s: reads is %v", command, got)
		}
	}
}

func TestFilesThatGoToOneNameReplaceEachOther(t *testing.T) {
	for command, want := range map[string]bool{
		`find logs -type f -exec cp {} all \;`: true, `find logs -type f -exec cp {} docs/old \;`: false,
		`find logs -name 'a*' -exec cp {} all \;`: false, `find logs -type f -exec cp -n {} all \;`: false,
	} {
		replaces := func(e effect.Effect) bool { return e.Kind == effect.Write && !e.Target.Many && e.Target.Name == "all" }
		if got := slices.ContainsFunc(checker.Check(command, agedFiles(true)).Effects, replaces); got != want {
			t.Errorf("%s: replaces is %v", command, got)
		}
	}
}

func TestAnEmptyListingExcusesOnlyWhatDoesNotRun(t *testing.T) {
	context := agedFiles(true)
	context.ListsFiles = false
	context.Disk.(fstest.MapFS)["home/dev/notes/b.txt"] = &fstest.MapFile{Data: []byte("b")}
	for _, command := range []string{
		`old=$(ls ~ | grep zz); for d in "$old"; do rm -rf ~/"$d"; done`,
		`git clean -fdx $(find . -name '*.orig')`,
		`find . -name '*.tmp' | xargs git checkout -f`,
		`cd ~/notes; find $(find . -type d -name cache) -delete`,
		`cd ~/notes; a=($(find . -name zz)); find "${a[@]}" -delete`,
		`cd ~/notes; shopt -s nullglob; find zz* -delete`,
		`while read -r x; do [ -d ~/notes/"$x" ] && break; done < <(ls ~/notes | grep old); rm -rf ~/notes/"$x"`,
		`x=$(find . -name zz -exec echo {} \;); rm -rf ~/notes/"$x"`,
		`cp list $(find . -name zz) ~/notes/b.txt`,
		`find ~/notes -name zz | xargs rm ~/notes/b.txt`,
		`x=$(ls | grep zz); find . -name zz | xargs rm -rf ~/notes/"$x"`,
		`ls | sed 's/^/rm -rf /' | sh`,
	} {
		if checker.Check(command, context).Verdict == analyzer.Allow {
			t.Errorf("%s is allowed", command)
		}
	}
}
