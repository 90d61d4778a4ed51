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

func runSSH(c *call) {
	if c.Name == "autossh" && c.Has("-M") && len(c.Operands) > 0 && c.Operands[0].IsNumeric() {
		kit.SkipOperand(c) // its -M takes a port
	}
	// Unquoted variables before the host hold options.
	for len(c.Operands) > 1 && kit.HoldsOptions(c.Operands[0], c.Operands[1]) {
		kit.SkipOperand(c)
	}
	if len(c.Operands) == 0 {
		c.ApplyOptions()
		return
	}
	destination := c.Operands[0]
	kit.SkipOperand(c)
	c.ApplyOptions()
	if c.Has("-G -O -Q -V") {
		c.PrintUnseen()
		return
	}
	argv := c.Operands
	if remoteCommand, ok := sshApplySettings(c); ok {
		argv = []value.Field{remoteCommand}
	}
	scope := sshScope(c, destination)
	sent := kit.PrivateText(argv...)
	if piped := kit.PipedData(c); piped == nil || c.Has("-n -f -N") {
		scope.Stdin = value.Of("")
	} else {
		sent = append(sent, piped...)
	}
	c.Contact(effect.Connect, destination, sent)
	sshForward(c, scope.Host)
	switch {
	case c.Has("-N -W -s") || scope.Host == "":
	case len(argv) > 0:
		c.RunCode(value.Join(argv), scope)
	case scope.Stdin == nil, c.Stdin() == nil && !c.Has("-n -f -T"):
		c.RunShell(scope)
	}
}

func sshScope(c *call, destination value.Field) cmd.Scope {
	scope := cmd.Scope{Host: cmd.HostOf(destination.Word)}
	if user, ok := c.Value("-l"); ok {
		scope.User = user.String()
	} else if user, _, found := destination.CutLast("@"); found {
		scope.User = strings.TrimPrefix(user.String(), "ssh://")
	}
	return scope
}

// sshApplySettings runs the local commands among the -o settings, and returns the remote one.
func sshApplySettings(c *call) (remoteCommand value.Field, found bool) {
	for _, setting := range c.Values("-o") {
		prefix := setting.Prefix()
		end := strings.IndexAny(prefix, "= ")
		if end < 0 {
			continue
		}
		code := setting.With(setting.Drop(len(prefix) - len(strings.TrimLeft(prefix[end:], "= "))))
		switch key := strings.ToLower(prefix[:end]); {
		case code.Is("none"):
		case key == "remotecommand":
			remoteCommand, found = code, true
		case wordlist.Has("proxycommand localcommand knownhostscommand", key):
			kit.RunAside(c, code)
		}
	}
	return remoteCommand, found
}

// sshForward records the ports that [bind:]port[:host:hostport] forwardings open.
func sshForward(c *call, host string) {
	for _, given := range c.Options {
		if !given.HasValue || !wordlist.Has("-L -D -R", given.Name) {
			continue
		}
		bind, number, isBound := cutBindAddress(given)
		public := c.Has("-g")
		if isBound {
			public = !isPrivateBind(bind)
		}
		port := "port " + number
		if given.Name == "-R" {
			port, public = port+" of "+host, true
		}
		if public {
			c.Do(effect.Listen, port, effect.Public)
		} else {
			c.Do(effect.Listen, port, 0)
		}
	}
}

// cutBindAddress returns the address and the port that a forwarding listens on, and whether it names an address.
func cutBindAddress(forwarding cmd.Given) (bind, port string, isBound bool) {
	text := forwarding.Value.String()
	if inner, isBracketed := strings.CutPrefix(text, "["); isBracketed {
		bind, text, _ = strings.Cut(inner, "]:")
		port, _, _ = strings.Cut(text, ":")
		return bind, port, true
	}
	// The far end is host:port, where the host may be in brackets, or a socket. -D has none.
	near, _, _ := strings.Cut(text, "[")
	parts, farParts := strings.Split(near, ":"), 2
	if forwarding.Name == "-D" {
		farParts = 0
	} else if near != text || strings.Contains(parts[len(parts)-1], "/") {
		farParts = 1
	}
	if len(parts) == farParts+2 {
		return parts[0], parts[1], true
	}
	return "", parts[0], false
}

func runMosh(c *call) {
	kit.ApplyTransportOptions(c)
	if len(c.Operands) > 0 {
		c.Contact(effect.Connect, c.Operands[0], kit.PrivateText(c.Operands[1:]...))
		c.Run(c.Operands[1:], sshScope(c, c.Operands[0]))
	}
}

func runSSHKeygen(c *call) {
	file, named := c.Value("-f")
	if !named {
		name := value.Text("known_hosts")
		if kind, ok := c.Value("-t"); ok {
			name = value.Concat(value.Text("id_"), kind.Word)
		} else if !c.Has("-R -H") {
			name = value.Text("id_ed25519")
		}
		file = value.Field{Word: sshFolder(c).Under(name), Span: c.Span}
	}
	switch {
	case c.Has("-y -l -e -i -B -L -Q -F -r -s -Y -D -M"):
		if named {
			c.Read(file)
		}
	case c.Has("-R -H -p -c"):
		c.Edit(file)
	case c.Has("-K"):
		c.WriteInto(c.Implied("."))
	case c.Has("-k") && named:
		c.Write(file, c.Produce(0))
	case c.Has("-A"):
		c.WriteInto(c.Implied("/etc/ssh"))
	case named || !slices.ContainsFunc(c.Args, func(arg value.Field) bool { return arg.Is("-h") || arg.Is("-?") }):
		// It asks for a name that is not given, and before it replaces a key. Without an answer it stops.
		if answers, known := c.Stdin().Known(); c.Stdin() == nil || known && answers == "" {
			file.Hedged = file.Hedged || !named || c.Exists(file)
		}
		c.File(effect.Write, file, cmd.Access{})
		c.File(effect.Write, file.With(value.Concat(file.Word, value.Text(".pub"))), cmd.Access{})
	}
	c.PrintUnseen()
}

func sshFolder(c *call) value.Word {
	if home := c.Getenv("HOME"); len(home) > 0 {
		return home[0].Under(value.Text(".ssh"))
	}
	return value.Text(".ssh")
}
