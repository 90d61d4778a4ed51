package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/quote"
)

type checkstyleFormat struct {
	out   io.Writer
	files strings.Builder
}

func (c *checkstyleFormat) Add(source Source) {
	// Safe has spelled out the characters that XML cannot hold.
	attribute := func(text string) string {
		return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\uFFFE", "", "\uFFFF", "").Replace(quote.Safe(text))
	}
	fmt.Fprintf(&c.files, "<file name=\"%s\">\n", attribute(source.Name))
	for _, f := range Findings(source) {
		fmt.Fprintf(&c.files, "<error line=\"%d\" column=\"%d\" severity=\"%s\" message=\"%s\" source=\"bashrisk.%s\"/>\n",
			f.Line, f.Column, f.Severity, attribute(f.Message), f.Rule)
	}
	c.files.WriteString("</file>\n")
}

func (c *checkstyleFormat) End() error {
	const document = `<?xml version="1.0" encoding="UTF-8"?>
<checkstyle version="4.3">
%s</checkstyle>
`
	_, err := fmt.Fprintf(c.out, document, c.files.String())
	return err
}
