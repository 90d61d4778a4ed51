package text

import (
	"encoding/base64"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

var opensslCommands = []spec{
	{
		Names: "version list help ciphers speed errstr info prime passwd verify", Style: cmd.AnyOptions,
		Examples: []example{{Run: "openssl verify -CAfile ca.pem a.pem", Want: "read ca.pem"}},
	},
	{
		Names: "rand", Style: cmd.AnyOptions | cmd.Infallible, Output: cmd.Name,
		Examples: []example{{Run: "openssl rand -hex 16", Want: ""}, {Run: "openssl rand -out a 16", Want: "write a"}},
	},
	{
		Names: "genrsa genpkey gendsa ecparam dhparam dsaparam req x509 crl ca", Style: cmd.AnyOptions,
		Examples: []example{
			{Run: "openssl req -x509 -newkey rsa:2048 -keyout k.pem -out c.pem", Want: "write k.pem; write c.pem"},
			{Run: "openssl x509 -in c.pem -noout -text", Want: "read c.pem"},
		},
	},
	{
		Names: "ts", Style: cmd.AnyOptions, Options: []option{{Names: "-cert"}},
		Examples: []example{{Run: "openssl ts -query -cert -out a.tsq", Want: "write a.tsq"}},
	},
	{
		Names: "rsa pkey ec dsa pkcs8 pkcs12 pkcs7 asn1parse pkeyutl rsautl smime cms", Style: cmd.AnyOptions, Handler: runOpensslKey,
		Options: []option{{Names: "-pubout -pubin -nokeys -noout -text"}},
		Examples: []example{
			{Run: "openssl rsa -in a.key -noout -text", Want: "read a.key; expose a.key"},
			{Run: "openssl rsa -in a.key -noout -modulus", Want: "read a.key"},
			{Run: "openssl pkey -in a.key -pubout -out a.pub", Want: "read a.key; write a.pub"},
		},
	},
	{
		Names: "dgst md5 sha1 sha256 sha384 sha512", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Digests,
		Options: []option{
			{Names: "-sign -verify -prverify -signature", Value: cmd.Loads},
			{Names: "-hmac -mac -macopt -sigopt -xoflen", Value: cmd.Text}, {Names: "-list", Sets: cmd.Informs},
		},
		Examples: []example{{Run: "openssl dgst -sha256 -hmac k .env", Want: "read .env"}},
	},
	{
		Names: "enc base64 aes-128-cbc aes-192-cbc aes-256-cbc aes-256-ecb aes128 aes256 des3", Style: cmd.AnyOptions,
		Options: []option{{Names: "-d -a -base64"}, {Names: "-list -ciphers", Sets: cmd.Informs}},
		Handler: runOpensslEnc,
		Examples: []example{
			{Run: "echo cm0gYQ== | openssl base64 -d | sh", Want: "delete a"},
			{Run: "openssl enc -aes-256-cbc -in a -out a.enc -k x", Want: "read a; write a.enc"},
		},
	},
	{
		Names: "s_client", Style: cmd.AnyOptions, Handler: runOpensslClient,
		Options: []option{{Names: "-connect -host -port -servername -starttls -alpn -cipher -verify -proxy -CApath", Value: cmd.Text}},
		Examples: []example{
			{Run: "openssl s_client -connect a.test:443 </dev/null", Want: "connect a.test"},
			{Run: "openssl s_client -connect a.test:443 < .env", Want: "read .env; upload a.test [from .env]"},
		},
	},
	{
		Names: "s_server", Style: cmd.AnyOptions,
		Options: []option{{Names: "-WWW -HTTP"}},
		Does: []act{
			{Kind: effect.Listen, What: "a TLS port", Unless: "-WWW -HTTP"},
			{Kind: effect.Listen, What: "a TLS port", Traits: effect.Public, If: "-WWW -HTTP"},
		},
		Examples: []example{{Run: "openssl s_server -accept 4433 -WWW", Want: "listen a TLS port [public]"}},
	},
}

func opensslInput(c *call) value.Value {
	for _, given := range c.Options {
		if given.HasValue && given.Option.Value == cmd.Loads {
			c.Read(given.Value)
		}
	}
	return kit.FilterInput(c, c.Values("-in"))
}

func runOpensslKey(c *call) {
	output := c.Derive(opensslInput(c), 0)
	if c.Has("-noout") && !c.Has("-text") || c.Has("-pubout -pubin -nokeys") {
		output = kit.StreamWithout(output, effect.FromSecret)
	}
	kit.WriteOrPrint(c, "-out", output)
}

func runOpensslEnc(c *call) {
	input := opensslInput(c)
	output := c.Derive(input, 0)
	if c.Has("-d") && (c.Name == "openssl base64" || c.Has("-a -base64")) && !c.Has("-k -K -kfile -pass") {
		output = decodeStream(c, input, base64.RawStdEncoding.DecodeString)
	}
	kit.WriteOrPrint(c, "-out", output)
}

func runOpensslClient(c *call) {
	address, ok := c.Value("-connect -host")
	if !ok {
		address = c.Implied("localhost")
		if len(c.Operands) > 0 {
			address = c.Operands[len(c.Operands)-1]
		}
	}
	c.Contact(effect.Connect, address, c.Stdin())
	c.Print(c.Fetched(address))
}
