package effect

// A Resource is something on another machine or in a service that an effect acts on. A field is empty where it is not known.
type Resource struct {
	// Provider is whose it is, such as "aws", "kubernetes" or "github".
	Provider string
	// Kind is what it is there, such as "bucket" or "branch".
	Kind string
	// Name is what the command calls it. Several are separated by spaces.
	Name string
}
