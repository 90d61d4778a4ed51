package main

import (
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/cli"
)

func (a *app) rulesCommand() cli.Command {
	return cli.Command{
		Name: "rules", Words: a.ruleIDs, Operands: "[ID]", Short: "List the rules, or explain one",
		Example: "  bashrisk rules\n  bashrisk rules empty-var-path",
		Flags:   func(*flag.FlagSet) {},
		Run: func(args []string) error {
			switch len(args) {
			case 0:
				a.printer().RuleList(a.checker.Rules())
				return nil
			case 1:
				return a.explainRule(strings.ToLower(args[0]))
			default:
				return errors.New("give at most one rule")
			}
		},
	}
}

func (a *app) explainRule(id string) error {
	var similar []string
	for _, rule := range a.checker.Rules() {
		if rule.ID == id {
			a.printer().Rule(rule)
			return nil
		}
		if first, _, _ := strings.Cut(id, "-"); first != "" && strings.Contains(rule.ID, first) {
			similar = append(similar, rule.ID)
		}
	}
	if len(similar) > 0 {
		return fmt.Errorf("there is no rule %q; did you mean %s?", id, strings.Join(similar, " or "))
	}
	return fmt.Errorf("there is no rule %q; 'bashrisk rules' lists them", id)
}

func (a *app) ruleIDs() []string {
	var ids []string
	for _, rule := range a.checker.Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}
