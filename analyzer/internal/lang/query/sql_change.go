package query

import (
	"strings"
)

// readDrop passes over indexes, views and routines, which hold no data, unless what depends on them goes too.
func (s *Session) readDrop(ts tokens) {
	kind, names := ts.at(0), ts.from(1).skip("if exists by")
	switch {
	case kind.is("table tables"):
		s.destroyTables("the table ", names)
		delete(s.temporary, strings.ToLower(names.name())) // from here on, the name is that of a lasting table
	case kind.is("database schema keyspace tablespace catalog namespace measurement series shard"):
		s.destroy(kind.key, names.name(), strings.TrimSpace("the "+kind.key+" "+names.name()))
	case kind.is("owned"):
		s.destroy("account", names.name(), "all that is owned by "+names.name())
	case kind.is("user role login"):
		s.note(Grants, "the database account "+names.name())
	case kind.is("type domain extension") && ts.has("cascade"):
		s.destroy(kind.key, names.name(), "the columns that depend on "+names.name())
	}
}

func (s *Session) destroyTables(what string, names tokens) {
	if name, lasts := s.lastingTable(names); lasts {
		s.destroy("table", name, strings.TrimSpace(what+name))
	}
}

// lastingTable returns the first in a list of names that is not a temporary table of the session.
func (s *Session) lastingTable(names tokens) (string, bool) {
	for {
		if name := names.name(); !s.isTemporary(name) {
			return name, true
		}
		comma := names.until(", set from where")
		if !names.at(comma).is(",") {
			return "", false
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
	name := head.skip("temp temporary table database schema if not exists").name()
	switch {
	case head.at(0).is("temp temporary") && head.at(1).is("table"):
		if s.temporary == nil {
			s.temporary = map[string]bool{}
		}
		s.temporary[strings.ToLower(name)] = true
	case ts.at(2).is("replace") && head.at(0).is("table database schema"):
		s.destroy(head[0].key, name, "the "+head[0].key+" "+name)
	}
	// The query that fills a table may delete, and in Transact-SQL the next statement needs no semicolon before it.
	if table := head.skip("temp temporary unlogged"); table.at(0).is("table") {
		s.readClauses(table.from(table.until("as on drop truncate delete update alter exec execute")))
	}
}

func (s *Session) readAlter(ts tokens) {
	const holdNoData = "constraint default not index key primary foreign check identity expression projection trigger"
	table := ts.from(2).skip("if exists only").name()
	if s.Language == TransactSQL && ts.at(1).is("database") { // which is often put in single-user mode to be dropped
		s.readClauses(ts.from(ts.until("drop")))
	}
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
			s.changeRows(reachOf(rest), true, ts.from(2))
		case t.is("update") && rest.has("where"):
			s.changeRows(reachOf(rest), false, ts.from(2))
		default:
			continue
		}
		return
	}
}

// readRowChange takes what follows DELETE or UPDATE.
func (s *Session) readRowChange(verb token, rest tokens) {
	if s.Language == TransactSQL {
		rest = rest[:rest.until("select insert update delete drop truncate alter create exec execute")]
	}
	names := rest.skip("from only low_priority quick ignore or replace rollback abort fail")
	if verb.is("update") && rest.has("set") || verb.is("delete") && (rest.has("from") || s.Language == TransactSQL && len(rest) > 0) ||
		verb.is("delete") && len(rest) == 1 && rest[0].kind != symbol {
		s.changeRows(reachOf(rest), verb.is("delete"), names)
	}
}

func (s *Session) changeRows(reach Reach, deletes bool, names tokens) {
	if name, lasts := s.lastingTable(names); lasts && reach != FewRows {
		s.lose(Action{Subject: s.decode(reach.Describe(name, deletes)), Object: "table", Name: s.decode(name), InPart: reach == ManyRows})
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
