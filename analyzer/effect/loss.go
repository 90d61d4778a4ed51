package effect

// A Loss is content that was there before the source ran, and that an effect takes away from the last file that has it.
type Loss struct {
	// Path is where it lay before the source ran, whatever it has been moved or copied to since.
	// For Rebuilt it can be a whole folder, and for History and Stash it is the repository's .git.
	Path string
	// Name is how a person would say that.
	Name     string
	Zone     Zone
	Standing Standing
	Work     Work
	// WithFolder is set when the effect does not name the file, but takes it along with a folder.
	WithFolder bool
	// Unexpected is set when it takes a command to end otherwise than the disk suggests,
	// as after `mv a b ||` where nothing is in the way of the move.
	Unexpected bool
	// IsData is set for a database, and for a file in a folder such as data or uploads.
	IsData bool
}

// Standing says what could bring lost content back.
type Standing uint8

// The standings, least grave first.
const (
	Committed Standing = iota + 1 // git has this content in a commit or a stash
	Rebuilt                       // a build makes it again
	Made                          // this conversation has made it
	Indexed                       // git has it, but only in the index
	OnlyCopy                      // nothing can
)

func (s Standing) String() string {
	return [...]string{"", "committed", "rebuilt", "made", "indexed", "only-copy"}[s]
}

// Work is what lost content is to git.
type Work uint8

// The kinds of work. Content that is committed is none.
const (
	EditedFile    Work = iota + 1 // a tracked file that differs from the last commit
	UntrackedFile                 // a file that is not tracked, or lies in no repository
	IgnoredFile                   // a file that git ignores
	StagedContent                 // a version of the file that only the index holds
	Stash                         // a stash
	History                       // commits that no remote has
)

// A Stake is what an effect would lose. Working that out can take git and a walk
// through folders, so it is done only when it is asked for.
type Stake interface {
	// Losses returns them in the order of their paths. wanted, unless it is nil, is shown each
	// file and folder before it is looked at, with only Path, Zone and WithFolder set, and can leave it out.
	// An error means that a look failed or was cut short, so that more may be lost.
	// It is an [errors.ErrUnsupported] if no look could tell, as when only run time knows which commit is meant.
	Losses(wanted func(Loss) bool) ([]Loss, error)
}

// LostLinks returns the paths of the symbolic links that were there before the source ran, and that an effect deletes
// or replaces, whether or not git has them. They hold no work, so they are no Losses. An error is as for those.
func (e *Effect) LostLinks() ([]string, error) {
	if stake, ok := e.Stake.(interface{ LostLinks() ([]string, error) }); ok {
		return stake.LostLinks()
	}
	return nil, nil
}
