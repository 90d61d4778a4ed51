package hook

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/host/state"
)

// actionOf returns what one of the agents' own tools does to files; "" if it is no such tool.
func actionOf(name toolName, input Object) guard.FileAction {
	// These have a command that says what they do.
	if name.endsIn("str_replace_editor str_replace_based_edit_tool file_editor text_editor fs_write") || name == "write" {
		if action := actionOf(nameOf(input.Text("command")), nil); action != "" && (action == guard.Edits || !name.is("write fs_write")) {
			return action
		}
	}
	switch {
	case name.is("read read_file read_files read_many_files read_multiple_files view notebook_read fs_read"):
		return guard.Reads
	case name.is("write write_file write_to_file create create_file fs_write") && input.Text("mode") != "append":
		return guard.Writes
	case name.is("edit editor multi_edit multiedit notebook_edit edit_notebook_file replace str_replace insert append undo_edit fs_append " +
		"write_file replace_in_file replace_string_in_file multi_replace_string_in_file insert_edit_into_file"):
		return guard.Edits
	case name.is("delete delete_file"):
		return guard.Deletes
	default:
		return ""
	}
}

// readServerFileTool reads the file tools of common MCP servers.
func readServerFileTool(call *guard.Call, input Object) error {
	// These say that the file lies with a service.
	elsewhere := []string{"repo", "repository", "project_id", "bucket", "sandbox_id", "sandboxId", "drive_id", "driveId"}
	if slices.ContainsFunc(elsewhere, input.has) || input.isOn("isUrl") || nameOf(call.Tool).isOfService() {
		return ErrNotJudged
	}
	var action guard.FileAction
	from, to := input.Text("source"), input.Text("destination")
	switch name := nameOf(call.Tool); {
	case name.endsIn("move_file") && from != "" && to != "":
		call.FileTool, call.Readings = true, []string{guard.FileAction(guard.Moves.On(from)).On(to)}
		return nil
	case serverSearch(name, input) != nil:
		folder := cmp.Or(input.Text("path", "relative_path", "directoryToSearch"), ".")
		search := guard.StandIn(serverSearch(name, input)...)
		call.FileTool, call.Readings = true, []string{search.On(filepath.ToSlash(folder))}
		return nil
	case name.endsIn("read_file read_files read_text_file read_media_file read_multiple_files get_file_text_by_path"):
		action = guard.Reads
	case name.endsIn("write_file create_text_file create_new_file create_new_file_with_text replace_file_text_by_path") &&
		input.Text("mode") != "append", name == "download":
		action = guard.Writes
	case name.endsIn("write_file edit_file edit_block file_write_or_edit replace_content replace_text_in_file " +
		"replace_specific_text reformat_file rename_refactoring write_pdf replace_lines delete_lines insert_at_line replace_regex " +
		"replace_in_files replace_symbol_body insert_after_symbol insert_before_symbol rename_symbol safe_delete_symbol"):
		action = guard.Edits
	case name.endsIn("delete_file delete_directory"):
		action = guard.Deletes
	}
	if action == "" || len(filesIn(input)) == 0 {
		return ErrNotJudged
	}
	return readFileTool(call, action, input)
}

// serverSearch returns the call of rg, without its folder, that shows the same lines as a server's tool; nil for any other tool.
func serverSearch(name toolName, input Object) []string {
	words := []string{"rg"}
	var pattern string
	var globs []string
	switch {
	case name.endsIn("search_for_pattern"): // Serena's, whose dot matches the end of a line too
		pattern, globs = input.Text("substring_pattern"), []string{input.Text("paths_include_glob")}
		words = append(words, "--hidden", "-U", "--multiline-dotall")
		if excluded := input.Text("paths_exclude_glob"); excluded != "" {
			globs = append(globs, "!"+excluded)
		}
	case name.endsIn("start_search") && input.Text("searchType") == "content", name.endsIn("search_code") && input.has("path"):
		pattern, globs = input.Text("pattern"), strings.Split(input.Text("filePattern"), "|")
		if input.isOn("includeHidden") {
			words = append(words, "--hidden")
		}
		if !input.has("ignoreCase") || input.isOn("ignoreCase") {
			words = append(words, "-i")
		}
		if !input.has("contextLines") {
			words = append(words, "-C", "5")
		}
	case name.endsIn("search_in_files_by_text search_in_files_by_regex"):
		pattern, globs = input.Text("searchText", "regexPattern"), []string{input.Text("fileMask")}
		words = append(words, "--hidden", "-i")
	}
	if pattern == "" {
		return nil
	}
	if input.isOn("literalSearch") || input.has("searchText") {
		words = append(words, "-F")
	}
	for _, side := range [][2]string{{"context_lines_before", "-B"}, {"context_lines_after", "-A"}, {"contextLines", "-C"}} {
		if count, isGiven := wordOf(input[side[0]]); isGiven {
			words = append(words, side[1], count)
		}
	}
	for _, glob := range globs {
		if glob != "" {
			words = append(words, "-g", glob)
		}
	}
	return append(words, "-e", pattern)
}

// filesIn returns the files that a tool's input names, alone or in lists.
func filesIn(input Object) (files []string) {
	for _, name := range []string{"paths", "include", "file_paths", "filePaths", "files", "operations", "replacements"} {
		for _, item := range input.list(name) {
			if file := textOf(item); file != "" {
				files = append(files, file)
			} else if part := objectOf(item); part.Text("mode") != "Directory" {
				files = append(files, fileIn(part)...)
			}
		}
	}
	return append(files, fileIn(input)...)
}

func fileIn(input Object) []string {
	file := input.Text("file_path", "filePath", "path", "absolute_path", "notebook_path", "target_file", "targetFile",
		"relative_path", "pathInProject")
	if file == "" {
		return nil
	}
	return []string{file}
}

func readFileTool(call *guard.Call, action guard.FileAction, input Object) error {
	files := slices.Compact(filesIn(input))
	if len(files) == 0 && action == guard.Reads && input.has("operations") { // they only list folders, or show images
		return ErrNotJudged
	}
	if len(files) == 0 {
		return fmt.Errorf("the input of %s names no file", call.Tool)
	}
	for i, file := range files {
		files[i] = action.On(filepath.ToSlash(strings.TrimPrefix(file, "file://")))
	}
	if call.FileTool = true; action != guard.Reads {
		call.Content = contentOf(input)
	}
	call.Readings = []string{strings.Join(files, "\n")}
	return nil
}

func readPatch(call *guard.Call, patch string) error {
	call.FileTool, call.Readings, call.Content = true, []string{guard.Patch(patch)}, state.Digest(patch)
	if !strings.Contains(patch, " File:") {
		return errors.New("the patch names no file")
	}
	return nil
}
