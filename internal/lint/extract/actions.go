package extract

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// A workflow is one of GitHub Actions, or a composite action.
type workflow struct {
	*document
	root *yaml.Node
	// events start it; nil if any can, as when another workflow calls it.
	events []string
	// outputs has those of each job that has been read, by its name in lower case.
	outputs map[string]scope
	jobs    map[string]*yaml.Node
}

func (d *document) actions(root *yaml.Node) {
	w := &workflow{document: d, root: root, events: d.triggers(d.at(root, "on")), outputs: map[string]scope{}, jobs: map[string]*yaml.Node{}}
	w.readJob(d.at(root, "runs"))
	for name, job := range d.entries(d.at(root, "jobs")) {
		w.jobs[strings.ToLower(name)] = job
	}
	for name := range d.entries(d.at(root, "jobs")) {
		w.outputsOf(strings.ToLower(name))
	}
}

// outputsOf reads a job once, when its turn comes or another one needs it.
func (w *workflow) outputsOf(name string) scope {
	if _, isRead := w.outputs[name]; !isRead {
		w.outputs[name] = nil // jobs can need each other
		w.outputs[name] = w.readJob(w.jobs[name])
	}
	return w.outputs[name]
}

// An actionsJob is a job, with what its steps so far have left for the next one.
type actionsJob struct {
	*workflow
	node     *yaml.Node
	exported scope
	setsAny  bool
	steps    map[string]stepOutputs
	// checked has the contexts that a step has tested in order to stop the job.
	checked map[string]bool
}

type stepOutputs struct {
	values  scope
	setsAny bool
	// condition is the step's if.
	condition string
}

func (w *workflow) readJob(node *yaml.Node) scope {
	j := &actionsJob{workflow: w, node: node, exported: scope{}, steps: map[string]stepOutputs{}, checked: map[string]bool{}}
	for _, step := range w.items(w.at(node, "steps")) {
		outputs := stepOutputs{setsAny: true}
		if run := w.at(step, "run"); isText(run) {
			outputs = j.readStep(step, w.scalar(run))
		} else {
			j.setsAny = j.setsAny || w.maySetVariables(step)
		}
		outputs.condition = w.textAt(step, "if")
		j.steps[strings.ToLower(w.textAt(step, "id"))] = outputs
	}
	return inLowerCase(w.scope(w.at(node, "outputs"), j.contextsOf(nil).holes))
}

func inLowerCase(s scope) scope {
	lower := scope{}
	for name, v := range s {
		lower[strings.ToLower(name)] = v
	}
	return lower
}

// maySetVariables reports whether a step's action may set others than isOfRunnerImage knows.
func (d *document) maySetVariables(step *yaml.Node) bool {
	action := strings.ToLower(d.textAt(step, "uses"))
	if strings.HasPrefix(action, "actions/github-script@") {
		script := d.textAt(step, "with", "script")
		return strings.Contains(script, "exportVariable") || strings.Contains(script, "require(") || strings.Contains(script, "import(")
	}
	return action != "" && !hasAnyPrefix(action, "actions/ docker/")
}

func (j *actionsJob) readStep(step *yaml.Node, code *Snippet) stepOutputs {
	c := j.contextsOf(step)
	holes := c.holes(code.Text)
	setting := func(key string) *yaml.Node {
		return cmp.Or(j.at(step, key), j.at(j.node, "defaults", "run", key), j.at(j.root, "defaults", "run", key))
	}
	r := runner{env: c.env, builtIn: c.runnerVariable, setsAny: j.setsAny, dir: j.valueAt(setting("working-directory"), c.holes)}
	if c.chooseShell(&r, j.textAt(setting("shell"))) {
		j.found.run(r, code, holes)
	} else {
		j.found.addInjections(code, holes)
	}

	plain := masked(code.Text, holes)
	if strings.Contains(plain, "exit") || strings.Contains(plain, ":?") {
		c.noteChecked(code.Text, usageOf(plain).read)
	}
	variables, outputs := exportsOf(plain, "GITHUB_ENV"), exportsOf(plain, "GITHUB_OUTPUT")
	maps.Copy(j.exported, c.handedOn(variables.values, plain))
	j.setsAny = j.setsAny || variables.setsAny || strings.Contains(plain, "::set-env")
	return stepOutputs{
		values:  inLowerCase(c.handedOn(outputs.values, plain)),
		setsAny: outputs.setsAny || strings.Contains(plain, "::set-output"),
	}
}

// addInjections adds those in code of another language, in which pasting is just as bad.
func (c *collection) addInjections(code *Snippet, holes []hole) {
	s := Snippet{places: []place{}}
	for _, h := range holes {
		if source, ok := h.value.outside(); ok {
			s.addInjection(code, h, source)
		}
	}
	if len(s.Injections) > 0 {
		c.add(s)
	}
}

// handedOn returns what later steps know of exported values: that they are set, and which hold outside text unchanged and unchecked.
func (c *contexts) handedOn(exported scope, code string) scope {
	assigned := usageOf(code).assigned
	mayCheck := strings.Contains(code, "=~") || strings.Contains(code, "esac") || strings.Contains(code, "grep ")
	known := scope{}
	for name, v := range exported {
		known[name] = valueOf(given, name)
		for _, p := range v {
			if p.kind != inherited || assigned[p.text] || mayCheck {
				continue
			}
			if source, ok := c.variable(p.text).outside(); ok {
				known[name] = value{source}
			}
		}
	}
	return known
}

// chooseShell sets a runner up for a step's shell, and reports whether that is one that can be read.
func (c *contexts) chooseShell(r *runner, shell string) bool {
	machines := c.machines()
	inContainer := c.at(c.node, "container") != nil
	r.disposable = inContainer || !slices.ContainsFunc(machines, func(m machine) bool { return !m.isHosted })
	isShell := true
	switch words := strings.Fields(shell); {
	case shell == "bash":
		r.start = "#!/bin/bash\nset -eo pipefail\n"
	case shell == "sh" || (len(words) == 0 && inContainer):
		r.start = "#!/bin/sh -e\n"
	case len(words) == 0 || strings.HasPrefix(shell, "${{"):
		r.start = "#!/bin/bash -e\n"
		r.lenient = len(words) > 0 || slices.ContainsFunc(machines, func(m machine) bool { return m.os == "" || m.os == windows })
		isShell = slices.ContainsFunc(machines, func(m machine) bool { return m.os != windows })
	default:
		r.start, isShell = startFor(words)
	}
	return isShell
}

// A machine is a kind that a job runs on.
type machine struct {
	// os is as in runner.os, or "" if the labels do not tell.
	os       string
	isHosted bool
}

const windows = "windows"

func machineOf(labels string) machine {
	labels = strings.ToLower(labels)
	m := machine{isHosted: hasAnyPrefix(labels, "ubuntu- macos- windows-") && !strings.Contains(labels, "self-hosted")}
	for label := range strings.FieldsFuncSeq(labels, func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch label {
		case windows, "win":
			m.os = windows
		case "macos":
			m.os = label
		case "ubuntu", "linux":
			m.os = "linux"
		}
	}
	return m
}

// machines returns those of the job on which the step's condition may hold.
func (c *contexts) machines() []machine {
	runsOn := strings.TrimSpace(c.allText(c.at(c.node, "runs-on")))
	choices, chosenBy := []string{runsOn}, ""
	if paths := pathsIn(runsOn); len(paths) == 1 && strings.HasPrefix(paths[0], "matrix.") {
		if listed := c.matrixValues(strings.Split(paths[0], ".")[1:]); len(listed) > 0 {
			choices, chosenBy = listed, paths[0]
		}
	}
	var machines []machine
	for _, labels := range choices {
		m := machineOf(labels)
		if chosenBy == "" && strings.Contains(labels, "${{") {
			m = machine{}
		}
		machines = append(machines, c.allowed(m, chosenBy, labels)...)
	}
	return machines
}

// allowed returns the machine unless the step's condition rules it out. That may also tell its system.
func (c *contexts) allowed(m machine, chosenBy, labels string) []machine {
	mayRunOn := func(os string) bool {
		return c.mayRun(func(path []string) fact {
			switch dotted(path) {
			case "runner.os":
				return exactly(os)
			case chosenBy:
				return exactly(labels)
			default:
				return fact{}
			}
		})
	}
	if m.os == "" && !mayRunOn("linux") && !mayRunOn("macos") {
		m.os = windows
	}
	if m.os != "" && !mayRunOn(m.os) {
		return nil
	}
	return []machine{m}
}

func (c *contexts) runnerVariable(name string) value {
	switch {
	case name == "GITHUB_WORKSPACE":
		return projectFolder()
	case wordlist.Has("RUNNER_TEMP GITHUB_ENV GITHUB_OUTPUT GITHUB_PATH GITHUB_STATE GITHUB_STEP_SUMMARY", name):
		return valueOf(literal, "/tmp/runner/"+name)
	case name == "GITHUB_HEAD_REF":
		return c.github([]string{"github", "head_ref"}, false)
	default:
		return givenIf(hasAnyPrefix(name, "GITHUB_ RUNNER_ ACTIONS_") || isOfRunnerImage(name), name)
	}
}

// isOfRunnerImage reports whether CI machines, common images or the actions that set a language up set a variable.
func isOfRunnerImage(name string) bool {
	const names = "CI AGENT_TOOLSDIRECTORY ImageOS ImageVersion CONDA CONDA_PREFIX VIRTUAL_ENV NVM_DIR GOPATH PGDATA SWIFT_PATH " +
		"DOTNET_ROOT VCPKG_INSTALLATION_ROOT GHCUP_INSTALL_BASE_PREFIX pythonLocation Python_ROOT_DIR Python3_ROOT_DIR " +
		"CHROME_BIN CHROMEWEBDRIVER EDGEWEBDRIVER GECKOWEBDRIVER SELENIUM_JAR_PATH XDG_RUNTIME_DIR HOSTNAME USER"
	return wordlist.Has(names, name) || hasAnyPrefix(name, "JAVA_HOME GOROOT ANDROID_ HOMEBREW_ PIPX_ XCODE_") ||
		wordlist.Has("ANT CARGO CATALINA GEM GRADLE JENKINS M2 MAVEN PNPM RUSTUP XDG_CONFIG", strings.TrimSuffix(name, "_HOME")) &&
			strings.HasSuffix(name, "_HOME")
}
