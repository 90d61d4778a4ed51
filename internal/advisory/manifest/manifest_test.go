package manifest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// formats has a file of each kind, which lists version 1.2.3 of the package NAME.
var formats = []struct{ registry, file, text string }{
	{"npm", "package.json", `{"workspaces": ["a/*", "!a/b"], "dependencies": {"x": "npm:NAME@1.2.3"}}`},
	{"npm", "package-lock.json", `{"packages": {"node_modules/x": {"resolved": "https://a.test/NAME/-/NAME-1.2.3.tgz"}}}`},
	{"npm", "npm-shrinkwrap.json", `{"dependencies": {"x": {"dependencies": {"NAME": {"version": "1.2.3"}}}}}`},
	{"npm", "pnpm-lock.yaml", "lockfileVersion: '9.0'\npackages:\n  'NAME@1.2.3(x@1)':\n    os: []\n"},
	{"npm", "pnpm-lock.yaml", "lockfileVersion: 5.4\npackages:\n  /NAME/1.2.3_x@1:\n    os: []\n"},
	{"npm", "yarn.lock", "\"NAME@npm:^1.0.0\":\n  version: 1.2.3\n  resolution: \"NAME@npm:1.2.3\"\n"},
	{"npm", "bun.lock", `{"packages": {/* a */ "x": ["NAME@1.2.3", {}],}}`},
	{"pypi", "requirements.txt", "-r other.txt\n-e ./a[b]\nNAME[c]==1.2.3 ; os_name == 'a' \\\n  --hash=a # b\n"},
	{"pypi", "pyproject.toml", "[project]\nname = 'x'\ndependencies = ['NAME\t==1.2.3']\n[tool.poetry.dependencies]\nx = [{path = 'a'}]\n"},
	{"pypi", "Pipfile", "[packages]\n'NAME' = {version = '==1.2.3'}\n"},
	{"pypi", "Pipfile.lock", `{"_meta": {}, "default": {"NAME": {"version": "==1.2.3"}}}`},
	{"pypi", "uv.lock", "[[package]]\nname = 'NAME'\nversion = '1.2.3'\nwheels = [\n { url = 'a' },\n]\n"},
	{"crates", "Cargo.toml", "[workspace]\nmembers = ['a']\n[target.a.dependencies]\nx = {package = 'NAME', version = '=1.2.3'}\n"},
	{"crates", "Cargo.lock", "[[package]]\nname = 'NAME'\nversion = '1.2.3'\nsource = 'registry+a'\n"},
	{"npm", "package.json", `{"overrides": {"x": {".": "$x", "NAME@1": {".": "1.2.3"}}}}`},
	{"gem", "Gemfile.lock", "GEM\n  remote: a\n  specs:\n    NAME (1.2.3-x86_64-linux)\n      x (~> 1)\n\nBUNDLED WITH\n   2.5.0\n"},
	{"composer", "composer.lock", `{"packages": [], "packages-dev": [{"name": "x/NAME", "version": "v1.2.3"}]}`},
	{"go", "go.mod", "require (\n\tx.test/a v1 // b\n)\nreplace x.test/a => example.com/NAME v1.2.3\n"},
}

// packagesIn saves some files, given as names and texts, and reads the first.
func packagesIn(t *testing.T, registry string, files ...string) ([]Package, error) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "project")
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(file[1]), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return Of(&effect.Call{Needs: []effect.Need{{Registry: registry, File: filepath.Join(dir, files[0])}}})
}

func lists(packages []Package, name string) bool {
	return slices.ContainsFunc(packages, func(p Package) bool {
		return strings.HasSuffix(p.Name, name) && strings.TrimLeft(p.Version, "=v") == "1.2.3"
	})
}

func TestMembersAndFoldersAreFoundWhereverTheyLie(t *testing.T) {
	for _, files := range [][]string{
		{"npm", "package.json", `{"workspaces": ["../b/*"]}`, "../b/c/package.json", `{"dependencies": {"bad": "1.2.3"}}`},
		{"crates", "Cargo.toml", "[workspace]\nmembers = ['../b']", "../b/Cargo.toml", "[dependencies]\nbad = '=1.2.3'"},
		{"pypi", "requirements.txt", "-e libs/b", "libs/b/pyproject.toml", "[project]\ndependencies = ['bad==1.2.3']"},
	} {
		if packages, err := packagesIn(t, files[0], files[1:]...); err != nil || !lists(packages, "bad") {
			t.Errorf("%s: got %v, %v", files[1], packages, err)
		}
	}
}

func TestTheKeyOfAnOverrideEndsInItsPackage(t *testing.T) {
	for key, want := range map[string]string{
		"a": "a", "a@1": "a", "@s/a@>1 <2": "@s/a", "a@1>b": "b", "a@>=1 || >3>@s/b@>1": "@s/b",
		"**/a": "a", "@s/a/b": "b", "a/**/@s/b@npm:1": "@s/b",
	} {
		if got := overridden(key); got != want {
			t.Errorf("%s: got %s", key, got)
		}
	}
}

func TestAnNPMPackageCanBeNamedLikeAnArchive(t *testing.T) {
	if packages, err := packagesIn(t, "npm", "yarn.lock", "bad.zip@1:\n  version 1.2.3\n"); err != nil || !lists(packages, "bad.zip") {
		t.Errorf("got %v, %v", packages, err)
	}
}

func TestALimitIsAnErrorAndKeepsWhatCameBefore(t *testing.T) {
	for _, rest := range []string{strings.Repeat("a\n", maxPackages), strings.Repeat("a", longestSpec+1)} {
		if packages, err := packagesIn(t, "pypi", "a.txt", "bad==1.2.3\n"+rest); !errors.Is(err, errTooMany) || !lists(packages, "bad") {
			t.Errorf("got %d packages and %v", len(packages), err)
		}
	}
}

// FuzzManifests demands that a package of any plain name is found in each kind of file, and that no text hides one that the call names.
func FuzzManifests(f *testing.F) {
	for i, format := range formats {
		f.Add(uint8(i), format.text, "a-b")
	}
	isPlain, leavesFolder := regexp.MustCompile(`^[a-z][a-z0-9]+(-[a-z0-9]+)*$|^a-b$`), regexp.MustCompile(`\.\.|["' r=e]/|\\[ux/]`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, kind uint8, text, name string) {
		format := formats[int(kind)%len(formats)]
		read := func(text string) ([]Package, error) {
			return Of(&effect.Call{Needs: []effect.Need{
				{Registry: format.registry, File: filepath.Join(dir, format.file), Text: text}, {Registry: format.registry, Name: "Named"},
			}})
		}
		if isPlain.MatchString(name) && len(name) < 200 {
			if packages, err := read(strings.ReplaceAll(format.text, "NAME", name)); err != nil || !lists(packages, name) {
				t.Fatalf("%s: got %v, %v", format.file, packages, err)
			}
		}
		if strings.Contains(text, "*") && leavesFolder.MatchString(text) {
			return // the glob would walk this machine
		}
		packages, err := read(text)
		again, errAgain := read(text)
		isNameless := func(p Package) bool { return p.Name == "" }
		if packages[0].Name != "Named" || slices.ContainsFunc(packages, isNameless) || fmt.Sprint(packages, err) != fmt.Sprint(again, errAgain) {
			t.Fatalf("%s: got %v, %v and then %v, %v", format.file, packages, err, again, errAgain)
		}
	})
}
