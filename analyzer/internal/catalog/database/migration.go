package database

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/cloud"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

const resetsProject = "; drop-data the project's database"

// aboutMigrations spares what only takes a migration's file or its entry in the books away.
var aboutMigrations = cmd.About{Spares: "remove drop clean reset rollback revert down"}

var migrationTools = []spec{
	{
		Names: "prisma", Style: cmd.NoOptions, Handler: runMigrationTool, About: &aboutMigrations,
		Subcommands: []spec{{Names: "db", Style: cmd.NoOptions, Handler: runMigrationTool, Subcommands: []spec{{
			Names: "execute", Style: cmd.AnyOptions, Handler: runPrismaExecute,
			Options: []option{{Names: "--file --url --schema --config", Value: cmd.Text}},
		}}}},
		Examples: []example{
			{Run: "npx prisma migrate reset --force", Want: "opaque prisma [project-code]" + resetsProject},
			{Run: "pnpm exec prisma db push --accept-data-loss", Want: "opaque prisma db [project-code]" + resetsProject},
			{Run: "echo 'drop table a' | prisma db execute --stdin", Want: "drop-data the table a"},
			{Run: "prisma migrate dev --name reset", Want: "opaque prisma [project-code]"},
			{Run: "prisma migrate reset --help", Want: ""},
		},
	},
	{
		Names: "drizzle-kit supabase knex sequelize sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm " +
			"alembic flyway liquibase goose migrate dbmate sqlx diesel sea-orm-cli atlas sqitch adonis db-migrate kysely " +
			"graphile-migrate payload yoyo doctrine doctrine-migrations phinx sql-migrate tern soda hasura dotnet-ef",
		Style: cmd.NoOptions, Handler: runMigrationTool, About: &aboutMigrations,
		Examples: []example{
			{Run: "alembic -c a.ini downgrade base", Want: "opaque alembic [project-code]" + resetsProject},
			{Run: "alembic downgrade -1", Want: "opaque alembic [project-code]"},
			{Run: "alembic downgrade base --sql", Want: "opaque alembic [project-code]"},
			{Run: "migrate -path m -database a down", Want: "opaque migrate [project-code]" + resetsProject},
			{Run: "migrate -path m -database a down 1", Want: "opaque migrate [project-code]"},
			{
				Run:  "migrate -database postgres://a:b@db.test/shop down 1",
				Want: "opaque migrate [project-code]; drop-data a part of the project's database shop on db.test",
			},
			{Run: "DATABASE_URL=postgres://db.test/shop dbmate up", Want: "opaque dbmate [project-code]; change-remote db.test"},
			{Run: "goose postgres a reset", Want: "opaque goose [project-code]" + resetsProject},
			{Run: "goose create reset sql", Want: "opaque goose [project-code]"},
			{Run: "bunx knex migrate:rollback --all", Want: "opaque knex [project-code]" + resetsProject},
			{Run: "NODE_ENV=test sequelize db:drop", Want: "opaque sequelize [project-code]"},
			{Run: "supabase projects delete a", Want: "destroy-remote remote resources, with `supabase projects delete a`"},
		},
	},
}

func runMigrationTool(c *call) {
	if c.Name == "supabase" && cloud.RunHostedSupabase(c) {
		return
	}
	tool, subcommands, _ := strings.Cut(c.Name, " ")
	p := Project{Tool: tool, Args: c.Args}
	if subcommands != "" {
		p.Args = slices.Concat([]value.Field{c.Implied(subcommands)}, c.Args)
	}
	c.PrintUnseen()
	if p.taskWords().hasOneOf("--help, -h, -help, --version") {
		return
	}
	c.Opaque(effect.ProjectCode)
	if tool == "supabase" && p.taskWords().hasOneOf("db push") && !p.taskWords().hasOneOf("--local, --dry-run") {
		c.Do(effect.ChangeRemote, "the linked project's database", effect.Deploys)
	}
	at := slices.IndexFunc(c.Args, func(arg value.Field) bool { return arg.Is("query") })
	if at >= 0 && at+1 < len(c.Args) && (strings.HasPrefix(tool, "typeorm") || tool == "supabase") {
		p.Shell(c, c.Args[at+1:at+2], nil)
	} else if !p.RunTasks(c) {
		c.DestroysByVerb(0)
	}
}

// RunTasks records what the tasks that a tool is given do to the project's database, and reports whether it knows one of them.
func (p Project) RunTasks(c *call) bool {
	tasks, words := tasksOf(p.Tool), p.taskWords()
	if cmd.Rehearses(p.Args) || words.hasOneOf("--sql, --pretend, --dump-sql !--force, --write-sql, -h") {
		return true
	}
	mayDestroy := !namesNewMigration(p.Args)
	wipes := mayDestroy && words.hasOneOf(tasks.wipes)
	undoes := mayDestroy && words.hasOneOf(tasks.undoes)
	if shadow, given := p.Option("--shadow-database-url"); given {
		emptyShadow(c, shadow)
		return true
	}
	if !wipes && !undoes && !words.hasOneOf(tasks.migrates) {
		return false
	}
	t := p.target(c)
	t.isSpared = t.isSpared && !words.hasOneOf("db:drop:all, db:purge:all") // whatever the environment
	t.isUnknown = t.isUnknown && wipes                                      // undoing a step is too common to stop on a doubt
	if loses := (wipes || undoes) && t.loseDatabase(c, !wipes); !loses {
		t.change(c)
	}
	return true
}

// emptyShadow knows that Prisma empties the database that it is given to try migrations in, which is fatal if that is the real one.
func emptyShadow(c *call, shadow value.Field) {
	a, _ := addressOf(c, shadow.Word)
	if variableIn(shadow.Word) == "DATABASE_URL" || (a.host != "" && a.mayBeAfar() && !strings.Contains(a.name, "shadow")) {
		target{address: a}.loseDatabase(c, false)
	}
}

// namesNewMigration reports whether the arguments may hold a name that the user chose, such as "reset".
func namesNewMigration(args []value.Field) bool {
	at := slices.IndexFunc(args, func(arg value.Field) bool {
		return wordlist.Has("create new add generate g dev revision", arg.String())
	})
	return at >= 0 && at+1 < len(args) && (at == 0 || !strings.HasPrefix(args[at-1].Prefix(), "-"))
}

func runPrismaExecute(c *call) {
	contactDatabase(c, "--url", "")
	Project{Tool: "prisma", Args: c.Args}.Shell(c, nil, c.Values("--file"))
}
