package effect

// A Payload describes data by where it came from.
type Payload struct {
	Origin Origin
	// Source names the most sensitive origin: a file, URL or variable.
	Source string
	// Program is the one that has printed it, if that is the Source.
	Program string
}

// Merge returns the payload of data made from both p and other.
func (p Payload) Merge(other Payload) Payload {
	if p.Source == "" || (other.Source != "" && other.Origin&sensitive > p.Origin&sensitive) {
		p.Source, p.Program = other.Source, other.Program
	}
	p.Origin |= other.Origin
	return p
}

// Content is what the source has put in a file or a setting.
type Content struct {
	// Text has a NUL, which no text of the shell can hold, for each part that is not known.
	Text    string
	Payload Payload
}

// Origin is a set of places that data came from.
type Origin uint16

// The origins, least sensitive first.
const (
	FromProgram     Origin = 1 << iota // the output of a program
	FromEnvironment                    // an inherited variable
	FromCaller                         // an argument of a function that the source never calls
	FromEndless                        // a stream that never ends
	FromProcessList                    // processes picked by name
	FromFileName                       // a directory listing or glob
	FromArgument                       // the script's arguments
	FromInput                          // standard input
	FromFile                           // the content of a file
	FromOutsideFile                    // the content of a file beyond the workspace and temp
	FromNetwork                        // a download
	FromWholeHome                      // a whole home folder or environment, with whatever secrets it holds
	FromSecret                         // a key, token or password file
	// These two tell how text came in, and are no more sensitive than a file.
	FromRepository // the name of a branch or tag, which whoever pushes it chooses
	FromLine       // a line of a file of data, as read splits it
)

const sensitive = FromRepository - 1

// Outside are the origins whose text someone other than the author chooses.
const Outside = FromArgument | FromInput | FromFileName | FromNetwork

// Has reports whether any of the given origins is in the set.
func (o Origin) Has(origins Origin) bool { return o&origins != 0 }
