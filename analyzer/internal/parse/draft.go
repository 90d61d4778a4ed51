package parse

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxSkipped is how many statements are left out before the rest is taken for something other than shell.
	maxSkipped = 200
	// maxTries is how many changes may be made for an error that stays where it is.
	maxTries = 16
	// maxRereads bounds the budget for a short text, which may be one of many.
	maxRereads = 256
)

// A draft is source on its way to a text that parses.
type draft struct {
	tree *Tree
	// text has the changes made so far.
	text     string
	recovers bool
	// budget is how many more bytes may be parsed or scanned.
	budget int
	// metZsh is set once something that the parser knows from zsh has stopped it, or has become an unknown value.
	metZsh         bool
	searchedQuotes bool
}

func newDraft(source string, dialect Dialect, reading Reading, budget int) *draft {
	text, toSource := normalize(source, reading)
	return &draft{
		tree: &Tree{Dialect: dialect, text: text, toSource: toSource}, text: text,
		budget: min(budget+len(text), maxRereads*(len(text)+1024)),
	}
}

func (d *draft) read() *Tree {
	if d.tree.Dialect == Bats {
		d.apply(testHeads(d.text))
	}
	stmts, err := parseText(d.text, d.tree.Dialect)
	if err != nil {
		d.tree.Problem = d.mend(stmts, err)
		if d.tree.isRepaired() {
			if stmts, err = parseText(d.text, d.tree.Dialect); err != nil && d.tree.Problem == nil {
				d.tree.Problem, _ = d.problem(err, 0)
			}
		}
	}
	d.tree.File, d.tree.parsed = &syntax.File{Stmts: stmts}, d.text
	d.tree.lower()
	slices.SortStableFunc(d.tree.Skipped, func(a, b Problem) int { return a.Offset - b.Offset })
	return d.tree
}

// mend changes the text until it parses, and otherwise returns what is in the way.
// Each round starts at the last line that parsed, so many errors in a long script take linear time.
func (d *draft) mend(stmts []*syntax.Stmt, err error) *Problem {
	from, tries, last, hasEnded := 0, 0, -1, false
	for ; err != nil; stmts, err = parseText(d.text[from:], d.tree.Dialect) {
		problem, at := d.problem(err, from)
		if problem.PastLimit {
			return problem
		}
		hasEnded = hasEnded || slices.ContainsFunc(stmts, endsShell)
		if tries++; problem.Offset != last {
			tries, last = 0, problem.Offset
		}
		const roundCost, copiedPerByte = 256, 128
		d.budget -= roundCost + at - from + len(d.text)/copiedPerByte
		from = min(from+lastLineStart(d.text[from:], stmts), at)
		found := d.scan(from, at)
		if problem.inZsh && (found.repair == nil || found.repair[0].text == unknownOpening) {
			d.metZsh = true
		}
		switch {
		case d.budget < 0 && len(d.tree.Skipped) == 0:
			return &Problem{Message: "too much of it has to be parsed again", Offset: problem.Offset, PastLimit: true}
		case d.budget < 0 || tries == maxTries:
			return problem
		case found.repair != nil:
			d.apply(found.repair)
		case !d.recovers || hasEnded || len(d.tree.Skipped) == maxSkipped:
			return problem
		case d.skipMissingQuote(at):
			from = 0
		case found.skip != nil && tries < maxTries/2:
			d.skip(*problem, found.skip)
		default: // the scanner and the parser disagree
			d.skip(*problem, []change{lineAround(d.text, from, at)})
		}
	}
	return nil
}

// lineAround leaves out the line that holds an offset.
func lineAround(text string, from, at int) change {
	rest, _, _ := strings.Cut(text[at:], "\n")
	return change{from + strings.LastIndexByte(text[from:at], '\n') + 1, at + len(rest), leftOut}
}

// skipMissingQuote leaves out a statement before an error that lacks a closing quote, if there is one.
// The search reads the whole text, so it is made once.
func (d *draft) skipMissingQuote(errorAt int) bool {
	if d.searchedQuotes {
		return false
	}
	d.searchedQuotes = true
	quote, changes := d.findMissingQuote(errorAt)
	if changes != nil {
		d.skip(Problem{Message: "the quote that starts here is not closed", Offset: d.inSource(quote)}, changes)
	}
	return changes != nil
}

func (d *draft) apply(changes []change) {
	if len(changes) > 0 {
		d.text, d.tree.toText = d.tree.toText.apply(d.text, changes)
	}
}

// endsShell reports whether a statement at the top of a script is its last, so that what follows may be any text.
func endsShell(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || stmt.Background {
		return false
	}
	name := call.Args[0].Lit()
	return name == "exit" || (name == "exec" && len(call.Args) > 1 && call.Args[1].Lit() != "")
}

// skip leaves a statement out and lists its problem, unless it has one already.
func (d *draft) skip(problem Problem, changes []change) {
	start, end := d.inSource(changes[0].start), d.inSource(changes[0].end)
	isListed := func(p Problem) bool { return p.Offset == problem.Offset || (start <= p.Offset && p.Offset < end) }
	if !slices.ContainsFunc(d.tree.Skipped, isListed) {
		d.tree.Skipped = append(d.tree.Skipped, problem)
	}
	d.apply(changes)
}

func (d *draft) inSource(offset int) int {
	return d.tree.toSource.original(d.tree.toText.original(offset))
}

// lastLineStart returns the offset of the last statement that starts a line. No here-document is pending there.
func lastLineStart(text string, stmts []*syntax.Stmt) int {
	for _, stmt := range slices.Backward(stmts) {
		before := strings.TrimRight(text[:min(int(stmt.Pos().Offset()), len(text))], " \t")
		if strings.HasSuffix(before, "\n") && !strings.HasSuffix(before, "\\\n") {
			return len(before)
		}
	}
	return 0
}

// problem describes an error in the text from some offset on, and returns its offset in the whole text.
func (d *draft) problem(err error, from int) (*Problem, int) {
	problem, at := &Problem{Message: err.Error()}, 0
	if limit, ok := errors.AsType[*limitError](err); ok {
		problem.PastLimit, at = true, limit.offset
	} else if parseErr, ok := errors.AsType[syntax.ParseError](err); ok {
		problem.Message, at = parseErr.Text, int(parseErr.Pos.Offset())
		problem.PastLimit = strings.HasPrefix(parseErr.Text, "nesting is deeper than")
	} else if langErr, ok := errors.AsType[syntax.LangError](err); ok {
		problem.Message, at = langErr.Feature+": not part of "+langErr.LangUsed.String(), int(langErr.Pos.Offset())
		problem.inZsh = slices.Contains(langErr.Langs, syntax.LangZsh)
	}
	at = min(from+at, len(d.text))
	problem.Offset = d.inSource(at)
	return problem, at
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// parseText returns the statements before the first error.
func parseText(text string, dialect Dialect) (stmts []*syntax.Stmt, failure error) {
	parser, _ := parsers.Get().(*syntax.Parser)
	syntax.Variant(dialect.variant())(parser)
	input := &guardedReader{text: text}
	for stmt, err := range parser.StmtsSeq(input) {
		if err != nil {
			failure = err
			continue
		}
		stmts = append(stmts, stmt)
	}
	if input.stopped != nil {
		return stmts, input.stopped
	}
	if failure == nil {
		parsers.Put(parser)
	}
	return stmts, failure
}
