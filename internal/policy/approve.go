package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// never is above every level.
const never = config.ApproveProject + 1

// LevelFor returns the least level of auto_approve that approves a result, and whether any does.
func (s Setting) LevelFor(result *analyzer.Result) (config.Approval, bool) {
	if result.Verdict != analyzer.Allow || len(result.Findings) > 0 || len(result.Calls) == 0 ||
		slices.ContainsFunc(result.Exported, changesPrograms) {
		return never, false
	}
	for file, payload := range result.Tainted {
		if payload.Origin.Has(effect.FromNetwork) && wordlist.Has("Makefile makefile justfile package.json", path.Base(file)) {
			return never, false
		}
	}
	level := config.ApproveHarmless
	for _, call := range result.Calls {
		level = max(level, s.levelOfCall(call))
	}
	for i := 0; i < len(result.Effects) && level < never; i++ {
		level = max(level, s.levelOfEffect(&result.Effects[i], result.Calls))
	}
	return level, level < never
}

// changesPrograms is true of any variable that is not known to be harmless, since many make a program load other code.
func changesPrograms(name string) bool {
	const harmless = "CI NO_COLOR FORCE_COLOR CLICOLOR TERM COLUMNS LANG TZ OLDPWD PWD NODE_ENV RUST_LOG RUST_BACKTRACE DEBUG " +
		"GOOS GOARCH CGO_ENABLED PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE"
	return !wordlist.Has(harmless, name) && !strings.HasPrefix(name, "LC_")
}

func (s Setting) levelOfCall(call effect.Call) config.Approval {
	dir, name := path.Split(call.Words[0])
	switch {
	case call.Host != "", wordlist.Has("alias enable hash trap exec", name), listsEnvironment(call):
		return never
	case dir != "" && !wordlist.Has("/bin/ /usr/bin/ /usr/local/bin/ /opt/homebrew/bin/", dir):
		// Whatever its name, it is the project's own program.
		return levelIf(s.inWorkspace(call.Words[0], call.Dir), config.ApproveProject)
	case wordlist.Has("npx bunx pnpx uvx", name): // they fetch what is missing
		return levelIf(slices.ContainsFunc(call.Words, func(word string) bool { return wordlist.Has(buildTools, word) }), config.ApproveProject)
	case name == "git" && len(call.Words) > 1 && call.Words[1] != "switch" && slices.Contains(call.Words, "-c"):
		return never
	case slices.ContainsFunc(call.Words[1:], func(word string) bool { return isUnapproved(name, word) }):
		return never
	default:
		return config.ApproveHarmless
	}
}

func listsEnvironment(call effect.Call) bool {
	hasOperand := slices.ContainsFunc(
		call.Words[1:],
		func(word string) bool { return !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") },
	)
	name := path.Base(call.Words[0])
	return (wordlist.Has("env printenv export declare typeset", name) && !hasOperand) || (name == "set" && len(call.Words) == 1)
}

// unapproved are the arguments by which a program does more than its effects say.
var unapproved = []struct{ programs, arguments string }{
	{"git", "--config-env --exec-path --git-dir --ext-diff --textconv --web --no-index --untracked"},
	{"curl", "-x --proxy --connect-to --resolve --unix-socket --preproxy --socks5 --socks5-hostname"},
	{"sed gsed", "-f --file"},
	{"docker docker-compose podman", "config inspect"},
}

func isUnapproved(program, argument string) bool {
	name, _, _ := strings.Cut(argument, "=")
	for _, entry := range unapproved {
		if wordlist.Has(entry.programs, program) && wordlist.Has(entry.arguments, name) {
			return true
		}
	}
	onlyLooks := wordlist.Has("ls test stat echo printf git find grep rg", program)
	isPagerCommand := wordlist.Has("less more man", program) && strings.HasPrefix(argument, "+")
	return isPagerCommand || (!onlyLooks && effect.IsSecretName(path.Base(argument)))
}

func levelIf(condition bool, level config.Approval) config.Approval {
	if condition {
		return level
	}
	return never
}

func (s Setting) inWorkspace(name, dir string) bool {
	if !path.IsAbs(name) {
		name = path.Join(dir, name)
	}
	return s.Layout.Workspace != "" && !strings.Contains(name, "$") && effect.Within(path.Clean(name), s.Layout.Workspace)
}

func (s Setting) levelOfEffect(e *effect.Effect, calls []effect.Call) config.Approval {
	if e.Host != "" || e.User != "" || e.Target.Zone == effect.Secret || e.Target.Zone == effect.Unknown ||
		e.Payload.Origin.Has(effect.FromSecret|effect.FromWholeHome) {
		return never
	}
	own := slices.DeleteFunc(slices.Clone(calls), func(call effect.Call) bool { return call.Span != e.Command })
	switch e.Kind {
	case effect.Read:
		return levelIf(s.readsNoSecret(e, own), config.ApproveHarmless)
	case effect.Create, effect.Append, effect.Write, effect.Delete, effect.Move:
		if e.Traits.Has(effect.Versioned) {
			return max(levelOfGit(e, own), levelIf(s.inWorkspace(e.Target.Path, "/"), config.ApproveHarmless))
		}
		return levelIf(s.losesNothing(e), config.ApproveHarmless)
	case effect.Opaque:
		return levelIf(e.Traits == effect.ProjectCode && s.buildsOrTests(e, own), config.ApproveProject)
	case effect.Connect, effect.Download:
		reads := wordlist.Has("GET HEAD", MethodOf(e)) && !wordlist.Has("ssh nc ncat netcat socat telnet sftp ftp", e.Program) && e.Program != ""
		// Text from a file could leave in the address.
		plain := !slices.ContainsFunc(own, func(call effect.Call) bool { return strings.Contains(strings.Join(call.Words, " "), "$") })
		return levelIf(reads && plain && (e.Traits.Has(effect.Loopback) || s.allowsRequest(e)), config.ApproveProject)
	default:
		return never
	}
}

func (s Setting) losesNothing(e *effect.Effect) bool {
	inner := strings.TrimPrefix(e.Target.Path, s.Layout.Workspace)
	switch zone := e.Target.Zone; {
	case e.Certainty == effect.If || !zone.Local() || zone == effect.Git || e.Program == "ln":
		return false
	case zone == effect.Temp:
		return e.Kind != effect.Delete && e.Kind != effect.Move && !e.Target.Many && (s.Disk == nil || s.Disk.CanRestore(e))
	case (zone == effect.Workspace || e.Kind != effect.Delete) && (strings.Contains(inner, "/.") || strings.Contains(inner, "/node_modules/")):
		return false // such files tell tools what to run
	case effect.IsDatabaseName(inner):
		return false
	case e.Kind == effect.Create || e.Kind == effect.Append:
		return true
	case s.Disk == nil:
		return zone == effect.Regenerable
	default:
		return s.Disk.CanRestore(e)
	}
}

// levelOfGit approves adding to history, and never rewriting or dropping it. Most steps can run the project's hooks.
func levelOfGit(e *effect.Effect, own []effect.Call) config.Approval {
	if len(own) == 0 {
		return never
	}
	const adds = "-- -a -A --all -u --update -m -am -qm -qam --message -F -q --quiet -v -s --signoff --allow-empty -b -c --create " +
		"-t --track --no-pager --include-untracked --dry-run --prune --tags"
	for _, call := range own {
		at := slices.Index(call.Words, strings.TrimPrefix(e.Program, "git "))
		for i := max(at, 0) + 1; i < len(call.Words) && path.Base(call.Words[0]) == "git"; i++ {
			name, _, _ := strings.Cut(call.Words[i], "=")
			isMessage := strings.HasPrefix(call.Words[i-1], "-") && strings.HasSuffix(call.Words[i-1], "m")
			if !isMessage && ((strings.HasPrefix(name, "-") && !wordlist.Has(adds, name)) || wordlist.Has("drop clear", name)) {
				return never
			}
		}
	}
	switch subcommand := strings.TrimPrefix(e.Program, "git "); {
	case wordlist.Has("add stage branch tag", subcommand):
		return config.ApproveHarmless
	default:
		return levelIf(wordlist.Has("commit switch checkout stash fetch", subcommand), config.ApproveProject)
	}
}
