package database

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

var (
	aboutPostgres = cmd.About{Selector: &effect.Selector{
		Provider: "postgres", Decisive: "-h --host", Options: "-d --dbname", Variables: "PGHOST PGDATABASE",
	}}
	aboutMySQL = cmd.About{Passwords: "-p --password", Selector: &effect.Selector{
		Provider: "mysql", Decisive: "-h --host", Options: "--database", Variables: "MYSQL_HOST",
	}}
	aboutMongo = cmd.About{Passwords: "-p --password", Selector: &effect.Selector{
		Provider: "mongodb", Decisive: "-h --host", Options: "-d --db",
	}}
	aboutRedis = cmd.About{Passwords: "-a --pass", Selector: &effect.Selector{Provider: "redis", Decisive: "-h"}}
	// aboutOwnServer holds for the clients that are each named after their database.
	aboutOwnServer = cmd.About{Provider: cmd.ItsOwn}
)
