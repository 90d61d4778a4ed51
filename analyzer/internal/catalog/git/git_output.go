package git

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

var gitDiffOptions = []option{
	{Names: "--output", Value: cmd.Text},
	{Names: "--grep --author --committer --since --until --after --before --diff-filter -S -G -L -I -n", Value: cmd.Text},
	{Names: "-O", Value: cmd.Loads},
	{Names: "-U -M -C -B", Value: cmd.Text, Attached: true},
	{Names: "--stat --numstat --shortstat --name-status --raw --summary --quiet -s --no-patch --check -t -e", Sets: cmd.Summary},
	{Names: "--name-only"}, {Names: "--no-index"}, {Names: "-p -u --patch"}, {Names: "-z"},
}

func runGitDiff(c *call) {
	gitBegin(c)
	gitRunVariable(c, "GIT_EXTERNAL_DIFF")
	gitPrintChanges(c, !c.Is(cmd.Summary) || c.Has("-p -u --patch"))
}

func runGitLog(c *call) {
	gitBegin(c)
	gitPrintChanges(c, c.Has("-p -u --patch"))
}

func gitPrintChanges(c *call, showsContent bool) {
	if showsContent || c.Is(cmd.Summary) || c.Has("--name-only") { // -O orders the files of a diff
		c.ApplyOptions()
	}
	if c.Has("--no-index") {
		for _, file := range c.Operands {
			c.Touch(effect.Read, file)
		}
	}
	output := c.Produce(0)
	switch {
	case c.Has("--name-only") && c.Dashes >= 0:
		output = gitFileNames(c, c.Operands[c.Dashes:])
	case c.Has("--name-only"):
		output = gitFileNames(c, nil)
	case showsContent:
		output = gitContent(c, c.Operands)
		noteWorkDiff(c)
	}
	const diffChoices = "--name-only -z --cached --staged"
	if c.Name == "git diff" && c.HasOnly(diffChoices) {
		output = asGitPrints(c, output, "diff --no-ext-diff --no-textconv --no-color --ignore-submodules=dirty", diffChoices)
	}
	kit.WriteOrPrint(c, "--output", output)
}

// gitContent returns text from the repository, which is a secret if an operand such as HEAD:.env names one.
func gitContent(c *call, operands []value.Field) value.Value {
	payload := effect.Payload{Origin: effect.FromFile, Source: c.Locate(c.Implied(".")).Name}
	for _, operand := range operands {
		if prefix := operand.Prefix(); len(prefix) > 1 && wordlist.Has(":! :^ :(", prefix[:2]) {
			continue // an excluded path is not shown
		}
		_, file, _ := operand.CutLast(":")
		if held := versionsOf(c, operand.With(file)); held.Origin.Has(effect.FromSecret) {
			payload = payload.Merge(held)
		}
	}
	return value.Value{c.Unknown(0, payload).MayBeEmpty(effect.NoOutput, c.Name).Word()}
}

// gitFileNames returns a listing of some of the paths that the pathspecs match.
func gitFileNames(c *call, pathspecs []value.Field) value.Value {
	end := value.Text("\n")
	if c.Has("-z --null") {
		end = value.Text("\x00")
	}
	pattern := value.Pattern("**")
	if len(pathspecs) == 1 && !strings.HasPrefix(pathspecs[0].Prefix(), ":") {
		switch text, known := pathspecs[0].Known(); {
		case known && strings.ContainsAny(text, "*?["):
			pattern = value.Pattern(text)
		case pathspecs[0].HasGlob():
			pattern = pathspecs[0].Word
		case known && text != "":
			pattern = pathspecs[0].Under(pattern)
		}
	}
	names := value.FileNames(pattern, c.Span, value.Some)
	names.Parts[0].Unknown.MayBeEmpty(effect.NoOutput, c.Name)
	return value.Value{value.Concat(names, end)}
}

func runGitListFiles(c *call) {
	gitBegin(c)
	c.ApplyOptions()
	names := gitFileNames(c, c.Operands)
	if !c.Has("-d --deleted -i --ignored -u --unmerged") {
		names[0].Parts[0].Unknown.Shape &^= value.Some // every file that matters
	}
	const choices = "-z -c --cached -d --deleted -m --modified -o --others -i --ignored --exclude-standard"
	if c.HasOnly(choices) {
		names = asGitPrints(c, names, "ls-files", choices)
	}
	c.Print(names)
}

// asGitPrints lets git itself say what a call prints, where paths are itemized. choices are the options that it may be passed.
func asGitPrints(c *call, guess value.Value, command, choices string) value.Value {
	if !c.World().Lists() || gitIsRedirected(c, nil) {
		return guess
	}
	given := slices.DeleteFunc(strings.Fields(choices), func(option string) bool { return !c.Gives(option) })
	args := append(strings.Fields(command), given...)
	for i, operand := range c.Operands {
		words, known := c.Texts(operand)
		if !known || slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") }) {
			return guess
		}
		if i == c.Dashes {
			args = append(args, "--")
		}
		args = append(args, words...)
	}
	const longest = 1 << 20
	if dirs := c.Paths(c.Implied(".")); len(dirs) == 1 {
		if printed, known := c.World().GitOutput(dirs[0].Path, args...); known && len(printed) <= longest {
			return value.Of(printed)
		}
	}
	return guess
}

func runGitGrep(c *call) {
	gitBegin(c)
	if pager, ok := c.Value("-O --open-files-in-pager"); ok {
		kit.RunAside(c, pager)
	}
	if c.Has("-l --files-with-matches --name-only -L --files-without-match") {
		c.Print(gitFileNames(c, nil))
	} else {
		c.Print(gitContent(c, nil).Append(gitGrepSecrets(c)))
	}
}

func runGitNames(c *call) {
	gitBegin(c)
	printRefNames(c)
}

// printRefNames prints names of branches or tags, which may hold $, backquotes and semicolons.
func printRefNames(c *call) {
	if printCurrentBranch(c) {
		return
	}
	names := c.Output(nil)
	names[0].Parts[0].Unknown.Payload.Origin |= effect.FromRepository
	c.Print(names)
}

// runGitRevParse takes the working directory for the top of the repository.
func runGitRevParse(c *call) {
	gitBegin(c)
	var inside value.Word
	switch {
	case c.Has("--git-path") && len(c.Operands) > 0:
		inside = value.Concat(value.Text("/.git/"), c.Operands[0].Word)
	case c.Has("--git-dir --absolute-git-dir --git-common-dir"):
		inside = value.Text("/.git")
	case c.Has("--abbrev-ref --symbolic-full-name"):
		printRefNames(c)
		return
	case !c.Has("--show-toplevel"):
		c.Standard()
		return
	}
	top := c.Locate(c.Implied(".")).Path
	if top == "" {
		top = "."
	}
	dir := c.Unknown(0, effect.Payload{Origin: effect.FromProgram})
	dir.Stands = value.Concat(value.Text(top), inside).Plain().Parts
	c.Print(cmd.Line(dir.Word()))
}

func runGitArchive(c *call) {
	gitBegin(c)
	c.ApplyOptions()
	content := gitContent(c, c.Operands)
	if remote, ok := c.Value("--remote"); ok {
		gitContact(c, effect.Download, remote)
		content = c.Fetched(remote)
	}
	kit.WriteOrPrint(c, "-o --output", content)
}

func runGitBundle(c *call) {
	gitBegin(c)
	if len(c.Operands) > 0 {
		c.Write(c.Operands[0], gitContent(c, nil))
	}
}

func runGitFormatPatch(c *call) {
	gitBegin(c)
	c.ApplyOptions()
	if c.Has("--stdout --output") {
		kit.WriteOrPrint(c, "--output", gitContent(c, nil))
		return
	}
	dir := c.ValueOr("-o --output-directory", ".")
	c.WriteInto(dir)
	c.PrintUnseen()
}
