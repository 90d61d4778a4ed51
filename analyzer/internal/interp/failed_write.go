package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// The shell empties a redirection's file whether the command then works or not. That failure stays pending like the one of
// a copy, and matters if the file goes on to replace another, or if the only other copy is deleted.

// maxFailedWrites keeps them from crowding out other pending failures. A file is put in place soon after it is written.
const maxFailedWrites = 3

// afterRedirected follows the file that a statement's output has replaced. programs is their count before it.
func (in *interp) afterRedirected(stmt *syntax.Stmt, output sink, since watch, programs int, result outcome) outcome {
	replaces := func(r *syntax.Redirect) bool {
		return (r.Op == syntax.RdrOut || r.Op == syntax.RdrClob) && (r.N == nil || r.N.Value == "1")
	}
	if !in.keepsHistory() || output.kind != toFile || len(output.places) != 1 || !slices.ContainsFunc(stmt.Redirs, replaces) {
		return result
	}
	file, current := output.places[0], in.st
	defer func() { in.st = current }()
	if in.st = in.merge(outcome{ok: result.ok}); in.st == nil {
		return result
	}
	key, isSole := in.soleKey(file)
	in.checkFilledFromFailed(key, since)
	_, isSimple := stmt.Cmd.(*syntax.CallExpr)
	mayFail := isSole && isSimple && result.fail != nil && !result.isPredicate && in.programs > programs &&
		(len(in.accesses.reads) > 0 || !in.lastTraits.Has(effect.Concatenates))
	if earlier := in.failedWriteOf(key); earlier != nil {
		result = result.each(func(st *state) *state { return st.ruleOut(earlier) })
	}
	if isSimple {
		result = result.each(func(st *state) *state {
			in.st = st
			in.noteFilled(file)
			return in.st
		})
	}
	if mayFail {
		fault := value.NewFault(effect.WriteFails, in.lastFallible.Name, in.span(stmt))
		fault.Path, fault.Proof, fault.IsOfDraft = key, key, isTemporary(file)
		for _, read := range in.accesses.reads {
			fault.Inputs = append(fault.Inputs, read.key)
		}
		result.fail = result.fail.withoutOldWrites().failing(fault)
	}
	return result
}

// isTemporary reports whether a name is one that a program such as mktemp has made up.
func isTemporary(name value.Field) bool {
	sole := name.Sole()
	return sole != nil && sole.Unknown.Stands != nil && sole.Unknown.Payload.Origin == effect.FromProgram
}

func (s *state) withoutOldWrites() *state {
	var writes []*value.Fault
	for _, fault := range s.pending {
		if fault.Kind == effect.WriteFails {
			writes = append(writes, fault)
		}
	}
	return s.ruleOut(writes[:max(0, len(writes)-maxFailedWrites+1)]...)
}

// failedWriteOf returns the unnoticed failure of the command that was to fill a file; nil if there is none.
func (in *interp) failedWriteOf(key string) *value.Fault {
	for _, fault := range slices.Backward(in.st.pending) {
		if fault.Kind == effect.WriteFails && fault.Path == key {
			return fault
		}
	}
	return nil
}

// ifReplaced returns a failed write if its file now replaces one that matters: the one that it was made
// from or named after, or the one that a temporary file was to spare just this.
// What the script has itself made before, it can make again.
func (in *interp) ifReplaced(fault *value.Fault, dest value.Field, moved bool) *value.Fault {
	key, isSole := in.soleKey(dest)
	if event := in.eventAt(key); !isSole || (event != nil && !event.WasThere() && event.Kind != world.Deleted) {
		return nil
	}
	if note := in.noteAt(key); note != nil && note.Text != nil && !note.Maybe {
		return nil
	}
	isDraft := strings.HasPrefix(fault.Path, key) || (fault.IsOfDraft && !isTemporary(dest))
	if slices.Contains(fault.Inputs, key) || (moved && isDraft) {
		return fault
	}
	return nil
}

// checkFilledFromFailed is ifReplaced for `cat new > old`.
func (in *interp) checkFilledFromFailed(key string, since watch) {
	reads, truncations := in.accesses.reads[since.reads:], in.accesses.truncations[since.truncations:]
	if len(reads) != 1 || len(truncations) == 0 {
		return
	}
	fault, e := in.failedWriteOf(reads[0].key), &in.log.effects[truncations[0].effect]
	if fault != nil && slices.Contains(fault.Inputs, key) && e.Unchecked == nil {
		e.Unchecked = &fault.Condition
		e.Excuse = in.excuseFor(e, value.Field{})
	}
}

// failedWriteBehind returns the failed write of the file that a backup was taken of; nil if there is none.
func (in *interp) failedWriteBehind(backup string) *value.Fault {
	if event := in.eventAt(backup); event != nil && event.Kind == world.Copied {
		return in.failedWriteOf(event.Of)
	}
	return nil
}
