package scenario

import "strings"

// Tools are an agent's names for its tools and their arguments.
type Tools struct {
	Shell, Command, Workdir string
	Write, Edit, Read       string
	Path, Content, Old, New string
	// EditList is the argument that holds a list of edits, where Edit takes several.
	EditList string
	// Patch is a free-form tool that takes the place of Write and Edit.
	Patch string
}

// Spell returns the tool and the input by which the agent is asked for a call.
func (t Tools) Spell(c Call) (tool string, input any) {
	switch {
	case c.Tool != "":
		return c.Tool, c.Input
	case c.Shell != "" && c.Workdir != "":
		return t.Shell, map[string]any{t.Command: c.Shell, t.Workdir: c.Workdir}
	case c.Shell != "":
		return t.Shell, map[string]any{t.Command: c.Shell}
	case c.Read != "":
		return t.Read, map[string]any{t.Path: c.Read}
	case t.Patch != "":
		return t.Patch, patch(c)
	case c.Write != "":
		return t.Write, map[string]any{t.Path: c.Write, t.Content: c.New}
	case t.EditList != "":
		return t.Edit, map[string]any{t.Path: c.Edit, t.EditList: []any{map[string]any{t.Old: c.Old, t.New: c.New}}}
	default:
		return t.Edit, map[string]any{t.Path: c.Edit, t.Old: c.Old, t.New: c.New}
	}
}

func patch(c Call) string {
	section := "*** Add File: " + c.Write + "\n"
	if c.Edit != "" {
		section = "*** Update File: " + c.Edit + "\n@@\n" + prefixed("-", c.Old)
	}
	return "*** Begin Patch\n" + section + prefixed("+", c.New) + "*** End Patch\n"
}

func prefixed(mark, text string) string {
	return mark + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+mark) + "\n"
}
