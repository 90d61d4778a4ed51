package disk

import (
	"strings"
	"sync"
)

// A RememberingGit runs git once for the same arguments. It is for a short time in which nothing changes the repository.
type RememberingGit struct {
	Git     Git
	answers sync.Map
}

// Output runs git in a folder, or repeats what it said there, a failure too.
func (g *RememberingGit) Output(dir string, args ...string) (string, error) {
	ask := sync.OnceValues(func() (string, error) { return g.Git.Output(dir, args...) })
	answer, _ := g.answers.LoadOrStore(dir+"\x00"+strings.Join(args, "\x00"), ask)
	return answer.(func() (string, error))()
}
