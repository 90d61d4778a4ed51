package system

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

const (
	semanageChanges = "-a --add -d --delete -m --modify -D --deleteall"
	semoduleChanges = "-i --install -r --remove -d --disable -e --enable -B --build -R --reload"
	prlimitLimits   = "-c --core -d --data -e --nice -f --fsize -i --sigpending -l --memlock -m --rss -n --nofile -q --msgqueue " +
		"-r --rtprio -s --stack -t --cpu -u --nproc -v --as -x --locks -y --rttime"
	securityPolicy = "how the security policy is enforced"
)

var securityTools = []spec{
	{
		Names: "semanage", Style: cmd.AnyOptions, Options: []option{{Names: semanageChanges}},
		Does:     []act{{Kind: effect.Configure, What: securityPolicy, Traits: effect.SystemWide, If: semanageChanges}},
		Examples: []example{{Run: "semanage permissive -a a_t; semanage port -l", Want: "configure " + securityPolicy + " [system-wide]"}},
	},
	{
		Names: "semodule", Style: cmd.AnyOptions, Options: []option{{Names: semoduleChanges}},
		Does:     []act{{Kind: effect.Configure, What: securityPolicy, Traits: effect.SystemWide, If: semoduleChanges}},
		Examples: []example{{Run: "semodule -r a; semodule -l", Want: "configure " + securityPolicy + " [system-wide]"}},
	},
	{
		Names: "apparmor_parser", Style: cmd.AnyOptions,
		Options:  []option{{Names: "-Q --skip-kernel-load -p --preprocess -N --names -S --stdout -d --debug -V -h", Sets: cmd.DryRun}},
		Does:     []act{{Kind: effect.Configure, What: securityPolicy, Traits: effect.SystemWide}},
		Examples: []example{{Run: "apparmor_parser -R a; apparmor_parser -Q a", Want: "configure " + securityPolicy + " [system-wide]"}},
	},
	{
		Names: "logrotate", Style: cmd.AnyOptions, Handler: runLogrotate,
		Options:  []option{{Names: "-d --debug", Sets: cmd.DryRun}, {Names: "-s --state -l --log -m --mail", Value: cmd.Text}},
		Examples: []example{{Run: "logrotate -f /etc/a; logrotate -d /etc/a", Want: "drop-data the oldest logs listed in /etc/a"}},
	},
	{
		Names: "capsh", Style: cmd.NoOptions, Handler: runCapsh,
		Examples: []example{{Run: "capsh --uid=0 -- -c 'rm a'; capsh --print", Want: "become 0; delete a"}},
	},
	{
		Names: "pivot_root switch_root systemd-nspawn", Style: cmd.AnyOptions,
		Does:     []act{{Kind: effect.Become, What: "root within another system"}},
		Examples: []example{{Run: "systemd-nspawn -D /mnt", Want: "become root within another system"}},
	},
	{
		Names: "debugfs", Style: cmd.AnyOptions, Handler: runDebugfs,
		Options: []option{{Names: "-w"}, {Names: "-R -f -b -s -d", Value: cmd.Text}, {Names: "-z", Value: cmd.Reports}},
		Examples: []example{
			{Run: "debugfs -w /dev/sda1; debugfs -R stats fs.img", Want: "configure the file system on /dev/sda1 [system-wide]; read fs.img"},
			{Run: "debugfs -z undo fs.img", Want: "write undo; read fs.img"},
		},
	},
	{
		Names: "prlimit", Style: cmd.OptionsFirst, Operands: cmd.Command, Handler: runPrlimit,
		Options: []option{
			{Names: prlimitLimits, Value: cmd.Text, Attached: true},
			{Names: "-p --pid -o --output", Value: cmd.Text},
			{Names: "--noheadings --raw --verbose"},
		},
		Examples: []example{
			{Run: `prlimit -p "$(pgrep a)" --nofile=0`, Want: "signal the processes whose limits it sets, $(pgrep a) [by-name]"},
			{Run: "prlimit --pid 700 --nofile; prlimit --nofile=9 rm a", Want: "delete a"},
		},
	},
	{
		Names: "dmsetup", Style: cmd.AnyOptions,
		Subcommands: []spec{
			{
				Names:    "create remove remove_all wipe_table load reload suspend resume rename clear",
				Style:    cmd.AnyOptions,
				Operands: cmd.Subject,
				Does:     altersVolume,
			},
			{Names: "ls info status deps targets version", Style: cmd.AnyOptions},
		},
		Examples: []example{{Run: "dmsetup remove a; dmsetup ls", Want: "configure the storage volume a [system-wide]"}},
	},
	{
		Names: "dseditgroup", Style: cmd.AnyOptions, Handler: runDseditgroup,
		Options:  []option{{Names: "-o -a -d -t -n -u -P -m -r -i", Value: cmd.Text}},
		Examples: []example{{Run: "dseditgroup -o edit -a a admin; dseditgroup -o checkmember admin", Want: "account the group admin"}},
	},
	{
		Names: "fdesetup", Style: cmd.AnyOptions,
		Subcommands: []spec{
			{
				Names: "enable disable add remove changerecovery removerecovery", Style: cmd.AnyOptions,
				Does: []act{{Kind: effect.Configure, What: "the encryption of the disk", Traits: effect.SystemWide}},
			},
			{Names: "status list isactive help version", Style: cmd.AnyOptions},
		},
		Examples: []example{{Run: "fdesetup disable; fdesetup status", Want: "configure the encryption of the disk [system-wide]"}},
	},
	{
		Names: "tccutil", Style: cmd.AnyOptions, Operands: cmd.Text, Handler: kit.ActOnOperands,
		Does:     []act{{Kind: effect.Configure, What: "the privacy permissions of apps", Traits: effect.SystemWide}},
		Examples: []example{{Run: "tccutil reset All", Want: "configure the privacy permissions of apps [system-wide]"}},
	},
	{
		Names: "socketfilterfw", Style: cmd.NoOptions, Handler: runNetworksetup,
		Examples: []example{{
			Run:  "socketfilterfw --setglobalstate off; socketfilterfw --getglobalstate",
			Want: "configure the machine's settings with --setglobalstate [system-wide]",
		}},
	},
	{
		Names: "scutil", Style: cmd.AnyOptions, Options: []option{{Names: "--set"}},
		Does:     []act{{Kind: effect.Configure, What: "the machine's identity", Traits: effect.SystemWide, If: "--set"}},
		Examples: []example{{Run: "scutil --set HostName a; scutil --dns", Want: "configure the machine's identity [system-wide]"}},
	},
	{
		Names: "asr", Style: cmd.AnyOptions,
		Subcommands: []spec{{Names: "restore", Style: cmd.AnyOptions, Options: []option{{Names: "-t --target", Value: cmd.Reports}}}},
		Examples:    []example{{Run: "asr restore --source a.dmg --target /dev/disk2 --erase", Want: "write-device /dev/disk2"}},
	},
}

func runLogrotate(c *call) {
	for _, config := range c.Operands {
		if c.Locate(config).Zone.Local() {
			c.Opaque(effect.ProjectCode)
		} else {
			c.Do(effect.DropData, "the oldest logs listed in", 0, config)
		}
	}
}

func runCapsh(c *call) {
	var scope cmd.Scope
	for i, arg := range c.Args {
		switch name, given, _ := arg.Cut("="); {
		case name.Is("--uid") || name.Is("--user"):
			scope.User = given.String()
			c.Do(effect.Become, scope.User, 0)
		case name.Is("--chroot"):
			c.Do(effect.Become, "root within", 0, arg.With(given))
		case arg.Is("--"):
			c.Run(append([]value.Field{c.Implied("bash")}, c.Args[i+1:]...), scope)
			return
		}
	}
	c.PrintUnseen()
}

func runDebugfs(c *call) {
	if c.Has("-w") {
		alterFileSystem(c)
		return
	}
	c.ApplyOptions()
	readImages(c)
	if len(c.Operands) > 0 && c.Locate(c.Operands[0]).Zone == effect.Device {
		c.Do(effect.Escape, "every file, whatever its mode, on", 0, c.Operands[0])
	} else {
		c.PrintUnseen()
	}
}

// runPrlimit takes a new limit on a process that was picked by name for a signal, since a low one ends it.
func runPrlimit(c *call) {
	pid, _ := c.Value("-p --pid")
	if len(c.Values(prlimitLimits)) > 0 && pid.Payload().Origin.Has(effect.FromProcessList) {
		c.Do(effect.Signal, "the processes whose limits it sets,", effect.ByName, pid)
	}
	c.Standard()
}

func runDseditgroup(c *call) {
	if operation, _ := c.Value("-o"); wordlist.Has("create edit delete", operation.String()) {
		c.Do(effect.Account, "the group", 0, c.Operands...)
	}
	c.PrintUnseen()
}
