package develop

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// ghUpload records that data goes to GitHub, if it holds any of the origins.
func ghUpload(c *call, payload effect.Payload, origins effect.Origin) {
	if payload.Origin.Has(origins) && !c.Is(cmd.DryRun) {
		c.Emit(effect.Upload, c.Implied(githubHost), 0, payload)
	}
}

// runGhPost sends text that was written to be posted, so only a secret in it makes an upload.
func runGhPost(c *call) {
	var payload effect.Payload
	for _, given := range c.Options {
		switch {
		case !given.HasValue:
		case given.Option.Value == cmd.Message:
			payload = payload.Merge(given.Value.Payload())
		case wordlist.Has("-F --body-file --notes-file", given.Name):
			payload = payload.Merge(c.Read(given.Value).Payload())
		}
	}
	ghUpload(c, payload, effect.FromSecret)
	c.Standard()
}

func runGhRelease(c *call) {
	for _, asset := range c.LaterOperands() {
		file, _, _ := asset.Cut("#") // a label may follow
		ghUpload(c, c.Read(asset.With(file)).Payload(), cmd.LocalData)
	}
	runGhPost(c)
	draft, isSpelled := c.Value("-d --draft")
	isNew := strings.HasSuffix(c.Name, " create") || strings.HasSuffix(c.Name, " new")
	if isSpelled && cmd.IsOff(draft.String()) || isNew && !c.Has("-d --draft") {
		c.On("release", c.FirstOperand()...).Do(effect.Publish, "the release", 0, c.FirstOperand()...)
	}
}

func runGhGist(c *call) {
	if len(c.Operands) == 0 {
		ghUpload(c, c.Input().Payload(), cmd.LocalData)
	}
	ghChangeGist(c, c.Operands)
}

func runGhGistEdit(c *call) {
	files := c.Values("-a --add")
	if len(c.Operands) > 1 && strings.HasSuffix(c.Name, "edit") {
		files = append(files, c.Operands[1])
	}
	ghChangeGist(c, files)
}

func ghChangeGist(c *call, files []value.Field) {
	for _, file := range files {
		ghUpload(c, c.Read(file).Payload(), cmd.LocalData)
	}
	c.On("gist").Do(effect.ChangeRemote, "a gist", 0)
	runGhPost(c)
}

func runGhRepository(c *call) {
	runGhPost(c)
	if c.Has("--default-branch") || slices.ContainsFunc(c.Options, isScanningTurnedOff) {
		c.On("repository", c.FirstOperand()...).Do(effect.ChangeRemote, "the safeguards of the repository", effect.Untrusted, c.FirstOperand()...)
	}
	visibility, _ := c.Value("--visibility")
	if c.OpaqueIfUnknown(visibility); visibility.Is("public") || (c.Has("--public") && c.Has("--push")) {
		c.On("repository", c.FirstOperand()...).Do(effect.Publish, "the repository", 0, c.FirstOperand()...)
	}
}

// ghActOnNamed records an effect on one of what the call's group is about, such as a secret.
func ghActOnNamed(c *call, kind effect.Kind) {
	group := strings.Fields(c.Name)[1]
	c.On(group, c.FirstOperand()...).Do(kind, "the GitHub "+group, 0, c.FirstOperand()...)
}

func runGhDelete(c *call) {
	ghActOnNamed(c, effect.DestroyRemote)
}

func runGhSecretSet(c *call) {
	payload := c.Stdin().Payload()
	if body, ok := c.Value("-b --body"); ok {
		payload = body.Payload()
	} else if file, ok := c.Value("-f --env-file"); ok {
		payload = c.Read(file).Payload()
	}
	if strings.HasPrefix(c.Name, "gh secret") && payload.Origin.Has(effect.FromSecret) {
		// A store for secrets is where one belongs, so this is an upload but no leak.
		payload.Origin = payload.Origin&^effect.FromSecret | effect.FromFile
	}
	ghUpload(c, payload, cmd.LocalData)
	if strings.HasPrefix(c.Name, "gh secret") { // unlike that of a variable, it cannot be read first
		c.On("secret", c.FirstOperand()...).Do(effect.DestroyRemote, "any old value of the GitHub secret", 0, c.FirstOperand()...)
		return
	}
	ghActOnNamed(c, effect.ChangeRemote)
}

func runGhAuthStatus(c *call) {
	c.Do(effect.Connect, githubHost, 0)
	if c.Has("-t --show-token") {
		c.Print(c.Holding(effect.Payload{Origin: effect.FromSecret, Source: "the GitHub token", Program: "gh"}))
		return
	}
	c.PrintUnseen()
}

func runGhClone(c *call) {
	c.Do(effect.Download, githubHost, 0)
	if len(c.Operands) > 1 && c.Dashes != 1 {
		c.Touch(effect.Create, c.Operands[1])
	} else if len(c.Operands) > 0 {
		c.Touch(effect.Create, c.Operands[0].With(c.Operands[0].Base()))
	}
}

func runGhDownload(c *call) {
	c.Do(effect.Download, githubHost, 0)
	if file, ok := c.Value("-O --output"); ok {
		c.Write(file, c.Fetched(c.Implied(githubHost)))
		return
	}
	dir := c.ValueOr("-D --dir", ".")
	c.WriteInto(dir)
}

func runGhAPI(c *call) {
	if len(c.Operands) == 0 {
		return
	}
	endpoint := c.Operands[0]
	payload, query := ghRequestBody(c)
	origins := cmd.LocalData
	if route := endpoint.String(); route == "graphql" || strings.Contains(route, "/issues") || strings.Contains(route, "/pulls") {
		origins = effect.FromSecret
	}
	ghUpload(c, payload, origins)
	if kind := ghRequestKind(c, endpoint, query); kind == effect.Connect {
		c.Do(kind, githubHost, 0)
	} else {
		ghChange(c, kind, endpoint, query)
	}
	if ghHasField(c, "private=false visibility=public") && c.Has("-X --method") && strings.Contains(endpoint.String(), "repos/") {
		c.On("repository", endpoint).Do(effect.Publish, "the repository", 0, endpoint)
	}
	c.PrintUnseen()
}

func ghHasField(c *call, settings string) bool {
	return slices.ContainsFunc(c.Values("-f --raw-field -F --field"), func(field value.Field) bool {
		return !field.Empty() && wordlist.Has(settings, field.String())
	})
}

func runGhConfigGet(c *call) {
	if slices.ContainsFunc(c.Operands, func(key value.Field) bool { return key.Is("oauth_token") }) {
		c.Print(kit.SecretOutput(c, 0))
		return
	}
	c.PrintUnseen()
}

// ghRequestBody returns where the fields of a request come from, and its GraphQL query.
func ghRequestBody(c *call) (payload effect.Payload, query string) {
	for _, given := range c.Options {
		if !given.HasValue || !wordlist.Has("-f --raw-field -F --field --input", given.Name) {
			continue
		}
		name, text, _ := given.Value.Cut("=")
		content := value.Value{text}
		if given.Name == "--input" {
			content = c.Read(given.Value)
		} else if wordlist.Has("-F --field", given.Name) && strings.HasPrefix(text.Prefix(), "@") {
			content = c.Read(given.Value.With(text.Drop(1)))
		}
		if (name.Is("query") || given.Name == "--input") && len(content) > 0 {
			query = new(kit.StatementReader).Spell(c, content[0]).String()
		}
		if given.Name == "--input" {
			var body struct{ Query string }
			_ = json.Unmarshal([]byte(query), &body) // a body that cannot be read leaves no query
			query = body.Query
		}
		payload = payload.Merge(content.Payload())
	}
	return payload, query
}

func ghRequestKind(c *call, endpoint value.Field, query string) effect.Kind {
	if path.Base(endpoint.String()) == "graphql" {
		start := strings.TrimSpace(query)
		isRead := strings.HasPrefix(start, "{") || strings.HasPrefix(start, "query") || strings.HasPrefix(start, "fragment")
		if kind := kit.GraphQLKind(query); kind != effect.Connect || isRead {
			return kind
		}
		c.Opaque(0)
		return effect.ChangeRemote // what cannot be read may be a mutation
	}
	method, given := c.Value("-X --method")
	c.OpaqueIfUnknown(method)
	switch verb := strings.ToUpper(method.String()); {
	case verb == "DELETE" || (strings.Contains(endpoint.String(), "/git/refs/") && ghHasField(c, "force=true")):
		return effect.DestroyRemote
	case verb == "GET" || verb == "HEAD" || (!given && !c.Has("-f --raw-field -F --field --input")):
		return effect.Connect
	default:
		return effect.ChangeRemote
	}
}
