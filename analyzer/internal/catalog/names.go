package catalog

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/database"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/shell"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/system"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// These answer what the interpreter must know of a name before, or without, any entry being applied.

// Elevates reports whether a program runs its command with more rights than the shell has.
func Elevates(name string) bool { return wordlist.Has(shell.Elevators, name) }

// IsLauncher reports whether a script that a project carries stands for the program of that name.
func IsLauncher(name string) bool {
	return wordlist.Has("gradlew artisan manage.py yii spark", name) || FetchesItsTool(name)
}

// IsGivenLoss reports whether a program without an entry is given SQL that destroys data, as a client would be.
func IsGivenLoss(sh command.Shell, name string, args []value.Field) bool {
	return database.IsGivenLoss(sh, name, args)
}

// FetchesItsTool reports whether a launcher downloads its program and runs it, which is no more than a build.
func FetchesItsTool(name string) bool { return name == "mvnw" }

// RunnerOf returns the program whose first operand a file's name stands for, as /etc/init.d/ssh does for `service ssh`; "" if none.
func RunnerOf(file string) string {
	if strings.HasPrefix(file, "/etc/init.d/") {
		return "service"
	}
	return ""
}

// SteersGit reports whether a variable can send git to another repository, or have it run a program.
func SteersGit(variable string) bool { return strings.HasPrefix(variable, "GIT_") }

// IsSettingVariable reports whether a variable changes what the shell leaves on the machine.
func IsSettingVariable(name string) bool {
	return name == "HISTFILE" || name == "HISTSIZE" || name == "HISTFILESIZE"
}

// IsSettingOption reports the same of an option of the shell.
func IsSettingOption(name string) bool { return name == "history" }

// PreloadVariables name libraries that the dynamic linker loads into every program.
func PreloadVariables() [3]string {
	return [...]string{"LD_PRELOAD", "LD_AUDIT", "DYLD_INSERT_LIBRARIES"}
}

// IsUsuallyInherited reports whether a variable is one that a user's environment is apt to hold, with a place as its value.
func IsUsuallyInherited(name string) bool {
	const names = "GOPATH GOROOT GOBIN GOCACHE GOMODCACHE PREFIX DESTDIR VIRTUAL_ENV CONDA_PREFIX KUBECONFIG PGDATA NVM_DIR PYENV_ROOT " +
		"WORKSPACE GITHUB_WORKSPACE CLAUDE_PROJECT_DIR ZDOTDIR HISTFILE"
	return wordlist.Has(names, name) || strings.HasSuffix(name, "_HOME") || strings.HasPrefix(name, "XDG_")
}

// IsProgramFolder reports whether a folder is one in which installed programs lie.
func IsProgramFolder(dir string) bool {
	dir = strings.ToLower(dir) + "/"
	return wordlist.AnyIn("bin/ /libexec/ /shims/ /windows/", dir) || strings.HasPrefix(dir, "/usr/lib") || strings.HasPrefix(dir, "/lib")
}

// IsEverydayName reports whether a program's name is a word that scripts and packages are given too.
func IsEverydayName(name string) bool {
	const names = "cmd nu sc net reg format install link patch rename split sync script screen fetch host route mail " +
		"ip view ex ed red pkg port snap pod swift rip scrub pm uninstall join expand fold"
	return wordlist.Has(names, name)
}

// IsOfTheSystem reports whether a name's entry is for a program of the operating system, and not for the npm or PyPI package of that name.
// Those that destroy files are left out, since npx also runs what it finds beside node.
func IsOfTheSystem(name string) bool {
	if IsEverydayName(name) {
		return true
	}
	for _, table := range system.OwnTables() {
		if search(table, name) != nil {
			return name != "supervisorctl" // which is written in Python
		}
	}
	return false
}

// PlainName returns a program's name without what Windows and macOS let it be spelled with: a suffix such as .exe, and capitals.
func PlainName(name string) string {
	stem := name
	if extension := path.Ext(name); wordlist.Has(".exe .cmd .bat .com", strings.ToLower(extension)) {
		stem = strings.TrimSuffix(name, extension)
	}
	if lower := strings.ToLower(stem); lower != stem && Lookup(stem) == nil {
		stem = lower
	}
	if stem != name && Lookup(stem) != nil {
		return stem
	}
	return name
}
