package develop

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/database"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/network"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/lang/script"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// languageOf returns nil for a program whose language is not read.
func languageOf(c *call) *script.Language {
	switch name, _, _ := strings.Cut(c.Name, " "); strings.TrimRight(name, "0123456789.-") {
	case "python", "pypy":
		return &script.Python
	case "node", "nodejs", "tsx", "ts-node", "ts-node-esm", "bun", "deno":
		return &script.JavaScript
	case "perl":
		return &script.Perl
	case "ruby", "jruby":
		return &script.Ruby
	case "php":
		return &script.PHP
	default:
		return nil
	}
}

// followProgram records the calls in each text that a program may have, and returns the origins of what it prints.
func followProgram(c *call, program script.Program, project database.Project, texts value.Value) effect.Payload {
	var printed effect.Payload
	if program.Language == nil || c.Is(cmd.DryRun) {
		return printed
	}
	program.Environment = kit.WholeEnvironment(c)
	program.Send = func(r script.Request) value.Value {
		request := network.WebRequest{Method: r.Method, Body: r.Body, Fields: r.Fields, Headers: r.Headers}
		request.IgnoresProxies = program.Language != &script.Python
		return request.Send(c, r.URL, true)
	}
	program.Connect = func(source script.Source) script.Database { return project.Connect(c, source) }
	source := program.Code
	for _, text := range texts {
		if text.TrimRight("\n").Sole() == nil {
			program.Code = source.With(text)
			program.Code.Hedged = source.Hedged || len(texts) > 1
			printed = printed.Merge(script.Run(c, program))
		}
	}
	return printed
}

// inlineCode joins the pieces that options give, each of which is a line.
func inlineCode(c *call, pieces []value.Field) value.Field {
	var lines []value.Word
	for _, piece := range pieces {
		lines = append(lines, piece.Word, value.Text("\n"))
	}
	if languageOf(c) == &script.JavaScript && c.Has("-p --print") {
		lines = append(append([]value.Word{value.Text("console.log(")}, lines...), value.Text(")"))
	}
	return value.Join(pieces).With(value.Concat(lines...))
}
