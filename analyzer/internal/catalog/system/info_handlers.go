package system

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// runSleep allows for what other processes do meanwhile, which is what most scripts sleep for.
func runSleep(c *call) { c.Change(func(e *world.Edit) { e.Disturb("/") }, func() {}) }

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
		if known {
			name = renamedOperand(c, operand, name.Plain(), func(text string) string {
				if base := path.Base(text); text != "" && base != ending {
					return strings.TrimSuffix(base, ending)
				}
				return value.Text(text).Base().String()
			})
		}
		c.Print(cmd.Line(name.Plain()))
	}
}

// renamedOperand returns the line that a program prints for an operand, with the real texts where that has a listing.
func renamedOperand(c *call, operand value.Field, line value.Word, rename func(string) string) value.Word {
	if !slices.ContainsFunc(operand.Parts, value.Part.IsListed) {
		return line
	}
	given := c.Given(operand)
	if given == nil || given.Form == value.Loose || given.Form == value.Records && operand.Sole().Flags&value.Splittable == 0 {
		return line.Loosened()
	}
	renamed := given.Renamed(c.StepName(), func(text string) (string, bool) { return rename(text), true })
	if given.Form != value.InTurn {
		renamed = renamed.Then(value.Records, "lines", func(listed value.Listed) value.Listed {
			listed.Open = true // it may take only the first
			return listed.Unordered()
		})
	}
	return line.WithListing(renamed)
}

func runDirname(c *call) {
	for _, operand := range c.Operands {
		dirs := cmd.Line(renamedOperand(c, operand, operand.Dir().Plain(), func(text string) string { return value.Text(text).Dir().String() }))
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
	c.ApplyOptions()
	if file, ok := c.Value("-f"); ok && !c.Has("-j") && file.Prefix() != "" && !strings.Contains(file.String(), "%") {
		c.Read(file)
	}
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
		found.Stands = c.ProgramPath(name).Parts
		c.Print(cmd.Line(found.Word()))
	}
}

func runTree(c *call) {
	for _, list := range c.Operands {
		if c.Has("--fromfile --fromtabfile") && !list.Is(".") {
			c.Read(list)
		}
	}
	c.Standard()
}

func runLogger(c *call) {
	message := kit.StreamOf(c.Operands)
	if files := c.Values("-f --file"); len(c.Operands) == 0 || len(files) > 0 {
		message = message.Append(kit.FilterInput(c, files))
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
