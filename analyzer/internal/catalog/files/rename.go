package files

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// runRename serves Perl's rename, which takes one expression, and util-linux's, which takes two texts.
func runRename(c *call) {
	skipped := 0
	if len(c.Operands) > 0 && !c.Is(cmd.NoFirst) {
		skipped = 2
		if first := c.Operands[0].String(); len(c.Operands) < 3 || strings.ContainsAny(first, "/|$#{") {
			skipped = 1
		}
	}
	files := c.Operands[skipped:]
	if len(files) == 0 && c.Stdin() != nil {
		files = listedFiles(c, c.Input())
	}
	describe := func() {
		for _, file := range files {
			c.Touch(effect.Move, kit.SomeOfFiles(c, file))
			c.Touch(effect.Create, newNameOf(file))
		}
	}
	if c.Is(cmd.DryRun) {
		describe()
		return
	}
	c.Change(func(e *world.Edit) {
		if e.World().Lists() && renameExactly(c, e, c.Operands[:skipped], files) {
			return
		}
		for _, file := range files {
			renameToUnknown(c, e, file)
		}
	}, describe)
}

func newNameOf(file value.Field) value.Field {
	name := &value.Unknown{Name: "its new name", Span: file.Span, Shape: value.BaseName | value.Several}
	return file.With(file.Dir().Under(name.Word()))
}

// renameToUnknown may give a file any other name in its folder.
func renameToUnknown(c *call, e *world.Edit, file value.Field) {
	t := world.Transfer{Verb: world.Move, Sources: c.Paths(file), Dests: c.Paths(newNameOf(file)), Onto: true}
	for i := range t.Sources {
		t.Sources[i].Maybe = true
	}
	e.Transfer(t)
}

// renameExactly reports whether the new names could be worked out.
func renameExactly(c *call, e *world.Edit, rule, files []value.Field) bool {
	texts, isKnown := wordsOf(c, slices.Concat(rule, c.Values("-e -E")))
	names, areKnown := wordsOf(c, files)
	var rename func(string) string
	switch {
	case !isKnown || !areKnown || c.Has("-s --symlink"):
	case len(rule) == 2 && len(texts) == 2 && c.Has("-l --last"):
		rename = func(name string) string {
			if at := strings.LastIndex(name, texts[0]); at >= 0 {
				return name[:at] + texts[1] + name[at+len(texts[0]):]
			}
			return name
		}
	case len(rule) == 2 && len(texts) == 2 && c.Has("-a --all"):
		rename = strings.NewReplacer(texts...).Replace
	case len(rule) == 2 && len(texts) == 2:
		rename = func(name string) string { return strings.Replace(name, texts[0], texts[1], 1) }
	default:
		rename = perlRenaming(strings.Join(texts, ";"))
	}
	if rename == nil {
		return false
	}
	keeps := len(rule) < 2 && !c.Has("-f --force") || c.Has("-o --no-overwrite")
	for _, name := range names {
		dir, base := "", name
		if len(rule) == 2 && !strings.Contains(texts[0]+texts[1], "/") || c.Has("-d --filename --nopath --nofullpath") {
			dir, base = path.Split(name)
		}
		if renamed := dir + rename(base); renamed != name && renamed != "" {
			e.Transfer(world.Transfer{
				Verb: world.Move, Sources: c.Paths(c.Implied(name)), Dests: c.Paths(c.Implied(renamed)), Onto: true, KeepsExisting: keeps,
			})
		}
	}
	return true
}

// perlRenaming returns what a run of s/// and y/// does to a name; nil for any other code.
func perlRenaming(code string) func(string) string {
	code = strings.TrimLeft(code, "; ")
	if code == "" {
		return func(name string) string { return name }
	}
	rest := strings.TrimLeft(code, "stry")
	operator := code[:len(code)-len(rest)]
	if strings.IndexAny(rest, `/|#!,:@%~`) != 0 {
		return nil
	}
	delimiter := rest[:1]
	part := `((?:\\.|[^\\` + delimiter + `])*)[` + delimiter + `]`
	parts := regexp.MustCompile(`^` + part + part + `([gi]*) *(;.*)?$`).FindStringSubmatch(rest[1:])
	var first func(string) string
	switch {
	case parts == nil:
		return nil
	case operator == "s":
		first = perlSubstitution(parts[1], parts[2], parts[3])
	case operator == "y" || operator == "tr":
		first = perlTransliteration(parts[1], parts[2])
	}
	then := perlRenaming(parts[4])
	if first == nil || then == nil {
		return nil
	}
	return func(name string) string { return then(first(name)) }
}

func perlSubstitution(pattern, replacement, flags string) func(string) string {
	hasVariable := regexp.MustCompile(`(^|[^\\])(\$[^\d&)|{]|@\w|\$\{\D)`).MatchString
	if hasVariable(pattern) || hasVariable(replacement) {
		return nil
	}
	if strings.Contains(flags, "i") {
		pattern = "(?i)" + pattern
	}
	expression, err := regexp.Compile(pattern)
	if err != nil || regexp.MustCompile(`\\[a-zA-DF-KM-TV-Z]`).MatchString(replacement) {
		return nil
	}
	pieces := regexp.MustCompile(`[$\\]\d|\$\{\d\}|\$&|\\.|(?s:.)`).FindAllString(replacement, -1)
	count := 1
	if strings.Contains(flags, "g") {
		count = -1
	}
	return func(name string) string {
		var renamed strings.Builder
		end := 0
		for _, match := range expression.FindAllStringSubmatchIndex(name, count) {
			renamed.WriteString(name[end:match[0]] + perlReplacement(pieces, name, match))
			end = match[1]
		}
		return renamed.String() + name[end:]
	}
}

func perlReplacement(pieces []string, name string, match []int) string {
	var text strings.Builder
	letterCase := strings.Clone
	for _, piece := range pieces {
		switch group := strings.Trim(strings.Replace(piece, "$&", "$0", 1), `$\{}`); {
		case piece == `\U`:
			letterCase = strings.ToUpper
		case piece == `\L`:
			letterCase = strings.ToLower
		case piece == `\E`:
			letterCase = strings.Clone
		case len(piece) == 1 || len(group) != 1 || group[0] < '0' || group[0] > '9':
			text.WriteString(letterCase(strings.TrimPrefix(piece, `\`)))
		default:
			if at := 2 * int(group[0]-'0'); at < len(match) && match[at] >= 0 {
				text.WriteString(letterCase(name[match[at]:match[at+1]]))
			}
		}
	}
	return text.String()
}

func perlTransliteration(from, to string) func(string) string {
	spell := func(set string) (chars []byte) {
		for i := 0; i < len(set); i++ {
			chars = append(chars, set[i])
			if i+2 < len(set) && set[i+1] == '-' {
				for char := int(set[i]) + 1; char <= int(set[i+2]); char++ {
					chars = append(chars, byte(char))
				}
				i += 2
			}
		}
		return chars
	}
	old, changed := spell(from), spell(to)
	if len(changed) == 0 || strings.Contains(from+to, `\`) {
		return nil
	}
	return func(name string) string {
		chars := []byte(name)
		for i, char := range chars {
			if at := slices.Index(old, char); at >= 0 {
				chars[i] = changed[min(at, len(changed)-1)]
			}
		}
		return string(chars)
	}
}
