package rules

import (
	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var dropData = &analyzer.Rule{
	ID: "drop-data", Class: analyzer.Action, Severity: analyzer.Warning,
	Advice: "take a backup first, and have a person confirm it",
	Bad:    []string{`docker compose down -v`, `journalctl --vacuum-time=1s`, `psql -c 'delete from orders'`, `npx prisma migrate reset`},
	Good:   []string{`docker compose down`, `journalctl --disk-usage`, `psql -c 'delete from orders where id = 7'`, `npx prisma migrate dev`},
	Analyzer: &analysis.Analyzer{
		Name: "dropdata", Requires: needsEffects,
		Run: weighed(always(analyzer.Severe), effect.DropData),
		Doc: `destroying the content of a volume, database or log

Version control has no copy of such data.

These are not reported: a statement that picks rows by a key such as id, a temporary
table, a transaction that is rolled back, and a database in memory or in a temporary
folder. A DELETE or UPDATE with any other WHERE is reported only if the database may
be on another machine.

The hook and check --disk also read files of SQL. They do not report resetting a
test environment if the project's settings give the tests a database of their own.`,
	},
}
