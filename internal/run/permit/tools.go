package permit

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

func configHome(home string) string { return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), home+"/.config") }

// sharedCache holds most others.
var sharedCache = analyzer.Cache{Variable: "XDG_CACHE_HOME", InHome: ".cache", Needed: true}

func (p *Permit) addCaches(calls []effect.Call) {
	goSettings := map[string]string{}
	if file := cmp.Or(os.Getenv("GOENV"), configHome(p.layout.Home)+"/go/env"); !p.isSteerable(file) {
		for line := range strings.Lines(readSettings(file)) {
			if key, value, found := strings.Cut(strings.TrimSpace(line), "="); found {
				goSettings[key] = value
			}
		}
	}
	for _, c := range append([]analyzer.Cache{sharedCache}, analyzer.Caches(calls)...) {
		// GOPATH can be a list, whose first entry has the cache.
		dir, _, _ := strings.Cut(cmp.Or(os.Getenv(c.Variable), goSettings[c.Variable]), ":")
		if !path.IsAbs(dir) && c.InHome != "" && isDir(p.layout.Home) {
			dir = path.Join(p.layout.Home, c.InHome)
		}
		for part := range strings.SplitSeq(c.Parts, " ") {
			if file := path.Join(dir, part); path.IsAbs(dir) && (c.Needed || exists(file)) && p.isOrdinary(file) {
				p.addCache(file)
			}
		}
	}
}

func (p *Permit) addCache(dir string) {
	if exists(dir) {
		p.open(dir, confine.Write, confine.Cache)
	} else if actual, trusted := p.follow(dir); trusted && p.Grants.For(actual).Access != confine.Write {
		p.missingDirs = append(p.missingDirs, actual)
		p.set(actual, confine.Write, confine.Cache)
	}
}

// The toolchains, and the settings of shells and build tools, by the folder that they lie in.
const (
	toolsInHome = "go sdk bin .cargo .rustup .nvm .volta .fnm .bun .deno .yarn .yarnrc .node_modules .node-gyp .pyenv .virtualenvs " +
		".conda .condarc .pip .rbenv .rvm .gem .gemrc .asdf .tool-versions .sdkman .jdks .m2 .gradle .ivy2 .sbt .dotnet .ghcup .cabal " +
		".stack .opam .mix .pub-cache .local/bin .local/lib .local/include .local/pipx .gitignore .gitignore_global .editorconfig " +
		".profile .bashrc .bash_profile .bash_login .bash_aliases .bash_logout .zshenv .zprofile .zshrc .inputrc .terminfo .vimrc .vim"
	toolsInConfig = "git go pip uv pypoetry ruff mise pnpm ccache golangci-lint"
	toolsInData   = "mise uv pipx pnpm fnm virtualenvs gem"
	toolVariables = "GOROOT GOPATH GOENV CARGO_HOME RUSTUP_HOME JAVA_HOME NVM_DIR PYENV_ROOT VIRTUAL_ENV CONDA_PREFIX " +
		"SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS"
)

// addTools opens for reading what a home holds that commands need in order to run.
func (p *Permit) addTools(r *Request) {
	home := p.layout.Home
	var files []string
	in := func(dir, names string) {
		for name := range strings.FieldsSeq(names) {
			files = append(files, dir+"/"+name)
		}
	}
	in(home, toolsInHome)
	in(configHome(home), toolsInConfig)
	in(cmp.Or(os.Getenv("XDG_DATA_HOME"), home+"/.local/share"), toolsInData)
	for name := range strings.FieldsSeq(toolVariables) {
		files = append(files, os.Getenv(name))
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		p.addLinkedTools(dir)
		files = append(files, p.installation(dir))
	}
	self, _ := os.Executable()
	for _, file := range slices.Concat(files, p.usersGitFiles(), []string{r.UserFile, self}) {
		if exists(file) && p.isOrdinary(file) {
			p.open(file, confine.Read, confine.Tool)
		}
	}
	// The program may be a link, as in a virtual environment, and it is what the user has asked to run.
	if program, err := existing(r.Program); err == nil && isRegular(program) && p.layout.Zone(program) != effect.Secret {
		p.addProgram(r.Program, program)
	}
}

// installation returns the folder around one of programs, if their libraries lie there too.
func (p *Permit) installation(dir string) string {
	dir = path.Clean(dir)
	prefix, name := path.Dir(dir), path.Base(dir)
	if (name != "bin" && name != "shims") || path.Base(prefix) == ".local" || p.Grants.For(prefix).Access > confine.Hidden {
		return dir
	}
	if p.isOrdinary(prefix) && (isDir(prefix+"/lib") || isDir(prefix+"/libexec") || isDir(prefix+"/versions")) {
		return prefix
	}
	return dir
}

// addLinkedTools follows the links in a folder on PATH, as from a folder of links to the Node that holds npm.
func (p *Permit) addLinkedTools(dir string) {
	if !path.IsAbs(dir) || p.Grants.For(resolve(dir)).Reason == confine.System {
		return
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type() != os.ModeSymlink {
			continue
		}
		program, trusted := p.follow(filepath.Join(dir, entry.Name()))
		if info, err := os.Stat(program); err != nil || !trusted || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
			continue
		}
		if around := p.installation(path.Dir(program)); around != path.Dir(program) {
			program = around
		}
		p.open(program, confine.Read, confine.Tool)
	}
}
