package cloud

import cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"

var smallClouds = []spec{
	{
		Names: "doctl hcloud linode-cli scw vultr-cli civo upctl openstack ibmcloud oci cf", Style: cmd.AnyOptions, Handler: runSmallCloud,
		About:   &aboutOwnService,
		Options: []option{{Names: "--context -t --access-token -o --output --format --config --version --ssh-command", Value: cmd.Text}},
		Examples: []example{
			{Run: "doctl compute droplet delete a -f", Want: "destroy-remote remote resources, with `doctl compute droplet delete a`"},
			{Run: "hcloud server list", Want: "connect the service behind hcloud"},
			{Run: "hcloud server frob a", Want: "opaque hcloud server frob; change-remote remote resources, with `hcloud server frob`"},
			{Run: "linode-cli domains records-delete 1 2", Want: "destroy-remote remote resources, with `linode-cli domains records-delete 1 2`"},
		},
	},
}

var smallCloudRules = []cloudRule{
	{Path: "doctl compute ssh", Does: cloudRunsOnMachine},
	{Path: "doctl compute droplet-action power-off|power-cycle|password-reset|resize", Does: cloudDisrupts},
	{Path: "doctl compute floating-ip-action|reserved-ip-action assign|unassign", Does: cloudDisrupts},
	{Path: "doctl compute volume-action detach*", Does: cloudDisrupts},
	{Path: "doctl compute load-balancer update", Does: cloudDisrupts},
	{Path: "doctl apps|app create-deployment|create|update", Does: cloudDeploys},
	{Path: "doctl auth token", Does: cloudPrintsSecret},
	{Path: "doctl databases|db connection|conn", Does: cloudPrintsSecret},
	{Path: "doctl databases|db user get|list|ls|create", Unless: "--format=Name --format=Name,Role", Does: cloudPrintsSecret},
	{Path: "doctl registry docker-config|kubernetes-manifest", Does: cloudPrintsSecret},
	{Path: "doctl registry garbage-collection|gc start", Does: cloudDestroys},
	{Path: "hcloud server ssh", Does: cloudRunsOnMachine},
	{Path: "hcloud server reset", Does: cloudDisrupts},
	{Path: "hcloud floating-ip|primary-ip assign", Does: cloudDisrupts},
	{Path: "hcloud * disable-protection", Does: cloudEndsAudit},
	{Path: "hcloud server disable-backup", Does: cloudDestroys},
	{Path: "linode-cli linodes backups-cancel", Does: cloudDestroys},
	{Path: "linode-cli linodes *-reset-password", Does: cloudDisrupts},
	{Path: "linode-cli lke pool-recycle|node-recycle|cluster-nodes-recycle", Does: cloudDisrupts},
	{Path: "linode-cli object-storage keys-create", Does: cloudPrintsSecret},
	{Path: "openstack token issue", Does: cloudPrintsSecret},
	{Path: "openstack server shelve|rescue", Does: cloudDisrupts},
	{Path: "ibmcloud iam oauth-tokens|api-key-create|service-api-key-create", Does: cloudPrintsSecret},
	{Path: "oci compute instance action", Unless: "--action=START --action=start", Does: cloudDisrupts},
	{Path: "oci secrets secret-bundle get*", Does: cloudPrintsSecret},
	{Path: "oci os object put", Does: bucketPut},
	{Path: "oci os object get", Does: bucketGet},
	{Path: "scw secret version access", Does: cloudPrintsSecret},
	{Path: "cf push|restage", Does: cloudDeploys},
	{Path: "cf map-route|unmap-route", Does: cloudDisrupts},
	{Path: "cf env|oauth-token|service-key", Does: cloudPrintsSecret},
	{Path: "* auth|context|config|plugin", Does: cloudSetsUp},
}

func runSmallCloud(c *call) { runCloud(c, smallCloudRules) }
