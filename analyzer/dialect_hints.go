package analyzer

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/parse"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// shellByName returns the shell that a file's name calls for, or "".
func shellByName(name, source string) string {
	dir, base := path.Split(strings.ToLower(filepath.ToSlash(name)))
	switch extension := strings.TrimPrefix(path.Ext(base), "."); {
	case extension == "sh":
		return anyShell
	case isShell(extension):
		return extension
	case extension == "ebuild" || extension == "eclass" || base == "pkgbuild":
		return "bash"
	case extension == "zsh-theme":
		return "zsh"
	case base == "apkbuild" || (path.Base(dir) == ".husky" && isGitHook(base)):
		return "sh"
	}
	return startUpShell(dir, base, source)
}

func isGitHook(name string) bool {
	when, _, _ := strings.Cut(name, "-")
	return !strings.Contains(name, ".") && wordlist.Has("pre post prepare commit applypatch update push reference sendemail proc", when)
}

// startUpShell knows a start-up file, also under the names that it has in a repository of dotfiles or in /etc:
// .bashrc, bashrc, dot_bashrc, bash.bashrc, .bashrc.local.
func startUpShell(dir, base, source string) string {
	if extension := path.Ext(base); extension != base && wordlist.Has(".local .symlink", extension) {
		base = strings.TrimSuffix(base, extension)
	}
	name := strings.TrimLeft(base, "._")
	for _, prefix := range [...]string{"private_", "readonly_", "executable_", "dot_", "dot-", "dot."} {
		name = strings.TrimPrefix(name, prefix)
	}
	switch last := name[strings.LastIndexByte(name, '.')+1:]; {
	case wordlist.Has("bashrc bash_profile bash_login bash_logout bash_aliases bash_functions bash_exports bash_prompt envrc direnvrc", last):
		return "bash"
	case wordlist.Has("zshrc zshenv zprofile zlogin zlogout", last):
		return "zsh"
	case wordlist.Has("kshrc mkshrc", last):
		return "ksh"
	case wordlist.Has("shrc xprofile xinitrc xsessionrc", name):
		return "sh"
	case name == "profile" && (name != base || path.Base(dir) == "etc" || strings.Contains("\n"+source, "\nexport ")):
		return anyShell // many files that are no script have this bare name, and bash and zsh read the script too
	default:
		return ""
	}
}

// modeLines is how many lines at the start of a file Vim looks at.
const modeLines = 5

// shellByModeLine returns the shell that a comment names for Emacs or Vim, or "".
func shellByModeLine(source string) string {
	rest := strings.TrimPrefix(source, parse.ByteOrderMark)
	for range modeLines {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "#")
		if !isComment {
			continue
		}
		comment = strings.ToLower(comment)
		switch mode := cmp.Or(emacsMode(comment), vimFileType(comment)); {
		case wordlist.Has("sh shell-script bash-ts", mode): // the editors' names for every shell
			return anyShell
		case isShell(mode):
			return mode
		}
	}
	return ""
}

// emacsMode reads `-*- sh -*-` and `-*- mode: sh; sh-shell: zsh -*-`.
func emacsMode(comment string) string {
	_, rest, _ := strings.Cut(comment, "-*-")
	settings, _, closed := strings.Cut(rest, "-*-")
	if !closed {
		return ""
	}
	mode := strings.TrimSpace(settings)
	for setting := range strings.SplitSeq(settings, ";") {
		switch key, value, _ := strings.Cut(setting, ":"); strings.TrimSpace(key) {
		case "sh-shell":
			return strings.Trim(value, ` "`)
		case "mode":
			mode = strings.TrimSpace(value)
		}
	}
	return mode
}

// vimFileType reads `vim: ft=sh` and `vi: set filetype=zsh :`.
func vimFileType(comment string) string {
	isModeLine := false
	for word := range strings.FieldsSeq(comment) {
		editor, _, hasColon := strings.Cut(word, ":")
		if isModeLine = isModeLine || (hasColon && wordlist.Has("vi vim ex", editor)); !isModeLine {
			continue
		}
		for setting := range strings.SplitSeq(word, ":") {
			if key, value, _ := strings.Cut(setting, "="); key == "ft" || key == "filetype" {
				return value
			}
		}
	}
	return ""
}
