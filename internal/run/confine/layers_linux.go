package confine

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"golang.org/x/sys/unix"
)

// layers are a plan's grants as they fall to the two mechanisms. Landlock can only add rights on the way down
// a path, so it closes a place by opening all that lies beside it. A mount can take rights away.
type layers struct {
	all, landlock Grants
}

func divide(grants Grants, means Means) layers {
	l := layers{all: grants}
	if means.Landlock == 0 {
		l.landlock = Grants{{Path: "/", Access: Write}}
		return l
	}
	for _, grant := range grants {
		outer := l.landlock.For(grant.Path)
		// Nothing new can be made in a folder that is opened entry by entry, so that is the last resort for any but the root.
		closes := grant.Access == Hidden && outer.Access > Hidden &&
			((means.Namespaces && outer.Path == "/" && grant.Reason != Secret) || (!means.Namespaces && grant.Reason != Terminal))
		if closes || grant.Access > outer.Access {
			l.landlock = append(l.landlock, grant)
		}
	}
	return l
}

// errUnlisted stands alone, since the error of the listing would say that the folder is out of reach, which its files are not.
var errUnlisted = errors.New("cannot be listed")

// spread visits the fewest paths that cover a place and none of some grants inside it. Links are left out.
// It goes on past a folder that cannot be listed, and then returns errUnlisted.
func spread(place string, inside Grants, visit func(string) error) (unlisted error) {
	if len(inside) == 0 {
		return visit(place)
	}
	entries, err := os.ReadDir(place)
	if err != nil && !errors.Is(err, unix.ENOENT) {
		unlisted = fmt.Errorf("%s %w", place, errUnlisted)
	}
	for _, entry := range entries {
		file := path.Join(place, entry.Name())
		if entry.Type() == os.ModeSymlink || slices.ContainsFunc(inside, func(g Grant) bool { return g.Path == file }) {
			continue
		}
		if err := spread(file, inside.Below(file), visit); errors.Is(err, errUnlisted) {
			unlisted = err
		} else if err != nil {
			return err
		}
	}
	return unlisted
}

// isOutOfReach reports whether an error says that a path is gone, or is closed to the user anyway.
func isOutOfReach(err error) bool { return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.EACCES) }
