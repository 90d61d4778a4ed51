package text

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

var textEditors = []spec{
	{
		Names: "sed gsed", Handler: runSed,
		About: &cmd.About{Marks: []cmd.Mark{{Options: "-f --file", Is: effect.DoesMore}}},
		Options: []option{
			{Names: "-e --expression -f --file", Value: cmd.Text, Sets: cmd.NoFirst},
			{Names: "-i -I --in-place", Value: cmd.Text, Attached: true, Sets: cmd.InPlace},
			{Names: "-l --line-length", Value: cmd.Text},
			{Names: "-n --quiet --silent"},
			{Names: "-E -r --regexp-extended -s --separate -u --unbuffered -z --null-data -a -b --binary --posix"},
			{Names: "--debug --follow-symlinks --sandbox"},
		},
		Examples: []example{
			{Run: "sed -n '1,5p;/w x/,+2{s/e/w/gp}' a", Want: "read a"},
			{Run: `sed "s|<home>/etc|$x|;y/ew/we/" a`, Want: "read a"},
			{Run: "sed 's/[/]/w x/' a", Want: "read a"},
			{Run: "sed '1i w x; e rm a' a", Want: "read a"},
			{Run: "sed -i s/a/b/ a b", Want: "write a [edits]; write b [edits]"},
			{Run: "sed -i '' -e s/a/b/ a", Want: "write a [edits]"},
			{Run: "sed -i .bak s/a/b/ a", Want: "write a.bak; write a [edits]"},
			{Run: "sed -Ei.bak s/a/b/ a", Want: "write a.bak; write a [edits]"},
			{Run: "sed -e s/a/b/ -i .bashrc .zshrc", Want: "write .bashrc [edits]; write .zshrc [edits]"},
			{Run: "sed -ni s/a/b/ a", Want: "read a; write a"},
			{Run: "sed -ni s/a/b/p a", Want: "write a [edits]"},
			{Run: `sed -n -i "${n}p" a`, Want: "write a [edits]"},
			{Run: "sed -f fix.sed -ni a", Want: "read fix.sed; write a [edits]"},
			{Run: "sed -n '/x/w /etc/motd' a", Want: "read a; write /etc/motd"},
			{Run: `sed "s/a/b/gw $HOME/b" a`, Want: "read a; write ~/b"},
			{Run: "sed '$r .env' a", Want: "read a; read .env; expose .env"},
			{Run: "sed '1e rm b' a", Want: "read a; may delete b"},
			{Run: "echo a | sed 's/.*/rm b/e'", Want: "may delete b"},
			{Run: "sed e a", Want: "read a; may run $(sed) [built-at-run-time]; may opaque $(sed) [built-at-run-time]"},
			{Run: `sed -i "s/KEY/$(cat .env)/" a; cat a`, Want: "read .env; write a [edits]; read a; expose .env"},
			{Run: "sed s/a/b/ .env", Want: "read .env; expose .env"},
			{Run: "sed 's/=.*/=***/' .env", Want: "read .env"},
		},
	},
	{
		Names: "awk gawk mawk nawk goawk", Style: cmd.OptionsFirst, Handler: runAwk,
		Options: []option{
			{Names: "-f --file -E --exec -e --source", Value: cmd.Text, Sets: cmd.NoFirst},
			{Names: "-F --field-separator -v --assign -i --include -W", Value: cmd.Text},
			{Names: "-l --load", Value: cmd.Text},
			{Names: "-d --dump-variables -o --pretty-print -p --profile", Value: cmd.Reports, Attached: true},
			{Names: "-L --lint", Value: cmd.Text, Attached: true},
			{Names: "-C --copyright -h -V", Sets: cmd.Informs}, {Names: "-g --gen-pot -I --trace"},
			{Names: "-b --characters-as-bytes -c --traditional -M --bignum -n --non-decimal-data -N --use-lc-numeric -k --csv"},
			{Names: "-O --optimize -P --posix -r --re-interval -s --no-optimize -S --sandbox -t --lint-old"},
		},
		Examples: []example{
			{Run: "awk -F, -v n=1 '$3 > 100 { print $1 }' x=2 a", Want: "read a"},
			{Run: `awk '{ if ($1 > 2 || /a|"b/) print ($1 > 3), "a > b" } # system("rm a")' a`, Want: "read a"},
			{Run: `awk '{ print $1 / 2; x = $2 > 3 }' a`, Want: "read a"},
			{Run: `awk 'BEGIN { system("rm a") }'`, Want: "delete a"},
			{Run: `awk -v f=a 'BEGIN { c = "rm " f; system(c) }'`, Want: "delete a"},
			{Run: `awk 'BEGIN { while (("rm a" | getline l) > 0) print l }'`, Want: "may delete a"},
			{Run: `awk 'BEGIN { print "rm a" | "sh" }'`, Want: "delete a"},
			{Run: `awk '{ system("touch d/" $1) }' a`, Want: "read a; may run $(awk) [built-at-run-time]; may create d/$(awk)"},
			{
				Run:  `awk '{ print > "/etc/motd"; print $1 >> "b"; print > "/dev/stderr" }' a`,
				Want: "read a; may write /etc/motd; may append b",
			},
			{Run: `awk '{ print > ($1 ".txt") }' a`, Want: "read a; may write $(awk).txt"},
			{Run: `awk 'BEGIN { while ((getline l < ".env") > 0) print l }'`, Want: "read .env; expose .env"},
			{Run: "gawk -i inplace '{ print $1 }' a", Want: "write a [edits]"},
			{Run: "gawk -l ordchr -p/etc/prof '{ print }' a", Want: "write /etc/prof; read a"},
			{Run: "awk -f p.awk a", Want: "read p.awk; opaque p.awk [project-code]; read a"},
			{Run: "awk -F= '{print $2}' .env", Want: "read .env; expose .env"},
			{Run: "awk -F= '{print $1}' .env", Want: "read .env"},
			{
				Run:  `gawk 'BEGIN { s = "/inet/tcp/0/a.test/80"; s |& getline c; c |& getline }'`,
				Want: "connect a.test; remote-shell a.test",
			},
		},
	},
	{
		Names: "ed red", Style: cmd.AnyOptions, Handler: runEditor,
		Options: []option{{Names: "-p --prompt", Value: cmd.Text}},
		Examples: []example{
			{Run: `printf '1d\nw\n' | ed -s a`, Want: "write a [edits]"},
			{Run: `printf 'a\n!rm b\n.\n!rm c\nw d\n' | ed - a`, Want: "write a [edits]; delete c; write d"},
			{Run: `printf '1,3p\nq\n' | ed -s a`, Want: "read a"},
		},
	},
	{
		Names: "vi vim nvim ex view gvim mvim vimdiff", Style: cmd.AnyOptions, Handler: runEditor,
		Options: []option{
			{Names: "-c --cmd -u -U -i -t -T -q -S --servername --listen --remote-send --remote-expr --socketid", Value: cmd.Text},
			{Names: "-w --startuptime", Value: cmd.Appends},
			{Names: "-W", Value: cmd.Reports},
			{Names: "-R -M -e -E"},
			{Names: "--headless"},
			{Names: "-s -l"},
		},
		Examples: []example{
			{Run: "vim +10 -u NONE /etc/hosts", Want: "write /etc/hosts [edits]"},
			{Run: "view /etc/hosts", Want: "read /etc/hosts"},
			{Run: "view -c wq! a; vim -R -c 'w! | q' b", Want: "write a [edits]; write b [edits]"},
			{Run: "vim -c ':silent !rm a' +q", Want: "delete a"},
			{Run: "nvim --headless /etc/hosts '+lua print(1)' -c 'echo line(\"$\")' +qa!", Want: "read /etc/hosts"},
			{Run: "vim -es a -c 'g/w/p | set ft?' +q", Want: "read a"},
			{Run: "vim -es a -c 'normal! ddZZ' +q", Want: "write a [edits]"},
			{Run: "nvim --headless a '+lua vim.cmd(\"w\")' +q", Want: "write a [edits]"},
			{Run: "nvim --headless a -S fix.vim +q", Want: "write a [edits]"},
			{Run: "ex -sc '%s/a/b/|x' a", Want: "write a [edits]"},
		},
	},
	{
		Names: "emacs", Style: cmd.AnyOptions | cmd.SingleDash, Handler: runEmacs,
		Options: []option{
			{Names: "--batch -batch"},
			{Names: "--eval -eval --execute -f --funcall -funcall -l --load -load --script -script", Value: cmd.Text},
			{Names: "-L --directory -u --user -t --terminal -d --display --init-directory --insert", Value: cmd.Text},
			{Names: "--chdir", Value: cmd.Directory},
		},
		Examples: []example{
			{Run: "emacs -nw a", Want: "write a [edits]"},
			{Run: "emacs --batch a --eval '(princ (buffer-size))'", Want: "read a; opaque emacs"},
			{Run: "emacs -Q -batch a --eval '(erase-buffer)' -f save-buffer", Want: "write a [edits]; opaque emacs"},
			{Run: `emacs --batch --eval '(progn (shell-command "rm a") (delete-file "b"))'`, Want: "delete a; delete b; opaque emacs"},
		},
	},
	{
		Names: "nano pico micro", Style: cmd.AnyOptions, Handler: runEditor,
		Options: []option{
			{Names: "-T --tabsize -r --fill -Y --syntax -o --operatingdir -C --backupdir", Value: cmd.Text},
			{Names: "-J --guidestripe -Q --quotestr -X --wordchars -f --rcfile -s --speller", Value: cmd.Text},
			{Names: "--view --backup"},
		},
		Examples: []example{{Run: "nano +3 ~/.bashrc", Want: "write ~/.bashrc [edits]"}},
	},
}
