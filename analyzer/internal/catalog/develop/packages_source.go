package develop

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/registry"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// The lists name each option by one spelling, since the letters differ between managers.
const (
	packageIndexOptions    = "--registry --index-url --extra-index-url --index --default-index --find-links --source --channel --mirror"
	packageInsecureOptions = "--trusted-host --allow-insecure-host --no-strict-ssl --insecure -insecure"
	systemChecksOff        = aptUnchecked + " --nogpgcheck --no-gpgchecks --no-gpg-checks --allow-unsigned-rpm --gpg-auto-import-keys " +
		"--dangerous --no-check-certificate --no-gpg-verify --nosignature --nodigest --nofiledigest --noverify --no-debsig --force-bad-verify"
)

// packageIndexHosts are the registries that the managers, or their largest projects, run themselves.
const packageIndexHosts = "registry.npmjs.org registry.npmjs.com registry.yarnpkg.com npm.jsr.io pypi.org pypi.python.org " +
	"files.pythonhosted.org download.pytorch.org data.pyg.org pypi.nvidia.com pypi.ngc.nvidia.com www.piwheels.org " +
	"conda.anaconda.org repo.anaconda.com rubygems.org crates.io index.crates.io proxy.golang.org " +
	"api.nuget.org www.cpan.org cpan.metacpan.org dl-cdn.alpinelinux.org"

// packageIndexPlaces are official too, on hosts where anyone can publish.
var packageIndexPlaces = []string{
	"https://storage.googleapis.com/jax-releases/", "https://storage.googleapis.com/libtpu-releases/",
	"https://github.com/explosion/spacy-models/releases/", "https://github.com/rust-lang/crates.io-index",
}

func managerOf(c *call) string {
	program, _, _ := strings.Cut(c.Name, " ")
	return program
}

// requestOf also reads an operand of which only the start is known, as in "a@$version".
func requestOf(from registry.Registry, operand value.Field) registry.Request {
	if text, known := operand.Known(); known {
		return from.Parse(text)
	}
	start := operand.Prefix()
	one, other := from.Parse(start+"1"), from.Parse(start+"2")
	if one.Name != other.Name {
		one.Name = ""
	}
	if !strings.Contains(start, ":") {
		one.Address = "" // "dist/$file" is more likely a path than an owner's project
	}
	return one
}

func appendPackage(packages []string, from registry.Registry, request registry.Request) []string {
	if request.Name == "" {
		return packages
	}
	return append(packages, string(from)+":"+request.Name)
}

// isForeignAddress passes a folder, and the name of an index that is already configured.
func isForeignAddress(address string) bool {
	scheme, rest, isURL := strings.Cut(address, "://")
	host := cmd.HostOf(value.Text(rest))
	switch {
	case !isURL:
		return strings.Contains(address, ":") && !strings.HasPrefix(address, "file:")
	case strings.HasSuffix(scheme, "file") || cmd.IsLoopback(host):
		return false
	case !strings.HasSuffix(scheme, "https") || strings.Contains(rest, "/.."):
		return true
	default:
		return !wordlist.Has(packageIndexHosts, host) &&
			!slices.ContainsFunc(packageIndexPlaces, func(place string) bool { return strings.HasPrefix(address, place) })
	}
}

// namesForeignIndex reads a list of addresses, as a setting holds them.
func namesForeignIndex(list string) bool {
	addresses := strings.FieldsFunc(list, func(r rune) bool { return r == ' ' || r == ',' || r == '|' })
	return slices.ContainsFunc(addresses, func(address string) bool { return strings.Contains(address, "://") && isForeignAddress(address) })
}

func namesForeignHost(list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(address string) bool {
		host := cmd.HostOf(value.Text(address))
		return !cmd.IsLoopback(host) && !wordlist.Has(packageIndexHosts, host)
	})
}

func isSwitchedOn(state string) bool { return wordlist.Has("1 true yes on", strings.ToLower(state)) }

func isUntrustedOption(given cmd.Given) bool {
	text := given.Value.String()
	switch {
	case given.Name == "--strict-ssl":
		return given.HasValue && cmd.IsOff(text)
	case packageOptionAmong(given, packageInsecureOptions):
		return !given.HasValue || namesForeignHost(text)
	case given.Name == "--git":
		return isForeignAddress(text)
	case given.Name == "--pip-args":
		return namesForeignIndex(text) || strings.Contains(text, "--trusted-host")
	case given.Name == "--config":
		name, state, _ := strings.Cut(text, "=")
		return isUntrustedSetting(name, strings.Trim(state, ` "'`))
	default:
		return (given.Option.Value == cmd.Loads || packageOptionAmong(given, packageIndexOptions)) && namesForeignIndex(text)
	}
}

// isUntrustedSetting judges a setting or variable of any manager by the words in its name.
func isUntrustedSetting(name, state string) bool {
	name = strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name))
	has := func(words string) bool { return wordlist.AnyIn(words, name) }
	switch {
	case has("gonosumdb goinsecure trustedhost insecurehost unsafehttp"):
		return namesForeignHost(state)
	case has("goflags"):
		return strings.Contains(state, "-insecure")
	case has("nosumcheck noverify allowunauthenticated allowinsecure allowweak disablechecksum"):
		return isSwitchedOn(state)
	case has("strictssl verify gpgcheck rejectunauthorized gosumdb"):
		return cmd.IsOff(state)
	case has("checksumbehavior"):
		return state == "ignore"
	default:
		return has("registr index findlinks mirror goproxy source channel baseurl pypi.url") && namesForeignIndex(state)
	}
}

// sourceVariables tell a manager where to get packages, and whether to check them.
var sourceVariables = [...]struct{ managers, names string }{
	{
		"npm npx pnpm pnpx yarn yarnpkg bun bunx",
		"npm_config_registry NPM_CONFIG_REGISTRY npm_config_strict_ssl NPM_CONFIG_STRICT_SSL NODE_TLS_REJECT_UNAUTHORIZED YARN_REGISTRY " +
			"YARN_NPM_REGISTRY_SERVER YARN_ENABLE_STRICT_SSL YARN_STRICT_SSL YARN_CHECKSUM_BEHAVIOR BUN_CONFIG_REGISTRY GIT_SSL_NO_VERIFY",
	},
	{
		"pip pipx pipenv uv uvx poetry pdm hatch flit rye",
		"PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_FIND_LINKS PIP_TRUSTED_HOST UV_INDEX UV_INDEX_URL UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL " +
			"UV_FIND_LINKS UV_INSECURE_HOST UV_NO_VERIFY_HASHES PIPENV_PYPI_MIRROR PYTHONHTTPSVERIFY GIT_SSL_NO_VERIFY",
	},
	{"conda mamba micromamba", "CONDA_SSL_VERIFY CONDA_CHANNELS"},
	{"go", "GOPROXY GOSUMDB GONOSUMDB GONOSUMCHECK GOINSECURE GOFLAGS GIT_SSL_NO_VERIFY"},
}

func hasUntrustedEnvironment(c *call) bool {
	manager := strings.TrimRight(managerOf(c), "0123456789.")
	for _, family := range sourceVariables {
		if !wordlist.Has(family.managers, manager) {
			continue
		}
		for name := range strings.FieldsSeq(family.names) {
			for _, state := range c.Getenv(name) {
				// GONOSUMDB for a team's own modules is how private code is fetched.
				if start := state.Prefix(); start != "" && (name != "GONOSUMDB" || start == "*") && isUntrustedSetting(name, state.String()) {
					return true
				}
			}
		}
	}
	return false
}

// setsUntrustedSource reads "NAME VALUE", or any number of "NAME=VALUE".
func setsUntrustedSource(operands []value.Field) bool {
	for i, operand := range operands {
		name, state, joined := strings.Cut(operand.String(), "=")
		if !joined && i+1 < len(operands) {
			state = operands[i+1].String()
		}
		if isUntrustedSetting(name, state) {
			return true
		}
	}
	return false
}

func untrustedIf(condition bool) effect.Traits {
	if condition {
		return effect.Untrusted
	}
	return 0
}

// runSourceSetting covers a setting that matters only for where packages come from.
func runSourceSetting(c *call) {
	c.Do(effect.Configure, "the "+managerOf(c)+" setting", untrustedIf(setsUntrustedSource(c.Operands)), packageSettingName(c)...)
}

func runSourceAdd(c *call) { noteSources(c, c.Operands) }

func runGemSources(c *call) {
	noteSources(c, c.Values("-a --add --append --prepend"))
	c.PrintUnseen()
}

func noteSources(c *call, sources []value.Field) {
	if len(sources) > 0 {
		c.Do(effect.Configure, "where "+managerOf(c)+" gets packages", untrustedIf(namesForeignIndex(value.Join(sources).String())))
	}
}

func systemInstallTraits(c *call) effect.Traits {
	foreign := func(field value.Field) bool { return namesForeignIndex(field.String()) }
	return effect.SystemWide | untrustedIf(c.Has(systemChecksOff) || setsUntrustedSource(c.Values("-o --option --setopt")) ||
		slices.ContainsFunc(c.Operands, foreign) || slices.ContainsFunc(c.Values("--repofrompath -X --repository -p --plus-repo"), foreign))
}

// noteSystemPackages records the install of the operands.
func noteSystemPackages(c *call) {
	if c.Is(cmd.DryRun) {
		return
	}
	var packages []string
	for _, operand := range c.Operands {
		if request := requestOf(registry.System, operand); request.Name != "" {
			if strings.HasPrefix(managerOf(c), "apt") {
				request.Name, _, _ = strings.Cut(request.Name, "/") // the release
			}
			packages = appendPackage(packages, registry.System, request)
		}
	}
	name, payload := c.Describe(systemPackagesNamed, c.Operands)
	c.Installs(name, systemInstallTraits(c), payload, packages)
}
