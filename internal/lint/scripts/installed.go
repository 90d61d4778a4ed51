package scripts

import (
	"io/fs"
	"slices"
)

// isInstalled reports whether a tool has filled a folder, so that nobody in the project would mend what is in it.
// A name that people also use for their own code, such as env or vendor, counts only with the tool's mark inside.
func isInstalled(name string, entries []fs.DirEntry) bool {
	switch name {
	case "node_modules", "bower_components", "jspm_packages", ".pnpm-store", // JavaScript
		"site-packages", "dist-packages", "__pypackages__", ".eggs", ".tox", ".nox", // Python
		".terraform", ".terragrunt-cache", ".direnv", ".hg", ".svn":
		return true
	}
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		switch entry.Name() {
		case "pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", ".cargo-checksum.json":
			return true
		case "modules.txt", "autoload.php": // Go, Composer
			return name == "vendor"
		case "Manifest.lock":
			return name == "Pods"
		case "ruby": // Bundler
			return name == "bundle" || name == ".bundle"
		default:
			return false
		}
	})
}
