package install

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// A trust is what the user has told Gemini CLI, or its fork Qwen Code, about a folder.
type trust int

const (
	notAsked trust = iota
	trusted
	distrusted
)

// geminiSystemFiles returns the administrator's defaults and overrides.
func geminiSystemFiles(prefix, usual string) []string {
	overrides := cmp.Or(os.Getenv(prefix+"_SYSTEM_SETTINGS_PATH"), usual)
	defaults := cmp.Or(os.Getenv(prefix+"_SYSTEM_DEFAULTS_PATH"), filepath.Join(filepath.Dir(overrides), "system-defaults.json"))
	return []string{defaults, overrides}
}

// geminiSettings leaves out those of a project that is distrusted.
func (c *Checkup) geminiSettings(prefix string, asksByDefault bool) (layers, trust) {
	system, user := readLayers(systemFiles(c.Agent.Name)...), c.userLayer("settings.json")
	settings, level := layers{system[0], user, system[1]}, trusted
	if asks, _ := settings.get("security", "folderTrust", "enabled"); asks == true || (asks == nil && asksByDefault) {
		list := cmp.Or(os.Getenv(prefix+"_TRUSTED_FOLDERS_PATH"), filepath.Join(c.Agent.Folder(), "trustedFolders.json"))
		level = trustIn(readLayer(list), resolved(c.folder()))
	}
	if level == distrusted && os.Getenv(prefix+"_TRUST_WORKSPACE") != "true" {
		return settings, level
	}
	return slices.Insert(settings, 2, c.projectLayers(c.Agent.ProjectFile)...), level
}

// trustIn goes by the longest path that covers the folder.
func trustIn(list layer, folder string) trust {
	level, longest := notAsked, 0
	for _, path := range slices.Sorted(maps.Keys(list.values)) {
		covered := path
		if list.values[path] == "TRUST_PARENT" {
			covered = filepath.Dir(path)
		}
		if _, covers := below(folder, covered); covers && len(path) > longest {
			if level, longest = trusted, len(path); list.values[path] == "DO_NOT_TRUST" {
				level = distrusted
			}
		}
	}
	return level
}

func (c *Checkup) checkGemini() {
	settings, level := c.geminiSettings("GEMINI_CLI", true)
	c.failIf(settings, false, "hooksConfig", "enabled")
	if h, found := c.shellHook(); found {
		name := cmp.Or(h.asEntry().Name, h.asEntry().Command)
		for _, l := range settings {
			if slices.Contains(l.texts("hooksConfig", "disabled"), name) {
				c.fail("%s lists it under hooksConfig.disabled; in gemini, run /hooks enable %s", l.path, name)
			}
		}
	}
	var variables layers
	if level != distrusted {
		variables = c.geminiVariables(settings)
	}
	restricted, restrictedBy := variables.variable("GEMINI_RESTRICTED_MODE")
	trusts, trustsBy := variables.variable("GEMINI_CLI_TRUST_WORKSPACE")
	switch {
	case restricted == "true":
		c.failForVariable("GEMINI_RESTRICTED_MODE", restrictedBy)
	case trusts == "false":
		c.failForVariable("GEMINI_CLI_TRUST_WORKSPACE", trustsBy)
	case trusts == "true" && trustsBy == "":
	case level == distrusted:
		c.fail("Gemini CLI runs no hooks in %s, which you do not trust; its /permissions changes that", c.folder())
	case level == notAsked:
		// Until then it does not work there at all.
		c.note("Gemini CLI runs hooks only in folders that you trust, and will ask about this one")
	}
}

func (c *Checkup) checkQwen() {
	settings, level := c.geminiSettings("QWEN_CODE", false)
	c.failIf(settings, true, "disableAllHooks")
	variables := c.qwenVariables(settings, level)
	for _, name := range []string{"QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE"} {
		if value, path := variables.variable(name); isOn(value) {
			c.failForVariable(name, path)
		}
	}
	if c.scope == ofProject && level != trusted {
		c.fail("Qwen Code skips a project's hooks until you trust the folder: start qwen here, and say that you do")
	}
}
