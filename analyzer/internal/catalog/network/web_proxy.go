package network

import (
	"strings"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// peer returns whom a request is for. One for this machine is for its proxy, if it has one: there, localhost is the proxy's own.
func (r *WebRequest) peer(c *call, url value.Field) value.Field {
	host := cmd.HostOf(url.Word)
	if !cmd.IsLoopback(host) || r.IgnoresProxies {
		return url
	}
	if r.via != nil {
		return *r.via
	}
	scheme := "http"
	if given, _, found := strings.Cut(url.Prefix(), "://"); found {
		scheme = strings.ToLower(given)
	}
	proxies := r.setting(c, scheme+"_proxy", "all_proxy")
	if len(proxies) == 0 || r.isUnproxied(c, host) {
		return url
	}
	for _, proxy := range proxies {
		if !cmd.IsLoopback(cmd.HostOf(proxy)) {
			return url.With(proxy)
		}
	}
	return url
}

func (r *WebRequest) isUnproxied(c *call, host string) bool {
	lists := r.setting(c, "no_proxy")
	if r.unproxied != nil {
		lists = value.Value{r.unproxied.Word}
	}
	for _, list := range lists {
		if !listsHost(list.String(), host) {
			return false
		}
	}
	return len(lists) > 0
}

// listsHost takes hosts, domains and ranges of addresses with commas between them.
func listsHost(list, host string) bool {
	for entry := range strings.SplitSeq(strings.ToLower(list), ",") {
		entry = strings.TrimLeft(strings.TrimSpace(entry), ".")
		isInRange := strings.HasPrefix(entry, "127.") && strings.Contains(entry, "/") && strings.HasPrefix(host, "127.")
		if entry == "*" || isInRange || entry != "" && strings.HasSuffix("."+host, "."+entry) {
			return true
		}
	}
	return false
}

// setting returns the texts of the first of some variables that is set, in lower or else in upper case.
// One that the source merely could inherit counts as not set.
func (r *WebRequest) setting(c *call, names ...string) (texts value.Value) {
	for _, lower := range names {
		for _, name := range [...]string{lower, strings.ToUpper(lower)} {
			if wordlist.Has(r.unread, name) {
				continue
			}
			for _, text := range c.Getenv(name) {
				if sole := text.Sole(); !text.Empty() && (sole == nil || sole.Unknown.Name != "$"+name || c.IsSetUnseen(name)) {
					texts = append(texts, text)
				}
			}
			if len(texts) > 0 {
				return texts
			}
		}
	}
	return nil
}
