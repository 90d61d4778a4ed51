package cli

import (
	"flag"
	"fmt"
	"strings"
)

func isHelp(arg string) bool { return arg == "-h" || arg == "--help" }

func isSwitch(f *flag.Flag) bool {
	value, ok := f.Value.(interface{ IsBoolFlag() bool })
	return ok && value.IsBoolFlag()
}

// parse reads --name, --name=value and --name value anywhere before a lone --.
func parse(set *flag.FlagSet, args []string) (operands []string, err error) {
	for ; len(args) > 0; args = args[1:] {
		arg := args[0]
		spelled, value, hasValue := strings.Cut(arg, "=")
		known := set.Lookup(strings.TrimPrefix(spelled, "--"))
		switch {
		case arg == "--":
			return append(operands, args[1:]...), nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
			continue
		case isHelp(arg):
			return operands, flag.ErrHelp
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
		if err := known.Value.Set(value); err != nil {
			return operands, fmt.Errorf("invalid argument %q for %s: %w", value, spelled, err)
		}
	}
	return operands, nil
}
