package command

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// Intent is what the words of a command line say that it does.
type Intent uint8

// The intents.
const (
	Unclear   Intent = iota // they name no verb that is known, or one that makes or changes something
	OnlyReads               // list, get, status
	Destroys                // delete, --purge, trash-empty
)

// A Wording is what can be told of a call from its words alone.
type Wording struct {
	Intent Intent
	// Verb holds the words that say so. They are never a name or a value, which could be a password.
	// It is empty if the program's name says so.
	Verb string
	// Rehearses is set for a dry run or a call for help, which never Destroys.
	Rehearses bool
}

// ReadWords classifies a command line. program may be empty if its name says nothing.
// spared lists the verbs and options by which this program loses nothing.
func ReadWords(program string, args []value.Field, spared string) Wording {
	if end := slices.IndexFunc(args, func(arg value.Field) bool { return arg.Is("--") }); end >= 0 {
		args = args[:end]
	}
	r := verbReader{args: args, spared: spared}
	wording := r.read(program)
	if wording.Rehearses = Rehearses(args); wording.Rehearses && wording.Intent == Destroys {
		wording.Intent = OnlyReads
	}
	return wording
}

// Rehearses reports whether arguments ask for a dry run or for help.
// -n does not count, since it as often names something or turns the questions off.
func Rehearses(args []value.Field) bool {
	for i, arg := range args {
		text, _ := arg.Known()
		if text == "--" {
			break
		}
		name, setting, _ := strings.Cut(text, "=")
		if wordlist.Has(helpOptions, name) && !IsOff(setting) || text == "-h" && i == len(args)-1 || text == "help" && i == 0 {
			return true
		}
	}
	return SwitchedOn(args, rehearsalOptions)
}

type verbReader struct {
	args   []value.Field
	spared string
}

func (r verbReader) read(program string) Wording {
	name := splitCompound(withoutExtension(program))
	if wordlist.Has(r.spared, AllWords) || (len(name) > 0 && wordlist.Has(dataPrograms, name[len(name)-1])) {
		return Wording{}
	}
	wording, noun := r.readOperands(name)
	if wording.Intent == Destroys {
		return wording
	}
	for i, arg := range r.args {
		if option, destroys := r.readOption(arg, i, noun); destroys {
			return Wording{Intent: Destroys, Verb: option}
		}
	}
	if wording.Verb == "" && nameDestroys(name) && !r.hasOption("--version --list --status") {
		return Wording{Intent: Destroys}
	}
	return wording
}

// nameDestroys takes a verb at the end of a program's name for a subcommand, as in xbps-remove.
func nameDestroys(name []string) bool {
	phrase := readPhrase(name)
	endsInVerb := wordlist.Has("remove rm uninstall flush", phrase.verb) && strings.HasSuffix(name[len(name)-1], phrase.verb)
	return phrase.destroysInPassing() || (endsInVerb && phrase.destroys(false))
}

// NamesItsObject reports whether a program's name says what it destroys, as drop-db.sh does and wipe.sh does not.
func NamesItsObject(program string) bool {
	phrase := readPhrase(splitCompound(withoutExtension(program)))
	return phrase.isHeavy()
}

// readOperands goes by the first verb among the words that could be subcommands. It also returns the last word that it has read.
func (r verbReader) readOperands(name []string) (wording Wording, noun string) {
	const mostPlaces = 5
	// above is the word before the noun, or the start of the program's name: snapshot NAME restore, secret-tool clear.
	places, above := 0, ""
	if len(name) > 0 {
		above = name[0]
	}
	for i := 0; i < len(r.args) && places < mostPlaces; i++ {
		word, isOperand := r.candidate(i, places)
		if isOperand {
			places++
		}
		phrase := readPhrase(splitCompound(word))
		switch {
		case phrase.sense == noVerb:
			if isOperand {
				above, noun = noun, strings.ToLower(word)
			}
		case phrase.sense >= tidying:
			phrase.about(noun, r.objectAfter(i))
			phrase.within(above)
			if !r.spares(word) && !r.spares(noun) && phrase.destroys(r.hasOption(insistingOptions)) {
				return Wording{Intent: Destroys, Verb: withNoun(noun, word)}, word
			}
			if isOperand && phrase.sense > tidying {
				return Wording{Verb: word}, word
			}
			noun = word
		case !isOperand:
		case phrase.sense == making && !phrase.isBare:
			noun = word // it may be a thing, as in test-env destroy
		case phrase.sense == reporting:
			wording, noun = Wording{Intent: OnlyReads, Verb: word}, word
		case phrase.sense == searching:
			return Wording{Intent: OnlyReads, Verb: word}, word
		default:
			return Wording{Verb: word}, word
		}
	}
	return wording, noun
}

func (r verbReader) spares(word string) bool { return wordlist.Has(r.spared, word) }

// candidate returns an argument if it could be a verb, and whether it is sure to be an operand.
// Which options take a value is not known, so the word after one may be either.
func (r verbReader) candidate(i, places int) (word string, isOperand bool) {
	word, _ = r.args[i].Known()
	if strings.HasPrefix(r.args[i].Prefix(), "-") {
		if name, verb, _ := strings.Cut(word, "="); wordlist.Has(verbOptions, name) {
			return verb, false
		}
		return "", false
	}
	before := ""
	if i > 0 {
		before = r.args[i-1].Prefix()
	}
	switch {
	case !strings.HasPrefix(before, "-") || strings.Contains(before, "=") || wordlist.Has(switches, before):
		return word, true
	case wordlist.Has(verbOptions, before):
		return word, false
	case wordlist.Has(textOptions, before):
		return "", false
	case places == 0, i+1 < len(r.args) && !strings.HasPrefix(r.args[i+1].Prefix(), "-"):
		return word, false
	default:
		return "", false
	}
}

// readOption is given the last of the subcommands, which an option that is only a verb acts on.
func (r verbReader) readOption(arg value.Field, i int, noun string) (name string, destroys bool) {
	name, setting, _ := strings.Cut(arg.Prefix(), "=")
	if len(name) < len("-abcd") || name[0] != '-' || IsOff(setting) || r.spares(name) || r.spares(noun) {
		return "", false
	}
	phrase := readPhrase(splitCompound(strings.TrimLeft(name, "-")))
	if phrase.isBare {
		if wordlist.Has("truncate flush reset terminate discard", phrase.verb) {
			phrase.sense = tidying // these mostly say how to print, or to start from the defaults
		}
		if wordlist.Has("format down overwrite expire restore", phrase.verb) {
			return "", false
		}
		if !wordlist.Has(lightThings, noun) && (!wordlist.Has(heavyThings, noun) || !wordlist.Has("clear empty reset flush", phrase.verb)) {
			noun = ""
		}
		phrase.about(noun, r.objectAfter(i))
	}
	return name, phrase.destroysInPassing()
}

// objectAfter returns the word after a verb. One such as "package" is only a name, unless a name follows it.
func (r verbReader) objectAfter(i int) string {
	if i+1 == len(r.args) {
		return ""
	}
	word := strings.ToLower(r.args[i+1].String())
	if wordlist.Has("package packages pkg", word) && i+2 == len(r.args) {
		return ""
	}
	if option := strings.TrimLeft(word, "-"); wordlist.Has("all cache caches", option) {
		return option // any other option picks what is acted on, as in delete --tag old
	}
	return word
}

func (r verbReader) hasOption(names string) bool {
	return slices.ContainsFunc(r.args, func(arg value.Field) bool { return wordlist.Has(names, strings.TrimSuffix(arg.Prefix(), "=")) })
}

func withNoun(noun, verb string) string {
	switch {
	case noun == "":
		return verb
	case wordlist.Has(heavyThings, noun):
		return noun + " " + verb
	default:
		return "… " + verb
	}
}

func withoutExtension(program string) string {
	if at := strings.LastIndexByte(program, '.'); at > 0 {
		return program[:at]
	}
	return program
}
