package develop

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/cloud"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/git"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// ghChange records a call of the API that changes something, by what its endpoint stands for.
func ghChange(c *call, kind effect.Kind, endpoint value.Field, query string) {
	route := endpoint.String()
	traits := kit.ForgeChange(route)
	if strings.Contains(query, "BranchProtectionRule(") || strings.Contains(query, "RepositoryRuleset(") || ghSets(c, "default_branch") {
		traits = effect.Untrusted
	}
	c.On("endpoint", endpoint)
	switch branch, changesBranch := ghBranchOf(c, endpoint); {
	case changesBranch:
		if len(branch) == 0 || git.IsDefaultBranch(c, branch[0].String()) {
			traits = effect.DefaultBranch
		}
		c.On("branch", branch...).Do(kind, "the GitHub resource", traits, endpoint)
	case kind == effect.DestroyRemote:
		c.Do(kind, "the GitHub resource", 0, endpoint)
	case strings.Contains(route, "/secrets/"):
		c.Do(effect.DestroyRemote, "any old value of the GitHub secret", 0, endpoint)
	case strings.HasSuffix(route, "/releases") && !ghHasField(c, "draft=true"):
		c.Do(effect.Publish, "the GitHub resource", 0, endpoint)
	case traits == effect.Untrusted:
		c.Do(kind, "the safeguard", traits, endpoint)
	case traits == effect.Deploys:
		c.Do(kind, "", traits, endpoint)
	default:
		c.Do(kind, "the GitHub resource", 0, endpoint)
	}
}

// ghBranchOf returns the branch to which a request commits without a push; none for the default one.
func ghBranchOf(c *call, endpoint value.Field) (branch []value.Field, found bool) {
	if _, name, found := endpoint.Cut("/git/refs/heads/"); found {
		return []value.Field{endpoint.With(name)}, true
	}
	key := "branch"
	if route := endpoint.String(); strings.HasSuffix(route, "/merges") {
		key = "base"
	} else if !strings.Contains(route, "/contents/") {
		return nil, false
	}
	for _, field := range c.Values("-f --raw-field -F --field") {
		if name, text, _ := field.Cut("="); name.Is(key) {
			branch = []value.Field{field.With(text)}
		}
	}
	return branch, true
}

func ghSets(c *call, key string) bool {
	return slices.ContainsFunc(c.Values("-f --raw-field -F --field"), func(field value.Field) bool {
		return strings.HasPrefix(field.Prefix(), key+"=")
	})
}

func isScanningTurnedOff(given cmd.Given) bool {
	return strings.HasPrefix(given.Name, "--enable-") && cmd.IsOff(given.Value.String())
}

func runGhWorkflow(c *call) {
	workflow := value.Abbreviate(value.Join(c.FirstOperand()).String())
	switch c.On("workflow", c.FirstOperand()...); {
	case strings.HasSuffix(c.Name, " disable"):
		c.Do(effect.ChangeRemote, "the checks of the repository, by switching off "+workflow, effect.Untrusted)
	case kit.NamesDeployment(workflow) && !ghHasField(c, "dry_run=true dry-run=true"):
		c.Do(effect.ChangeRemote, "what the workflow "+workflow+" serves", effect.Deploys)
	default:
		ghActOnNamed(c, effect.ChangeRemote)
	}
	c.PrintUnseen()
}

func runGhCheckout(c *call) {
	c.Do(effect.Connect, githubHost, 0)
	git.NoteUnknownBranch(c)
	c.PrintUnseen()
}

// runGlab adds what only a forge has to the verbs of any hosting tool.
func runGlab(c *call) {
	method, hasMethod := c.Value("-X --method")
	hasFields := slices.ContainsFunc(c.Args, func(arg value.Field) bool {
		return wordlist.Has("-f -F --field --raw-field --input", arg.Prefix())
	})
	changes := hasMethod && !wordlist.Has("GET HEAD DELETE", strings.ToUpper(method.String())) || !hasMethod && hasFields
	switch words := value.Join(c.Operands[:min(2, len(c.Operands))]).String(); {
	case len(c.Operands) < 2:
	case words == "api graphql" && slices.ContainsFunc(c.Args, isDestroyingQuery):
		c.Do(effect.DestroyRemote, "the GitLab resource graphql", 0)
	case c.Operands[0].Is("api") && changes:
		c.Marked(kit.ForgeChange(c.Operands[1].String()))
	case words == "release create":
		c.On("release").Do(effect.Publish, "the release", 0, c.Operands[2:min(3, len(c.Operands))]...)
	case words == "mr checkout":
		git.NoteUnknownBranch(c)
	}
	cloud.RunHostingTool(c)
}

// noteForgeQuery leaves out a call that opens a browser, or that names another host, to which the tool would send what it is given.
func noteForgeQuery(c *effect.Call) {
	isElsewhere := func(word effect.Word) bool {
		scheme, rest, isURL := strings.Cut(word.Text, "://")
		return isURL && (scheme != "https" || !wordlist.Has("github.com api.github.com gitlab.com", strings.Split(rest, "/")[0]))
	}
	namesHost := func(repository effect.Word) bool {
		return !strings.Contains(repository.Text, "://") && (strings.Count(repository.Text, "/") > 1 || strings.Contains(repository.Text, ":"))
	}
	repositories := c.Values("-R --repo")
	if strings.HasPrefix(c.Subcommand, "repo") {
		repositories = append(repositories, c.Operands...)
	}
	opensBrowser := c.Has("--web") || c.Has("-w") && !strings.HasPrefix(c.Subcommand, "run list")
	// A filter of jq's can print the environment, and GitLab's variables hold its secrets.
	showsSecret := slices.ContainsFunc(c.Values("-q --jq"), func(filter effect.Word) bool { return mentionsEnvironment(filter.Text) }) ||
		c.Program == "glab" && slices.ContainsFunc(c.Operands, func(word effect.Word) bool { return strings.Contains(word.Text, "variable") })
	if !opensBrowser && !showsSecret && !c.Has("--hostname") && !slices.ContainsFunc(slices.Concat(c.Operands, repositories), isElsewhere) &&
		!slices.ContainsFunc(repositories, namesHost) {
		c.Traits |= effect.Queries
	}
}

func mentionsEnvironment(filter string) bool {
	names := strings.FieldsFunc(filter, func(r rune) bool { return !unicode.IsLetter(r) && r != '.' && r != '_' })
	return slices.ContainsFunc(names, func(name string) bool {
		name, _, _ = strings.Cut(name, ".")
		return name == "env" || name == "ENV"
	})
}

func isDestroyingQuery(field value.Field) bool {
	_, query, found := strings.Cut(field.String(), "query=")
	return found && kit.GraphQLKind(query) == effect.DestroyRemote
}
