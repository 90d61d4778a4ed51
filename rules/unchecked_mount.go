package rules

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var uncheckedMount = &analyzer.Rule{
	ID: "unchecked-mount", Class: analyzer.Hazard, Severity: analyzer.Warning,
	Advice: "check the mount or umount, as in: umount DIR || exit",
	Bad:    []string{"umount /mnt/usb\nrm -rf /mnt/usb", "mount /dev/sdb1 /mnt/backup\nrm -rf /mnt/backup/old"},
	Good: []string{
		`umount /mnt/usb && rm -rf /mnt/usb`,
		"mount /dev/sdb1 /mnt/backup || exit\nrm -rf /mnt/backup/old",
	},
	Analyzer: &analysis.Analyzer{
		Name: "uncheckedmount", Requires: needsEffects,
		Run: each(checkUncheckedMount, effect.Delete),
		Doc: `a recursive delete at a mount point after a mount or umount that may have failed

If umount fails because the volume is busy, deleting the mount point deletes the
files on the volume. If mount fails, the delete hits the folder underneath and not
the volume. Deleting a mount point that is never unmounted is reported too.`,
	},
}

func checkUncheckedMount(pass *analysis.Pass, e *effect.Effect) {
	failure := e.Unchecked
	if failure != nil && failure.Kind == effect.StillMounted {
		report(pass, e, analyzer.Severe, e.Action()+", and with it the volume that is mounted there", at(failure.Span, "never unmounted"))
	}
	if failure == nil || failure.Kind != effect.MountFails || (!e.Target.Recursive && !e.Target.Many) {
		return
	}
	message := fmt.Sprintf("%s on the wrong volume if %s fails", e.Action(), failure.Subject)
	weight := analyzer.Weight{Harm: analyzer.Severe, Confidence: lowIf(!e.Target.Recursive || !mayHoldData(pass, e))}
	reportWeighed(pass, e, weight, message, exitOnFailure(pass, failure), at(failure.Span, "the script goes on if this fails"))
}

// mayHoldData is false where a failure only keeps the delete from tidying up: a mount in a scratch
// folder has failed, or what has stayed mounted is one of the kernel's own file systems.
func mayHoldData(pass *analysis.Pass, e *effect.Effect) bool {
	return (e.Unchecked.Subject != "mount" || !isScratch(pass, e)) && !hasWord(analyzer.Text(pass, e.Unchecked.Span), "proc tmpfs")
}
