package analyzer

import (
	"io/fs"
	"path"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/interp"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
)

// A Context is where a command would run, and how strictly it is judged. Paths
// are absolute, with forward slashes. The zero Context is a project folder
// about which nothing else is known.
type Context struct {
	Home string
	// Workspace is the project, and never root or a home. It defaults to Cwd, unless that is a shared folder.
	Workspace string
	// Folders are more of the workspace: the project's linked work trees, and what a person has added to their agent.
	Folders []string
	// Cwd is the working directory. It defaults to Workspace.
	Cwd string
	// CwdIsGuessed is set when the command may run in another folder, so that the Disk decides no test of a relative path.
	CwdIsGuessed bool
	// Env holds the variables whose values are known. Any other may hold anything, or be unset.
	Env map[string]string
	// Withheld names all the other variables that are set, and tells of each whether it holds a secret. If it is
	// not nil, a listing of the environment is judged by it. [SplitEnvironment] fills both.
	Withheld map[string]bool
	Profile  Profile
	// Disk holds the machine's files, from /. It is only read, for links, tests, globs and scripts.
	// Without it, the answer depends on the source and this Context alone.
	Disk fs.FS
	// Now is the time by the clock of the Disk's machine. Without it, the ages of files are unknown.
	Now time.Time
	// Git answers for the repositories on the Disk. With both, each change to files has a Stake.
	Git Git
	// ListsFiles gives each effect on the files of the Disk its Files. It takes a second pass, and changes nothing else.
	ListsFiles bool
	// Saves is set when the caller saves what a command would lose, before it runs.
	Saves bool
	// Made are the paths that earlier commands of the conversation have made, with all that lies below them.
	Made map[string]bool
	// Tainted are the files that hold a download or a secret, as the Result of an earlier command has them.
	Tainted map[string]effect.Payload
}

// A Git runs git on the machine whose files a Disk holds. It is only given commands
// that read, with options that keep git from running anything of the project.
type Git interface {
	// Output runs git with some arguments in a folder, and returns what it prints. It fails if
	// git does not end with status 0, and then with an error that has an ExitCode method if git ended by itself.
	// git has to speak English, and no variable such as GIT_DIR may send it elsewhere. Calls can be concurrent.
	Output(dir string, args ...string) (string, error)
}

// Layout returns the home and the workspace as a command is judged by them.
func (ctx Context) Layout() effect.Layout { return ctx.config().Layout }

func (ctx Context) config() interp.Config {
	layout := effect.Layout{Home: cleanOr(ctx.Home, locate.AnyHome)}
	cwd := cleanOr(ctx.Cwd, cleanOr(ctx.Workspace, locate.AnyFolder))
	workspace := cleanOr(ctx.Workspace, cwd)
	// A shared folder such as /tmp is a project only if the caller says so.
	mark := layout.Landmark(workspace)
	if mark == effect.NoLandmark || (ctx.Workspace != "" && mark < effect.HomeDir) {
		layout.Workspace = workspace
	}
	machine := interp.Machine{Disk: ctx.Disk, Git: ctx.Git, Made: ctx.Made, Tainted: ctx.Tainted, CwdIsGuessed: ctx.CwdIsGuessed}
	machine.Withheld, machine.Saves, machine.Now = ctx.Withheld, ctx.Saves, ctx.Now
	machine.ListsFiles = ctx.ListsFiles
	return interp.Config{Layout: layout.With(ctx.Folders...), Cwd: cwd, Env: ctx.Env, Machine: machine}
}

func cleanOr(dir, fallback string) string {
	if dir == "" {
		return fallback
	}
	return path.Join("/", dir)
}
