package files

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

const fdFilters = "-S --size --changed-within --changed-before --newer --older -o --owner --max-results --and"

var fdOptions = []option{
	{Names: "--base-directory", Value: cmd.Directory},
	{Names: fdFilters, Value: cmd.Text},
	{Names: "-e --extension -t --type -E --exclude -d --max-depth --min-depth --exact-depth --search-path", Value: cmd.Text},
	{Names: "-c --color -j --threads --ignore-file --path-separator --batch-size --format", Value: cmd.Text},
	{Names: "-g --glob -0 --print0 -p --full-path --ignore"},
}

// fdSearch is the grammar of what is left once the commands are taken out.
var fdSearch = spec{Style: cmd.AnyOptions, Options: fdOptions}

func runFd(c *call) {
	args, templates := fdSplitCommands(c.Args)
	search := cmd.Parse(c.Shell, &fdSearch, c.Name, args, c.Span)
	if dir, ok := search.Value("--base-directory"); ok {
		c.Chdir(dir)
	}
	roots := append(search.Values("--search-path"), search.LaterOperands()...)
	if len(roots) == 0 {
		roots = []value.Field{c.Implied(".")}
	}
	terminator := value.Text("\n")
	if search.Has("-0 --print0") {
		terminator = value.Text("\x00")
	}
	for _, root := range roots {
		for _, pattern := range fdPatterns(search) {
			files := root.With(value.FileNames(root.Under(pattern), c.Span, 0))
			if len(templates) == 0 {
				c.Print(value.Value{value.Concat(files.Word, terminator)})
			}
			for _, template := range templates {
				c.Run(fdCommand(template, files), cmd.Scope{Maybe: true, Repeats: true})
			}
		}
	}
}

// fdSplitCommands takes out each -x or -X with its command, which runs to a ";" or the end.
func fdSplitCommands(args []value.Field) (rest []value.Field, templates [][]value.Field) {
	for len(args) > 0 {
		arg, text := args[0], args[0].String()
		args = args[1:]
		bundled := strings.HasPrefix(text, "-") && wordlist.Has("x X", strings.TrimLeft(text[1:], "HIusigFaLp"))
		if !bundled && text != "--exec" && text != "--exec-batch" {
			rest = append(rest, arg)
			continue
		}
		if bundled && len(text) > len("-x") {
			rest = append(rest, arg.With(value.Text(text[:len(text)-1])))
		}
		end := slices.IndexFunc(args, func(f value.Field) bool { return f.Is(";") })
		if end < 0 {
			end = len(args)
		}
		if end > 0 {
			templates = append(templates, args[:end])
		}
		args = args[min(end+1, len(args)):]
	}
	return rest, templates
}

func fdPatterns(search *call) []value.Word {
	var patterns []value.Word
	for _, extension := range search.Values("-e --extension") {
		if strings.HasPrefix(extension.Prefix(), ".") {
			extension.Word = extension.Drop(1)
		}
		patterns = append(patterns, value.Concat(value.Pattern("**/*."), extension.Word))
	}
	name := search.Implied("")
	if len(search.Operands) > 0 {
		name = search.Operands[0]
	}
	text, known := name.Known()
	kind, typed := search.Value("-t --type")
	narrowed := search.Has(fdFilters) || (typed && !wordlist.Has("f file d dir directory", kind.String()))
	switch {
	case len(patterns) > 0:
		return patterns
	case known && (text == "" || wordlist.Has(". .* .+ ^ * **", text)):
		if !narrowed {
			return []value.Word{value.Pattern("**")}
		}
	case known && search.Has("-g --glob") && !search.Has("-p --full-path"):
		return []value.Word{value.Pattern("**/" + text)}
	}
	return []value.Word{value.AnyName(search.Span)}
}

func fdCommand(template []value.Field, files value.Field) []value.Field {
	hasPlaceholder := slices.ContainsFunc(template, func(arg value.Field) bool {
		return slices.ContainsFunc([]string{"{}", "{.}", "{/}", "{//}", "{/.}"}, func(placeholder string) bool {
			return strings.Contains(arg.String(), placeholder)
		})
	})
	if !hasPlaceholder {
		return append(slices.Clip(template), files)
	}
	for _, placeholder := range [...]string{"{}", "{/}", "{//}", "{/.}", "{.}"} {
		template = kit.FillTemplate(template, placeholder, pathPart(files.Word, placeholder))
	}
	return template
}
