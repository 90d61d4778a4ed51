package furnish

import (
	"cmp"
	"path"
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

// filesFor returns files that pass the tests among find's arguments, and one for each name that passes no other test.
// It takes each test as it stands, unless it is negated, and does not follow the expression.
func filesFor(find *evidence.Start, areEmpty bool) []Item {
	root := instance(findRoots(find.Args)[0])
	if !path.IsAbs(root) {
		root = path.Join(find.Folder, root)
	}
	var names []string
	like := Traits{HasSize: areEmpty}
	for i, test := range find.Args {
		if strings.HasPrefix(test, "-exec") || strings.HasPrefix(test, "-ok") {
			break
		}
		value := ""
		if i+1 < len(find.Args) {
			value = find.Args[i+1]
		}
		name := strings.ReplaceAll(instance(value), `\`, "")
		switch {
		case i > 0 && (find.Args[i-1] == "!" || find.Args[i-1] == "-not"):
		case test != "-name" && test != "-iname":
			like.pass(test, value)
		case strings.Trim(name, ".") != "" && !strings.Contains(name, "/"):
			names = append(names, name)
		}
	}
	plain := Traits{Type: like.Type, HasSize: areEmpty}
	if len(names) == 0 && (like != plain || like.Type == "l") {
		names = []string{"found"}
	}
	var items []Item
	for _, name := range names {
		items = append(items, Item{Match, path.Join(root, name), like}, Item{Match, path.Join(root, "sub", name), plain})
	}
	return items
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
