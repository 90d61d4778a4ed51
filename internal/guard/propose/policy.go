package propose

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// Policy returns the text of a project's file. A setting for which the survey has found nothing is there as a comment.
func (s *Survey) Policy() string {
	var text strings.Builder
	text.WriteString("# What coding agents may do in this project, beyond bashrisk's defaults.\nversion = 1\n")
	section := func(comment, table, key string, values []string, example string) {
		off := ""
		if len(values) == 0 {
			off, values = "# ", []string{example}
		}
		if fmt.Fprintf(&text, "\n# %s\n", comment); table != "" {
			fmt.Fprintf(&text, "%s[%s]\n", off, table)
		}
		quoted := make([]string, len(values))
		for i, value := range values {
			quoted[i] = strconv.Quote(value)
		}
		fmt.Fprintf(&text, "%s%s = [%s]\n", off, key, strings.Join(quoted, ", "))
	}
	section("A change to these clusters, profiles, stacks and hosts asks, and a destruction there is denied.",
		"", "production", s.Production, "*-prod")
	section("A push to these is denied, so an agent's work goes through a branch of its own.", "branches", "protected", s.Branches, "main")
	var paths, kinds []string
	for _, kind := range []struct {
		name    string
		folders []string
	}{{"migrations that may have run", s.Migrations}, {"data that may have no other copy", s.Data}} {
		for _, folder := range kind.folders {
			paths = append(paths, globOf(folder))
		}
		if len(kind.folders) > 0 {
			kinds = append(kinds, kind.name)
		}
	}
	if len(paths) == 0 {
		section("A change to these is denied.", "paths", "protected", nil, "migrations")
	} else {
		section("These hold "+strings.Join(kinds, ", and ")+".", "paths", "protected", paths, "")
		text.WriteString("\n# A change there asks, so that you can let a new file in. Without this, it is denied.\n" +
			"[rules]\n" + config.ProtectedPath + " = \"ask\"\n")
	}
	section("These ask, whatever they turn out to run.", "commands", "ask", s.Deployments, "make deploy")
	return text.String()
}

// globOf keeps a folder's name from being taken for a glob or for the home.
func globOf(folder string) string {
	if strings.HasPrefix(folder, "~") || strings.HasPrefix(folder, "$") {
		folder = "./" + folder
	}
	return config.QuoteGlob(folder)
}
