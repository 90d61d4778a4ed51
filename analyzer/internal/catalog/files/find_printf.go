package files

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// printf prints unknown text, with a listing if the format makes one record of each file.
func (f *findRun) printf(from []findSelection, t *findTerm) {
	format, _ := t.operand().Known()
	format = strings.NewReplacer(`\\`, `\\`, `\n`, "\n", `\0`, "\x00", `\t`, "\t").Replace(format)
	record := strings.TrimRight(format, "\n\x00")
	starts, known := f.starts()
	if !known || len(format) != len(record)+1 || strings.Contains(record, `\`) || strings.ContainsAny(record, "\n\x00") {
		f.PrintUnseen()
		return
	}
	terminator, w := format[len(record):], f.World()
	if record == "%p" {
		f.print(from, t, terminator)
		return
	}
	listing := f.listingOf(starts, t, value.Records, func(file foundFile) (string, bool) { return formatFound(w, record, file) })
	f.Print(value.Value{value.Concat(f.Produce(0)[0].WithListing(listing), value.Text(terminator))})
}

func formatFound(w *world.World, format string, file foundFile) (string, bool) {
	var record strings.Builder
	for {
		plain, rest, found := strings.Cut(format, "%")
		if record.WriteString(plain); !found {
			return record.String(), true
		}
		length := min(len(rest), 1)
		if strings.HasPrefix(rest, "T@") {
			length = 2
		}
		text, ok := directive(w, rest[:length], file)
		if !ok {
			return "", false
		}
		record.WriteString(text)
		format = rest[length:]
	}
}

func directive(w *world.World, letters string, file foundFile) (string, bool) {
	slash := strings.LastIndexByte(file.text, '/')
	switch isPlain := slash < len(file.text)-1; letters {
	case "%":
		return "%", true
	case "p":
		return file.text, true
	case "P":
		return strings.TrimPrefix(file.text[len(file.start):], "/"), true
	case "f":
		return file.text[slash+1:], isPlain
	case "h":
		if slash < 0 {
			return ".", true
		}
		return file.text[:slash], isPlain
	case "s", "T@":
		facts, ok := w.Facts(file.Path, file.through)
		if !ok || !facts.Dated {
			return "", false
		}
		if letters == "s" {
			return strconv.FormatInt(facts.Size(), 10), true
		}
		return fmt.Sprintf("%d.%09d0", facts.ModTime().Unix(), facts.ModTime().Nanosecond()), true
	default:
		return "", false
	}
}
