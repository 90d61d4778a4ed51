package kit

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/lang/query"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A StatementReader puts the text of files where statements have only a stand-in for it.
type StatementReader struct {
	used int
	// unread names a file of which some is left.
	unread string
}

// mostStatementBytes is how much of its files one call has read.
const mostStatementBytes = 8 << 20

// Spell leaves a file alone that stands within a statement, where it gives a value.
func (r *StatementReader) Spell(c *cmd.Call, text value.Word) value.Word {
	var parts []value.Part
	startsStatement := true
	for _, part := range text.Parts {
		if part.Kind == value.Hole && startsStatement {
			spelled, extent := c.TextBehind(part.Unknown, mostStatementBytes-r.used)
			if extent == cmd.PartText {
				// A statement that is cut may have lost its WHERE.
				r.unread, spelled = part.Unknown.Payload.Source, spelled[:strings.LastIndex(spelled, ";\n")+1]
			}
			if r.used += len(spelled); extent != cmd.NoText {
				part = value.Part{Text: spelled + "\n"}
			}
		} else if line := strings.TrimRight(part.Text, " \t"); line != "" {
			startsStatement = part.Kind != value.Hole && (strings.HasSuffix(line, ";") || strings.HasSuffix(line, "\n"))
		}
		parts = append(parts, part)
	}
	return value.Word{Parts: parts}.Plain()
}

// Finish keeps a call from passing whose files were too long to read.
func (r *StatementReader) Finish(c *cmd.Call) {
	if r.unread != "" {
		c.CutShort("the rest of " + r.unread + ", which is too large")
	}
}

// DestroysData reports whether SQL for a service on another machine loses data there. It may be the content of files, as Read returns it.
func DestroysData(c *cmd.Call, language query.Language, texts ...value.Word) bool {
	var reader StatementReader
	for _, text := range texts {
		session := query.Session{Language: language}
		actions := slices.Concat(session.Read(reader.Spell(c, text)), session.Close())
		if slices.ContainsFunc(actions, func(a query.Action) bool { return a.Kind == query.Destroys }) {
			return true
		}
		if at := slices.IndexFunc(actions, func(a query.Action) bool { return a.Kind == query.PastLimit }); at >= 0 {
			c.CutShort(actions[at].Subject.String())
		}
	}
	reader.Finish(c)
	return false
}

// GraphQLKind returns what a GraphQL document does to its server.
func GraphQLKind(document string) effect.Kind {
	switch fields, mutates := query.Mutations(document); {
	case slices.ContainsFunc(fields, OperationDestroys):
		return effect.DestroyRemote
	case mutates:
		return effect.ChangeRemote
	default:
		return effect.Connect
	}
}
