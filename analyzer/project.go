package analyzer

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog"
	"github.com/bashrisk/bashrisk/analyzer/internal/index"
	"github.com/bashrisk/bashrisk/analyzer/internal/interp"
)

// ProjectFiles are the files of a project. Paths are relative to its top, with forward slashes.
type ProjectFiles struct {
	// Paths are all of them, and Scripts those that are shell scripts. Any other is read only if a script sources it.
	Paths, Scripts []string
	// Search are folders in which a sourced file is looked for first.
	Search []string
	// Passed are variables that whatever starts the scripts gives them, such as an image or a CI job.
	Passed []string
	// Read returns a file's text. Calls can be concurrent.
	Read func(path string) (text string, found bool)
	// Has reports whether there is a file that Paths leaves out, such as an ignored one; it may be nil.
	Has func(path string) bool
	// Given returns what the project states about a script; it may be nil.
	Given func(path string) Given
	// Wanted reports whether a file is among those that are going to be linted. Of a library's callers
	// that are not, only a sample is then walked: see [Project.CallersLeftOut]. If it is nil, all are.
	Wanted func(path string) bool
}

// Given is what a script can count on from code that cannot be read. Names may be globs.
type Given struct {
	// Variables have a value from the start.
	Variables []string
	// Exits are functions that end the shell, and Checks those that do unless their arguments are sound.
	Exits, Checks []string
	// Options are on from the start, such as "errexit".
	Options []string
}

// A Project lints scripts together with those that source them and those that they source. It is safe for concurrent use.
//
// Each script is walked once from its top, into the other files. A finding belongs to the file whose line does the
// damage, so those of a file are what the walks of the file and of its callers have found there. That makes them the
// same whichever other files are linted, unless callers are left out.
type Project struct {
	checker *Checker
	files   ProjectFiles
	index   *index.Index
	// walks has a func() *walk for each indexed file.
	walks sync.Map
	// callers has the callerChoice of each file that has very many.
	callers sync.Map
}

// Project reads and indexes the scripts of a project.
func (c *Checker) Project(files ProjectFiles) *Project {
	return &Project{checker: c, files: files, index: newIndex(files)}
}

func newIndex(files ProjectFiles) *index.Index {
	return index.New(index.Source{
		Paths: files.Paths, Scripts: files.Scripts, Search: files.Search, Passed: files.Passed,
		Read: files.Read, Has: files.Has, Parse: parseScript,
		IsProgram: func(name string) bool { return catalog.Lookup(name) != nil },
	})
}

// IsSourced reports whether a script of the project sources a file, and that file is shell code without a syntax error.
func (p *Project) IsSourced(path string) bool {
	f := p.index.File(path)
	return f != nil && f.IsLoaded() && len(f.Tree().Problems()) == 0
}

// Lint returns the findings in a file, given its text as it is now. After those come the findings in other
// files that this one causes, as by passing an empty value to a function; they have a File.
func (p *Project) Lint(path, text string) []Finding {
	saved := p.index.File(path)
	if saved != nil && saved.Text != text && saved.IsLoaded() {
		return p.withEdit(saved, text).Lint(path, text)
	}
	return p.lint(path, text, saved)
}

// LintEmbedded is Lint for code that stands within another kind of file, such as a step of a workflow.
func (p *Project) LintEmbedded(path, code string) []Finding { return p.lint(path, code, nil) }

func (p *Project) lint(path, text string, saved *index.File) []Finding {
	callers := p.callersOf(saved).followed
	defer p.walkAhead(callers)()
	own := p.standing(p.walkOf(path, text))
	var findings, elsewhere []Finding
	for _, f := range own {
		if f.File == "" {
			findings = append(findings, f)
		} else if !slices.ContainsFunc(p.ownFindings(f.File), f.hasSameCause) {
			elsewhere = append(elsewhere, f)
		}
	}
	for _, caller := range callers {
		for _, f := range p.standingIn(path, p.walkOf(caller.Path, caller.Text)) {
			if !slices.ContainsFunc(own, f.hasSameCause) {
				findings = append(findings, f.seenFromWithin(caller.Path))
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.Span.Start - b.Span.Start })
	return append(findings, elsewhere...)
}

// walkAhead has the other processors walk some files, from the last, while the caller gets to them from the first.
func (p *Project) walkAhead(files []*index.File) (wait func()) {
	var taken atomic.Int64
	var done sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, len(files)) {
		done.Go(func() {
			for at := len(files) - int(taken.Add(1)); at >= 0; at = len(files) - int(taken.Add(1)) {
				p.walkOf(files[at].Path, files[at].Text)
			}
		})
	}
	return done.Wait
}

// ownFindings returns those that a file has by itself.
func (p *Project) ownFindings(path string) []Finding {
	if saved := p.index.File(path); saved != nil {
		return p.standing(p.walkOf(path, saved.Text))
	}
	text, _ := p.files.Read(path) // only code within another kind of file sources it
	return p.standing(p.walkOf(path, text))
}

// withEdit returns the project in which a library has other text, for its callers to be walked into that.
func (p *Project) withEdit(saved *index.File, text string) *Project {
	files := p.files
	files.Read = func(path string) (string, bool) {
		if path == saved.Path {
			return text, true
		} else if f := p.index.File(path); f != nil {
			return f.Text, true
		}
		return p.files.Read(path)
	}
	return p.checker.Project(files)
}

// A walk is what linting one file from its top has shown.
type walk struct {
	file     *index.File
	findings []Finding
	// entered are the bodies of other files that it has walked.
	entered map[*index.Body]int

	once     sync.Once
	standing []Finding
}

func (p *Project) walkOf(path, text string) *walk {
	saved := p.index.File(path)
	if saved == nil || saved.Text != text {
		return p.walk(path, text, nil)
	}
	if saved.StandsAlone() {
		return p.walk(path, text, saved) // no other file will ask for it
	}
	once, _ := p.walks.LoadOrStore(saved, sync.OnceValue(func() *walk { return p.walk(path, text, saved) }))
	get, _ := once.(func() *walk)
	return get()
}

func (p *Project) walk(path, text string, saved *index.File) *walk {
	j := newLintJob(path, text)
	j.index, j.config.Script = p.index, saved
	if p.files.Given != nil {
		j.config.Given = interp.Given(p.files.Given(path))
	}
	result := p.checker.run(j)
	w := &walk{file: j.config.Script, entered: j.prediction.Walked}
	for _, f := range result.Findings {
		if placed, ok := j.inOwnFile(f); ok {
			w.findings = append(w.findings, placed)
		}
	}
	return w
}

// standing returns a walk's findings, without those that come of not knowing a caller where one is known.
func (p *Project) standing(w *walk) []Finding {
	w.once.Do(func() {
		saved := p.index.File(w.file.Path)
		for _, f := range w.findings {
			if saved == nil || !dependsOnCaller(f.Effect) || !p.isEntered(saved, outermostCall(f.Effect)) {
				w.standing = append(w.standing, f)
			}
		}
	})
	return w.standing
}

// standingIn returns those of them that lie in another file.
// To tell which stand can take many walks, so it looks first whether there are any.
func (p *Project) standingIn(path string, w *walk) []Finding {
	if !slices.ContainsFunc(w.findings, func(f Finding) bool { return f.File == path }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.standing(w)), func(f Finding) bool { return f.File != path })
}

// outermostCall returns the function of the file through which its walk has reached an effect; empty for none.
func outermostCall(e *effect.Effect) string {
	for _, step := range slices.Backward(e.Steps) {
		if step.Kind == effect.Called {
			return step.Name
		} else if step.Kind == effect.Sourced {
			break
		}
	}
	return ""
}

// isEntered reports whether another file's walk leads into a function of a file, or into its top for no name.
func (p *Project) isEntered(f *index.File, name string) bool {
	return slices.ContainsFunc(p.callersOf(f).followed, func(caller *index.File) bool {
		for body := range p.walkOf(caller.Path, caller.Text).entered {
			// A function of another file can only have been called from the top.
			if body.File == f && (body.Name == name || (body == f.Top && !f.Defines(name))) {
				return true
			}
		}
		return false
	})
}

// dependsOnCaller reports whether a caller's arguments, variables, options or folder could rule an effect out.
func dependsOnCaller(e *effect.Effect) bool {
	if e == nil || e.Kind == effect.Run || e.Payload.Origin.Has(effect.FromArgument) {
		return false
	}
	return e.Condition != nil || e.Unchecked != nil || e.Target.Covers == effect.WorkspaceDir
}
