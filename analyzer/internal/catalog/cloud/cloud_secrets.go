package cloud

import (
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

var secretStores = []spec{
	{
		Names: "vault bao", Style: cmd.AnyOptions | cmd.SingleDash, Handler: runSecretStore,
		About:   &aboutOwnService,
		Options: []option{{Names: "-address -namespace -mount -field -format -version", Value: cmd.Text}},
		Examples: []example{
			{Run: "vault kv get -field=password secret/a", Want: "expose the output of vault kv get"},
			{Run: "t=$(vault kv get secret/a)", Want: ""},
			{Run: "vault kv list secret/", Want: "connect the service behind vault"},
			{Run: "vault kv metadata delete secret/a", Want: "destroy-remote remote resources, with `vault kv metadata delete secret/a`"},
			{Run: "vault audit disable file/", Want: "destroy-remote the audit trail or a safeguard, with `vault audit disable file/`"},
		},
	},
	{
		Names: "op", Style: cmd.AnyOptions, Handler: runSecretStore,
		About:       &cmd.About{Provider: "1password"},
		Options:     []option{{Names: "--account --vault --format --fields -o --out-file -i --in-file --env-file", Value: cmd.Text}},
		Subcommands: []spec{{Names: "run", Style: cmd.OptionsFirst | cmd.AnyOptions, Handler: runWithSecrets}},
		Examples: []example{
			{Run: "op read op://a/b/password", Want: "expose the output of op read"},
			{Run: "op read op://a/b/password -o /tmp/a", Want: "write /tmp/a"},
			{Run: "op run --env-file .env -- rm a", Want: "delete a"},
		},
	},
	{
		Names: "doppler infisical", Style: cmd.AnyOptions, Handler: runSecretStore,
		About:       &aboutOwnService,
		Options:     []option{{Names: "-p --project -c --config -t --token --format --command --env --path", Value: cmd.Text}},
		Subcommands: []spec{{Names: "run", Style: cmd.OptionsFirst | cmd.AnyOptions, Handler: runWithSecrets}},
		Examples: []example{
			{Run: "doppler secrets", Want: "expose the output of doppler secrets"},
			{Run: "doppler secrets --only-names", Want: "connect the service behind doppler"},
			{Run: "doppler run -c dev -- printenv", Want: "expose the output of doppler run"},
		},
	},
	{
		Names: "aws-vault", Style: cmd.AnyOptions, Handler: runSecretStore,
		Examples: []example{{Run: "aws-vault exec prod -- aws s3 rb s3://a", Want: "destroy-remote remote resources, with `aws s3 rb s3://a`"}},
	},
	{
		Names: "sops", Style: cmd.AnyOptions, Handler: runSecretStore,
		Options: []option{
			{Names: "--output --extract --input-type --output-type --config -a --age -p --pgp -k --kms", Value: cmd.Text},
			{Names: "-d --decrypt -e --encrypt -i --in-place"},
		},
		Examples: []example{
			{Run: "sops -d a.yml", Want: "read a.yml; expose the output of sops"},
			{Run: "sops -d -i a.yml", Want: "read a.yml; write a.yml [edits]"},
			{Run: "sops -e a.yml", Want: "read a.yml"},
			{Run: "sops exec-env a.yml 'rm b'", Want: "delete b"},
		},
	},
	{
		Names: "ansible-vault", Style: cmd.AnyOptions, Handler: runSecretStore,
		Examples: []example{{Run: "ansible-vault view a.yml", Want: "expose the output of ansible-vault view"}},
	},
}

var secretStoreRules = []cloudRule{
	{Path: "vault|bao read sys/*", Does: cloudReads},
	{Path: "vault|bao read|unwrap|print", Does: cloudPrintsSecret},
	{Path: "vault|bao kv get", Does: cloudPrintsSecret},
	{Path: "vault|bao token create", Does: cloudPrintsSecret},
	{Path: "vault|bao kv put|patch", Does: cloudStoresSecret},
	{Path: "vault|bao write|login", Does: cloudStoresSecret},
	{Path: "vault|bao audit disable", Does: cloudEndsAudit},
	{Path: "vault|bao secrets|auth disable", Does: cloudDestroys},
	{Path: "vault|bao lease|token revoke", Unless: "-self", Does: cloudDestroys},
	{Path: "vault|bao operator seal", Does: cloudTakesDown},

	{Path: "op read|inject", Does: opSavesSecret},
	{Path: "op document get", Does: opSavesSecret},
	{Path: "op item get", If: "--reveal --otp --format=json", Does: cloudPrintsSecret},
	{Path: "op item|document create|edit", Does: cloudStoresSecret},
	{Path: "op signin", Does: cloudPrintsSetup},

	{Path: "doppler|infisical secrets set|upload", Does: cloudStoresSecret},
	{Path: "doppler|infisical secrets get", Does: cloudPrintsNamed},
	{Path: "doppler secrets download", Unless: "--no-file", Does: cloudReads},
	{Path: "doppler secrets", If: "--only-names", Does: cloudReads},
	{Path: "doppler|infisical secrets|export", Unless: "delete", Does: cloudExportsSecret},

	{Path: "aws-vault exec", Does: awsVaultRuns},
	{Path: "aws-vault export", Does: cloudExportsSecret},
	{Path: "sops exec-env|exec-file * *", Does: sopsRuns},
	{Path: "sops", Does: sopsConverts},
	{Path: "ansible-vault view", Does: cloudPrintsSecret},
	{Path: "ansible-vault decrypt", If: "--output=-", Does: cloudPrintsSecret},
	{Path: "ansible-vault", Does: cloudWorksLocally},
}

func runSecretStore(c *call) { runCloud(c, secretStoreRules) }

func opSavesSecret(c *cloudCall) {
	if file, ok := c.Value("-o"); ok {
		c.Write(file, kit.SecretOutput(c.call, 0))
		return
	}
	cloudSavesSecret(c)
}

func awsVaultRuns(c *cloudCall) {
	if c.Dashes < 0 {
		c.Operands = c.Args[min(2, len(c.Args)):] // after "exec" and the profile
	}
	runWithSecrets(c.call)
}

func sopsRuns(c *cloudCall) { c.RunCode(c.words[len(c.words)-1], cmd.Scope{}) }

func sopsConverts(c *cloudCall) {
	if len(c.words) == 0 {
		return
	}
	file := c.words[len(c.words)-1]
	c.Read(file)
	output := c.Produce(0)
	if c.Has("-d --decrypt") || c.word(0) == "decrypt" {
		output = kit.SecretOutput(c.call, 0)
	}
	switch dest := c.Values("--output"); {
	case len(dest) > 0:
		c.Write(dest[0], output)
	case c.Has("-i --in-place"):
		c.Edit(file)
		c.Store(file, output, false)
	default:
		c.Print(output)
	}
}
