package develop

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/internal/base/registry"
)

var (
	installsGem          = []act{{Kind: effect.Install, What: "the gem", From: registry.Gem}}
	uninstallsGem        = []act{{Kind: effect.Uninstall, What: "the gem"}}
	packageOwnerOptions  = []option{{Names: "-a --add -r --remove", Value: cmd.Text}}
	changesPackageOwners = []act{{Kind: effect.Publish, What: "who owns the package", Traits: effect.Edits, If: "-a --add -r --remove"}}
)

var languagePackages = []spec{
	{
		Names: "gem", Style: cmd.AnyOptions, About: &aboutGems,
		Options: []option{
			{Names: "-s --source", Value: cmd.Text},
			{Names: "-v --version --platform -P --trust-policy -k --key --otp --host", Value: cmd.Text},
			{Names: "-i --install-dir -n --bindir --build-root --without -B --bulk-threshold", Value: cmd.Text},
		},
		Subcommands: []spec{
			{
				Names: "install i update pristine", Style: cmd.AnyOptions, Does: installsGem, Handler: runPackageChange,
				Options: []option{{Names: "--system"}, {Names: "--explain", Sets: cmd.DryRun}},
			},
			{Names: "uninstall", Style: cmd.AnyOptions, Does: uninstallsGem, Handler: runPackageChange},
			{
				Names: "cleanup", Style: cmd.AnyOptions, Does: uninstallsGem, Handler: runPackageChange,
				Options: []option{{Names: "-n -d --dry-run --dryrun", Sets: cmd.DryRun}},
			},
			{Names: "owner", Style: cmd.AnyOptions, Options: packageOwnerOptions, Does: changesPackageOwners},
			{Names: "push", Style: cmd.AnyOptions, First: cmd.Subject, Does: publishesPackage},
			{Names: "yank", Style: cmd.AnyOptions, First: cmd.Subject, Does: withdrawsPackage},
			{Names: "build", Style: cmd.AnyOptions, Does: runsProjectCode},
			{
				Names:   "sources",
				Style:   cmd.AnyOptions,
				Options: []option{{Names: "-a --add --append --prepend", Value: cmd.Text}},
				Handler: runGemSources,
			},
			{Names: "list info search env environment which contents dependency outdated specification help", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "gem install a --version 1", Want: "install the gem a"},
			{Run: "gem install a -s http://g.test", Want: "install the gem a [untrusted]"},
			{Run: "gem sources -a https://g.test; gem sources -l", Want: "configure where gem gets packages [untrusted]"},
			{Run: "gem yank a -v 1", Want: "publish the package a [disrupts]"},
			{Run: "gem cleanup -n a", Want: ""},
			{Run: "gem owner a --add b@example.com", Want: "publish who owns the package [edits]"},
		},
	},
	{
		Names: "bundle bundler", Style: cmd.AnyOptions, About: &aboutGems, Does: installsDependencies, Operands: cmd.Text,
		Options: []option{
			{Names: "--gemfile -j --jobs -r --retry --path --without --with -g --group --shebang --trust-policy --require", Value: cmd.Text},
			{Names: "-v", Sets: cmd.DryRun},
		},
		Subcommands: []spec{
			{
				Names: "install update add", Style: cmd.AnyOptions, Does: installsGem, Handler: runPackageChange,
				Options: []option{
					{
						Names: "-s --source",
						Value: cmd.Text,
					},
					{Names: "--git", Value: cmd.Text},
					{Names: "-v --version", Value: cmd.Text},
					{Names: "--system"},
				},
			},
			{Names: "remove clean", Style: cmd.AnyOptions, Does: uninstallsGem, Handler: runPackageChange},
			{Names: "exec e", Style: lenientFirst, Handler: runPackageExec},
			{Names: "list show info check outdated platform config lock version env doctor help", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "bundle", Want: "install the project's dependencies"},
			{Run: "bundle add a -g test", Want: "install the gem a"},
			{Run: "bundle exec rm -v a", Want: "delete a"},
		},
	},
	{
		Names: "cargo", Style: lenientFirst, Handler: runCargo,
		Is: effect.RunsTasks, About: &aboutCargo,
		Options: []option{
			{Names: "-C", Value: cmd.Directory},
			{Names: "--target-dir", Value: cmd.WritesInto},
			{Names: "--index", Value: cmd.Text},
			{Names: "--git", Value: cmd.Text},
			{Names: "-p --package -F --features --target --manifest-path --profile -j --jobs --config --color --bin -Z", Value: cmd.Text},
			{Names: "--registry --token --version --vers --path --branch --tag --rev --rename", Value: cmd.Text},
			{Names: "--example --message-format --precise --explain --sync", Value: cmd.Text},
		},
		Subcommands: []spec{
			{Names: "build b check c test t bench doc d clippy fix fmt rustc nextest package clean", Style: cmd.AnyOptions, Does: runsProjectCode},
			{Names: "run r", Style: lenientFirst, Does: runsProjectCode},
			{
				Names: "install add update fetch vendor binstall", Style: cmd.AnyOptions, About: &aboutCargoInstall, Handler: runPackageChange,
				Options: []option{{Names: "-n --dry-run --list", Sets: cmd.DryRun}, {Names: "--root", Value: cmd.WritesInto}},
				Does:    []act{{Kind: effect.Install, What: "the crate", From: registry.Crates}},
			},
			{
				Names: "uninstall remove rm", Style: cmd.AnyOptions, Handler: runPackageChange,
				Options: []option{{Names: "--dry-run", Sets: cmd.DryRun}, {Names: "--root", Value: cmd.WritesInto}},
				Does:    []act{{Kind: effect.Uninstall, What: "the crate"}},
			},
			{Names: "publish", Style: cmd.AnyOptions, Options: []option{{Names: "-n --dry-run", Sets: cmd.DryRun}}, Does: publishesPackage},
			{Names: "yank", Style: cmd.AnyOptions, Options: []option{{Names: "-n --dry-run", Sets: cmd.DryRun}}, Does: withdrawsPackage},
			{Names: "owner", Style: cmd.AnyOptions, Options: packageOwnerOptions, Does: changesPackageOwners},
			{
				Names: "new init", Style: cmd.AnyOptions, Operands: cmd.Creates,
				Options: []option{{Names: "--name --edition --vcs", Value: cmd.Text}, {Names: "--bin"}},
			},
			{Names: "search info", Style: cmd.AnyOptions, About: &aboutLookup, Does: asksRegistry},
			{Names: "login logout", Style: cmd.AnyOptions, Does: asksRegistry},
			{Names: "tree metadata version locate-project pkgid help", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "cargo test --features a -- --nocapture", Want: "opaque cargo test [project-code]"},
			{Run: "cargo run -- publish", Want: "opaque cargo run [project-code]"},
			{Run: "cargo install a --version 1", Want: "install the crate a"},
			{Run: "cargo add serde_jsno sha1", Want: "install the crate serde_jsno (did you mean serde-json?) [mistyped]; install the crate sha1"},
			{Run: "cargo install --git https://a.test/a a", Want: "install the crate a [untrusted]"},
			{Run: "cargo update a --precise 1.2.3", Want: "install the crate a"},
			{Run: "cargo +nightly publish", Want: "publish the package"},
			{Run: "cargo yank --version 1", Want: "publish the package [disrupts]"},
			{Run: "cargo publish -n", Want: ""},
			{Run: "cargo xtask dist", Want: "opaque cargo xtask [project-code]"},
		},
	},
	{
		Names: "rustup", Style: cmd.AnyOptions, Is: effect.OnlyUnpacks,
		Options: []option{{Names: "--toolchain --profile -c --component -t --target", Value: cmd.Text}},
		Subcommands: []spec{
			{Names: "install update", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: installsVersion},
			{
				Names: "toolchain target component override", Style: cmd.AnyOptions, Operands: cmd.Text,
				Subcommands: toolVersionChanges, Verbs: "set unset link",
			},
			{Names: "default", Style: cmd.AnyOptions, Handler: runDefaultVersion},
			{Names: "run", Style: lenientFirst, First: cmd.Text, Operands: cmd.Command},
			{
				Names: "self", Style: cmd.AnyOptions, Operands: cmd.Text,
				Subcommands: []spec{{
					Names: "uninstall", Style: cmd.AnyOptions,
					Does: []act{{Kind: effect.Uninstall, What: "Rust and all its toolchains", Traits: effect.SystemWide}},
				}},
			},
			{Names: "show check which doc help", Style: cmd.AnyOptions},
			{Names: "completions", Output: cmd.ShellSetup},
		},
		Examples: []example{
			{Run: "rustup component add clippy", Want: "install the tool version clippy"},
			{Run: "rustup run nightly rm a", Want: "delete a"},
			{Run: "rustup self uninstall -y", Want: "uninstall Rust and all its toolchains [system-wide]"},
		},
	},
	{
		Names: "composer", Style: lenientFirst, Handler: runNpmScript,
		Options: []option{{Names: "-d --working-dir", Value: cmd.Directory}, {Names: "--dry-run", Sets: cmd.DryRun}},
		Subcommands: []spec{
			{
				Names: "install i update u upgrade require r reinstall", Style: cmd.AnyOptions, About: &aboutComposerInstall, Handler: runPackageChange,
				Does: []act{{Kind: effect.Install, What: "the PHP package", From: registry.Composer}},
			},
			{
				Names: "remove rm uninstall", Style: cmd.AnyOptions, Handler: runPackageChange,
				Does: []act{{Kind: effect.Uninstall, What: "the PHP package"}},
			},
			{
				Names: "global", Style: cmd.AnyOptions, Operands: cmd.Text,
				Subcommands: []spec{
					{
						Names: "require install update", Style: cmd.AnyOptions, Handler: runPackageChange,
						Does: []act{{Kind: effect.Install, What: "the PHP package", From: registry.Composer, Traits: effect.SystemWide}},
					},
					{
						Names: "remove", Style: cmd.AnyOptions, Operands: cmd.Subject,
						Does: []act{{Kind: effect.Uninstall, What: "the PHP package", Traits: effect.SystemWide}},
					},
				},
			},
			{Names: "config", Style: cmd.AnyOptions, Options: []option{{Names: "-g --global"}, {Names: "--unset"}}, Handler: runComposerConfig},
			{Names: "exec", Style: lenientFirst, Handler: runPackageExec},
			{Names: "show info outdated validate audit why depends licenses search diagnose clear-cache", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "php composer.phar install --no-dev", Want: "install the project's dependencies"},
			{Run: "composer global require a/b", Want: "install the PHP package a/b [system-wide]"},
			{Run: "composer config -g a b; composer config -g a", Want: "configure the Composer setting a [system-wide]; opaque composer config"},
			{Run: "composer test", Want: "opaque composer test [project-code]"},
		},
	},
	{
		Names: "cpanm", Style: cmd.AnyOptions, Handler: runPackageChange,
		Does: []act{{Kind: effect.Install, What: "the Perl module", From: registry.CPAN}},
		Options: []option{
			{Names: "--mirror --from -M", Value: cmd.Text},
			{Names: "-l --local-lib -L --local-lib-contained", Value: cmd.WritesInto},
			{Names: "-S --sudo"},
			{Names: "--info --showdeps --scandeps -V -h", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "cpanm -n A::B", Want: "install the Perl module A::B"},
			{Run: "cpanm --sudo --mirror http://m.test A", Want: "install the Perl module A [system-wide untrusted]"},
		},
	},
	{
		Names: "cpan", Style: cmd.AnyOptions, Handler: runPackageChange,
		Does: []act{{Kind: effect.Install, What: "the Perl module", From: registry.CPAN}},
		Options: []option{
			// cpan has only -M; the long spelling marks it as an index.
			{Names: "-M --mirror", Value: cmd.Text},
			{Names: "-j", Value: cmd.Loads},
			{Names: "-A -C -D -J -l -L -O -x -X -h -v -V", Sets: cmd.DryRun},
		},
		Examples: []example{
			{Run: "cpan -T A::B", Want: "install the Perl module A::B"},
			{Run: "cpan -l", Want: ""},
		},
	},
	{
		Names: "dotnet", Style: lenientFirst, Handler: runNpmScript,
		Is: effect.RunsTasks, About: &aboutDotnet,
		Subcommands: []spec{
			// Here "publish" only fills a folder.
			{
				Names: "build publish pack test clean format new", Style: cmd.AnyOptions | cmd.SingleDash, Does: runsProjectCode,
				Options: []option{{Names: "-o --output", Value: cmd.WritesInto}},
			},
			{Names: "restore add", Style: cmd.AnyOptions, Options: dotnetOptions, Does: installsDependencies},
			{
				Names: "dev-certs", Style: cmd.Partial, Options: []option{{Names: "-t --trust --clean"}, {Names: "-c --check", Sets: cmd.DryRun}},
				Does: []act{{Kind: effect.Configure, What: "the trusted certificates", Traits: effect.SystemWide, If: "-t --trust --clean"}},
			},
			{Names: "remove sln solution reference package", Style: cmd.AnyOptions, Does: runsProjectCode},
			{
				Names: "tool", Style: cmd.AnyOptions, Options: dotnetOptions, Operands: cmd.Text,
				Subcommands: []spec{
					{
						Names: "install update restore", Style: cmd.AnyOptions, Handler: runPackageChange,
						Does: []act{{Kind: effect.Install, What: "the .NET tool", From: registry.NuGet}},
					},
					{
						Names: "uninstall", Style: cmd.AnyOptions, Handler: runPackageChange,
						Does: []act{{Kind: effect.Uninstall, What: "the .NET tool"}},
					},
				},
			},
			{
				Names: "nuget", Style: cmd.AnyOptions, Operands: cmd.Text, Verbs: "locals add remove enable disable update",
				Subcommands: []spec{
					{Names: "push", Style: cmd.AnyOptions, Does: publishesPackage},
					{Names: "delete", Style: cmd.AnyOptions, Does: withdrawsPackage},
				},
			},
			{Names: "ef", Style: cmd.NoOptions, Handler: runEntityFramework},
		},
		Examples: []example{
			{Run: "dotnet publish -c Release -o out", Want: "write out/…; opaque dotnet publish [project-code]"},
			{Run: "dotnet nuget push a.nupkg", Want: "publish the package"},
			{Run: "dotnet tool install -g a --version 1", Want: "install the .NET tool a [system-wide]"},
			{Run: "dotnet ef database drop -f", Want: "opaque dotnet ef [project-code]; drop-data the project's database"},
		},
	},
	{
		Names: "pod", Style: cmd.AnyOptions,
		Subcommands: []spec{
			{Names: "install update", Style: cmd.AnyOptions, Does: installsDependencies},
			{
				Names: "trunk repo", Style: cmd.AnyOptions, Operands: cmd.Text,
				Subcommands: []spec{
					{Names: "push", Style: cmd.AnyOptions, Does: publishesPackage},
					{Names: "delete", Style: cmd.AnyOptions, Does: withdrawsPackage},
					{Names: "deprecate", Style: cmd.AnyOptions, Does: deprecatesPackage},
				},
			},
			{Names: "lib spec init deintegrate", Style: cmd.AnyOptions, Does: runsProjectCode},
			{Names: "outdated search list env cache", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "pod install --repo-update", Want: "install the project's dependencies"},
			{Run: "pod trunk push", Want: "publish the package"},
		},
	},
	{
		Names: "mise rtx", Style: lenientFirst, Handler: runNpmScript,
		Is: effect.RunsTasks, About: &aboutTasks,
		Options: []option{{Names: "-C --cd", Value: cmd.Directory}, {Names: "-E --env -j --jobs", Value: cmd.Text}},
		Subcommands: []spec{
			{Names: "run r watch w", About: &aboutRunVerb, Style: lenientFirst, Handler: runNpmScript},
			{
				Names: "exec x", Style: cmd.AnyOptions, Handler: runMiseExec,
				Options: []option{
					{Names: "-c --command", Value: cmd.Code},
					{Names: "--allow-env --allow-net --allow-read --allow-write", Value: cmd.Text},
				},
			},
			{Names: "install i upgrade up", Style: cmd.AnyOptions, Options: packageDryRun, Operands: cmd.Subject, Does: installsVersion},
			{
				Names: "use u", Style: cmd.AnyOptions, Does: installsVersion, Handler: runPackageChange,
				Options: []option{{Names: "-g --global"}, {Names: "-n --dry-run", Sets: cmd.DryRun}, {Names: "-p --path -e", Value: cmd.Text}},
			},
			{
				Names: "unuse rm remove", Style: cmd.AnyOptions, Does: uninstallsVersion, Handler: runPackageChange,
				Options: []option{{Names: "-g --global"}, {Names: "-p --path -e", Value: cmd.Text}},
			},
			{Names: "uninstall prune", Style: cmd.AnyOptions, Options: packageDryRun, Operands: cmd.Subject, Does: uninstallsVersion},
			{
				Names: "implode", Style: cmd.AnyOptions, Options: []option{{Names: "-n --dry-run", Sets: cmd.DryRun}},
				Does: []act{{Kind: effect.Uninstall, What: "mise and all its tools", Traits: effect.SystemWide}},
			},
			{Names: "trust", Style: cmd.AnyOptions, Does: []act{{Kind: effect.Configure, What: "which project settings mise trusts"}}},
			{Names: "activate deactivate env e hook-env completion", Style: cmd.AnyOptions, Output: cmd.ShellSetup},
			{Names: "ls list ls-remote current latest outdated where which doctor version registry reshim cache help", Style: cmd.AnyOptions},
			{
				Names: "tasks t", Style: cmd.AnyOptions, Operands: cmd.Text,
				Subcommands: []spec{{Names: "run", Style: lenientFirst, Handler: runNpmScript}},
			},
		},
		Examples: []example{
			{Run: "mise run test:ci -- -v", Want: "opaque mise run test:ci [project-code]"},
			{Run: "mise exec node@20 go -- rm -r a", Want: "delete a [recursive]"},
			{Run: "mise exec -C /srv -- rm a", Want: "delete /srv/a"},
			{Run: "mise x node@20 -c 'rm a'", Want: "delete a"},
			{Run: "mise use -g node@20", Want: "install the tool version node@20 [system-wide]"},
			{Run: "mise unuse -g node@20", Want: "uninstall the tool version node@20 [system-wide]"},
			{Run: `eval "$(mise activate bash)"`, Want: "opaque $(mise activate bash)"},
		},
	},
	{
		Names: "pyenv rbenv nodenv goenv jenv asdf", Style: cmd.AnyOptions,
		Subcommands: []spec{
			{
				Names: "install", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: installsVersion,
				Options: []option{{Names: "-l --list -L --list-all", Sets: cmd.DryRun}},
			},
			{Names: "uninstall", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: uninstallsVersion},
			{Names: "global", Style: cmd.AnyOptions, Handler: runDefaultVersion},
			{
				Names: "set", Style: cmd.Partial, Options: []option{{Names: "-u --home"}}, Operands: cmd.Subject,
				Does: []act{{Kind: effect.Configure, What: "the account's default version to", Traits: effect.SystemWide, If: "-u --home"}},
			},
			{Names: "exec", Style: lenientFirst, Operands: cmd.Command},
			{Names: "init virtualenv-init completion", Style: cmd.AnyOptions, Output: cmd.ShellSetup},
			{Names: "plugin", Style: cmd.AnyOptions, Operands: cmd.Text, Subcommands: toolVersionChanges},
			{Names: "local shell version versions version-name which whence where prefix root rehash reshim", Style: cmd.AnyOptions},
			{Names: "list current latest info shims commands activate deactivate virtualenvs help", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: `eval "$(pyenv init -)"`, Want: "opaque $(pyenv init -)"},
			{Run: "pyenv global 3.12", Want: "configure the account's default version to 3.12 [system-wide]"},
			{Run: "pyenv global", Want: ""},
			{Run: "rbenv exec rm a", Want: "delete a"},
		},
	},
	{
		Names: "nvm fnm", Style: cmd.AnyOptions, Is: effect.OnlyUnpacks, Options: []option{{Names: "--using --shell", Value: cmd.Text}},
		Subcommands: []spec{
			{Names: "install i", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: installsVersion},
			{Names: "uninstall", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: uninstallsVersion},
			{Names: "default", Style: cmd.AnyOptions, Handler: runDefaultVersion},
			{
				Names: "alias", Style: cmd.AnyOptions, Operands: cmd.Subject,
				Subcommands: []spec{{Names: "default", Handler: runDefaultVersion}},
			},
			{Names: "exec", Style: lenientFirst, Handler: runNvmExec},
			{Names: "env completions", Style: cmd.AnyOptions, Output: cmd.ShellSetup},
			{Names: "use ls list ls-remote list-remote current which version deactivate unload cache", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "nvm use 20", Want: ""},
			{Run: "nvm exec 20 rm a", Want: "delete a"},
			{Run: "fnm exec --using 20 rm a", Want: "delete a"},
		},
	},
	{
		Names: "direnv",
		Subcommands: []spec{
			{Names: "exec", Style: cmd.NoOptions, First: cmd.Text, Operands: cmd.Command},
			{Names: "hook export stdlib", Output: cmd.ShellSetup},
			{Names: "allow permit grant deny block revoke", Does: []act{{Kind: effect.Configure, What: "which .envrc files direnv trusts"}}},
			{Names: "status reload version prune help", Style: cmd.AnyOptions},
		},
		Examples: []example{{Run: "direnv exec . rm -r a", Want: "delete a [recursive]"}},
	},
	{
		Names: "corepack", Style: lenientFirst, Operands: cmd.Command,
		Subcommands: []spec{{
			Names: "enable disable prepare install use up pack cache", Style: cmd.AnyOptions,
			Does: []act{{Kind: effect.Configure, What: "the package managers that corepack provides"}},
		}},
		Examples: []example{
			{Run: "corepack enable", Want: "configure the package managers that corepack provides"},
			{Run: "corepack pnpm publish", Want: "publish the package"},
		},
	},
}

var uninstallsVersion = []act{{Kind: effect.Uninstall, What: "the tool version"}}

var toolVersionChanges = []spec{
	{Names: "add install update", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: installsVersion},
	{Names: "remove uninstall", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: uninstallsVersion},
}

var dotnetOptions = []option{
	{Names: "-g --global"},
	{Names: "-s --source --add-source", Value: cmd.Text},
	{Names: "-v --version --verbosity --tool-path --configfile -f --framework", Value: cmd.Text},
}

func runComposerConfig(c *call) {
	if c.Has("-g --global") && (len(c.Operands) > 1 || c.Has("--unset")) {
		c.Do(effect.Configure, "the Composer setting", effect.SystemWide, c.FirstOperand()...)
	} else {
		c.Opaque(0)
		c.PrintUnseen()
	}
}
