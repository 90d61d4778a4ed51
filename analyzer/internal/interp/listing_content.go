package interp

import (
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// What split, patch or tar writes depends on what it reads. Only the run that lists files looks at that.

// maxSteeringFile bounds one such file, and maxSteeringFiles all that one run reads.
const (
	maxSteeringFile  = 16 << 20
	maxSteeringFiles = 128 << 20
)

func soleUnknown(content value.Value) *value.Unknown {
	if len(content) != 1 || content[0].Sole() == nil {
		return nil
	}
	return content[0].Sole().Unknown
}

func (p *process) Bytes(content value.Value) (string, bool) {
	if text, known := content.Known(); known {
		return text, true
	}
	file, isWhole := p.in.wholeFiles[soleUnknown(content)]
	if p.in.lister == nil || !isWhole || !locate.IsLiteral(file.key) {
		return "", false
	}
	origin, info, ok := file.world.Intact(file.key)
	if !ok || info.Size() > min(maxSteeringFile, maxSteeringFiles-p.in.lister.bytesRead) {
		return "", false
	}
	p.in.lister.bytesRead += info.Size()
	text, err := file.world.Read(origin, info.Size())
	return text, err == nil
}

func (p *process) Packs(content value.Value, members func() ([]world.Member, bool)) {
	if sole := soleUnknown(content); p.in.lister != nil && sole != nil {
		if list, known := members(); known {
			p.in.lister.archives[sole] = list
		}
	}
}

func (p *process) Packed(content value.Value) ([]world.Member, bool) {
	if p.in.lister == nil {
		return nil, false
	}
	members, known := p.in.lister.archives[soleUnknown(content)]
	return members, known
}
