package files

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

func runSplit(c *call) {
	input, prefix := c.Input(), c.Implied("x")
	if len(c.Operands) > 0 {
		input = c.Read(c.Operands[0])
	}
	if len(c.Operands) > 1 {
		prefix = c.Operands[1]
	}
	if filter, ok := c.Value("--filter"); ok {
		piece := filter.With(value.Concat(value.Text("FILE="), prefix.Word, value.AnyName(c.Span)))
		c.RunCode(filter, cmd.Scope{Stdin: c.Derive(input, 0), Env: []value.Field{piece}, Repeats: true})
		return
	}
	splitInto(c, prefix, input, splitSuffixes)
}

func runCsplit(c *call) {
	prefix := c.ValueOr("-f --prefix", "xx")
	if len(c.Operands) > 0 {
		splitInto(c, prefix, c.Read(c.Operands[0]), csplitSuffixes)
	}
}

// splitInto writes the pieces. suffixes returns a pattern for the end of each name, or one for them all.
func splitInto(c *call, prefix value.Field, input value.Value, suffixes func(*call, value.Value) []string) {
	c.Itemize(func(e *world.Edit) {
		e.Doubt()
		name, known := value.Join(c.FirstOperand()).Known()
		if known && name != "" && name != "-" && kit.KindsAt(c, e, name, true) == world.Absent {
			return
		}
		for _, suffix := range suffixes(c, input) {
			for _, op := range c.Paths(prefix.With(value.Concat(prefix.Word, value.Pattern(suffix)))) {
				if glob.IsPattern(suffix) {
					e.WriteSome(op.Path)
				} else {
					e.Write(op, world.Replacing, false)
				}
			}
		}
	}, func() {
		c.Write(prefix.With(value.Concat(prefix.Word, value.AnyName(prefix.Span))), c.Derive(input, 0))
	})
}

func splitSuffixes(c *call, input value.Value) (suffixes []string) {
	digits, class := "abcdefghijklmnopqrstuvwxyz", "[a-z]"
	if c.Has("-d --numeric-suffixes") {
		digits, class = "0123456789", "[0-9]"
	} else if c.Has("-x --hex-suffixes") {
		digits, class = "0123456789abcdef", "[0-9a-f]"
	}
	ending, isKnown := c.ValueOr("--additional-suffix", "").Known()
	width, err := strconv.Atoi(c.ValueOr("-a --suffix-length", "2").String())
	const widest = 32
	if !isKnown || err != nil || width < 1 || width > widest {
		return []string{class + "*"}
	}
	count, isCounted := splitCount(c, input)
	// Without a length, the names grow once the first digit would be the last of its kind.
	room := len(digits) - 1
	for range width - 1 {
		room = min(room*len(digits), world.MaxFootprint)
	}
	first, _ := strconv.Atoi(c.ValueOr("--numeric-suffixes --hex-suffixes", "0").String())
	if !isCounted || first < 0 || count > room-first {
		if !c.Has("-a --suffix-length") {
			ending = "*" + glob.Quote(ending)
		}
		return []string{strings.Repeat(class, width) + ending}
	}
	for number := first; number < first+count; number++ {
		suffix := make([]byte, width)
		for i, rest := width-1, number; i >= 0; i, rest = i-1, rest/len(digits) {
			suffix[i] = digits[rest%len(digits)]
		}
		suffixes = append(suffixes, string(suffix)+glob.Quote(ending))
	}
	return suffixes
}

// splitCount returns how many pieces there are, and whether that can be told.
func splitCount(c *call, input value.Value) (int, bool) {
	if chunks, ok := c.Value("-n --number"); ok {
		text := strings.TrimPrefix(strings.TrimPrefix(chunks.String(), "l/"), "r/")
		count, err := strconv.Atoi(text)
		// K/N prints one piece.
		return count, strings.Contains(text, "/") || err == nil && !c.Has("-e --elide-empty-files")
	}
	data, known := c.Bytes(input)
	total, each := lineCount(data), c.ValueOr("-l --lines -NUM", "1000").String()
	size, _ := strconv.Atoi(strings.TrimPrefix(each, "-"))
	if bytes, ok := c.Value("-b --bytes -C --line-bytes"); ok {
		total, size = len(data), int(min(kit.SizeInBytes(bytes.String()), 1<<30))
	}
	if !known || size <= 0 || c.Has("-t --separator -p") || c.Has("-C --line-bytes") && total > size {
		return 0, false
	}
	return total/size + min(total%size, 1), true
}

func lineCount(text string) int {
	count := 0
	for range strings.Lines(text) {
		count++
	}
	return count
}

func csplitSuffixes(c *call, _ value.Value) (suffixes []string) {
	format := c.ValueOr("-b --suffix-format", "%0"+c.ValueOr("-n --digits", "2").String()+"d").String()
	parts := regexp.MustCompile(`^([^%$]*)%0?\d?\d?d([^%$]*)$`).FindStringSubmatch(format)
	if parts == nil {
		return []string{"*"}
	}
	// Each pattern that is not repeated, and does not skip, ends one piece.
	count, isCounted := 1, !c.Has("-z --elide-empty-files")
	for _, operand := range c.LaterOperands() {
		text, known := operand.Known()
		if isCounted = isCounted && known && !strings.HasPrefix(text, "{"); !strings.HasPrefix(text, "%") {
			count++
		}
	}
	if !isCounted {
		return []string{glob.Quote(parts[1]) + "[0-9]*" + glob.Quote(parts[2])}
	}
	for number := range count {
		suffixes = append(suffixes, glob.Quote(fmt.Sprintf(format, number)))
	}
	return suffixes
}
