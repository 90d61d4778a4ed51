package system

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

func runLs(c *call) {
	for _, operand := range c.Operands {
		c.Verifies(operand)
	}
	if c.Is(cmd.Summary) {
		c.Print(value.Value{c.Unknown(0, effect.Payload{Origin: effect.FromFileName}).MaySplit().Word()})
		return
	}
	terminator := "\n"
	if c.Has("--zero") {
		terminator = "\x00"
	}
	operands := c.Operands
	if len(operands) == 0 {
		operands = []value.Field{c.Implied(".")}
	}
	var names value.Value
	for _, operand := range operands {
		names = names.Append(value.Value{value.Concat(lsNames(c, operand).Loosened(), value.Text(terminator))})
	}
	c.Print(names.WithListing(lsListing(c, operands), terminator))
}

func lsNames(c *call, operand value.Field) value.Word {
	name := path.Base(operand.Suffix())
	looksLikeFile := strings.LastIndexByte(name, '.') > 0 && !strings.HasSuffix(operand.Suffix(), "/") && !c.IsDir(operand)
	switch {
	case operand.HasGlob():
		return value.FileNames(operand.Plain(), c.Span, 0)
	case c.Has("-d --directory") || looksLikeFile:
		return operand.Plain()
	case operand.Is(".") || operand.Is("./"):
		return value.FileNames(value.Pattern("*"), c.Span, value.BaseName)
	default:
		names := c.Unknown(value.BaseName|value.Several, effect.Payload{Origin: effect.FromFileName})
		names.Splits, names.ListedIn = value.NewFault(effect.Splits, "a file name", c.Span), c.Locate(operand).Path
		return names.Word()
	}
}

// An lsRun works out the real names that ls prints.
type lsRun struct {
	*call
	world   *world.World
	key     func(name string) string
	byBytes bool
}

// lsListing returns nil if the names cannot be told.
func lsListing(c *call, operands []value.Field) *value.Listing {
	const decorations = "-I --ignore --hide --format -F --classify -m -Q --quote-name -b --escape -C -x --indicator-style --quoting-style"
	if c.World() == nil || c.Has(decorations) || c.Gives("--file-type --hyperlink") {
		return nil
	}
	l := &lsRun{call: c, world: c.World(), key: c.Keys(), byBytes: c.SortsByBytes()}
	given := c.Given(operands...)
	if given == nil || l.key == nil {
		return nil
	}
	form := value.Records
	if given.Form != value.Records && given.Form != value.Arguments {
		form = value.Loose
	}
	return given.Then(form, "", func(operands value.Listed) value.Listed {
		listed := l.list(operands)
		// Without an operand it lists the working directory.
		listed.Whole = listed.Whole && (len(operands.Names) > 0 || given.Form == value.InTurn)
		return listed
	})
}

func (l *lsRun) list(operands value.Listed) value.Listed {
	const mostInOneCall = 1_000 // of xargs
	listed := value.Listed{Whole: true, Open: operands.Open || len(operands.Names) > mostInOneCall}
	var dirs []value.ListedName
	for _, operand := range operands.Names {
		itself, behind := l.world.Look(l.key(operand.Text), false), l.world.Look(l.key(operand.Text), true)
		operand.Maybe = operand.Maybe || !itself.Is(world.Present)
		if behind.Kinds.Has(world.Folder) && !l.Has("-d --directory") {
			dirs = append(dirs, operand)
			if behind.Kinds&^world.Absent == world.Folder {
				continue
			}
		}
		if listed.Open = listed.Open || itself.Stale; itself.Kinds != world.Absent {
			listed.Names = append(listed.Names, operand)
		}
	}
	listed = l.ordered(listed, l.key)
	for _, dir := range dirs {
		inner := l.namesIn(dir)
		listed.Whole, listed.Open = listed.Whole && inner.Whole, listed.Open || inner.Open
		if listed.Names = append(listed.Names, inner.Names...); len(operands.Names) > 1 {
			listed = listed.Unordered()
			listed.Open = true // each has a heading, and a blank line
		}
	}
	return listed
}

func (l *lsRun) namesIn(dir value.ListedName) value.Listed {
	folder := l.key(dir.Text)
	keys, sure, err := l.world.Glob(world.Operand{Path: path.Join(folder, "*"), DotGlob: l.Has("-a --all -A --almost-all -f")})
	listed := value.Listed{Whole: err == nil && !slices.ContainsFunc(keys, locate.HasUnknown), Open: !sure || l.Has("-a --all -f")}
	for _, key := range keys {
		listed.Names = append(listed.Names, value.ListedName{Text: glob.Unquote(path.Base(key)), Maybe: !sure || dir.Maybe})
	}
	return l.ordered(listed, func(name string) string { return path.Join(folder, glob.Quote(name)) })
}

// ordered sorts names as the options say, and marks the folders for -p.
func (l *lsRun) ordered(listed value.Listed, key func(name string) string) value.Listed {
	known := (l.Name == "ls" || l.Name == "gls") && (!l.Gives("-t") || !l.Gives("-S")) &&
		l.HasOnly("-1 -a --all -A --almost-all -d --directory -p -r --reverse -t -S --zero")
	var weight func(string) float64
	if l.Gives("-t -S") && known {
		weights := map[string]float64{}
		var first world.Facts
		for i, name := range listed.Names {
			facts, ok := l.world.Facts(key(name.Text), false)
			if known = ok && facts.Dated; !known {
				break
			}
			if i == 0 {
				first = facts
			}
			// From the first, so that close times keep their nanoseconds.
			if weights[name.Text] = float64(first.ModTime().Sub(facts.ModTime())); l.Gives("-S") {
				weights[name.Text] = -float64(facts.Size())
			}
		}
		weight = func(name string) float64 { return weights[name] }
	}
	if listed = listed.Sorted(weight, l.byBytes); !known {
		listed = listed.Unordered()
	}
	for i, name := range listed.Names {
		if !l.Has("-p") {
			break
		}
		if kinds := l.world.Look(key(name.Text), false).Kinds; kinds.Has(world.Folder) {
			listed.Names[i].Text, listed.Whole = name.Text+"/", listed.Whole && kinds&^world.Absent == world.Folder
		}
	}
	if l.Gives("-r --reverse") {
		return listed.Reversed()
	}
	return listed
}
