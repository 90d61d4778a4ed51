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
	{Names: "ldapsearch ldapadd ldapmodify ldapwhoami", Style: cmd.AnyOptions, About: &cmd.About{Passwords: "-w"}},
	{Names: "mosquitto_pub mosquitto_sub", Style: cmd.AnyOptions, About: &cmd.About{Passwords: "-P --pw"}}, //nolint:misspell // its name
	{
		Names: "ccache", Style: cmd.AnyOptions,
		About: &cmd.About{Caches: []cmd.Cache{{Variable: "CCACHE_DIR", InHome: ".ccache", Need: cmd.Never}}},
	},
	{
		Names: "dart flutter", Style: cmd.AnyOptions,
		About: &cmd.About{
			Caches: []cmd.Cache{{Variable: "PUB_CACHE", InHome: ".pub-cache", Parts: "hosted hosted-hashes git"}}, Spares: "remove",
		},
	},
	{Names: "sbt", Style: cmd.AnyOptions, About: &cmd.About{Caches: []cmd.Cache{{InHome: ".ivy2", Parts: "cache"}}}},
	{
		Names: "cabal", Style: cmd.AnyOptions,
		About: &cmd.About{Caches: []cmd.Cache{{InHome: ".cabal", Parts: "packages store", Need: cmd.Never}}},
	},
	{
		// What these remove, a project's dependency or a version of a tool, is fetched again.
		Names: "pixi opam vcpkg conan luarocks nimble shards dub haxelib elm-json elm spago meteor bower jspm volta sdk rvm n fvm gvm " +
			"jabba ghcup juliaup elan bob proto tfenv tenv tgenv phpbrew perlbrew plenv swiftly xcodes devbox flox spack " +
			"arduino-cli cordova ionic expo ng nest lerna rush husky prek overcommit forge alr fpm tuist mint carthage " +
			"sdkmanager cs gup omf fisher zinit antidote ya phive",
		Style: cmd.AnyOptions, About: &cmd.About{Spares: "remove rm uninstall prune --remove --uninstall"},
	},
	{Names: "pio platformio", Style: cmd.AnyOptions, About: &cmd.About{Spares: "uninstall prune"}},
	{
		// What these forget is their own list of processes, folders or links.
		Names: "forever watchman zoxide autojump j z fasd stow xstow wezterm zellij kitty bluetoothctl xauth " +
			"stack libtool paccache quilt coverage",
		Style: cmd.AnyOptions, About: &cmd.About{Spares: cmd.AllWords},
	},
	{
		// The words of these act on the text, picture or screen that they are given.
		Names: "xmlstarlet xml mlr qsv xsv csvtk csvcut dasel htmlq pup sd ffmpeg magick convert mogrify sox gifsicle qpdf pdftk cpdf " +
			"pandoc exiv2 tag fileicon mkvpropedit id3v2 eyeD3 metaflac objcopy strip patchelf install_name_tool llvm-objcopy " +
			"wasm-opt terser uglifyjs " +
			"autoflake yank gdb lldb input wm am dumpsys xdotool ydotool wtype cliclick agent-browser playwright-cli",
		Style: cmd.AnyOptions, About: &cmd.About{Spares: cmd.AllWords},
	},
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
