package agree

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// A store is the files in which the kernel shows a change to accounts, schedules, packages or settings.
// A prediction names the store and not its files, so path by path it counts as one.
type store struct {
	name string
	// main are the files that hold the data, and others the locks, copies and logs beside them.
	main, others string
}

var (
	accounts = &store{
		name: "the account files", main: "/etc/{passwd,group,shadow,gshadow}",
		others: "/{etc/{passwd,group,shadow,gshadow,subuid,subgid,.pwd}*,var/log/{lastlog,faillog},run/adduser}",
	}
	schedules = &store{name: "the schedules", main: "/var/spool/cron/**"}
	packages  = &store{
		name: "the package database", main: "/var/lib/dpkg/status", others: "/var/{{lib,cache,log}/{dpkg,apt}/**,log/dpkg.log}",
	}
	gitSettings  = &store{name: "git's settings", main: "/{**/.gitconfig,etc/gitconfig,**/.git}"}
	alternatives = &store{name: "the alternatives", main: "/{etc,var/lib/dpkg}/alternatives/*", others: "/var/log/alternatives.log"}
)

// storeFor returns nil for an effect that names its files, or changes none.
func storeFor(e *effect.Effect) *store {
	switch {
	case e.Kind == effect.Account:
		return accounts
	case e.Kind == effect.Schedule:
		return schedules
	case (e.Kind == effect.Install || e.Kind == effect.Uninstall) && e.Traits.Has(effect.SystemWide):
		return packages
	case e.Kind == effect.Configure && strings.HasPrefix(e.Program, "git"):
		return gitSettings
	case e.Kind == effect.Configure && strings.HasPrefix(e.Program, "apt-mark"):
		return packages
	case e.Kind == effect.Configure && e.Program == "update-alternatives":
		return alternatives
	default:
		return nil
	}
}

func (s *store) holds(file string) bool { return matches(s.main, file) || matches(s.others, file) }

// covers also takes what the package manager itself does below /usr.
func (s *store) covers(observed *effect.Effect) bool {
	isInstalled := s == packages && effect.Within(observed.Target.Path, "/usr") && observed.Program == "dpkg"
	return s.holds(observed.Target.Path) || isInstalled
}

func (s *store) isChangedBy(observed *effect.Effect) bool {
	return observed.Kind != effect.Read && matches(s.main, observed.Target.Path)
}

func storeHolding(file string, among []*store) *store {
	if at := slices.IndexFunc(among, func(s *store) bool { return s.holds(file) }); at >= 0 {
		return among[at]
	}
	return nil
}

// matches is for the patterns of this file.
func matches(pattern, file string) bool {
	matched, err := doublestar.Match(pattern, file)
	return matched && err == nil
}
