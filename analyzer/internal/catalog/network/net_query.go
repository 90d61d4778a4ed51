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

func runPing(c *call) {
	if last := len(c.Operands) - 1; last >= 0 {
		c.Contact(effect.Connect, c.Operands[last], kit.PrivateText(c.Values("-p")...))
	}
	c.PrintUnseen()
}

// runLookup counts only a secret as an upload, since names to look up often come from a file.
func runLookup(c *call) {
	server := c.Implied("the name server")
	if host, ok := c.Value("-h --host"); ok {
		server = host
	} else if c.Name == "whois" {
		server = c.Implied("the whois server")
	}
	var names value.Value
	for _, operand := range append(c.Values("-q -x"), c.Operands...) {
		if strings.HasPrefix(operand.Prefix(), "@") {
			server = operand.With(operand.Drop(1))
		}
		names = append(names, operand.Word)
	}
	if file, ok := c.Value("-f"); ok {
		names = append(names, c.Read(file)...)
	}
	if !names.Payload().Origin.Has(effect.FromSecret) {
		names = nil
	}
	c.Contact(effect.Connect, server, names)
	c.Print(c.Fetched(server))
}

func runIP(c *call) {
	if file, ok := c.Value("-b -batch"); ok {
		c.Read(file)
		c.Do(effect.Configure, "the network settings", effect.SystemWide)
	}
	c.OpaqueIfUnknown(c.Operands[:min(2, len(c.Operands))]...)
	if len(c.Operands) > 1 {
		object, verb := c.Operands[0].String(), c.Operands[1].String()
		if wordlist.Has("netns vrf", object) && verb == "exec" {
			start := 3
			if c.Has("-a -all") {
				start-- // no namespace is named
			}
			c.Run(c.Operands[min(len(c.Operands), start):], cmd.Scope{})
			return
		}
		if wordlist.Has("xfrm mptcp", object) && len(c.Operands) > 2 {
			verb = c.Operands[2].String()
		}
		if ipChanges(object, verb) {
			c.Do(effect.Configure, "the network settings for", effect.SystemWide, c.Operands[0])
		}
	}
	c.PrintUnseen()
}

// ipChanges accepts any start of a verb, as ip does. A lone "s" is "set" for a link and otherwise "show".
func ipChanges(object, verb string) bool {
	if verb == "" || verb == "s" {
		return verb == "s" && wordlist.Has("l li lin link", object)
	}
	verbs := []string{"add", "append", "attach", "change", "delete", "flush", "prepend", "replace", "restore", "set", "update"}
	return slices.ContainsFunc(verbs, func(full string) bool { return strings.HasPrefix(full, verb) })
}

func runIfconfig(c *call) {
	args := c.Args
	for len(args) > 0 && strings.HasPrefix(args[0].Prefix(), "-") {
		args = args[1:]
	}
	if len(args) > 2 || (len(args) == 2 && !wordlist.Has("inet inet6 ether link", args[1].String())) {
		c.Do(effect.Configure, "the network interface", effect.SystemWide, args[0])
	}
	c.PrintUnseen()
}

func runMail(c *call) {
	c.ApplyOptions()
	recipients := c.Operands
	attachments := c.Values("-a -A --attach -i -q -H")
	if c.Dashes > 0 && c.Has("-a") {
		recipients, attachments = recipients[c.Dashes:], append(attachments, recipients[:c.Dashes]...)
	}
	if c.Has("-f") && c.Stdin() == nil && len(attachments) == 0 {
		recipients = nil // the operand is a mailbox to read
	}
	mailDeliver(c, recipients, attachments)
}

func runSendmail(c *call) {
	kit.ApplyTransportOptions(c)
	mailDeliver(c, c.Operands, nil)
}

func mailDeliver(c *call, recipients, attachments []value.Field) {
	if c.Is(cmd.DryRun) || (len(recipients) == 0 && !c.Has("-t --read-recipients -H")) {
		c.PrintUnseen()
		return
	}
	sent := slices.Concat(kit.PipedData(c), kit.PrivateText(c.Values("-s --subject")...))
	for _, file := range attachments {
		if _, _, isHeader := file.Cut(":"); !isHeader { // -a adds a header in some versions
			sent = append(sent, c.Read(file)...)
		}
	}
	if len(recipients) == 0 {
		mailSend(c, c.Implied("the recipients"), sent)
	}
	for _, recipient := range slices.Concat(recipients, c.Values("-c")) {
		mailSend(c, recipient, sent)
	}
}

func mailSend(c *call, recipient value.Field, sent value.Value) {
	name, known := recipient.Known()
	switch {
	case !sent.Payload().Origin.Has(cmd.LocalData):
		c.Do(effect.ChangeRemote, "the mailbox of", 0, recipient)
	case known && !strings.ContainsAny(name, "@ "):
		c.Contact(effect.Upload, recipient.With(value.Text("localhost")), sent)
	default:
		c.Contact(effect.Upload, recipient, sent)
	}
}
