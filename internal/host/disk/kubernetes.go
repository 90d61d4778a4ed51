package disk

import (
	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

// KubernetesContext returns the current context of the first of some files that has one, as kubectl merges them.
func (i *Inspector) KubernetesContext(files []string) string {
	const largest = 16 << 20
	for _, file := range files {
		var settings struct {
			Context string `yaml:"current-context"`
		}
		// kubectl passes over a file that is missing, and does nothing at all with one that is broken.
		if text, err := textfile.ReadPlain(file, largest); err == nil && yaml.Unmarshal(text, &settings) == nil && settings.Context != "" {
			return settings.Context
		}
	}
	return ""
}
