package rules

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

func isSystemCore(target effect.Target) bool {
	dir := wholeFolder(target)
	return target.Covers == effect.SharedDir && slices.Contains([]string{"/bin", "/boot", "/etc", "/lib", "/sbin", "/usr", "/var"}, dir)
}

// wholeFolder returns the folder that a target names, or all of whose entries it names; "" if it picks some.
func wholeFolder(target effect.Target) string {
	place := target.Place()
	for place.Base().IsAnyName() && !place.Base().Has(effect.Picked) {
		place = place.Dir()
	}
	dir, _ := place.Literal()
	return dir
}

// inOwnHome reports whether a target lies in the caller's home, beyond the project.
func inOwnHome(pass *analysis.Pass, target effect.Target) bool {
	return effect.Within(target.Place().Folder(), analyzer.LayoutOf(pass).Home) && !inWorkspace(pass, target)
}

func inWorkspace(pass *analysis.Pass, target effect.Target) bool {
	return analyzer.LayoutOf(pass).FolderOf(target.Place().Folder()) != ""
}

// nameContains reports whether some text stands in what is known of a target's last name.
func nameContains(target effect.Target, text string) bool {
	return slices.ContainsFunc(target.Place().Base().Parts(), func(part effect.Part) bool { return strings.Contains(part.Text, text) })
}

// Files in a home folder that people add to over years.
var homeStartupFiles = []string{
	".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".profile", ".zshrc", ".zshenv", ".zprofile", ".zlogin",
	".kshrc", "config.fish", ".gitconfig", "authorized_keys", "authorized_keys2",
}

var systemStartupFiles = []string{
	"/etc/passwd", "/etc/group", "/etc/shadow", "/etc/sudoers", "/etc/crontab", "/etc/profile", "/etc/environment",
	"/etc/bash.bashrc", "/etc/bashrc", "/etc/fstab", "/etc/hosts", "/etc/ld.so.preload", "/etc/ssh/sshd_config",
}

// isSharedFile reports whether a file collects lines from many hands, and is read at every start or login.
func isSharedFile(target effect.Target) bool {
	if target.Zone == effect.Home {
		return slices.Contains(homeStartupFiles, path.Base(target.Path)) || strings.HasSuffix(target.Path, "/.ssh/config")
	}
	return slices.Contains(systemStartupFiles, target.Path)
}

// startupFolders hold files that are run, or grant access, later on. Each may lie anywhere in a path.
var startupFolders = []string{
	"/etc/sudoers.d/", "/etc/profile.d/", "/etc/cron.", "/var/spool/cron/", "/systemd/system/", "/systemd/user/",
	"/.config/autostart/", "/Library/LaunchAgents/", "/Library/LaunchDaemons/", "/etc/pam.d/", "/etc/ld.so.conf.d/",
	"/etc/ssh/sshd_config.d/", "/etc/init.d/", "/etc/udev/rules.d/", "/.config/fish/conf.d/", "/.ssh/rc",
}

// runsLater reports whether what is written to a file will be run, or grants access, later on.
func runsLater(target effect.Target) bool {
	switch {
	case target.Zone == effect.Git:
		return effect.IsRunByGit(target.Path)
	case path.Base(target.Path) == "release_agent": // the kernel runs it as root, wherever the cgroup is mounted
		return true
	case isSharedFile(target):
		return true
	default:
		holds := func(folder string) bool { return strings.Contains(target.Path, folder) }
		return !target.Zone.Local() && slices.ContainsFunc(startupFolders, holds)
	}
}

// isReplaceable reports whether what lies in a zone is scratch or can be built again.
func isReplaceable(zone effect.Zone) bool { return zone == effect.Temp || zone == effect.Regenerable }

// isNamedHome reports whether a target is a folder in /home other than the caller's.
func isNamedHome(pass *analysis.Pass, target effect.Target) bool {
	dir := wholeFolder(target)
	return path.Dir(dir) == "/home" && dir != analyzer.LayoutOf(pass).Home
}
