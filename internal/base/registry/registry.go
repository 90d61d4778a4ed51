// Package registry reads the names of packages as their registries do, and
// knows offline which are one slip away from a popular one.
package registry

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A Registry is where a package manager looks names up, spelled as in an effect's Packages.
type Registry string

// The registries.
const (
	NPM      Registry = "npm"
	PyPI     Registry = "pypi"
	Crates   Registry = "crates"
	Go       Registry = "go"
	Gem      Registry = "gem"
	Conda    Registry = "conda"
	Composer Registry = "composer"
	CPAN     Registry = "cpan"
	NuGet    Registry = "nuget"
	Tool     Registry = "tool"
	System   Registry = "system"
)

// A Request is what one operand of an install asks for. A local path leaves both fields empty.
type Request struct {
	// Name is normalised, and has no version.
	Name string
	// Address is the URL or git address that the package comes from in place of the registry.
	Address string
}

// Parse reads an operand.
func (r Registry) Parse(operand string) Request {
	operand = strings.TrimSpace(operand)
	switch {
	case isLocal(operand):
		return Request{}
	case r == NPM:
		return parseNPM(operand)
	case r == PyPI:
		return parsePyPI(operand)
	case isAddress(operand):
		return Request{Address: operand}
	case isArchive(operand) && r != Go:
		return Request{}
	case r == Go:
		name := upTo(operand, "@")
		if !strings.Contains(upTo(name, "/"), ".") {
			return Request{} // the standard library, or a word such as "all"
		}
		return Request{Name: strings.TrimSuffix(name, "/...")}
	case r == Crates:
		return Request{Name: strings.ReplaceAll(strings.ToLower(upTo(operand, "@")), "_", "-")}
	case r == CPAN:
		return Request{Name: upTo(operand, "@~")}
	case r == Conda:
		return Request{Name: strings.ToLower(upTo(operand[strings.LastIndexByte(operand, ':')+1:], "=<>![ "))}
	default:
		return Request{Name: strings.ToLower(upTo(operand, "@:=<>~ "))}
	}
}

func parseNPM(operand string) Request {
	if isAddress(operand) && !strings.Contains(upTo(operand, ":")[1:], "@") || strings.HasPrefix(operand, "git@") {
		return Request{Address: operand}
	}
	name, version := operand, ""
	if at := strings.IndexByte(operand[1:], '@'); at >= 0 {
		name, version = operand[:at+1], operand[at+2:]
	}
	if actual, isAlias := strings.CutPrefix(version, "npm:"); isAlias && actual != "" {
		return Request{Name: strings.ToLower(actual[:1] + upTo(actual[1:], "@"))}
	}
	name = strings.TrimPrefix(name, "npm:")
	switch {
	case strings.Contains(name, ":") || isTarball(name) || version != "" && isLocal(version):
		return Request{}
	case isAddress(version):
		return Request{Name: strings.ToLower(name), Address: version}
	case isGitHubShorthand(name):
		return Request{Address: "github:" + name}
	case isGitHubShorthand(version):
		return Request{Name: strings.ToLower(name), Address: "github:" + version}
	case !strings.HasPrefix(name, "@") && strings.Contains(name, "/"):
		return Request{}
	default:
		return Request{Name: strings.ToLower(name)}
	}
}

// isGitHubShorthand is true of "owner/project", which npm never takes for a folder.
func isGitHubShorthand(text string) bool {
	text = upTo(text, "#")
	return strings.Count(text, "/") == 1 && !strings.ContainsAny(text, "@: ") && !strings.HasSuffix(text, "/") && !isArchive(text)
}

const afterPyPIName = "[=<>!~;@( \t"

func parsePyPI(operand string) Request {
	name := upTo(operand, afterPyPIName)
	_, source, _ := strings.Cut(operand, "@")
	source = strings.TrimSpace(source)
	switch {
	case isAddress(name) || strings.HasPrefix(operand, "git+git@") || strings.HasPrefix(operand, "git@"):
		return Request{Address: operand}
	case strings.Contains(name, "/") || isArchive(name) || source != "" && isLocal(source):
		return Request{}
	}
	words := strings.FieldsFunc(strings.ToLower(name), isSeparator)
	request := Request{Name: strings.Join(words, "-")}
	if isAddress(source) {
		request.Address = source
	}
	return request
}

func isSeparator(r rune) bool { return r == '-' || r == '_' || r == '.' }

func upTo(text, ends string) string {
	if at := strings.IndexAny(text, ends); at >= 0 {
		return text[:at]
	}
	return text
}

func isLocal(text string) bool {
	if scheme, _, found := strings.Cut(text, ":"); found && wordlist.Has("file git+file link portal workspace catalog patch", scheme) {
		return true
	}
	return text == "" || text[0] == '.' || text[0] == '/' || strings.HasPrefix(text, "~/")
}

func isAddress(text string) bool {
	scheme, rest, found := strings.Cut(text, ":")
	if !found || scheme == "" {
		return false
	}
	return strings.HasPrefix(rest, "//") || strings.HasPrefix(scheme, "git@") || wordlist.Has("github gitlab bitbucket gist", scheme)
}

// isTarball is true of the only names that npm takes for a file. One such as a.zip is a package's.
func isTarball(name string) bool {
	return !strings.HasPrefix(name, "@") && (wordlist.Has(".tgz .tar", path.Ext(name)) || strings.HasSuffix(name, ".tar.gz"))
}

func isArchive(name string) bool {
	return wordlist.Has(".tgz .gz .tar .bz2 .xz .zst .zip .whl .gem .deb .rpm .apk", path.Ext(name))
}
