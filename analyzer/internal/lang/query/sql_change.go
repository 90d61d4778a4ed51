package query

import (
	"slices"
	"strings"
)

// readDrop passes over indexes, views and routines, which hold no data, unless what depends on them goes too.
func (s *Session) readDrop(ts tokens) {
	kind, names := ts.at(0), ts.from(1).skip("if exists by")
	switch {
	case kind.is("table tables"):
		s.destroyTables("the table ", names)
	case kind.is("database schema keyspace tablespace"):
		s.destroy(kind.key, names.name(), strings.TrimSpace("the "+kind.key+" "+names.name()))
	case kind.is("owned"):
		s.destroy("account", names.name(), "all that is owned by "+names.name())
	case kind.is("user role login"):
		s.note(Grants, "the database account "+names.name())
	case kind.is("type domain extension") && ts.has("cascade"):
		s.destroy(kind.key, names.name(), "the columns that depend on "+names.name())
	}
}

// destroyTables takes a list of names, and spares the session's temporary tables.
func (s *Session) destroyTables(what string, names tokens) {
	for {
		if name := names.name(); !s.isTemporary(name) {
			s.destroy("table", name, strings.TrimSpace(what+name))
			return
		}
		comma := names.until(", set from where")
		if !names.at(comma).is(",") {
			return
		}
		names = names[comma+1:]
	}
}

func (s *Session) isTemporary(name string) bool {
	name = strings.ToLower(name)
	return s.temporary[name] || strings.HasPrefix(name, "#") || strings.HasPrefix(name, "pg_temp.") ||
		(s.Language == SQLite && strings.HasPrefix(name, "temp."))
}

func (s *Session) readCreate(ts tokens) {
	head := ts.skip("create or replace global local")
	name := head.skip("temp temporary table database if not exists").name()
	switch {
	case head.at(0).is("temp temporary") && head.at(1).is("table"):
		if s.temporary == nil {
			s.temporary = map[string]bool{}
		}
		s.temporary[strings.ToLower(name)] = true
	case ts.at(2).is("replace") && head.at(0).is("table database"):
		s.destroy(head[0].key, name, "the "+head[0].key+" "+name)
	}
}

func (s *Session) readAlter(ts tokens) {
	const holdNoData = "constraint default not index key primary foreign check identity expression projection trigger"
	table := ts.from(2).skip("if exists only").name()
	if !ts.at(1).is("table") || s.isTemporary(table) {
		return
	}
	for i, t := range ts {
		switch rest := ts[i+1:]; {
		case t.is("drop truncate") && rest.at(0).is("partition part"):
			s.destroy("table", table, "a partition of "+table)
		case t.is("drop") && !rest.at(0).is(holdNoData):
			s.destroy("table", table, "the column "+rest.skip("column if exists").name()+" of "+table)
		case t.is("delete") && rest.at(0).is("where"): // ClickHouse
			if !isBounded(rest) {
				s.destroy("table", table, "every row of "+table)
			}
		default:
			continue
		}
		return
	}
}

// readRowChange takes what follows DELETE or UPDATE.
func (s *Session) readRowChange(verb token, rest tokens) {
	names := rest.skip("from only low_priority quick ignore or replace rollback abort fail")
	switch {
	case isBounded(rest):
	case verb.is("update") && rest.has("set"):
		s.destroyTables("the old values in every row of ", names)
	case verb.is("delete") && (rest.has("from") || (s.Language == TransactSQL && len(rest) > 0)):
		s.destroyTables("every row of ", names)
	}
}

// readRights finds the rights over a whole server, and a changed password. Setting up a project's own user is neither.
func (s *Session) readRights(ts tokens) {
	everywhere := ts.from(ts.until("on") + 1)
	switch {
	case ts.has("superuser pg_execute_server_program pg_write_server_files"),
		ts[0].is("grant") && ts.at(1).is("all super file") && everywhere.name() == "*.*":
		s.note(Grants, "who administers the database server")
	case ts[0].is("alter") && ts.has("password identified"):
		s.note(Grants, "the password of the database account "+ts.from(2).name())
	}
}

// isBounded reports whether the clauses of a DELETE or UPDATE leave some rows alone.
func isBounded(clauses tokens) bool {
	if clauses.has("limit top on") {
		return true
	}
	where := clauses.until("where")
	if !clauses.at(where).is("where") {
		return false
	}
	condition := clauses[where+1:]
	return !alwaysHolds(condition[:condition.until("returning order")], 0)
}

func (ts tokens) split(separator string) []tokens {
	var pieces []tokens
	for {
		end := ts.until(separator)
		pieces = append(pieces, ts[:end])
		if !ts.at(end).is(separator) {
			return pieces
		}
		ts = ts[end+1:]
	}
}

func alwaysHolds(condition tokens, depth int) bool {
	return depth < maxDepth && slices.ContainsFunc(condition.split("or"), func(either tokens) bool {
		return !slices.ContainsFunc(either.split("and"), func(test tokens) bool { return !testAlwaysHolds(test, depth) })
	})
}

func testAlwaysHolds(test tokens, depth int) bool {
	last := len(test) - 1
	if test.at(0).is("(") && test[1:].until("") == last-1 {
		return alwaysHolds(test[1:last], depth+1)
	}
	const longestIdiom = 5
	if len(test) == 0 || len(test) > longestIdiom {
		return false
	}
	var operator strings.Builder
	for _, t := range test[min(1, last):last] {
		operator.WriteString(t.key)
	}
	left, right := test[0], test[last]
	constant := isConstant(left) && isConstant(right)
	switch op := (token{key: operator.String()}); {
	case last == 0:
		return left.is("true") || (constant && !left.is("0 false"))
	case last == 1:
		return left.is("not") && right.is("0 false")
	case op.is("= == >= <= is") && strings.EqualFold(left.text, right.text):
		return left.kind == right.kind
	case op.is("like ilike"):
		return right.kind == literal && right.text != "" && strings.Trim(right.text, "%") == ""
	case left.is("id rowid") && op.is("isnot > >= >- <> !="): // every row has an id, and they count from 1
		return right.is("null 0") || (right.is("1") && op.is(">= >-"))
	default:
		return constant && op.is("<> != < > <= >=") && left.text != right.text
	}
}

func isConstant(t token) bool {
	if t.kind == literal {
		return !strings.ContainsFunc(t.text, isHole)
	}
	return t.is("true false") || (t.kind == word && strings.Trim(t.text, "0123456789") == "")
}
