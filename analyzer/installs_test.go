package analyzer_test

import (
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
)

func TestAnInstallIsUnseenCode(t *testing.T) {
	checker, err := analyzer.New()
	if err != nil {
		t.Fatal(err)
	}
	for complete, sources := range map[bool][]string{
		false: {
			"npm install", "npm ci", "npm i a", "npm uninstall a", "npm audit fix", "pnpm add a", "yarn", "bun install", "deno install",
			"npx -y rimraf@5 a", "pip install .", "python3 -m pip install a", "pip download a", "pip wheel .", "pip install --dry-run a",
			"uv sync", "uv lock", "uv remove a", "uv pip compile a.in", "poetry install", "pipx install a", "conda install a", "cargo install a",
			"go install example.com/a@v1", "bundle", "gem install a", "composer install", "composer install --no-scripts", "cpanm A",
			"dotnet restore", "pod install", "pyenv install 3.12",
			"npm ci --ignore-scripts=false", "npm ci --ignore-scripts false", "npm ci --ignore-scripts --no-ignore-scripts",
			`npm ci --ignore-scripts "$(cat options)"`, "npm ci -- --ignore-scripts", "npm ci --tag --ignore-scripts", "npm cit --ignore-scripts",
			"npm i --ignore-scripts git+https://example.com/a", "npm ci --ignore-scripts; npm ci", "pip install --ignore-scripts a",
			"for o in --ignore-scripts --quiet; do npm ci $o; done",
		},
		true: {
			"npm ci --ignore-scripts", "npm --ignore-scripts i a", "pnpm install --ignore-scripts", "yarn install --ignore-scripts",
			"npm rm --ignore-scripts a", "npm install --dry-run", "go mod download", "go mod tidy", "go get example.com/a", "cargo fetch",
			"cargo add a", "composer install --no-scripts --no-plugins", "pip uninstall -y a", "rustup component add clippy",
		},
	} {
		for _, source := range sources {
			if got := analyze(t, source); got.Complete != complete {
				t.Errorf("%s: complete is %t", source, got.Complete)
			}
			if got := checker.Check(source, analyzer.Context{Profile: analyzer.Strict}); (got.Verdict == analyzer.Allow) != complete {
				t.Errorf("%s: strict says %s", source, got.Verdict)
			}
		}
	}
}
