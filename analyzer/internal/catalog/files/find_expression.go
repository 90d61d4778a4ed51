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
	maxFindDepth   = 64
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
	// later are the words after it.
	later []value.Field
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
	// all lists every term.
	all []*findTerm
}

func (p *findParser) readRoots() {
	for ; len(p.args) > 0; p.args = p.args[1:] {
		switch text := p.args[0].Prefix(); {
		case wordlist.Has("-H -L -P -E -X -d -s -x -O0 -O1 -O2 -O3 -f --", text) && len(p.roots) == 0:
			p.follows, p.followsRoots = p.follows || text == "-L", p.followsRoots || text == "-H"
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
		if !p.peek("-o -or ,") {
			return append(branches, branch)
		}
		branch.or = &p.take(1)[0]
		branches = append(branches, branch)
	}
}

func (p *findParser) term(depth int) *findTerm {
	t := &findTerm{arg: p.take(1)[0]}
	t.name = t.arg.String()
	p.all = append(p.all, t)
	switch {
	case depth > maxFindDepth:
		t.name = ""
	case t.name == "(":
		t.inner = p.branches(depth + 1)
		p.take(1)
	case (t.name == "!" || t.name == "-not") && len(p.args) > 0:
		t.negated = p.term(depth + 1)
	case wordlist.Has(findRunners, t.name):
		end := 0
		for end < len(p.args) && !p.args[end].Is(";") && (!p.args[end].Is("+") || end == 0 || !p.args[end-1].Is("{}")) {
			end++
		}
		t.operands = p.take(end)
		p.take(1)
	case t.name == "-fprintf":
		t.operands = p.take(2)
	case strings.HasPrefix(t.name, "-newer"),
		wordlist.Has(findNameTests+" "+findValueTests+" "+findSettings+" -type -xtype -printf -fprint -fprint0 -fls", t.name):
		t.operands = p.take(1)
	}
	t.later = p.args
	return t
}
