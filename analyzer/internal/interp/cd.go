package interp

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// dirStack is the name under which pushd's folders are kept.
const dirStack = "DIRSTACK"

func (in *interp) cd(builtin string, args []value.Field) outcome {
	for len(args) > 0 && strings.HasPrefix(args[0].Prefix(), "-") && !args[0].Is("-") {
		args = args[1:]
	}
	switch {
	case len(args) == 0:
		in.moveTo(in.get("HOME"))
		return in.succeeds()
	case args[0].Is("-"):
		in.moveTo(in.previousDir())
		return in.succeeds()
	}
	dir, before := args[0], in.st
	old := before.refine(before.cwd)
	if dir.Empty() {
		in.moveTo(old.Map(func(word value.Word) value.Word { return dir.With(word).Word }))
		return in.succeeds()
	}
	in.checkEntered(dir)
	exists := in.surelyExists(dir)
	missing := in.isSurelyMissing(dir)
	destinations := in.destinations(dir)
	if strings.HasPrefix(dir.Prefix(), "..") && !slices.ContainsFunc(old, in.isBeyondWorkspace) {
		destinations = in.wayBack(destinations)
	}
	in.moveTo(destinations.Union(in.searchedDestinations(dir)).Union(in.strayDestinations(dir, old)))
	in.lastCd = in.command
	if exists {
		return in.succeeds()
	}
	fault := value.NewFault(effect.CdFails, builtin, in.command)
	if _, vanishes := dir.Vanished(); dir.Sole() != nil && !vanishes {
		fault.Twin = dir.Sole().EmptyIf()
	}
	in.lastFallible = effect.Step{Name: builtin, Span: in.command}
	tagged := func(word value.Word) value.Word {
		word.When = cmp.Or(word.When, fault)
		return word
	}
	moved := in.st
	if missing {
		moved, in.failedCds = moved.inWorld(moved.world.Impossible()), union(in.failedCds, []*value.Fault{fault})
	}
	in.st = before.failing(fault)
	in.st.cwd = old.Map(tagged)
	in.bind("OLDPWD", scalar(in.get("OLDPWD").Map(tagged)))
	return outcome{ok: moved, fail: in.st}
}

// searchedDestinations returns where a CDPATH that the source has set may lead.
func (in *interp) searchedDestinations(dir value.Field) value.Value {
	if _, assigned := in.names.Find("CDPATH"); !assigned || dir.Prefix() == "" || strings.ContainsAny(dir.Prefix()[:1], "./") {
		return nil
	}
	var found value.Value
	if search, known := in.get("CDPATH").Known(); known {
		for _, parent := range value.Text(search).Records(":") {
			found = found.Union(in.destinations(dir.With(parent.Under(dir.Word))))
		}
	}
	return found
}

// strayDestinations returns where cd goes when its operand is empty: home if
// that is unquoted, and otherwise nowhere. Both count as success.
func (in *interp) strayDestinations(dir value.Field, old value.Value) value.Value {
	if dir.HasGlob() && in.st.opts&nullglob != 0 {
		return in.get("HOME").Map(func(home value.Word) value.Word {
			home.When = value.NewFault(effect.NoOutput, "the pattern", dir.Span)
			return home.Via(effect.Emptied, dir.String(), dir.Span)
		})
	}
	sole := dir.Sole()
	if sole == nil || sole.EmptyIf() == nil || in.st.excludes(sole.EmptyIf()) {
		return nil
	}
	emptied := dir
	emptied.Word = dir.Without(sole.EmptyIf())
	if _, vanishes := dir.Vanished(); vanishes {
		old = in.get("HOME")
	}
	var strays value.Value
	for _, word := range old {
		if word.When == nil {
			strays = append(strays, emptied.With(word).Word)
		}
	}
	return strays
}

// failedCdFor returns the unchecked cd whose failure leads to the same path as its empty operand does; nil if there is none.
func (in *interp) failedCdFor(name value.Field) *value.Fault {
	isBelow := func(dir value.Word) bool { return dir.When == name.When && effect.Within(name.String(), dir.String()) }
	at := slices.IndexFunc(in.st.pending, func(f *value.Fault) bool { return f.Twin == name.When })
	if at < 0 || !slices.ContainsFunc(in.st.cwd, isBelow) {
		return nil
	}
	return in.st.pending[at]
}

func (in *interp) surelyExists(dir value.Field) bool {
	if text, known := dir.Known(); known && strings.Trim(text, "./") == "" {
		return true
	}
	return !slices.ContainsFunc(in.anchor(dir), func(anchored value.Field) bool {
		_, sure := in.isDir(in.place(anchored.Word, true))
		return !sure && anchored.When == nil
	})
}

// isSurelyMissing reports whether the disk shows that a folder cannot be entered.
func (in *interp) isSurelyMissing(dir value.Field) bool {
	if !in.hasDisk() || in.config.CwdIsGuessed || in.searchedDestinations(dir) != nil || in.config.Env["CDPATH"] != "" {
		return false
	}
	operands := in.operands(dir)
	return len(operands) == 1 && in.look(operands[0].Path, true).Is(world.Anything&^world.Folder)
}

// destinations returns the folders that a change to dir leads to.
func (in *interp) destinations(dir value.Field) value.Value {
	var cwd value.Value
	for _, anchored := range in.anchor(dir) {
		word := anchored.Plain()
		if word.Sole() != nil {
			word = word.WithFlags(value.NonEmpty)
		}
		if word.HasGlob() {
			word = value.FileNames(word, dir.Span, value.Some)
		}
		if text, known := word.Known(); known {
			word.Parts = value.Text(path.Clean(text)).Parts
		} else if exact, ok := in.paths.Resolve(word, 0).Exact(); ok && strings.Contains(dir.Prefix(), "..") {
			word.Parts = value.Text(exact).Parts // back out of a folder that was not known
		}
		cwd = cwd.Union(value.Value{word})
	}
	if cwd == nil {
		return in.st.cwd
	}
	in.spendOn(cwd)
	return cwd
}

func (in *interp) moveTo(cwd value.Value) {
	in.bind("OLDPWD", scalar(in.st.cwd))
	in.edit().cwd = cwd
	if in.assignedPWD() != nil {
		in.put("PWD", scalar(cwd))
	}
}

// assignedPWD returns what the source has put in $PWD since it has changed its folder, or nil. An author means the folder by it.
func (in *interp) assignedPWD() value.Value {
	if slot, assigned := in.names.Find("PWD"); assigned && !in.config.TrustAuthor {
		if v := in.st.vars.Get(slot); v != nil && v.generation == in.generation {
			return in.st.refine(v.first())
		}
	}
	return nil
}

func (in *interp) pushd(args []value.Field) outcome {
	stack := &variable{attrs: array, elems: []value.Value{in.st.cwd}}
	if old := in.lookup(dirStack); old.attrs&array != 0 {
		stack.elems = append(stack.elems, old.elems[:min(len(old.elems), maxRemembered)]...)
	}
	if len(args) == 0 || strings.HasPrefix(args[0].Prefix(), "+") {
		in.moveTo(in.st.cwd.Widen())
		return in.mayFail()
	}
	if len(args) > 1 && args[0].Is("-n") {
		stack.elems[0] = in.destinations(args[1])
		in.bind(dirStack, stack)
		return in.succeeds()
	}
	// The stack is kept on failure too, so that popd leads back on every path.
	in.bind(dirStack, stack)
	return in.cd("pushd", args)
}

func (in *interp) popd(args []value.Field) outcome {
	stack := in.lookup(dirStack)
	if stack.attrs&array == 0 || (len(stack.elems) == 0 && stack.rest == nil) {
		return in.mayFail()
	}
	if len(args) > 0 && !args[0].Is("+0") && !args[0].Is("--") {
		// It takes some entry away, and changes the folder only if that is the top one.
		if !args[0].Is("-n") {
			in.moveTo(in.st.cwd.Union(stack.first()))
		}
		in.bind(dirStack, &variable{attrs: array, rest: stack.all()})
		return in.mayFail()
	}
	in.moveTo(stack.first())
	in.bind(dirStack, &variable{attrs: array, elems: stack.elems[min(1, len(stack.elems)):], rest: stack.rest})
	return in.succeeds()
}
