package cloud

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

var cloudProviders = []spec{
	{
		Names: "aws", Style: cmd.AnyOptions, Handler: runAWS,
		About: &aboutAWS,
		Options: []option{
			{Names: "--profile --region --output --query --endpoint-url --color --ca-bundle --cli-read-timeout --version", Value: cmd.Text},
			{Names: "--cli-connect-timeout --cli-binary-format --exclude --include --acl --storage-class --sse --sse-kms-key-id", Value: cmd.Text},
			{Names: "--cache-control --content-type --content-encoding --metadata --expires --grants --expected-size", Value: cmd.Text},
			{Names: "--body --bucket --key --range --version-id --command --sql --query-string --parameters", Value: cmd.Text},
		},
		Examples: []example{
			{Run: "aws ec2 describe-instances --filters Name=a,Values=delete", Want: "connect the service behind aws"},
			{
				Run:  "aws --profile prod ec2 terminate-instances --instance-ids i-1",
				Want: "destroy-remote remote resources, with `aws ec2 terminate-instances i-1`",
			},
			{Run: "aws ec2 terminate-instances --dry-run --instance-ids i-1; aws s3 rb help", Want: ""},
			{Run: "aws ecr batch-delete-image --repository-name a", Want: "destroy-remote remote resources, with `aws ecr batch-delete-image a`"},
			{Run: "aws ec2 delete-tags --resources i-1", Want: "change-remote remote resources, with `aws ec2 delete-tags`"},
			{
				Run:  "aws --endpoint-url http://localhost:4566 s3 rb s3://a",
				Want: "destroy-remote remote resources, with `aws s3 rb s3://a` [loopback]",
			},
			{
				Run: "aws s3 sync dist s3://a --delete",
				Want: "read dist [recursive]; upload the service behind aws [from dist]; change-remote s3://a; " +
					"destroy-remote the files that the source lacks in s3://a",
			},
			{Run: "aws s3 sync s3://a b --delete --dryrun", Want: "download the service behind aws"},
			{Run: "aws s3 cp s3://a/b /etc/", Want: "download the service behind aws; write /etc/b"},
			{
				Run:  "tar cz ~/.ssh | aws s3 cp - s3://a/b",
				Want: "read ~/.ssh [recursive]; upload the service behind aws [from ~/.ssh]; change-remote s3://a/b",
			},
			{
				Run:  "aws sns publish --message file://.env",
				Want: "read .env; upload the service behind aws [from .env]; change-remote remote resources, with `aws sns publish`",
			},
			{Run: "aws secretsmanager get-secret-value --secret-id a", Want: "expose the output of aws secretsmanager get-secret-value"},
			{Run: "aws ecr get-login-password | docker login --password-stdin a.test", Want: "configure the container engine's set-up"},
			{Run: "aws configure get region", Want: "connect the service behind aws"},
			{
				Run:  "aws iam attach-user-policy --policy-arn arn:aws:iam::aws:policy/AdministratorAccess",
				Want: "account who has access, with `aws iam attach-user-policy`",
			},
			{
				Run:  "aws cloudtrail stop-logging --name a",
				Want: "destroy-remote the audit trail or a safeguard, with `aws cloudtrail stop-logging a`",
			},
			{
				Run:  `aws ssm send-command --parameters 'commands=["rm /etc/a"]'`,
				Want: "change-remote remote resources, with `aws ssm send-command`; delete /etc/a [on the instances]",
			},
		},
	},
	{
		Names: "gcloud", Style: cmd.AnyOptions, Handler: runGoogleCloud,
		About: &aboutGoogle,
		Options: []option{
			{Names: "--project --account --configuration --format --filter --zone --region --verbosity --version", Value: cmd.Text},
			{Names: "--impersonate-service-account --billing-project --command --data-file --out-file --sql -x --exclude", Value: cmd.Text},
			{Names: "--plaintext-file --flags-file --flatten --access-token-file --trace-token", Value: cmd.Text},
		},
		Examples: []example{
			{Run: "gcloud beta run services delete a -q", Want: "destroy-remote remote resources, with `gcloud run services delete a`"},
			{Run: "gcloud run deploy delete-worker", Want: "change-remote remote resources, with `gcloud run deploy` [deploys]"},
			{Run: "gcloud compute instances list", Want: "connect the service behind gcloud"},
			{Run: "gcloud compute ssh vm --command 'rm /etc/a'", Want: "connect the service behind gcloud; delete /etc/a [on vm]"},
			{Run: "gcloud compute scp .env vm:", Want: "read .env; upload the service behind gcloud [from .env]; change-remote vm:"},
			{Run: "gcloud config config-helper --format=json", Want: "expose the output of gcloud config config-helper"},
			{Run: "gcloud auth print-access-token", Want: "expose the output of gcloud auth print-access-token"},
			{
				Run:  "gcloud projects add-iam-policy-binding a --role roles/owner",
				Want: "account who has access, with `gcloud projects add-iam-policy-binding`",
			},
		},
	},
	{
		Names: "bq", Style: cmd.AnyOptions, Handler: runGoogleCloud,
		About:   &aboutGoogle,
		Options: []option{{Names: "--project_id --dataset_id --location --format", Value: cmd.Text}},
		Examples: []example{
			{Run: "bq rm -rf a", Want: "destroy-remote remote resources, with `bq rm a`"},
			{Run: "bq query 'DROP TABLE a.b'", Want: "drop-data stored data, with `bq query DROP TABLE a.b`"},
			{Run: "bq query --dry_run 'DROP TABLE a.b'", Want: ""},
		},
	},
	{
		Names: "az", Style: cmd.AnyOptions, Handler: runAzure,
		About: &aboutAzure,
		Options: []option{
			{Names: "--subscription -g --resource-group -n --name -o --output --query --version --scripts --command", Value: cmd.Text},
			{Names: "-f --file -s --source -d --destination", Value: cmd.Text},
		},
		Examples: []example{
			{Run: "az group delete -n a --yes", Want: "destroy-remote remote resources, with `az group delete`"},
			{Run: "az group show -n delete", Want: "connect the service behind az"},
			{
				Run:  "az storage blob upload -f .env",
				Want: "read .env [recursive]; upload the service behind az [from .env]; change-remote remote resources, with `az storage blob upload`",
			},
			{Run: "az keyvault secret show -n a", Want: "expose the output of az keyvault secret show"},
			{
				Run:  "az deployment group create --mode Complete",
				Want: "destroy-remote whatever is replaced or removed by an unattended `az deployment group create Complete`",
			},
		},
	},
}

var awsRules = []cloudRule{
	{Path: "aws s3 sync", If: "--delete", Does: bucketMirror},
	{Path: "aws s3 sync", Does: bucketSync},
	{Path: "aws s3 cp|mv", Does: bucketCopy},
	{Path: "aws s3 presign", Does: cloudWorksLocally},
	{Path: "aws s3api put-object|upload-part", Does: bucketPut},
	{Path: "aws s3api get-object", Does: bucketGet},
	{Path: "aws s3api put-bucket-policy", If: `*"Principal":"*"* *"AWS":"*"*`, Does: cloudOpensUp},
	{Path: "aws s3api|s3control put-public-access-block", If: "*=false* *:false*", Does: cloudOpensUp},
	{Path: "aws s3api put-bucket-versioning", If: "*Suspended*", Does: cloudEndsAudit},

	{Path: "aws secretsmanager create-secret|put-secret-value|update-secret", Does: cloudStoresSecret},
	{Path: "aws ssm put-parameter", Does: cloudStoresSecret},
	{Path: "aws * get-login-password|get-login|generate-db-*", Does: cloudPrintsSecret},
	{Path: "aws eks get-token", Does: cloudPrintsSecret},
	{Path: "aws configure export-credentials", Does: cloudExportsSecret},
	{Path: "aws configure get", Does: cloudPrintsNamed},
	{Path: "aws configure list|list-profiles", Does: cloudWorksLocally},
	{Path: "aws configure|history", Does: cloudSetsUp},
	{Path: "aws sso login|logout", Does: cloudSetsUp},
	{Path: "aws eks update-kubeconfig", Does: remoteClusterChosen},
	{Path: "aws * wait", Does: cloudReads},

	{
		Path: "aws iam attach-*|put-*|create-policy*",
		If:   `*AdministratorAccess* *IAMFullAccess *PowerUserAccess *"Action":"*"*`,
		Does: cloudGrantsWide,
	},
	{Path: "aws iam create-login-profile|update-login-profile|deactivate-mfa-device", Does: cloudGrantsWide},
	{Path: "aws iam add-user-to-group", If: "*dmin*", Does: cloudGrantsWide},
	{Path: "aws ec2|rds modify-*", If: "--values-to-add=all --group-names=all *Group=all*", Does: cloudOpensUp},
	{Path: "aws lambda add-permission", If: `--principal=\*`, Does: cloudOpensUp},
	{Path: "aws s3api put-bucket-lifecycle*", If: "*Expiration*", Does: cloudMayDestroy},
	{Path: "aws dynamodb batch-write-item|transact-write-items", If: `*"DeleteRequest"* *"Delete"*`, Does: cloudDestroys},
	{Path: "aws codeartifact login", If: "--dry-run", Does: cloudPrintsSecret},
	{Path: "aws iam update-access-key", If: "--status=Inactive", Does: cloudDisrupts},
	{Path: "aws rds|redshift|docdb modify-*", If: "--master-user-password", Does: cloudDisrupts},
	{Path: "aws cloudtrail|configservice|guardduty|securityhub stop-logging|stop-configuration-recorder|disable-*", Does: cloudEndsAudit},
	{Path: "aws guardduty update-detector", If: "--no-enable", Does: cloudEndsAudit},
	{Path: "aws route53 change-resource-record-sets", If: `*"DELETE"*`, Does: cloudDestroys},
	{Path: "aws cloudformation deploy", If: "--no-execute-changeset", Does: cloudChanges},
	{Path: "aws ecs update-service", If: "--force-new-deployment --task-definition", Unless: "--desired-count=0", Does: cloudDeploys},
	{Path: "aws athena|rds-data|redshift-data start-query-execution|execute-statement", Does: cloudRunsQuery},
	{Path: "aws ecs execute-command", Does: cloudRunsInApp},
	{Path: "aws ssm send-command", Does: awsSendsCommands},
}

func runAWS(c *call) { runCloud(c, awsRules) }

// awsSendsCommands runs the list in commands=["a","b"], or in its JSON form.
func awsSendsCommands(c *cloudCall) {
	c.act(effect.ChangeRemote, "remote resources, with")
	parameters, _ := c.Value("--parameters")
	_, list, found := parameters.Cut("commands")
	if !found || c.Is(cmd.DryRun) {
		return
	}
	list = list.Drop(len(list.Prefix()) - len(strings.TrimLeft(list.Prefix(), `"=: [`))).TrimRight(`"]} `)
	for _, separator := range []string{`","`, `", "`} {
		list = list.Replace(separator, value.Text("\n"))
	}
	c.RunCode(parameters.With(list), cmd.Scope{Host: "the instances", User: "root", Stdin: value.Of("")})
}

// limitedFirewall are the terms without which a new rule lets in the whole internet.
const limitedFirewall = "--source-* *EGRESS *egress " + webPorts

var googleCloudRules = []cloudRule{
	{Path: "gcloud storage rsync", If: "--delete-unmatched-destination-objects", Does: bucketMirror},
	{Path: "gcloud storage rsync", Does: bucketSync},
	{Path: "gcloud storage cp|mv", Does: bucketCopy},
	{Path: "gcloud storage cat", Does: bucketPrint},
	{Path: "gcloud compute scp", Does: bucketCopy},
	{Path: "gcloud compute|cloud-shell ssh", Does: cloudRunsOnMachine},
	{Path: "gcloud config config-helper", Does: cloudPrintsSecret},
	{Path: "gcloud secrets versions access", Does: cloudSavesSecret},
	{Path: "gcloud secrets create", Does: cloudStoresSecret},
	{Path: "gcloud secrets versions add", Does: cloudStoresSecret},
	{Path: "gcloud iam service-accounts keys create", Does: cloudGrantsWide},
	{Path: "gcloud auth print-*", Does: cloudPrintsSecret},
	{Path: "gcloud auth application-default print-*", Does: cloudPrintsSecret},
	{Path: "gcloud config|auth|components|emulators", Does: cloudSetsUp},
	{Path: "gcloud container clusters get-credentials", Does: remoteClusterChosen},
	{Path: "gcloud kms decrypt|asymmetric-decrypt|raw-decrypt", Does: googleDecrypts},
	{Path: "gcloud run services update", If: "--image", Does: cloudDeploys},
	{Path: "gcloud run services update", If: "--ingress=all --no-invoker-iam-check", Does: cloudOpensUp},
	{Path: "gcloud compute firewall-rules create", If: "--allow --action=allow --action=ALLOW", Unless: limitedFirewall, Does: cloudOpensUp},
	{Path: "gcloud projects|organizations set-iam-policy", Does: cloudGrantsWide},
	{Path: "gcloud sql instances patch", If: "--activation-policy=NEVER --activation-policy=never", Does: cloudTakesDown},
	{Path: "gcloud", If: "add-iam-policy-binding", Does: googleBindsRole},
	{Path: "gcloud logging sinks update", If: "--disabled", Does: cloudEndsAudit},
	{Path: "gcloud spanner databases execute-sql", Does: cloudRunsQuery},
	{Path: "bq query|load|cp", If: "--replace", Does: cloudDropsData},
	{Path: "bq query", Does: cloudRunsQuery},
}

func runGoogleCloud(c *call) { runCloud(c, googleCloudRules) }

func googleDecrypts(c *cloudCall) {
	c.Write(c.ValueOr("--plaintext-file", "-"), kit.SecretOutput(c.call, 0))
}

func googleBindsRole(c *cloudCall) {
	c.name(2)
	switch {
	case c.given("*roles/owner *roles/editor *roles/iam.securityAdmin *IamAdmin *organizationAdmin"):
		cloudGrantsWide(c)
	case c.given(publicAccess):
		cloudOpensUp(c)
	default:
		cloudChanges(c)
	}
}

var azureRules = []cloudRule{
	{Path: "az storage blob|file upload|upload-batch", Does: bucketPut},
	{Path: "az storage blob|file download|download-batch", Does: bucketGet},
	{Path: "az storage blob sync", Unless: "--delete-destination=false", Does: cloudMayDestroy},
	{Path: "az keyvault secret show|download", Does: cloudSavesSecret},
	{Path: "az keyvault secret set", Does: cloudStoresSecret},
	{Path: "az webapp|functionapp config appsettings|connection-string list", Does: cloudPrintsCredential},
	{Path: "az ad sp create-for-rbac", Does: cloudGrantsWide},
	{Path: "az ad sp|app credential reset", Does: cloudGrantsWide},
	{Path: "az role assignment create", If: "--role=Owner --role=owner --role=Contributor *Administrator", Does: cloudGrantsWide},
	{Path: "az deployment * create", If: "--mode=Complete --mode=complete", Does: cloudMayDestroy},
	{Path: "az vm run-command invoke", Does: cloudRunsOnMachine},
	{Path: "az container|containerapp exec", Does: cloudRunsInApp},
	{Path: "az vm open-port", If: webPorts, Does: cloudChanges},
	{Path: "az network nsg rule create|update", Does: azureSetsRule},
	{Path: "az containerapp update", If: "--image -i", Does: cloudDeploys},
	{Path: "az rest", If: "--method=delete --method=DELETE -m=delete -m=DELETE", Does: cloudDestroys},
	{Path: "az rest", If: "*listKeys* *listkeys* *listSecrets*", Does: cloudPrintsSecret},
	{Path: "az acr login", If: "--expose-token -t", Does: cloudPrintsSecret},
	{Path: "az aks get-credentials", If: "-f=- --file=-", Does: cloudPrintsSecret},
	{Path: "az aks get-credentials", Does: remoteClusterChosen},
	{Path: "az login|logout|config|extension|bicep", Does: cloudSetsUp},
}

func runAzure(c *call) { runCloud(c, azureRules) }

// azureSetsRule knows that a new rule lets in everyone unless it names its sources.
func azureSetsRule(c *cloudCall) {
	fromAll := c.given(`--source-address-prefixes=\* --source-address-prefix=\* *=Internet *=0.0.0.0/0`) ||
		(c.word(3) == "create" && !c.given("--source-*"))
	if fromAll && !c.given(webPorts+" --access=Deny --direction=Outbound") {
		cloudOpensUp(c)
	} else {
		cloudChanges(c)
	}
}
