package git

import (
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/files"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

// patchers are in this family since they can take back what git diff has printed.
var patchers = []spec{
	{
		Names: "patch gpatch", Handler: runPatch,
		Options: []option{
			{Names: "-d --directory", Value: cmd.Directory},
			{Names: "-i --input", Value: cmd.Loads},
			{Names: "--dry-run -C --check", Sets: cmd.DryRun},
			{Names: "-o --output -r --reject-file -p --strip -F --fuzz -B --prefix -D --ifdef -g --get -x --debug", Value: cmd.Text},
			{Names: "-V --version-control -Y --basename-prefix -z --suffix --quoting-style --read-only --reject-format", Value: cmd.Text},
			{Names: "-b --backup --backup-if-mismatch --no-backup-if-mismatch --binary -c --context -e --ed -f --force -n --normal"},
			{Names: "-E --remove-empty-files -l --ignore-whitespace --merge -N --forward --posix -R --reverse -s --silent --quiet"},
			{Names: "--follow-symlinks -t --batch -T --set-time -u --unified -v --verbose -Z --set-utc"},
		},
		Examples: []example{
			{Run: "patch -p1 < fix.diff", Want: "read fix.diff; write … [edits]"},
			{Run: "patch /etc/hosts fix.diff", Want: "read fix.diff; write /etc/hosts [edits]"},
			{Run: "patch -b a fix.diff", Want: "read fix.diff; write a.orig; write a [edits]"},
			{Run: "patch -o b a fix.diff", Want: "read fix.diff; read a; write b"},
			{Run: "patch --dry-run a fix.diff", Want: "read fix.diff; read a"},
			{Run: "patch -r rejects a fix.diff", Want: "read fix.diff; write a [edits]; may write rejects"},
			{Run: "patch --dry-run -p1 -i fix.diff", Want: "read fix.diff"},
			{Run: "git diff | patch -R -p1", Want: "discard uncommitted changes in the working directory"},
			{Run: "git diff -R a.md > /tmp/p; patch -p1 -i /tmp/p", Want: "write /tmp/p; read /tmp/p; discard uncommitted changes in a.md"},
			{Run: "git diff | patch -R a", Want: "discard uncommitted changes in a"},
			{Run: "git diff | patch -p1 -d copy", Want: "write copy/… [edits]"},
			{Run: "git diff | patch -R -p1 --dry-run", Want: ""},
		},
	},
}

func runPatch(c *call) {
	source := c.ValueOr("-i --input", "-")
	if len(c.Operands) > 1 {
		source = c.Operands[1]
	}
	diffs := undoneDiffs(c, source)
	if len(diffs) == 0 || c.Is(cmd.DryRun) || c.Has("-o --output -b --backup") {
		files.Patch(c)
		return
	}
	c.ApplyOptions()
	if len(c.Operands) > 1 {
		c.Read(source)
	}
	c.Options = nil // their letters mean other things to git
	for _, diff := range diffs {
		if len(c.Operands) > 0 {
			diff.paths = c.FirstOperand()
		}
		discardDiff(c, diff, nil)
	}
}
