package furnish

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

func findRoots(args []string) []string {
	for len(args) > 0 && slices.Contains([]string{"-H", "-L", "-P"}, args[0]) {
		args = args[1:]
	}
	end := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" })
	switch {
	case end < 0 && len(args) > 0:
		return args
	case end <= 0:
		return []string{"."}
	default:
		return args[:end]
	}
}

func rootOf(find *evidence.Start) string {
	root := instance(findRoots(find.Args)[0])
	if path.IsAbs(root) {
		return path.Clean(root)
	}
	return path.Join(find.Folder, root)
}

func startsProgram(arg string) bool {
	return strings.HasPrefix(arg, "-exec") && arg != "-executable" || strings.HasPrefix(arg, "-ok")
}

// countActions counts the ways in which find itself puts its results to use.
func countActions(find *evidence.Start) (count int) {
	for _, arg := range find.Args {
		if arg == "-delete" || startsProgram(arg) {
			count++
		}
	}
	return count
}

// maxDepth bounds the folders that are made to satisfy -mindepth.
const maxDepth = 8

// filesFor returns files that pass the tests among find's arguments, and one for each name that passes no other test.
// It takes each test as it stands, unless it is negated, and does not follow the expression.
func filesFor(find *evidence.Start, areEmpty bool) []Item {
	// The two names differ where they can, so that both files fit into one folder.
	var names [][2]string
	var like Traits
	depth := 1
	for i := 0; i < len(find.Args) && !startsProgram(find.Args[i]); i++ {
		test, value := find.Args[i], ""
		if i+1 < len(find.Args) {
			value = find.Args[i+1]
		}
		switch name := nameFor(find, test, value, "a"); {
		case i > 0 && (find.Args[i-1] == "!" || find.Args[i-1] == "-not"):
		case name != "":
			names = append(names, [2]string{name, nameFor(find, test, value, "b")})
		case test == "-mindepth":
			depth, _ = strconv.Atoi(value)
		default:
			like.pass(test, value)
		}
	}
	plain := Traits{Type: like.Type}
	if len(names) == 0 && (like != plain || like.Type == "l" || depth > 1) {
		names = [][2]string{{"found", "other"}}
	}
	like.HasSize, plain.HasSize = like.HasSize || areEmpty, areEmpty
	folder := rootOf(find) + strings.Repeat("/deep", min(max(depth, 1), maxDepth)-1)
	var items []Item
	for _, name := range names {
		items = append(items, Item{Kind: Match, Name: path.Join(folder, name[0]), Like: like},
			Item{Kind: Match, Name: path.Join(folder, "sub", name[1]), Like: plain})
	}
	return items
}

// nameFor returns a path below find's root that passes a test of the name or the path; empty for any other test.
func nameFor(find *evidence.Start, test, pattern, letter string) string {
	name := strings.ReplaceAll(instanceWith(letter, pattern), `\`, "")
	switch test {
	case "-name", "-iname":
		if strings.Contains(name, "/") {
			return ""
		}
	case "-path", "-ipath", "-wholename", "-iwholename":
		if slices.Contains(find.Args, "-prune") {
			return ""
		}
	case "-regex", "-iregex":
		if !slices.Contains(find.Args, "-regextype") {
			pattern = extended(pattern, emacsSign)
		}
		name = example(pattern)
	default:
		return ""
	}
	name = strings.TrimPrefix(name, strings.TrimSuffix(findRoots(find.Args)[0], "/")+"/")
	if strings.Trim(name, "./") == "" || !filepath.IsLocal(name) {
		return ""
	}
	return name
}

var amount = regexp.MustCompile(`^([+-]?)(\d{1,6})([bckMG]?)$`)

const minutesInDay = 24 * 60

// pass changes the traits so that one test holds.
func (t *Traits) pass(test, value string) {
	parts := amount.FindStringSubmatch(value)
	var count int
	if parts != nil {
		count, _ = strconv.Atoi(parts[2])
		count = max(0, count+map[string]int{"+": 1, "-": -1}[parts[1]])
	}
	switch test {
	case "-type", "-xtype":
		if value == "d" || value == "l" {
			t.Type = cmp.Or(t.Type, value)
		}
	case "-lname":
		t.Type = "l"
	case "-empty":
		t.HasSize = true
	case "-mtime", "-atime":
		t.AgeMinutes = count*minutesInDay + minutesInDay/2
	case "-mmin", "-amin":
		if !strings.HasPrefix(value, "-") {
			t.AgeMinutes = 2 * count
		}
	case "-size":
		if parts != nil {
			unit := map[string]int64{"": 512, "b": 512, "c": 1, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}[parts[3]]
			t.Size, t.HasSize = min(int64(count)*unit, exec.MaxFileSize), true
		}
	case "-perm":
		t.Mode = strings.TrimLeft(value, "-/+")
	case "-executable":
		t.Mode = "755"
	case "-user", "-uid":
		t.Owner = value
	case "-group", "-gid":
		t.Group = value
	case "-nouser", "-nogroup":
		t.Owner, t.Group = "4321", "4321"
	}
}
