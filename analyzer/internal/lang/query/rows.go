package query

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// Reach is how many rows of a table, or documents of a collection, a change takes.
type Reach uint8

// The reaches, narrowest first.
const (
	FewRows  Reach = iota // those with some key, or no more than a limit
	ManyRows              // all that meet a condition
	AllRows
)

// IsKey reports whether a column's name suggests that a value of it belongs to one thing.
func IsKey(column string) bool {
	const keys = "id ids oid rowid ctid pk key uuid guid ulid slug email username login name " +
		"handle token hash code sku number version path url"
	if strings.HasSuffix(column, "Id") || strings.HasSuffix(column, "ID") {
		return true
	}
	column = strings.ToLower(column)
	return wordlist.Has(keys, column[strings.LastIndexAny(column, "_.")+1:]) || wordlist.Has("userid migration", column)
}

// Describe names what a change loses in a table, which is empty if it has no name. deletes is unset for an update.
func (r Reach) Describe(table string, deletes bool) string {
	rows := "every row of "
	if r == ManyRows {
		rows = "any number of rows of "
	}
	if table == "" {
		table = "a table"
	}
	if deletes {
		return rows + table
	}
	return "the old values in " + rows + table
}

// reachOf takes the clauses of a DELETE or UPDATE.
func reachOf(clauses tokens) Reach {
	where := clauses.until("where")
	condition := clauses.from(where + 1)
	condition = condition[:condition.until("returning order")]
	limit, isLimited := limitOf(clauses)
	switch hasWhere := clauses.at(where).is("where"); {
	case isLimited && limit <= mostFewRows, hasWhere && picksByKey(condition, 0):
		return FewRows
	case isLimited, clauses.has("on"), hasWhere && !alwaysHolds(condition, 0):
		return ManyRows
	default:
		return AllRows
	}
}

// mostFewRows is the highest limit that still picks a few rows.
const mostFewRows = 1000

// limitOf returns the count after LIMIT or TOP, which is 0 if it is a parameter. A table may have either name.
func limitOf(clauses tokens) (limit int, isLimited bool) {
	at := clauses.until("limit top")
	count := clauses.from(at + 1).skip("(").at(0)
	if !clauses.at(at).is("limit top") || count == (token{}) || isColumn(count) {
		return 0, false
	}
	limit, _ = strconv.Atoi(count.text) // one that is out of range gives the highest number
	if clauses.from(at + 1).has("percent") {
		return math.MaxInt, true
	}
	return limit, true
}

// isColumn reports whether a token is a name, and not a number, a parameter or text that the shell has put in.
func isColumn(t token) bool {
	isNotOfName := func(char rune) bool { return char != '_' && !unicode.IsLetter(char) }
	return t.kind == word && !strings.ContainsFunc(t.text, isNotOfName) && !t.is("true false null current_user")
}

func picksByKey(condition tokens, depth int) bool {
	return depth < maxDepth && !slices.ContainsFunc(condition.split("or"), func(either tokens) bool {
		return !slices.ContainsFunc(either.split("and"), func(test tokens) bool { return testsKey(test, depth) })
	})
}

func testsKey(test tokens, depth int) bool {
	if last := len(test) - 1; test.at(0).is("(") && test[1:].until("") == last-1 {
		return picksByKey(test[1:last], depth+1)
	}
	at := test.until("= in")
	column, right := test.at(at-1), test.from(at+1).skip("=")
	if column.is(")") { // as in lower(email)
		column = test.at(at - 2)
	}
	switch {
	case len(right) == 0:
		return len(test) == 1 && test[0].is("0 false")
	case isConstant(column) && isConstant(right[0]):
		return column.text != right[0].text
	case !IsKey(column.text) || test[0].is("not"):
		return false
	case right[0].is("any some") && right.at(2).is("select with"):
		return reachOf(right[3:min(len(right), 3+maxSubquery)]) == FewRows && depth == 0
	case right[0].is("(") && right.at(1).is("select with"):
		return test[at].is("=") || reachOf(right[2:min(len(right), 2+maxSubquery)]) == FewRows && depth == 0
	default:
		// A comparison with another column joins two tables.
		return !right.at(1).is(".") && (len(right) > 1 || !isColumn(right[0])) && !strings.EqualFold(right[0].text, column.text)
	}
}

// maxSubquery is how many tokens of a subquery are examined, which bounds their nesting too.
const maxSubquery = 64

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
