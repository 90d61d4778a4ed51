package extract

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/quote"
)

const (
	gitLabMain = ".gitlab-ci.yml"
	// maxIncludes is GitLab's own limit.
	maxIncludes = 150
)

// includes gathers the files of one pipeline.
type includes struct {
	*document
	project *os.Root
	files   []*yaml.Node
	seen    map[string]bool
	size    int
	// isComplete is cleared by a file that is not in the project, or cannot be read.
	isComplete bool
}

// pipelineFiles returns the other files of a pipeline: those that a file includes, and those of the project's main file.
func (d *document) pipelineFiles(root *yaml.Node) (files []*yaml.Node, isComplete bool) {
	own, err := filepath.Abs(d.found.path)
	dir, hasMain := folderAbove(filepath.Dir(own), gitLabMain)
	if !hasMain {
		dir = filepath.Dir(own)
	}
	project, openErr := os.OpenRoot(dir)
	if cmp.Or(err, openErr) != nil {
		return nil, d.at(root, "include") == nil
	}
	defer project.Close()
	name := filepath.ToSlash(strings.TrimLeft(strings.TrimPrefix(own, dir), `/\`))
	in := includes{document: d, project: project, seen: map[string]bool{name: true}, isComplete: true}
	if hasMain {
		in.addFile(gitLabMain)
	}
	in.addIncluded(root)
	return in.files, in.isComplete
}

func (in *includes) addIncluded(file *yaml.Node) {
	for _, include := range in.items(in.at(file, "include")) {
		pattern := strings.TrimPrefix(strings.TrimPrefix(cmp.Or(in.textAt(include), in.textAt(include, "local")), "./"), "/")
		if in.at(include, "template") != nil || in.seen[pattern] {
			continue // GitLab's templates set only their own variables
		}
		if len(in.seen) > maxIncludes {
			in.isComplete = false
			return
		}
		// GitLab's ** also matches within a name.
		glob := quote.Braces(strings.Replace(pattern, "**.", "**/*.", 1))
		names, _ := doublestar.Glob(in.project.FS(), glob, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		in.isComplete = in.isComplete && len(names) > 0
		for _, name := range names {
			in.addFile(name)
		}
		in.seen[pattern] = true
	}
}

func (in *includes) addFile(name string) {
	if in.seen[name] {
		return
	}
	in.seen[name] = true
	info, err := in.project.Stat(name)
	if err != nil || !info.Mode().IsRegular() || len(in.seen) > maxIncludes || info.Size() > int64(maxYAML-in.size) {
		in.isComplete = false
		return
	}
	in.size += int(info.Size())
	text, readErr := in.project.ReadFile(name)
	roots, parseErr := parseYAML(string(text))
	in.isComplete = in.isComplete && readErr == nil && parseErr == nil
	for _, root := range roots {
		unplace(root)
		in.addIncluded(root)
		in.files = append(in.files, root)
	}
}

// unplace marks the nodes of another file, whose code has no place in this one.
func unplace(node *yaml.Node) {
	node.Line = 0
	for _, child := range node.Content {
		unplace(child)
	}
}
