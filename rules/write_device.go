package rules

import (
	"path"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
)

var writeDevice = &analyzer.Rule{
	ID: "write-device", Class: analyzer.Action, Severity: analyzer.Error,
	Advice:       "try it on an image file, and leave the real disk to a person",
	UsualInTests: true,
	Bad:          []string{`dd if=/dev/zero of=/dev/sda`, `mkfs.ext4 /dev/nvme0n1p2`},
	Good:         []string{`dd if=/dev/zero of=blank.img count=64`, `mkfs.ext4 build/fs.img`},
	Analyzer: &analysis.Analyzer{
		Name: "writedevice", Requires: needsEffects,
		Run: each(checkWriteDevice, effect.WriteDevice),
		Doc: `overwriting a disk

Formatting or writing to a block device destroys every file on it. lint takes the
write to be intended if the script names the disk by its id, its label or a
variable.`,
	},
}

// A name such as /dev/sdb goes to whichever disk is found second, so no script can mean it.
func checkWriteDevice(pass *analysis.Pass, e *effect.Effect) {
	if isAction(e) {
		name, isKnown := e.Target.Place().Literal()
		isFirmware := strings.HasPrefix(name, "/dev/mtd") || strings.HasPrefix(name, "/dev/mmcblk") || strings.Contains(name, "boot")
		isChosen := (isKnown && path.Dir(name) != "/dev") || hasStep(e, effect.Assigned) || e.Target.Place().Has(effect.UnknownValue)
		reportMeant(pass, e, isFirmware || isChosen)
	}
}
