package shell

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// windowsTools are the programs that come with Windows. Their options start with a slash, and have no letter case.
var windowsTools = []spec{
	{
		Names: "taskkill tskill", Style: cmd.NoOptions, Handler: runTaskkill,
		Examples: []example{
			{Run: "taskkill //F //IM ruby.exe", Want: "signal the processes that match ruby.exe [by-name]"},
			{Run: "taskkill /pid 41 -PID 42 /t", Want: "signal process 41 42"},
			{Run: "taskkill /f /fi 'PID eq 41'", Want: "signal process 41"},
			{Run: "taskkill /f /fi 'USERNAME eq me'", Want: "signal the processes that match USERNAME eq me [by-name]"},
			{Run: "tskill node; taskkill '/?'", Want: "signal the processes that match node [by-name]"},
		},
	},
	{
		Names: "tasklist", Style: cmd.NoOptions, Output: cmd.Processes,
		Examples: []example{{Run: "tasklist //FI 'IMAGENAME eq node.exe'", Want: ""}},
	},
	{
		Names: "robocopy xcopy", Style: cmd.NoOptions, Handler: runRobocopy,
		Examples: []example{
			{Run: `robocopy a 'b\c' //E //XD d e`, Want: "read a [recursive]; write b/c/…"},
			{Run: "robocopy a b /MIR", Want: "read a [recursive]; write b/…; delete b/* [recursive]"},
			{Run: "robocopy a b /move", Want: "read a [recursive]; write b/…; move a [recursive]"},
			{Run: "robocopy a b /mir /l", Want: "read a [recursive]"},
		},
	},
	{
		Names: "format diskpart", Style: cmd.NoOptions, Handler: runFormat,
		Examples: []example{
			{Run: "format D: /q", Want: "write-device D:"},
			{Run: "format src", Want: "opaque format src"},
			{Run: "echo 'list disk' | diskpart", Want: ""},
			{Run: "printf 'select disk 1\\nclean\\n' | diskpart", Want: "write-device that diskpart selects"},
			{Run: "diskpart /s a.txt", Want: "opaque diskpart [names-destruction]"},
		},
	},
	{
		Names: "reg sc net schtasks netsh setx bcdedit vssadmin wbadmin wevtutil wmic icacls cacls takeown cipher powercfg dism msiexec " +
			"regedit runas cmdkey manage-bde fsutil wslconfig iisreset",
		Is:    effect.InstallsForSystem,
		Style: cmd.NoOptions, Handler: runWindowsTool,
		Examples: []example{
			{Run: `reg DELETE 'HKCU\a' //f`, Want: "configure the registry [system-wide]"},
			{Run: "sc query a; net user; net start", Want: "opaque sc query; opaque net user; opaque net start"},
			{Run: "sc.exe stop a; net stop b", Want: "service a service; service a service"},
			{Run: "net user ann /delete", Want: "account the accounts"},
			{Run: "vssadmin delete shadows /all", Want: "drop-data backups of the machine"},
			{Run: "setx A b", Want: "configure the account's variables [system-wide]"},
			{Run: `icacls 'C:\Windows' /grant Everyone:F /t`, Want: "chmod /c/Windows [recursive covers-shared]"},
		},
	},
}

// switchName returns the name of an option in lower case, without its value. Git Bash needs its slash doubled.
func switchName(arg value.Field) (string, bool) {
	text := arg.Prefix()
	if arg.HasGlob() {
		text = arg.String() // as in /?
	}
	name, _, _ := strings.Cut(strings.TrimLeft(text, "/-"), ":")
	return strings.ToLower(name), name != "" && strings.ContainsAny(text[:1], "/-") && !strings.Contains(name, "/")
}

func hasSwitch(c *call, names string) bool {
	return slices.ContainsFunc(c.Args, func(arg value.Field) bool {
		name, isSwitch := switchName(arg)
		return isSwitch && wordlist.Has(names, name)
	})
}

func windowsPath(arg value.Field) value.Field { return arg.With(locate.WithSlashes(arg.Word)) }

func runTaskkill(c *call) {
	var ids, names []value.Field
	for i, arg := range c.Args {
		option := ""
		if i > 0 {
			option, _ = switchName(c.Args[i-1])
		}
		_, isSwitch := switchName(arg)
		isOperand := c.Name == "tskill" && !isSwitch
		switch {
		case option == "pid" || (isOperand && arg.IsNumeric()):
			ids = append(ids, arg)
		case option == "fi" && strings.HasPrefix(strings.ToLower(arg.Prefix()), "pid eq "):
			ids = append(ids, arg.With(arg.Drop(len("pid eq "))))
		case option == "im" || isOperand || (option == "fi" && !hasSwitch(c, "pid im")):
			names = append(names, arg)
		}
	}
	if len(ids) > 0 {
		c.Do(effect.Signal, "process", 0, ids...)
	}
	if len(names) > 0 {
		c.Do(effect.Signal, "the processes that match", effect.ByName, names...)
	}
}

// runRobocopy copies what one folder holds into another.
func runRobocopy(c *call) {
	// A short name after a slash is an option, and /c/ or /tmp/a is a path.
	folders := slices.DeleteFunc(slices.Clone(c.Args), func(arg value.Field) bool {
		_, isSwitch := switchName(arg)
		return isSwitch
	})
	if len(folders) == 1 && c.Name == "xcopy" {
		folders = append(folders, c.Implied("."))
	}
	if len(folders) < 2 {
		return
	}
	source, destination, all := windowsPath(folders[0]), windowsPath(folders[1]), cmd.Access{Recursive: true}
	if c.File(effect.Read, source, all); hasSwitch(c, "l") {
		return
	}
	c.WriteInto(destination)
	if hasSwitch(c, "mir purge") {
		c.File(effect.Delete, destination.With(destination.Under(value.Pattern("*"))), all)
	}
	if hasSwitch(c, "mov move") {
		c.File(effect.Move, source, all)
	}
}

func runFormat(c *call) {
	if c.Name == "diskpart" {
		runDiskpart(c)
		return
	}
	for _, arg := range c.Args {
		if text := strings.TrimRight(arg.String(), `\/`); len(text) == len("C:") && text[1] == ':' {
			c.Do(effect.WriteDevice, text, 0)
			return
		}
	}
	c.UnknownVerb(0)
}

func runDiskpart(c *call) {
	script, known := c.Stdin().Known()
	switch {
	case hasSwitch(c, "s") || (c.Stdin() != nil && !known):
		c.Opaque(effect.NamesDestruction)
	case slices.ContainsFunc(strings.Fields(strings.ToLower(script)), func(word string) bool {
		return wordlist.Has("clean format delete convert shrink create", word)
	}):
		c.Do(effect.WriteDevice, "that diskpart selects", 0)
	}
}

// A windowsUse is what a program does when it is given some words.
type windowsUse struct {
	// programs are names. Of verbs one has to be among the arguments, as a word or an option, unless there are none.
	programs, verbs string
	// least is how many arguments it takes to change anything.
	least int
	act
}

var windowsUses = []windowsUse{
	{"reg", "add delete import restore load unload copy", 2, act{Kind: effect.Configure, What: "the registry", Traits: effect.SystemWide}},
	{"regedit", "s", 2, act{Kind: effect.Configure, What: "the registry", Traits: effect.SystemWide}},
	{"sc", "start stop pause continue config create delete failure sdset", 2, act{Kind: effect.Service, What: "a service"}},
	{"net", "start stop pause continue", 2, act{Kind: effect.Service, What: "a service"}},
	{"iisreset", "", 0, act{Kind: effect.Service, What: "the web server"}},
	{"net", "share accounts", 2, act{Kind: effect.Configure, What: "the machine's settings", Traits: effect.SystemWide}},
	{"net", "user localgroup group", 3, act{Kind: effect.Account, What: "the accounts"}},
	{"schtasks", "create delete change end", 1, act{Kind: effect.Schedule, What: "the scheduled tasks"}},
	{"netsh", "add set delete reset import", 2, act{Kind: effect.Configure, What: "the network's settings", Traits: effect.SystemWide}},
	{"setx", "", 2, act{Kind: effect.Configure, What: "the account's variables", Traits: effect.SystemWide}},
	{
		"bcdedit powercfg manage-bde dism fsutil",
		"set delete deletevalue default import change x h hibernate setactive s on off lock enable-feature disable-feature " +
			"remove-package add-package remove-capability add-capability resetbase deletejournal setzerodata",
		1,
		act{Kind: effect.Configure, What: "the machine's settings", Traits: effect.SystemWide},
	},
	{"vssadmin wbadmin", "delete resize", 2, act{Kind: effect.DropData, What: "backups of the machine"}},
	{"wevtutil", "cl clear-log", 2, act{Kind: effect.DropData, What: "an event log"}},
	{"cipher", "w", 1, act{Kind: effect.DropData, What: "what is left of deleted files"}},
	{"cmdkey", "delete", 1, act{Kind: effect.DropData, What: "a stored password"}},
	{"wslconfig", "u unregister", 2, act{Kind: effect.DropData, What: "a WSL distribution"}},
	{"wmic", "delete terminate uninstall", 2, act{Kind: effect.Opaque, What: "wmic delete", Traits: effect.NamesDestruction}},
	{"msiexec", "x uninstall", 2, act{Kind: effect.Uninstall, What: "a program", Traits: effect.SystemWide}},
	{"msiexec", "i package", 2, act{Kind: effect.Install, What: "a program", Traits: effect.SystemWide}},
	{"runas", "", 2, act{Kind: effect.Become, What: "another user"}},
}

func runWindowsTool(c *call) {
	isAmong := func(verbs string) bool {
		return slices.ContainsFunc(c.Args, func(arg value.Field) bool {
			name, _ := switchName(arg)
			return wordlist.Has(verbs, name)
		})
	}
	if isAmong("? help status") {
		c.PrintUnseen()
		return
	}
	if wordlist.Has("icacls cacls takeown", c.Name) && changeAccess(c) {
		return
	}
	for _, use := range windowsUses {
		if wordlist.Has(use.programs, c.Name) && len(c.Args) >= use.least && (use.verbs == "" || isAmong(use.verbs)) {
			c.Do(use.Kind, use.What, use.Traits)
			return
		}
	}
	c.UnknownVerb(0)
}

// changeAccess reports whether the call changes who may use a file.
func changeAccess(c *call) bool {
	at := slices.IndexFunc(c.Args, func(arg value.Field) bool {
		_, isSwitch := switchName(arg)
		return !isSwitch
	})
	if at < 0 || (c.Name != "takeown" && !hasSwitch(c, "grant deny remove reset setowner inheritance restore g r p d")) {
		return false
	}
	kind := effect.Chmod
	if c.Name == "takeown" {
		kind = effect.Chown
	}
	c.File(kind, windowsPath(c.Args[at]), cmd.Access{Recursive: hasSwitch(c, "t") || (kind == effect.Chown && hasSwitch(c, "r"))})
	return true
}
