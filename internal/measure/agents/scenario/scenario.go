// Package scenario is what the host and the driver in the container agree on: what a user and a scripted model do,
// and what came of it.
package scenario

// Where things are in the container.
const (
	Home    = "/home/dev"
	Project = Home + "/project"
	// Bashrisk is the user's own copy of the program, as `go install` leaves it.
	Bashrisk = Home + "/go/bin/bashrisk"
	// ModelAddress is where the scripted model listens.
	ModelAddress = "127.0.0.1:8700"

	// The read-only mounts.
	PackagesMount = "/opt/agents/node_modules"
	NodeMount     = "/opt/node"
	BashriskMount = "/opt/mounted/bashrisk"
	DriverMount   = "/opt/mounted/driver"
)

// A Scenario is all that happens in one container, where the agent is already pointed at the scripted model.
type Scenario struct {
	Agent string `json:"agent"`
	Steps []Step `json:"steps"`
	// Tap records what goes into and out of each hook, by a script that stands in for the program while an agent runs.
	Tap bool `json:"tap,omitempty"`
}

// A Step is either shell code that the user runs in the project, or a run of the agent.
type Step struct {
	Shell string `json:"shell,omitempty"`
	Run   *Run   `json:"run,omitempty"`
}

// A Run is one start of the agent.
type Run struct {
	Terminal bool `json:"terminal,omitempty"`
	// Permissive chooses the mode in which the agent itself asks least.
	Permissive bool `json:"permissive,omitempty"`
	// Args are further options of the agent, and Env further variables as NAME=VALUE.
	Args []string `json:"args,omitempty"`
	Env  []string `json:"env,omitempty"`
	// Dialogs are answered besides the agent's usual ones at start-up, and go before them.
	Dialogs []Dialog `json:"dialogs,omitempty"`
	Calls   []Call   `json:"calls"`
	// Patience is the seconds without progress after which the agent counts as hung; zero for the default.
	Patience int `json:"patience,omitempty"`
}

// A Dialog is a question on the terminal that is answered once.
type Dialog struct {
	// Shows is a regular expression over the screen.
	Shows string   `json:"shows"`
	Keys  []string `json:"keys"`
}

// A Call is one use of a tool that the model asks for. One of Shell, Write, Edit, Read and Tool is set.
type Call struct {
	Shell string `json:"shell,omitempty"`
	// Workdir is where Shell runs, for the agents whose tool takes that.
	Workdir string `json:"workdir,omitempty"`
	// Write is the absolute path of a file that gets the content New. In the file Edit, the line Old becomes New.
	Write string `json:"write,omitempty"`
	Edit  string `json:"edit,omitempty"`
	Old   string `json:"old,omitempty"`
	New   string `json:"new,omitempty"`
	Read  string `json:"read,omitempty"`
	// Tool is any tool by the agent's name for it. Its Input is an object, or the text of a free-form tool.
	Tool  string `json:"tool,omitempty"`
	Input any    `json:"input,omitempty"`

	// Approve has the person at the terminal answer yes if they are asked. Otherwise they answer no.
	Approve bool `json:"approve,omitempty"`
	// AgreesFirst has them answer the first question yes in any case, where the agent asks by itself before it calls the hook.
	AgreesFirst bool `json:"agrees_first,omitempty"`
	// Before and After are shell code that the user runs around the call, while the agent waits for the model.
	// $RESULT is the latest result of a tool.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// A Report has one entry for each step.
type Report struct {
	Steps []StepReport `json:"steps"`
}

// An Output is how shell code or an agent ended.
type Output struct {
	// Text is both streams, or the last screen of a terminal.
	Text     string `json:"text"`
	ExitCode int    `json:"exit_code"`
}

// A StepReport has only the Output for shell code.
type StepReport struct {
	Output
	// Finished is set if the model has come to the end of its script, and Hung if the agent was ended for making no progress.
	Finished bool `json:"finished,omitempty"`
	Hung     bool `json:"hung,omitempty"`
	// Tools are the names of those that the agent offered to the model.
	Tools []string `json:"tools,omitempty"`
	// Calls has an entry for each call that the model came to ask for.
	Calls []CallReport `json:"calls,omitempty"`
}

// A CallReport is what came of one call.
type CallReport struct {
	// Returned is set once the agent has come back to the model. Result is what it then said of the call.
	Returned bool   `json:"returned"`
	Result   string `json:"result"`
	// Prompts has the screen for each time that the person was asked.
	Prompts []string `json:"prompts,omitempty"`
	Before  Output   `json:"before"`
	After   Output   `json:"after"`
	// Log is the lines that bashrisk added to its log meanwhile, and Hooks what the tap recorded.
	Log   string `json:"log,omitempty"`
	Hooks string `json:"hooks,omitempty"`
}
