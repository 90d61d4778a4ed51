package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

const (
	ownName = "bashrisk"
	// forPeople are the subcommands that pass stops, which an agent must not run.
	forPeople = "allow trust pause"
	// watched are the subcommands that are looked for under any disguise.
	watched = forPeople + " advisories"
	// Subcommands are all that the program has. Any other word after a flag is that flag's value.
	Subcommands = "lint check explain rules audit install uninstall doctor canary hook allow trust status log why pause resume init " +
		"undo summary run advisories lsp exec agree eval completion version"
)

// An ownUse is what a call asks of bashrisk. Its subcommand is empty if it asks nothing.
type ownUse struct {
	subcommand string
	// rest are the words after the subcommand.
	rest []effect.Word
}

// namesOwn reports whether a word names bashrisk as a file, a package or a module: bin/bashrisk.js, npm:bashrisk@1, -mbashrisk.
func namesOwn(word effect.Word) bool {
	name := strings.ToLower(path.Base(word.Text))
	name = strings.TrimPrefix(name[strings.LastIndexAny(name, ":#")+1:], "-m")
	ending, found := strings.CutPrefix(name, ownName)
	return found && (ending == "" || ending[0] == '@' || wordlist.Has(".exe .js .mjs .cjs .__main__ -exec -exec.exe", ending))
}

// ownUseOf finds bashrisk under any path, and as what another program is told to run: a script, a module or a package.
func ownUseOf(call *effect.Call) ownUse {
	switch {
	case call.Program == ownName || namesOwn(call.Args[0]):
		return useAfter(call, 0, true)
	case call.Script != nil && namesOwn(*call.Script):
		return useAfter(call, call.Script.At, true)
	case len(call.Tasks) > 0 && namesOwn(call.Tasks[0]) && !call.Traits.Has(effect.ManyTasks):
		return useAfter(call, call.Tasks[0].At, true)
	case call.Subcommand == "run" && len(call.Operands) > 0 && namesOwn(call.Operands[0]):
		return useAfter(call, call.Operands[0].At, true)
	default:
		return ownUse{}
	}
}

// useAfter reads the words after the one that names bashrisk. If it surely does, a word that cannot be told counts as the worst.
func useAfter(call *effect.Call, at int, isSure bool) ownUse {
	for i := at + 1; i < len(call.Args); i++ {
		switch word := call.Args[i]; {
		case wordlist.Has("--color -color", word.Text):
			i++
		case word.Unknown && isSure:
			return ownUse{subcommand: "allow"}
		case i > at+1 && awaitsValue(call.Args[i-1]) && !wordlist.Has(Subcommands, word.Text):
		case !word.Dashed && word.Text != "--":
			return ownUse{word.Text, call.Args[i+1:]}
		}
	}
	return ownUse{}
}

// awaitsValue is for a word before the subcommand, where that one's flags can stand too.
func awaitsValue(word effect.Word) bool { return word.Dashed && !strings.Contains(word.Text, "=") }

// disguisedUse finds a subcommand for people behind a launcher that is not known, or given to a copy of the program.
func (s Setting) disguisedUse(result *analyzer.Result, at int) ownUse {
	call := &result.Calls[at]
	if named := slices.IndexFunc(call.Args, namesOwn); named > 0 {
		isOpaque := func(e effect.Effect) bool { return e.Kind == effect.Opaque && e.Command == call.Span }
		use := useAfter(call, named, false)
		// A test runner takes such words for a folder and the value of an option.
		isOption := func(word effect.Word) bool { return word.Dashed && word.Text != "--" }
		follows := !slices.ContainsFunc(call.Args[named+1:len(call.Args)-len(use.rest)], isOption) && !call.Traits.Has(effect.ManyTasks)
		if wordlist.Has(watched, use.subcommand) && follows && slices.ContainsFunc(result.Effects, isOpaque) {
			return use
		}
	}
	if use := useAfter(call, 0, false); wordlist.Has(watched, use.subcommand) && call.Host == "" && s.mayBeCopy(result, at) {
		return use
	}
	return ownUse{}
}

// mayBeCopy reports whether a call's program is bashrisk on the disk, or is written by an earlier call that names bashrisk.
func (s Setting) mayBeCopy(result *analyzer.Result, at int) bool {
	call := &result.Calls[at]
	files := s.filesOf(call)
	writes := func(e effect.Effect) bool {
		return e.Kind.Changes() && slices.ContainsFunc(files, e.Target.Place().Holds)
	}
	namesIt := func(earlier effect.Call) bool { return slices.ContainsFunc(earlier.Args[1:], namesOwn) }
	if slices.ContainsFunc(result.Calls[:at], namesIt) && slices.ContainsFunc(result.Effects, writes) {
		return true
	}
	// A known program by its bare name is not read, so that docker pause costs nothing.
	return s.Disk != nil && (call.Program == "" || strings.Contains(call.Words[0], "/")) && slices.ContainsFunc(files, s.Disk.IsBashrisk)
}

// filesOf returns those that a call's program can be.
func (s Setting) filesOf(call *effect.Call) (files []string) {
	name, folders := call.Args[0].Text, []string{""}
	if !strings.Contains(name, "/") {
		folders = strings.Split(call.Env["PATH"]+":"+s.Env["PATH"], ":")
	}
	for _, folder := range folders {
		file := path.Join(folder, name)
		if !path.IsAbs(file) {
			file = path.Join(call.Dir, file)
		}
		files = append(files, file)
	}
	return files
}

// onlyShows reports whether a use surely does nothing but print help, a list or the state.
func (u ownUse) onlyShows() bool {
	shows := false
	for _, word := range u.rest {
		switch {
		case word.Unknown || word.Text == "--":
			return false
		case wordlist.Has("--help -h", word.Text):
			return true
		case wordlist.Has("--list --status", word.Text):
			shows = true
		case word.Dashed && word.Text != "--json" && !strings.HasPrefix(word.Text, "--color"):
			return false
		}
	}
	return shows
}
