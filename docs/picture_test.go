package docs

import (
	"fmt"
	"html"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

var colourCode = regexp.MustCompile(`\x1b\[([0-9;]*)m`)

var styles = map[string]string{
	"1": `font-weight="bold"`, "31": `fill="#ff7b72"`, "32": `fill="#7ee787"`, "33": `fill="#e3b341"`,
	"34": `fill="#79c0ff"`, "36": `fill="#76e3ea"`,
}

// drawLine turns a terminal's line into the content of an SVG text element.
func drawLine(line string) string {
	var drawn strings.Builder
	codes, attributes := colourCode.FindAllStringSubmatch(line, -1), ""
	for i, text := range colourCode.Split(line, -1) {
		if text != "" {
			fmt.Fprintf(&drawn, "<tspan%s>%s</tspan>", attributes, html.EscapeString(text))
		}
		if attributes = ""; i < len(codes) {
			for code := range strings.SplitSeq(codes[i][1], ";") {
				attributes += strings.TrimRight(" "+styles[code], " ")
			}
		}
	}
	return drawn.String()
}

func draw(terminal string) string {
	const margin, advance, leading = 16, 8.5, 19
	var texts strings.Builder
	lines, columns := strings.Split(strings.TrimSpace(terminal), "\n"), 0
	for i, line := range lines {
		columns = max(columns, utf8.RuneCountInString(colourCode.ReplaceAllString(line, "")))
		fmt.Fprintf(&texts, "<text x=\"%d\" y=\"%d\" xml:space=\"preserve\">%s</text>\n", margin, margin+14+i*leading, drawLine(line))
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%d" fill="#e6edf3" font-size="14"
 font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace">
<rect width="100%%" height="100%%" rx="8" fill="#0d1117"/>
%s</svg>
`, float64(columns)*advance+2*margin, len(lines)*leading+2*margin, &texts)
}

func TestThePictureShowsRealOutput(t *testing.T) {
	r := newReader(t)
	const prompt = "\x1b[32m$\x1b[0m bashrisk "
	terminal := prompt + "lint deploy.sh\n" + r.mustType("bashrisk lint --color=always deploy.sh")
	for _, command := range []string{`git commit -m "drop rm -rf /"`, `d=~; cd $d && find . -delete`} {
		terminal += "\n" + prompt + "check '" + command + "'\n" + r.mustType("bashrisk check --color=always "+quoted(command))
	}
	want := draw(terminal)
	if *update {
		if err := os.WriteFile("terminal.svg", []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile("terminal.svg"); err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("terminal.svg does not show this; go test ./docs -update draws it:\n%s", terminal)
	}
}
