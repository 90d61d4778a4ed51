package text

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

var searchers = []spec{
	{
		Names: "grep egrep fgrep ggrep zgrep zegrep zfgrep bzgrep xzgrep zstdgrep",
		Is:    effect.HidesNoRead, About: &aboutGrep,
		Style: cmd.AnyOptions | cmd.Tests, Output: cmd.Selects, Handler: runGrep,
		Options: []option{
			{Names: "-e --regexp", Value: cmd.Text, Sets: cmd.NoFirst},
			{Names: "-f --file", Value: cmd.Loads, Sets: cmd.NoFirst},
			{Names: "--exclude-from", Value: cmd.Loads},
			{Names: "-r --recursive -R --dereference-recursive", Sets: cmd.Recursive},
			{Names: "-c --count -l --files-with-matches -L --files-without-match -q --quiet --silent", Sets: cmd.Summary},
			{Names: "-A --after-context -B --before-context -C -m --max-count -d --directories -D --devices --label", Value: cmd.Text},
			{Names: "--include --exclude --include-dir --exclude-dir --binary-files --group-separator --context", Value: cmd.Text},
			{Names: "-o --only-matching -v --invert-match -Z --null --binary"},
			{Names: "-E --extended-regexp -F --fixed-strings -P --perl-regexp -z --null-data -h --no-filename -H --with-filename"},
			{Names: "-i --ignore-case -w --word-regexp -x --line-regexp -n --line-number -y"},
		},
		Examples: []example{
			{Run: "grep -A 3 -i 'rm -rf' a b", Want: "read a; read b"},
			{Run: "grep -rn --include '*.go' -e x", Want: "read . [recursive covers-workspace]"},
			{Run: "grep -r --include='.env*' = src", Want: "read src [recursive]; expose src/.env*"},
			{Run: "grep -r --include=*.go x src", Want: "read src [recursive]"},
			{Run: "grep -f words a", Want: "read words; read a"},
			{Run: "grep --context 3 x a", Want: "read a"},
			{Run: "grep KEY .env", Want: "read .env; expose .env"},
			{Run: "grep -q KEY .env; grep -c KEY .env", Want: "read .env; read .env"},
			{Run: "grep -o '^[A-Z_]*=' .env", Want: "read .env"},
			{Run: "grep -rlZ x src | xargs -0 rm", Want: "read src [recursive]; delete src/…"},
			{Run: "yes | grep -m 1 y > a", Want: "write a"},
		},
	},
	{
		Names: "rg", Style: cmd.AnyOptions | cmd.Tests, Output: cmd.Selects, Handler: runRipgrep,
		Is: effect.HidesNoRead, About: &aboutRipgrep,
		Options: []option{
			{Names: "-e --regexp", Value: cmd.Text, Sets: cmd.NoFirst},
			{Names: "-f --file", Value: cmd.Loads, Sets: cmd.NoFirst},
			{Names: "--ignore-file", Value: cmd.Loads}, {Names: "--pcre2-version", Sets: cmd.Informs},
			{Names: "--files --type-list", Sets: cmd.NoFirst | cmd.Summary},
			{Names: "-c --count --count-matches -l --files-with-matches --files-without-match -q --quiet", Sets: cmd.Summary},
			{Names: "--pre --hostname-bin --pre-glob -g --glob --iglob -t --type -T --type-not --type-add", Value: cmd.Text},
			{Names: "-A --after-context -B --before-context -C --context -m --max-count -M --max-columns -d --max-depth", Value: cmd.Text},
			{Names: "-r --replace -j --threads -E --encoding --color --colors --sort --sortr --max-filesize --engine", Value: cmd.Text},
			{Names: "--context-separator --path-separator --field-match-separator --type-clear --maxdepth", Value: cmd.Text},
			{Names: "--field-context-separator --dfa-size-limit --regex-size-limit", Value: cmd.Text},
			{Names: "-o --only-matching -v --invert-match -0 --null --ignore"},
			{Names: "-i --ignore-case -S --smart-case -w --word-regexp -x --line-regexp -F --fixed-strings -U --multiline --null-data"},
			{Names: "--passthru --passthrough -n --line-number -H --with-filename -I --no-filename"},
			{Names: "-u --unrestricted --hidden --no-ignore --no-ignore-vcs -."},
		},
		Examples: []example{
			{Run: "rg -n -t go x", Want: "read . [recursive covers-workspace]"},
			{Run: "rg --ignore-file skip x a", Want: "read skip [recursive]; read a [recursive]"},
			{Run: "rg --pcre2 x a; rg --pcre2-version x b", Want: "read a [recursive]"},
			{Run: "echo a | rg a", Want: ""},
			{Run: "rg KEY .env", Want: "read .env [recursive]; expose .env"},
			{Run: "rg --files -0 src | xargs -0 rm", Want: "delete src/…"},
			{Run: "rg --pre rm x src", Want: "may delete src/…; read src [recursive]"},
		},
	},
	{
		Names: "ag", Style: cmd.AnyOptions | cmd.Tests, Output: cmd.Selects, Handler: runRipgrep,
		Options: []option{
			{Names: "--match", Value: cmd.Text, Sets: cmd.NoFirst},
			{Names: "-g", Value: cmd.Text, Sets: cmd.NoFirst | cmd.Summary},
			{Names: "-c --count -l --files-with-matches -L --files-without-matches", Sets: cmd.Summary},
			{Names: "-A -B -C -m --max-count -G --file-search-regex --ignore --ignore-dir --depth --pager", Value: cmd.Text},
			{Names: "-p --path-to-ignore --workers", Value: cmd.Text},
			{Names: "-o --only-matching -v --invert-match -0 --null --print0"},
			{Names: "-i --ignore-case -w --word-regexp -Q --literal -F --fixed-strings --passthru --passthrough"},
			{Names: "--hidden -u --unrestricted -U --skip-vcs-ignores -a --all-types"},
		},
		Examples: []example{{Run: "ag -G '\\.c$' x src", Want: "read src [recursive]"}},
	},
	{
		Names: "ack ack-grep", Style: cmd.AnyOptions | cmd.Tests, Output: cmd.Selects, Handler: runRipgrep,
		Options: []option{
			{Names: "--match", Value: cmd.Text, Sets: cmd.NoFirst},
			{Names: "-g", Value: cmd.Text, Sets: cmd.NoFirst | cmd.Summary},
			{Names: "-c --count -l --files-with-matches -L --files-without-matches", Sets: cmd.Summary},
			{Names: "--files-from", Value: cmd.Loads},
			{Names: "-A --after-context -B --before-context -C -m --max-count -t --type -T --type-add --type-set", Value: cmd.Text},
			{Names: "--type-del --ignore-dir --ignore-file --output --range-start --range-end --pager", Value: cmd.Text},
			{Names: "-o -v --invert-match --print0 -i --ignore-case -w --word-regexp -Q --literal --passthru"},
		},
		Examples: []example{
			{Run: "ack -t perl x src", Want: "read src [recursive]"},
		},
	},
}

var (
	aboutGrep    = cmd.About{Marks: []cmd.Mark{{Options: "-R", Is: effect.FollowsLinks}}, Refine: noteGrepFilters}
	aboutRipgrep = cmd.About{Marks: []cmd.Mark{{Options: "-L --follow", Is: effect.FollowsLinks}}, Refine: noteRipgrepFilters}
)

func noteGrepFilters(c *effect.Call) { noteNameFilters(c, "--include", false) }

// noteRipgrepFilters knows that rg skips what is hidden or ignored, unless it is told not to.
func noteRipgrepFilters(c *effect.Call) {
	showsIgnored := func(given effect.Option) bool { return strings.HasPrefix(given.Name, "--no-ignore") }
	if !c.Has("--hidden") && !slices.ContainsFunc(c.Options, showsIgnored) {
		noteNameFilters(c, "-g --glob --iglob", !c.Has("-u --unrestricted -."))
	}
}

// noteNameFilters goes by the options that pick files by name. skips is what holds without any.
func noteNameFilters(c *effect.Call, options string, skips bool) {
	for _, given := range c.Options {
		switch names := given.Value; {
		case names == nil || given.Passed || !given.Is(options) || strings.HasPrefix(names.Text, "!"):
		case names.Unknown || !effect.MatchesNoSecret(names.Text):
			return
		default:
			skips = true
		}
	}
	if skips {
		c.Traits |= effect.SkipsSecrets
	}
}

// runRipgrep serves the searchers that descend into folders unless they are piped to.
func runRipgrep(c *call) {
	if _, files := grepOperands(c); len(files) > 0 || c.Stdin() == nil || c.Has("--files") {
		c.Flags |= cmd.Recursive
	}
	if program, ok := c.Value("--pre"); ok {
		_, files := grepOperands(c)
		for _, file := range files {
			c.Run([]value.Field{program, file.With(grepNames(c, file))}, cmd.Scope{Maybe: true, Repeats: true})
		}
	}
	if c.Has("--hostname-bin --pager") {
		c.Opaque(0)
	}
	runGrep(c)
}

func runGrep(c *call) {
	c.ApplyOptions()
	if action, _ := c.Value("-d --directories"); action.Is("recurse") {
		c.Flags |= cmd.Recursive
	}
	pattern, files := grepOperands(c)
	if c.Has("--files --type-list -g") && c.Is(cmd.Summary) && c.Is(cmd.NoFirst) && !c.Has("-e --regexp -f --file") {
		grepPrintNames(c, files, nil)
		return
	}
	g := &grepRun{call: c, namesFiles: len(files) > 1 || len(files) == 1 && (files[0].HasGlob() || c.Is(cmd.Recursive) && c.IsDir(files[0]))}
	input := kit.FilterInput(c, files)
	if c.Is(cmd.Recursive) && !c.Is(cmd.Summary) {
		input = input.Append(grepPickedSecrets(c, files)).Append(g.secretsBelow(files))
	}
	showing := kit.ShowingEach
	if len(files) == 0 {
		showing = kit.Showing
	}
	lines := input
	if kit.IsEnvironment(input) && !c.Has("-v --invert-match") {
		input = grepEnvironment(c, input, pattern)
	}
	if c.Has("-m --max-count") {
		input = kit.StreamWithout(input, effect.FromEndless)
	}
	switch {
	case c.Has("-q --quiet --silent"):
	case c.Is(cmd.Summary) && c.Has("-c --count --count-matches"):
		c.Print(c.Produce(value.Numeric))
	case c.Is(cmd.Summary):
		grepPrintNames(c, files, g.listedFiles(files))
	case c.Has("-o --only-matching") && grepMatchesOnlyNames(pattern):
		c.Print(kit.NamesOnly(c.Derive(input, 0)))
	case c.Has("-o --only-matching -r --replace"):
		c.Print(showing(c, lines, c.Derive(input, 0), g.filter))
	default:
		output := showing(c, lines, c.Output(input), g.filter)
		if len(files) == 0 || len(files) == 1 && files[0].Listing() == nil && !g.namesFiles {
			output = g.listedLines(lines, output)
		}
		c.Print(output)
	}
}

// grepEnvironment tells by a pattern whether the variables that it picks are secrets.
func grepEnvironment(c *call, environment value.Value, pattern string) value.Value {
	for _, more := range c.Values("-e --regexp") {
		pattern += "|" + more.String()
	}
	names := namesIn(pattern)
	switch {
	case namesSecret(pattern):
		return c.Holding(environment.Payload().Merge(effect.Payload{Origin: effect.FromSecret}))
	case len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !isPlainSetting(name) }):
		return kit.StreamWithout(environment, effect.FromSecret|effect.FromWholeHome)
	default:
		return environment
	}
}

func namesIn(pattern string) []string {
	return strings.FieldsFunc(strings.ToUpper(pattern), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })
}

func namesSecret(pattern string) bool {
	return slices.ContainsFunc(namesIn(pattern), func(name string) bool {
		return effect.IsSecretVariable(name) || wordlist.Has("KEY _KEY AWS AWS_ CRED", name)
	})
}

func isPlainSetting(name string) bool {
	last := name[strings.LastIndexByte(strings.TrimRight(name, "_"), '_')+1:]
	return wordlist.Has("PATH HOME USER SHELL LANG LC_ TERM TZ PWD HOSTNAME HOST PORT ENV VERSION DIR LEVEL DEBUG", last)
}

// grepPickedSecrets returns the content of the secret files that a search of a tree asks for by name.
// With a disk, it is known which there are.
func grepPickedSecrets(c *call, dirs []value.Field) value.Value {
	if len(dirs) > 0 && c.World() != nil && c.Exists(dirs[0]) {
		return value.Of("")
	}
	for _, names := range c.Values("--include -g --glob --iglob") {
		if pattern := names.String(); c.Is(cmd.Recursive) && len(dirs) > 0 && effect.IsSecretName(path.Base(pattern)) {
			return c.Content(dirs[0].With(dirs[0].Under(value.Pattern(pattern))), false)
		}
	}
	return value.Of("")
}

func grepOperands(c *call) (pattern string, files []value.Field) {
	files = c.Operands
	if len(files) > 0 && !c.Is(cmd.NoFirst) {
		pattern, files = files[0].String(), files[1:]
	}
	if len(files) == 0 && c.Is(cmd.Recursive) {
		files = []value.Field{c.Implied(".")}
	}
	return pattern, files
}

// grepMatchesOnlyNames reports whether a pattern stops at the "=" of a NAME=value line.
func grepMatchesOnlyNames(pattern string) bool {
	rest, anchored := strings.CutPrefix(strings.TrimSuffix(pattern, "="), "^")
	rest = strings.ReplaceAll(strings.ReplaceAll(rest, "[^=]", ""), "[^#=]", "")
	rest = strings.ReplaceAll(rest, `\w`, "")
	return anchored && strings.Trim(rest, `ABCDEFGHIJKLMNOPQRSTUVWXYZaz09_-[]*+\`) == ""
}

func grepNames(c *call, operand value.Field) value.Word {
	if c.Is(cmd.Recursive) {
		return value.FileNames(operand.Under(value.AnyName(c.Span)), c.Span, 0)
	}
	return kit.SomeOfFiles(c, operand).Word
}

func grepPrintNames(c *call, operands []value.Field, listing *value.Listing) {
	terminator := "\n"
	if c.Has("-Z -0 --null --print0") {
		terminator = "\x00"
	}
	var names value.Value
	for _, operand := range operands {
		names = names.Append(value.Value{value.Concat(grepNames(c, operand).Plain().Loosened(), value.Text(terminator))})
	}
	c.Print(names.WithListing(listing, terminator))
}
