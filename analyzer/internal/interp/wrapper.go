package interp

import (
	"cmp"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

func (p *process) Run(argv []value.Field, scope command.Scope) {
	if len(argv) == 0 {
		return
	}
	p.runInner(scope, func() outcome {
		if name := argv[0].String(); scope.OfPackage && catalog.IsOfTheSystem(name) && p.in.config.Programs[name] == nil {
			p.in.noteCall(argv, p.in.st)
			return p.in.runUnlisted(name, argv)
		}
		return p.in.runProgram(argv)
	})
}

func (p *process) RunCode(code value.Field, scope command.Scope) {
	p.runInner(scope, func() outcome {
		p.in.startShell(scope)
		return p.in.evaluate(code, p.in.program)
	})
}

func (p *process) RunShell(scope command.Scope) {
	in := p.in
	if socket := in.streams.stdinSocket; socket != nil {
		in.emitNetwork(effect.RemoteShell, *socket, effect.Payload{})
		return
	}
	codes := in.streams.stdin
	if in.attachShell(codes) {
		return
	}
	if call := in.journal.latest; p.Stdin() == nil && call != nil && call.Span == in.command {
		call.Traits |= effect.AwaitsTyping
	}
	scope.Stdin = emptyValue
	codes = in.unfold(codes).Unguarded()
	for _, code := range codes {
		p.RunCode(value.Field{Word: code, Span: in.command, Hedged: len(codes) > 1}, scope)
	}
}

func (p *process) runInner(scope command.Scope, walk func() outcome) {
	in := p.in
	in.enter()
	defer in.leave()
	var box *container
	if scope.Container != nil {
		box = in.newContainer(scope)
	}
	before := in.st.world
	p.inner = in.subshell(func() outcome {
		in.within(effect.Wrapped, in.program, in.command)
		in.wrappers++
		in.applyScope(scope)
		if box != nil {
			box.enter()
		}
		return walk()
	})
	in.st = in.merge(p.inner)
	if box != nil {
		box.leave()
	}
	if scope.Maybe && in.st != nil {
		in.overlap(before)
	}
	if !scope.Maybe && scope.Host == "" {
		p.after, p.inner.certain = in.st, false // a wrapper can fail by itself
	}
}

func (in *interp) applyScope(scope command.Scope) {
	if scope.Maybe {
		in.unsure++
	}
	in.repeats, in.inGuest = in.repeats || scope.Repeats, in.inGuest || scope.InGuest
	in.runsFor = cmp.Or(scope.For, in.runsFor)
	if scope.Stdin != nil {
		in.streams.stdin, in.streams.stdinSocket = scope.Stdin, nil
	}
	if scope.User != "" {
		in.user = scope.User
	}
	if scope.Host != "" {
		in.host, in.user = scope.Host, scope.User
		in.afar = in.afar || scope.Container == nil || !scope.Container.Nearby
		st := in.edit()
		st.vars, st.funcs, st.cwd = nil, nil, value.Of(in.config.Layout.Home)
	}
	if scope.Container != nil {
		home := scalar(value.Of(containerHome))
		home.attrs = exported
		in.bind("HOME", home)
	}
	if scope.FreshEnv {
		in.edit().vars = nil
	}
	for _, name := range scope.Unset {
		in.bind(name.String(), &variable{attrs: exported})
	}
	for _, assignment := range scope.Env {
		name, assigned, _ := assignment.Cut("=")
		v := scalar(stored(value.Value{assigned}, name.String(), assignment.Span))
		v.attrs = exported
		in.bind(name.String(), v)
	}
}
