package install

import (
	"maps"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// Claude Code passes over a malformed hook, unless it is one that could stop a call. For that it drops the whole file.
const guardingEvents = "PreToolUse PermissionRequest"

// holdsGuardingHooks is for a value in which they do not belong.
func holdsGuardingHooks(value any) bool {
	if list, isList := value.([]any); isList {
		return slices.ContainsFunc(list, holdsGuardingHooks)
	}
	table, _ := value.(map[string]any)
	if is[string](table["type"]) {
		return false // a hook's own fields can have any name
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(table)), func(key string) bool {
		list, isList := table[key].([]any)
		isEmpty := table[key] == nil || isList && len(list) == 0
		return wordlist.Has(guardingEvents, key) && !isEmpty || holdsGuardingHooks(table[key])
	})
}

func isListOf(value any, fits func(any) bool) bool {
	list, isList := value.([]any)
	return isList && !slices.ContainsFunc(list, func(element any) bool { return !fits(element) })
}

func isClaudesGroup(value any) bool {
	group, _ := value.(map[string]any)
	matcher, hasMatcher := group["matcher"]
	return (!hasMatcher || is[string](matcher)) && isListOf(group["hooks"], isClaudesHook)
}

func isClaudesHook(value any) bool {
	entry, _ := value.(map[string]any)
	var needed, optional string
	switch entry["type"] {
	case "command":
		needed, optional = "command", "args async asyncRewake shell"
	case "prompt":
		needed, optional = "prompt", "continueOnBlock model"
	case "agent":
		needed, optional = "prompt", "model"
	case "http":
		needed, optional = "url", "allowedEnvVars headers"
	case "mcp_tool":
		needed, optional = "server tool", "input"
	default:
		return false
	}
	for name := range strings.FieldsSeq(needed + " " + optional + " if once statusMessage timeout") {
		if field, isSet := entry[name]; (isSet || wordlist.Has(needed, name)) && !fitsClaudesField(name, field) {
			return false
		}
	}
	return true
}

func fitsClaudesField(name string, value any) bool {
	switch name {
	case "timeout":
		seconds, _ := value.(float64)
		return seconds > 0
	case "async", "asyncRewake", "continueOnBlock", "once":
		return is[bool](value)
	case "args", "allowedEnvVars":
		return isListOf(value, is[string])
	case "input":
		return is[map[string]any](value)
	case "headers":
		headers, isObject := value.(map[string]any)
		return isObject && isListOf(slices.Collect(maps.Values(headers)), is[string])
	case "shell":
		return value == "bash" || value == "powershell"
	case "url":
		text, _ := value.(string)
		scheme, _, hasScheme := strings.Cut(text, ":")
		return hasScheme && scheme != "" && !strings.ContainsAny(scheme, "/$")
	default:
		return is[string](value)
	}
}
