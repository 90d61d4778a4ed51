package policy

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

var production = NewRule(config.Production, "leave changes to production to a person")

// selectors say how programs are pointed at a cluster, an account or a server.
var selectors = []struct{ programs, options, variables string }{
	{"kubectl oc helm flux argocd", "--context --kube-context --cluster -n --namespace --kubeconfig --server", "KUBECONFIG HELM_KUBECONTEXT"},
	{"aws cdk sam eksctl serverless sls", "--profile --stage", "AWS_PROFILE AWS_DEFAULT_PROFILE"},
	{"terraform tofu terragrunt", "-var-file -chdir", "TF_WORKSPACE AWS_PROFILE"},
	{"pulumi", "-s --stack", "AWS_PROFILE"},
	{"gcloud gsutil bq firebase", "--project --project_id --configuration", "CLOUDSDK_CORE_PROJECT CLOUDSDK_ACTIVE_CONFIG_NAME"},
	{"az", "--subscription -g --resource-group", ""},
	{"heroku fly flyctl", "-a --app -r --remote", "HEROKU_APP FLY_APP"},
	{"docker podman docker-compose", "--context -H --host", "DOCKER_CONTEXT DOCKER_HOST"},
	{"psql pg_restore dropdb mysql mariadb mysqladmin redis-cli mongosh mongo", "-h -d --dbname --database", "PGHOST PGDATABASE MYSQL_HOST"},
	{"", "--host --env --environment", "DATABASE_URL RAILS_ENV"},
}

// hostIn returns the host of a URL, and any other text as it is.
func hostIn(text string) string {
	if _, rest, isURL := strings.Cut(text, "://"); isURL {
		rest = rest[:strings.IndexAny(rest+"/", "/?")]
		text, _, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], ":")
	}
	return text
}

// placesOf returns the names of all that a call is pointed at. An option of its own takes the place of the surroundings.
func (s Setting) placesOf(call effect.Call, earlier []effect.Call) []string {
	program := path.Base(call.Words[0])
	var places []string
	for _, selector := range selectors {
		if selector.programs != "" && !wordlist.Has(selector.programs, program) {
			continue
		}
		choosesAccount := false
		for i, word := range call.Words[1:] {
			option, value, joined := strings.Cut(word, "=")
			if !joined && i+2 < len(call.Words) {
				value = call.Words[i+2]
			}
			if wordlist.Has(selector.options, option) {
				places = append(places, hostIn(value), path.Base(value))
				choosesAccount = choosesAccount || wordlist.Has("--context --kube-context --profile --project --stack -s -h --host", option)
			} else if selector.programs != "" && strings.Contains(word, "://") {
				places = append(places, hostIn(word))
			}
		}
		if !choosesAccount {
			places = append(places, s.surroundings(call, selector.variables)...)
			places = append(places, s.switchedTo(selector.programs, earlier)...)
		}
	}
	return places
}

func (s Setting) surroundings(call effect.Call, variables string) []string {
	var places []string
	for name := range strings.FieldsSeq(variables) {
		value, set := call.Env[name]
		if !set {
			value = s.Env[name]
		}
		places = append(places, path.Base(hostIn(value)))
	}
	return places
}

// switchedTo returns what the command has last made the default for some programs, or else what kubectl's is now.
func (s Setting) switchedTo(programs string, earlier []effect.Call) []string {
	isKubernetes := wordlist.Has(programs, "kubectl")
	for _, call := range slices.Backward(earlier) {
		program, last := path.Base(call.Words[0]), len(call.Words)-1
		selects := slices.ContainsFunc(call.Words, func(word string) bool { return wordlist.Has("use-context select use activate", word) })
		if (wordlist.Has(programs, program) && selects) || (isKubernetes && program == "kubectx") {
			return call.Words[last:]
		}
	}
	if isKubernetes && s.Disk != nil {
		return []string{s.Disk.KubernetesContext()}
	}
	return nil
}

// inProduction asks about a change to what the policy marks as production, and denies a destruction there.
func (s Setting) inProduction(findings []analyzer.Finding, e *effect.Effect, calls []effect.Call) []analyzer.Finding {
	isRemote := e.Host != "" || e.Kind.Category() == effect.Network || e.Kind == effect.DropData
	if len(s.Production) == 0 || !isRemote || !e.Kind.Changes() || e.Target.Zone == effect.Temp || e.Certainty == effect.If {
		return findings
	}
	places := []string{e.Host}
	if !strings.HasPrefix(e.Program, "git") || strings.Contains(e.Peer, ".") {
		places = append(places, e.Peer)
	}
	for i, call := range calls {
		if call.Span.Contains(e.Command) {
			places = append(places, s.placesOf(call, calls[:i])...)
		}
	}
	at := slices.IndexFunc(places, func(place string) bool {
		return strings.Trim(place, ".") != "" &&
			slices.ContainsFunc(s.Production, func(pattern string) bool { return wordMatches(strings.ToLower(pattern), strings.ToLower(place)) })
	})
	if at < 0 {
		return findings
	}
	verdict := analyzer.Ask
	if e.Kind.Destroys() {
		verdict = analyzer.Deny
	}
	return append(findings, NewFinding(production, e, verdict, fmt.Sprintf("%s, and the policy marks %s as production", e, places[at])))
}
