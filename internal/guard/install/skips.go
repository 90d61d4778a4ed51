package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/internal/host"
)

// checkSkips finds what, in the agent's other settings or in the environment, keeps it from calling a hook that is in order.
// docs/setup.md lists the same by agent.
func (c *Checkup) checkSkips() {
	switch c.Agent.Name {
	case "claude":
		c.checkClaude()
	case "codex":
		c.checkCodex()
	case "gemini":
		c.checkGemini()
	case "qwen":
		c.checkQwen()
	case "copilot":
		c.checkCopilot()
	case "opencode":
		c.checkOpenCode("OPENCODE")
	case "kilo":
		c.checkOpenCode("KILO")
	case "pi":
		c.checkPi()
	case "droid":
		c.failIf(append(layers{c.userLayer("settings.json")}, c.projectLayers(".factory/settings.json")...), true, "hooksDisabled")
	case "openhands":
		c.checkOpenHands()
	case "goose":
		c.checkGoose()
	}
}

// systemFiles returns those in which an administrator can put the hook, the one that counts most last.
func systemFiles(agent string) []string {
	switch agent {
	case "claude":
		parts, _ := filepath.Glob(systemFile("claude-code", "ClaudeCode", "managed-settings.d/[^.]*.json"))
		return append([]string{systemFile("claude-code", "ClaudeCode", "managed-settings.json")}, parts...)
	case "codex":
		folder := filepath.Join(systemRoot, "etc", "codex")
		return []string{folder + "/hooks.json", folder + "/config.toml", folder + "/managed_config.toml", folder + "/requirements.toml"}
	case "gemini":
		return geminiSystemFiles("GEMINI_CLI", systemFile("gemini-cli", "GeminiCli", "settings.json"))
	case "qwen":
		return geminiSystemFiles("QWEN_CODE", systemFile("qwen-code", "QwenCode", "settings.json"))
	default:
		return nil
	}
}

// folder is where the agent is thought to be started.
func (c *Checkup) folder() string {
	current, _ := os.Getwd()
	return cmp.Or(c.project, current)
}

func (c *Checkup) userLayer(name string) layer {
	return readLayer(filepath.Join(c.Agent.Folder(), name))
}

func (c *Checkup) projectLayers(names ...string) (read layers) {
	for _, name := range names {
		if c.project != "" {
			read = append(read, readLayer(filepath.Join(c.project, name)))
		}
	}
	return read
}

// failIf reports a setting that has the value which switches hooks off.
func (c *Checkup) failIf(settings layers, off bool, keys ...string) {
	if value, path := settings.get(keys...); value == off {
		c.fail("%s switches hooks off with %s = %t", path, strings.Join(keys, "."), off)
	}
}

func (c *Checkup) failIfSet(variables ...string) {
	for _, name := range variables {
		if isOn(os.Getenv(name)) {
			c.failForVariable(name, "")
		}
	}
}

// failUnlessPlainJSON is for the agents that read no comments.
func (c *Checkup) failUnlessPlainJSON(mindsMark bool) {
	content, hasMark := bytes.CutPrefix(c.content, []byte(byteOrderMark))
	switch {
	case filepath.Ext(c.Path) != ".json":
	case !json.Valid(content):
		c.fail("%s ignores the whole file, as it has a comment or a trailing comma", c.Agent.Name)
	case hasMark && mindsMark:
		c.fail("%s ignores the whole file, as it starts with a byte order mark", c.Agent.Name)
	}
}

func (c *Checkup) checkCopilot() {
	own, state := readLayer(c.Path), c.userLayer("config.json")
	if filepath.Base(filepath.Dir(c.Path)) == "hooks" {
		c.failUnlessPlainJSON(true)
		c.failIf(layers{own}, true, "disableAllHooks")
		if version := own.get("version"); version != nil && version != 1.0 {
			c.fail(`copilot ignores the whole file, as its "version" is not 1`)
		}
	}
	c.failIf(readLayers(systemFile("github-copilot", "GitHubCopilot", "managed-settings.json")), true, "allowManagedHooksOnly")
	isTrusted := slices.ContainsFunc(append(state.texts("trustedFolders"), state.texts("trusted_folders")...), func(folder string) bool {
		_, holds := below(resolved(c.folder()), folder)
		return holds
	})
	// The user's own disableAllHooks does not reach the files of hooks, and a project's counts once it is trusted.
	if isTrusted {
		c.failIf(c.projectLayers(append([]string{".claude/settings.json", ".claude/settings.local.json"}, c.Agent.AlsoProject...)...),
			true, "disableAllHooks")
	} else if c.scope == ofProject {
		c.fail("Copilot CLI skips a project's hooks until you trust the folder: start copilot here, and have it remember that")
	}
}

// checkOpenCode is also for its fork, whose variables start with another word.
func (c *Checkup) checkOpenCode(prefix string) {
	if c.failIfSet(prefix + "_PURE"); c.scope == ofProject {
		c.failIfSet(prefix + "_DISABLE_PROJECT_CONFIG")
	}
}

func (c *Checkup) checkGoose() {
	const name = ".config/goose/settings.json"
	for _, l := range append(c.projectLayers(name, ".config/goose/settings.local.json"), readLayer(filepath.Join(host.Home(), name))) {
		if slices.Contains(l.texts("disabledPlugins"), "bashrisk") {
			c.fail("%s lists it under disabledPlugins", l.path)
		}
	}
}

// checkPi reads the patterns of its settings: ! leaves files out, + takes one in again, and - leaves one out for good.
func (c *Checkup) checkPi() {
	extensions, name := filepath.Split(c.Path)
	base := filepath.Dir(filepath.Clean(extensions))
	settings := readLayer(filepath.Join(base, "settings.json"))
	paths := []string{"extensions/" + name, filepath.ToSlash(c.Path)}
	has := func(mark string) bool {
		return slices.ContainsFunc(settings.texts("extensions"), func(entry string) bool {
			pattern, isMarked := strings.CutPrefix(entry, mark)
			if mark == "!" {
				return isMarked && matchesAny(pattern, append(paths, name)...)
			}
			return isMarked && slices.Contains(paths, strings.TrimPrefix(pattern, "./"))
		})
	}
	if has("-") || (has("!") && !has("+")) {
		c.fail(`%s leaves it out under "extensions"; switch it on with pi config`, settings.path)
	}
	ignoredBy := ""
	for _, list := range []string{".gitignore", ".ignore", ".fdignore"} {
		content, _ := readFile(filepath.Join(extensions, list))
		for line := range strings.Lines(string(content)) {
			pattern, isException := strings.CutPrefix(strings.TrimSpace(line), "!")
			if matches := matchesAny(strings.TrimPrefix(pattern, "/"), name); matches && isException {
				ignoredBy = ""
			} else if matches {
				ignoredBy = filepath.Join(extensions, list)
			}
		}
	}
	if ignoredBy != "" {
		c.fail("Pi does not load it, as %s lists it", ignoredBy)
	}
}

func matchesAny(pattern string, paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return doublestar.MatchUnvalidated(pattern, path) })
}
