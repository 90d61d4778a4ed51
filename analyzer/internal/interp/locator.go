package interp

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// runLocator runs a command that prints where another program is, if its output is used, and reports whether it has.
func (in *interp) runLocator(name string, argv []value.Field) (outcome, bool) {
	if in.streams.stdout.kind != captured || in.config.AnyCaller {
		return outcome{}, false
	}
	located, ok := catalog.LocatedBy(name, argv[1:])
	if !ok {
		return outcome{}, false
	}
	stdout := in.streams.stdout
	in.streams.stdout = sink{kind: discarded}
	in.st = in.merge(in.runProgram(argv))
	if in.streams.stdout = stdout; in.st == nil {
		return outcome{}, true
	}
	return in.printProgramPath([]value.Field{located}), true
}

func (p *process) ProgramPath(name value.Field) value.Word { return p.in.programPath(name) }

// programPath is in /usr/bin unless the disk shows the program elsewhere. The shell's PATH may not be the
// one that is known here, so a find in the project or in temp, which would lower a verdict, does not count.
func (in *interp) programPath(name value.Field) value.Word {
	if text, known := name.Known(); known && in.hasDisk() && !strings.Contains(text, "/") {
		for folder := range strings.SplitSeq(in.config.Env["PATH"], ":") {
			file := path.Join(folder, text)
			if path.IsAbs(file) && !in.config.Layout.Zone(file).Local() && in.look(glob.Quote(file), true).Kinds == world.File {
				return value.Text(file)
			}
		}
	}
	return value.Text("/usr/bin").Under(name.Word).Plain()
}

// isLookedUp reports whether a program is all that a manager of tools has printed, which is the path of one of them.
func isLookedUp(program value.Field) bool {
	sole := program.Sole()
	if sole == nil || sole.Unknown.Payload.Origin != effect.FromProgram {
		return false
	}
	printer, _, _ := strings.Cut(strings.Trim(sole.Unknown.Name, "$()"), " ")
	return catalog.ManagesTools(printer)
}

// isBuilt reports whether a pattern picks a program among the files of the project, as target/debug/deps/app-* does.
func (in *interp) isBuilt(program value.Field) bool {
	places := in.places(program, true)
	return len(places) == 1 && in.target(places[0], access{}).Zone.Local()
}
