package script

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// asPath gives a result the class of a path object, if the call was made on one.
func asPath(in invocation, text value.Value) *object {
	o := &object{text: text}
	if len(in.args) > 0 && in.args[0].name == pathClass {
		o.name = pathClass
	}
	return o
}

func (m *machine) mapPath(in invocation, rewrite func(value.Word) value.Word) *object {
	return asPath(in, m.argument(in, 0, "path").text.Map(rewrite))
}

// appendPaths joins names with slashes, whatever they start with.
func appendPaths(m *machine, in invocation) *object {
	return asPath(in, m.joined(flatten(in.args), textOf("/")).text)
}

// joinPaths starts afresh at each absolute name.
func joinPaths(m *machine, in invocation) *object {
	names := in.args
	for i, name := range in.args {
		if strings.HasPrefix(name.text[0].Spelled().Prefix(), "/") {
			names = in.args[i:]
		}
	}
	if len(names) == 0 {
		names = []*object{textOf(".")}
	}
	return asPath(in, m.joined(names, textOf("/")).text)
}

func makePath(m *machine, in invocation) *object {
	return &object{name: pathClass, text: joinPaths(m, in).text}
}

func home(m *machine, _ invocation) *object { return m.valueOf(m.call.Getenv("HOME")) }

func homePath(m *machine, in invocation) *object {
	return &object{name: pathClass, text: home(m, in).text}
}

// workingDir is absolute where it can be, since the program may change its folder before it uses the name.
func workingDir(m *machine, _ invocation) *object {
	if dir, known := m.call.WorkingDir(); known {
		return textOf(dir)
	}
	return textOf(".")
}

func tempDir(*machine, invocation) *object { return textOf("/tmp") }

func tempName(m *machine, in invocation) *object {
	dir := in.option("dir")
	if dir == nil {
		dir = tempDir(m, in)
	}
	name := m.concat(dir, textOf("/tmp."), wordOf(m.hole(effect.Payload{}, value.BaseName)))
	m.callBack(in, name)
	return name
}

func namedTempFile(m *machine, _ invocation) *object {
	file := m.record(nil)
	m.add(file, "name", tempName(m, invocation{}))
	return file
}

// extendName covers mkdtemp of Node, which adds letters to a prefix.
func extendName(m *machine, in invocation) *object {
	return m.concat(first(m, in), wordOf(m.hole(effect.Payload{}, value.BaseName)))
}

func expandUser(m *machine, in invocation) *object {
	return m.mapPath(in, func(path value.Word) value.Word {
		if !path.Is("~") && !strings.HasPrefix(path.Prefix(), "~/") {
			return path
		}
		return value.Concat(home(m, in).text[0], path.Drop(1)).Plain()
	})
}

func expandVariables(m *machine, in invocation) *object {
	rest, known := m.argument(in, 0, "path").known()
	if !known {
		return m.mapPath(in, func(path value.Word) value.Word {
			if strings.Contains(path.Prefix(), "$") {
				return m.hole(path.Payload(), 0)
			}
			return path
		})
	}
	var pieces []*object
	for len(pieces) < maxItems && strings.Contains(rest, "$") {
		before, after, _ := strings.Cut(rest, "$")
		rest = strings.TrimLeftFunc(after, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
		name := after[:len(after)-len(rest)]
		if braced, found := strings.CutPrefix(after, "{"); found {
			name, rest, _ = strings.Cut(braced, "}")
		}
		filler := textOf("$")
		if name != "" {
			filler = getenv(m, invocation{args: []*object{textOf(name)}})
		}
		pieces = append(pieces, textOf(before), filler)
	}
	return m.concat(append(pieces, textOf(rest))...)
}

func dirName(m *machine, in invocation) *object {
	return m.mapPath(in, func(path value.Word) value.Word {
		if path.Is(".") {
			return value.Text("..")
		}
		return path.Dir()
	})
}

// baseName also takes off the suffix that follows the path, of which Ruby's ".*" stands for any.
func baseName(m *machine, in invocation) *object {
	base := &object{text: first(m, in).text.Map(value.Word.Base)}
	if len(in.args) < 2 {
		return base
	}
	name, known := base.known()
	suffix, knowsSuffix := in.args[1].known()
	if !known || !knowsSuffix {
		return wordOf(m.hole(payloadOf(base), value.BaseName))
	}
	if suffix == ".*" {
		suffix = path.Ext(name)
	}
	return textOf(strings.TrimSuffix(name, suffix))
}

// sibling covers with_name, with_stem and with_suffix.
func sibling(m *machine, in invocation) *object {
	given := m.argument(in, 1, "name stem suffix")
	old, known := baseName(m, invocation{args: []*object{first(m, in)}}).known()
	name := wordOf(m.hole(effect.Payload{}, value.BaseName))
	switch _, knowsGiven := given.known(); {
	case !knowsGiven:
	case in.name == "with_name":
		name = given
	case known && in.name == "with_stem":
		name = m.concat(given, textOf(path.Ext(old)))
	case known:
		name = m.concat(textOf(strings.TrimSuffix(old, path.Ext(old))), given)
	}
	return asPath(in, m.concat(dirName(m, in), textOf("/"), name).text)
}

// matches returns the list of the files that a pattern matches.
func (m *machine) matches(in invocation, pattern *object) *object {
	m.listed = true
	return m.listOf(asPath(in, pattern.text.Map(func(word value.Word) value.Word {
		word.Parts = slices.Clone(word.Parts)
		for i, part := range word.Parts {
			if part.Kind == value.Literal && glob.HasMeta(part.Text) {
				word.Parts[i].Kind = value.Glob
			}
		}
		return value.FileNames(word, m.Code.Span, 0)
	})))
}

func globFiles(m *machine, in invocation) *object {
	pattern := first(m, in)
	if m.is(perl) {
		pattern = expandUser(m, in)
	}
	files := m.matches(in, pattern)
	if slices.ContainsFunc(in.args, isFunction) {
		return eachItem(m, invocation{args: append([]*object{files}, in.args[1:]...)})
	}
	return files
}

func globBelow(m *machine, in invocation) *object {
	pattern := m.argument(in, 1, "pattern")
	switch in.name {
	case "rglob":
		pattern = m.concat(textOf("**/"), pattern)
	case "iterdir", "children", "scandir":
		pattern = textOf("*")
	}
	dir := first(m, in)
	dir = &object{name: pathClass, text: dir.text}
	return m.matches(invocation{args: []*object{dir}}, m.concat(dir, textOf("/"), pattern))
}

// listNames returns the names in a folder, without the folder.
func listNames(m *machine, in invocation) *object {
	names := m.matches(invocation{}, textOf("*"))
	m.callBack(in, names)
	return names
}

func walkTree(m *machine, in invocation) *object {
	return m.listOf(m.listOf(first(m, in), listNames(m, invocation{}), listNames(m, invocation{})))
}

// fields returns each text that an object may have, in the program's place on the command line.
func (m *machine) fields(o *object) []value.Field {
	fields := make([]value.Field, len(o.text))
	for i, word := range o.text {
		if m.filtered {
			word = someOf(word)
		}
		fields[i] = m.Code.With(word)
		fields[i].Hedged = m.Code.Hedged || m.doubt > 0 || len(o.text) > 1
	}
	return fields
}

func (m *machine) field(o *object) value.Field { return m.fields(o)[0] }

// someOf narrows a listing to those of its files that pass a test.
func someOf(word value.Word) value.Word {
	return reshape(word, value.Some, func(u *value.Unknown) bool { return u.Shape.Has(value.Several) })
}

func reshape(word value.Word, shape value.Shape, applies func(*value.Unknown) bool) value.Word {
	word.Parts = slices.Clone(word.Parts)
	for i, part := range word.Parts {
		if part.Kind == value.Hole && applies(part.Unknown) {
			shaped := *part.Unknown
			shaped.Shape |= shape
			word.Parts[i].Unknown = &shaped
		}
	}
	return word
}

// places leaves out the paths that the analysis could not work out, since most programs that compute one are harmless.
func (m *machine) places(o *object) []value.Field {
	if o.kind != data {
		return nil
	}
	return slices.DeleteFunc(m.fields(o), func(path value.Field) bool {
		return path.Empty() || m.call.Locate(path).Zone == effect.Unknown
	})
}

// changedPlaces is places for a change. A path that the shell hands in unknown is judged as it would be in the shell.
// For one that the program computes, the result says that it is not known.
func (m *machine) changedPlaces(o *object) []value.Field {
	if o.kind == number || o.place != nil { // an open file
		return nil
	}
	paths := slices.DeleteFunc(m.fields(o), func(path value.Field) bool { return path.Empty() })
	count := len(paths)
	paths = slices.DeleteFunc(paths, func(path value.Field) bool {
		return o.kind != data || m.call.Locate(path).Zone == effect.Unknown && slices.ContainsFunc(path.Parts, isComputed)
	})
	if len(paths) < count {
		m.noteUnseen("the path of a changed file")
	}
	return paths
}

// isComputed reports whether a part is unknown for the program's own doing, or is the content of a file.
func isComputed(part value.Part) bool {
	return part.Kind == value.Hole && (part.Unknown.Name == unknownName || part.Unknown.Payload.Origin.Has(command.LocalData))
}

func (m *machine) touch(kind effect.Kind, o *object, how command.Access) {
	for _, path := range m.changedPlaces(o) {
		m.call.File(kind, path, how)
	}
}

// findBelow covers Perl's File::Find, which calls a function for all that is in some folders.
func findBelow(m *machine, in invocation) *object {
	for _, dir := range flatten(in.args) {
		eachItem(m, invocation{args: []*object{first(m, in), m.matches(invocation{}, m.concat(dir, textOf("/**/*")))}})
	}
	return m.nothing()
}
