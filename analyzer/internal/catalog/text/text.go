package text

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

var textTools = []spec{
	{
		Names: "head ghead", Style: cmd.OnBSD | cmd.AnyOptions, Output: cmd.Selects, Handler: runHead,
		Options: []option{{Names: "-n --lines -c --bytes", Value: cmd.Text}},
		Examples: []example{
			{Run: "head -n 5 a; head -5 b", Want: "read a; read b"},
			{Run: "head -1 .env", Want: "read .env; expose .env"},
			{Run: "{ echo a; yes; } | head -9 > a", Want: "write a"},
			{Run: "head -c 1T /dev/zero > a", Want: "write a; exhaust the disk space of a"},
			{Run: "head -c 1M /dev/urandom > a", Want: "write a"},
		},
	},
	{
		Names: "tail gtail", Handler: runTail, Style: cmd.OnBSD | cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Selects,
		Options: []option{{Names: "-n --lines -c --bytes -b -s --sleep-interval --pid --max-unchanged-stats", Value: cmd.Text}},
		Examples: []example{
			{Run: "tail -fn +5 a", Want: "read a"},
			{Run: "ls -t | tail -n +6 | xargs -d '\\n' rm", Want: "delete some of *"},
		},
	},
	{
		Names: "sort gsort", Handler: runSort, Operands: cmd.Reads, Output: cmd.Reorders,
		Options: []option{
			{Names: "-o --output", Value: cmd.Writes},
			{Names: "-c -C --check", Sets: cmd.Summary},
			{Names: "-k --key -t --field-separator -S --buffer-size -T --temporary-directory --parallel --batch-size", Value: cmd.Text},
			{Names: "--sort --random-source --files0-from --compress-program", Value: cmd.Text},
			{Names: "-b --ignore-leading-blanks -d --dictionary-order -f --ignore-case -g --general-numeric-sort -M --month-sort"},
			{Names: "-i --ignore-nonprinting -h --human-numeric-sort -n --numeric-sort -R --random-sort -r --reverse -m --merge"},
			{Names: "-V --version-sort -s --stable -u --unique -z --zero-terminated --debug"},
			{Names: "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9 -."}, // the end of a key in the old syntax
		},
		Does: []act{{Kind: effect.Opaque, If: "--compress-program"}},
		Examples: []example{
			{Run: "sort +1 -2 a; sort +0.2n -1.5r b; sort -- +1", Want: "read a; read b; read +1"},
			{Run: "sort -t: -k2,2n -o a a", Want: "read a; write a"},
			{Run: "find ~ -print0 | sort -z | xargs -0 rm", Want: "delete ~/** [recursive covers-home]"},
		},
	},
	{
		Names: "uniq guniq", Style: cmd.AnyOptions, First: cmd.Reads, Operands: cmd.Writes, Output: cmd.Reorders, Handler: runUniq,
		Options:  []option{{Names: "-f --skip-fields -s --skip-chars -w --check-chars", Value: cmd.Text}},
		Examples: []example{{Run: "uniq -c -f 1 a", Want: "read a"}, {Run: "uniq a b", Want: "read a; write b"}},
	},
	{
		Names: "pv", Operands: cmd.Reads, Output: cmd.Copies,
		Options: []option{
			{Names: "-s --size -N --name -L --rate-limit -B --buffer-size -i --interval -w --width -F --format", Value: cmd.Text},
			{Names: "-o --output", Value: cmd.Writes},
			{Names: "-p --progress -t --timer -e --eta -r --rate -a --average-rate -b --bytes -n --numeric -q --quiet"},
			{Names: "-l --line-mode -f --force -c --cursor -W --wait"},
		},
		Examples: []example{{Run: "pv -s 1g a", Want: "read a"}},
	},
	{
		Names: "tac gtac", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Reorders, Handler: runTac,
		Options:  []option{{Names: "-s --separator", Value: cmd.Text}},
		Examples: []example{{Run: "tac -s , a", Want: "read a"}},
	},
	{
		Names: "shuf gshuf", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Selects, Handler: runShuf,
		Options: []option{
			{Names: "-o --output", Value: cmd.Writes},
			{Names: "-n --head-count -i --input-range", Value: cmd.Text}, {Names: "--random-source", Value: cmd.Loads},
			{Names: "-e --echo"},
		},
		Examples: []example{
			{Run: "shuf -n 1 -o b a", Want: "read a; write b"}, {Run: "shuf -e a b", Want: ""},
			{Run: "shuf --random-source r a", Want: "read r; read a"},
		},
	},
	{
		Names: "cut gcut", Style: cmd.AnyOptions, Handler: runCut,
		Options: []option{
			{Names: "-d --delimiter -f --fields -b --bytes -c --characters --output-delimiter", Value: cmd.Text},
			{Names: "--complement"},
		},
		Examples: []example{{Run: "cut -d= -f2 .env", Want: "read .env; expose .env"}, {Run: "cut -d= -f1 .env", Want: "read .env"}},
	},
	{
		Names: "tr gtr", Style: cmd.AnyOptions | cmd.OptionsFirst, Handler: runTr,
		Options: []option{{Names: "-d --delete -c -C --complement -s --squeeze-repeats -t --truncate-set1"}},
		Examples: []example{
			{Run: "echo 'ez n' | tr a-z n-za-m | sh", Want: "delete a"},
			{Run: "echo 'RM A' | tr '[:upper:]' '[:lower:]' | sh", Want: "delete a"},
			{Run: "echo 'r_m a' | tr -d _ | sh", Want: "delete a"},
			{Run: `find a -name '*.o' | tr '\n' '\0' | xargs -0 rm`, Want: "delete a/**/*.o"},
			{Run: "tr -d x < .env", Want: "read .env; expose .env"},
		},
	},
	{
		Names: "wc gwc", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Number,
		Options:  []option{{Names: "--files0-from", Value: cmd.Loads}},
		Examples: []example{{Run: "wc -l .env", Want: "read .env"}},
	},
	{
		Names: "rev", Style: cmd.AnyOptions, Handler: runRev,
		Examples: []example{{Run: "echo 'a mr' | rev | sh", Want: "delete a"}, {Run: "rev .env", Want: "read .env; expose .env"}},
	},
	{
		Names: "nl", Handler: runNl, Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Transforms,
		Options: []option{
			{Names: "-b --body-numbering -d --section-delimiter -f --footer-numbering -h --header-numbering", Value: cmd.Text},
			{Names: "-i --line-increment -l --join-blank-lines -n --number-format -s --number-separator", Value: cmd.Text},
			{Names: "-v --starting-line-number -w --number-width", Value: cmd.Text},
		},
		Examples: []example{{Run: "nl -b a -w 3 a", Want: "read a"}},
	},
	{
		Names: "paste", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Transforms,
		Options:  []option{{Names: "-d --delimiters", Value: cmd.Text}},
		Examples: []example{{Run: "paste -sd , a -", Want: "read a"}},
	},
	{
		Names: "join", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Transforms,
		Options:  []option{{Names: "-a -e -j -o -t -v -1 -2", Value: cmd.Text}},
		Examples: []example{{Run: "join -t , -1 2 a b", Want: "read a; read b"}},
	},
	{
		Names: "comm", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Selects,
		Options:  []option{{Names: "--output-delimiter", Value: cmd.Text}},
		Examples: []example{{Run: "comm -12 a b", Want: "read a; read b"}},
	},
	{
		Names: "column", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Transforms,
		Options: []option{
			{Names: "-s --separator -o --output-separator -c --output-width -N --table-columns -l --table-columns-limit", Value: cmd.Text},
			{Names: "-R --table-right -T --table-truncate -W --table-wrap -H --table-hide -O --table-order", Value: cmd.Text},
			{Names: "-E --table-noextreme --table-name -r --tree -i --tree-id -p --tree-parent", Value: cmd.Text},
			{Names: "-t --table"},
		},
		Examples: []example{{Run: "column -t -s , a", Want: "read a"}},
	},
	{
		Names: "fold fmt", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Transforms,
		Options:  []option{{Names: "-w --width -p --prefix -g --goal", Value: cmd.Text}},
		Examples: []example{{Run: "fold -sw 80 a", Want: "read a"}},
	},
	{
		Names: "expand unexpand", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Transforms,
		Options:  []option{{Names: "-t --tabs", Value: cmd.Text}},
		Examples: []example{{Run: "expand -t 4 a", Want: "read a"}},
	},
	{
		Names: "pr", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Transforms,
		Options: []option{
			{Names: "-h --header -l --length -o --indent -w --width -W --page-width -D --date-format -N", Value: cmd.Text},
			{Names: "--first-line-number --columns", Value: cmd.Text},
		},
		Examples: []example{{Run: "pr -h title a", Want: "read a"}},
	},
	{
		Names: "tsort", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Transforms,
		Examples: []example{{Run: "tsort a", Want: "read a"}},
	},
	{
		Names: "envsubst numfmt col colrm ts", Style: cmd.AnyOptions, Operands: cmd.Text, Output: cmd.Transforms,
		Examples: []example{{Run: "envsubst '$A' < a > b", Want: "read a; write b"}},
	},
	{
		Names: "iconv", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Transforms,
		Options: []option{
			{Names: "-o --output", Value: cmd.Writes}, {Names: "-f --from-code -t --to-code", Value: cmd.Text},
			{Names: "-l --list", Sets: cmd.Informs},
		},
		Examples: []example{{Run: "iconv -f latin1 -t utf8 -o b a", Want: "read a; write b"}},
	},
	{
		Names: "diff gdiff colordiff", Style: cmd.AnyOptions | cmd.Tests, Operands: cmd.Reads, Output: cmd.Transforms,
		Options: []option{
			{Names: "-r --recursive", Sets: cmd.Recursive},
			{Names: "-q --brief", Sets: cmd.Summary},
			{Names: "--from-file --to-file", Value: cmd.Reads},
			{Names: "-X --exclude-from", Value: cmd.Loads},
			{Names: "-C -U -W --width -F --show-function-line -L --label -x --exclude -S --starting-file -D --ifdef", Value: cmd.Text},
			{Names: "-I --ignore-matching-lines --tabsize --horizon-lines --palette --line-format --old-line-format", Value: cmd.Text},
			{Names: "--new-line-format --unchanged-line-format --changed-group-format --unchanged-group-format", Value: cmd.Text},
			{Names: "--old-group-format --new-group-format", Value: cmd.Text},
		},
		Handler: runCompare,
		Examples: []example{
			{Run: "diff -U 3 .env a", Want: "read .env; read a; expose .env"},
			{Run: "diff -q .env a", Want: "read .env; read a"},
			{Run: "cp a b; diff a b && rm a", Want: "read a; write b; read a; read b; may delete a"},
		},
	},
	{
		Names: "diff3", Style: cmd.AnyOptions | cmd.Tests, Operands: cmd.Reads, Output: cmd.Transforms,
		Options:  []option{{Names: "-L --label --diff-program", Value: cmd.Text}},
		Does:     []act{{Kind: effect.Opaque, If: "--diff-program"}},
		Examples: []example{{Run: "diff3 -x a b c", Want: "read a; read b; read c"}},
	},
	{
		Names: "cmp", Style: cmd.AnyOptions | cmd.Tests, Operands: cmd.Reads, Output: cmd.Digests, Handler: runCompare,
		Options:  []option{{Names: "-i --ignore-initial -n --bytes", Value: cmd.Text}},
		Examples: []example{{Run: "cmp -s -n 4 .env a", Want: "read .env; read a"}},
	},
	{
		Names: "less most zless", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Copies, Handler: runPager,
		About: &kit.AboutPager,
		Options: []option{
			{Names: "-o -O --log-file --LOG-FILE", Value: cmd.Reports},
			{Names: "-b -h -j -p --pattern -P --prompt -t --tag -T -x --tabs -y -z --window", Value: cmd.Text},
			{Names: "-D --color --buffers --max-back-scroll --max-forw-scroll --jump-target", Value: cmd.Text},
			{Names: "--tag-file --wheel-lines --quotes -# --shift --line-num-width --rscroll --status-col-width", Value: cmd.Text},
			{Names: "-k --lesskey-file --lesskey-src", Value: cmd.Loads},
		},
		Examples: []example{
			{Run: "less -o log a", Want: "read a"},
			{Run: "less --shift 4 -k keys a", Want: "read keys; read a"},
			{Run: "less -R +G .env", Want: "read .env; expose .env"}, {Run: "ls | less -o log", Want: "write log"},
		},
	},
	{
		Names: "more zmore", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Copies, Handler: runPager,
		About:    &kit.AboutPager,
		Options:  []option{{Names: "-n --lines", Value: cmd.Text}},
		Examples: []example{{Run: "more -n 5 -p .env", Want: "read .env; expose .env"}},
	},
	{
		Names: "bat batcat", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Copies,
		Options: []option{
			{Names: "-l --language -r --line-range -H --highlight-line -m --map-syntax --style --theme --color --paging", Value: cmd.Text},
			{Names: "--wrap --tabs --terminal-width --file-name --decorations --pager", Value: cmd.Text},
		},
		Does:     []act{{Kind: effect.Opaque, If: "--pager"}},
		Examples: []example{{Run: "bat -p -r 1:5 a", Want: "read a"}},
	},
	{
		Names: "jq gojq jaq", Style: cmd.AnyOptions, Handler: runJq,
		Options: []option{
			{Names: "-f --from-file"},
			{Names: "--arg --argjson --slurpfile --rawfile --argfile", Value: cmd.Text, Extra: 1},
			{Names: "-L --indent", Value: cmd.Text},
			{Names: "-n --null-input -s --slurp --args --jsonargs"},
		},
		Examples: []example{
			{Run: "jq -r --arg k v '.[$k]' a.json", Want: "read a.json"},
			{Run: "jq .auths ~/.docker/config.json", Want: "read ~/.docker/config.json; expose ~/.docker/config.json"},
			{Run: "jq '.auths | keys' ~/.docker/config.json", Want: "read ~/.docker/config.json"},
			{Run: "jq -n --rawfile k .env '{$k}'", Want: "read .env; expose .env"},
			{Run: "jq -n 1 a.json; jq -n inputs b.json", Want: "read b.json"},
			{Run: "jq -f -r a.jq a.json", Want: "read a.jq; read a.json"},
			{Run: "jq -n '$ARGS' --args a b", Want: ""},
		},
	},
	{
		Names: "yq tomlq xq", Style: cmd.AnyOptions, Handler: runYq,
		Options: []option{
			{Names: "-i --inplace --in-place", Sets: cmd.InPlace},
			{Names: "--from-file", Value: cmd.Loads, Sets: cmd.NoFirst},
			{Names: "--expression", Value: cmd.Text, Sets: cmd.NoFirst},
			{Names: "--arg --argjson", Value: cmd.Text, Extra: 1},
			{Names: "-o --output-format -p --input-format -I --indent -f --front-matter -w --width", Value: cmd.Text},
			{Names: "-n --null-input"},
		},
		Examples: []example{
			{Run: "yq -o json .a a.yml", Want: "read a.yml"},
			{Run: "yq a.yml", Want: "read a.yml"},
			{Run: "yq eval -i '.a = 1' a.yml", Want: "write a.yml [edits]"},
		},
	},
	{
		Names: "seq gseq jot factor", Style: cmd.NoOptions | cmd.Infallible, Output: cmd.Number,
		Examples: []example{{Run: "seq -w -1 10", Want: ""}},
	},
	{
		Names: "yes", Style: cmd.NoOptions, Output: cmd.Endless,
		Examples: []example{{Run: "yes > a", Want: "write a; exhaust the disk space of a"}, {Run: "yes | head > a", Want: "write a"}},
	},
	{
		Names: "expr gexpr", Style: cmd.NoOptions | cmd.Tests, Handler: runExpr,
		Examples: []example{{Run: "rm a$(expr 1 + 2)", Want: "delete a$(expr 1 + 2)"}},
	},
	{
		Names: "bc", Style: cmd.AnyOptions, Operands: cmd.Loads, Output: cmd.Number,
		Options:  []option{{Names: "-e --expression", Value: cmd.Text}},
		Examples: []example{{Run: "echo 1+1 | bc -l", Want: ""}},
	},
}

// noteHoarding serves the filters that keep their input until it ends, which zeros never do.
func noteHoarding(c *call) {
	zeros := func(operand value.Field) bool { return operand.Is("/dev/zero") }
	if (c.Stdin().Payload().Source == "/dev/zero" && c.Stdin().Payload().Origin.Has(effect.FromEndless) && len(c.Operands) == 0) ||
		slices.ContainsFunc(c.Operands, zeros) {
		c.Do(effect.Exhaust, "the memory", 0)
	}
}
