package permit

import (
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/policy/config"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// soughtAbove are the names that tools look for in every folder above a project. None is a place for a password.
const soughtAbove = `package.json package-lock.json pnpm-workspace.yaml pnpm-lock.yaml yarn.lock node_modules
	tsconfig*.json jsconfig.json .nvmrc .node-version .browserslistrc .babelrc* babel.config.* .eslintrc* eslint.config.* .prettierrc*
	prettier.config.* postcss.config.* biome.json* deno.json* Cargo.toml Cargo.lock rust-toolchain rust-toolchain.toml rustfmt.toml
	.rustfmt.toml clippy.toml .clippy.toml go.work go.work.sum go.mod go.sum .golangci.* pyproject.toml uv.lock setup.cfg tox.ini
	pytest.ini conftest.py mypy.ini ruff.toml .ruff.toml .flake8 .python-version .venv venv Gemfile Gemfile.lock .ruby-version .rubocop.yml
	pom.xml global.json Directory.Build.* .tool-versions .editorconfig .clang-format .clang-tidy .shellcheckrc .gitignore .ignore`

// addAround opens for reading what tools look for above the project, and what its files point to beside it.
func (p *Permit) addAround(calls []effect.Call) {
	workspace := p.layout.Workspace
	if workspace == "" {
		return
	}
	dirs := []string{workspace}
	for dir := path.Dir(workspace); dir != "/" && dir != "."; dir = path.Dir(dir) {
		if grant := p.Grants.For(dir); grant.Reason == confine.Home && (dir == p.layout.Home || p.isPlain(dir)) {
			p.addAbove(dir)
			dirs = append(dirs, dir)
		}
	}
	if !effect.Within(workspace, p.layout.Home) && isDir(p.layout.Home+"/.venv") {
		p.open(p.layout.Home+"/.venv", confine.Read, confine.Tool)
	}
	if cwd, err := existing("."); err == nil && cwd != workspace && p.inWorkspace(cwd) {
		dirs = append(dirs, cwd)
	}
	p.addDependencies(dirs)
	if slices.ContainsFunc(calls, func(c effect.Call) bool { return c.Program == "git" }) {
		p.addRemotes()
	}
}

func (p *Permit) addAbove(dir string) {
	entries, _ := list(dir, mostNames) // what is not listed stays hidden
	sought := strings.Fields(soughtAbove)
	for _, entry := range entries {
		file := dir + "/" + entry.Name()
		isSought := func(pattern string) bool { matched, _ := path.Match(pattern, entry.Name()); return matched }
		// Any folder but the home may have been the workspace of another run, which could leave a link there.
		if (entry.Type() != fs.ModeSymlink || dir == p.layout.Home) && slices.ContainsFunc(sought, isSought) && p.isOrdinary(file) {
			p.open(file, confine.Read, confine.Above)
		}
	}
	for _, name := range []string{"config.toml", "config"} {
		if file := dir + "/.cargo/" + name; isRegular(file) && resolve(file) == file {
			p.cargoAbove = append(p.cargoAbove, file)
		}
	}
}

// A manifest is a file that can point to other packages of its kind.
type manifest struct {
	name string
	// marks are the files of which such a package has one.
	marks []string
	// paths finds the pointers. It may find more, since what is no package is left out.
	paths string
}

var pythonMarks = []string{"pyproject.toml", "setup.py"}

var manifests = []manifest{
	{"Cargo.toml", []string{"Cargo.toml"}, `["']([^"'\s]+)["']`},
	{"package.json", []string{"package.json"}, `"(?:(?:file|link|portal):([^"]+)|(\.\./[^"]+|[\w./-]+/\*))"`},
	{"pnpm-workspace.yaml", []string{"package.json"}, `(?m)^\s*-\s*["']?([^"'\s]+)`},
	{"go.mod", []string{"go.mod"}, `=>\s*"?([./][^"\s]*)`},
	{"go.work", []string{"go.mod"}, `(?m)(?:^|\s|")([./][^"\s)]*)`},
	{"pyproject.toml", pythonMarks, `path\s*=\s*["']([^"']+)|file://([^"'\s]+)`},
	{"requirements.txt", pythonMarks, `(?m)(?:^|\s|file://)([./]\S+)`},
}

// mostPackages bounds the packages whose manifests are read.
const mostPackages = 200

// addDependencies follows the manifests in some folders, and in those that they point to.
func (p *Permit) addDependencies(dirs []string) {
	pointers := make([]func() *regexp.Regexp, len(manifests))
	for i, m := range manifests {
		pointers[i] = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(m.paths) })
	}
	for i := 0; i < len(dirs) && i < mostPackages; i++ {
		for j, m := range manifests {
			for _, dir := range m.packagesFrom(dirs[i], pointers[j]) {
				if !slices.Contains(dirs, dir) && (p.inWorkspace(dir) || p.addPackage(dir)) {
					dirs = append(dirs, dir)
				}
			}
		}
	}
}

func (m manifest) packagesFrom(dir string, pointers func() *regexp.Regexp) []string {
	text := readSettings(dir + "/" + m.name)
	if text == "" {
		return nil
	}
	var packages []string
	for _, match := range pointers().FindAllStringSubmatch(text, -1) {
		found := []string{from(dir, strings.Join(match[1:], ""))}
		if parent, isGlob := strings.CutSuffix(found[0], "/*"); isGlob && effect.Within(parent, dir) {
			found, _ = filepath.Glob(config.QuoteGlob(parent) + "/*")
		}
		for _, file := range found {
			if slices.ContainsFunc(m.marks, func(mark string) bool { return isRegular(file + "/" + mark) }) {
				packages = append(packages, resolve(file))
			}
		}
	}
	return packages
}

// addPackage opens a package without its history, and reports whether it can be read.
func (p *Permit) addPackage(dir string) bool {
	if p.Grants.For(dir).Access > confine.Hidden {
		return true
	}
	if !p.mayPointTo(dir) {
		return false
	}
	p.set(dir, confine.Read, confine.Beside)
	if history := dir + "/.git"; isDir(history) && resolve(history) == history && p.Grants.For(history).Path == dir {
		p.set(history, confine.Hidden, confine.Secret)
	}
	// Its manifest may take values from one further up.
	for above := path.Dir(dir); p.isPlain(above) && p.Grants.For(above).Reason == confine.Home; above = path.Dir(above) {
		p.addAbove(above)
	}
	return true
}

// mayPointTo bounds what a file that the command can write is able to open: never a home, a secret or a hidden folder of settings.
func (p *Permit) mayPointTo(dir string) bool {
	relative, inHome := strings.CutPrefix(dir, p.layout.Home+"/")
	isSettings := strings.HasPrefix(relative, ".") || strings.HasPrefix(relative, "Library/")
	// A stray manifest in a folder of projects must not open them all.
	isProject := !effect.Within(p.layout.Workspace, dir) || exists(dir+"/.git")
	return inHome && !isSettings && isProject && !p.isHiddenSecret(dir)
}

// addRemotes opens the history of the repositories on this machine that the workspace fetches from.
func (p *Permit) addRemotes() {
	workspace := p.layout.Workspace
	for _, s := range p.gitSettingsIn(repositorySettings(workspace)) {
		if s.key != "url" {
			continue
		}
		place := from(workspace, strings.TrimPrefix(s.value, "file://"))
		candidates := []string{place + "/.git", place, place + ".git"}
		if at := slices.IndexFunc(candidates, isGitDir); at >= 0 {
			if dir := resolve(candidates[at]); p.mayPointTo(dir) {
				p.Grants = p.Grants.With(confine.Grant{Path: dir, Access: max(confine.Read, p.Grants.For(dir).Access), Reason: confine.Beside})
			}
		}
	}
}

// addProgram opens the program that a name leads to, with the installations around both.
// An earlier command may have made the link, so of those it opens only the parts that a program is made of.
func (p *Permit) addProgram(name, program string) {
	p.raise(program, confine.Read, confine.Named)
	named, _ := filepath.Abs(name)
	for _, dir := range []string{path.Dir(program), resolve(path.Dir(named))} {
		prefix := p.installation(dir)
		if _, trusted := p.follow(named); prefix != dir && trusted {
			p.raise(prefix, confine.Read, confine.Named)
		} else if prefix != dir {
			for part := range strings.FieldsSeq("bin lib lib64 libexec include share pyvenv.cfg") {
				p.open(prefix+"/"+part, confine.Read, confine.Named)
			}
		}
	}
}
