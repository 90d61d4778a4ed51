package interp

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

func optionNamed(name string) options {
	switch strings.ToLower(strings.ReplaceAll(name, "_", "")) {
	case "errexit":
		return errexit
	case "nounset":
		return nounset
	case "noglob":
		return noglob
	case "pipefail":
		return pipefail
	case "noclobber":
		return noclobber
	case "xtrace":
		return xtrace
	case "allexport":
		return allexport
	case "dotglob", "globdots":
		return dotglob
	case "nullglob":
		return nullglob
	case "nocaseglob":
		return nocaseglob
	case "lastpipe":
		return lastpipe
	case "execfail":
		return execfail
	case "nocasematch":
		return nocasematch
	case "inheriterrexit", "posix":
		return inheritErrexit
	default:
		return 0
	}
}

func (in *interp) switchNamed(name string, on bool) {
	in.switchOption(optionNamed(name), on)
	switch {
	case !catalog.IsSettingOption(name):
	case on:
		in.noteSetting(name, value.Of("on"))
	default:
		in.noteSetting(name, value.Of("off"))
	}
}

func (in *interp) switchOption(option options, on bool) {
	switch {
	case on && in.st.opts&option != option:
		in.edit().opts |= option
	case !on && in.st.opts&option != 0:
		in.edit().opts &^= option
	}
}

func (in *interp) setLetters(letters string, on bool) {
	for i, option := range [...]options{errexit, nounset, noglob, noclobber, allexport, xtrace} {
		if strings.IndexByte(letters, "eufCax"[i]) >= 0 {
			in.switchOption(option, on)
		}
	}
}

func (in *interp) setOptions(args []value.Field) outcome {
	if len(args) == 0 {
		in.print(in.wholeEnvironment(listingForm{unexported: true}))
	}
	for len(args) > 0 {
		text := args[0].Prefix()
		if args[0].Is("--") || args[0].Is("-") {
			in.bind(params, splitListOf(args[1:]))
			break
		}
		if !strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "+") {
			in.bind(params, splitListOf(args))
			break
		}
		on := text[0] == '-'
		in.setLetters(text[1:], on)
		if args = args[1:]; strings.Contains(text, "o") && len(args) > 0 {
			in.switchNamed(args[0].String(), on)
			args = args[1:]
		}
	}
	return in.succeeds()
}

// splitListOf is listOf where an unquoted unknown is there to be split.
func splitListOf(fields []value.Field) *variable {
	opened := make([]value.Field, len(fields))
	for i, field := range fields {
		opened[i] = field
		if hasSplittableHole(field.Word) {
			opened[i].Word = field.WithFlags(value.List)
		}
	}
	return listOf(opened)
}

func (in *interp) shopt(builtin string, args []value.Field) outcome {
	on, sets := builtin == "setopt", builtin != "shopt"
	for _, arg := range args {
		if letters, ok := strings.CutPrefix(arg.Prefix(), "-"); ok {
			on = on || strings.Contains(letters, "s")
			sets = sets || strings.ContainsAny(letters, "su")
		} else if sets {
			in.switchNamed(arg.String(), on)
		}
	}
	if !sets {
		return in.either()
	}
	return in.succeeds()
}
