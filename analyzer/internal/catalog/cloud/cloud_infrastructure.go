package cloud

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

var infrastructureTools = []spec{
	{
		Names: "terraform tofu terragrunt", Style: cmd.AnyOptions | cmd.SingleDash, Handler: runTerraform,
		About: &aboutTerraform,
		Options: []option{
			{Names: "-chdir -working-dir -terragrunt-working-dir", Value: cmd.Directory},
			{Names: "-out", Value: cmd.Reports},
			{Names: "-var -var-file -target -replace -state -parallelism -lock-timeout -backend-config", Value: cmd.Text},
		},
		Examples: []example{
			{Run: "terraform -chdir=infra apply -destroy", Want: "destroy-remote remote resources, with `terraform apply`"},
			{Run: "terraform plan -destroy -out a", Want: "write a; connect the service behind terraform"},
			{Run: "terraform apply -var a=b", Want: "change-remote remote resources, with `terraform apply` [deploys]"},
			{Run: "terraform apply -auto-approve", Want: "destroy-remote whatever is replaced or removed by an unattended `terraform apply`"},
			{Run: "tofu apply saved.plan", Want: "destroy-remote whatever is replaced or removed by an unattended `tofu apply saved.plan`"},
			{Run: "terraform state rm a.b", Want: "destroy-remote remote resources, with `terraform state rm a.b`"},
			{Run: "terraform state rm -dry-run a.b; terraform fmt; terraform destroy -help", Want: ""},
			{Run: "terraform output -raw db_password", Want: "expose the output of terraform output"},
			{Run: "terraform output -json vpc_id", Want: "connect the service behind terraform"},
			{Run: "terragrunt run-all destroy", Want: "destroy-remote remote resources, with `terragrunt destroy`"},
		},
	},
	{
		Names: "pulumi", Style: cmd.AnyOptions, Handler: runInfrastructureTool,
		About: &aboutPulumi,
		Options: []option{
			{Names: "-C --cwd", Value: cmd.Directory}, {Names: "-s --stack -m --message -t --target", Value: cmd.Text}, {Names: "-y -f"},
		},
		Examples: []example{
			{Run: "pulumi up -y", Want: "destroy-remote whatever is replaced or removed by an unattended `pulumi up`"},
			{Run: "pulumi preview", Want: "connect the service behind pulumi"},
			{Run: "pulumi destroy --preview-only; pulumi config rm a", Want: "configure the set-up of pulumi"},
			{Run: "pulumi stack output --show-secrets", Want: "expose the output of pulumi stack"},
		},
	},
	{
		Names: "cdktf packer", Style: cmd.AnyOptions, About: &aboutOwnService, Options: stackOptions, Handler: runInfrastructureTool,
		Is:       effect.DoesMore,
		Examples: []example{{Run: "cdktf destroy", Want: "destroy-remote remote resources, with `cdktf destroy`"}},
	},
	{
		Names: "cdk aws-cdk sam serverless sls sst", Style: cmd.AnyOptions, Options: stackOptions, Handler: runInfrastructureTool,
		About: &aboutAWS, Is: effect.DoesMore, // even a listing runs the project's app
		Examples: []example{
			{Run: "cdk destroy --all", Want: "destroy-remote remote resources, with `cdk destroy`"},
			{Run: "cdk synth", Want: "opaque cdk synth [project-code]"},
			{Run: "sls remove", Want: "destroy-remote remote resources, with `sls remove`"},
			{Run: "sam deploy", Want: "change-remote remote resources, with `sam deploy` [deploys]"},
		},
	},
	{
		Names: "vagrant", Style: cmd.AnyOptions, Handler: runInfrastructureTool, Options: []option{{Names: "-c --command", Value: cmd.Text}},
		About: &aboutOwnService,
		Examples: []example{
			{Run: "vagrant destroy -f", Want: "drop-data stored data, with `vagrant destroy`"},
			{Run: "vagrant up", Want: "opaque vagrant [project-code]"},
			{Run: "vagrant ssh -c 'rm -rf /var/lib/mysql'", Want: "drop-data /var/lib/mysql [on the Vagrant machine]"},
		},
	},
	{
		Names: "ansible", Style: cmd.AnyOptions, Options: ansibleOptions, Handler: runAnsible,
		Examples: []example{
			{Run: "ansible all -m ping", Want: "connect all"},
			{Run: "ansible web -b -m shell -a 'rm /etc/a'", Want: "delete /etc/a [on web]"},
			{Run: "ansible web -m file -a 'path=/srv state=absent'", Want: "destroy-remote what the module file removes from web"},
			{Run: "ansible web -C -m file -a 'path=/srv state=absent'", Want: ""},
		},
	},
	{
		Names: "ansible-playbook", Style: cmd.AnyOptions, Options: ansibleOptions, Operands: cmd.Subject,
		Does: []act{{Kind: effect.Opaque, Traits: effect.ProjectCode}, {Kind: effect.ChangeRemote, What: "the hosts of"}},
		Examples: []example{
			{
				Run:  "ansible-playbook -i hosts site.yml",
				Want: "opaque ansible-playbook site.yml [project-code]; change-remote the hosts of site.yml",
			},
			{Run: "ansible-playbook --check site.yml", Want: "opaque ansible-playbook site.yml [project-code]"},
		},
	},
}

var stackOptions = []option{{Names: "--profile --region -s --stage -a --app -c --context --stack-name", Value: cmd.Text}}

var terraformRules = []cloudRule{
	{Path: "* destroy|destroy-all", Does: cloudDestroys},
	{Path: "* apply", If: "-destroy --destroy -replace --replace", Does: cloudDestroys},
	{Path: "* apply|apply-all", Does: terraformApplies},
	{Path: "* state rm", If: "-dry-run", Does: cloudWorksLocally},
	{Path: "* state push", Does: cloudDestroys},
	{Path: "* state pull", Does: cloudPrintsSecret},
	{Path: "* force-unlock", Does: cloudEndsAudit},
	{Path: "* output $", Unless: "-json --json -show-sensitive", Does: cloudReads},
	{Path: "* output", Does: cloudPrintsNamed},
	{Path: "* show|plan", If: "-show-sensitive", Does: cloudPrintsSecret},
	{Path: "* show", If: "-json --json", Unless: "-config", Does: cloudPrintsSecret},
	{Path: "* plan|init|refresh|console", Does: cloudReads},
	{Path: "* fmt|hclfmt|validate|graph|providers|version", Does: cloudWorksLocally},
	{Path: "* login|logout", Does: cloudSetsUp},
	{Path: "* workspace new|select", Does: cloudSetsUp},
	{Path: "* taint|untaint", Does: cloudChanges},
	{Path: "* test", Does: cloudRunsProject},
}

func runTerraform(c *call) {
	// Terragrunt puts words of its own before Terraform's.
	for c.Name == "terragrunt" && len(c.Operands) > 1 && wordlist.Has("run-all run stack", c.Operands[0].String()) {
		if c.Dashes == 1 {
			c.Run(append([]value.Field{c.Implied(c.Name)}, c.Operands[1:]...), cmd.Scope{})
			return
		}
		c.Operands, c.Dashes = c.Operands[1:], max(-1, c.Dashes-1)
	}
	runCloud(c, terraformRules)
}

// terraformApplies shows its plan and waits for a person, unless the plan is a saved one or the answer is given.
func terraformApplies(c *cloudCall) {
	if len(c.rest()) > 0 || c.Stdin() != nil || c.given("-auto-approve --auto-approve *non-interactive") {
		cloudMayDestroy(c)
	} else {
		cloudDeploys(c)
	}
}

var infrastructureRules = []cloudRule{
	{Path: "pulumi config|stack|env", If: "--show-secrets", Does: cloudPrintsSecret},
	{Path: "pulumi config get", Does: cloudPrintsNamed},
	{Path: "pulumi env open", Does: cloudPrintsSecret},
	{Path: "pulumi config|stack $", Does: cloudReads},
	{Path: "pulumi stack output", Does: cloudReads},
	{Path: "pulumi config|plugin|login|logout|new", Does: cloudSetsUp},
	{Path: "pulumi up|update", If: "-y --yes -f --skip-preview", Does: cloudMayDestroy},
	{Path: "pulumi up|update|watch", Does: cloudDeploys},
	{Path: "pulumi down|dn", Does: cloudDestroys},
	{Path: "pulumi stack import", Does: cloudDestroys},
	{Path: "cdktf deploy|apply", If: "--auto-approve", Does: cloudMayDestroy},
	{Path: "cdktf apply", Does: cloudDeploys},
	{Path: "cdk|sam deploy", If: "--no-execute --no-execute-changeset --method=prepare-change-set", Does: cloudChanges},
	{Path: "cdk|cdktf watch", Does: cloudDeploys},
	{Path: "cdk gc", Unless: "--action=print", Does: cloudDestroys},
	{Path: "sam sync|publish", Does: cloudDeploys},
	{Path: "serverless|sls deploy|rollback list", Does: cloudReads},
	{Path: "sst secret|secrets list|get", Does: cloudPrintsSecret},
	{Path: "* synth|synthesize|build|local|package|offline|init|dev|fmt|validate", Does: cloudRunsProject},
	{Path: "vagrant destroy", Does: cloudDropsData},
	{Path: "vagrant snapshot restore|pop|delete", Does: cloudDropsData},
	{Path: "vagrant ssh", Does: vagrantRunsInBox},
	{Path: "vagrant", Does: cloudRunsProject},
}

func runInfrastructureTool(c *call) { runCloud(c, infrastructureRules) }

// vagrantRunsInBox treats the machine as a container that has the project at /vagrant.
func vagrantRunsInBox(c *cloudCall) {
	box := &cmd.Container{Dir: c.Implied("/home/vagrant"), Mounts: []cmd.Mount{{Source: c.Implied("."), Target: "/vagrant"}}}
	scope := cmd.Scope{Host: "the Vagrant machine", Container: box}
	if code, ok := c.Value("-c --command"); ok {
		c.RunCode(code, scope)
	} else if argv := kit.AfterDashes(c.call); len(argv) > 0 && !strings.HasPrefix(argv[0].Prefix(), "-") {
		c.RunCode(value.Join(argv), scope)
	} else {
		c.RunShell(scope)
	}
}

var ansibleOptions = []option{
	{Names: "-C --check --syntax-check --list-hosts --list-tasks --list-tags", Sets: cmd.DryRun},
	{Names: "-m --module-name -a --args -i --inventory -l --limit -u --user -e --extra-vars -f --forks -t --tags", Value: cmd.Text},
	{Names: "-c --connection -T --timeout --skip-tags --become-user --private-key --vault-password-file --vault-id", Value: cmd.Text},
	{Names: "-b --become"},
}

func runAnsible(c *call) {
	if len(c.Operands) == 0 || c.Is(cmd.DryRun) {
		return
	}
	hosts := c.Operands[0]
	arguments, _ := c.Value("-a --args")
	module := "command"
	if name, ok := c.Value("-m --module-name"); ok {
		module = strings.TrimPrefix(name.String(), "ansible.builtin.")
	}
	switch {
	case wordlist.Has("command shell raw", module):
		scope := cmd.Scope{Stdin: value.Of("")}
		if !cmd.IsLoopback(hosts.String()) {
			scope.Host = hosts.String()
		}
		if c.Has("-b --become") {
			scope.User = "root"
		}
		c.RunCode(arguments, scope)
		return
	case wordlist.Has("ping setup debug stat gather_facts", module):
		c.Do(effect.Connect, "", 0, hosts)
	case strings.Contains(arguments.String(), "state=absent"):
		c.Do(effect.DestroyRemote, "what the module "+module+" removes from", 0, hosts)
	default:
		for _, setting := range arguments.Records(" ") {
			if key, file, _ := setting.Cut("="); key.Is("src") && module == "copy" {
				c.Contact(effect.Connect, hosts, c.Read(arguments.With(file)))
			}
		}
		c.Do(effect.ChangeRemote, "", 0, hosts)
	}
	c.PrintUnseen()
}
