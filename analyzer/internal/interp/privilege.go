package interp

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// preloadVariables name libraries that the dynamic linker loads into every program.
var preloadVariables = [...]string{"LD_PRELOAD", "LD_AUDIT", "DYLD_INSERT_LIBRARIES"}

// notePreloads records a library from a download or from temp that is forced into a program.
func (in *interp) notePreloads(program value.Field) {
	for _, name := range preloadVariables {
		if _, assigned := in.names.Find(name); !assigned {
			continue
		}
		for _, list := range in.get(name) {
			for _, library := range list.Records(": ") {
				in.notePreload(program.With(library))
			}
		}
	}
}

func (in *interp) notePreload(library value.Field) {
	if payload := in.content(library, false).Payload(); payload.Origin.Has(effect.FromNetwork) {
		in.emitNamed(effect.Run, library.With(value.Text("code from "+payload.Source)), effect.BuiltAtRunTime, payload)
		return
	}
	for _, place := range in.places(library, true) {
		if in.target(place, access{}).Zone == effect.Temp {
			name := value.Text("the code that programs run, by preloading " + library.String())
			in.emitNamed(effect.Configure, library.With(name), effect.Untrusted, effect.Payload{})
		}
	}
}

// noteHistoryOff records a builtin that stops the shell from keeping its history.
func (in *interp) noteHistoryOff(argv []value.Field) {
	given := func(text string) bool {
		return slices.ContainsFunc(argv, func(arg value.Field) bool { return arg.Is(text) })
	}
	if (argv[0].Is("unset") && given("HISTFILE")) || (argv[0].Is("set") && given("+o") && given("history")) {
		in.emitHistoryOff()
	}
}

// noteHistorySetting records a variable's new value that does the same.
func (in *interp) noteHistorySetting(name string, v *variable) {
	if !strings.HasPrefix(name, "HIST") || len(v.elems) == 0 {
		return
	}
	if text, _ := v.elems[0].Known(); wordlist.Has("HISTFILE=/dev/null HISTSIZE=0 HISTFILESIZE=0", name+"="+text) {
		in.emitHistoryOff()
	}
}

func (in *interp) emitHistoryOff() {
	name := value.Field{Word: value.Text("the shell's history, by turning it off"), Span: in.command}
	in.emitNamed(effect.Configure, name, effect.Untrusted, effect.Payload{})
}

// noteBackdoors looks at what a command has put in the files that decide who gets in. Its effects start at first.
func (in *interp) noteBackdoors(result outcome, first int) {
	if result.ok == nil || !result.ok.world.HasNotes() {
		return
	}
	before := in.st
	in.st = result.ok
	for _, e := range in.log.effects[first:] {
		if (e.Kind == effect.Write || e.Kind == effect.Append || e.Kind == effect.Create) && e.Host == in.host && !e.Target.Zone.Local() {
			in.noteBackdoor(e.Target.Path, e.Span)
		}
	}
	if out := in.streams.stdout; out.kind == toFile {
		for _, file := range out.places {
			for _, place := range in.places(file, true) {
				if grantsAccess(place.Key()) && !in.target(place, access{}).Zone.Local() {
					in.noteBackdoor(place.Key(), file.Span)
				}
			}
		}
	}
	in.st = before
}

func grantsAccess(file string) bool {
	return wordlist.Has("/etc/passwd /etc/sudoers", file) || path.Dir(file) == "/etc/sudoers.d" ||
		wordlist.Has("authorized_keys authorized_keys2", path.Base(file))
}

func (in *interp) noteBackdoor(file string, span effect.Span) {
	if !grantsAccess(file) {
		return
	}
	written := in.noteAt(file)
	if written == nil {
		return
	}
	in.spendOn(written.Text)
	for _, content := range written.Text {
		if what := backdoorIn(file, content); what != "" {
			in.emitNamed(effect.Account, value.Field{Word: value.Text(what), Span: span}, effect.Everything, effect.Payload{})
		}
	}
}

// backdoorIn says whom a file's content lets in without a check, if anyone.
func backdoorIn(file string, content value.Word) string {
	if payload := content.Payload(); payload.Origin.Has(effect.FromNetwork) && !strings.HasPrefix(file, "/etc/") {
		return "who may log in, with a key from " + payload.Source
	}
	for line := range strings.Lines(content.String()) {
		rule, _, _ := strings.Cut(line, "#")
		fields := strings.Split(strings.Join(strings.Fields(rule), ""), ":")
		last := len(fields) - 1
		switch {
		case file == "/etc/passwd" && last > 2 && fields[2] == "0" && fields[0] != "root":
			return "who is root, by adding an account with user id 0"
		case last > 0 && strings.Contains(rule, "NOPASSWD") && fields[last] == "ALL":
			return "who is root, by allowing every command without a password"
		}
	}
	return ""
}
