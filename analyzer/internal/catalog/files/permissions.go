package files

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

var permissionTools = []spec{
	{
		Names: "chmod gchmod", Sets: cmd.NeedsFiles, Style: cmd.NoOptions, Handler: runChmod,
		Examples: []example{
			{Run: "chmod +x a b", Want: "chmod a; chmod b"},
			{Run: "chmod -x a", Want: "chmod a"},
			{Run: "chmod -R -w,o+w a", Want: "chmod a [recursive world-writable]"},
			{Run: "chmod 777 a -R", Want: "chmod a [recursive world-writable]"},
			{Run: "chmod -R u=rwX,go=rX,+w a", Want: "chmod a [recursive]"},
			{Run: "chmod a=rwx,o-w a", Want: "chmod a"},
			{Run: "chmod 4755 a; chmod u+s b; chmod +s c", Want: "chmod a [setuid]; chmod b [setuid]; chmod c [setuid]"},
			{Run: "chmod u-s a; chmod 2775 b; chmod -4000 c", Want: "chmod a; chmod b; chmod c"},
			{Run: "chmod --reference=a b", Want: "chmod b"},
			{Run: "chmod +a 'www allow read' a", Want: "chmod a"},
			{Run: "chmod --help", Want: ""},
			{Run: "chmod 644 a.key; chmod o+r b.key; chmod 640 c.key", Want: "chmod a.key [public]; chmod b.key [public]; chmod c.key"},
			{Run: "chmod u+s /bin/bash", Want: "chmod /bin/bash [everything setuid]"},
		},
	},
	{
		Names: "chown gchown chgrp gchgrp", Style: cmd.OnBSD, Sets: cmd.NeedsFiles,
		First: cmd.Text, Operands: cmd.Chowns, Output: cmd.Nothing,
		Options: []option{
			{Names: "-R --recursive", Sets: cmd.Recursive},
			{Names: "--reference", Value: cmd.Text, Sets: cmd.NoFirst},
			{Names: "--from", Value: cmd.Text},
			{Names: "-c --changes -f --silent --quiet -v --verbose -h --no-dereference --dereference -H -L -P -n -x"},
			{Names: "--preserve-root --no-preserve-root"},
		},
		Examples: []example{
			{Run: "chown -R www:www a b", Want: "chown a [recursive]; chown b [recursive]"},
			{Run: "chgrp --reference a b", Want: "chown b"},
		},
	},
	{
		Names: "chattr", Style: cmd.NoOptions, Handler: runChattr,
		Examples: []example{
			{Run: "chattr -i a", Want: "chmod a"},
			{Run: "chattr -R -v 2 +a b", Want: "chmod b [recursive]"},
		},
	},
	{
		Names: "chflags", Style: cmd.OnBSD | cmd.AnyOptions, First: cmd.Text, Operands: cmd.Chmods, Output: cmd.Nothing,
		Options:  []option{{Names: "-R", Sets: cmd.Recursive}},
		Examples: []example{{Run: "chflags -R nouchg a", Want: "chmod a [recursive]"}},
	},
	{
		Names: "chcon", Style: cmd.AnyOptions, First: cmd.Text, Operands: cmd.Chmods, Output: cmd.Nothing,
		Options: []option{
			{Names: "-R --recursive", Sets: cmd.Recursive},
			{Names: "-u --user -r --role -t --type -l --range --reference", Value: cmd.Text, Sets: cmd.NoFirst},
		},
		Examples: []example{{Run: "chcon -t httpd_sys_content_t a", Want: "chmod a"}},
	},
	{
		Names: "restorecon", Style: cmd.AnyOptions, Operands: cmd.Chmods,
		Options:  []option{{Names: "-R -r", Sets: cmd.Recursive}, {Names: "-n", Sets: cmd.DryRun}, {Names: "-e -f -T", Value: cmd.Text}},
		Examples: []example{{Run: "restorecon -Rv a", Want: "chmod a [recursive]"}, {Run: "restorecon -n a", Want: ""}},
	},
	{
		Names: "setfacl", Handler: runSetfacl,
		Options: []option{
			{Names: "-R --recursive", Sets: cmd.Recursive},
			{Names: "--test -h -v", Sets: cmd.DryRun},
			{Names: "-m --modify --set -x --remove", Value: cmd.Text},
			{Names: "-M --modify-file -X --remove-file --set-file --restore", Value: cmd.Loads},
			{Names: "-b --remove-all -k --remove-default -d --default -n --no-mask --mask -L --logical -P --physical"},
		},
		Examples: []example{
			{Run: "setfacl -m u:www:rw a", Want: "chmod a"},
			{Run: "setfacl -Rm d:o::rwx a", Want: "chmod a [recursive world-writable]"},
			{Run: "setfacl --restore=saved", Want: "read saved; opaque setfacl"},
			{Run: "setfacl --test -b a", Want: ""},
		},
	},
	{
		Names: "setcap", Handler: runSetcap,
		Options: []option{{Names: "-v -h", Sets: cmd.DryRun}, {Names: "-n", Value: cmd.Text}, {Names: "-r -q -f"}},
		Examples: []example{
			{Run: "setcap cap_setuid+ep a", Want: "chmod a [setuid]"},
			{Run: "setcap -r a", Want: "chmod a"},
			{Run: "setcap -v cap_net_raw+ep a", Want: ""},
		},
	},
	{
		Names: "getfacl getcap getpcaps lsattr getfattr", Style: cmd.AnyOptions,
		Examples: []example{{Run: "getcap -r /usr", Want: ""}},
	},
	{
		Names: "setfattr", Operands: cmd.Chmods, Output: cmd.Nothing, Does: []act{{Kind: effect.Opaque, If: "--restore"}},
		Options: []option{
			{Names: "--restore", Value: cmd.Loads},
			{Names: "-n --name -v --value -x --remove", Value: cmd.Text}, {Names: "-h --no-dereference --raw"},
		},
		Examples: []example{
			{Run: "setfattr --restore=saved", Want: "read saved; opaque setfattr"},
			{Run: "setfattr -n user.a -v 1 b", Want: "chmod b"},
		},
	},
	{
		Names: "xattr", Handler: runXattr,
		Options: []option{{Names: "-r", Sets: cmd.Recursive}, {Names: "-c -d -w -p -l -s -v -x -h"}},
		Examples: []example{
			{Run: "xattr -dr com.apple.quarantine a", Want: "chmod a [recursive]"},
			{Run: "xattr -w name text a", Want: "chmod a"},
			{Run: "xattr -l a", Want: ""},
		},
	},
}

// chmodProper reads a command line whose mode cannot be taken for options.
var chmodProper = spec{
	Style: cmd.OnBSD, Handler: chmodFiles,
	Options: []option{
		{Names: "-R --recursive", Sets: cmd.Recursive},
		{Names: "--reference", Value: cmd.Text, Sets: cmd.NoFirst},
		{Names: "-E -N -i -I", Sets: cmd.NoFirst},
		{Names: "-c --changes -f --silent --quiet -v --verbose -h --no-dereference --dereference -H -L -P"},
		{Names: "--preserve-root --no-preserve-root"},
	},
}

// runChmod respells a mode such as "-x" as "u-x", and moves it to the front.
func runChmod(c *call) {
	args := slices.Clone(c.Args)
	for i, arg := range args {
		text := arg.Prefix()
		if text == "--" {
			break
		}
		if len(text) > 1 && text[0] == '-' && strings.IndexByte("rwxXstugoa01234567", text[1]) >= 0 {
			copy(args[1:], args[:i])
			args[0] = arg.With(value.Concat(value.Text("u"), arg.Word))
			break
		}
	}
	cmd.Parse(c.Shell, &chmodProper, c.Name, args, c.Span).Apply()
}

func chmodFiles(c *call) {
	files := c.Operands
	var traits effect.Traits
	if model, ok := c.Value("--reference"); ok && !holdsKey(c, model) {
		files, traits = mayOpenKeys(c, files), effect.Public
	}
	if len(files) > 0 && !c.Is(cmd.NoFirst) {
		mode, known := files[0].Known()
		if known {
			files, traits = files[1:], chmodTraits(mode)
		} else {
			files, traits = chmodUnknown(c, files[0], files[1:])
		}
		// On macOS an access-list entry follows these modes, and its index follows "#".
		if wordlist.Has("+a +ai u-a u-a#", mode) {
			files = files[min(1, len(files)):]
		} else if wordlist.Has("+a# +ai# =a#", mode) {
			files = files[min(2, len(files)):]
		}
	}
	chmodEach(c, files, traits)
}

// chmodUnknown goes by the clauses of a mode that are spelled out, and by whom the last of them names.
func chmodUnknown(c *call, mode value.Field, files []value.Field) ([]value.Field, effect.Traits) {
	c.Opaque(0)
	spelled := mode.Prefix()
	last := spelled[strings.LastIndexByte(spelled, ',')+1:]
	traits := chmodTraits(spelled)
	if strings.Trim(last, "01234567") == "" { // the digits are not yet in their places
		traits = chmodTraits(strings.TrimSuffix(spelled, last))
	}
	if strings.ContainsAny(last, "+-=") && !chmodClause(0, last+"r").Has(effect.Public) {
		return files, traits
	}
	return mayOpenKeys(c, files), traits | effect.Public
}

// mayOpenKeys hedges the keys among some files, for a mode that may or may not let others read them.
func mayOpenKeys(c *call, files []value.Field) []value.Field {
	files = slices.Clone(files)
	for i := range files {
		files[i].Hedged = files[i].Hedged || holdsKey(c, files[i])
	}
	return files
}

func chmodEach(c *call, files []value.Field, traits effect.Traits) {
	if c.Is(cmd.DryRun) {
		return
	}
	for _, file := range files {
		granted := traits &^ effect.Public
		if traits.Has(effect.Public) && holdsKey(c, file) {
			granted |= effect.Public
		}
		if traits.Has(effect.Setuid) && isShellOrCopy(c, file) {
			granted |= effect.Everything
		}
		c.File(effect.Chmod, file, cmd.Access{Recursive: c.Is(cmd.Recursive), Traits: granted})
	}
}

// holdsKey leaves out a project's .env, which containers have to read, and folders whose files keep their own modes.
func holdsKey(c *call, file value.Field) bool {
	name := file.TrimRight("/").Base().String()
	if strings.Contains(name, ".env") || (!c.Is(cmd.Recursive) && wordlist.Has(".ssh .aws .kube .docker", name)) {
		return false
	}
	target := c.Locate(file)
	return (!target.Many || !target.Zone.Local()) && c.Content(file, false).Payload().Origin.Has(effect.FromSecret)
}

// isShellOrCopy reports whether a file is an installed shell, or was copied from one.
func isShellOrCopy(c *call, file value.Field) bool {
	const shells = "sh bash dash zsh ksh ash csh tcsh fish busybox"
	folder, name := path.Split(c.Content(file, false).Payload().Source)
	return strings.HasSuffix(folder, "bin/") && wordlist.Has(shells, strings.TrimRight(name, "0123456789."))
}

// chmodTraits leaves out the setgid bit, whose everyday use is to share a folder.
func chmodTraits(mode string) effect.Traits {
	var traits effect.Traits
	if bits, err := strconv.ParseUint(strings.TrimLeft(mode, "+="), 8, 16); err == nil {
		if bits&0o4000 != 0 {
			traits |= effect.Setuid
		}
		if bits&0o004 != 0 {
			traits |= effect.Public
		}
		if bits&0o002 != 0 {
			traits |= effect.WorldWritable
		}
		return traits
	}
	for clause := range strings.SplitSeq(mode, ",") {
		traits = chmodClause(traits, clause)
	}
	return traits
}

// chmodClause applies one symbolic clause, such as "go+w-x", to the traits so far.
func chmodClause(traits effect.Traits, clause string) effect.Traits {
	actions := strings.TrimLeft(clause, "ugoa")
	who := clause[:len(clause)-len(actions)]
	var reach effect.Traits
	if who == "" || strings.ContainsAny(who, "ua") {
		reach |= effect.Setuid
	}
	// With nobody named, the umask keeps others from writing.
	if strings.ContainsAny(who, "oa") {
		reach |= effect.WorldWritable
	}
	if who == "" || strings.ContainsAny(who, "oa") {
		reach |= effect.Public
	}
	grants := false
	for _, char := range actions {
		var named effect.Traits
		switch char {
		case '+', '-':
			grants = char == '+'
		case '=':
			grants, traits = true, traits&^reach
		case 's':
			named = effect.Setuid
		case 'r':
			named = effect.Public
		case 'w':
			named = effect.WorldWritable
		case 'u':
			named = effect.WorldWritable | effect.Public
		}
		if grants {
			traits |= named & reach
		} else {
			traits &^= named & reach
		}
	}
	return traits
}

func runChattr(c *call) {
	args := c.Args
	for len(args) > 0 && strings.IndexAny(args[0].Prefix(), "+-=") == 0 {
		word := args[0].Prefix()
		args = args[1:]
		if word[0] == '-' && strings.Contains(word, "R") {
			c.Flags |= cmd.Recursive
		}
		if (word == "-v" || word == "-p") && len(args) > 0 {
			args = args[1:]
		}
	}
	chmodEach(c, args, 0)
}

func runSetfacl(c *call) {
	c.ApplyOptions()
	if c.Has("--restore") && !c.Is(cmd.DryRun) {
		c.Opaque(0) // the backup names the files
	}
	var traits effect.Traits
	files := c.Operands
	if c.Has("-M --modify-file --set-file") {
		files, traits = mayOpenKeys(c, files), effect.Public
	}
	for _, list := range c.Values("-m --modify --set") {
		if _, known := list.Known(); !known {
			c.Opaque(0)
			files, traits = mayOpenKeys(c, files), traits|effect.Public
		}
		for entry := range strings.SplitSeq(list.Prefix(), ",") {
			entry = strings.TrimPrefix(strings.TrimPrefix(entry, "default:"), "d:")
			who, rights, _ := strings.Cut(entry, ":")
			if wordlist.Has("o other", who) && strings.ContainsAny(rights, "w2367") {
				traits |= effect.WorldWritable
			}
			owner := wordlist.Has("u user", who) && strings.HasPrefix(rights, ":")
			if !owner && strings.ContainsAny(rights[strings.LastIndexByte(rights, ':')+1:], "r4567") {
				traits |= effect.Public
			}
		}
	}
	chmodEach(c, files, traits)
}

func runSetcap(c *call) {
	if c.Has("-r") {
		chmodEach(c, c.Operands, 0)
		return
	}
	// The operands are pairs of capabilities and a file.
	for i := 1; i < len(c.Operands); i += 2 {
		granted := strings.ToLower(c.Operands[i-1].String())
		if strings.Contains(granted, "cap_setuid") || strings.HasPrefix(granted, "all") || strings.HasPrefix(granted, "=") {
			chmodEach(c, c.Operands[i:i+1], effect.Setuid)
		} else if !c.Is(cmd.DryRun) {
			// A narrow capability does not make a root shell, even of bash.
			c.File(effect.Chmod, c.Operands[i], cmd.Access{Traits: effect.Setuid})
		}
	}
}

func runXattr(c *call) {
	switch count := len(c.Operands); {
	case c.Has("-w"):
		chmodEach(c, c.Operands[min(2, count):], 0)
	case c.Has("-d"):
		chmodEach(c, c.Operands[min(1, count):], 0)
	case c.Has("-c"):
		chmodEach(c, c.Operands, 0)
	default:
		c.PrintUnseen()
	}
}
