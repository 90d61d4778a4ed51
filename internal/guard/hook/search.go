package hook

import (
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/internal/guard"
)

func isSearchTool(name toolName, input Object) bool {
	return name.is("grep rg grep_search search_file_content search_codebase") || name == "search_files" && input.has("regex")
}

// withSearchDefault writes out what one agent's search tool takes for an option that is not given.
func withSearchDefault(payload Object, option string, value json.RawMessage) Object {
	for _, field := range inputFields {
		if input := payload.Object(field); input != nil && !input.has(option) && isSearchTool(nameOf(toolOf(payload)), input) {
			return payload.with(field, encoded(input.with(option, value)))
		}
	}
	return payload
}

// readSearchTool spells a search as the call of rg that the agents make for it.
func readSearchTool(call *guard.Call, input Object) error {
	if listsOnlyNames(call, input) {
		return ErrNotJudged
	}
	paths := filesIn(input.with("include", nil)) // that is a glob here
	if len(paths) == 0 {
		paths = []string{"."}
	}
	search := guard.StandIn(searchOptions(call, input)...)
	for i, path := range paths {
		paths[i] = search.On(filepath.ToSlash(path))
	}
	call.FileTool, call.Readings = true, []string{strings.Join(paths, "\n")}
	return nil
}

// listsOnlyNames knows that Claude Code's Grep does so unless it is told otherwise.
func listsOnlyNames(call *guard.Call, input Object) bool {
	mode := input.Text("output_mode")
	onlyNames, _ := Field[bool](input, "names_only")
	return onlyNames || mode == "count" || mode == "files_with_matches" || mode == "file_paths" ||
		mode == "" && call.Tool == "Grep" && len(call.Roots) == 0
}

func searchOptions(call *guard.Call, input Object) []string {
	words := []string{"rg", "--hidden"}
	// Gemini CLI ignores case unless told not to, and adds the lines around a lone match by itself.
	isGemini := strings.Contains(call.Tool, "_") && input.has("pattern")
	if input.isOn("-i", "ignoreCase", "case_insensitive") || strings.Contains(call.Tool, "_") && !input.isOn("case_sensitive") {
		words = append(words, "-i")
	}
	for _, flag := range [...][2]string{
		{"fixed_strings fixed_string literal literal_text", "-F"}, {"multiline", "-U"}, {"no_ignore includeIgnoredFiles", "--no-ignore"},
	} {
		if input.isOn(strings.Fields(flag[0])...) {
			words = append(words, flag[1])
		}
	}
	hasContext := false
	for _, side := range [][]string{{"-A", "after", "context_after"}, {"-B", "before", "context_before"}, {"-C", "context"}} {
		if count, given := Field[float64](input, side...); given {
			words, hasContext = append(words, side[0], strconv.Itoa(int(count))), true
		} else if text := input.Text(side...); text != "" {
			words, hasContext = append(words, side[0], text), true
		}
	}
	if isGemini && !hasContext {
		words = append(words, "-C", "50")
	}
	globs, _ := Field[[]string](input, "include")
	written := input.Text("glob", "include", "include_pattern", "includePattern", "glob_pattern", "file_pattern")
	for _, group := range append(globs, strings.Fields(written)...) {
		if strings.Contains(group, "{") {
			words = append(words, "-g", group)
			continue
		}
		for glob := range strings.SplitSeq(group, ",") {
			words = append(words, "-g", glob)
		}
	}
	if kind := input.Text("type"); kind != "" {
		words = append(words, "-t", kind)
	}
	for _, query := range input.list("queries") {
		words = append(words, "-e", textOf(query))
	}
	if !input.has("queries") {
		words = append(words, "-e", input.Text("pattern", "query", "regex"))
	}
	return words
}
