package hook

import "strings"

// What the name of a tool, with that of its server, says that it is for.

// takesShell reports whether a tool's name says that it has to do with a shell.
func (n toolName) takesShell() bool {
	return n.hasWord("shell bash sh zsh terminal iterm tmux pty ssh stdin powershell pwsh") || n.endsIn("power_shell process") ||
		n.endsIn("run_command run_commands execute_command bash_command")
}

// types reports whether a tool writes to a program that is running, which need not be a shell.
func (n toolName) types() bool { return n.hasWord("write send interact type input keys") }

// runs reports whether a tool is there to start a program.
func (n toolName) runs() bool { return n.takesShell() || n.endsIn("exec execute run spawn") }

// hasOwnLanguage reports whether a server's commands are those of a database or a debugger, even if it speaks of a shell.
func (n toolName) hasOwnLanguage() bool {
	return n.hasWord("mongo mongodb mongosh redis valkey postgres postgresql mysql sqlite sql db database gdb lldb windbg")
}

func (n toolName) drivesBrowser() bool {
	return n.hasWord("puppeteer playwright browser chrome devtools selenium") && !n.takesShell()
}

// isOfService reports whether a server's files lie with a service, or have paths of its own.
func (n toolName) isOfService() bool {
	return n.hasWord("gdrive onedrive sharepoint dropbox nextcloud webdav gcs github gitlab gitea bitbucket obsidian notion "+
		"daytona codesandbox ssh sftp ftp") || n.hasPart("e2b") || n.hasPart("s3") || n.hasPart("google_drive")
}

func (n toolName) hasPart(words string) bool {
	return strings.Contains("_"+string(n)+"_", "_"+words+"_")
}

// onlyKeeps reports whether a tool stores or looks up what it is given, and nothing says that it is run, now or later.
func onlyKeeps(tool string) bool {
	const (
		keeps = "create add store save remember update insert upsert search find get list lookup comment"
		runs  = "run runner exec execute spawn start launch command commands cmd script process output " +
			"session window pane task job cron crontab schedule hook watcher"
	)
	own, whole := tool, nameOf(tool)
	if at := strings.LastIndex(tool, "__"); at >= 0 {
		own = tool[at:]
	}
	return nameOf(own).hasWord(keeps) && !whole.hasWord(runs) && !whole.takesShell()
}
