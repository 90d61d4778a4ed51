package foreign

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// powerShellCommand restates a statement, or one stage of a pipeline.
func (t *translator) powerShellCommand(words []word, isPiped bool) string {
	const keywords = "if elseif else while do until for switch try catch finally function filter param begin process end return throw exit"
	keyword := strings.ToLower(words[0].start())
	if module, cmdlet, found := strings.Cut(keyword, `\`); found && strings.HasPrefix(module, "microsoft.powershell.") {
		keyword = cmdlet
	}
	if name, assigned, assigns := cutPowerShellAssignment(words); assigns {
		t.blocks[t.variableName(name)] = len(assigned) == 1 && assigned[0].isBlock()
		return t.variableName(name) + "=" + t.valueOf(assigned)
	}
	switch {
	case keyword == "foreach" && !isPiped && len(words) > 2:
		return t.foreach(words[1], words[2:])
	case keyword == "return" && len(words) > 1:
		return t.list([]command{{words: words[1:]}})
	case len(words) > 2 && wordlist.Has("= +=", words[1].text()): // to a property or a table's key, or with a scope or a type
		return `: "$( ` + t.list([]command{{words: words[2:]}}) + "\n)\""
	case wordlist.Has(keywords, keyword) || strings.Contains(keyword, "="):
		return t.evaluate(words)
	case keyword == "." && len(words) > 1:
		return t.called(words[1:], isPiped)
	case strings.HasSuffix(words[0].name(), ".exe"):
		return t.native(words)
	case words[0].isExpression():
		return t.expression(words)
	}
	if restated, known := t.cmdlet(keyword, readParameters(words[1:]), isPiped); known {
		return t.withTheRest(restated, words[1:])
	}
	if verb, noun, found := strings.Cut(keyword, "-"); found && isVerb(verb) && !strings.ContainsAny(noun, `./\`) {
		t.noteCmdlet(words[0].text(), verb, noun, readParameters(words[1:]))
		return t.opaque(words[1:])
	}
	return t.native(words)
}

// called restates what follows & or a dot: a block, or the name of a command in any form.
func (t *translator) called(words []word, isPiped bool) string {
	switch first := words[0].pieces[0]; {
	case words[0].isBlock():
		return "{ " + t.evaluate(words[1:]) + "\n" + t.list(first.inner) + "\n}"
	case first.kind == variable && t.blocks[t.variableName(first.text)]: // which was read where it was assigned
		return t.opaque(words[1:])
	case isName(strings.ReplaceAll(words[0].text(), "-", "_")):
		return t.powerShellCommand(append([]word{literal(words[0].text())}, words[1:]...), isPiped)
	default:
		return t.native(words)
	}
}

// cutPowerShellAssignment reads `$name = …`.
func cutPowerShellAssignment(words []word) (name string, assigned []word, found bool) {
	first := words[0].pieces[0]
	if first.kind != variable || !isName(first.text) {
		return "", nil, false
	}
	assigned = slices.Clone(words)
	if assigned[0].pieces = assigned[0].pieces[1:]; len(assigned[0].pieces) == 0 {
		assigned = assigned[1:]
	}
	if len(assigned) == 0 || !strings.HasPrefix(assigned[0].start(), "=") {
		return "", nil, false
	}
	if assigned[0] = assigned[0].drop(1); len(assigned[0].pieces) == 0 {
		assigned = assigned[1:]
	}
	return first.text, assigned, true
}

// valueOf spells the value of a string, or else what a command prints.
func (t *translator) valueOf(words []word) string {
	if len(words) == 1 && words[0].start() == "" && !slices.ContainsFunc(words[0].pieces, func(p piece) bool { return p.kind == group }) {
		return t.path(words[0])
	}
	return `"$( ` + t.list([]command{{words: words}}) + "\n)\""
}

// foreach reads `foreach ($name in …) { … }`.
func (t *translator) foreach(head word, body []word) string {
	commands, _ := head.inner()
	if len(commands) == 0 || len(commands[0].words) <= 2 || !isName(commands[0].words[0].pieces[0].text) {
		return t.evaluate(append([]word{head}, body...))
	}
	name := t.variableName(commands[0].words[0].pieces[0].text)
	commands = slices.Clone(commands)
	commands[0].words = commands[0].words[2:]
	return "for " + name + ` in $( ` + t.list(commands) + "\n); do " + t.evaluate(body) + "\ndone"
}

// expression prints a value, unless it calls one of the methods of .NET that delete, write or download.
func (t *translator) expression(words []word) string {
	pieces := words[0].pieces
	for i, p := range pieces[1:] {
		method, args := strings.ToLower(pieces[i].text), word{pieces: []piece{p}}.items()
		switch method = strings.Replace(method, "[system.", "[", 1); {
		case method == "[io.path]::gettemppath":
			return "echo /tmp/"
		case method == "[io.path]::gettempfilename":
			return "mktemp"
		case p.kind == group && method == ".delete": // of a file, or of whatever else the object stands for
			t.act(effect.Opaque, "the method Delete", effect.NamesDestruction)
		case p.kind != group || len(args) == 0:
		case method == "[scriptblock]::create":
			return "pwsh -Command " + t.word(word{pieces: []piece{p}})
		case method == "[io.directory]::delete" || method == "[io.file]::delete":
			return "rm -rf -- " + t.path(args[0])
		case strings.HasPrefix(method, "[io.file]::writeall"):
			return unread + " > " + t.path(args[0])
		case strings.HasPrefix(method, "[io.file]::readall"):
			return "cat -- " + t.path(args[0])
		case strings.HasSuffix(method, ".downloadstring"):
			return "curl " + t.word(args[0])
		case strings.HasSuffix(method, ".downloadfile") && len(args) == 2:
			return "curl -o " + t.path(args[1]) + " " + t.word(args[0])
		case method == "[environment]::setenvironmentvariable" && len(args) > 2 && args[2].name() != "process":
			return "setx " + t.words(args[:2])
		}
	}
	if _, isGroup := words[0].inner(); isGroup && len(words) == 1 {
		return "{ " + t.list(pieces[0].inner) + "\n}"
	}
	return "echo " + t.words(words)
}

// parameters are the arguments of a cmdlet.
type parameters struct {
	// named holds the values by the full name of their parameter, and switches the other names as they are written.
	named      map[string][]word
	switches   []string
	positional [][]word
	all        []word
}

// takeValues are the parameters with a value that the cmdlets here have. A name may be cut short.
const takeValues = "path literalpath lp pspath destination destinationpath newname name id processname filter include exclude value " +
	"itemtype type filepath encoding erroraction ea warningaction wa errorvariable outvariable depth totalcount tail first last uri method " +
	"outfile infile body headers contenttype timeoutsec useragent argumentlist args verb workingdirectory windowstyle " +
	"pattern command childpath scope credential attributes inputobject proxy redirectstandardoutput redirectstandarderror"

func readParameters(args []word) parameters {
	p := parameters{named: map[string][]word{}, all: args}
	for len(args) > 0 {
		name, isNamed := strings.CutPrefix(strings.ToLower(args[0].start()), "-")
		name, _, isJoined := strings.Cut(name, ":")
		full := fullName(name)
		switch {
		case isNamed && full == "":
			last := args[0].pieces[len(args[0].pieces)-1].text
			if !isJoined || !cmd.IsOff(last[strings.LastIndexByte(last, ':')+1:]) {
				p.switches = append(p.switches, name)
			}
			args = args[1:]
			continue
		case isNamed && isJoined && len(args[0].drop(len(name)+len("-:")).pieces) > 0:
			args = append([]word{args[0].drop(len(name) + len("-:"))}, args[1:]...)
		case isNamed:
			args = args[1:]
		}
		count := min(1, len(args))
		for count < len(args) && args[count].follows {
			count++
		}
		if isNamed {
			p.named[full] = args[:count]
		} else {
			p.positional = append(p.positional, args[:count])
		}
		args = args[count:]
	}
	return p
}

func fullName(name string) string {
	if wordlist.Has(takeValues, name) {
		return name
	}
	for full := range strings.FieldsSeq(takeValues) {
		if len(name) > 2 && name != "file" && strings.HasPrefix(full, name) {
			return full
		}
	}
	return ""
}

func (p *parameters) has(name string) bool {
	return slices.ContainsFunc(p.switches, func(given string) bool { return given != "" && strings.HasPrefix(name, given) })
}

// take returns the value of one of some parameters, or else uses up the next that is given by position.
func (p *parameters) take(names string) []word {
	for name := range strings.FieldsSeq(names) {
		if words := p.named[name]; len(words) > 0 {
			return words
		}
	}
	if len(p.positional) == 0 {
		return nil
	}
	words := p.positional[0]
	p.positional = p.positional[1:]
	return words
}
