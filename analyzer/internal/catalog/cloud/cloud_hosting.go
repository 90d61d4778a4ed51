package cloud

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

var hostingTools = []spec{
	{
		Names: "fly flyctl", Style: cmd.AnyOptions, Handler: RunHostingTool,
		About:   &aboutFly,
		Options: []option{{Names: "-a --app -c --config -t --access-token -r --region -o --org -C --command", Value: cmd.Text}},
		Examples: []example{
			{Run: "fly volumes destroy a", Want: "destroy-remote remote resources, with `fly volumes destroy a`"},
			{Run: "fly logs -a remove", Want: "connect the service behind fly"},
			{Run: "fly scale count 0", Want: "change-remote what is running, with `fly scale count 0` [disrupts]"},
			{Run: "fly ssh console -C 'rm -rf /data'", Want: "connect the service behind fly; drop-data /data [on the app's container]"},
		},
	},
	{
		Names: "heroku", Style: cmd.AnyOptions, Handler: RunHostingTool,
		About:       &aboutHeroku,
		Options:     []option{{Names: "-a --app -r --remote -c --confirm --command", Value: cmd.Text}},
		Subcommands: []spec{{Names: "run run:detached", Style: cmd.NoOptions, Handler: runHerokuDyno}},
		Examples: []example{
			{Run: "heroku pg:reset -a a", Want: "drop-data stored data, with `heroku pg reset`"},
			{Run: "heroku config -a a", Want: "expose the output of heroku config"},
			{Run: "heroku config:get NODE_ENV", Want: "connect the service behind heroku"},
			{Run: "heroku run -a a cat .env", Want: "connect the service behind heroku; read .env [on the dyno]; expose .env [on the dyno]"},
		},
	},
	{
		Names: "vercel vc netlify netlify-cli ntl", Style: cmd.AnyOptions, Options: siteOptions, Handler: RunHostingTool,
		About: &aboutOwnService,
		Examples: []example{
			{Run: "vercel rm a --yes", Want: "destroy-remote remote resources, with `vercel rm a`"},
			{Run: "vercel env pull", Want: "write .env.local"},
			{Run: "netlify deploy --prod", Want: "change-remote remote resources, with `netlify deploy` [deploys]"},
		},
	},
	{
		Names: "firebase firebase-tools", Style: cmd.AnyOptions, About: &aboutGoogle, Options: siteOptions, Handler: RunHostingTool,
		Examples: []example{
			{Run: "firebase firestore:delete --all-collections", Want: "destroy-remote remote resources, with `firebase firestore delete`"},
			{Run: "firebase emulators:exec 'rm a'", Want: "delete a"},
		},
	},
	{
		Names: "wrangler", Style: cmd.AnyOptions, Handler: RunHostingTool,
		About:   &cmd.About{Provider: "cloudflare"},
		Options: []option{{Names: "-c --config -e --env --name --command -f --file --binding --namespace-id", Value: cmd.Text}},
		Examples: []example{
			{Run: "wrangler r2 bucket delete a", Want: "destroy-remote remote resources, with `wrangler r2 bucket delete a`"},
			{Run: "wrangler d1 execute a --remote --command 'drop table b'", Want: "drop-data stored data, with `wrangler d1 execute a`"},
			{Run: "wrangler deploy --dry-run", Want: ""},
		},
	},
	{
		Names: "railway", Style: cmd.AnyOptions, Handler: RunHostingTool,
		About:       &aboutOwnService,
		Options:     []option{{Names: "-s --service -e --environment", Value: cmd.Text}},
		Subcommands: []spec{{Names: "run", Style: cmd.OptionsFirst | cmd.AnyOptions, Handler: runWithSecrets}},
		Examples: []example{
			{Run: "railway down", Want: "change-remote what is running, with `railway down` [disrupts]"},
			{Run: "railway run rm -r a", Want: "delete a [recursive]"},
		},
	},
}

var siteOptions = []option{
	{Names: "-t --token -S --scope --cwd -P --project --site --auth --only -m --message", Value: cmd.Text},
	{Names: "--target --env --build-env --meta --local-config --global-config --regions", Value: cmd.Text},
	{Names: "--prod"},
}

var hostingRules = []cloudRule{
	{Path: "fly|flyctl ssh console", Does: cloudRunsInApp},
	{Path: "fly|flyctl postgres|pg|mpg connect", Does: cloudRunsQuery},
	{Path: "fly|flyctl console", Does: cloudRunsInApp},
	{Path: "fly|flyctl scale count 0|*=0", Does: cloudTakesDown},
	{Path: "fly|flyctl|heroku auth token", Does: cloudPrintsSecret},
	{Path: "fly|flyctl tokens create", Does: cloudPrintsSecret},
	{Path: "fly|flyctl secrets set|import", Does: cloudReplacesSecret},
	{Path: "fly|flyctl deploy|launch", If: "--build-only --no-deploy", Does: cloudRunsProject},
	{Path: "fly|flyctl launch", Does: cloudDeploys},
	{Path: "fly|flyctl machine|machines|m run|update", Does: cloudDeploys},
	{Path: "fly|flyctl postgres|pg detach", Does: cloudDisrupts},
	{Path: "fly|flyctl ips release", Does: cloudDestroys},
	{Path: "fly|flyctl releases|history $", Does: cloudReads},
	{Path: "wrangler secret put|bulk", Does: cloudReplacesSecret},
	{Path: "wrangler pages|versions|preview secret put|bulk", Does: cloudReplacesSecret},
	{Path: "wrangler secrets-store secret update", If: "--remote", Does: cloudReplacesSecret},
	{Path: "vercel env update", Does: cloudReplacesSecret},
	{Path: "vercel env add", If: "--force", Does: cloudReplacesSecret},
	{Path: "netlify|ntl env set", If: "--secret", Does: cloudReplacesSecret},
	{Path: "netlify|ntl env import", If: "-r --replace-existing", Does: cloudReplacesSecret},
	{Path: "* secrets|secret|config|env|variables|variable unset", Does: cloudDestroys},
	{Path: "* secrets|secret|config|env|variables|variable set|put|add|import|bulk", Does: cloudStoresSecret},

	{Path: "heroku config get", Does: cloudPrintsNamed},
	{Path: "heroku config", Does: cloudPrintsSecret},
	{Path: "heroku pg|redis credentials", Unless: "*:destroy *:create *:rotate --reset", Does: cloudPrintsSecret},
	{Path: "heroku redis credentials", Does: cloudDisrupts},
	{Path: "heroku data pg credentials url", Does: cloudPrintsSecret},
	{Path: "heroku authorizations|clients create|info", Does: cloudPrintsSecret},
	{Path: "heroku git credentials", Does: cloudPrintsSecret},
	{Path: "heroku container release", Does: cloudDeploys},
	{Path: "heroku maintenance on", Does: cloudDisrupts},
	{Path: "heroku pg|redis promote|killall|unfollow", Does: cloudDisrupts},
	{Path: "heroku addons|apps|authorizations|clients detach|transfer|revoke|rotate", Does: cloudDisrupts},
	{Path: "heroku domains|keys clear", Does: cloudDestroys},
	{Path: "heroku apps|addons|ps|releases|domains|pipelines|regions|teams|spaces|access|certs|buildpacks|maintenance|pg $", Does: cloudReads},
	{Path: "heroku pg reset|copy|push", Does: cloudDropsData},
	{Path: "heroku pg backups restore", Does: cloudDropsData},
	{Path: "heroku pg psql", Does: herokuRunsQuery},
	{Path: "heroku ps scale", If: "*=0", Does: cloudTakesDown},
	{Path: "heroku scale", If: "*=0", Does: cloudTakesDown},

	{Path: "vercel env pull", Does: vercelPullsVariables},
	{Path: "vercel", If: "--dry", Does: cloudReads},
	{Path: "vercel $", Unless: "-v", Does: cloudDeploys},
	{Path: "vercel .*|*/*|dist|out|public|redeploy", Does: cloudDeploys},
	{Path: "vercel alias set|*.*", Does: cloudDisrupts},
	{Path: "netlify|ntl logs", Does: cloudReads},
	{Path: "netlify|ntl env get", Does: cloudPrintsNamed},
	{Path: "netlify|ntl env list", If: "--plain --json", Does: cloudPrintsSecret},
	{Path: "firebase functions|apphosting secrets access", Does: cloudPrintsSecret},
	{Path: "firebase functions config get", Does: cloudPrintsSecret},
	{Path: "firebase login ci", Does: cloudPrintsSecret},
	{Path: "firebase database set|import /", Does: cloudDropsData},
	{Path: "firebase hosting disable", Does: cloudTakesDown},
	{Path: "firebase hosting clone", Does: cloudDeploys},
	{Path: "firebase apphosting rollouts create", Does: cloudDeploys},
	{Path: "firebase firestore|functions bulkdelete|deletegcfartifacts", Does: cloudDestroys},
	{Path: "firebase firestore databases restore", Does: cloudChanges},
	{Path: "firebase target|experiments", Does: cloudSetsUp},
	{Path: "firebase emulators exec *", Does: firebaseRunsScript},

	{Path: "wrangler d1 time-travel restore", Does: cloudDropsData},
	{Path: "wrangler d1|kv|r2", If: "--local", Does: cloudSetsUp},
	{Path: "wrangler d1 execute", Unless: "--remote", Does: cloudSetsUp},
	{Path: "wrangler publish", Does: cloudDeploys},
	{Path: "wrangler preview $", Does: cloudDeploys},
	{Path: "wrangler pages publish", Does: cloudDeploys},
	{Path: "wrangler pages deployment create", Does: cloudDeploys},
	{Path: "wrangler pages dev|functions", Does: cloudRunsProject},
	{Path: "wrangler auth token", Does: cloudPrintsSecret},
	{Path: "wrangler containers|cloudchamber registries credentials", Does: cloudPrintsSecret},
	{Path: "wrangler r2 bucket dev-url enable", Does: cloudOpensUp},
	{Path: "wrangler tunnel quick-start", Does: cloudOpensUp},
	{Path: "wrangler d1 execute", Does: cloudRunsQuery},
	{Path: "wrangler r2 object put", Does: bucketPut},
	{Path: "wrangler r2 object get", Does: bucketGet},
	{Path: "railway up|redeploy", Does: cloudDeploys},
	{Path: "railway down", Does: cloudTakesDown},
	{Path: "railway variables|vars", If: "--set", Does: cloudStoresSecret},
	{Path: "railway variables|vars", Unless: "delete", Does: cloudPrintsSecret},

	{Path: "glab api", If: "-X=DELETE -XDELETE --method=DELETE", Does: cloudDestroys},
	{Path: "glab auth status", If: "-t --show-token", Does: cloudPrintsSecret},
	{Path: "glab variable get", Does: cloudPrintsNamed},
	{Path: "glab variable export", Does: cloudPrintsSecret},
	{Path: "glab config get", Does: cloudPrintsNamed},
	{Path: "glab snippet create", Does: glabUploads},
	{Path: "glab release upload|create *", Does: glabUploads},
	{Path: "glab mr|issue|incident close|reopen|merge|revoke", Does: cloudChanges},
	{Path: "glab alias|config|auth", Does: cloudSetsUp},

	{Path: "* dev|build|serve|local|emulators|types|init", Does: cloudRunsProject},
	{Path: "* login|logout|link|unlink|use|plugins|telemetry", Does: cloudSetsUp},
}

// RunHostingTool judges the command line of a hosting service by its verbs.
func RunHostingTool(c *call) { runCloud(c, hostingRules) }

// runHerokuDyno joins what is left, once Heroku's own options are taken out, into code for a fresh dyno.
func runHerokuDyno(c *call) {
	var words []value.Field
	for args := c.Args; len(args) > 0; args = args[1:] {
		name, _, joined := args[0].Cut("=")
		switch {
		case args[0].Is("--"):
			words = append(words, args[1:]...)
			args = args[:1]
		case wordlist.Has("-a --app --remote --size --type --env", name.String()) || (len(words) == 0 && wordlist.Has("-r -s -e", name.String())):
			if !joined && len(args) > 1 {
				args = args[1:]
			}
		case !wordlist.Has("-x --exit-code --no-tty --no-notify --help", name.String()):
			words = append(words, args[0])
		}
	}
	c.Do(effect.Connect, "the service behind heroku", 0)
	if len(words) > 0 {
		c.RunCode(value.Join(words), cmd.Scope{Host: "the dyno", Container: &cmd.Container{Throwaway: true}})
	} else {
		c.Opaque(0)
	}
}

func herokuRunsQuery(c *cloudCall) {
	c.words = append(c.words, c.Values("-c")...)
	cloudRunsQuery(c)
}

func vercelPullsVariables(c *cloudCall) {
	file := c.Implied(".env.local")
	if rest := c.rest(); len(rest) > 0 && c.optionBefore(rest[0]) != "--environment" {
		file = rest[0]
	}
	c.Write(file, kit.SecretOutput(c.call, 0))
}

func firebaseRunsScript(c *cloudCall) { c.RunCode(c.words[len(c.words)-1], cmd.Scope{}) }

func glabUploads(c *cloudCall) {
	for _, file := range c.rest() {
		if c.optionBefore(file) == "" {
			c.upload(c.Read(file).Payload())
		}
	}
	cloudChanges(c)
}
