package effect

// A Need is a package that a call may fetch from a registry, or a file that lists such packages.
type Need struct {
	// Registry is spelled as in an Effect's Packages.
	Registry string
	// Name is that of a package on the command line, in its normal form. Version is the version, range or tag
	// that is asked for; empty if there is none, or if only run time can tell.
	Name, Version string
	// File is the absolute path of a list of requirements, a manifest or a lock file. It need not exist.
	File string
	// OrAbove is set for a file of the project, which is also looked for in the folders above.
	OrAbove bool
	// Text is what the source itself has written to the File; empty if it is to be read from the disk.
	Text string
}
