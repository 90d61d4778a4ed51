package hook

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/decode"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/permission"
	"github.com/bashrisk/bashrisk/internal/host"
)

// AddedFolders says how folders are added to an agent, which its payloads do not tell.
type AddedFolders struct {
	// Option adds one on its command line. With TakesMany, so do the words after that, up to the next option.
	Option    string
	TakesMany bool
	// Table and Key name the list of them in its settings; empty if there is none.
	Table, Key string
}

// addFolders tells a call of those that the user has added, and of those that the project would like to.
func (s *Setup) addFolders(call *guard.Call) {
	if s == nil || s.Added.Option == "" {
		return
	}
	project := projectOf(call)
	call.Roots = append(call.Roots, from(project, s.Added.inArguments(host.Caller(s.Program).Arguments))...)
	if s.Added.Key == "" {
		return
	}
	for _, name := range append([]string{s.UserFile}, s.AlsoUser...) {
		call.Roots = append(call.Roots, from(project, s.Added.inFile(filepath.Join(s.Folder(), name)))...)
	}
	for _, name := range append([]string{s.ProjectFile}, s.AlsoProject...) {
		call.Proposed = append(call.Proposed, from(project, s.Added.inFile(filepath.Join(project, name)))...)
	}
}

// projectOf returns the folder whose settings an agent reads for a call.
func projectOf(call *guard.Call) string {
	if root, found := host.RepositoryRoot(call.Cwd); found && call.Project == "" {
		return root
	}
	return cmp.Or(call.Project, call.Cwd)
}

func (a AddedFolders) inArguments(argv host.Arguments) []string {
	lists := argv.Values(a.Option)
	if a.TakesMany {
		lists = argv.Lists(a.Option)
	}
	return strings.FieldsFunc(strings.Join(lists, ","), func(r rune) bool { return r == ',' })
}

// inFile returns none if the file cannot be read, and those folders then count as outside the workspace.
func (a AddedFolders) inFile(file string) (folders []string) {
	const maxSettings = 4 << 20
	text, err := textfile.ReadPlain(file, maxSettings)
	if err != nil || !bytes.Contains(text, []byte(a.Key)) {
		return nil
	}
	var settings map[string]any
	if filepath.Ext(file) == ".toml" {
		err = decode.TOML(text, &settings)
	} else {
		err = decode.JSONC(text, &settings)
	}
	table, _ := settings[a.Table].(map[string]any)
	list, _ := table[a.Key].([]any)
	for _, item := range list {
		if folder, isText := item.(string); isText && err == nil {
			folders = append(folders, folder)
		}
	}
	return folders
}

// from makes folders absolute.
func from(project string, folders []string) (absolute []string) {
	for _, folder := range folders {
		if dir := host.Absolute(project, folder); folder != "" && filepath.IsAbs(dir) {
			absolute = append(absolute, dir)
		}
	}
	return absolute
}

// place returns where and how an agent runs a call.
func (s *Setup) place(call *guard.Call) permission.Place {
	return permission.Place{Folder: s.Folder(), Project: projectOf(call), Arguments: host.Caller(s.Program).Arguments}
}
