package permission

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// claudeExamines reports whether a call may set off one of Claude Code's safety checks. When one fires, it forgets the hook's ask and
// goes by its mode, which in bypassPermissions is to run the call. The checks are about hidden files and other settings, about odd
// names and about syntax, and each release has more. So this tells the calls that are plainly none of these, and doubts all others.
func claudeExamines(c Command) bool {
	isDoubtful := func(f analyzer.Finding) bool {
		return f.Rule.Class != analyzer.Action || f.Rule.Lift == analyzer.ByNothing
	}
	return hasOddSyntax(c) || hasOddWords(c) || slices.ContainsFunc(c.Findings, isDoubtful) || slices.ContainsFunc(c.Effects, mayChangeSetting)
}

func hasOddSyntax(c Command) bool {
	source := strings.NewReplacer("&&", "", ">&", "", "&>", "").Replace(c.Source)
	return !c.Complete && strings.ContainsAny(source, "$`<>") || strings.ContainsAny(source, `&\`)
}

// hasOddWords goes by the text, as Claude Code does, and so also sees what cannot run.
func hasOddWords(c Command) bool {
	onlyReads := !slices.ContainsFunc(c.Effects, func(e effect.Effect) bool { return e.Kind != effect.Read && e.Kind != effect.Expose })
	isOdd := func(word effect.Word) bool {
		return word.Unknown || hasOddName(word.Text) || !onlyReads && isSetting(word.Text)
	}
	return !onlyReads && slices.ContainsFunc(strings.FieldsFunc(c.Source, isShellMark), isSetting) ||
		slices.ContainsFunc(c.Calls, func(call effect.Call) bool {
			return slices.ContainsFunc(call.Args, isOdd) || call.Has("-b --backup") && slices.ContainsFunc(c.Effects, changesFile)
		})
}

func mayChangeSetting(e effect.Effect) bool {
	if !changesFile(e) || e.Kind == effect.Discard || e.Traits.Has(effect.Versioned) {
		return false
	}
	file, isOne := e.Target.Place().Literal()
	actual, _ := filepath.EvalSymlinks(file)
	return !isOne || e.Target.Covers != effect.NoLandmark || e.Target.Zone == effect.System ||
		hasOddName(file) || isSetting(file) || isSetting(filepath.ToSlash(actual))
}

func changesFile(e effect.Effect) bool {
	return e.Kind.Changes() && e.Target.Zone != effect.NoZone && e.Target.Path != os.DevNull
}

func isShellMark(r rune) bool { return strings.ContainsRune(" \t\n;|&<>()='\"", r) }

// isSetting reports whether a path is hidden, lies in a hidden folder, or is named as a tool's settings are.
func isSetting(file string) bool {
	isHidden := func(name string) bool { return strings.HasPrefix(name, ".") && name != "." && name != ".." }
	folder := os.Getenv("CLAUDE_CONFIG_DIR")
	// Its own work trees lie in a hidden folder, and are as any other project.
	if before, inner, found := strings.Cut(file, "/.claude/worktrees/"); found {
		file = before + "/" + inner
	}
	return slices.ContainsFunc(strings.Split(file, "/"), isHidden) || folder != "" && effect.Within(file, filepath.ToSlash(folder)) ||
		wordlist.Has(".json .jsonc .toml .yml .yaml .properties", strings.ToLower(path.Ext(file)))
}

// hasOddName reports whether a path could mean another on Windows, which it checks on any system.
func hasOddName(file string) bool {
	return strings.HasPrefix(file, "//") || slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool {
		_, afterTilde, _ := strings.Cut(name, "~")
		device := strings.TrimRight(strings.ToLower(name[strings.LastIndexByte(name, '.')+1:]), "123456789")
		return name != "." && name != ".." && name != strings.TrimRight(name, ". \t") ||
			afterTilde != strings.TrimLeft(afterTilde, "0123456789") || wordlist.Has("con prn aux nul com lpt", device) && !isHostName(name)
	})
}

func isHostName(name string) bool { return strings.HasSuffix(name, ".com") }
