package catalog

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/cloud"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/shell"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// outlines are the programs of which something is known, but not their effects. They stay opaque.
var outlines = []cmd.Spec{
	{Names: "kubectx", Style: cmd.AnyOptions, Is: effect.SwitchesDefault, About: &cloud.AboutKubernetes},
	{Names: "keytool", Style: cmd.AnyOptions | cmd.SingleDash, About: &cmd.About{Passwords: "-storepass -keypass"}},
	{
		Names: "ccache", Style: cmd.AnyOptions,
		About: &cmd.About{Caches: []cmd.Cache{{Variable: "CCACHE_DIR", InHome: ".ccache", Need: cmd.Never}}},
	},
	{
		Names: "dart flutter", Style: cmd.AnyOptions,
		About: &cmd.About{Caches: []cmd.Cache{{Variable: "PUB_CACHE", InHome: ".pub-cache", Parts: "hosted hosted-hashes git"}}},
	},
	{Names: "sbt", Style: cmd.AnyOptions, About: &cmd.About{Caches: []cmd.Cache{{InHome: ".ivy2", Parts: "cache"}}}},
	{
		Names: "cabal", Style: cmd.AnyOptions,
		About: &cmd.About{Caches: []cmd.Cache{{InHome: ".cabal", Parts: "packages store", Need: cmd.Never}}},
	},
	{Names: "mix", Style: cmd.AnyOptions, About: &cmd.About{Caches: []cmd.Cache{{InHome: ".hex", Parts: "packages"}}}},
}

// Outline returns what is known of a program that Lookup lacks, or nil.
func Outline(name string) *cmd.Spec { return search(outlines, name) }

// Builtin returns what is known of a command that the interpreter runs itself, or nil.
func Builtin(name string) *cmd.Spec { return search(shell.Builtins, name) }

func search(table []cmd.Spec, name string) *cmd.Spec {
	for i := range table {
		if wordlist.Has(table[i].Names, name) {
			return &table[i]
		}
	}
	return nil
}

// Described yields every program that has an About, the outlines included.
func Described(yield func(*cmd.Spec) bool) {
	for spec := range All() {
		if spec.About != nil && !yield(spec) {
			return
		}
	}
	for i := range outlines {
		if !yield(&outlines[i]) {
			return
		}
	}
}
