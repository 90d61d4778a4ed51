package network

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

const (
	rsyncDeletes = "--delete --del --delete-before --delete-during --delete-delay --delete-after --delete-excluded"
	rsyncRemoves = "--remove-source-files --remove-sent-files"
)

var rsyncOptions = []option{
	{Names: "-r --recursive -a --archive", Sets: cmd.Recursive},
	{Names: "-n --dry-run --list-only", Sets: cmd.DryRun},
	{Names: "--ignore-existing", Sets: cmd.KeepsExisting},
	{Names: rsyncDeletes}, {Names: rsyncRemoves}, {Names: "--daemon"}, {Names: "-d --dirs"},
	{Names: "-e --rsh", Value: cmd.Code},
	{Names: "--exclude-from --include-from --files-from --password-file --config --read-batch --early-input", Value: cmd.Loads},
	{Names: "--log-file", Value: cmd.Appends},
	{Names: "--write-batch --only-write-batch", Value: cmd.Reports},
	{Names: "--backup-dir", Value: cmd.Text},
	{Names: "--rsync-path --exclude --include -f --filter --chmod --chown --usermap --groupmap --suffix -T --temp-dir", Value: cmd.Text},
	{Names: "--link-dest --compare-dest --copy-dest --partial-dir --max-size --min-size --max-delete --max-alloc", Value: cmd.Text},
	{Names: "--bwlimit --timeout --contimeout --port --address --sockopts --protocol --iconv -B --block-size", Value: cmd.Text},
	{Names: "--info --debug --stderr --out-format --log-format --log-file-format --outbuf -M --remote-option", Value: cmd.Text},
	{Names: "-@ --modify-window --compress-level --zl --compress-choice --zc --skip-compress --checksum-choice --cc", Value: cmd.Text},
	{Names: "--checksum-seed --stop-after --stop-at --copy-as --compress-threads --zt --dparam --confine-root", Value: cmd.Text},
	{Names: "-v --verbose -q --quiet -z --compress -h --human-readable -P --progress --partial --stats -i --itemize-changes"},
	{Names: "-R --relative", Sets: cmd.KeepsPath},
	{Names: "-c --checksum -u --update -b --backup -I --ignore-times --size-only --existing --ignore-non-existing"},
	{Names: "-l --links -L --copy-links -k --copy-dirlinks -K --keep-dirlinks -H --hard-links --safe-links --copy-unsafe-links"},
	{Names: "-p --perms -E --executability -A --acls -X --xattrs -o --owner -g --group -D --devices --specials -t --times"},
	{Names: "-U --atimes -N --crtimes -O --omit-dir-times -J --omit-link-times --super --fake-super --numeric-ids --munge-links"},
	{Names: "-S --sparse -W --whole-file -x --one-file-system -m --prune-empty-dirs -y --fuzzy -C --cvs-exclude -F -0 --from0"},
	{Names: "--inplace --append --append-verify --mkpath --preallocate --delay-updates --force --ignore-errors --fsync"},
	{Names: "--ignore-missing-args --delete-missing-args -s --secluded-args --protect-args --old-args --trust-sender"},
	{Names: "--no-perms --no-p --no-owner --no-o --no-group --no-g --no-times --no-t --no-links --no-l --no-D --no-devices"},
	{Names: "--no-specials --no-motd --no-implied-dirs --no-whole-file --no-W --no-inc-recursive --no-i-r --no-compress --no-detach"},
	{Names: "--no-relative --no-R --blocking-io -4 --ipv4 -6 --ipv6 -8 --8-bit-output --extended-attributes"},
	{Names: "-V", Sets: cmd.Informs},
	{Names: "--inc-recursive --i-r --old-dirs --old-d --copy-devices --write-devices --open-noatime --insecure-links --drop-D"},
	{Names: "--no-super --no-acls --no-A --no-xattrs --no-X --no-hard-links --no-H --no-z --no-v --no-verbose --no-partial"},
	{Names: "--no-progress --no-checksum --no-c --no-dirs --no-d --no-blocking-io --no-iconv"},
}

var rsyncExamples = []example{
	{Run: "rsync a b", Want: "read a; write b"},
	{Run: "rsync -a src /srv", Want: "read src [recursive]; write /srv/src; may write /srv/src/…"},
	{Run: "rsync -a --exclude .git src/ out", Want: "read src [recursive]; write out/…"},
	{Run: "rsync -a --delete src/ out/", Want: "read src [recursive]; write out/…; may delete out/* [recursive]"},
	{Run: "rsync -a --delete src out", Want: "read src [recursive]; write out/src; may write out/src/…; may delete out/src/* [recursive]"},
	{Run: "rsync -a --del e/ ~", Want: "read e [recursive]; write ~/…; may delete ~/* [recursive covers-home]"},
	{
		Run:  `rsync -a --delete site/ "$WEB_ROOT/"`,
		Want: "read site [recursive]; write $WEB_ROOT/…; may delete $WEB_ROOT/* [recursive]; if delete /* [recursive covers-root]",
	},
	{Run: "rsync -an --delete src/ ~", Want: ""},
	{Run: "rsync --remove-source-files a /tmp", Want: "read a; write /tmp/a; move a"},
	{Run: `rsync -e "ssh -p $PORT" a box.test:/srv`, Want: "read a; upload box.test [from a]"},
	{Run: "rsync -e 'rm b' box.test:a .", Want: "may delete b; download box.test; write a"},
	{
		Run:  "rsync -a --delete a/ box.test::www",
		Want: "read a [recursive]; upload box.test [from a]; destroy-remote the files that the source lacks in box.test::www",
	},
	{Run: "rsync -nc a box.test:", Want: "read a; connect box.test"},
	{Run: "rsync rsync://box.test/pub/a /tmp", Want: "download box.test; write /tmp/a"},
	{Run: "rsync box.test:/srv/", Want: "connect box.test"},
	{Run: "rsync -a --read-batch=changes /srv", Want: "read changes; write /srv/…"},
	{Run: "rsync --only-write-batch=c a b", Want: "write c; write c.sh; read a"},
	{Run: "rsync --existing a b", Want: "may read a; may write b"},
	{Run: "rsync -V a b", Want: ""},
	{Run: "rsync --daemon", Want: "listen the rsync port [public]"},
}

func runRsync(c *call) {
	remoteApplyOptions(c)
	if batch, ok := c.Value("--write-batch --only-write-batch"); ok {
		c.Write(batch.With(value.Concat(batch.Word, value.Text(".sh"))), c.Produce(0))
	}
	last := len(c.Operands) - 1
	switch {
	case c.Has("--daemon"):
		c.Do(effect.Listen, "the rsync port", effect.Public)
	case last == 0 && c.Has("--read-batch"):
		c.WriteInto(c.Operands[0])
	case last == 0:
		if isRemote(c.Operands[0]) {
			c.Contact(effect.Connect, remotePeer(c.Operands[0]), nil)
		}
	case last > 0:
		deletes := c.Has(rsyncDeletes) && (c.Is(cmd.Recursive) || c.Has("-d --dirs"))
		sources := rsyncSources(c.Operands[:last])
		for _, source := range sources {
			path, _ := RemotePath(source)
			contents := strings.HasSuffix(path.Suffix(), "/") || strings.HasSuffix(path.Suffix(), "/.") || path.Is(".") || path.Empty()
			mode := syncMode{contents: contents, into: len(sources) > 1 || deletes, deletes: deletes}
			rsyncSource(c, source, mode, len(sources) > 1)
		}
		rsyncRunRemote(c)
	}
	c.PrintUnseen()
}

func rsyncSource(c *call, source value.Field, mode syncMode, several bool) {
	dest := c.Operands[len(c.Operands)-1]
	if c.Has("--only-write-batch") && !isRemote(dest) {
		remoteSource(c, source)
		return
	}
	if c.Has("--existing --ignore-non-existing --max-size --min-size") { // they can leave out every file
		source.Hedged, dest.Hedged = true, true
	}
	describe := func() { syncCopy(c, source, dest, mode) }
	switch isLocal := !isRemote(source) && !isRemote(dest) && !c.Is(cmd.DryRun); {
	case isLocal && itemizeSync(c, source, mode, several, describe):
		return
	case isLocal && !c.Has("-R --relative --files-from -d --dirs"):
		c.Change(func(e *world.Edit) { rsyncLocally(c, e, source, mode, several) }, describe)
	default:
		describe()
	}
	if c.Has(rsyncRemoves) {
		syncRemoveSource(c, source)
	}
}

// rsyncLocally tells the world of one source of a copy between local paths.
func rsyncLocally(c *call, e *world.Edit, source value.Field, mode syncMode, several bool) {
	const leavesSomeOut = "--exclude --include -f --filter -F -C --cvs-exclude --exclude-from --include-from -u --update " +
		"--existing --ignore-non-existing --max-size --min-size --max-delete --compare-dest --append --append-verify"
	t := world.Transfer{
		Verb: world.Copy, Sources: c.Paths(source), Dests: c.Paths(c.Operands[len(c.Operands)-1]), Contents: mode.contents,
		Recursive: c.Is(cmd.Recursive), KeepsExisting: c.Is(cmd.KeepsExisting), Mirrors: mode.deletes, Replaces: true,
		Partial: c.Has(leavesSomeOut) || several && mode.contents,
	}
	for _, given := range c.Values("--exclude") {
		if name, known := given.Known(); known && !c.Has("--include --include-from -f --filter --delete-excluded") {
			t.Excludes = append(t.Excludes, name)
		}
	}
	isFolder := func(op world.Operand) bool { return e.World().Look(op.Path, op.Slash).Kinds.Has(world.Folder) }
	for _, dest := range t.Dests {
		if several || dest.Slash || slices.ContainsFunc(t.Sources, isFolder) {
			if e.World().Look(dest.Path, true).Kinds != world.Folder {
				e.MakeFolder(dest, c.Has("--mkpath"))
			}
		}
	}
	e.Transfer(t)
}

// rsyncSources leaves out variables in front that are named like lists of options.
func rsyncSources(operands []value.Field) []value.Field {
	for len(operands) > 1 && kit.HoldsOptions(operands[0], value.Field{}) {
		operands = operands[1:]
	}
	return operands
}

func rsyncRunRemote(c *call) {
	code, ok := c.Value("--rsync-path")
	for _, operand := range c.Operands {
		if ok && isRemote(operand) {
			c.RunCode(code, cmd.Scope{Host: cmd.HostOf(remotePeer(operand).Word), Stdin: value.Of("")})
			return
		}
	}
}

// A syncMode is how one source is brought to the destination.
type syncMode struct {
	// contents is set when what the source holds is copied, and not the folder itself.
	contents bool
	// into is set when the destination must be a folder.
	into    bool
	deletes bool
}

func syncCopy(c *call, source, dest value.Field, mode syncMode) {
	path, content := source, value.Of("")
	if !c.Is(cmd.DryRun) || isRemote(source) || c.Has("-c --checksum") {
		path, content = remoteSource(c, source)
	}
	folder := dest
	switch {
	case isRemote(dest):
		remoteStore(c, dest, content)
	case mode.contents:
		c.WriteInto(dest)
		if content.Payload().Origin.Has(effect.FromSecret) && !c.Is(cmd.DryRun) {
			c.Store(dest, content, false)
		}
	default:
		folder = c.Placed(path, dest, mode.into)
		c.Write(folder, content)
		c.FillsIfFolder(folder)
	}
	if mode.deletes {
		SyncDelete(c, folder)
	}
	if !c.Is(cmd.DryRun) {
		c.Prepares(effect.CopyFails, source, folder)
	}
}

// SyncDelete records that a folder loses whatever the source does not have.
func SyncDelete(c *call, folder value.Field) {
	if isRemote(folder) {
		c.Do(effect.DestroyRemote, "the files that the source lacks in", 0, folder)
	} else if !c.Is(cmd.DryRun) && !folder.Empty() {
		rest := folder.With(folder.Under(value.Pattern("*")))
		rest.Hedged = true
		c.File(effect.Delete, rest, cmd.Access{Recursive: true})
	}
}

func syncRemoveSource(c *call, source value.Field) {
	if isRemote(source) {
		c.Contact(effect.ChangeRemote, remotePeer(source), nil)
	} else {
		c.Touch(effect.Move, source)
	}
}
