package interp

import (
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
)

func (p *process) Entry(name string) *command.Spec {
	if spec := p.in.config.Programs[name]; spec != nil {
		return spec
	}
	return catalog.Lookup(name)
}
