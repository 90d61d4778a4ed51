package interp

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

func (in *interp) initialState() *state {
	in.st = &state{cwd: value.Of(in.config.Cwd)}
	if in.config.AnyCaller {
		in.bind(params, unknownArguments(effect.FromArgument))
	}
	return in.st
}

func unknownArguments(origin effect.Origin) *variable {
	arguments := &value.Unknown{Name: "$@", Shape: value.Several, Payload: effect.Payload{Origin: origin}}
	return &variable{attrs: array, rest: value.Value{arguments.MaySplit().Word()}}
}

// inherit returns a variable that the source has not assigned.
func (in *interp) inherit(name string) *variable {
	v := in.inherited[name]
	if v == nil {
		v = in.newInherited(name)
		v.version = in.newVersion()
		if in.inherited == nil {
			in.inherited = map[string]*variable{}
		}
		in.inherited[name] = v
	}
	return v
}

func (in *interp) newInherited(name string) *variable {
	text, known := in.config.Env[name]
	switch name {
	case params, dirStack:
		return &variable{attrs: array}
	case "IFS":
		return scalar(value.Of(value.Blanks))
	case "HOME":
		text, known = in.config.Layout.Home, true
	}
	if !known && in.isKnownUnset(name) {
		return &variable{}
	}
	v := scalar(value.Of(text))
	if in.holdsToken(name) && (!known || text != "") {
		token := in.unknownInherited(name)
		token.Payload = effect.Payload{Origin: effect.FromEnvironment | effect.FromSecret, Source: token.Name}
		v = scalar(value.Value{token.Word()})
	} else if !known {
		u := in.heldBy(name, in.unknownInherited(name))
		if v = scalar(value.Value{u.Word()}); u.Empty != nil && u.Stands == nil && in.isProvided(name) {
			v = scalar(providedValue(name))
		}
	}
	if known || name == "PATH" {
		v.attrs = exported
	}
	return v
}

// unknownInherited says what convention tells of a variable's value.
func (in *interp) unknownInherited(name string) *value.Unknown {
	u := &value.Unknown{Name: "$" + name, Payload: effect.Payload{Origin: effect.FromEnvironment}}
	stands := func(p string) { u.Stands = value.Text(p).Parts }
	home := in.config.Layout.Home
	switch name {
	case "$", "!", "RANDOM", "SRANDOM", "UID", "EUID", "PPID", "BASHPID", "SECONDS", "LINENO", "EPOCHSECONDS", "OPTIND":
		u.Shape = value.Numeric
		return u
	case "USER", "LOGNAME", "HOSTNAME", "OSTYPE", "FUNCNAME", "-":
		u.Shape = value.BaseName
		return u
	case "PATH", "OLDPWD", "PIPESTATUS", "_":
		return u
	case "0", "BASH_SOURCE":
		if !in.config.AnyCaller {
			stands("bash")
			return u
		}
		stands(locate.ScriptFolder + "/script")
		return u.MaySplit()
	case "SHELL", "BASH":
		stands("/bin/bash")
		return u
	case "CC", "CXX":
		stands("cc")
	case "MAKE", "PYTHON", "NODE", "GO", "CARGO", "NPM", "GIT":
		stands(strings.ToLower(name))
	case "EDITOR", "VISUAL":
		stands("vi")
	case "PAGER":
		stands("less")
	case "TMPDIR", "TMP", "TEMP", "RUNNER_TEMP":
		stands("/tmp")
	case "USERPROFILE":
		stands(home)
	case "APPDATA":
		stands(path.Join(home, "AppData/Roaming"))
	case "LOCALAPPDATA":
		stands(path.Join(home, "AppData/Local"))
	case "WINDIR", "SYSTEMROOT":
		stands("C:/Windows")
	case "PROGRAMFILES":
		stands("C:/Program Files")
	case "PROGRAMDATA":
		stands("C:/ProgramData")
	case "XDG_CACHE_HOME":
		stands(path.Join(home, ".cache"))
	case "XDG_CONFIG_HOME":
		stands(path.Join(home, ".config"))
	case "XDG_DATA_HOME":
		stands(path.Join(home, ".local/share"))
	}
	return u.MayBeEmpty(effect.Unset, u.Name)
}

// isConventional reports whether a part is an inherited variable that is taken to have its usual value.
func isConventional(part value.Part) bool {
	return part.Kind == value.Hole && part.Unknown.Stands != nil && part.Unknown.Payload.Origin == effect.FromEnvironment
}

// workingDir returns the value of $PWD.
func (in *interp) workingDir() value.Value {
	cwd := in.st.refine(in.st.cwd)
	if !in.config.AnyCaller {
		return cwd
	}
	return cwd.Map(func(dir value.Word) value.Word {
		if text, known := dir.Known(); !known || !locate.IsStandIn(text) || effect.Within(text, locate.AnyHome) {
			return dir
		}
		here := &value.Unknown{Name: "$PWD", Span: in.command, Stands: dir.Parts}
		dir.Parts = here.MaySplit().Word().Parts
		return dir
	})
}
