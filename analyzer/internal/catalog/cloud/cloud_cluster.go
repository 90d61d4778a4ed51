package cloud

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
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
			{Run: "kubectl --context prod delete pvc --all", Want: "destroy-remote the target of `kubectl delete pvc`"},
			{Run: "kubectl delete ns a --dry-run=client", Want: ""},
			{Run: "kubectl delete ns a --dry-run=none", Want: "destroy-remote the target of `kubectl delete ns a`"},
			{Run: "kubectl apply -f a.yml", Want: "read a.yml; change-remote the target of `kubectl apply`"},
			{Run: "kubectl replace --force -f a.yml", Want: "destroy-remote the target of `kubectl replace`"},
			{Run: "kubectl scale deploy/a --replicas 0", Want: "destroy-remote what is running, with `kubectl scale deploy/a 0`"},
			{Run: "kubectl scale deploy/a --replicas=3", Want: "change-remote the target of `kubectl scale`"},
			{Run: "kubectl get secret a -oyaml", Want: "expose the output of kubectl get secret"},
			{Run: "kubectl get secrets -o name", Want: "connect the service behind kubectl"},
			{
				Run:  "kubectl create secret generic a --from-env-file .env",
				Want: "read .env; upload the service behind kubectl [from .env]; change-remote the target of `kubectl create`",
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
			{Run: "helm uninstall a -n prod", Want: "destroy-remote the target of `helm uninstall a`"},
			{Run: "helm uninstall a --dry-run; helm repo remove a; helm template delete .", Want: ""},
			{Run: "helm upgrade --install a b --version 1", Want: "change-remote the target of `helm upgrade`"},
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
			{Run: "kind delete cluster", Want: "drop-data the data behind `kind delete cluster`"},
			{Run: "kind create cluster; minikube status; minikube image rm a", Want: ""},
		},
	},
	{
		Names: "argocd flux velero", Style: cmd.AnyOptions, About: &AboutKubernetes, Options: clusterOptions, Handler: runClusterTool,
		Examples: []example{
			{Run: "argocd app sync a --prune", Want: "destroy-remote whatever is replaced or removed by an unattended `argocd app sync a`"},
			{Run: "argocd app sync a", Want: "change-remote the target of `argocd app sync`"},
			{Run: "flux get all", Want: "connect the service behind flux"},
		},
	},
	{
		Names: "eksctl", Style: cmd.AnyOptions, About: &aboutAWS, Options: clusterOptions, Handler: runClusterTool,
		Examples: []example{{Run: "eksctl delete cluster --name a", Want: "destroy-remote the target of `eksctl delete cluster`"}},
	},
	{
		Names: "kops nomad consul", Style: cmd.AnyOptions, About: &aboutOwnService, Options: clusterOptions, Handler: runClusterTool,
		Examples: []example{
			{Run: "nomad job stop -purge a", Want: "destroy-remote what is running, with `nomad job stop a`"},
			{Run: "consul kv delete -recurse a/", Want: "destroy-remote the target of `consul kv delete a/`"},
		},
	},
}

var clusterOptions = []option{
	{Names: "-n --namespace --context --kubeconfig --server --region --profile --name --version", Value: cmd.Text},
}

var kubectlRules = []cloudRule{
	{Path: "* exec|rsh|run|debug", Does: kubectlRunsInPod},
	{Path: "* cp", Does: kubectlCopies},
	{Path: "* get", Does: kubectlGets},
	{Path: "* config view", If: "--raw --flatten", Does: cloudPrintsSecret},
	{Path: "* create token", Does: cloudPrintsSecret},
	{Path: "oc whoami", If: "-t --show-token", Does: cloudPrintsSecret},
	{Path: "oc extract", If: "--to=-", Does: cloudPrintsSecret},
	{Path: "* completion", Does: cloudPrintsSetup},
	{Path: "* config|kustomize|plugin|krew|options|login|logout|project", Does: cloudWorksLocally},
	{Path: "* describe|logs|top|explain|diff|wait|events|version|api-*|cluster-info|port-forward|proxy|attach", Does: cloudReads},
	{Path: "* auth can-i|whoami", Does: cloudReads},
	{Path: "* rollout status|history", Does: cloudReads},
	{Path: "* delete", Does: cloudDestroys},
	{Path: "* replace|apply", If: "--force --prune", Does: cloudDestroys},
	{Path: "* drain", Does: cloudTakesDown},
	{Path: "oc adm drain", Does: cloudTakesDown},
	{Path: "* taint", If: "*:NoExecute", Does: cloudTakesDown},
	{Path: "* scale|patch", If: `--replicas=0 *"replicas":0*`, Does: cloudTakesDown},
	{Path: "* create clusterrolebinding|rolebinding", If: "--clusterrole=cluster-admin", Does: cloudGrantsWide},
	{Path: "oc adm policy add-*", If: "cluster-admin privileged", Does: cloudGrantsWide},
	{Path: "* apply|create|replace", Does: kubectlApplies},
	{Path: "* label|annotate|patch|scale|rollout|expose|autoscale|cordon|uncordon|taint", Does: cloudChanges},
}

func runKubectl(c *call) { runCloud(c, kubectlRules) }

func kubectlGets(c *cloudCall) {
	namesSecrets := func(word value.Field) bool {
		return fitsAny("secret secrets secret/* secrets/* secret,* secrets,* *,secret *,secrets *,secrets,*", " ", strings.ToLower(word.String()))
	}
	output, _ := c.Value("-o --output")
	template, _ := c.Value("--template")
	format := strings.TrimPrefix(output.String(), "=") + template.String()
	showsData := format == "yaml" || format == "json" || strings.Contains(format, ".data") || strings.HasSuffix(format, "{.}")
	if showsData && slices.ContainsFunc(c.rest(), namesSecrets) {
		c.name(2)
		cloudPrintsSecret(c)
		return
	}
	cloudReads(c)
}

// kubectlApplies sends manifests, which were written for the cluster, so only a secret file among them makes an upload.
func kubectlApplies(c *cloudCall) {
	var content value.Value
	for _, file := range c.Values("-f --filename --from-file --from-env-file --key") {
		if _, path, keyed := file.Cut("="); keyed {
			file = file.With(path)
		}
		if !strings.Contains(file.Prefix(), "://") {
			content = content.Union(c.Read(file))
		}
	}
	payload := content.Payload().Merge(c.sent())
	if output, given := c.Value("-o --output"); given && c.Is(cmd.DryRun) && !output.Is("name") {
		c.Print(c.Holding(payload))
		return
	}
	c.entrust(payload)
	for _, manifest := range content {
		text := strings.Join(strings.Fields(manifest.String()), "")
		switch {
		case strings.Contains(text, "RoleBinding") && strings.Contains(text, "name:cluster-admin"):
			cloudGrantsWide(c)
		case opensNode(text):
			cloudEscapesHost(c)
		}
	}
	c.act(effect.ChangeRemote, "the target of")
}

// opensNode reports whether a pod's YAML or JSON, without its blanks, gives it the node.
func opensNode(manifest string) bool {
	return fitsAny("*privileged:true* *hostPID:true* *docker.sock*", " ", strings.ReplaceAll(manifest, `"`, ""))
}

func kubectlRunsInPod(c *cloudCall) {
	pod, argv := "", kit.AfterDashes(c.call)
	if len(c.rest()) > 0 {
		pod = c.rest()[0].String()
		if c.Dashes < 0 && c.word(0) != "run" && c.word(0) != "debug" {
			at := slices.IndexFunc(c.Args, func(arg value.Field) bool { return arg.Span == c.rest()[0].Span })
			argv = c.Args[at+1:]
		}
	}
	overrides, _ := c.Value("--overrides")
	if fitsAny("node/* nodes/* no/*", " ", pod) || c.given("--privileged --profile=sysadmin") ||
		opensNode(strings.Join(strings.Fields(overrides.String()), "")) {
		cloudEscapesHost(c)
	}
	if c.Is(cmd.DryRun) {
		return
	}
	box := &cmd.Container{Throwaway: c.word(0) == "run"}
	scope := cmd.Scope{Host: "the pod " + value.Abbreviate(pod), Container: box, Env: c.Values("--env")}
	c.Do(effect.Connect, c.service(), 0)
	if c.Has("-i --stdin") || c.word(0) == "rsh" {
		c.upload(kit.PipedData(c.call).Payload())
	} else {
		scope.Stdin = value.Of("")
	}
	runInContainer(c.call, argv, scope)
}

func kubectlCopies(c *cloudCall) {
	paths := c.rest()
	if len(paths) < 2 {
		return
	}
	source, dest := paths[0], paths[1]
	if _, inside, fromPod := source.Cut(":"); fromPod {
		c.Do(effect.Download, c.service(), 0)
		c.Write(c.Placed(source.With(inside), dest, false), containerFile(c.call, source.With(inside)))
		return
	}
	c.Flags |= cmd.Recursive
	c.upload(c.Read(source).Payload())
	pod, _, _ := dest.Cut(":")
	c.On("pod", dest.With(pod)).Do(effect.ChangeRemote, "", 0, dest)
}

var clusterRules = []cloudRule{
	{Path: "* completion", Does: cloudPrintsSetup},
	{Path: "helm repo|plugin|dependency|dep|registry|template|lint|package|create|pull|env|search|show", Does: cloudWorksLocally},
	{Path: "helm un", Does: cloudDestroys},
	{Path: "helm push", Does: helmPushes},
	{Path: "helm upgrade|rollback", If: "--force --force-replace", Does: cloudMayDestroy},
	{Path: "helm status|history|test", Does: cloudReads},

	{Path: "minikube docker-env|podman-env", Does: cloudPrintsSetup},
	{Path: "minikube kubectl", Does: minikubeRunsKubectl},
	{Path: "minikube|colima ssh", Does: cloudRunsOnMachine},
	{Path: "kind get kubeconfig", Does: cloudPrintsSecret},
	{Path: "k3d kubeconfig get", Does: cloudPrintsSecret},
	{Path: "kind|minikube|colima delete", Does: cloudDropsData},
	{Path: "k3d cluster|node|registry delete|del|rm", Does: cloudDropsData},
	{Path: "kind|minikube|k3d|colima", Does: cloudWorksLocally},

	{Path: "docker|podman service scale|update", If: "*=0", Unless: "--update-parallelism=0", Does: cloudTakesDown},
	{Path: "docker swarm leave", If: "-f --force", Does: cloudDestroys},
	{Path: "docker swarm join-token|unlock-key", Does: cloudPrintsSecret},
	{Path: "docker stack down", Does: cloudDestroys},
	{Path: "docker|podman * ps|services", Does: cloudReads},
	{Path: "podman machine rm|reset", Does: cloudDropsData},
	{Path: "podman machine|pod", Does: cloudWorksLocally},

	{Path: "eksctl drain", Does: cloudTakesDown},
	{Path: "eksctl scale", If: "--nodes=0 -N=0", Does: cloudTakesDown},
	{Path: "kops delete", Unless: "--yes -y", Does: cloudReads},
	{Path: "argocd app sync", If: "--prune --force --replace", Does: cloudMayDestroy},
	{Path: "argocd account generate-token", Does: cloudPrintsSecret},
	{Path: "argocd admin initial-password", Does: cloudPrintsSecret},
	{Path: "nomad stop", Does: cloudTakesDown},
	{Path: "nomad job stop", Does: cloudTakesDown},
	{Path: "nomad node drain", If: "-enable", Does: cloudTakesDown},
	{Path: "nomad var get", Does: cloudPrintsSecret},
	{Path: "consul leave|force-leave", Does: cloudTakesDown},
	{Path: "consul snapshot restore", Does: cloudDropsData},
}

func runClusterTool(c *call) { runCloud(c, clusterRules) }

func helmPushes(c *cloudCall) {
	chart := c.rest()[:min(1, len(c.rest()))]
	c.On("chart", chart...).Do(effect.Publish, "the chart", 0, chart...)
}

func minikubeRunsKubectl(c *cloudCall) {
	c.Run(slices.Concat(c.words, kit.AfterDashes(c.call)), cmd.Scope{})
}
