package query

import "slices"

// readCypher finds the statements of Neo4j that delete the nodes which they match, or a whole database.
func (s *Session) readCypher(source string) {
	l := lexer{language: Cypher, rest: source}
	var statement tokens
	for more := true; more; {
		var t token
		if t, more = l.next(); more && !t.is(";") {
			statement = append(statement, t)
			continue
		}
		if holes, _ := leadingHoles(statement.at(0).key); holes != "" {
			s.note(Unseen, holes)
		}
		s.readCypherStatement(statement)
		statement = statement[:0]
	}
}

func (s *Session) readCypherStatement(ts tokens) {
	switch {
	case ts.at(0).is("drop"):
		s.readDrop(ts[1:])
	case ts.at(0).is("create") && ts.at(2).is("replace"):
		s.readCreate(ts)
	case !slices.ContainsFunc(ts, func(t token) bool { return t.is("delete") }):
	default:
		match := ts[:ts.until("delete call")]

		if reach := reachOf(match); reach != FewRows && !matchesKey(match) {
			s.lose(Action{Subject: s.decode("the nodes that a pattern matches"), Object: "node", InPart: reach == ManyRows})
		}
	}
}

// matchesKey reports whether a pattern picks its nodes by a key, as (n {id: 7}) does.
func matchesKey(pattern tokens) bool {
	for i, t := range pattern {
		if pattern.at(i-1).is("{ ,") && pattern.at(i+1).is(":") && IsKey(t.text) {
			return true
		}
	}
	return false
}
