package hook

import (
	"strings"

	"github.com/bashrisk/bashrisk/internal/guard"
)

// Pi has no hooks, so a plugin calls ours. No call is rewritten, since the user's other plugins would then judge the new text.
var pi = Agent{
	Name: "pi", recognises: isPi, read: readPi, observe: observePlugin, Reply: replyPlugin,
	Setup: &Setup{
		Program: "pi", InHome: ".pi/agent", Variable: "PI_CODING_AGENT_DIR",
		Template: "pi.js", UserFile: "extensions/bashrisk.js", ProjectFile: ".pi/extensions/bashrisk.js",
		Sample:   `{"sessionID":%s,"cwd":%s,"hook_event_name":"pi","tool":"bash","args":{"command":%s}}`,
		Switches: []string{"settings.json", "extensions/.*ignore"},
		Reminder: "Pi loads extensions when it starts, and on /reload.",
	},
}

func isPi(p Object) bool { return pluginOf(p) == "pi" }

// readPi knows that Pi drops an @ before a path.
func readPi(payload Object) (*guard.Call, error) {
	input := payload.Object("args")
	if path, marked := strings.CutPrefix(input.Text("path"), "@"); marked {
		payload = payload.with("args", encoded(input.with("path", encoded(path))))
	}
	return readCall(payload)
}
