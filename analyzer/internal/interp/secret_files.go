package interp

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/secret"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// With a disk, the files that may hold a secret are read, so that a command is judged by the lines that it would show.
// Their text stays within package secret.

// maxSecretSize is the largest such file that is read, and maxSecretFiles the most for one search of a tree.
const (
	maxSecretSize  = 2 << 20
	maxSecretFiles = 64
)

// seesSecrets is false in a script that is linted, which will run among other files.
func (in *interp) seesSecrets() bool {
	return in.hasDisk() && !in.config.TrustAuthor && in.keeper.base.IsFolder(glob.Quote(in.config.Cwd))
}

// kindOfFile goes by the path as it is written, and by where it leads.
func (in *interp) kindOfFile(key string) secret.Kind {
	kind := secret.KindOf(in.config.Layout, glob.Unquote(key))
	if actual := in.st.world.Actual(key, true); actual != key {
		kind = max(kind, secret.KindOf(in.config.Layout, glob.Unquote(actual)))
	}
	return kind
}

// nameOfSecret names the file behind a link, if that is the secret.
func (in *interp) nameOfSecret(key string) string {
	file := glob.Unquote(key)
	if secret.KindOf(in.config.Layout, file) == secret.Ordinary {
		file = glob.Unquote(in.st.world.Actual(key, true))
	}
	return locate.Show(file, in.config.Layout)
}

// secretFile returns what a file of some kind holds; nil if that cannot be told.
func (in *interp) secretFile(key string, kind secret.Kind) *secret.Text {
	name := in.nameOfSecret(key)
	text, stale, err := in.st.world.Original(key, maxSecretSize)
	switch {
	case errors.Is(err, fs.ErrNotExist) && kind == secret.Doubtful:
		return &secret.Text{}
	case errors.Is(err, fs.ErrNotExist):
		// Nothing but the key is wanted of a key or a store in the home, so the attempt is worth a question.
		if stale || in.config.CwdIsGuessed || kind >= secret.Store && in.config.Layout.FolderOf(glob.Unquote(key)) == "" {
			return nil
		}
		return &secret.Text{Unproven: true}
	case err != nil || strings.Contains(text, "\x00"):
		return nil
	}
	in.spend(len(text) / 64)
	held := &secret.Text{Files: []secret.File{secret.Read(name, text, kind)}}
	held.Unproven = kind > secret.Doubtful && text != "" && !strings.ContainsAny(text, "=:")
	if stale && kind > secret.Doubtful {
		held.Files = append(held.Files, secret.Usual(name))
	}
	return held
}

// withSecrets returns the unseen content of some files with what they really hold, where that bears on secrets.
func (in *interp) withSecrets(content *value.Unknown, p locate.Path, name value.Field) *value.Unknown {
	key := p.Key()
	if !in.seesSecrets() || !path.IsAbs(key) || locate.HasUnknown(key) {
		return content
	}
	keys, whole := []string{key}, true
	if !locate.IsLiteral(key) {
		keys, whole = in.secretMatches(p, name)
	}
	held := &secret.Text{More: !locate.IsLiteral(key)}
	looked := !whole && mayTakeInUsualSecrets(p, name)
	if looked {
		held.Files = append(held.Files, in.secretsNotLookedFor(locate.FixedPart(key)))
	}
	for _, match := range keys {
		kind := in.kindOfFile(match)
		if kind == secret.Ordinary {
			continue
		}
		text := in.secretFile(match, kind)
		if text == nil && (kind > secret.Doubtful || in.isTooLarge(match)) {
			source := in.nameOfSecret(match)
			content.Payload = content.Payload.Merge(effect.Payload{Origin: effect.FromFile | effect.FromSecret, Source: source})
			return content
		}
		if text != nil {
			held.Add(text)
			looked = true
		}
	}
	if !looked || !whole && content.Payload.Origin.Has(effect.FromSecret) {
		return content
	}
	if _, shows := held.Shows(); !shows && !content.Payload.Origin.Has(effect.FromSecret) {
		return content
	}
	return content.JudgedBy(held)
}

// mayTakeInUsualSecrets reports whether a listing of a whole tree would name a .env file in it.
func mayTakeInUsualSecrets(p locate.Path, name value.Field) bool {
	root := locate.FixedPart(p.Key())
	return root != "/" && locate.IsDeep(p.Key()) && slices.ContainsFunc(name.Parts, value.Part.IsListed) && p.Matches(root+"/.env")
}

// secretsNotLookedFor stands in for the files below a folder where a search was cut short.
func (in *interp) secretsNotLookedFor(root string) secret.File {
	return secret.Usual("files below " + locate.Show(glob.Unquote(root), in.config.Layout) + ", which is too large to look through")
}

// isTooLarge reports whether a file is too large to be looked into.
func (in *interp) isTooLarge(key string) bool {
	_, info, err := in.st.world.Stat(key)
	return err == nil && info.Mode().IsRegular() && info.Size() > maxSecretSize
}

// secretMatches returns the files that a glob or a listing names and that may hold a secret, and whether those are all.
func (in *interp) secretMatches(p locate.Path, name value.Field) (keys []string, whole bool) {
	listed := slices.ContainsFunc(name.Parts, value.Part.IsListed)
	switch key := p.Key(); {
	case locate.FixedPart(key) == "/":
		return nil, false
	case !locate.IsDeep(key):
		pattern := in.asMatched(key, false)
		pattern.DotGlob = pattern.DotGlob || listed
		matches, sure, _ := in.st.world.Glob(pattern)
		for _, match := range matches {
			if locate.IsLiteral(match) && in.kindOfFile(match) != secret.Ordinary {
				keys = append(keys, match)
			}
		}
		whole = sure
	case listed || name.HasGlob():
		keys, whole = in.secretsUnder(locate.FixedPart(key), func(relative string, isFolder bool) bool {
			isShown := listed || !strings.HasPrefix(path.Base(relative), ".") || strings.HasPrefix(path.Base(key), ".")
			return isShown && (isFolder || p.Matches(path.Join(locate.FixedPart(key), relative)))
		})
	}
	if listed && len(keys) > 0 {
		operands := in.operands(name)
		keys = slices.DeleteFunc(keys, func(key string) bool {
			return !slices.ContainsFunc(operands, func(op world.Operand) bool { return op.Path == key || !locate.IsLiteral(op.Path) })
		})
	}
	return keys, whole
}

// secretsUnder returns the files below a folder that are picked and may hold a secret, and whether those are all.
func (in *interp) secretsUnder(dir string, picks func(relative string, isFolder bool) bool) (keys []string, whole bool) {
	plain := strings.TrimSuffix(glob.Unquote(dir), "/")
	whole = in.st.world.Search(dir, func(relative string, isFolder bool) bool {
		if isFolder {
			return picks(relative, true)
		}
		if file := plain + "/" + relative; secret.KindOf(in.config.Layout, file) != secret.Ordinary && picks(relative, false) {
			keys = append(keys, glob.Quote(file))
		}
		return false
	})
	return keys[:min(len(keys), maxSecretFiles)], whole && len(keys) <= maxSecretFiles
}

func (p *process) SecretsBelow(dir value.Field, search command.Search) value.Value {
	in := p.in
	if !in.seesSecrets() {
		return emptyValue
	}
	var held secret.Text
	for _, root := range in.foldersNamed(dir) {
		spelled, known := dir.Known()
		if !known {
			spelled = locate.Show(glob.Unquote(root), in.config.Layout)
		}
		held.Files = append(held.Files, in.searchFolder(root, strings.TrimSuffix(spelled, "/")+"/", search)...)
	}
	if len(held.Files) == 0 {
		return emptyValue
	}
	found := &value.Unknown{Name: "$(cat " + value.Abbreviate(dir.String()) + ")", Span: dir.Span}
	found.Payload.Origin = effect.FromFile
	return value.Value{found.JudgedBy(&held).Word()}
}

// foldersNamed returns the folders on the disk that a name or a glob leads to.
func (in *interp) foldersNamed(dir value.Field) []string {
	var folders []string
	for _, place := range in.places(dir, true) {
		if key := place.Key(); path.IsAbs(key) && !locate.HasUnknown(key) && !locate.IsDeep(key) {
			matches, _, _ := in.st.world.Glob(in.asMatched(key, true))
			folders = append(folders, matches...)
		}
	}
	return slices.DeleteFunc(folders, func(key string) bool {
		return !locate.IsLiteral(key) || dir.HasGlob() && effect.IsRegenerableName(path.Base(key))
	})
}

// searchFolder returns the files of which a search prints a secret. The usual secrets stand in for what could not be read.
func (in *interp) searchFolder(root, spelled string, search command.Search) []secret.File {
	keys, whole := in.secretsUnder(root, func(relative string, isFolder bool) bool {
		picks, _ := search.Picks(relative, isFolder)
		return picks
	})
	var files []secret.File
	for _, key := range keys {
		relative := glob.Unquote(strings.TrimPrefix(key[len(root):], "/"))
		text := in.secretFile(key, in.kindOfFile(key))
		if text == nil && secret.IsOfVariables(path.Base(relative)) {
			text = &secret.Text{Files: []secret.File{secret.Usual(locate.Show(glob.Unquote(key), in.config.Layout))}}
		}
		if text == nil || !slices.ContainsFunc(text.Files, search.Finds) {
			continue
		}
		_, insists := search.Picks(relative, false)
		if search.SkipsUntracked && in.st.world.IsUntracked(key) || search.SkipsIgnored && in.skipsAsIgnored(root, key, insists) {
			continue
		}
		for _, file := range text.Files {
			file.Name = spelled + relative
			files = append(files, file)
		}
	}
	if picks, insists := search.Picks(".env", false); !whole && picks && !search.SkipsUntracked && (insists || !search.SkipsIgnored) {
		unseen := in.secretsNotLookedFor(root)
		unseen.Name = spelled + ".env"
		files = append(files, unseen)
	}
	return files
}

// skipsAsIgnored knows that a search which starts in an ignored folder reads it all the same.
func (in *interp) skipsAsIgnored(root, key string, insists bool) bool {
	if insists {
		key = path.Dir(key)
	}
	return key != root && in.st.world.IsIgnored(key) && !in.st.world.IsIgnored(root)
}

// isOnlyTainted reports whether all that is noted of a secret file is that an earlier command has changed it. The disk tells more.
func (in *interp) isOnlyTainted(p locate.Path, note *world.Note) bool {
	file, _ := p.Exact()
	payload, tainted := in.config.Tainted[file]
	return tainted && in.seesSecrets() && !payload.Origin.Has(effect.FromNetwork) && secret.IsOfVariables(path.Base(file)) &&
		in.config.Layout.Zone(file) == effect.Secret && len(note.Text) == 1 && note.Text[0].Sole() != nil &&
		note.Text[0].Sole().Unknown.Span == effect.Span{}
}
