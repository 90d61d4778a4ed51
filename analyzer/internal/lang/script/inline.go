// Package script finds what a short Python, JavaScript, Perl, Ruby or PHP
// program does. It follows the calls that it knows and passes over the rest,
// so its answer is never the whole story.
package script

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// The limits on one program.
const (
	maxSource  = 1 << 20 // bytes
	maxNesting = 100     // brackets, blocks and strings within each other
	maxDepth   = 400     // expressions and calls within each other
	maxSteps   = 400_000 // about one for each token that is evaluated
	maxItems   = 64      // of a list, kept apart
	maxChoices = 16      // of a value, or ways to combine those of a command, kept apart
	maxText    = 1 << 16 // bytes of a text that the program builds
	maxParts   = 64      // of such a text
	lookupCost = 16      // steps
)

// A Program is source text and its surroundings.
type Program struct {
	Language *Language
	// Code holds the text, and the place that effects point to.
	Code value.Field
	// Script is the name that the program runs under. It is empty for code in an option.
	Script value.Word
	Args   []value.Field
	// Stdin is nil if the program's input is not known.
	Stdin value.Value
	// Environment stands for all the variables at once.
	Environment value.Value
	// Send records a web request and returns the answer.
	Send func(Request) value.Value
	// Connect returns a database that the program opens.
	Connect func(Source) Database
}

// A Request is what a program asks of a web server.
type Request struct {
	// Method is in upper case, and empty for a GET.
	Method  string
	URL     value.Field
	Body    value.Value
	Headers []value.Field
	// Fields are "name=text" for those of a Body that is a record.
	Fields value.Value
}

type machine struct {
	Program
	call     *command.Call
	language *Language
	methods  []api
	apis     map[string]*api
	holes    []value.Part
	scope    *scope
	// functions are all that have been defined, and running is the innermost that is being called.
	functions []*function
	running   *function
	// argv is the list of arguments, once the program has asked for it.
	argv *object
	// opened are the modules whose names need no qualifier.
	opened []string
	// doubt counts the conditions, loops and functions around the current code.
	doubt int
	// listed is set once files have been listed, and filtered once a condition has followed that.
	listed, filtered bool
	// read holds the files that have been read, to tell an edit from an overwrite.
	read map[string]bool
	// peer is the other end of the last socket, and hasShell is set once an interactive shell has started.
	peer     *value.Field
	hasShell bool
	printed  effect.Payload
	// project stands for every database that the program does not name, and memory for a library's own.
	project, memory *connection
	databases       []Database
	changes         []*rowChange
	// unseen holds what has been recorded as not worked out.
	unseen []string
	// conditions counts the tests so far.
	conditions int

	steps, depth int
	stopped      bool
}

// Run records what a program does, and returns the origins of what it prints.
func Run(c *command.Call, program Program) effect.Payload {
	m := &machine{
		Program: program, call: c, language: program.Language, methods: commonMethods,
		apis: map[string]*api{}, read: map[string]bool{}, scope: &scope{},
		project: &connection{}, memory: &connection{source: Source{IsFile: true}},
	}
	m.runText(program.Code.Word)
	// A function that nothing is seen to call may still be called by a library.
	for len(m.functions) > 0 {
		f := m.functions[0]
		m.functions = m.functions[1:]
		if !f.called {
			m.invoke(f, invocation{missing: m.unknown(effect.Payload{Origin: effect.FromCaller})})
		}
	}
	m.endDatabases()
	if m.peer != nil && m.hasShell {
		c.Contact(effect.RemoteShell, *m.peer, nil)
	}
	if m.stopped {
		c.Emit(effect.Opaque, c.Implied("the rest of the code given to "+c.Name), effect.PastLimit, effect.Payload{})
	}
	c.Spend(m.steps)
	return m.printed
}

func (m *machine) runText(code value.Word) *object {
	m.steps += code.Size() / 8
	if code.Size() > maxSource {
		m.stopped = true
	}
	if !m.enter() {
		return m.nothing()
	}
	defer m.leave()
	tokens, complete := tokenize(m.language, m.encode(code))
	result := m.block(tokens)
	m.stopped = m.stopped || !complete
	return result
}

// enter reports whether there is room for one more level of work.
func (m *machine) enter() bool {
	m.steps++
	if m.steps > maxSteps || m.depth >= maxDepth {
		m.stopped = true
	}
	if !m.stopped {
		m.depth++
	}
	return !m.stopped
}

func (m *machine) leave() { m.depth-- }

// isCostly reports whether loops and functions should be followed only once from here on.
func (m *machine) isCostly() bool { return m.steps > maxSteps/8 }

// perhaps evaluates code that might not run.
func (m *machine) perhaps(evaluate func() *object) *object {
	m.doubt++
	defer func() { m.doubt-- }()
	return evaluate()
}

func (m *machine) noteCondition() { m.filtered, m.conditions = m.listed, m.conditions+1 }

// noteUnseen records, once, that the program uses a path or runs code that the analysis could not work out.
func (m *machine) noteUnseen(what string) {
	if !slices.Contains(m.unseen, what) {
		m.unseen = append(m.unseen, what)
		m.call.Emit(effect.Opaque, m.Code.With(value.Text(what+" in the code given to "+m.call.Name)), 0, effect.Payload{})
	}
}

func (m *machine) is(f family) bool { return m.language.family == f }

// What the shell put into the code passes through the lexer as private-use characters.
const (
	firstMarker = 0xF0000
	maxMarkers  = 0x1000
	markerLead  = "\xf3\xb0"
)

func (m *machine) encode(code value.Word) string {
	var source strings.Builder
	for _, part := range code.Parts {
		if part.Kind != value.Hole {
			source.WriteString(part.Text)
			continue
		}
		part.Flags &= value.NonEmpty | value.Vetted
		if len(m.holes) < maxMarkers {
			m.holes = append(m.holes, part)
		}
		source.WriteRune(firstMarker + rune(len(m.holes)-1))
	}
	return source.String()
}

func (m *machine) decode(text string) value.Word {
	m.steps += len(text) / 256
	var words []value.Word
	for len(m.holes) > 0 {
		start := strings.Index(text, markerLead)
		if start < 0 {
			break
		}
		marker, size := utf8.DecodeRuneInString(text[start:])
		index := int(marker - firstMarker)
		if index < 0 || index >= len(m.holes) {
			break
		}
		words = append(words, value.Text(text[:start]), value.Word{Parts: m.holes[index : index+1]})
		text = text[start+size:]
	}
	return value.Concat(append(words, value.Text(text))...)
}
