package cloud

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

var kubectlRules = []cloudRule{
	{Path: "* exec|rsh|run|debug", Does: kubectlRunsInPod},
	{Path: "* cp", Does: kubectlCopies},
	{Path: "* get", Does: kubectlGets},
	{Path: "* config view", If: "--raw --flatten", Does: cloudPrintsSecret},
	{Path: "* create token", Does: cloudPrintsSecret},
	{Path: "oc whoami", If: "-t --show-token", Does: cloudPrintsSecret},
	{Path: "oc extract", If: "--to=-", Does: cloudPrintsSecret},
	{Path: "* completion", Does: cloudPrintsSetup},
	{Path: "* config use-context|use", Does: kubectlSwitches},
	{Path: "* config current-context", Does: cloudWorksLocally},
	{Path: "* kustomize|options", Does: cloudWorksLocally},
	{Path: "* config|plugin|krew|login|logout|project", Does: cloudSetsUp},
	{Path: "* describe|logs|top|explain|diff|wait|events|version|api-*|cluster-info|port-forward|proxy|attach", Does: cloudReads},
	{Path: "* auth can-i|whoami", Does: cloudReads},
	{Path: "* rollout status|history", Does: cloudReads},
	{Path: "* delete", Does: cloudDestroys},
	{Path: "* replace|apply", If: "--force --prune", Does: cloudDestroys},
	{Path: "* drain", Does: clusterTakesDown},
	{Path: "oc adm drain", Does: cloudTakesDown},
	{Path: "* taint", If: "*:NoExecute", Does: clusterTakesDown},
	{Path: "* scale|patch", If: `--replicas=0 *"replicas":0*`, Does: clusterTakesDown},
	{Path: "* expose|patch", If: `--type=LoadBalancer --type=NodePort *"LoadBalancer"* *"NodePort"*`, Does: clusterOpensUp},
	{Path: "* patch svc|svc/*|service*|ing|ing/*|ingress*", Does: clusterDisrupts},
	{Path: "* set selector", Unless: "--local", Does: clusterDisrupts},
	{Path: "* set env", If: "--list", Does: cloudPrintsSecret},
	{Path: "* set image|env|resources", Unless: "--local", Does: clusterDeploys},
	{Path: "* rollout undo|restart|latest", Does: clusterDeploys},
	{Path: "* create clusterrolebinding|rolebinding", If: "--clusterrole=cluster-admin", Does: cloudGrantsWide},
	{Path: "oc adm policy add-*", If: "cluster-admin privileged", Does: cloudGrantsWide},
	{Path: "* apply view-last-applied", Does: cloudReads},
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
	// The annotations hold the manifest that was applied.
	onlyDescribes := wordlist.AnyIn(".metadata. .type", format) && !wordlist.AnyIn(".data annotations", format)
	showsData := !wordlist.Has("name wide", cmp.Or(format, "name")) && !onlyDescribes
	if (showsData && slices.ContainsFunc(c.rest(), namesSecrets)) || (c.given("--raw") && c.given("*/secrets*")) {
		c.name(2)
		cloudPrintsSecret(c)
		return
	}
	if showsData {
		c.OpaqueIfUnknown(c.rest()[:min(1, len(c.rest()))]...)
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
	if (c.word(0) != "create" || c.Has("-f --filename -k --kustomize")) && c.appliesToLive() {
		c.actAs(effect.ChangeRemote, "remote resources, with", effect.Deploys)
	} else {
		c.act(effect.ChangeRemote, "remote resources, with")
	}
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
