package analyzer_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
)

func TestSyntaxErrors(t *testing.T) {
	const wipe, broken = "wipe-vital", "syntax-error"
	for name, c := range map[string]struct {
		script string
		want   []string
	}{
		"lines before an error":  {"rm -rf ~\nif then\n", []string{wipe, broken}},
		"lines after an error":   {"echo a(b)\nrm -rf ~\n", []string{broken, wipe}},
		"the rest of a function": {"f() {\n  echo a(b)\n  rm -rf ~\n}\nf\n", []string{broken, wipe}},
		"a missing quote":        {"echo \"a\necho \"b c\"\nrm -rf \"/etc\"\n", []string{broken, wipe}},
		"before a final exit":    {"echo a(b)\nexit 0\n", []string{broken}},
		"text after exec":        {"exec perl -x \"$0\"\nsub f { (@_) ) }\n", nil},
		"text after every exit":  {"if a; then exit; else exit 1; fi\nsub f { (@_) ) }\n", nil},
		"an error, then text":    {"echo a(b)\nexit\nsub f { (@_) ) }\n", []string{broken}},
		"zsh in a dead branch":   {"if [ -n \"$ZSH_VERSION\" ]; then echo ${=a} ${(k)b}; fi\n", nil},
	} {
		if got := ids(checker.Lint("a", "#!/bin/bash\n"+c.script)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestSyntaxErrorsAreCapped(t *testing.T) {
	for count, end := range map[int]string{12: "; 2 more after this", 500: "; the rest of the file was not analyzed"} {
		findings := checker.Lint("a.bash", strings.Repeat("echo a(b)\n", count)).Findings
		if len(findings) != 10 || !strings.HasSuffix(findings[9].Message, end) {
			t.Errorf("%d errors: got %v", count, findings)
		}
	}
}

func TestZshThatCannotBeReadIsANote(t *testing.T) {
	const script = "for a b in 1 2; do :; done\n[[ -prefix - ]] && a\nrm -rf ~\n"
	for name, want := range map[string]analyzer.Severity{"a.zsh": analyzer.Info, "a.sh": analyzer.Info, "a.bash": analyzer.Error} {
		result := checker.Lint(name, script)
		if first := result.Findings[0]; first.Rule.ID != "syntax-error" || first.Severity != want || !reports(result, "wipe-vital") {
			t.Errorf("%s: got %v", name, result.Findings)
		}
	}
}

func TestACommandIsNotReadPastItsError(t *testing.T) {
	result := check("echo a(b)\nrm -rf ~")
	if result.Verdict != analyzer.Ask || result.Complete || !slices.Equal(ids(result), []string{"syntax-error"}) {
		t.Errorf("got %v, %v", result.Verdict, ids(result))
	}
}

func TestCodeThatBashReadsLateIsJudged(t *testing.T) {
	for source, want := range map[string]analyzer.Verdict{
		"echo ${a b $(rm -rf ~)}":                 analyzer.Deny,
		"echo $(( 1 2 $(rm -rf ~) ))":             analyzer.Deny,
		"echo `: ${a b}; rm -rf ~`":               analyzer.Deny,
		"echo `rm -rf ~\n)`":                      analyzer.Ask,
		"rm -rf ${a b}":                           analyzer.Ask,
		"cat <<E\n$(rm -rf ~\nE":                  analyzer.Ask,
		"declare -A a; echo \"${a[b:c]}\" # fine": analyzer.Allow,
	} {
		if got := check(source).Verdict; got != want {
			t.Errorf("%s: got %v, want %v", source, got, want)
		}
	}
}

// dialectSeenIn tells the dialects apart by what they make of a script.
func dialectSeenIn(name, head string) string {
	switch {
	case !analyzer.IsScript(name, head):
		return ""
	case !reports(checker.Lint(name, head+"\na='b /etc'; rm -rf $a\n"), "wipe-vital"):
		return "zsh" // it does not split words
	case reports(checker.Lint(name, head+"\nrm -rf \"$(echo '\\0057etc')\"\n"), "wipe-vital"):
		return "sh" // its echo reads escapes
	default:
		return "bash"
	}
}

func TestScriptsKnownByName(t *testing.T) {
	for want, names := range map[string]string{
		"bash": `.bashrc home/.bash_profile .bash_aliases .bash_logout bashrc dot_bashrc private_dot_bashrc etc/bash.bashrc .bashrc.local
			bash/bashrc.symlink .envrc .envrc.local PKGBUILD a-1.ebuild a.eclass .profile dot_profile etc/profile .kshrc`,
		"zsh": `.zshrc .ZSHRC zshrc .zprofile .zshenv dot-zlogin a.zsh-theme`,
		"sh":  `APKBUILD .husky/pre-commit a/.husky/commit-msg .xinitrc`,
		"": `.bash_history bashrc.md .bashrc.swp profile firefox.profile .husky/_/pre-commit .husky/.gitignore
			.husky/pre-commit.js .env .local`,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := dialectSeenIn(name, ""); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestScriptsKnownByTheirFirstLines(t *testing.T) {
	for _, c := range []struct{ name, head, want string }{
		{"a", "# a(1) completion   -*- shell-script -*-", "bash"},
		{"a", "\uFEFF# -*- Mode: sh; sh-shell: zsh; -*-\r", "zsh"},
		{"a.inc", "\n# vim: set ts=2 ft=sh :", "bash"},
		{"a", "# vi:filetype=zsh:sw=2", "zsh"},
		{"a.sh", "# vim: ft=zsh", "zsh"},
		{"a.zsh", "# vim: ft=sh", "zsh"},
		{"profile", "export A=b", "bash"},
		{".bashrc", "#!/bin/zsh", "zsh"},
		{".husky/pre-commit", "#!/usr/bin/env node", ""},
		{"a", "# -*- mode: python -*-", ""},
		{"a", "# use ft=sh here", ""},
		{"a", "Write vim: ft=sh at the top.", ""},
		{"a", "\n\n\n\n\n# vim: ft=sh", ""},
		{"", "# vim: ft=sh", ""},
	} {
		if got := dialectSeenIn(c.name, c.head); got != c.want {
			t.Errorf("%s, %q: got %q, want %q", c.name, c.head, got, c.want)
		}
	}
}
