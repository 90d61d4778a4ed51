package system

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

func runLs(c *call) {
	for _, operand := range c.Operands {
		c.Verifies(operand)
	}
	if c.Is(cmd.Summary) {
		c.Print(value.Value{c.Unknown(0, effect.Payload{Origin: effect.FromFileName}).MaySplit().Word()})
		return
	}
	terminator := value.Text("\n")
	if c.Has("--zero") {
		terminator = value.Text("\x00")
	}
	operands := c.Operands
	if len(operands) == 0 {
		operands = []value.Field{c.Implied(".")}
	}
	for _, operand := range operands {
		names := lsNames(c, operand)
		if sole := names.Sole(); sole != nil && sole.Unknown.Span == c.Span && len(operands) == 1 {
			sole.Unknown.Listing = lsListing(c, operand)
		}
		c.Print(value.Value{value.Concat(names, terminator)})
	}
}

// lsListing returns the real names that ls prints for its only operand; nil if they cannot be told.
func lsListing(c *call, operand value.Field) *value.Listing {
	w := c.World()
	if w == nil || c.Has("-I --ignore --hide --format -F --classify -p -m -Q --quote-name -b --escape -C -x") {
		return nil
	}
	paths := c.Paths(operand)
	if len(paths) != 1 || paths[0].Maybe {
		return nil
	}
	hidden, enters := c.Has("-a --all -A --almost-all -f"), !c.Has("-d --directory")
	if !operand.HasGlob() {
		return &value.Listing{Names: func() ([]value.ListedName, bool) { return namesIn(w, paths[0].Path, hidden) }}
	}
	texts, known := c.Texts(operand)
	return &value.Listing{Names: func() (names []value.ListedName, whole bool) {
		keys, sure, _ := w.Glob(paths[0])
		whole = known
		for i, text := range texts[:min(len(texts), len(keys))] {
			if enters && w.Look(keys[i], true).Kinds.Has(world.Folder) {
				inner, listed := namesIn(w, keys[i], hidden)
				names, whole = append(names, inner...), whole && listed
			} else {
				names = append(names, value.ListedName{Text: text, Maybe: !sure})
			}
		}
		return names, whole
	}}
}

// namesIn returns what ls prints of a folder, and whether that can be told.
func namesIn(w *world.World, dir string, hidden bool) (names []value.ListedName, whole bool) {
	keys, sure, err := w.Glob(world.Operand{Path: path.Join(dir, "*"), DotGlob: hidden})
	for _, key := range keys {
		names = append(names, value.ListedName{Text: glob.Unquote(path.Base(key)), Maybe: !sure})
	}
	return names, err == nil && w.Look(dir, true).Kinds == world.Folder && !slices.ContainsFunc(keys, locate.HasUnknown)
}

// runSleep allows for what other processes do meanwhile, which is what most scripts sleep for.
func runSleep(c *call) { c.Change(func(e *world.Edit) { e.Disturb("/") }, func() {}) }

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

func runBasename(c *call) {
	paths := c.Operands
	suffix, several := c.Value("-s --suffix")
	if !several && !c.Has("-a --multiple") && len(paths) == 2 {
		paths, suffix = paths[:1], paths[1]
	}
	for _, operand := range paths {
		name := operand.Base()
		ending, known := suffix.Known()
		switch {
		case suffix.Empty() || name.Is(ending):
		case known && strings.HasSuffix(name.Suffix(), ending):
			name, _, _ = name.CutLast(ending)
		case !known || len(name.Suffix()) < len(ending) && name.Suffix() != name.String():
			name = name.Derive(value.BaseName)
		}
		c.Print(cmd.Line(name.Plain()))
	}
}

func runDirname(c *call) {
	for _, operand := range c.Operands {
		dirs := cmd.Line(operand.Dir().Plain())
		if sole := operand.Sole(); sole != nil && sole.EmptyIf() != nil {
			dirs = dirs.Union(cmd.Line(value.Concat(operand.Without(sole.EmptyIf()), value.Text("."))))
		}
		c.Print(dirs)
	}
}

// realpathSucceeds relies on GNU's rule that only the folders above the last name must exist.
func realpathSucceeds(c *call) bool {
	if len(c.Operands) != 1 || (strings.HasSuffix(c.Name, "readlink") && !c.Has("-f --canonicalize -m --canonicalize-missing")) {
		return false
	}
	operand := c.Operands[0]
	if operand.Empty() || len(operand.EmptyFaults()) > 0 {
		return false
	}
	return c.Has("-m --canonicalize-missing") || c.IsDir(operand) ||
		(!c.Has("-e --canonicalize-existing") && c.IsDir(operand.With(operand.Dir())))
}

func runRealpath(c *call) {
	if realpathSucceeds(c) {
		c.Flags |= cmd.Succeeds
	}
	for _, operand := range c.Operands {
		paths := value.Value{operand.Plain()}
		if locate.IsRelative(operand.Word) && !operand.Empty() && !c.Has("--relative-to --relative-base") {
			paths = c.Getenv("PWD").Map(func(dir value.Word) value.Word { return dir.Under(operand.Word).Plain() })
		}
		c.Print(paths.Map(func(absolute value.Word) value.Word {
			if absolute.Empty() {
				return absolute
			}
			resolved := absolute.Derive(0)
			resolved.Parts[0].Unknown.Stands = absolute.Parts
			return cmd.Line(resolved)[0]
		}))
	}
}

func runDate(c *call) {
	shape, sets := value.BaseName, c.Has("-s --set")
	for _, operand := range c.Operands {
		format, isFormat := strings.CutPrefix(operand.String(), "+")
		switch {
		case !isFormat:
			sets = sets || (operand.Prefix() != "" && !c.Has("-d --date -r --reference"))
		case strings.Contains(format, "/") || strings.Contains(format, "%D") || strings.Contains(format, "%x"):
			shape = 0
		case strings.Trim(format, "%YymdHMSsNj0123456789") == "":
			shape = value.Numeric
		}
	}
	if sets {
		c.Do(effect.Configure, "the system clock", effect.SystemWide)
	}
	c.Print(c.Produce(shape | value.Time))
}

func runHostname(c *call) {
	if len(c.Operands) > 0 || c.Has("-F --file") {
		c.Do(effect.Configure, "the host name", effect.SystemWide)
	}
	c.Standard()
}

func runWhoami(c *call) {
	if user, known := c.Getenv("USER").Known(); known && user != "" {
		c.Print(value.Of(user + "\n"))
	} else {
		c.Print(c.Produce(value.BaseName))
	}
}

func runMachineName(c *call) {
	// On macOS, arch runs a program for the architecture that its option names.
	if c.Name == "arch" && len(c.Operands) > 0 {
		for i, arg := range c.Args {
			if !strings.HasPrefix(arg.Prefix(), "-") && (i == 0 || !wordlist.Has("-arch -e -d", c.Args[i-1].String())) {
				c.Run(c.Args[i:], cmd.Scope{})
				return
			}
		}
	}
	c.Standard()
}

func runGetent(c *call) {
	if len(c.Operands) > 0 && wordlist.Has("shadow gshadow", c.Operands[0].String()) {
		c.Print(c.Read(c.Operands[0].With(value.Text("/etc/" + c.Operands[0].String()))))
		return
	}
	c.PrintUnseen()
}

func runPrintenv(c *call) {
	environment := kit.WholeEnvironment(c)
	if len(c.Operands) == 0 {
		c.Print(environment)
	}
	for _, operand := range c.Operands {
		if name, known := operand.Known(); known && name != "" {
			c.Print(c.Getenv(name).Then(value.Of("\n")))
		} else {
			c.Print(environment)
		}
	}
}

func runWhich(c *call) {
	if c.Name == "type" && !c.Has("-p -P") {
		c.PrintUnseen()
		return
	}
	for _, name := range c.Operands {
		found := c.Unknown(0, effect.Payload{})
		found.Stands = value.Text("/usr/bin").Under(name.Word).Plain().Parts
		c.Print(cmd.Line(found.Word()))
	}
}

func runLogger(c *call) {
	message := kit.StreamOf(c.Operands)
	if len(c.Operands) == 0 {
		message = kit.FilterInput(c, c.Values("-f --file"))
	}
	if server, ok := c.Value("-n --server"); ok {
		c.Contact(effect.Connect, server, message)
	}
}

func runOpen(c *call) {
	c.ApplyOptions()
	for _, operand := range c.Operands {
		if _, _, isURL := operand.Cut("://"); !isURL {
			c.Touch(effect.Read, operand)
		} else if !strings.HasPrefix(operand.Prefix(), "file:") {
			c.Contact(effect.Connect, operand, nil)
		}
	}
}

func runJobs(c *call) {
	switch {
	case c.Has("-x"):
		c.Run(c.Operands, cmd.Scope{})
	case c.Has("-p"):
		c.Print(c.Produce(value.Numeric))
	default:
		c.PrintUnseen()
	}
}

func runHistory(c *call) {
	switch {
	case c.Has("-c"):
		c.Do(effect.DropData, "the shell history", 0)
	case c.Has("-w -a") && len(c.Operands) > 0:
		c.Write(c.Operands[0], c.Produce(0))
	default:
		c.PrintUnseen()
	}
}

// runShellSetting prints a setting only when it is given no new value.
func runShellSetting(c *call) {
	if len(c.Operands) == 0 || strings.HasPrefix(c.Operands[len(c.Operands)-1].Prefix(), "-") {
		c.Print(c.Produce(value.BaseName))
	}
}
