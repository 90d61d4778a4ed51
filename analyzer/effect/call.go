package effect

// A Call is one run of a program or builtin, as the shell would start it.
type Call struct {
	// Words are the name and the arguments. What only run time can tell is spelled as in the source.
	Words []string
	// Program is the name under which the catalog knows it; empty if it does not.
	Program string
	// Dir is the working directory; empty if it is not known.
	Dir string
	// Env holds the variables that the source has exported to it.
	Env map[string]string
	// Span is the command that it stands in, which is the Command of its effects.
	Span Span
	// Wrappers counts the programs, such as sudo or xargs, that it runs under.
	Wrappers int
	// Host is the machine where it runs, if not this one.
	Host string
}
