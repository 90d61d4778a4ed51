package main

import (
	"encoding/json"
	"os"
	"path/filepath"
)

const npmSource = "packaging/npm"

type platformManifest struct {
	Name        string   `json:"name"`
	Version     string   `json:"version"`
	Description string   `json:"description"`
	License     string   `json:"license"`
	OS          []string `json:"os"`
	CPU         []string `json:"cpu"`
	// PreferUnplugged keeps Yarn from leaving the programs in a zip file.
	PreferUnplugged bool `json:"preferUnplugged"`
}

// packNPM makes a package of programs for each platform, and the one that launches them.
// That one names only the platforms that are built, so npm has no other name to look up.
func packNPM(b *build) error {
	edit := []string{"npm", "pkg", "set", "version=" + b.version}
	pack := []string{"npm", "pack", "--offline", "--ignore-scripts", "--pack-destination", b.out}
	for _, p := range b.platforms {
		name := "@bashrisk/" + p.String()
		dir, err := b.stage("npm-"+p.String(), map[string]string{"bin": b.programs(p)})
		if err != nil {
			return err
		}
		manifest, err := json.MarshalIndent(platformManifest{
			Name: name, Version: b.version, Description: "The programs of bashrisk for " + p.String(), License: "MIT",
			OS: []string{p.os}, CPU: []string{p.npmCPU}, PreferUnplugged: true,
		}, "", "  ")
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, "package.json"), manifest, 0o644); err != nil {
			return err
		}
		edit, pack = append(edit, "optionalDependencies."+name+"="+b.version), append(pack, dir)
	}
	dir, err := b.stage("npm", map[string]string{".": npmSource})
	if err != nil {
		return err
	}
	if err := call(nil, append(edit, "--prefix", dir)...); err != nil {
		return err
	}
	return call(nil, append(pack, dir)...)
}
