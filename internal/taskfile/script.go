package taskfile

import (
	"bytes"
	"iter"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/varname"
)

// A Script is the code that one shell runs for a recipe. Its stand-ins are of the kinds that Parts tells apart.
type Script struct {
	// Shell is the command line that starts the shell, up to the code.
	Shell []string
	Code  Text
	// Env holds the variables of the code that the task runner sets, and Params $1 and so on.
	Env    map[string]string
	Params []string
}

// A Setting is what a survey knows around one line of a recipe.
type Setting struct {
	Shell, Params []string
	// Dir is the path by which expansions name the working directory.
	Dir string
	// IsSet reports whether a variable has been made sure of, so that its Empty is a Word.
	IsSet func(name string) bool
	// Getenv returns what the task runner exports under a name.
	Getenv func(name string) (text string, isExported bool)
}

// What a survey spends, in bytes of plain text, on things that also take memory.
const (
	LineCost   = 512 // a rule or a line that it keeps
	PlaceCost  = 16  // each byte of a Text
	scriptCost = 1024
)

// Script returns that of a line, which holds no choice.
func (p *Planner) Script(s Setting, line Text) Script {
	script := Script{Shell: s.Shell, Env: map[string]string{}}
	if !p.Spend(scriptCost + len(line.Bytes)) {
		return script
	}
	text, unknowns := line.String(), map[string]string{}
	for _, name := range mentioned(text) {
		if !p.Spend(LineCost) {
			break
		}
		if value, isExported := s.Getenv(name); isExported {
			script.Env[name] = s.settledText(value, unknowns)
		} else if s.IsSet(name) {
			script.Env[name] = Word(name)
		}
	}
	for _, param := range s.Params {
		script.Params = append(script.Params, s.settledText(param, unknowns))
	}
	for at := 0; at < len(text); {
		size := 1
		switch rest := text[at:]; {
		case rest[0] == mark[0]:
			size = len(standInAt(rest))
			// As in $(Q)rm, which must not hide the program.
			if isGlued := size < len(rest) && isLetter(rest[size]); !isGlued || !startsCommand(script.Code.Bytes) {
				script.Code.AddFor(s.settled(rest[:size], unknowns), line.Places[at])
			}
		case strings.HasPrefix(rest, s.Dir):
			size = len(s.Dir)
			script.Code.AddFor(workingDir, line.Places[at])
		default:
			script.Code.Add(line.Slice(at, at+1))
		}
		at += size
	}
	return script
}

// settled returns a stand-in as a script has it. unknowns holds the Word that each unknown text has become.
func (s Setting) settled(standIn string, unknowns map[string]string) string {
	switch part := partOf(standIn); {
	case part.Kind == EmptyPart && s.IsSet(part.Text):
		return Word(part.Text)
	case part.Text != "":
		return standIn
	case standIn == Unknown || standIn == Unset: // only a tag says that two unknown texts are the same
		standIn = strconv.Itoa(len(unknowns))
	}
	if unknowns[standIn] == "" {
		unknowns[standIn] = Word("value" + strconv.Itoa(len(unknowns)+1))
	}
	return unknowns[standIn]
}

func (s Setting) settledText(text string, unknowns map[string]string) string {
	var settled strings.Builder
	for part := range Parts(text) {
		if part.Kind == KnownPart {
			settled.WriteString(part.Text)
		} else {
			settled.WriteString(s.settled(text[part.Start:part.End], unknowns))
		}
	}
	return settled.String()
}

func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }

func startsCommand(code []byte) bool {
	code = bytes.TrimRight(code, " \t\\\n")
	return len(code) == 0 || strings.IndexByte(";&|(", code[len(code)-1]) >= 0
}

// mentioned returns the shell variables that some code expands, each once.
func mentioned(code string) (names []string) {
	seen := map[string]bool{}
	for at := range len(code) {
		if code[at] != '$' || at > 0 && code[at-1] == mark[0] {
			continue
		}
		if name := varname.Leading(strings.TrimLeft(code[at+1:], "{#"), ""); name != "" && name[0] > '9' && !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

// A Part is known text or one stand-in, between two offsets.
type Part struct {
	Kind PartKind
	// Text is the known text, or the name of a stand-in's variable if it has one.
	Text       string
	Start, End int
}

// A PartKind says what a Part stands for.
type PartKind uint8

// The kinds of part: known text, what Empty, Word and Variable stand for, and the folder in which the script starts.
const (
	KnownPart PartKind = iota
	EmptyPart
	WordPart
	VariablePart
	WorkingDirPart
)

// workingDir stands for the folder in which a script starts.
const workingDir = unknownStart + "_dir}"

// Parts yields those of a text in a Script.
func Parts(text string) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		for at := 0; at < len(text); {
			known, _, _ := strings.Cut(text[at:], mark)
			part, size := Part{Text: known}, len(known)
			if size == 0 {
				size = len(standInAt(text[at:]))
				part = partOf(text[at : at+size])
			}
			part.Start, part.End = at, at+size
			if !yield(part) {
				return
			}
			at += size
		}
	}
}

// standInAt returns the stand-in that text starts with.
func standInAt(text string) string { return text[:max(strings.IndexByte(text, '}'), 0)+1] }

func partOf(standIn string) Part {
	name := func(start string) string { return ShellName(strings.TrimSuffix(standIn[len(start):], "}")) }
	switch {
	case standIn == workingDir:
		return Part{Kind: WorkingDirPart}
	case strings.HasPrefix(standIn, emptyStart):
		return Part{Kind: EmptyPart, Text: name(emptyStart)}
	case strings.HasPrefix(standIn, wordStart):
		return Part{Kind: WordPart, Text: name(wordStart)}
	case strings.HasPrefix(standIn, mark+"${") && !strings.HasPrefix(standIn, unknownStart):
		return Part{Kind: VariablePart, Text: name(mark + "${")}
	default:
		return Part{Kind: WordPart}
	}
}
