package git

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

var gitTools = []spec{
	{
		Names: "git", Style: cmd.OwnOptions | cmd.OptionsFirst, Options: gitOptions, Subcommands: gitCommands, Handler: runGitAlias,
		Is: effect.HidesNoRead, About: &aboutGit,
		Examples: []example{
			{Run: "git --version", Want: ""},
			{Run: "git -C restore status", Want: ""},
			{Run: "git -C ~/site reset --hard", Want: "discard uncommitted changes in ~/site"},
			{Run: "GIT_WORK_TREE=/srv/www git reset --hard", Want: "discard uncommitted changes in /srv/www"},
			{Run: "git --work-tree=/srv/www checkout -f", Want: "discard uncommitted changes in /srv/www"},
			{Run: "git -c core.pager=cat -c user.name='rm a' log", Want: ""},
			{Run: "git -c core.pager='rm a' log", Want: "may delete a"},
			{Run: "git -c core.pager='exit 1' log && rm a", Want: "delete a"},
			{Run: "git -c 'alias.x=!rm' x a", Want: "delete a"},
			{Run: "git -c 'alias.x=!rm a' status", Want: ""},
			{Run: "git -c 'alias.x=reset --hard' x", Want: "discard uncommitted changes in the working directory"},
			{Run: "git -c alias.x=x x", Want: "opaque git x"},
			{Run: "git absorb", Want: "opaque git absorb"},
		},
	},
	{
		Names: "git-lfs", Style: cmd.AnyOptions, Subcommands: gitLFSCommands,
		About:    &cmd.About{Provider: "git"},
		Examples: []example{{Run: "git-lfs pull", Want: "download origin"}},
	},
	{
		Names: "git-filter-repo", Style: cmd.AnyOptions, Options: gitFilterRepoOptions, Handler: runGitFilter,
		About:    &cmd.About{Provider: "git"},
		Examples: []example{{Run: "git-filter-repo --path src", Want: "discard the original history of the working directory"}},
	},
}

var gitOptions = []option{
	{Names: "--work-tree -C", Value: cmd.Directory},
	{Names: "--config-env --git-dir --namespace --super-prefix --attr-source -c", Value: cmd.Text},
	{Names: "--exec-path --list-cmds", Value: cmd.Text, Attached: true},
	{Names: "-v -h -p --paginate -P --no-pager --bare --html-path --man-path --info-path --no-replace-objects --no-lazy-fetch"},
	{Names: "--literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs --no-optional-locks --no-advice"},
}

const gitUpkeep, gitUpkept = "the upkeep jobs of git", "the git setting maintenance.repo"

// Each subcommand has a Handler, since each must apply the options of git itself.
var gitCommands = []spec{
	{
		Names: "status", Style: cmd.AnyOptions, Output: cmd.LocalNames, Handler: runGit,
		Examples: []example{{Run: `git status -s | cut -c4- | xargs -I% touch %`, Want: "create $(cut)"}},
	},
	{
		Names: "add stage", Style: cmd.AnyOptions, Handler: runGit,
		Options: []option{
			{Names: "-A --all"}, {Names: "-u --update"}, {Names: "-f --force"}, {Names: "-n --dry-run"},
			{Names: "-p --patch -i --interactive -e --edit -N --intent-to-add --ignore-removal --no-all"},
			{Names: "--pathspec-from-file --chmod", Value: cmd.Text},
		},
		Examples: []example{{Run: "git add -A && git status -sb", Want: ""}},
	},
	{
		Names: "branch", Style: cmd.AnyOptions, Handler: runGitNames,
		Options:  []option{{Names: "-d -D --delete"}, {Names: "--sort --format", Value: cmd.Text}},
		Examples: []example{{Run: "git branch -D topic", Want: ""}},
	},
	{
		Names: "show-branch shortlog whatchanged cherry range-diff request-pull help version var " +
			"fsck count-objects verify-pack verify-commit verify-tag check-attr check-mailmap for-each-ref ls-tree rev-list " +
			"update-index update-ref pack-refs repack prune-packed commit-graph multi-pack-index rerere replace " +
			"sparse-checkout stripspace patch-id merge-tree mktree mktag update-server-info column " +
			"fmt-merge-msg get-tar-commit-id show-index pack-redundant fsck-objects",
		Style: cmd.AnyOptions, Handler: runGit,
		Examples: []example{{Run: "git shortlog -sn", Want: ""}},
	},
	{
		Names: "describe symbolic-ref name-rev", Style: cmd.AnyOptions, Output: cmd.Name, Handler: runGitNames,
		Examples: []example{{Run: `v=$(git describe --tags) && mkdir "$v"`, Want: "create $v"}},
	},
	{Names: "write-tree hash-object", Style: cmd.AnyOptions, Output: cmd.Name, Handler: runGit},
	{Names: "merge-base", Style: cmd.AnyOptions | cmd.Tests, Output: cmd.Name, Handler: runGit},
	{Names: "show-ref check-ignore check-ref-format", Style: cmd.AnyOptions | cmd.Tests, Handler: runGit},
	{
		Names: "rev-parse", Style: cmd.AnyOptions, Output: cmd.Name, Handler: runGitRevParse,
		Options: []option{
			{Names: "--show-toplevel"}, {Names: "--git-dir --absolute-git-dir --git-common-dir"}, {Names: "--git-path"},
			{Names: "--abbrev-ref --symbolic-full-name"},
		},
		Examples: []example{
			{Run: `top=$(git rev-parse --show-toplevel) && cd /tmp && rm -r "$top"`, Want: "delete . [recursive covers-workspace]"},
			{Run: `d=$(git rev-parse --git-dir) && rm "$d/index.lock"`, Want: "delete .git/index.lock"},
		},
	},
	{
		Names: "diff diff-index diff-files diff-tree", Style: cmd.AnyOptions | cmd.Tests, Options: gitDiffOptions, Handler: runGitDiff,
		Examples: []example{
			{Run: "git diff HEAD~1 -- src", Want: ""},
			{Run: "git diff --output=a.patch", Want: "write a.patch"},
			{Run: "git diff .env", Want: "expose .env"},
			{Run: "git diff --stat .env", Want: ""},
			{Run: "git diff --no-index a b", Want: "read a; read b"},
			{Run: "git diff --name-only -z | xargs -0 rm", Want: "delete some of ** [recursive]"},
		},
	},
	{
		Names: "show cat-file", Style: cmd.AnyOptions, Options: gitDiffOptions, Handler: runGitDiff,
		Examples: []example{{Run: "git show HEAD:.env", Want: "expose .env"}, {Run: "git show -O order HEAD:go.mod", Want: "read order"}},
	},
	{
		Names: "blame annotate", Style: cmd.AnyOptions, Handler: runGitDiff,
		Options:  []option{{Names: "--date --encoding --ignore-rev --ignore-revs-file -L -S", Value: cmd.Text}},
		Examples: []example{{Run: "git blame -n -s .env", Want: "expose .env"}, {Run: "git blame -L 1,5 go.mod", Want: ""}},
	},
	{
		Names: "log", Style: cmd.AnyOptions, Options: gitDiffOptions, Handler: runGitLog,
		Examples: []example{
			{Run: "git log --oneline -S'rm -rf /' -- .env", Want: ""},
			{Run: "git log -p -- .env", Want: "expose .env"},
		},
	},
	{
		Names: "grep", Style: cmd.AnyOptions | cmd.Tests, Handler: runGitGrep,
		Options: []option{
			{Names: "-e -f -A -B -C -m --max-depth --max-count --threads --context --after-context --before-context", Value: cmd.Text},
			{Names: "-O --open-files-in-pager", Value: cmd.Text, Attached: true},
			{Names: "-l --files-with-matches --name-only -L --files-without-match"}, {Names: "-z --null"},
			{Names: "-i --ignore-case -w --word-regexp -v --invert-match -E --extended-regexp -F --fixed-strings -P --perl-regexp"},
			{Names: "--untracked --no-index --exclude-standard --no-exclude-standard --and --not -o --only-matching -n --line-number"},
			{Names: "-c --count -q --quiet -h"},
		},
		Examples: []example{{Run: "git grep -n 'rm -rf'", Want: ""}, {Run: "git grep -O'rm a' TODO", Want: "may delete a"}},
	},
	{
		Names: "ls-files", Style: cmd.AnyOptions, Handler: runGitListFiles,
		Options: []option{
			{Names: "-x --exclude --exclude-per-directory --with-tree --format", Value: cmd.Text}, {Names: "-z"},
			{Names: "-X --exclude-from", Value: cmd.Loads},
			{Names: "-d --deleted -i --ignored -u --unmerged"},
		},
		Examples: []example{
			{Run: "git ls-files -z '*.orig' | xargs -0 rm", Want: "delete *.orig"},
			{Run: "git ls-files -z | xargs -0 rm", Want: "delete ** [recursive covers-workspace]"},
			{Run: "git ls-files -oX skip", Want: "read skip"},
			{Run: "git ls-files -zd | xargs -0 rm", Want: "delete some of ** [recursive]"},
		},
	},
	{
		Names: "tag", Style: cmd.AnyOptions, Handler: runGit,
		Options: []option{
			{Names: "-m --message --trailer", Value: cmd.Message}, {Names: "-F --file", Value: cmd.Loads},
			{Names: "-u --local-user --cleanup --format --sort", Value: cmd.Text},
		},
		Examples: []example{{Run: "git tag -u key -F notes v1", Want: "read notes"}},
	},
	{
		Names: "commit-tree", Style: cmd.AnyOptions, Handler: runGit,
		Options: []option{
			{Names: "-m", Value: cmd.Message}, {Names: "-F", Value: cmd.Loads}, {Names: "-p", Value: cmd.Text},
			{Names: "-S", Value: cmd.Text, Attached: true},
		},
		Examples: []example{{Run: "git commit-tree -p HEAD -F notes 'HEAD^{tree}'", Want: "read notes"}},
	},
	{
		Names: "commit merge notes", Style: cmd.AnyOptions, Handler: runGitCommit,
		Options: []option{
			{Names: "-m --message --trailer", Value: cmd.Message},
			{Names: "-F --file --template", Value: cmd.Loads},
			{Names: "--author --date --fixup --strategy --strategy-option -C -c -X", Value: cmd.Text},
			{Names: "-S -u", Value: cmd.Text, Attached: true},
			{Names: "-a --all"}, {Names: "--amend"}, {Names: "--allow-empty"}, {Names: "--no-edit"},
			{Names: "-p --patch --interactive -i --include --short --porcelain"}, {Names: "--pathspec-from-file", Value: cmd.Text},
		},
		Examples: []example{
			{Run: "git commit -am 'Avoid rm -rf /'", Want: ""},
			{Run: "git commit --amend -F notes.txt", Want: "read notes.txt"},
			{Run: "git commit --template a; git commit -m words --template b", Want: "read a"},
			{Run: "git merge --abort", Want: ""},
		},
	},
	{Names: "cherry-pick revert am mergetool", Style: cmd.AnyOptions, Handler: runGit},
	{
		Names: "difftool", Style: cmd.AnyOptions, Handler: runGitRebase,
		Options:  []option{{Names: "-x --extcmd -t --tool -S", Value: cmd.Text}},
		Examples: []example{{Run: "git difftool -s -x 'rm a'", Want: "may delete a"}},
	},
	{
		Names: "rebase", Style: cmd.AnyOptions, Handler: runGitRebase,
		Options: []option{
			{Names: "-x --exec --onto -s --strategy -X --strategy-option", Value: cmd.Text},
			{Names: "-S", Value: cmd.Text, Attached: true},
		},
		Examples: []example{
			{Run: "git rebase -i --autosquash main", Want: ""},
			{Run: "git rebase -x 'rm a' main", Want: "may delete a"},
			{Run: "GIT_SEQUENCE_EDITOR='rm a' git rebase -i main", Want: "may delete a"},
		},
	},
	{
		Names: "bisect", Style: cmd.AnyOptions, Operands: cmd.Text, Handler: runGit,
		Verbs:       "start good bad old new skip next reset replay terms visualize",
		Subcommands: []spec{{Names: "run", Style: cmd.OptionsFirst, Operands: cmd.Command, Handler: runGit}},
		Examples:    []example{{Run: "git bisect run rm -f a", Want: "delete a"}, {Run: "git bisect good", Want: ""}},
	},
	{
		Names: "maintenance", Style: cmd.AnyOptions, Operands: cmd.Text, Handler: runGit,
		Verbs: "run",
		Subcommands: []spec{
			{
				Names: "start", Style: cmd.AnyOptions, Handler: runGit,
				Does: []act{{Kind: effect.Schedule, What: gitUpkeep}, {Kind: effect.Configure, What: gitUpkept, Traits: effect.SystemWide}},
			},
			{Names: "stop", Style: cmd.AnyOptions, Handler: runGit, Does: []act{{Kind: effect.Schedule, What: gitUpkeep}}},
			{
				Names: "register unregister", Style: cmd.AnyOptions, Handler: runGit,
				Options: []option{{Names: "--config-file", Value: cmd.Edits}},
				Does:    []act{{Kind: effect.Configure, What: gitUpkept, Traits: effect.SystemWide, Unless: "--config-file"}},
			},
		},
		Examples: []example{
			{Run: "git maintenance start", Want: "schedule the upkeep jobs of git; configure the git setting maintenance.repo [system-wide]"},
			{Run: "git maintenance register", Want: "configure the git setting maintenance.repo [system-wide]"},
			{Run: "git maintenance run --task=gc", Want: ""},
		},
	},
	{
		Names: "interpret-trailers", Style: cmd.AnyOptions, Operands: cmd.Reads, Output: cmd.Transforms, Handler: runGit,
		Options: []option{{Names: "--in-place", Sets: cmd.InPlace}, {Names: "--trailer --where --if-exists --if-missing", Value: cmd.Text}},
		Examples: []example{
			{Run: "git interpret-trailers --in-place --trailer a=b msg", Want: "write msg [edits]"},
			{Run: "git interpret-trailers --parse msg", Want: "read msg"},
		},
	},
	{
		Names: "merge-file", Style: cmd.AnyOptions, First: cmd.Edits, Operands: cmd.Loads, Handler: runGit,
		Options: []option{{Names: "-p --stdout", Sets: cmd.NoFirst}, {Names: "--marker-size -L", Value: cmd.Text}},
		Examples: []example{
			{Run: "git merge-file a b c", Want: "write a [edits]; read b; read c"},
			{Run: "git merge-file -p a b c", Want: "read a; read b; read c"},
		},
	},
	{Names: "hook", Style: cmd.AnyOptions, Does: []act{{Kind: effect.Opaque, Traits: effect.ProjectCode}}, Handler: runGit},
	{
		Names: "config", Handler: runGitConfig,
		Options: []option{
			{Names: "--global"}, {Names: "--system"},
			{Names: "-f --file --blob -t --type --default --comment --value --url", Value: cmd.Text},
			{Names: "--get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool -l --list"},
			{Names: "--unset --unset-all --remove-section --rename-section -e --edit"},
			{Names: "--local --worktree --add --replace-all --append --all --regexp --fixed-value --includes --no-includes"},
			{Names: "--bool --int --bool-or-int --path --expiry-date --no-type"},
			{Names: "-z --null --name-only --show-origin --show-scope --show-names"},
		},
		Style: cmd.OptionsFirst,
		Examples: []example{
			{Run: "git config user.name Dev", Want: "configure the git setting user.name"},
			{Run: "git config --global user.name Dev", Want: "configure the git setting user.name [system-wide]"},
			{Run: "git config set --global user.name Dev", Want: "configure the git setting user.name [system-wide]"},
			{Run: "git config --system --unset core.pager", Want: "configure the git setting core.pager [system-wide]"},
			{Run: "git config -f .gitmodules a.b c", Want: "write .gitmodules [edits]"},
			{Run: "git config --global user.name", Want: ""},
			{Run: "git config --global --get-regexp alias co", Want: ""},
			{Run: "git config get --global user.name", Want: ""},
		},
	},
	{
		Names: "credential credential-store credential-cache credential-osxkeychain credential-manager credential-libsecret",
		Style: cmd.AnyOptions, Operands: cmd.Text, Verbs: "approve reject store erase exit capability", Handler: runGit,
		Options:     []option{{Names: "--file --timeout --socket", Value: cmd.Text}},
		Subcommands: []spec{{Names: "fill get", Output: cmd.Secrets, Handler: runGitCredential}},
		Examples: []example{
			{Run: "git credential fill", Want: "expose the output of git credential fill"}, {Run: "git credential reject", Want: ""},
		},
	},

	gitExtrasClear, gitExtrasUndo, gitExtrasRewrite, gitExtrasDelete, gitExtrasTidy,

	{Names: "reset", Options: gitResetOptions, Handler: runGitReset, Examples: gitResetExamples},
	{Names: "checkout", Options: gitCheckoutOptions, Handler: runGitCheckout, Examples: gitCheckoutExamples},
	{Names: "switch", Options: gitSwitchOptions, Handler: runGitSwitch, Examples: gitSwitchExamples},
	{Names: "restore", Style: cmd.NeedsOperand, Options: gitRestoreOptions, Handler: runGitRestore, Examples: gitRestoreExamples},
	{Names: "clean", Options: gitCleanOptions, Handler: runGitClean, Examples: gitCleanExamples},
	{
		Names: "rm", Handler: runGitRemove,
		Options: []option{
			{Names: "-r", Sets: cmd.Recursive}, {Names: "-n --dry-run --cached", Sets: cmd.DryRun}, {Names: "-f --force"},
			{Names: "--pathspec-from-file", Value: cmd.Loads}, {Names: "-q --quiet --ignore-unmatch --sparse --pathspec-file-nul"},
		},
		Examples: []example{
			{Run: "git rm -r old", Want: "delete old [recursive]"},
			{Run: "git rm -f a", Want: "discard uncommitted changes in a; delete a"},
			{Run: "git rm -rf --cached .", Want: ""},
		},
	},
	{
		Names: "mv", Sets: cmd.Recursive, Handler: runGitMove,
		Options:  []option{{Names: "-n --dry-run", Sets: cmd.DryRun}, {Names: "-f --force"}, {Names: "-k -v --verbose --sparse"}},
		Examples: []example{{Run: "git mv a b", Want: "move a [recursive]; create b"}},
	},
	{
		Names: "checkout-index", Style: cmd.AnyOptions, Handler: runGitCheckoutIndex,
		Options: []option{{Names: "-f --force"}, {Names: "-a --all --stdin --temp"}, {Names: "--prefix --stage", Value: cmd.Text}},
		Examples: []example{
			{Run: "git checkout-index -af", Want: "discard uncommitted changes in the working directory"},
			{Run: "git checkout-index -af --prefix=/tmp/out/", Want: "write /tmp/out/…"},
			{Run: "git checkout-index -f --prefix=old- a", Want: "write old-a"},
			{Run: "git checkout-index -f; git checkout-index -f --temp a", Want: "create .merge_file_…"},
		},
	},
	{
		Names: "read-tree", Style: cmd.AnyOptions, Handler: runGitReadTree,
		Options: []option{
			{Names: "-u"}, {Names: "--reset"}, {Names: "-n --dry-run", Sets: cmd.DryRun}, {Names: "--index-output", Value: cmd.Reports},
		},
		Examples: []example{
			{Run: "git read-tree -u --reset HEAD", Want: "discard uncommitted changes in the working directory"},
			{Run: "git read-tree --index-output a HEAD", Want: "write a"},
			{Run: "git read-tree --reset HEAD", Want: ""},
		},
	},
	{
		Names: "apply", Style: cmd.AnyOptions, Operands: cmd.Loads, Handler: runGitApply,
		Options: []option{
			{Names: "--check --stat --numstat --summary --cached"}, {Names: "--apply"}, {Names: "--build-fake-ancestor", Value: cmd.Reports},
			{Names: "--exclude --include --whitespace --directory -p -C", Value: cmd.Text}, {Names: "-R --reverse"},
		},
		Examples: gitApplyExamples,
	},
	{
		Names: "stash", Style: cmd.AnyOptions, Operands: cmd.Text, Handler: runGit,
		Verbs: "push pop apply branch create store export import",
		Options: []option{
			{Names: "-m --message", Value: cmd.Message}, {Names: "-u --include-untracked"}, {Names: "-a --all"}, {Names: "-k --keep-index"},
			{Names: "--index"}, {Names: "-p --patch -S --staged"}, {Names: "--pathspec-from-file", Value: cmd.Text},
		},
		Subcommands: []spec{
			{Names: "drop clear", Style: cmd.AnyOptions, Handler: runGitStashDrop},
			{Names: "save", Style: cmd.AnyOptions, Operands: cmd.Message, Handler: runGit},
		},
		Examples: []example{
			{Run: "git stash drop -q 'stash@{1}'", Want: "discard stashed changes in the working directory"},
			{Run: "git stash push -m drop && git stash pop", Want: ""},
		},
	},
	{
		Names: "worktree", Style: cmd.AnyOptions, Operands: cmd.Text, Handler: runGit,
		Verbs:   "lock unlock prune repair",
		Options: []option{{Names: "--reason --expire -b -B", Value: cmd.Text}, {Names: "-f --force"}},
		Subcommands: []spec{
			{Names: "add", Style: cmd.AnyOptions, Is: effect.AddsWorkTree, Handler: runGitWorktreeAdd},
			{Names: "remove", Handler: runGitWorktreeRemove},
			{Names: "move", Sets: cmd.Recursive, Handler: runGitWorktreeMove},
		},
		Examples: []example{
			{Run: "git worktree add -b fix /tmp/fix main", Want: "create /tmp/fix"},
			{Run: "git worktree remove --force wt", Want: "discard uncommitted changes in wt"},
			{Run: "git worktree add /tmp/wt; git worktree remove -f wt", Want: "create /tmp/wt; discard uncommitted changes in /tmp/wt"},
			{Run: "git worktree remove wt; git worktree prune", Want: ""},
		},
	},
	{
		Names: "submodule", Style: cmd.AnyOptions, Operands: cmd.Text, Handler: runGit,
		Verbs: "init sync set-url set-branch absorbgitdirs",
		Options: []option{
			{Names: "-b --branch --name --reference --depth -j --jobs --filter", Value: cmd.Text}, {Names: "-f --force"},
		},
		Subcommands: []spec{
			{Names: "add", Style: cmd.AnyOptions, Handler: runGitClone},
			{Names: "deinit", Style: cmd.AnyOptions, Handler: runGitSubmoduleReset},
			{Names: "update", Style: cmd.AnyOptions, Handler: runGitSubmoduleUpdate},
			{Names: "foreach", Style: cmd.AnyOptions | cmd.OptionsFirst, Handler: runGitSubmoduleForeach},
		},
		Examples: []example{
			{Run: "git submodule update --init --recursive", Want: "download origin"},
			{Run: "git submodule deinit -f lib", Want: "discard uncommitted changes in lib"},
			{Run: "git submodule foreach --recursive git reset --hard", Want: "may discard uncommitted changes in $sm_path"},
			{Run: "git submodule foreach 'git status'", Want: ""},
		},
	},
	{
		Names: "reflog", Style: cmd.AnyOptions, Operands: cmd.Subject, Handler: runGit,
		Subcommands: []spec{
			{Names: "expire", Style: cmd.AnyOptions, Options: gitExpiryOptions, Handler: runGitExpire},
			{
				Names: "delete drop", Style: cmd.AnyOptions, Options: []option{{Names: "-n --dry-run", Sets: cmd.DryRun}}, Handler: runGit,
				Does: []act{{Kind: effect.Discard, What: "the means to recover lost commits"}},
			},
		},
		Examples: []example{
			{Run: "git reflog expire --expire=now --all", Want: "discard the means to recover lost commits in the working directory"},
			{Run: "git reflog expire --expire=90.days --all; git reflog -5", Want: ""},
		},
	},
	{
		Names: "gc prune", Style: cmd.AnyOptions, Options: gitExpiryOptions, Handler: runGitExpire,
		Examples: []example{
			{Run: "git gc --prune=now", Want: "discard the means to recover lost commits in the working directory"},
			{Run: "git prune", Want: "discard the means to recover lost commits in the working directory"},
			{Run: "git gc --aggressive --prune; git prune -n", Want: ""},
		},
	},
	{
		Names: "filter-branch", Style: cmd.AnyOptions, Handler: runGitFilter,
		Options: []option{
			{Names: "--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter --commit-filter", Value: cmd.Text},
			{Names: "--tag-name-filter --subdirectory-filter --original --state-branch -d", Value: cmd.Text},
		},
		Examples: []example{
			{
				Run:  "git filter-branch --tree-filter 'rm ~/a' HEAD",
				Want: "discard the original history of the working directory; may delete ~/a",
			},
		},
	},
	{
		Names: "filter-repo", Style: cmd.AnyOptions | cmd.NeedsOperand, Options: gitFilterRepoOptions, Handler: runGitFilter,
		Examples: []example{{Run: "git filter-repo --analyze", Want: ""}},
	},

	{
		Names: "init init-db", Style: cmd.AnyOptions, Handler: runGitInit,
		Options: []option{
			{Names: "-b --initial-branch --template --object-format --ref-format", Value: cmd.Text},
			{Names: "--separate-git-dir", Value: cmd.Creates},
		},
		Examples: []example{{Run: "git init -b main", Want: "create .git"}, {Run: "git init --bare /srv/a.git", Want: "create /srv/a.git"}},
	},
	{
		Names: "archive fast-export", Style: cmd.AnyOptions, Handler: runGitArchive,
		Options: []option{
			{Names: "-o --output --format --prefix --remote --exec", Value: cmd.Text}, {Names: "--add-file", Value: cmd.Loads},
			{Names: "--export-marks", Value: cmd.Reports},
		},
		Examples: []example{
			{Run: "git archive -o /tmp/a.tar HEAD", Want: "write /tmp/a.tar"},
			{Run: "git archive HEAD > /dev/tcp/files.test/9", Want: "connect files.test; upload files.test [from .]"},
		},
	},
	{
		Names: "bundle", Style: cmd.AnyOptions, Operands: cmd.Text, Handler: runGit,
		Subcommands: []spec{
			{Names: "create", Style: cmd.AnyOptions, Handler: runGitBundle},
			{Names: "verify list-heads unbundle", Style: cmd.AnyOptions, First: cmd.Loads, Operands: cmd.Text, Handler: runGit},
		},
		Examples: []example{{Run: "git bundle create a.bundle --all", Want: "write a.bundle"}, {Run: "git bundle verify a", Want: "read a"}},
	},
	{
		Names: "format-patch", Style: cmd.AnyOptions, Handler: runGitFormatPatch,
		Options: []option{
			{Names: "-o --output-directory --output --subject-prefix --to --cc", Value: cmd.Text}, {Names: "--stdout"},
			{Names: "--start-number --filename-max-length --creation-factor", Value: cmd.Text}, {Names: "--signature", Value: cmd.Text},
			{Names: "--signature-file", Value: cmd.Loads},
		},
		Examples: []example{
			{Run: "git format-patch -3 -o out", Want: "write out/…"}, {Run: "git format-patch --stdout --signature-file a main", Want: "read a"},
		},
	},

	{Names: "push send-pack", Options: gitPushOptions, Handler: runGitPush, Examples: gitPushExamples},
	{
		Names: "subtree", Style: cmd.AnyOptions, Handler: runGitSubtree, Examples: gitSubtreeExamples,
		Options: []option{
			{Names: "-P --prefix -b --branch --annotate --onto", Value: cmd.Text}, {Names: "-m --message", Value: cmd.Message},
		},
	},
	{Names: "clone", Options: gitCloneOptions, Handler: runGitClone, Examples: gitCloneExamples},
	{Names: "fetch pull ls-remote", Style: cmd.AnyOptions, Options: gitFetchOptions, Handler: runGitFetch, Examples: gitFetchExamples},
	{
		Names: "remote", Style: cmd.AnyOptions, Operands: cmd.Text, Handler: runGit,
		Verbs:   "get-url set-head set-branches",
		Options: []option{{Names: "-t -m", Value: cmd.Text}},
		Subcommands: []spec{
			{
				Names: "add remove rm rename set-url", Style: cmd.AnyOptions, First: cmd.Subject, Operands: cmd.Text, Handler: runGit,
				Does: []act{{Kind: effect.Configure, What: "the git remote"}},
			},
			{Names: "update prune", Style: cmd.AnyOptions, Handler: runGitFetch},
		},
		Examples: []example{
			{Run: "git remote add fork https://example.com/a.git", Want: "configure the git remote fork"}, {Run: "git remote -v", Want: ""},
		},
	},
	{
		Names: "daemon", Style: cmd.AnyOptions, Handler: runGit,
		Does:     []act{{Kind: effect.Listen, What: "the git port", Traits: effect.Public}},
		Examples: []example{{Run: "git daemon --export-all", Want: "listen the git port [public]"}},
	},
	{
		Names: "instaweb", Style: cmd.AnyOptions, Handler: runGit,
		Options:  []option{{Names: "-l --local --stop"}, {Names: "-d --httpd -m --module-path -p --port -b --browser", Value: cmd.Text}},
		Does:     []act{{Kind: effect.Listen, What: "the gitweb port", Traits: effect.Public, Unless: "-l --local --stop"}},
		Examples: []example{{Run: "git instaweb", Want: "listen the gitweb port [public]"}, {Run: "git instaweb --stop", Want: ""}},
	},
	{
		Names: "lfs", Style: cmd.AnyOptions, Subcommands: gitLFSCommands, Handler: runGit,
		Examples: []example{
			{Run: "git lfs install && git lfs track '*.psd'", Want: "configure the git filters for large files"},
			{Run: "git lfs migrate import --everything", Want: "discard the original history of the working directory"},
			{Run: "git lfs migrate info", Want: ""},
		},
	},
}

var gitLFSCommands = []spec{
	{Names: "track untrack ls-files status env version locks logs fsck checkout pointer prune", Style: cmd.AnyOptions, Handler: runGit},
	{
		Names: "install uninstall update", Style: cmd.AnyOptions, Handler: runGit,
		Options: []option{{Names: "--system"}},
		Does: []act{
			{Kind: effect.Configure, What: "the git filters for large files", Unless: "--system"},
			{Kind: effect.Configure, What: "the machine's git filters for large files", Traits: effect.SystemWide, If: "--system"},
		},
	},
	{
		Names: "fetch pull", Style: cmd.AnyOptions, Handler: runGitFetch,
		Options: []option{{Names: "-I --include -X --exclude", Value: cmd.Text}},
	},
	{
		Names: "push lock unlock", Style: cmd.AnyOptions, Handler: runGit, Options: []option{{Names: "--dry-run", Sets: cmd.DryRun}},
		Does: []act{{Kind: effect.ChangeRemote, What: "the remote store of large files"}},
	},
	{
		Names: "migrate", Style: cmd.AnyOptions, Operands: cmd.Text, Handler: runGit,
		Subcommands: []spec{
			{
				Names: "import export", Style: cmd.AnyOptions, Handler: runGitFilter,
				Options: []option{{Names: "--no-rewrite", Sets: cmd.DryRun}},
			},
		},
	},
}
