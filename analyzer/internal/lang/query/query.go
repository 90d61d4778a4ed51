// Package query reads what database clients are given: SQL, Redis commands and
// Mongo scripts. It tells what the text does, and knows nothing of command lines.
package query

import (
	"strings"
	"unicode/utf8"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A Language is a dialect together with the commands that its usual client adds.
type Language uint8

// The languages.
const (
	Postgres Language = iota
	MySQL             // also ClickHouse, which quotes alike
	SQLite            // also DuckDB, whose client is derived from it
	TransactSQL
	CQL
	Cypher
	Redis
	Mongo
)

// An Action is one thing that a text does beyond reading the database.
type Action struct {
	Kind    Kind
	Subject value.Word
	// Object is the kind of thing that Destroys acts on, such as "table". Name is empty where the text gives none.
	Object string
	Name   value.Word
	// InPart is set when Destroys takes the rows that meet a condition, and not all.
	InPart bool
}

// Kind says what an Action's Subject is.
type Kind uint8

// The kinds of action.
const (
	Changes        Kind = iota // changes the database and loses nothing; it has no Subject
	Destroys                   // the data that is lost
	Grants                     // the accounts or rights that change
	Configures                 // the server's setting that changes
	Stops                      // stops the server; it has no Subject
	Runs                       // shell code
	Includes                   // a file of more text in the same language
	IncludesBeside             // such a file, named from the folder of the one that includes it
	Opens                      // the database file that later statements act on
	Reads                      // a file that is loaded
	Writes                     // a file that is overwritten
	Prints                     // a statement that the query spells out, for something else to run
	ListsKeys                  // prints the names of keys; it has no Subject
	Unseen                     // text that cannot be read
	PastLimit                  // text that a limit has kept from being read
)

const (
	// maxDepth bounds the nesting of code in strings, and of parentheses in a condition.
	maxDepth = 8
	// An unknown part of the text is spelled as one private-use character.
	firstHole, lastHole = '\uE000', '\uF8FF'
)

// A Session is one connection, whose transaction and temporary tables last from one text to the next.
type Session struct {
	Language Language

	holes   []value.Part
	actions []Action
	depth   int
	// pending is what the open transaction destroys unless it is rolled back.
	pending       []Action
	inTransaction bool
	temporary     map[string]bool
	// spelled are the statements that the last query prints.
	spelled []string
}

// Read returns what a text does.
func (s *Session) Read(text value.Word) []Action {
	s.actions = nil
	switch source := s.encode(text); s.Language {
	case Redis:
		s.readRedis(source)
	case Mongo:
		s.readMongo(source)
	case Cypher:
		s.readCypher(source)
	default:
		s.readSQL(source)
	}
	return s.actions
}

// Close returns what a transaction that is still open destroys, since unseen text or the client may commit it.
func (s *Session) Close() []Action {
	s.actions = nil
	s.commit()
	return s.actions
}

func (s *Session) note(kind Kind, subject string) {
	if last := len(s.actions) - 1; kind == Changes && last >= 0 && s.actions[last].Kind == Changes {
		return
	}
	s.actions = append(s.actions, Action{Kind: kind, Subject: s.decode(subject)})
}

// destroy notes the loss of what an object holds, or of a part of that.
func (s *Session) destroy(object, name, what string) {
	s.lose(Action{Subject: s.decode(what), Object: object, Name: s.decode(name)})
}

// lose holds a loss back while a rollback could undo it.
func (s *Session) lose(loss Action) {
	loss.Kind = Destroys
	if s.inTransaction {
		s.pending = append(s.pending, loss)
	} else {
		s.actions = append(s.actions, loss)
	}
}

// destroyAtOnce is destroy for what no rollback brings back.
func (s *Session) destroyAtOnce(object, name, what string) {
	s.actions = append(s.actions, Action{Kind: Destroys, Subject: s.decode(what), Object: object, Name: s.decode(name)})
}

func (s *Session) commit() {
	s.actions = append(s.actions, s.pending...)
	s.pending, s.inTransaction = nil, false
}

// nested reads code that stands in a string.
func (s *Session) nested(read func()) {
	if s.depth >= maxDepth {
		s.note(PastLimit, "deeply nested code")
		return
	}
	s.depth++
	read()
	s.depth--
}

func (s *Session) encode(text value.Word) string {
	var source strings.Builder
	for _, part := range text.Parts {
		if part.Kind != value.Hole {
			source.WriteString(part.Text)
			continue
		}
		if len(s.holes) <= lastHole-firstHole {
			s.holes = append(s.holes, part)
		}
		source.WriteRune(firstHole + rune(len(s.holes)-1))
	}
	return source.String()
}

func (s *Session) decode(source string) value.Word {
	var word value.Word
	start := 0
	for at, char := range source {
		if index := int(char - firstHole); index >= 0 && index < len(s.holes) {
			word.Parts = append(append(word.Parts, value.Text(source[start:at]).Parts...), s.holes[index])
			start = at + utf8.RuneLen(char)
		}
	}
	word.Parts = append(word.Parts, value.Text(source[start:]).Parts...)
	return word
}

func isHole(char rune) bool { return char >= firstHole && char <= lastHole }

// leadingHoles splits off the unknown parts that a text starts with.
func leadingHoles(text string) (holes, rest string) {
	rest = strings.TrimLeftFunc(text, isHole)
	return text[:len(text)-len(rest)], rest
}
