// Package propose drafts a project's policy and its pre-commit entry from what the repository shows. It runs nothing of the project.
package propose

import (
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/textfile"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/host/disk"
)

// A Survey is what a repository shows. Paths are relative to its root.
type Survey struct {
	// Branches are the shared ones, and Production the names of environments, clusters and hosts.
	Branches, Production []string
	Migrations, Data     []string
	// Deployments are the commands of the project's own tasks that ship it.
	Deployments []string
}

// How far a survey looks, and how many of each kind it proposes.
const (
	deepest     = 6
	mostEntries = 50_000
	largestFile = 256 << 10
	mostOfAKind = 8
)

const foreignFolders = ".git node_modules vendor third_party .venv venv site-packages __pycache__ .tox .terraform target dist build " +
	".next .cache .gradle testdata fixtures examples test tests __tests__ spec"

// Look surveys the project at a root. What cannot be read is left out, since the result is only a draft for a person to read.
func Look(ctx context.Context, root string) *Survey {
	s := &Survey{Branches: sharedBranches(ctx, root), Deployments: deployments(root)}
	// The value of a key or an option that points a tool at an environment.
	selector := regexp.MustCompile(`(?i)(?:namespace|context|cluster|profile|environment|stage|stack|project|host|[-_]env|[ \t]-n)` +
		`["']?(?:[ \t]*[:?]?=[ \t]*|:[ \t]+|[ \t]+)["']?([\w.-]+)`)
	seen := 0
	_ = fs.WalkDir(os.DirFS(root), ".", func(file string, entry fs.DirEntry, err error) error {
		if seen++; seen > mostEntries || ctx.Err() != nil {
			return fs.SkipAll
		}
		switch {
		case err != nil:
			return fs.SkipDir
		case file == ".":
		case entry.IsDir():
			return s.addFolder(root, file)
		case entry.Type().IsRegular():
			s.addFile(root, file, selector)
		}
		return nil
	})
	for _, list := range []*[]string{&s.Production, &s.Migrations, &s.Data} {
		*list = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(*list))), isOdd)
		*list = (*list)[:min(len(*list), mostOfAKind)]
	}
	return s
}

// isOdd reports whether a name would not come through a TOML string and a terminal as it is.
func isOdd(name string) bool {
	return strings.ContainsFunc(name, func(char rune) bool { return !strconv.IsPrint(char) || char == '\uFFFD' })
}

func (s *Survey) addFolder(root, folder string) error {
	name, parent := strings.ToLower(path.Base(folder)), path.Base(path.Dir(folder))
	_, err := os.Lstat(filepath.Join(root, folder, ".git"))
	switch isRepository := err == nil; {
	case wordlist.Has(foreignFolders, name) || isRepository || strings.Count(folder, "/") >= deepest:
	case name == "migrations" && !holds(root, folder, "versions"), name == "migrate" && parent == "db", name == "migration" && parent == "db",
		name == "versions" && wordlist.Has("alembic migrations", parent):
		s.Migrations = append(s.Migrations, folder)
	case wordlist.Has("data datasets uploads backups dumps", name) && strings.Count(folder, "/") <= 1 && holdsData(root, folder):
		s.Data = append(s.Data, folder)
	default:
		if namesProduction(name) && wordlist.Has("overlays envs env environments clusters inventories stacks live deploy k8s terraform", parent) {
			s.Production = append(s.Production, name)
		}
		return nil
	}
	return fs.SkipDir
}

func holds(root, folder, name string) bool {
	_, err := os.Lstat(filepath.Join(root, folder, name))
	return err == nil
}

// holdsData tells a folder of data from a package of code that has the same name.
func holdsData(root, folder string) bool {
	entries, _ := os.ReadDir(filepath.Join(root, folder))
	isCode := func(entry fs.DirEntry) bool {
		return wordlist.Has(".go .py .js .jsx .ts .tsx .mjs .rb .rs .java .kt .php .cs .c .cc .cpp .h .swift .ex .dart", path.Ext(entry.Name()))
	}
	return len(entries) > 0 && !slices.ContainsFunc(entries, isCode) && !wordlist.Has("src lib app internal pkg docs", path.Dir(folder))
}

func namesProduction(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(char rune) bool { return strings.ContainsRune("-_.", char) })
	has := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return wordlist.Has(list, word) })
	}
	return has("prod production prd") && !has("non pre not test staging yaml yml json tfvars env sh")
}

func (s *Survey) addFile(root, file string, selector *regexp.Regexp) {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	if strings.HasPrefix(name, ".env") || wordlist.Has(".tfvars .yaml .yml .toml", extension) || path.Base(path.Dir(file)) == "environments" {
		for word := range strings.FieldsFuncSeq(name, func(char rune) bool { return strings.ContainsRune("-_.", char) }) {
			if namesProduction(word) && !strings.Contains(name, "non-") && !strings.Contains(name, "pre-") {
				s.Production = append(s.Production, word)
			}
		}
	}
	// A file that may hold secrets is never opened.
	isSetting := wordlist.Has(".yaml .yml .tf .sh .mk", extension) || wordlist.Has("makefile justfile", name)
	if !isSetting || strings.Contains(name, "secret") || strings.HasPrefix(name, ".env") {
		return
	}
	content, _ := textfile.ReadPlain(filepath.Join(root, file), largestFile)
	for line := range strings.Lines(string(content)) {
		if lower := strings.ToLower(line); !strings.Contains(lower, "prod") && !strings.Contains(lower, "prd") ||
			strings.HasPrefix(strings.TrimSpace(line), "#") || strings.Contains(line, "NODE_ENV") {
			continue
		}
		for _, match := range selector.FindAllStringSubmatch(line, -1) {
			if value := strings.ToLower(strings.Trim(match[1], ".-")); namesProduction(value) {
				s.Production = append(s.Production, value)
			}
		}
	}
}

// sharedBranches returns the remotes' default branches, and those whose names say that they last.
func sharedBranches(ctx context.Context, root string) []string {
	git := disk.NewGit(ctx)
	refs, _ := git.Output(root, "for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes")
	current, _ := git.Output(root, "symbolic-ref", "--quiet", "HEAD") // which has no ref before its first commit
	nameOf := func(ref string) string {
		if rest, isRemote := strings.CutPrefix(ref, "refs/remotes/"); isRemote {
			_, name, _ := strings.Cut(rest, "/")
			return name
		}
		return strings.TrimPrefix(ref, "refs/heads/")
	}
	found := map[string]bool{}
	for line := range strings.Lines(refs + "\n" + current) {
		ref, target, _ := strings.Cut(strings.TrimSpace(line), " ")
		name := nameOf(ref)
		switch family, _, hasFamily := strings.Cut(name, "/"); {
		case target != "" && !isOdd(target):
			found[nameOf(target)] = true
		case hasFamily && wordlist.Has("release releases stable", family):
			found[family+"/*"] = true
		case wordlist.Has("main master trunk develop production prod staging stable release", name):
			found[name] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// deployments returns the tasks at the root that ship the project. What they run is often a script that tells nothing.
func deployments(root string) (commands []string) {
	ships := regexp.MustCompile(`^(deploy|release|publish)([-_:][\w:-]+)?$`)
	add := func(runner, task string) {
		isRehearsal := wordlist.AnyIn("dry check notes local preview test dev", task)
		if command := runner + " " + task; ships.MatchString(task) && !isRehearsal && !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	for _, runner := range [][2]string{{"make", "Makefile"}, {"just", "justfile"}} {
		content, _ := textfile.ReadPlain(filepath.Join(root, runner[1]), largestFile)
		for line := range strings.Lines(string(content)) {
			if head, rest, isRule := strings.Cut(line, ":"); isRule && !strings.Contains(head, "=") && !strings.HasPrefix(rest, "=") {
				add(runner[0], head[:strings.IndexAny(head+" ", " ")])
			}
		}
	}
	var manifest struct{ Scripts map[string]json.RawMessage }
	if content, _ := textfile.ReadPlain(filepath.Join(root, "package.json"), largestFile); json.Unmarshal(content, &manifest) == nil {
		runners := []string{"npm run"}
		if holds(root, ".", "pnpm-lock.yaml") {
			runners = []string{"pnpm", "pnpm run"}
		} else if holds(root, ".", "yarn.lock") {
			runners = []string{"yarn", "yarn run"}
		}
		for _, task := range slices.Sorted(maps.Keys(manifest.Scripts)) {
			for _, runner := range runners {
				add(runner, task)
			}
		}
	}
	return commands[:min(len(commands), mostOfAKind)]
}
