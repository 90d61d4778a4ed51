package guard_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/internal/advisory"
)

func (w *world) index() string { return advisory.FileIn(w.Store.Dir) }

// withAdvisories has the records of testdata/osv.jsonl, whose packages are all made up.
func withAdvisories(t *testing.T) *world {
	t.Helper()
	w := newEmptyWorld(t)
	w.write("", ".git/HEAD")
	records, err := os.ReadFile("testdata/osv.jsonl")
	w.must(err)
	var builder advisory.Builder
	for record := range strings.Lines(string(records)) {
		w.write(record, "../record.json")
		w.must(builder.AddPath(t.Context(), w.home+"/record.json"))
	}
	_, err = builder.Write(w.index(), time.Now())
	w.must(err)
	return w
}

func TestMalwareOnTheCommandLine(t *testing.T) {
	withAdvisories(t).expect(`
		deny  npm install zz-evil => npm:zz-evil, which is known malware (MAL-1)
		deny  npm i -g ok@npm:zz-evil@^3 => MAL-1
		deny  npm i https://registry.npmjs.org/zz-evil/-/zz-evil-1.0.0.tgz => MAL-1
		deny  npm i zz-taken zz-evil => (MAL-6); also npm:zz-evil (MAL-1)
		deny  npx zz-evil => MAL-1
		deny  sh -c 'p=zz-evil; pnpm dlx "$p@$V"' => MAL-1
		deny  npm create zz-evil@latest => MAL-1
		deny  yarn add @zz/hijacked@1.2.3 => MAL-2
		deny  bunx @zz/hijacked@=v1.2.3 => MAL-2
		deny  uvx ZZ.Evil => MAL-3
		deny  pipx run zz_evil => MAL-3
		deny  python3 -m pip install 'zz-hijacked[a]==2.0' => GHSA-hijack
		deny  pip install zz-hijacked[a]==2.0 => GHSA-hijack
		deny  uv add zz-evil[a,b] => MAL-3
		deny  npm i zz-evil@* => MAL-1
		allow pip install dist/*.whl; npm i *.tgz
		deny  poetry add zz-hijacked@2.0.0.post1 => GHSA-hijack
		deny  cargo install zz-evil => RUSTSEC-1
		deny  go run example.com/zz/Evil/cmd/x@latest => MAL-4
		deny  gem install zz-hijacked -v 1.0 => MAL-5
		deny  composer require zz/hijacked:1.0.0 => MAL-5
		deny  dotnet tool install ZZ.Hijacked --version 1.0 => MAL-5
		allow gem install zz-hijacked -v '~> 1.0'; composer require 'zz/hijacked:^1.0'
		allow npm i @zz/hijacked @zz/hijacked@1.2.4 @zz/hijacked@^1.2.0 @zz/hijacked@latest
		allow pip install zz-hijacked 'zz-hijacked>=1' zz-hijacked==2.0rc1 zz-hijacked==2.1
		deny  pip install 'zz-hijacked<2.0.5' => GHSA-hijack
		deny  pip install 'zz-hijacked==2.0.*' => GHSA-hijack
		deny  npm i zz-taken => MAL-6
		deny  npm i zz-taken@^3 => MAL-6
		allow npm i zz-taken@^2 zz-taken@3.0.9
		allow npm i zz-withdrawn zz-evil-twin; gem install zz-evil; go get example.com/zz/Evil@none
		allow npm rm zz-evil; npm view zz-evil; npm i --dry-run zz-evil; echo npm i zz-evil
		ask   npm i zz-flawed@1.9.0 => a critical flaw (GHSA-flaw)
		ask   npm i zz-flawed@1.10.0-beta.1 => GHSA-flaw
		ask   go get example.com/zz/flawed@v1.4.0 => GO-1
		allow npm i zz-flawed zz-flawed@1.10.0 zz-flawed@~1.9.0 zz-flawed@1.9 zz-mild@1.0.0
		allow go get example.com/zz/flawed@v1.4.1 example.com/zz/flawed/v2@v2.0.0`)
}

func TestMalwareInFiles(t *testing.T) {
	const pyLock = "[[package]]\nname = \"zz-hijacked\"\nversion = \"GOOD\"\n"
	for _, c := range []struct{ command, file, text, good, bad string }{
		{"npm i", "package.json", `{"devDependencies": {"@zz/hijacked": "GOOD", "zz-flawed": "1.0.0"}}`, "^1.2.0", "1.2.3"},
		{"cd src && npm i other", "package.json", `{"dependencies": {"a": "GOOD"}}`, "file:zz-evil", "npm:zz-evil@1"},
		{"npm ci", "package-lock.json", `{"packages": {"node_modules/a/node_modules/@zz/hijacked": {"version": "GOOD"}}}`, "1.2.4", "1.2.3"},
		{"npm ci", "package-lock.json", `{"packages": {"node_modules/a": {"resolved": "https://r.test/GOOD"}}}`,
			"a/-/a-1.0.0.tgz", "zz-evil/-/zz-evil-1.0.0.tgz"},
		{"npm ci", "package-lock.json", `{"packages": {"node_modules/zz-evil": {"link": GOOD}}}`, "true", "false"},
		{"npm ci", "npm-shrinkwrap.json", `{"dependencies": {"a": {"dependencies": {"GOOD": {"version": "1.0.0"}}}}}`, "b", "zz-evil"},
		{"pnpm i", "pnpm-lock.yaml", "lockfileVersion: '9.0'\n\npackages:\n\n  '@zz/hijacked@GOOD':\n    resolution: {}\n", "1.2.4", "1.2.3"},
		{"pnpm i", "pnpm-lock.yaml", "lockfileVersion: '6.0'\npackages:\n  /@zz/hijacked@GOOD(@a/b@1.0.0):\n    dev: true\n", "1.2.4", "1.2.3"},
		{"pnpm i", "pnpm-lock.yaml", "lockfileVersion: 5.4\npackages:\n  /@zz/hijacked/GOOD_b@1.0.0:\n    dev: true\n", "1.2.4", "1.2.3"},
		{"pnpm i", "pnpm-lock.yaml", "packages:\n  ? /@zz/hijacked@GOOD(b@1.0.0)\n  : resolution: {}\n    dev: true\n", "1.2.4", "1.2.3"},
		{"yarn", "yarn.lock", "# v1\n\n\"@zz/hijacked@^1\", \"@zz/hijacked@^1.2\":\n  version \"GOOD\"\n  dependencies:\n    version \"1\"\n",
			"1.2.4", "1.2.3"},
		{"yarn install", "yarn.lock", "__metadata:\n  version: 8\n\n\"a@npm:@zz/hijacked@^1\":\n  version: GOOD\n" +
			"  resolution: \"@zz/hijacked@npm:GOOD\"\n", "1.2.4", "1.2.3"},
		{"bun i", "bun.lock", `{"packages": {"a": ["@zz/hijacked@GOOD", "", {}],},}`, "1.2.4", "1.2.3"},
		{"pip install -r dev.in", "dev.in", "# zz-evil\n-i https://pypi.org/simple\n\nZZ_Hijacked == GOOD \\\n  --hash=sha256:00\n", "2.1", "2"},
		{"pip install -e .", "pyproject.toml", "[project]\ndependencies = ['GOOD; os_name == \"posix\"']\n", "a", "zz-evil>=1"},
		{"pip install -e .[dev]", "pyproject.toml", "[project]\ndependencies = ['GOOD']\n", "a", "zz-evil"},
		{"pip install --group dev", "pyproject.toml", "[dependency-groups]\ndev = ['GOOD']\n", "a", "zz-evil"},
		{"npm i @zz/hijacked@2.0.0", "package-lock.json", `{"packages": {"node_modules/a/node_modules/@zz/hijacked": {"version": "GOOD"}}}`,
			"1.2.4", "1.2.3"},
		{"uv run pytest", "pyproject.toml", "[dependency-groups]\ndev = [{include-group = 'a'}, 'GOOD']\n", "a", "zz-evil"},
		{"poetry install", "pyproject.toml", "[tool.poetry.group.a.dependencies]\nzz-hijacked = {version = 'GOOD'}\n", "^2.0", "~2.0"},
		{"uv sync", "uv.lock", pyLock + "source = {registry = 'r'}\nwheels = [\n  { url = 'a' },\n]\n", "2.1", "2.0"},
		{"poetry install", "poetry.lock", pyLock, "2.1", "2.0"},
		{"pipenv sync", "Pipfile.lock", `{"default": {"zz-hijacked": {"version": "==GOOD"}}}`, "2.1", "2.0"},
		{"cargo build", "Cargo.lock", "[[package]]\nname = 'zz_evil'\nversion = '1.0.0'\nGOOD\n", "", "source = 'registry+https://r.test'"},
		{"cargo fetch", "Cargo.toml", "[target.unix.dependencies]\na = {package = 'zz-evil', GOOD = '1'}\n", "path", "version"},
		{"npm i", "package.json", `{"overrides": {"a": {"@zz/hijacked": "GOOD"}}}`, "1.2.4", "1.2.3"},
		{"yarn", "package.json", `{"resolutions": {"**/zz-evil": "GOOD"}}`, "npm:other@1", "1"},
		{"pnpm i", "package.json", `{"pnpm": {"overrides": {"a>zz-evil": "GOOD"}}}`, "-", "1"},
		{"bundle", "Gemfile.lock", "GOOD\n  specs:\n    zz-hijacked (1.0.0)\n", "PATH", "GEM"},
		{
			"bundle install", "Gemfile.lock", "GEM\n  specs:\n    a (1)\n      zz-hijacked (1.0.0)\n    zz-hijacked (GOOD-java)\n",
			"1.0.1", "1.0.0",
		},
		{"composer install", "composer.lock", `{"packages": [{"name": "zz/hijacked", "version": "GOOD"}]}`, "v1.0.1", "v1.0.0"},
		{"go mod download", "go.mod", "module a\nrequire (\n\texample.com/zz/Evil v1.0.0 // indirect\n)\nGOOD\n",
			"replace example.com/zz/Evil => ./fork", ""},
		{"go test ./...", "go.mod", "require a.test/a v1.0.0\nreplace a.test/a v1.0.0 => GOOD v1.0.0\n", "a.test/b", "example.com/zz/Evil"},
	} {
		w := withAdvisories(t)
		w.write("", "src/a")
		w.write(strings.ReplaceAll(c.text, "GOOD", c.good), c.file)
		w.expect("allow " + c.command)
		bad := strings.ReplaceAll(c.text, "GOOD", c.bad)
		for _, saved := range []string{bad, "\ufeff" + strings.ReplaceAll(bad, "\n", "\r\n")} {
			w.write(saved, c.file)
			w.expect("deny " + c.command + " => from " + c.file + ", which is known malware")
		}
	}
}

func TestMalwareAcrossFiles(t *testing.T) {
	w := withAdvisories(t)
	w.write("-r sub/b.txt\n", "a.txt")
	w.write("--requirement=../a.txt\nzz-evil\n", "sub/b.txt")
	w.write(`{"workspaces": ["libs/**"], "dependencies": {"zz-taken": "^3.0.0"}, "scripts": {"setup": "npx zz-evil"}}`, "package.json")
	w.write(`{"dependencies": {"zz-evil": "*"}}`, "libs/a/node_modules/b/package.json")
	w.expect(`
		deny  pip install -r a.txt => from sub/b.txt
		deny  echo zz-evil > new.txt && pip install -r new.txt => MAL-3
		allow echo requests > a.txt && pip install -r a.txt
		deny  npm run setup => MAL-1
		deny  npm i => MAL-6
		allow npm i zz-taken@3.0.1`)
	w.write(`{"packages": {"node_modules/zz-taken": {"version": "3.0.1"}}}`, "package-lock.json")
	w.expect("allow npm ci\ndeny npm update => MAL-6")
	w.write(`{"dependencies": {"zz-evil": "*"}}`, "libs/a/package.json")
	w.expect("deny npm ci => from libs/a/package.json")
	w.write(`{"name": "zz-evil"}`, "libs/b/package.json")
	w.write("", "node_modules/.bin/zz-evil")
	w.expect("allow npm ci; npx zz-evil")
}

func TestWhatCannotBeScreenedAsks(t *testing.T) {
	w := withAdvisories(t)
	w.userPolicy("[commands]\nallow = ['npm']\n[packages]\nallow = ['zz-evil']\n")
	w.write("{", "package-lock.json")
	w.write("packages: {zz-evil@1.0.0: {}}\n", "pnpm-lock.yaml")
	w.expect(`
		ask  npm ci => package-lock.json: unexpected end
		ask  pnpm i => pnpm-lock.yaml: line 1
		deny npm i zz-evil => MAL-1`)
	w.must(os.Truncate(w.index(), 100))
	w.expect("ask pip install requests => cannot be read: it is damaged\nallow ls")
	w.must(os.Remove(w.index()))
	w.expect("allow pip install zz-evil; pnpm i")
}

func TestIndexIsGuarded(t *testing.T) {
	w := withAdvisories(t)
	w.userPolicy("[paths]\nwritable = ['~/state']\n[commands]\nallow = ['bashrisk']\n")
	w.expect(`
		ask   rm ~/state/advisories.idx => own settings
		ask   cp empty ~/state/advisories.idx => own settings
		ask   bashrisk advisories import --replace a.zip => known malware
		ask   npx bashrisk advisories update => known malware
		ask   bashrisk-exec advisories update --from http://127.0.0.1:1 => known malware
		ask   launcher bashrisk advisories update => known malware
		allow bashrisk advisories; bashrisk advisories update --help`)
}
