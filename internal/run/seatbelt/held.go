package seatbelt

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// heldParts are the fields of a plan, and of its limits, that are provided for here. A plan that sets any other is refused.
const heldParts = "Program Grants Network Published Proxy Sockets Services Secrets Pinned Limits Quiet Time Processes"

// checkHeld says what of a plan macOS cannot be made to hold.
func checkHeld(plan *confine.Plan) error {
	if plan.Limits.Memory > 0 {
		return errors.New("there is no limit on memory on macOS; lift it with --memory none")
	}
	// Seatbelt cannot tell removing a name from moving it to where it can be read, nor a new folder from one that is moved in.
	if len(plan.Errands) > 0 {
		first := plan.Errands[0]
		return fmt.Errorf("macOS cannot %s %q and leave its folder closed; --write opens a whole folder", first.Kind, first.Path)
	}
	if !slices.Contains([]confine.Network{confine.Private, confine.Loopback, confine.Anywhere}, plan.Network) {
		return errors.New("macOS cannot hold a command to this kind of network")
	}
	problems := []error{checkParts(*plan), checkParts(plan.Limits)}
	for _, grant := range plan.Grants {
		problems = append(problems, checkPath(grant.Path))
	}
	for _, file := range slices.Concat(plan.Sockets, plan.Services, plan.Pinned) {
		problems = append(problems, checkPath(file))
	}
	return errors.Join(problems...)
}

func checkParts[T any](whole T) error {
	value := reflect.ValueOf(whole)
	for i := range value.NumField() {
		part, name := value.Field(i), value.Type().Field(i).Name
		isSet := !part.IsZero() && (part.Kind() != reflect.Slice || part.Len() > 0)
		if isSet && !slices.Contains(strings.Fields(heldParts), name) {
			return fmt.Errorf("macOS cannot hold this part of the plan: %s", strings.ToLower(name))
		}
	}
	return nil
}
