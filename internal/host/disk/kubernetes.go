package disk

import (
	"github.com/bashrisk/bashrisk/internal/base/kubeconfig"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

// KubernetesContext returns the current context of the first of some files that has one.
func (i *Inspector) KubernetesContext(files []string) string {
	const largest = 16 << 20
	// A context that is in doubt can still be the one in use, and a name only ever adds a stop.
	name, _ := kubeconfig.Context(files, func(file string) ([]byte, error) { return textfile.ReadPlain(file, largest) })
	return name
}
