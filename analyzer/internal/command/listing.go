package command

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// HasOnly reports whether every option that was given, listed or not, has one of the space-separated spellings.
func (c *Call) HasOnly(names string) bool {
	isOther := func(g Given) bool { return !wordlist.Has(names, g.Name) }
	return !slices.ContainsFunc(c.Options, isOther) && !slices.ContainsFunc(c.others, isOther)
}

// Gives is Has for options that the Spec need not list.
func (c *Call) Gives(names string) bool {
	return c.Has(names) || slices.ContainsFunc(c.others, func(g Given) bool { return wordlist.Has(names, g.Name) })
}

// StepName tells this call from any other, for a listing that it makes from its input and its known arguments.
func (c *Call) StepName() string {
	return strconv.Itoa(c.Span.Start) + " " + c.Name + " " + value.Join(c.Args).String()
}

// SortsByBytes reports whether the locale is known to order text by its bytes.
func (c *Call) SortsByBytes() bool {
	locale, _ := c.Getenv("LC_ALL").Known()
	return locale == "C" || locale == "POSIX" || strings.HasPrefix(locale, "C.")
}

// Keys returns what gives the world's path for a name, also after the program has ended; nil if that cannot be told.
func (c *Call) Keys() func(name string) string {
	if c.World() == nil {
		return nil
	}
	dirs := c.Paths(c.Implied("."))
	if len(dirs) != 1 || dirs[0].Maybe || !locate.IsLiteral(dirs[0].Path) {
		return nil
	}
	return func(name string) string {
		if path.IsAbs(name) {
			return glob.Quote(path.Clean(name))
		}
		return path.Join(dirs[0].Path, glob.Quote(name))
	}
}
