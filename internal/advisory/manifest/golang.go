package manifest

import (
	"cmp"
	"strings"
)

// goMod reads the words of go.mod itself, since golang.org/x/mod/modfile compiles regular expressions when a program starts.
func (r *reader) goMod(data []byte) error {
	var required []string
	replaced := map[string]string{}
	block, plain := "", strings.NewReplacer("(", " ( ", `"`, "", "`", "")
	for line := range strings.Lines(string(data)) {
		line, _, _ = strings.Cut(line, "//")
		words := strings.Fields(plain.Replace(line))
		verb := block
		if len(words) > 0 && block == "" {
			verb, words = words[0], words[1:]
		}
		switch old, next, replaces := strings.Cut(strings.Join(words, "@"), "@=>@"); {
		case old == "(":
			block = verb
		case old == ")":
			block = ""
		case verb == "require" && len(words) == 2:
			required = append(required, old)
		case verb == "replace" && replaces:
			replaced[old] = next
		}
	}
	for _, module := range required {
		name, _, _ := strings.Cut(module, "@")
		r.add(cmp.Or(replaced[module], replaced[name], module))
	}
	return nil
}
