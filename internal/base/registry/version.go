package registry

import (
	"net/url"
	"path"
	"strings"
)

// Version returns the version, range or tag that an operand asks for, as it is spelled; "" if it has none.
func (r Registry) Version(operand string) string {
	operand = strings.TrimSpace(operand)
	switch {
	case operand == "":
		return ""
	case r == NPM:
		version := afterNPMName(strings.TrimPrefix(operand, "npm:"))
		if actual, isAlias := strings.CutPrefix(version, "npm:"); isAlias {
			return afterNPMName(actual)
		}
		return version
	case r == PyPI:
		rest := upTo(operand, ";")[len(upTo(operand, afterPyPIName)):]
		if _, afterExtras, found := strings.Cut(rest, "]"); found {
			rest = afterExtras
		}
		return strings.Trim(rest, "@() \t")
	default:
		return strings.TrimLeft(operand[len(upTo(operand, "@:=<>~ ")):], "@: ")
	}
}

// afterNPMName passes over the @ of a scope.
func afterNPMName(spec string) string {
	_, version, _ := strings.Cut(strings.TrimPrefix(spec, "@"), "@")
	return version
}

// Tarball returns the package and the version that an address in an npm registry names, as …/@scope/name/-/name-1.0.0.tgz does.
func Tarball(address string) (name, version string, found bool) {
	address = upTo(address, "?#")
	if plain, err := url.PathUnescape(address); err == nil {
		address = plain
	}
	before, file, _ := strings.Cut(address, "/-/")
	folder, name := path.Split(before)
	version, hasName := strings.CutPrefix(file[strings.LastIndexByte(file, '/')+1:], name+"-")
	version, isTarball := strings.CutSuffix(version, ".tgz")
	if !hasName || !isTarball || folder == "" {
		return "", "", false
	}
	if scope := path.Base(folder); strings.HasPrefix(scope, "@") {
		name = scope + "/" + name
	}
	return strings.ToLower(name), version, true
}

// Wanted returns the package and the version that an operand takes from the registry. The name is empty if it takes none.
func (r Registry) Wanted(operand string) (name, version string) {
	request := r.Parse(operand)
	switch {
	case request.Address == "":
		return request.Name, r.Version(operand)
	case r == NPM:
		name, version, _ = Tarball(request.Address)
	}
	return name, version
}
