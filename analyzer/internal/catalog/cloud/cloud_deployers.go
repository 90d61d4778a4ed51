package cloud

import (
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// deployers are the tools of which only the subcommands are known that reach a live service. The rest stay opaque.
var deployers = []spec{
	{
		Names: "kamal cap mina dep dokku azd eb amplify ampx zappa chalice func swa deployctl convex eas modal koyeb render " +
			"shopify mkdocs docusaurus hexo hugo surge gh-pages ghp-import",
		Style: cmd.AnyOptions, About: &aboutOwnService, Handler: runDeployer,
		Options: []option{{Names: "-m --message --profile --region", Value: cmd.Text}},
		Examples: []example{
			{Run: "kamal deploy", Want: "change-remote remote resources, with `kamal deploy` [deploys]"},
			{Run: "cap production deploy", Want: "change-remote remote resources, with `cap production deploy` [deploys]"},
			{Run: "cap production deploy --dry-run; kamal deploy --help", Want: ""},
			{Run: "cap sync ios", Want: "opaque cap sync"},
			{Run: "mkdocs build", Want: "opaque mkdocs build"},
			{Run: "gh-pages -d dist", Want: "change-remote remote resources, with `gh-pages` [deploys]"},
			{Run: "azd down", Want: "destroy-remote remote resources, with `azd down`"},
			{Run: "eb printenv", Want: "expose the output of eb printenv"},
		},
	},
	{
		Names: "skaffold", Style: cmd.AnyOptions, About: &AboutKubernetes, Handler: runDeployer,
		Options: []option{{Names: "-n --namespace --kube-context --kubeconfig -p --profile -f --filename", Value: cmd.Text}},
		Examples: []example{
			{Run: "skaffold run", Want: "change-remote remote resources, with `skaffold run` [deploys]"},
			{Run: "skaffold run --kube-context minikube", Want: "change-remote remote resources, with `skaffold run`"},
		},
	},
}

var deployerRules = []cloudRule{
	{Path: "kamal deploy|redeploy|setup|rollback", Does: cloudDeploys},
	{Path: "kamal app|accessory|proxy stop|reboot|restart|maintenance", Does: cloudDisrupts},
	{Path: "kamal secrets print|fetch|extract", Does: cloudPrintsSecret},
	{Path: "kamal remove", Does: cloudDestroys},
	{Path: "kamal app|accessory|proxy remove", Does: cloudDestroys},
	{Path: "cap|mina|dep * deploy|deploy:rollback|rollback", Unless: "-n --simulate --plan", Does: cloudDeploys},
	{Path: "cap|mina|dep deploy|rollback", Unless: "-n --simulate --plan", Does: cloudDeploys},
	{Path: "dokku ps stop|restart", Does: cloudDisrupts},
	{Path: "dokku ps rebuild", Does: cloudDeploys},
	{Path: "dokku config show|export", Does: cloudPrintsSecret},
	{Path: "azd up|deploy|provision", Unless: "--preview", Does: cloudDeploys},
	{Path: "azd down", Does: cloudDestroys},
	{Path: "azd env get-values", Does: cloudExportsSecret},
	{Path: "azd auth token", Does: cloudPrintsSecret},
	{Path: "eb deploy|create", Does: cloudDeploys},
	{Path: "eb swap", Does: cloudDisrupts},
	{Path: "eb terminate", Does: cloudDestroys},
	{Path: "eb printenv", Does: cloudPrintsSecret},
	{Path: "amplify push|publish", Does: cloudDeploys},
	{Path: "ampx pipeline-deploy", Does: cloudDeploys},
	{Path: "zappa update|rollback", Does: cloudDeploys},
	{Path: "zappa undeploy", Does: cloudDestroys},
	{Path: "func azure functionapp publish", Does: cloudDeploys},
	{Path: "convex import", If: "--replace --replace-all", Does: cloudDropsData},
	{Path: "eas update $", Does: cloudDeploys},
	{Path: "eas update", If: "--auto -m --message", Does: cloudDeploys},
	{Path: "eas update prod*|main|preview|staging $", If: "--branch --channel", Does: cloudDeploys},
	{Path: "eas submit", Does: cloudDeploys},
	{Path: "modal app stop", Does: cloudDisrupts},
	{Path: "koyeb service|services redeploy", Does: cloudDeploys},
	{Path: "koyeb app|apps|service|services pause", Does: cloudDisrupts},
	{Path: "render deploys create", Does: cloudDeploys},
	{Path: "render restart", Does: cloudDisrupts},
	{Path: "shopify app|hydrogen deploy|release", Does: cloudDeploys},
	{Path: "shopify theme push|publish", Unless: "-u --unpublished -d --development", Does: cloudDeploys},
	{Path: "hugo deploy", Unless: "--dryRun", Does: cloudDeploys},
	{Path: "mkdocs gh-deploy", Does: cloudDeploys},
	{Path: "zappa|chalice|func|swa|deployctl|convex|eas|modal|koyeb|docusaurus|hexo deploy", Does: cloudDeploys},
	{Path: "surge teardown", Does: cloudDestroys},
	{Path: "surge token", Does: cloudPrintsSecret},
	{Path: "surge publish|.*|*/*|dist|build|out|public", Does: cloudDeploys},
	{Path: "surge * *.*", Does: cloudDeploys},
	{Path: "surge", If: "--project --domain", Does: cloudDeploys},
	{Path: "surge $", Unless: "-V", Does: cloudDeploys},
	{Path: "gh-pages", Unless: "-n --no-push -V", Does: cloudDeploys},
	{Path: "ghp-import", If: "-p --push", Does: cloudDeploys},
	{Path: "skaffold run|deploy|apply", Does: clusterDeploys},
	{Path: "*", Does: deployerDoesUnknown},
}

func runDeployer(c *call) { runCloud(c, deployerRules) }

func deployerDoesUnknown(c *cloudCall) {
	c.name(0)
	c.UnknownVerb(0)
}

// supabaseGroups are the subcommands of supabase that act on a hosted project, and not on its database.
const supabaseGroups = "projects orgs branches functions secrets storage domains vanity-subdomains network-restrictions " +
	"ssl-enforcement sso config backups"

// RunHostedSupabase judges a call of one of those, and reports whether it is one.
func RunHostedSupabase(c *call) bool {
	line := cmd.Parse(c.Shell, &supabaseArguments, c.Name, c.Args, c.Span)
	if len(line.Operands) == 0 || !wordlist.Has(supabaseGroups, line.Operands[0].String()) {
		return false
	}
	runCloud(line, supabaseRules)
	return true
}

var supabaseArguments = spec{
	Style: cmd.AnyOptions, About: &aboutOwnService,
	Options: []option{{Names: "--project-ref --workdir --profile -o --output --env-file", Value: cmd.Text}},
}

var supabaseRules = []cloudRule{
	{Path: "* functions serve|new|download", Does: cloudRunsProject},
	{Path: "* storage", If: "--local", Does: cloudSetsUp},
	{Path: "* storage cp", Does: bucketCopy},
	{Path: "* projects api-keys", Does: cloudPrintsSecret},
	{Path: "* branches get", Does: cloudPrintsSecret},
	{Path: "* secrets set", Does: cloudReplacesSecret},
	{Path: "* secrets unset", Does: cloudDestroys},
	{Path: "* config push", Does: cloudDeploys},
	{Path: "* network-restrictions update", Does: cloudDisrupts},
}
