package interp

import (
	"path"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// holdsToken reports whether an inherited variable is a secret. What a script does with its own is its author's business.
func (in *interp) holdsToken(name string) bool {
	return !in.config.TrustAuthor && effect.IsSecretVariable(name)
}

// wholeEnvironment returns all the variables. They may hold secrets, and surely do on a server or once some were loaded.
func (in *interp) wholeEnvironment() value.Value {
	payload := effect.Payload{Origin: effect.FromEnvironment | effect.FromOutsideFile, Source: command.TheEnvironment}
	if !in.config.TrustAuthor {
		payload.Origin |= effect.FromWholeHome
		if in.secretsLoaded || in.host != "" {
			payload.Origin |= effect.FromSecret
		}
	}
	return value.Value{(&value.Unknown{Name: "$(env)", Span: in.command, Payload: payload}).Word()}
}

// noteLoaded records that text becomes variables.
func (in *interp) noteLoaded(text value.Value, isExported bool) {
	if payload := text.Payload(); payload.Origin.Has(effect.FromSecret) {
		in.secretsLoaded = in.secretsLoaded || isExported
		in.noteTraced(payload)
	}
}

func (in *interp) noteTracedWords(argv []value.Field) {
	if in.st.opts&xtrace == 0 {
		return
	}
	if at := slices.IndexFunc(argv, func(arg value.Field) bool { return arg.Payload().Origin.Has(effect.FromSecret) }); at >= 0 {
		in.noteTraced(argv[at].Payload())
	}
}

// noteTraced records that set -x prints a secret.
func (in *interp) noteTraced(payload effect.Payload) {
	if in.st.opts&xtrace != 0 && !in.config.TrustAuthor {
		in.emit(effect.Effect{Kind: effect.Expose, Target: effect.Target{Name: payload.Source}, Payload: payload}, value.Field{Span: in.command})
	}
}

// excerpt returns a few characters of a word, which are too few to give a secret away.
func excerpt(word value.Word) value.Word {
	if word = derived(word); word.Sole() != nil {
		word.Sole().Unknown.Payload.Origin &^= effect.FromSecret
	}
	return word
}

// isTestSecret reports whether a file that is read has a secret's name, and is let off because of its folder.
func isTestSecret(e *effect.Effect) bool {
	return e.Kind == effect.Read && e.Target.Zone != effect.Secret && e.Target.Path != "" && effect.IsSecretName(path.Base(e.Target.Path))
}
