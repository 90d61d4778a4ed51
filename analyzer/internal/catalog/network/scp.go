package network

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// RemotePath returns the path in host:path, host::module or a URL. For a local path it returns the operand itself.
func RemotePath(operand value.Field) (path value.Field, remote bool) {
	host, rest, found := operand.Cut(":")
	if !found || host.Empty() || slices.ContainsFunc(host.Parts, holdsSlash) {
		return operand, false
	}
	if _, after, bracketed := operand.Cut("]:"); bracketed {
		rest = after
	} else if strings.HasPrefix(rest.Prefix(), "//") {
		_, rest, _ = rest.Drop(len("//")).Cut("/")
	} else if strings.HasPrefix(rest.Prefix(), ":") {
		rest = rest.Drop(1)
	}
	return operand.With(rest), true
}

func isRemote(operand value.Field) bool {
	_, remote := RemotePath(operand)
	return remote
}

func holdsSlash(part value.Part) bool {
	return part.Kind != value.Hole && strings.Contains(part.Text, "/")
}

// remoteSource records that a source of a copy is read or downloaded, and returns its path and content.
func remoteSource(c *call, source value.Field) (value.Field, value.Value) {
	path, remote := RemotePath(source)
	if !remote {
		return path, c.Read(source)
	}
	c.Contact(effect.Download, remotePeer(source), nil)
	return path, c.Fetched(source)
}

// remotePeer drops the path from host:path, in which an "@" would be taken for the end of a user name.
func remotePeer(operand value.Field) value.Field {
	if host, rest, _ := operand.Cut(":"); !strings.HasPrefix(rest.Prefix(), "//") && !strings.Contains(host.String(), "[") {
		return operand.With(host)
	}
	return operand
}

// remoteStore records that a host receives content.
func remoteStore(c *call, dest value.Field, content value.Value) {
	kind := effect.ChangeRemote
	if c.Is(cmd.DryRun) || content.Payload().Origin.Has(cmd.LocalData) {
		kind = effect.Connect // which local data turns into an upload
	}
	c.Contact(kind, remotePeer(dest), content)
}

func runSCP(c *call) {
	remoteApplyOptions(c)
	if last := len(c.Operands) - 1; last > 0 {
		remoteCopy(c, c.Operands[:last], c.Operands[last])
	}
}

// remoteApplyOptions keeps -r from reaching the key and configuration files.
func remoteApplyOptions(c *call) {
	flags := c.Flags
	c.Flags &^= cmd.Recursive
	kit.ApplyTransportOptions(c)
	sshApplySettings(c)
	c.Flags = flags
}

func remoteCopy(c *call, sources []value.Field, dest value.Field) {
	_, toRemote := RemotePath(dest)
	for _, source := range sources {
		path, content := remoteSource(c, source)
		if toRemote {
			remoteStore(c, dest, content)
		} else {
			c.Write(c.Placed(path, dest, len(sources) > 1), content)
		}
		if !c.Is(cmd.DryRun) {
			c.Prepares(effect.CopyFails, source, dest)
		}
	}
}

func runSFTP(c *call) {
	remoteApplyOptions(c)
	if len(c.Operands) == 0 {
		return
	}
	batch, hasBatch := c.Value("-b")
	if path, remote := RemotePath(c.Operands[0]); remote && !path.Empty() && !hasBatch && c.Stdin() == nil {
		remoteCopy(c, c.Operands[:1], append(c.Operands, c.Implied("."))[1])
		return
	}
	session := ftpSession{call: c}
	session.open(c.Operands[0])
	if hasBatch {
		session.runScript(c.Read(batch), "\n")
	} else {
		session.runScript(c.Stdin(), "\n")
	}
}
