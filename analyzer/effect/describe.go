package effect

import (
	"path"
	"strings"
)

// String names the target in plain words.
func (t Target) String() string {
	if t.Zone == NoZone {
		return t.Name
	}
	if !t.Many {
		return orWorkingDirectory(t.Name)
	}
	dir, name := path.Split(t.Whole().Name)
	dir, deep := strings.CutSuffix(dir, "**/")
	if len(dir) > 1 {
		dir = strings.TrimSuffix(dir, "/")
	}
	dir = orWorkingDirectory(dir)
	switch all := name == "*" || name == "**"; {
	case t.Place().Base().pattern == pickedMark || (all && t.Partial):
		return "files in " + dir
	case all && (t.Recursive || deep):
		return "everything under " + dir
	case all:
		return "every file in " + dir
	case deep:
		return "the files named " + name + " under " + dir
	default:
		return t.Name
	}
}

func orWorkingDirectory(name string) string {
	if name == "" || name == "." {
		return "the working directory"
	}
	return name
}

// Action says what the effect does, such as "deletes ~/notes", without its condition.
func (e *Effect) Action() string {
	verb := kinds[e.Kind].verb
	switch {
	case e.Kind == Write && e.Traits.Has(Edits):
		verb = "edits"
	case e.Kind == Write && e.Target.Recursive:
		verb = "writes into"
	case e.Kind == ChangeRemote && e.Traits.Has(Deploys):
		verb = "deploys to"
	case e.Kind == Publish && e.Traits.Has(Disrupts):
		verb = "withdraws"
	case e.Kind == Publish && e.Traits.Has(Edits):
		verb = "changes"
	case e.Kind == Upload && e.Payload.Source != "":
		verb = "uploads " + e.Payload.Source + " to"
	}
	action := verb + " " + e.Target.String()
	if (e.Kind == Chmod || e.Kind == Chown) && e.Target.Recursive && !e.Target.Many {
		action += " and everything in it"
	}
	switch {
	case e.Traits.Has(Setuid):
		action += ", so that it runs with extra rights"
	case e.Traits.Has(WorldWritable):
		action += ", so that anyone can write"
	case e.Kind == Chmod && e.Traits.Has(Public) && e.Certainty == May:
		action += ", which may let others read it"
	case e.Kind == Chmod && e.Traits.Has(Public):
		action += ", so that others can read it"
	}
	if e.Host != "" {
		action += " on " + e.Host
	}
	return action
}

// String says what the effect does, as whom and when.
func (e *Effect) String() string {
	text := e.Action()
	if e.User != "" && e.Kind != Become && e.Kind != Opaque {
		text += " as " + e.User
	}
	if e.Condition != nil {
		text += " if " + e.Cause()
	}
	return text
}

// Cause says what the effect's Condition means where the effect stands, such
// as "$out is empty". It is empty when there is no condition.
func (e *Effect) Cause() string {
	if e.Condition == nil {
		return ""
	}
	if step, ok := e.Step(Emptied); ok && e.Condition.Kind.empties() {
		return step.Name + " is empty"
	}
	return e.Condition.String()
}
