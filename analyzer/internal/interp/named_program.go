package interp

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// An identity says whether the file that a command names is the program that the catalog knows by its last name.
type identity uint8

const (
	isCatalogued    identity = iota // it is found on PATH, or lies in a usual folder of programs
	mayBeCatalogued                 // it is judged as that program, and is opaque as well
	isOtherProgram
)

// identityOf takes the path of a program, which is spelled with a slash, and its last name.
//
// Outside the usual folders of programs a file can be anything. It may still be a copy of rm or terraform, so it
// takes evidence to set the catalog aside: the name is a word that scripts are given too, and the file is a script.
func (in *interp) identityOf(program value.Field, spelled value.Word, name string) identity {
	start := spelled.Prefix()
	switch {
	case catalog.IsProgramFolder(path.Dir(spelled.String())) || catalog.IsLauncher(name):
		return isCatalogued
	case start != "" && start[0] != '/':
		return isOtherProgram // a project's own ./install or scripts/test
	case catalog.IsEverydayName(name) && in.seemsToBeScript(program):
		return isOtherProgram
	case in.config.TrustAuthor:
		return isCatalogued
	default:
		return mayBeCatalogued
	}
}

// seemsToBeScript goes by the project that a file lies in, or by its first line. In a script's favour, the name is enough.
func (in *interp) seemsToBeScript(program value.Field) bool {
	if file, ok := in.exactPlace(program); ok && in.config.Layout.FolderOf(file) != "" {
		return true
	}
	hasShebang := false
	in.codeAt(program, func(head string) bool {
		hasShebang = strings.HasPrefix(head, "#!")
		return false
	})
	return hasShebang || in.config.TrustAuthor && program.Spelled().Prefix() != ""
}

// runAsUtility runs a program such as /bin/echo as the builtin of its name, if it is sure to be that.
func (in *interp) runAsUtility(is identity, name string, argv []value.Field) (outcome, bool) {
	if is != isCatalogued {
		return outcome{}, false
	}
	return in.utility(name, argv[1:])
}

// noteDoubt records that a program may do other things than the catalog says of its name.
func (in *interp) noteDoubt(is identity, program value.Field) {
	if is == mayBeCatalogued {
		in.emitNamed(effect.Opaque, program.With(value.Text(value.Abbreviate(program.String()))), 0, effect.Payload{})
	}
}
