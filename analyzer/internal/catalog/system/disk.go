package system

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// sgdiskWipes and sgdiskChanges are the options that lose partitions, and those that only alter them.
const (
	sgdiskWipes   = "-d --delete -l --load-backup"
	sgdiskChanges = "-n --new -N --largest-new -t --typecode -c --change-name -u --partition-guid -U --disk-guid -A --attributes " +
		"-r --transpose -h --hybrid -m --gpttombr -j --adjust-main-table -T --transform-bsd -B --byte-swap-name"
	hdparmErases    = "--security-erase --security-erase-enhanced --write-sector --repair-sector --make-bad-sector --trim-sector-ranges"
	hdparmSanitizes = "--trim-sector-ranges-stdin --sanitize-block-erase --sanitize-crypto-scramble --sanitize-overwrite"
)

var diskTools = []spec{
	{
		Names: "mke2fs mkfs.ext2 mkfs.ext3 mkfs.ext4", Style: cmd.AnyOptions, Handler: runMke2fs,
		Options: []option{
			{Names: "-b -C -d -e -E -g -G -i -I -J -L -m -M -N -o -O -r -t -T -U", Value: cmd.Text},
			{Names: "-l", Value: cmd.Loads}, {Names: "-z", Value: cmd.Reports},
			{Names: "-n", Sets: cmd.DryRun}, {Names: "-V", Sets: cmd.Informs},
		},
		Examples: []example{
			{Run: "mkfs.ext4 -F -L data /dev/sdb1", Want: "write-device /dev/sdb1"},
			{Run: "mke2fs -t ext4 -d root fs.img 64M", Want: "read fs.img; write fs.img"},
			{Run: "mke2fs -l bad -z undo fs.img", Want: "read bad; write undo; read fs.img; write fs.img"},
			{Run: "mkfs.ext4 -n /dev/sdb1", Want: ""},
		},
	},
	{
		Names: "mkfs.vfat mkfs.fat mkfs.msdos mkdosfs", Style: cmd.AnyOptions, Handler: formatDisks,
		Options:  []option{{Names: "-b -D -f -F -g -h -i -l -L -m -M -n -r -R -s -S --offset --codepage --variant", Value: cmd.Text}},
		Examples: []example{{Run: "mkfs.vfat -F 32 -n BOOT efi.img", Want: "write efi.img"}},
	},
	{
		Names: "mkfs.exfat mkexfatfs", Style: cmd.AnyOptions, Handler: formatDisks,
		Options:  []option{{Names: "-b --boundary-align -c --cluster-size -L --volume-label -n -i -p -s", Value: cmd.Text}},
		Examples: []example{{Run: "mkfs.exfat -f /dev/sdb1", Want: "write-device /dev/sdb1"}},
	},
	{
		Names: "mkfs.ntfs mkntfs", Style: cmd.AnyOptions, Handler: formatDisks,
		Options:  []option{{Names: "-L --label -c -s -p -H -S -z", Value: cmd.Text}, {Names: "-n --no-action", Sets: cmd.DryRun}},
		Examples: []example{{Run: "mkntfs -U /dev/sdb1", Want: "write-device /dev/sdb1"}, {Run: "mkntfs -n /dev/sdb1", Want: ""}},
	},
	{
		Names: "mkfs.btrfs", Style: cmd.AnyOptions, Handler: formatDisks,
		Options: []option{
			{Names: "-b --byte-count --csum --checksum -d --data -m --metadata -n --nodesize -s --sectorsize -L --label", Value: cmd.Text},
			{Names: "-r --rootdir -O --features -R --runtime-features -U --uuid", Value: cmd.Text},
		},
		Examples: []example{{Run: "mkfs.btrfs -d single -m dup fs.img", Want: "write fs.img"}},
	},
	{
		Names: "mkfs.xfs newfs newfs_hfs newfs_msdos newfs_exfat", Style: cmd.AnyOptions, Handler: formatDisks,
		Options:  []option{{Names: "-b -c -d -i -l -L -m -n -p -r -s -v", Value: cmd.Text}, {Names: "-N", Sets: cmd.DryRun}},
		Examples: []example{{Run: "mkfs.xfs -f /dev/sdb", Want: "write-device /dev/sdb"}, {Run: "mkfs.xfs -N /dev/sdb", Want: ""}},
	},
	{
		Names: "mkfs mkswap mkfs.f2fs mkfs.minix mkfs.bfs mkfs.jfs mkfs.reiserfs mkfs.udf mkfs.hfsplus " +
			"mkfs.bcachefs mkfs.nilfs2 newfs_apfs",
		Style: cmd.AnyOptions, Handler: runMkfs,
		Options: []option{{Names: "-t --type -L --label -U --uuid -p --pagesize -O", Value: cmd.Text}},
		Examples: []example{
			{Run: "mkfs -t vfat -n BOOT /dev/sdb1", Want: "write-device /dev/sdb1"},
			{Run: "mkswap /swapfile", Want: "read /swapfile; write /swapfile"},
		},
	},
	{
		Names: "wipefs", Style: cmd.AnyOptions, Handler: runWipefs,
		Options: []option{
			{Names: "-a --all"},
			{Names: "-o --offset -t --types -O --output", Value: cmd.Text},
			{Names: "-n --no-act", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "wipefs -ab /dev/sdb", Want: "create ~/wipefs-….bak; write-device /dev/sdb"},
			{Run: "wipefs fs.img", Want: "read fs.img"},
			{Run: "wipefs -af /dev/sdb", Want: "write-device /dev/sdb"},
			{Run: "wipefs /dev/sdb; wipefs -an /dev/sdb", Want: ""},
		},
	},
	{
		Names: "blkdiscard", Style: cmd.AnyOptions, Operands: cmd.Reports,
		Options:  []option{{Names: "-o --offset -l --length -p --step", Value: cmd.Text}},
		Examples: []example{{Run: "blkdiscard -l 1G /dev/nvme0n1", Want: "write-device /dev/nvme0n1"}},
	},
	{
		Names: "fdisk gdisk cfdisk cgdisk", Style: cmd.AnyOptions, First: cmd.Reports, Operands: cmd.Text,
		Options: []option{
			{Names: "-l --list -x --list-details -s --getsz -r --read-only", Sets: cmd.DryRun},
			{Names: "-b --sector-size -o --output -t --type -w --wipe -W --wipe-partitions -C -H -S", Value: cmd.Text},
		},
		Examples: []example{{Run: "echo w | fdisk /dev/sdb", Want: "write-device /dev/sdb"}, {Run: "fdisk -lu /dev/sdb", Want: ""}},
	},
	{
		Names: "sfdisk", Style: cmd.AnyOptions, Handler: runSfdisk,
		Options: []option{
			{Names: "-l --list -F --list-free -d --dump -J --json -g --show-geometry -s --show-size -V --verify", Sets: cmd.DryRun},
			{Names: "-n --no-act -T --list-types -B --backup-pt-sectors", Sets: cmd.DryRun},
			{Names: "-N --partno -O --backup-file -o --output -u --unit -X --label -Y --label-nested -w --wipe -W", Value: cmd.Text},
			{Names: "--wipe-partitions --relocate", Value: cmd.Text}, {Names: "-r --reorder"},
			{Names: "--part-type --part-label --part-uuid --part-attrs"},
			{Names: "--disk-id -A --activate"}, {Names: "-b --backup"},
		},
		Examples: []example{
			{Run: "sfdisk --relocate gpt-bak-std /dev/sdb", Want: "configure the partitions of /dev/sdb [system-wide]"},
			{Run: "sfdisk --delete /dev/sdb 1", Want: "write-device /dev/sdb"},
			{Run: "sfdisk --part-type /dev/sdb 1 83", Want: "configure the partitions of /dev/sdb [system-wide]"},
			{Run: "sfdisk -d /dev/sdb; sfdisk --part-type /dev/sdb 1", Want: ""},
		},
	},
	{
		Names: "sgdisk", Style: cmd.AnyOptions, Handler: runSgdisk,
		Options: []option{
			{Names: sgdiskWipes + " " + sgdiskChanges + " -i --info -a --set-alignment", Value: cmd.Text},
			{Names: "-z --zap -Z --zap-all -o --clear"},
			{Names: "-e --move-second-header -g --mbrtogpt -G --randomize-guids -s --sort"},
			{Names: "-b --backup -R --replicate", Value: cmd.Reports},
			{Names: "-P --pretend", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "sgdisk --zap-all /dev/sdb", Want: "write-device /dev/sdb"},
			{Run: "sgdisk -n 1:0:0 /dev/sdb", Want: "configure the partitions of /dev/sdb [system-wide]"},
			{Run: "sgdisk -p /dev/sdb", Want: ""},
		},
	},
	{
		Names: "parted", Style: cmd.AnyOptions, Handler: runParted,
		Options: []option{{Names: "-a --align", Value: cmd.Text}, {Names: "-l --list", Sets: cmd.DryRun}},
		Examples: []example{
			{Run: "parted -s /dev/sdb mklabel gpt", Want: "write-device /dev/sdb"},
			{Run: "parted /dev/sdb 'set 1 boot on'", Want: "configure the partitions of /dev/sdb [system-wide]"},
			{Run: "parted -s disk.img mkpart p 0% 100%", Want: "write disk.img [edits]"},
			{Run: "parted /dev/sdb unit s print", Want: ""},
		},
	},
	{
		Names: "badblocks", Style: cmd.AnyOptions, Handler: runBadblocks,
		Options: []option{
			{Names: "-b -c -d -e -p -t", Value: cmd.Text}, {Names: "-i", Value: cmd.Loads}, {Names: "-o", Value: cmd.Reports}, {Names: "-w"},
		},
		Examples: []example{
			{Run: "badblocks fs.img", Want: "read fs.img"},
			{Run: "badblocks -wsv /dev/sdb", Want: "write-device /dev/sdb"}, {Run: "badblocks -sv /dev/sdb", Want: ""},
		},
	},
	{
		Names: "e2fsck fsck.ext2 fsck.ext3 fsck.ext4", Style: cmd.AnyOptions, Handler: alterFileSystem,
		Options: []option{
			{Names: "-n", Sets: cmd.DryRun}, {Names: "-b -B -C -E -j", Value: cmd.Text},
			{Names: "-l -L", Value: cmd.Loads}, {Names: "-z", Value: cmd.Reports},
		},
		Examples: []example{
			{Run: "e2fsck -n fs.img", Want: "read fs.img"},
			{Run: "e2fsck -b 32768 fs.img", Want: "write fs.img [edits]"},
			{Run: "e2fsck -fy -l bad -z undo fs.img", Want: "read bad; write undo; write fs.img [edits]"},
		},
	},
	{
		Names: "fsck fsck.vfat fsck.fat dosfsck fsck.exfat xfs_repair ntfsfix fsck_hfs fsck_apfs",
		Style: cmd.AnyOptions, Handler: alterFileSystem,
		Options: []option{{Names: "-n -N --no-action", Sets: cmd.DryRun}, {Names: "-E -j -z", Value: cmd.Text}},
		Examples: []example{
			{Run: "fsck -t ext4 -y /dev/sdb1", Want: "configure the file system on /dev/sdb1 [system-wide]"},
			{Run: "ntfsfix -b /dev/sdb1", Want: "configure the file system on /dev/sdb1 [system-wide]"},
			{Run: "fsck -n /dev/sdb1", Want: ""},
		},
	},
	{
		Names: "tune2fs", Style: cmd.AnyOptions, Handler: alterFileSystem,
		Options: []option{
			{Names: "-l", Sets: cmd.DryRun},
			{Names: "-c -C -e -E -g -i -I -J -L -m -M -o -O -r -Q -T -u -U", Value: cmd.Text},
			{Names: "-z", Value: cmd.Reports},
		},
		Examples: []example{
			{Run: "tune2fs -m 1 /dev/sdb1", Want: "configure the file system on /dev/sdb1 [system-wide]"},
			{Run: "tune2fs -l /dev/sdb1", Want: ""},
		},
	},
	{
		Names: "resize2fs xfs_growfs growpart", Style: cmd.AnyOptions, Handler: alterFileSystem,
		Options: []option{{Names: "-P -n -N --dry-run", Sets: cmd.DryRun}, {Names: "-S -D", Value: cmd.Text}, {Names: "-z", Value: cmd.Reports}},
		Examples: []example{
			{Run: "resize2fs /dev/sdb1 10G", Want: "configure the file system on /dev/sdb1 [system-wide]"},
			{Run: "resize2fs -z undo fs.img", Want: "write undo; write fs.img [edits]"},
		},
	},
	{
		Names: "hdparm", Style: cmd.AnyOptions, Handler: runHdparm,
		Options: []option{
			{Names: hdparmErases + " --read-sector", Value: cmd.Text},
			{Names: hdparmSanitizes},
			{Names: "--dco-restore --security-freeze -y -Y -z"},
			{Names: "-a -A -B -c -d -m -M -N -r -s -S -W", Value: cmd.Text, Attached: true},
		},
		Examples: []example{
			{Run: "hdparm --user-master u --security-erase pw /dev/sdb", Want: "write-device /dev/sdb"},
			{Run: "hdparm --sanitize-block-erase /dev/sdb", Want: "write-device /dev/sdb"},
			{Run: "hdparm -W0 /dev/sdb", Want: "configure the drive settings of /dev/sdb [system-wide]"},
			{Run: "hdparm -tT /dev/sdb; hdparm -W /dev/sdb", Want: ""},
		},
	},
	{
		Names: "nvme", Style: cmd.AnyOptions,
		Subcommands: []spec{
			{Names: "format sanitize write write-zeroes write-uncor delete-ns", Style: cmd.AnyOptions, Handler: formatDisks},
			{Names: "list id-ctrl id-ns list-ns smart-log error-log version help", Style: cmd.AnyOptions},
			{Names: "list-ctrl list-subsys fw-log sanitize-log self-test-log get-feature get-log show-regs", Style: cmd.AnyOptions},
		},
		Examples: []example{{Run: "nvme format -s 1 /dev/nvme0n1", Want: "write-device /dev/nvme0n1"}, {Run: "nvme list", Want: ""}},
	},
	{
		Names: "dumpe2fs", Style: cmd.AnyOptions, Options: []option{{Names: "-o", Value: cmd.Text}}, Handler: inspectDisks,
		Examples: []example{{Run: "dumpe2fs -h /dev/sdb1; dumpe2fs fs.img", Want: "read fs.img"}},
	},
	{
		Names: "blkid", Style: cmd.AnyOptions, Handler: inspectDisks,
		Options: []option{
			{Names: "-c --cache-file", Value: cmd.Edits},
			{Names: "-o --output -s --match-tag -t --match-token -L --label -U --uuid -n --match-types -u --usages", Value: cmd.Text},
			{Names: "-O --offset -S --size -H --hint", Value: cmd.Text}, {Names: "-k --list-filesystems -V -h", Sets: cmd.Informs},
			{Names: "-g --garbage-collect"},
		},
		Examples: []example{
			{Run: "blkid -o value -s UUID fs.img", Want: "read fs.img"},
			{Run: "blkid /dev/sdb", Want: ""}, {Run: "blkid -c cache /dev/sdb", Want: "write cache [edits]; may write cache.old"},
		},
	},
	{
		Names: "lsblk lsmem lspci lsusb lshw lsscsi xfs_info findfs smartctl dmidecode", Style: cmd.AnyOptions,
		Examples: []example{{Run: "lsblk -o NAME,SIZE /dev/sdb", Want: ""}},
	},
}

// disksAmong picks the operands that name disks or images, which sets aside sizes and the values of unlisted options.
func disksAmong(c *call, operands []value.Field) []value.Field {
	var devices, others []value.Field
	for _, operand := range operands {
		text, known := operand.Known()
		switch {
		case c.Locate(operand).Zone == effect.Device:
			devices = append(devices, operand)
		case !known || strings.Trim(strings.TrimRight(text, "sbkKmMgGtT"), "0123456789") != "":
			others = append(others, operand)
		}
	}
	if len(devices) > 0 {
		return devices
	}
	return others
}

func runMke2fs(c *call) {
	c.ApplyOptions()
	readImages(c)
	formatDisks(c)
}

// runMkfs starts a program that looks for an old file system first, which not all of them do.
func runMkfs(c *call) {
	if wordlist.Has("mkfs mkswap", c.Name) {
		readImages(c)
	}
	formatDisks(c)
}

// readImages records that files which hold a disk are read. On a device that is left out:
// a read of one counts as a way around the modes of its files, and these programs show only its structure.
func readImages(c *call) {
	for _, disk := range disksAmong(c, c.Operands) {
		if zone := c.Locate(disk).Zone; zone != effect.Device && zone != effect.Unknown {
			c.Touch(effect.Read, disk)
		}
	}
}

func inspectDisks(c *call) {
	if !c.Has("-g --garbage-collect") {
		readImages(c)
	}
	c.Standard()
	if cache, ok := c.Value("-c --cache-file"); ok && !cache.Is("/dev/null") {
		cache.Hedged = true // if it has changed
		c.Touch(effect.Write, cache.With(value.Concat(cache.Word, value.Text(".old"))))
	}
}

func formatDisks(c *call) {
	for _, disk := range disksAmong(c, c.Operands) {
		c.Write(disk, c.Produce(0))
	}
	c.PrintUnseen()
}

// alterDisk records a change that keeps the data, and so is no overwrite of a device.
func alterDisk(c *call, what string, disk value.Field) {
	if c.Locate(disk).Zone.Local() {
		c.Edit(disk)
	} else {
		c.Do(effect.Configure, what, effect.SystemWide, disk)
	}
}

func alterFileSystem(c *call) {
	if c.ApplyOptions(); c.Is(cmd.DryRun) && !c.Has("-N") {
		readImages(c)
	}
	for _, disk := range disksAmong(c, c.Operands) {
		alterDisk(c, "the file system on", disk)
	}
	c.PrintUnseen()
}

func runWipefs(c *call) {
	if !c.Has("-a --all -o --offset") {
		c.Flags |= cmd.DryRun
		readImages(c)
	}
	if c.Gives("-b --backup") {
		name := value.Concat(value.Text("~/wipefs-"), value.AnyName(c.Span), value.Text(".bak"))
		c.Touch(effect.Create, kit.WithHome(c, c.Implied("").With(name)))
	}
	formatDisks(c)
}

func runBadblocks(c *call) {
	c.ApplyOptions()
	if !c.Has("-w") {
		c.Flags |= cmd.DryRun
	}
	readImages(c)
	formatDisks(c)
}

func runSfdisk(c *call) {
	// These options print a field, unless a new value follows the disk and the partition's number.
	named := 0
	if c.Has("--part-type --part-label --part-uuid --part-attrs") {
		named = 2
	} else if c.Has("--disk-id -A --activate") {
		named = 1
	}
	switch {
	case len(c.Operands) <= named:
	case named > 0, c.Has("-r --reorder --relocate"):
		alterDisk(c, "the partitions of", c.Operands[0])
	default:
		c.Write(c.Operands[0], c.Produce(0))
	}
	c.PrintUnseen()
}

func runSgdisk(c *call) {
	c.ApplyOptions()
	if c.Has(sgdiskWipes + " -z --zap -Z --zap-all -o --clear") {
		formatDisks(c)
		return
	}
	if len(c.Operands) > 0 && c.Has(sgdiskChanges+" -e --move-second-header -g --mbrtogpt -G --randomize-guids -s --sort") {
		alterDisk(c, "the partitions of", c.Operands[0])
	}
	c.PrintUnseen()
}

func runParted(c *call) {
	c.PrintUnseen()
	if len(c.Operands) == 0 {
		return
	}
	script := c.Operands[1:]
	if len(script) == 0 {
		for _, input := range c.Stdin() {
			script = append(script, value.Field{Word: input})
		}
	}
	wipes, alters := false, false
	for _, line := range script {
		alters = alters || line.Sole() != nil
		for word := range strings.FieldsSeq(line.String()) {
			isShortFor := func(verb string) bool { return len(word) > len("mk") && strings.HasPrefix(verb, word) }
			wipes = wipes || isShortFor("mklabel") || isShortFor("mktable") || wordlist.Has("rm mkfs", word)
			alters = alters || wordlist.Has("mkpart name rescue resizepart resize set toggle type disk_set disk_toggle", word)
		}
	}
	if wipes {
		c.Write(c.Operands[0], c.Produce(0))
	} else if alters {
		alterDisk(c, "the partitions of", c.Operands[0])
	}
}

func runHdparm(c *call) {
	if c.Has(hdparmErases) || c.Has(hdparmSanitizes) {
		formatDisks(c)
		return
	}
	// A setting's option only reads it, unless a number follows.
	sets := c.Has("-y -Y -z --dco-restore --security-freeze") || len(c.Values("-a -A -B -c -d -m -M -N -r -s -S -W")) > 0
	disks := disksAmong(c, c.Operands)
	if sets || len(disks) < len(c.Operands) {
		c.Do(effect.Configure, "the drive settings of", effect.SystemWide, disks...)
	}
	c.PrintUnseen()
}
