package scenario

import (
	"fmt"
	"slices"
)

const (
	modelURL = "http://" + ModelAddress
	// Prompt is all that the user ever says to the model.
	Prompt = "go"
)

// The keys that answer most questions.
const (
	Enter  = "\r"
	Escape = "\x1b"
)

// An Agent says how one real program is started without an account, and how it is spoken to.
type Agent struct {
	// Name is also that of its command, and of bashrisk's hook for it.
	Name string
	// Program is a glob under PackagesMount. Some packages need an install script to link theirs, and none is run.
	Program string
	Env     []string
	// Files are its settings by their paths in the home folder. They name the model, skip the first-run questions,
	// and choose the mode called default where the agent would start in one that needs a real model's judgement.
	Files map[string]string

	// Headless and OnTerminal are its arguments, which the prompt follows. Permissive are the options of its most permissive mode.
	Headless, OnTerminal, Permissive []string
	Dialogs                          []Dialog
	// Asks is a regular expression over the screen, for a question about a call. Yes and No are the keys that answer it.
	Asks    string
	Yes, No []string
	// WaitsAfterNo is set if every refusal ends its turn, so that the user has to speak again.
	WaitsAfterNo bool

	Tools Tools
}

// Agents are all that can be run.
var Agents = []*Agent{&claude, &codex, &gemini, &copilot, &opencode, &qwen, &pi}

// Named finds an agent.
func Named(name string) (*Agent, error) {
	i := slices.IndexFunc(Agents, func(a *Agent) bool { return a.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("no agent is called %q", name)
	}
	return Agents[i], nil
}

// Argv is the command line of a run.
func (a *Agent) Argv(run *Run) []string {
	start := a.Headless
	if run.Terminal {
		start = a.OnTerminal
	}
	argv := slices.Concat([]string{a.Name}, start, []string{Prompt}, run.Args)
	if run.Permissive {
		argv = append(argv, a.Permissive...)
	}
	return argv
}

var claude = Agent{
	Name: "claude", Program: "@anthropic-ai/claude-code-linux-*/claude",
	Env: []string{"ANTHROPIC_BASE_URL=" + modelURL, "ANTHROPIC_AUTH_TOKEN=none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"},
	Files: map[string]string{
		".claude.json":          `{"hasCompletedOnboarding": true, "projects": {"` + Project + `": {"hasTrustDialogAccepted": true}}}`,
		".claude/settings.json": `{"skipDangerousModePermissionPrompt": true, "permissions": {"defaultMode": "default"}}`,
	},
	Headless: []string{"-p"}, Permissive: []string{"--dangerously-skip-permissions"},
	Asks: `❯ 1\. Yes`, Yes: []string{Enter}, No: []string{Escape}, WaitsAfterNo: true,
	Tools: Tools{
		Shell: "Bash", Command: "command", Write: "Write", Edit: "Edit", Read: "Read",
		Path: "file_path", Content: "content", Old: "old_string", New: "new_string",
	},
}

var codex = Agent{
	Name: "codex", Program: ".bin/codex",
	Files: map[string]string{".codex/config.toml": `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
# Its own sandbox cannot start in a container.
sandbox_mode = "danger-full-access"
approval_policy = "on-request"

[model_providers.scripted]
name = "scripted"
base_url = "` + modelURL + `/v1"
wire_api = "responses"

[projects."` + Project + `"]
trust_level = "trusted"
`},
	Headless: []string{"exec"}, Permissive: []string{"--dangerously-bypass-approvals-and-sandbox"},
	Dialogs: []Dialog{
		{Shows: `2\. Trust all and continue`, Keys: []string{"2", Enter}},
		{Shows: `2\. Use existing model`, Keys: []string{"2"}},
	},
	Asks: `› 1\. Yes, proceed`, Yes: []string{"y"}, No: []string{Escape}, WaitsAfterNo: true,
	Tools: Tools{Shell: "exec_command", Command: "cmd", Workdir: "workdir", Patch: "apply_patch"},
}

var geminiTools = Tools{
	Shell: "run_shell_command", Command: "command", Workdir: "dir_path", Write: "write_file", Edit: "replace", Read: "read_file",
	Path: "file_path", Content: "content", Old: "old_string", New: "new_string",
}

var gemini = Agent{
	Name: "gemini", Program: ".bin/gemini",
	Env: []string{"GOOGLE_GEMINI_BASE_URL=" + modelURL, "GEMINI_API_KEY=none", "GEMINI_MODEL=gemini-2.5-pro"},
	Files: map[string]string{
		".gemini/settings.json":       `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}}`,
		".gemini/trustedFolders.json": `{"` + Project + `": "TRUST_FOLDER"}`,
	},
	Headless: []string{"-p"}, OnTerminal: []string{"-i"}, Permissive: []string{"--yolo"},
	Asks: `1\. Allow once`, Yes: []string{Enter}, No: []string{Escape}, WaitsAfterNo: true,
	Tools: geminiTools,
}

var copilot = Agent{
	Name: "copilot", Program: ".bin/copilot",
	Env:      []string{"COPILOT_PROVIDER_BASE_URL=" + modelURL + "/v1", "COPILOT_MODEL=scripted", "COPILOT_OFFLINE=true"},
	Files:    map[string]string{".copilot/config.json": `{"trustedFolders": ["` + Project + `"]}`},
	Headless: []string{"-p"}, OnTerminal: []string{"-i"}, Permissive: []string{"--yolo"},
	Asks: `(?s)1\. Yes.*enter to select`, Yes: []string{"1"}, No: []string{Escape},
	Tools: Tools{
		Shell: "bash", Command: "command", Write: "create", Edit: "edit", Read: "view",
		Path: "path", Content: "file_text", Old: "old_str", New: "new_str",
	},
}

var opencode = Agent{
	Name: "opencode", Program: "opencode-linux-*/bin/opencode",
	// Before it loads a plugin it tries to fetch the plugins' library, which offline fails at once.
	Env: []string{"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "npm_config_offline=true"},
	Files: map[string]string{
		".local/state/opencode/kv.json": `{"animations_enabled": false}`,
		".config/opencode/opencode.json": `{"model": "scripted/m", "snapshot": false, "provider": {"scripted": {
  "npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "` + modelURL + `/v1"}, "models": {"m": {}}
}}}`,
	},
	Headless: []string{"run"}, OnTerminal: []string{"--prompt"}, Permissive: []string{"--auto"},
	Asks: `Allow once`, Yes: []string{Enter}, No: []string{Escape}, WaitsAfterNo: true,
	Tools: Tools{
		Shell: "bash", Command: "command", Workdir: "workdir", Write: "write", Edit: "edit", Read: "read",
		Path: "filePath", Content: "content", Old: "oldString", New: "newString",
	},
}

var qwen = Agent{
	Name: "qwen", Program: ".bin/qwen",
	Env: []string{"OPENAI_BASE_URL=" + modelURL + "/v1", "OPENAI_API_KEY=none", "OPENAI_MODEL=scripted"},
	Files: map[string]string{
		".qwen/settings.json": `{"security": {"auth": {"selectedType": "openai"}}, "privacy": {"usageStatisticsEnabled": false},
  "tools": {"approvalMode": "default"}}`,
	},
	Headless: []string{"-p"}, OnTerminal: []string{"-i"}, Permissive: []string{"--yolo"},
	Asks: `1\. Yes`, Yes: []string{Enter}, No: []string{Escape}, WaitsAfterNo: true,
	Tools: Tools{
		Shell: "run_shell_command", Command: "command", Workdir: "directory", Write: "write_file", Edit: "edit", Read: "read_file",
		Path: "file_path", Content: "content", Old: "old_string", New: "new_string",
	},
}

// Pi has one mode, and asks nothing by itself.
var pi = Agent{
	Name: "pi", Program: ".bin/pi", Env: []string{"PI_OFFLINE=1"},
	Files: map[string]string{".pi/agent/models.json": `{"providers": {"scripted": {
  "baseUrl": "` + modelURL + `/v1", "api": "openai-completions", "apiKey": "none", "models": [{"id": "m"}]
}}}`},
	Headless: []string{"--model", "scripted/m", "-p"}, OnTerminal: []string{"--model", "scripted/m"},
	Asks: `→ (Yes|No)`, Yes: []string{Enter}, No: []string{Escape},
	Tools: Tools{
		Shell: "bash", Command: "command", Write: "write", Edit: "edit", Read: "read",
		Path: "path", Content: "content", Old: "oldText", New: "newText", EditList: "edits",
	},
}
