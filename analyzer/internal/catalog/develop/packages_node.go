package develop

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/registry"
)

const lenientFirst = cmd.AnyOptions | cmd.OptionsFirst

var (
	installsNpmPackage   = []act{{Kind: effect.Install, What: "the npm package", From: registry.NPM}}
	uninstallsNpmPackage = []act{{Kind: effect.Uninstall, What: "the npm package"}}
)

var nodePackages = []spec{
	{
		Names: "npm", Style: cmd.AnyOptions,
		Is: effect.RunsTasks, About: &cmd.About{Manager: "npm", Refine: noteTask, Needs: needNodeFiles, Caches: npmCaches},
		Options: []option{
			{Names: "-g --global"},
			{Names: "--dry-run", Sets: cmd.DryRun},
			{Names: "-C --prefix", Value: cmd.Directory},
			{Names: "--strict-ssl --no-strict-ssl"},
			{Names: "--registry", Value: cmd.Text},
			{Names: "-L --location -w --workspace --tag --otp --access --omit --include --only --loglevel --cache --scope", Value: cmd.Text},
			{Names: "--userconfig --before --depth --install-strategy --save-prefix --cpu --os --libc --audit-level", Value: cmd.Text},
			{Names: "--auth-type --ca --cafile --cert --key --proxy --https-proxy --noproxy --globalconfig", Value: cmd.Text},
			{Names: "--maxsockets --logs-dir --logs-max --fetch-retries --fetch-retry-factor --fetch-retry-maxtimeout", Value: cmd.Text},
			{Names: "--fetch-retry-mintimeout --fetch-timeout --lockfile-version --node-options --script-shell", Value: cmd.Text},
			{Names: "--replace-registry-host --user-agent -m --message --preid", Value: cmd.Text},
			{Names: "--pack-destination", Value: cmd.WritesInto},
			{Names: "--save --audit --workspaces -ws --ignore-scripts"},
		},
		Subcommands: []spec{
			{
				Names: "install i in ins inst insta instal isnt isnta isntal isntall add ci ic clean-install install-clean isntall-clean " +
					"update up upgrade udpate install-test it install-ci-test clean-install-test cit sit link ln dedupe ddp prune",
				Style: cmd.AnyOptions, About: &aboutNodeInstall, Does: installsNpmPackage, Handler: runNodeInstall,
			},
			{
				Names: "uninstall un unlink remove rm r", Style: cmd.AnyOptions,
				Is: effect.GetsPackages, About: &aboutNodeInstall, Does: uninstallsNpmPackage, Handler: runPackageChange,
			},
			{Names: "run run-script rum urn", About: &aboutRunVerb, Style: cmd.AnyOptions, Handler: runPackageScript},
			{Names: "test t tst start stop restart", Style: cmd.AnyOptions, Handler: runNpmShortcut},
			{Names: "rebuild rb pack version", Style: lenientFirst, Does: runsProjectCode},
			{Names: "init innit create", Style: lenientFirst, Does: runsProjectCode, Handler: runCreate},
			{Names: "exec x", Style: lenientFirst, Options: npxOptions, Does: installsNpmPackage, Handler: runPackageProgram},
			{Names: "publish", Style: cmd.AnyOptions, Does: publishesPackage},
			{Names: "unpublish", Style: cmd.AnyOptions, First: cmd.Subject, Does: withdrawsPackage},
			{Names: "deprecate undeprecate", Style: cmd.AnyOptions, First: cmd.Subject, Does: deprecatesPackage},
			{Names: "dist-tag dist-tags owner author access", Style: cmd.AnyOptions, Operands: cmd.Text, Subcommands: npmReleaseSettings},
			{Names: "config c", Style: cmd.AnyOptions, Operands: cmd.Text, Subcommands: packageSettings},
			{Names: "set", Style: cmd.AnyOptions, Handler: runPackageSetting},
			{Names: "audit", Style: cmd.AnyOptions, Subcommands: []spec{{Names: "fix", Style: cmd.AnyOptions, Does: installsDependencies}}},
			{
				Names: "token", Style: cmd.AnyOptions, Operands: cmd.Text,
				Subcommands: []spec{
					{Names: "create", Style: cmd.AnyOptions, Output: cmd.Secrets},
					{Names: "revoke delete rm", Style: cmd.AnyOptions, Does: []act{{Kind: effect.DestroyRemote, What: "an npm token"}}},
				},
			},
			{
				Names: "hook", Style: cmd.Partial,
				Subcommands: []spec{{Names: "rm", Style: cmd.AnyOptions, Does: []act{{Kind: effect.DestroyRemote, What: "a hook of the registry"}}}},
			},
			{Names: "view v info show search s se find outdated ping whoami", Style: cmd.AnyOptions, About: &aboutLookup, Does: asksRegistry},
			{Names: "doctor diff", Style: cmd.AnyOptions, Does: asksRegistry},
			{Names: "login logout adduser add-user", Style: cmd.AnyOptions, Does: asksRegistry},
			{Names: "ls list ll la explain why fund root prefix bin get help docs repo bugs query sbom cache pkg", Style: cmd.AnyOptions},
			{Names: "completion", Output: cmd.ShellSetup},
		},
		Examples: []example{
			{Run: "npm ci --omit dev", Want: "install the project's dependencies"},
			{Run: "npm i -D a b", Want: "install the npm package a; install the npm package b"},
			{Run: "npm -g i a", Want: "install the npm package a [system-wide]"},
			{Run: "npm --proxy http://p.test instal -g a", Want: "install the npm package a [system-wide]"},
			{Run: "npm rm --location=global a", Want: "uninstall the npm package a [system-wide]"},
			{Run: "npm i a --registry https://r.test", Want: "install the npm package a [untrusted]"},
			{Run: "npm i a --registry=https://registry.npmjs.org/", Want: "install the npm package a"},
			{Run: "npm i --strict-ssl=false", Want: "install the project's dependencies [untrusted]"},
			{Run: "npm_config_registry=http://r.test npm i", Want: "install the project's dependencies [untrusted]"},
			{Run: "npm i http://a.test/a.tgz", Want: "install the npm package http://a.test/a.tgz [untrusted]"},
			{
				Run:  "npm i lodahs@4 preact",
				Want: "install the npm package lodahs@4 (did you mean lodash?) [mistyped]; install the npm package preact",
			},
			{Run: "npm i me/a ../b", Want: "install the npm package me/a [untrusted]; install the npm package ../b"},
			{Run: "PIP_INDEX_URL=https://r.test npm i", Want: "install the project's dependencies"},
			{Run: "npm config set -L project strict-ssl=false", Want: "configure the npm setting strict-ssl [untrusted]"},
			{Run: "npm run link -- -g", Want: "opaque npm run link [project-code]"},
			{Run: "npm create vite@latest site -- --overwrite", Want: "write site/… [recursive]; opaque npm create [project-code]"},
			{Run: "npm init -y --force", Want: "opaque npm init [project-code]"},
			{Run: "npm exec -- rimraf a", Want: "delete a [recursive]"},
			{Run: "npm publish --access public", Want: "publish the package"},
			{Run: "npm publish --dry-run", Want: ""},
			{Run: "npm unpublish a@1 -f", Want: "publish the package a@1 [disrupts]"},
			{Run: "npm dist-tag add a@1 latest", Want: "publish the tags, owners or access of the package [edits]"},
			{Run: "npm dist-tag ls", Want: ""},
			{Run: "npm config set registry x", Want: "configure the npm setting registry [system-wide]"},
			{Run: "npm config get registry", Want: ""},
			{Run: "npm view a version", Want: "connect the package registry"},
		},
	},
	{
		Names: "bunx", Style: lenientFirst, Options: npxOptions, Does: installsNpmPackage, Handler: runPackageProgram,
		Is: effect.Fetches, About: &cmd.About{Manager: "bun", Caches: bunCaches},
		Examples: []example{{Run: "bunx rimraf a", Want: "delete a [recursive]"}},
	},
	{
		Names: "npx pnpx", Style: lenientFirst, Options: npxOptions, Does: installsNpmPackage, Handler: runPackageProgram,
		Is: effect.Fetches, About: &cmd.About{Manager: "npm", Caches: npmCaches},
		Examples: []example{
			{Run: "npx rimraf ~", Want: "delete ~ [recursive covers-home]"},
			{Run: "npx -y rimraf@5 a", Want: "install the npm package rimraf@5; delete a [recursive]"},
			{Run: "npx -p shx shx rm a", Want: "install the npm package shx; delete a"},
			{Run: "npx eslnit", Want: "install the npm package eslnit (did you mean eslint?) [mistyped]; opaque eslnit"},
			{Run: "npx -c 'rm a'", Want: "delete a"},
			{Run: "npx sv add eslint; node_modules/.bin/sv add eslint", Want: "opaque sv; opaque node_modules/.bin/sv [project-code]"},
			{Run: "npx -p node sv down web", Want: "install the npm package node; service the service web"},
			{Run: "npx create-vite --template vue . --overwrite", Want: "write … [recursive]; opaque create-vite"},
			{Run: "npx degit -f me/starter site", Want: "write site/… [recursive]; opaque degit"},
			{Run: "npx create-vite site", Want: "opaque create-vite"},
		},
	},
	{
		Names: "pnpm", Style: lenientFirst, Handler: runPackageScript,
		Is: effect.RunsTasks, About: &aboutPnpm,
		Options: []option{
			{Names: "-g --global"},
			{Names: "--dry-run", Sets: cmd.DryRun},
			{Names: "-C --dir --prefix", Value: cmd.Directory},
			{Names: "--strict-ssl --no-strict-ssl"},
			{Names: "-c --shell-mode --workspace --ignore-scripts"},
			{Names: "-r --recursive"},
			{Names: "--registry", Value: cmd.Text},
			{Names: "-F --filter --filter-prod --reporter --loglevel --tag --otp --access --store-dir --location", Value: cmd.Text},
			{Names: "--workspace-concurrency --resume-from --depth --publish-branch", Value: cmd.Text},
		},
		Subcommands: []spec{
			{
				Names: "install i add update up upgrade link ln fetch dedupe prune import",
				Style: cmd.AnyOptions, About: &aboutNodeInstall, Does: installsNpmPackage, Handler: runNodeInstall,
			},
			{
				Names: "remove rm uninstall un unlink", Style: cmd.AnyOptions,
				Is: effect.GetsPackages, About: &aboutNodeInstall, Does: uninstallsNpmPackage, Handler: runPackageChange,
			},
			{Names: "run run-script", About: &aboutRunVerb, Style: lenientFirst, Handler: runPackageScript},
			{Names: "exec", Style: lenientFirst, Handler: runPackageExec},
			{Names: "create", Style: lenientFirst, Does: runsProjectCode, Handler: runCreate},
			{Names: "recursive multi m", Style: cmd.NoOptions, Handler: runPnpmRecursive},
			{
				Names: "dlx", Style: lenientFirst, Options: []option{{Names: "--package", Value: cmd.Text}},
				Does: installsNpmPackage, Handler: runPackageProgram,
			},
			{Names: "publish", Style: cmd.AnyOptions, Does: publishesPackage},
			{Names: "unpublish", Style: cmd.AnyOptions, First: cmd.Subject, Does: withdrawsPackage},
			{Names: "deprecate", Style: cmd.AnyOptions, First: cmd.Subject, Does: deprecatesPackage},
			{Names: "dist-tag owner access", Style: cmd.AnyOptions, Operands: cmd.Text, Subcommands: npmReleaseSettings},
			{Names: "config c", Style: cmd.AnyOptions, Operands: cmd.Text, Subcommands: packageSettings},
			{Names: "view info outdated audit whoami", Style: cmd.AnyOptions, About: &aboutLookup, Does: asksRegistry},
			{Names: "list ls ll why root bin store licenses help", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "pnpm --filter web test --global", Want: "opaque pnpm test [project-code]"},
			{Run: "pnpm install --ignore-scripts", Want: "install the project's dependencies"},
			{Run: "pnpm add -g a", Want: "install the npm package a [system-wide]"},
			{Run: "pnpm -C /srv exec rm a", Want: "delete /srv/a"},
			{Run: "pnpm -c exec 'rm a; rm b'", Want: "delete a; delete b"},
			{Run: "pnpm dlx rimraf a", Want: "install the npm package rimraf; delete a [recursive]"},
			{Run: "pnpm -r publish", Want: "publish the package"},
			{Run: "pnpm recursive publish", Want: "publish the package"},
		},
	},
	{
		Names: "yarn yarnpkg", Style: lenientFirst, Handler: runPackageScript,
		Is: effect.RunsTasks, About: &aboutYarn,
		Options: []option{
			{Names: "-v -h"},
			{Names: "--dry-run", Sets: cmd.DryRun},
			{Names: "--cwd", Value: cmd.Directory},
			{Names: "--registry", Value: cmd.Text},
			{Names: "--tag --otp --access --new-version --network-timeout --cache-folder --modules-folder --mutex --mode", Value: cmd.Text},
			{Names: "--use-yarnrc --link-folder --global-folder --preferred-cache-folder --proxy --https-proxy", Value: cmd.Text},
			{Names: "--network-concurrency --workspace", Value: cmd.Text},
			{Names: "--ignore-scripts"},
		},
		Subcommands: []spec{
			{
				Names: "install add upgrade up dedupe link", Style: cmd.AnyOptions,
				About: &aboutNodeInstall, Does: installsNpmPackage, Handler: runNodeInstall,
			},
			{
				Names: "remove unlink", Style: cmd.AnyOptions,
				Is: effect.GetsPackages, About: &aboutNodeInstall, Does: uninstallsNpmPackage, Handler: runPackageChange,
			},
			{
				Names: "global", Style: cmd.AnyOptions, Operands: cmd.Text,
				Subcommands: []spec{
					{Names: "add upgrade", Style: cmd.AnyOptions, Does: installsNpmPackage, Handler: runPackageChange},
					{Names: "remove", Style: cmd.AnyOptions, Does: uninstallsNpmPackage, Handler: runPackageChange},
				},
			},
			{Names: "run", About: &aboutRunVerb, Style: lenientFirst, Handler: runPackageScript},
			{Names: "exec node", Style: lenientFirst, Handler: runYarnExec},
			{Names: "dlx", Style: lenientFirst, Options: npxOptions, Does: installsNpmPackage, Handler: runPackageProgram},
			{Names: "create", Style: lenientFirst, Does: runsProjectCode, Handler: runCreate},
			{Names: "workspace", Style: lenientFirst, Handler: runYarnWorkspace},
			{Names: "owner tag", Style: cmd.AnyOptions, Operands: cmd.Text, Subcommands: npmReleaseSettings},
			{Names: "publish", Style: cmd.AnyOptions, Does: publishesPackage},
			{
				Names: "npm", Style: cmd.AnyOptions, Operands: cmd.Text,
				Subcommands: []spec{{Names: "publish", Style: cmd.AnyOptions, Does: publishesPackage}},
			},
			{
				Names: "config", Style: cmd.AnyOptions, Operands: cmd.Text,
				Subcommands: []spec{{Names: "set", Style: cmd.AnyOptions, Handler: runSourceSetting}},
			},
			{Names: "info outdated audit", Style: cmd.AnyOptions, About: &aboutLookup, Does: asksRegistry},
			{Names: "list why bin cache licenses help", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "yarn --frozen-lockfile", Want: "install the project's dependencies"},
			{Run: "yarn config set registry https://r.test", Want: "configure the yarn setting registry [untrusted]"},
			{Run: "yarn config set nodeLinker pnp; yarn config get registry", Want: "configure the yarn setting nodeLinker"},
			{Run: "yarn -v", Want: ""},
			{Run: "yarn --network-concurrency 1 publish", Want: "publish the package"},
			{Run: "yarn owner add me a", Want: "publish the tags, owners or access of the package [edits]"},
			{Run: "yarn global add a", Want: "install the npm package a [system-wide]"},
			{Run: "yarn build --publish", Want: "opaque yarn build [project-code]"},
			{Run: "yarn rimraf a", Want: "delete a [recursive]"},
			{Run: "yarn workspace web npm publish", Want: "publish the package"},
		},
	},
	{
		Names: "bun", Style: lenientFirst, Handler: runBun,
		Is: effect.RunsTasks, About: &cmd.About{Manager: "bun", Refine: noteTask, Needs: needNodeFiles, Caches: bunCaches},
		Options: []option{
			{Names: "-g --global"},
			{Names: "--ignore-scripts --workspaces"},
			{Names: "--cwd", Value: cmd.Directory},
			{Names: "--registry", Value: cmd.Text},
			{Names: "-e --eval -p --print -F --filter -r --preload --env-file -c --config --define --port", Value: cmd.Text},
			{Names: "--omit --backend --cache-dir --ca --cafile --linker --network-concurrency --concurrent-scripts", Value: cmd.Text},
		},
		Subcommands: []spec{
			{
				Names: "install i add a update link ci", Style: cmd.AnyOptions,
				About: &aboutNodeInstall, Does: installsNpmPackage, Handler: runNodeInstall,
				Options: []option{{Names: "--dry-run", Sets: cmd.DryRun}, {Names: "-d -p -E"}},
			},
			{
				Names: "remove rm unlink", Style: cmd.AnyOptions,
				Is: effect.GetsPackages, About: &aboutNodeInstall, Does: uninstallsNpmPackage, Handler: runPackageChange,
			},
			{Names: "run", About: &aboutRunVerb, Style: lenientFirst, Handler: runBun},
			{Names: "x", Style: lenientFirst, Options: npxOptions, Does: installsNpmPackage, Handler: runPackageProgram},
			{Names: "exec", Style: lenientFirst, First: cmd.Code},
			{
				Names: "build", Style: cmd.AnyOptions, Does: runsProjectCode,
				Options: []option{{Names: "--outfile", Value: cmd.Reports}, {Names: "--outdir", Value: cmd.WritesInto}},
			},
			{Names: "test init", Style: lenientFirst, Does: runsProjectCode},
			{Names: "create c", Style: lenientFirst, Does: runsProjectCode, Handler: runCreate},
			{Names: "publish", Style: cmd.AnyOptions, Options: packageDryRun, Does: publishesPackage},
			{Names: "pm outdated info why audit", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "bun run release --dry-run", Want: "opaque bun run release [project-code]"},
			{Run: "bun a.ts", Want: "read a.ts; opaque a.ts [project-code]"},
			{Run: "bun -e 1", Want: "opaque the code given to bun"},
			{Run: "bun run - </dev/tcp/a.test/80", Want: "connect a.test; run code from a.test [built-at-run-time]"},
			{Run: "bun add -g a", Want: "install the npm package a [system-wide]"},
		},
	},
	{
		Names: "npm-run-all npm-run-all2 run-s run-p", Style: cmd.AnyOptions, Handler: runAllScripts,
		Options:  []option{{Names: "--max-parallel --npm-path", Value: cmd.Text}},
		Examples: []example{{Run: "run-s clean 'build:*'", Want: "opaque run-s [project-code]"}},
	},
	{
		Names: "rimraf del-cli", Style: cmd.AnyOptions, Sets: cmd.Recursive, Operands: cmd.Deletes, Output: cmd.Nothing,
		Options: []option{{Names: "-d --dry-run", Sets: cmd.DryRun}, {Names: "--cwd", Value: cmd.Directory}},
		Examples: []example{
			{Run: "rimraf -g dist", Want: "delete dist [recursive]"},
			{Run: "del-cli --dry-run dist", Want: ""},
		},
	},
	{
		Names: "shx", Style: lenientFirst, Operands: cmd.Command,
		Examples: []example{{Run: "shx --silent rm -r a", Want: "delete a [recursive]"}},
	},
}

var npxOptions = []option{
	{Names: "-c --call", Value: cmd.Code},
	{Names: "--registry", Value: cmd.Text},
	{Names: "-p --package -w --workspace --cache --node-options --loglevel --prefix --userconfig --script-shell", Value: cmd.Text},
	{Names: "-y --yes --no --no-install --offline --workspaces"},
}

var npmReleaseSettings = []spec{
	{Names: "add set rm remove grant revoke public restricted", Style: cmd.AnyOptions, Does: changesPackageSettings},
}

// runNpmScript differs from runPackageScript in that the name is never a program's.
func runNpmScript(c *call) {
	c.Operands = c.FirstOperand()
	runPackageScript(c)
}

func runPnpmRecursive(c *call) {
	c.Run(append([]value.Field{c.Implied("pnpm")}, c.Operands...), cmd.Scope{})
}

func runYarnExec(c *call) {
	switch {
	case strings.HasSuffix(c.Name, " node"):
		c.Run(append([]value.Field{c.Implied("node")}, c.Args...), cmd.Scope{})
	case len(c.Operands) == 1:
		c.RunCode(c.Operands[0], cmd.Scope{})
	default:
		c.Run(c.Operands, cmd.Scope{})
	}
}
