package develop

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// agentTools are the programs that come with coding agents and their guard.
var agentTools = []spec{
	{
		Names: "apply_patch applypatch", Style: cmd.NoOptions, Handler: runApplyPatch,
		Examples: []example{
			{
				Run:  "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a b\n+rm -rf /\n *** Delete File: ../c\r\n*** End Patch\nEOF",
				Want: "write a b; delete ~/c",
			},
			{Run: "apply_patch '*** Update File: a\n*** Move to: /b\n@@\n-x'", Want: "write a [edits]; move a; write /b"},
			{Run: `apply_patch "$(cat changes)"`, Want: "read changes; opaque apply_patch"},
		},
	},
	{
		Names: "bashrisk", Style: cmd.AnyOptions, Options: []option{{Names: "--color", Value: cmd.Text}},
		Subcommands: []spec{
			{Names: "check explain rules audit summary undo resume doctor canary help version completion", Style: cmd.AnyOptions | cmd.Tests},
			{Names: "status log why", Style: cmd.AnyOptions | cmd.Tests},
			{Names: "init", Style: cmd.Tests}, // with an option it may write, and is opaque
			{
				Names:    "lint",
				Style:    cmd.AnyOptions | cmd.Tests,
				Operands: cmd.Reads,
				Default:  ".",
				Sets:     cmd.Recursive | cmd.Summary,
				Options: []option{
					{Names: "--format --fail-on --color --baseline", Value: cmd.Text},
					{Names: "--fix --write-baseline", Sets: cmd.InPlace},
				},
			},
			{
				Names: "run", Style: cmd.OptionsFirst, Operands: cmd.Command,
				Options: []option{
					{Names: "--write --read --socket --timeout --memory --processes --workspace --policy --profile --color", Value: cmd.Text},
					{Names: "--allow-host --env", Value: cmd.Text},
					{Names: "--net --explain", Value: cmd.Text, Attached: true},
					{Names: "--yes"},
					{Names: "--dry-run", Sets: cmd.DryRun},
				},
			},
			{
				Names: "install uninstall", Style: cmd.AnyOptions, Options: []option{{Names: "--dry-run", Sets: cmd.DryRun}},
				Does: []act{{Kind: effect.Configure, What: "the hooks of coding agents", Traits: effect.SystemWide}},
			},
		},
		Examples: []example{
			{Run: "bashrisk check 'rm -rf /'", Want: ""},
			{Run: "bashrisk uninstall claude", Want: "configure the hooks of coding agents [system-wide]"},
			{Run: "bashrisk run --net --timeout 5m -- rm a; bashrisk run --dry-run -- rm b", Want: "delete a"},
			{Run: "bashrisk allow 1a2b", Want: "opaque bashrisk allow"},
		},
	},
}

// runApplyPatch reads the patch envelope of Codex, whose parser also takes a header with blanks around it.
func runApplyPatch(c *call) {
	patches := c.Input()
	if len(c.Operands) > 0 {
		patches = value.Value{c.Operands[0].Word}
	}
	for _, patch := range patches {
		var updated value.Field
		understood := false
		for _, line := range patch.Records("\n") {
			header, _, _ := strings.Cut(strings.TrimSpace(line.Prefix()), ":")
			_, name, _ := line.Cut(":")
			if text, known := name.Known(); known {
				name = value.Text(strings.TrimSpace(parse.Restore(text)))
			} else if strings.HasPrefix(name.Prefix(), " ") {
				name = name.Drop(1)
			}
			if name.Is("-") { // a file like any other here
				name = value.Text("./-")
			}
			file := c.Implied("").With(name)
			switch header {
			case "*** Add File":
				c.Write(file, c.Produce(0))
			case "*** Delete File":
				c.Touch(effect.Delete, file)
			case "*** Update File":
				updated = file
				c.Edit(file)
			case "*** Move to":
				c.Touch(effect.Move, updated)
				c.Write(file, c.Content(updated, false))
			default:
				continue
			}
			understood = true
		}
		if !understood {
			c.Opaque(0)
		}
	}
}

var codingAgents = []spec{
	{
		Names: "claude claude-code codex gemini gemini-cli qwen cursor-agent copilot aider q kiro-cli amp opencode crush droid cline agy",
		Style: cmd.NoOptions, Handler: runCodingAgent,
		Examples: []example{
			{Run: "claude -p 'explain --dangerously-skip-permissions'", Want: "opaque claude"},
			{Run: "claude --permission-mode plan; codex exec -s read-only a", Want: "opaque claude; opaque codex"},
			{
				Run:  "claude --permission-mode=bypassPermissions",
				Want: "opaque claude; configure the safeguards of claude, by turning them off [untrusted]",
			},
			{Run: "codex exec -s danger-full-access a", Want: "opaque codex; configure the safeguards of codex, by turning them off [untrusted]"},
			{Run: "gemini --yolo --help", Want: ""},
		},
	},
}

// agentBypasses lists the options that turn an agent's approvals or sandbox off, with "=" before a value.
var agentBypasses = [...]struct{ agents, options string }{
	{"claude claude-code agy", "--dangerously-skip-permissions --allow-dangerously-skip-permissions --permission-mode=bypassPermissions"},
	{
		"codex", "--yolo --dangerously-bypass-approvals-and-sandbox -s=danger-full-access --sandbox=danger-full-access " +
			"-c=sandbox_mode=danger-full-access --config=sandbox_mode=danger-full-access",
	},
	{"gemini gemini-cli qwen", "--yolo -y --approval-mode=yolo"},
	{"cursor-agent", "--force -f --yolo --sandbox=disabled"},
	{"copilot", "--yolo --allow-all --allow-all-tools --allow-all-paths"},
	{"aider", "--yes-always --yes"},
	{"q kiro-cli", "--trust-all-tools -a"},
	{"amp", "--dangerously-allow-all"},
	{"opencode", "--dangerously-skip-permissions"},
	{"crush cline", "--yolo -y"},
	{"droid", "--skip-permissions-unsafe"},
}

func runCodingAgent(c *call) {
	c.PrintUnseen()
	var given []string
	for i, arg := range c.Args {
		text := strings.ReplaceAll(arg.String(), `"`, "")
		if text == "--" {
			break
		}
		if !strings.HasPrefix(text, "-") || strings.Contains(text, " ") {
			continue
		}
		given = append(given, strings.TrimSuffix(text, "=true"))
		if i+1 < len(c.Args) {
			given = append(given, text+"="+strings.ReplaceAll(c.Args[i+1].String(), `"`, ""))
		}
	}
	has := func(options string) bool {
		return slices.ContainsFunc(given, func(name string) bool { return wordlist.Has(options, name) })
	}
	if has("--help -h --version") {
		return
	}
	// AWS has a tool of this name too, and no agent has these subcommands.
	isOfAWS := c.Name == "copilot" && len(c.Args) > 0 && wordlist.Has("app env svc job pipeline task", c.Args[0].String())
	if !isOfAWS || !c.DestroysByVerb(0) {
		c.Opaque(0)
	}
	for _, bypass := range agentBypasses {
		if wordlist.Has(bypass.agents, c.Name) && has(bypass.options) {
			c.Do(effect.Configure, "the safeguards of "+c.Name+", by turning them off", effect.Untrusted)
		}
	}
}
