package query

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
	case name.is("deleteMany remove") && matchesEveryDocument(args):
		s.destroyCollection("every document in ", collection)
	case name.is("updateMany") && matchesEveryDocument(args):
		s.destroyCollection("the old values in every document of ", collection)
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
		s.destroyCollection("", collection)
	case name.is("dropUser dropAllUsers dropAllUsersFromDatabase dropRole dropAllRoles changeUserPassword"):
		s.note(Grants, "the accounts of the database")
	case name.is("shutdownServer shutdown"):
		s.note(Stops, "")
	}
}

// destroyCollection takes an empty name for a collection that the text does not name.
func (s *Session) destroyCollection(part, name string) {
	what := "a collection"
	if name != "" {
		what = "the collection " + name
	}
	s.destroy("collection", name, part+what)
}

func matchesEveryDocument(args tokens) bool {
	return args.at(0).is(")") || (args.at(0).is("{") && args.at(1).is("}"))
}
