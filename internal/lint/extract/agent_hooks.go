package extract

import (
	"cmp"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// hookRunner is how agents start a hook. Most use sh, but some bash, which reads the code of both.
func hookRunner() runner {
	return runner{start: "#!/bin/bash\n", builtIn: agentVariable, lenient: true}
}

func agentVariable(name string) value {
	agent, rest, _ := strings.Cut(name, "_")
	isAgent := wordlist.Has("CLAUDE GEMINI CURSOR CODEX COPILOT QWEN FACTORY DROID", agent)
	switch {
	case isAgent && rest == "PROJECT_DIR":
		return projectFolder()
	case isAgent && wordlist.Has("PLUGIN_ROOT PLUGIN_DATA SKILL_DIR SESSION_ID ENV_FILE CWD PLANS_DIR", rest):
		return valueOf(given, name)
	default:
		return givenIf(wordlist.Has("PLUGIN_ROOT PLUGIN_DATA extensionPath workspacePath", name), name)
	}
}

// readHookSettings reads the commands in an agent's settings. The agents nest their hooks in different ways under one key.
func readHookSettings(text string, found *collection) error {
	root, err := parseJSON(text, true)
	if err != nil {
		return err
	}
	r := hookRunner()
	r.env = environment{jsonVariables(root)}
	for key, node := range members(root) {
		switch {
		case wordlist.Has("hooks statusLine fileSuggestion", key):
			readHooks(text, node, r, found)
		case wordlist.Has("apiKeyHelper awsAuthRefresh awsCredentialExport otelHeadersHelper", key):
			found.run(r, jsonCode(text, node), nil)
		}
	}
	return nil
}

func readHooks(text string, node *hujson.Value, r runner, found *collection) {
	command := cmp.Or(node.Find("/bash"), node.Find("/command"))
	switch {
	case command == nil:
		for _, child := range members(node) {
			readHooks(text, child, r, found)
		}
	case node.Find("/args") == nil && jsonText(node.Find("/shell")) != "powershell": // with args, no shell runs it
		r.env = r.env.with(jsonVariables(node))
		r.dir = valueOf(literal, jsonText(node.Find("/cwd")))
		found.run(r, jsonCode(text, command), nil)
	}
}

func jsonVariables(owner *hujson.Value) scope {
	s := scope{}
	for name, node := range members(owner.Find("/env")) {
		s[name] = valueOf(literal, jsonText(node))
	}
	return s
}
