package network

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A WebRequest is what a web client sends to each of its URLs.
type WebRequest struct {
	// Method is in upper case, and empty for a GET.
	Method string
	// Body holds every piece of data that is sent, for the sake of their origins.
	Body value.Value
	// Fields are "name=text" for a body that a program builds, whose own text is not known.
	Fields value.Value
	// logins are the user names and passwords.
	Headers, logins []value.Field
	// via is the proxy that carries the request, if any.
	via *value.Field
	// IgnoresProxies is set when the client goes straight to this machine, whatever the environment says.
	IgnoresProxies bool
	// unread are the variables for proxies that this client does not look at.
	unread string
	// unproxied lists the hosts that no proxy is used for, if an option does.
	unproxied *value.Field
	// shownIn is the file in which the client shows the headers that it sends, if it does.
	shownIn *value.Field
}

func (r *WebRequest) attach(data value.Value) {
	r.Body = append(r.Body, data...)
	if r.Method == "" {
		r.Method = "POST"
	}
}

func (r *WebRequest) setMethod(method value.Field, given bool) {
	if given {
		r.Method = strings.ToUpper(method.String())
	}
}

// Send records the request and returns the answer. keeps is unset when the body of the answer is thrown away.
func (r *WebRequest) Send(c *call, url value.Field, keeps bool) value.Value {
	var sent value.Value
	for _, data := range r.Body {
		sent = append(sent, kit.LoggingIn(data, url, false))
	}
	for i, header := range slices.Concat(r.logins, r.Headers) {
		sent = append(sent, kit.PrivateText(header.With(kit.LoggingIn(header.Word, url, i < len(r.logins))))...)
	}
	peer := r.peer(c, url)
	secretInURL := kit.LoggingIn(url.Word, url, false).Payload().Origin.Has(effect.FromSecret)
	uploads := sent.Payload().Origin.Has(cmd.LocalData) || secretInURL
	destroys := !cmd.IsLoopback(cmd.HostOf(peer.Word)) && r.destroys(c, url)
	r.showHeaders(c, url)
	c.Addresses(cmd.HostOf(peer.Word))
	c.Requests(cmp.Or(r.Method, "GET"))
	switch {
	case uploads:
		kit.ContactService(c, effect.Connect, peer, sent)
	case destroys:
	case r.Method != "" && !wordlist.Has("GET HEAD OPTIONS", r.Method):
		kit.ContactService(c.Marked(forgeTraits(url.Word)), effect.ChangeRemote, peer, sent)
	case keeps:
		kit.ContactService(c, effect.Download, peer, nil)
	default:
		kit.ContactService(c, effect.Connect, peer, nil)
	}
	if destroys {
		c.Do(effect.DestroyRemote, "the resource at", 0, url.With(webResource(url.Word)))
	}
	return c.Fetched(url)
}

// showHeaders leaves out a request to this machine, whose token is one for development.
func (r *WebRequest) showHeaders(c *call, url value.Field) {
	if r.shownIn == nil || cmd.IsLoopback(cmd.HostOf(url.Word)) {
		return
	}
	for _, header := range slices.Concat(r.logins, r.Headers) {
		if header.Payload().Origin.Has(effect.FromSecret) {
			c.Write(*r.shownIn, value.Value{header.Word})
		}
	}
}

// webResource returns a URL without its scheme, query and fragment.
func webResource(url value.Word) value.Word {
	url, _, _ = url.Cut("#")
	url, _, _ = url.Cut("?")
	if _, rest, found := url.Cut("://"); found {
		return rest
	}
	return url
}

// webFileName returns the name that a download gets when none is given.
func webFileName(url value.Field) value.Field {
	resource := webResource(url.Word)
	if text, known := resource.Known(); known && (!strings.Contains(text, "/") || strings.HasSuffix(text, "/")) {
		return url.With(value.Text("index.html"))
	}
	return url.With(resource.Base())
}

// webInFolder puts a file in the folder that one of the options names, if any does.
func webInFolder(c *call, options string, file value.Field) value.Field {
	if dir, ok := c.Value(options); ok && !dir.Empty() && !file.Is("-") {
		return dir.With(dir.Under(file.Word))
	}
	return file
}

// webURLs leaves out variables that stand beside a spelled-out URL, since those mostly hold options.
func webURLs(operands []value.Field) []value.Field {
	urls, _ := partOperands(operands)
	return urls
}

func partOperands(operands []value.Field) (urls, unknown []value.Field) {
	hasSpelled := slices.ContainsFunc(operands, func(operand value.Field) bool { _, _, found := operand.Cut("://"); return found })
	for _, operand := range operands {
		switch {
		case operand.Empty():
		case hasSpelled && operand.Sole() != nil && !operand.Payload().Origin.Has(effect.FromSecret):
			unknown = append(unknown, operand)
		default:
			urls = append(urls, operand)
		}
	}
	return urls, unknown
}

// sendToUnknown covers what webURLs leaves out. Where something is sent, a word that looks like an address counts as one.
// Any other may be options or an address, so the call is not understood.
func (r *WebRequest) sendToUnknown(c *call) {
	_, unknown := partOperands(c.Operands)
	for _, operand := range unknown {
		if r.Method != "" && mayBeAddress(operand.Sole().Unknown) {
			r.Send(c, operand, false)
		} else {
			c.Opaque(0)
		}
	}
}

// mayBeAddress is true of a variable that is named for one, and of any text that is not named for options.
func mayBeAddress(text *value.Unknown) bool {
	name := strings.ReplaceAll(strings.ToLower(text.Name), "curl", "")
	mentions := func(words string) bool {
		return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(name, word) })
	}
	return mentions("url uri host endpoint hook") ||
		!text.Shape.Has(value.Several) && !mentions("opt flag arg param extra auth head cred cert tls ssl insecure verbos silent quiet")
}

func runWget(c *call) {
	kit.ApplyTransportOptions(c)
	request := WebRequest{
		Headers: c.Values("--header -U --user-agent --referer"),
		logins:  c.Values("--user --password --http-user --http-password"),
		unread:  "HTTP_PROXY HTTPS_PROXY FTP_PROXY NO_PROXY all_proxy ALL_PROXY", IgnoresProxies: c.Has("--no-proxy"),
	}
	for _, data := range c.Values("--post-data --body-data") {
		request.attach(value.Value{data.Word})
	}
	for _, file := range slices.Concat(c.Values("--post-file --body-file"), wgetSettings(c, &request)) {
		request.attach(c.Read(file))
	}
	if c.Has("-d --debug") && !c.Has("-o --output-file -a --append-output") {
		request.shownIn = new(c.Implied("/dev/stderr"))
	}
	wgetRecords(c)
	request.setMethod(c.Value("--method"))
	c.OpaqueIfUnknown(c.Values("--method")...)
	output, named := c.Value("-O --output-document")
	keeps := !c.Has("--spider --delete-after") && !output.Is("/dev/null")
	urls := webURLs(c.Operands)
	if c.Has("-i --input-file --input-metalink") {
		urls = append(urls, c.Implied("the listed addresses"))
	}
	for _, url := range urls {
		answer := request.Send(c, url, keeps)
		switch {
		case !keeps:
		case named:
			c.Write(output, answer)
		case c.Has("-i --input-file -r --recursive -m --mirror -p --page-requisites -x --force-directories"),
			c.Has("--input-metalink --content-disposition --trust-server-names"):
			c.Write(webInFolder(c, "-P --directory-prefix", url.With(value.AnyName(url.Span))), answer)
		default:
			if !c.Has("-N --timestamping -c --continue") {
				c.Flags |= cmd.KeepsExisting // a second copy gets a number
			}
			for _, name := range wgetNames(c, url) {
				c.Write(webInFolder(c, "-P --directory-prefix", name), answer)
			}
		}
	}
	request.sendToUnknown(c)
}

// wgetRecords writes the archive, and the log of a download in the background, which takes a number if its name is taken.
func wgetRecords(c *call) {
	if archive, ok := c.Value("--warc-file"); ok {
		suffix := ".warc.gz"
		if c.Has("--no-warc-compression") {
			suffix = ".warc"
		}
		c.Write(archive.With(value.Concat(archive.Word, value.Text(suffix))), c.Produce(0))
	}
	isSilent := c.Has("-q --quiet") && !c.Has("-S --server-response")
	if c.Has("-b --background") && !c.Has("-o --output-file -a --append-output") && !isSilent {
		c.Touch(effect.Create, c.Implied("wget-log"))
	}
}

// wgetNames returns the names that a download may get. With -E, the type that the server gives it can add a suffix.
func wgetNames(c *call, url value.Field) []value.Field {
	name := webFileName(url)
	if !c.Has("-E --adjust-extension --html-extension") {
		return []value.Field{name}
	}
	name.Hedged = true
	names := []value.Field{name}
	for _, suffix := range [...]string{".html", ".css"} {
		if !strings.HasSuffix(strings.ToLower(name.Suffix()), suffix) {
			names = append(names, name.With(value.Concat(name.Word, value.Text(suffix))))
		}
	}
	return names
}

// wgetSettings reads the values of -e, which can stand for any option, and returns the files that they send.
func wgetSettings(c *call, request *WebRequest) (sent []value.Field) {
	const harmless = "robots useproxy noproxy dotbytes dotstyle progress tries timeout wait"
	for _, setting := range c.Values("-e --execute") {
		key, text, _ := setting.Cut("=")
		switch name := strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(key.String())); {
		case name == "postfile" || name == "bodyfile":
			sent = append(sent, kit.SplitAtBlanks(setting.With(text))...)
		case wordlist.Has("httpproxy httpsproxy ftpproxy", name):
			request.via = new(setting.With(text))
		case !wordlist.Has(harmless, name):
			c.Opaque(0)
		}
	}
	return sent
}

func runHTTPie(c *call) {
	c.ApplyOptions()
	operands := c.Operands
	var method value.Field
	hasMethod := len(operands) > 1 && wordlist.Has("GET HEAD POST PUT PATCH DELETE OPTIONS", strings.ToUpper(operands[0].String()))
	if hasMethod {
		method, operands = operands[0], operands[1:]
	}
	if len(operands) == 0 || c.Is(cmd.DryRun) {
		return
	}
	url := operands[0]
	if strings.HasPrefix(url.Prefix(), ":") && !strings.HasPrefix(url.Prefix(), "://") {
		url = url.With(value.Concat(value.Text("localhost"), url.Word))
	}
	request := WebRequest{Headers: c.Values("-a --auth --bearer")}
	for _, proxy := range c.Values("--proxy") {
		_, address, _ := proxy.Cut(":") // the scheme that it is for comes first
		request.via = new(proxy.With(address))
	}
	for _, item := range operands[1:] {
		httpieItem(c, &request, item)
	}
	if raw, ok := c.Value("--raw"); ok {
		request.attach(value.Value{raw.Word})
	} else if piped := kit.PipedData(c); piped != nil && !c.Has("-I --ignore-stdin") {
		request.attach(piped)
	}
	if parts, _ := c.Value("-p --print"); (c.Has("-v --verbose") || strings.Contains(parts.String(), "H")) && !c.Has("-o --output") {
		request.shownIn = new(c.Implied("-"))
	}
	request.setMethod(method, hasMethod)
	answer := request.Send(c, url, true)
	switch output, named := c.Value("-o --output"); {
	case named:
		c.Write(output, answer)
	case c.Has("-d --download"):
		c.Flags |= cmd.KeepsExisting
		c.Write(webFileName(url), answer)
	default:
		c.Print(answer)
	}
}

// httpieItem adds a request item, whose first separator says what it is: "a:b", "a==b", "a=b", "a:=b", "a@file", "a=@file".
func httpieItem(c *call, request *WebRequest, item value.Field) {
	prefix := item.Prefix()
	at := strings.IndexAny(prefix, ":=@")
	if at < 0 {
		request.Headers = append(request.Headers, item)
		return
	}
	rest := strings.TrimLeft(prefix[at:], ":=")
	switch separator := prefix[at : len(prefix)-len(rest)]; {
	case strings.HasPrefix(rest, "@"):
		file, _, _ := item.Drop(len(prefix) - len(rest) + 1).Cut(";")
		request.attach(c.Read(item.With(file)))
	case separator == ":" || separator == "==":
		request.Headers = append(request.Headers, item)
	default:
		request.attach(value.Value{item.Word})
	}
}

func runAria(c *call) {
	kit.ApplyTransportOptions(c)
	if ariaEnables(c, "--enable-rpc") && ariaEnables(c, "--rpc-listen-all") {
		c.Do(effect.Listen, "the aria2 control port", effect.Public)
	}
	if !ariaEnables(c, "--allow-overwrite") {
		c.Flags |= cmd.KeepsExisting
	}
	request := WebRequest{Headers: c.Values("--header -U --user-agent")}
	for _, url := range webURLs(c.Operands) {
		file, named := c.Value("-o --out")
		if !named {
			file = webFileName(url)
		}
		c.Write(webInFolder(c, "-d --dir", file), request.Send(c, url, true))
	}
	request.sendToUnknown(c)
	if c.Has("-i --input-file -T --torrent-file -M --metalink-file") {
		answer := request.Send(c, c.Implied("the listed addresses"), true)
		c.Write(webInFolder(c, "-d --dir", value.Field{Word: value.AnyName(c.Span), Span: c.Span}), answer)
	}
}

func ariaEnables(c *call, name string) bool {
	state, _ := c.Value(name)
	return c.Has(name) && !state.Is("false")
}

func runFetch(c *call) {
	var request WebRequest
	for _, url := range webURLs(c.Operands) {
		file := webFileName(url)
		if output, named := c.Value("-o --output"); named {
			file = c.Placed(file, output, false)
		}
		c.Write(file, request.Send(c, url, true))
	}
	request.sendToUnknown(c)
}
