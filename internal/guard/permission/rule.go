package permission

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A rule gives a verdict to the commands that match an expression, or else to the calls that touch some files.
type rule struct {
	verdict analyzer.Verdict
	command *regexp.Regexp
	// file is a text that all their paths hold. With onlyChanges, reading them does not count.
	file        string
	onlyChanges bool
}

// addCommands adds a rule by a pattern in which a star stands for any text. One that ends in " *" also takes what stands before that.
func (s *Set) addCommands(verdict analyzer.Verdict, pattern string) {
	pattern, takesMore := strings.CutSuffix(strings.TrimSpace(pattern), " *")
	expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
	if verdict != analyzer.Allow {
		expression = strings.ReplaceAll(expression, `\?`, ".")
	}
	if takesMore {
		expression += `(\s.*)?`
	}
	s.addExpression(verdict, "(?s)^"+expression+"$")
}

func (s *Set) addExpression(verdict analyzer.Verdict, expression string) {
	if compiled, err := regexp.Compile(expression); err == nil {
		s.rules = append(s.rules, rule{verdict: verdict, command: compiled})
	} else if verdict != analyzer.Allow {
		s.isPartial = true
	}
}

// addFiles keeps only the longest plain piece of a glob, since agents differ in where one is anchored.
func (s *Set) addFiles(verdict analyzer.Verdict, glob string, onlyChanges bool) {
	longest := ""
	for _, piece := range strings.FieldsFunc(glob, func(r rune) bool { return strings.ContainsRune("*?~", r) }) {
		piece, _, _ = strings.Cut(strings.ReplaceAll(piece, "{", "["), "[")
		if piece = strings.Trim(strings.TrimPrefix(path.Clean(piece), "../"), "/"); len(piece) > len(longest) && piece != "." {
			longest = piece
		}
	}
	if verdict != analyzer.Allow {
		s.rules = append(s.rules, rule{verdict: verdict, file: longest, onlyChanges: onlyChanges})
	}
}

func (r rule) matches(text string) bool { return r.command != nil && r.command.MatchString(text) }

// mayMatch tries each spelling in which an agent could see a command. What only a script or a task runs, it does not see.
func (r rule) mayMatch(c Command) bool {
	if r.command == nil {
		return slices.ContainsFunc(c.Effects, func(e effect.Effect) bool {
			return e.Target.Zone != effect.NoZone && (e.Kind.Changes() || !r.onlyChanges) && strings.Contains(e.Target.Path, r.file)
		})
	}
	return r.matches(strings.TrimSpace(c.Source)) || slices.ContainsFunc(c.Calls, func(call effect.Call) bool {
		name, rest := path.Base(call.Words[0]), call.Words[1:]
		if call.Span.End > len(c.Source) || !strings.Contains(c.Source, name) {
			return false
		}
		return r.matches(c.Source[call.Span.Start:call.Span.End]) || r.matches(strings.Join(call.Words, " ")) ||
			r.matches(strings.Join(append([]string{name}, rest...), " ")) || r.matches(strings.TrimSpace(name+" "+call.Subcommand))
	})
}

// plainParts returns the commands of a list or a pipeline; none if the shell would do more than to split them into words.
func plainParts(source string) []string {
	source = strings.NewReplacer(" 2>&1", "", "&&", ";", "||", ";", "|", ";", "\n", ";").Replace(source)
	if strings.ContainsAny(source, "$`\\<>&(){}[]*?!#~\r") {
		return nil
	}
	var parts []string
	for part := range strings.SplitSeq(source, ";") {
		// A separator between quotes is none.
		if strings.Count(part, "'")%2 != 0 || strings.Count(part, `"`)%2 != 0 {
			return nil
		}
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}
