package effect

// ProgramTraits are what is true of a program, or of one use of it, beyond its effects.
type ProgramTraits uint32

// The traits of programs.
const (
	DoesMore          ProgramTraits = 1 << iota // it can run or show things that its effects do not tell of
	HidesNoRead                                 // its effects tell of every file that it shows, so a secret's name alone means nothing
	Fetches                                     // it downloads the program that it runs, if that is missing
	Builds                                      // all that it does is to compile, test or check
	RunsTasks                                   // it runs what the project defines under the names in Tasks
	ManyTasks                                   // each of its operands is a task
	LoadsCode                                   // it is told to run more than a build would
	OpensSession                                // it opens a connection that can carry anything
	MakesLinks                                  // what it makes leads to other files
	MakesFolders                                // it makes empty folders and nothing else
	MakesFiles                                  // it makes empty files where there are none
	Concatenates                                // it prints whole documents
	Evaluates                                   // it runs its arguments as code in the shell that calls it
	FollowsLinks                                // it follows links on its way through folders
	SkipsSecrets                                // it searches only source files, or leaves out what is hidden or ignored
	AddsToHistory                               // it adds to version control, and rewrites or drops nothing
	RunsHooks                                   // it can run the hooks of the repository
	SwitchesDefault                             // its last word becomes the default of its Selector
	PassesOn                                    // it only stores or packs what it is fed, so its status says nothing of where that came from
	AddsWorkTree                                // the folder that it makes is a work tree of the repository that it runs in
	Erases                                      // it overwrites files so that nothing can bring them back
	Unstages                                    // it can take changes out of git's index
	DropsRefs                                   // it can delete or move the branches and tags that its words name
	DropsStashes                                // it can delete stashes
	Queries                                     // what it only reads, it asks of its own service or of the one that the user has set up
	AwaitsTyping                                // it is a shell that has no code, and so runs what is typed into it
	GetsPackages                                // it asks a registry for packages, even where it has no Install among its effects
	OnlyUnpacks                                 // it runs none of the code in what it installs
	InstallsForSystem                           // it is a package manager of the operating system, and not of a language
)

// Has reports whether any of the given traits is set.
func (t ProgramTraits) Has(traits ProgramTraits) bool { return t&traits != 0 }
