// Package kubeconfig tells which cluster kubectl would talk to. It takes nothing else from its files, which also hold keys.
package kubeconfig

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"

	"go.yaml.in/yaml/v3"
)

// The option that names the one file, and the variable that lists several.
const (
	Option   = "--kubeconfig"
	Variable = "KUBECONFIG"
)

// Files returns those that are read, given the values of the Option and the Variable. An empty one is not set.
func Files(option, variable, home string) []string {
	switch {
	case option != "":
		return []string{option}
	case variable != "":
		return filepath.SplitList(variable)
	default:
		return []string{path.Join(home, ".kube/config")}
	}
}

// Context returns the current context of the first file that has one, as kubectl merges them. It passes over a missing file.
// The error is that of an earlier file which could not be read, and so may name another context.
func Context(files []string, read func(file string) ([]byte, error)) (name string, doubt error) {
	for _, file := range files {
		if file == "" {
			continue
		}
		var settings struct {
			Context string `yaml:"current-context"`
		}
		text, err := read(file)
		if err == nil {
			err = yaml.Unmarshal(text, &settings)
		}
		if err == nil && settings.Context != "" {
			return settings.Context, doubt
		}
		if !errors.Is(err, fs.ErrNotExist) {
			doubt = cmp.Or(doubt, err)
		}
	}
	return "", doubt
}
