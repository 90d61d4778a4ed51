package permission

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
)

// Copilot reads the rules of Copilot CLI. As a server it gets them from its client.
func Copilot(p Place, mayApprove bool) Set {
	allowsAll := p.Arguments.Has("--yolo --allow-all --allow-all-tools") || os.Getenv("COPILOT_ALLOW_ALL") != ""
	s := Set{rewrites: true, prompts: true, askOverrides: true, hasOwnCheck: namesOtherFolders}
	s.promptsForUs = !p.Arguments.Has("--yolo --allow-all --allow-all-paths")
	if allowsAll {
		s.addCommands(analyzer.Allow, "*")
	}
	if mayApprove {
		s.approval = overrides
	}
	s.isPartial = p.Arguments == nil || p.Arguments.Has("--acp --server --headless")
	add := func(verdict analyzer.Verdict, lists []string) {
		for _, e := range entriesOf(lists...) {
			switch tool := strings.ToLower(e.tool); {
			case tool == "shell" || tool == "bash":
				pattern := starred(e.pattern)
				if verdict != analyzer.Allow || strings.HasPrefix(pattern, "./") {
					pattern = strings.TrimSuffix(pattern, " *") + " *"
				}
				s.addCommands(verdict, pattern)
			case tool == "write" || tool == "edit" || tool == "read":
				s.addFiles(verdict, e.pattern, tool != "read")
			case verdict != analyzer.Allow && (tool == "url" || tool == "domain"):
				s.addAddresses(e.pattern)
			}
		}
	}
	add(analyzer.Deny, p.Arguments.Lists("--deny-tool"))
	add(analyzer.Allow, p.Arguments.Lists("--allow-tool"))
	s.addAddresses(p.Arguments.Lists("--deny-url")...)
	files := slices.Concat(p.upwards(".github/copilot/settings.json"), p.upwards(".github/copilot/settings.local.json"))
	system := filepath.Join(systemFolder("github-copilot", "GitHubCopilot"), "managed-settings.json")
	for _, file := range append(files, system, filepath.Join(p.Folder, "settings.json"), filepath.Join(p.Folder, "config.json")) {
		settings := settingsOf[struct {
			claudeSettings
			DeniedUrls []string
			OlderName  []string `json:"denied_urls"`
		}](&s, s.read(file))
		add(analyzer.Deny, slices.Concat(settings.Permissions.Deny, settings.Permissions.Ask))
		s.addAddresses(slices.Concat(settings.DeniedUrls, settings.OlderName)...)
	}
	return s
}

// namesOtherFolders reports whether Copilot CLI may ask for a path or an address, which an approval would pass as well.
func namesOtherFolders(c Command) bool {
	return slices.ContainsFunc(strings.FieldsFunc(c.Source, isShellMark), func(word string) bool {
		return strings.HasPrefix(word, "/") || strings.HasPrefix(word, "~") || strings.Contains(word, "://") ||
			slices.Contains(strings.Split(word, "/"), "..")
	})
}

// addAddresses denies the commands that hold the host of a URL, or any URL for an empty one.
func (s *Set) addAddresses(lists ...string) {
	for _, list := range lists {
		for address := range strings.SplitSeq(list, ",") {
			if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
				address = rest
			}
			name, _, _ := strings.Cut(strings.TrimLeft(address, "*. "), "/")
			s.addExpression(analyzer.Deny, "(?i)"+regexp.QuoteMeta(cmp.Or(name, "://")))
		}
	}
}
