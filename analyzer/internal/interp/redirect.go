package interp

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// redirected walks a statement's command with its redirections in force.
func (in *interp) redirected(stmt *syntax.Stmt) outcome {
	outerCommand, outerOffset := in.command, in.commandOffset
	defer func() { in.command, in.commandOffset = outerCommand, outerOffset }()
	run := func() outcome { return in.compound(stmt.Cmd) }
	permanent := false
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		// The words are expanded before the redirections are made.
		in.command, in.commandOffset = in.span(cmd), int(cmd.Pos().Offset())
		run = in.simpleCommand(cmd)
		permanent = len(cmd.Args) == 1 && cmd.Args[0].Lit() == "exec"
	case *syntax.DeclClause, *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause:
		in.command = in.span(cmd)
	case nil:
		in.command = in.span(stmt)
	}
	if len(stmt.Redirs) == 0 {
		return in.feedReaders(run())
	}
	outer, watch := in.streams, in.watchFiles()
	opensFile := false
	in.opening = world.Succeeds
	for _, redirect := range stmt.Redirs {
		opensFile = in.redirect(redirect, stmt) || opensFile
	}
	before, opening := in.st, in.opening
	if opening == world.Fails {
		in.setWorld(in.st.world.Impossible())
	}
	output, programs := in.streams.stdout, in.programs
	result := run()
	if !permanent {
		in.streams = keepingNamed(outer, in.streams)
		result = in.afterRedirected(stmt, output, watch, programs, result)
	}
	in.noteStillRead(watch, in.depth)
	if opensFile && result.fail == nil {
		// Taking the files as written keeps a run of appends to one possible content.
		result.fail = cmp.Or(result.ok, before.asUnlikely())
		result.certain = false
		if in.hasDisk() && opening == world.Succeeds && !readsFile(stmt) {
			result.fail = result.fail.inWorld(result.fail.world.Unexpected())
		}
	}
	if opening == world.Fails {
		result.fail = cmp.Or(result.fail, before).inWorld(before.world)
	}
	return in.feedReaders(result)
}

func readsFile(stmt *syntax.Stmt) bool {
	return slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool { return r.Op == syntax.RdrIn })
}

func (in *interp) feedReaders(result outcome) outcome {
	if len(in.readers) > 0 {
		if st := in.merge(result); st != nil {
			in.runReaders(st)
		}
	}
	return result
}

// redirect applies one redirection, and reports whether it opens a file.
func (in *interp) redirect(r *syntax.Redirect, stmt *syntax.Stmt) bool {
	number := "1"
	switch r.Op {
	case syntax.RdrIn, syntax.RdrInOut, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		number = "0"
	default:
	}
	if r.N != nil {
		number = in.descriptorNumber(r)
	}
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		in.streams.open(descriptor{number: number, source: in.hereDocument(r)})
		return false
	case syntax.WordHdoc:
		in.streams.open(descriptor{number: number, source: in.scalar(r.Word).Then(value.Of("\n"))})
		return false
	default:
	}
	targets := in.redirectTargets(r.Word)
	if len(targets) == 0 {
		return true
	}
	duplicates := r.Op == syntax.DplIn || r.Op == syntax.DplOut
	isNamed := func(target value.Field) bool {
		_, named := in.streams.named(target, duplicates)
		return named
	}
	if !slices.ContainsFunc(targets, func(target value.Field) bool { return !isNamed(target) }) {
		copied, _ := in.streams.named(targets[0], duplicates)
		copied.number = number
		in.streams.open(copied)
		return false
	}
	if duplicates {
		targets = slices.DeleteFunc(targets, isNamed) // a number is no file here
	}
	opened := in.openTargets(r, stmt, targets)
	opened.number = number
	in.streams.open(opened)
	switch r.Op {
	case syntax.RdrAll, syntax.AppAll, syntax.RdrAllClob, syntax.AppAllClob, syntax.DplOut:
		in.streams.stderr = opened.sink
	default:
	}
	return opened.sink.kind != discarded
}

func (in *interp) redirectTargets(word *syntax.Word) []value.Field {
	var targets []value.Field
	for choices := range in.wordChoices(word) {
		for _, fields := range choices {
			targets = append(targets, fields[:min(1, len(fields))]...)
		}
	}
	return targets
}

// openTargets opens each that a redirection may have. Where one is a socket, that is where the output is taken to go.
func (in *interp) openTargets(r *syntax.Redirect, stmt *syntax.Stmt, targets []value.Field) descriptor {
	if targets[0].Is("/dev/null") && len(targets) == 1 {
		return descriptor{source: emptyValue, sink: sink{kind: discarded}}
	}
	var hosts []value.Field
	files := slices.DeleteFunc(targets, func(target value.Field) bool {
		host, isSocket := socketHost(target)
		if isSocket {
			hosts = append(hosts, host)
		}
		return isSocket
	})
	opened := in.openFiles(r, stmt, files)
	for _, host := range hosts {
		in.emitNetwork(effect.Connect, host, effect.Payload{})
		received := &value.Unknown{Name: host.String(), Span: host.Span}
		received.Payload = effect.Payload{Origin: effect.FromNetwork, Source: host.String()}
		opened.source, opened.sink = opened.source.Union(value.Value{received.Word()}), sink{kind: toSocket, places: hosts}
	}
	return opened
}

func (in *interp) openFiles(r *syntax.Redirect, stmt *syntax.Stmt, targets []value.Field) descriptor {
	opened := descriptor{sink: sink{kind: toFile, places: targets}}
	how := access{Access: command.Access{Traits: effect.Redirected}}
	for _, target := range targets {
		if sudo := elevator(stmt); sudo != nil {
			target.Word = target.Via(effect.NotElevated, sudo.Lit(), in.span(sudo))
		}
		switch r.Op {
		case syntax.RdrIn, syntax.DplIn:
			in.touch(effect.Read, target, how)
			opened.source = opened.source.Union(in.content(target, false))
		case syntax.AppOut, syntax.AppAll, syntax.AppClob, syntax.AppAllClob, syntax.RdrInOut:
			in.touch(effect.Append, target, how)
		default:
			kind := effect.Write
			if in.st.opts&noclobber != 0 && r.Op != syntax.RdrClob {
				kind = effect.Create
			}
			in.touch(kind, target, how)
			if kind == effect.Write || !in.st.world.HasNotes() || command.IsUnseenFile(in.content(target, false)[0]) {
				in.store(target, emptyValue, false)
			}
		}
	}
	return opened
}

// elevator returns the word of a statement that runs it as root. With an option such as -u, it is root who steps down.
func elevator(stmt *syntax.Stmt) *syntax.Word {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) < 2 || !catalog.Elevates(call.Args[0].Lit()) {
		return nil
	}
	for i, arg := range call.Args[1 : len(call.Args)-1] {
		option := arg.Lit()
		if !strings.HasPrefix(option, "-") {
			break
		}
		namesUser := strings.HasPrefix(option, "--user") || (!strings.HasPrefix(option, "--") && strings.HasSuffix(option, "u"))
		if namesUser && call.Args[i+2].Lit() != "root" {
			return nil
		}
	}
	return call.Args[0]
}

func socketHost(path value.Field) (value.Field, bool) {
	const prefixLength = len("/dev/tcp/")
	if prefix := path.Prefix(); !strings.HasPrefix(prefix, "/dev/tcp/") && !strings.HasPrefix(prefix, "/dev/udp/") {
		return path, false
	}
	host, _, _ := path.Drop(prefixLength).Cut("/")
	return path.With(host), true
}
