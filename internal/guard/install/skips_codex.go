package install

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/host"
)

func (c *Checkup) checkCodex() {
	system, user := readLayers(systemFiles("codex")[1:]...), c.userLayer("config.toml")
	if user.err != nil {
		c.fail("%s cannot be read, so it cannot tell what Codex trusts: %w", user.path, user.err)
		return
	}
	isTrusted := c.project != "" && isCodexProject(user, c.project)
	settings := layers{system[0], user}
	if isTrusted {
		settings = append(settings, c.projectLayers(".codex/config.toml")...)
	}
	settings = append(settings, system[1:]...)
	if value, _ := settings.get("features", "hooks"); value == nil {
		c.failIf(settings, false, "features", "codex_hooks")
	}
	c.failIf(settings, false, "features", "hooks")
	c.checkCodexFile()
	if c.scope == ofSystem {
		return
	}
	c.failIf(system[2:], true, "allow_managed_hooks_only")
	if c.scope == ofProject && !isTrusted {
		c.fail("Codex skips a project's hooks until you trust the project: start codex here, and say that you do")
	}
	c.checkCodexTrust(user)
}

// checkCodexFile finds what makes Codex drop all of hooks.json.
func (c *Checkup) checkCodexFile() {
	if filepath.Ext(c.Path) != ".json" {
		return
	}
	c.failUnlessPlainJSON(true)
	own := readLayer(c.Path)
	for _, key := range slices.Sorted(maps.Keys(own.values)) {
		if key != "hooks" && key != "description" {
			c.fail("codex ignores the whole file, as it does not know the key %q", key)
		}
	}
	const events = "PreToolUse PermissionRequest PostToolUse PreCompact PostCompact SessionStart SessionEnd UserPromptSubmit Stop"
	for event := range strings.FieldsSeq(events) {
		if groups := own.get("hooks", event); groups != nil && !areGroups(withHookLists(groups), "command prompt agent mcp_tool") {
			c.fail("codex ignores the whole file, as an entry for %s is malformed", event)
		}
	}
}

// areGroups reports whether a value is a list of groups, whose hooks all have one of the types.
func areGroups(value any, types string) bool {
	groups, isList := value.([]any)
	return isList && !slices.ContainsFunc(groups, func(element any) bool {
		group, _ := element.(map[string]any)
		hooks, isList := group["hooks"].([]any)
		return !isList || (group["matcher"] != nil && !is[string](group["matcher"])) || slices.ContainsFunc(hooks, func(element any) bool {
			entry, _ := element.(map[string]any)
			kind, _ := entry["type"].(string)
			return !slices.Contains(strings.Fields(types), kind) || (kind == "command" && !is[string](entry["command"]))
		})
	})
}

// withHookLists gives a list of hooks to each group that has none, as Codex does.
func withHookLists(value any) any {
	groups, _ := value.([]any)
	for _, element := range groups {
		if group, isObject := element.(map[string]any); isObject && group["hooks"] == nil {
			group["hooks"] = []any{}
		}
	}
	return value
}

// mainWorkTree returns the one from which Codex takes a linked work tree's hooks and trust.
func mainWorkTree(project string) string {
	for _, tree := range append([]string{project}, host.OtherWorkTrees(project)...) {
		if info, err := os.Stat(filepath.Join(tree, ".git")); err == nil && info.IsDir() {
			return tree
		}
	}
	return project
}

func isCodexProject(user layer, project string) bool {
	for _, folder := range []string{project, resolved(project), mainWorkTree(project), resolved(mainWorkTree(project))} {
		if level := user.get("projects", folder, "trust_level"); level != nil {
			return level == "trusted"
		}
	}
	return false
}

// codexSource returns the path by which Codex knows the file.
func (c *Checkup) codexSource() string {
	switch {
	case c.scope == ofProject:
		return filepath.Join(resolved(mainWorkTree(c.project)), ".codex", filepath.Base(c.Path))
	case os.Getenv(c.Agent.Variable) != "":
		return filepath.Join(resolved(c.Agent.Folder()), filepath.Base(c.Path))
	default:
		return c.Path
	}
}

// checkCodexTrust only reads what the user has told Codex. To write it would be to answer for them.
func (c *Checkup) checkCodexTrust(user layer) {
	source := c.codexSource()
	if content, _ := readFile(source); !bytes.Equal(content, c.content) {
		c.fail("in a linked work tree Codex reads %s instead; install the hook there", source)
		return
	}
	var idle []string
	for _, h := range c.hooks {
		key := fmt.Sprintf("%s:%s:%d:%d", source, snakeCase(h.event), h.position, h.inGroup)
		trusted, isOff := user.get("hooks", "state", key, "trusted_hash"), user.get("hooks", "state", key, "enabled") == false
		const remedy = "start codex, and trust it when asked or in /hooks"
		switch {
		case trusted == codexHash(h) && !isOff:
		case !comesFirst(h.event):
			idle = append(idle, h.event)
		case isOff:
			c.fail("it is disabled in %s: start codex, and enable it in /hooks", user.path)
		case c.Problem == nil && c.Agent.missesShell(h):
			c.fail("Codex skips its entry for %s until you trust that too: %s", h.matcher, remedy)
		case c.Agent.missesShell(h):
		case trusted == nil:
			c.fail("Codex skips it until you trust it: " + remedy)
		default:
			c.fail("it has changed since you trusted it, so Codex skips it: " + remedy)
		}
	}
	if len(idle) > 0 && c.Problem == nil {
		c.note("Codex skips its entry for %s until you trust and enable that in /hooks", strings.Join(idle, " and "))
	}
}

// movesOtherHooks reports whether taking our hooks out changes the place of another, by which Codex knows what is trusted.
func (a *Agent) movesOtherHooks(content []byte) bool {
	parsed, err := a.parseSettings(content)
	if err != nil {
		return false
	}
	own := parsed.own()
	return slices.ContainsFunc(own, func(h ownHook) bool {
		later := itemsOf(member(h.group, "hooks"))
		if !h.hasCompany() {
			later = itemsOf(parsed.at(parsed.pathTo(h.event)...))
		}
		return slices.ContainsFunc(later, func(it item) bool {
			isOwn := slices.ContainsFunc(own, func(other ownHook) bool { return other.entry == it.value || other.group == it.value })
			return it.start > h.entry.StartOffset && !isOwn
		})
	})
}

// codexHash is the digest of a hook with its defaults filled in, as JSON with sorted keys.
func codexHash(h ownHook) string {
	const defaultTimeout, defaultContextLimit = 600.0, 2500.0
	fields := h.fields()
	entry := map[string]any{"type": "command", "command": h.asEntry().Command, "timeout": defaultTimeout, "async": fields["async"] == true}
	if seconds, isSet := fields["timeout"].(float64); isSet {
		entry["timeout"] = max(seconds, 1)
	}
	if message, isSet := fields["statusMessage"].(string); isSet {
		entry["statusMessage"] = message
	}
	limit, isSet := fields["additionalContextLimit"].(float64)
	if isSet && limit != defaultContextLimit && wordlist.Has("PreToolUse PostToolUse", h.event) {
		entry["additionalContextLimit"] = limit
	}
	identity := map[string]any{"event_name": snakeCase(h.event), "hooks": []any{entry}}
	if isA('"', member(h.group, "matcher")) {
		identity["matcher"] = h.matcher
	}
	// Go escapes the two line separators, and Codex does not.
	text := strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029").Replace(string(compact(identity)))
	return "sha256:" + digest([]byte(text))
}

func snakeCase(name string) string {
	var text strings.Builder
	for i, letter := range name {
		if i > 0 && unicode.IsUpper(letter) {
			text.WriteByte('_')
		}
		text.WriteRune(unicode.ToLower(letter))
	}
	return text.String()
}
