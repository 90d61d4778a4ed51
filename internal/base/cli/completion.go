package cli

import (
	"errors"
	"flag"
	"fmt"
	"strings"
)

// A Chooser is a flag's value that is one of some words.
type Chooser interface{ Choices() []string }

// WriteCompletions prints the code that teaches a shell the subcommands, their flags and their words.
func (p *Program) WriteCompletions(shell string) error {
	switch shell {
	case "zsh":
		fmt.Fprintln(p.Out, "autoload -Uz compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit")
		p.completeBash()
	case "bash":
		p.completeBash()
	case "fish":
		p.completeFish()
	default:
		return errors.New("name one shell: bash, zsh or fish")
	}
	return nil
}

func choicesOf(f *flag.Flag) string {
	if chooser, ok := f.Value.(Chooser); ok {
		return strings.Join(chooser.Choices(), " ")
	}
	return ""
}

func (p *Program) completeBash() {
	fmt.Fprintf(p.Out, "_%s() {\n  local word=${COMP_WORDS[COMP_CWORD]} words=\n", p.Name)
	fmt.Fprintln(p.Out, `  case "${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD-1]} $word" in`)
	for i := range p.Commands {
		c := &p.Commands[i]
		flags := "--help"
		p.flagsOf(c).VisitAll(func(f *flag.Flag) {
			flags += " --" + f.Name
			if !isSwitch(f) {
				fmt.Fprintf(p.Out, "    '%s --%s '*) words='%s' ;;\n", c.Name, f.Name, choicesOf(f))
			}
		})
		fmt.Fprintf(p.Out, "    '%s '*' -'*) words='%s' ;;\n", c.Name, flags)
		if c.Words != nil {
			fmt.Fprintf(p.Out, "    '%s '*) words='%s' ;;\n", c.Name, strings.Join(c.Words(), " "))
		}
	}
	fmt.Fprintf(p.Out, "  esac\n  [ \"$COMP_CWORD\" = 1 ] && words='%s'\n", strings.Join(p.names(), " "))
	fmt.Fprintf(p.Out, "  COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\ncomplete -o default -F _%s %[1]s\n", p.Name)
}

func (p *Program) completeFish() {
	quoted := func(text string) string { return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(text) + "'" }
	for i := range p.Commands {
		c := &p.Commands[i]
		fmt.Fprintf(p.Out, "complete -c %s -f -n __fish_use_subcommand -a %s -d %s\n", p.Name, c.Name, quoted(c.Short))
		start := fmt.Sprintf("complete -c %s -n '__fish_seen_subcommand_from %s'", p.Name, c.Name)
		if c.Words != nil {
			fmt.Fprintf(p.Out, "%s -f -a %s\n", start, quoted(strings.Join(c.Words(), " ")))
		}
		p.flagsOf(c).VisitAll(func(f *flag.Flag) {
			takes := ""
			if choicesOf(f) != "" {
				takes = " -x -a " + quoted(choicesOf(f))
			} else if !isSwitch(f) {
				takes = " -r"
			}
			_, usage := flag.UnquoteUsage(f)
			fmt.Fprintf(p.Out, "%s -l %s%s -d %s\n", start, f.Name, takes, quoted(usage))
		})
	}
}
