package text

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/escape"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/varname"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

func runHead(c *call) {
	input := kit.FilterInput(c, c.Operands)
	if size, _ := c.Value("-c --bytes"); kit.SizeInBytes(size.String()) >= kit.HugeFileSize {
		c.Print(input)
		return
	}
	c.Print(listedEnd(c, input, kit.Showing(c, input, kit.StreamWithout(c.Output(input), effect.FromEndless), endFilter(c, true)), true))
}

func runTail(c *call) {
	noteHoarding(c)
	input := kit.FilterInput(c, c.Operands)
	c.Print(listedEnd(c, input, kit.Showing(c, input, c.Output(input), endFilter(c, false)), false))
}

func runSort(c *call) {
	noteHoarding(c)
	var files []value.Field
	for i, operand := range c.Operands {
		if !isOldSortKey(operand) || c.Dashes >= 0 && i >= c.Dashes {
			files = append(files, operand)
		}
	}
	if len(files) == len(c.Operands) {
		sortNames(c)
		return
	}
	c.Operands = files
	c.Standard()
}

// isOldSortKey reports whether an operand is the start of a key, as in sort +1.2n -3.
func isOldSortKey(operand value.Field) bool {
	text, _ := operand.Known()
	position, found := strings.CutPrefix(strings.TrimRight(text, "bdfgiMhnRrV"), "+")
	return found && position != "" && strings.Trim(position, "0123456789.") == ""
}

func runNl(c *call) {
	input := kit.FilterInput(c, c.Operands)
	c.Print(kit.Showing(c, input, c.Output(input), numbered))
}

func runShuf(c *call) {
	var output value.Value
	switch {
	case c.Has("-i --input-range"):
		output = c.Produce(value.Numeric)
	case c.Has("-e --echo"):
		output = c.Derive(kit.StreamOf(c.Operands), 0)
	default:
		c.Standard()
		return
	}
	kit.WriteOrPrint(c, "-o --output", output)
}

func runCut(c *call) {
	input := kit.FilterInput(c, c.Operands)
	output := c.Derive(input, 0)
	delimiter, _ := c.Value("-d --delimiter")
	if fields, _ := c.Value("-f --fields"); delimiter.Is("=") && fields.Is("1") && !c.Has("--complement") {
		output = kit.NamesOnly(output)
	}
	output = kit.Showing(c, input, output, cutFilter(c))
	c.Print(fedNames(c, input, "-z --zero-terminated").eachLine(output, cutLine(c)))
}

func runTr(c *call) {
	input := c.Input()
	from, to, ok := trSets(c)
	_, known := input.Known()
	// Changing only the ends of lines leaves a list of paths what it was.
	if !ok || (!known && (strings.Trim(from, "\r\n\x00") != "" || strings.Trim(to, "\n\x00 ") != "")) {
		output := c.Derive(input, 0)
		if ok {
			output = listedTranslation(c, input, output, from, to)
		}
		c.Print(output)
		return
	}
	joinsLines := strings.Contains(from, "\n")
	c.Print(input.Map(func(word value.Word) value.Word {
		word.Parts = slices.Clone(word.Parts)
		for i, part := range word.Parts {
			if part.Kind == value.Hole && part.Unknown.Held() != nil && joinsLines {
				joined := *part.Unknown // of which the lines are not known
				word.Parts[i].Unknown = &joined
			} else if part.Kind == value.Literal {
				word.Parts[i].Text = trTranslate(part.Text, from, to)
			}
		}
		return word
	}))
}

// trSets spells out the sets of a plain translation or deletion. to is empty for a deletion.
func trSets(c *call) (from, to string, ok bool) {
	if c.Has("-c -C --complement -s --squeeze-repeats -t --truncate-set1") {
		return "", "", false
	}
	if c.Has("-d --delete") && len(c.Operands) == 1 {
		from, ok = trSet(c.Operands[0])
		return from, "", ok
	}
	if len(c.Operands) != 2 {
		return "", "", false
	}
	from, fromOK := trSet(c.Operands[0])
	to, toOK := trSet(c.Operands[1])
	return from, to, fromOK && toOK && to != ""
}

func trSet(operand value.Field) (string, bool) {
	const longest = 256
	text, known := operand.Known()
	text = strings.ReplaceAll(strings.ReplaceAll(text, "[:upper:]", "A-Z"), "[:lower:]", "a-z")
	if !known || len(text) > longest || strings.Contains(text, `\-`) || (strings.Contains(text, "[") && strings.ContainsAny(text, ":=*")) {
		return "", false
	}
	text = escape.Decode(text)
	var set []byte
	for i := 0; i < len(text); i++ {
		if i+2 >= len(text) || text[i+1] != '-' {
			set = append(set, text[i])
			continue
		}
		for char := int(text[i]); char <= int(text[i+2]); char++ {
			set = append(set, byte(char&0xFF))
		}
		i += 2
	}
	return string(set), true
}

func trTranslate(text, from, to string) string {
	translated := make([]byte, 0, len(text))
	for _, char := range []byte(text) {
		if at := strings.LastIndexByte(from, char); at < 0 {
			translated = append(translated, char)
		} else if to != "" {
			translated = append(translated, to[min(at, len(to)-1)])
		}
	}
	return string(translated)
}

func runRev(c *call) {
	input := kit.FilterInput(c, c.Operands)
	text, known := input.Known()
	if !known {
		c.Print(fedNames(c, input, "").eachLine(c.Derive(input, 0), func(line string) ([]string, bool) {
			return []string{reversed(line)}, len(c.Args) == 0
		}))
		return
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = reversed(line)
	}
	c.Print(value.Of(strings.Join(lines, "\n")))
}

func reversed(line string) string {
	chars := []rune(line)
	slices.Reverse(chars)
	return string(chars)
}

func runCompare(c *call) {
	c.Standard()
	for _, operand := range c.Operands {
		c.Verifies(operand)
	}
}

func runPager(c *call) {
	files := slices.DeleteFunc(slices.Clone(c.Operands), func(f value.Field) bool { return strings.HasPrefix(f.Prefix(), "+") })
	isFile := func(file value.Field) bool {
		return file.Prefix() == file.String() && !file.Is("-") && !strings.HasPrefix(file.Prefix(), "/dev/")
	}
	if c.Name == "less" && len(files) > 0 && isFile(files[0]) { // only a pipe is logged
		c.Options = slices.DeleteFunc(c.Options, func(given cmd.Given) bool { return given.Option.Value == cmd.Reports })
	}
	c.ApplyOptions()
	c.Print(kit.FilterInput(c, files))
}

func runJq(c *call) {
	filter, files := jqFilter(c, c.Operands)
	if c.Has("-f --from-file") && len(c.Operands) > 0 {
		c.Read(c.Operands[0])
		filter = ""
	}
	ignoresInput := c.Has("-n --null-input") && filter != "" && !strings.Contains(filter, "input") && c.Operands[0].Prefix() == filter
	if c.Has("--args --jsonargs") || ignoresInput {
		files = nil
	}
	input := kit.StreamOf(c.Args)
	for i, arg := range c.Args {
		if wordlist.Has("--slurpfile --rawfile --argfile", arg.Prefix()) && i+2 < len(c.Args) {
			input = input.Append(c.Read(c.Args[i+2]))
		}
	}
	jqPrint(c, filter, input, files)
}

func jqFilter(c *call, operands []value.Field) (filter string, files []value.Field) {
	if len(operands) == 0 || c.Is(cmd.NoFirst) {
		return "", operands
	}
	return operands[0].String(), operands[1:]
}

func jqPrint(c *call, filter string, given value.Value, files []value.Field) {
	input := kit.StreamWithout(given, effect.FromFileName|effect.FromArgument)
	if strings.Contains(filter, "$ENV") && !strings.Contains(filter, "$ENV.") || strings.TrimSpace(filter) == "env" {
		input = input.Append(kit.WholeEnvironment(c))
	}
	for _, start := range [...]string{"$ENV.", "env."} {
		if rest, found := strings.CutPrefix(strings.TrimSpace(filter), start); found {
			input = input.Append(c.Getenv(varname.Leading(rest, "")))
		}
	}
	var read value.Value
	if len(files) > 0 || !c.Has("-n --null-input") {
		read = kit.FilterInput(c, files)
	}
	output := c.Derive(input.Append(read), 0)
	if !input.Payload().Origin.Has(effect.FromSecret) {
		output = kit.ShowingEach(c, read, output, jqPicks(c, filter))
	}
	lastStage := strings.TrimSpace(filter[strings.LastIndexByte(filter, '|')+1:])
	if wordlist.Has("keys keys[] keys_unsorted length type empty", lastStage) && !strings.Contains(filter, ",") {
		output = kit.StreamWithout(output, effect.FromSecret)
	}
	if lastStage == "length" && !strings.Contains(filter, ",") {
		output[0].Parts[0].Unknown.Shape |= value.Numeric
	}
	c.Print(output)
}

func runYq(c *call) {
	c.ApplyOptions()
	operands := c.Operands
	if len(operands) > 0 && wordlist.Has("e eval ea eval-all", operands[0].String()) {
		operands = operands[1:]
	}
	// The expression may be left out before a file.
	if len(operands) > 0 && wordlist.Has(".yml .yaml .json .xml .toml", path.Ext(operands[0].Suffix())) {
		if first := operands[0].String(); !strings.ContainsAny(first, " =|") && (first[0] != '.' || strings.Contains(first, "/")) {
			c.Flags |= cmd.NoFirst
		}
	}
	filter, files := jqFilter(c, operands)
	if !c.Is(cmd.InPlace) {
		jqPrint(c, filter, kit.StreamOf(c.Args), files)
		return
	}
	for _, file := range files {
		c.Edit(file)
	}
}

func runExpr(c *call) {
	if slices.ContainsFunc(c.Operands, func(f value.Field) bool { return wordlist.Has(": match substr | &", f.String()) }) {
		c.Print(c.Derive(kit.StreamOf(c.Operands), 0))
	} else {
		c.Print(c.Produce(value.Numeric))
	}
}
