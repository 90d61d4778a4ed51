package effect

// An Assumption is a shortcut that the analysis took, and that can be wrong.
type Assumption struct {
	// Name is stable and in kebab case, such as "single-fault".
	Name string
	// Reason says what is taken for granted, and why.
	Reason string
	// Incomplete is set if code or values went unseen because of it.
	Incomplete bool
}
