package develop

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/internal/base/registry"
)

var (
	installsPythonPackage   = []act{{Kind: effect.Install, What: "the Python package", From: registry.PyPI}}
	uninstallsPythonPackage = []act{{Kind: effect.Uninstall, What: "the Python package"}}
	installsCondaPackage    = []act{{Kind: effect.Install, What: "the conda package", From: registry.Conda}}
)

var pythonPackages = []spec{
	{
		Names: "pip", Style: cmd.AnyOptions, Options: pipOptions, Subcommands: pipSubcommands,
		About: &aboutPip,
		Examples: []example{
			{Run: "pip3 install -U -r requirements.txt", Want: "read requirements.txt; install the project's dependencies"},
			{Run: "python3 -m pip install -e . a", Want: "install the Python package .; install the Python package a"},
			{Run: "pip install --break-system-packages a", Want: "install the Python package a [system-wide]"},
			{Run: "pip install -i https://m.test/simple a", Want: "install the Python package a [untrusted]"},
			{Run: "pip install -i https://pypi.org/simple -f wheels a", Want: "install the Python package a"},
			{Run: "pip install --trusted-host m.test a", Want: "install the Python package a [untrusted]"},
			{Run: "pip install git+http://a.test/a", Want: "install the Python package git+http://a.test/a [untrusted]"},
			{Run: "pip install 'Reqeusts[socks]>=2'", Want: "install the Python package Reqeusts[socks]>=2 (did you mean requests?) [mistyped]"},
			{Run: "pip install 'a @ https://a.test/a.zip'", Want: "install the Python package a @ https://a.test/a.zip [untrusted]"},
			{Run: "pip install -i https://download.pytorch.org/whl/cpu scapy", Want: "install the Python package scapy"},
			{Run: "PIP_TRUSTED_HOST=m.test pip install a", Want: "install the Python package a [untrusted]"},
			{Run: "pip config --site set global.index-url https://m.test", Want: "configure the pip setting global.index-url [untrusted]"},
			{Run: "pip install -t /opt/lib a", Want: "write /opt/lib/…; install the Python package a"},
			{Run: "pip install --dry-run a", Want: "opaque pip install"},
			{Run: "pip --log a.log --use-deprecated legacy-resolver install a", Want: "append a.log; install the Python package a"},
			{Run: "pip uninstall -y a", Want: "uninstall the Python package a"},
			{Run: "pip list --outdated", Want: ""},
		},
	},
	{
		Names: "pipx", Style: cmd.AnyOptions, About: &aboutPipUser,
		Options: []option{
			{Names: "--global"},
			{Names: "-i --index-url", Value: cmd.Text},
			{Names: "--pip-args", Value: cmd.Text},
			{Names: "--python --suffix --spec --preinstall --skip", Value: cmd.Text},
			{Names: "--system-site-packages"},
		},
		Subcommands: []spec{
			{
				Names: "install inject upgrade upgrade-all reinstall reinstall-all",
				Style: cmd.AnyOptions, Does: installsPythonPackage, Handler: runPackageChange,
			},
			{Names: "uninstall uninject uninstall-all", Style: cmd.AnyOptions, Does: uninstallsPythonPackage, Handler: runPackageChange},
			{Names: "run", Style: lenientFirst, Does: installsPythonPackage, Handler: runPackageProgram},
			{Names: "ensurepath", Style: cmd.AnyOptions, Does: []act{{Kind: effect.Configure, What: "PATH", Traits: effect.SystemWide}}},
			{Names: "list environment completions", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "pipx install a", Want: "install the Python package a"},
			{Run: "pipx run twine upload a", Want: "install the Python package twine; publish the package"},
		},
	},
	{
		Names: "uv", Style: cmd.AnyOptions, Options: uvOptions,
		About: &aboutUv,
		Subcommands: []spec{
			{Names: "add sync lock", Style: cmd.AnyOptions, Options: uvAddOptions, Does: installsPythonPackage, Handler: runPackageChange},
			{Names: "remove", Style: cmd.AnyOptions, Is: effect.GetsPackages, Does: uninstallsPythonPackage, Handler: runPackageChange},
			{Names: "pip", Style: cmd.AnyOptions, Options: pipOptions, Subcommands: pipSubcommands},
			{Names: "run", Style: lenientFirst, Options: []option{{Names: "-m --module -s --script"}}, Handler: runUv},
			{
				Names: "tool", Style: cmd.AnyOptions, Operands: cmd.Text, Verbs: "dir",
				Subcommands: []spec{
					{Names: "run", Style: lenientFirst, Does: installsPythonPackage, Handler: runUvTool},
					{Names: "update-shell", Style: cmd.AnyOptions, Does: changesStartupFiles},
					{Names: "install upgrade", Style: cmd.AnyOptions, Does: installsPythonPackage, Handler: runPackageChange},
					{Names: "uninstall", Style: cmd.AnyOptions, Does: uninstallsPythonPackage, Handler: runPackageChange},
				},
			},
			{
				Names: "python", Style: cmd.AnyOptions, Operands: cmd.Text,
				Verbs: "dir pin",
				Subcommands: []spec{
					{Names: "install upgrade", Style: cmd.AnyOptions, Operands: cmd.Subject, Is: effect.OnlyUnpacks, Does: installsVersion},
					{Names: "uninstall", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: uninstallsVersion},
				},
			},
			{
				Names: "venv", Style: cmd.AnyOptions, Operands: cmd.Creates, Default: ".venv", Handler: runUvVenv,
				Options: []option{{Names: "--prompt", Value: cmd.Text}, {Names: "-c --clear"}},
			},
			{Names: "export", Style: cmd.AnyOptions, Options: []option{{Names: "-o --output-file", Value: cmd.Writes}}},
			{Names: "build init format", Style: cmd.AnyOptions, Does: runsProjectCode},
			{Names: "publish", Style: cmd.AnyOptions, Options: packageDryRun, Does: publishesPackage},
			{Names: "tree version cache self help", Style: cmd.AnyOptions},
			{Names: "generate-shell-completion", Output: cmd.ShellSetup},
		},
		Examples: []example{
			{Run: "uv sync --extra dev", Want: "install the project's dependencies"},
			{Run: "uv pip install --system a", Want: "install the Python package a [system-wide]"},
			{Run: "uv run -p 3.12 --group dev rm -f a", Want: "delete a"},
			{Run: "uv run --keyring-provider subprocess rm a", Want: "delete a"},
			{Run: "uv run a.py --system", Want: "read a.py; opaque a.py [project-code]"},
			{Run: "uv run -m http.server", Want: "listen port 8000 [public]"},
			{Run: "uv run https://a.test/a.py", Want: "download a.test; run code from https://a.test/a.py [built-at-run-time]"},
			{Run: "uv publish", Want: "publish the package"},
		},
	},
	{
		Names: "uvx", Style: lenientFirst, Options: uvOptions, Does: installsPythonPackage, Handler: runUvTool,
		Is: effect.Fetches, About: &aboutUv,
		Examples: []example{{Run: "uvx -p 3.12 twine==5 upload a", Want: "install the Python package twine==5; publish the package"}},
	},
	{
		Names: "poetry pdm hatch flit rye", Style: cmd.AnyOptions, About: &aboutPoetry,
		Options: []option{
			{Names: "-C --directory", Value: cmd.Directory},
			{Names: "-P --project -G --group -E --extras --with --without --only --python --source -r --repository", Value: cmd.Text},
		},
		Subcommands: []spec{
			{
				Names: "install add update sync lock", Style: cmd.AnyOptions, Options: packageDryRun,
				Does: installsPythonPackage, Handler: runPackageChange,
			},
			{
				Names: "remove", Style: cmd.AnyOptions, Options: packageDryRun,
				Is: effect.GetsPackages, Does: uninstallsPythonPackage, Handler: runPackageChange,
			},
			{Names: "run", Style: lenientFirst, Handler: runPackageExec},
			{Names: "build init new test fmt", Style: cmd.AnyOptions, Does: runsProjectCode},
			{Names: "shell", Style: cmd.AnyOptions, Does: runsProjectCode, Is: effect.AwaitsTyping},
			{Names: "publish", Style: cmd.AnyOptions, Options: packageDryRun, Does: publishesPackage},
			{Names: "export", Style: cmd.AnyOptions, Options: []option{{Names: "-o --output", Value: cmd.Writes}}},
			{Names: "config", Style: cmd.AnyOptions, Options: []option{{Names: "--local --unset"}}, Handler: runPackageSettingIfValue},
			{
				Names: "source", Style: cmd.AnyOptions, Operands: cmd.Text, Options: []option{{Names: "-p --priority", Value: cmd.Text}},
				Subcommands: []spec{{Names: "add", Style: cmd.AnyOptions, Handler: runSourceAdd}},
			},
			{
				Names: "env", Style: cmd.AnyOptions, Operands: cmd.Text, Verbs: "use remove prune",
				Subcommands: []spec{{Names: "activate", Output: cmd.ShellSetup}},
			},
			{
				Names: "self venv python", Style: cmd.AnyOptions, Operands: cmd.Text, Verbs: "remove purge", Does: []act{{Kind: effect.Opaque}},
				Subcommands: []spec{{Names: "activate", Output: cmd.ShellSetup}},
			},
			{Names: "show list check version search cache about debug", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "poetry add -G dev a", Want: "install the Python package a"},
			{Run: "poetry source add m https://m.test", Want: "configure where poetry gets packages [untrusted]"},
			{Run: "poetry run rm -r a", Want: "delete a [recursive]"},
			{Run: "poetry publish --build", Want: "publish the package"},
			{Run: "poetry publish --dry-run", Want: ""},
			{Run: "poetry config --local a b", Want: "configure the poetry setting a"},
		},
	},
	{
		Names: "pipenv", Style: cmd.AnyOptions, About: &aboutPipUser,
		Options: []option{
			{Names: "--system"},
			{Names: "-i --index --pypi-mirror --extra-index-url", Value: cmd.Text},
			{Names: "--python --categories -r --requirements", Value: cmd.Text},
		},
		Subcommands: []spec{
			{Names: "install sync update upgrade lock", Style: cmd.AnyOptions, Does: installsPythonPackage, Handler: runPackageChange},
			{Names: "uninstall clean", Style: cmd.AnyOptions, Does: uninstallsPythonPackage, Handler: runPackageChange},
			{Names: "run", Style: lenientFirst, Handler: runPackageExec},
			{Names: "graph check requirements verify scripts", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "pipenv install --system", Want: "install the project's dependencies [system-wide]"},
			{Run: "pipenv run rm a", Want: "delete a"},
		},
	},
	{
		Names: "conda mamba micromamba", Style: cmd.AnyOptions,
		Options: []option{
			{Names: "-d --dry-run", Sets: cmd.DryRun},
			{Names: "-c --channel", Value: cmd.Text},
			{Names: "-k --insecure"},
			{Names: "-n --name -p --prefix -f --file --clone --solver -s --shell", Value: cmd.Text},
		},
		Subcommands: []spec{
			{Names: "install create update upgrade", Style: cmd.AnyOptions, Does: installsCondaPackage, Handler: runPackageChange},
			{
				Names: "remove uninstall", Style: cmd.AnyOptions, Handler: runPackageChange,
				Does: []act{{Kind: effect.Uninstall, What: "the conda package"}},
			},
			{
				Names: "env", Style: cmd.AnyOptions, Operands: cmd.Text, Verbs: "export",
				Subcommands: []spec{
					{Names: "create update", Style: cmd.AnyOptions, Does: installsDependencies},
					{Names: "remove", Style: cmd.AnyOptions, Does: []act{{Kind: effect.Uninstall, What: "a conda environment"}}},
				},
			},
			{Names: "run", Style: lenientFirst, Options: []option{{Names: "--cwd", Value: cmd.Directory}}, Handler: runPackageExec},
			{Names: "init", Style: cmd.AnyOptions, Does: changesStartupFiles},
			{
				Names: "config", Style: cmd.AnyOptions, Options: []option{{Names: "--add --append --prepend --set --remove --remove-key --env"}},
				Does: []act{{
					Kind: effect.Configure, What: "conda's settings", Traits: effect.SystemWide,
					If: "--add --append --prepend --set --remove --remove-key", Unless: "--env",
				}},
			},
			{Names: "shell shell.bash shell.zsh shell.posix", Style: cmd.AnyOptions, Output: cmd.ShellSetup},
			{Names: "activate deactivate list info search clean doctor export", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "conda install -y -n e -c conda-forge a", Want: "install the conda package a"},
			{Run: "conda install -c http://c.test a", Want: "install the conda package a [untrusted]"},
			{Run: "conda run -n e rm a", Want: "delete a"},
			{Run: `eval "$(conda shell.bash hook)"`, Want: "opaque $(conda shell.bash hook)"},
		},
	},
	{
		Names: "twine", Style: cmd.AnyOptions,
		Subcommands: []spec{
			{Names: "upload register", Style: cmd.AnyOptions, Does: publishesPackage},
			{Names: "check", Style: cmd.AnyOptions, Operands: cmd.Loads},
		},
		Examples: []example{{Run: "twine upload dist/*", Want: "publish the package"}, {Run: "twine check a.whl", Want: "read a.whl"}},
	},
}

var pipOptions = []option{
	{Names: "--dry-run", Sets: cmd.DryRun},
	{Names: "--system --break-system-packages"},
	{Names: "-i --index-url --extra-index-url -f --find-links", Value: cmd.Text},
	{Names: "--trusted-host", Value: cmd.Text},
	{Names: "-r --requirement --requirements -c --constraint --constraints", Value: cmd.Loads},
	{Names: "-t --target --prefix --root -d --dest -w --wheel-dir", Value: cmd.WritesInto},
	{Names: "--report", Value: cmd.Reports},
	{Names: "--log --log-file", Value: cmd.Appends},
	{Names: "--python --proxy --retries --timeout --cert --client-cert --cache-dir --exists-action --src --group", Value: cmd.Text},
	{Names: "--platform --python-version --implementation --abi --upgrade-strategy --no-binary --only-binary", Value: cmd.Text},
	{Names: "-C --config-settings --global-option --progress-bar --root-user-action --use-feature --format --exclude", Value: cmd.Text},
	{Names: "--keyring-provider --use-deprecated --install-option", Value: cmd.Text},
	// These would otherwise pass for abbreviations.
	{Names: "--upgrade --pre --user --local"},
}

var pipSubcommands = []spec{
	// -e takes the package, which then counts like any other operand.
	{Names: "install", Style: cmd.AnyOptions, Is: effect.GetsPackages, Does: installsPythonPackage, Handler: runPipInstall},
	{Names: "sync", Style: cmd.AnyOptions, Operands: cmd.Loads, Does: installsDependencies},
	{Names: "uninstall", Style: cmd.AnyOptions, Does: uninstallsPythonPackage, Handler: runPackageChange},
	{Names: "index search", Style: cmd.AnyOptions, About: &aboutLookup, Does: asksRegistry},
	{Names: "download wheel", Style: cmd.AnyOptions, Is: effect.GetsPackages, Does: fetchesAndBuilds},
	{
		Names: "compile", Style: cmd.AnyOptions, Operands: cmd.Loads, Options: []option{{Names: "-o --output-file", Value: cmd.Writes}},
		Is: effect.GetsPackages, Does: []act{{Kind: effect.Opaque}},
	},
	{Names: "config", Style: cmd.AnyOptions, Options: []option{{Names: "--site"}}, Operands: cmd.Text, Subcommands: packageSettings},
	{Names: "list show freeze check inspect tree cache debug hash help", Style: cmd.AnyOptions},
	{Names: "completion", Style: cmd.AnyOptions, Output: cmd.ShellSetup},
}

var uvOptions = []option{
	{Names: "--directory", Value: cmd.Directory},
	{Names: "--env-file --with-requirements", Value: cmd.Loads},
	{Names: "--index --default-index -i --index-url --extra-index-url -f --find-links", Value: cmd.Text},
	{Names: "--allow-insecure-host --trusted-host", Value: cmd.Text},
	{Names: "-p --python --project --package --from -w --with --with-editable --extra --no-extra --group --no-group", Value: cmd.Text},
	{Names: "--only-group --config-file --cache-dir --color -P --upgrade-package --reinstall-package --refresh-package", Value: cmd.Text},
	{Names: "--index-strategy --resolution --prerelease --exclude-newer --link-mode --python-platform --python-preference", Value: cmd.Text},
	{Names: "-C --config-setting --config-settings --fork-strategy --keyring-provider --no-binary-package", Value: cmd.Text},
	{Names: "--no-build-package --no-build-isolation-package --no-install-package", Value: cmd.Text},
	// These would otherwise pass for abbreviations.
	{Names: "--upgrade --reinstall --refresh"},
}

var uvAddOptions = []option{
	{Names: "--dry-run --check", Sets: cmd.DryRun},
	{Names: "-r --requirements -c --constraints", Value: cmd.Loads},
	{Names: "--optional --script --rev --tag --branch --bounds", Value: cmd.Text},
}

func runUvTool(c *call) { runPackageProgramFrom(c, "--from") }

var changesStartupFiles = []act{{Kind: effect.Configure, What: "the shell's start-up files", Traits: effect.SystemWide}}

func runUvVenv(c *call) {
	if c.Has("-c --clear") && len(c.Operands) > 0 {
		c.File(effect.Delete, c.Operands[0], cmd.Access{Recursive: true})
	}
	c.Standard()
}
