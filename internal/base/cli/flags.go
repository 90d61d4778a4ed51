package cli

import (
	"flag"
	"fmt"
	"strconv"
	"strings"
)

func isHelp(arg string) bool { return arg == "-h" || arg == "--help" }

func isSwitch(f *flag.Flag) bool {
	value, ok := f.Value.(interface{ IsBoolFlag() bool })
	return ok && value.IsBoolFlag()
}

// spelledOut turns -j, -j4 and -j=4 into --jobs and --jobs=4.
func spelledOut(arg string, letters map[string]string) string {
	for letter, name := range letters {
		switch value, found := strings.CutPrefix(arg, "-"+letter); {
		case strings.HasPrefix(arg, "-h"+letter):
			return "--help"
		case found && value == "":
			return "--" + name
		case found:
			return "--" + name + "=" + strings.TrimPrefix(value, "=")
		}
	}
	return arg
}

// parse reads --name, --name=value and --name value anywhere before a lone --.
func parse(set *flag.FlagSet, letters map[string]string, args []string) (operands []string, err error) {
	for ; len(args) > 0; args = args[1:] {
		arg := spelledOut(args[0], letters)
		spelled, value, hasValue := strings.Cut(arg, "=")
		known := set.Lookup(strings.TrimPrefix(spelled, "--"))
		switch {
		case arg == "--":
			return append(operands, args[1:]...), nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
			continue
		case isHelp(spelled):
			if wanted, err := strconv.ParseBool(value); wanted || err != nil {
				return operands, flag.ErrHelp
			}
			continue
		case known == nil:
			return operands, fmt.Errorf("unknown flag: %s", spelled)
		case hasValue:
		case isSwitch(known):
			value = "true"
		case len(args) == 1:
			return operands, fmt.Errorf("flag needs an argument: %s", spelled)
		default:
			value, args = args[1], args[1:]
		}
		if err := set.Set(known.Name, value); err != nil {
			return operands, fmt.Errorf("invalid argument %q for %s: %w", value, spelled, err)
		}
	}
	return operands, nil
}
