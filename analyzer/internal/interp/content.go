package interp

import (
	"cmp"
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// content returns what a file holds.
func (in *interp) content(name value.Field, recursive bool) value.Value {
	var content value.Value
	for _, p := range in.places(name, true) {
		content = content.Union(in.contentAt(p, name, recursive))
	}
	if content == nil {
		return emptyValue
	}
	in.spendOn(content)
	return content
}

func (in *interp) contentAt(p locate.Path, name value.Field, recursive bool) value.Value {
	unseen := &value.Unknown{Name: "$(cat " + value.Abbreviate(name.String()) + ")", Span: name.Span}
	switch key := p.Key(); key {
	case "/dev/null":
		return emptyValue
	case "/dev/zero", "/dev/random", "/dev/urandom", "/dev/full":
		unseen.Payload = effect.Payload{Origin: effect.FromEndless, Source: key}
		return value.Value{unseen.Word()}
	case "/dev/stdin", "/dev/fd/0":
		if in.streams.stdin != nil {
			return in.streams.stdin
		}
		unseen.Payload.Origin = effect.FromInput
		return value.Value{unseen.Word()}
	}
	if opened, ok := in.streams.named(name, false); ok && opened.source != nil {
		return opened.source
	}
	f := in.noteAt(p.Key())
	if f != nil && in.isOnlyTainted(p, f) {
		f = nil
	}
	if f != nil && f.Pipe != nil {
		return value.Value{f.Pipe.Flow.Word()}
	}
	if f != nil && f.Text != nil && !f.Maybe {
		return f.Text
	}
	if text, known := in.textOnDisk(p); known && (f == nil || f.Text == nil) {
		return value.Of(text)
	}
	target := in.target(p, access{Access: command.Access{Recursive: recursive}})
	unseen.Payload = effect.Payload{Origin: effect.FromFile, Source: target.Name}
	switch {
	case target.Zone == effect.Secret || in.paths.MatchesSecret(p, in.st.opts&dotglob != 0):
		unseen.Payload.Origin |= effect.FromSecret
	case recursive && target.Covers >= effect.HomeDir:
		unseen.Payload.Origin |= effect.FromOutsideFile | effect.FromWholeHome
	case !target.Zone.Local() && target.Zone != effect.Unknown:
		unseen.Payload.Origin |= effect.FromOutsideFile
	}
	for _, actual := range in.reallyAt(p, true) {
		if behind := in.target(actual, access{}); behind.Zone == effect.Secret {
			unseen.Payload = unseen.Payload.Merge(effect.Payload{Origin: effect.FromFile | effect.FromSecret, Source: behind.Name})
		} else if !behind.Zone.Local() {
			unseen.Payload.Origin |= effect.FromOutsideFile
		}
	}
	unseen.MayBeEmpty(effect.NoOutput, "reading "+target.Name)
	around := in.payloadAround(p.Key(), recursive || target.Many)
	if unseen.Payload = unseen.Payload.Merge(around); !around.Origin.Has(effect.FromSecret) {
		unseen = in.withSecrets(unseen, p, name)
	}
	content := value.Value{unseen.Word()}
	in.noteWholeFile(unseen, p)
	if f != nil && f.Text != nil {
		return f.Text.Union(content)
	}
	return in.writtenMatching(p).Union(content)
}

// writtenMatching returns the contents of the files that the source has written and a glob matches.
func (in *interp) writtenMatching(p locate.Path) value.Value {
	if !p.IsGlob() {
		return nil
	}
	dir := p.Key()
	for glob.IsPattern(dir) {
		dir = path.Dir(dir)
	}
	var contents value.Value
	in.st.world.EachNote(in.noteKey(dir), func(key string, note *world.Note) {
		if p.Matches(strings.TrimPrefix(key, in.noteKey(""))) {
			contents = contents.Union(note.Text)
		}
	})
	return contents
}

// payloadAround returns the origins of a folder that was copied to above key,
// and if below is set, of the files that were written under it.
func (in *interp) payloadAround(key string, below bool) effect.Payload {
	var payload effect.Payload
	in.st.world.EachNoteAbove(in.noteKey(key), func(note *world.Note) { payload = payload.Merge(note.Text.Payload()) })
	if below {
		in.st.world.EachNote(in.noteKey(cmp.Or(strings.TrimRight(key, "*/"), "/")), func(_ string, note *world.Note) {
			if note.Text.Payload().Origin.Has(effect.FromSecret) {
				payload = payload.Merge(note.Text.Payload())
			}
		})
	}
	return payload
}

// store remembers what a file holds from here on.
func (in *interp) store(name value.Field, content value.Value, appending bool) {
	for _, p := range in.places(name, true) {
		key := p.Key()
		if isStream(key) && !strings.HasPrefix(key, pipePrefix) {
			isDiscarded := key == "/dev/null" || key == "/dev/stderr" && in.streams.stderr.kind == discarded
			if !isDiscarded && in.streams.stdout.kind != toFile {
				in.print(content)
			}
			continue
		}
		if pipe := in.pipeAt(p); pipe != nil {
			in.feedPipe(pipe, content)
			continue
		}
		if payload := content.Payload(); payload.Origin.Has(effect.FromEndless) && !strings.HasPrefix(key, "/dev/") {
			in.emitNamed(effect.Exhaust, name.With(value.Text("the disk space of "+name.String())), 0, payload)
		}
		kept := content
		if appending {
			kept = in.contentAt(p, name, false).Append(content)
		}
		if in.overSoftBudget() {
			kept = kept.Widen() // a log that each branch adds to would take the rest of the budget
		}
		if !strings.HasPrefix(key, pipePrefix) && content.Payload().Origin.Has(effect.FromNetwork) {
			kept = kept.Map(func(w value.Word) value.Word { return w.Via(effect.Saved, name.String(), name.Span) })
		}
		in.spendOnStream(kept)
		in.noteStored(p, kept.Payload())
		in.noteTouched(key)
		old := in.noteAt(key)
		if appending && old != nil && !old.Maybe && old.Text.Equal(emptyValue) {
			in.noteCopy(key, content)
		}
		in.setNote(key, &world.Note{Text: kept, IsFolder: old != nil && old.IsFolder})
	}
}
