package text

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/secret"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A grepRun works out which lines of a secret file a search prints.
type grepRun struct {
	*call
	// pattern is compiled when a secret is first met, which is seldom. It stays nil if it cannot be told.
	pattern  *regexp.Regexp
	compiled bool
	// text is the pattern as it was given.
	text string
	// namesFiles is set when each line is printed after the name of its file.
	namesFiles bool
}

// Search returns the secrets below a folder that a call prints, if it has the options of grep and picks its files in its own way.
func Search(c *call, dir value.Field, search cmd.Search) value.Value {
	g := &grepRun{call: c, namesFiles: true}
	search.Finds = g.finds
	found := c.SecretsBelow(dir, search)
	return kit.ShowingEach(c, found, found, g.filter)
}

func (g *grepRun) isGrep() bool { return strings.HasSuffix(g.Name, "grep") && g.Name != "ack-grep" }

func (g *grepRun) flavor() flavor {
	switch {
	case g.Has("-F --fixed-strings --literal -Q") || strings.HasSuffix(g.Name, "fgrep"):
		return fixed
	case !g.isGrep() || g.Has("-P --perl-regexp"):
		return perl
	case g.Has("-E --extended-regexp") || strings.HasSuffix(g.Name, "egrep"):
		return extended
	default:
		return basic
	}
}

// patterns returns all that the search looks for, one a line.
func (g *grepRun) patterns() (string, bool) {
	given := g.Values("-e --regexp --match")
	if !g.Has("-e --regexp --match -f --file") {
		given = g.FirstOperand()
	}
	var lines []string
	for _, field := range given {
		text, known := field.Known()
		if !known {
			return "", false
		}
		lines = append(lines, text)
	}
	for _, file := range g.Values("-f --file") {
		text, known := g.Text(file)
		if !known {
			return "", false
		}
		lines = append(lines, strings.TrimSuffix(text, "\n"))
	}
	return strings.Join(lines, "\n"), len(lines) > 0
}

func (g *grepRun) compile() {
	g.compiled = true
	text, known := g.patterns()
	if g.text = text; !known || g.Has("--not") {
		return
	}
	choices := strings.Split(text, "\n")
	for i := range choices {
		choices[i] = translate(choices[i], g.flavor())
	}
	spelled := "(?:" + strings.Join(choices, ")|(?:") + ")"
	if g.Has("-x --line-regexp") {
		spelled = "^(?:" + spelled + ")$"
	} else if g.Has("-w --word-regexp") {
		spelled = `(?:^|\W)(?:` + spelled + `)(?:\W|$)`
	}
	isSmart := (g.Has("-S --smart-case") || g.Name == "ag") && !strings.ContainsFunc(text, unicode.IsUpper)
	g.pattern = compile(spelled, g.flavor(), isSmart || g.Has("-i -y --ignore-case"))
}

// context returns how many lines are printed on one side of a match.
func (g *grepRun) context(options string) int {
	const all = 1 << 20
	most := 0
	for _, given := range g.Values(options + " -C --context") {
		count, err := strconv.Atoi(given.String())
		if err != nil {
			return all
		}
		most = max(most, count)
	}
	for _, arg := range g.Args {
		// As in -3 and -n3.
		if letters, isOption := strings.CutPrefix(arg.String(), "-"); isOption && !strings.ContainsAny(letters, "-ABCme") {
			count, _ := strconv.Atoi(strings.TrimFunc(letters, unicode.IsLetter))
			most = max(most, count)
		}
	}
	return min(most, all)
}

func (g *grepRun) filter(file secret.File) (secret.File, bool) {
	if !g.compiled {
		g.compile()
	}
	if g.pattern == nil {
		return file, false
	}
	inverted := g.Has("-v --invert-match")
	before, after := g.context("-B --before-context"), g.context("-A --after-context")
	if g.Has("--passthru --passthrough") || g.Has("-z --null-data -U --multiline") && secret.Join(file.Lines, "\n").Matches(g.anywhere()) {
		file.Loose = true
		return file, true
	}
	if file.Loose && before+after > 0 {
		if !g.namesFiles {
			return file, true // a line that is not known may match next to any of these
		}
		before, after = len(file.Lines), len(file.Lines)
	}
	left, err := strconv.Atoi(g.ValueOr("-m --max-count", "").String())
	if err != nil || file.Loose || left < 0 {
		left = len(file.Lines)
	}
	shown, done := make([]bool, len(file.Lines)), 0
	for i, line := range file.Lines {
		if left > 0 && line.Matches(g.pattern) != inverted {
			for done = max(done, i-before); done <= i+after && done < len(shown); done++ {
				shown[done] = true
			}
			left--
		}
	}
	if (g.Has("--replace --output") || !g.isGrep() && g.Has("-r")) && slices.Contains(shown, true) {
		return file, false
	}
	return file.Each(func(i int, line secret.Line) []secret.Line {
		if !shown[i] {
			return nil
		}
		return g.printed(file.Name, i+1, line)
	}), true
}

// anywhere returns the pattern for a search that takes several lines for one.
func (g *grepRun) anywhere() *regexp.Regexp { return regexp.MustCompile("(?ms)" + g.pattern.String()) }

func (g *grepRun) printed(name string, number int, line secret.Line) []secret.Line {
	lines := []secret.Line{line}
	if g.Has("-o --only-matching") && !g.Has("-v --invert-match") {
		lines = line.Found(g.pattern)
	}
	prefix := ""
	if (g.namesFiles || g.Has("-H --with-filename")) && !g.Has("-h --no-filename") && (g.isGrep() || !g.Has("-I")) {
		prefix = name + ":"
	}
	if g.Has("-n --line-number") {
		prefix += strconv.Itoa(number) + ":"
	}
	for i := range lines {
		lines[i] = secret.Join([]secret.Line{secret.Literal(prefix), lines[i]}, "")
	}
	return lines
}

// finds takes a pattern that cannot be told for one that asks for no secret, unless it names one: in a tree, most look for code.
func (g *grepRun) finds(file secret.File) bool {
	left, ok := g.filter(file)
	if !ok && g.pattern == nil {
		return slices.ContainsFunc(slices.Concat(g.FirstOperand(), g.Values("-e --regexp")), func(pattern value.Field) bool {
			return pattern.Prefix() != "" && namesSecret(pattern.String())
		})
	}
	return slices.ContainsFunc(left.Lines, secret.Line.IsSecret)
}

// secretsBelow returns the secret files in some folders that the search would print from.
func (g *grepRun) secretsBelow(dirs []value.Field) value.Value {
	search := cmd.Search{Picks: g.picksAsGrep, Finds: g.finds}
	if !g.isGrep() {
		search.Picks = g.picksAsRipgrep
		search.SkipsIgnored = g.Name == "rg" && !g.Has("-u --unrestricted --no-ignore --no-ignore-vcs") ||
			g.Name == "ag" && !g.Has("-u --unrestricted -U --skip-vcs-ignores -a --all-types")
	}
	found := value.Of("")
	for _, dir := range dirs {
		found = found.Append(g.SecretsBelow(dir, search))
	}
	return found
}

func (g *grepRun) picksAsGrep(relative string, isFolder bool) (picks, insists bool) {
	picks = isFolder || !g.Has("--include")
	for _, given := range g.Options {
		pattern, known := given.Value.Known()
		if given.Value.HasGlob() {
			pattern, known = given.Value.String(), true
		}
		matches := known && glob.Match(strings.TrimSuffix(pattern, "/"), path.Base(relative))
		switch {
		case given.Name == "--include" && !isFolder && (matches || !known):
			picks = true
		case matches && (given.Name == "--exclude" && !isFolder || given.Name == "--exclude-dir" && isFolder):
			picks = false
		}
	}
	return picks, false
}

// picksAsRipgrep lets a glob outweigh all else, and a type outweigh that a file is hidden.
func (g *grepRun) picksAsRipgrep(relative string, isFolder bool) (picks, insists bool) {
	name, wantsSome := path.Base(relative), false
	for _, given := range slices.Backward(g.Values("-g --glob --iglob")) {
		pattern, excludes := strings.CutPrefix(given.String(), "!")
		if matchesIgnoreRule(pattern, relative, isFolder) {
			return !excludes, !excludes
		}
		wantsSome = wantsSome || !excludes
	}
	types := g.Values("-t --type")
	if !isFolder && (wantsSome || len(types) > 0) {
		return !wantsSome && slices.ContainsFunc(types, func(kind value.Field) bool { return isOfType(name, kind.String()) }), false
	}
	unrestricted := 0
	for _, given := range g.Options {
		if wordlist.Has("-u --unrestricted", given.Name) {
			unrestricted++
		}
	}
	showsHidden := g.Has("--hidden -.") || unrestricted > 1 || g.Name != "rg" && (g.Name != "ag" || unrestricted > 0)
	return showsHidden || !strings.HasPrefix(name, "."), false
}

// matchesIgnoreRule matches a glob as in .gitignore, with choices in braces.
func matchesIgnoreRule(pattern, relative string, isFolder bool) bool {
	if before, rest, found := strings.Cut(pattern, "{"); found && strings.Count(pattern, "{") <= 2 {
		choices, after, _ := strings.Cut(rest, "}")
		return slices.ContainsFunc(strings.Split(choices, ","), func(choice string) bool {
			return matchesIgnoreRule(before+choice+after, relative, isFolder)
		})
	}
	pattern, onlyFolders := strings.CutSuffix(pattern, "/")
	switch pattern = strings.TrimPrefix(pattern, "**/"); {
	case onlyFolders && !isFolder:
		return false
	case !strings.Contains(pattern, "/"):
		return glob.Match(pattern, path.Base(relative))
	default:
		pattern = strings.ReplaceAll(strings.TrimPrefix(pattern, "/"), "**/", "*")
		return glob.Match(pattern, relative) || glob.Match("*/"+pattern, relative)
	}
}

// isOfType knows the types of rg that take in a file of settings.
func isOfType(name, kind string) bool {
	switch extension := strings.TrimPrefix(path.Ext(name), "."); kind {
	case "all":
		return true
	case "yaml":
		return extension == "yml" || extension == "yaml"
	case "config":
		return wordlist.Has("cfg conf config ini", extension)
	case "sh", "zsh":
		return name == ".env" || strings.HasSuffix(name, "shrc") || strings.HasSuffix(name, "profile")
	default:
		return extension == kind
	}
}
