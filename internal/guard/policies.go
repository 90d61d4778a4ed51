package guard

import (
	"cmp"
	"path/filepath"

	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

// Policies returns those that hold for a call, and why one could not be read.
func (g *Guard) Policies(call *Call) ([]config.Policy, error) {
	where, err := host.Context(cmp.Or(call.Cwd, call.Project), "")
	if err != nil {
		return nil, err
	}
	judge := g.In(where, filepath.FromSlash(where.Cwd), call.Project)
	policies := judge.Policies.Policies
	if floor := judge.Policies.Floor; floor != nil {
		policies = append(policies, floor.Policy)
	}
	return policies, judge.Broken
}
