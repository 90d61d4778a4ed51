package docs

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

var update = flag.Bool("update", false, "rewrite the output that the pages show, and the README's picture")

// example matches the parts of a page that are followed. The package comment says how to write each.
var example = regexp.MustCompile("(?ms)" + strings.Join([]string{
	"^<!-- setup\n(?P<setup>.*?)^-->$",
	"^<!-- file (?P<path>\\S+) -->\n+```\\w*\n(?P<content>.*?)^```$",
	"^<!-- verdicts(?P<flags>[^\n]*) -->\n+(?P<table>(?:\\|[^\n]*\n)+)",
	"^```(?P<language>\\w*)\n(?P<block>.*?)^```$",
}, "|"))

// TestExamples follows each page from top to bottom, as a new reader.
func TestExamples(t *testing.T) {
	for path, page := range pages(t) {
		if filepath.Dir(path) == "rules" || !example.MatchString(page) {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			r := newReader(t)
			var stopped error
			followed := example.ReplaceAllStringFunc(page, func(text string) string {
				if stopped == nil {
					text, stopped = r.follow(text)
				}
				return text
			})
			if *update && followed != page {
				must(t, os.WriteFile(path, []byte(followed), 0o644))
			}
			if errors.Is(stopped, errNeedsMore) {
				t.Skip(stopped)
			}
			must(t, stopped)
		})
	}
}

// follow does what one example says, and returns it with the real output.
func (r *reader) follow(text string) (string, error) {
	match := example.FindStringSubmatch(text)
	part := func(name string) string { return match[example.SubexpIndex(name)] }
	switch {
	case part("setup") != "":
		return text, r.runUnshown(part("setup"))
	case part("path") != "":
		r.mustType("printf %s " + quoted(part("content")) + " > " + part("path"))
	case part("table") != "":
		r.checkVerdicts(part("flags"), part("table"))
	case part("language") == "sh":
		r.brief = true
		defer func() { r.brief = false }()
		return text, r.runUnshown(part("block"))
	case part("language") == "console":
		session, err := r.replay(part("block"))
		if err != nil {
			return text, err
		}
		return "```console\n" + session + "```", nil
	}
	return text, nil
}

func quoted(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// cutCommand returns the lines of the first command in text, which may hold a here-document, and the rest.
func cutCommand(text string) (command, rest string) {
	for line := range strings.Lines(text) {
		command += line
		if _, err := syntax.NewParser().Parse(strings.NewReader(command), ""); err == nil && !strings.HasSuffix(line, "\\\n") {
			break
		}
	}
	return command, text[len(command):]
}

func (r *reader) runUnshown(block string) error {
	for block != "" {
		var command string
		command, block = cutCommand(block)
		if strings.HasPrefix(command, "go test ./...") || strings.HasPrefix(command, "go install ./cmd/...") {
			continue // this test, and what TestMain builds
		}
		if args, ok := strings.CutPrefix(command, "go run ./cmd/bashrisk "); ok {
			clone, err := filepath.Abs("..")
			must(r.T, err)
			command = "bashrisk " + strings.ReplaceAll(args, "testdata/", quoted(clone)+"/testdata/")
		}
		screen, code, err := r.typeIn(command)
		if err != nil {
			return err
		}
		if code != 0 && (!strings.Contains(command, "bashrisk") || !slices.Contains([]int{1, 3}, code)) {
			r.Errorf("%sexit code %d\n%s", command, code, screen)
		}
	}
	return nil
}

var prompt = regexp.MustCompile(`(?m)^\$ `)

// replay runs the commands of a console block, and returns the block with their real output.
func (r *reader) replay(block string) (string, error) {
	var session strings.Builder
	for block != "" {
		if !strings.HasPrefix(block, "$ ") {
			return "", errors.New("a console block starts with $ and a command")
		}
		command, shown := cutCommand(block[len("$ "):])
		block = ""
		if next := prompt.FindStringIndex(shown); next != nil {
			shown, block = shown[:next[0]], shown[next[0]:]
		}
		screen, _, err := r.typeIn(command)
		if err != nil {
			return "", err
		}
		if screen != "" && !strings.HasSuffix(screen, "\n") {
			screen += "\n"
		}
		if !shows(shown, screen) {
			if !*update {
				r.Errorf("$ %sthe page shows:\n%s\nbut it prints this, which go test ./docs -update writes:\n%s", command, shown, screen)
			}
			shown = screen
		}
		session.WriteString("$ " + command + shown)
	}
	return session.String(), nil
}

// shows reports whether a page's output is the real one. A line of three dots stands for any lines, and three dots within a line
// for any text.
func shows(shown, screen string) bool {
	var pattern strings.Builder
	for line := range strings.Lines(shown) {
		if line == "...\n" {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, `.*`))
		}
	}
	return regexp.MustCompile(`^` + pattern.String() + `$`).MatchString(screen)
}

func TestShownOutputMustBeTheRealOne(t *testing.T) {
	for shown, want := range map[string]bool{
		"one\ntwo 2\nthree\n": true, "one\n...\n": true, "...\ntwo ...\n...\n": true,
		"": false, "one\n": false, "one\ntwo 3\n...\n": false, "one...\nthree\n": false,
	} {
		if shows(shown, "one\ntwo 2\nthree\n") != want {
			t.Errorf("%q: want %v", shown, want)
		}
	}
}

func cells(row string) []string {
	return strings.Split(strings.ReplaceAll(strings.Trim(row, "| \n"), `\|`, "\x00"), " | ")
}

// checkVerdicts gives each command in a table's first column to bashrisk check. A column that is headed "verdict", or by a
// profile's name as code, says what the verdict must be.
func (r *reader) checkVerdicts(flags, table string) {
	rows := slices.Collect(strings.Lines(table))
	checked := 0
	for column, head := range cells(rows[0])[1:] {
		check := "bashrisk check" + flags
		if codeSpan.FindString(head) == head {
			check += " --profile " + strings.Trim(head, "`")
		} else if head != "verdict" {
			continue
		}
		for _, row := range rows[2:] {
			for _, span := range codeSpan.FindAllString(cells(row)[0], -1) {
				command, want := strings.ReplaceAll(strings.Trim(span, "`"), "\x00", "|"), cells(row)[column+1]
				screen, code, err := r.typeIn(check + " -- " + quoted(command))
				must(r.T, err)
				if checked++; want != map[int]string{0: "allow", 1: "ask", 3: "deny"}[code] {
					r.Errorf("%s %s: the page says %s\n%s", check, span, want, screen)
				}
			}
		}
	}
	if checked == 0 {
		r.Errorf("this table has no verdict to check:\n%s", table)
	}
}
