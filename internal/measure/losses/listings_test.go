package losses

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/measuretest"
	"github.com/bashrisk/bashrisk/internal/measure/session"
)

const listedTree = `mkdir -p /tmp/tree/{logs/old,src/lib,empty,node_modules/p} && cd /tmp/tree
n=0
for file in a.log B.log 'c d.txt' .hidden a-1.txt a_2.txt logs/{x,y}.log logs/old/z.log.gz src/main.c \
	src/lib/{u.c,u.h} node_modules/p/i.js; do
	seq $((n * n * 9)) > "$file"
	chmod "$(echo 644 600 755 664 4750 | cut -d' ' -f$((n % 5 + 1)))" "$file"
	touch -d "$((n * 17 + 3)) hours ago" "$file"
	n=$((n + 1))
done
ln a.log src/twin; ln -s ../logs src/up; ln -s gone broken; ln -s a.log short; ln -s .. logs/loop`

var (
	findTests = []string{
		"-type f", "-type d", "-type l", "-xtype l", "-xtype f", "-name '*.log'", "-iname 'b*'", "-path '*/lib/*'", "-empty", "-mtime +2",
		"-mtime -3", "-mtime 1", "-mmin +2000", "-mmin -1500", "-ctime +1", "-daystart -mtime +3", "-newer a-1.txt", "-newermt '4 days ago'",
		"-size +1k", "-size -2", "-size 1k", "-size -100c", "-perm 644", "-perm -g+w", "-perm /o+x,u+s", "-perm u=rw", "-executable",
		"-user dev", "-group root", "-nouser", "-links +1", "-samefile a.log", `-regex '.*\.\(c\|h\)'`, `-iregex '.*/[a-c]+\.LOG'`,
		"-lname '..*'", "-name logs -prune",
	}
	nameSources = []string{
		"ls", "ls -A", "ls -t", "ls -tr", "ls -Sp", "ls -d */*", "ls -t *.log *.txt", "ls -r -d .h* s*", "grep -rl 100 .", "grep -rLx 9 src logs",
		"grep -l '^2.$' *.txt logs/*.log", "find . -type f -print0 | xargs -0 ls -t", `find src -printf '%h\n'`, `find . -printf '%P\n'`,
		`find . -type f -printf '%T@ %p\n' | sort -rn | cut -d' ' -f2-`,
	}
	nameFilters = []string{
		"cat", "head -3", "head -n -2", "tail -n +3", "tail -2", "tac", "sort", "sort -ru", "uniq", "grep -v log", `grep -iE '^(\./)?[ab]'`,
		"grep -w u", "sed 1,2d", `sed 's/\.c$/.h/'`, `sed -E 's|/[^/]+$||'`, "sed -n '/txt/p'", "awk 'NR>2'", "cut -d/ -f1-2", "tr B a",
		`xargs -rd '\n' dirname`, `while read -r f; do echo "${f%/*}"; done`,
	}
)

func drawListing(r *rand.Rand) string {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	test := func() string { return pick("", "", "! ") + pick(findTests...) }
	if r.IntN(2) == 0 {
		roots := pick(".", "src logs", "src/up", "*", "", "logs/", "a.log")
		depth := pick("", "", "", " -maxdepth 1", " -mindepth 2", " -maxdepth 0", " -depth", " -xdev")
		tests := pick("", test(), test()+" "+test(), test()+" -o "+test(), `\( `+test()+" -o "+test()+` \) `+test(), test()+" , "+test())
		return "find " + pick("", "", "-L ", "-H ") + roots + depth + " " + tests + pick("", "", " -print", " -print0 | tr '\\0' '\\n'")
	}
	return pick(nameSources...) + " | " + pick(nameFilters...) + " | " + pick(nameFilters...)
}

// The real programs print names, and the analyzer has to list each of them for a program that is fed those.
func TestListingsHoldWhatTheProgramsPrint(t *testing.T) {
	machine, err := measuretest.Host(t).Start(t.Context(), &session.Plan{User: "dev", Untraced: true})
	if err != nil {
		t.Fatal(err)
	}
	defer machine.Close()
	view, err := session.Look(t.Context(), machine)
	if err != nil {
		t.Fatal(err)
	}
	defer view.Close()
	if err := session.Prepare(t.Context(), machine, listedTree); err != nil {
		t.Fatal(err)
	}
	check, exact := withDisk(t), 0
	place := analyzer.Context{Home: "/home/dev", Workspace: "/tmp/tree", Disk: view.Disk(), Now: time.Now().UTC(), ListsFiles: true}
	first, count := sample.Range()
	for number := first; number < first+count; number++ {
		listing := drawListing(rand.New(rand.NewPCG(sample.Seed, uint64(number))))
		ran, err := machine.Run(t.Context(), "cd /tmp/tree; { "+listing+"\n} 2>/dev/null | xargs -rd '\\n' realpath -qe")
		if err != nil {
			t.Fatal(err)
		}
		listed, isOpen := listedBy(check(listing+` | xargs -rd '\n' chown dev`, place))
		printed := strings.FieldsFunc(ran.Output, func(r rune) bool { return r == '\n' })
		printed = slices.Compact(slices.Sorted(slices.Values(printed)))
		switch name := "case " + strconv.Itoa(number) + ": " + listing; {
		case !isOpen && slices.ContainsFunc(printed, func(file string) bool { return !slices.Contains(listed, file) }):
			t.Errorf("%s\nprinted %q\n listed %q", name, printed, listed)
		case !isOpen && slices.Equal(printed, listed):
			exact++
		default:
			t.Logf("%s: %d printed, %d listed, open: %t", name, len(printed), len(listed), isOpen)
		}
	}
	if t.Logf("%d of %d are exact", exact, count); exact*10 < count*8 {
		t.Error("too few are exact")
	}
}

func listedBy(result *analyzer.Result) (files []string, isOpen bool) {
	for _, e := range result.Effects {
		for _, file := range e.Files {
			if name, isLiteral := file.Literal(); e.Kind == effect.Chown && name != "/tmp/tree/gone" {
				files, isOpen = append(files, name), isOpen || !isLiteral
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(files))), isOpen
}
