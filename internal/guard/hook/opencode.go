package hook

import (
	"cmp"

	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/permission"
)

const openCodeEvent = "opencode"

// OpenCode has no hooks, so a plugin calls ours.
var openCode = Agent{
	Name: "opencode", recognises: isOpenCode, read: readCall, observe: observeOpenCode, Reply: replyOpenCode,
	Setup: &Setup{
		Program: "opencode", InHome: ".config/opencode", Variable: "XDG_CONFIG_HOME", InVariable: "opencode",
		Template: "opencode.js", UserFile: "plugins/bashrisk.js", ProjectFile: ".opencode/plugins/bashrisk.js",
		Sample:   `{"sessionID":%s,"cwd":%s,"hook_event_name":"opencode","tool":"bash","args":{"command":%s}}`,
		Reminder: "OpenCode loads plugins when it starts, and this one from version 1.18.29.",
	},
}

func isOpenCode(p Object) bool { return pluginOf(p) == openCodeEvent }

// observeOpenCode goes by our own plugin, which says whether its version of OpenCode can ask.
func observeOpenCode(payload Object, call *guard.Call, s *Setup) {
	canAsk, _ := Field[bool](payload, "can_ask")
	call.CannotAsk = !canAsk
	call.Rules = func() permission.Set { return permission.OpenCode(s.place(call), canAsk) }
}

func replyOpenCode(payload Object, d *guard.Decision) []byte {
	canAsk, _ := Field[bool](payload, "can_ask")
	decision, text := word(d, canAsk, canAsk)
	answer := fields{"decision": cmp.Or(decision, "none"), "reason": text}
	if d.Confined != "" {
		answer["command"] = d.Confined
	}
	return encoded(answer)
}
