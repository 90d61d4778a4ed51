package query

// readMerge takes what follows MERGE, and judges each of its clauses as the UPDATE or DELETE that it stands for.
func (s *Session) readMerge(ts tokens) {
	source := ts.from(ts.until("using") + 1)
	on := source.until("on")
	pieces := source.from(on + 1).split("when")
	matched := reachOfJoin(source[:on], pieces[0])
	for _, clause := range pieces[1:] {
		then := clause.until("then")
		verb := clause.at(then + 1)
		if !verb.is("update delete") {
			continue
		}
		reach, condition := matched, clause[:then].from(clause[:then].until("and")+1)
		if clause.at(0).is("not") { // NOT MATCHED BY SOURCE takes all the other rows
			reach = ManyRows
		}
		switch {
		case len(condition) == 0 || alwaysHolds(condition, 0):
		case picksByKey(condition, 0):
			reach = FewRows
		default:
			reach = min(reach, ManyRows)
		}
		s.changeRows(reach, verb.is("delete"), ts.skip("into only"))
	}
}

// reachOfJoin returns how many rows of a table a source matches.
func reachOfJoin(source, condition tokens) Reach {
	switch {
	case alwaysHolds(condition, 0):
		return AllRows
	case picksByKey(condition, 0), hasFewRows(source) && joinsByKey(condition):
		return FewRows
	default:
		return ManyRows
	}
}

// hasFewRows reports whether a source spells its rows out, as that of an upsert does, or picks them by a key.
func hasFewRows(source tokens) bool {
	if !source.at(0).is("(") {
		return source.at(0).is("dual")
	}
	query := source[1:]
	query = query[:query.until("")]
	return !query.has("from") || query.at(query.until("from")+1).is("dual") || reachOf(query) == FewRows
}

func joinsByKey(condition tokens) bool {
	condition = condition.skip("(")
	for _, test := range condition.split("and") {
		if at := test.until("="); test.at(at).is("=") && IsKey(test.at(at-1).text) {
			return !condition.has("or")
		}
	}
	return false
}
