package a

import (
	"context"
	"fmt"
	run "os/exec"
	"regexp"
	"strconv"
)

const sweep = "cd build; rm -rf ./*"

func shellQuote(text string) string { return text }

func hazards(ctx context.Context, dir string) {
	run.Command("sh", "-c", sweep)                            // want `if cd fails \[unchecked-cd\]`
	run.CommandContext(ctx, "/bin/bash", "-lc", `rm -r $X/*`) // want `empty-var-path`
	run.Command("sudo", "sh", "-c", "rm -rf "+"/")            // want `wipe-vital`
	run.Command("sh", "-ec", sweep)
	run.Command("sh", "-c", `rm -rf "$1"/*`, "sh", dir)
	run.Command("sh", "-c", "rm -rf / # bashrisk:ignore wipe-vital it is a test")
	run.Command("echo", "sh", "-c", sweep)
	run.Command("sh", "script.sh", "-c", sweep)
}

func values(name, whole string, count int) {
	run.Command("sh", "-c", "cat "+name)                                // want `name is formatted into shell code`
	run.Command("sh", "-c", fmt.Sprintf("head -%d %q", count, name))    // want `name is formatted`
	run.Command("sh", "-c", fmt.Sprintf("ls %[2]s %[1]d", count, name)) // want `name is formatted`
	script := "ls"
	script += " " + name // want `name is formatted`
	run.Command("bash", "-c", script)

	run.Command("sh", "-c", whole)
	run.Command("sh", "-c", fmt.Sprintf("kill %d; echo 100%%", count))
	run.Command("sh", "-c", "sleep "+strconv.Itoa(count)+"; cat "+shellQuote(name))
	run.Command("cat", name)
}

func unquote(text string) string { return text }

func longerWays(name string) {
	run.Command("sh", "-c", "cat "+name+" a"+" b"+" c"+" d"+" e"+" f"+" g"+" h"+" i"+" j"+" k"+" l"+" m") // want `name is formatted`
	run.Command("sudo", "-u", "www", "env", "A=1", "sh", "-c", "cat "+name)                               // want `name is formatted`
	run.Command("bash", "-o", "errexit", "-c", "cat "+name)                                               // want `name is formatted`
	run.Command("bash", "-o", "errexit", "-c", sweep)
	run.Command("sh", "-c", "grep "+regexp.QuoteMeta(name)) // want `QuoteMeta\(name\) is formatted`
	run.Command("sh", "-c", "cat "+unquote(name))           // want `unquote\(name\) is formatted`
	twice := "ls;"
	twice += twice // want `twice is formatted`
	run.Command("sh", "-c", twice)
}
