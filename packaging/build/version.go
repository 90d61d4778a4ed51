package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
)

// versionPattern matches the versions that npm and Python both accept, and put in the same order.
var versionPattern = regexp.MustCompile(`^v?((0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(?:-(?:alpha|beta|rc|dev)\.(?:0|[1-9]\d*))?)$`)

// versionFor returns the version that is given, or else the checkout's.
func versionFor(given string) (string, error) {
	if given = cmp.Or(given, git("describe", "--tags", "--exact-match", "--match=v*")); given == "" {
		return snapshotAfter(git("describe", "--tags", "--abbrev=0", "--match=v*"), git("log", "-1", "--format=%ct")), nil
	}
	parts := versionPattern.FindStringSubmatch(given)
	if parts == nil {
		return "", fmt.Errorf("the version %q does not suit both npm and Python; write it as 1.2.3 or 1.2.3-rc.1", given)
	}
	return parts[1], nil
}

// snapshotAfter names a commit between releases as .goreleaser.yaml does. Either argument may be empty.
func snapshotAfter(tag, commitTime string) string {
	next := "0.0.1"
	if parts := versionPattern.FindStringSubmatch(tag); parts != nil {
		patch, _ := strconv.Atoi(parts[4]) // the pattern admits only digits
		next = fmt.Sprintf("%s.%s.%d", parts[2], parts[3], patch+1)
	}
	return next + "-dev." + cmp.Or(commitTime, "0")
}

// git returns "" where there is no answer, as in a source archive or before the first tag.
func git(args ...string) string {
	output, _ := exec.Command("git", args...).Output()
	return strings.TrimSpace(string(output))
}
