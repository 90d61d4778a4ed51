package script

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// paths returns the files of a call that takes any number of them.
func (m *machine) paths(in invocation) []*object {
	switch {
	case len(in.args) == 0 && m.is(perl):
		return []*object{m.topic()}
	case m.language.bareCalls:
		return flatten(in.args)
	default:
		return []*object{m.argument(in, 0, "path name")}
	}
}

func deleteFiles(m *machine, in invocation) *object {
	if in.option("recursive").isTrue() {
		return deleteTrees(m, in)
	}
	for _, path := range m.paths(in) {
		m.touch(effect.Delete, path, command.Access{Itself: true})
	}
	return m.nothing()
}

func deleteTrees(m *machine, in invocation) *object {
	for _, tree := range m.paths(in) {
		for _, path := range m.fields(tree) {
			if tree.kind != number && !path.Payload().Origin.Has(effect.FromCaller) {
				m.call.File(effect.Delete, path, command.Access{Recursive: true})
			}
		}
	}
	return m.nothing()
}

// like runs the program that does the same as a library function. It takes a file, which a source or a mode may come before.
func (m *machine) like(program string, args ...*object) *object {
	var argv []value.Field
	for word := range strings.FieldsSeq(program) {
		argv = append(argv, m.field(textOf(word)))
	}
	starts := [][]value.Field{argv}
	if len(args) > 1 {
		starts = nil
		for _, source := range m.fields(args[0]) {
			starts = append(starts, append(slices.Clip(argv), source))
		}
	}
	for _, path := range m.changedPlaces(args[len(args)-1]) {
		for _, start := range starts {
			m.call.Child(func() { m.call.Run(append(slices.Clip(start), path), command.Scope{Maybe: path.Hedged}) }, true)
		}
	}
	return m.nothing()
}

// likeEach runs a program on each file of a call.
func (m *machine) likeEach(program string, in invocation) *object {
	for _, path := range m.paths(in) {
		m.like(program, path)
	}
	return m.nothing()
}

func makeDir(m *machine, in invocation) *object {
	if in.name == "mkdir" {
		in.args = in.args[:min(1, len(in.args))] // a mode may follow
	}
	return m.likeEach("mkdir -p --", in)
}

func removeDir(m *machine, in invocation) *object {
	if in.option("recursive").isTrue() {
		return deleteTrees(m, in)
	}
	return m.likeEach("rmdir --", in)
}

func touchFile(m *machine, in invocation) *object { return m.likeEach("touch --", in) }

func copyFile(m *machine, in invocation) *object {
	program := "cp --"
	if wordlist.Has("copytree cp_r copy_entry", in.name) || in.option("recursive").isTrue() {
		program = "cp -r --"
	}
	return m.like(program, m.oneOf(flatten([]*object{m.argument(in, 0, "src")})), m.argument(in, 1, "dst"))
}

func moveFile(m *machine, in invocation) *object {
	source := m.argument(in, 0, "src")
	target := m.argument(in, 1, "dst target")
	if len(m.changedPlaces(source)) < len(source.text) {
		return m.like("cp --", source, target)
	}
	if len(m.changedPlaces(target)) == 0 {
		m.touch(effect.Move, source, command.Access{})
	}
	return m.like("mv --", source, target)
}

func linkFile(m *machine, in invocation) *object {
	target, link := m.argument(in, 0, "src"), m.argument(in, 1, "dst")
	if in.name == "symlink_to" {
		target, link = link, target
	}
	return m.like("ln -s --", target, link)
}

func changeMode(m *machine, in invocation) *object {
	mode := m.argument(in, 1, "mode")
	paths := []*object{m.argument(in, 0, "path")}
	if m.language.bareCalls && paths[0].name != pathClass {
		mode, paths = first(m, in), flatten(in.from(1).args)
	}
	program := "chmod"
	if strings.HasSuffix(in.name, "_R") {
		program += " -R"
	}
	if bits, known := mode.bits(); mode.kind == number && known {
		mode = textOf(strconv.FormatUint(bits, 8))
	}
	for _, path := range paths {
		m.like(program+" --", mode, path)
	}
	return m.nothing()
}

func changeOwner(m *machine, in invocation) *object {
	paths := []*object{m.argument(in, 0, "path")}
	if m.language.bareCalls {
		paths = flatten(in.from(2).args)
	}
	for _, path := range paths {
		m.touch(effect.Chown, path, command.Access{Recursive: strings.HasSuffix(in.name, "_R")})
	}
	return m.nothing()
}

// changeDir goes home if it is given no folder. Given a block, as in Ruby, it comes back afterwards.
func changeDir(m *machine, in invocation) *object {
	dir, before := m.argument(in, 0, "path"), workingDir(m, in)
	if len(in.all()) == 0 || isFunction(dir) {
		dir = home(m, in)
	}
	m.call.Chdir(m.fields(dir)...)
	result := m.callBack(in, m.nothing())
	if slices.ContainsFunc(in.args, isFunction) {
		if before.isText(".") {
			before = m.nothing()
		}
		m.call.Chdir(m.field(before))
	}
	return result
}
