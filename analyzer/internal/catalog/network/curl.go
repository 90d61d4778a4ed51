package network

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

var aboutCurl = cmd.About{
	Passwords: "-b --cookie",
	// These send a request to another peer than its address names.
	Marks: []cmd.Mark{{Options: "-x --proxy --preproxy --socks4 --socks4a --socks5 --socks5-hostname --connect-to --resolve " +
		"--unix-socket --abstract-unix-socket", Is: effect.DoesMore}},
}

func runCurl(c *call) {
	c.ApplyOptions()
	if c.Has("-K --config") {
		c.Opaque(0)
	}
	request := curlRequest(c)
	var outputs []cmd.Given
	for _, given := range c.Options {
		if wordlist.Has("-o --output -O --remote-name", given.Name) {
			outputs = append(outputs, given)
		}
	}
	for i, url := range append(webURLs(c.Operands), c.Values("--url")...) {
		// The output options pair up with the URLs in order.
		output := c.Implied("-")
		switch {
		case i < len(outputs) && outputs[i].HasValue:
			output = outputs[i].Value
			// #1 stands for what the URL's first pattern has matched.
			if before, after, found := output.Cut("#1"); found && strings.ContainsAny(url.String(), "[{") && !c.Has("-g --globoff") {
				output = output.With(value.Concat(before, value.AnyName(output.Span), after))
			}
		case i >= len(outputs) && !c.Has("--remote-name-all"):
		case c.Has("-J --remote-header-name"):
			output = url.With(value.AnyName(url.Span))
		default:
			output = webFileName(url)
		}
		curlTransfer(c, &request, url, webInFolder(c, "--output-dir", output))
	}
	request.sendToUnknown(c)
	for _, line := range c.Values("-Q --quote") {
		// A sign in front says when the FTP or SFTP command is sent.
		verb, file, _ := line.Cut(" ")
		if wordlist.Has("dele rm", strings.ToLower(strings.TrimLeft(verb.String(), "-+*"))) {
			c.Do(effect.DestroyRemote, "the remote file", 0, line.With(file))
		}
	}
	if format, ok := c.Value("-w --write-out"); ok {
		var shape value.Shape
		if wordlist.Has("%{http_code} %{response_code}", strings.TrimSuffix(format.String(), `\n`)) {
			shape = value.Numeric
		}
		c.Print(c.Produce(shape))
	}
}

func curlTransfer(c *call, request *WebRequest, url, output value.Field) {
	if strings.HasPrefix(strings.ToLower(url.Prefix()), "file://") {
		file := url.With(url.Drop(len("file://")))
		if source, ok := c.Value("-T --upload-file"); ok {
			c.Write(c.Placed(source, file, false), c.Content(source, false))
		} else {
			c.Write(output, c.Read(file))
		}
		return
	}
	if c.Has("--unix-socket --abstract-unix-socket") {
		url = url.With(value.Text("localhost"))
	}
	headersOnly := c.Has("-I --head")
	answer := request.Send(c, url, !headersOnly && !output.Is("/dev/null"))
	if headersOnly {
		answer = c.Produce(0)
	}
	c.Write(output, answer)
}

func curlRequest(c *call) WebRequest {
	request := WebRequest{unread: "HTTP_PROXY", IgnoresProxies: c.Has("--unix-socket --abstract-unix-socket")}
	if hosts, ok := c.Value("--noproxy"); ok {
		request.unproxied = &hosts
	}
	for _, given := range c.Options {
		if !given.HasValue {
			continue
		}
		switch arg := given.Value; given.Name {
		case "-d", "--data", "--data-ascii", "--data-binary", "--json":
			request.attach(curlData(c, arg))
		case "--data-raw", "--form-string":
			request.attach(value.Value{arg.Word})
		case "--data-urlencode":
			request.attach(curlNamedData(c, arg))
		case "-F", "--form":
			request.attach(curlFormData(c, arg))
		case "-T", "--upload-file":
			if arg.Is(".") {
				arg = c.Implied("-")
			}
			for _, file := range curlAlternatives(c, arg) {
				request.attach(c.Read(file))
			}
		case "--url-query", "--variable":
			request.Body = append(request.Body, curlNamedData(c, arg)...)
		case "-H", "--header", "--proxy-header":
			if strings.HasPrefix(arg.Prefix(), "@") {
				request.Body = append(request.Body, curlData(c, arg)...)
			}
			request.Headers = append(request.Headers, arg)
		case "-b", "--cookie":
			if name, known := arg.Known(); known && !strings.Contains(name, "=") {
				c.Read(arg)
			}
			request.Headers = append(request.Headers, arg)
		case "-u", "--user", "--oauth2-bearer":
			request.logins = append(request.logins, arg)
		case "-A", "--user-agent", "-e", "--referer", "--request-target":
			request.Headers = append(request.Headers, arg)
		case "-x", "--proxy", "--preproxy", "--proxy1.0", "--socks4", "--socks4a", "--socks5", "--socks5-hostname":
			request.via = &arg
		case "--resolve", "--connect-to":
			if peer := curlOtherPeer(given); request.via == nil && !cmd.IsLoopback(cmd.HostOf(peer.Word)) {
				request.via = &peer
			}
		}
	}
	if trace, _ := c.Value("--trace --trace-ascii"); trace.Is("-") {
		request.shownIn = &trace
	} else if c.Has("-v --verbose") && !c.Has("--stderr --no-verbose") {
		request.shownIn = new(c.Implied("/dev/stderr"))
	}
	if c.Has("-G --get") {
		request.Method = ""
	}
	request.setMethod(c.Value("-X --request"))
	c.OpaqueIfUnknown(c.Values("-X --request")...)
	return request
}

// curlOtherPeer returns what follows HOST:PORT: in the value of --resolve or --connect-to, which is where the request goes.
func curlOtherPeer(given cmd.Given) value.Field {
	_, rest, _ := given.Value.Cut(":")
	_, peer, _ := rest.Cut(":")
	return given.Value.With(peer)
}

// curlData reads "text" or "@file".
func curlData(c *call, arg value.Field) value.Value {
	if strings.HasPrefix(arg.Prefix(), "@") {
		return c.Read(arg.With(arg.Drop(1)))
	}
	return value.Value{arg.Word}
}

// curlNamedData reads "name=text" or "name@file", where the name may be missing.
func curlNamedData(c *call, arg value.Field) value.Value {
	if at := strings.IndexAny(arg.Prefix(), "=@"); at >= 0 && arg.Prefix()[at] == '@' {
		return c.Read(arg.With(arg.Drop(at + 1)))
	}
	return value.Value{arg.Word}
}

// curlFormData reads "name=text", "name=<file" or "name=@file,file", each with ";type=…" and the like after it.
func curlFormData(c *call, arg value.Field) value.Value {
	_, content, _ := arg.Cut("=")
	if !strings.HasPrefix(content.Prefix(), "@") && !strings.HasPrefix(content.Prefix(), "<") {
		return value.Value{arg.Word}
	}
	var data value.Value
	for _, entry := range content.Drop(1).Records(",") {
		file, _, _ := entry.Cut(";")
		data = append(data, c.Read(arg.With(file.Replace(`"`, value.Word{})))...)
	}
	return data
}

// curlAlternatives expands curl's own {a,b}.
func curlAlternatives(c *call, name value.Field) []value.Field {
	before, rest, opens := name.Cut("{")
	list, after, closes := rest.Cut("}")
	if _, known := name.Known(); !known || !opens || !closes || c.Has("-g --globoff") {
		return []value.Field{name}
	}
	var names []value.Field
	for _, choice := range list.Records(",") {
		names = append(names, name.With(value.Concat(before, choice, after)))
	}
	return names
}
