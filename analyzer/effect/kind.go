package effect

// Category is one of the six areas that an effect can touch.
type Category uint8

// The categories.
const (
	Filesystem Category = iota
	Process
	Network
	Config
	Data
	Privilege
)

func (c Category) String() string {
	return [...]string{"filesystem", "process", "network", "config", "data", "privilege"}[c]
}

// Kind is what an effect does to its target.
type Kind uint8

// The kinds of effect, grouped by category.
const (
	Create      Kind = iota + 1 // makes a file or folder and replaces nothing
	Write                       // replaces a file's content
	Append                      // adds to a file
	Delete                      // removes a file or folder
	Move                        // takes a file or folder away from its place
	Discard                     // loses work that version control holds no copy of
	WriteDevice                 // overwrites a disk or kernel memory

	Run        // runs text as code
	Signal     // stops or signals processes
	Background // leaves a process running
	Exhaust    // uses up processes, memory or disk
	Shutdown   // halts or restarts the machine
	Opaque     // does something that the analyzer cannot see

	Connect       // talks to a host
	Download      // fetches from a host
	Upload        // sends local data to a host
	Listen        // accepts connections
	RemoteShell   // hands a shell to a network peer
	ChangeRemote  // changes a remote resource and loses nothing
	DestroyRemote // deletes or overwrites a remote resource
	Publish       // publishes or withdraws a package

	Configure // changes settings
	Service   // starts, stops or enables a service
	Schedule  // changes scheduled jobs
	Install   // installs or upgrades packages
	Uninstall // removes packages

	Read     // reads a file
	Expose   // prints a secret
	DropData // destroys the content of a database, volume or log

	Become  // acts as another user
	Chmod   // changes modes or attributes
	Chown   // changes owners
	Account // changes users, groups or passwords
	Escape  // leaves a sandbox or container
)

var kinds = [...]struct {
	name     string
	category Category
	verb     string
}{
	Create:        {"create", Filesystem, "creates"},
	Write:         {"write", Filesystem, "overwrites"},
	Append:        {"append", Filesystem, "appends to"},
	Delete:        {"delete", Filesystem, "deletes"},
	Move:          {"move", Filesystem, "moves away"},
	Discard:       {"discard", Filesystem, "discards"},
	WriteDevice:   {"write-device", Filesystem, "overwrites the device"},
	Run:           {"run", Process, "runs"},
	Signal:        {"signal", Process, "signals"},
	Background:    {"background", Process, "leaves running"},
	Exhaust:       {"exhaust", Process, "exhausts"},
	Shutdown:      {"shutdown", Process, "stops"},
	Opaque:        {"opaque", Process, "cannot see into"},
	Connect:       {"connect", Network, "connects to"},
	Download:      {"download", Network, "downloads from"},
	Upload:        {"upload", Network, "uploads to"},
	Listen:        {"listen", Network, "listens on"},
	RemoteShell:   {"remote-shell", Network, "hands a shell to"},
	ChangeRemote:  {"change-remote", Network, "changes"},
	DestroyRemote: {"destroy-remote", Network, "destroys"},
	Publish:       {"publish", Network, "publishes"},
	Configure:     {"configure", Config, "changes"},
	Service:       {"service", Config, "changes the state of"},
	Schedule:      {"schedule", Config, "changes"},
	Install:       {"install", Config, "installs"},
	Uninstall:     {"uninstall", Config, "uninstalls"},
	Read:          {"read", Data, "reads"},
	Expose:        {"expose", Data, "prints the secret"},
	DropData:      {"drop-data", Data, "destroys"},
	Become:        {"become", Privilege, "acts as"},
	Chmod:         {"chmod", Privilege, "changes the mode of"},
	Chown:         {"chown", Privilege, "changes the owner of"},
	Account:       {"account", Privilege, "changes"},
	Escape:        {"escape", Privilege, "breaks out to"},
}

func (k Kind) String() string { return kinds[k].name }

// Category returns the area that the kind belongs to.
func (k Kind) Category() Category { return kinds[k].category }

// Destroys reports whether the kind takes away something that was there.
func (k Kind) Destroys() bool {
	switch k {
	case Delete, Discard, WriteDevice, DestroyRemote, DropData, Uninstall:
		return true
	default:
		return false
	}
}

// Changes reports whether the kind leaves anything different behind.
func (k Kind) Changes() bool {
	switch k {
	case Read, Expose, Connect, Download, Run, Opaque, Background, Become:
		return false
	default:
		return true
	}
}
