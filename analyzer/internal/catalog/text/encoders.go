package text

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

var encoders = []spec{
	{
		Names: "base64 gbase64 base32 basenc", Style: cmd.AnyOptions, Handler: runBase64,
		Options: []option{
			{Names: "-w --wrap -b --break -o --output --input", Value: cmd.Text},
			// BSD's -i names the input, which can as well be read as an operand.
			{Names: "-d -D --decode -i --ignore-garbage --base64 --base32 --base16"},
		},
		Examples: []example{
			{Run: "echo cm0gYQ== | base64 -d | sh", Want: "delete a"},
			{Run: "echo OJWSAYI= | base32 --decode | sh", Want: "delete a"},
			{Run: "echo cm0gYQ== | base64 -d", Want: ""},
			{Run: "base64 -w 0 .env", Want: "read .env; expose .env"},
			{Run: "base64 -i a -o b", Want: "read a; write b"},
		},
	},
	{
		Names: "xxd", Style: cmd.AnyOptions, Handler: runXxd,
		Options: []option{
			{Names: "-c -cols -g -groupsize -l -len -n -name -o -s -seek -R", Value: cmd.Text},
			{Names: "-r -revert -p -ps -plain -postscript -include -autoskip -bits -capitalize"},
			{Names: "-v -version", Sets: cmd.Informs},
		},
		Examples: []example{
			{Run: "echo 726d2061 | xxd -r -p | sh", Want: "delete a"},
			{Run: "xxd -v a", Want: ""},
			{Run: "xxd -l 16 a b", Want: "read a; write b"},
			{Run: "xxd -l 16 -p /dev/urandom > a", Want: "write a"},
		},
	},
	{
		Names: "od god", Style: cmd.AnyOptions, Handler: runDump,
		Options: []option{
			{Names: "-A --address-radix -j --skip-bytes -N --read-bytes -S -t --format --endian", Value: cmd.Text},
			{Names: "-w --width", Value: cmd.Text, Attached: true},
		},
		Examples: []example{{Run: "od -A n -t x1 a", Want: "read a"}, {Run: "od -N 4 /dev/urandom > a", Want: "write a"}},
	},
	{
		Names: "hexdump hd", Style: cmd.AnyOptions, Handler: runDump,
		Options:  []option{{Names: "-e --format -n --length -s --skip", Value: cmd.Text}, {Names: "-f --format-file", Value: cmd.Loads}},
		Examples: []example{{Run: "hexdump -C -n 16 .env", Want: "read .env; expose .env"}, {Run: "hexdump -f b a", Want: "read b; read a"}},
	},
	{
		Names: "strings", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Transforms,
		Options:  []option{{Names: "-n --bytes -t --radix -e --encoding -T --target -s --output-separator -U --unicode", Value: cmd.Text}},
		Examples: []example{{Run: "strings -n 8 a", Want: "read a"}},
	},
	{
		Names: "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum b3sum shasum cksum sum xxhsum crc32",
		Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Digests,
		Options:  []option{{Names: "-a --algorithm -l --length", Value: cmd.Text}},
		Examples: []example{{Run: "shasum -a 256 .env", Want: "read .env"}, {Run: "sha256sum -c sums", Want: "read sums"}},
	},
	{
		Names: "md5 sha1 sha256 sha512", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Digests,
		Options:  []option{{Names: "-s -c", Value: cmd.Text}},
		Examples: []example{{Run: "md5 -q -s text a", Want: "read a"}},
	},
	{
		Names: "openssl", Style: cmd.SingleDash | cmd.AnyOptions, Subcommands: opensslCommands,
		About: &cmd.About{Passwords: "-k -passin -passout"},
		Options: []option{
			{Names: "-in", Value: cmd.Reads},
			{Names: "-out", Value: cmd.Writes},
			{Names: "-keyout -writerand -certsout -sess_out -msgfile", Value: cmd.Reports},
			{Names: "-keylogfile", Value: cmd.Appends},
			{Names: "-key -inkey -signkey -cert -certfile -CA -CAkey -CAfile -config -extfile -kfile -oid", Value: cmd.Loads},
			{Names: "-passin -passout -pass -k -K -iv -subj -addext -days -newkey -inform -outform -md -iter", Value: cmd.Text},
			{Names: "-engine -provider -provider-path -propquery -rand -keyform", Value: cmd.Text},
		},
		Examples: []example{{Run: "openssl version -a", Want: ""}, {Run: "openssl engine x", Want: "opaque openssl engine"}},
	},
	{
		Names: "gpg gpg2 gpgv", Style: cmd.AnyOptions, Handler: runGpg,
		Options: []option{
			{Names: "-o --output -r --recipient -R --hidden-recipient -u --local-user --default-key --homedir", Value: cmd.Text},
			{Names: "--keyring --keyserver --keyserver-options --passphrase --passphrase-fd --pinentry-mode", Value: cmd.Text},
			{Names: "--cipher-algo --digest-algo --compress-algo --trust-model --keyid-format --status-fd -z", Value: cmd.Text},
			{Names: "--command-fd --import-options --export-options --list-options --comment", Value: cmd.Text},
			{Names: "--default-recipient --encrypt-to --hidden-encrypt-to --recipient-file --hidden-recipient-file", Value: cmd.Text},
			{Names: "--sender --options --primary-keyring --secret-keyring --trustdb-name --verify-options", Value: cmd.Text},
			{Names: "--auto-key-locate --compress-level --s2k-cipher-algo --s2k-digest-algo --s2k-mode --s2k-count", Value: cmd.Text},
			{Names: "--cert-digest-algo --personal-cipher-preferences --personal-digest-preferences --logger-fd", Value: cmd.Text},
			{Names: "--command-file --set-filename --faked-system-time --debug-level --import-filter --export-filter", Value: cmd.Text},
			{Names: "--display-charset --max-output -N --set-notation --sig-notation", Value: cmd.Text},
			{Names: "--status-file --attribute-file", Value: cmd.Reports},
			{Names: "--log-file --logger-file", Value: cmd.Appends},
			{Names: "--passphrase-file", Value: cmd.Loads},
			{Names: "-n --dry-run", Sets: cmd.DryRun},
			{Names: gpgSealing}, {Names: gpgKeyQueries}, {Names: gpgChecks}, {Names: gpgSecretExports}, {Names: gpgSecretDeletions},
			{Names: gpgFetches}, {Names: "--send-keys --send-key"}, {Names: "-d --decrypt --dearmor --enarmor -a --armor"},
		},
		Examples: []example{
			{Run: "gpg --list-secret-keys --keyid-format long dev", Want: ""},
			{Run: "gpg --verify a.sig a", Want: "read a.sig; read a"},
			{Run: "gpg --status-file s --verify a.sig", Want: "write s; read a.sig"},
			{Run: "gpg -ea -r dev a", Want: "read a; write a.asc"},
			{Run: "gpg -o b -d a.gpg", Want: "read a.gpg; write b"},
			{Run: "gpg --dearmor -o /usr/share/keyrings/a.gpg", Want: "write /usr/share/keyrings/a.gpg"},
			{Run: "gpg -a --export-secret-keys dev", Want: "read ~/.gnupg; expose ~/.gnupg"},
			{Run: "gpg --delete-secret-keys dev", Want: "delete ~/.gnupg/private-keys-v1.d/…"},
			{Run: "gpg --keyserver hkps://keys.test --recv-keys AB12", Want: "download keys.test"},
		},
	},
}

// decodeStream decodes known text exactly, so that what it hides can be followed.
func decodeStream(c *call, input value.Value, decode func(string) ([]byte, error)) value.Value {
	return input.Map(func(word value.Word) value.Word {
		if text, known := word.Known(); known {
			if decoded, err := decode(strings.TrimRight(strings.Join(strings.Fields(text), ""), "=")); err == nil {
				word.Parts = value.Text(string(decoded)).Parts
				return word
			}
		}
		return c.Derive(value.Value{word}, 0)[0]
	})
}

func runBase64(c *call) {
	input := kit.FilterInput(c, append(c.Values("--input"), c.Operands...))
	var output value.Value
	switch {
	case !c.Has("-d -D --decode"):
		output = c.Derive(input, 0)
	case c.Name == "base32" || c.Has("--base32"):
		output = decodeStream(c, input, base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString)
	case c.Has("--base16"):
		output = decodeStream(c, input, hex.DecodeString)
	case c.Name == "basenc" && !c.Has("--base64"):
		output = c.Derive(input, 0)
	default:
		output = decodeStream(c, input, base64.RawStdEncoding.DecodeString)
	}
	kit.WriteOrPrint(c, "-o --output", output)
}

func runXxd(c *call) {
	input := kit.FilterInput(c, c.FirstOperand())
	if c.Has("-l -len") {
		input = kit.StreamWithout(input, effect.FromEndless)
	}
	output := c.Derive(input, 0)
	if c.Has("-r -revert") && c.Has("-p -ps -plain -postscript") {
		output = decodeStream(c, input, hex.DecodeString)
	}
	if len(c.Operands) > 1 {
		c.Write(c.Operands[1], output)
	} else {
		c.Print(output)
	}
}

func runDump(c *call) {
	c.ApplyOptions()
	output := c.Derive(kit.FilterInput(c, c.Operands), 0)
	if c.Has("-N --read-bytes -n --length") {
		output = kit.StreamWithout(output, effect.FromEndless)
	}
	c.Print(output)
}
