package develop

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

const (
	systemPackagesNamed = "system packages"
	systemUpgrades      = "upgrades of system packages"
	rpmInstalls         = "-i --install -U --upgrade -F --freshen --reinstall"
	rpmRestores         = "--restore --setperms --setugids"
)

var (
	upgradesSystemPackages = []act{{Kind: effect.Install, What: systemUpgrades, Traits: effect.SystemWide}}
	removesSystemPackages  = []act{{Kind: effect.Uninstall, What: systemPackagesNamed, Traits: effect.SystemWide}}
	removesUnusedPackages  = []act{{Kind: effect.Uninstall, What: "unused system packages", Traits: effect.SystemWide}}
	marksSystemPackages    = []act{{Kind: effect.Configure, What: "the status of " + systemPackagesNamed, Traits: effect.SystemWide}}
	changesPackageSources  = []act{{Kind: effect.Configure, What: "the sources of system packages", Traits: effect.SystemWide}}
	changesPackageKeys     = []act{{Kind: effect.Configure, What: "the keys trusted to sign packages", Traits: effect.SystemWide}}
	fetchesPackageLists    = []act{{Kind: effect.Download, What: "the package repositories"}}
)

// These subcommands are spelled alike by most package managers.
var (
	systemInstall = spec{
		Names: "install in add reinstall rei localinstall groupinstall downgrade dg builddep",
		Style: cmd.AnyOptions, Handler: installSystemPackages,
	}
	systemRemove = spec{
		Names: "remove rm erase del delete uninstall groupremove grouperase",
		Style: cmd.AnyOptions | cmd.NeedsOperand, Operands: cmd.Subject, Does: removesSystemPackages,
	}
	systemAutoremove = spec{Names: "autoremove", Style: cmd.AnyOptions, Does: removesUnusedPackages}
)

// zypperChangeOptions follow the subcommand, where the letters mean other things than before it.
var zypperChangeOptions = []option{
	{Names: "-D", Sets: cmd.DryRun}, {Names: "-r --repo -t --type --from", Value: cmd.Text}, {Names: "-C -R"},
}

var systemPackages = []spec{
	{
		Names: "dnf dnf5 yum microdnf tdnf", Style: cmd.AnyOptions,
		Is: effect.InstallsForSystem,
		Options: []option{
			{Names: "--assumeno --downloadonly", Sets: cmd.DryRun},
			{Names: "-c --config -d -e -x --exclude", Value: cmd.Text},
			{Names: "--enablerepo --disablerepo --repo --setopt --installroot --releasever", Value: cmd.Text},
			{Names: "--advisory --advisories --bz --bzs --cve --cves --color --comment --debuglevel --errorlevel", Value: cmd.Text},
			{Names: "--rpmverbosity --disableexcludes --disableplugin --enableplugin --downloaddir --destdir", Value: cmd.Text},
			{Names: "--excludepkgs --forcearch -R --randomwait --repofrompath --repoid --sec-severity --secseverity", Value: cmd.Text},
			{Names: "--nogpgcheck --no-gpgchecks"},
		},
		Subcommands: []spec{
			systemInstall, systemRemove, systemAutoremove,
			{
				Names: "update upgrade up upgrade-minimal distro-sync swap " +
					"up-min update-minimal dsync distrosync localupdate groupupdate upgrade-to update-to",
				Style: cmd.AnyOptions, Does: upgradesSystemPackages,
			},
			{Names: "group groups grp module history hist", Style: cmd.AnyOptions, Subcommands: []spec{
				systemInstall, systemRemove,
				{
					Names: "enable disable reset undo redo rollback upgrade",
					Style: cmd.AnyOptions, Operands: cmd.Subject, Does: marksSystemPackages,
				},
				{Names: "list info summary", Style: cmd.AnyOptions},
			}},
			{
				Names: "config-manager copr", Style: cmd.AnyOptions, Operands: cmd.Text, Does: changesPackageSources,
				Options:     []option{{Names: "--dump --dump-variables --help-cmd", Sets: cmd.DryRun}},
				Subcommands: []spec{{Names: "list search debug", Style: cmd.AnyOptions}},
			},
			{
				Names: "versionlock mark", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: marksSystemPackages, Handler: kit.ActOnOperands,
				Subcommands: []spec{{Names: "list", Style: cmd.AnyOptions}},
			},
			{
				Names: "system-upgrade offline", Style: cmd.AnyOptions, Operands: cmd.Text, Does: upgradesSystemPackages,
				Subcommands: []spec{{Names: "log status", Style: cmd.AnyOptions}},
			},
			{Names: "makecache mc check-update check-upgrade", Style: cmd.AnyOptions, Does: fetchesPackageLists},
			{
				Names: "list info search provides whatprovides repolist repoinfo repoquery deplist updateinfo check clean " +
					"ls if se prov wp rq upif grouplist groupinfo help",
				Style: cmd.AnyOptions,
			},
		},
		Examples: []example{
			{Run: "dnf -y install jq", Want: "install system packages jq [system-wide]"},
			{Run: "dnf --color never rei jq", Want: "install system packages jq [system-wide]"},
			{Run: "yum --nogpgcheck install jq", Want: "install system packages jq [system-wide untrusted]"},
			{Run: "dnf --setopt=a.gpgcheck=0 install jq", Want: "install system packages jq [system-wide untrusted]"},
			{Run: "dnf install https://a.test/a.rpm", Want: "install system packages https://a.test/a.rpm [system-wide untrusted]"},
			{Run: "dnf group remove tools", Want: "uninstall system packages tools [system-wide]"},
			{Run: "dnf list installed; dnf remove --assumeno jq; dnf config-manager --dump; dnf copr list; dnf remove", Want: ""},
		},
	},
	{
		Names: "rpm", Style: cmd.AnyOptions, Operands: cmd.Subject, Handler: runRPM,
		Is: effect.InstallsForSystem,
		Options: []option{
			{Names: rpmInstalls + " -e --erase --import --rebuilddb --initdb " + rpmRestores},
			{Names: "-q --query -V --verify -K --checksig --test", Sets: cmd.DryRun},
			{Names: "--qf --queryformat -E --eval -D --define -r --root --dbpath --prefix --pipe", Value: cmd.Text},
			{Names: "--nosignature --nodigest --nofiledigest --noverify"},
			{Names: "--rcfile --load --macros --undefine --excludepath --relocate", Value: cmd.Text},
		},
		Does: []act{
			{Kind: effect.Uninstall, What: systemPackagesNamed, Traits: effect.SystemWide, If: "-e --erase"},
			{Kind: effect.Configure, What: "the package database", Traits: effect.SystemWide, If: "--import --rebuilddb --initdb"},
			{Kind: effect.Configure, What: "the file modes and owners of", Traits: effect.SystemWide, If: rpmRestores},
		},
		Examples: []example{
			{Run: "rpm -qa --pipe 'rm a'", Want: "delete a"},
			{Run: "rpm --restore jq", Want: "configure the file modes and owners of jq [system-wide]"},
			{Run: "rpm -Uvh a.rpm", Want: "install system packages a.rpm [system-wide]"},
			{Run: "rpm -i --nosignature a.rpm", Want: "install system packages a.rpm [system-wide untrusted]"},
			{Run: "rpm -qi jq", Want: ""},
		},
	},
	{
		Names: "zypper", Style: cmd.AnyOptions,
		Is: effect.InstallsForSystem,
		Options: []option{
			{Names: "--dry-run --download-only", Sets: cmd.DryRun},
			{Names: "-c --config -R --root --installroot -D --reposd-dir -C --cache-dir -s --table-style", Value: cmd.Text},
			{Names: "-p --plus-repo --plus-content --releasever --userdata", Value: cmd.Text},
			{Names: "--raw-cache-dir --solv-cache-dir --pkg-cache-dir", Value: cmd.Text},
			{Names: "--no-gpg-checks --allow-unsigned-rpm --gpg-auto-import-keys"},
		},
		Subcommands: []spec{
			{
				Names: "install in source-install si install-new-recommends inr verify ve",
				Style: cmd.AnyOptions, Options: zypperChangeOptions, Handler: installSystemPackages,
			},
			{Names: "remove rm", Style: cmd.AnyOptions, Options: zypperChangeOptions, Operands: cmd.Subject, Does: removesSystemPackages},
			{Names: "update up dist-upgrade dup patch", Style: cmd.AnyOptions, Options: zypperChangeOptions, Does: upgradesSystemPackages},
			{
				Names: "addrepo ar removerepo rr modifyrepo mr renamerepo nr addservice as removeservice rs modifyservice ms",
				Style: cmd.AnyOptions, Does: changesPackageSources,
			},
			{Names: "addlock al removelock rl cleanlocks cl", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: marksSystemPackages},
			{Names: "refresh ref", Style: cmd.AnyOptions, Does: fetchesPackageLists},
			{
				Names: "search se info if repos lr list-updates lu list-patches lp packages pa what-provides wp clean cc " +
					"patch-check pchk patches pch patterns pt products pd services ls locks ll versioncmp vcmp ps help",
				Style: cmd.AnyOptions,
			},
		},
		Examples: []example{
			{Run: "zypper -t -D repos rm -t package jq", Want: "uninstall system packages jq [system-wide]"},
			{Run: "zypper in -D jq", Want: ""},
			{Run: "zypper -n in jq", Want: "install system packages jq [system-wide]"},
			{Run: "zypper se jq", Want: ""},
		},
	},
	{
		Names: "pacman yay paru pikaur trizen yaourt pacaur aurman aura pacapt", Style: cmd.AnyOptions, Handler: runPacman,
		Is: effect.InstallsForSystem,
		Options: []option{
			{Names: "-S --sync -U --upgrade -R --remove -D --database -u --sysupgrade -y --refresh -k --check"},
			{Names: "-s --search -i --info -l --list -g --groups -c --clean -w --downloadonly"},
			{Names: "-Q --query -F --files -T --deptest -p --print -h -V", Sets: cmd.DryRun},
			{Names: "-b --dbpath -r --root --config --cachedir --ignore --overwrite --arch --color --assume-installed", Value: cmd.Text},
			{Names: "--gpgdir --hookdir --logfile --sysroot --ignoregroup --print-format", Value: cmd.Text},
		},
		Examples: []example{
			{Run: "pacman -S --noconfirm jq", Want: "install system packages jq [system-wide]"},
			{Run: "pacman -Syu", Want: "install upgrades of system packages [system-wide]"},
			{Run: "pacman -Rns jq", Want: "uninstall system packages jq [system-wide]"},
			{Run: "pacman -Ss jq; pacman -Qi jq", Want: ""},
		},
	},
	{
		Names: "apk", Style: cmd.AnyOptions,
		Is: effect.InstallsForSystem,
		Options: []option{
			{Names: "-s --simulate", Sets: cmd.DryRun},
			{Names: "-t --virtual -X --repository -p --root --arch --cache-dir --keys-dir --repositories-file", Value: cmd.Text},
			{Names: "--allow-untrusted --no-check-certificate"},
		},
		Subcommands: []spec{
			systemInstall, systemRemove,
			{Names: "upgrade fix", Style: cmd.AnyOptions, Does: upgradesSystemPackages},
			{Names: "update", Style: cmd.AnyOptions, Does: fetchesPackageLists},
			{Names: "info list search policy version stats audit verify dot manifest cache", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "apk add --no-cache -t .deps jq", Want: "install system packages jq [system-wide]"},
			{Run: "apk info -e jq", Want: ""},
		},
	},
	{
		Names: "snap", Style: cmd.AnyOptions, Options: []option{{Names: "--channel --revision", Value: cmd.Text}, {Names: "--dangerous"}},
		Is: effect.InstallsForSystem,
		Subcommands: []spec{
			systemInstall, systemRemove,
			{
				Names: "refresh revert", Style: cmd.AnyOptions, Does: upgradesSystemPackages,
				Options: []option{{Names: "--list --time", Sets: cmd.DryRun}},
			},
			{Names: "start stop restart", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: []act{{Kind: effect.Service, What: "the service"}}},
			{
				Names: "enable disable set unset connect disconnect alias unalias prefer switch",
				Style: cmd.AnyOptions, First: cmd.Subject, Does: marksSystemPackages,
			},
			{Names: "reboot", Style: cmd.AnyOptions, Does: []act{{Kind: effect.Shutdown, What: "the machine"}}},
			{Names: "forget", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: []act{{Kind: effect.DropData, What: "the snapshot"}}},
			{Names: "restore", Style: cmd.AnyOptions, Does: []act{{Kind: effect.DropData, What: "what snaps stored since a snapshot"}}},
			{Names: "list find search info version services connections changes logs get", Style: cmd.AnyOptions},
			{Names: "aliases tasks known saved model interface warnings whoami help", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "snap install go --classic", Want: "install system packages go [system-wide]"},
			{Run: "snap forget 3", Want: "drop-data the snapshot 3"},
			{Run: "snap list", Want: ""},
		},
	},
	{
		Names: "flatpak", Style: cmd.AnyOptions, Options: []option{{Names: "--no-gpg-verify"}},
		Is: effect.InstallsForSystem,
		Subcommands: []spec{
			systemInstall, systemRemove,
			{
				Names: "update upgrade", Style: cmd.AnyOptions, Does: upgradesSystemPackages,
				Options: []option{{Names: "--appstream", Sets: cmd.DryRun}},
			},
			{Names: "remote-add remote-delete remote-modify", Style: cmd.AnyOptions, Does: changesPackageSources},
			{Names: "list info search remotes remote-ls remote-info history ps", Style: cmd.AnyOptions},
			{Names: "permissions permission-show documents", Style: cmd.AnyOptions},
		},
		Examples: []example{{Run: "flatpak uninstall -y a.b", Want: "uninstall system packages a.b [system-wide]"}},
	},
	{
		Names: "brew", Style: cmd.AnyOptions, Handler: runBrew,
		Is:      effect.InstallsForSystem,
		Options: []option{{Names: brewPlaces}, {Names: "-n --dry-run -h", Sets: cmd.DryRun}},
		Subcommands: []spec{
			systemInstall, systemRemove, systemAutoremove,
			{Names: "upgrade", Style: cmd.AnyOptions, Does: upgradesSystemPackages},
			{Names: "cask", Subcommands: []spec{systemInstall, systemRemove}},
			{
				Names: "cleanup", Style: cmd.AnyOptions,
				Does: []act{{Kind: effect.Uninstall, What: "old versions of system packages", Traits: effect.SystemWide}},
			},
			{
				Names: "link ln unlink pin unpin postinstall migrate",
				Style: cmd.AnyOptions, Operands: cmd.Subject, Does: marksSystemPackages,
			},
			{Names: "tap untap", Style: cmd.AnyOptions, Does: changesPackageSources, Handler: kit.ActOnOperands},
			{Names: "update up fetch", Style: cmd.AnyOptions, Does: fetchesPackageLists},
			{Names: "services", Style: cmd.AnyOptions, Subcommands: []spec{
				{
					Names: "start stop restart run kill reload cleanup", Style: cmd.AnyOptions, Operands: cmd.Subject,
					Does: []act{{Kind: effect.Service, What: "the service"}},
				},
				{Names: "list ls info", Style: cmd.AnyOptions},
			}},
			{
				Names: "bundle", Style: cmd.AnyOptions, Operands: cmd.Text, Options: []option{{Names: "--file", Value: cmd.Text}},
				Does: []act{{Kind: effect.Install, What: "the system packages in a Brewfile", Traits: effect.SystemWide}},
				Subcommands: []spec{
					{Names: "check list env", Style: cmd.AnyOptions},
					{Names: "add remove edit", Style: cmd.AnyOptions, Handler: runBrewEdit},
					{Names: "dump", Style: cmd.AnyOptions, Handler: runBrewDump},
					{Names: "exec", Style: cmd.AnyOptions | cmd.OptionsFirst, Operands: cmd.Command},
					{
						Names: "cleanup", Style: cmd.AnyOptions, Options: []option{{Names: "-f --force"}},
						Does: []act{
							{Kind: effect.Uninstall, What: "all that the Brewfile leaves out", Traits: effect.SystemWide, If: "-f --force"},
						},
					},
				},
			},
			{Names: "shellenv", Style: cmd.Infallible, Output: cmd.ShellSetup},
			{
				Names: "list ls info abv search outdated deps uses leaves desc doctor dr config missing options cat log commands " +
					"formulae casks tap-info livecheck audit help command docs",
				Style: cmd.AnyOptions,
			},
		},
		Examples: []example{
			{Run: "brew install --cask firefox", Want: "install system packages firefox [system-wide]"},
			{Run: "brew uninstall --force openssl", Want: "uninstall system packages openssl [system-wide]"},
			{Run: "brew services restart redis", Want: "service the service redis"},
			{Run: "brew bundle add jq", Want: "write Brewfile [edits]"},
			{Run: "brew bundle dump", Want: "write Brewfile"},
			{Run: "brew shellenv; brew --prefix openssl; brew services list; brew tap; brew upgrade -n", Want: ""},
		},
	},
	{
		Names: "port", Style: cmd.AnyOptions, Options: []option{{Names: "-y", Sets: cmd.DryRun}, {Names: "-D -F", Value: cmd.Text}},
		Is: effect.InstallsForSystem,
		Subcommands: []spec{
			systemInstall, systemRemove,
			{Names: "upgrade selfupdate", Style: cmd.AnyOptions, Does: upgradesSystemPackages},
			{Names: "activate deactivate", Style: cmd.AnyOptions, Operands: cmd.Subject, Does: marksSystemPackages},
			{Names: "load unload reload", Operands: cmd.Subject, Does: []act{{Kind: effect.Service, What: "the service"}}},
			{Names: "list installed outdated info search contents deps variants provides version", Style: cmd.AnyOptions},
		},
		Examples: []example{{Run: "port install jq", Want: "install system packages jq [system-wide]"}, {Run: "port installed", Want: ""}},
	},
	{
		Names: "pkg opkg", Style: cmd.AnyOptions, Options: []option{{Names: "-n --dry-run --noaction", Sets: cmd.DryRun}},
		Is: effect.InstallsForSystem,
		Subcommands: []spec{
			systemInstall, systemRemove, systemAutoremove,
			{Names: "upgrade", Style: cmd.AnyOptions, Does: upgradesSystemPackages},
			{Names: "update", Style: cmd.AnyOptions, Does: fetchesPackageLists},
			{Names: "info search query version which audit list list-installed show", Style: cmd.AnyOptions},
		},
		Examples: []example{{Run: "pkg delete -y jq", Want: "uninstall system packages jq [system-wide]"}, {Run: "pkg info", Want: ""}},
	},
	{
		Names: "nix-env", Style: cmd.AnyOptions, Operands: cmd.Subject, Handler: runNixEnv,
		Is: effect.InstallsForSystem,
		Options: []option{
			{Names: "-i --install -u --upgrade --set -e --uninstall --rollback -G --switch-generation --delete-generations"},
			{Names: "-q --query --dry-run", Sets: cmd.DryRun},
			{Names: "-f --file -p --profile -I", Value: cmd.Text},
		},
		Does: []act{
			{Kind: effect.Uninstall, What: systemPackagesNamed, Traits: effect.SystemWide, If: "-e --uninstall"},
			{Kind: effect.Uninstall, What: "the Nix generations", Traits: effect.SystemWide, If: "--delete-generations"},
			{Kind: effect.Configure, What: "the active Nix generation", Traits: effect.SystemWide, If: "--rollback -G --switch-generation"},
		},
		Examples: []example{
			{Run: "nix-env -iA nixpkgs.jq", Want: "install system packages nixpkgs.jq [system-wide]"},
			{Run: "nix-env -qa", Want: ""},
		},
	},
	{
		Names: "nix-collect-garbage", Style: cmd.AnyOptions,
		Options: []option{{Names: "-d --delete-old --delete-older-than"}, {Names: "--dry-run", Sets: cmd.DryRun}},
		Does: []act{
			{Kind: effect.Uninstall, What: "old Nix generations", Traits: effect.SystemWide, If: "-d --delete-old --delete-older-than"},
		},
		Examples: []example{
			{Run: "nix-collect-garbage -d", Want: "uninstall old Nix generations [system-wide]"},
			{Run: "nix-collect-garbage", Want: ""},
		},
	},
}

const brewPlaces = "--prefix --cellar --caskroom --cache --repository --repo --env"

func installSystemPackages(c *call) {
	noteSystemPackages(c)
	c.PrintUnseen()
}

func runNixEnv(c *call) {
	if c.Has("-i --install -u --upgrade --set") {
		noteSystemPackages(c)
	}
	c.Standard()
}

// runRPM runs the code of --pipe itself, since a query counts as a dry run.
func runRPM(c *call) {
	if c.Has(rpmInstalls) {
		noteSystemPackages(c)
	}
	c.Standard()
	if code, ok := c.Value("--pipe"); ok {
		c.RunCode(code, cmd.Scope{Stdin: c.Produce(0)})
	}
}

func runPacman(c *call) {
	// The same letters mean other things after -R.
	const syncQueries = "-s --search -i --info -l --list -g --groups -c --clean -w --downloadonly"
	switch {
	case c.Has("-R --remove"):
		c.Do(effect.Uninstall, systemPackagesNamed, effect.SystemWide, c.Operands...)
	case c.Has("-D --database"):
		if !c.Has("-k --check") {
			c.Do(effect.Configure, "the package database", effect.SystemWide)
		}
	case c.Has(syncQueries):
	case len(c.Operands) > 0:
		noteSystemPackages(c)
	case c.Has("-u --sysupgrade") || (c.Name != "pacman" && len(c.Args) == 0):
		c.Do(effect.Install, systemUpgrades, effect.SystemWide)
	case c.Has("-y --refresh"):
		c.Do(effect.Download, "the package repositories", 0)
	}
	c.PrintUnseen()
}

func runBrew(c *call) {
	if c.Has(brewPlaces) {
		c.PrintUnseen()
	} else {
		c.Standard()
	}
}

func runBrewDump(c *call) { c.Write(brewFile(c), c.Produce(0)) }

func runBrewEdit(c *call) { c.Edit(brewFile(c)) }

func brewFile(c *call) value.Field {
	if file, ok := c.Value("--file"); ok {
		return file
	}
	return c.Implied("Brewfile")
}
