package install

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// claudePlugin examines our plugin for Claude Code, if that is installed and switched on.
func (a *Agent) claudePlugin(project string) (Checkup, bool) {
	c := Checkup{Agent: a, scope: ofPlugin, project: project}
	if a.Name != "claude" {
		return c, false
	}
	plugins, _ := c.userLayer("plugins/installed_plugins.json").get("plugins").(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(plugins)) {
		market, isOurs := strings.CutPrefix(key, "bashrisk@")
		copies, _ := plugins[key].([]any)
		if !isOurs || len(copies) == 0 {
			continue
		}
		if isOn, _ := c.claudeSettings().get("enabledPlugins", key); isOn != true {
			continue
		}
		first, _ := copies[0].(map[string]any)
		folder, _ := first["installPath"].(string)
		// From a marketplace that is a folder, it runs where it lies.
		if markets := c.userLayer("plugins/known_marketplaces.json"); markets.get(market, "source", "source") == "directory" {
			clone, _ := markets.get(market, "installLocation").(string)
			folder = filepath.Join(clone, "packaging", "claude-plugin")
		}
		if c.Path = filepath.Join(folder, "hooks", "hooks.json"); isMissing(c.Path) {
			c.fail("the plugin's files are gone; install it again, or run bashrisk install claude")
		}
		c.checkClaude()
		return c, true
	}
	return c, false
}
