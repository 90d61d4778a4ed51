package git

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

// gitContact records that git talks to a remote, which is a name, a URL or a local folder.
func gitContact(c *call, kind effect.Kind, remote value.Field) {
	if !gitReaches(c, remote) {
		return
	}
	// A URL may hold a token, so it is named by its host.
	if c.On("remote"); cmd.HasKnownHost(remote.Word) {
		c.On("remote", c.Implied(cmd.HostOf(remote.Word)))
	}
	kit.ContactService(c, kind, remote, nil)
}

// gitReaches records the program by which git gets to a remote, and reports whether that takes the network.
func gitReaches(c *call, remote value.Field) bool {
	switch prefix := remote.Spelled().Prefix(); {
	case strings.HasPrefix(remote.Prefix(), "ext::"):
		kit.RunTransport(c, remote.With(remote.Drop(len("ext::"))))
		return false
	case strings.HasPrefix(prefix, "/"), strings.HasPrefix(prefix, "."), strings.HasPrefix(prefix, "file://"):
		return false
	default:
		gitRunVariable(c, "GIT_SSH_COMMAND")
		return true
	}
}

func gitRemote(c *call) value.Field {
	if len(c.Operands) > 0 {
		return c.Operands[0]
	}
	if repo, ok := c.Value("--repo"); ok {
		return repo
	}
	return c.Implied("origin")
}

var gitSubtreeExamples = []example{
	{Run: "git subtree push -P dist origin pages", Want: "change-remote origin"},
	{Run: "git subtree push -P dist origin +main:pages", Want: "destroy-remote the history of pages on origin"},
	{Run: "git subtree add --prefix lib https://example.com/a.git main", Want: "download example.com"},
	{Run: "git subtree add -P lib topic; git subtree split -P lib -b part", Want: ""},
}

func runGitSubtree(c *call) {
	switch operands := c.Operands; {
	case len(operands) < 3: // a verb, a repository and a ref
		runGit(c)
	case operands[0].Is("push"):
		c.Operands = operands[1:]
		runGitPush(c)
	case operands[0].Is("add"), operands[0].Is("pull"):
		c.Operands = operands[1:]
		runGitFetch(c)
	default:
		runGit(c)
	}
}

var gitFetchOptions = []option{
	{Names: "--upload-pack", Value: cmd.Code},
	{Names: "--depth --deepen --shallow-since --shallow-exclude --negotiation-tip --refmap --filter --sort", Value: cmd.Text},
	{Names: "--cleanup --submodule-prefix --recurse-submodules-default", Value: cmd.Text},
	{Names: "--recurse-submodules", Value: cmd.Text, Attached: true},
	{Names: "-j --jobs -o --server-option -s --strategy -X --strategy-option", Value: cmd.Text},
}

var gitFetchExamples = []example{
	{Run: "git fetch --all --prune", Want: "download origin"},
	{Run: "git pull --rebase --depth 1 upstream main", Want: "download upstream"},
	{Run: "git ls-remote --get-url origin", Want: ""},
	{Run: "git fetch --upload-pack='rm a' .", Want: "may delete a"},
	{Run: "GIT_SSH_COMMAND='rm a' git fetch", Want: "may delete a; download origin"},
}

func runGitFetch(c *call) {
	gitBegin(c)
	kit.ApplyTransportOptions(c)
	if c.Name != "git ls-remote" || !c.Gives("--get-url") {
		gitContact(c, effect.Download, gitRemote(c))
	}
	c.PrintUnseen()
}

var gitCloneOptions = []option{
	{Names: "-u --upload-pack", Value: cmd.Code}, {Names: "--separate-git-dir", Value: cmd.Creates}, {Names: "--bare --mirror"},
	{Names: "-c --config -b --branch -o --origin --depth --shallow-since --shallow-exclude --filter -j --jobs", Value: cmd.Text},
	{Names: "--reference --reference-if-able --template --server-option --bundle-uri --revision --ref-format", Value: cmd.Text},
	{Names: "-l --local --no-local --no-hardlinks -s --shared --dissociate -q --quiet -v --verbose --progress --no-progress"},
	{Names: "-n --no-checkout --sparse --single-branch --no-single-branch --tags --no-tags --reject-shallow --no-reject-shallow"},
	{Names: "--recursive --recurse-submodules --shallow-submodules --no-shallow-submodules --remote-submodules"},
	{Names: "--no-remote-submodules --also-filter-submodules -4 --ipv4 -6 --ipv6"},
}

var gitCloneExamples = []example{
	{Run: "git clone --depth 1 https://example.com/team/site.git", Want: "download example.com; create site"},
	{Run: "git clone git@example.com:site.git ~/site", Want: "download example.com; create ~/site"},
	{Run: "git clone --bare ../site", Want: "create site.git"},
	{Run: "git clone -c core.fsmonitor='rm a' . /tmp/b", Want: "may delete a; create /tmp/b"},
}

func runGitClone(c *call) {
	gitBegin(c)
	for _, setting := range c.Values("-c --config") {
		gitRunSetting(c, setting)
	}
	kit.ApplyTransportOptions(c)
	if len(c.Operands) == 0 {
		return
	}
	gitContact(c, effect.Download, c.Operands[0])
	dir := gitCloneFolder(c)
	if c.Gives("--bare --mirror -n --no-checkout") {
		c.Touch(effect.Create, dir)
	} else {
		gitCheckOut(c, dir, c.Operands[0], c.ValueOr("-b --branch", "HEAD").String())
	}
	c.MakeDir(dir, cmd.IfEmpty)
}

// gitCheckOut records a new work tree, for a revision of the repository at source.
func gitCheckOut(c *call, dir, source value.Field, revision string) {
	kit.ItemizeEach(c, dir, func(e *world.Edit, word string) {
		from := ""
		if sources := c.Paths(source); len(sources) == 1 && e.World().Look(sources[0].Path, true).Kinds == world.Folder {
			from = sources[0].Path
		}
		for _, key := range kit.Keys(c, word) {
			e.CheckOut(key, from, revision)
		}
	}, func() { c.Touch(effect.Create, dir) })
}

func gitCloneFolder(c *call) value.Field {
	if len(c.Operands) > 1 {
		return c.Operands[1]
	}
	_, repository, _ := c.Operands[0].CutLast(":")
	name, known := repository.Base().Known()
	if !known {
		return c.Operands[0].With(value.AnyName(c.Span))
	}
	name = strings.TrimSuffix(name, ".git")
	if c.Has("--bare --mirror") {
		name += ".git"
	}
	return c.Operands[0].With(value.Text(name))
}
