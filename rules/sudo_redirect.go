package rules

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var sudoRedirect = &analyzer.Rule{
	ID: "sudo-redirect", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice: "pipe into sudo tee, or sudo tee -a",
	Bad:    []string{`sudo echo 1 > /proc/sys/net/ipv4/ip_forward`},
	Good:   []string{`echo 1 | sudo tee /proc/sys/net/ipv4/ip_forward`, `sudo dmesg > boot.log`},
	Analyzer: &analysis.Analyzer{
		Name: "sudoredirect", Requires: needsEffects,
		Run: each(checkSudoRedirect, effect.Write, effect.Append, effect.WriteDevice),
		Doc: `sudo with a redirection to a file that only root may write

The calling shell opens the file, with the caller's rights, before sudo starts.
The write is refused and the command never runs.`,
	},
}

func checkSudoRedirect(pass *analysis.Pass, e *effect.Effect) {
	sudo, ok := e.Step(effect.NotElevated)
	rootOnly := e.Target.Zone == effect.System || e.Target.Zone == effect.Device ||
		effect.Within(e.Target.Path, "/root") || effect.Within(e.Target.Path, "/etc")
	if ok && rootOnly && e.Condition == nil && e.User == "" {
		message := fmt.Sprintf("opens %s without the rights that %s gives", e.Target, sudo.Name)
		// Programs have folders of their own under /var and /opt, which the caller may own.
		isSurelyRoots := slices.ContainsFunc(strings.Fields("/etc /usr /proc /sys /boot /root /dev /lib /bin /sbin"),
			func(dir string) bool { return effect.Within(e.Target.Place().Folder(), dir) })
		weight := analyzer.Weight{Confidence: lowIf(!isSurelyRoots || seemsRunAsRoot(pass, e))}
		reportWeighed(pass, e, weight, message, nil, at(sudo.Span, "covers only the command"))
	}
}

// seemsRunAsRoot reports whether a script is one that works all the same: it writes the system's files
// as the caller in other places too, or has this line in a function that its users have long been running.
func seemsRunAsRoot(pass *analysis.Pass, write *effect.Effect) bool {
	for e := range analyzer.EffectsOf(pass, effect.Write, effect.Append) {
		if e.Command != write.Command && e.User == "" && e.Target.Zone == effect.System && !hasStep(e, effect.NotElevated) {
			return true
		}
	}
	return hasStep(write, effect.Called)
}
