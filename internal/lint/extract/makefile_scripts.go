package extract

import (
	"slices"
	"strings"

	tasks "github.com/bashrisk/bashrisk/internal/taskfile"
)

// addScripts adds those of a Makefile or justfile that a POSIX shell runs. escape spells new code as the file needs it.
func addScripts(found *collection, text string, scripts []tasks.Script, escape func(string) string) {
	asSaved := tasks.AsSaved(text)
	for _, script := range scripts {
		shell := slices.DeleteFunc(slices.Clone(script.Shell), func(word string) bool { return word == "-S" }) // of env
		if len(shell) == 0 || found.isFull() {
			continue
		}
		start, isShell := startFor(shell)
		if !isShell {
			continue
		}
		code := &Snippet{}
		if isEditable(script.Code) {
			code.Escape = escape
		}
		code.extend(script.Code.String())
		for _, at := range script.Code.Places {
			at = asSaved(at)
			code.places = append(code.places, place{at.Start, at.End})
		}
		code.add("\n")
		found.run(runnerOf(script, start), code, standInsOf(code.Text))
	}
}

func runnerOf(script tasks.Script, start string) runner {
	variables := scope{"CURDIR": projectFolder()}
	for name, text := range script.Env {
		variables[name] = value{}
		for part := range tasks.Parts(text) {
			variables[name] = append(variables[name], pieceOf(part, given))
		}
	}
	r := runner{start: start, env: environment{variables}, lenient: true}
	for _, param := range script.Params {
		var argument strings.Builder
		for part := range tasks.Parts(tasks.WithoutEmpty(param)) {
			argument.WriteString(part.Text)
		}
		r.arguments = append(r.arguments, argument.String())
	}
	return r
}

// standInsOf returns a hole for each stand-in. A value that is not known becomes a plain word: the author chose
// it, so no rule should suspect it of holding blanks or code.
func standInsOf(code string) (holes []hole) {
	for part := range tasks.Parts(code) {
		if part.Kind != tasks.KnownPart {
			holes = append(holes, hole{part.Start, part.End, value{pieceOf(part, literal)}})
		}
	}
	return holes
}

func pieceOf(part tasks.Part, wordKind pieceKind) piece {
	switch part.Kind {
	case tasks.EmptyPart:
		return piece{optional, part.Text}
	case tasks.WordPart:
		return piece{wordKind, part.Text}
	case tasks.VariablePart:
		return piece{inherited, part.Text}
	case tasks.WorkingDirPart:
		// This is one word both within quotes and without. Make does not work in a folder with a blank anyway.
		return piece{literal, `${CURDIR+"$CURDIR"}`}
	default:
		return piece{literal, part.Text}
	}
}

// isEditable reports whether no fix can fall inside what a reference expands to, where the file has no place for it.
func isEditable(code tasks.Text) bool {
	isInside := func(i int) bool {
		return i > 0 && code.Places[i-1] == code.Places[i] || i+1 < len(code.Places) && code.Places[i+1] == code.Places[i]
	}
	for part := range tasks.Parts(code.String()) {
		if part.Kind != tasks.KnownPart && part.Kind != tasks.WordPart {
			return false
		}
		for i := part.Start; i < part.End && part.Kind == tasks.KnownPart; i++ {
			if strings.IndexByte("`;&|*\n$", code.Bytes[i]) >= 0 && isInside(i) {
				return false
			}
		}
	}
	return true
}
