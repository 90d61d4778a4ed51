package query

import "github.com/bashrisk/bashrisk/internal/base/wordlist"

func (s *Session) readMongo(source string) {
	l := lexer{language: Mongo, rest: source}
	var ts tokens
	for t, more := l.next(); more; t, more = l.next() {
		ts = append(ts, t)
	}
	for i, t := range ts {
		before, rest := ts.at(i-1), ts[i+1:]
		if holes, _ := leadingHoles(t.key); holes != "" && (i == 0 || before.is(";")) {
			s.note(Unseen, holes)
		}
		switch {
		case t.kind == word && rest.at(0).is("("):
			s.readMongoCall(ts[:i], t, rest[1:])
		case wordlist.Has("deleteMany updateMany deletes", t.text) && rest.at(0).is(":"): // in bulkWrite or runCommand
			s.changeDocuments(reachOfFilter(afterField(rest, "filter q")), "", "")
		case t.kind == literal && before.is("[") && rest.at(0).is("]") && rest.at(1).is("("):
			s.readMongoCall(ts[:i], token{word, t.text, t.text}, rest[2:])
		}
	}
}

func (s *Session) readMongoCall(before tokens, name token, args tokens) {
	first, isMethod := args.at(0), before.at(len(before)-1).is(". [")
	collection := ""
	if owner := before.at(len(before) - 2); owner.kind == word {
		collection = owner.text
	}
	switch {
	case name.is("load") && !isMethod && first.kind == literal:
		s.note(Includes, first.text)
	case name.is("execSync") && first.kind == literal:
		s.note(Runs, first.text)
	case name.is("eval") && first.kind == literal:
		s.nested(func() { s.readMongo(first.text) })
	case !isMethod:
	case name.is("runCommand adminCommand"):
		verb := args.skip("{").at(0).text
		s.readMongoOperation(token{key: verb}, "")
	case name.is("deleteMany remove"):
		s.changeDocuments(reachOfFilter(args), "", collection)
	case name.is("updateMany"), name.is("update") && afterField(args, "multi").at(0).is("true"):
		s.changeDocuments(reachOfFilter(args), "the old values in ", collection)
	default:
		s.readMongoOperation(name, collection)
	}
}

// readMongoOperation takes a name that is both a method and a server command.
func (s *Session) readMongoOperation(name token, collection string) {
	switch {
	case name.is("dropDatabase"):
		s.destroy("database", "", "the database")
	case name.is("drop dropCollection"):
		s.destroy("collection", collection, inCollection(collection))
	case name.is("dropUser dropAllUsers dropAllUsersFromDatabase dropRole dropAllRoles changeUserPassword"):
		s.note(Grants, "the accounts of the database")
	case name.is("shutdownServer shutdown"):
		s.note(Stops, "")
	}
}

// inCollection takes an empty name for a collection that the text does not name.
func inCollection(name string) string {
	if name == "" {
		return "a collection"
	}
	return "the collection " + name
}

func (s *Session) changeDocuments(reach Reach, part, name string) {
	if reach == FewRows {
		return
	}
	what := part + [...]string{ManyRows: "any number of documents in ", AllRows: "every document in "}[reach] + inCollection(name)
	s.lose(Action{Subject: s.decode(what), Object: "collection", Name: s.decode(name), InPart: reach == ManyRows})
}

// longestFilter is how many tokens of a call's arguments are examined.
const longestFilter = 256

// afterField returns what follows the first field of one of some names; nothing if there is none.
func afterField(ts tokens, names string) tokens {
	for i, t := range ts[:min(len(ts), longestFilter)] {
		if wordlist.Has(names, t.text) && ts.at(i+1).is(":") {
			return ts[i+2:]
		}
	}
	return nil
}

func reachOfFilter(args tokens) Reach {
	if args.at(0).is(")") || (args.at(0).is("{") && args.at(1).is("}")) {
		return AllRows
	}

	filter := args[min(1, len(args)):min(len(args), longestFilter)]
	for _, test := range filter.split(",") {
		isExact := !test.at(2).is("{ /") || test.at(3).is("$") && test.at(4).is("in eq")
		if args.at(0).is("{") && IsKey(test.at(0).text) && isExact {
			return FewRows
		}
	}
	return ManyRows
}
