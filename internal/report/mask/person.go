package mask

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A Person is what would tell who has run a command, with what takes its place.
type Person struct {
	// Folders maps a real folder to the one that is shown.
	Folders map[string]string
	// Names are the person's, and Alias is shown for each.
	Names []string
	Alias string
}

// stockAccounts name nobody, and are also words of commands.
const stockAccounts = "root admin user dev node ubuntu debian vscode codespace runner app git docker www test build ci vagrant " +
	"ec2-user deploy go bun deno python postgres agent home tmp"

// Hide returns text without the person's folders and names.
func (p Person) Hide(text string) string {
	type swap struct {
		old, shown string
		isName     bool
	}
	var swaps []swap
	for folder, shown := range p.Folders {
		if len(folder) > 1 {
			swaps = append(swaps, swap{old: folder, shown: shown})
		}
	}
	for _, name := range p.Names {
		if len(name) > 1 && !wordlist.Has(stockAccounts, strings.ToLower(name)) {
			swaps = append(swaps, swap{name, p.Alias, true})
		}
	}
	slices.SortFunc(swaps, func(a, b swap) int { return cmp.Or(len(b.old)-len(a.old), cmp.Compare(a.old, b.old)) })
	var hidden strings.Builder
	for at := 0; at < len(text); {
		found := slices.IndexFunc(swaps, func(s swap) bool {
			if s.isName {
				return isNameAt(text, at, s.old)
			}
			return isFolderAt(text, at, s.old)
		})
		if found < 0 {
			hidden.WriteByte(text[at])
			at++
			continue
		}
		hidden.WriteString(swaps[found].shown)
		at += len(swaps[found].old)
	}
	return hidden.String()
}

func isFolderAt(text string, at int, folder string) bool {
	rest, found := strings.CutPrefix(text[at:], folder)
	after, _ := utf8.DecodeRuneInString(rest)
	return found && !unicode.IsLetter(after) && !isWordRune(after)
}

// isNameAt takes a name in any letter case, also beside digits, in a longer name such as alice_db, and after an option's letter.
func isNameAt(text string, at int, name string) bool {
	end := at + len(name)
	if end > len(text) || !strings.EqualFold(text[at:end], name) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[end:])
	isJoined := strings.HasSuffix(text[:max(at-1, 0)], " -") || strings.HasSuffix(text[:max(at-1, 0)], `\`)
	isOption := strings.HasSuffix(text[:at], " -")
	return (!unicode.IsLetter(before) || isJoined) && !unicode.IsLetter(after) && !isOption
}
