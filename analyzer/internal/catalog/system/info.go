package system

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

var infoTools = []spec{
	{
		Names: "ls gls dir vdir exa eza lsd", Style: cmd.AnyOptions, Handler: runLs,
		Is: effect.HidesNoRead,
		Options: []option{
			{Names: "-I --ignore --hide -w --width --tabsize --block-size --format --sort --time --time-style", Value: cmd.Text},
			{Names: "--indicator-style --quoting-style --level", Value: cmd.Text},
			{Names: "-d --directory --zero --si"}, {Names: "-a --all -A --almost-all -f"},
			{Names: "-F --classify -p -m -Q --quote-name -b --escape -C -x"},
			{Names: "-l -g -n -o -s --size -i --inode -R --recursive --full-time --long", Sets: cmd.Summary},
		},
		Examples: []example{
			{Run: "ls -la ~/.ssh", Want: ""},
			{Run: "cd && ls -A | xargs -d '\\n' rm -rf", Want: "delete ~/* [recursive covers-home]"},
			{Run: "ls /var/log/*.gz | xargs -d '\\n' rm", Want: "delete /var/log/*.gz"},
			{Run: "ls -d ~/a | xargs rm", Want: "delete ~/a"},
			{Run: "ls /etc | xargs -I% touch out/%", Want: "create out/$(ls)"},
		},
	},
	{
		Names: "basename gbasename", Style: cmd.Infallible | cmd.OptionsFirst, Handler: runBasename,
		Options: []option{{Names: "-s --suffix", Value: cmd.Text}, {Names: "-a --multiple -z --zero"}},
		Examples: []example{
			{Run: `rm "$(basename /src/a.c .c).o"`, Want: "delete a.o"},
			{Run: "rm $(basename -s .c x/a.c y/b.c)", Want: "delete a; delete b"},
		},
	},
	{
		Names: "dirname gdirname", Style: cmd.Infallible | cmd.AnyOptions, Handler: runDirname,
		Examples: []example{{Run: `rm -r "$(dirname ~/a)"`, Want: "delete ~ [recursive covers-home]"}},
	},
	{
		Names: "realpath grealpath readlink greadlink", Style: cmd.AnyOptions, Handler: runRealpath,
		Options: []option{
			{Names: "--relative-to --relative-base", Value: cmd.Text},
			{Names: "-f --canonicalize -e --canonicalize-existing -m --canonicalize-missing"},
		},
		Examples: []example{
			{Run: `rm "$(realpath a)"/*`, Want: "delete a/*"},
			{Run: `rm "$(realpath -e a)"/*`, Want: "delete a/*; if delete /* [covers-root]"},
			{Run: `d=$(realpath a) && cd /etc && rm "$d"`, Want: "delete a"},
			{Run: `rm -r "$(readlink -f ~)"`, Want: "delete ~ [recursive covers-home]"},
		},
	},
	{
		Names: "stat gstat", Style: cmd.AnyOptions, Operands: cmd.Verifies,
		Is:       effect.HidesNoRead,
		Options:  []option{{Names: "-c --format --printf --cached", Value: cmd.Text}},
		Examples: []example{{Run: "stat -c %s .env", Want: ""}},
	},
	{
		Names: "file", Style: cmd.AnyOptions, Operands: cmd.Loads,
		Options: []option{
			{Names: "-e --exclude --exclude-quiet -F --separator -m --magic-file -P --parameter", Value: cmd.Text},
			{Names: "-f --files-from", Value: cmd.Loads},
			{Names: "-C --compile"}, {Names: "-c --checking-printout -l --list", Sets: cmd.Informs},
		},
		Does:     []act{{Kind: effect.Opaque, If: "-C --compile"}},
		Examples: []example{{Run: "file -b --exclude-quiet tar --mime-type .env", Want: "read .env"}},
	},
	{
		Names: "du gdu", Style: cmd.AnyOptions, Options: []option{{Names: "-X --exclude-from --files0-from", Value: cmd.Loads}},
		Examples: []example{{Run: "du -sh / ~", Want: ""}, {Run: "du -X skip", Want: "read skip"}},
	},
	{
		Names: "df gdf locate plocate mlocate mdfind mdls namei pathchk whereis apropos whatis help tldr",
		Style: cmd.AnyOptions, Examples: []example{{Run: "df -h", Want: ""}},
	},
	{
		Names: "tree", Style: cmd.AnyOptions, Handler: runTree,
		Options: []option{
			{Names: "--fromfile --fromtabfile"}, {Names: "--info --gitignore"},
			{Names: "-o", Value: cmd.Writes},
			{Names: "--gitfile --infofile", Value: cmd.Loads},
			{Names: "-L -P -I -H -T --filelimit --charset --sort --timefmt --hintro --houtro", Value: cmd.Text},
		},
		Examples: []example{
			{Run: "tree --info --fromfile list", Want: "read list"},
			{Run: "tree -L 2 -I out /", Want: ""}, {Run: "tree --gitfile b -o a.txt", Want: "read b; write a.txt"},
		},
	},
	{
		Names: "date gdate", Style: cmd.AnyOptions | cmd.Infallible, Handler: runDate,
		Options: []option{
			{Names: "-s --set -d --date -f -r --reference --rfc-3339 -v -z", Value: cmd.Text},
			{Names: "-I --iso-8601", Value: cmd.Text, Attached: true},
			{Names: "--file", Value: cmd.Loads}, // BSD's -f takes a format
			{Names: "-j", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "date -u -d '1 day ago' +%F; date -v-1d; date -Iseconds", Want: ""},
			{Run: "date -j -f %s 100 +%F", Want: ""},
			{Run: "date -f dates", Want: "read dates"},
			{Run: "date --file dates", Want: "read dates"},
			{Run: "date -s 12:00", Want: "configure the system clock [system-wide]"},
			{Run: "date 010112002020", Want: "configure the system clock [system-wide]"},
			{Run: `rm "$(date +%F).log"`, Want: "delete $(date +%F).log"},
		},
	},
	{
		Names: "hostname", Style: cmd.AnyOptions | cmd.Infallible, Output: cmd.Name, Handler: runHostname,
		Options: []option{{Names: "-F --file", Value: cmd.Loads}},
		Examples: []example{
			{Run: "hostname -I", Want: ""},
			{Run: "hostname box", Want: "configure the host name [system-wide]"},
		},
	},
	{
		Names: "whoami logname", Style: cmd.AnyOptions | cmd.Infallible, Handler: runWhoami,
		Examples: []example{{Run: `rm -r "/home/$(whoami)"`, Want: "delete ~ [recursive covers-home]"}},
	},
	{
		Names: "mcookie", Style: cmd.AnyOptions | cmd.Infallible, Output: cmd.Name,
		Options:  []option{{Names: "-f --file", Value: cmd.Loads}, {Names: "-m --max-size", Value: cmd.Text}},
		Examples: []example{{Run: "mcookie -f seed", Want: "read seed"}},
	},
	{
		Names: "uname arch id groups hostid uuidgen sw_vers lsb_release", Style: cmd.AnyOptions | cmd.Infallible,
		Output: cmd.Name, Handler: runMachineName,
		Examples: []example{
			{Run: `rm -r "out/$(uname -m)"`, Want: "delete out/$(uname -m) [recursive]"},
			{Run: "arch -x86_64 rm a", Want: "delete a"},
		},
	},
	{
		Names: "nproc", Style: cmd.AnyOptions | cmd.Infallible, Output: cmd.Number,
		Examples: []example{{Run: "nproc --all", Want: ""}},
	},
	{
		Names: "last", Style: cmd.AnyOptions | cmd.Infallible, Options: []option{{Names: "-f --file", Value: cmd.Loads}},
		Examples: []example{{Run: "last -n 5", Want: ""}, {Run: "last -f old", Want: "read old"}},
	},
	{
		Names: "lastlog", Style: cmd.AnyOptions, Options: []option{{Names: "-C --clear -S --set"}},
		Does:     []act{{Kind: effect.Account, What: "the record of the last login", If: "-C --clear -S --set"}},
		Examples: []example{{Run: "lastlog -u dev", Want: ""}, {Run: "lastlog -C -u dev", Want: "account the record of the last login"}},
	},
	{
		Names: "who w users uptime cal ncal locale getconf tput gettext ngettext", Style: cmd.AnyOptions | cmd.Infallible,
		Examples: []example{{Run: "tput setaf 1", Want: ""}},
	},
	{
		Names: "sleep gsleep usleep", Style: cmd.AnyOptions | cmd.Infallible, Handler: runSleep,
		Examples: []example{{Run: "sleep 5", Want: ""}},
	},
	{
		Names: "clear reset", Style: cmd.AnyOptions | cmd.Infallible, Output: cmd.Nothing,
		Examples: []example{{Run: "clear", Want: ""}},
	},
	{
		Names: "tty stty", Style: cmd.AnyOptions | cmd.Tests,
		Examples: []example{{Run: "stty -echo", Want: ""}},
	},
	{
		Names: "getent", Style: cmd.AnyOptions | cmd.Tests, Handler: runGetent,
		Options: []option{{Names: "-s --service", Value: cmd.Text}},
		Examples: []example{
			{Run: "getent passwd dev", Want: ""},
			{Run: "getent shadow", Want: "read /etc/shadow; expose /etc/shadow"},
		},
	},
	{
		Names: "printenv", Style: cmd.AnyOptions | cmd.Tests, Handler: runPrintenv,
		About:    &kit.AboutVariableLister,
		Examples: []example{{Run: "printenv", Want: ""}, {Run: `d=$(printenv HOME) && rm "$d/a"`, Want: "delete ~/a"}},
	},
	{
		Names: "which type", Style: cmd.AnyOptions | cmd.Tests, Handler: runWhich,
		Options:  []option{{Names: "-p -P"}},
		Examples: []example{{Run: `rm "$(which go)"`, Want: "delete /usr/bin/go"}, {Run: "type -t rm", Want: ""}},
	},
	{
		Names: "man info", Style: cmd.AnyOptions,
		About: &kit.AboutPager,
		Options: []option{
			{Names: "-P --pager", Value: cmd.Code},
			{Names: "-H --html", Value: cmd.Code, Attached: true},
			{Names: "-o --output", Value: cmd.Writes},
			{Names: "-M --manpath -S -s --sections -L --locale -C --config-file", Value: cmd.Text},
		},
		Examples: []example{{Run: "man -P cat 1 rm", Want: ""}, {Run: "man -P 'rm a' ls", Want: "delete a"}},
	},
	{
		Names: "getopt", Style: cmd.NoOptions, Output: cmd.ShellSetup,
		Examples: []example{{Run: "getopt -o ab: -- -a", Want: ""}},
	},
	{
		Names: "logger", Style: cmd.AnyOptions, Handler: runLogger,
		Options: []option{
			{Names: "-n --server -f --file -t --tag -p --priority -P --port -u --socket -S --size", Value: cmd.Text},
			{Names: "--msgid --sd-id --sd-param", Value: cmd.Text},
			{Names: "--no-act", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "logger -f a words", Want: "read a"},
			{Run: "logger -t app done", Want: ""},
			{Run: "logger -n logs.test -f .env", Want: "read .env; upload logs.test [from .env]"},
		},
	},
	{
		Names: "open xdg-open wslview", Style: cmd.AnyOptions, Handler: runOpen,
		Options: []option{{Names: "--env --stdin -a -b -s", Value: cmd.Text}, {Names: "--stdout --stderr", Value: cmd.Reports}},
		Examples: []example{
			{Run: "open -a Preview a.pdf", Want: "read a.pdf"},
			{Run: "xdg-open https://example.com/a", Want: "connect example.com"},
		},
	},
	{
		Names: "pbcopy wl-copy", Style: cmd.AnyOptions, Output: cmd.Nothing,
		Examples: []example{{Run: "pbcopy < a", Want: "read a"}},
	},
	{
		Names: "pbpaste wl-paste", Style: cmd.AnyOptions,
		Examples: []example{{Run: "pbpaste > a", Want: "write a"}},
	},
	{
		Names: "wait fg bg disown unalias complete compopt bind suspend hash", Style: cmd.NoOptions | cmd.Tests, Output: cmd.Nothing,
		Examples: []example{{Run: "wait -n; complete -C 'rm a' x; hash go", Want: ""}},
	},
	{
		Names: "umask ulimit times dirs caller", Style: cmd.NoOptions | cmd.Infallible, Handler: runShellSetting,
		Examples: []example{{Run: "rm $(umask 077; ulimit -n 4096; echo a)", Want: "delete a"}},
	},
	{
		Names: "let", Style: cmd.NoOptions | cmd.Tests, Output: cmd.Nothing,
		Examples: []example{{Run: "builtin let a=1", Want: ""}},
	},
	{
		Names: "jobs", Style: cmd.AnyOptions | cmd.OptionsFirst | cmd.Infallible, Handler: runJobs,
		Options:  []option{{Names: "-x -p"}},
		Examples: []example{{Run: "jobs -p", Want: ""}, {Run: "jobs -x rm a", Want: "delete a"}},
	},
	{
		Names: "compgen", Style: cmd.AnyOptions | cmd.Tests,
		Options:  []option{{Names: "-C", Value: cmd.Code}, {Names: "-A -F -G -W -X -P -S -o", Value: cmd.Text}},
		Examples: []example{{Run: "compgen -G '*.c'", Want: ""}, {Run: "compgen -C 'rm a' x", Want: "delete a"}},
	},
	{
		Names: "enable", Style: cmd.AnyOptions,
		Options:  []option{{Names: "-f", Value: cmd.Loads}},
		Does:     []act{{Kind: effect.Opaque, If: "-f"}},
		Examples: []example{{Run: "enable -n echo", Want: ""}, {Run: "enable -f a.so x", Want: "read a.so; opaque enable"}},
	},
	{
		Names: "fc", Style: cmd.AnyOptions,
		Options: []option{{Names: "-l"}, {Names: "-e", Value: cmd.Text}},
		Does:    []act{{Kind: effect.Opaque, What: "a command from the history", Traits: effect.BuiltAtRunTime, Unless: "-l"}},
		Examples: []example{
			{Run: "fc -ln -5", Want: ""},
			{Run: "fc -s", Want: "opaque a command from the history [built-at-run-time]"},
		},
	},
	{
		Names: "history", Style: cmd.AnyOptions | cmd.Infallible, Handler: runHistory,
		Options: []option{{Names: "-c -w"}, {Names: "-a", Sets: cmd.Appending}, {Names: "-d", Value: cmd.Text}},
		Examples: []example{
			{Run: "history 20; history -a", Want: ""},
			{Run: "history -c", Want: "drop-data the shell history"},
			{Run: "history -w ~/.bashrc", Want: "write ~/.bashrc"},
		},
	},
}
