package effect

import "slices"

// IsUnseenCode reports whether the effect runs code that the analysis has not read.
// An install does, by a package's scripts or its build, and so does a removal after which the rest is installed anew.
func (e *Effect) IsUnseenCode() bool {
	switch e.Kind {
	case Opaque:
		return true
	case Install:
		return e.runsPackages()
	case Uninstall:
		return e.ProgramTraits.Has(GetsPackages) && e.runsPackages()
	default:
		return false
	}
}

func (e *Effect) runsPackages() bool {
	if len(e.Calls) == 0 {
		return !e.ProgramTraits.Has(OnlyUnpacks)
	}
	return slices.ContainsFunc(e.Calls, func(call *Call) bool { return !call.Traits.Has(OnlyUnpacks) })
}
