package config

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A Floor is the managed file by itself. Nothing that a user can set goes below what it says.
// Its methods take nil for a machine without one.
type Floor struct {
	Policy
	Path string
	// IsBroken is set when not all of the file could be read. The Policy holds what could.
	IsBroken bool
}

func (l Loader) floorOf(policy *Policy, err error, layout effect.Layout) *Floor {
	floor := &Floor{Path: l.ManagedFile, IsBroken: err != nil}
	if policy == nil {
		return floor
	}
	floor.Policy = *policy.anchored(layout.Workspace, layout.Home)
	// A variable says where the home is, and a flag where the workspace is. Neither may move what is protected.
	for _, pattern := range policy.Paths.Protected {
		switch first, rest, _ := strings.Cut(pattern, "/"); {
		case first == "~" || first == "$HOME":
			for _, home := range []string{"/home/*", "/Users/*", "/root"} {
				floor.Paths.Protected = append(floor.Paths.Protected, path.Join(home, rest))
			}
		case first != "" && l.Repository != nil:
			floor.Paths.Protected = append(floor.Paths.Protected, Anchored([]string{pattern}, l.Repository(), layout.Home)...)
		}
	}
	floor.Paths.Protected = slices.Compact(floor.Paths.Protected)
	return floor
}

// HoldsDefaults reports whether the floor takes in all that a profile stops, and not only what the file itself lists.
func (f *Floor) HoldsDefaults() bool { return f != nil && f.Profile != 0 }

// Saves reports whether nobody may turn saving off. A profile passes some losses only because they are saved.
func (f *Floor) Saves() bool {
	return f != nil && (f.Undo.Save == On || f.HoldsDefaults() && f.Undo.Save != Off)
}

// Wraps reports whether nobody may turn confinement off, or widen it.
func (f *Floor) Wraps() bool { return f != nil && f.Run.Wrap == On }

// Bound returns a policy with those of its settings held to the floor that give no verdict. Verdicts are held by judging twice.
func (f *Floor) Bound(p Policy) Policy {
	if f == nil {
		return p
	}
	if f.AutoApprove != 0 {
		p.AutoApprove = min(p.AutoApprove, f.AutoApprove)
	}
	p.AskBecomes = max(p.AskBecomes, f.AskBecomes)
	least := f.Undo
	if f.Saves() {
		p.Undo.Save, least = On, Undo{Size: DefaultUndoSize, Age: DefaultUndoAge}.With(&least)
	}
	if least.Size != 0 {
		p.Undo.Size = max(cmp.Or(p.Undo.Size, DefaultUndoSize), least.Size)
	}
	if least.Age != 0 {
		p.Undo.Age = max(cmp.Or(p.Undo.Age, DefaultUndoAge), least.Age)
	}
	if f.Wraps() {
		p.Run.Wrap = On
	}
	most := f.Ceiling()
	if held := p.Reach().Within(most.Network); held != p.Reach() {
		p.Run.Network = held
	}
	p.Run.Timeout, p.Run.Memory = min(p.Run.Timeout, most.Timeout), min(p.Run.Memory, most.Memory)
	p.Run.Processes = min(p.Run.Processes, most.Processes)
	return p
}

// Reach returns how far a confined command can connect under a policy.
func (p Policy) Reach() Reach {
	if p.Network.Others.Or(analyzer.Ask) == analyzer.Allow {
		return cmp.Or(p.Run.Network, ReachAll)
	}
	return cmp.Or(p.Run.Network, ReachPrivate)
}

// Ceiling returns the most network, time, memory and processes that a confined command can be given.
func (f *Floor) Ceiling() Run {
	most := Run{Network: ReachAll, Timeout: NoLimit, Memory: NoLimit, Processes: NoLimit}
	if f == nil {
		return most
	}
	if f.Wraps() {
		most.Network = f.Reach()
	}
	return most.With(&f.Run)
}

// CheckFlags returns an error if the flags of bashrisk run grant more than the floor does. writable are the paths of --write.
func (f *Floor) CheckFlags(flags *Run, writable []string) error {
	var flag string
	most := f.Ceiling()
	switch {
	case flags.Network != 0 && flags.Network.Within(most.Network) != flags.Network:
		flag = "--net"
	case flags.Timeout > most.Timeout:
		flag = "--timeout beyond " + time.Duration(most.Timeout).String()
	case flags.Memory > most.Memory:
		flag = "--memory beyond " + most.Memory.String()
	case flags.Processes > most.Processes:
		flag = fmt.Sprint("--processes beyond ", most.Processes)
	case !f.Wraps():
		return nil
	case len(writable) > 0:
		flag = "--write"
	case len(flags.Readable) > 0:
		flag = "--read"
	case len(flags.Sockets) > 0:
		flag = "--socket"
	case len(flags.Env) > 0:
		flag = "--env"
	default:
		return nil
	}
	return fmt.Errorf("the managed policy %s does not allow %s", f.Path, flag)
}
