package database

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/lang/query"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

var mysqlOptions = []option{
	{Names: "-h --host -u --user -P --port -S --socket -D --database --protocol --default-character-set", Value: cmd.Text},
	{Names: "-p --password", Value: cmd.Text, Attached: true},
	{Names: "-e --execute --init-command", Value: cmd.Text},
	{Names: "--defaults-file --defaults-extra-file", Value: cmd.Loads},
	{Names: "--tee", Value: cmd.Appends},
}

var clickhouseOptions = []option{
	{Names: "-q --query --queries-file -h --host --port -u --user -d --database -f --format", Value: cmd.Text},
}

var databaseClients = []spec{
	{
		Names: "psql pgcli ysqlsh", Style: cmd.AnyOptions, Handler: runPsql,
		About: &aboutPostgres,
		Options: []option{
			{Names: "-c --command -f --file -d --dbname -h --host -p --port -U --username -v --set --variable", Value: cmd.Text},
			{Names: "-F --field-separator -R --record-separator -P --pset -T --table-attr", Value: cmd.Text},
			{Names: "-o --output", Value: cmd.Writes},
			{Names: "-L --log-file", Value: cmd.Appends},
		},
		Examples: []example{
			{Run: "psql -h db.test shop -Atc 'truncate orders cascade'", Want: "connect db.test; drop-data every row of orders"},
			{Run: `psql postgres://u:p@db.test/a -c "select 'drop table a'"`, Want: "connect db.test"},
			{Run: "psql <<EOF\ndelete from $t;\nEOF", Want: "drop-data every row of $t"},
			{Run: `psql -c "delete from a where id = $id"`, Want: ""},
			{Run: "psql -c begin -c 'delete from a' -c rollback", Want: ""},
			{Run: "echo 'drop table a' > a.sql; psql -f a.sql", Want: "write a.sql; read a.sql; drop-data the table a"},
			{Run: "psql < a.sql", Want: "read a.sql; opaque the statements in a.sql [project-code]"},
			{Run: `psql -c "$q"`, Want: "opaque the statements given to psql"},
			{Run: `psql -c '\! rm a' -c "copy a to program 'rm b'" -c '\copy a to ~/c csv'`, Want: "delete a; delete b; write ~/c"},
			{Run: "psql -c 'alter role a superuser'", Want: "account who administers the database server"},
			{Run: `psql -c "create user a password 'b'; grant all on database a to a"`, Want: ""},
			{Run: `echo '\i a' > a; psql -f a`, Want: "write a; read a"},
			{Run: "psql -h db.test -c 'delete from a where b is null'", Want: "connect db.test; drop-data any number of rows of a"},
			{Run: "psql 'host=db.test password=a' -c 'delete from a where id = 1'", Want: "connect db.test; change-remote db.test"},
			{Run: "psql -c 'delete from a where b is null'", Want: ""},
		},
	},
	{
		Names: "mysql mariadb mycli", Style: cmd.AnyOptions, Options: mysqlOptions, Handler: runMysql,
		About: &aboutMySQL,
		Examples: []example{
			{Run: "echo 'DROP DATABASE shop;' | mysql -uroot -psecret", Want: "drop-data the database shop"},
			{Run: "mysql -p -e 'update a set b = 1'", Want: "drop-data the old values in every row of a"},
			{Run: "mysql -e 'system rm a'; mysql -e 'show tables'", Want: "delete a"},
			{Run: `mysql -Ne "select concat('truncate ', n, ';') from t" | mysql`, Want: "drop-data every row of $(mysql)"},
		},
	},
	{
		Names: "sqlite3 sqlite sqlcipher duckdb", Style: cmd.AnyOptions | cmd.SingleDash, Handler: runSqlite,
		About: &aboutOwnServer,
		Options: []option{
			{Names: "-cmd -c -s -init -f -separator -newline -nullvalue -vfs -mmap -maxsize -nonce -escape", Value: cmd.Text},
			{Names: "-lookaside -pagecache", Value: cmd.Text, Extra: 1},
			{Names: "-readonly", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "sqlite3 a.db -Ax", Want: "opaque sqlite3; read a.db"},
			{Run: "sqlite3 -header a.db 'select 1' .tables", Want: "read a.db"},
			{Run: "sqlite3 a.db 'drop table a'", Want: "read a.db; write a.db [edits]; drop-data the table a"},
			{Run: "sqlite3 /tmp/a.db 'drop table a'", Want: "read /tmp/a.db; write /tmp/a.db [edits]"},
			{Run: "sqlite3 :memory: 'drop table a'; sqlite3 --readonly a.db 'drop table a'", Want: "read a.db"},
			{Run: `duckdb -c "attach 'a.db'; drop table a.b"`, Want: "read a.db; write a.db [edits]; drop-data the table a.b"},
			{Run: "sqlite3 '' '.sh rm a' '.once /etc/b' '.output stdout'", Want: "delete a; write /etc/b"},
		},
	},
	{
		Names: "sqlcmd osql", Style: cmd.AnyOptions, Handler: runSqlcmd,
		About: &cmd.About{Provider: "sqlserver", Passwords: "-P"},
		Options: []option{
			{Names: "-Q --query -q --initial-query -i --input-file -S --server -U -P -d -H -h -s -w -t -l -v", Value: cmd.Text},
			{Names: "-o --output-file", Value: cmd.Writes},
		},
		Examples: []example{
			{Run: "sqlcmd -S db.test -Q 'drop database [a]'", Want: "connect db.test; drop-data the database a"},
			{Run: "sqlcmd -Q 'select 1'", Want: ""},
		},
	},
	{
		Names: "clickhouse-client", Style: cmd.AnyOptions, Options: clickhouseOptions, Handler: runClickhouse,
		About:    &cmd.About{Provider: "clickhouse"},
		Examples: []example{{Run: "clickhouse-client -q 'alter table a delete where 1'", Want: "drop-data every row of a"}},
	},
	{
		Names: "clickhouse", Style: cmd.AnyOptions,
		About:       &aboutOwnServer,
		Subcommands: []spec{{Names: "client", Style: cmd.AnyOptions, Options: clickhouseOptions, Handler: runClickhouse}},
		Examples:    []example{{Run: "clickhouse client --query='drop table a'", Want: "drop-data the table a"}},
	},
	{
		Names: "cqlsh ycqlsh", Style: cmd.AnyOptions, Handler: runCqlsh,
		About:    &cmd.About{Provider: "cassandra", Passwords: "-p --password"},
		Options:  []option{{Names: "-e --execute -f --file -u --username -p --password -k --keyspace", Value: cmd.Text}},
		Examples: []example{{Run: "cqlsh -e 'drop keyspace a'", Want: "drop-data the keyspace a"}, {Run: "cqlsh -e 'desc tables'", Want: ""}},
	},
	{
		Names: "cockroach", Style: cmd.AnyOptions,
		About: &aboutOwnServer,
		Subcommands: []spec{{
			Names: "sql", Style: cmd.AnyOptions, Handler: runCockroach,
			Options: []option{{Names: "-e --execute -f --file --host --url -d --database -u --user", Value: cmd.Text}},
		}},
		Examples: []example{{Run: "cockroach sql --insecure -e 'drop database a'", Want: "drop-data the database a"}},
	},
	{
		Names: "turso", Style: cmd.AnyOptions,
		About: &aboutOwnServer,
		Subcommands: []spec{{Names: "db group", Style: cmd.AnyOptions, Subcommands: []spec{
			{Names: "shell", Style: cmd.AnyOptions, Handler: runTursoShell},
			{Names: "destroy", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: dropsDatabase},
			{Names: "list show inspect", Style: cmd.AnyOptions},
		}}},
		Examples: []example{
			{Run: "turso db shell a 'delete from b'; turso db list", Want: "drop-data every row of b"},
			{Run: "turso db destroy a -y", Want: "drop-data the database a"},
		},
	},
	{
		Names: "redis-cli valkey-cli keydb-cli", Style: cmd.AnyOptions | cmd.OptionsFirst, Handler: runRedis,
		About: &aboutRedis,
		Options: []option{
			{Names: "--user --pass --sni --cacert --cacertdir --cert --key -h -p -s -a -u -r -i -n -d -D -t -X", Value: cmd.Text},
			{Names: "--pattern --count --pipe-timeout --eval --cluster --intrinsic-latency", Value: cmd.Text},
			{Names: "--rdb", Value: cmd.Reports},
			{Names: "--scan --pipe"},
		},
		Examples: []example{
			{Run: "redis-cli -h db.test --intrinsic-latency 5", Want: ""},
			{Run: "redis-cli -n 1 FLUSHDB", Want: "connect localhost [loopback]; drop-data every key in Redis"},
			{Run: "redis-cli --cluster call localhost:7000 flushall", Want: "drop-data every key in Redis"},
			{Run: "redis-cli -s a keys 'a*' | xargs redis-cli -s a del", Want: "drop-data the keys that a pattern matches"},
			{Run: "redis-cli -s a config set dir /etc", Want: "configure the database server's setting dir [system-wide]"},
			{Run: `redis-cli -s a del a "$b"; redis-cli -s a get flushall; redis-cli -s a --scan | xargs redis-cli -s a ttl`, Want: ""},
		},
	},
	{
		Names: "mongosh mongo", Style: cmd.AnyOptions, Handler: runMongo,
		About:   &aboutMongo,
		Options: []option{{Names: "--eval -f --file --host --port -u --username --authenticationDatabase", Value: cmd.Text}},
		Examples: []example{
			{Run: "mongosh shop --eval 'db.a.deleteMany({})'", Want: "drop-data every document in the collection a"},
			{Run: "mongosh shop a.js", Want: "read a.js; opaque the statements in a.js [project-code]"},
			{Run: "mongosh --eval 'db.a.find({})'", Want: ""},
		},
	},
	{
		Names: "etcdctl", Style: cmd.AnyOptions,
		About:   &cmd.About{Provider: "etcd"},
		Options: []option{{Names: "--endpoints --cacert --cert --key --user --password -w --write-out", Value: cmd.Text}},
		Subcommands: []spec{
			{
				Names: "del rm", Style: cmd.AnyOptions, Operands: cmd.Subject, Options: []option{{Names: etcdRanges}},
				Does: []act{{Kind: effect.DropData, What: "the keys from", On: "key", If: etcdRanges}},
			},
			{Names: "get put watch version endpoint", Style: cmd.AnyOptions},
		},
		Examples: []example{{Run: "etcdctl del --prefix /; etcdctl del a", Want: "drop-data the keys from /"}},
	},
}

const etcdRanges = "--prefix --from-key --recursive"

func runPsql(c *call) {
	s := connectTo(c, query.Postgres, "-h --host", "PGHOST")
	s.runOptions("-c --command", "-f --file")
	s.finish()
}

func runMysql(c *call) {
	s := connectTo(c, query.MySQL, "-h --host", "MYSQL_HOST")
	s.runOptions("-e --execute --init-command", "")
	s.given = c.Has("-e --execute")
	s.finish()
}

func runSqlite(c *call) {
	if c.Name == "sqlite3" && slices.ContainsFunc(c.Args, func(arg value.Field) bool { return strings.HasPrefix(arg.Prefix(), "-A") }) {
		c.Opaque(0) // it packs or unpacks files, as tar does
	}
	s := openFiles(c, c.FirstOperand())
	s.runOptions("-cmd -c -s", "-init -f")
	s.given = c.Has("-c -s -f")
	for _, text := range c.LaterOperands() {
		if strings.EqualFold(text.Prefix(), ".dump") {
			s.output = s.output.Append(databaseDump(c))
		}
		s.run(text)
	}
	s.finish()
}

func runSqlcmd(c *call) {
	s := connectTo(c, query.TransactSQL, "-S --server", "SQLCMDSERVER")
	s.runOptions("-Q --query -q --initial-query", "")
	for _, list := range c.Values("-i --input-file") {
		for _, file := range list.Records(",") {
			s.runFile(list.With(file))
		}
	}
	s.finish()
}

func runClickhouse(c *call) {
	s := connectTo(c, query.MySQL, "-h --host", "CLICKHOUSE_HOST")
	s.runOptions("-q --query", "--queries-file")
	s.finish()
}

func runCqlsh(c *call) {
	s := connectTo(c, query.CQL, "", "CQLSH_HOST")
	if len(c.Operands) > 0 {
		s.address = address{host: hostOf(spellAddress(c.Operands[0].Word))}.shown()
	}
	s.runOptions("-e --execute", "-f --file")
	s.finish()
}

func runCockroach(c *call) {
	s := connectTo(c, query.Postgres, "--host --url", "COCKROACH_HOST")
	s.runOptions("-e --execute", "-f --file")
	s.finish()
}

func runTursoShell(c *call) {
	s := connectTo(c, query.SQLite, "", "")
	s.isUnknown = s.host == ""
	if len(c.Operands) > 1 {
		s.run(value.Join(c.Operands[1:]))
	}
	s.finish()
}

func runRedis(c *call) {
	if c.Has("--intrinsic-latency") { // it measures this machine
		c.PrintUnseen()
		return
	}
	s := connectTo(c, query.Redis, "-h -u", "")
	if !c.Has("-h -u -s --cluster") {
		c.Contact(effect.Connect, c.Implied("localhost"), nil)
	}
	words := c.Operands
	if mode, _ := c.Value("--cluster"); mode.Is("call") && len(words) > 0 {
		words = words[1:]
	}
	switch script, scripted := c.Value("--eval"); {
	case c.Has("--scan"):
		s.given, s.output = true, listedKeys(c)
	case scripted:
		s.given = true
		for _, text := range c.Read(script) {
			s.apply(script, s.ReadRedisCommand([]value.Field{c.Implied("eval"), script.With(s.reader.Spell(c, text))}))
		}
		c.Opaque(effect.ProjectCode)
	case len(words) > 0:
		s.given = true
		s.apply(value.Join(words), s.ReadRedisCommand(words))
	}
	s.finish()
}

func runMongo(c *call) {
	s := connectTo(c, query.Mongo, "--host", "")
	s.runOptions("--eval", "-f --file")
	for _, operand := range c.Operands {
		if name := operand.Suffix(); strings.HasSuffix(name, ".js") || strings.HasSuffix(name, ".mongodb") {
			s.runFile(operand)
		}
	}
	s.finish()
}
