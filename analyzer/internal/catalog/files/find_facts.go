package files

import (
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/inode"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A factsTest answers a test by what stat says of a file.
type factsTest func(*findWalk, world.Facts) truth

// factsTest returns nil for a term that is no such test, or whose operand is not understood.
func (f *findRun) factsTest(t *findTerm, operand string) factsTest {
	switch {
	case wordlist.Has("-mtime -atime -ctime -mmin -amin -cmin", t.name):
		return f.ageTest(t, operand)
	case strings.HasPrefix(t.name, "-newer") || t.name == "-anewer" || t.name == "-cnewer":
		return f.newerTest(t, operand)
	case t.name == "-size":
		return sizeTest(operand, f.isGNU())
	case t.name == "-perm":
		return modeTest(operand, f.isGNU())
	case wordlist.Has("-executable -readable", t.name):
		return accessTest(t.name)
	case t.name == "-samefile":
		return f.sameFileTest(operand)
	case wordlist.Has("-user -uid -nouser", t.name):
		return ownerTest(f.World(), t.name, operand, "/etc/passwd", func(node *inode.Inode) uint32 { return node.User })
	case wordlist.Has("-group -gid -nogroup", t.name):
		return ownerTest(f.World(), t.name, operand, "/etc/group", func(node *inode.Inode) uint32 { return node.Group })
	case t.name == "-inum":
		return countTest(operand, func(facts world.Facts) (uint64, bool) { return facts.Inode.Number, true })
	case t.name == "-links":
		return countTest(operand, func(facts world.Facts) (uint64, bool) { return facts.Inode.Links, facts.Linked })
	default:
		return nil
	}
}

// A bound is a number with the sign that find takes for more or less.
type bound struct {
	sign   int
	number uint64
}

func readBound(operand string) (b bound, ok bool) {
	if digits, found := strings.CutPrefix(operand, "+"); found {
		b.sign, operand = 1, digits
	} else if digits, found := strings.CutPrefix(operand, "-"); found {
		b.sign, operand = -1, digits
	}
	number, err := strconv.ParseUint(operand, 10, 64)
	b.number = number
	return b, err == nil
}

func (b bound) admits(number uint64) truth {
	return truthOf(b.sign == 0 && number == b.number || b.sign > 0 && number > b.number || b.sign < 0 && number < b.number)
}

func countTest(operand string, countOf func(world.Facts) (uint64, bool)) factsTest {
	b, ok := readBound(operand)
	if !ok {
		return nil
	}
	return func(_ *findWalk, facts world.Facts) truth {
		if facts.Inode != nil {
			if count, known := countOf(facts); known {
				return b.admits(count)
			}
		}
		return maybe
	}
}

// sizeTest rounds a size up to its unit, as GNU does. BSD does that only for blocks.
func sizeTest(operand string, isGNU bool) factsTest {
	digits := strings.TrimRight(operand, "bcwkMG")
	unit := map[string]uint64{"": 512, "b": 512, "c": 1, "w": 2, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}[operand[len(digits):]]
	b, ok := readBound(digits)
	if !ok || unit == 0 || b.number >= 1<<32 && unit > 1 {
		return nil
	}
	return func(_ *findWalk, facts world.Facts) truth {
		if facts.IsDir() && !facts.Dated {
			return maybe
		}
		size := uint64(max(facts.Size(), 0))
		rounded := b.admits((size + unit - 1) / unit)
		if isGNU || digits == operand {
			return rounded
		}
		return either(rounded, bound{b.sign, b.number * unit}.admits(size))
	}
}

func modeTest(operand string, isGNU bool) factsTest {
	spelled := strings.TrimLeft(operand, "-/")
	wanted, ok := readMode(spelled, isGNU)
	if !ok || len(operand) > len(spelled)+1 || strings.HasPrefix(operand, "+") {
		return nil
	}
	return func(_ *findWalk, facts world.Facts) truth {
		switch mode := unixMode(facts.Mode()); operand[0] {
		case '-':
			return truthOf(mode&wanted == wanted)
		case '/':
			return truthOf(mode&wanted != 0 || wanted == 0)
		default:
			return truthOf(mode == wanted)
		}
	}
}

func unixMode(mode fs.FileMode) uint64 {
	bits := uint64(mode.Perm())
	for i, special := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if mode&special != 0 {
			bits |= 0o1000 << i
		}
	}
	return bits
}

// readMode reads a mode in octal, or one such as u=rw,g+w. For a clause that names nobody, BSD goes by the umask.
func readMode(spelled string, isGNU bool) (mode uint64, ok bool) {
	if octal, err := strconv.ParseUint(spelled, 8, 12); err == nil {
		return octal, true
	}
	bitsOf := func(letters, known string, bits ...uint64) (all uint64) {
		for _, letter := range letters {
			at := strings.IndexRune(known, letter)
			if ok = ok && at >= 0; ok {
				all |= bits[at]
			}
		}
		return all
	}
	ok = true
	for clause := range strings.SplitSeq(spelled, ",") {
		at := strings.IndexAny(clause, "+-=")
		if at < 0 || at == 0 && !isGNU {
			return 0, false
		}
		who := bitsOf(clause[:at], "ugoa", 0o4700, 0o2070, 0o1007, 0o7777)
		if at == 0 {
			who = 0o7777
		}
		switch bits := who & bitsOf(clause[at+1:], "rwxst", 0o444, 0o222, 0o111, 0o6000, 0o1000); clause[at] {
		case '+':
			mode |= bits
		case '-':
			mode &^= bits
		default:
			mode = mode&^who | bits
		}
	}
	return mode, ok
}

// accessTest decides only what holds for every user.
func accessTest(test string) factsTest {
	return func(_ *findWalk, facts world.Facts) truth {
		switch mode := facts.Mode(); {
		case mode&fs.ModeSymlink != 0:
			return maybe
		case test == "-readable" && mode&0o444 == 0o444, test == "-executable" && mode&0o111 == 0o111:
			return yes
		case test == "-executable" && mode.IsRegular() && mode&0o111 == 0:
			return no
		default:
			return maybe
		}
	}
}

// ownerTest takes a name or a number that the disk's list lacks for unknown, since a directory service may have it.
func ownerTest(w *world.World, test, operand, list string, ownerOf func(*inode.Inode) uint32) factsTest {
	ids := sync.OnceValue(func() map[string]uint32 { return w.IDs(list) })
	b, isNumber := readBound(operand)
	return func(_ *findWalk, facts world.Facts) truth {
		if facts.Inode == nil {
			return maybe
		}
		owner := ownerOf(facts.Inode)
		if strings.HasPrefix(test, "-no") {
			for _, id := range ids() {
				if id == owner {
					return no
				}
			}
			return maybe
		}
		switch id, isListed := ids()[operand]; {
		case isListed && !strings.HasSuffix(test, "id"):
			return truthOf(id == owner)
		case isNumber && (b.sign == 0 || strings.HasSuffix(test, "id")):
			return b.admits(uint64(owner))
		default:
			return maybe
		}
	}
}

// reference returns the facts of the file that a test compares with.
func (f *findRun) reference(name string) (world.Facts, bool) {
	keys := f.Keys()
	if keys == nil || name == "" {
		return world.Facts{}, false
	}
	facts, ok := f.World().Facts(keys(name), false)
	return facts, ok && facts.Mode()&fs.ModeSymlink == 0
}

func (f *findRun) sameFileTest(name string) factsTest {
	other, ok := f.reference(name)
	if !ok || other.Inode == nil {
		return nil
	}
	return func(_ *findWalk, facts world.Facts) truth {
		if facts.Inode == nil {
			return maybe
		}
		return truthOf(facts.Inode.Number == other.Inode.Number && facts.Inode.Device == other.Inode.Device)
	}
}
