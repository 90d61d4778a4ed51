package develop

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

const (
	aptUnchecked = "--allow-unauthenticated --allow-insecure-repositories --allow-untrusted --force-yes"
	dpkgSettings = "--set-selections --clear-selections --add-architecture --remove-architecture --update-avail --merge-avail " +
		"--clear-avail -A --record-avail"
	dpkgInstalls = "-i --install --unpack --configure --triggers-only"
	// dpkgQueries run no hook.
	dpkgQueries    = "-s --status -l --list -L --listfiles -S --search -p --print-avail"
	dpkgOnArchives = "-x --extract -X --vextract -e --control -b --build -c --contents -f --field -I --info --ctrl-tarfile --fsys-tarfile"
	dpkgRemoves    = "-r --remove -P --purge"
)

var debianPackages = []spec{
	{
		Names: "apt apt-get aptitude apt-fast",
		Is:    effect.InstallsForSystem,
		Options: []option{
			{Names: "-s --simulate --just-print --dry-run --recon --no-act --print-uris --assume-no -d --download-only", Sets: cmd.DryRun},
			{Names: "-o --option -c --config-file -t --target-release --default-release -a --host-architecture", Value: cmd.Text},
			{Names: "-P --build-profiles --with-source -e --error-on --solver", Value: cmd.Text},
			{Names: aptUnchecked},
			{Names: "-y --yes --assume-yes -q --quiet -NUM -f --fix-broken -m --ignore-missing --fix-missing -u --show-upgraded -V -v -h"},
			{Names: "--no-install-recommends --install-recommends --no-install-suggests --install-suggests --no-download --purge"},
			{Names: "--reinstall --only-upgrade --no-upgrade --with-new-pkgs --ignore-hold --auto-remove --autoremove --no-remove"},
			{Names: "--allow-downgrades --allow-remove-essential --allow-change-held-packages --allow-releaseinfo-change"},
			{Names: "--show-progress --verbose-versions --trivial-only --mark-auto --list-cleanup -U --update -R --without-recommends"},
			{Names: "--no-show-upgraded --only-source --diff-only --dsc-only --tar-only --arch-only --indep-only -b --compile --build"},
		},
		Subcommands: []spec{
			{Names: "install reinstall build-dep satisfy", Style: cmd.AnyOptions, Handler: runAptInstall},
			{Names: "upgrade dist-upgrade full-upgrade safe-upgrade dselect-upgrade", Style: cmd.AnyOptions, Handler: runAptUpgrade},
			{
				Names: "remove purge", Style: cmd.AnyOptions | cmd.NeedsOperand,
				Operands: cmd.Subject, Does: removesSystemPackages, Handler: runAptWithHooks,
			},
			{Names: "autoremove auto-remove autopurge", Style: cmd.AnyOptions, Does: removesUnusedPackages, Handler: runAptWithHooks},
			{Names: "update", Does: fetchesPackageLists, Handler: runAptWithHooks},
			{Names: "download source", Style: cmd.AnyOptions, Does: fetchesPackageLists, Handler: runAptDownload},
			{Names: "edit-sources modernize-sources", Does: changesPackageSources},
			{Names: "hold unhold markauto unmarkauto", Operands: cmd.Subject, Does: marksSystemPackages},
			{
				Names: "list search show showsrc info policy depends rdepends changelog why why-not versions check indextargets " +
					"clean autoclean auto-clean distclean help moo",
				Style: cmd.AnyOptions,
			},
		},
		Examples: []example{
			{Run: "apt-get -qq install -y jq", Want: "install system packages jq [system-wide]"},
			{Run: "apt install --allow-unauthenticated jq", Want: "install system packages jq [system-wide untrusted]"},
			{Run: "apt -o Acquire::https::Verify-Peer=false install jq", Want: "install system packages jq [system-wide untrusted]"},
			{Run: "apt-get dist-upgrade", Want: "install upgrades of system packages [system-wide]"},
			{Run: "apt install ./a.deb", Want: "read a.deb; install system packages ./a.deb [system-wide]"},
			{Run: "apt purge jq", Want: "uninstall system packages jq [system-wide]"},
			{Run: "apt-get update", Want: "download the package repositories"},
			{Run: "apt-get update -o APT::Update::Pre-Invoke::='rm a'", Want: "download the package repositories; delete a"},
			{Run: "apt-get -s remove jq; apt list --installed", Want: ""},
		},
	},
	{
		Names: "apt-cache apt-config apt-file dpkg-query debconf-show", Style: cmd.AnyOptions,
		Examples: []example{{Run: "apt-cache policy jq; dpkg-query -W -f '${Status}' jq", Want: ""}},
	},
	{
		Names: "apt-mark", Style: cmd.AnyOptions,
		Subcommands: []spec{
			{Names: "hold unhold auto manual install remove purge minimize-manual", Operands: cmd.Subject, Does: marksSystemPackages},
			{Names: "showhold showauto showmanual showinstall showremove showpurge"},
		},
		Examples: []example{
			{Run: "apt-mark hold jq", Want: "configure the status of system packages jq [system-wide]"},
			{Run: "apt-mark showhold", Want: ""},
		},
	},
	{
		Names: "apt-key", Style: cmd.AnyOptions, Options: []option{{Names: "--keyring", Value: cmd.Text}},
		Subcommands: []spec{
			{Names: "add del adv update net-update", Style: cmd.AnyOptions, Does: changesPackageKeys},
			{Names: "list finger fingerprint export exportall", Style: cmd.AnyOptions},
		},
		Examples: []example{
			{Run: "apt-key add -", Want: "configure the keys trusted to sign packages [system-wide]"},
			{Run: "apt-key list", Want: ""},
		},
	},
	{
		Names: "add-apt-repository apt-add-repository", Style: cmd.AnyOptions, Does: changesPackageSources,
		Options: []option{{Names: "--dry-run -L --list -h", Sets: cmd.DryRun}},
		Examples: []example{
			{Run: "add-apt-repository -y ppa:a/b", Want: "configure the sources of system packages [system-wide]"},
			{Run: "add-apt-repository --list", Want: ""},
		},
	},
	{
		Names: "dpkg", Style: cmd.AnyOptions | cmd.Tests, Operands: cmd.Subject, Handler: runDpkg,
		Is: effect.InstallsForSystem,
		Options: []option{
			{Names: dpkgInstalls}, {Names: dpkgRemoves}, {Names: dpkgSettings}, {Names: "--no-debsig --force-bad-verify"},
			{Names: dpkgOnArchives}, {Names: dpkgQueries},
			{Names: "--no-act --dry-run --simulate", Sets: cmd.DryRun},
			{Names: "--pre-invoke --post-invoke --status-logger", Value: cmd.Code},
			{Names: "--admindir --instdir --root --status-fd --log --path-exclude --path-include --ignore-depends -D", Value: cmd.Text},
		},
		Does: []act{
			{Kind: effect.Uninstall, What: systemPackagesNamed, Traits: effect.SystemWide, If: dpkgRemoves},
			{Kind: effect.Configure, What: "the package database", Traits: effect.SystemWide, If: dpkgSettings},
		},
		Examples: []example{
			{Run: "dpkg -i a.deb", Want: "read a.deb; install system packages a.deb [system-wide]"},
			{Run: "dpkg --force-all -P jq", Want: "uninstall system packages jq [system-wide]"},
			{Run: "dpkg --field a.deb", Want: "read a.deb"},
			{Run: "dpkg -s --pre-invoke 'rm a' jq", Want: ""},
			{Run: "dpkg -r --pre-invoke 'rm a' jq", Want: "uninstall system packages jq [system-wide]; delete a"},
			{Run: "dpkg -x a.deb out", Want: "read a.deb; write out/…"},
			{Run: "dpkg -l jq; dpkg --print-architecture; dpkg --compare-versions 1 lt 2", Want: ""},
		},
	},
	{
		Names: "dpkg-deb", Style: cmd.AnyOptions, Handler: runDpkgDeb,
		Options: []option{
			{Names: "-x --extract -X --vextract -R --raw-extract -e --control -b --build"},
			{Names: "-z -Z -S --showformat", Value: cmd.Text},
		},
		Examples: []example{
			{Run: "dpkg-deb -Zxz --build pkg", Want: "read pkg [recursive]; write pkg.deb"},
			{Run: "dpkg-deb -c a.deb", Want: "read a.deb"},
		},
	},
	{
		Names: "dpkg-divert dpkg-statoverride", Style: cmd.AnyOptions, Operands: cmd.Text, Handler: kit.ActOnOperands,
		Options: []option{{Names: "--list --listpackage --truename --test", Sets: cmd.DryRun}},
		Does:    []act{{Kind: effect.Configure, What: "how packages install their files", Traits: effect.SystemWide}},
		Examples: []example{
			{Run: "dpkg-divert --rename /usr/bin/a", Want: "configure how packages install their files [system-wide]"},
			{Run: "dpkg-divert --list 'a*'", Want: ""},
		},
	},
	{
		Names: "dpkg-reconfigure debconf-set-selections", Style: cmd.AnyOptions | cmd.NeedsOperand,
		Options:  []option{{Names: "-f --frontend -p --priority", Value: cmd.Text}, {Names: "-c --checkonly", Sets: cmd.DryRun}},
		Does:     []act{{Kind: effect.Configure, What: "the settings of system packages", Traits: effect.SystemWide}},
		Examples: []example{{Run: "dpkg-reconfigure tzdata", Want: "configure the settings of system packages [system-wide]"}},
	},
}

// readPackageFiles records the operands that are files, and no names of packages.
func readPackageFiles(c *call) {
	for _, operand := range c.Operands {
		if strings.HasSuffix(operand.Suffix(), ".deb") {
			c.Read(operand)
		}
	}
}

func runAptInstall(c *call) {
	readPackageFiles(c)
	noteSystemPackages(c)
	runAptWithHooks(c)
}

func runAptUpgrade(c *call) {
	c.Do(effect.Install, systemUpgrades, systemInstallTraits(c))
	runAptWithHooks(c)
}

func runAptDownload(c *call) {
	c.WriteInto(c.Implied("."))
	runAptWithHooks(c)
}

// runAptWithHooks also runs the shell code in settings such as DPkg::Pre-Invoke.
func runAptWithHooks(c *call) {
	c.Standard()
	for _, setting := range c.Values("-o --option") {
		if name, code, _ := setting.Cut("="); strings.Contains(strings.ToLower(name.String()), "-invoke") {
			c.RunCode(setting.With(code), cmd.Scope{})
		}
	}
}

func runDpkg(c *call) {
	if c.Has(dpkgInstalls) {
		readPackageFiles(c)
		noteSystemPackages(c)
	}
	if c.Has(dpkgQueries) {
		c.Options = slices.DeleteFunc(c.Options, func(given cmd.Given) bool { return given.Option.Value == cmd.Code })
	}
	if c.Has(dpkgOnArchives) {
		runDpkgDeb(c)
	} else {
		c.Standard()
	}
}

func runDpkgDeb(c *call) {
	c.PrintUnseen()
	if len(c.Operands) == 0 {
		return
	}
	source, builds := c.Operands[0], c.Has("-b --build")
	c.File(effect.Read, source, cmd.Access{Recursive: builds})
	dest := c.Implied("DEBIAN")
	if len(c.Operands) > 1 {
		dest = c.Operands[1]
	} else if builds {
		dest = source.With(value.Concat(source.TrimRight("/"), value.Text(".deb")))
	}
	switch {
	case builds && !c.IsDir(dest):
		c.Write(dest, c.Derive(c.Content(source, true), 0))
	case builds || c.Has("-x --extract -X --vextract -R --raw-extract -e --control"):
		c.WriteInto(dest)
	}
}
