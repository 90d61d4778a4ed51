package hook

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/guard"
	"github.com/bashrisk/bashrisk/internal/guard/codemode"
)

// callsTools tells JavaScript from the input of a shell tool that has the same name.
func callsTools(code string) bool {
	calls, _ := codemode.Calls(code)
	return len(calls) > 0 || strings.Contains(code, "tools") && wordlist.AnyIn("exec_command apply_patch tools[", code)
}

// readJavaScript reads the calls of tools in some code. No hook will see them when they run, so each has to be spelled out.
func readJavaScript(call *guard.Call, code string) error {
	calls, areAll := codemode.Calls(code)
	if len(calls) == 0 || !areAll {
		return errors.New("the JavaScript does not spell out which tool it calls")
	}
	var parts []guard.Call
	for _, made := range calls {
		if part, err := readScripted(made, call.Cwd); err == nil {
			parts = append(parts, part)
		} else if !errors.Is(err, ErrNotJudged) {
			return fmt.Errorf("the JavaScript does not spell out what it gives to %s: %w", made.Tool, err)
		}
	}
	if len(parts) == 0 {
		return ErrNotJudged
	}
	var scripts, others []string
	for _, part := range parts {
		scripts, others = append(scripts, part.Readings[0]), append(others, part.Readings[1:]...)
	}
	call.Readings, call.IsRetold = append(inOneShellOrApart(scripts), others...), true
	call.MayNotBeShell = !slices.ContainsFunc(parts, func(part guard.Call) bool { return !part.MayNotBeShell })
	return nil
}

// computed takes the place of each value that the code does not spell out. Where it turns up shows what the value is for.
const computed = "bashrisk_computed_value"

// readScripted reads one call of some JavaScript, with its folder in its readings.
func readScripted(made codemode.Call, cwd string) (guard.Call, error) {
	input := Object(maps.Clone(made.Input))
	for _, name := range made.Computed {
		input[name] = encoded(computed)
	}
	part := guard.Call{Tool: made.Tool, Cwd: cwd}
	err := ReadTool(&part, input, made.Bare)
	switch {
	case made.IsOpen && (err == nil || nameOf(made.Tool).runs()),
		slices.ContainsFunc(part.Readings, func(reading string) bool { return strings.Contains(reading, computed) }):
		return part, errors.New("a part of it is computed")
	case err != nil || part.Cwd == cwd:
		return part, err
	}
	for i, reading := range part.Readings {
		if strings.Contains(part.Cwd, computed) {
			part.Readings[i] = "(read -r workdir; cd -- \"${workdir:?}\" || exit\n" + reading + "\n)"
		} else {
			part.Readings[i] = "(" + inFolder(part.Cwd, reading) + "\n)"
		}
	}
	return part, nil
}
