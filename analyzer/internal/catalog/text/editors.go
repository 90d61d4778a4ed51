package text

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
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
			{Names: "-C --copyright -g --gen-pot -h -I --trace"},
			{Names: "-b --characters-as-bytes -c --traditional -M --bignum -n --non-decimal-data -N --use-lc-numeric -k --csv"},
			{Names: "-O --optimize -P --posix -r --re-interval -s --no-optimize -S --sandbox -t --lint-old -V"},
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
		},
	},
	{
		Names: "vi vim nvim ex view gvim mvim vimdiff", Style: cmd.AnyOptions, Handler: runEditor,
		Options: []option{
			{Names: "-c --cmd -u -U -i -t -T -q -S --servername --listen --remote-send --remote-expr --socketid", Value: cmd.Text},
			{Names: "-w --startuptime", Value: cmd.Appends},
			{Names: "-W", Value: cmd.Reports},
			{Names: "-R -M -e -E"},
		},
		Examples: []example{
			{Run: "vim +10 -u NONE /etc/hosts", Want: "write /etc/hosts [edits]"},
			{Run: "view /etc/hosts", Want: "read /etc/hosts"},
			{Run: "vim -c ':silent !rm a' +q", Want: "delete a"},
			{Run: "ex -sc '%s/a/b/|x' a", Want: "write a [edits]"},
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

func runEditor(c *call) {
	c.ApplyOptions()
	commands := c.Values("-c --cmd")
	for _, operand := range c.Operands {
		switch {
		case operand.Is("-"):
		case strings.HasPrefix(operand.Prefix(), "+"):
			commands = append(commands, operand.With(operand.Drop(1)))
		case c.Name == "view" || c.Has("-R -M --view"):
			c.Print(c.Read(operand))
		default:
			c.Edit(operand)
		}
	}
	for _, command := range commands {
		editorCommand(c, command)
	}
	if !wordlist.Has("ed ex", c.Name) && !c.Has("-e -E") {
		return
	}
	for _, script := range c.Stdin() {
		inserting := false
		for _, line := range script.Records("\n") {
			if inserting {
				inserting = !line.Is(".")
				continue
			}
			command := line.String()
			inserting = wordlist.Has("a i c", strings.TrimLeft(command[strings.LastIndexByte(command, '/')+1:], editorAddress))
			editorCommand(c, value.Field{Word: line, Span: c.Span})
		}
	}
}

const editorAddress = ": %$.,;+-0123456789"

// editorCommand follows the commands of ed and ex that reach beyond the file being edited.
func editorCommand(c *call, command value.Field) {
	prefix := command.Prefix()
	rest := strings.TrimLeft(prefix, editorAddress)
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "silent! "), "silent ")
	verb, argument, hasArgument := strings.Cut(rest, " ")
	after := func(text string) value.Field { return command.With(command.Drop(len(prefix) - len(text))) }
	switch {
	case strings.HasPrefix(rest, "!"):
		c.RunCode(after(rest[1:]), cmd.Scope{Stdin: value.Of("")})
	case wordlist.Has("r read w write", verb) && strings.HasPrefix(argument, "!"):
		c.RunCode(after(argument[1:]), cmd.Scope{Stdin: c.Produce(0)})
	case wordlist.Has("w w! wq wq! write write! saveas", verb) && hasArgument && !strings.ContainsAny(argument, "|>"):
		c.Write(after(argument), c.Produce(0))
	}
}
