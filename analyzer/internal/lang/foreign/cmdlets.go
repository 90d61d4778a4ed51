package foreign

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

const pathParameters = "path literalpath lp pspath filepath"

// cmdlet returns the Unix command that does what a cmdlet or its alias does, and reports whether there is one.
func (t *translator) cmdlet(name string, p parameters, isPiped bool) (string, bool) {
	if slices.Contains(p.switches, "whatif") || slices.Contains(p.switches, "wi") {
		return t.opaque(p.all), strings.Contains(name, "-") || wordlist.Has("rm ri del erase rd rmdir mv cp kill", name)
	}
	if restated, known := t.fileCmdlet(name, &p, isPiped); known {
		return restated, true
	}
	switch name {
	case "stop-process", "spps", "kill":
		return t.stopProcess(&p), true
	case "get-process", "gps", "ps":
		if ids := p.named["id"]; len(ids) > 0 {
			return "echo " + t.words(ids), true
		}
		return "ps", true
	case "invoke-webrequest", "iwr", "invoke-restmethod", "irm":
		return t.webRequest(&p, isPiped), true
	case "invoke-expression", "iex":
		if code := p.take("command"); code != nil {
			return "pwsh -Command " + t.words(code), true
		}
		return "pwsh -Command -", true
	case "start-process", "saps", "start":
		return t.startProcess(&p), true
	case "write-output", "write-host", "echo", "write":
		return "echo " + t.words(p.all), true
	case "select-string", "sls":
		pattern := t.words(p.take("pattern"))
		return "grep -i -e " + pattern + " -- " + t.paths(p.take(pathParameters)), pattern != ""
	case "where-object", "where", "?", "select-object", "select":
		return "{ " + t.evaluate(p.all) + "; grep .; }", isPiped
	case "sort-object", "sort", "out-string", "out-host", "format-list", "fl", "format-table", "ft", "convertto-json", "convertfrom-json":
		return "cat", isPiped
	case "foreach-object", "foreach", "%":
		return "while read -r PSITEM; do " + t.evaluate(p.all) + "\ndone", true
	case "join-path":
		return "echo " + t.path(joinWords(p.take(pathParameters))) + "/" + t.path(joinWords(p.take("childpath"))), true
	case "new-temporaryfile":
		return "mktemp", true
	case "get-location", "pwd":
		return "pwd", true
	}
	return "", false
}

func (t *translator) fileCmdlet(name string, p *parameters, isPiped bool) (string, bool) {
	const names = "remove-item ri rm del erase rd rmdir get-childitem gci ls dir get-item gi get-content gc cat type copy-item cpi cp copy " +
		"move-item mi mv move rename-item rni ren set-content out-file tee-object export-csv clear-content clc add-content ac " +
		"new-item ni mkdir md set-location sl cd chdir push-location pushd set-itemproperty new-itemproperty remove-itemproperty"
	if !wordlist.Has(names, name) {
		return "", false
	}
	files := p.take(pathParameters)
	if restated, isOther := t.onOtherDrive(name, files); isOther {
		return restated, true
	}
	switch name {
	case "remove-item", "ri", "rm", "del", "erase", "rd", "rmdir":
		return t.removeItem(files, p, isPiped), true
	case "get-childitem", "gci", "ls", "dir":
		return t.findItems(files, p), true
	case "get-item", "gi":
		return "ls -d -- " + t.paths(files), true
	case "get-content", "gc", "cat", "type":
		return "cat -- " + t.paths(files), true
	case "copy-item", "cpi", "cp", "copy":
		return t.transferItems("cp -r", files, p), true
	case "move-item", "mi", "mv", "move":
		return t.transferItems("mv", files, p), true
	case "rename-item", "rni", "ren":
		return t.rename(slices.Concat(files, p.take("newname"))), true
	case "set-content", "out-file", "tee-object", "export-csv", "clear-content", "clc", "add-content", "ac":
		return t.setContent(files, p, p.has("append") || strings.HasPrefix(name, "a"), isPiped), true
	case "new-item", "ni", "mkdir", "md":
		return t.newItem(files, p, name[0] == 'm'), true
	case "set-location", "sl", "cd", "chdir", "push-location", "pushd":
		return "cd " + t.path(joinWords(files[:min(1, len(files))])), true
	default:
		return t.opaque(p.all), true
	}
}

func (t *translator) setContent(files []word, p *parameters, appends, isPiped bool) string {
	var write string
	switch {
	case appends:
		write = "tee -a -- " + t.paths(files) + " > /dev/null"
	case len(files) > 1:
		write = "tee -- " + t.paths(files) + " > /dev/null"
	default: // a file is often read in brackets, and so in full, by the pipeline that writes it
		write = "sponge " + t.path(joinWords(files))
	}
	if isPiped {
		return "{ " + write + "; }"
	}
	return "{ echo " + t.words(p.take("value inputobject")) + " | " + write + "; }"
}

func (t *translator) newItem(files []word, p *parameters, isFolder bool) string {
	if name := p.named["name"]; len(name) > 0 && len(files) == 0 {
		files = name
	} else if len(name) > 0 {
		files = slices.Clone(files)
		for i, folder := range files {
			files[i].pieces = slices.Concat(folder.pieces, literal("/").pieces, name[0].pieces)
		}
	}
	switch kind := joinWords(slices.Concat(p.named["itemtype"], p.named["type"])).name(); {
	case isFolder || strings.HasPrefix(kind, "d"):
		return "mkdir -p -- " + t.paths(files)
	case p.has("force"):
		return "{ echo " + t.words(p.named["value"]) + " | tee -- " + t.paths(files) + " > /dev/null; }"
	default:
		return "touch -- " + t.paths(files)
	}
}

// onOtherDrive is for the paths that are no files: those in the registry, the environment and the like.
func (t *translator) onOtherDrive(name string, files []word) (string, bool) {
	if len(files) == 0 {
		return "", false
	}
	start := slices.IndexFunc(files[0].pieces, func(p piece) bool { return p.text != "" })
	if start < 0 {
		return "", false
	}
	drive, rest, found := strings.Cut(files[0].pieces[start].text, ":")
	reads := wordlist.Has("get-childitem gci ls dir get-item gi get-content gc cat type set-location sl cd", name)
	switch drive, rest = strings.ToLower(drive), strings.TrimLeft(rest, `\/`); {
	case !found:
		return "", false
	case drive == "env" && reads && isName(rest):
		return "echo " + t.variable(rest), true
	case drive == "env" && reads:
		return "env", true
	case wordlist.Has("hklm hkcu hkcr hku registry cert wsman", drive) && !reads:
		t.act(effect.Configure, "the setting "+files[0].pieces[start].text, effect.SystemWide)
	}
	return unread, wordlist.Has("env hklm hkcu hkcr hku registry cert wsman function alias variable", drive)
}

func (t *translator) removeItem(files []word, p *parameters, isPiped bool) string {
	program := "rm -f -- "
	if p.has("recurse") || slices.Contains(p.switches, "rf") {
		program = "rm -rf -- "
	}
	switch {
	case len(files) == 0 && isPiped:
		return `xargs -d '\n' ` + program
	case len(p.named["include"])+len(p.named["filter"]) > 0:
		return t.findItems(files, p) + " -delete"
	default:
		return program + t.paths(slices.Concat(files, slices.Concat(p.positional...)))
	}
}

func (t *translator) findItems(folders []word, p *parameters) string {
	patterns := slices.Concat(p.named["include"], p.take("filter"))
	if len(folders) == 1 && len(patterns) == 0 && strings.HasPrefix(folders[0].text(), "*.") {
		folders, patterns = nil, folders
	}
	if len(folders) == 0 {
		folders = []word{literal(".")}
	}
	command := "find " + t.paths(folders) + " -mindepth 1"
	if !p.has("recurse") {
		command += " -maxdepth 1"
	}
	tests := make([]string, len(patterns))
	for i, pattern := range patterns {
		tests[i] = "-name " + quote(pattern.text())
		if pattern.text() == "" {
			return command
		}
	}
	if len(tests) > 0 {
		command += ` '(' ` + strings.Join(tests, " -o ") + ` ')'`
	}
	return command
}

func (t *translator) transferItems(program string, files []word, p *parameters) string {
	if destination := p.named["destination"]; len(files) == 0 && len(destination) > 0 {
		return `xargs -d '\n' ` + program + " -t " + t.path(destination[0])
	}
	return t.transfer(program, slices.Concat(files, p.take("destination")))
}

func (t *translator) stopProcess(p *parameters) string {
	if names := slices.Concat(p.named["name"], p.named["processname"]); len(names) > 0 {
		return "killall " + t.words(names)
	}
	if ids := p.take("id inputobject"); len(ids) > 0 {
		return "kill " + t.words(ids)
	}
	return "xargs kill"
}

func (t *translator) webRequest(p *parameters, isPiped bool) string {
	line := []string{"curl", t.words(p.take("uri"))}
	for _, method := range p.named["method"] {
		line = append(line, "-X", quote(strings.ToUpper(method.text())))
	}
	for _, body := range t.entries(p.named["body"]) {
		line = append(line, "--data-raw", body)
	}
	if isPiped && len(p.named["body"]) == 0 {
		line = append(line, "--data-binary", "@-")
	}
	for _, header := range t.entries(slices.Concat(p.named["headers"], p.named["useragent"])) {
		line = append(line, "-H", header)
	}
	for _, proxy := range p.named["proxy"] {
		line = append(line, "-x", t.word(proxy))
	}
	for _, file := range p.named["outfile"] {
		line = append(line, "-o", t.path(file))
	}
	for _, file := range p.named["infile"] {
		line = append(line, "-T", t.path(file))
	}
	return strings.Join(line, " ")
}

// entries spells some values, and in place of a table such as @{a = 1; b = 2} each of its entries.
func (t *translator) entries(values []word) (spelled []string) {
	for _, w := range values {
		if len(w.pieces) != 2 || w.start() != "@" || !w.drop(1).isBlock() {
			spelled = append(spelled, t.word(w))
			continue
		}
		table := w.pieces[1].inner
		for i := range table {
			t.restated[&table[i]] = true
			spelled = append(spelled, t.word(joinWords(table[i].words)))
		}
	}
	return spelled
}

func (t *translator) startProcess(p *parameters) string {
	program := p.take(pathParameters)
	if len(program) == 0 || strings.Contains(program[0].text(), "://") {
		return t.opaque(p.all)
	}
	if joinWords(p.named["verb"]).name() == "runas" {
		t.act(effect.Become, "an administrator", 0)
	}
	// The arguments are joined into one line, which the program splits again.
	line := program[:1:1]
	for _, arg := range p.take("argumentlist args") {
		if arg.text() == "" {
			line = append(line, word{pieces: arg.pieces})
		}
		for text := range strings.FieldsSeq(arg.text()) {
			line = append(line, word{pieces: []piece{{kind: quoted, text: strings.Trim(text, `"`)}}})
		}
	}
	started := t.native(line)
	if file := p.named["redirectstandardoutput"]; len(file) > 0 {
		started += " > " + t.path(file[0])
	}
	if file := p.named["redirectstandarderror"]; len(file) > 0 {
		started += " 2> " + t.path(file[0])
	}
	if dir := p.named["workingdirectory"]; len(dir) > 0 {
		return "( cd " + t.path(dir[0]) + " && " + started + "\n)"
	}
	return started
}

// isVerb reports whether a word starts the name of a cmdlet, and not that of a program such as docker-compose.
func isVerb(word string) bool {
	return wordlist.Has("get set new add remove clear reset test start stop restart suspend resume enable disable install uninstall "+
		"update register unregister import export out write read format convert convertto convertfrom invoke select measure compare "+
		"group resolve split wait initialize dismount mount expand compress publish find show revoke grant unblock pop", word)
}

// noteCmdlet goes by the verb and the noun, which PowerShell's modules choose by common rules.
func (t *translator) noteCmdlet(spelled, verb, noun string, p parameters) {
	const ofTheSession = "variable module job psdrive pssession psbreakpoint alias event typedata host history psreadlinekeyhandler"
	changes := wordlist.Has("set new add remove clear start stop restart suspend enable disable register unregister update", verb)
	by := " by " + spelled
	switch {
	case wordlist.Has(ofTheSession, noun) && verb != "install" && verb != "uninstall" && verb != "publish":
	case noun == "computer" && (verb == "stop" || verb == "restart"):
		t.act(effect.Shutdown, "the machine", 0)
	case wordlist.Has("format-volume clear-disk initialize-disk remove-partition", verb+"-"+noun):
		t.act(effect.WriteDevice, "that "+spelled+" names", 0)
	case noun == "executionpolicy" && joinWords(p.named["scope"]).name() == "process":
	case changes && noun == "service":
		t.act(effect.Service, "a service"+by, 0)
	case changes && noun == "scheduledtask":
		t.act(effect.Schedule, "the scheduled tasks"+by, 0)
	case changes && strings.HasPrefix(noun, "local"):
		t.act(effect.Account, "the accounts"+by, 0)
	case changes && (wordlist.Has("executionpolicy mppreference acl date timezone bitlocker windowsoptionalfeature smbshare", noun) ||
		strings.HasPrefix(noun, "net") || strings.HasPrefix(noun, "dnsclientserver")):
		t.act(effect.Configure, "the machine's settings"+by, effect.SystemWide)
	case verb == "install":
		t.act(effect.Install, "a package"+by, effect.SystemWide)
	case verb == "publish":
		t.act(effect.Publish, "a package"+by, 0)
	case wordlist.Has("remove clear reset uninstall unregister revoke", verb):
		t.act(effect.Opaque, spelled, effect.NamesDestruction)
	}
}
