package permission_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/guard/permission"
	"github.com/bashrisk/bashrisk/rules"
)

// placeWith makes a home with some files, in which "agent" is the agent's folder and "project" the project's.
func placeWith(t *testing.T, files map[string]string, arguments ...string) permission.Place {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	for name, text := range files {
		file := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(strings.ReplaceAll(text, "PROJECT", home+"/project")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return permission.Place{Folder: home + "/agent", Project: home + "/project", Arguments: append([]string{"agent"}, arguments...)}
}

func command(t *testing.T, source string) permission.Command {
	t.Helper()
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		t.Fatal(err)
	}
	where := analyzer.Context{Home: "/home/dev", Cwd: "/home/dev/project"}
	return permission.Command{Source: source, Result: checker.Check(source, where)}
}

// expect takes lines of "answers: command". The answers are those that may be given: approve, rewrite, rewrite+ if that needs an
// approval, and ask.
func expect(t *testing.T, set permission.Set, table string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(table)) {
		want, source, _ := strings.Cut(strings.TrimSpace(line), ": ")
		c := command(t, source)
		var got []string
		if set.MayApprove(c) {
			got = append(got, "approve")
		}
		if may, needsApproval := set.Rewrite(c, quote.Command("/bin/bashrisk", "run", "--yes", "--", "bash", "-c", source)); needsApproval {
			got = append(got, "rewrite+")
		} else if may {
			got = append(got, "rewrite")
		}
		if !set.AskLoosens(c) {
			got = append(got, "ask")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestClaude(t *testing.T) {
	files := map[string]string{
		"agent/settings.json": "\uFEFF// mine\r\n" +
			`{"permissions":{"deny":["Bash(make deploy:*)","Read(./vault/**)","WebFetch"],"allow":["Bash(make *)","Bash(tee:*)","Bash(tail:*)"]}}`,
		"project/.claude/settings.local.json": `{"permissions":{"ask":["Bash(git * main)"],"allow":["Bash(tool)"]}}`,
	}
	p := placeWith(t, files, "--disallowedTools", "Edit,Bash(npm run *) Bash(yarn)", "-p")
	expect(t, permission.Claude(p, "default", false), `
		approve ask: make deploy
		approve ask: cd web && A=1 timeout 5 /usr/bin/make  "deploy" now
		approve ask: bash -c 'make deploy'
		approve ask: git push origin main; tool
		approve ask: cat vault/a | tool
		approve ask: npm run x
		approve ask: yarn
		approve rewrite ask: tool # make deploy
		approve rewrite ask: tool
		approve rewrite+ ask: make test 2>&1 | tail -5
		approve rewrite ask: make test; tool
		approve rewrite ask: make $(tool)
		approve rewrite ask: make a > out
		approve rewrite ask: make a | tee .envrc`)
	expect(t, permission.Claude(p, "default", true), "ask: git push origin main\napprove ask: git status")
	expect(t, permission.Claude(p, "bypassPermissions", false), "approve rewrite ask: make test\napprove ask: make deploy")
	expect(t, permission.Claude(p, "auto", false), "rewrite ask: make test")
	expect(t, permission.Claude(p, "dontAsk", false), "ask: make test\nrewrite ask: tool")

	files[".claude.json"] = `{"projects":{"PROJECT":{"hasTrustDialogAccepted":true}}}`
	expect(t, permission.Claude(placeWith(t, files), "default", false), "approve rewrite+ ask: tool")
	expect(t, permission.Claude(placeWith(t, files, "--setting-sources", "local"), "default", false), "approve rewrite ask: make test")
	p = placeWith(t, nil, "--settings", `{"permissions":{"deny":["Bash(tool)"]}}`)
	expect(t, permission.Claude(p, "default", false), "approve ask: tool")
	expect(t, permission.Claude(placeWith(t, map[string]string{"agent/settings.json": "{"}), "default", false), "approve ask: tool")
}

func TestCodex(t *testing.T) {
	p := placeWith(t, map[string]string{"agent/rules/default.rules": `prefix_rule(pattern=["ls"], decision="allow")
prefix_rule(
    pattern = [["cat", 'head'], "x"],
    decision = "prompt",
)`})
	expect(t, permission.Codex(p, false), "approve ask: ls -l\nask: ls && head x\nask: cat x")
	expect(t, permission.Codex(p, true), "ask: ls")
}

func TestCopilot(t *testing.T) {
	files := map[string]string{"agent/settings.json": `{"deniedUrls":["https://*.example.com/a"]}`}
	p := placeWith(t, files, "--deny-tool", "shell(git status)", "shell(make:*)", "--deny-tool=write", "--allow-tool", "shell(tool:*)")
	expect(t, permission.Copilot(p, true), `
		: git -C a status -s
		: ls; make test
		: touch a
		: curl https://www.example.com
		approve rewrite ask: git log
		approve rewrite+ ask: tool a`)
	expect(t, permission.Copilot(p, false), "rewrite ask: git log\nask: tool a")
	expect(t, permission.Copilot(placeWith(t, nil, "--allow-all-tools"), true), "approve rewrite+ ask: tool a\napprove rewrite ask: tool ../a")
	expect(t, permission.Copilot(placeWith(t, nil, "--allow-tool=shell(./job)"), true), "approve rewrite+ ask: ./job a")
	expect(t, permission.Copilot(placeWith(t, nil, "--yolo"), true), "approve rewrite ask: tool a")
	// A rule for every command holds for the new text too.
	expect(t, permission.Copilot(placeWith(t, nil, "--deny-tool", "shell"), true), "rewrite: ls")
	expect(t, permission.Copilot(placeWith(t, nil, "--acp"), true), ": ls")
	expect(t, permission.Copilot(permission.Place{}, true), ": ls")
}

func TestGemini(t *testing.T) {
	files := map[string]string{
		"agent/settings.json": `{"tools":{"exclude":["run_shell_command(sudo)"],"allowed":["run_shell_command(make)"]}}`,
		"agent/policies/mine.toml": `
[[rule]]
toolName = "run_shell_command"
commandPrefix = ["git reset", "npm"]
decision = "deny"
[[rule]]
toolName = ["run_shell_command"]
commandRegex = "docker (rm|rmi)"
decision = "ask_user"
[[rule]]
toolName = "write_file"
decision = "deny"`,
	}
	expect(t, permission.Gemini(placeWith(t, files), "run_shell_command"), `
		: sudo ls
		: git reset --hard
		ask: docker rm a; make a
		rewrite ask: git clean -fd
		ask: make test`)
	expect(t, permission.Gemini(placeWith(t, files, "--yolo"), "run_shell_command"), "rewrite ask: make test")
	expect(t, permission.Gemini(placeWith(t, files), "write_file"), "rewrite: truncate -s 0 a")
	expect(t, permission.Gemini(placeWith(t, files), "replace"), "rewrite ask: patch a")
}

func TestOpenCode(t *testing.T) {
	files := map[string]string{
		"agent/opencode.jsonc":              `{"permission":{"edit":"ask","bash":{"make deploy*":"deny"}},}`,
		"project/.opencode/agent/review.md": "---\npermission:\n  bash:\n    \"tool *\": ask\n---\nReview.",
	}
	expect(t, permission.OpenCode(placeWith(t, files), false), "ask: make deploy\nask: tool\nrewrite ask: make test")
	files = map[string]string{"project/opencode.json": `{"permission":{"bash":{"*":"ask","make *":"allow"}}}`}
	expect(t, permission.OpenCode(placeWith(t, files), true), "ask: make test\nrewrite ask: tool")
}

func TestWhatClaudeMayExamineItself(t *testing.T) {
	set := permission.Claude(placeWith(t, nil), "bypassPermissions", false)
	for want, sources := range map[bool][]string{
		true: {
			"rm -rf .git", "git reset --hard && echo x >> ~/.bashrc", "git reset --hard; touch .vscode/a", "sudo ls &", "sudo ls; rm bunfig.toml",
			"sudo tee lefthook.yml", "sudo rm $a", "sudo ls; rm -r *", "sudo ls; touch a~1", "sudo ls; cp -b a b", "sudo ls; touch a.", "if",
			"cd .git && sudo touch a", "truncate -s 0 -- /home/dev/project/.claude/settings.local.json", "rm -rf ../project", "sudo ls; mkdir nul",
		},
		false: {
			"git reset --hard", "git push --force origin main", "git clean -fd", "git checkout -- .", "sudo apt-get install jq 2>&1 | tail -3",
			"npm publish", "rm -r notes", "rm ~/Documents/a.txt", "cat .env", "terraform destroy >/dev/null", "ssh a.example.com sudo reboot",
		},
	} {
		for _, source := range sources {
			if set.HasOwnCheck(command(t, source)) != want {
				t.Errorf("%s: want %t", source, want)
			}
		}
	}
}
