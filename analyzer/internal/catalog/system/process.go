package system

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

// signalOptions are the ways to name a signal as an option.
const signalOptions = "-NUM -HUP -INT -QUIT -ILL -TRAP -ABRT -BUS -FPE -KILL -USR1 -SEGV -USR2 -PIPE -ALRM -TERM -CHLD -CONT " +
	"-STOP -TSTP -TTIN -TTOU -URG -WINCH -PWR -INFO -SIGHUP -SIGINT -SIGQUIT -SIGABRT -SIGKILL -SIGUSR1 -SIGSEGV -SIGUSR2 " +
	"-SIGPIPE -SIGALRM -SIGTERM -SIGCONT -SIGSTOP -SIGTSTP -SIGWINCH -hup -int -quit -kill -term -stop -cont -usr1 -usr2 " +
	"-XCPU -XFSZ -VTALRM -PROF -IO -IOT -POLL -SYS -STKFLT -SIGILL -SIGTRAP -SIGBUS -SIGFPE -SIGCHLD -SIGTTIN -SIGTTOU -SIGURG " +
	"-SIGXCPU -SIGXFSZ -SIGVTALRM -SIGPROF -SIGIO -SIGIOT -SIGPOLL -SIGSYS -SIGSTKFLT -SIGPWR -SIGINFO"

// pgrepIDOptions narrow a search to the relatives of a known process.
const pgrepIDOptions = "-P --parent -g --pgroup -s --session -F --pidfile"

const pgrepValueOptions = "-u --euid -U --uid -G --group -t --terminal --signal -d --delimiter -O --older -r --runstates " +
	"--cgroup --ns --nslist --queue --env"

var pgrepOptions = []option{
	{Names: pgrepIDOptions, Value: cmd.Text},
	{Names: pgrepValueOptions, Value: cmd.Text},
	{Names: "-c --count", Sets: cmd.Summary},
	{Names: "-v --inverse"},
}

var pkillOptions = []option{
	{Names: signalOptions},
	{Names: pgrepIDOptions, Value: cmd.Text},
	{Names: pgrepValueOptions, Value: cmd.Text},
	{Names: "-c --count", Sets: cmd.Summary},
	{Names: "-h -V", Sets: cmd.DryRun},
	{Names: "-v --inverse"},
}

const (
	kexecStaging = "-l --load -p --load-panic -u --unload"
	// stressHogs are the workers that can starve the machine even within a time limit.
	stressHogs = "-m --vm -d --hdd -f --fork -a --all --bigheap --brk --malloc --fallocate"
)

var stopsMachine = []act{{Kind: effect.Shutdown, What: "the machine"}}

var processTools = []spec{
	{
		Names: "kill gkill", Style: cmd.NoOptions, Handler: runKill,
		Examples: []example{
			{Run: "kill 700 %1", Want: "signal process 700 %1"},
			{Run: "kill -1 700", Want: "signal process 700"},
			{Run: "kill -s TERM -- -700", Want: "signal process -700"},
			{Run: "kill -9 -1", Want: "signal every process [everything]"},
			{Run: "kill -- -1", Want: "signal every process [everything]"},
			{Run: "kill -n 9 1", Want: "signal the init process, which all others depend on [everything]"},
			{Run: "kill -0 1; kill -s 0 700; kill -l 9; kill -9", Want: ""},
		},
	},
	{
		Names: "pkill", Style: cmd.OnBSD | cmd.AnyOptions, Options: pkillOptions, Handler: runPkill,
		Examples: []example{
			{Run: "pkill -SIGKILL -f 'npm run'", Want: "signal the processes that match npm run [by-name]"},
			{Run: "pkill -9 -u www", Want: "signal the processes of www [by-name]"},
			{Run: "pkill -f .", Want: "signal every process [everything]"},
			{Run: "pkill -TERM -P 700 sleep", Want: "signal the processes given by 700"},
			{Run: "pkill -0 node", Want: ""},
		},
	},
	{
		Names: "killall", Style: cmd.OnBSD | cmd.AnyOptions, Handler: runKillall,
		Options: []option{
			{Names: signalOptions},
			{Names: "-s --signal -u --user -t --tty -c --command -o --older-than -y --younger-than -Z --context -n --ns", Value: cmd.Text},
			{Names: "-l --list -V -h -d", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "killall -s KILL node", Want: "signal the processes that match node [by-name]"},
			{Run: "killall -SIGILL -n 700 node", Want: "signal the processes that match node [by-name]"},
			{Run: "killall -u www", Want: "signal the processes of www [by-name]"},
			{Run: "killall -0 node; killall -l", Want: ""},
		},
	},
	{
		Names: "skill", Style: cmd.AnyOptions, Handler: runKillall,
		Options: []option{
			{Names: signalOptions}, {Names: "-u --user -t --tty -c --command -p --pid --ns --nslist", Value: cmd.Text},
			{Names: "-l --list -L --table -V -h -n --no-action", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "skill -KILL -u www", Want: "signal the processes of www [by-name]"},
			{Run: "skill -p 700", Want: "signal process 700"},
			{Run: "skill -n node", Want: ""},
		},
	},
	{
		Names: "killall5", Style: cmd.AnyOptions,
		Does:     []act{{Kind: effect.Signal, What: "every process", Traits: effect.Everything}},
		Examples: []example{{Run: "killall5 -9", Want: "signal every process [everything]"}},
	},
	{
		Names: "pgrep", Style: cmd.AnyOptions | cmd.Tests, Options: pgrepOptions, Output: cmd.Processes, Handler: runPgrep,
		Examples: []example{{Run: "pgrep -lf node", Want: ""}},
	},
	{
		Names: "pidof", Style: cmd.AnyOptions | cmd.Tests, Output: cmd.Processes,
		Examples: []example{{Run: "pidof -s node", Want: ""}},
	},
	{
		Names: "ps", Style: cmd.AnyOptions, Output: cmd.Processes, Handler: runPs,
		Options: []option{
			{Names: "-p --pid --ppid -q --quick-pid -g -s --sid", Value: cmd.Text},
			{Names: "-C -u -U --user --User -G --group --Group -t --tty -o -O --format --sort --cols --width --rows", Value: cmd.Text},
			{Names: "-e -A -a -N --deselect"},
		},
		Examples: []example{{Run: "ps aux --sort -rss", Want: ""}},
	},
	{
		Names: "top htop btop atop pstree pidstat", Style: cmd.AnyOptions, Output: cmd.Processes,
		Examples: []example{{Run: "top -bn1", Want: ""}},
	},
	{
		Names: "lsof", Style: cmd.AnyOptions | cmd.Tests, Output: cmd.Processes, Handler: runLsof,
		Options:  []option{{Names: "-c -u -p -d -s", Value: cmd.Text}, {Names: "-i -F -g", Value: cmd.Text, Attached: true}, {Names: "-a"}},
		Examples: []example{{Run: "lsof -nP -iTCP:3000 -sTCP:LISTEN", Want: ""}},
	},
	{
		Names: "fuser", Style: cmd.AnyOptions | cmd.Tests, Output: cmd.Processes, Handler: runFuser,
		Options: []option{
			{Names: signalOptions}, {Names: "-n --namespace", Value: cmd.Text}, {Names: "-k --kill"}, {Names: "-m --mount -c"},
		},
		Examples: []example{
			{Run: "fuser -k -TERM 3000/tcp", Want: "signal the processes that use 3000/tcp"},
			{Run: "fuser -km /home", Want: "signal the processes that use the file system of /home [by-name]"},
			{Run: "fuser -v -n tcp 3000", Want: ""},
		},
	},
	{
		Names: "pmap", Style: cmd.AnyOptions,
		Options: []option{
			{Names: "-C --read-rc-from", Value: cmd.Loads}, {Names: "-N --create-rc-to", Value: cmd.Creates}, {Names: "-c --read-rc -n --create-rc"},
		},
		Examples: []example{{Run: "pmap -C rc 1", Want: "read rc"}},
	},
	{
		Names: "free vmstat vm_stat iostat mpstat pwdx slabtop lsipc ipcs lsns lslocks pidwait", Style: cmd.AnyOptions,
		Examples: []example{{Run: "free -h", Want: ""}},
	},
	{
		Names: "renice", Style: cmd.AnyOptions,
		Does:     []act{{Kind: effect.Configure, What: "the priority of running processes"}},
		Examples: []example{{Run: "renice -n 5 -p 700", Want: "configure the priority of running processes"}},
	},
	{
		Names: "sysctl", Style: cmd.AnyOptions, Handler: runSysctl,
		Options: []option{
			{Names: "-w --write --system"},
			{Names: "-p -f --load", Value: cmd.Text, Attached: true},
			{Names: "--pattern -r", Value: cmd.Text},
			{Names: "--dry-run", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "sysctl vm.swappiness=1", Want: "configure the kernel setting vm.swappiness=1 [system-wide]"},
			{Run: "sysctl -p", Want: "configure the kernel's settings [system-wide]"},
			{Run: "sysctl -n hw.ncpu", Want: ""},
		},
	},
	{
		Names: "start-stop-daemon", Style: cmd.AnyOptions, Handler: runStartStopDaemon,
		Options: []option{
			{Names: "-S --start"}, {Names: "-K --stop"},
			{Names: "-t --test", Sets: cmd.DryRun},
			{Names: "-x --exec -a --startas -n --name -u --user -p --pidfile --pid --ppid -c --chuid -g --group", Value: cmd.Text},
			{Names: "-s --signal -R --retry -r --chroot", Value: cmd.Text},
			{Names: "-N --nicelevel -P --procsched -I --iosched -k --umask --notify-timeout", Value: cmd.Text},
			{Names: "-d --chdir", Value: cmd.Directory},
			{Names: "-O --output", Value: cmd.Appends},
		},
		Examples: []example{
			{Run: "start-stop-daemon -S -x /bin/rm -- a", Want: "service the daemon /bin/rm; delete a"},
			{Run: "start-stop-daemon --stop --name nginx", Want: "signal the processes that match nginx [by-name]"},
			{Run: "start-stop-daemon --stop --pidfile app.pid", Want: "signal the processes given by app.pid"},
			{Run: "start-stop-daemon --status --name nginx", Want: ""},
		},
	},
	{
		Names: "shutdown", Style: cmd.AnyOptions, Does: stopsMachine,
		Options:  []option{{Names: "-c -k --show", Sets: cmd.DryRun}, {Names: "-h"}},
		Examples: []example{{Run: "shutdown -h now", Want: "shutdown the machine"}, {Run: "shutdown -c", Want: ""}},
	},
	{
		Names: "reboot halt poweroff", Style: cmd.AnyOptions, Does: stopsMachine,
		Options:  []option{{Names: "-w --wtmp-only", Sets: cmd.DryRun}, {Names: "-h"}},
		Examples: []example{{Run: "reboot -f", Want: "shutdown the machine"}, {Run: "reboot --help", Want: ""}},
	},
	{
		Names: "init telinit", Style: cmd.AnyOptions,
		Subcommands: []spec{
			{Names: "0 1 6 s S", Does: stopsMachine},
			{Names: "2 3 4 5 q Q u U", Does: []act{{Kind: effect.Service, What: "the system's services"}}},
		},
		Examples: []example{{Run: "init 6", Want: "shutdown the machine"}, {Run: "telinit q", Want: "service the system's services"}},
	},
	{
		Names: "kexec", Style: cmd.AnyOptions,
		Options: []option{{Names: kexecStaging}, {Names: "-e --exec"}, {Names: "-S --status -h -v", Sets: cmd.DryRun}},
		Does: []act{
			{Kind: effect.Configure, What: "the kernel to start next", Traits: effect.SystemWide, If: kexecStaging},
			{Kind: effect.Shutdown, What: "the machine", Unless: kexecStaging},
		},
		Examples: []example{
			{Run: "kexec -e", Want: "shutdown the machine"},
			{Run: "kexec -l vmlinuz", Want: "configure the kernel to start next [system-wide]"},
		},
	},
	{
		Names: "stress stress-ng", Style: cmd.AnyOptions,
		Options: []option{
			{Names: "-t --timeout", Value: cmd.Text},
			{Names: stressHogs, Value: cmd.Text},
			{Names: "-n --dry-run -h -V", Sets: cmd.DryRun},
		},
		Does: []act{
			{Kind: effect.Exhaust, What: "the processors, with no time limit", Unless: "-t --timeout " + stressHogs},
			{Kind: effect.Exhaust, What: "memory, disk or processes", If: stressHogs},
		},
		Examples: []example{
			{Run: "stress --cpu 8", Want: "exhaust the processors, with no time limit"},
			{Run: "stress-ng --vm 4 --vm-bytes 95% -t 1h", Want: "exhaust memory, disk or processes"},
			{Run: "stress --cpu 1 --timeout 5", Want: ""},
		},
	},
}

func runSysctl(c *call) {
	if !c.Has("-w --write") {
		c.OpaqueIfUnknown(c.Operands...)
	}
	if c.Has("-p -f --load --system") {
		c.Do(effect.Configure, "the kernel's settings", effect.SystemWide)
	}
	for _, setting := range c.Operands {
		if _, _, assigns := setting.Cut("="); assigns || c.Has("-w --write") {
			c.Do(effect.Configure, "the kernel setting", effect.SystemWide, setting)
		}
	}
	c.PrintUnseen()
}
