package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"go.yaml.in/yaml/v3"
)

// These tests drive the programs that teams really use. Without one they skip, except in CI.

const hazardousScript = "#!/bin/sh\necho '😀'; rm -rf \"$OUT\"/*\n"

func needs(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
		t.Skipf("not tested: %s is missing", program)
	}
}

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, tree := t.TempDir(), fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

// runIn returns what a program prints, and demands that it fails or succeeds.
func runIn(t *testing.T, dir string, succeeds bool, argv ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if (err == nil) != succeeds {
		t.Fatalf("%q: %v\n%s", argv, err, output)
	}
	return string(output)
}

func checkout(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestPreCommit(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("not tested: it builds every program anew; set CI=true")
	}
	// pre-commit has a GOPATH of its own, and the modules are here already.
	t.Setenv("GOMODCACHE", strings.TrimSpace(runIn(t, ".", true, "go", "env", "GOMODCACHE")))
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	revision := strings.TrimSpace(runIn(t, ".", true, "git", "rev-parse", "HEAD"))
	project := folderWith(t, map[string]string{
		".pre-commit-config.yaml": "repos:\n- repo: " + checkout(
			t,
		) + "\n  rev: " + revision + "\n  hooks: [{id: bashrisk}, {id: bashrisk-embedded}]\n",
		"good.sh":    strings.Replace(hazardousScript, "$OUT", "${OUT:?}", 1),
		"bad one.sh": hazardousScript,
		"Makefile":   "clean:\n\trm -rf $(OUT)/*\n",
	})
	commit := []string{"git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "-m", "a"}
	runIn(t, project, true, "git", "init")
	runIn(t, project, true, "pre-commit", "install")
	runIn(t, project, true, "git", "add", ".pre-commit-config.yaml", "good.sh")
	runIn(t, project, true, commit...)
	runIn(t, project, true, "git", "add", ".")
	if got := runIn(t, project, false, commit...); !strings.Contains(got, "bad one.sh:2:") || !strings.Contains(got, "Makefile:2:") {
		t.Errorf("got %s", got)
	}
}

// The action's own steps are run as a runner would run them, in a job that builds for another machine.
func TestGitHubAction(t *testing.T) {
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	if data, err := os.ReadFile("../../action.yml"); err != nil || yaml.Unmarshal(data, &action) != nil {
		t.Fatal(err)
	}
	project := folderWith(t, map[string]string{
		"-a b.sh": hazardousScript, "other.sh": hazardousScript, "find": action.Runs.Steps[0].Run, "lint": action.Runs.Steps[2].Run,
	})
	step := func(name string, succeeds bool, env ...string) string {
		job := []string{"env", "GITHUB_ACTION_PATH=" + checkout(t), "GOOS=plan9", "GOARCH=arm", "GOFLAGS=-mod=vendor", "GOWORK=/missing/go.work"}
		return runIn(t, project, succeeds, slices.Concat(job, env, []string{"bash", "-eo", "pipefail", name})...)
	}

	// A Go that is too old to fetch another is passed over, and only if there is no other does setup-go run.
	tools := t.TempDir()
	cached := tools + "/go/1/x64/bin"
	if os.Mkdir(tools+"/bin", 0o755) != nil || os.WriteFile(tools+"/bin/go", []byte("#!/bin/sh\necho\n"), 0o755) != nil ||
		os.MkdirAll(filepath.Dir(cached), 0o755) != nil ||
		os.Symlink(strings.TrimSpace(runIn(t, ".", true, "go", "env", "GOROOT"))+"/bin", cached) != nil {
		t.Fatal("cannot make the tool cache")
	}
	for _, c := range []struct{ path, cache, want string }{
		{"", tools, "go=go\n"}, {tools + "/bin:", tools, "go=" + cached + "/go\n"}, {tools + "/bin:", t.TempDir(), ""},
	} {
		output := filepath.Join(t.TempDir(), "output")
		step("find", true, "PATH="+c.path+os.Getenv("PATH"), "RUNNER_TOOL_CACHE="+c.cache, "GITHUB_OUTPUT="+output)
		if found, _ := os.ReadFile(output); string(found) != c.want {
			t.Errorf("found %q, want %q", found, c.want)
		}
	}

	got := step("lint", false, "RUNNER_TEMP="+t.TempDir(), "FOUND_GO="+cached+"/go",
		"PATHS=-a b.sh\n", "FAIL_ON=warning", "BASELINE=", "SARIF_FILE=out.sarif")
	sarif, _ := os.ReadFile(project + "/out.sarif")
	if !strings.HasPrefix(got, "::error file=-a b.sh,line=2,") || strings.Contains(got, "other.sh") ||
		!strings.Contains(string(sarif), "-a%20b.sh") {
		t.Errorf("got %s", got)
	}
}

func TestNeovim(t *testing.T) {
	needs(t, "nvim")
	project := folderWith(t, map[string]string{"a.sh": "#!/bin/sh\n"})
	runIn(t, checkout(t), true, "go", "build", "-o", project, "./cmd/bashrisk", "./cmd/bashrisk-lsp")
	got := runIn(t, project, true, "nvim", "--headless", "--clean", "-n", "a.sh", "-c", "luafile "+checkout(t)+"/testdata/neovim.lua")
	const want = "empty-var-path at 1:20\ndeletes everything under / if $OUT is empty\necho '😀'; rm -rf \"${OUT:?}\"/*\n0 left\n"
	if got != want {
		t.Errorf(" got: %q\nwant: %q", got, want)
	}
}

func TestGoVet(t *testing.T) {
	project := folderWith(t, map[string]string{
		"go.mod": "module a\n", "a.go": "package a\n\nimport \"os/exec\"\n\nvar _ = exec.Command(\"sh\", \"-c\", \"rm -rf $A/*\")\n",
	})
	tool := filepath.Join(t.TempDir(), "bashrisk-vet")
	runIn(t, checkout(t), true, "go", "build", "-o", tool, "./cmd/bashrisk-vet")
	if got := runIn(t, project, false, "go", "vet", "-vettool="+tool); !strings.Contains(got, "a.go:5:34: deletes everything under /") {
		t.Errorf("got %s", got)
	}
}

func TestCompletions(t *testing.T) {
	for shell, code := range map[string]string{
		"bash": `source <(bashrisk completion bash); COMP_WORDS=(bashrisk lint --format sa) COMP_CWORD=3; _bashrisk; echo "${COMPREPLY[@]}"`,
		"zsh":  `source <(bashrisk completion zsh); (( $+_comps[bashrisk] )) && echo sarif`,
		"fish": `bashrisk completion fish | source; complete -C 'bashrisk lint --format sa'`,
	} {
		t.Run(shell, func(t *testing.T) {
			needs(t, shell)
			t.Setenv("HOME", t.TempDir())
			if got := runIn(t, ".", true, shell, "-c", code); !strings.HasPrefix(got, "sarif") {
				t.Errorf("got %s", got)
			}
		})
	}
}
