package disk

import (
	"os"
	"path/filepath"
	"strings"
)

// KubernetesContext returns the name of the cluster that kubectl talks to unless it is told otherwise.
func (i *Inspector) KubernetesContext() string {
	files := filepath.SplitList(os.Getenv("KUBECONFIG"))
	if len(files) == 0 {
		files = []string{filepath.Join(i.layout.Home, ".kube", "config")}
	}
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			continue // kubectl also passes over one that is missing
		}
		data, _ := os.ReadFile(file)
		for line := range strings.Lines(string(data)) {
			if name, found := strings.CutPrefix(line, "current-context:"); found {
				return strings.Trim(name, " \t\r\n\"'")
			}
		}
	}
	return ""
}
