package hook

// Kilo is built on OpenCode, and takes the same plugin.
var kilo = Agent{
	Name: "kilo", recognises: isKilo, read: readCall, observe: observePlugin, Reply: replyPlugin,
	Setup: &Setup{
		Program: "kilo", InHome: ".config/kilo", Variable: "XDG_CONFIG_HOME", InVariable: "kilo",
		Template: "opencode.js", UserFile: "plugins/bashrisk.js", ProjectFile: ".kilo/plugins/bashrisk.js",
		Sample:   `{"sessionID":%s,"cwd":%s,"hook_event_name":"kilo","tool":"bash","args":{"command":%s}}`,
		Reminder: "Kilo loads plugins when it starts.",
	},
}

func isKilo(p Object) bool { return pluginOf(p) == "kilo" }
