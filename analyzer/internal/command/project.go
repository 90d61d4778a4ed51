package command

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// A Project is the part of a Shell that package managers and task runners need.
type Project interface {
	// Installs is Emit for an Install that names its packages.
	Installs(name value.Field, traits effect.Traits, payload effect.Payload, packages []string)

	// WorkingDir returns the program's folder, if it is known.
	WorkingDir() (string, bool)
	// Exists reports whether a path is known to be there.
	Exists(path value.Field) bool
	// Glob returns the paths that an absolute pattern matches, and whether that is all of them.
	Glob(pattern string) (paths []string, whole bool)
	// CutShort records that a limit has kept some of the project's code from being followed, so that the call is not allowed.
	CutShort(what string)
	// Text returns what a file of code holds, if the source wrote it or the disk may be asked. It records no effect.
	Text(path value.Field) (string, bool)

	// Follow runs a task of the project. Of what it does, only effects on known places are kept, and no limit stops the call.
	// Its name starts with the absolute path of its file, and it is not followed within one of the same name.
	Follow(task string, run func())
	// Step runs code in a new shell within Follow, and reports whether it can succeed. dir is where it runs, unless it is empty.
	Step(code, dir string, scope Scope) bool
	// Spend charges for work within Follow, and does not return once the task has had its share.
	Spend(steps int)
	// FollowScript follows a file of shell code, if its Text is known.
	FollowScript(path value.Field, scope Scope)
}

func (c *Call) noteNeeds() {
	for spec := range c.specs {
		if spec.About != nil && spec.About.Needs != nil {
			spec.About.Needs(c)
		}
	}
}
