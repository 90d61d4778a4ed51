package files

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

const (
	findNameTests  = "-name -iname"
	findPathTests  = "-path -ipath -wholename -iwholename"
	findValueTests = findPathTests + " -regex -iregex -lname -ilname -newer -anewer -cnewer " +
		"-mtime -atime -ctime -mmin -amin -cmin -Btime -Bmin -used -size -perm -user -uid -group -gid -links -inum " +
		"-samefile -context -flags -mnewer -Bnewer"
	findPlainTests = "-empty -executable -nouser -nogroup"
	findSettings   = "-mindepth -maxdepth -regextype -fstype -files0-from"
	findRunners    = "-exec -execdir -ok -okdir"
	findAlwaysTrue = "-true -a -and -print -print0 -printf -ls -fprint -fprint0 -fprintf -fls -delete -depth -d -xdev -mount -mindepth " +
		"-maxdepth -regextype -daystart -follow -noleaf -warn -nowarn -ignore_readdir_race -noignore_readdir_race"
	maxFindDepth = 64
)

// A findTerm is a test, an action, a negation or a group.
type findTerm struct {
	// arg is its first word, and name that word's text.
	arg  value.Field
	name string
	// operands are a test's or an action's, inner what a group holds, and negated what ! applies to.
	operands []value.Field
	inner    []findBranch
	negated  *findTerm
	// ending is the ; or + after a command.
	ending []value.Field
	// later are the words after it.
	later []value.Field
	// open is set when its operands, its terminator or its closing parenthesis are missing.
	open bool
	// isStray is set for a known word that is no part of any expression.
	isStray bool
	// fromDayStart is set when -daystart has come before it.
	fromDayStart bool
	// regexType is the latest -regextype before it; nil if there is none.
	regexType *value.Field
	// decide answers a test of a file's name or facts. It is nil for any other term, and set when the walk is prepared.
	decide fileTest
}

// A findBranch is terms that all have to hold.
type findBranch struct {
	terms []*findTerm
	// or is the -o or comma after it; nil for the last.
	or *value.Field
}

func (t *findTerm) operand() value.Field {
	if len(t.operands) == 0 {
		return t.arg.With(value.Text(""))
	}
	return t.operands[0]
}

// A findParser reads a command line of find.
type findParser struct {
	args  []value.Field
	roots []value.Field
	// follows is set when links are followed, and followsRoots when only the roots' are.
	follows, followsRoots bool
	// extended is set by BSD's -E.
	extended bool
	// fromDayStart and regexType are what the terms so far have set.
	fromDayStart bool
	regexType    *value.Field
	// malformed is set by an operator without an operand.
	malformed bool
	// all lists every term.
	all []*findTerm
}

func (p *findParser) readRoots() {
	for ; len(p.args) > 0; p.args = p.args[1:] {
		switch text := p.args[0].Prefix(); {
		case wordlist.Has("-H -L -P -E -X -d -s -x -O0 -O1 -O2 -O3 -f --", text) && len(p.roots) == 0:
			if wordlist.Has("-H -L -P", text) {
				p.follows, p.followsRoots = text == "-L", text == "-H"
			}
			p.extended = p.extended || text == "-E"
		case text == "-D" && len(p.roots) == 0 && len(p.args) > 1:
			p.args = p.args[1:]
		case strings.HasPrefix(text, "-") || text == "(" || text == "!":
			return
		default:
			p.roots = append(p.roots, p.args[0])
		}
	}
}

func (p *findParser) take(count int) []value.Field {
	taken := p.args[:min(count, len(p.args))]
	p.args = p.args[len(taken):]
	return taken
}

func (p *findParser) peek(names string) bool {
	return len(p.args) > 0 && wordlist.Has(names, p.args[0].String())
}

// branches reads up to a closing parenthesis.
func (p *findParser) branches(depth int) (branches []findBranch) {
	for {
		var branch findBranch
		for len(p.args) > 0 && !p.peek("-o -or , )") {
			branch.terms = append(branch.terms, p.term(depth))
		}
		p.malformed = p.malformed || len(branch.terms) == 0 && (depth > 0 || len(branches) > 0 || len(p.args) > 0)
		if !p.peek("-o -or ,") {
			return append(branches, branch)
		}
		branch.or = &p.take(1)[0]
		branches = append(branches, branch)
	}
}

func (p *findParser) term(depth int) *findTerm {
	t := &findTerm{arg: p.take(1)[0], fromDayStart: p.fromDayStart, regexType: p.regexType}
	if t.name = t.arg.String(); t.name == "-rm" { // bfs has it, and may be installed as find
		t.name = "-delete"
	}
	p.all = append(p.all, t)
	switch {
	case depth > maxFindDepth:
		t.name = ""
	case t.name == "(":
		t.inner = p.branches(depth + 1)
		t.open = len(p.take(1)) == 0
	case (t.name == "!" || t.name == "-not") && len(p.args) > 0:
		t.negated = p.term(depth + 1)
	case wordlist.Has(findRunners, t.name):
		end := 0
		for end < len(p.args) && !p.args[end].Is(";") && (!p.args[end].Is("+") || end == 0 || !p.args[end-1].Is("{}")) {
			end++
		}
		t.operands = p.take(end)
		t.ending = p.take(1)
		t.open = len(t.ending) == 0 || end == 0
	case t.name == "-fprintf":
		t.operands = p.take(2)
	case strings.HasPrefix(t.name, "-newer"),
		wordlist.Has(findNameTests+" "+findValueTests+" "+findSettings+" -type -xtype -printf -fprint -fprint0 -fls", t.name):
		t.operands = p.take(1)
		t.open = len(t.operands) == 0
	}
	p.fromDayStart, p.follows = p.fromDayStart || t.name == "-daystart", p.follows || t.name == "-follow"
	if t.name == "-regextype" {
		p.regexType = new(t.operand())
	}
	t.later = p.args
	return t
}
