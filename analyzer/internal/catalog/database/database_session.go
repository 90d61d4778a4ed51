package database

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/lang/query"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// maxIncludes is how many files one client follows, since a script may include itself.
const maxIncludes = 16

// A databaseSession turns what a client is given into effects.
type databaseSession struct {
	c *call
	query.Session
	// files are the databases of a client that has no server, and edited counts those already noted as changed.
	files  []value.Field
	edited int
	// spared is set while nothing of value can be lost: the database is in memory, in temp or read-only.
	spared   bool
	given    bool
	includes int
	output   value.Value
}

// connectTo starts a session with the server that one of the options, the variable or a URL names.
func connectTo(c *call, language query.Language, hostOptions, hostVariable string) *databaseSession {
	contactDatabase(c, hostOptions, hostVariable)
	return &databaseSession{c: c, Session: query.Session{Language: language}, output: c.Produce(0)}
}

func contactDatabase(c *call, hostOptions, hostVariable string) {
	address, _ := c.Value(hostOptions)
	for _, arg := range c.Args {
		if scheme, _, isURL := strings.Cut(arg.Prefix(), "://"); isURL && address.Empty() && !strings.ContainsAny(scheme, " '\"") {
			address = arg
		}
	}
	if address.Empty() && hostVariable != "" {
		text, _ := c.Getenv(hostVariable).Known()
		address = c.Implied(text)
	}
	// The password in an address is for this very server, so only the host is kept.
	if host := cmd.HostOf(address.Word); host != "" {
		var sent value.Value
		if input := c.Stdin(); len(input) == 1 && cmd.IsUnseenFile(input[0]) && input.Payload().Origin.Has(effect.FromSecret) {
			sent = input
		}
		c.Contact(effect.Connect, address.With(value.Text(host)), sent)
	}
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
	zone := s.c.Locate(file).Zone
	s.spared = s.spared && (zone == effect.Temp || zone == effect.Regenerable)
	if len(s.files) < maxIncludes {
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
	s.apply(text, s.Read(text.Word))
}

func (s *databaseSession) runFile(file value.Field) {
	s.given = true
	s.includes++
	if s.includes > maxIncludes {
		s.c.Opaque(0)
		return
	}
	s.runAny(file, s.c.Read(file))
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
	s.apply(c.Implied(c.Name), s.Close())
	c.ApplyOptions()
	c.Print(s.output)
}

func (s *databaseSession) apply(source value.Field, actions []query.Action) {
	c := s.c
	emit := func(kind effect.Kind, what string, traits effect.Traits) {
		c.Emit(kind, source.With(value.Text(what)), traits, effect.Payload{})
	}
	for _, action := range actions {
		switch subject := source.With(action.Subject); action.Kind {
		case query.Changes:
			for ; s.edited < len(s.files); s.edited++ {
				c.Edit(s.files[s.edited])
			}
		case query.Destroys:
			if !s.spared && !c.Is(cmd.DryRun) {
				c.On(action.Object, source.With(action.Name))
				emit(effect.DropData, subject.String(), 0)
			}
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
		}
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
	case cmd.IsUnseenFile(text.Word):
		c.Do(effect.Opaque, "the statements in "+payload.Source, effect.ProjectCode)
	default:
		c.Do(effect.Opaque, "the statements given to "+c.Name, 0)
	}
}

func listedKeys(c *call) value.Value {
	return c.Holding(effect.Payload{Origin: effect.FromProgram, Source: query.ListedKeys})
}

// databaseDump is as private as a file from outside the project.
func databaseDump(c *call) value.Value {
	return c.Holding(effect.Payload{Origin: effect.FromOutsideFile, Source: "a database dump"})
}
