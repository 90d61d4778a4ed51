package network

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

var rcloneOptions = []option{
	{Names: "-n --dry-run", Sets: cmd.DryRun},
	{Names: "--config --exclude-from --include-from --filter-from --files-from --files-from-raw --filters-file", Value: cmd.Loads},
	{Names: "--log-file", Value: cmd.Appends},
	{Names: "--password-command", Value: cmd.Code},
	{Names: "--exclude --include -f --filter --transfers --checkers --bwlimit --log-level --stats --retries --timeout", Value: cmd.Text},
	{Names: "--min-age --max-age --min-size --max-size --max-depth --max-delete --backup-dir --suffix --buffer-size", Value: cmd.Text},
	{Names: "--addr --tpslimit --low-level-retries --contimeout --header --s3-acl --s3-chunk-size --drive-chunk-size", Value: cmd.Text},
	{Names: "--bind --bwlimit-file --ca-cert --client-cert --client-key --cache-dir --compare-dest --copy-dest", Value: cmd.Text},
	{Names: "--cutoff-mode --dedupe-mode --disable --exclude-if-present --header-download --header-upload", Value: cmd.Text},
	{Names: "--log-format --max-backlog --max-duration --max-transfer --modify-window --multi-thread-cutoff", Value: cmd.Text},
	{Names: "--multi-thread-streams --order-by --retries-sleep --stats-log-level --user-agent --expire", Value: cmd.Text},
	{Names: "--delete-excluded --checksum --progress"},
}

var rcloneCommands = []spec{
	{Names: "copy copyto sync move moveto", Style: cmd.AnyOptions, Sets: cmd.Recursive, Handler: runRcloneCopy},
	{Names: "delete deletefile purge cleanup", Style: cmd.AnyOptions, Sets: cmd.Recursive, Handler: runRcloneDelete},
	{Names: "cat", Style: cmd.AnyOptions, Handler: runRcloneCat},
	{Names: "rcat", Style: cmd.AnyOptions, Handler: runRcloneStore},
	{Names: "bisync", Style: cmd.AnyOptions, Sets: cmd.Recursive, Handler: runRcloneBisync},
	{Names: "copyurl", Style: cmd.AnyOptions, Handler: runRcloneCopyURL},
	{Names: "dedupe", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: []act{{Kind: effect.DestroyRemote, What: "the duplicates in"}}},
	{
		Names: "link", Style: cmd.AnyOptions, Operands: cmd.Subject, Options: []option{{Names: "--unlink"}},
		Does: []act{{Kind: effect.Publish, Unless: "--unlink"}, {Kind: effect.ChangeRemote, If: "--unlink"}},
	},
	{Names: "ls lsd lsf lsl lsjson tree size about check md5sum sha1sum hashsum listremotes version help", Style: cmd.AnyOptions},
	{Names: "checksum cryptcheck cryptdecode obscure", Style: cmd.AnyOptions},
	{Names: "mkdir rmdir rmdirs touch", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: []act{{Kind: effect.ChangeRemote}}},
	{
		Names: "config", Style: cmd.AnyOptions, Operands: cmd.Text,
		Subcommands: []spec{
			{Names: "show dump", Style: cmd.AnyOptions, Output: cmd.Secrets},
			{
				Names: "create update delete password", Style: cmd.AnyOptions, First: cmd.Subject, Operands: cmd.Text,
				Does: []act{{Kind: effect.Configure, What: "the rclone remote", Traits: effect.SystemWide}},
			},
		},
	},
	{Names: "serve", Style: cmd.AnyOptions, Handler: runRcloneServe},
}

var rcloneExamples = []example{
	{Run: "rclone copy -P docs drive:docs", Want: "read docs [recursive]; upload drive [from docs]"},
	{Run: "rclone sync drive:docs docs", Want: "download drive; write docs/…; may delete docs/* [recursive]"},
	{
		Run: "rclone bisync a drive:a",
		Want: "read a [recursive]; upload drive [from a]; destroy-remote the files that the source lacks in drive:a; " +
			"download drive; write a/…; may delete a/* [recursive]",
	},
	{Run: "rclone purge s3:bucket", Want: "destroy-remote the files in s3:bucket"},
	{Run: "rclone --dry-run purge s3:bucket; rclone ls s3:bucket", Want: ""},
	{Run: "rclone rcat s3:a < .env", Want: "read .env; upload s3 [from .env]"},
	{Run: "rclone copy --max-transfer 1G a b", Want: "read a [recursive]; write b/…"},
	{Run: "rclone link drive:a", Want: "publish drive:a"},
	{Run: "rclone dedupe --dedupe-mode newest drive:", Want: "destroy-remote the duplicates in drive:"},
	{Run: "rclone copyurl https://example.com/a b", Want: "download example.com; write b"},
	{Run: "rclone config show", Want: "expose the output of rclone config show"},
	{Run: "rclone serve http . --addr :8080", Want: "listen :8080 [public]"},
	{Run: "rclone serve http .", Want: "listen localhost:8080"},
}

func runRcloneCopy(c *call) {
	remoteApplyOptions(c)
	if len(c.Operands) < 2 {
		return
	}
	// The value of an unlisted option may stand before the paths, so a remote operand marks their place.
	at := max(0, slices.IndexFunc(c.Operands, isRemote)-1)
	source, dest := c.Operands[at], c.Operands[at+1]
	exact := c.Name == "rclone copyto" || c.Name == "rclone moveto"
	syncCopy(c, source, dest, syncMode{contents: !exact, deletes: c.Name == "rclone sync"})
	if c.Name == "rclone move" || c.Name == "rclone moveto" {
		syncRemoveSource(c, source)
	}
}

func runRcloneBisync(c *call) {
	remoteApplyOptions(c)
	if len(c.Operands) > 1 {
		mode := syncMode{contents: true, deletes: true}
		syncCopy(c, c.Operands[0], c.Operands[1], mode)
		syncCopy(c, c.Operands[1], c.Operands[0], mode)
	}
}

func runRcloneCopyURL(c *call) {
	remoteApplyOptions(c)
	if len(c.Operands) == 0 {
		return
	}
	var request WebRequest
	content := request.Send(c, c.Operands[0], true)
	switch {
	case len(c.Operands) == 1:
		c.Print(content)
	case isRemote(c.Operands[1]):
		remoteStore(c, c.Operands[1], content)
	default:
		c.Write(c.Placed(webFileName(c.Operands[0]), c.Operands[1], false), content)
	}
}

func runRcloneDelete(c *call) {
	remoteApplyOptions(c)
	for _, operand := range c.Operands {
		if isRemote(operand) {
			c.Do(effect.DestroyRemote, "the files in", 0, operand)
		} else {
			c.Touch(effect.Delete, operand)
		}
	}
}

func runRcloneCat(c *call) {
	for _, operand := range c.Operands {
		_, content := remoteSource(c, operand)
		c.Print(content)
	}
}

func runRcloneStore(c *call) {
	for _, operand := range c.Operands {
		if isRemote(operand) {
			remoteStore(c, operand, c.Input())
		} else {
			c.Write(operand, c.Input())
		}
	}
}

func runRcloneServe(c *call) {
	address := c.ValueOr("--addr", "localhost:8080")
	if isPrivateBind(cmd.HostOf(address.Word)) {
		c.Do(effect.Listen, "", 0, address)
	} else {
		c.Do(effect.Listen, "", effect.Public, address)
	}
}
