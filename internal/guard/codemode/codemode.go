// Package codemode finds the calls of tools in the JavaScript that a model gives to the exec tool of Codex.
package codemode

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"
)

// A Call is a call such as tools.exec_command({cmd: "ls"}), with those of its values that the code spells out.
type Call struct {
	Tool string
	// Input is the argument if that is an object, and Bare if it is a string. Both are empty if it is computed.
	Input map[string]json.RawMessage
	Bare  string
	// Computed names the other fields of an object. IsOpen is set when not even its fields can be told, as after ...options.
	Computed []string
	IsOpen   bool
}

// A script reads as much JavaScript as it takes to find such calls: strings, their sums and joins, and the constants that name them.
type script struct {
	rest      string
	constants map[string]string
	// hidesCalls is set when the tools are used in a way that is not read.
	hidesCalls bool
}

// maxString keeps sums of constants from growing without bound.
const maxString = 1 << 20

// Calls returns the calls of tools in some code, each once, whether or not it would run.
// They are not all if the code also gets at its tools in another way, such as tools[name].
func Calls(code string) (calls []Call, areAll bool) {
	s := &script{rest: code, constants: map[string]string{}}
	for s.skipBlanks(); s.rest != ""; s.skipBlanks() {
		switch word := s.word(); {
		case word == "const" || word == "let" || word == "var":
			s.declaration()
		case word == "tools":
			if call, isCall := s.call(); isCall {
				calls = append(calls, call)
			}
		case word == "":
			s.skipToken()
		case s.take("+=") || s.take("="):
			delete(s.constants, word)
		}
	}
	return calls, !s.hidesCalls
}

func (s *script) declaration() {
	name := s.word()
	if s.take("=") {
		start := s.rest
		if text, isKnown := s.text(); isKnown {
			s.constants[name] = text
			return
		}
		s.rest = start // it may be a call
	}
	delete(s.constants, name)
}

// call reads what follows the word tools.
func (s *script) call() (call Call, isCall bool) {
	if s.take(".") {
		if call.Tool = s.word(); s.take("(") {
			s.argument(&call)
			return call, true
		}
	}
	s.hidesCalls = s.hidesCalls || !s.take(":") // which makes it the name of a field
	return call, false
}

// noteSkipped is for code that is passed over, within an argument or a template.
func (s *script) noteSkipped(code string) {
	s.hidesCalls = s.hidesCalls || strings.Contains(code, "tools.") || strings.Contains(code, "tools[")
}

func (s *script) skipBlanks() {
	for {
		switch s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace); {
		case strings.HasPrefix(s.rest, "//"):
			_, s.rest, _ = strings.Cut(s.rest, "\n")
		case strings.HasPrefix(s.rest, "/*"):
			_, s.rest, _ = strings.Cut(s.rest, "*/")
		default:
			return
		}
	}
}

func (s *script) take(token string) (found bool) {
	s.skipBlanks()
	s.rest, found = strings.CutPrefix(s.rest, token)
	return found
}

func (s *script) word() string {
	s.skipBlanks()
	whole := s.rest
	s.rest = strings.TrimLeftFunc(whole, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' })
	return whole[:len(whole)-len(s.rest)]
}

func (s *script) atQuote() bool {
	s.skipBlanks()
	return s.rest != "" && strings.IndexByte("'\"`", s.rest[0]) >= 0
}

// skipToken passes over a string or one other byte.
func (s *script) skipToken() {
	if s.atQuote() {
		s.literal(false)
	} else if s.rest != "" {
		s.rest = s.rest[1:]
	}
}

func (s *script) argument(call *Call) {
	if !s.take("{") {
		start := s.rest
		if text, isKnown := s.text(); isKnown {
			call.Bare = text
		} else {
			call.IsOpen, s.rest = !strings.HasPrefix(start, ")"), start
		}
		return
	}
	call.Input = map[string]json.RawMessage{}
	for s.rest != "" && !s.take("}") {
		key := s.word()
		if s.atQuote() {
			key, _ = s.literal(false)
		}
		value, isKnown := s.constants[key] // as in {cmd}
		start := s.rest
		if s.take(":") {
			value, isKnown = s.text()
		}
		switch {
		case key == "":
			call.IsOpen = true
		case isKnown:
			call.Input[key], _ = json.Marshal(value) // a string always encodes
		default:
			call.Computed = append(call.Computed, key)
		}
		if s.skipValue(); !isKnown {
			s.noteSkipped(start[:len(start)-len(s.rest)])
		}
	}
}

// skipValue passes over the rest of a property, and the comma after it.
func (s *script) skipValue() {
	for depth := 0; s.rest != "" && (depth > 0 || !s.take(",") && !strings.HasPrefix(s.rest, "}")); s.skipToken() {
		if s.skipBlanks(); s.rest != "" && strings.IndexByte("([{", s.rest[0]) >= 0 {
			depth++
		} else if s.rest != "" && strings.IndexByte(")]}", s.rest[0]) >= 0 {
			depth--
		}
	}
}

// text reads an expression, and returns its value if that is a string which the code spells out.
func (s *script) text() (string, bool) {
	sum, isKnown := s.term()
	for isKnown && len(sum) < maxString && s.take("+") {
		var term string
		term, isKnown = s.term()
		sum += term
	}
	s.skipBlanks()
	return sum, isKnown && (s.rest == "" || strings.IndexByte(".([?+|&", s.rest[0]) < 0)
}

func (s *script) term() (string, bool) {
	switch isRaw := s.take("String.raw"); {
	case s.atQuote():
		return s.literal(isRaw)
	case s.take("["):
		return s.joined()
	default:
		text, isKnown := s.constants[s.word()]
		return text, isKnown
	}
}

// joined reads the rest of ["a", "b"].join("\n").
func (s *script) joined() (string, bool) {
	var items []string
	for !s.take("]") {
		if !s.atQuote() {
			return "", false
		}
		item, isKnown := s.literal(false)
		if items = append(items, item); !isKnown {
			return "", false
		}
		s.take(",")
	}
	if !s.take(".join(") || !s.atQuote() {
		return "", false
	}
	separator, isKnown := s.literal(false)
	if !isKnown || len(separator)*len(items) > maxString {
		return "", false
	}
	return strings.Join(items, separator), s.take(")")
}

// literal reads the string at the start. A template is known if it names nothing but constants.
func (s *script) literal(isRaw bool) (string, bool) {
	var text strings.Builder
	quote, isKnown := s.rest[0], true
	for s.rest = s.rest[1:]; s.rest != ""; {
		switch char := s.rest[0]; {
		case char == quote:
			s.rest = s.rest[1:]
			return text.String(), isKnown
		case char == '\n' && quote != '`': // the quote stood in a regular expression
			return "", false
		case char == '\\' && len(s.rest) > 1:
			text.WriteString(s.escape(isRaw))
		case quote == '`' && strings.HasPrefix(s.rest, "${"):
			var name string
			name, s.rest, _ = strings.Cut(s.rest[len("${"):], "}")
			s.noteSkipped(name)
			value, isConstant := s.constants[strings.TrimSpace(name)]
			if isKnown = isKnown && isConstant && text.Len() < maxString; isKnown {
				text.WriteString(value)
			}
		default:
			text.WriteByte(char)
			s.rest = s.rest[1:]
		}
	}
	return "", false
}

func (s *script) escape(isRaw bool) string {
	pair := s.rest[:2]
	if !isRaw && strings.IndexByte("bfnrtvxu", pair[1]) >= 0 {
		if char, _, rest, err := strconv.UnquoteChar(s.rest, '"'); err == nil {
			s.rest = rest
			return string(char)
		}
	}
	switch s.rest = s.rest[2:]; {
	case isRaw:
		return pair
	case pair[1] == '\n':
		return ""
	default:
		return pair[1:]
	}
}
