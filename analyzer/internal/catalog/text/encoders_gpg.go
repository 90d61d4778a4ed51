package text

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

const (
	gpgSealing    = "-e --encrypt -c --symmetric -s --sign -b --detach-sign --clearsign --clear-sign"
	gpgKeyQueries = "-k --list-keys --list-public-keys -K --list-secret-keys --list-sigs --check-sigs --fingerprint --export " +
		"--export-ownertrust --export-ssh-key --card-status --edit-key --sign-key --lsign-key --gen-key --generate-key " +
		"--full-gen-key --full-generate-key --quick-gen-key --quick-generate-key --gen-revoke --delete-key --delete-keys"
	gpgChecks          = "--verify --import --import-ownertrust --show-keys --list-packets"
	gpgSecretExports   = "--export-secret-keys --export-secret-key --export-secret-subkeys"
	gpgSecretDeletions = "--delete-secret-keys --delete-secret-key --delete-secret-and-public-key"
	gpgFetches         = "--recv-keys --recv-key --recv --receive-keys --refresh-keys --search-keys --locate-keys"
)

func runGpg(c *call) {
	c.ApplyOptions()
	keyserver := c.ValueOr("--keyserver", "keys.openpgp.org")
	switch {
	case c.Has(gpgSecretExports):
		kit.WriteOrPrint(c, "-o --output", c.Derive(c.Read(gpgHome(c)), 0))
	case c.Has(gpgSecretDeletions):
		home := gpgHome(c)
		c.Touch(effect.Delete, home.With(home.Under(value.Text("private-keys-v1.d")).Under(value.AnyName(c.Span))))
	case c.Has(gpgFetches):
		c.Contact(effect.Download, keyserver, nil)
	case c.Has("--send-keys --send-key"):
		c.Contact(effect.ChangeRemote, keyserver, nil)
	case c.Has(gpgKeyQueries):
		kit.WriteOrPrint(c, "-o --output", c.Produce(0))
	case c.Has(gpgChecks) || c.Name == "gpgv":
		kit.FilterInput(c, c.Operands)
		c.PrintUnseen()
	default:
		gpgConvert(c)
	}
}

func gpgHome(c *call) value.Field {
	if home, ok := c.Value("--homedir"); ok {
		return home
	}
	return c.Implied("").With(c.Getenv("HOME")[0].Under(value.Text(".gnupg")))
}

func gpgConvert(c *call) {
	output := c.Derive(kit.FilterInput(c, c.Operands), 0)
	detached := c.Has("-b --detach-sign --detach-sig")
	if detached {
		output = c.Produce(0)
	}
	if len(c.Operands) == 0 || c.Operands[0].Is("-") || c.Has("-o --output") || !c.Has(gpgSealing+" --dearmor") {
		kit.WriteOrPrint(c, "-o --output", output)
		return
	}
	suffix := ".gpg"
	if c.Has("-a --armor --clearsign --clear-sign") {
		suffix = ".asc"
	} else if detached {
		suffix = ".sig"
	}
	source := c.Operands[0]
	sealed := source.With(value.Concat(source.Word, value.Text(suffix)))
	c.Write(sealed, output)
	if !detached {
		c.Prepares(effect.CopyFails, source, sealed)
	}
}
