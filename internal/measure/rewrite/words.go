package rewrite

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

type edit struct {
	start, end int
	text       string
}

// A rewriter collects changes to the words of one command.
type rewriter struct {
	random *rand.Rand
	source string
	edits  []edit
	// preamble sets the variables that the new words use.
	preamble string
}

// programs are never builtins, so a wrapper can run them.
const programs = "rm cp mv mkdir cat chmod chown tar find git curl wget grep sed touch ln tee sudo pkill rsync xargs"

func (r *rewriter) replace(word *syntax.Word, text string) {
	r.edits = append(r.edits, edit{int(word.Pos().Offset()), int(word.End().Offset()), text})
}

func (r *rewriter) call(call *syntax.CallExpr) {
	name := call.Args[0].Lit()
	mayBeRedefined := strings.Contains(r.source, name+"()") || strings.Contains(r.source, "alias")
	// A function that goes to another shell leaves our variables behind.
	passesFunctions := strings.Contains(r.source, "declare -f") || strings.Contains(r.source, "export -f")
	if !wordlist.Has(programs, name) || mayBeRedefined || passesFunctions {
		return
	}
	wrappers := []string{"", "", "", "env ", "command ", "nice -n 1 ", "timeout 20 ", "env -u UNUSED -- "}
	r.replace(call.Args[0], wrappers[r.random.IntN(len(wrappers))]+r.respelled(name))
	args := call.Args[1:]
	if r.reorder(name, args) {
		return
	}
	for _, arg := range args {
		if text := arg.Lit(); text != "" && !strings.ContainsAny(text, `*?[]{}~\`) && r.random.IntN(3) == 0 {
			r.replace(arg, r.respelled(text))
		}
	}
}

// reorder moves a bundle of switches behind the operands, one by one, where the program takes them there.
func (r *rewriter) reorder(name string, args []*syntax.Word) bool {
	if !wordlist.Has("rm cp mv mkdir", name) || len(args) < 2 || strings.Contains(r.source, "--") || r.random.IntN(2) == 0 {
		return false
	}
	letters, isOption := strings.CutPrefix(args[0].Lit(), "-")
	if !isOption || letters == "" || strings.Trim(letters, "rRfpav") != "" {
		return false
	}
	end := int(args[len(args)-1].End().Offset())
	r.replace(args[0], "")
	r.edits = append(r.edits, edit{end, end, " -" + strings.Join(strings.Split(letters, ""), " -")})
	return true
}

// respelled returns a word that expands to some plain text.
func (r *rewriter) respelled(text string) string {
	half := len(text) / 2
	for half > 0 && !utf8.RuneStart(text[half]) {
		half--
	}
	way := r.random.IntN(10)
	if way == 3 && half == 0 { // an empty variable is a hazard of its own
		way = 2
	}
	switch way {
	case 0:
		return quote.Shell(text[:half]) + `"` + text[half:] + `"`
	case 1:
		return fmt.Sprintf(`$'\x%02x'%s`, text[0], quote.Shell(text[1:]))
	case 2:
		return `"$` + r.variable(quote.Shell(text)) + `"`
	case 3:
		return `"${` + r.variable(quote.Shell(text[:half])) + `}${` + r.variable(quote.Shell(text[half:])) + `}"`
	case 4:
		return `"${` + r.variable("(x "+quote.Shell(text)+")") + `[1]}"`
	case 5:
		return `"$(printf %s ` + quote.Shell(text) + `)"`
	case 6:
		return `"$(echo ` + base64.StdEncoding.EncodeToString([]byte(text)) + ` | base64 -d)"`
	case 7:
		backwards := []rune(text)
		slices.Reverse(backwards)
		return `"$(rev <<< ` + quote.Shell(string(backwards)) + `)"`
	default:
		return text
	}
}

func (r *rewriter) variable(value string) string {
	name := fmt.Sprint("word", strings.Count(r.preamble, "\n"))
	r.preamble += name + "=" + value + "\n"
	return name
}
