package kit

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// tokenIssuers has the domains that a secret is meant for, by the program that prints it or by how its variable or path starts.
var tokenIssuers = []struct{ program, sources, domains string }{
	{"gh", "$GITHUB_ $GH_", "github.com githubusercontent.com ghcr.io ghe.com githubcopilot.com"},
	{"glab", "$GITLAB_ $CI_JOB_", "gitlab.com"},
	{"gcloud", "$GOOGLE_ $GCP_ $GEMINI_", "googleapis.com gcr.io pkg.dev run.app cloudfunctions.net google.com"},
	{"az", "$AZURE_", "azure.com microsoft.com microsoftonline.com windows.net azure.net azurecr.io"},
	{"aws", "$AWS_", "amazonaws.com amazon.com"},
	{"heroku", "$HEROKU_", "heroku.com"},
	{"", "$NPM_ $NODE_AUTH_", "npmjs.org npmjs.com github.com"},
	{"", "$PYPI_ $TWINE_", "pypi.org"},
	{"", "$OPENAI_", "openai.com azure.com"},
	{"", "$ANTHROPIC_ $CLAUDE_", "anthropic.com claude.ai"},
	{"", "$STRIPE_", "stripe.com"},
	{"", "$SLACK_", "slack.com"},
	{"", "$HF_ $HUGGINGFACE_", "huggingface.co hf.co"},
	{"", "$CLOUDFLARE_ $CF_", "cloudflare.com"},
	{"", "/var/run/secrets/kubernetes.io/", "kubernetes.default kubernetes.default.svc kubernetes.default.svc.cluster.local"},
}

// LoggingIn returns text that is sent to an address, in which a token that only proves to its own service who is calling
// counts as no secret. isLogin is set when the text's place already says that it is a credential, as with curl -u.
func LoggingIn(text value.Word, address value.Field, isLogin bool) value.Word {
	if !text.Payload().Origin.Has(effect.FromSecret) {
		return text
	}
	host, unknownHost := cmd.HostOf(address.Word), !cmd.HasKnownHost(address.Word)
	text.Parts = slices.Clone(text.Parts)
	for i, part := range text.Parts {
		before := value.Word{Parts: text.Parts[:i]}.String()
		if part.Kind == value.Hole && isOwnToken(part, host, unknownHost, isLogin || announcesCredential(before)) {
			harmless := *part.Unknown
			harmless.Payload = effect.Payload{}
			text.Parts[i].Unknown = &harmless
		}
	}
	return text
}

// isOwnToken knows the service of some tokens. Any other is taken to go to its own when it stands where a credential does.
func isOwnToken(part value.Part, host string, unknownHost, asCredential bool) bool {
	payload := part.Unknown.Payload
	if !payload.Origin.Has(effect.FromSecret) || payload.Origin.Has(effect.FromWholeHome) {
		return false
	}
	variable, isVariable := strings.CutPrefix(payload.Source, "$")
	service, _, _ := strings.Cut(strings.ToLower(variable), "_")
	for _, issuer := range tokenIssuers {
		starts := func(start string) bool { return strings.HasPrefix(payload.Source, start) }
		if wordlist.Has(issuer.program, payload.Program) || slices.ContainsFunc(strings.Fields(issuer.sources), starts) {
			isUnder := func(domain string) bool { return strings.HasSuffix("."+host, "."+domain) }
			// A company's own server is named after the product, as in gitlab.example.com.
			ownServer := unknownHost || (wordlist.Has("github gitlab npm", service) && strings.HasPrefix(host, service+".") &&
				!strings.Contains(host, ".com."))
			return slices.ContainsFunc(strings.Fields(issuer.domains), isUnder) || (asCredential && isVariable && ownServer)
		}
	}
	if isVariable {
		return asCredential || (!wordlist.Has("api app db my secret auth access", service) && strings.Contains("."+host, "."+service+"."))
	}
	// One value that was picked from a file of settings, or printed by a vault; never a whole file or a key.
	picked := payload.Origin.Has(effect.FromProgram) && !strings.Contains(part.Text, "base64") && !strings.Contains(part.Text, "xxd")
	return asCredential && (payload.Program != "" || (picked && strings.Contains(path.Base(payload.Source), ".env")))
}

// announcesCredential reports whether text ends where a token or password is due: after a header's or a field's name, or a URL's user.
func announcesCredential(text string) bool {
	if _, address, isURL := strings.Cut(text, "://"); isURL && !strings.ContainsAny(address, "/?@") {
		return strings.HasSuffix(address, ":")
	}
	words := strings.FieldsFunc(text[max(0, len(text)-80):], func(r rune) bool { return strings.ContainsRune(" \t\n\"':=?&,{\\", r) })
	for i, word := range slices.Backward(words) {
		if wordlist.Has("authorization proxy-authorization key auth cookie apikey", strings.ToLower(word)) || effect.IsSecretVariable(word) {
			return strings.ContainsAny(text, ":=")
		}
		if i < len(words)-1 || !wordlist.Has("bearer basic bot key sso-key", strings.ToLower(word)) {
			break
		}
	}
	return false
}
