package network

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// An ftpSession follows the commands that ftp, lftp and sftp share.
type ftpSession struct {
	*call
	host value.Field
}

func runFTP(c *call) {
	if dest, uploads := c.Value("-u"); uploads {
		for _, file := range c.Operands {
			remoteStore(c, dest, c.Read(file))
		}
		return
	}
	if len(c.Operands) == 0 || !ftpNamesFile(c.Operands[0]) {
		runLFTP(c)
		return
	}
	for i, source := range c.Operands {
		path, content := remoteSource(c, source)
		file, named := c.Value("-o")
		if !named || (i > 0 && !file.Is("-")) {
			file = path.With(path.Base())
		}
		c.Write(file, content)
	}
}

// ftpNamesFile reports whether an address is fetched at once, where a host or folder would start a session.
func ftpNamesFile(address value.Field) bool {
	path, remote := RemotePath(address)
	return remote && !path.Empty() && !strings.HasSuffix(path.Suffix(), "/")
}

func runLFTP(c *call) {
	session := ftpSession{call: c, host: c.Implied("the server")}
	if len(c.Operands) > 0 {
		session.open(c.Operands[0])
	}
	if output, ok := c.Value("-o"); ok {
		c.Write(output, c.Fetched(session.host))
	}
	for _, script := range c.Values("-c -e") {
		session.runScript(value.Value{script.Word}, "\n;")
	}
	if file, ok := c.Value("-f"); ok {
		session.runScript(c.Read(file), "\n;")
	} else if !c.Has("-c") {
		session.runScript(c.Stdin(), "\n;")
	}
}

func (s *ftpSession) open(host value.Field) {
	s.host = host
	s.Contact(effect.Connect, host, nil)
}

func (s *ftpSession) runScript(script value.Value, separators string) {
	for _, text := range script {
		for _, line := range text.Records(separators) {
			unquoted := line.Replace(`"`, value.Word{}).Replace("'", value.Word{})
			words := kit.SplitAtBlanks(value.Field{Word: unquoted, Span: s.Span})
			switch {
			case len(words) == 0:
			case words[0].Prefix() == "":
				s.Opaque(0)
			case strings.HasPrefix(line.Prefix(), "!"):
				kit.RunAside(s.call, value.Field{Word: line.Drop(1), Span: s.Span})
			default:
				s.runCommand(strings.TrimLeft(words[0].String(), "-@"), words[1:])
			}
		}
	}
}

func isFTPOperand(arg value.Field) bool { return !strings.HasPrefix(arg.Prefix(), "-") }

func (s *ftpSession) runCommand(verb string, args []value.Field) {
	for wordlist.Has("glob queue command", verb) { // another command follows
		at := slices.IndexFunc(args, isFTPOperand)
		if at < 0 {
			return
		}
		verb, args = args[at].String(), args[at+1:]
	}
	has := func(names string) bool {
		return slices.ContainsFunc(args, func(arg value.Field) bool { return wordlist.Has(names, arg.String()) })
	}
	paths := slices.DeleteFunc(slices.Clone(args), func(arg value.Field) bool { return !isFTPOperand(arg) })
	s.Flags &^= cmd.Recursive
	if verb == "mirror" || has("-r -R") {
		s.Flags |= cmd.Recursive
	}
	if verb == "mirror" {
		s.mirror(append(paths, s.Implied("."), s.Implied(".")), has("-R --reverse -Re -eR"), has("-e --delete -Re -eR"))
		return
	}
	if len(paths) == 0 {
		return
	}
	switch verb {

	case "source", "eval", "alias", "repeat", "at":
		s.Opaque(0)
	case "open":
		s.open(paths[len(paths)-1])
	case "lcd":
		s.Chdir(paths[0])
	case "put", "reput", "send", "append":
		remoteStore(s.call, s.host, s.Read(paths[0]))
	case "mput":
		for _, path := range paths {
			remoteStore(s.call, s.host, s.Read(path))
		}
	case "get", "reget", "recv", "pget":
		s.Contact(effect.Download, s.host, nil)
		s.Write(s.Placed(paths[0], append(paths, s.Implied("."))[1], false), s.Fetched(s.host))
	case "mget":
		s.Contact(effect.Download, s.host, nil)
		s.WriteInto(s.Implied("."))
	case "rm", "mrm", "delete", "mdelete":
		s.Do(effect.DestroyRemote, value.Abbreviate(paths[0].String())+" on "+cmd.HostOf(s.host.Word), 0)
	case "mkdir", "rmdir", "rename", "mv", "chmod", "chown", "ln", "symlink":
		s.Contact(effect.ChangeRemote, s.host, nil)
	}
}

func (s *ftpSession) mirror(paths []value.Field, uploads, deletes bool) {
	if uploads {
		remoteStore(s.call, s.host, s.Read(paths[0]))
		if deletes {
			s.Do(effect.DestroyRemote, "the other files on "+cmd.HostOf(s.host.Word), 0)
		}
		return
	}
	s.Contact(effect.Download, s.host, nil)
	s.WriteInto(paths[1])
	if deletes {
		SyncDelete(s.call, paths[1])
	}
}
