package system

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

const serviceChanges = "start stop restart reload try-restart reload-or-restart try-reload-or-restart force-reload condrestart"

var changesService = []act{{Kind: effect.Service, What: "the service"}}

var serviceTools = []spec{
	{
		Names: "systemctl", Operands: cmd.Subject, Does: changesService, Handler: kit.ActOnOperands,
		Options: []option{
			{Names: "-H --host", Value: cmd.Host},
			{Names: "-t --type --state -p --property -P --job-mode --check-inhibitors --kill-whom --kill-who -s --signal", Value: cmd.Text},
			{Names: "--what --message --root --image --preset-mode -n --lines", Value: cmd.Text},
			{Names: "-o --output --timestamp -M --machine --legend", Value: cmd.Text},
			{Names: "--boot-loader-menu --boot-loader-entry --reboot-argument --when --drop-in --kill-value", Value: cmd.Text},
			{Names: "-a --all -r --recursive --reverse --after --before --with-dependencies -l --full --value --show-types -T"},
			{Names: "--show-transaction --fail -i --ignore-inhibitors --dry-run -q --quiet --no-block --wait --user --system --failed"},
			{Names: "--no-wall --global --no-reload --no-ask-password -f --force --now --runtime --firmware-setup --plain --mkdir"},
			{Names: "--marked --read-only --no-pager --no-legend --no-warn --stdin"},
			{Names: "-h", Sets: cmd.DryRun},
		},
		Subcommands: []spec{
			{
				Names: serviceChanges + " enable disable reenable mask unmask freeze thaw preset link revert edit " +
					"set-property add-wants add-requires clean bind mount-image isolate",
				Style: cmd.NeedsOperand, Operands: cmd.Subject, Does: changesService,
			},
			{Names: "kill", Operands: cmd.Subject, Does: changesService, Handler: kit.ActOnOperands},
			{Names: "daemon-reload daemon-reexec", Does: []act{{Kind: effect.Service, What: "the service manager"}}},
			{
				Names: "reboot poweroff halt kexec soft-reboot suspend hibernate hybrid-sleep suspend-then-hibernate sleep " +
					"rescue emergency exit switch-root",
				Does: []act{{Kind: effect.Shutdown, What: "the machine", Unless: "--dry-run"}},
			},
			{
				Names: "set-default set-environment unset-environment import-environment", Operands: cmd.Subject,
				Does: []act{{Kind: effect.Configure, What: "the service manager's setting", Traits: effect.SystemWide}},
			},
			{
				Names: "log-level log-target service-watchdogs", Operands: cmd.Subject, Handler: kit.ActOnOperands,
				Does: []act{{Kind: effect.Configure, What: "the service manager's setting to", Traits: effect.SystemWide}},
			},
			{Names: "service-log-level service-log-target", Handler: runServiceLogSetting},
			{Names: "is-active is-enabled is-failed is-system-running status", Style: cmd.Tests},
			{
				Names: "show cat help list-units list-unit-files list-timers list-sockets list-jobs list-dependencies list-machines " +
					"list-automounts list-paths get-default show-environment reset-failed whoami",
			},
		},
		Examples: []example{
			{Run: "systemctl --user enable --now sync.timer", Want: "service the service sync.timer"},
			{Run: `systemctl "$verb" nginx`, Want: "service the service $verb nginx"},
			{Run: "systemctl daemon-reload", Want: "service the service manager"},
			{Run: "systemctl log-level; systemctl log-level debug", Want: "configure the service manager's setting to debug [system-wide]"},
			{Run: "systemctl service-log-level a; systemctl service-log-level a debug", Want: "service the logging of the service a"},
			{Run: "systemctl reboot", Want: "shutdown the machine"},
			{Run: "systemctl --failed; systemctl status -n 5 nginx; systemctl --dry-run reboot; systemctl kill -s help", Want: ""},
		},
	},
	{
		Names: "service invoke-rc.d rc-service", Style: cmd.AnyOptions, Handler: runService,
		Options: []option{{Names: "--query -e --exists -l --list -r --resolve -Z --dry-run", Sets: cmd.DryRun}, {Names: "--full-restart"}},
		Examples: []example{
			{Run: "service nginx restart", Want: "service the service nginx"},
			{Run: "service nginx status; service --status-all", Want: ""},
		},
	},
	{
		Names: "update-rc.d", Style: cmd.AnyOptions, First: cmd.Subject, Operands: cmd.Text, Does: changesService, Handler: kit.ActOnOperands,
		Options:  []option{{Names: "-n", Sets: cmd.DryRun}},
		Examples: []example{{Run: "update-rc.d -f nginx remove", Want: "service the service nginx"}},
	},
	{
		Names: "chkconfig", Style: cmd.AnyOptions, Handler: runChkconfig,
		Options:  []option{{Names: "--list", Sets: cmd.DryRun}, {Names: "--level", Value: cmd.Text}, {Names: "--add --del"}},
		Examples: []example{{Run: "chkconfig nginx off", Want: "service the service nginx"}, {Run: "chkconfig --list nginx", Want: ""}},
	},
	{
		Names: "deb-systemd-invoke deb-systemd-helper rc-update initctl sv", Style: cmd.AnyOptions,
		Operands: cmd.Subject, Does: changesService, Handler: kit.ActOnOperands,
		Subcommands: []spec{
			{
				Names: serviceChanges + " enable disable mask unmask purge update-state add del delete up down",
				Style: cmd.AnyOptions, Operands: cmd.Subject, Does: changesService,
			},
			{Names: "is-enabled was-enabled debian-installed is-active status check show list", Style: cmd.AnyOptions | cmd.Tests},
		},
		Examples: []example{
			{Run: "deb-systemd-helper enable a.service", Want: "service the service a.service"},
			{Run: "deb-systemd-helper --quiet was-enabled a.service", Want: ""},
		},
	},
	{
		Names: "supervisorctl", Style: cmd.AnyOptions,
		Options: []option{{Names: "-c --configuration -s --serverurl -u --username -p --password", Value: cmd.Text}},
		Subcommands: []spec{
			{Names: "start stop restart signal add remove update", Operands: cmd.Subject, Default: "all", Does: changesService},
			{Names: "reload shutdown", Does: []act{{Kind: effect.Service, What: "every supervised service"}}},
			{Names: "clear", Operands: cmd.Subject, Does: []act{{Kind: effect.DropData, What: "the logs of"}}},
			{Names: "status avail pid tail maintail reread version help", Style: cmd.AnyOptions},
		},
		Examples: []example{{Run: "supervisorctl stop web", Want: "service the service web"}, {Run: "supervisorctl tail -f web", Want: ""}},
	},
	{
		Names: "launchctl", Style: cmd.AnyOptions,
		Subcommands: []spec{
			{
				Names: "load unload start stop enable disable bootstrap bootout kickstart kill remove",
				Style: cmd.AnyOptions | cmd.NeedsOperand, Operands: cmd.Subject, Does: changesService,
			},
			{
				Names: "submit", Style: cmd.OptionsFirst, Operands: cmd.Command, Does: changesService,
				Options: []option{{Names: "-l", Value: cmd.Subject}, {Names: "-o -e", Value: cmd.Appends}, {Names: "-p", Value: cmd.Text}},
			},
			{Names: "asuser bsexec", Style: cmd.OptionsFirst, First: cmd.Text, Operands: cmd.Command},
			{
				Names: "setenv unsetenv config", First: cmd.Subject, Operands: cmd.Text,
				Does: []act{{Kind: effect.Configure, What: "the launchd setting", Traits: effect.SystemWide}},
			},
			{Names: "reboot", Style: cmd.AnyOptions, Does: stopsMachine},
			{
				Names: "list print print-disabled print-cache blame getenv dumpstate procinfo hostinfo version help error " +
					"plist resolveport",
				Style: cmd.AnyOptions,
			},
		},
		Examples: []example{{Run: "launchctl load -w a.plist", Want: "service the service a.plist"}, {Run: "launchctl list", Want: ""}},
	},
	{
		Names: "journalctl", Style: cmd.AnyOptions,
		Options: []option{
			{Names: "--vacuum-size --vacuum-time --vacuum-files -u --unit -S --since -U --until -p -o -t -g -D", Value: cmd.Text},
			{Names: "--cursor-file", Value: cmd.Reports},
			{Names: "-c --cursor", Value: cmd.Text},
		},
		Does: []act{{Kind: effect.DropData, What: "archived system logs", If: "--vacuum-size --vacuum-time --vacuum-files"}},
		Examples: []example{
			{Run: "journalctl --vacuum-time=1s", Want: "drop-data archived system logs"},
			{Run: "journalctl -xeu nginx -b -1", Want: ""},
		},
	},
	{
		Names: "systemd-run", Style: cmd.OptionsFirst, Operands: cmd.Command,
		Options: []option{
			{Names: systemdTimers + " -u --unit -p --property --description", Value: cmd.Text},
			{Names: "--slice --service-type --gid --nice -E --setenv", Value: cmd.Text},
			{Names: "--path-property --socket-property --timer-property -M --machine --expand-environment", Value: cmd.Text},
			{Names: "--uid", Value: cmd.User},
			{Names: "--working-directory", Value: cmd.Directory},
			{Names: "-H --host", Value: cmd.Host},
			{Names: "--scope --wait -t --pty -P --pipe -S --shell --no-ask-password --slice-inherit -r --remain-after-exit --send-sighup"},
			{Names: "-d --same-dir -q --quiet --no-block -G --collect --user --system -h"},
			{Names: systemdTriggers},
		},
		Does: []act{
			{Kind: effect.Schedule, What: "the systemd timers", If: systemdTimers + " " + systemdTriggers},
			{
				Kind: effect.Service, What: "a transient service",
				Unless: systemdTimers + " " + systemdTriggers + " --scope --wait -t --pty -P --pipe -h",
			},
		},
		Examples: []example{
			{Run: "systemd-run --on-active=5m rm /tmp/a", Want: "schedule the systemd timers; delete /tmp/a"},
			{Run: "systemd-run --on-clock-change rm /tmp/a", Want: "schedule the systemd timers; delete /tmp/a"},
			{Run: "systemd-run -u job rm /tmp/a", Want: "service a transient service; delete /tmp/a"},
			{Run: "systemd-run --user --scope -p MemoryMax=1G rm a", Want: "delete a"},
		},
	},
	{
		Names: "loginctl", Style: cmd.AnyOptions,
		Options: []option{{Names: "-p --property -s --signal --kill-whom -n --lines -o --output -H --host -M --machine", Value: cmd.Text}},
		Subcommands: []spec{
			{
				Names: "terminate-user kill-user terminate-session kill-session terminate-seat", Operands: cmd.Subject,
				Does: []act{{Kind: effect.Signal, What: "all processes of", Traits: effect.ByName}},
			},
			{
				Names: "enable-linger disable-linger",
				Does:  []act{{Kind: effect.Configure, What: "whether services outlive a login", Traits: effect.SystemWide}},
			},
			{
				Names: "list-sessions list-users list-seats session-status user-status show-session show-user show-seat seat-status",
				Style: cmd.AnyOptions,
			},
		},
		Examples: []example{
			{Run: "loginctl terminate-user bob", Want: "signal all processes of bob [by-name]"},
			{Run: "loginctl show-user bob -p Linger", Want: ""},
		},
	},
	{
		Names: "crontab scrontab fcrontab", Handler: runCrontab,
		Options: []option{
			{Names: "-u", Value: cmd.Text},
			{Names: "-l -T -n -V -h", Sets: cmd.DryRun},
			{Names: "-r -d -e -i -s"},
		},
		Examples: []example{
			{Run: "crontab -r", Want: "schedule the crontab, by removing every job"},
			{Run: "crontab -u bob jobs.txt", Want: "read jobs.txt; schedule the crontab"},
			{Run: "(crontab -l; echo '0 3 * * * rm a') | crontab -", Want: "schedule the crontab; may delete ~/a"},
			{Run: `printf '# rm a\nA=b c\n@reboot rm /a\n' | crontab`, Want: "schedule the crontab; may delete /a"},
			{Run: "crontab -l", Want: ""},
			{Run: "crontab -n jobs.txt", Want: "read jobs.txt"},
		},
	},
	{
		Names: "at batch", Handler: runAt,
		Options: []option{
			{Names: "-f -q -t -u -o", Value: cmd.Text},
			{Names: "-l -c -V", Sets: cmd.DryRun},
			{Names: "-r -d -m -M -v -b"},
		},
		Examples: []example{
			{Run: "echo 'rm a' | at now + 1 hour", Want: "schedule the queue of one-time jobs; may delete a"},
			{Run: "at -l", Want: ""},
		},
	},
	{
		Names: "atrm", Style: cmd.AnyOptions | cmd.NeedsOperand, Does: []act{{Kind: effect.Schedule, What: atQueue}},
		Examples: []example{{Run: "atrm 3", Want: "schedule the queue of one-time jobs"}},
	},
	{
		Names:    "atq rc-status runlevel systemd-analyze systemd-cgls systemd-cgtop systemd-detect-virt systemd-escape",
		Style:    cmd.AnyOptions,
		Examples: []example{{Run: "atq", Want: ""}},
	},
}

const (
	systemdTimers   = "--on-active --on-boot --on-startup --on-unit-active --on-unit-inactive --on-calendar"
	systemdTriggers = "--on-clock-change --on-timezone-change"
	atQueue         = "the queue of one-time jobs"
)

func runService(c *call) {
	const queries = "status onestatus configtest testconfig describe rcvar enabled"
	changes := len(c.Operands) > 1 && !wordlist.Has(queries, c.Operands[1].String())
	if changes || (len(c.Operands) == 1 && c.Has("--full-restart")) {
		c.Do(effect.Service, "the service", 0, c.Operands[0])
	}
	c.PrintUnseen()
}

func runServiceLogSetting(c *call) {
	if len(c.Operands) > 1 {
		c.Do(effect.Service, "the logging of the service", 0, c.Operands[0])
	}
	c.PrintUnseen()
}

func runChkconfig(c *call) {
	if len(c.Operands) > 1 || (len(c.Operands) == 1 && c.Has("--add --del")) {
		c.Do(effect.Service, "the service", 0, c.Operands[0])
	}
	c.PrintUnseen()
}

func runCrontab(c *call) {
	switch {
	case c.Is(cmd.DryRun):
		for _, file := range c.Operands { // it checks the syntax
			c.Read(file)
		}
		c.PrintUnseen()
	case c.Has("-r -d"):
		c.Do(effect.Schedule, "the crontab, by removing every job", 0)
	case c.Has("-e"):
		c.Do(effect.Schedule, "the crontab", 0)
	default:
		file := c.Implied("-")
		if len(c.Operands) > 0 {
			file = c.Operands[0]
		}
		tables := c.Read(file)
		c.Do(effect.Schedule, "the crontab", 0)
		if home := c.Getenv("HOME"); len(home) > 0 {
			c.Chdir(file.With(home[0]))
		}
		for _, table := range tables {
			for _, line := range table.Records("\n") {
				if code, ok := crontabCommand(line); ok {
					c.RunCode(file.With(code), cmd.Scope{Maybe: true, Stdin: value.Of("")})
				}
			}
		}
	}
}

// crontabCommand returns what follows the times in a line of a crontab.
func crontabCommand(line value.Word) (value.Word, bool) {
	// Unknown text at the start is the lines that the crontab had before.
	for len(line.Parts) > 0 && line.Parts[0].Kind == value.Hole {
		line.Parts = line.Parts[1:]
	}
	prefix := line.Prefix()
	rest := strings.TrimLeft(prefix, " \t")
	times := 5
	if strings.HasPrefix(rest, "@") {
		times = 1
	} else if strings.IndexAny(rest, "*0123456789") != 0 {
		return line, false
	}
	for range times {
		end := strings.IndexAny(rest, " \t")
		if end < 0 {
			return line, false
		}
		rest = strings.TrimLeft(rest[end:], " \t")
	}
	return line.Drop(len(prefix) - len(rest)), true
}

func runAt(c *call) {
	if c.Is(cmd.DryRun) {
		c.PrintUnseen()
		return
	}
	c.Do(effect.Schedule, atQueue, 0)
	scope := cmd.Scope{Maybe: true}
	if script, ok := c.Value("-f"); ok {
		c.Touch(effect.Read, script)
		kit.RunScript(c, script, scope)
	} else if !c.Has("-r -d") {
		c.RunShell(scope)
	}
}
