package system

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

var (
	changesAccount = []act{{Kind: effect.Account, What: "the account"}}
	changesGroup   = []act{{Kind: effect.Account, What: "the group"}}
)

var accountTools = []spec{
	{
		Names: "useradd", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: changesAccount, Handler: runUseradd,
		Options: []option{
			{Names: "-b --base-dir -c --comment -d --home --home-dir -e --expiredate -f --inactive -g --gid -G --groups", Value: cmd.Text},
			{Names: "-k --skel -K --key -p --password -R --root", Value: cmd.Text},
			{Names: "-P --prefix -s --shell -u --uid -Z --selinux-user", Value: cmd.Text},
			{Names: "-D --defaults"}, {Names: "-m --create-home"},
		},
		Examples: []example{
			{Run: "useradd -m -s /bin/bash bob", Want: "account the account bob; create /home/bob/…"},
			{Run: "useradd -D -s /bin/zsh", Want: "account the defaults for new accounts"},
			{Run: "useradd -D", Want: ""},
			{Run: "useradd -ou0 bob", Want: "account the account bob; account who is root, by giving user id 0 to bob [everything]"},
		},
	},
	{
		Names: "usermod", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: changesAccount, Handler: changeAccount,
		Options: []option{
			{Names: "-c --comment -d --home -e --expiredate -f --inactive -g --gid -G --groups -l --login -p --password", Value: cmd.Text},
			{Names: "-R --root -P --prefix -s --shell -u --uid -Z --selinux-user", Value: cmd.Text},
			{Names: "-v --add-subuids -V --del-subuids -w --add-subgids -W --del-subgids", Value: cmd.Text},
		},
		Examples: []example{
			{Run: "usermod -g staff bob", Want: "account the account bob; may chown /home/bob; may chown some of /home/bob/** [recursive]"},
			{Run: "usermod -aG sudo -b bob", Want: "account the account bob"}, {Run: "usermod -l rob bob", Want: "account the account bob"},
		},
	},
	{
		Names: "adduser", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: changesAccount, Handler: changeAccount,
		Options: []option{
			{Names: "--comment --gecos --conf --firstuid --lastuid --firstgid", Value: cmd.Text},
			{Names: "--lastgid --gid --home --ingroup --shell --uid", Value: cmd.Text},
			{Names: "-c -d -g -G -k -p -s -u", Value: cmd.Text},
		},
		Examples: []example{{Run: "adduser --system --home /srv/app app", Want: "account the account app; may create /srv/app [recursive]"}},
	},
	{
		Names: "userdel deluser",
		Style: cmd.AnyOptions | cmd.NeedsOperand, Operands: cmd.Subject, Does: changesAccount, Handler: runUserdel,
		Options: []option{
			{Names: "-r --remove --remove-home --remove-all-files"},
			{Names: "-R --root -P --prefix --backup-to --backup-suffix --conf", Value: cmd.Text},
			{Names: "-h", Sets: cmd.DryRun},
			{Names: "--backup"},
		},
		Examples: []example{
			{Run: "deluser --system --remove-home app", Want: "account the account app"},
			{Run: "userdel bob", Want: "account the account bob"},
			{Run: `userdel -r ""`, Want: "account the account"},
			{Run: "userdel -rf bob", Want: "account the account bob; delete /home/bob [recursive covers-home]"},
		},
	},
	{
		Names: "groupadd groupmod groupdel addgroup delgroup",
		Style: cmd.AnyOptions | cmd.NeedsOperand, Operands: cmd.Subject, Does: changesGroup,
		Options: []option{
			{Names: "-g --gid -K --key -p --password -P --prefix -U --users -n --new-name -R --root --conf", Value: cmd.Text},
			{Names: "-h", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "groupadd -g 900 app", Want: "account the group app"},
			{Run: "groupmod -U bob -a docker", Want: "account the group docker"},
		},
	},
	{
		Names: "gpasswd", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: changesGroup,
		Options: []option{
			{Names: "-a --add -d --delete -A --administrators -M --members -Q --root", Value: cmd.Text}, {Names: "-h", Sets: cmd.DryRun},
		},
		Examples: []example{{Run: "gpasswd -a bob docker", Want: "account the group docker"}},
	},
	{
		Names: "passwd", Style: cmd.AnyOptions, Operands: cmd.Subject, Default: "the current user",
		Does: []act{{Kind: effect.Account, What: "the password of"}},
		Options: []option{
			{Names: "-S --status -h", Sets: cmd.DryRun},
			{Names: "-i --inactive -n --mindays -r --repository -R --root -w --warndays -x --maxdays", Value: cmd.Text},
		},
		Examples: []example{{Run: "passwd -d root", Want: "account the password of root"}, {Run: "passwd -S bob", Want: ""}},
	},
	{
		Names: "chpasswd chgpasswd newusers", Style: cmd.AnyOptions, Output: cmd.Nothing,
		Does:     []act{{Kind: effect.Account, What: "the passwords of the listed accounts"}},
		Examples: []example{{Run: "echo bob:x | chpasswd", Want: "account the passwords of the listed accounts"}},
	},
	{
		Names: "chfn", Style: cmd.AnyOptions, Operands: cmd.Subject, Default: "the current user",
		Does:     []act{{Kind: effect.Account, What: "the login settings of"}},
		Options:  []option{{Names: "-R --root -f --full-name -r --room -w --work-phone -h --home-phone -o --other", Value: cmd.Text}},
		Examples: []example{{Run: "chfn -h 12 bob", Want: "account the login settings of bob"}},
	},
	{
		Names: "chsh", Style: cmd.AnyOptions, Operands: cmd.Subject, Default: "the current user",
		Does: []act{{Kind: effect.Account, What: "the login settings of"}},
		Options: []option{
			{Names: "-s --shell -R --root", Value: cmd.Text},
			{Names: "-l --list-shells -h", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "chsh -h bob", Want: ""},
			{Run: "chsh -s /bin/zsh", Want: "account the login settings of the current user"}, {Run: "chsh -l", Want: ""},
		},
	},
	{
		Names: "chage", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: []act{{Kind: effect.Account, What: "the expiry dates of"}},
		Options: []option{
			{Names: "-d --lastday -E --expiredate -I --inactive -m --mindays -M --maxdays -R --root -W --warndays", Value: cmd.Text},
			{Names: "-l --list -h", Sets: cmd.DryRun},
		},
		Examples: []example{{Run: "chage -E -1 bob", Want: "account the expiry dates of bob"}, {Run: "chage -l bob", Want: ""}},
	},
	{
		Names: "visudo", Style: cmd.AnyOptions, Does: []act{{Kind: effect.Account, What: "who may use sudo"}},
		Options:  []option{{Names: "-c --check -h -V", Sets: cmd.DryRun}, {Names: "-f --file", Value: cmd.Text}},
		Examples: []example{{Run: "visudo", Want: "account who may use sudo"}, {Run: "visudo -cf rules", Want: ""}},
	},
	{
		Names:    "ssh-import-id ssh-import-id-gh ssh-import-id-lp",
		Style:    cmd.AnyOptions,
		Operands: cmd.Subject,
		Options: []option{
			{Names: "-o --output", Value: cmd.Writes},
			{Names: "-u --useragent", Value: cmd.Text},
			{Names: "-h", Sets: cmd.DryRun},
		},
		Does:     []act{{Kind: effect.Account, What: "who may log in, with the keys of", Unless: "-o --output"}},
		Examples: []example{{Run: "ssh-import-id gh:a; ssh-import-id -o - gh:b", Want: "account who may log in, with the keys of gh:a"}},
	},
	{
		Names: "vipw vigr", Style: cmd.AnyOptions, Does: []act{{Kind: effect.Account, What: "the account database"}},
		Examples: []example{{Run: "vipw -s", Want: "account the account database"}},
	},
	{
		Names: "newgrp sg", Style: cmd.OptionsFirst, Handler: runSg,
		Examples: []example{
			{Run: "sg docker -c 'rm a'", Want: "become the group docker; delete a"},
			{Run: "echo 'rm a' | newgrp - docker", Want: "become the group docker; delete a"},
		},
	},
	{
		Names: "gosu su-exec setuidgid", Style: cmd.OptionsFirst, First: cmd.User, Operands: cmd.Command, Handler: runGosu,
		Examples: []example{{Run: "gosu www:www rm -f a", Want: "become www; delete a"}},
	},
	{
		Names: "setpriv", Style: cmd.OptionsFirst, Operands: cmd.Command, Handler: runSetpriv,
		Options: []option{
			{Names: "--reuid --euid --ruid", Value: cmd.User},
			{Names: "--regid --egid --rgid --groups --inh-caps --ambient-caps --bounding-set --securebits --pdeathsig", Value: cmd.Text},
			{Names: "--selinux-label --apparmor-profile --landlock-access --landlock-rule --seccomp-filter", Value: cmd.Text},
			{Names: "--clear-groups --keep-groups --init-groups --no-new-privs --nnp --reset-env -d --dump --list-caps"},
			{Names: "-h -V", Sets: cmd.Informs},
		},
		Examples: []example{
			{Run: "setpriv --reuid=www --init-groups rm a", Want: "become www; delete a"},
			{Run: "setpriv --no-new-privs rm a", Want: "delete a"},
		},
	},
	{
		Names: "chroot arch-chroot", Style: cmd.OptionsFirst, Handler: runChroot,
		Options: []option{{Names: "--userspec --groups -u -g -G", Value: cmd.Text}, {Names: "--skip-chdir -n -N -r"}},
		Examples: []example{
			{Run: "chroot /mnt rm /etc/motd", Want: "become root within /mnt; delete /etc/motd [on the system in /mnt]"},
			{Run: "chroot --userspec www:www / rm /a", Want: "become www; delete /a"},
			{Run: "chroot / rm etc/motd", Want: "delete /etc/motd"},
			{Run: "chroot build/root rm /etc/motd", Want: "opaque the command run within build/root"},
		},
	},
	{
		Names: "nsenter", Style: cmd.OptionsFirst, Handler: runNsenter,
		Options: []option{
			{Names: "-t --target -S --setuid -G --setgid -W", Value: cmd.Text},
			{Names: "-m --mount -u --uts -i --ipc -n --net -p --pid -U --user -C --cgroup -T --time", Value: cmd.Text, Attached: true},
			{Names: "-r --root -w --wd --wdns", Value: cmd.Text, Attached: true},
			{Names: "-a --all -F --no-fork -Z --follow-context --preserve-credentials --keep-caps -e --env -c --join-cgroup"},
			{Names: "-h -V", Sets: cmd.DryRun},
		},
		Examples: []example{{Run: "nsenter -t 1 -m -p -- rm a", Want: "escape the namespaces of process 1; delete a"}},
	},
	{
		Names: "unshare", Style: cmd.OptionsFirst, Handler: runUnshare,
		Options: []option{
			{Names: "-w --wd", Value: cmd.Directory},
			{Names: "-R --root -S --setuid -G --setgid --map-user --map-users --map-group --map-groups", Value: cmd.Text},
			{Names: "--propagation --setgroups --monotonic --boottime", Value: cmd.Text},
			{Names: "-m --mount -u --uts -i --ipc -n --net -p --pid -U --user -C --cgroup -T --time -f --fork --keep-caps"},
			{Names: "--kill-child --mount-proc --map-auto -r --map-root-user -c --map-current-user -h -V"},
		},
		Examples: []example{
			{Run: "unshare -rn rm a", Want: "delete a"},
			{Run: "unshare -r -R /tmp/root rm /a", Want: "opaque the command run within /tmp/root"},
		},
	},
}

// touchHome records what goes with an account in the usual place of its home.
func touchHome(c *call) {
	if len(c.Operands) != 1 {
		return
	}
	home, isNamed := c.Value("--home -d")
	if !isNamed {
		home = c.Operands[0].With(value.Text("/home").Under(c.Operands[0].Word))
	}
	home.Hedged = true // the machine's settings decide
	switch {
	case c.Name == "usermod" && c.Has("-u --uid -g --gid"):
		c.Touch(effect.Chown, home)
		c.Touch(effect.Chown, kit.SomeOfFiles(c, home.With(home.Under(value.Pattern("**")))))
	case c.Name == "adduser" && !c.Gives("--no-create-home -H --group") && (isNamed || !c.Gives("--system")):
		c.File(effect.Create, home, cmd.Access{Recursive: true})
	}
}

func changeAccount(c *call) {
	kit.ActOnOperands(c)
	touchHome(c)
	id, _ := c.Value("-u --uid")
	if len(c.Operands) > 0 && !c.Operands[0].Is("root") && id.IsNumeric() && strings.Trim(id.String(), "0") == "" {
		c.Do(effect.Account, "who is root, by giving user id 0 to", effect.Everything, c.Operands[0])
	}
}

func runUseradd(c *call) {
	switch {
	case len(c.Operands) > 0:
		changeAccount(c)
		if home, named := c.Value("-d --home --home-dir"); c.Has("-m --create-home") {
			if !named {
				home = c.Operands[0].With(value.Text("/home").Under(c.Operands[0].Word))
			}
			c.Itemize(func(e *world.Edit) {
				skeleton := c.Paths(c.ValueOr("-k --skel", "/etc/skel"))
				e.Transfer(world.Transfer{Verb: world.Copy, Sources: skeleton, Dests: c.Paths(home), Onto: true, Recursive: true, KeepsExisting: true})
			}, func() { c.File(effect.Create, home.With(home.Under(value.AnyName(c.Span))), cmd.Access{}) })
		}
	case c.Has("-D --defaults") && len(c.Options) > 1:
		c.Do(effect.Account, "the defaults for new accounts", 0)
	default:
		c.PrintUnseen()
	}
}

func runUserdel(c *call) {
	c.Standard()
	if len(c.Operands) != 1 || c.Operands[0].Empty() || !c.Has("-r --remove --remove-home --remove-all-files") {
		return
	}
	if slices.ContainsFunc(c.Args, func(arg value.Field) bool { return arg.Is("--system") }) {
		return // a service's home is its own folder, and not under /home
	}
	user := c.Operands[0]
	home := value.Text("/home").Under(user.WithFlags(value.NonEmpty | value.Vetted))
	if user.Is("root") {
		home = value.Text("/root")
	}
	c.Flags |= cmd.Recursive
	c.Touch(effect.Delete, user.With(home))
}

func runSg(c *call) {
	operands := c.Operands
	if len(operands) > 0 && operands[0].Is("-") {
		operands = operands[1:]
	}
	if len(operands) == 0 {
		return
	}
	c.Do(effect.Become, "the group", 0, operands[0])
	if operands = operands[1:]; len(operands) > 1 && operands[0].Is("-c") {
		operands = operands[1:]
	}
	if len(operands) == 0 {
		c.RunShell(cmd.Scope{})
	} else {
		c.RunCode(operands[0], cmd.Scope{})
	}
}

func runGosu(c *call) {
	if len(c.Operands) > 1 {
		user, _, _ := c.Operands[0].Cut(":")
		c.Do(effect.Become, user.String(), 0)
		c.Run(c.Operands[1:], cmd.Scope{User: user.String()})
	}
}

func runSetpriv(c *call) {
	if user, ok := c.Value("--reuid --euid --ruid"); ok && len(c.Operands) > 0 {
		c.Do(effect.Become, user.String(), 0)
	}
	c.Standard()
}

func runChroot(c *call) {
	if len(c.Operands) > 0 {
		chrootInto(c, c.Operands[0], c.Operands[1:])
	}
}

// chrootInto treats another root as another machine, and one in the workspace or temp as scratch.
func chrootInto(c *call, root value.Field, argv []value.Field) {
	switch target := c.Locate(root); {
	case target.Path == "/":
		if !c.Has("--skip-chdir") {
			c.Chdir(c.Implied("/"))
		}
		var scope cmd.Scope
		if account, ok := c.Value("--userspec"); ok {
			if scope.User, _, _ = strings.Cut(account.String(), ":"); scope.User != "" {
				c.Do(effect.Become, scope.User, 0)
			}
		}
		kit.RunArgvOrShell(c, argv, scope)
	case target.Zone.Local():
		c.Do(effect.Opaque, "the command run within", 0, root)
		c.PrintUnseen()
	default:
		c.Do(effect.Become, "root within", 0, root)
		kit.RunArgvOrShell(c, argv, cmd.Scope{Host: "the system in " + root.String()})
	}
}

func runNsenter(c *call) {
	if c.Is(cmd.DryRun) {
		return
	}
	if pid, ok := c.Value("-t --target"); ok {
		c.Do(effect.Escape, "the namespaces of process", 0, pid)
	} else {
		c.Do(effect.Escape, "other namespaces", 0)
	}
	kit.RunArgvOrShell(c, c.Operands, cmd.Scope{})
}

func runUnshare(c *call) {
	if root, ok := c.Value("-R --root"); ok {
		chrootInto(c, root, c.Operands)
	} else {
		kit.RunArgvOrShell(c, c.Operands, cmd.Scope{})
	}
}
