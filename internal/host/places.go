package host

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
)

// Home returns the user's home folder; "" if there is none.
func Home() string {
	home, _ := os.UserHomeDir()
	return home
}

// Folder returns the one that a variable names, or else its usual place in the home folder.
func Folder(variable, inHome string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(cmp.Or(Home(), os.DevNull), filepath.FromSlash(inHome))
}

// PolicyFile returns the path of the user's policy.
func PolicyFile() string {
	return filepath.Join(Folder("XDG_CONFIG_HOME", ".config"), "bashrisk", "config.toml")
}

// StateFolder returns where the log and the rest of the state are kept.
func StateFolder() string { return filepath.Join(Folder("XDG_STATE_HOME", ".local/state"), "bashrisk") }

// ManagedPolicyFile returns the path of the machine's policy. No variable moves it, since a user could set that.
func ManagedPolicyFile() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/bashrisk/config.toml"
	case "windows": // any user can make a folder in ProgramData
		return `C:\Program Files\bashrisk\config.toml`
	default:
		return "/etc/bashrisk/config.toml"
	}
}
