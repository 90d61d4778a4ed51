package query

import (
	"slices"
	"strings"
)

// maxVerbs is how many clauses of one statement are examined, each of which scans the rest.
const maxVerbs = 64

func (s *Session) readSQL(source string) {
	l := lexer{language: s.Language, rest: source}
	var statement tokens
	blocks := 0
	for t, more := l.next(); more; t, more = l.next() {
		ends := (t.is(";") && (blocks <= 0 || t.text != ";")) || (s.Language == TransactSQL && t.is("go"))
		if !ends && t.kind != clientLine {
			blocks += blockChange(statement, t)
			if statement = append(statement, t); t.key == "values" && statement[0].key == "insert" {
				l.skipRows()
			}
			continue
		}
		s.readStatement(statement)
		if statement.at(0).is("copy") && statement.from(statement.until("from")+1).at(0).is("stdin") {
			l.takeThrough("\n\\.") // the rows
		}
		statement, blocks = statement[:0], 0
		if t.kind == clientLine {
			s.readClientLine(&l, t.text)
		}
	}
	s.readStatement(statement)
}

// blockChange follows BEGIN and END in a routine's definition, whose body does not run yet.
func blockChange(before tokens, t token) int {
	const longestHead = 10
	if !t.is("begin case end if loop while repeat") || !before.at(0).is("create") ||
		!before[:min(len(before), longestHead)].has("trigger procedure proc function event") {
		return 0
	}
	switch afterEnd := before.at(len(before) - 1).is("end"); {
	case t.is("end"):
		return -1
	case t.is("begin"), t.is("case") != afterEnd: // END IF closes what was not counted
		return 1
	default:
		return 0
	}
}

func (s *Session) readStatement(ts tokens) {
	// Unknown text at the start may be whole statements, and known ones may follow it.
	for len(ts) > 0 && ts[0].kind == word {
		holes, rest := leadingHoles(ts[0].text)
		if holes == "" {
			break
		}
		s.note(Unseen, holes)
		s.commit()
		if rest == "" {
			ts = ts[1:]
		} else {
			ts[0] = token{word, rest, strings.ToLower(rest)}
		}
	}
	if len(ts) == 0 || s.readTransaction(ts) {
		return
	}
	s.spelled = nil
	first := ts[0]
	if (s.Language == MySQL || s.Language == CQL) && commitsByItself(ts) {
		s.commit()
	}
	if first.is("insert replace update delete create alter drop truncate vacuum reindex merge") {
		s.note(Changes, "")
	}
	switch {
	case first.is("explain") && !slices.ContainsFunc(ts, func(t token) bool { return t.is("analyze analyse") }):
	case first.is("show describe desc comment help pragma revoke"):
	case first.is("grant") || (first.is("create alter") && ts.at(1).is("user role login")):
		s.readRights(ts)
	case first.is("create"):
		s.readCreate(ts)
	case first.is("alter") && ts.at(1).is("system"), first.is("set") && ts.at(1).is("global persist"):
		s.note(Configures, ts.from(2).skip("set reset").name())
	case first.is("alter"):
		s.readAlter(ts)
	case first.is("insert") && ts.at(1).is("overwrite"):
		s.changeRows(AllRows, true, ts.skip("insert overwrite into table"))
	case first.is("restore") && ts.at(1).is("database") && ts.has("replace"):
		s.destroy("database", ts.from(2).name(), "the database "+ts.from(2).name())
	case first.is("shutdown"):
		s.note(Stops, "")
	case first.is("copy"):
		s.readCopy(ts)
	case first.is("attach"):
		if file := ts.skip("attach database").at(0); file.kind != word && file.text != ":memory:" {
			s.note(Opens, file.text)
		}
	default:
		s.readClauses(ts)
	}
}

// commitsByItself reports whether a statement ends the open transaction on MySQL, which cannot roll a definition back.
func commitsByItself(ts tokens) bool {
	return ts[0].is("create alter drop truncate rename lock unlock grant revoke analyze optimize repair flush") ||
		ts[0].is("set") && ts.has("autocommit")
}

// readTransaction reports whether the statement does nothing but open or end a transaction.
func (s *Session) readTransaction(ts tokens) bool {
	const modes = "transaction tran work deferred immediate exclusive isolation level read write only committed repeatable serializable"
	switch rest := ts.from(1).skip(modes); {
	case len(rest) > 0 || s.depth > 0:
		if ts[0].is("commit") || ts[0].is("end") && rest.at(0).is("and") {
			s.commit()
		}
		return false
	case ts[0].is("begin start"):
		if s.Language == MySQL {
			s.commit()
		}
		s.inTransaction = true
	case ts[0].is("commit end"):
		s.commit()
	case ts[0].is("rollback abort"):
		s.pending, s.inTransaction = nil, false
	default:
		return false
	}
	return true
}

// readClauses looks at every word, since a verb may follow WITH, IF or, in Transact-SQL, another statement.
func (s *Session) readClauses(ts tokens) {
	verbs, selecting, merging := 0, false, false
	for i, t := range ts {
		before, rest := ts.at(i-1), ts[i+1:]
		if t.kind == literal && selecting {
			s.noteSpelled(t.text)
		}
		if t.kind != word || before.is(".") || t.is("delete update") && before.is("on for do key commit") {
			continue
		}
		if t.is("select from where") {
			selecting = t.is("select")
		}
		if !t.is("drop truncate delete update merge alter do execute exec prepare outfile dumpfile infile writefile xp_cmdshell") {
			continue
		}
		verbs++
		if verbs > maxVerbs {
			s.note(PastLimit, "the rest of a long statement")
			return
		}
		switch {
		case t.is("drop"):
			s.readDrop(rest)
		case t.is("alter") && i > 0:
			s.readAlter(ts[i:])
		case t.is("truncate") && (i == 0 || rest.at(0).is("table") || before.is("begin then else loop")):
			s.destroyTables("every row of ", rest.skip("table only if exists"))
		case t.is("merge") && rest.has("using"):
			merging = true
			s.readMerge(rest)
		case t.is("delete update") && (!merging || !before.is("then")):
			s.readRowChange(t, rest)
		case t.is("do execute exec prepare") && !ts[0].is("insert"):
			s.readCodeString(rest)
		case t.is("outfile dumpfile infile writefile xp_cmdshell"):
			s.readFileClause(t, rest.skip("( n").at(0))
		}
	}
}

// noteSpelled keeps a selected string that is itself a destructive statement.
func (s *Session) noteSpelled(text string) {
	verb, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	if (token{key: strings.ToLower(verb)}).is("drop truncate delete") {
		s.spelled = append(s.spelled, text)
		s.note(Prints, text)
	}
}

// readCodeString reads the first string after DO or EXECUTE as statements.
func (s *Session) readCodeString(ts tokens) {
	const longestLead = 4
	for _, t := range ts[:min(len(ts), longestLead)] {
		if t.is("xp_cmdshell") {
			return
		}
		if t.kind == literal {
			s.nested(func() { s.readSQL(t.text) })
			return
		}
	}
}

func (s *Session) readFileClause(verb, argument token) {
	switch {
	case argument.kind != literal:
	case verb.is("xp_cmdshell"):
		s.note(Runs, argument.text)
	case verb.is("infile"):
		s.note(Reads, argument.text)
	default:
		s.note(Writes, argument.text)
	}
}

func (s *Session) readCopy(ts tokens) {
	if ts.at(1).is("(") {
		s.readClauses(ts[2:])
	}
	at := ts.until("to from")
	place := ts.from(at + 1).skip("program e").at(0)
	switch {
	case place.kind == symbol || place.is("stdin stdout pstdin pstdout") || place.text == "/dev/stdout":
	case ts.at(at + 1).is("program"):
		s.note(Runs, place.text)
	case ts.at(at).is("to"):
		s.note(Writes, place.text)
	default:
		s.note(Reads, place.text)
	}
}
