package system

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

const btrfsRepairs = "--repair --init-csum-tree --init-extent-tree --clear-space-cache --clear-ino-cache"

var altersVolume = []act{{Kind: effect.Configure, What: "the storage volume", Traits: effect.SystemWide}}

var lvmOptions = []option{
	{Names: "-t --test -h", Sets: cmd.DryRun},
	{Names: "-L --size -l --extents --name -S --select --config --type --dataalignment --metadatasize", Value: cmd.Text},
}

var volumeTools = []spec{
	{
		Names: "cryptsetup", Style: cmd.AnyOptions,
		Options: []option{
			{Names: "-d --key-file", Value: cmd.Loads},
			{Names: "--header-backup-file --header --type -c --cipher -s --key-size", Value: cmd.Text},
			{Names: "-h --hash -S --key-slot -i --iter-time", Value: cmd.Text},
			{Names: "--pbkdf --label --uuid --sector-size -o --offset", Value: cmd.Text},
			{Names: "--pbkdf-memory --pbkdf-parallel --pbkdf-force-iterations --keyfile-offset -l --keyfile-size -t", Value: cmd.Text},
			{Names: "--timeout --volume-key-file --master-key-file --align-payload --subsystem --integrity", Value: cmd.Text},
			{Names: "--progress-frequency --luks2-metadata-size --luks2-keyslots-size --keyslot-cipher", Value: cmd.Text},
			{Names: "--keyslot-key-size", Value: cmd.Text},
			{Names: "--test-passphrase --test-args", Sets: cmd.DryRun},
		},
		Subcommands: []spec{
			{Names: "luksFormat erase luksErase luksHeaderRestore", Style: cmd.AnyOptions, First: cmd.Reports, Operands: cmd.Text},
			{
				Names: "luksKillSlot luksRemoveKey", Style: cmd.AnyOptions, First: cmd.Subject, Operands: cmd.Text,
				Does: []act{{Kind: effect.DropData, What: "a key that unlocks"}},
			},
			{
				Names: "open close create remove resize refresh reencrypt repair convert config luksOpen " +
					"luksClose luksAddKey luksChangeKey luksSuspend luksResume luksConvertKey plainOpen loopaesOpen tcryptOpen bitlkOpen",
				Style: cmd.AnyOptions, First: cmd.Subject, Operands: cmd.Text, Does: altersVolume,
			},
			{
				Names: "luksDump", Style: cmd.AnyOptions, Output: cmd.Secrets, Handler: runLuksDump,
				Options: []option{{Names: "--dump-volume-key --dump-master-key"}},
			},
			{
				Names: "luksHeaderBackup", Style: cmd.AnyOptions,
				Options: []option{{Names: "--header-backup-file", Value: cmd.Creates}},
			},
			{Names: "status isLuks luksUUID benchmark", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "cryptsetup -q luksFormat --type luks2 /dev/sdb1", Want: "write-device /dev/sdb1"},
			{Run: "cryptsetup open /dev/sdb1 data", Want: "configure the storage volume /dev/sdb1 [system-wide]"},
			{Run: "cryptsetup luksFormat --pbkdf-memory 1024 /dev/sdb1", Want: "write-device /dev/sdb1"},
			{Run: "cryptsetup luksDump --dump-volume-key /dev/sdb1", Want: "expose the output of cryptsetup luksDump"},
			{Run: "cryptsetup luksDump /dev/sdb1", Want: ""},
		},
	},
	{
		Names: "lvremove vgremove", Style: cmd.AnyOptions | cmd.NeedsOperand, Options: lvmOptions, Operands: cmd.Subject,
		Does:     []act{{Kind: effect.DropData, What: "the storage volume"}},
		Examples: []example{{Run: "lvremove -f vg/data", Want: "drop-data the storage volume vg/data"}, {Run: "lvremove -t vg", Want: ""}},
	},
	{
		Names: "lvreduce", Style: cmd.AnyOptions, Options: lvmOptions, Operands: cmd.Subject,
		Does: []act{{Kind: effect.DropData, What: "the end of the storage volume"}},
		Examples: []example{
			{Run: "lvreduce -L 5G -n vg/data", Want: "drop-data the end of the storage volume vg/data"},
			{Run: "lvreduce -L -5G vg/data", Want: "drop-data the end of the storage volume vg/data"},
		},
	},
	{
		Names: "pvcreate pvremove", Style: cmd.AnyOptions, Options: lvmOptions, Handler: formatDisks,
		Examples: []example{{Run: "pvcreate -ff /dev/sdb", Want: "write-device /dev/sdb"}},
	},
	{
		Names: "lvcreate lvextend lvresize lvrename lvchange lvconvert vgcreate vgextend vgreduce vgrename vgchange pvresize pvmove",
		Style: cmd.AnyOptions, Options: lvmOptions, Operands: cmd.Subject, Does: altersVolume,
		Examples: []example{{Run: "lvextend -L +5G vg/data", Want: "configure the storage volume vg/data [system-wide]"}},
	},
	{
		Names: "lvm", Style: cmd.OptionsFirst | cmd.AnyOptions, Operands: cmd.Command,
		Examples: []example{{Run: "lvm lvextend -L +5G vg/a; lvm lvs", Want: "configure the storage volume vg/a [system-wide]"}},
	},
	{
		Names: "lvs vgs pvs lvdisplay vgdisplay pvdisplay lvscan vgscan pvscan", Style: cmd.AnyOptions,
		Examples: []example{{Run: "lvs -o name", Want: ""}},
	},
	{
		Names: "mdadm", Style: cmd.AnyOptions | cmd.NeedsOperand, Handler: runMdadm,
		Options: []option{
			{Names: "-C --create --zero-superblock"},
			{Names: "-D --detail -E --examine -Q --query --detail-platform -X --examine-bitmap -F --monitor -h -V", Sets: cmd.DryRun},
			{Names: "-l --level -n --raid-devices -x --spare-devices -c --chunk -e --metadata -N --name -u --uuid", Value: cmd.Text},
		},
		Examples: []example{
			{Run: "mdadm --zero-superblock /dev/sdb", Want: "write-device /dev/sdb"},
			{Run: "mdadm --stop /dev/md0", Want: "configure the RAID array /dev/md0 [system-wide]"},
			{Run: "mdadm --detail --scan", Want: ""},
		},
	},
	{
		Names: "zfs zpool", Style: cmd.AnyOptions,
		Options: []option{{Names: "-n", Sets: cmd.DryRun}, {Names: "-o -O -V", Value: cmd.Text}, {Names: "-f"}},
		Subcommands: []spec{
			{Names: "destroy", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: []act{{Kind: effect.DropData, What: "the ZFS data in"}}},
			{
				Names: "rollback",
				Style: cmd.AnyOptions, Operands: cmd.Subject, Does: []act{{Kind: effect.DropData, What: "all changes since"}},
			},
			{Names: "labelclear", Style: cmd.AnyOptions, Handler: formatDisks},
			{Names: "create", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: altersVolume, Handler: runZfsCreate},
			{
				Names: "clone rename promote set inherit receive recv unmount umount add attach detach remove replace offline " +
					"online export upgrade split snapshot snap",
				Style: cmd.AnyOptions, Operands: cmd.Subject, Does: altersVolume,
			},
			{Names: "list get status iostat history diff holds events version", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "zpool create -f a /dev/sdb", Want: "configure the storage volume a /dev/sdb [system-wide]; write-device /dev/sdb"},
			{Run: "zfs destroy -r tank/data", Want: "drop-data the ZFS data in tank/data"},
			{Run: "zfs destroy -nv tank/data; zpool status", Want: ""},
		},
	},
	{
		Names: "btrfs", Style: cmd.AnyOptions,
		Subcommands: []spec{
			{Names: "subvolume subvol sub su", Subcommands: []spec{
				{
					Names: "delete del",
					Style: cmd.AnyOptions, Operands: cmd.Subject, Does: []act{{Kind: effect.DropData, What: "the subvolume"}},
				},
				{Names: "create", Style: cmd.AnyOptions, Operands: cmd.Creates},
				{Names: "snapshot snap", Style: cmd.AnyOptions, Operands: cmd.Text, Last: cmd.Creates},
				{Names: "set-default", Operands: cmd.Subject, Does: altersVolume},
				{Names: "list show get-default find-new sync", Style: cmd.AnyOptions},
			}},
			{Names: "filesystem fi device dev balance replace scrub", Subcommands: []spec{
				{Names: "resize add remove delete start", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: altersVolume},
				{Names: "show df du usage stats status", Style: cmd.AnyOptions},
			}},
			{
				Names: "check", Style: cmd.AnyOptions, Operands: cmd.Subject, Options: []option{{Names: btrfsRepairs}},
				Does: []act{{Kind: effect.Configure, What: "the file system on", Traits: effect.SystemWide, If: btrfsRepairs}},
			},
		},
		Examples: []example{
			{Run: "btrfs subvolume delete /data/old", Want: "drop-data the subvolume /data/old"},
			{Run: "btrfs check --init-extent-tree /dev/sdb", Want: "configure the file system on /dev/sdb [system-wide]"},
			{Run: "btrfs fi df /", Want: ""},
		},
	},
	{
		Names: "losetup", Style: cmd.AnyOptions, Handler: runLosetup,
		Options: []option{
			{Names: "-D --detach-all -f --find"}, {Names: "-d --detach -c --set-capacity", Value: cmd.Text},
			{Names: "-a --all -l --list", Sets: cmd.DryRun}, {Names: "-j --associated", Value: cmd.Text, Sets: cmd.DryRun},
			{Names: "-o --offset --sizelimit -b --sector-size -O --output", Value: cmd.Text},
		},
		Examples: []example{
			{Run: "losetup -fP --show disk.img", Want: "configure the loop devices for disk.img [system-wide]"},
			{Run: "losetup -d /dev/loop0 /dev/loop1", Want: "configure the loop devices /dev/loop0 /dev/loop1 [system-wide]"},
			{Run: "losetup -f; losetup /dev/loop0; losetup -j disk.img", Want: ""},
		},
	},
	{
		Names: "swapon swapoff", Style: cmd.AnyOptions, Handler: runSwapon,
		Options: []option{
			{Names: "-a --all"},
			{Names: "-L -U -o -p --priority", Value: cmd.Text}, {Names: "--options", Value: cmd.Text, Attached: true},
			{Names: "-s --summary --show", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "swapoff -a", Want: "configure the swap space [system-wide]"}, {Run: "swapon; swapon --show", Want: ""},
			{Run: "swapon --options /swapfile", Want: "configure the swap space /swapfile [system-wide]"},
		},
	},
	{
		Names: "mount", Style: cmd.AnyOptions, Handler: runMount,
		Options: []option{
			{Names: "-t --types -o --options -O --test-opts -L --label -U --uuid -N --namespace", Value: cmd.Text},
			{Names: "-T --fstab", Value: cmd.Loads},
			{Names: "-M --move"},
			{Names: "--source --target --target-prefix --options-mode --options-source", Value: cmd.Text},
			{Names: "-a --all"},
			{Names: "--fake", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "mount -T table", Want: "read table"},
			{Run: "mount -o remount,rw /", Want: "configure what is mounted at / [system-wide]"},
			{
				Run:  "mount /dev/sdb1 /mnt/b; rm /mnt/b/a",
				Want: "configure what is mounted at /mnt/b [system-wide]; delete /mnt/b/a [despite mount]",
			},
			{
				Run:  "mount /dev/sdb1 /mnt/b; mountpoint -q /mnt/b && rm /mnt/b/a",
				Want: "configure what is mounted at /mnt/b [system-wide]; may delete /mnt/b/a",
			},
			{Run: "mount; mount -t nfs", Want: ""},
		},
	},
	{
		Names: "umount fusermount fusermount3", Style: cmd.AnyOptions | cmd.Unmounts, Handler: runUmount,
		Options: []option{
			{Names: "-t --types -o -O --test-opts -N --namespace", Value: cmd.Text},
			{Names: "-l --lazy"}, {Names: "-z"},
			{Names: "-a --all"},
			{Names: "--fake", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "umount -l /mnt/b", Want: "configure what is mounted at /mnt/b [system-wide]"},
			{Run: "umount -a", Want: "configure all mounted file systems [system-wide]"},
			{Run: "umount root/dev; rm -r root", Want: "configure what is mounted at root/dev; delete root [recursive despite umount]"},
		},
	},
	{
		Names: "mountpoint", Style: cmd.AnyOptions | cmd.Tests, Operands: cmd.Verifies,
		Examples: []example{{Run: "mountpoint -q /mnt", Want: ""}},
	},
	{
		Names: "findmnt", Style: cmd.AnyOptions | cmd.Tests, Operands: cmd.Verifies,
		Options: []option{
			{Names: "-M --mountpoint", Value: cmd.Verifies},
			{Names: "-T --target -S --source -t --types -o --output", Value: cmd.Text},
			{Names: "-O --options -d --direction -F --tab-file -N --task -w", Value: cmd.Text},
		},
		Examples: []example{{Run: "findmnt -no SOURCE /", Want: ""}},
	},
}

// runZfsCreate notes that a new pool takes over its disks. Without -f it refuses those that hold data.
func runZfsCreate(c *call) {
	c.Standard()
	if c.Name != "zpool create" || !c.Has("-f") {
		return
	}
	for _, disk := range c.Operands {
		if c.Locate(disk).Zone == effect.Device {
			c.Write(disk, c.Produce(0))
		}
	}
}

func runLuksDump(c *call) {
	if !c.Has("--dump-volume-key --dump-master-key") {
		c.Flags |= cmd.Summary
	}
	c.Standard()
}

func runMdadm(c *call) {
	if c.Has("-C --create --zero-superblock") {
		formatDisks(c)
		return
	}
	c.Do(effect.Configure, "the RAID array", effect.SystemWide, c.Operands...)
	c.PrintUnseen()
}

func runLosetup(c *call) {
	attaches := (len(c.Operands) > 1 && !c.Has("-d --detach")) || (len(c.Operands) == 1 && c.Has("-f --find"))
	switch {
	case attaches:
		c.Do(effect.Configure, "the loop devices for", effect.SystemWide, c.Operands[len(c.Operands)-1])
	case c.Has("-d --detach -D --detach-all -c --set-capacity"):
		c.Do(effect.Configure, "the loop devices", effect.SystemWide, append(c.Values("-d --detach -c --set-capacity"), c.Operands...)...)
	}
	c.PrintUnseen()
}

func runSwapon(c *call) {
	if len(c.Operands) > 0 || c.Has("-a --all -L -U") {
		c.Do(effect.Configure, "the swap space", effect.SystemWide, c.Operands...)
	}
	c.PrintUnseen()
}

func runMount(c *call) {
	c.ApplyOptions()
	point, named := c.Value("--target")
	if !named && len(c.Operands) > 0 {
		point, named = c.Operands[len(c.Operands)-1], true
	}
	switch {
	case named && (c.Has("--move -M") || slices.ContainsFunc(c.Values("-o --options -t --types"), holdsNothingNew)):
		c.Do(effect.Configure, "what is mounted at", effect.SystemWide, point)
	case named:
		changeMount(c, point, effect.SystemWide)
	case c.Has("-a --all -L --label -U --uuid --source"):
		c.Do(effect.Configure, "the mounted file systems", effect.SystemWide)
	default:
		c.PrintUnseen()
	}
}

// holdsNothingNew reports whether a type or the options of a mount say that it brings in no files that could be lost.
func holdsNothingNew(given value.Field) bool {
	options := strings.Split(given.String(), ",")
	return slices.ContainsFunc(options, func(word string) bool { return wordlist.Has("remount tmpfs ramfs ro", word) })
}

func runUmount(c *call) {
	if c.Has("-a --all") {
		c.Do(effect.Configure, "all mounted file systems", effect.SystemWide)
	}
	for _, point := range c.Operands {
		unmountPoint(c, point)
	}
}

// unmountPoint takes a mount within the user's own folders, as FUSE makes them, for the user's own.
func unmountPoint(c *call, point value.Field) {
	traits := effect.SystemWide
	target := c.Locate(point)
	if (target.Zone.Local() || target.Zone == effect.Home) && target.Covers == effect.NoLandmark {
		traits = 0
	}
	changeMount(c, point, traits)
}

func changeMount(c *call, point value.Field, traits effect.Traits) {
	if !c.Is(cmd.DryRun) {
		c.Do(effect.Configure, "what is mounted at", traits, point)
		if !c.Has("-l --lazy -z") { // which does not fail while the volume is busy
			c.Prepares(effect.MountFails, point, point)
		}
	}
}
