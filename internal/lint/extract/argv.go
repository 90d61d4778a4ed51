package extract

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// argv returns the words of a command that is a list of them, or one string.
func (d *document) argv(node *yaml.Node) []*Snippet {
	if isText(node) {
		d.visits += len(node.Value) // each byte is placed anew
		return splitWords(d.scalar(node))
	}
	var words []*Snippet
	for _, item := range d.items(node) {
		words = append(words, d.scalar(item))
	}
	return words
}

// splitWords splits at blanks and takes quotes and backslashes away. The words cannot be changed in place.
func splitWords(line *Snippet) []*Snippet {
	var words []*Snippet
	var quote byte
	inWord := false
	for i := 0; i < len(line.Text); i++ {
		b := line.Text[i]
		if quote == 0 && strings.IndexByte(" \t\r\n", b) >= 0 {
			inWord = false
			continue
		}
		if !inWord {
			words, inWord = append(words, &Snippet{}), true
		}
		switch word := words[len(words)-1]; {
		case quote == 0 && (b == '"' || b == '\''):
			quote = b
		case quote != 0 && b == quote:
			quote = 0
		case b == '\\' && quote != '\'' && i+1 < len(line.Text):
			if i++; line.Text[i] != '\n' {
				word.addPart(line, i, i+1)
			}
		default:
			word.addPart(line, i, i+1)
		}
	}
	return words
}

// runShellIn reads the code that a command gives to a shell with -c, also behind a program such as tini or env.
func (c *collection) runShellIn(argv []*Snippet, r runner, holes func(text string) []hole) {
	var words []string
	for _, word := range argv {
		words = append(words, word.Text)
	}
	shell := slices.IndexFunc(words, func(word string) bool { return wordlist.Has(shells, path.Base(word)) })
	if shell < 0 {
		return
	}
	at, takesCode := shell+1, false
	for ; at < len(words) && strings.HasPrefix(words[at], "-"); at++ {
		if letters := words[at][1:]; !strings.HasPrefix(letters, "-") {
			takesCode = takesCode || strings.Contains(letters, "c")
			at += strings.Count(strings.ToLower(letters), "o") // each takes the name of an option
		}
	}
	if !takesCode || at >= len(words) {
		return
	}
	r.start, _ = startFor(words[shell:at])
	r.arguments = words[min(at+2, len(words)):] // after $0
	c.runInContainer(argv[at], r, holes)
}

// runInContainer is for Compose and Kubernetes, in which $$ stands for $.
func (c *collection) runInContainer(code *Snippet, r runner, holes func(text string) []hole) {
	r.lenient, r.disposable = true, true
	r.builtIn = func(name string) value { return givenIf(isOfRunnerImage(name), name) }
	c.run(r, code, holes(code.Text))
}
