package database

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/lang/query"
	"github.com/bashrisk/bashrisk/analyzer/internal/lang/script"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A driver is a connection that a program makes through a library.
type driver struct{ databaseSession }

// Connect returns the database that a program has opened. Where the program names none, it is the project's.
func (p Project) Connect(c *call, given script.Source) script.Database {
	d := &driver{databaseSession{c: c, Session: query.Session{Language: query.Postgres}}}
	a, isAddress := addressOf(c, given.Address)
	switch {
	case isAddress:
		d.target = target{a, isScratch(c, a)}
	case given.IsFile:
		file := c.Implied("").With(given.Address)
		d.Language = query.SQLite
		d.isSpared = file.Empty() || strings.HasPrefix(file.Prefix(), inMemory) || isScratchFile(c, file)
	case !given.Host.Empty():
		d.address = address{host: hostOf(spellAddress(given.Host))}.shown()
	default:
		d.target = p.target(c)
	}
	return d
}

func isScratchFile(c *call, file value.Field) bool {
	zone := c.Locate(file).Zone
	return zone == effect.Temp || zone == effect.Regenerable
}

// Run passes over text that is no SQL, since a method called run or query may take anything.
func (d *driver) Run(text value.Field) {
	if strings.HasSuffix(text.Payload().Source, ".sql") {
		text.Word = d.reader.Spell(d.c, text.Word)
	}
	language, isStatement := query.Recognize(text.Word, d.Language)
	if !isStatement {
		return
	}
	d.Language = language
	// A library has none of a client's own commands, and the program's effects on files are its own business.
	for _, action := range d.Read(text.Word) {
		switch action.Kind {
		case query.Opens:
			d.isSpared = d.isSpared && isScratchFile(d.c, text.With(action.Subject))
		case query.Changes, query.Destroys, query.Grants, query.Configures, query.Stops, query.PastLimit:
			d.apply(text, []query.Action{action})
		default:
		}
	}
}

func (d *driver) Lose(source value.Field, loss query.Action) { d.apply(source, []query.Action{loss}) }

func (d *driver) End() { d.end() }

// Shell runs the statements that a framework hands to the client of the project's database: those given, or else its input.
func (p Project) Shell(c *call, statements, files []value.Field) {
	s := &databaseSession{c: c, Session: query.Session{Language: query.Postgres}, target: p.target(c), output: c.Produce(0)}
	if p.Tool == "wp" || p.Tool == "drush" {
		s.Language = query.MySQL
	}
	for _, text := range statements {
		s.run(text)
	}
	for _, file := range files {
		s.runFile(file)
	}
	s.finish()
}
