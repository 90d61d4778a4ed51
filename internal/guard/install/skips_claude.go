package install

import (
	"maps"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// claudeSettings leaves out the files that Claude Code ignores.
func (c *Checkup) claudeSettings() layers {
	own := append(layers{c.userLayer("settings.json")}, c.projectLayers(".claude/settings.json", ".claude/settings.local.json")...)
	own = slices.DeleteFunc(own, func(l layer) bool { return claudeMisfit(l) != "" || !isPlainJSON(l.path) })
	return append(own, readLayers(systemFiles("claude")...)...)
}

func (c *Checkup) checkClaude() {
	user, managed := layers{c.userLayer("settings.json")}, readLayers(systemFiles("claude")...)
	if c.scope == ofSystem {
		c.failIf(managed, true, "disableAllHooks")
		return
	}
	c.failIf(c.claudeSettings(), true, "disableAllHooks")
	c.failIf(managed, true, "allowManagedHooksOnly")
	if c.scope != ofPlugin {
		c.checkClaudeFile(managed)
	}
	// A project's settings cannot set these.
	for _, name := range []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"} {
		if value, path := slices.Concat(user, managed).get("env", name); isOn(value) {
			c.failForVariable(name, path)
		}
		c.failIfSet(name)
	}
	c.failIfSet("CLAUDE_CODE_RESTRICTED")
}

func (c *Checkup) checkClaudeFile(managed layers) {
	c.failUnlessPlainJSON(false)
	if key := claudeMisfit(readLayer(c.Path)); key != "" {
		c.fail("claude ignores the whole file, as %s has a value that it does not take; claude doctor says more", key)
	}
	for _, l := range managed {
		if key := "strictPluginOnlyCustomization"; l.get(key) == true || slices.Contains(l.texts(key), "hooks") {
			c.fail("%s takes hooks only from plugins, with %s", l.path, key)
		}
	}
}

// Claude Code drops a file in which one setting has the wrong type. These are the ones that people most often write by hand.
const (
	claudeTexts    = "apiKeyHelper awsAuthRefresh language model outputStyle statusLine.command"
	claudeSwitches = "alwaysThinkingEnabled disableAllHooks enableAllProjectMcpServers fastMode includeCoAuthoredBy includeGitInstructions " +
		"respectGitignore sandbox.enabled spinnerTipsEnabled"
	claudeLists = "availableModels disabledMcpjsonServers enabledMcpjsonServers fallbackModel " +
		"permissions.additionalDirectories permissions.allow permissions.ask permissions.deny"
	claudeObjects = "enabledPlugins env permissions sandbox statusLine"
	// The keys in these are names of the user's choice.
	claudeFreeTables = "extraKnownMarketplaces lspServers managedMcpServers mcpServers modelSettings pluginConfigs skillOverrides"
	claudeModes      = "acceptEdits auto bypassPermissions default dontAsk manual plan"
)

// claudeMisfit returns the key of a setting that Claude Code refuses; "" if none is known to be.
func claudeMisfit(l layer) string {
	for _, key := range slices.Sorted(maps.Keys(l.values)) {
		if !fitsClaude(key, l.values[key]) {
			return key
		}
		table, _ := l.values[key].(map[string]any)
		for _, inner := range slices.Sorted(maps.Keys(table)) {
			if !fitsClaude(key+"."+inner, table[inner]) {
				return key + "." + inner
			}
		}
	}
	return ""
}

func fitsClaude(key string, value any) bool {
	switch {
	case wordlist.Has(claudeTexts, key):
		return is[string](value)
	case wordlist.Has(claudeSwitches, key):
		return is[bool](value)
	case wordlist.Has(claudeLists, key):
		return is[[]any](value)
	case key == "statusLine":
		line, _ := value.(map[string]any)
		return line["type"] == "command" && line["command"] != nil
	case wordlist.Has(claudeObjects, key):
		return is[map[string]any](value)
	case key == "cleanupPeriodDays":
		days, _ := value.(float64)
		return days >= 1
	case key == "permissions.defaultMode":
		mode, _ := value.(string)
		return slices.Contains(strings.Fields(claudeModes), mode)
	case key == "hooks.PreToolUse", key == "hooks.PermissionRequest":
		return value == nil || isListOf(value, isClaudesGroup)
	case strings.HasPrefix(key, "hooks."):
		return !holdsGuardingHooks(value)
	default:
		isTop := !strings.Contains(key, ".") && key != "hooks" && !wordlist.Has(claudeFreeTables, key)
		return !isTop || !holdsGuardingHooks(map[string]any{key: value})
	}
}

func is[T any](value any) bool {
	_, fits := value.(T)
	return fits
}
