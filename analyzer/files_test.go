package analyzer_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/corpus"
)

const projectDir = "home/dev/project"

func listingContext() (analyzer.Context, fstest.MapFS) {
	disk := fstest.MapFS{"tmp": {Mode: fs.ModeDir | 0o777}, projectDir + "/empty": {Mode: fs.ModeDir | 0o755}}
	const names = ".git/HEAD .git/refs/x a.txt b.txt src/m.c src/lib/n.c src/lib/n.h out/m.c out/old node_modules/p/i.js"
	for name := range strings.FieldsSeq(names) {
		disk[path.Join(projectDir, name)] = &fstest.MapFile{Data: []byte(name + "\n2\n3\n"), Mode: 0o644}
	}
	disk[projectDir+"/link"] = &fstest.MapFile{Data: []byte("src/lib"), Mode: fs.ModeSymlink | 0o777}
	context := project
	context.Disk, context.ListsFiles = disk, true
	return context, disk
}

// listed spells the files of a result: a sign for the kind, and the path from the project.
func listed(result *analyzer.Result, withReads bool) string {
	signs := map[effect.Kind]string{
		effect.Delete: "-", effect.Move: "<", effect.Discard: "!", effect.Chmod: "%", effect.Chown: "%", effect.Read: "?",
	}
	var all []string
	for _, e := range result.Effects {
		if e.Kind == effect.Read && !withReads {
			continue
		}
		for _, file := range e.Files {
			text := ""
			for _, part := range file.Parts() {
				text += map[effect.PartKind]string{effect.UnknownValue: "$", effect.Picked: "…"}[part.Kind] + part.Text
			}
			all = append(all, signs[e.Kind]+strings.TrimPrefix(text, "/"+projectDir+"/"))
		}
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " ")
}

func testListed(t *testing.T, context analyzer.Context, cases map[string]string) {
	t.Helper()
	for command, want := range cases {
		want = strings.Join(slices.Sorted(strings.FieldsSeq(want)), " ")
		if got := listed(checker.Check(command, context), strings.HasPrefix(command, ": reads;")); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", command, got, want)
		}
	}
}

func TestFilesOfBasicCommands(t *testing.T) {
	context, _ := listingContext()
	testListed(t, context, map[string]string{
		"rm -rf node_modules absent":                          "-node_modules -node_modules/p -node_modules/p/i.js",
		"rm src; rmdir src; mkdir -p src; mv -n a.txt b.txt":  "",
		"rm *.txt link/n.h":                                   "-a.txt -b.txt -src/lib/n.h",
		"rm link; rmdir empty":                                "-link -empty",
		"rm -r link/":                                         "-src/lib/n.c -src/lib/n.h",
		"rm absent && rm a.txt; cp a.txt c || rm b.txt":       "c",
		"for i in {1..40}; do [ $i = 37 ] && touch f$i; done": "f37",
		"rm -rf .git":                                         "-.git",
		"echo > .git/refs/y":                                  ".git",
		"mv src/lib new":                                      "<src/lib <src/lib/n.c <src/lib/n.h new new/n.c new/n.h",
		"mv *.txt out":                                        "<a.txt <b.txt out/a.txt out/b.txt",
		"cp -r src/. out":                                     "out/m.c out/lib out/lib/n.c out/lib/n.h",
		"cp -n src/m.c a.txt out":                             "out/a.txt",
		"mkdir -p src/x/y; touch a.txt c":                     "src/x src/x/y a.txt c",
		"echo >> a.txt; echo > absent/x; echo > src":          "a.txt",
		"mkdir d; touch d/f; rm -r d":                         "d d/f -d -d/f",
		"chmod -R u+w link; chown dev a.txt absent":           "%src/lib %src/lib/n.c %src/lib/n.h %a.txt",
		"find src -name '*.c' -delete":                        "-src/m.c -src/lib/n.c",
		"find src -name '*.c' -exec chmod 600 {} +":           "%src/m.c %src/lib/n.c",
		`for f in *.txt; do mv "$f" "${f%.txt}.md"; done`:     "<a.txt <b.txt a.md b.md",
		`echo > "log-$(date +%s).txt"`:                        "log-$.txt",
		`rm "$(frobnicate)"`:                                  "-$",
		"frobnicate; rm -f absent":                            "-absent",
		"git add a.txt":                                       ".git",
		": reads; grep -r x src; cat a.txt absent":            "?src/m.c ?src/lib/n.c ?src/lib/n.h ?a.txt",
	})
}

func TestFilesThatTheMachineDecides(t *testing.T) {
	context, disk := listingContext()
	context.Withheld = map[string]bool{"HIDDEN": false}
	disk[projectDir+"/list"] = &fstest.MapFile{Data: []byte("a.txt\nout/old\n")}
	disk[projectDir+"/tidy.sh"] = &fstest.MapFile{Data: []byte("#!/bin/sh\nrm -r out\n"), Mode: 0o755}
	testListed(t, context, map[string]string{
		"./tidy.sh":          "-out -out/m.c -out/old",
		"touch c; ./tidy.sh": "c -out -out/m.c -out/old",
		"sh tidy.sh":         "-out -out/m.c -out/old",
		". ./tidy.sh":        "-out -out/m.c -out/old",
		"xargs rm < list":    "-a.txt -out/old",
		`while read -r f; do cp "$f" empty; done < list`: "empty/a.txt empty/old",
		`frobnicate; rm "$(head -1 list)"`:               "-$",
		`rm -r "src/$unset/lib"; touch "${unset:-c}"`:    "-src/lib -src/lib/n.c -src/lib/n.h c",
		`touch "$HIDDEN.x" "$RANDOM.y"`:                  "$.x $.y",
		"shopt -s nullglob; cd absent*/ && touch c":      "/home/dev/c",
		"tar cf *.txt": "a.txt",
	})
}

func TestALongListEndsWithItsTarget(t *testing.T) {
	context, _ := listingContext()
	command := "mkdir d; touch d/a d/b"
	for i := range 14 {
		command += fmt.Sprintf("; cp -r d e; mv e d/%d", i)
	}
	files := checker.Check(command+"; rm -r d/*", context).Effects
	last := files[len(files)-1]
	if len(last.Files) > 20_000 || !slices.Contains(last.Files, last.Target.Place()) {
		t.Errorf("%s lists %d paths, without its target", last.Target, len(last.Files))
	}
}

func TestListingFilesChangesNothingElse(t *testing.T) {
	cases, err := corpus.BuiltIn()
	if err != nil {
		t.Fatal(err)
	}
	context, _ := listingContext()
	context.Git = &brokenGit{}
	plain := context
	plain.ListsFiles = false
	paths := 0
	gist := func(result *analyzer.Result) (text string, effects []effect.Effect) {
		for _, e := range result.Effects {
			paths += len(e.Files)
			e.Files, e.Stake = nil, nil
			effects = append(effects, e)
		}
		for _, f := range result.Findings {
			text += fmt.Sprintln(f.Rule.ID, f.Span, f.Score, f.Message)
		}
		return fmt.Sprint(text, result.Verdict, result.Assumptions), effects
	}
	for _, c := range cases {
		before := paths
		want, wantEffects := gist(checker.Check(c.Command, plain))
		if paths > before {
			t.Errorf("%s: files are listed unasked", c.Command)
		}
		if got, effects := gist(checker.Check(c.Command, context)); got != want || !reflect.DeepEqual(effects, wantEffects) {
			t.Errorf("%s\n got: %s\nwant: %s", c.Command, got, want)
		}
	}
	if paths == 0 {
		t.Error("no case lists a file")
	}
}

func TestFilesOfCopies(t *testing.T) {
	context, disk := listingContext()
	disk[projectDir+"/out/m.c"].ModTime = time.Unix(100, 0)
	testListed(t, context, map[string]string{
		"cp -b a.txt b.txt; mv --backup=numbered src/m.c out":  "b.txt b.txt~ <src/m.c out/m.c out/m.c.~1~",
		"cp -u src/m.c a.txt out":                              "out/a.txt",
		"cp --parents src/lib/*.c out":                         "out/src out/src/lib out/src/lib/n.c",
		"cp -a src/lib/. out":                                  "out out/n.c out/n.h",
		"rsync -r -f '-! */' src/ new":                         "new new/lib",
		"find src -name '*.h' | rsync -a --files-from=- . new": "new new/src new/src/lib new/src/lib/n.h",
		"cp *.txt": "b.txt",
		"install -D a.txt x/y/z; install a.txt out":                              "x x/y x/y/z out/a.txt",
		"ln -s ../a.txt out; ln -s x b.txt":                                      "out/a.txt",
		"mkdir -p x/y; rmdir -p x/y":                                             "x x/y -x -x/y",
		"sed -i.bak s/a/b/ *.txt":                                                "a.txt b.txt a.txt.bak b.txt.bak",
		"perl -pi.old -e s/a/b/ a.txt":                                           "a.txt a.txt.old",
		"sort -o c a.txt; tee d < a.txt":                                         "c d",
		"mktemp aXXX.txt":                                                        "a[0-9A-Za-z][0-9A-Za-z][0-9A-Za-z].txt",
		"rsync -a src/ new":                                                      "new new/m.c new/lib new/lib/n.c new/lib/n.h",
		"rsync -au --delete --exclude '*.h' src/ out":                            "out -out/old out/lib out/lib/n.c",
		"rsync -am --include=*/ --include=*.h --exclude=* . out":                 "out out/src out/src/lib out/src/lib/n.h",
		"rsync -a --exclude /lib src/ new; rsync -an src other; rsync src other": "new new/m.c",
		"rsync -R --remove-source-files src/m.c out":                             "<src/m.c out/src out/src/m.c",
		"find src -name '*.h' | cpio -pd new":                                    "new new/src new/src/lib new/src/lib/n.h",
	})
}

func TestFilesOfRenamesAndPieces(t *testing.T) {
	context, _ := listingContext()
	testListed(t, context, map[string]string{
		`rename 's/(a)\.txt$/\U$1\E.md/' *`:        "<a.txt A.md",
		"rename 'y/a-z/A-Z/; s/T/x/g' b.txt":       "<b.txt B.xXx",
		"rename s/a/b/ a.txt":                      "",
		"rename .txt .md a.txt src/m.c":            "<a.txt a.md",
		"gzip -r src/lib; gzip -k *":               "src/lib/n.c src/lib/n.h src/lib/n.c.gz src/lib/n.h.gz a.txt.gz b.txt.gz",
		"gunzip a.txt; touch c.gz; gzip c.gz":      "c.gz",
		"split -l 2 a.txt; split -d -n 2 b.txt p.": "xaa xab p.00 p.01",
		"split -2 a.txt":                           "xaa xab",
		"frobnicate | split -a 1 - p":              "p[a-z]",
		"csplit a.txt /2/":                         "xx00 xx01",
		"printf '%s\\n' '--- a/a.txt' '+++ b/a.txt' '@@ -1 +1 @@' '--- /dev/null' '+++ b/x/y' '@@ -0,0 +1 @@' | patch -p1": "a.txt x x/y",
	})
}

func TestFilesOfArchives(t *testing.T) {
	context, disk := listingContext()
	long := "d/" + strings.Repeat("n", 120)
	for name, format := range map[string]tar.Format{"gnu.tgz": tar.FormatGNU, "pax.tgz": tar.FormatPAX} {
		var data bytes.Buffer
		packed := gzip.NewWriter(&data)
		archive := tar.NewWriter(packed)
		for _, member := range []string{long, "d/e/f"} {
			err := archive.WriteHeader(&tar.Header{Name: member, Size: 600, Format: format})
			if _, writeErr := archive.Write(make([]byte, 600)); err != nil || writeErr != nil {
				t.Fatal(err, writeErr)
			}
		}
		if err := errors.Join(archive.Close(), packed.Close()); err != nil {
			t.Fatal(err)
		}
		disk[path.Join(projectDir, name)] = &fstest.MapFile{Data: data.Bytes()}
	}
	disk[projectDir+"/cut.tgz"] = &fstest.MapFile{Data: disk[projectDir+"/gnu.tgz"].Data[:60]}
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	if err := errors.Join(archive.AddFS(fstest.MapFS{"d/a": {}, "b.txt": {}}), archive.Close()); err != nil {
		t.Fatal(err)
	}
	disk[projectDir+"/a.zip"] = &fstest.MapFile{Data: data.Bytes()}
	testListed(t, context, map[string]string{
		"tar xf gnu.tgz":                                 "d d/e d/e/f " + long,
		"zcat pax.tgz | tar x --exclude e":               "d " + long,
		"tar xf pax.tgz -C out --strip-components 1 d/e": "out/e out/e/f",
		"tar xf gnu.tgz -C absent":                       "",
		"tar xf cut.tgz":                                 "…",
		"tar c -C src lib | (cd out && tar x)":           "out/lib out/lib/n.c out/lib/n.h",
		"tar czf s.tgz src/m.c; tar xf s.tgz -C empty":   "s.tgz empty/src empty/src/m.c",
		"zip -r n src/lib; unzip n.zip -d empty":         "n.zip empty/src empty/src/lib empty/src/lib/n.c empty/src/lib/n.h",
		"unzip -n a.zip":                                 "d d/a",
		"unzip -j a.zip -x b.txt -d new":                 "new new/a",
	})
}

func TestAProgramIsLookedForAlongPath(t *testing.T) {
	context, disk := listingContext()
	disk["opt/bin/tool"], disk["tmp/tool"] = &fstest.MapFile{Mode: 0o755}, &fstest.MapFile{Mode: 0o755}
	context.Env = map[string]string{"PATH": "/tmp:/usr/bin:/opt/bin"}
	testListed(t, context, map[string]string{`rm "$(command -v tool)"`: "-/opt/bin/tool", "rm $(which tool)": "-/opt/bin/tool"})
}
