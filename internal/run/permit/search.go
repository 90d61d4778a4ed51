package permit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/policy/config"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// The limits of the search in one grant. Every run pays for it, and for a mount over each find.
const (
	mostFolders = 10_000
	mostNames   = 200_000
	mostFinds   = 500
)

// walk visits all below a folder, nearest first and through no link, and enters the folders for which visit returns true.
// It reports whether it has seen all of them.
func walk(root string, visit func(file string, entry fs.DirEntry) (enter bool)) (whole bool) {
	whole = true
	for queue, folders, names := []string{root}, 0, 0; len(queue) > 0; queue = queue[1:] {
		if folders++; folders > mostFolders || names > mostNames {
			return false
		}
		entries, listed := list(queue[0], mostNames-names+1)
		whole, names = whole && listed, names+len(entries)
		for _, entry := range entries {
			if file := strings.TrimSuffix(queue[0], "/") + "/" + entry.Name(); visit(file, entry) && entry.IsDir() {
				queue = append(queue, file)
			}
		}
		whole = whole && names <= mostNames
	}
	return whole
}

// list reports false for a folder that it cannot read, unless no command could get into it either.
func list(dir string, most int) (entries []fs.DirEntry, listed bool) {
	folder, err := openFolder(dir)
	if err != nil {
		return nil, isSealed(dir)
	}
	defer folder.Close()
	entries, err = folder.ReadDir(most)
	return entries, err == nil || errors.Is(err, io.EOF) || isSealed(dir)
}

// The folders that hold downloaded packages, whose sample keys and settings are public and have to stay as they are.
const (
	packageFolders = "node_modules site-packages dist-packages __pycache__ .git"
	// toolFolders count in caches and toolchains alone.
	toolFolders = "pkg mod sumdb sdk go-build golangci-lint registry checkouts toolchains versions installs candidates " +
		"lib lib64 libexec include gems pkgs repository caches wrapper dists _cacache store wheels http http-v2 archive-v0 " +
		"python-build ruby-build node-build shims virtualenvs node-gyp ms-playwright cache2 Cache_Data thumbnails .jdks .ghcup .opam .dotnet"
)

// isDigest reports whether a folder is named as in a store that files content by its hash.
func isDigest(name string) bool {
	const shortHash = 16
	isHex := strings.Trim(name, "0123456789abcdef") == ""
	return (len(name) == 2 || len(name) >= shortHash) && isHex && strings.ContainsAny(name, "0123456789")
}

// A search looks through one grant.
type search struct {
	*Permit
	grant confine.Grant
	// others are the paths of the grants inside it, which have searches of their own.
	others map[string]bool
	// settings are the globs of a project's policy and hook files; none where they are not looked for.
	settings            []string
	forSecrets, inTools bool
	secrets, found      []string
}

// searchGrants hides the secrets, and returns the policy and hook files, at any depth of the grants.
func (p *Permit) searchGrants(hookFiles []string) (settings []string) {
	patterns := []string{config.ProjectFile}
	for _, pattern := range hookFiles {
		if !path.IsAbs(pattern) && !strings.HasPrefix(pattern, "~") {
			patterns = append(patterns, pattern)
		}
	}
	for _, grant := range p.Grants {
		if grant.Access == confine.Write {
			settings = append(settings, settingsAt(grant.Path, patterns)...)
		}
		s := p.searchFor(grant, patterns)
		if s == nil {
			continue
		}
		if whole := walk(grant.Path, s.visit); !whole || s.isFull() {
			what, stays := "secrets", "readable"
			if !s.forSecrets {
				what, stays = "policy and hook files", "writable"
			} else if s.settings != nil {
				what, stays = "secrets, policy and hook files", "open"
			}
			p.warnOfSearch(grant.Path, what, stays)
		}
		for _, file := range s.secrets {
			p.set(file, confine.Hidden, confine.Secret)
		}
		settings = append(settings, s.found...)
	}
	return settings
}

func (p *Permit) warnOfSearch(dir, what, stays string) {
	p.warn(fmt.Sprintf("could not search all of %s for %s, so some may be %s", p.short(dir), what, stays))
}

// settingsAt returns the files whose pattern begins at or above a grant, as for one of a project's .claude.
func settingsAt(place string, patterns []string) (files []string) {
	for _, pattern := range patterns {
		first, rest, _ := strings.Cut(pattern, "/")
		if at := strings.LastIndex(place+"/", "/"+first+"/"); at >= 0 {
			files = append(files, expand([]string{path.Join(config.QuoteGlob(place[:at+1]), first, rest)})...)
		}
	}
	return files
}

// searchFor returns nil for a grant that is not searched.
func (p *Permit) searchFor(grant confine.Grant, patterns []string) *search {
	s := &search{Permit: p, grant: grant, others: map[string]bool{}}
	switch grant.Reason {
	case confine.Workspace, confine.Policy, confine.Flag, confine.Approval, confine.Above, confine.Beside:
		if grant.Access == confine.Write {
			s.settings = patterns
		}
	case confine.Cache, confine.Tool, confine.Named:
		s.inTools = true
	default:
		return nil
	}
	// A workspace's own secrets stay open, as does a folder of them that has been named.
	s.forSecrets = grant.Reason != confine.Workspace && !p.isHiddenSecret(grant.Path) && !p.inWorkspace(grant.Path)
	if (!s.forSecrets && s.settings == nil) || !isDir(grant.Path) || (s.inTools && s.skips(path.Base(grant.Path))) ||
		wordlist.Has(packageFolders, path.Base(grant.Path)) {
		return nil
	}
	for _, inner := range p.Grants.Below(grant.Path) {
		s.others[inner.Path] = true
	}
	return s
}

func (s *search) skips(name string) bool {
	return wordlist.Has(packageFolders, name) || (!s.forSecrets && effect.IsRegenerableName(name)) ||
		(s.inTools && (isDigest(name) || wordlist.Has(toolFolders, name)))
}

func (s *search) isFull() bool { return len(s.secrets)+len(s.found) > mostFinds }

func (s *search) visit(file string, entry fs.DirEntry) bool {
	if s.isFull() {
		return false
	}
	name := entry.Name()
	for _, pattern := range s.settings {
		if rest, found := strings.CutPrefix(pattern, name); found && (rest == "" || rest[0] == '/') && !s.isDeleted(path.Dir(file)) {
			s.found = append(s.found, expand([]string{config.QuoteGlob(file) + rest})...)
		}
	}
	if s.others[file] {
		return false
	}
	// A folder can have a secret's name and be none, as a virtual environment called .env.
	if s.forSecrets && (entry.Type().IsRegular() || (entry.IsDir() && !effect.IsSecretName(name))) && s.isHiddenSecret(file) {
		s.secrets = append(s.secrets, file)
		return false
	}
	return entry.IsDir() && !s.skips(name)
}

func (p *Permit) inWorkspace(file string) bool {
	return p.layout.Workspace != "" && effect.Within(file, p.layout.Workspace)
}
