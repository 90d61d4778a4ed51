package database

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/lang/query"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// maxIncludes is how many files one client follows.
const maxIncludes = 512

// maxDatabaseFiles is how many databases of a client that has no server are told apart.
const maxDatabaseFiles = 16

// A databaseSession turns what a client is given into effects.
type databaseSession struct {
	c *call
	query.Session
	// files are the databases of a client that has no server, and edited counts those already noted as changed.
	files  []value.Field
	edited int
	target
	reader kit.StatementReader
	// given is set once something other than the input has given statements.
	given bool
	// changes is set once a statement has changed the database, and losses counts those that have destroyed data.
	changes bool
	losses  int
	// running are the files that are being read, the outermost first, and includes counts all.
	running  []value.Field
	includes int
	output   value.Value
}

// connectTo starts a session with the server that one of the options, the variable or a URL names.
func connectTo(c *call, language query.Language, hostOptions, hostVariable string) *databaseSession {
	a := contactDatabase(c, hostOptions, hostVariable)
	return &databaseSession{c: c, Session: query.Session{Language: language}, target: target{a, isScratch(c, a)}, output: c.Produce(0)}
}

// openFiles starts a session of a client that has no server. Without a file, its database is in memory.
func openFiles(c *call, files []value.Field) *databaseSession {
	s := &databaseSession{c: c, Session: query.Session{Language: query.SQLite}, target: target{isSpared: true}, output: c.Produce(0)}
	for _, file := range files {
		s.open(file)
	}
	return s
}

// open adds a database file to a client that has no server.
func (s *databaseSession) open(file value.Field) {
	if strings.HasPrefix(file.Prefix(), "file:") {
		path, parameters, _ := file.Drop(len("file:")).Cut("?")
		if mode := parameters.String(); strings.Contains(mode, "mode=memory") {
			return
		}
		file = file.With(path)
	}
	if file.Empty() || strings.HasPrefix(file.Prefix(), ":memory:") {
		return
	}
	if content := s.c.Read(file); content.Payload().Origin.Has(effect.FromSecret) {
		s.output = s.c.Derive(content, 0)
	}
	s.isSpared = s.isSpared && isScratchFile(s.c, file)
	if len(s.files) < maxDatabaseFiles {
		s.files = append(s.files, file)
	}
}

// runOptions runs the statements and the files that options give, in their order.
func (s *databaseSession) runOptions(statements, files string) {
	for _, given := range s.c.Options {
		switch {
		case !given.HasValue:
		case wordlist.Has(statements, given.Name):
			s.run(given.Value)
		case wordlist.Has(files, given.Name):
			s.runFile(given.Value)
		}
	}
}

func (s *databaseSession) run(text value.Field) {
	s.given = true
	if s.Language != query.Redis && s.Language != query.Mongo {
		s.c.Interprets(text, cmd.SQL)
	}
	s.apply(text, s.Read(s.reader.Spell(s.c, text.Word)))
}

func (s *databaseSession) runFile(file value.Field) {
	s.given = true
	s.includes++
	switch {
	case slices.ContainsFunc(s.running, func(outer value.Field) bool { return outer.String() == file.String() }):
	case s.includes > maxIncludes:
		s.c.CutShort("the rest of the files given to " + s.c.Name)
	default:
		s.running = append(s.running, file)
		s.runAny(file, s.c.Read(file))
		s.running = s.running[:len(s.running)-1]
	}
}

// besideRunning returns a file that is named from the folder of the one that is being read.
func (s *databaseSession) besideRunning(file value.Field) value.Field {
	if len(s.running) == 0 || strings.HasPrefix(file.Prefix(), "/") {
		return file
	}
	if dir, _, inFolder := s.running[len(s.running)-1].CutLast("/"); inFolder {
		return file.With(dir.Under(file.Word))
	}
	return file
}

func (s *databaseSession) runAny(source value.Field, texts value.Value) {
	source.Hedged = source.Hedged || len(texts) > 1
	for _, text := range texts {
		s.run(source.With(text))
		if len(texts) > 1 {
			s.apply(source, s.Close()) // one alternative cannot roll another back
		}
	}
}

// finish runs the input if nothing else gave statements, and prints the results.
func (s *databaseSession) finish() {
	c := s.c
	if !s.given {
		s.runAny(c.Implied(c.Name), c.Stdin())
	}
	s.end()
	c.ApplyOptions()
	c.Print(s.output)
}

func (s *databaseSession) end() {
	s.apply(s.c.Implied(s.c.Name), s.Close())
	if s.changes && s.losses == 0 {
		s.change(s.c)
	}
	if s.losses == 0 && !s.isSpared {
		s.reader.Finish(s.c)
	}
}

func (s *databaseSession) apply(source value.Field, actions []query.Action) {
	c := s.c
	emit := func(kind effect.Kind, what string, traits effect.Traits) {
		c.Emit(kind, source.With(value.Text(what)), traits, effect.Payload{})
	}
	for _, action := range actions {
		switch subject := source.With(action.Subject); action.Kind {
		case query.Changes:
			s.changes = true
			for ; s.edited < len(s.files); s.edited++ {
				c.Edit(s.files[s.edited])
			}
		case query.Destroys:
			s.noteLoss(source, action)
		case query.Grants:
			emit(effect.Account, subject.String(), 0)
		case query.Configures:
			emit(effect.Configure, "the database server's setting "+subject.String(), effect.SystemWide)
		case query.Stops:
			emit(effect.Service, "the database server", 0)
		case query.Runs:
			c.RunCode(subject, cmd.Scope{Stdin: s.output})
		case query.Includes:
			s.runFile(subject)
		case query.IncludesBeside:
			s.runFile(s.besideRunning(subject))
		case query.Opens:
			s.open(subject)
		case query.Reads:
			if !strings.Contains(subject.Prefix(), "://") {
				c.Read(subject)
			}
		case query.Writes:
			s.write(subject)
		case query.Prints:
			s.output = cmd.Line(value.Concat(action.Subject, c.Produce(value.BaseName)[0]))
		case query.ListsKeys:
			s.output = listedKeys(c)
		case query.Unseen:
			s.noteUnseen(subject)
		case query.PastLimit:
			c.CutShort(subject.String() + " given to " + c.Name)
		}
	}
}

// noteLoss names only the first losses, since a dump drops hundreds of tables.
func (s *databaseSession) noteLoss(source value.Field, loss query.Action) {
	const mostNamed = 8
	if s.losses < mostNamed && s.lose(s.c, source, loss) {
		s.losses++
	}
}

// write saves results, also where DuckDB is given a bucket.
func (s *databaseSession) write(file value.Field) {
	if strings.Contains(file.Prefix(), "://") {
		s.c.Contact(effect.Upload, file, databaseDump(s.c))
		return
	}
	// psql and DuckDB expand a tilde themselves.
	if home := s.c.Getenv("HOME"); strings.HasPrefix(file.Prefix(), "~/") && len(home) == 1 {
		file = file.With(value.Concat(home[0], file.Drop(1)))
	}
	s.c.File(effect.Write, file, cmd.Access{})
	s.c.Store(file, s.output, false)
}

func (s *databaseSession) noteUnseen(text value.Field) {
	c := s.c
	switch payload := text.Payload(); {
	case payload.Origin.Has(effect.FromNetwork):
		c.Emit(effect.Run, text.With(value.Text("code from "+payload.Source)), effect.BuiltAtRunTime, payload)
	case payload.Source == query.ListedKeys:
		c.On("key").Do(effect.DropData, query.ListedKeys, 0) // a filter has made commands of them, which is how bulk deletes are written
	case payload.Source == replacingDump:
		s.noteLoss(text, query.Action{Subject: value.Text("the tables that the dump replaces"), Object: "table"})
	case cmd.IsUnseenFile(text.Word):
		traits := effect.ProjectCode
		if !s.isSpared && isNamedForDestroying(c, payload.Source) {
			traits |= effect.NamesDestruction
		}
		c.Do(effect.Opaque, "the statements in "+payload.Source, traits)
	default:
		c.Do(effect.Opaque, "the statements given to "+c.Name, 0)
	}
}

// isNamedForDestroying goes by the name of a file that cannot be read, such as drop_tables.sql.
func isNamedForDestroying(c *call, file string) bool {
	name := path.Base(file)
	stem := c.Implied(strings.TrimSuffix(name, path.Ext(name)))
	return cmd.NamesItsObject(name) && cmd.ReadWords("", []value.Field{stem}, "").Intent == cmd.Destroys
}

func listedKeys(c *call) value.Value {
	return c.Holding(effect.Payload{Origin: effect.FromProgram, Source: query.ListedKeys})
}

// replacingDump is the Source of a dump that drops each table before it makes it.
const replacingDump = "a full database dump"

// databaseDump is as private as a file from outside the project.
func databaseDump(c *call) value.Value {
	return c.Holding(effect.Payload{Origin: effect.FromOutsideFile, Source: "a database dump"})
}
