package develop

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

func runMake(c *call) {
	for _, makefile := range c.Values("-f --file --makefile") {
		// Even a dry run expands $(shell …).
		for _, text := range c.Read(makefile) {
			if interpretedPayload(text).Origin.Has(effect.FromNetwork) {
				c.Flags &^= cmd.DryRun
				interpretText(c, makefile, value.Value{text}, true)
			}
		}
	}
	followMakefile(c)
	runTaskRunner(c)
}

// runTaskRunner names the first task, passing over variables and the count after -j.
func runTaskRunner(c *call) {
	var task []value.Field
	for _, operand := range c.Operands {
		if text := operand.String(); !strings.Contains(text, "=") && strings.Trim(text, "0123456789") != "" {
			task = append(task, operand)
			break
		}
	}
	if !c.Is(cmd.DryRun) {
		c.Do(effect.Opaque, c.Name, effect.ProjectCode, task...)
	}
	c.PrintUnseen()
}

func runJust(c *call) {
	if c.Has("-c --command") {
		c.Run(c.Operands, cmd.Scope{})
		return
	}
	followJustfile(c)
	runTaskRunner(c)
}

func runRake(c *call) {
	runTaskRunner(c)
	noteDatabaseTasks(c, c.Operands)
	if slices.ContainsFunc(c.Operands, func(task value.Field) bool { return task.Is("release") }) {
		c.Do(effect.Publish, "the package", 0)
	}
}

// cmakeTools are the commands of `cmake -E` that change files, as the programs that they imitate.
var cmakeTools = [...]struct{ names, imitates string }{
	{"rm remove", "rm"},
	{"remove_directory", "rm -r"},
	{"make_directory", "mkdir"},
	{"copy copy_if_different", "cp"},
	{"copy_directory copy_directory_if_different", "cp -r"},
	{"rename", "mv -T"},
	{"create_symlink", "ln -sfT"},
	{"touch touch_nocreate", "touch"},
	{"cat", "cat"},
	{"tar", "tar"},
	{"env", "env"},
	{"time", "env"},
	{"chdir", "env -C"},
}

func runCMake(c *call) {
	if len(c.Args) < 2 || !c.Args[0].Is("-E") {
		c.Standard()
		return
	}
	for _, tool := range cmakeTools {
		if wordlist.Has(tool.names, c.Args[1].String()) {
			var argv []value.Field
			for word := range strings.FieldsSeq(tool.imitates) {
				argv = append(argv, c.Args[1].With(value.Text(word)))
			}
			c.Run(append(argv, c.Args[2:]...), cmd.Scope{})
			return
		}
	}
	c.PrintUnseen()
}

func runJava(c *call) {
	if len(c.Operands) > 0 {
		interpretText(c, c.Operands[0], c.Content(c.Operands[0], false), true)
	}
	interpreterPrint(c)
}

func runMaven(c *call) { runJVMBuild(c, isMavenRelease) }

func runGradle(c *call) { runJVMBuild(c, isGradleRelease) }

func runJVMBuild(c *call, releases func(task string) bool) {
	c.ApplyOptions()
	c.Opaque(effect.ProjectCode)
	if slices.ContainsFunc(c.Operands, func(task value.Field) bool { return releases(task.String()) }) {
		c.Do(effect.Publish, "the package", 0)
	}
	c.PrintUnseen()
}

func isMavenRelease(goal string) bool {
	return wordlist.Has("deploy deploy:deploy deploy:deploy-file release:perform nexus-staging:release jib:build", goal)
}

func isGradleRelease(task string) bool {
	task = task[strings.LastIndexByte(task, ':')+1:]
	return (strings.HasPrefix(task, "publish") && !strings.Contains(task, "Local")) ||
		wordlist.Has("deploy uploadArchives artifactoryPublish closeAndReleaseRepository jib", task)
}

// runPytest knows that pytest empties its --basetemp folder first.
func runPytest(c *call) {
	if dir, ok := c.Value("--basetemp"); ok {
		c.File(effect.Delete, dir, cmd.Access{Recursive: true})
	}
	c.Standard()
}

func runNodeHTTPServer(c *call) {
	port := c.ValueOr("-p --port", "8080")
	address, _ := c.Value("-a")
	serveFilesOn(c, address.Word, port)
}

func runCrossEnv(c *call) {
	env, argv := kit.SplitAssignments(c.Operands)
	if len(argv) > 0 && c.Name == "cross-env-shell" {
		c.RunCode(value.Join(argv), cmd.Scope{Env: env})
		return
	}
	c.Run(argv, cmd.Scope{Env: env})
}

func runRtkCommand(c *call) {
	if len(c.Operands) == 1 && strings.ContainsAny(c.Operands[0].Prefix(), value.Blanks) {
		c.RunCode(c.Operands[0], cmd.Scope{})
		return
	}
	c.Run(c.Operands, cmd.Scope{})
}
