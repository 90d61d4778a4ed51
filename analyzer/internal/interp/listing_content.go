package interp

import (
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/secret"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// Which paths a command touches can depend on what a file holds, or on a variable being unset. The run that lists files takes
// such content for known text. A verdict needs to know where text came from, so there it is at most the listing of an unknown.

// maxSteeringFile bounds one such file, maxNamesFile one of names, and maxSteeringFiles all that one run reads.
const (
	maxNamesFile     = 16 << 10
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
	return p.in.readWhole(file, maxSteeringFile)
}

// text returns what the file holds, if that is as on the disk and within some length.
func (f wholeFile) text(longest int64) (string, bool) {
	origin, info, ok := f.world.Intact(f.key)
	if !ok || info.Size() > longest {
		return "", false
	}
	text, err := f.world.Read(origin, info.Size())
	return text, err == nil
}

// readWhole charges the run that lists files for what it reads.
func (in *interp) readWhole(file wholeFile, longest int64) (string, bool) {
	text, ok := file.text(min(longest, maxSteeringFiles-in.lister.bytesRead))
	in.lister.bytesRead += int64(len(text))
	return text, ok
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

// textOnDisk returns what a small text file holds, since it may name the files that a later command takes.
func (in *interp) textOnDisk(p locate.Path) (string, bool) {
	if in.lister == nil || !locate.IsLiteral(p.Key()) || !in.look(p.Key(), true).Is(world.File) {
		return "", false
	}
	text, known := in.readWhole(wholeFile{in.st.world, p.Key()}, maxNamesFile)
	return text, known && utf8.ValidString(text) && !strings.Contains(text, "\x00")
}

func (p *process) AsNames(content value.Word) value.Word {
	in := p.in
	file, isWhole := in.wholeFiles[soleUnknown(value.Value{content})]
	if !isWhole || !locate.IsLiteral(file.key) || in.kindOfFile(file.key) != secret.Ordinary || !in.goesByDisk() {
		return content
	}
	lines := value.NewListing(value.Records, func() value.Listed {
		text, ok := file.text(maxNamesFile)
		if !ok || strings.Contains(text, "\x00") || file.world.Look(file.key, true).Stale {
			return value.Listed{}
		}
		return value.ListingOf(text, "\n").Get()
	})
	return value.Concat(content.WithListing(lines), value.Text("\n"))
}

// shellsOwn are variables that the shell sets, and no environment shows.
const shellsOwn = "PWD SHLVL SHELLOPTS HOSTTYPE MACHTYPE GROUPS DIRSTACK EPOCHREALTIME HISTCMD OPTERR OPTARG REPLY MAPFILE PS4 TERM"

// isKnownUnset reports whether the run that lists can take a variable which is not in Env for one that has no value.
func (in *interp) isKnownUnset(name string) bool {
	if _, isSet := in.config.Withheld[name]; in.lister == nil || isSet || !in.knowsEnvironment() {
		return false
	}
	return syntax.ValidName(name) && in.st != nil && !in.st.unseenCodeRan && !in.loaded.unseen && in.user == "" &&
		!strings.HasPrefix(name, "BASH") && !wordlist.Has(shellsOwn, name) && in.unknownInherited(name).Empty != nil
}

// vanishes reports whether the run that lists can drop a word, as a glob that nullglob leaves nothing of.
func (in *interp) vanishes(field value.Field) bool {
	if in.lister == nil || in.st.opts&nullglob == 0 {
		return false
	}
	texts, sure := in.globTexts(field)
	return sure && len(texts) == 0
}
