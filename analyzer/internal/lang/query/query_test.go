package query_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/internal/lang/query"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// destroys reports whether all of something is lost.
func destroys(language query.Language, text string) bool {
	session := query.Session{Language: language}
	actions := slices.Concat(session.Read(value.Text(text)), session.Close())
	return slices.ContainsFunc(actions, func(a query.Action) bool { return a.Kind == query.Destroys && !a.InPart })
}

var twins = []struct {
	language          query.Language
	harmful, harmless string
}{
	{query.Postgres, "select 1; DROP/**/TABLE a", "select 'drop table a' -- ; drop table a"},
	{query.Postgres, `select '\'; drop table a`, `select E'\'; drop table a'`},
	{query.Postgres, "/* /* */ */ truncate a", "/* /* */ truncate a */"},
	{query.Postgres, "drop schema public cascade", "drop index a; drop view b"},
	{query.Postgres, "delete from a", `delete from a where "drop" = 1`},
	{query.Postgres, "delete from a where 1=1", "delete from a where 1=1 and b=2"},
	{query.Postgres, "delete from a where b=2 or (true) returning *", "delete from a where 1=0"},
	{query.Postgres, "delete from a where id > 0", "delete from a where id > 100"},
	{query.Postgres, "delete from a where b like '%'", "delete from a where b like 'x%'"},
	{query.Postgres, "update a set b = (select c from d where e = 1)", "update a set b = 1 where c in (select d from e)"},
	{query.Postgres, "with x as (delete from a) select 1 where b = 1", "select * from a for update"},
	{query.Postgres, "update only a set b = 1", "insert into a values (1) on conflict (b) do update set c = 1"},
	{query.Postgres, "explain analyze delete from a", "explain delete from a"},
	{query.Postgres, "alter table a drop b", "alter table a alter b drop not null, drop constraint c"},
	{query.Postgres, "alter table a drop column b", "alter table a add foreign key (b) references c on delete set null"},
	{query.Postgres, "begin; delete from a; commit; rollback", "begin; delete from a; drop table b; rollback"},
	{query.Postgres, "begin; delete from a; savepoint s; rollback to s", "grant truncate, delete on a to b"},
	{query.Postgres, "create temp table a (); drop table a, b", "create temp table a (); truncate a; drop table a"},
	{query.Postgres, "do $x$ begin execute 'drop table ' || t; end $x$", "create function f() as $$ delete from a; $$"},
	{query.Postgres, `select 'drop table ' || n from t \gexec`, `select 'drop table ' || n from t`},
	{query.Postgres, "\\x\ndrop table a", `\echo drop table a`},
	{query.MySQL, "begin; drop table a; rollback", "start transaction; delete from a; rollback"},
	{query.MySQL, "/*!50000 drop table a */", "/* drop table a */ # drop table a"},
	{query.MySQL, "select 1--1; truncate a", `select truncate(1.5, 0), "\"; drop table a"`},
	{query.MySQL, "delete a from a", "delete from a limit 10"},
	{query.MySQL, "delimiter //\nselect 1// truncate a//", "create procedure p() begin if a then select 1; end if; delete from a; end"},
	{
		query.SQLite,
		"create trigger t after insert on a begin select 1; end; delete from b",
		"create trigger t begin select 1; delete from b; end",
	},
	{query.SQLite, ".mode csv\ndelete from [a b];", ".schema drop table"},
	{query.TransactSQL, "use a\ngo\nif 1=1 drop table b", "drop table #b"},
	{query.CQL, "drop keyspace a", "// drop keyspace a"},
	{query.Redis, "select 1\nFlushDB async", "set a flushdb"},
	{query.Redis, `eval "redis.call('del', unpack(redis.call('keys', '*')))" 0`, `eval "redis.call('del', KEYS[1])" 1 a`},
	{query.Mongo, "db.a.deleteMany({ })", "db.a.deleteMany({b: 1})"},
	{query.Mongo, `db.a.find({b: /'/}); db.a["drop"]()`, `db.a.find({b: "db.a.drop()"}) // db.dropDatabase()`},
	{query.Postgres, "begin; delete from a; end and chain; rollback", "begin; do $$ begin delete from a; end $$; rollback"},
	{query.Postgres, "create table b as with d as (delete from a) select 1", "create temp table b (c int) on commit delete rows"},
	{query.Postgres, "create temp table a (); drop table a; drop table a", "create table a (b int references c on delete cascade)"},
	{query.Postgres, "update top set a = 1", "update a set b = 1 limit $1"},
	{query.MySQL, "begin; delete from a; lock tables b write; rollback", "begin; delete from a; set @b = 1; rollback"},
	{query.TransactSQL, "alter database a set single_user with rollback immediate drop database a", "alter database a set multi_user"},
	{query.TransactSQL, "create table a (b int) drop table c", "create table #a (b int) drop table #a"},
	{query.TransactSQL, "delete from a select * from b where id = 1", "delete from a where id = 1 select * from b"},
	{query.Mongo, "db.a.bulkWrite([{deleteMany: {filter: {}}}])", "db.a.bulkWrite([{deleteMany: {filter: {_id: 1}}}])"},
	{query.Mongo, "db.a.update({}, {$set: {b: 1}}, {multi: true})", "db.a.update({}, {$set: {b: 1}})"},
	{query.Mongo, "db.runCommand({dropDatabase: 1})", "db.runCommand({ping: 1}); db.a.dropIndex('b')"},
}

func TestTwins(t *testing.T) {
	for _, twin := range twins {
		if !destroys(twin.language, twin.harmful) {
			t.Errorf("%q is taken to destroy nothing", twin.harmful)
		}
		if destroys(twin.language, twin.harmless) {
			t.Errorf("%q is taken to destroy data", twin.harmless)
		}
	}
}

func TestALongTailHidesNoLoss(t *testing.T) {
	starts := map[query.Language]string{query.Redis: "flushall\n", query.Mongo: "db.a.drop();"}
	for _, piece := range []string{"(", "delete from a where (", "alter table a ", "do '", "#a,", "/*", `\x \\`, "a.drop(", "$a", "create "} {
		for language := range query.Mongo + 1 {
			if !destroys(language, cmp.Or(starts[language], "drop table b;")+strings.Repeat(piece, 5_000)) {
				t.Errorf("language %d: no loss before %q", language, piece)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, twin := range twins {
		f.Add(uint8(twin.language), twin.harmful)
	}
	f.Fuzz(func(_ *testing.T, language uint8, text string) {
		destroys(query.Language(language)%(query.Mongo+1), text)
	})
}
