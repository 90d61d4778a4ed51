package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// readNamed reads a call as the policies describe its tool. err is what has come of reading it without them.
// A description takes the place of that reading only if every policy holds it, so that an untrusted file can only add one.
func (h *Hook) readNamed(call *guard.Call, payload Object, err error) error {
	if call.OtherInput == nil || err != nil && !errors.Is(err, ErrNotJudged) {
		return err
	}
	start := &guard.Call{Cwd: cmp.Or(newCall(payload).Cwd, call.Project), Project: call.Project}
	policies, broken := h.Guard.Policies(start)
	var readings []string
	replaces := false
	for _, tool := range namedIn(policies, call.Tool) {
		isEverywhere := !slices.ContainsFunc(policies, func(p config.Policy) bool { return !slices.Contains(p.Tools, tool) })
		scripts := describedIn(fieldAt(call.OtherInput, tool.Command))
		if scripts == nil {
			if err != nil && !strings.Contains(tool.Name, "*") {
				err = fmt.Errorf("the input of %s has no command in %q, where a policy expects it", call.Tool, tool.Command)
			}
			continue
		}
		for _, script := range scripts {
			if dir := textOf(fieldAt(call.OtherInput, tool.Cwd)); dir != "" {
				script = inFolder(folderIn(start.Cwd, dir), script)
			}
			readings = append(readings, script)
		}
		replaces = replaces || isEverywhere
	}
	switch {
	case len(readings) == 0 && err != nil && broken != nil: // it may be the one that names the tool
		return fmt.Errorf("the policy is broken: %w", broken)
	case len(readings) == 0:
		return err
	case replaces || err != nil:
		call.Readings, call.Cwd, call.CwdIsChosen, call.CwdIsGuessed = readings, start.Cwd, false, true
	default:
		call.Readings = append(call.Readings, readings...)
	}
	call.IsRetold, call.FileTool, call.MayNotBeShell = true, false, false
	return nil
}

// describedIn returns the readings of a field that a policy names. A list of lists of words is several commands.
func describedIn(value json.RawMessage) []string {
	if readings := readingsOf(value, wordsOrCommands); readings != nil {
		return readings
	}
	var scripts, alternatives []string
	for _, item := range listOf(value) {
		readings := readingsOf(item, mostlyWords)
		if readings == nil {
			return nil
		}
		scripts, alternatives = append(scripts, readings[0]), append(alternatives, readings[1:]...)
	}
	if scripts == nil {
		return nil
	}
	return append(inOneShellOrApart(scripts), alternatives...)
}

// namedIn returns each description of a tool once.
func namedIn(policies []config.Policy, tool string) (named []config.Tool) {
	short := func(name string) string { return strings.TrimPrefix(string(nameOf(name)), "mcp_") }
	for _, policy := range policies {
		for _, described := range policy.Tools {
			matches, _ := path.Match(short(described.Name), short(tool)) // a name keeps no special character but the star
			// Some agents leave the server's name out.
			if at := strings.LastIndex(described.Name, "__"); at >= 0 && short(described.Name[at:]) == short(tool) {
				matches = true
			}
			if matches && !slices.Contains(named, described) {
				named = append(named, described)
			}
		}
	}
	return named
}

// fieldAt follows names with dots between them.
func fieldAt(input Object, names string) json.RawMessage {
	if outer, inner, isNested := strings.Cut(names, "."); isNested && !input.has(names) {
		return fieldAt(input.Object(outer), inner)
	}
	return input[names]
}
