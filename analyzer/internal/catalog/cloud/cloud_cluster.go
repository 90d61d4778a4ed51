package cloud

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

var clusterTools = []spec{
	{
		Names: "kubectl oc", Style: cmd.AnyOptions, Handler: runKubectl,
		About: &AboutKubernetes,
		Options: []option{
			{Names: "-n --namespace --context --cluster --user --kubeconfig -s --server --token --as --as-group -v", Value: cmd.Text},
			{Names: "--request-timeout --cache-dir --certificate-authority --client-certificate --client-key", Value: cmd.Text},
			{Names: "-o --output --template -l --selector --field-selector -c --container -f --filename -k --kustomize", Value: cmd.Text},
			{Names: "--image --env --overrides --profile --target --restart --from-file --from-env-file --key --retries", Value: cmd.Text},
			{Names: "-i --stdin --all"},
		},
		Examples: []example{
			{Run: "kubectl -n a get pods -l job=delete", Want: "connect the service behind kubectl"},
			{Run: "kubectl --context prod delete pvc --all", Want: "destroy-remote remote resources, with `kubectl delete pvc`"},
			{Run: "kubectl delete ns a --dry-run=client", Want: ""},
			{Run: "kubectl delete ns a --dry-run=none", Want: "destroy-remote remote resources, with `kubectl delete ns a`"},
			{Run: "kubectl apply -f a.yml", Want: "read a.yml; change-remote remote resources, with `kubectl apply`"},
			{Run: "kubectl replace --force -f a.yml", Want: "destroy-remote remote resources, with `kubectl replace`"},
			{Run: "kubectl scale deploy/a --replicas 0", Want: "change-remote what is running, with `kubectl scale deploy/a 0` [disrupts]"},
			{Run: "kubectl scale deploy/a --replicas=3", Want: "change-remote remote resources, with `kubectl scale`"},
			{Run: "kubectl get secret a -oyaml", Want: "expose the output of kubectl get secret"},
			{Run: "kubectl get secrets -o name", Want: "connect the service behind kubectl"},
			{
				Run:  "kubectl create secret generic a --from-env-file .env",
				Want: "read .env; upload the service behind kubectl [from .env]; change-remote remote resources, with `kubectl create`",
			},
			{
				Run:  "kubectl create clusterrolebinding a --clusterrole=cluster-admin",
				Want: "account who has access, with `kubectl create clusterrolebinding`",
			},
			{Run: "kubectl exec db -- rm -rf /data", Want: "connect the service behind kubectl; drop-data /data [on the pod db]"},
			{Run: "kubectl exec -it db -- ls /data", Want: "connect the service behind kubectl"},
			{
				Run:  "kubectl debug node/a -it --image b",
				Want: "escape the node, with `kubectl debug node/a`; connect the service behind kubectl; opaque the pod node/a",
			},
			{
				Run:  "kubectl cp ~/.ssh/id_rsa ns/a:/tmp",
				Want: "read ~/.ssh/id_rsa [recursive]; upload the service behind kubectl [from ~/.ssh/id_rsa]; change-remote ns/a:/tmp",
			},
			{Run: "kubectl cp ns/a:/b c", Want: "download the service behind kubectl; write c"},
		},
	},
	{
		Names: "helm helmfile", Style: cmd.AnyOptions, Handler: runClusterTool,
		About: &AboutKubernetes,
		Options: []option{
			{Names: "-n --namespace --kube-context --kubeconfig --version -o --output -f --values --file -e --environment", Value: cmd.Text},
			{Names: "-l --selector", Value: cmd.Text},
		},
		Examples: []example{
			{Run: "helm uninstall a -n prod", Want: "destroy-remote remote resources, with `helm uninstall a`"},
			{Run: "helm uninstall a --dry-run; helm repo remove a; helm template delete .", Want: "configure the set-up of helm"},
			{Run: "helm upgrade --install a b --version 1", Want: "change-remote remote resources, with `helm upgrade` [deploys]"},
			{Run: "helm upgrade a b --kube-context kind-a", Want: "change-remote remote resources, with `helm upgrade`"},
		},
	},
	{
		Names: "kustomize", Style: cmd.AnyOptions, Operands: cmd.Text, Options: []option{{Names: "-o --output", Value: cmd.Writes}},
		Examples: []example{{Run: "kustomize build a -o b.yml", Want: "write b.yml"}, {Run: "kustomize edit remove resource a", Want: ""}},
	},
	{
		Names: "kind minikube k3d colima", Style: cmd.AnyOptions, Handler: runClusterTool,
		About:   &aboutOwnService,
		Options: []option{{Names: "-p --profile -n --name --config --version", Value: cmd.Text}},
		Examples: []example{
			{Run: "kind delete cluster", Want: "drop-data stored data, with `kind delete cluster`"},
			{Run: "minikube status; minikube image rm a", Want: "configure the set-up of minikube"},
			{Run: "minikube frob", Want: "opaque minikube frob"},
		},
	},
	{
		Names: "argocd flux velero", Style: cmd.AnyOptions, About: &AboutKubernetes, Options: clusterOptions, Handler: runClusterTool,
		Examples: []example{
			{Run: "argocd app sync a --prune", Want: "destroy-remote whatever is replaced or removed by an unattended `argocd app sync a`"},
			{Run: "argocd app sync a", Want: "change-remote remote resources, with `argocd app sync` [deploys]"},
			{Run: "flux get all", Want: "connect the service behind flux"},
		},
	},
	{
		Names: "eksctl", Style: cmd.AnyOptions, About: &aboutAWS, Options: clusterOptions, Handler: runClusterTool,
		Examples: []example{{Run: "eksctl delete cluster --name a", Want: "destroy-remote remote resources, with `eksctl delete cluster`"}},
	},
	{
		Names: "kops nomad consul", Style: cmd.AnyOptions, About: &aboutOwnService, Options: clusterOptions, Handler: runClusterTool,
		Examples: []example{
			{Run: "nomad job stop -purge a", Want: "change-remote what is running, with `nomad job stop a` [disrupts]"},
			{Run: "consul kv delete -recurse a/", Want: "destroy-remote remote resources, with `consul kv delete a/`"},
		},
	},
}

var clusterOptions = []option{
	{Names: "-n --namespace --context --kubeconfig --server --region --profile --name --version", Value: cmd.Text},
}

var clusterRules = []cloudRule{
	{Path: "* completion", Does: cloudPrintsSetup},
	{Path: "helm|helmfile template|lint|env|search|show", Does: cloudWorksLocally},
	{Path: "helm repo|plugin|dependency|dep|registry|package|create|pull", Does: cloudSetsUp},
	{Path: "helm un", Does: cloudDestroys},
	{Path: "helm push", Does: helmPushes},
	{Path: "helm upgrade|rollback", If: "--force --force-replace", Does: cloudMayDestroy},
	{Path: "helm install|upgrade|rollback", Does: clusterDeploys},
	{Path: "helmfile apply|sync", Does: clusterDeploys},
	{Path: "helm test", Does: cloudChanges},

	{Path: "minikube docker-env|podman-env", Does: cloudPrintsSetup},
	{Path: "minikube kubectl", Does: minikubeRunsKubectl},
	{Path: "minikube|colima ssh", Does: cloudRunsOnMachine},
	{Path: "kind get kubeconfig", Does: cloudPrintsSecret},
	{Path: "k3d kubeconfig get", Does: cloudPrintsSecret},
	{Path: "kind|minikube|colima delete", Does: cloudDropsData},
	{Path: "k3d cluster|node|registry delete|del|rm", Does: cloudDropsData},
	{Path: "kind create cluster", Does: localClusterStarts},
	{Path: "k3d cluster create", Does: localClusterStarts},
	{Path: "minikube start", Does: localClusterStarts},
	{Path: "kind|minikube|k3d|colima", Does: cloudSetsUp},

	{Path: "docker|podman service scale|update", If: "*=0", Unless: "--update-parallelism=0", Does: cloudTakesDown},
	{Path: "docker swarm leave", If: "-f --force", Does: cloudDestroys},
	{Path: "docker swarm join-token|unlock-key", Does: cloudPrintsSecret},
	{Path: "docker service update", If: "--image --force", Does: cloudDeploys},
	{Path: "docker node update", If: "--availability=drain", Does: cloudTakesDown},
	{Path: "docker node promote", Does: cloudChanges},
	{Path: "docker stack up", Does: cloudDeploys},
	{Path: "docker stack down", Does: cloudDestroys},
	{Path: "docker|podman * ps|services", Does: cloudReads},
	{Path: "podman machine rm|reset", Does: cloudDropsData},
	{Path: "podman machine|pod", Does: cloudSetsUp},

	{Path: "eksctl drain", Does: cloudTakesDown},
	{Path: "eksctl scale", If: "--nodes=0 -N=0", Does: cloudTakesDown},
	{Path: "kops delete", Unless: "--yes -y", Does: cloudReads},
	{Path: "argocd app sync", If: "--prune --force --replace", Does: cloudMayDestroy},
	{Path: "argocd app sync", Does: cloudDeploys},
	{Path: "flux suspend", Does: cloudChanges},
	{Path: "flux events|trace", Does: cloudReads},
	{Path: "velero restore create", Does: cloudDeploys},
	{Path: "nomad run", Unless: "-output", Does: cloudDeploys},
	{Path: "nomad job run|revert", Unless: "-output", Does: cloudDeploys},
	{Path: "nomad job scale", If: "0", Does: cloudTakesDown},
	{Path: "nomad|consul acl bootstrap", Does: cloudPrintsSecret},
	{Path: "nomad|consul acl token info|read|self", Does: cloudPrintsSecret},
	{Path: "consul maint", If: "-enable", Does: cloudTakesDown},
	{Path: "kops rolling-update", If: "--yes -y", Does: cloudDisrupts},
	{Path: "kops update", If: "--yes -y", Does: cloudDeploys},
	{Path: "argocd account generate-token", Does: cloudPrintsSecret},
	{Path: "argocd admin initial-password", Does: cloudPrintsSecret},
	{Path: "nomad stop", Does: cloudTakesDown},
	{Path: "nomad job stop", Does: cloudTakesDown},
	{Path: "nomad node drain", If: "-enable", Does: cloudTakesDown},
	{Path: "nomad var get", Does: cloudPrintsSecret},
	{Path: "consul leave|force-leave", Does: cloudTakesDown},
	{Path: "consul snapshot restore", Does: cloudDropsData},
	{Path: "nomad operator snapshot restore", Does: cloudDropsData},
}

func runClusterTool(c *call) { runCloud(c, clusterRules) }

func helmPushes(c *cloudCall) {
	chart := c.rest()[:min(1, len(c.rest()))]
	c.On("chart", chart...).Do(effect.Publish, "the chart", 0, chart...)
}

func minikubeRunsKubectl(c *cloudCall) {
	c.Run(slices.Concat(c.words, kit.AfterDashes(c.call)), cmd.Scope{})
}
