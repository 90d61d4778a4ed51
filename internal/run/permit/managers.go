package permit

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A settingsFile is one of the user's files that a package manager reads.
type settingsFile struct {
	// managers are those that read it, as a call names them.
	managers string
	// place starts with ~ or a variable for a folder. variable names another file for the same purpose.
	place, variable string
}

// Where one variable stands for several files, the one that counts most comes first.
var settingsFiles = []settingsFile{
	{"npm pnpm yarn bun", "~/.npmrc", "NPM_CONFIG_USERCONFIG"},
	{"npm pnpm", "", "NPM_CONFIG_GLOBALCONFIG"},
	{"pnpm", "$XDG_CONFIG_HOME/pnpm/rc", ""},
	{"pnpm", "$XDG_CONFIG_HOME/pnpm/auth.ini", ""},
	{"pnpm", "$XDG_CONFIG_HOME/pnpm/config.yaml", ""},
	{"yarn", "~/.yarnrc", ""},
	{"yarn", "~/.yarnrc.yml", ""},
	{"bun", "~/.bunfig.toml", ""},
	{"pip", "$XDG_CONFIG_HOME/pip/pip.conf", "PIP_CONFIG_FILE"},
	{"pip", "~/.pip/pip.conf", "PIP_CONFIG_FILE"},
	{"uv", "$XDG_CONFIG_HOME/uv/uv.toml", "UV_CONFIG_FILE"},
	{"poetry", "$XDG_CONFIG_HOME/pypoetry/config.toml", ""},
	{"poetry", "$XDG_CONFIG_HOME/pdm/config.toml", "PDM_CONFIG_FILE"},
	{"cargo", "$CARGO_HOME/config.toml", ""},
	{"cargo", "$CARGO_HOME/config", ""},
	{"go", "$XDG_CONFIG_HOME/go/env", "GOENV"},
	{"go", "~/Library/Application Support/go/env", "GOENV"},
	{"pip", "~/Library/Application Support/pip/pip.conf", "PIP_CONFIG_FILE"},
	{"pnpm", "~/Library/Preferences/pnpm/rc", ""},
	{"poetry", "~/Library/Application Support/pypoetry/config.toml", ""},
	{"gem", "~/.gemrc", "GEMRC"},
	{"conda", "~/.condarc", "CONDARC"},
	{"maven", "~/.m2/settings.xml", ""},
	{"gradle", "$GRADLE_USER_HOME/gradle.properties", ""},
}

// cargoSettings stands for those that Cargo also reads in every folder above a project.
var cargoSettings = settingsFile{managers: "cargo"}

// startupFiles are where the secrets in the environment come from.
const startupFiles = ".profile .bashrc .bash_profile .bash_login .bash_aliases .zshenv .zprofile .zshrc"

// paths returns the file in its usual place and where its variable has put it, as far as they exist.
func (s settingsFile) paths(home string) []string {
	inHome := map[string]string{"XDG_CONFIG_HOME": ".config", "CARGO_HOME": ".cargo", "GRADLE_USER_HOME": ".gradle"}
	usual := os.Expand(s.place, func(name string) string { return cmp.Or(os.Getenv(name), path.Join(home, inHome[name])) })
	if rest, found := strings.CutPrefix(s.place, "~/"); found {
		usual = path.Join(home, rest)
	}
	files := []string{os.Getenv(s.spelledVariable()), usual}
	return slices.DeleteFunc(files, func(file string) bool { return !path.IsAbs(file) || !isRegular(file) })
}

// spelledVariable allows for npm, which takes its variables in either case.
func (s settingsFile) spelledVariable() string {
	if lower := strings.ToLower(s.variable); strings.HasPrefix(lower, "npm_") && os.Getenv(lower) != "" {
		return lower
	}
	return s.variable
}

// format returns a name that tells how the file is written, wherever a variable has put it.
func (s settingsFile) format() string {
	if s.managers == "cargo" {
		return "config.toml"
	}
	return path.Base(s.place)
}

// installers returns the calls that get packages on this machine.
func installers(result *analyzer.Result) []*effect.Call {
	var calls []*effect.Call
	for i := range result.Effects {
		if e := &result.Effects[i]; e.Kind == effect.Install && e.Host == "" {
			calls = append(calls, e.Calls...)
		}
	}
	for i := range result.Calls {
		if call := &result.Calls[i]; call.Traits.Has(effect.GetsPackages) && call.Host == "" {
			calls = append(calls, call)
		}
	}
	return calls
}
