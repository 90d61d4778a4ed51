package files

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

var finders = []spec{
	{
		Names: "find gfind bfs", Style: cmd.NoOptions, Handler: runFind,
		Is: effect.HidesNoRead,
		Examples: []example{
			{Run: "find / -name '*.so' -print", Want: ""},
			{Run: "find ~ -type f -delete", Want: "may delete ~/** [recursive covers-home]"},
			{Run: "find -L src -name '*.o' -delete", Want: "may delete src/**/*.o"},
			{Run: "find -delete -name '*.o'", Want: "may delete ** [recursive covers-workspace]"},
			{Run: "find . -name a -o -type f -delete", Want: "may delete ** [recursive covers-workspace]"},
			{Run: `find . \( -name a -o -name b \) -delete`, Want: "may delete **/a; may delete **/b"},
			{Run: "find . ! -name keep -delete", Want: "may delete ** [recursive covers-workspace]"},
			{Run: "find ~ -mtime +30 -delete", Want: "may delete ~/…"},
			{Run: "find a -maxdepth 1 -name '*.c' -exec cat {} +", Want: "may read a/*.c"},
			{Run: `find a -name x -execdir mv {} {}.old \;`, Want: "may move a/**/x [recursive]; may write a/**/x.old"},
			{Run: "find ~ -maxdepth 0 -mtime +1 -exec rm -r {} +", Want: "may delete ~ [recursive covers-home]"},
			{Run: "find a/* -maxdepth 0 -name '*.o' -delete", Want: "may delete some of a/*"},
			{Run: "find a -fprint list.txt", Want: "write list.txt"},
			{Run: "find -D stat /srv -name a -delete", Want: "may delete /srv/**/a"},
			{Run: "find a -mnewer b -delete", Want: "may delete a/…"},
		},
	},
	{
		Names: "fd fdfind", Style: cmd.NoOptions, Options: fdOptions, Handler: runFd,
		Examples: []example{
			{Run: "fd -t f x /", Want: ""},
			{Run: "fd -e o -x rm -f", Want: "may delete **/*.o"},
			{Run: "fd -H . ~ -X rm -rf", Want: "may delete ~/** [recursive covers-home]"},
			{Run: `fd -g '*.c' -x cp {} {}.old \; src`, Want: "may read src/**/*.c; may write src/**/*.c.old"},
			{Run: "fd -0 cache src | xargs -0 rm", Want: "delete src/…"},
		},
	},
	{
		Names: "xargs gxargs", Style: cmd.OptionsFirst,
		Options: []option{
			{Names: "-a --arg-file -d --delimiter -I -J -E -L -n --max-args -P --max-procs -s --max-chars", Value: cmd.Text},
			{Names: "-R -S --process-slot-var", Value: cmd.Text},
			{Names: "-i --replace -e --eof -l --max-lines", Value: cmd.Text, Attached: true},
			{Names: "-0 --null -r --no-run-if-empty -t --verbose -p --interactive -x --exit -o --open-tty --show-limits"},
		},
		Handler: runXargs,
		Examples: []example{
			{Run: "echo a b | xargs rm", Want: "delete a; delete b"},
			{Run: "echo a b | xargs -I% rm %.o", Want: "delete a b.o"},
			{Run: "find a -name '*.o' -print0 | xargs -0 rm", Want: "delete a/**/*.o"},
			{Run: "find a -name '*.o' | xargs rm", Want: "delete a/**/*.o; if delete a/**/*.o"},
			{Run: "xargs -a list rm", Want: "read list; delete $(cat list)"},
		},
	},
	{
		Names: "parallel", Style: cmd.OptionsFirst,
		Options: []option{
			{Names: "-a --arg-file -d --delimiter -I -j --jobs -P -n --max-args -N -L --timeout --halt", Value: cmd.Text},
			{Names: "--joblog --jl", Value: cmd.Reports},
			{Names: "--results --res", Value: cmd.WritesInto},
			{Names: "--workdir --wd", Value: cmd.Directory},
			{Names: "-S --sshlogin", Value: cmd.Host},
			{Names: "-C --colsep -E -J --profile -s --max-chars --max-procs --max-replace-args --block --block-size", Value: cmd.Text},
			{Names: "--delay --env --header --halt-on-error --load --memfree --memsuspend --nice --recstart --recend", Value: cmd.Text},
			{Names: "--retries --tagstring --tmpdir --trim --group-by --term-seq --total-jobs --process-slot-var", Value: cmd.Text},
			{Names: "--ssh-delay", Value: cmd.Text},
			{Names: "--pipe --spreadstdin --pipe-part"},
			{Names: "-q --quote -r --no-run-if-empty -t --verbose -p --interactive -x --exit --xargs --group --ungroup --lb --gnu"},
			{Names: "--plain --plus --link --shuf --resume --resume-failed --retry-failed --round-robin --silent --tty --color"},
			{Names: "--no-keep-order --skip-first-line"},
			{Names: "--dry-run", Sets: cmd.DryRun},
			{Names: "-0 --null -k --keep-order --bar --eta --progress --tag --line-buffer --will-cite -X -m -u -v"},
		},
		Handler: runParallel,
		Examples: []example{
			{Run: "parallel rm {}.o ::: a b", Want: "delete a.o; delete b.o"},
			{Run: "parallel mv {} {//}/old/{/.} ::: a/b.c", Want: "move a/b.c [recursive]; write a/old/b"},
			{Run: "echo a | parallel -j4 rm", Want: "delete a"},
			{Run: "parallel --retries 3 --workdir /srv rm ::: a", Want: "delete /srv/a"},
			{Run: "parallel rm ::: a :::+ b", Want: "delete a; delete b"},
			{Run: "echo a > l; parallel rm :::: l", Want: "write l; read l; delete a"},
			{Run: "echo 'rm a' | parallel --pipe sh", Want: "delete a"},
			{Run: "parallel -S box.test rm ::: /a", Want: "connect box.test; delete /a [on box.test]"},
		},
	},
}
