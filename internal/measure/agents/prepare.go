package agents

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

//go:embed package.json
var pinned []byte

const (
	module = "github.com/bashrisk/bashrisk"
	// oldestNode is what Qwen Code needs.
	oldestNode = 22
)

// Releases says which versions of the agents are run.
type Releases int

// The pinned releases are kept in the user's cache. The newest are fetched each time.
const (
	Pinned Releases = iota
	Newest
)

// Prepare builds the programs in scratch and fetches the agents, without running any of their code. It needs Go, and Node with npm.
func Prepare(ctx context.Context, scratch string, releases Releases) (*Lab, error) {
	node, err := findNode(ctx)
	if err != nil {
		return nil, err
	}
	lab := &Lab{Node: node, Driver: filepath.Join(scratch, "driver"), Bashrisk: filepath.Join(scratch, "bashrisk")}
	build := exec.CommandContext(ctx, "go", "build", "-o", scratch+"/", module+"/cmd/bashrisk", module+"/internal/measure/agents/driver")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build: %w: %s", err, output)
	}
	if releases == Newest {
		lab.Packages, err = installNewest(ctx, scratch)
	} else {
		lab.Packages, err = installPinned(ctx)
	}
	return lab, err
}

// findNode returns the folder above Node's bin.
func findNode(ctx context.Context) (string, error) {
	output, err := exec.CommandContext(ctx, "node", "--print", "process.versions.node + ' ' + process.execPath").Output()
	if err != nil {
		return "", fmt.Errorf("the agents need Node %d or later on PATH: %w", oldestNode, err)
	}
	version, program, _ := strings.Cut(strings.TrimSpace(string(output)), " ")
	major, _, _ := strings.Cut(version, ".")
	if number, _ := strconv.Atoi(major); number < oldestNode {
		return "", fmt.Errorf("the agents need Node %d or later, and %s is %s", oldestNode, program, version)
	}
	return filepath.Dir(filepath.Dir(program)), nil
}

func installPinned(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "bashrisk-tests")
	kept := filepath.Join(cache, fmt.Sprintf("agents-%.6x", sha256.Sum256(pinned)))
	if _, err := os.Stat(kept); err == nil {
		return kept, nil
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	// Only a whole installation gets the name.
	partial, err := os.MkdirTemp(cache, "partial-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(partial)
	installed, err := install(ctx, partial, pinned)
	if err != nil {
		return "", err
	}
	if err := os.Rename(installed, kept); err != nil && !os.IsExist(err) { // another test may have been first
		return "", err
	}
	return kept, nil
}

type manifest struct {
	Dependencies map[string]string `json:"dependencies,omitempty"`
	Version      string            `json:"version,omitempty"`
}

func installNewest(ctx context.Context, folder string) (string, error) {
	var wanted manifest
	if err := json.Unmarshal(pinned, &wanted); err != nil {
		return "", err
	}
	for name := range wanted.Dependencies {
		wanted.Dependencies[name] = "latest"
	}
	text, err := json.Marshal(wanted)
	if err != nil {
		return "", err
	}
	return install(ctx, folder, text)
}

func install(ctx context.Context, folder string, manifest []byte) (packages string, err error) {
	if err := os.WriteFile(filepath.Join(folder, "package.json"), manifest, 0o644); err != nil {
		return "", err
	}
	npm := exec.CommandContext(ctx, "npm", "install", "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund")
	npm.Dir = folder
	if output, err := npm.CombinedOutput(); err != nil {
		return "", fmt.Errorf("npm install: %w: %s", err, output)
	}
	return filepath.Join(folder, "node_modules"), nil
}

// Versions returns the installed version of each agent, by its package.
func (l *Lab) Versions() (map[string]string, error) {
	var all manifest
	if err := json.Unmarshal(pinned, &all); err != nil {
		return nil, err
	}
	for name := range all.Dependencies {
		var installed manifest
		text, err := os.ReadFile(filepath.Join(l.Packages, name, "package.json"))
		if err == nil {
			err = json.Unmarshal(text, &installed)
		}
		if err != nil {
			return nil, err
		}
		all.Dependencies[name] = installed.Version
	}
	return all.Dependencies, nil
}
