package interp

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A question is what a test asks of a variable. The answer may be unknown, but it is the
// same each time until the variable is assigned, so each question gets one choice.
type question struct {
	kind questionKind
	// operator is that of a comparison of numbers, such as -eq or ==.
	operator string
	operand  string
}

type questionKind uint8

const (
	noQuestion   questionKind = iota
	equalsText                // the operand
	matchesAny                // of the patterns in the operand, which patternEnd separates
	comparesTo                // the number in the operand
	computesTrue              // as comparesTo, but within (( ))
)

const patternEnd = "\x00"

// A questioned is one value of a variable or positional parameter.
type questioned struct {
	version    version
	position   int
	generation int
}

type askedQuestion struct {
	question
	choice value.Choice
}

// maxQuestions bounds those that are remembered for one value.
const maxQuestions = 8

// volatileVariables change without an assignment.
const volatileVariables = "RANDOM SRANDOM SECONDS EPOCHSECONDS EPOCHREALTIME LINENO BASHPID BASH_COMMAND BASH_LINENO BASH_SOURCE " +
	"BASH_SUBSHELL FUNCNAME OPTIND PIPESTATUS PWD _"

// identify returns the value that a name has now, and whether a test of it can be remembered.
func (in *interp) identify(name string) (questioned, bool) {
	const count = -1
	position, err := strconv.Atoi(name)
	switch {
	case name == "#":
		name, position = params, count
	case err == nil && position > 0:
		name = params
	case !syntax.ValidName(name) || wordlist.Has(volatileVariables, name):
		return questioned{}, false
	}
	name, v := in.resolve(name)
	if v.attrs&nameref != 0 || v != in.lookupIn(in.st, name) {
		return questioned{}, false
	}
	if v.version == 0 {
		named := *v
		named.version, v = in.newVersion(), &named
		in.put(name, v)
	}
	return questioned{v.version, position, in.generation}, true
}

// ask returns what is known if a variable passes a test, and if it fails it.
func (in *interp) ask(name string, q question) (ifTrue, ifFalse *value.Guard) {
	if q.kind == noQuestion || name == "" || in.isCostly() {
		return nil, nil
	}
	about, ok := in.identify(name)
	if !ok {
		return nil, nil
	}
	var choice value.Choice
	earlier := in.questions[about]
	for _, other := range earlier {
		switch forward, backward := q.implies(other.question), other.implies(q); {
		case other.question == q:
			choice = other.choice
		case forward == no || backward == no:
			ifTrue = ifTrue.And(other.choice.Is(false))
		case forward == yes:
			ifTrue = ifTrue.And(other.choice.Is(true))
		case backward == yes:
			ifFalse = ifFalse.And(other.choice.Is(false))
		}
	}
	if choice == 0 {
		if len(earlier) == maxQuestions {
			return ifTrue, ifFalse
		}
		if in.questions == nil {
			in.questions, in.questionedVersions = map[questioned][]askedQuestion{}, map[version]bool{}
		}
		choice, in.questionedVersions[about.version] = in.newChoice(), true
		in.questions[about] = append(earlier, askedQuestion{q, choice})
	}
	return ifTrue.And(choice.Is(true)), ifFalse.And(choice.Is(false))
}

// implies returns the answer to another question about a text for which the answer to q is yes.
func (q question) implies(other question) truth {
	isOneNumber := q.kind == comparesTo && q.operator == "-eq"
	switch {
	case q.kind == equalsText && other.kind == equalsText:
		return truthOf(q.operand == other.operand)
	case q.kind == equalsText && other.kind == matchesAny && len(q.operand)+len(other.operand) <= maxMatched:
		for pattern := range strings.SplitSeq(other.operand, patternEnd) {
			if glob.Match(pattern, q.operand) {
				return yes
			}
		}
		return no
	case other.kind == comparesTo && (isOneNumber || q.kind == equalsText):
		return compareNumbers(other.operator, value.Text(q.operand), value.Text(other.operand))
	case q.kind == comparesTo && other.kind == comparesTo && q.operand == other.operand:
		if pair := q.operator + other.operator; pair == "-lt-ge" || pair == "-gt-le" || pair == "-lt-gt" {
			return no
		}
	}
	return maybe
}

// isText returns the question whether the subject, with the text around its variable, is text.
func (s *subject) isText(text string) question {
	text, starts := strings.CutPrefix(text, s.before)
	text, ends := strings.CutSuffix(text, s.after)
	if !starts || !ends {
		return question{}
	}
	return question{kind: equalsText, operand: text}
}

// asking returns a question about the subject, unless there is text around its variable.
func (s *subject) asking(q question) question {
	if s.before != "" || s.after != "" {
		return question{}
	}
	return q
}
