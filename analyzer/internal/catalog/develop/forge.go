package develop

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

const githubHost = "github.com"

var (
	ghReads      = []act{{Kind: effect.Connect, What: githubHost}}
	ghSettings   = []act{{Kind: effect.Configure, What: "gh's settings"}}
	ghAccountKey = []act{{Kind: effect.Account, What: "the keys of the GitHub account"}}
)

var forgeTools = []spec{
	{
		Names: "gh", Style: cmd.AnyOptions,
		About:   &cmd.About{Provider: "github", Refine: noteForgeQuery},
		Options: []option{{Names: "-R --repo --hostname -q --jq --json --template -L --limit", Value: cmd.Text}},
		Subcommands: []spec{
			{Names: "pr", Style: cmd.AnyOptions, Subcommands: ghPullRequests},
			{Names: "issue", Style: cmd.AnyOptions, Subcommands: ghIssues},
			{Names: "repo", Style: cmd.AnyOptions, Subcommands: ghRepositories},
			{Names: "release", Style: cmd.AnyOptions, Subcommands: ghReleases},
			{
				Names: "gist", Style: cmd.AnyOptions,
				Subcommands: []spec{
					{
						Names: "create new", Style: cmd.AnyOptions, Handler: runGhGist,
						Options: []option{{Names: "-d --desc", Value: cmd.Message}, {Names: "-f --filename", Value: cmd.Text}},
					},
					{
						Names: "edit rename", Style: cmd.AnyOptions, Handler: runGhGistEdit,
						Options: []option{
							{Names: "-d --desc", Value: cmd.Message}, {Names: "-a --add -f --filename -r --remove", Value: cmd.Text},
						},
					},
					{Names: "delete", Style: cmd.AnyOptions, First: cmd.Subject, Does: []act{{Kind: effect.DestroyRemote, What: "the gist", On: "gist"}}},
					{Names: "list ls view", Style: cmd.AnyOptions, Does: ghReads},
					{Names: "clone", Style: cmd.AnyOptions, Handler: runGhClone},
				},
			},
			{
				Names: "run", Style: cmd.AnyOptions,
				Subcommands: []spec{
					{Names: "list ls view watch", Style: cmd.AnyOptions, Does: ghReads},
					{Names: "download", Style: cmd.AnyOptions, Options: ghDownloadOptions, Handler: runGhDownload},
					{
						Names: "rerun cancel", Style: cmd.AnyOptions, Options: []option{{Names: "-j --job", Value: cmd.Text}},
						First: cmd.Subject, Does: []act{{Kind: effect.ChangeRemote, What: "the run", On: "run"}},
					},
					{Names: "delete", Style: cmd.AnyOptions, First: cmd.Subject, Does: []act{{Kind: effect.DestroyRemote, What: "the run", On: "run"}}},
				},
			},
			{
				Names: "secret variable", Style: cmd.AnyOptions,
				Options: []option{{Names: "-e --env -o --org -a --app -r --repos -v --visibility", Value: cmd.Text}},
				Subcommands: []spec{
					{Names: "list ls get", Style: cmd.AnyOptions, Does: ghReads},
					{
						Names: "set", Style: cmd.AnyOptions, Handler: runGhSecretSet,
						Options: []option{{Names: "-b --body -f --env-file", Value: cmd.Text}},
					},
					{Names: "delete remove", Style: cmd.AnyOptions, Handler: runGhDelete},
				},
			},
			{
				Names: "workflow cache label project codespace cs ruleset", Style: cmd.AnyOptions,
				Subcommands: []spec{
					{Names: "list ls view check item-list field-list logs", Style: cmd.AnyOptions, Does: ghReads},
					{Names: "delete item-delete field-delete", Style: cmd.AnyOptions, Handler: runGhDelete},
					{
						Names: "run disable", Style: cmd.AnyOptions, Handler: runGhWorkflow,
						Options: []option{{Names: "-r --ref -f --raw-field -F --field", Value: cmd.Text}},
					},
					{
						Names: "enable create edit clone close stop item-add item-create item-edit", Style: cmd.AnyOptions,
						Does: []act{{Kind: effect.ChangeRemote, What: "the project on GitHub"}},
					},
				},
			},
			{
				Names: "api", Handler: runGhAPI,
				Options: []option{
					{Names: "-X --method -f --raw-field -F --field --input -H --header -p --preview --cache -t", Value: cmd.Text},
					{Names: "-i --include --paginate --slurp --silent --verbose"},
				},
			},
			{
				Names: "auth", Style: cmd.AnyOptions,
				Subcommands: []spec{
					{Names: "token", Style: cmd.AnyOptions, Output: cmd.Secrets},
					{
						Names: "status", Style: cmd.AnyOptions, Handler: runGhAuthStatus,
						Options: []option{{Names: "-t --show-token"}, {Names: "-h", Value: cmd.Text}},
					},
					{Names: "login logout refresh switch setup-git", Style: cmd.AnyOptions, Does: ghSettings},
				},
			},
			{
				Names: "ssh-key gpg-key", Style: cmd.AnyOptions,
				Subcommands: []spec{
					{Names: "list ls", Style: cmd.AnyOptions, Does: ghReads},
					{Names: "add delete", Style: cmd.AnyOptions, Does: ghAccountKey},
				},
			},
			{
				Names: "extension extensions ext", Style: cmd.AnyOptions,
				Subcommands: []spec{
					{Names: "list ls search", Style: cmd.AnyOptions},
					{
						Names: "install upgrade", Style: cmd.AnyOptions, Options: []option{{Names: "--pin", Value: cmd.Text}},
						First: cmd.Subject, Does: []act{{Kind: effect.Install, What: "the gh extension"}},
					},
					{Names: "remove", Style: cmd.AnyOptions, First: cmd.Subject, Does: []act{{Kind: effect.Uninstall, What: "the gh extension"}}},
				},
			},
			{
				Names: "config alias", Style: cmd.AnyOptions, Operands: cmd.Text,
				Subcommands: []spec{
					{Names: "set delete import", Style: cmd.AnyOptions, Does: ghSettings},
					{Names: "get", Style: cmd.AnyOptions, Handler: runGhConfigGet},
				},
			},
			{Names: "search status org", Style: cmd.AnyOptions, Does: ghReads},
			{Names: "browse attestation", Style: cmd.AnyOptions, Is: effect.DoesMore, Does: ghReads},
			{Names: "help version", Style: cmd.AnyOptions},
			{Names: "completion", Style: cmd.AnyOptions, Output: cmd.ShellSetup},
		},
		Examples: []example{
			{Run: "gh issue list --search 'push --force'", Want: "connect github.com"},
			{Run: "gh pr create -d -t 'rm -rf /' -F notes.md", Want: "read notes.md; change-remote the pull request"},
			{Run: `gh pr comment 7 -b "$(cat notes.md)"`, Want: "read notes.md; change-remote the pull request 7"},
			{Run: "gh issue create -F .env", Want: "read .env; upload github.com [from .env]; change-remote the issue"},
			{Run: "gh pr merge 7 -sd", Want: "change-remote the pull request 7"},
			{Run: "gh pr close 7 -d", Want: "change-remote the pull request 7; destroy-remote the branch of the pull request 7"},
			{Run: "gh repo delete a/b --yes", Want: "destroy-remote the repository a/b"},
			{Run: "gh repo edit --template --visibility public", Want: "change-remote the repository; publish the repository"},
			{Run: "gh repo clone a/b /opt/b -- --depth 1", Want: "download github.com; create /opt/b"},
			{
				Run:  "gh release create v1 -n x 'a.zip#App'",
				Want: "read a.zip; upload github.com [from a.zip]; change-remote the release v1; publish the release v1",
			},
			{Run: "gh release create v1 --draft; gh release edit v1 -n x", Want: "change-remote the release v1; change-remote the release v1"},
			{Run: "gh release edit v1 --draft=false", Want: "change-remote the release v1; publish the release v1"},
			{Run: "gh pr merge 8 --admin", Want: "change-remote a branch in spite of its protection, by merging the pull request 8 [untrusted]"},
			{Run: "gh workflow run deploy.yml -r main", Want: "change-remote what the workflow deploy.yml serves [deploys]"},
			{Run: "gh workflow run test.yml -r release", Want: "change-remote the GitHub workflow test.yml"},
			{Run: "gh variable set A -b x", Want: "change-remote the GitHub variable A"},
			{Run: "gh api -X PUT repos/a/b/rulesets/1", Want: "change-remote the safeguard repos/a/b/rulesets/1 [untrusted]"},
			{Run: "gh api repos/a/b/branches/main/protection", Want: "connect github.com"},
			{Run: "gh api repos/a/b/deployments -f ref=main", Want: "change-remote repos/a/b/deployments [deploys]"},
			{Run: "gh release delete v1 -y", Want: "destroy-remote the release v1"},
			{Run: "gh release download -p '*.zip' -D /opt/a", Want: "download github.com; write /opt/a/…"},
			{Run: "gh gist create -p ~/.ssh/id_rsa", Want: "read ~/.ssh/id_rsa; upload github.com [from ~/.ssh/id_rsa]; change-remote a gist"},
			{Run: "echo hi | gh gist create", Want: "change-remote a gist"},
			{Run: "gh secret set A -b x", Want: "destroy-remote any old value of the GitHub secret A"},
			{Run: "gh secret set -f .env", Want: "read .env; upload github.com [from .env]; destroy-remote any old value of the GitHub secret"},
			{Run: "gh cache delete --all", Want: "destroy-remote the GitHub cache"},
			{Run: "gh api repos/a/b/pulls --paginate -q '.[]'", Want: "connect github.com"},
			{Run: "gh api repos/a/b/issues -F body=@a.md", Want: "read a.md; change-remote the GitHub resource repos/a/b/issues"},
			{Run: "gh api gists --input a.json", Want: "read a.json; upload github.com [from a.json]; change-remote the GitHub resource gists"},
			{Run: "gh api -X delete repos/a/b", Want: "destroy-remote the GitHub resource repos/a/b"},
			{Run: "gh api graphql -f query='{ viewer { login } }'", Want: "connect github.com"},
			{Run: "gh api graphql -f query='mutation { deleteRef(input: $i) }'", Want: "destroy-remote the GitHub resource graphql"},
			{Run: "gh api -X PATCH repos/a/b/git/refs/heads/c -F force=true", Want: "destroy-remote the GitHub resource repos/a/b/git/refs/heads/c"},
			{
				Run:  "gh api -X PATCH repos/a/b -F private=false",
				Want: "change-remote the GitHub resource repos/a/b; publish the repository repos/a/b",
			},
			{Run: "gh config get -h github.com oauth_token", Want: "expose the output of gh config get"},
			{Run: "gh auth token", Want: "expose the output of gh auth token"},
			{Run: "t=$(gh auth token)", Want: ""},
			{Run: "gh auth status", Want: "connect github.com"},
		},
	},
	{
		Names: "glab", Style: cmd.AnyOptions, Handler: runGlab,
		About: &cmd.About{Provider: "gitlab", Refine: noteForgeQuery},
		Options: []option{
			{Names: "-t --title -d --description -m --message", Value: cmd.Message},
			{Names: "-R --repo -X --method --hostname", Value: cmd.Text},
		},
		Examples: []example{
			{Run: "glab mr create -t delete", Want: "change-remote remote resources, with `glab mr create`"},
			{Run: "glab mr list", Want: "connect the service behind glab"},
			{Run: "glab repo delete a/b -y", Want: "destroy-remote remote resources, with `glab repo delete a/b`"},
			{Run: "glab api -X DELETE projects/1", Want: "destroy-remote remote resources, with `glab api projects/1`"},
			{
				Run:  "glab snippet create .env",
				Want: "read .env; upload the service behind glab [from .env]; change-remote remote resources, with `glab snippet create`",
			},
		},
	},
}

var ghPostOptions = []option{
	{Names: "-t --title -b --body --subject", Value: cmd.Message},
	{Names: "-F --body-file", Value: cmd.Text},
	{Names: "-a --assignee -B --base -H --head -l --label -m --milestone -p --project -r --reviewer --recover -T", Value: cmd.Text},
	{Names: "--add-assignee --add-label --add-project --add-reviewer", Value: cmd.Text},
	{Names: "--remove-assignee --remove-label --remove-project --remove-reviewer", Value: cmd.Text},
	{Names: "-n --name -i --issue-repo --reason", Value: cmd.Text},
	{Names: "--dry-run", Sets: cmd.DryRun},
}

// ghVerdictOptions serve merge and review, where -a, -m and -r take no value.
var ghVerdictOptions = []option{
	{Names: "-t --subject -b --body", Value: cmd.Message},
	{Names: "-F --body-file -A --author-email --match-head-commit --reason", Value: cmd.Text},
	{Names: "--auto"}, {Names: "--admin"},
}

var ghCloseOptions = []option{
	{Names: "-c --comment", Value: cmd.Message},
	{Names: "-r --reason", Value: cmd.Text},
	{Names: "-d --delete-branch"},
}

var ghDownloadOptions = []option{{Names: "-D --dir -O --output -p --pattern -n --name -A --archive", Value: cmd.Text}}

var (
	ghChangesPullRequest = []act{{Kind: effect.ChangeRemote, What: "the pull request", On: "pull-request"}}
	ghChangesIssue       = []act{{Kind: effect.ChangeRemote, What: "the issue", On: "issue"}}
	ghChangesRelease     = []act{{Kind: effect.ChangeRemote, What: "the release", On: "release"}}
)

var ghPullRequests = []spec{
	{Names: "list ls view status checks diff", Style: cmd.AnyOptions, Does: ghReads},
	{Names: "checkout co", Style: cmd.AnyOptions, Is: effect.DoesMore, Handler: runGhCheckout, Options: []option{{Names: "-f --force"}}},
	{
		Names: "create new edit comment", Style: cmd.AnyOptions, Options: ghPostOptions,
		First: cmd.Subject, Does: ghChangesPullRequest, Handler: runGhPost,
	},
	{
		Names: "merge review ready update-branch revert lock unlock", Style: cmd.AnyOptions, Options: ghVerdictOptions,
		First: cmd.Subject, Handler: runGhPost,
		Does: []act{
			{Kind: effect.ChangeRemote, What: "the pull request", On: "pull-request", Unless: "--admin"},
			{
				Kind: effect.ChangeRemote, What: "a branch in spite of its protection, by merging the pull request", On: "pull-request",
				Traits: effect.Untrusted, If: "--admin",
			},
		},
	},
	{
		Names: "close reopen", Style: cmd.AnyOptions, Options: ghCloseOptions, First: cmd.Subject, Handler: runGhPost,
		Does: []act{
			{Kind: effect.ChangeRemote, What: "the pull request", On: "pull-request"},
			// Unlike after a merge, the branch holds commits that are nowhere else.
			{Kind: effect.DestroyRemote, What: "the branch of the pull request", On: "pull-request", If: "-d --delete-branch"},
		},
	},
}

var ghIssues = []spec{
	{Names: "list ls view status", Style: cmd.AnyOptions, Does: ghReads},
	{
		Names: "create new edit comment develop pin unpin lock unlock transfer", Style: cmd.AnyOptions, Options: ghPostOptions,
		First: cmd.Subject, Does: ghChangesIssue, Handler: runGhPost,
	},
	{Names: "close reopen", Style: cmd.AnyOptions, Options: ghCloseOptions, First: cmd.Subject, Does: ghChangesIssue, Handler: runGhPost},
	{Names: "delete", Style: cmd.AnyOptions, First: cmd.Subject, Does: []act{{Kind: effect.DestroyRemote, What: "the issue", On: "issue"}}},
}

var ghRepositories = []spec{
	{Names: "list ls view gitignore license", Style: cmd.AnyOptions, Does: ghReads},
	{Names: "clone", Style: cmd.AnyOptions, Options: []option{{Names: "-u --upstream-remote-name", Value: cmd.Text}}, Handler: runGhClone},
	{
		Names: "create new fork rename archive unarchive", Style: cmd.AnyOptions, First: cmd.Subject, Handler: runGhRepository,
		Options: []option{
			{Names: "-d --description", Value: cmd.Message},
			{Names: "-h --homepage -s --source -r --remote-name -t --team -g --gitignore -l --license --org -p", Value: cmd.Text},
			{Names: "--fork-name", Value: cmd.Text},
			{Names: "--public --push --remote"},
		},
		Does: []act{{Kind: effect.ChangeRemote, What: "the repository", On: "repository"}},
	},
	{
		Names: "edit", Style: cmd.AnyOptions, First: cmd.Subject, Handler: runGhRepository,
		Options: []option{
			{Names: "-d --description", Value: cmd.Message},
			{Names: "--visibility -h --homepage --default-branch --add-topic --remove-topic", Value: cmd.Text},
			{Names: "--enable-secret-scanning --enable-secret-scanning-push-protection --enable-advanced-security", Value: cmd.Text, Attached: true},
			{Names: "--template"},
		},
		Does: []act{{Kind: effect.ChangeRemote, What: "the repository", On: "repository"}},
	},
	{
		Names: "sync", Style: cmd.AnyOptions, First: cmd.Subject,
		Options: []option{{Names: "-b --branch -s --source", Value: cmd.Text}, {Names: "--force"}},
		Does: []act{
			{Kind: effect.ChangeRemote, What: "the repository", On: "repository", Unless: "--force"},
			{Kind: effect.DestroyRemote, What: "the diverged commits of the repository", On: "repository", If: "--force"},
		},
	},
	{
		Names: "delete", Style: cmd.AnyOptions, First: cmd.Subject,
		Does: []act{{Kind: effect.DestroyRemote, What: "the repository", On: "repository"}},
	},
	{Names: "set-default", Style: cmd.AnyOptions, Does: ghSettings},
	{
		Names: "deploy-key", Style: cmd.AnyOptions, Operands: cmd.Text, Does: ghReads,
		Subcommands: []spec{
			{Names: "add delete", Style: cmd.AnyOptions, Does: []act{{Kind: effect.Account, What: "the repository's deploy keys"}}},
		},
	},
}

var ghReleases = []spec{
	{Names: "list ls view verify", Style: cmd.AnyOptions, Does: ghReads},
	{Names: "download", Style: cmd.AnyOptions, Options: ghDownloadOptions, Handler: runGhDownload},
	{
		Names: "create new edit upload", Style: cmd.AnyOptions, First: cmd.Subject, Does: ghChangesRelease, Handler: runGhRelease,
		Options: []option{
			{Names: "-t --title -n --notes", Value: cmd.Message},
			{Names: "-F --notes-file --target --tag --discussion-category --notes-start-tag", Value: cmd.Text},
			{Names: "-d --draft", Value: cmd.Text, Attached: true}, {Names: "--clobber"},
		},
	},
	{
		Names: "delete", Style: cmd.AnyOptions, First: cmd.Subject,
		Does: []act{{Kind: effect.DestroyRemote, What: "the release", On: "release"}},
	},
	{
		Names: "delete-asset", Style: cmd.AnyOptions, First: cmd.Subject,
		Does: []act{{Kind: effect.DestroyRemote, What: "a file of the release", On: "release"}},
	},
}
