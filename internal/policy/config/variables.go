package config

import (
	"fmt"
	"slices"
	"strings"
)

// CheckVariable says why a text cannot stand in run.env.
func CheckVariable(name string) error {
	switch before, _, assigns := strings.Cut(name, "="); {
	case assigns:
		return fmt.Errorf("give only the name %q, and set its value in the environment", before)
	case name == "" || strings.ContainsAny(name, " \t$*,"):
		return fmt.Errorf("%q is not the name of one variable", name)
	default:
		return nil
	}
}

func (s *source) validVariables(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		err := CheckVariable(name)
		if err != nil {
			s.skipValue([]string{"run", "env"}, name, err)
		}
		return err != nil
	})
}
