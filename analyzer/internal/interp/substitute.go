package interp

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A substitution is how a command substitution ended.
type substitution struct {
	canSucceed, canFail bool
	// fault is its failure, which leaves the result empty; nil if it does not.
	fault *value.Fault
}

func (in *interp) substitute(subst *syntax.CmdSubst) value.Value {
	span, spelling := in.span(subst), in.spelling(subst)
	pending, masking := in.st.pending, in.masking
	in.lastFallible = effect.Step{Name: spelling, Span: span}
	result, onSuccess, onFailure := in.capture(func() outcome {
		in.within(effect.Substituted, spelling, span)
		in.masking = ""
		if in.st.opts&(errexit|inheritErrexit) == errexit && in.dialect != parse.POSIX {
			in.edit().opts &^= errexit
		}
		if file := readsFileOnly(subst); file != nil {
			return in.printFile(file)
		}
		return in.stmts(subst.Stmts)
	})
	in.st = in.merge(result).clone()
	in.st.pending = pending
	status := &substitution{canSucceed: result.ok != nil, canFail: result.fail != nil}
	in.substituted = status

	trim := func(word value.Word) value.Word { return word.TrimRight("\n").Plain() }
	output, failed := onSuccess.Map(trim), onFailure.Map(trim)
	if in.config.TrustAuthor && len(output) == 1 && output[0].Sole() != nil && output[0].Sole().Unknown.Shape.Has(value.Reshaped) {
		failed = nil // filters do not fail on a name
	}
	if at := slices.IndexFunc(failed, value.Word.Empty); at >= 0 && len(output) > 0 {
		status.fault = value.NewFault(effect.Fails, in.lastFallible.Name, span)
		status.fault.HiddenBy = masking
		failed = slices.Concat(failed[:at], failed[at+1:]) // others may share it
		output = orEmpty(output, status.fault)
	}
	return output.Union(failed).Map(func(word value.Word) value.Word {
		return renamed(word, spelling, span).Via(effect.Yielded, spelling, span)
	})
}

// orEmpty returns a value that is also empty when the fault occurs.
func orEmpty(v value.Value, fault *value.Fault) value.Value {
	sole := v[0].Sole()
	switch {
	case len(v) > 1 || sole == nil || v.FoldDepth() > 0:
		return v.Union(value.Value{{When: fault}})
	case sole.EmptyIf() != nil && !sole.Unknown.Payload.Origin.Has(effect.FromEnvironment|effect.FromArgument|effect.FromCaller):
		return v.Unguarded()
	case sole.EmptyIf() != nil:
		return v.Union(value.Value{{When: fault}})
	}
	word, u := v[0], *sole.Unknown
	u.Empty = fault
	part := *sole
	part.Unknown, part.Flags = &u, part.Flags&^value.NonEmpty
	word.Parts, word.Guard = []value.Part{part}, nil
	return value.Value{word}
}

// renamed returns the word as the expansion at span yields it, so that a
// message names what the reader sees there.
func renamed(word value.Word, spelling string, span effect.Span) value.Word {
	if sole := word.Sole(); sole != nil {
		part := *sole
		part.Text, part.Ref = spelling, span
		word.Parts = []value.Part{part}
	} else if word.Empty() {
		word = word.Via(effect.Emptied, spelling, span)
	}
	return word
}

// readsFileOnly returns the file of $(<file).
func readsFileOnly(subst *syntax.CmdSubst) *syntax.Word {
	if len(subst.Stmts) != 1 {
		return nil
	}
	stmt := subst.Stmts[0]
	if stmt.Cmd != nil || len(stmt.Redirs) != 1 || stmt.Redirs[0].Op != syntax.RdrIn {
		return nil
	}
	return stmt.Redirs[0].Word
}

func (in *interp) printFile(word *syntax.Word) outcome {
	before := in.st
	var content value.Value
	for _, file := range in.redirectTargets(word) {
		in.touch(effect.Read, file, access{})
		content = content.Union(in.content(file, false))
	}
	in.print(content)
	return outcome{ok: in.st, fail: before}
}

// substituteProcess returns the name of a pipe to or from the commands.
func (in *interp) substituteProcess(subst *syntax.ProcSubst) value.Value {
	span := in.span(subst)
	pipe := value.Field{Word: value.Text(pipePrefix + strconv.Itoa(span.Start) + "." + strconv.Itoa(int(subst.Pos().Offset()))), Span: span}
	if subst.Op == syntax.CmdOut {
		in.store(pipe, emptyValue, false)
		in.readers = append(in.readers, pipeReader{pipe, subst, in.text})
		return value.Value{pipe.Word}
	}
	result, onSuccess, onFailure := in.capture(func() outcome { return in.stmts(subst.Stmts) })
	in.st = in.merge(result)
	if onSuccess == nil {
		onSuccess = onFailure
	}
	in.store(pipe, onSuccess.Unguarded(), false)
	return value.Value{pipe.Word}
}

// pipePrefix starts the name of a process substitution.
const pipePrefix = "/dev/fd/pipe"

// A pipeReader is a >(…), which is walked once it is known what it is fed.
type pipeReader struct {
	pipe  value.Field
	subst *syntax.ProcSubst
	text  *text
}

func (in *interp) runReaders(st *state) {
	readers := in.readers
	in.readers = nil
	for _, reader := range readers {
		in.st = st
		in.subshell(func() outcome {
			in.text, in.streams.stdin = reader.text, in.content(reader.pipe, false)
			return in.stmts(reader.subst.Stmts)
		})
	}
}
