package install

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// trustCodex writes what Codex does when the user trusts every hook in a file.
func (w *world) trustCodex(project string) {
	w.Helper()
	codex := w.agent("codex")
	own, err := codex.installed("", []byte(w.read(codex.File(project))))
	w.check(err)
	config := fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", w.project)
	for _, h := range own {
		config += fmt.Sprintf("[hooks.state.\"%s:%s:%d:0\"]\ntrusted_hash = %q\n",
			codex.File(project), snakeCase(h.event), h.position, codexHash(h))
	}
	w.write(".codex/config.toml", config)
}

// The digests are those that Codex 0.169.0 gave.
func TestCodexHash(t *testing.T) {
	const command = `"type":"command","command":"/home/dev/go/bin/bashrisk hook codex"`
	for entry, want := range map[string]string{
		`"PreToolUse":[{"matcher":"^(Bash|apply_patch)$","hooks":[{` + command + `,"timeout":10}]}]`: "e71bde18c5b0727a",
		`"PermissionRequest":[{"matcher":"^Bash$","hooks":[{` + command + `,"timeout":10}]}]`:        "3327af9efa789755",
		`"PreToolUse":[{"matcher":"^(Bash|apply_patch)$","hooks":[{` + command + `,` +
			`"statusMessage":"é <&> \u2028","additionalContextLimit":77}]}]`: "0b8f28ecf06317b6",
	} {
		own, _ := newWorld(t).agent("codex").installed("", []byte(`{"hooks":{`+entry+`}}`))
		if got := codexHash(own[0]); !strings.HasPrefix(got, "sha256:"+want) {
			t.Errorf("%s: got %s", entry, got)
		}
	}
}

// A skipCase starts from a hook that works. Its files are by their paths in the home folder.
type skipCase struct {
	agent      string
	forProject bool
	// old is replaced by edited in the hook's file.
	old, edited string
	files       map[string]string
	variable    string
	// want is part of the problem; empty if there is none.
	want string
}

func file(name, content string) map[string]string { return map[string]string{name: content} }

// usersHook puts one into Claude Code's settings, in front of ours.
func usersHook(event, entry, want string) skipCase {
	if event == "PermissionRequest" {
		return skipCase{agent: "claude", old: "]\n  }", edited: `], "PermissionRequest": [` + entry + "]}", want: want}
	}
	return skipCase{agent: "claude", old: `"` + event + `": [`, edited: `"` + event + `": [` + entry + ",", want: want}
}

const (
	hooksOff       = `{"disableAllHooks":true}`
	copilotTrusted = `{"trustedFolders":["$HOME"]}`
	geminiOff      = `{"hooksConfig":{"enabled":false}}`
	codexDisabled  = "[hooks.state.'$HOME/.codex/hooks.json:pre_tool_use:0:0']\nenabled=false"
	qwenAsks       = `{"security":{"folderTrust":{"enabled":true}}}`
)

var skipCases = []skipCase{
	{agent: "claude", old: "{", edited: "\uFEFF{"},
	{agent: "claude", old: "{", edited: "{ // mine", want: "comment"},
	{agent: "claude", old: "{", edited: `{"model":5,`, want: "model has a value"},
	{agent: "claude", old: "{", edited: `{"permissions":{"allow":"Bash"},`, want: "permissions.allow"},
	{agent: "claude", old: `"PreToolUse": [`, edited: `"PreToolUse": [{"command":"x"},`, want: "hooks.PreToolUse"},
	{agent: "claude", old: "{", edited: `{"note":"\"disableAllHooks\": true","allowManagedHooksOnly":true,`},
	{agent: "claude", old: "{", edited: `{"disableAllHooks":true,`, want: "disableAllHooks"},
	{agent: "claude", old: "{", edited: `{"disableAllHooks":true,`, files: file("project/.claude/settings.json", `{"disableAllHooks":false}`)},
	{agent: "claude", files: file("project/.claude/settings.local.json", hooksOff), want: "settings.local.json switches"},
	{agent: "claude", files: file(".claude/settings.local.json", hooksOff)},
	{agent: "claude", files: file("SYSTEM/managed-settings.d/a.json", `{"allowManagedHooksOnly":true}`), want: "allowManagedHooksOnly"},
	{agent: "claude", files: file("SYSTEM/managed-settings.json", `{"strictPluginOnlyCustomization":["hooks"]}`), want: "only from plugins"},
	{agent: "claude", old: "{", edited: `{"env":{"CLAUDE_CODE_SIMPLE":"1"},`, want: "CLAUDE_CODE_SIMPLE"},
	{agent: "claude", variable: "CLAUDE_CODE_SAFE_MODE=true", want: "CLAUDE_CODE_SAFE_MODE"},
	{agent: "claude", variable: "CLAUDE_CODE_SIMPLE=0"},
	{agent: "claude", old: `"matcher": `, edited: `"matcher": "Bas|Write|Edit", "was": `, want: "matches shell commands"},
	{agent: "claude", old: `"matcher": `, edited: `"matcher": "Bash, Edit", "was": `, want: "misses Write"},
	{agent: "claude", old: `"type"`, edited: `"async": true, "type"`, want: "async"},
	{agent: "claude", old: "/bin/bashrisk", edited: "/gone/bashrisk", want: "cannot be found"},
	{agent: "claude", forProject: true, variable: "PATH=/gone", want: "not on PATH"},
	usersHook("PreToolUse", `{"hooks":[{"type":"command","command":"true","timeout":"30"}]}`, "hooks.PreToolUse"),
	usersHook("PreToolUse", `{"hooks":[{"type":"command","command":"true","timeout":0.5,"args":["a"],"note":1}]}`, ""),
	usersHook("PreToolUse", `{"matcher":null,"hooks":[]}`, "hooks.PreToolUse"),
	usersHook("PreToolUse", `{"hooks":[{"type":"prompt"}]}`, "hooks.PreToolUse"),
	usersHook("PreToolUse", `{"hooks":[{"type":"http","url":"/check"}]}`, "hooks.PreToolUse"),
	usersHook("PreToolUse", `{"hooks":[{"type":"http","url":"http://localhost/","headers":{"a":"b"}}]}`, ""),
	usersHook("PermissionRequest", `{"type":"command","command":"true"}`, "hooks.PermissionRequest"),
	usersHook("PostToolUse", `{"type":"command","command":"true"}`, ""),
	usersHook("PostToolUse", `{"PreToolUse":[{}]}`, "hooks.PostToolUse"),
	{agent: "claude", old: "{", edited: `{"PreToolUse":[{"hooks":[]}],`, want: "PreToolUse has a value"},
	{agent: "claude", old: "{", edited: `{"PreToolUse":[],"env":{"PreToolUse":"a"},`},

	{agent: "codex"},
	{agent: "codex", forProject: true},
	{agent: "codex", files: file(".codex/config.toml", ""), want: "until you trust it"},
	{agent: "codex", old: `"timeout": 10`, edited: `"timeout": 11`, want: "changed since"},
	{agent: "codex", old: `"PreToolUse": [`, edited: `"PreToolUse": [{},`, want: "Codex skips it"},
	{agent: "codex", files: file(".codex/config.toml", codexDisabled), want: "disabled"},
	{agent: "codex", files: file("project/.codex/config.toml", "features = {hooks = false}"), want: "features.hooks"},
	{agent: "codex", files: file("project/.codex/config.toml", "[other]\nhooks = false")},
	{agent: "codex", files: file("../etc/codex/requirements.toml", "allow_managed_hooks_only = true"), want: "allow_managed_hooks_only"},
	{agent: "codex", forProject: true, files: file(".codex/config.toml", ""), want: "trust the project"},
	{agent: "codex", old: "{", edited: `{"a":1,`, want: `the key "a"`},
	{agent: "codex", old: "{", edited: "\uFEFF{", want: "byte order mark"},
	{agent: "codex", old: `"hooks": {`, edited: `"hooks": {"Stop":[{"hooks":[{"command":"x"}]}],`, want: "Stop is malformed"},

	{agent: "gemini", old: "{", edited: "{ // mine"},
	{agent: "gemini", old: "{", edited: `{"hooksConfig":{"disabled":["bashrisk"]},`, want: "hooksConfig.disabled"},
	{agent: "gemini", old: "{", edited: `{"hooksConfig":{"disabled":["other"]},`},
	{agent: "gemini", files: file("project/.gemini/settings.json", geminiOff), want: "hooksConfig.enabled"},
	{agent: "gemini", files: file("s.json", geminiOff), variable: "GEMINI_CLI_SYSTEM_SETTINGS_PATH=$HOME/s.json", want: "s.json"},
	{agent: "gemini", files: file(".gemini/trustedFolders.json", `{"$HOME":"DO_NOT_TRUST"}`), want: "do not trust"},
	{agent: "gemini", files: file(".gemini/trustedFolders.json", `{"$HOME":"DO_NOT_TRUST","$HOME/other":"TRUST_PARENT"}`)},
	{agent: "gemini", old: `"timeout": 10000`, edited: `"timeout": 10`, want: "milliseconds"},
	{agent: "gemini", files: file("project/.env", "GEMINI_RESTRICTED_MODE=true"), want: "project/.env switches"},
	{agent: "gemini", files: file(".gemini/.env", "GEMINI_CLI_TRUST_WORKSPACE='false'"), want: ".gemini/.env switches"},
	{agent: "gemini", files: map[string]string{"project/.env": "", ".env": "GEMINI_RESTRICTED_MODE=true"}},

	{agent: "qwen", old: `"timeout": 10000`, edited: `"timeout": 10`},
	{agent: "qwen", files: file("project/.qwen/settings.json", hooksOff), want: "disableAllHooks"},
	{agent: "qwen", forProject: true},
	{agent: "qwen", forProject: true, files: file(".qwen/settings.json", qwenAsks), want: "trust the folder"},
	{agent: "qwen", variable: "QWEN_CODE_SAFE_MODE=1", want: "QWEN_CODE_SAFE_MODE"},
	{agent: "qwen", files: file("project/.qwen/.env", "QWEN_CODE_SAFE_MODE=1"), want: "project/.qwen/.env switches"},
	{agent: "qwen", files: file("project/.env", "\uFEFFexport QWEN_CODE_SIMPLE = \"true\" # a\r\nnonsense\r\n"), want: "QWEN_CODE_SIMPLE"},
	{agent: "qwen", files: file("project/.env", "# QWEN_CODE_SIMPLE=1\nA='\nQWEN_CODE_SIMPLE=1\n'\nQWEN_CODE_SAFE_MODE=0")},
	{agent: "qwen", files: map[string]string{"project/.env": "A=1", ".qwen/.env": "QWEN_CODE_SIMPLE=1"}, want: "home/.qwen/.env"},
	{agent: "qwen", files: map[string]string{"project/.env": "QWEN_CODE_SIMPLE=0", ".env": "QWEN_CODE_SIMPLE=1"}},
	{agent: "qwen", files: file(".env", "QWEN_CODE_SIMPLE=1"), variable: "QWEN_CODE_SIMPLE=0"},
	{agent: "qwen", old: "{", edited: `{"env":{"QWEN_CODE_SAFE_MODE":"1"},`, want: "settings.json switches"},
	{agent: "qwen", old: `"timeout": 10000`, edited: `"timeout": 0`},

	{agent: "copilot", old: "{", edited: `{"disableAllHooks":true,`, want: "disableAllHooks"},
	{agent: "copilot", old: `"version": 1`, edited: `"version": 2`, want: "version"},
	{agent: "copilot", files: file(".copilot/settings.json", hooksOff)},
	{agent: "copilot", files: file("project/.claude/settings.json", hooksOff)},
	{
		agent: "copilot", want: ".claude",
		files: map[string]string{"project/.claude/settings.json": hooksOff, ".copilot/config.json": copilotTrusted},
	},
	{agent: "copilot", forProject: true, want: "trust the folder"},
	{agent: "copilot", forProject: true, files: file(".copilot/config.json", "// managed\n"+copilotTrusted)},

	{agent: "cursor", old: `"command"`, edited: `"matcher": "rm", "command"`, want: "matches shell commands"},
	{agent: "droid", files: file(".factory/settings.json", `{"hooksDisabled":true}`), want: "hooksDisabled"},
	{agent: "goose", files: file(".config/goose/settings.json", `{"disabledPlugins":["bashrisk"]}`), want: "disabledPlugins"},

	{agent: "opencode", variable: "OPENCODE_PURE=1", want: "OPENCODE_PURE"},
	{agent: "opencode", variable: "OPENCODE_DISABLE_PROJECT_CONFIG=1"},
	{agent: "opencode", forProject: true, variable: "OPENCODE_DISABLE_PROJECT_CONFIG=1", want: "PROJECT_CONFIG"},
	{agent: "opencode", old: "export default", edited: "const off =", want: "edited or from another version"},
	{agent: "opencode", old: "\n", edited: "\r\n"},

	{agent: "pi", files: file(".pi/agent/settings.json", `{"extensions":["-extensions/bashrisk.js"]}`), want: "leaves it out"},
	{agent: "pi", files: file(".pi/agent/settings.json", `{"extensions":["!*.js"]}`), want: "leaves it out"},
	{agent: "pi", files: file(".pi/agent/settings.json", `{"extensions":["!*.js","+./extensions/bashrisk.js"]}`)},
	{agent: "pi", files: file(".pi/agent/extensions/.gitignore", "*\n"), want: ".gitignore lists it"},
	{agent: "pi", files: file(".pi/agent/extensions/.gitignore", "*\n!bashrisk.js\n")},
}

func TestWhatAnAgentWouldSkip(t *testing.T) {
	for _, test := range skipCases {
		t.Run(test.agent, func(t *testing.T) {
			w := newWorld(t)
			state := test.setUp(w).State(w.project)
			if (test.want == "") != (state.Standing == Guarded) || !strings.Contains(fmt.Sprint(state.Why), test.want) {
				t.Errorf("%+v\ngot %+v", test, state)
			}
		})
	}
}

func (test skipCase) setUp(w *world) *Agent {
	a, project := w.agent(test.agent), ""
	if test.forProject {
		project = w.project
	}
	if w.install(a, project); a.Name == "codex" {
		w.trustCodex(project)
	}
	w.edit(a.File(project), test.old, test.edited)
	for name, content := range test.files {
		w.write(strings.Replace(name, "SYSTEM", systemFile("claude-code", "ClaudeCode", ""), 1), os.ExpandEnv(content))
	}
	if name, value, isSet := strings.Cut(test.variable, "="); isSet {
		w.Setenv(name, os.ExpandEnv(value))
	}
	return a
}

func TestStandings(t *testing.T) {
	w := newWorld(t)
	gemini := w.agent("gemini")
	t.Setenv("GEMINI_CLI_HOME", w.path("moved"))
	got := []Standing{gemini.State("").Standing}
	w.write("moved/.gemini/settings.json", "{ broken")
	got = append(got, gemini.State("").Standing)
	w.write("moved/.gemini/settings.json", "{}")
	w.install(gemini, "")
	got = append(got, gemini.State("").Standing)
	w.edit("moved/.gemini/settings.json", "{", "")
	if got = append(got, gemini.State("").Standing); fmt.Sprint(got) != fmt.Sprint([]Standing{Absent, NoHook, Guarded, Skipped}) {
		t.Errorf("got %v", got)
	}
}

func TestThePluginCountsAsAHook(t *testing.T) {
	w := newWorld(t)
	claude := w.agent("claude")
	w.write(".claude/plugins/installed_plugins.json", `{"plugins":{"bashrisk@m":[{"installPath":"`+w.path("plugin")+`"}]}}`)
	got := []Standing{claude.State(w.project).Standing}
	for _, next := range [][2]string{
		{".claude/settings.json", `{"enabledPlugins":{"bashrisk@m":true}}`}, {"plugin/hooks/hooks.json", "{}"},
		{"project/.claude/settings.json", hooksOff}, {"project/.claude/settings.json", `{"enabledPlugins":{"bashrisk@m":false}}`},
	} {
		w.write(next[0], next[1])
		got = append(got, claude.State(w.project).Standing)
	}
	if fmt.Sprint(got) != fmt.Sprint([]Standing{NoHook, Skipped, Guarded, Skipped, NoHook}) {
		t.Errorf("got %v", got)
	}
}

func TestAScriptHasToBeExecutable(t *testing.T) {
	w := newWorld(t)
	cline := w.agent("cline")
	w.install(cline, "")
	w.check(os.Chmod(cline.File(""), 0o644))
	if state := cline.State(""); state.Standing != Skipped || !w.install(cline, "").isProgram || cline.State("").Standing != Guarded {
		t.Errorf("got %+v, and then %+v", state, cline.State(""))
	}
}

func TestDroidsOtherHooksAreNotHidden(t *testing.T) {
	w := newWorld(t)
	w.write(".factory/settings.json", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"mine"}]}]}}`)
	if _, err := w.agent("droid").Install("", w.program); err == nil || !strings.Contains(err.Error(), "would then skip your hooks") {
		t.Errorf("got %v", err)
	}
}

func TestUninstallSaysWhenOtherHooksLoseCodexsTrust(t *testing.T) {
	const ours, mine = `{"hooks":[{"command":"bashrisk hook codex"}]}`, `{"hooks":[{"command":"mine"}]}`
	for groups, want := range map[string]int{mine + "," + ours + "," + ours: 0, ours + "," + mine: 1} {
		w := newWorld(t)
		w.write(".codex/hooks.json", `{"hooks":{"PreToolUse":[`+groups+`]}}`)
		if change, err := w.agent("codex").Uninstall(""); err != nil || len(change.Notes) != want {
			t.Errorf("%s: got %q, %v", groups, change.Notes, err)
		}
	}
}

func TestInstallMendsAnEntryThatCannotAnswer(t *testing.T) {
	const seconds, milliseconds = `"timeout": 10`, `"timeout": 10000`
	for _, test := range []skipCase{
		{agent: "claude", old: seconds, edited: `"timeout": 0`},
		{agent: "claude", old: seconds, edited: `"timeout": "10"`},
		{agent: "claude", old: seconds, edited: `"timeout": null`},
		{agent: "claude", old: seconds, edited: `"timeout": 0.001, "async": true, "async": true, "if": "Bash(git *)"`},
		{agent: "claude", old: seconds, edited: seconds + `, "if": "Bash(git *)"`},
		{agent: "claude", old: `"type": "command"`, edited: `"type": "prompt"`},
		{agent: "gemini", old: milliseconds, edited: `"timeout": 0`},
		{agent: "gemini", old: milliseconds, edited: `"timeout": 30`},
		{agent: "qwen", old: milliseconds, edited: milliseconds + `, "async": true`},
		{agent: "copilot", old: `"timeoutSec": 10`, edited: `"timeoutSec": -1`},
	} {
		w := newWorld(t)
		a := test.setUp(w)
		before := a.State(w.project)
		if change := w.install(a, ""); before.Standing != Skipped || len(change.Notes) == 0 || a.State(w.project).Standing != Guarded {
			t.Errorf("%s, %s: got %+v, and then %+v", test.agent, test.edited, before, a.State(w.project))
		}
	}
}

// Claude Code's entry keeps silent for an agent that has one of its own, so that one has to work.
func TestABrokenEntryIsNoEntryOfItsOwn(t *testing.T) {
	w := newWorld(t)
	w.install(w.agent("cursor"), "")
	works := HasUserEntry("cursor")
	w.check(os.Remove(w.program))
	if broken := HasUserEntry("cursor"); !works || broken {
		t.Errorf("got %t with its program, and %t without", works, broken)
	}
}
