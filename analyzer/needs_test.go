package analyzer_test

import (
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
)

func TestCallsNameWhatTheyFetch(t *testing.T) {
	checker, err := analyzer.New()
	if err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]string{
		"npm i -g A@1.2.3 b@npm:@s/c@^2 ./d me/e":    "npm:a@1.2.3 npm:@s/c@^2",
		"npm i -g https://r.test/@s/a/-/a-1.0.0.tgz": "npm:@s/a@1.0.0",
		"npm i -g a@$v":       "npm:a@",
		"npm --prefix web ci": "/w/web/package.json /w/web/npm-shrinkwrap.json /w/web/package-lock.json",
		"cd web && yarn":      "/w/web/package.json /w/web/yarn.lock",
		"pnpm add a":          "/w/package.json /w/pnpm-lock.yaml npm:a@",
		"npm update":          "/w/package.json",
		"npm i --dry-run a; npm rm a; npm test; yarn lint": "",
		"npx a; npx --no b; pnpm dlx c@2; bunx d":          "npm:a@ npm:c@2 npm:d@",
		"npm create a@2; npm init @s; yarn create @s/b":    "npm:create-a@2 npm:@s/create@ npm:@s/create-b@",
		"python3 -m pip install 'A_b[c]==1.0; os_name>3'":  "pypi:a-b@==1.0",
		"pip3 install -r r.txt -c c.txt -e '.[dev]'":       "/w/pyproject.toml /w/r.txt",
		"pip download a; uv pip sync ~/r.txt":              "pypi:a@ /h/r.txt",
		"echo a > r.txt; pip install -r r.txt":             "/w/r.txt=a",
		"echo a >> r.txt; pip install -r r.txt":            "/w/r.txt=a /w/r.txt",
		"uvx --with b a@1; pipx run --spec c==2 d":         "pypi:b@ pypi:a@1 pypi:c@==2",
		"uv run --project api pytest":                      "/w/api/pyproject.toml /w/api/uv.lock",
		"uvx -w 'a[x,y]>=1,<2,b' c":                        "pypi:a@>=1,<2 pypi:b@ pypi:c@",
		"dotnet add a.csproj package B -v 1.0":             "nuget:b@1.0",
		"poetry install":                                   "/w/pyproject.toml /w/poetry.lock",
		"cargo install a_b --version 1.0.0; cargo fmt":     "crates:a-b@1.0.0",
		"cargo build --manifest-path x/Cargo.toml":         "/w/x/Cargo.toml /w/x/Cargo.lock",
		"go install a.test/b/cmd@v1.0.0; go mod download":  "go:a.test/b/cmd@v1.0.0 /w/go.mod",
		"gem install a -v 1.0; composer require b/c:2.0.0": "gem:a@1.0 /w/composer.lock composer:b/c@2.0.0",
	} {
		var got []string
		for _, call := range checker.Check(command, analyzer.Context{Home: "/h", Workspace: "/w"}).Calls {
			for _, need := range call.Needs {
				switch {
				case need.Name != "":
					got = append(got, need.Registry+":"+need.Name+"@"+need.Version)
				case need.Text != "":
					got = append(got, need.File+"="+strings.TrimSpace(need.Text))
				default:
					got = append(got, need.File)
				}
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
