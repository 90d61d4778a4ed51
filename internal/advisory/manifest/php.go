package manifest

import (
	"slices"

	"github.com/bashrisk/bashrisk/internal/base/decode"
)

func (r *reader) composerLock(data []byte) error {
	type lockedPackage struct {
		Name    string `json:"name"`
		Version string `json:"version"`
		Dist    struct {
			Type string `json:"type"`
		} `json:"dist"`
	}
	var file struct {
		Packages    []lockedPackage `json:"packages"`
		Development []lockedPackage `json:"packages-dev"`
	}
	err := decode.JSON(data, &file)
	for _, p := range slices.Concat(file.Packages, file.Development) {
		if p.Dist.Type != "path" {
			r.add(p.Name + "@" + p.Version)
		}
	}
	return err
}
